//! One grammar serves every number on the command line.

use crate::{Outcome, answer, command, run};

#[test]
fn arithmetic_gives_what_its_value_gives() {
    assert_eq!(answer("count kings 2 --weight 1+1/2"), "7");
    for (computed, plain) in [
        ("count kings 2*2x1+2*3", "count kings 4x7"),
        ("count kings (2*3)", "count kings 6"),
        ("count kings 2*10^1 -k 2", "count kings 20 -k 2"),
        ("count dominoes 4x2*10^18 --mod 10^9+14/2", "count dominoes 4x2e18 --mod 1000000007"),
        ("count dominoes 4x2.5*10^3 --mod 1000", "count dominoes 4x2500 --mod 1000"),
        ("count kings 3x2*1..2*4:6/3", "count kings 3x2..8:2"),
        ("count kings 5 -k=-1+2*2", "count kings 5 -k 3"),
        ("count kings 5 -k max-2*2+1", "count kings 5 -k max-3"),
        ("count kings 5 --hole -1+3,2*2", "count kings 5 --hole 2,4"),
        ("count dominoes 4 --weight 1/2+1,2^3-1/3", "count dominoes 4 --weight 3/2,23/3"),
        ("count dominoes 4 --weight -2^2,2^-1", "count dominoes 4 --weight -4,0.5"),
        ("count kings 2(n+1)x-n+5 -k n*n -n 1..2", "count kings 2n+2x5-n -k n^2 -n 1..2"),
        ("count kings 2*n -n 1..2", "count kings 2n -n 1..2"),
        ("count kings 1..2 --format bfile --offset=-1+2", "count kings 1..2 --format bfile --offset 1"),
    ] {
        assert_eq!(answer(computed), answer(plain), "{computed}");
    }
}

fn check(strip: &str, coefficients: &str) -> Outcome {
    command(&format!("recurrence {strip}")).arg(format!("--check={coefficients}")).output().unwrap().into()
}

#[test]
fn coefficients_are_numbers_too() {
    for list in ["-1+2,1", "(1, 3 - 2)", "(1+1)/2,2/(1+1)", "[2-1 1]", "{1,1}", "((1),(1))"] {
        assert!(check("dominoes 2", list).lines(0).starts_with("proven"), "{list}");
    }
    assert!(check("kings 1 --weight 3/2", "1,1+1/2").lines(0).starts_with("proven"));
    assert!(check("kings 1 --weight 3/2", "1,1.5").lines(0).starts_with("proven"));
    assert!(check("dominoes 2", &format!("1,{}", "7".repeat(30_000))).lines(1).starts_with("refuted"));
    // A forgotten comma must not turn two coefficients into their difference.
    check("dominoes 4", "1, 5, 1 -1").fails(2, "one number or several");
}

#[test]
fn what_has_two_readings_or_no_value_is_refused() {
    for (words, cause) in [
        ("count kings 8*8", "write 8x8 for a width and a height, or (8*8)"),
        ("count kings 4*1..10", "two readings"),
        ("count kings 3x2^2n -n 1..3", "two readings"),
        ("count kings 3 -k 2^2n -n 1..3", "two readings"),
        ("count kings 3xn/2 -n 2..4:2", "coefficient that is not a whole number"),
        ("count kings 3x1.000", "may mark thousands"),
        ("count kings 3x7/2", "not a whole number"),
        ("count kings 3x10^10^18", "too large"),
        ("count kings 3x10^10^18*n -n 1..2", "too large"),
        ("count kings 3 -k max-10^10^18", "too large"),
        ("count kings 3 --mod 1/0", "denominator 0"),
        ("count kings 3 --weight 10^10^18", "too long for a weight"),
        ("count kings 3 --weight 2^(1/2)", "exponent that is not a whole number"),
        ("recurrence kings 3 --check 10^10^18", "too long for a coefficient"),
    ] {
        run(words).fails(2, cause);
    }
}

#[test]
fn a_height_may_have_a_hundred_thousand_digits() {
    assert_eq!(answer("count dominoes 4x10^10000 --mod 1e9+7"), "817618087");
    assert_eq!(answer("count trominoes 3x1e40000 --mod 998244353"), "768000559");
    // The Fibonacci numbers repeat modulo 10 after 60, and 10^100000 leaves 40.
    assert_eq!(answer("count dominoes 2x10^100000 --mod 10"), answer("count dominoes 2x40 --mod 10"));
    let with_hole = |height: &str| answer(&format!("count kings 1x{height} --hole 1,{height}-3 --mod 10"));
    assert_eq!(with_hole("1e2000"), with_hole("40"));
    run("count dominoes 2x10^100000+1 --mod 10").fails(2, "numbers go up to 10^100000");
    run("count dominoes 1e1001x2 --mod 10").fails(2, "numbers go up to 10^1000");
}

#[test]
fn messages_shorten_a_long_height() {
    for (words, status) in [
        ("count kings 3x1e5000", 3),
        ("count kings 3x1e5000 --hole 4,1e4000", 2),
        ("count kings 3x10^n --hole 4,1 -n 5000..5001", 2),
        ("count kings 3x1e5000 --mod 7 --explain", 0),
    ] {
        let Outcome { status: found, out, err } = run(words);
        let text = out + &err;
        assert!(found == Some(status) && text.contains("digits)") && text.len() < 1000, "{words}: {text}");
    }
}

#[test]
fn a_family_may_have_n_in_an_exponent() {
    let lines = (2..=4).map(|n| format!("{n} {}", answer(&format!("count kings 3x2^{n}-1 --hole 2,2^({n}-1) -k {n}"))));
    assert_eq!(answer("count kings 3x2^n-1 --hole 2,2^(n-1) -k n -n 2..4"), Vec::from_iter(lines).join(" / "));
    run("count kings 3x10^n -n 1..1e18 --mod 7").fails(2, "too large");
    run("count kings 3x2^n-5n -n 0..9").fails(2, "the height is -3 for n = 1");
    run("count kings 3x2^(n-1) -n 0..3").fails(2, "for n = 0");
    run("count kings 3x1^n -n 1..1e18").fails(3, "too many boards");
}
