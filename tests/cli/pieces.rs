//! Pieces other than dominoes and kings, through every command.

use serde_json::Value;
use tempfile::tempdir;

use crate::{answer, feed, run};

/// Pieces that attack: over two rows, without a mirror, along a row alone, and farther than a narrow board is wide.
const ATTACKERS: [&str; 4] = ["knights", "hard-hexagons", "attacks:1,0", "attacks:4,1+0,2"];
/// Tiles: of two sizes, in one orientation, with a gap, and that tile nothing.
const TILES: [&str; 4] = ["dominoes+L3", "fixed:10/11+fixed:1/1+fixed:111", "tile:101+O4", "X5"];

fn models() -> impl Iterator<Item = &'static str> {
    ATTACKERS.into_iter().chain(TILES)
}

/// The last number of each line.
fn counts(words: &str) -> Vec<i128> {
    answer(words).split(" / ").map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

fn direct(query: &str) -> Vec<i128> {
    counts(&format!("count {query} --method profile-dp"))
}

fn object(words: &str) -> Value {
    serde_json::from_str(&answer(&format!("{words} --format json"))).unwrap()
}

#[test]
fn the_named_pieces_have_their_published_counts() {
    for (query, count) in [
        ("knights 8", "101693175442"),
        ("trominoes 9x12", "20574308184277971"),
        ("Hard-Hexagons 10", "2902264461628298"),
        ("1x1+2x2+3x3 10", "1353257600290"),
        ("pentominoes 1e18+1", "0"),
    ] {
        assert_eq!(answer(&format!("count {query}")), count);
    }
}

#[test]
fn a_range_has_the_lines_of_the_direct_count() {
    for model in models() {
        for range in [
            "3x0..8",
            "0..7x2 -k each --mod 2",
            "1..4 -k max --mod 3",
            "2..3x2..4 -k 1..3 --boundary torus",
            "3x2..6:2 -k any --boundary cylinder --hole 1,2",
        ] {
            let query = format!("count {model} {range}");
            assert_eq!(answer(&query), answer(&format!("{query} --method profile-dp")), "{query}");
        }
    }
}

#[test]
fn a_modulus_hides_no_number_of_pieces() {
    // Two crosses fit on this board, in 10 ways, and its area would allow five.
    assert_eq!(answer("count X5 5 -k each --mod 5"), "0 1 / 1 4 / 2 0");
    let most = object("count X5 5 -k max --mod 5");
    assert_eq!([&most["pieces"], &most["count"]], ["2", "0"]);
}

#[test]
fn the_matrix_gives_the_counts_as_its_legend_says() {
    for model in models().chain(["wazirs"]) {
        for strip in ["", "-k any --boundary cylinder"] {
            let text = run(&format!("matrix {model} 3 {strip} --format mtx")).out;
            let numbers = |line: &str| line.split(' ').map(|number| number.parse().unwrap()).collect();
            let lines: Vec<Vec<usize>> = text.lines().filter(|line| !line.starts_with('%')).map(numbers).collect();
            let (order, entries) = (lines[0][0], &lines[1..]);
            let times_matrix = |row: &Vec<i128>| {
                let mut next = vec![0; order];
                entries.iter().for_each(|entry| next[entry[1] - 1] += row[entry[0] - 1] * entry[2] as i128);
                Some(next)
            };
            let first = (0..order).map(|column| i128::from(column == 0)).collect();
            let powers: Vec<_> = std::iter::successors(Some(first), times_matrix).take(8).collect();
            let read = |height: usize| match text.split_once("The count for h rows is ").unwrap().1.lines().next() {
                Some("(M^h)[0,0].") => powers[height][0],
                Some("(M^(h+1))[0,0].") => powers[height + 1][0],
                Some("the sum of row 0 of M^h.") => powers[height].iter().sum(),
                other => panic!("{other:?}"),
            };
            let counts: Vec<_> = (0..=6).map(read).collect();
            assert_eq!(counts, direct(&format!("{model} 3x0..6 {strip}")), "{model} {strip}");
        }
    }
}

#[test]
fn a_small_matrix_with_too_many_ways_is_refused() {
    assert_eq!(answer("matrix attacks:1,0 10 --format csv"), "144");
    run("matrix attacks:1,0 100").fails(3, "a smaller width");
    run("matrix fixed:11+I1 200").fails(3, "a smaller width");
}

#[test]
fn a_recurrence_continues_the_counts() {
    for model in models() {
        let text = run(&format!("recurrence {model} 2")).out;
        let list = |label: &str| -> Vec<i128> {
            let line = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
            line.split([',', ' ']).filter(|number| !number.is_empty()).map(|number| number.parse().unwrap()).collect()
        };
        let (coefficients, mut terms) = (list("coefficients:"), list("first terms, from h = 0:"));
        while terms.len() <= 24 {
            terms.push(coefficients.iter().zip(terms.iter().rev()).map(|(factor, term)| factor * term).sum());
        }
        assert_eq!(terms, direct(&format!("{model} 2x0..24")), "{model}");
    }
}

#[test]
fn formulas_and_growth_are_those_of_the_piece() {
    // All pairs of cells, less the 3wh - 2w - 2h + 1 edges of the triangular lattice.
    assert_eq!(answer("formula hard-hexagons -k 2 --rectangle"), "(w^2*h^2 - 7*w*h + 4*w + 4*h - 2)/2 / for w, h >= 1");
    assert!(answer("formula fixed:111 -k 2 --width 2").starts_with("0 / "));
    for (strip, growth) in [
        // Two independent paths, so the golden ratio's square.
        ("ferses 2", "2.61803"),
        // Only every third or fourth height has a tiling: the cube root of 2, and the fourth root of 3.
        ("L3 2", "1.25992"),
        ("T4 4", "1.31607"),
        ("I3 2", "1.00000"),
    ] {
        assert_eq!(answer(&format!("growth {strip} --digits 6")), growth);
    }
    run("growth X5 3").fails(2, "no growth");
}

#[test]
fn every_format_is_read_back_though_a_model_has_commas() {
    let query = "leapers:0,1+1,2 2..3x2..3";
    assert!(answer(&format!("count {query} --format csv")).contains(" / \"leapers:0,1+1,2\",2,2,any,open,,"));
    for format in ["text", "csv", "json", "bfile"] {
        let ours = run(&format!("count {query} --format {format}")).out;
        assert!(feed(&format!("verify {query} --against -"), ours).lines(0).starts_with("4 of 4 rows agree"));
    }
    let others = run("count leapers:0,1 2..3x2..3 --format csv").out;
    feed(&format!("verify {query} --against -"), others).fails(2, "its model is");
}

#[test]
fn checks_plans_batches_drawings_and_the_judge_take_any_piece() {
    for model in models() {
        let query = format!("{model} 4x5 -k 3 --boundary cylinder");
        assert!(answer(&format!("verify {query}")).contains("agrees"), "{query}");
        let verified = run(&format!("count {query} --verify"));
        assert!(verified.err.starts_with("verified"), "{verified:?}");
        assert_eq!(feed("batch", &query).lines(0), verified.lines(0));
        assert_eq!(object(&format!("count {query} --explain"))["model"], model);
        let drawn = feed(&format!("count {model} --board - -k any"), "#...\n....\n..#.\n").lines(0);
        assert_eq!([drawn.parse::<i128>().unwrap()], *direct(&format!("{model} 4x3 -k any --hole 1,1 --hole 3,3")));
    }
    assert!(!answer("count fixed:11/10 4x6 --explain --method sweep").contains("-0"));
    assert_eq!(feed("judge poj3254", "2 3\n1 1 1\n0 1 0\n").lines(0), "9");
}

#[test]
fn shards_of_any_piece_combine() {
    for query in ["knights 6x7", "hard-hexagons 7 -k each", "L3 5x7 -k max --mod 6", "dominoes+L3 4x9 --boundary torus"]
    {
        let folder = tempdir().unwrap();
        let stored = format!("--method sweep --work-dir {}", folder.path().display());
        for shard in ["1/2", "2/2"] {
            assert_eq!(answer(&format!("count {query} {stored} --shard {shard}")), "");
        }
        assert_eq!(counts(&format!("count {query} {stored} --max-time 0s")), direct(query));
        run(&format!("count ferses 6x7 {stored}")).fails(2, "another problem");
    }
}

#[test]
fn the_pieces_command_lists_and_draws() {
    let listed = run("pieces").out;
    for line in listed.lines().take_while(|line| !line.is_empty()) {
        let (name, meaning) = line.split_once(' ').unwrap();
        assert_eq!(answer(&format!("count {name} 3x5 -k 2")), answer(&format!("count {meaning} 3x5 -k 2")));
    }
    assert!(listed.contains("\nknights "));
    assert!(answer("pieces hard-hexagons").ends_with(". x x / x K x / x x ."));
    assert_eq!(answer("pieces fixed:10/11"), "fixed:10/11: 1 orientation /  / # . / # #");
}
