//! Bad input, and work past a limit.

use crate::{feed, run};

#[test]
fn bad_arguments_get_exit_2_and_their_cause() {
    for (words, cause) in [
        ("count kings -3", "negative"),
        ("count kings 3.5", "not a whole number"),
        ("count kings 9 16", "write 9x16 for that board, or -k 16"),
        ("count kings 8x", "a width and a height"),
        ("count kings", "a board is needed"),
        ("count queens 8", "their reach has no limit"),
        ("count Rooks 8", "their reach has no limit"),
        ("count bishop 8", "their reach has no limit"),
        ("count knigths 8", "the nearest is knights"),
        ("count zebras 8", "unknown model"),
        ("count knights+L3 8", "do not mix"),
        ("count tile: 8", "has no cell"),
        ("count tile:12 8", "the character '2'"),
        ("count tile:11/1 8", "rows of unequal length"),
        ("count leapers:0,0 8", "own cell"),
        ("count leapers:9,1 8", "the limit is 7"),
        ("count leapers:1 8", "not an offset"),
        ("count 9x1 9", "must fit in 8x8"),
        ("count L3+trominoes 8", "L3 and trominoes share a tile"),
        ("count L3+ 8", "empty term"),
        ("count 8x8", "a model is missing"),
        ("count 30x30", "a model is missing"),
        ("count 8", "a model is missing"),
        ("count knights 8 -k full", "cannot fill"),
        ("growth T4 5", "no board of width 5 has a tiling"),
        ("count kings 8 --mod 0", "at least 1"),
        ("count kings 8 --threads 0", "at least 1"),
        ("count kings 9^9^9", "too large"),
        ("count kings 5..3", "backwards"),
        ("count kings 1..3:0", "step of 0"),
        ("count kings 3 --format mtx", "no format mtx"),
        ("count kings 3 --method determinant", "these apply: sweep, power, recurrence, profile-dp"),
        ("count dominoes 3 --hole 4,1", "4,1 is outside the 3x3 board"),
        ("count dominoes 3 --hole 0,1", "outside"),
        ("count kings 3 --shard 1/4", "--work-dir"),
        ("count kings 3 --shard 0/4 --work-dir unused", "from 1 to N"),
        ("count kings 3 --shard 5/4 --work-dir unused", "from 1 to N"),
        ("count kings 1..3 --work-dir unused", "one problem"),
        ("verify kings 1..3 --work-dir unused", "one problem"),
        ("verify kings 3 --explain --format csv", "no format csv"),
        ("judge poj2411 no-such-file", "no-such-file"),
        ("matrix kings 3 --boundary torus", "torus"),
        ("recurrence kings 3 --step 0", "at least 1"),
        ("growth kings 0", "at least 1"),
        ("matrix kings 3 --graded --format mtx", "graded"),
    ] {
        let outcome = run(words);
        outcome.fails(2, cause);
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn bad_drawings_get_their_place() {
    for (drawing, cause) in [
        ("..\n...\n", "line 2: this row has 3 cells"),
        ("..\n.o\n", "line 2: unknown character 'o' in column 2"),
        ("..\n\n..\n", "line 2: an empty line"),
        (" \n\n", "empty"),
        (&(".".repeat(1000) + "\n").repeat(1000), "line 251: the drawing is too large"),
    ] {
        feed("count dominoes --board -", drawing).fails(2, cause);
    }
}

#[test]
fn too_much_gets_exit_3_and_what_would_help() {
    for (words, help) in [
        ("count kings 100", "about 10^21 patterns"),
        ("count kings 1e18", "a small fixed number of pieces"),
        ("count dominoes 2x1e18", "--mod"),
        ("count dominoes 8x1e18", "about 9.55e17 digits"),
        ("count kings 60x1e18 --mod 998244353", "a smaller board"),
        ("count kings 1e18 -k 1e9", "a smaller k"),
        ("count kings 34 --max-time 1s", "a higher --max-time"),
        ("count kings 34 --max-memory 20M", "a higher --max-memory"),
        ("count dominoes 2x3e7 --max-memory 60M", "past the memory limit"),
        ("count dominoes 3x1e11+1 -k max --max-memory 1G", "would have at most"),
        ("count dominoes 1e5x1e18 --hole 5,5 --hole 6,5 --mod 998244353", "without holes"),
        ("count kings 100 --work-dir unused", "kings 100x100 is out of reach"),
        ("count dominoes 8x1e18 --work-dir unused", "about 9.55e17 digits"),
        ("count kings 36 --threads 1 --max-time 12s --work-dir unused", "more shards"),
        ("count kings 20 --method power", "--method auto"),
        ("count kings 1..60", "kings 60x60"),
        ("count dominoes 2x1..1e15 --mod 7", "a shorter range"),
        ("count kings 2^33-1 -k 2^64-1..2^64", "one k at a time"),
        ("count kings 2^40 -k 2^64..2^64+1", "one k at a time"),
        ("count kings 2x2..3 -k 0..1e18", "a shorter range"),
        ("count kings 20x1..1500 --mod 1e9+7 --verify --max-time 2s", "a shorter range"),
        ("verify dominoes 2x1..20000 --max-time 2s", "a shorter range"),
        ("count dominoes 2..100x2..1e18 --mod 1e1000", "help: "),
        ("count kings 1x1e18 -k 10000 --mod 17 --method series --max-time 2s", "--method auto"),
        ("verify dominoes 0..1200x31..33 --mod 2^64 --max-time 2s", "nothing independent"),
        ("count dominoes 0..1200x31..33 --mod 2^64 --verify --max-time 2s", "nothing independent"),
        ("count dominoes 1..6x1..200000 --mod 2^64 --verify --max-time 2s", "a shorter range"),
        ("count dominoes 63x0..2^64-1 -k max --boundary cylinder", "a smaller board"),
        ("recurrence kings 50", "smaller width"),
        ("formula kings -k 100", "smaller k"),
        ("growth kings 100", "smaller width"),
        ("matrix dominoes 40", "smaller width"),
    ] {
        let outcome = run(words);
        outcome.fails(3, help);
        assert_eq!(outcome.out, "");
    }
    assert!(!run("count dominoes 2x1..1e15 --mod 7").err.contains("--mod"));
    run("count kings 50 --explain").fails(3, "would take about");
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_the_address_space_is_seen_before_it_is_hit() {
    let limited = |words: &str| crate::shell(&format!("ulimit -v 1000000; transmat count {words}"), ".".as_ref());
    limited("kings 44 --max-time none").fails(3, "memory limit");
    limited("dominoes 2x1e10").fails(3, "too long to write out");
    limited("dominoes 2x1e9 --max-memory 40G").fails(3, "memory limit");
    assert_eq!(limited("kings 8 -k 8").lines(0), "119138166");
    limited("dominoes 2x1e9 --max-memory 40G").fails(3, "a higher ulimit");
}

#[test]
#[cfg(target_os = "linux")]
fn a_count_that_has_no_room_for_threads_does_without() {
    let words = "count kings 30 --mod 1e9+7";
    let expected = crate::answer(words);
    for limit in ["-v 250000", "-d 150000"] {
        let limited = crate::shell(&format!("ulimit {limit}; transmat {words}"), ".".as_ref());
        assert_eq!(limited.lines(0), expected, "{limit}");
    }
}
