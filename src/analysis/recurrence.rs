//! The shortest recurrence of a strip's counts.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::heights::Heights;
use super::scale::Scale;
use super::{Syntax, expression};
use crate::arith::{Fraction, Integers, poly};
use crate::error::Result;
use crate::method::recurrence::Sequence;
use crate::problem::Problem;
use crate::solver::Solver;

/// a(n) = c1·a(n−1) + c2·a(n−2) + …, where a(n) is the count for n steps of rows.
///
/// Its numbers are whole unless a weight is not. It prints as `transmat recurrence` does.
#[derive(Clone, Debug)]
pub struct Recurrence {
    /// Of the scaled terms.
    pub(super) sequence: Sequence,
    pub(super) scale: Scale,
    pub(crate) step: BigUint,
}

impl Solver {
    /// The shortest linear recurrence of the counts at the heights 0, `step`, 2·`step`, …, proven.
    ///
    /// The problem's own height and modulus are ignored. A board that is too short to reach some of the holes goes
    /// without those.
    ///
    /// ```
    /// use transmat::{Fraction, Problem, Solver};
    ///
    /// let recurrence = Solver::new().recurrence(&Problem::dominoes(4, 0), 1u32)?;
    /// assert_eq!(recurrence.coefficients(), [1, 5, 1, -1].map(Fraction::from));
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn recurrence(&self, problem: &Problem, step: impl Into<BigUint>) -> Result<Recurrence> {
        let (solver, step) = (self.for_one_query(), step.into());
        let heights = Heights::new(&solver, problem, &step)?;
        Ok(Recurrence { sequence: heights.shortest_recurrence()?, scale: heights.scale, step })
    }
}

impl Recurrence {
    /// c1, c2, ….
    pub fn coefficients(&self) -> Vec<Fraction> {
        let scaled = self.scaled_coefficients().into_iter().zip(1..);
        scaled.map(|(coefficient, back)| Fraction::new(coefficient, self.scale.across(back))).collect()
    }

    /// The number of coefficients.
    pub fn order(&self) -> usize {
        self.scaled_denominator().len() - 1
    }

    /// The first index for which it holds.
    pub fn valid_from(&self) -> usize {
        self.sequence.initial.len()
    }

    /// The terms before that index.
    pub fn initial(&self) -> Vec<Fraction> {
        self.unscaled(self.sequence.initial.clone())
    }

    /// That of the generating function in lowest terms, constant term first.
    pub fn numerator(&self) -> Vec<Fraction> {
        // A factor in common with the denominator would give a shorter recurrence.
        let (ring, initial) = (&Integers::EXACT, &self.sequence.initial);
        let mut numerator = poly::product(ring, initial, &self.scaled_denominator(), self.valid_from());
        poly::trim(ring, &mut numerator);
        numerator.resize(numerator.len().max(1), BigInt::ZERO);
        self.unscaled(numerator)
    }

    /// That of the generating function, constant term first.
    pub fn denominator(&self) -> Vec<Fraction> {
        let scaled = self.scaled_denominator().into_iter().enumerate();
        scaled.map(|(degree, coefficient)| Fraction::new(coefficient, self.scale.across(degree))).collect()
    }

    fn unscaled(&self, series: Vec<BigInt>) -> Vec<Fraction> {
        series.into_iter().enumerate().map(|(index, integer)| self.scale.term(index, integer)).collect()
    }

    fn scaled_denominator(&self) -> Vec<BigInt> {
        let mut reversed = self.sequence.monic.iter().rev().cloned().collect();
        poly::trim(&Integers::EXACT, &mut reversed);
        reversed
    }

    pub(super) fn scaled_coefficients(&self) -> Vec<BigInt> {
        self.scaled_denominator()[1..].iter().map(|coefficient| -coefficient).collect()
    }

    pub(crate) fn generating_function(&self, syntax: Syntax) -> String {
        format!("({})/({})", syntax.polynomial(&self.numerator()), syntax.polynomial(&self.denominator()))
    }

    /// The name of the index: the height itself, unless there is a step.
    pub(crate) fn index(&self) -> &'static str {
        if self.step == 1u32.into() { "h" } else { "n" }
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |numbers: &[Fraction]| numbers.iter().map(Fraction::to_string).collect::<Vec<_>>().join(", ");
        let (index, coefficients) = (self.index(), self.coefficients());
        let earlier = coefficients
            .iter()
            .cloned()
            .zip(1..)
            .map(|(coefficient, back)| (coefficient, format!("a({index}-{back})")));
        writeln!(f, "order: {}", self.order())?;
        writeln!(f, "coefficients: {}", list(&coefficients))?;
        writeln!(f, "recurrence: a({index}) = {}, for {index} >= {}", expression::sum(earlier), self.valid_from())?;
        if index != "h" {
            writeln!(f, "where: a(n) is the count for height {}*n", self.step)?;
        }
        writeln!(f, "first terms, from {index} = 0: {}", list(&self.initial()))?;
        write!(f, "generating function: {}", self.generating_function(Syntax::Caret))
    }
}
