//! A proven recurrence of scaled integers, and the numbers and the text that it stands for.
//!
//! Every value here is a polynomial in x, which counts pieces. In a recurrence of numbers each is a constant.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::analysis::scale::SequenceScale;
use crate::analysis::{Syntax, expression};
use crate::arith::{Fraction, Integers, poly};
use crate::methods::recurrence::GradedSequence;
use crate::problem::{Error, Result};

/// A polynomial's coefficients, constant term first, with no zeros at the end.
pub(crate) type Polynomial = Vec<Fraction>;

pub(super) fn constant(polynomial: Polynomial) -> Fraction {
    polynomial.into_iter().next().unwrap_or_else(|| 0.into())
}

#[derive(Clone, Debug)]
pub(crate) struct ScaledRecurrence {
    pub(in crate::analysis) sequence: GradedSequence,
    pub(in crate::analysis) scale: SequenceScale,
    pub step: BigUint,
    pub is_graded: bool,
    /// The values are given modulo this number, which has no factor in common with the scale.
    pub modulus: Option<BigUint>,
}

fn is_zero(polynomial: &[BigInt]) -> bool {
    polynomial.iter().all(Zero::is_zero)
}

impl ScaledRecurrence {
    pub(super) fn modulo(self, modulus: BigUint) -> Result<Self> {
        let divides_the_last = self.modulus.as_ref().is_none_or(|last| last.is_multiple_of(&modulus));
        if modulus.is_zero() || !divides_the_last {
            return Err(Error::invalid(
                "the modulus must be at least 1, and divide any that the recurrence has already",
            ));
        }
        if !self.scale.of_term(1).gcd(&modulus).is_one() {
            return Err(Error::Invalid(format!(
                "the weights have no value modulo {modulus}, which cannot invert their denominator"
            )));
        }
        Ok(Self { modulus: Some(modulus), ..self })
    }

    pub fn valid_from(&self) -> usize {
        self.sequence.initial.len()
    }

    pub fn order(&self) -> usize {
        self.valid_from() - self.sequence.monic.iter().take_while(|polynomial| is_zero(polynomial)).count()
    }

    /// The generating function's denominator, for the scaled terms.
    pub(in crate::analysis) fn scaled_denominator(&self) -> impl Iterator<Item = &Vec<BigInt>> {
        self.sequence.monic.iter().rev().take(self.order() + 1)
    }

    /// The polynomial that these integers stand for, if they were multiplied by `scale`.
    fn value(&self, integers: impl Iterator<Item = BigInt>, scale: &BigUint) -> Polynomial {
        let value = |integer| {
            let exact = Fraction::new(integer, scale.clone());
            let residue = self.modulus.as_ref().and_then(|modulus| exact.residue(modulus));
            residue.map_or(exact, Fraction::from)
        };
        let mut polynomial: Polynomial = integers.map(value).collect();
        while polynomial.pop_if(|last| last.numerator().is_zero()).is_some() {}
        polynomial
    }

    fn unscaled_terms(&self, terms: &[Vec<BigInt>]) -> Vec<Polynomial> {
        terms
            .iter()
            .enumerate()
            .map(|(index, term)| self.value(term.iter().cloned(), &self.scale.of_term(index)))
            .collect()
    }

    pub fn coefficients(&self) -> Vec<Polynomial> {
        let negated = |(back, scaled): (usize, &Vec<BigInt>)| {
            self.value(scaled.iter().map(|integer| -integer), &self.scale.across(back))
        };
        self.scaled_denominator().enumerate().skip(1).map(negated).collect()
    }

    pub fn initial(&self) -> Vec<Polynomial> {
        self.unscaled_terms(&self.sequence.initial)
    }

