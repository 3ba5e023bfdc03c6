//! Rings as context objects, since a modulus is only known at run time.

use std::fmt::Debug;

use num_bigint::{BigInt, BigUint};

use super::{Words, huge};
use crate::machine::rates;

pub(crate) trait Semiring: Sync {
    type Elem: Clone + Debug + PartialEq + Send + Sync + 'static;

    fn number(&self, value: u64) -> Self::Elem;
    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;

    /// The sum of the products. A ring may put off reducing until the end.
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Self::Elem, &'a Self::Elem)>) -> Self::Elem {
        pairs.fold(self.number(0), |sum, (a, b)| self.add(&sum, &self.mul(a, b)))
    }

    /// The same for factors that lie side by side, which vector instructions can take.
    fn dot_slices(&self, a: &[Self::Elem], b: &[Self::Elem]) -> Self::Elem {
        self.dot(a.iter().zip(b))
    }

    fn pow(&self, base: &Self::Elem, exponent: u64) -> Self::Elem {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(self.number(1), |power, bit| {
            let square = self.mul(&power, &power);
            if exponent >> bit & 1 == 1 { self.mul(&square, base) } else { square }
        })
    }

    /// The same for an exponent of any size.
    fn power(&self, base: &Self::Elem, exponent: &BigUint) -> Self::Elem {
        (0..exponent.bits()).rev().fold(self.number(1), |power, bit| {
            let square = self.mul(&power, &power);
            if exponent.bit(bit) { self.mul(&square, base) } else { square }
        })
    }

    /// Whether elements grow as they are multiplied.
    fn grows(&self) -> bool;

    /// For progress: the share of `total` squarings taken by the one that has `left` after it.
    fn doubling_share(&self, left: u64, total: u64) -> f64 {
        if self.grows() { (-1.0 - left as f64).exp2() } else { 1.0 / total as f64 }
    }
}

pub(crate) trait Ring: Semiring {
    fn sub(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;

    fn neg(&self, a: &Self::Elem) -> Self::Elem {
        self.sub(&self.number(0), a)
    }
}

/// The integers, or the integers modulo something. A residue stands for its least
/// non-negative integer.
pub(crate) trait Scalars: Ring {
    fn embed(&self, value: &BigInt) -> Self::Elem;
    fn lift(&self, a: &Self::Elem) -> BigInt;

    fn embed_all(&self, values: &[BigInt]) -> Vec<Self::Elem> {
        values.iter().map(|value| self.embed(value)).collect()
    }

    /// The magnitude's words, lowest first, and whether the element is negative.
    fn limbs(a: &Self::Elem) -> (impl Iterator<Item = u64>, bool);
    fn bits(a: &Self::Elem) -> u64;
    fn embed_limbs(&self, limbs: &[u64]) -> Self::Elem;

    fn try_inverse(&self, a: &Self::Elem) -> Option<Self::Elem>;

    /// `target -= factor * source`, over the shorter of the two.
    fn subtract_multiple(&self, target: &mut [Self::Elem], source: &[Self::Elem], factor: &Self::Elem) {
        for (target, source) in target.iter_mut().zip(source) {
            *target = self.sub(target, &self.mul(source, factor));
        }
    }
}

/// Evaluates the body with `$ring` bound to the fastest ring for an `Option<&BigUint>` modulus.
macro_rules! with_scalars {
    ($modulus:expr, |$ring:ident| $body:expr) => {{
        let modulus: Option<&num_bigint::BigUint> = $modulus;
        match modulus.and_then($crate::arith::Words::holding) {
            Some(words) => {
                let $ring = &words;
                $body
            }
            None => {
                let $ring = &$crate::arith::Integers::new(modulus);
                $body
            }
        }
    }};
}
pub(crate) use with_scalars;

/// The time of one term of a dot product in that ring, where exact factors have `bits` each.
pub(crate) fn multiply_add_seconds(modulus: Option<&BigUint>, bits: f64) -> f64 {
    match modulus {
        Some(modulus) if Words::holding(modulus).is_some() => rates::WORD_MULTIPLY_ADD,
        Some(modulus) => huge::product_seconds(bits.min(modulus.bits() as f64)),
        None => huge::product_seconds(bits),
    }
}
