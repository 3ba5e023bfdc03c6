//! Families of boards, with `-n`.

use crate::{answer, feed, run};

#[test]
fn each_n_has_a_line() {
    assert_eq!(answer("count dominoes 2nxn -n 1..3"), "1 1 / 2 5 / 3 41");
    assert_eq!(answer("count kings n -k n -n 1..4"), "1 1 / 2 0 / 3 8 / 4 79");
    assert_eq!(answer("count dominoes 2n+1 --hole n+1,n+1 -n 0..3 --format bfile"), "0 1 / 1 2 / 2 196 / 3 75272");
    assert_eq!(answer("count kings 2n -k n^2 -n 1..5:2"), "1 4 / 3 3600 / 5 32572756");
    assert_eq!(answer("count kings n -k each -n 1..2"), "1 0 1 / 1 1 1 / 2 0 1 / 2 1 4");
    assert!(answer("count kings N-1 -n 3 --format json").contains(r#""n":"3""#));
}

#[test]
fn a_shared_pass_gives_the_counts_of_the_boards_alone() {
    for (family, board) in [
        ("dominoes 4x2n+1", (|n| format!("dominoes 4x{}", 2 * n + 1)) as fn(u32) -> String),
        ("kings 3nx5 --weight -2/3", |n| format!("kings {}x5 --weight -2/3", 3 * n)),
        ("kings 5xn+2 -k n", |n| format!("kings 5x{} -k {n}", n + 2)),
        ("kings 4x2n -k max", |n| format!("kings 4x{} -k max", 2 * n)),
        ("L3 3xn -k n", |n| format!("L3 3x{n} -k {n}")),
        ("wazirs 3x40-n", |n| format!("wazirs 3x{}", 40 - n)),
    ] {
        let alone = feed("batch", (0..=36).step_by(3).map(|n| board(n) + "\n").collect::<String>());
        let expected: Vec<_> =
            alone.out.lines().zip(0..).map(|(count, index)| format!("{} {count}", 3 * index)).collect();
        assert_eq!(expected.len(), 13);
        for method in ["auto", "sweep"] {
            assert_eq!(
                answer(&format!("count {family} -n 0..36:3 --method {method}")),
                expected.join(" / "),
                "{family}"
            );
        }
    }
}

#[test]
fn our_own_output_is_read_back() {
    for query in ["kings nx2n -k n -n 1..4", "kings n -k each -n 1..3", "dominoes 2nx3 --weight x,1/2 -n 1..3"] {
        for format in ["text", "bfile", "csv", "json"] {
            if format == "bfile" && query.contains('/') {
                // A b-file takes no fractions.
                continue;
            }
            let ours = run(&format!("count {query} --format {format}")).out;
            let verdict = feed(&format!("verify {query} --against -"), ours).lines(0);
            assert!(verdict.ends_with("are missing") && verdict.contains("0 disagree, and 0 of"), "{query} {format}");
        }
    }
    assert!(feed("verify kings n -k n -n 1..4 --against -", "3 8\n4 78\n").lines(1).contains("index 4 has 78"));
}

#[test]
fn a_hole_outside_the_first_board_is_named_before_the_rows_are_placed() {
    for options in ["-k each", "--weight x"] {
        feed(&format!("verify kings 0..1x0 --hole 1,1 {options} --against -"), "0 1\n").fails(2, "outside");
    }
}

#[test]
fn bad_families_are_named_before_any_line() {
    for (words, cause) in [
        ("kings n", "-n 1..10"),
        ("kings 4 -k n", "-n 1..10"),
        ("kings 4 --hole n,1", "-n 1..10"),
        ("kings 4 -n 1..3", "needs an n"),
        ("kings n-2 -n 1..3", "the width is -1 for n = 1"),
        ("kings 3x5-n -n 1..1e18", "the height is"),
        ("kings 4 -k n^2-9n+19 -n 0..9", "for n = 4"),
        ("kings 4 --hole n,1 -n 1..5", "for n = 5 the hole 5,1"),
        ("kings nx1..3 -n 1..3", "no other range"),
        ("kings n -k 1..2 -n 1..3", "no other range"),
        ("kings n^3 -n 1..3", "n^2"),
    ] {
        let outcome = run(&format!("count {words}"));
        outcome.fails(2, cause);
        assert_eq!(outcome.out, "");
    }
}
