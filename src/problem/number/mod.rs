//! The one grammar of every number that a user writes: sides, moduli, weights, coefficients and polynomials in n.
//!
//! A number is an arithmetic expression with the usual precedence, such as `1e9+7`, `2*10^18` or `1+1/2`. `syntax`
//! parses it, and `value` computes it exactly.

mod syntax;
mod value;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::{Error, Result};
use syntax::Expression;
use value::{Evaluator, RationalQuadratic};

/// What a number stands for. That sets its limit, and the wording of its errors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity {
    /// With its article, as in "a weight".
    pub name: &'static str,
    pub examples: &'static str,
    /// No numerator, denominator or coefficient may pass 10 to this power.
    pub most_digits: usize,
}

/// The values that a text may have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Domain {
    Rationals,
    Integers,
    /// Polynomials in n with whole coefficients.
    Quadratics,
}

/// Why a text is not a number of the kind that is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NumberError {
    Syntax,
    TooManyOperands,
    /// As in `2 -1`, which may be a list.
    SignAfterBlank,
    /// As in `2^2n` and `1/2n`. It holds the operator.
    AmbiguousProduct(char),
    /// As in `1.000`, where a whole number is needed.
    AmbiguousPoint,
    TooLarge,
    ZeroDenominator,
    FractionalExponent,
    NotWhole,
    NotQuadratic,
}

impl Quantity {
    /// The numerator and the denominator in lowest terms.
    pub fn rational(self, text: &str) -> Result<(BigInt, BigUint)> {
        let RationalQuadratic { numerators: [constant, ..], denominator } = self.read(text, Domain::Rationals)?;
        Ok((constant, denominator.into_parts().1))
    }

    pub fn integer(self, text: &str) -> Result<BigInt> {
        let [constant, ..] = self.read(text, Domain::Integers)?.numerators;
        Ok(constant)
    }

    /// The whole coefficients of a polynomial in n of degree at most 2, constant term first.
    pub fn quadratic(self, text: &str) -> Result<[BigInt; 3]> {
        Ok(self.read(text, Domain::Quadratics)?.numerators)
    }

    /// The expression, if the text is one that has n in an exponent.
    pub fn exponential(self, text: &str) -> Option<Exponential> {
        let expression = syntax::parse(text).ok().filter(Expression::has_n_in_an_exponent)?;
        Some(Exponential { quantity: self, text: text.into(), expression: Arc::new(expression) })
    }

    fn read(self, text: &str, domain: Domain) -> Result<RationalQuadratic> {
        let evaluator = Evaluator { domain, most_digits: self.most_digits, n: None };
        syntax::parse(text)
            .and_then(|expression| evaluator.result(&expression))
            .map_err(|error| self.error(text, error, domain))
    }

    fn error(self, text: &str, error: NumberError, domain: Domain) -> Error {
        Error::Invalid(format!("{} {}", quote(text), self.complaint(error, domain)))
    }

    /// What follows the quoted text in the error's message.
    fn complaint(self, error: NumberError, domain: Domain) -> String {
        let Self { name, examples, most_digits } = self;
        match error {
            NumberError::Syntax => format!("is not {name}; write one like {examples}"),
            NumberError::TooManyOperands => {
                format!("is too long; write it with at most {} numbers and parentheses", syntax::MOST_OPERANDS)
            }
            NumberError::SignAfterBlank => {
                "may be one number or several; put a blank on both sides of the sign, or on neither, for one".into()
            }
            NumberError::AmbiguousProduct(operator) => format!(
                "has two readings, as 2{operator}2n may be (2{operator}2)*n or 2{operator}(2*n); add parentheses"
            ),
            NumberError::AmbiguousPoint => {
                "is not a whole number as it stands, since its point may mark thousands; leave that out".into()
            }
            NumberError::TooLarge if domain == Domain::Rationals => format!(
                "is too long for {name}; write up to {most_digits} digits in its numerator and in its denominator"
            ),
            NumberError::TooLarge => format!("is too large; numbers go up to 10^{most_digits}"),
            NumberError::ZeroDenominator => "has the denominator 0".into(),
            NumberError::FractionalExponent => "has an exponent that is not a whole number".into(),
            NumberError::NotWhole if domain == Domain::Quadratics => {
                "has a coefficient that is not a whole number".into()
            }
            NumberError::NotWhole => "is not a whole number".into(),
            NumberError::NotQuadratic => {
                format!("is not a polynomial in n of degree at most 2; write one like {examples}")
            }
        }
    }
}

/// An expression with n in an exponent, such as `10^n` or `2^n-1`. It is computed anew for each n.
#[derive(Clone, Debug)]
pub(crate) struct Exponential {
    quantity: Quantity,
    text: Arc<str>,
    expression: Arc<Expression>,
}

impl Exponential {
    /// Its value, unless that is not whole or is past the limit.
    pub fn at(&self, n: &BigUint) -> Result<BigInt> {
        let evaluator = Evaluator { domain: Domain::Integers, most_digits: self.quantity.most_digits, n: Some(n) };
        match evaluator.result(&self.expression) {
            Ok(RationalQuadratic { numerators: [value, ..], .. }) => Ok(value),
            Err(error) => Err(self.quantity.error(&self.text, error, Domain::Integers)),
        }
    }
}

/// The text with each number of more than `most_digits` digits cut short, so that it buries nothing in a message.
pub(crate) fn with_short_numbers(text: &str, most_digits: usize) -> String {
    const SHOWN_DIGITS: usize = 6;
    let letters: Vec<char> = text.chars().collect();
    let shorten = |run: &[char]| match run.len() {
        digits if digits <= most_digits => String::from_iter(run),
        digits => format!("{}…({digits} digits)", String::from_iter(&run[..SHOWN_DIGITS])),
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(shorten).collect()
}

/// An error shows a number in full up to this many digits.
pub(crate) const DIGITS_IN_AN_ERROR: usize = 30;

/// A user's text inside a message: quoted, escaped and short.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN_LETTERS: usize = 40;
    let start: String = text.chars().take(SHOWN_LETTERS).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}

#[cfg(test)]
mod tests;
