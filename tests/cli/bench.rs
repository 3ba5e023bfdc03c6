//! `bench`. The programs are shell scripts.

use std::path::Path;

use serde_json::Value;

use crate::programs::any_is_left;
use crate::{Outcome, answer, feed, run, shell};

const ONCE: &str = "--runs 1 --max-time 60s";

#[track_caller]
fn rows(outcome: &Outcome, status: i32) -> Vec<Value> {
    assert_eq!(outcome.status, Some(status), "{outcome:?}");
    outcome.out.lines().map(|line| line.parse().unwrap()).collect()
}

/// One key of every row, with commas between.
fn column(rows: &[Value], key: &str) -> String {
    Vec::from_iter(rows.iter().map(|row| row[key].as_str().unwrap_or("null"))).join(",")
}

fn rows_of(query: &str) -> Vec<Value> {
    rows(&run(&format!("bench {query} {ONCE} --format json")), 0)
}

/// The script gets the width, the height and `$count`.
fn with_script(folder: &Path, options: &str, script: &str) -> Outcome {
    std::fs::write(folder.join("mine.sh"), format!("count=$(transmat count dominoes $1x$2)\n{script}")).unwrap();
    shell(&format!("transmat bench dominoes {options} --run bash mine.sh {{w}} {{h}}"), folder)
}

fn program_statuses(outcome: &Outcome, status: i32) -> String {
    let mut rows = rows(outcome, status);
    rows.retain(|row| row["method"] == "run");
    column(&rows, "status")
}

#[test]
fn every_method_that_applies_is_timed_on_every_board() {
    let found = rows_of("kings 3..4x5 --mod 100");
    assert_eq!(column(&found, "method"), ["sweep,power,recurrence,profile-dp"; 2].join(","));
    for row in &found {
        let count = answer(&format!("count kings {}x5 --mod 100", row["width"].as_str().unwrap()));
        assert!(row["count"] == count && row["status"] == "ok", "{row}");
        assert!(row["seconds"].as_f64() > Some(0.0) && row["peak_bytes"].as_u64() > Some(1_000_000), "{row}");
    }
    // The first board needs no work, so it says nothing of which methods apply.
    assert!(column(&rows_of("dominoes 3..4"), "method").starts_with("sweep,power,determinant,recurrence,profile-dp,s"));
    assert!(column(&rows_of("kings 5 -k 2"), "method").contains("series"));
    assert_eq!(column(&rows_of("dominoes 3"), "method"), "auto");
}

#[test]
fn each_kind_of_query_gets_the_counts_and_the_keys_of_count() {
    for query in [
        "kings 4 -k 1..5:2",
        "kings n -k n -n 2..4 --hole n,1",
        "kings 3..4 -k max-1",
        "tile:111/010 4 --boundary torus --mod 7",
        "kings 3 --weight -1/3",
        "dominoes 0..1x0..2 -k any --mod 1",
        "dominoes 2x10^n -n 1..5:2",
        "kings 4x1..9:2 --hole 2,2..:3 --hole 1..3:2,1",
    ] {
        let counted = rows(&run(&format!("count {query} --format json")), 0);
        let timed = rows_of(&format!("{query} --method auto"));
        assert_eq!(counted.len(), timed.len(), "{query}");
        for (counted, timed) in counted.iter().zip(&timed) {
            let mut fields = counted.as_object().unwrap().iter();
            assert!(fields.all(|(key, value)| key == "method" || timed[key] == *value), "{counted} {timed}");
        }
    }
    for (query, counts) in
        [("kings 3 -k each", "1 9 16 8 1"), ("dominoes 2x3 --weight x,1", "0 2 0 1"), ("dominoes 2 -k 1..max", "4 2")]
    {
        assert_eq!(column(&rows_of(&format!("{query} --method auto")), "count"), counts);
    }
    let drawn = feed(&format!("bench dominoes --board - --method auto {ONCE} --format json"), "...\n.#.\n...\n");
    assert_eq!(column(&rows(&drawn, 0), "count"), "2");
    let repeated = |words: &str| {
        let outcome =
            feed(&format!("{words} kings --board - --height 1..7 --method auto --format json"), "...\n.#.\n#..\n");
        column(&rows(&outcome, 0), "count")
    };
    assert_eq!(repeated(&format!("bench {ONCE}")), repeated("count"));
}

#[test]
fn a_method_past_a_limit_does_not_stop_the_others() {
    let found = rows_of("kings 3x1e12 --mod 7 --method sweep,series,power,power");
    assert_eq!(column(&found, "status"), "too slow,not applicable,ok");
    assert!(found[0]["count"].is_null() && found[0]["seconds"].is_null());
    assert_eq!(column(&rows_of("kings 2..18:16x40 --method power --max-memory 50M"), "status"), "ok,too large");
    assert_eq!(column(&rows(&run("bench kings 9 --method auto --max-time 0 --format json"), 0), "status"), "too slow");
}

