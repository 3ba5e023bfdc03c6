//! Ranges in `--hole`, and drawings with `--height`.

use crate::{answer, feed, run};

const RING: &str = "....\n.##.\n....\n";

#[test]
fn ranges_and_drawings_give_the_same_boards() {
    assert_eq!(answer("count kings 4x9 --hole 2,2..:3"), answer("count kings 4x9 --hole 2,2 --hole 2,5 --hole 2,8"));
    assert_eq!(answer("count kings 4x1e18 --hole 2,2..:3 --mod 1e9+7"), "161200841");
    assert_eq!(answer("count dominoes 4x3e17 --hole 2..3,2..:3 --mod 1e9+7"), "789630198");
    assert_eq!(feed("count dominoes --board - --height 3e17 --mod 1e9+7", RING).lines(0), "789630198");
    assert_eq!(feed("count kings --board - --height 1", RING).lines(0), answer("count kings 4x1"));
    for (drawn, ranged) in [
        ("count kings --board - --height 0..9", "count kings 4x0..9 --hole 2..3,2..:3"),
        ("count kings --board - --height 10^n -n 0..2", "count kings 4x10^n --hole 2..3,2..:3 -n 0..2"),
        ("recurrence dominoes --board -", "recurrence dominoes 4 --hole 2..3,2..:3"),
    ] {
        assert_eq!(feed(drawn, RING).lines(0), answer(ranged), "{drawn}");
    }
    assert_eq!(feed("batch", "kings 4x9 --hole 2,2..:3\n").lines(0), "163098");
}

#[test]
fn a_range_with_a_long_step_is_a_few_holes() {
    let listed = "--hole 1,1 --hole 1,4e17+1 --hole 1,8e17+1";
    let count = |holes: &str| answer(&format!("count kings 3x1e18 --hole 2,1..:2 {holes} --mod 1e9+7"));
    assert_eq!(count("--hole 1,1..:4e17"), count(listed));
}

#[test]
fn bad_ranges_are_named() {
    for (words, status, cause) in [
        ("count kings 4x9 --hole 2,2..:0", 2, "has a step of 0"),
        ("count kings 4x9 --hole 2,5..2", 2, "runs backwards"),
        ("count kings 4x9 --hole 2,..5", 2, "needs its start"),
        ("count kings 4x9 --hole 2,10..", 2, "2,10.. starts outside the 4x9 board"),
        ("count kings 4x1..9 --hole 5,2..:3", 2, "starts outside"),
        ("count kings 4xn --hole 2,1..n -n 1..3", 2, "takes only numbers"),
        ("count kings 4 --height 9", 2, "needs --board"),
        ("recurrence kings 4 --hole 5,2..", 2, "outside the strip"),
        ("count kings 4x1e18 --hole 1,1..:1009 --hole 2,1..:1013 --mod 7", 3, "repeats only after more than"),
        ("count kings 4x1e18 --hole 1,1..:1e12 --mod 7", 3, "repeats only after more than"),
        ("recurrence kings 4 --hole 1,1..:1009 --hole 2,1..:1013", 3, "repeats only after more than"),
        ("count kings 1e9 --hole 1..,1..:2 -k 2", 3, "cells that do not repeat"),
    ] {
        run(words).fails(status, cause);
    }
}

#[test]
fn a_work_folder_tells_patterns_apart() {
    let folder = tempfile::tempdir().unwrap();
    let stored = |holes: &str| run(&format!("count kings 4x500 {holes} --work-dir {}", folder.path().display()));
    let expected = answer("count kings 4x500 --hole 2,2..:3");
    for _ in 0..2 {
        assert_eq!(stored("--hole 2,2..:3").lines(0), expected);
    }
    for other in ["", "--hole 2,2", "--hole 2,2..:4", "--hole 2,2..99:3"] {
        stored(other).fails(2, "belongs to another problem");
    }
}

#[test]
fn leading_digits_and_graded_recurrences_see_the_holes() {
    let board = "count kings 4x3000 --hole 2,2..:3";
    let count = answer(board);
    assert_eq!(
        answer(&format!("{board} --leading 12")),
        format!("{}.{}e{}", &count[..1], &count[1..12], count.len() - 1)
    );
    // Every second cell of one column is free, and those do not touch: (1 + x)^⌈h/2⌉.
    assert_eq!(answer("recurrence kings 1 --hole 1,2..:2 --graded --format pari"), "(1 + y + x*y)/(1 - y^2 - x*y^2)");
}
