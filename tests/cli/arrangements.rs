//! `list`, `sample` and `probabilities`: their formats, and bad input.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Outcome, answer, command, run};

fn objects(words: &str) -> Vec<Value> {
    let outcome = run(&format!("{words} --format json"));
    outcome.lines(0);
    outcome.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn json_has_each_arrangement_once_as_the_library_gives_it() {
    let problem = transmat::Problem::of("dominoes+L3".parse().unwrap(), 11u32, 2u32).exactly(2);
    let pieces =
        transmat::Solver::new().arrangements(&problem).unwrap().map(|next| json!({ "pieces": next.unwrap().pieces() }));
    assert_eq!(objects("list dominoes+L3 11x2 -k 2"), pieces.collect::<Vec<_>>());
    assert_eq!(answer("list kings 1 --format json"), r#"{"pieces":[]} / {"pieces":[[[1,1]]]}"#);
    assert_eq!(answer("list kings 0 --format json"), r#"{"pieces":[]}"#);
    assert_eq!(objects("list dominoes 8 --limit 7").len(), 7);
}

#[test]
fn neighbouring_tiles_never_share_a_letter() {
    for words in ["sample dominoes 52 --seed 1", "sample I1+L3 6x60 --boundary cylinder --seed 1"] {
        let text = run(words).out;
        let grid: Vec<Vec<_>> = text.lines().map(|line| line.split(' ').collect()).collect();
        let pieces: Vec<Vec<[usize; 2]>> = serde_json::from_value(objects(words)[0]["pieces"].clone()).unwrap();
        let letter = |[column, row]: [usize; 2]| grid.get(row - 1).and_then(|row| row.get(column - 1));
        for cells in pieces {
            for beside in cells.iter().flat_map(|&[column, row]| [[column, row], [column + 1, row], [column, row + 1]])
            {
                assert_eq!(letter(beside) == letter(cells[0]), cells.contains(&beside), "{cells:?}\n{text}");
            }
        }
    }
}

#[test]
fn the_states_are_those_of_the_matrix_and_follow_its_entries() {
    for (model, board) in [("dominoes", "4x3"), ("kings", "3x3"), ("knights", "3x3"), ("L3", "3x4")] {
        let matrix = run(&format!("matrix {model} {}", &board[..1])).out;
        let rows: Vec<Vec<_>> = matrix.lines().skip(1).map(|line| line.split_whitespace().skip(1).collect()).collect();
        let number = |state: &str| rows.iter().position(|row| row.first() == Some(&state)).unwrap();
        for object in objects(&format!("list {model} {board} --states")) {
            let states = object["states"].as_array().unwrap().iter().map(|state| number(state.as_str().unwrap()));
            let path: Vec<_> = [0].into_iter().chain(states).collect();
            assert!(path.len() > 3 && path.windows(2).all(|step| rows[step[0]][step[1] + 1] != "0"), "{object}");
        }
    }
    // A wide board keeps its rows.
    assert_eq!(objects("list dominoes 12x2 --states --limit 1")[0]["states"], json!(["............", "............"]));
}

#[test]
fn a_seed_that_was_drawn_is_told_and_repeats_the_samples() {
    let first = run("sample kings 9 --count 3");
    let seed = first.err.strip_prefix("seed: ").unwrap();
    let again = run(&format!("sample kings 9 --count 3 --threads 1 --seed {seed}"));
    assert_eq!((again.out.as_str(), again.err.as_str()), (first.out.as_str(), ""));
    assert_eq!(again.out.split("\n\n").collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn probabilities_have_a_line_for_every_placement_that_fits() {
    let lines = objects("probabilities dominoes 5x1 --hole 5,1");
    assert_eq!(lines[1], json!({ "cells": [[2, 1], [3, 1]], "count": "0", "total": "1", "probability": 0.0 }));
    assert_eq!(lines.len(), 3);
    assert_eq!(
        answer("probabilities kings 2x1 --weight 1/2 --format csv"),
        r#"cells,count,total,probability / "1,1",1/2,2,0.25 / "2,1",1/2,2,0.25"#
    );
}

#[test]
fn a_picture_has_four_colours_for_dominoes_and_a_scale_for_chances() {
    assert!(answer("list dominoes 3 --format svg").ends_with("<title>no arrangement</title> / </svg>"));
    assert!(answer("list kings 1x20001 -k max --format svg").contains(" height=\"32767\" "));
    let sheet = run("list dominoes 4 --format svg").out;
    assert!(sheet.starts_with("<svg ") && sheet.ends_with("</svg>\n") && sheet.matches("<svg").count() == 1);
    assert_eq!(sheet.matches("<path fill=\"#").count(), 4);
    assert!(run("probabilities kings 2 --format svg").out.contains(">0.200</text>"));
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_gets_colour_and_none_under_no_color() {
    let on_a_terminal = |settings: &str| {
        let script = format!("{settings} script -qec 'transmat list dominoes 2' /dev/null");
        crate::shell(&script, ".".as_ref()).lines(0)
    };
    assert!(on_a_terminal("NO_COLOR= TERM=xterm").contains("\x1b["));
    assert_eq!(on_a_terminal("NO_COLOR=1 TERM=xterm"), answer("list dominoes 2"));
}

#[test]
fn without_an_arrangement_a_list_is_empty_and_the_others_say_so() {
    let walled_in = "--hole 1,2 --hole 2,1 --hole 1,3 --hole 3,1";
    for query in
        ["dominoes 3", "kings 3 -k 5", "T4 6", &format!("dominoes 4 {walled_in}"), &format!("dominoes 30 {walled_in}")]
    {
        assert_eq!(answer(&format!("list {query}")), "");
        run(&format!("sample {query}")).fails(2, "has no arrangement");
        run(&format!("probabilities {query}")).fails(2, "has no arrangement");
    }
}

#[test]
fn bad_input_and_too_much_work_are_told_apart() {
    for name in ["list", "sample", "probabilities"] {
        run(&format!("{name} kings 3 --mod 7")).fails(2, "modulus");
        run(&format!("{name} kings 3 --weight -1")).fails(2, "weight");
        run(&format!("{name} kings 3 --weight x")).fails(2, "weight");
        run(&format!("{name} kings 3 -k each")).fails(2, "each");
        for range in ["kings 1..3", "kings 3 -k max-1..max", "kings n -n 1..2"] {
            run(&format!("{name} {range}")).fails(2, "no range");
        }
        run(&format!("{name} kings 2x1e18")).fails(3, "at most 10000000 cells");
        run(&format!("{name} kings 2x1e6 --format svg")).fails(3, "at most 1000000 cells");
        run(&format!("{name} kings 60 -k 100")).fails(3, "a smaller board");
    }
    run("list kings 3 --states --format svg").fails(2, "--states has no format svg");
    run("list dominoes 20").fails(3, "--limit");
    run("list kings 40").fails(3, "--limit");
    run("list dominoes 8 --format svg").fails(3, "--limit");
    run("sample kings 3 --count 1e18").fails(3, "fewer samples");
    run("sample dominoes 3000").fails(3, "--max-time");
}

#[test]
fn a_closed_pipe_ends_them_quietly() {
    for words in ["list dominoes 8", "sample kings 3 --count 1e8 --seed 1"] {
        let mut child = command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!((outcome.status, outcome.err.as_str()), (Some(0), ""));
    }
}
