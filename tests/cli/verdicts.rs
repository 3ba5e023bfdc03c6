//! Right counts that checks or bounds once got wrong.

use crate::{answer, run};

#[test]
fn a_number_of_pieces_past_a_word_agrees_on_zero() {
    for words in ["verify kings 3 -k 1e20", "verify dominoes 2x3 -k 2^64 --mod 7", "verify kings 3 -k 1e20..1e20+1"] {
        assert!(answer(words).ends_with("agrees"), "{words}");
    }
}

#[test]
fn each_count_is_verified_where_a_hole_leaves_room_for_fewer_kings() {
    let outcome = run("count kings 17 -k each --hole 1,1 --verify");
    outcome.fails(0, "verified kings 17x17");
    assert_eq!(outcome.out.lines().count(), 81);
}

#[test]
fn a_long_line_has_short_counts() {
    assert_eq!(answer("count kings 1x1e1000 -k max"), format!("5{}1", "0".repeat(998)));
    assert_eq!(answer("count dominoes 1x1e9 --hole 1,1 --hole 1,2"), "1");
    assert_eq!(answer("count dominoes 1e9x1 --hole 1,1 --hole 4,1"), "1");
    assert_eq!(answer("count dominoes 1x1e9 --hole 1,2 --hole 1,3"), "0");
}

#[test]
fn a_series_modulo_a_prime_below_k_is_not_taken_for_cheap() {
    assert!(!answer("count kings 1x1e18 -k 10000 --mod 17 --explain").contains("method:  series"));
    // C(10^18 − 306, 307) modulo 17, by Lucas's theorem.
    let (mut n, mut k, mut expected) = (10u64.pow(18) - 306, 307, 1);
    while k > 0 {
        expected = expected * (0..k % 17).fold(1, |choices, i| choices * (n % 17).saturating_sub(i) / (i + 1)) % 17;
        (n, k) = (n / 17, k / 17);
    }
    assert_eq!(answer("count kings 1x1e18 -k 307 --mod 17 --method series"), expected.to_string());
}
