//! Exact results that need not be whole.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::huge;
use crate::problem::{Error, Result, Weight};
use crate::runtime::Context;

/// A rational number in lowest terms. It prints as an integer, or as `p/q`, and is parsed from either.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fraction {
    numerator: BigInt,
    denominator: BigUint,
}

impl Fraction {
    /// The denominator must not be 0.
    pub(crate) fn new(numerator: BigInt, denominator: BigUint) -> Self {
        if denominator.is_one() {
            return numerator.into();
        }
        let (sign, magnitude) = numerator.into_parts();
        let common = huge::gcd(&magnitude, &denominator);
        let [magnitude, denominator] = [magnitude, denominator].map(|part| huge::div_rem(&part, &common).0);
        Self { numerator: BigInt::from_biguint(sign, magnitude), denominator }
    }

    /// The numerator, which has the fraction's sign.
    pub fn numerator(&self) -> &BigInt {
        &self.numerator
    }

    /// The denominator, which is positive. It is 1 for an integer.
    pub fn denominator(&self) -> &BigUint {
        &self.denominator
    }

    pub(crate) fn add(&mut self, other: &Self) {
        if self.denominator.is_one() && other.denominator.is_one() {
            self.numerator += &other.numerator;
            return;
        }
        let common = &self.denominator / huge::gcd(&self.denominator, &other.denominator) * &other.denominator;
        *self = Self::new(self.cleared_by(&common) + other.cleared_by(&common), common);
    }

    pub(crate) fn into_numerator(self) -> BigInt {
        self.numerator
    }

    /// The fraction times a multiple of its denominator, which is an integer.
    pub(crate) fn cleared_by(&self, multiple: &BigUint) -> BigInt {
        &self.numerator * BigInt::from(multiple / &self.denominator)
    }

    /// The fraction's least residue, unless its denominator has no inverse for this modulus.
    pub(crate) fn residue(&self, modulus: &BigUint) -> Option<BigInt> {
        let inverse = BigInt::from(self.denominator.modinv(modulus)?);
        Some((&self.numerator * inverse).mod_floor(&modulus.clone().into()))
    }

    pub(crate) fn magnitude(&self) -> Self {
        Self { numerator: self.numerator.abs(), denominator: self.denominator.clone() }
    }

    /// The fraction's text, given a way to find a number's digits.
    pub(crate) fn spelled(&self, digits: impl Fn(&BigUint) -> String) -> String {
        let mut text = digits(self.numerator.magnitude());
        if self.numerator.is_negative() {
            text.insert(0, '-');
        }
        if !self.denominator.is_one() {
            text.push('/');
            text += &digits(&self.denominator);
        }
        text
    }
}

impl From<i64> for Fraction {
    fn from(number: i64) -> Self {
        BigInt::from(number).into()
    }
}

impl From<Fraction> for Weight {
    fn from(Fraction { numerator, denominator }: Fraction) -> Self {
        Self { numerator, denominator, is_variable: false }
    }
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        match (above.trim().parse(), below.trim().parse::<BigUint>()) {
            (Ok(numerator), Ok(denominator)) if !denominator.is_zero() => Ok(Self::new(numerator, denominator)),
            _ => Err(Error::invalid("a fraction is written like 2 or -3/4, and its denominator is not 0")),
        }
    }
}

impl From<BigInt> for Fraction {
    fn from(numerator: BigInt) -> Self {
        Self { numerator, denominator: BigUint::one() }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(word) = self.numerator.to_i64().filter(|_| self.denominator.is_one()) {
            return word.fmt(f);
        }
        let digits = |number: &BigUint| huge::to_decimal(number, Context::alone());
        f.write_str(&self.spelled(digits))
    }
}
