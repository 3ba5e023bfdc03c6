//! Turns a sequence of weighted sums, which are fractions, into integers. The sequence's recurrence is found and proven
//! over the integers, and then scaled back.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Pow};

use crate::arith::Fraction;
use crate::model::{Weights, log2, product_bits};
use crate::problem::{Pieces, Problem, size};

/// The least number whose products with all these fractions are whole.
pub(super) fn common_denominator(fractions: &[Fraction]) -> BigUint {
    fractions.iter().fold(BigUint::one(), |common, fraction| common.lcm(fraction.denominator()))
}

/// Term n is a whole number once it is multiplied by `denominator`^(`first` + n·`per_term`).
#[derive(Clone, Debug)]
pub(super) struct SequenceScale {
    /// The common denominator of the weights.
    denominator: BigUint,
    first: BigUint,
    per_term: BigUint,
}

impl SequenceScale {
    /// Term n is the count for n·`step` rows. A total gets the same scale that the methods give it, and a count of k
    /// pieces gets one denominator for each piece.
    pub fn new(problem: &Problem, step: &BigUint) -> Self {
        let denominator = Weights::new(&problem.weights, 0).denominator;
        match &problem.pieces {
            Pieces::Exactly(k) => Self { denominator, first: k.clone(), per_term: BigUint::ZERO },
            _ => Self { denominator, first: Weights::scale_exponent(BigUint::ZERO), per_term: &problem.width * step },
        }
    }

    fn power(&self, exponent: BigUint) -> BigUint {
        if self.denominator.is_one() { BigUint::one() } else { Pow::pow(&self.denominator, exponent) }
    }

    /// The factor that makes this term whole.
    pub fn of_term(&self, index: usize) -> BigUint {
        self.power(&self.first + &self.per_term * index)
    }

    /// The ratio of the factors of two terms that are this far apart.
    pub fn across(&self, distance: usize) -> BigUint {
        self.power(&self.per_term * distance)
    }

    pub fn bits_per_term(&self) -> f64 {
        product_bits(size(&self.per_term), log2(&self.denominator))
    }
}
