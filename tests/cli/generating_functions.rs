//! Recurrences in two variables or with a modulus, and what algebra systems read.

use crate::{answer, run, shell};

#[test]
fn a_graded_recurrence_in_each_format() {
    for (words, output) in [
        ("kings 2 --graded --format pari", "(1 + 2*x*y)/(1 - y - 2*x*y^2)"),
        ("kings 2 --weight x --format mathematica", "(1 + 2*x*y)/(1 - y - 2*x*y^2)"),
        ("kings 1 --graded --weight -1/2 --format sympy", "(1 - 1/2*x*y)/(1 - y + 1/2*x*y**2)"),
        ("kings 0 --graded --format pari", "(1)/(1 - y)"),
        (
            "kings 2 --graded --format json",
            r#"{"order":2,"coefficients":["1","2*x"],"valid_from":2,"initial":["1","1 + 2*x"],"numerator":["1","2*x"],"denominator":["1","-1","-2*x"]}"#,
        ),
    ] {
        assert_eq!(answer(&format!("recurrence {words}")), output, "{words}");
    }
    assert!(answer("recurrence kings 3 --graded").contains("a(h) = (1 + x)*a(h-1) + (2*x + x^2)*a(h-2) + "));
}

#[test]
fn a_modulus_reduces_the_recurrence_over_the_integers() {
    assert!(answer("recurrence dominoes 4 --mod 5").contains("order: 4 / modulus: 5 / coefficients: 1, 0, 1, 4 / "));
    assert!(answer("recurrence dominoes 4 --mod 6").contains("first terms, from h = 0: 1, 1, 5, 5 / "));
    assert!(answer("recurrence dominoes 4 --mod 1").contains("coefficients: 0, 0, 0, 0 / "));
    assert!(answer("recurrence kings 1 --weight 1/2 --mod 7").contains("coefficients: 1, 4 / "));
    assert_eq!(answer("recurrence kings 2 --graded --mod 2 --format pari"), "(1)/(1 + y)");
}

#[test]
fn what_has_no_such_recurrence_is_bad_input() {
    for (words, cause) in [
        ("--graded --weight x", "no weight can be x"),
        ("--graded --check 1,2", "cannot be used with"),
        ("--mod 7 --check 1,2", "cannot be used with"),
        ("--mod 0", "at least 1"),
        ("--mod 6 --weight 1/2", "no value modulo 6"),
    ] {
        run(&format!("recurrence kings 3 {words}")).fails(2, cause);
    }
    run("recurrence kings 30 --graded").fails(3, "smaller width");
}

#[test]
fn a_matrix_for_each_algebra_system() {
    for (words, output) in [
        ("kings 1 --format pari", "[1,1;1,0]"),
        ("attacks:1,0 1 --format pari", "Mat(2)"),
        ("dominoes 2 --weight x,1 --format mathematica", "{{x,0,0,1},{0,0,1,0},{0,1,0,0},{1,0,0,0}}"),
        ("dominoes 2 --graded --format sympy", "Matrix([[x,0,0,x**2],[0,0,x,0],[0,x,0,0],[1,0,0,0]])"),
    ] {
        assert_eq!(answer(&format!("matrix {words}")), output, "{words}");
    }
}

#[test]
#[ignore = "needs PARI/GP"]
fn pari_reads_a_generating_function_of_order_4096() {
    // Each cell multiplies the sum by 1 − 2, unless it is a hole. So the order is high at little cost.
    let script = "echo \"f = $(transmat recurrence attacks:1,0 1 --weight -2 --hole 1,1..:4096 --format pari); \
        print(poldegree(denominator(f)), Vec(f + O(x^4099))[4096..4099])\" | gp -qf";
    assert_eq!(shell(script, tempfile::tempdir().unwrap().path()).lines(0), "4096[1, -1, -1, 1]");
}
