//! Weights as the methods see them: integers over one denominator.
//!
//! A board has fewer pieces than its cells plus 1. So its weighted sum times that power of the denominator is
//! an integer, which is what every method finds. It is also a multiple of the denominator, so a prime that has
//! no inverse of that leaves the residue 0.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed};

use super::{Grade, Task, size};
use crate::problem::Problem;
use crate::weight::Weight;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    /// For each term of the rule.
    pub numerators: Vec<BigInt>,
    /// It is 1 unless the task's grade is the total.
    pub denominator: BigUint,
}

impl Weights {
    /// From one weight for all of this many terms, or one for each. The variable stands for 1.
    pub fn new(weights: &[Weight], terms: usize) -> Self {
        let denominator = weights.iter().fold(BigUint::one(), |common, weight| common.lcm(&weight.denominator));
        let numerator = |weight: &Weight| &weight.numerator * BigInt::from(&denominator / &weight.denominator);
        Self { numerators: weights.iter().cycle().take(terms).map(numerator).collect(), denominator }
    }

    pub fn are_equal(&self) -> bool {
        self.numerators.iter().all(|numerator| *numerator == self.numerators[0])
    }

    pub fn are_all_one(&self) -> bool {
        self.denominator.is_one() && self.numerators.iter().all(One::is_one)
    }

    /// log2 of the largest numerator's magnitude, and at least 0.
    pub fn most_bits(&self) -> f64 {
        self.numerators.iter().map(|numerator| log2(numerator.magnitude())).fold(0.0, f64::max)
    }

    /// The power of the denominator by which the sum on a board of this many cells is multiplied.
    pub fn scale_exponent(cells: BigUint) -> BigUint {
        cells + 1u32
    }
}

/// It is good to 2^-50 of its value, and is 0 for 0.
pub(crate) fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(u64::BITS.into());
    size(&(number >> dropped)).max(1.0).log2() + dropped as f64
}

/// The bits of a product of this many factors. A factor of 1 adds none, however many there are.
pub(crate) fn product_bits(factors: f64, bits_each: f64) -> f64 {
    if bits_each > 0.0 && factors > 0.0 { factors * bits_each } else { 0.0 }
}

impl Task {
    /// A problem's task with its weights just as they are given. Those of a total keep their denominator.
    pub fn weighted(problem: &Problem) -> Self {
        let (task, mut weights) = (Self::new(problem), Weights::new(&problem.weights, problem.model.rule.terms()));
        if task.grade != Grade::Total {
            weights.denominator = BigUint::one();
        }
        Self { weights: (!weights.are_all_one()).then(|| Arc::new(weights)), ..task }
    }

    fn has_weight(&self, is_such: impl Fn(&BigInt) -> bool) -> bool {
        self.weights.as_ref().is_some_and(|weights| weights.numerators.iter().any(is_such))
    }

    /// Whether a count may be negative.
    pub fn is_signed(&self) -> bool {
        self.has_weight(Signed::is_negative)
    }

    /// Whether a count may be 0 although there are arrangements.
    pub fn may_cancel(&self) -> bool {
        self.has_weight(|numerator| !numerator.is_positive())
    }

    /// No arrangement that is counted has more pieces.
    pub fn most_counted_pieces(&self) -> f64 {
        let most = size(&self.most_pieces());
        match self.grade {
            // The largest word may stand for any number.
            Grade::Coefficients { high, .. } if high < u64::MAX => most.min(high as f64),
            _ => most,
        }
    }

    /// No arrangement adds more than 2^this to the magnitude of a count. Each of its pieces trades one factor
    /// of the denominator for a numerator.
    pub fn weight_bits(&self) -> f64 {
        let Some(weights) = &self.weights else { return 0.0 };
        let denominator_bits = log2(&weights.denominator);
        let scale = product_bits(size(&Weights::scale_exponent(self.area())), denominator_bits);
        // The margin covers the rounding of a difference of two large logarithms.
        let gain = weights.most_bits() * (1.0 + 1e-12) - denominator_bits;
        scale + product_bits(self.most_counted_pieces(), gain)
    }
}
