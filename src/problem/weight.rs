//! The weight of a piece.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::number::Quantity;
use super::{Error, Result};

/// What a piece weighs in a [weighted sum](crate::Solver::sum): a rational number, or the variable x.
///
/// It is parsed from `2`, `-1`, `3/2`, `0.25`, `1e-3` or `x`, or from arithmetic with the usual precedence,
/// such as `1+1/2` or `2^64-1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weight {
    /// In lowest terms. The variable is multiplied by this fraction, which is 1 unless a graded recurrence has weights.
    pub(crate) numerator: BigInt,
    pub(crate) denominator: BigUint,
    pub(crate) is_variable: bool,
}

/// The numerator and the denominator of a weight that is read from text go up to 10 to this power.
const MOST_DIGITS: usize = 2100;
const WEIGHT: Quantity = Quantity { name: "a weight", examples: "2, -1, 3/2, 0.25 or x", most_digits: MOST_DIGITS };

impl Weight {
    /// The variable x. A sum is then split by the number of pieces that have this weight.
    pub fn variable() -> Self {
        Self { is_variable: true, ..1.into() }
    }

    /// A quotient, unless the denominator is 0.
    pub fn ratio(numerator: impl Into<BigInt>, denominator: impl Into<BigInt>) -> Result<Self> {
        let (numerator, denominator) = (numerator.into(), denominator.into());
        if denominator.is_zero() {
            return Err(Error::invalid("a weight cannot have the denominator 0"));
        }
        let common = BigInt::from_biguint(denominator.sign(), numerator.magnitude().gcd(denominator.magnitude()));
        Ok(Self {
            numerator: numerator / &common,
            denominator: (denominator / common).into_parts().1,
            is_variable: false,
        })
    }

    pub(crate) fn is_positive_number(&self) -> bool {
        !self.is_variable && self.numerator > BigInt::ZERO
    }
}

impl From<i64> for Weight {
    fn from(number: i64) -> Self {
        Self { numerator: number.into(), denominator: BigUint::one(), is_variable: false }
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { is_variable: true, .. } => f.write_str("x"),
            Self { numerator, denominator, .. } if denominator.is_one() => write!(f, "{numerator}"),
            Self { numerator, denominator, .. } => write!(f, "{numerator}/{denominator}"),
        }
    }
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("x") {
            return Ok(Self::variable());
        }
        let (numerator, denominator) = WEIGHT.rational(text)?;
        Ok(Self { numerator, denominator, is_variable: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_read_exactly_and_in_lowest_terms() {
        for (text, weight) in [
            ("X", "x"),
            ("6/-4", "-3/2"),
            ("-0.25", "-1/4"),
            (".5", "1/2"),
            ("2.5e3", "2500"),
            ("1e-2", "1/100"),
            ("1+1/2", "3/2"),
        ] {
            assert_eq!(text.parse::<Weight>().unwrap().to_string(), weight);
        }
        for text in ["", "1/0", "nan", "inf", "2x", "n", "2 -1", "1e9999", "."] {
            assert!(text.parse::<Weight>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_weight_past_the_limit_is_told_so() {
        let error = |text: &str| text.parse::<Weight>().unwrap_err().to_string();
        for text in ["1e2101", "1e-2101", "1/1e3000", "1e99999999999999999999", &"9".repeat(MOST_DIGITS + 1)] {
            assert!(error(text).contains("is too long for a weight; write up to 2100 digits"), "{text}");
        }
        for text in ["1e", "e3000", "1e3000x"] {
            assert!(error(text).contains("is not a weight"), "{text}");
        }
        assert_eq!("1e2100".parse::<Weight>().unwrap().to_string().len(), MOST_DIGITS + 1);
    }
}
