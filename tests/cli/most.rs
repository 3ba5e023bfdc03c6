//! The most pieces and nearly the most: `max-J`, ranges that end in `max`, and kings in blocks.

use tempfile::tempdir;

use crate::{answer, feed, run};

#[test]
fn either_end_of_a_range_may_be_near_max() {
    // A 3×3 board holds 0 to 4 kings in 1, 9, 16, 8 and 1 ways.
    for (pieces, lines) in [
        ("max-0", "1"),
        ("MAX-1", "8"),
        ("max-4", "1"),
        ("max-5", "0"),
        ("max-1e30", "0"),
        ("max..max", "4 1"),
        ("2..max", "2 16 / 3 8 / 4 1"),
        ("0..max-2", "0 1 / 1 9 / 2 16"),
        ("max-1..5", "3 8 / 4 1 / 5 0"),
        ("max-7..max:2", "1 9 / 3 8"),
        ("5..max", ""),
        ("max-2..max-1 --format bfile", "2 16 / 3 8"),
    ] {
        assert_eq!(answer(&format!("count kings 3 -k {pieces}")), lines, "{pieces}");
    }
    assert_eq!(answer("count kings 4x3 --hole 2,2 -k max..max"), "4 9");
    assert_eq!(answer("count kings 4x3 --hole 2,2 -k max..max --mod 3"), "4 0");
    assert_eq!(answer("count kings 3 --hole 1,1 --hole 1,2 -k max..max --mod 1"), "3 0");
    assert!(answer("count kings 3 -k max-5 --format json").contains(r#""pieces":"max-5""#));
    assert!(answer("count kings 3 -k max-1 --format json").contains(r#""pieces":"3""#));
    assert_eq!(feed("batch -", "kings 3 -k max-2\ndominoes 2 -k max-1\n").lines(0), "16 / 4");
}

#[test]
fn a_flawed_number_of_pieces_is_named() {
    for (pieces, cause) in [
        ("max+1", "unknown number of pieces"),
        ("max-", "not a number"),
        ("max-1+2", "more than the most"),
        ("max..max-1", "runs backwards"),
        ("1..max:0", "step of 0"),
        ("max..", "both its ends"),
    ] {
        run(&format!("count kings 3 -k {pieces}")).fails(2, cause);
    }
}

#[test]
fn a_range_of_boards_agrees_with_the_profile_dp_by_every_method() {
    for boards in ["kings 4x0..13", "kings 1..12x6", "kings 4x3..21:3", "dominoes 4x0..9", "knights 3x1..9"] {
        for pieces in ["max", "max-2", "max-1..max", "4..max-1", "9..max --mod 6", "max-1 --boundary cylinder"] {
            let query = format!("count {boards} -k {pieces}");
            let expected = answer(&format!("{query} --method profile-dp"));
            for method in ["auto", "sweep", "power"] {
                assert_eq!(answer(&format!("{query} --method {method}")), expected, "{query} by {method}");
            }
        }
    }
    let tall = |method| answer(&format!("count kings 8x2..200:2 -k max --method {method}"));
    assert_eq!(tall("recurrence"), tall("power"));
}

#[test]
fn our_own_lines_pass_as_a_file() {
    for format in ["text", "bfile", "csv"] {
        let query = "kings 5x4 --hole 2,2 -k max-2..max";
        let lines = run(&format!("count {query} --format {format}")).out;
        assert!(feed(&format!("verify {query} --against -"), lines).lines(0).contains("3 of 3 rows agree"), "{format}");
    }
}

#[test]
fn a_work_folder_gives_the_same_count() {
    for query in [
        "kings 14 -k max --method sweep",
        "kings 14 -k max --mod 2^61-1 --method sweep",
        "kings 9x10 -k max",
        "kings 12 --hole 3,3 -k max-2 --method sweep",
        "kings 12 -k max-1..max --mod 1000 --method sweep",
        "kings 8 --hole 1,1 -k max-15",
        "kings 3 --hole 1,1 --hole 1,2 -k max-4 --method sweep",
        "kings 14 -k 48",
    ] {
        let folder = tempdir().unwrap();
        let (plain, stored) =
            (format!("count {query}"), format!("count {query} --work-dir {}", folder.path().display()));
        let expected = answer(&plain);
        assert_eq!([answer(&stored), answer(&stored)], [expected.clone(), expected], "{query}");
    }
}
