//! The exact value of an expression. Each step is checked against the limit, and a power before it is computed.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::syntax::{Expression, Literal, Operator};
use super::{Domain, NumberError};

const MOST_DEGREE: usize = 2;

/// A polynomial in n over one denominator, in lowest terms. A number is a polynomial of degree 0.
#[derive(Clone)]
pub(super) struct RationalQuadratic {
    /// Constant term first.
    pub numerators: [BigInt; MOST_DEGREE + 1],
    /// The denominator, which is positive.
    pub denominator: BigInt,
}

impl RationalQuadratic {
    fn integer(number: impl Into<BigInt>) -> Self {
        Self { numerators: [number.into(), BigInt::ZERO, BigInt::ZERO], denominator: BigInt::one() }
    }

    fn variable() -> Self {
        Self { numerators: [0, 1, 0].map(BigInt::from), denominator: BigInt::one() }
    }

    fn in_lowest_terms(numerators: [BigInt; MOST_DEGREE + 1], denominator: BigInt) -> Self {
        // The remainder keeps the gcd quick for a huge numerator over a small denominator.
        let common =
            numerators.iter().fold(denominator.clone(), |common, numerator| common.gcd(&(numerator % &common)));
        Self { numerators: numerators.map(|numerator| numerator / &common), denominator: denominator / common }
    }

    fn degree(&self) -> usize {
        self.numerators.iter().rposition(|numerator| !numerator.is_zero()).unwrap_or(0)
    }

    /// The largest magnitude among the numerators and the denominator.
    fn largest_part(&self) -> &BigUint {
        self.numerators.iter().map(BigInt::magnitude).fold(self.denominator.magnitude(), Ord::max)
    }

    fn negated(self) -> Self {
        Self { numerators: self.numerators.map(|numerator| -numerator), ..self }
    }

    fn plus(&self, other: &Self) -> Self {
        let sum = |degree: usize| {
            &self.numerators[degree] * &other.denominator + &other.numerators[degree] * &self.denominator
        };
        Self::in_lowest_terms(std::array::from_fn(sum), &self.denominator * &other.denominator)
    }

    fn times(&self, other: &Self) -> Result<Self, NumberError> {
        if self.degree() + other.degree() > MOST_DEGREE {
            return Err(NumberError::NotQuadratic);
        }
        let product =
            |degree: usize| (0..=degree).map(|ours| &self.numerators[ours] * &other.numerators[degree - ours]).sum();
        Ok(Self::in_lowest_terms(std::array::from_fn(product), &self.denominator * &other.denominator))
    }

    fn reciprocal(&self) -> Result<Self, NumberError> {
        let numerator = self.constant_numerator()?;
        if numerator.is_zero() {
            return Err(NumberError::ZeroDenominator);
        }
        Ok(Self { denominator: numerator.abs(), ..Self::integer(numerator.signum() * &self.denominator) })
    }

    /// The numerator, where n may not occur: in a divisor or in an exponent.
    fn constant_numerator(&self) -> Result<&BigInt, NumberError> {
        if self.degree() == 0 { Ok(&self.numerators[0]) } else { Err(NumberError::NotQuadratic) }
    }
}

pub(super) struct Evaluator<'a> {
    pub domain: Domain,
    /// No part of the result may pass 10 to this power.
    pub most_digits: usize,
    /// The value of n, if it has one.
    pub n: Option<&'a BigUint>,
}

impl Evaluator<'_> {
    /// A step on the way to a result may have this many times the result's digits, as in `2*10^1000-10^1000`.
    const ROOM_FOR_STEPS: usize = 2;

    /// The value of a whole text, if it is within the limit and the domain.
    pub fn result(&self, expression: &Expression) -> Result<RationalQuadratic, NumberError> {
        let value = self.value(expression)?;
        if self.domain != Domain::Rationals && !value.denominator.is_one() {
            return Err(NumberError::NotWhole);
        }
        // 8^d is below 10^d, so most values need no power of ten.
        let is_surely_within = value.largest_part().bits() <= 3 * self.most_digits as u64;
        if is_surely_within || *value.largest_part() <= Pow::pow(BigUint::from(10u32), self.most_digits) {
            Ok(value)
        } else {
            Err(NumberError::TooLarge)
        }
    }

    fn most_step_digits(&self) -> usize {
        Self::ROOM_FOR_STEPS * self.most_digits
    }

    fn most_step_bits(&self) -> u64 {
        (self.most_step_digits() as f64 * std::f64::consts::LOG2_10).ceil() as u64
    }

    fn value(&self, expression: &Expression) -> Result<RationalQuadratic, NumberError> {
        let value = match expression {
            Expression::Literal(literal) => self.literal(literal)?,
            Expression::Variable if self.domain == Domain::Quadratics => RationalQuadratic::variable(),
            Expression::Variable => RationalQuadratic::integer(self.n.ok_or(NumberError::Syntax)?.clone()),
            Expression::Negation(operand) => self.value(operand)?.negated(),
            Expression::Operation(left, operator, right) => {
                self.operation(self.value(left)?, *operator, self.value(right)?)?
            }
        };
        if value.largest_part().bits() <= self.most_step_bits() { Ok(value) } else { Err(NumberError::TooLarge) }
    }

    fn operation(
        &self,
        left: RationalQuadratic,
        operator: Operator,
        right: RationalQuadratic,
    ) -> Result<RationalQuadratic, NumberError> {
        match operator {
            Operator::Add => Ok(left.plus(&right)),
            Operator::Subtract => Ok(left.plus(&right.negated())),
            Operator::Multiply => left.times(&right),
            Operator::Divide => left.times(&right.reciprocal()?),
            Operator::Power if !right.denominator.is_one() => Err(NumberError::FractionalExponent),
            Operator::Power => self.power(left, right.constant_numerator()?),
        }
    }

    fn literal(&self, literal: &Literal) -> Result<RationalQuadratic, NumberError> {
        if self.domain != Domain::Rationals && literal.may_mark_thousands() {
            return Err(NumberError::AmbiguousPoint);
        }
        let integer = |digits: &str| {
            if digits.len() > self.most_step_digits() {
                return Err(NumberError::TooLarge);
            }
            digits.parse::<BigInt>().map_err(|_| NumberError::Syntax)
        };
        let digits = integer(&format!("{}{}", literal.whole_digits, literal.decimals))?;
        let exponent = integer(literal.exponent.as_deref().unwrap_or("0"))? - literal.decimals.len();
        RationalQuadratic::integer(digits).times(&self.power(RationalQuadratic::integer(10), &exponent)?)
    }

    fn power(&self, base: RationalQuadratic, exponent: &BigInt) -> Result<RationalQuadratic, NumberError> {
        let base = if exponent.is_negative() { base.reciprocal()? } else { base };
        let exponent = exponent.magnitude();
        if base.degree() > 0 {
            // The product fails as soon as its degree is too high.
            let mut factors = std::iter::repeat_n(&base, exponent.to_usize().unwrap_or(usize::MAX));
            return factors.try_fold(RationalQuadratic::integer(1), |product, factor| product.times(factor));
        }
        let least_bits = exponent * (base.largest_part().bits() - 1);
        if least_bits > self.most_step_bits().into() {
            return Err(NumberError::TooLarge);
        }
        let numerator = Pow::pow(&base.numerators[0], exponent);
        Ok(RationalQuadratic {
            denominator: Pow::pow(base.denominator, exponent),
            ..RationalQuadratic::integer(numerator)
        })
    }
}