#[test]
fn the_table_marks_the_fastest_of_each_board() {
    let table = run(&format!("bench kings 2..3x1e4 --mod 7 --method power,series,recurrence {ONCE}")).out;
    let lines: Vec<_> = table.lines().collect();
    assert_eq!(Vec::from_iter(lines[0].split_whitespace()), ["board", "power", "series", "recurrence"]);
    for (line, label) in lines[1..3].iter().zip(["2x1e4 ", "3x1e4 "]) {
        assert!(
            line.starts_with(label) && line.contains("not applicable") && line.matches('*').count() == 1,
            "{table}"
        );
        assert_eq!(line.chars().count(), lines[0].len(), "{table}");
    }
}

#[test]
fn the_first_wrong_board_is_reported_with_its_input_its_output_and_the_count() {
    let folder = tempfile::tempdir().unwrap();
    let options = format!("8x8..12:2 --method determinant {ONCE} --stdin 'sides {{w}} {{h}}'");
    let report = with_script(folder.path(), &options, "echo $((count % 2**32))").lines(1);
    let expected = "the program is first wrong on 8x12 /   command:  bash mine.sh 8 12 /   input:    sides 8 12 /   \
        output:   1136627205 /   expected: 82741005829 /   the output is the count wrapped at 32 bits";
    assert!(report.ends_with(expected), "{report}");

    // The first run of the second board is right, and its second is not.
    let unsteady = "[ $2 = 2 ] && [ -e seen ] && echo 1; [ $2 = 2 ] && touch seen; echo $count";
    let outcome = with_script(folder.path(), "2x1..3 --method auto --runs 2 --format json", unsteady);
    assert_eq!(program_statuses(&outcome, 1), "ok,wrong,ok");
    assert!(outcome.err.contains("first wrong on 2x2"), "{outcome:?}");
}

#[test]
fn a_program_is_checked_even_if_no_timed_method_answers() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = with_script(folder.path(), &format!("2x2..3 --method series {ONCE} --format json"), "echo 2");
    assert_eq!(program_statuses(&outcome, 1), "ok,wrong");
    let beyond = run(&format!("bench kings 500 --method auto {ONCE} --run echo 1"));
    assert!(beyond.lines(0).contains("(not checked)"));
}

#[test]
fn a_list_of_counts_may_be_bare_or_as_count_prints_it() {
    let folder = tempfile::tempdir().unwrap();
    for (program, status) in [("echo 1 9 16 8 1", 0), ("transmat count kings {w} -k each", 0), ("echo 1 9 16 8", 1)] {
        shell(&format!("transmat bench kings 3 -k each --method auto {ONCE} --run {program}"), folder.path())
            .lines(status);
    }
}

#[test]
fn a_long_answer_for_a_range_up_to_max_is_no_flood() {
    let query = "kings 2x3000 -k 0..max";
    shell(&format!("transmat bench {query} --method auto {ONCE} --run transmat count {query}"), Path::new("/"))
        .lines(0);
}

#[test]
fn a_crash_a_hang_and_a_flood_get_their_status_and_leave_nothing_running() {
    for (script, limit, statuses, exit, starts) in [
        ("ulimit -c 0; kill -SEGV $$", "60s", "failed,failed", 1, 2),
        ("head -c 100000000 /dev/zero", "60s", "failed,failed", 1, 2),
        ("trap '' TERM; wait", "1s", "too slow,too slow", 0, 1),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let children = "sleep 60 & echo $$ $! >> ids; setsid sleep 60 & echo $! >> ids; echo >> starts";
        std::fs::write(folder.path().join("mine.sh"), format!("{children}; {script}")).unwrap();
        let line =
            format!("transmat bench kings 2..3 --method auto --max-time {limit} --format json --run bash mine.sh");
        assert_eq!(program_statuses(&shell(&line, folder.path()), exit), statuses);
        assert_eq!(std::fs::read(folder.path().join("starts")).unwrap().len(), starts, "{script}");
        assert!(!any_is_left(folder.path()), "{script}");
    }
}

#[test]
fn a_program_that_ran_out_of_time_still_gets_boards_that_are_not_larger() {
    let folder = tempfile::tempdir().unwrap();
    let script = "'echo {w}x{h} >> boards; [ {h} = 1 ] || sleep 60; echo $((({w} + 1) % 2))'";
    let line = format!("transmat bench dominoes 1..2x1..3 --method auto --runs 1 --max-time 1s --run bash -c {script}");
    shell(&line, folder.path()).lines(0);
    assert_eq!(std::fs::read_to_string(folder.path().join("boards")).unwrap(), "1x1\n1x2\n2x1\n");
}

