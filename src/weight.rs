//! The weight of a piece.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Zero};

use crate::error::{Error, Result};

/// What a piece weighs in a [weighted sum](crate::Solver::sum): a rational number, or the variable x.
///
/// It is parsed from `2`, `-1`, `3/2`, `0.25`, `1e-3` or `x`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weight {
    /// In lowest terms. Those of x are 1.
    pub(crate) numerator: BigInt,
    pub(crate) denominator: BigUint,
    pub(crate) is_variable: bool,
}

/// Of the text of a weight, and of the power of ten in it.
const MOST_DIGITS: usize = 2100;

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
        let plain = text.trim().to_ascii_lowercase().replace('−', "-");
        if plain == "x" {
            return Ok(Self::variable());
        }
        let (above, below) = plain.split_once('/').unwrap_or((&plain, "1"));
        let read = |part: &str| decimal(part.trim()).map_err(|flaw| flaw.in_words(text));
        let ([a, b], [c, d]) = (read(above)?, read(below)?);
        Self::ratio(a * d, b * c)
    }
}

enum Flaw {
    Syntax,
    TooLong,
}

impl Flaw {
    fn in_words(self, text: &str) -> Error {
        let start: String = text.chars().take(40).collect();
        Error::Invalid(match self {
            Self::Syntax => format!("{start:?} is not a weight; write one like 2, -1, 3/2, 0.25 or x"),
            Self::TooLong => format!(
                "{start:?} is too long for a weight; write up to {MOST_DIGITS} digits, and a power of ten from \
                 -{MOST_DIGITS} to {MOST_DIGITS}"
            ),
        })
    }
}

/// The numerator and the denominator of a number such as `-2.5e-3`.
fn decimal(text: &str) -> Result<[BigInt; 2], Flaw> {
    if text.len() > MOST_DIGITS {
        return Err(Flaw::TooLong);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Flaw::Syntax);
    }
    let integer = |text: &str| text.parse::<BigInt>().map_err(|_| Flaw::Syntax);
    let digits = integer(&format!("{whole}{fraction}"))?;
    let exponent = integer(exponent)? - fraction.len();
    if *exponent.magnitude() > MOST_DIGITS.into() {
        return Err(Flaw::TooLong);
    }
    let power: BigInt = Pow::pow(BigInt::from(10), exponent.magnitude());
    Ok(if exponent < BigInt::ZERO { [digits, power] } else { [digits * power, BigInt::one()] })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_read_exactly_and_in_lowest_terms() {
        for (text, weight) in
            [("X", "x"), ("6/-4", "-3/2"), ("-0.25", "-1/4"), (".5", "1/2"), ("2.5e3", "2500"), ("1e-2", "1/100")]
        {
            assert_eq!(text.parse::<Weight>().unwrap().to_string(), weight);
        }
        for text in ["", "1/0", "nan", "inf", "2x", "1/2/3", "1.-5", "1e9999", "."] {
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