    /// The generating function's numerator. It has no factor in common with the denominator, since that would give a
    /// shorter recurrence.
    pub fn numerator(&self) -> Vec<Polynomial> {
        let factors = [Vec::from_iter(&self.sequence.initial), Vec::from_iter(self.scaled_denominator())];
        // With y = x^stride, one product in x holds the product in both variables.
        let longest = |factor: &Vec<&Vec<BigInt>>| factor.iter().map(|polynomial| polynomial.len()).fold(1, usize::max);
        let stride = longest(&factors[0]) + longest(&factors[1]) - 1;
        let padded = |polynomial: &Vec<BigInt>| {
            polynomial.clone().into_iter().chain(std::iter::repeat(BigInt::ZERO)).take(stride)
        };
        let [initial, denominator] = factors.map(|factor| Vec::from_iter(factor.into_iter().flat_map(padded)));
        let product = poly::product(&Integers::EXACT, &initial, &denominator, self.valid_from() * stride);
        let mut numerator: Vec<_> = product.chunks(stride).map(<[BigInt]>::to_vec).collect();
        while numerator.pop_if(|last| is_zero(last)).is_some() {}
        numerator.resize(numerator.len().max(1), Vec::new());
        self.unscaled_terms(&numerator)
    }

    /// The generating function's denominator. Its constant term is 1, even modulo 1.
    pub fn denominator(&self) -> Vec<Polynomial> {
        let unscaled =
            |(back, scaled): (usize, &Vec<BigInt>)| self.value(scaled.iter().cloned(), &self.scale.across(back));
        std::iter::once(vec![1.into()]).chain(self.scaled_denominator().enumerate().skip(1).map(unscaled)).collect()
    }

    /// In a graded recurrence, x counts the pieces and y the steps of rows. Otherwise x counts the steps of rows.
    pub fn generating_function(&self, syntax: Syntax) -> String {
        let rows = if self.is_graded { "y" } else { "x" };
        let spelled = |series: Vec<Polynomial>| {
            let terms = series.into_iter().enumerate().flat_map(|(steps, polynomial)| {
                let term = move |(pieces, coefficient)| (coefficient, syntax.monomial(&[("x", pieces), (rows, steps)]));
                polynomial.into_iter().enumerate().map(term)
            });
            expression::grouped_sum(terms)
        };
        format!("({})/({})", spelled(self.numerator()), spelled(self.denominator()))
    }

    /// The name of the index: the height itself, unless there is a step.
    pub fn index(&self) -> &'static str {
        if self.step.is_one() { "h" } else { "n" }
    }
}

/// A polynomial times a factor, as one term of a sum.
fn times(polynomial: &Polynomial, factor: String) -> (Fraction, String) {
    let terms = polynomial.iter().enumerate().filter(|(_, coefficient)| !coefficient.numerator().is_zero());
    match terms.collect::<Vec<_>>()[..] {
        [] => (0.into(), factor),
        [(0, coefficient)] => (coefficient.clone(), factor),
        [(pieces, coefficient)] => {
            (coefficient.clone(), format!("{}*{factor}", Syntax::Caret.monomial(&[("x", pieces)])))
        }
        _ => (1.into(), format!("({})*{factor}", Syntax::Caret.polynomial(polynomial))),
    }
}

impl fmt::Display for ScaledRecurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |values: &[Polynomial]| {
            Vec::from_iter(values.iter().map(|value| Syntax::Caret.polynomial(value))).join(", ")
        };
        let index = self.index();
        let coefficients = self.coefficients();
        let earlier =
            coefficients.iter().zip(1..).map(|(coefficient, back)| times(coefficient, format!("a({index}-{back})")));
        writeln!(f, "order: {}", self.order())?;
        if let Some(modulus) = &self.modulus {
            writeln!(f, "modulus: {modulus}")?;
        }
        writeln!(f, "coefficients: {}", list(&coefficients))?;
        writeln!(f, "recurrence: a({index}) = {}, for {index} >= {}", expression::sum(earlier), self.valid_from())?;
        if index != "h" {
            writeln!(f, "where: a(n) is the count for height {}*n", self.step)?;
        }
        writeln!(f, "first terms, from {index} = 0: {}", list(&self.initial()))?;
        write!(f, "generating function: {}", self.generating_function(Syntax::Caret))
    }
}
