//! `--weight`, in each command.

use crate::{answer, feed, run};

#[test]
fn sums_are_exact() {
    for (words, sum) in [
        ("dominoes 2x3 --weight 2,3", "44"),
        ("dominoes 2x3 --weight x,1", "0 0 / 1 2 / 2 0 / 3 1"),
        ("dominoes 2x3 --weight x,0", "0 0 / 1 0 / 2 0 / 3 1"),
        ("kings 2 --weight -1/2", "-1"),
        ("kings 2 --weight 0.1", "7/5"),
        ("kings 2 --weight 1/3 --mod 5", "4"),
        ("kings 2 --weight 2^64-1", "73786976294838206461"),
        ("kings 3 -k 1..5:2 --weight -2", "1 -18 / 3 -64 / 5 0"),
        ("kings 3 -k max-1..max --weight 1/2", "3 1 / 4 1/16"),
        ("1x1+2x2 3 --weight 1,x", "0 1 / 1 4"),
    ] {
        assert_eq!(answer(&format!("count {words}")), sum, "{words}");
        assert!(!answer(&format!("verify {words}")).contains("DISAGREES"));
    }
}

#[test]
fn a_range_gives_the_sums_of_its_boards() {
    for (model, options) in [
        ("kings", "--weight -3/2"),
        ("kings", "--weight 5/7 --mod 1000"),
        ("kings", "--weight 2/3 -k 4"),
        ("kings", "--weight -2 -k max"),
        ("dominoes", "--weight 1/2,-1/3"),
        ("dominoes", "--weight 2,3 --boundary torus"),
        ("dominoes+L3", "--weight 1/2,-3 --boundary cylinder"),
    ] {
        for is_turned in [false, true] {
            let board = |length: &str| if is_turned { format!("{length}x4") } else { format!("4x{length}") };
            let queries = (0..=24).map(|length| format!("{model} {} {options}\n", board(&length.to_string())));
            let alone = feed("batch --method profile-dp", queries.collect::<String>()).lines(0);
            let expected: Vec<_> = alone.split(" / ").zip(0..).map(|(sum, length)| format!("{length} {sum}")).collect();
            for method in ["auto", "sweep", "recurrence"] {
                let outcome = run(&format!("count {model} {} {options} --method {method}", board("0..24")));
                if method != "recurrence" || !options.contains("-k") && !options.contains("boundary") {
                    assert_eq!(outcome.lines(0), expected.join(" / "), "{model} {options} by {method}");
                }
            }
        }
    }
}

#[test]
fn work_folders_keep_signed_sums() {
    for query in
        ["kings 9x12 --weight -7/3", "dominoes 30 --weight -2,1/3 --hole 1,1 --hole 1,2", "dominoes 6 --weight x,-1"]
    {
        let folder = tempfile::tempdir().unwrap();
        let stored = format!("count {query} --work-dir {}", folder.path().display());
        let expected = answer(&format!("count {query}"));
        assert_eq!([answer(&stored), answer(&stored)], [expected.clone(), expected]);
        assert_eq!(answer(&stored.replace("/3", "/(1+2)").replace(",-1", ",1-2")), answer(&stored));
        run(&stored.replace("/3", "/5").replace(",-1", ",1")).fails(2, "another");
    }
}

#[test]
fn recurrences_and_matrices_take_weights() {
    assert!(answer("recurrence kings 1 --weight 1/2").contains("coefficients: 1, 1/2"));
    assert!(answer("recurrence dominoes 2 --weight 2,3 --check 2,9").starts_with("proven"));
    let refutation = run("recurrence kings 1 --weight 1/2 --check 1,1/3").lines(1);
    assert!(refutation.contains("height 2, where it gives 11/6 and the count is 2"), "{refutation}");
    assert_eq!(answer("matrix dominoes 2 --weight x,1/2 --format csv"), "x,0,0,1/4 / 0,0,1/2,0 / 0,1/2,0,0 / 1,0,0,0");
    assert_eq!(answer("matrix kings 1 --weight -2 --format json"), r#"{"masks":[0,1],"rows":[[1,-2],[1,0]]}"#);
}

#[test]
fn bad_weights_are_named() {
    for (words, cause) in [
        ("count kings 3 --weight 1,2", "takes one weight"),
        ("count dominoes 4 --weight 1,2,3", "flat, then upright"),
        ("count kings 3 --weight 1/0", "denominator 0"),
        ("count kings 3 --weight nan", "not a weight"),
        ("count kings 3 --weight 1/2 --mod 10", "cannot invert"),
        ("count kings 3 --weight x -k each", "not each"),
        ("count kings 3 --weight x -k 1..2", "no range"),
        ("recurrence kings 3 --weight x --check 1,2", "no weight can be x"),
        ("formula kings -k 2 --weight 2", "no weights"),
        ("matrix kings 3 --weight 1/2 --format mtx", "whole weights"),
        ("matrix kings 3 --weight x --graded", "no weight can be x"),
    ] {
        run(words).fails(2, cause);
    }
    for words in
        ["dominoes 1x1e18 --weight 2", "kings 1e9 -k 3 --weight x --method power", "dominoes 3000 --weight 1e1000,1"]
    {
        run(&format!("count {words}")).fails(3, "help: ");
    }
}
