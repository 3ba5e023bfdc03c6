//! The first digits of a number, from the number itself or from bounds on it.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::arith::{Enclosure, Enclosures, Fraction};

/// The first digits of a count and its power of ten. It comes from [`Solver::leading`](crate::Solver::leading).
///
/// The digits are cut off, not rounded, and each is proven. It prints like `1.35e9`, or as the whole count if that has
/// no more digits than were asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeadingDigits {
    digits: String,
    exponent: BigInt,
    is_whole: bool,
}

impl LeadingDigits {
    /// The digits, with no point: `135` for 1.35e9.
    pub fn digits(&self) -> &str {
        &self.digits
    }

    /// The power of ten of the first digit. A count has one digit more than this.
    pub fn exponent(&self) -> &BigInt {
        &self.exponent
    }

    /// The first `count` digits of `mantissa`·10^`exponent`. If `is_integer` is set, no digit after the point is kept.
    fn cut(mantissa: &BigUint, exponent: &BigInt, count: usize, is_integer: bool) -> Self {
        if mantissa.is_zero() {
            return Self { digits: "0".into(), exponent: BigInt::ZERO, is_whole: true };
        }
        let text = mantissa.to_string();
        let exponent: BigInt = exponent + (text.len() - 1);
        let whole_length = exponent.to_usize().filter(|&exponent| is_integer && exponent < count).map(|last| last + 1);
        let digits = text.chars().chain(std::iter::repeat('0')).take(whole_length.unwrap_or(count)).collect();
        Self { digits, exponent, is_whole: whole_length.is_some() }
    }

    /// The digits of a number that is not negative.
    pub(crate) fn of(number: &Fraction, count: usize) -> Self {
        /// A decimal digit takes fewer bits than this.
        const BITS_PER_DIGIT: u64 = 4;
        let ring = Enclosures::new(BITS_PER_DIGIT * (count as u64 + 1));
        let Enclosure { low, exponent, .. } = ring.ratio(number.numerator().magnitude(), number.denominator());
        Self::cut(&low, &exponent, count, number.denominator().is_one())
    }

    /// The digits, if all numbers between the bounds have the same. If the number is known to be an integer, only the
    /// integers between them need to.
    pub(super) fn within(bounds: &Enclosure, count: usize, is_integer: bool) -> Option<Self> {
        let Enclosure { low, high, exponent } = bounds;
        let whole_part = |end: &BigUint| {
            let end = Enclosure { exponent: exponent.clone(), ..Enclosure::exactly(end.clone()) };
            Enclosures::new(0).with_exponent(&end, BigInt::ZERO)
        };
        let [from, to] = match is_integer && exponent.is_negative() {
            true => [whole_part(low).high, whole_part(high).low].map(|end| Self::cut(&end, &BigInt::ZERO, count, true)),
            false => [low, high].map(|end| Self::cut(end, exponent, count, is_integer)),
        };
        (from == to).then_some(from)
    }
}

impl fmt::Display for LeadingDigits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.digits.split_at(1) {
            _ if self.is_whole => f.write_str(&self.digits),
            (first, "") => write!(f, "{first}e{}", self.exponent),
            (first, rest) => write!(f, "{first}.{rest}e{}", self.exponent),
        }
    }
}
