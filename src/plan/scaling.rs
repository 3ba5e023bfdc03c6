//! From a problem's weights to those of its instance, and from the instance's integers back to sums.
//!
//! Where the arrangements of one count all have as many pieces, the weights' common factor stays outside the
//! instance. So one weight for all pieces costs nothing there, and leaves every method open.
//!
//! In a total, the weight x is the variable of the graded matrix, carried by the pieces that weigh x. The determinant
//! has no such variable, a given number of pieces needs it for itself, and work folders store plain sums. So the
//! instance itself has a power of 2 for x, which passes twice every coefficient. Those are then the digits of its sum.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::arith::{Enclosure, Enclosures, Fraction, Integers, Semiring, huge};
use crate::model::{Coverage, Instance, Selection, Weights, log2, product_bits, unscale};
use crate::problem::{Advice, Error, Result, Weight, size};
use crate::runtime::{Context, Work};

/// A coefficient of more bits belongs to an answer that no memory holds.
const MOST_DIGIT_BITS: f64 = 1e7;

#[derive(Clone, Debug)]
pub(crate) struct Scaling {
    /// An instance's integer is multiplied by a power of this fraction.
    numerator: BigInt,
    denominator: BigUint,
    /// The exponent, unless it is the count's number of pieces.
    exponent: Option<BigUint>,
    /// x is 2^this, if it is among the weights.
    pub digit_bits: Option<u64>,
    /// The instance's weights with x as the variable, if its selection is the total.
    pub graded_weights: Option<Arc<Weights>>,
}

impl Scaling {
    /// Gives an instance without weights those that it needs.
    pub fn new(given: &[Weight], instance: &mut Instance) -> Result<Self> {
        let mut weights = Weights::new(given, instance.model.rule.terms());
        let areas = instance.model.rule.areas();
        let tiles_are_fixed = instance.model.coverage == Coverage::Full && areas.iter().all(|&area| area == areas[0]);
        let exponent = match instance.selection {
            Selection::Total if instance.free_cells().is_zero() => Some(BigUint::ZERO),
            Selection::Total if tiles_are_fixed => Some(instance.free_cells() / areas[0]),
            Selection::Total => Some(Weights::scale_exponent(instance.area())),
            Selection::Coefficients { .. } | Selection::Leading { .. } => None,
        };
        let denominator = weights.denominator.clone();
        let pieces_are_known =
            instance.selection != Selection::Total || tiles_are_fixed || instance.free_cells().is_zero();
        let numerator = if pieces_are_known { take_common_factor(&mut weights) } else { BigInt::one() };

        let mut digit_bits = None;
        let mut graded_weights = None;
        if given.iter().any(|weight| weight.is_variable) {
            let is_counted =
                given.iter().cycle().take(weights.numerators.len()).map(|weight| weight.is_variable).collect();
            graded_weights =
                (instance.selection == Selection::Total).then(|| Arc::new(Weights { is_counted, ..weights.clone() }));
            // The digits need the exact sum.
            instance.modulus = None;
            instance.weights = Some(Arc::new(weights.clone()));
            let bits = Some(instance.exact_bits() + 2.0).filter(|&bits| bits < MOST_DIGIT_BITS).ok_or_else(|| {
                Error::refused("the answer for each power of x", "would be too long", &[Advice::SmallerBoard])
            })?;
            for (numerator, weight) in weights.numerators.iter_mut().zip(given.iter().cycle()) {
                *numerator <<= if weight.is_variable { bits as u64 } else { 0 };
            }
            digit_bits = Some(bits as u64);
        }
        instance.weights = (!weights.are_all_one()).then(|| Arc::new(weights));
        Ok(Self { numerator, denominator, exponent, digit_bits, graded_weights })
    }

    /// The sum that one of the instance's integers stands for. Every denominator must be a unit of the modulus.
    pub fn sum(&self, integer: &BigInt, pieces: &BigUint, modulus: Option<&BigUint>) -> Fraction {
        if integer.is_zero() {
            return BigInt::ZERO.into();
        }
        let ring = Integers::new(modulus);
        let exponent = self.exponent.as_ref().unwrap_or(pieces);
        let above = ring.mul(integer, &ring.pow(&self.numerator, exponent));
        unscale(above, &self.denominator, exponent, modulus)
    }

    /// The same for bounds on an integer, where all weights are positive.
    pub fn enclosed_sum(
        &self,
        ring: &Enclosures,
        integer: &Enclosure,
        pieces: &BigUint,
        context: Context,
    ) -> Result<Enclosure> {
        let base = ring.ratio(self.numerator.magnitude(), &self.denominator);
        Ok(ring.mul(integer, &ring.power(&base, self.exponent.as_ref().unwrap_or(pieces), context)?))
    }

    /// What [`Self::sum`] adds to the length of an exact count of this instance, at most.
    pub fn added_bits(&self, instance: &Instance) -> f64 {
        let exponent = self.exponent.as_ref().map_or_else(|| instance.most_counted_pieces(), size);
        product_bits(exponent, log2(self.numerator.magnitude()) + log2(&self.denominator))
    }

    /// The time of [`Self::sum`], for an exact result of this length.
    pub fn work(&self, bits: f64) -> Work {
        let reducing = if self.denominator.is_one() { Work::NONE } else { huge::gcd_work(bits / 2.0) };
        2.0 * huge::product_work(bits / 2.0) + reducing
    }
}

/// Leaves whole weights with no common factor, and returns the numerator of the factor.
fn take_common_factor(weights: &mut Weights) -> BigInt {
    weights.denominator = BigUint::one();
    if weights.are_equal() {
        let common = weights.numerators[0].clone();
        weights.numerators.fill(BigInt::one());
        return common;
    }
    let common = weights.numerators.iter().fold(BigInt::ZERO, |common, numerator| common.gcd(numerator));
    weights.numerators.iter_mut().for_each(|numerator| *numerator /= &common);
    common
}

/// The coefficients of a polynomial, from its value at 2^`bits`. Each must be below half of that in magnitude.
pub(super) fn digits(value: &BigInt, bits: u64) -> Vec<BigInt> {
    let mut unsigned = Vec::new();
    let length = value.bits() / bits + 1;
    split(value.magnitude().clone(), bits, length, &mut unsigned);
    let base = BigInt::one() << bits;
    let mut carry = false;
    let mut balanced = |digit: BigUint| {
        let digit = BigInt::from(digit) + u32::from(carry);
        carry = digit.bits() >= bits;
        let digit = if carry { digit - &base } else { digit };
        if value.sign() == Sign::Minus { -digit } else { digit }
    };
    let mut digits: Vec<_> = unsigned.into_iter().map(&mut balanced).collect();
    digits.extend(carry.then(|| value.signum()));
    digits
}

/// By halves, since taking one digit at a time would be quadratic.
fn split(number: BigUint, bits: u64, length: u64, digits: &mut Vec<BigUint>) {
    if length == 1 {
        return digits.push(number);
    }
    let low_bits = length / 2 * bits;
    let high = &number >> low_bits;
    split(number - (&high << low_bits), bits, length / 2, digits);
    split(high, bits, length - length / 2, digits);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_of_either_sign_come_back() {
        for polynomial in [&[0][..], &[7], &[-7, 1], &[7, -1], &[0, -7, 0, 7], &[-1, 0, 0, 1], &[1, 0, 0, -7]] {
            let value = polynomial.iter().rev().fold(BigInt::ZERO, |sum, &coefficient| sum * 16 + coefficient);
            assert_eq!(digits(&value, 4), polynomial.iter().copied().map(BigInt::from).collect::<Vec<_>>());
        }
    }
}
