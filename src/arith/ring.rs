//! Rings as context objects, since a modulus is only known at run time.

use std::convert::Infallible;
use std::fmt::Debug;

use num_bigint::{BigInt, BigUint};

use super::poly::{self, Multiplier, Poly};
use super::{SumOfProducts, Words, huge};
use crate::runtime::{Context, Work, work};

pub(crate) trait Semiring: Sync {
    type Elem: Clone + Debug + PartialEq + Send + Sync + 'static;

    /// Whether the elements are polynomials, so that even a short polynomial over this ring has many scalars.
    const HAS_POLYNOMIAL_ELEMENTS: bool = false;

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

    /// Several sums of products of the same factors. A ring of long elements transforms each factor only once.
    fn sums(&self, factors: &[&Self::Elem], sums: &[SumOfProducts], context: Context) -> Vec<Self::Elem> {
        poly::separate_sums(self, factors, sums, context)
    }

    /// [`Self::dot`] by way of [`Self::sums`], as far as the shorter slice reaches.
    fn inner_product(&self, a: &[Self::Elem], b: &[Self::Elem], context: Context) -> Self::Elem {
        let sum = SumOfProducts::inner(0, a.len(), a.len().min(b.len()));
        self.sums(&Vec::from_iter(a.iter().chain(b)), &[sum], context).swap_remove(0)
    }

    /// Whether [`Self::sums`] gains from sharing an element like this one.
    fn is_long(&self, _element: &Self::Elem) -> bool {
        false
    }

    /// The first `limit` coefficients of the product of two polynomials over this ring, or all if there are fewer.
    fn convolve(&self, a: &[Self::Elem], b: &[Self::Elem], limit: usize, context: Context) -> Poly<Self> {
        poly::convolution_by_sums(self, a, b, limit, context)
    }

    /// The same for one polynomial that multiplies many others, none of them longer. A ring may transform it once.
    fn multiplier(&self, fixed: Poly<Self>) -> Multiplier<'_, Self::Elem> {
        Box::new(move |other, limit, context| self.convolve(&fixed, other, limit, context))
    }

    fn pow(&self, base: &Self::Elem, exponent: impl Exponent) -> Self::Elem {
        let square = |power, _| Ok::<_, Infallible>(self.mul(&power, &power));
        let Ok(power) = binary_power(self.number(1), exponent, square, |power| self.mul(&power, base));
        power
    }

    /// Whether elements grow as they are multiplied.
    fn grows(&self) -> bool;

    /// For progress: the share of the time of `total` squarings that one takes, if `left` squarings follow it. Where
    /// elements grow, each squaring takes twice as long as the one before.
    fn doubling_share(&self, left: u64, total: u64) -> f64 {
        if self.grows() { (-1.0 - left as f64).exp2() } else { 1.0 / total as f64 }
    }
}

/// A word or an integer of any size, as its binary digits.
pub(crate) trait Exponent: Copy {
    fn length(self) -> u64;
    fn digit(self, place: u64) -> bool;
}

impl Exponent for u64 {
    fn length(self) -> u64 {
        (Self::BITS - self.leading_zeros()).into()
    }

    fn digit(self, place: u64) -> bool {
        self >> place & 1 == 1
    }
}

impl Exponent for &BigUint {
    fn length(self) -> u64 {
        self.bits()
    }

    fn digit(self, place: u64) -> bool {
        self.bit(place)
    }
}

/// A power by squaring and multiplying, from the exponent's highest digit down. `square` is also told how many
/// squarings follow it, so that it can report progress.
#[inline]
pub(crate) fn binary_power<T, E>(
    one: T,
    exponent: impl Exponent,
    square: impl Fn(T, u64) -> Result<T, E>,
    times_base: impl Fn(T) -> T,
) -> Result<T, E> {
    (0..exponent.length()).rev().try_fold(one, |power, place| {
        let square = square(power, place)?;
        Ok(if exponent.digit(place) { times_base(square) } else { square })
    })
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

    /// The first `limit` coefficients of each sum of products of polynomials, by the number-theoretic transform. It is
    /// `None` if the factors are too short for that to pay, or too long for one transform.
    fn transformed_sums(
        &self,
        _factors: &[&[Self::Elem]],
        _sums: &[SumOfProducts],
        _limit: usize,
        _context: Context,
    ) -> Option<Vec<Poly<Self>>> {
        None
    }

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

/// The work of one term of a dot product in the ring that `with_scalars` chooses. Exact factors have `bits` each.
pub(crate) fn multiply_add_work(modulus: Option<&BigUint>, bits: f64) -> Work {
    match modulus {
        Some(modulus) if Words::holding(modulus).is_some() => work::WORD_PRODUCT,
        Some(modulus) => huge::product_work(bits.min(modulus.bits() as f64)),
        None => huge::product_work(bits),
    }
}