#[test]
fn the_peak_of_a_program_is_its_own() {
    let peak = |program: &str| {
        let line = format!("transmat bench kings 1 --method auto {ONCE} --format json --run {program}");
        rows(&shell(&line, Path::new("/")), 0)[1]["peak_bytes"].as_u64().unwrap()
    };
    let large = peak("sh -c 'dd if=/dev/zero of=/dev/null bs=100M count=1; echo 2'");
    assert!((100_000_000..120_000_000).contains(&large), "{large}");
    assert!(peak("echo 2") < 4_000_000);
}

#[test]
fn ignored_signals_and_reopened_streams_do_no_harm() {
    let bench = format!("transmat bench kings 3 --method auto {ONCE} --run bash -c");
    for line in [
        format!("nohup {bench} 'kill -HUP $PPID; echo 35'"),
        format!("env --ignore-signal=CHLD {bench} 'echo 35'"),
        format!("{bench} 'printf 3 > /dev/stdout; echo 5 > /dev/stdout'"),
    ] {
        assert!(shell(&line, tempfile::tempdir().unwrap().path()).lines(0).contains("3x3"), "{line}");
    }
}

#[test]
fn the_users_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let name = "<b>&\"mine\u{1}";
    std::fs::write(folder.path().join(name), "#!/bin/sh\nprintf '%s|' \"$@\" > given; cat >> given; echo '=1+1,\"'")
        .unwrap();
    let line = |format: &str| {
        let bench = format!("transmat bench kings n -n 2 -k 1 --mod 9 --method auto {ONCE} --format {format}");
        format!(
            "chmod +x ./*mine*; {bench} --stdin '{{n}} $HOME {{{{k}}}}' --run ./*mine* '$(touch x); {{k}} *' '{{{{{{mod}}}}}}' --runs"
        )
    };
    let csv = shell(&line("csv"), folder.path()).lines(1);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("given")).unwrap(),
        "$(touch x); 1 *|{9}|--runs|2 $HOME {k}\n"
    );
    assert!(csv.starts_with("model,width,height,pieces,boundary,modulus,method,n,count,status,seconds,peak_bytes / "));
    assert!(csv.contains("run,2,,wrong,") && !csv.contains('='), "{csv}");
    let svg = shell(&line("svg"), folder.path()).lines(1);
    assert!(svg.contains("run: &lt;b&gt;&amp;&quot;mine ") && !svg.contains(['\u{1}']), "{svg}");
}

#[test]
fn the_plot_has_a_label_and_two_lines_for_each_method() {
    let svg = answer(&format!("bench kings 2..4 --method sweep,profile-dp {ONCE} --format svg"));
    for label in ["sweep", "profile-dp", "time", "peak memory", "2x2", "4x4", "<title>kings</title>"] {
        assert!(svg.contains(label), "{label}");
    }
    let has_three_points = |line: &&str| line.contains("stroke-width=\"2\"") && line.matches(',').count() == 3;
    assert_eq!(svg.split(" / ").filter(has_three_points).count(), 4);
    assert!(answer("bench kings 2 --method series --format svg").ends_with("</svg>"));
}

#[test]
fn bad_input_is_found_before_anything_runs() {
    let folder = tempfile::tempdir().unwrap();
    for (options, status, cause) in [
        ("3 --method sweep,quick --run touch ran", 2, "unknown method"),
        ("3 --run touch ran {width}", 2, "unknown name \"width\""),
        ("3 --run touch ran {w", 2, "no partner"),
        ("3 --run touch ran w}", 2, "no partner"),
        ("3 --stdin {k} --run touch ran", 2, "no {k}"),
        ("3 -k max --run touch ran {k}", 2, "no {k}"),
        ("3 --run touch ran {n}", 2, "no {n}"),
        ("3 --run touch ran {mod}", 2, "no {mod}"),
        ("3 --stdin {w}", 2, "--run"),
        ("3 --run ./absent", 2, "cannot be started"),
        ("3 --run $(echo 'touch ran' > text; chmod +x text; echo ./text)", 2, "interpreter"),
        ("3 --runs 0 --run touch ran", 2, "at least 1"),
        ("3 --format bfile", 2, "no format"),
        ("2..4 --hole 3,3 --run touch ran", 2, "outside"),
        ("1..10001x1 --run touch ran", 3, "at most 10000 boards"),
        ("1..101 -k 1..100 --run touch ran", 3, "at most 10000 boards"),
        ("1..1e100", 3, "at most 10000 boards"),
    ] {
        let outcome = shell(&format!("transmat bench kings {options}"), folder.path());
        outcome.fails(status, cause);
        assert!(outcome.out.is_empty() && !folder.path().join("ran").exists(), "{options}");
    }
}
