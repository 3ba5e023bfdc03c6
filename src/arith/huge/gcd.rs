//! The greatest common divisor of huge integers, by Lehmer's and Schönhage's idea: the top bits of a pair decide
//! Euclid's next steps. It takes time n·log² n.
//!
//! The pair is only ever multiplied by a matrix of determinant ±1, which keeps its divisors. So a wrong step, taken
//! from too few bits, can cost time and nothing else.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{div_rem, signed_product};

type IntegerPair = [BigInt; 2];
/// Some of Euclid's steps, as the rows of the matrix that takes a pair through them.
type IntegerSteps = [IntegerPair; 2];

/// Steps that take off fewer bits are found a word at a time.
const FEWEST_BITS_BY_HALVES: u64 = 1500;
const BITS_BY_WORDS: u64 = 62;

pub(crate) fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
    if let (Some(a), Some(b)) = (a.to_u128(), b.to_u128()) {
        return a.gcd(&b).into();
    }
    let mut pair = [a.max(b).clone().into(), a.min(b).clone().into()];
    reduce(&mut pair, 0, None);
    std::mem::take(&mut pair[0]).into_parts().1
}

/// Takes steps until the smaller of a pair has at most `target` bits. The larger comes first, and neither is negative.
/// The `record` is multiplied by the same steps.
fn reduce(pair: &mut IntegerPair, target: u64, mut record: Option<&mut IntegerSteps>) {
    while pair[1].bits() > target {
        let (steps, next) = steps_from_top_bits(pair, target).unwrap_or_else(|| {
            let (quotient, rest) = div_rem(pair[0].magnitude(), pair[1].magnitude());
            ([[0.into(), 1.into()], [1.into(), -BigInt::from(quotient)]], [pair[1].clone(), rest.into()])
        });
        *pair = next;
        if let Some([upper, lower]) = record.as_deref_mut() {
            for (upper, lower) in upper.iter_mut().zip(lower) {
                [*upper, *lower] = apply(&steps, [upper, lower]);
            }
        }
    }
}

/// The steps that the pair's top bits suggest, and the pair after them. It is `None` if they do not shorten the pair.
fn steps_from_top_bits(pair: &IntegerPair, target: u64) -> Option<(IntegerSteps, IntegerPair)> {
    let bits = pair[0].bits();
    let by_halves = Some((bits - target).min(bits / 4 + 1)).filter(|&gain| gain >= FEWEST_BITS_BY_HALVES);
    let gain = by_halves.unwrap_or(BITS_BY_WORDS);
    let mut top = pair.each_ref().map(|number| number >> bits.saturating_sub(2 * gain));
    let mut steps = [[1.into(), 0.into()], [0.into(), 1.into()]];
    match by_halves {
        Some(_) => reduce(&mut top, gain, Some(&mut steps)),
        None => steps = word_steps(top.map(|number| number.to_u128().expect("it has two words"))),
    }
    let mut next = apply(&steps, pair.each_ref());
    for (number, row) in next.iter_mut().zip(&mut steps).filter(|(number, _)| number.is_negative()) {
        *number = number.abs();
        row.iter_mut().for_each(|entry| *entry = -std::mem::take(entry));
    }
    if next[0] < next[1] {
        next.reverse();
        steps.reverse();
    }
    (next[0].bits() < bits).then_some((steps, next))
}

/// Euclid's steps on numbers below 2^124, until the smaller is below 2^62. No entry of the matrix passes
/// 2^124 / 2^62, so each fits a word.
fn word_steps([mut larger, mut smaller]: [u128; 2]) -> IntegerSteps {
    let [mut upper, mut lower] = [[1i64, 0], [0, 1]];
    while smaller >> BITS_BY_WORDS != 0 {
        let quotient = larger / smaller;
        (larger, smaller) = (smaller, larger - quotient * smaller);
        (upper, lower) = (lower, [0, 1].map(|column| upper[column] - quotient as i64 * lower[column]));
    }
    [upper, lower].map(|row| row.map(BigInt::from))
}

fn apply(matrix: &IntegerSteps, [a, b]: [&BigInt; 2]) -> IntegerPair {
    let product = |entry: &BigInt, number| if entry.is_zero() { BigInt::ZERO } else { signed_product(entry, number) };
    matrix.each_ref().map(|[left, right]| product(left, a) + product(right, b))
}
