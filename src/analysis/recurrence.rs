//! The shortest recurrence of a strip's counts over the integers.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::heights::Heights;
use super::{Syntax, expression};
use crate::arith::{Integers, poly};
use crate::error::Result;
use crate::method::recurrence::Sequence;
use crate::problem::Problem;
use crate::solver::Solver;

/// a(n) = c1·a(n−1) + c2·a(n−2) + …, where a(n) is the count for height n·`step`.
#[derive(Clone, Debug)]
pub(crate) struct Recurrence {
    sequence: Sequence,
    pub step: BigUint,
}

impl Recurrence {
    /// The problem's height is ignored. A board that is too short to reach some of its holes goes without those.
    pub fn find(solver: &Solver, problem: &Problem, step: &BigUint) -> Result<Self> {
        let sequence = Heights::new(&solver.for_one_query(), problem, step)?.shortest_recurrence()?;
        Ok(Self { sequence, step: step.clone() })
    }

    /// The generating function's, constant term first.
    pub fn denominator(&self) -> Vec<BigInt> {
        let mut reversed = self.sequence.monic.iter().rev().cloned().collect();
        poly::trim(&Integers::EXACT, &mut reversed);
        reversed
    }

    /// The fraction is in lowest terms, since a common factor would give a shorter recurrence.
    pub fn numerator(&self) -> Vec<BigInt> {
        let mut numerator = poly::product(&Integers::EXACT, self.initial(), &self.denominator(), self.valid_from());
        poly::trim(&Integers::EXACT, &mut numerator);
        numerator.resize(numerator.len().max(1), BigInt::ZERO);
        numerator
    }

    pub fn coefficients(&self) -> Vec<BigInt> {
        self.denominator()[1..].iter().map(|coefficient| -coefficient).collect()
    }

    pub fn order(&self) -> usize {
        self.denominator().len() - 1
    }

    pub fn valid_from(&self) -> usize {
        self.initial().len()
    }

    pub fn initial(&self) -> &[BigInt] {
        &self.sequence.initial
    }

    pub fn generating_function(&self, syntax: Syntax) -> String {
        format!("({})/({})", syntax.polynomial(&self.numerator()), syntax.polynomial(&self.denominator()))
    }

    /// The name of the index: the height itself, unless there is a step.
    pub fn index(&self) -> &'static str {
        if self.step == 1u32.into() { "h" } else { "n" }
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |numbers: &[BigInt]| numbers.iter().map(BigInt::to_string).collect::<Vec<_>>().join(", ");
        let (index, coefficients) = (self.index(), self.coefficients());
        let earlier =
            coefficients.iter().zip(1..).map(|(coefficient, back)| (coefficient, format!("a({index}-{back})")));
        writeln!(f, "order: {}", self.order())?;
        writeln!(f, "coefficients: {}", list(&coefficients))?;
        writeln!(f, "recurrence: a({index}) = {}, for {index} >= {}", expression::sum(earlier), self.valid_from())?;
        if index != "h" {
            writeln!(f, "where: a(n) is the count for height {}*n", self.step)?;
        }
        writeln!(f, "first terms, from {index} = 0: {}", list(self.initial()))?;
        write!(f, "generating function: {}", self.generating_function(Syntax::Caret))
    }
}
