//! `count --leading`.

use crate::{answer, run};

#[test]
fn the_first_digits_of_tall_strips() {
    for (words, digits) in [
        ("dominoes 8x1e18 --leading 10", "2.598288858e954584864976925824"),
        ("kings 8x1e18 --leading 10", "1.726711626e1082258442464458210"),
        ("kings 8 --leading 3", "1.35e9"),
        ("dominoes 4x11 --leading 5", "51205"),
        ("dominoes 3x1e18+1 --leading 5", "0"),
        ("L3 3x1e18+1 --leading 5", "0"),
        ("wazirs 4x1e18 -k max --leading 5", "2"),
        ("kings 3 -k each --leading 1", "0 1 / 1 9 / 2 1e1 / 3 8 / 4 1"),
        ("dominoes 2x10..12 --leading 2", "10 89 / 11 1.4e2 / 12 2.3e2"),
    ] {
        assert_eq!(answer(&format!("count {words}")), digits, "{words}");
    }
    let object = answer("count kings 4x1e18 -k max --leading 3 --format json");
    assert!(object.contains(r#""pieces":"1000000000000000000""#) && object.contains(r#""leading":""#), "{object}");
    assert!(!object.contains("count"));
}

#[test]
fn the_methods_agree_where_no_exact_count_can() {
    for (words, methods) in [
        ("dominoes 3..4x1e18 --weight 2,1/3", &["determinant", "sweep", "power"][..]),
        ("dominoes 4x1e30+1 --boundary torus", &["determinant", "power"]),
        ("kings 4x1e18 --boundary torus --hole 1,5", &["sweep", "power"]),
        ("dominoes 4x1e18 --hole 1,1e9 --hole 2,1e17", &["sweep", "power"]),
        ("kings 4x1e18+1 --hole 2,2..:3", &["sweep", "power"]),
        ("dominoes 4x3e18 --hole 2..3,2..:3", &["sweep", "power"]),
        ("L3 4x3e18", &["sweep", "power"]),
    ] {
        let by = |method: &&str| answer(&format!("count {words} --leading 15 --method {method}"));
        let answers: Vec<_> = methods.iter().map(by).collect();
        assert!(answers[0].contains('e') && answers.iter().all(|other| *other == answers[0]), "{words}: {answers:?}");
    }
}

#[test]
fn a_count_at_the_end_of_a_digit_is_right_or_refused() {
    // Each cell of this column is empty or has a piece, so the sum is (1 + weight)^H.
    let column = "count attacks:1,0 1x1e18 --leading 5 --weight";
    assert_eq!(answer(&format!("{column} 9")), "1.0000e1000000000000000000");
    assert_eq!(answer(&format!("{column} 9-1e-40")), "9.9999e999999999999999999");
    run(&format!("{column} 9-1e-2000")).fails(3, "cannot be proven");
}

#[test]
fn what_has_no_leading_digits_is_bad_input() {
    for (words, cause) in [
        ("--leading 3 --mod 7", "takes no --mod"),
        ("--leading 3 --weight -1", "positive"),
        ("--leading 3 --weight 0", "positive"),
        ("--leading 3 --weight x", "positive"),
        ("--leading 3 --format bfile", "no format bfile"),
        ("--leading 0", "at least 1"),
        ("--leading 1001", "from 1 to 1000"),
    ] {
        run(&format!("count kings 4x1e18 {words}")).fails(2, cause);
    }
}

#[test]
fn a_refusal_advises_leading_digits_only_where_they_are_in_reach() {
    let refusal = run("count kings 8x1e18");
    refusal.fails(3, "--leading");
    refusal.fails(3, "--mod");
    for words in ["kings 8x1e18 --weight -2", "kings 90x1e18"] {
        let refusal = run(&format!("count {words}"));
        assert!(refusal.status == Some(3) && !refusal.err.contains("--leading"), "{refusal:?}");
    }
    run("count kings 90x1e18 --leading 5").fails(3, "out of reach");
    run("count kings 8x1..1e18 --leading 5").fails(3, "the whole range");
}
