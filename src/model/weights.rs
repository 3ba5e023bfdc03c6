//! Weights as the methods see them: integers over one denominator.
//!
//! Counting in integers takes one rule: every cell gives one factor. A cell in which a piece starts gives the piece's
//! numerator, and any other cell gives the denominator. [`Weights::scaled`] is that rule, and [`unscale`] undoes it.
//!
//! An instance's total has one more factor of the denominator than its board has cells. A prime that has no inverse of
//! the denominator then leaves the residue 0, which lets the sweep work with numerator / denominator. Work folders
//! store integers in this scale, so it must stay.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed};

use super::{Instance, Selection};
use crate::arith::{Fraction, Integers, Scalars, Semiring};
use crate::problem::{Problem, Weight, size};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    /// The numerator of each term of the rule.
    pub numerators: Vec<BigInt>,
    /// The common denominator. It is 1 if all arrangements of one count have the same number of pieces.
    pub denominator: BigUint,
    /// For each term, whether the instance's selection counts its pieces. All do, unless only some of them weigh x.
    pub is_counted: Vec<bool>,
}

impl Weights {
    /// The weights of this many terms, from one weight for all or one for each. The variable stands for 1.
    pub fn new(weights: &[Weight], terms: usize) -> Self {
        let denominator = weights.iter().fold(BigUint::one(), |common, weight| common.lcm(&weight.denominator));
        let numerator = |weight: &Weight| &weight.numerator * BigInt::from(&denominator / &weight.denominator);
        let numerators = weights.iter().cycle().take(terms).map(numerator).collect();
        Self { numerators, denominator, is_counted: vec![true; terms] }
    }

    pub fn are_equal(&self) -> bool {
        self.numerators.iter().all(|numerator| *numerator == self.numerators[0])
    }

    pub fn are_all_one(&self) -> bool {
        self.denominator.is_one() && self.numerators.iter().all(One::is_one) && !self.is_counted.contains(&false)
    }

    /// How many of the pieces of these terms are counted.
    pub fn degree(&self, terms: &[usize]) -> usize {
        terms.iter().filter(|&&term| self.is_counted[term]).count()
    }

    /// These weights with every number made 1. The same pieces are counted.
    pub fn made_one(&self) -> Self {
        Self { numerators: vec![BigInt::one(); self.numerators.len()], denominator: BigUint::one(), ..self.clone() }
    }

    /// log2 of the largest numerator's magnitude, and at least 0.
    pub fn most_bits(&self) -> f64 {
        self.numerators.iter().map(|numerator| log2(numerator.magnitude())).fold(0.0, f64::max)
    }

    /// The weight of pieces of these terms, times the denominator to the power `cells`. Each piece has a cell of its
    /// own among those.
    pub fn scaled<R: Scalars>(&self, ring: &R, terms: &[usize], cells: usize) -> R::Elem {
        let of_other_cells = self.scale(ring, &(cells - terms.len()).into());
        terms.iter().fold(of_other_cells, |product, &term| ring.mul(&product, &ring.embed(&self.numerators[term])))
    }

    /// The denominator to this power.
    pub fn scale<R: Scalars>(&self, ring: &R, exponent: &BigUint) -> R::Elem {
        ring.pow(&ring.embed(&self.denominator.clone().into()), exponent)
    }

    /// The power of the denominator by which the sum on a board of this many cells is multiplied.
    pub fn scale_exponent(cells: BigUint) -> BigUint {
        cells + 1u32
    }
}

/// The sum that an integer stands for, if it was scaled by this power of a denominator. A modulus must be able to
/// invert the denominator.
pub(crate) fn unscale(
    integer: BigInt,
    denominator: &BigUint,
    exponent: &BigUint,
    modulus: Option<&BigUint>,
) -> Fraction {
    if denominator.is_one() {
        return integer.into();
    }
    let ring = Integers::new(modulus);
    let scale = ring.pow(&denominator.clone().into(), exponent);
    match ring.try_inverse(&scale) {
        Some(inverse) => ring.mul(&integer, &inverse).into(),
        None => Fraction::new(integer, scale.into_parts().1),
    }
}

/// The logarithm to base 2, with a relative error below 2^-50. The result for 0 is 0.
pub(crate) fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(u64::BITS.into());
    size(&(number >> dropped)).max(1.0).log2() + dropped as f64
}

/// The bits of a product of this many factors. A factor of 1 adds none, however many there are.
pub(crate) fn product_bits(factors: f64, bits_each: f64) -> f64 {
    if bits_each > 0.0 && factors > 0.0 { factors * bits_each } else { 0.0 }
}

impl Instance {
    /// A problem's instance with its weights just as they are given. Those of a total keep their denominator.
    pub fn weighted(problem: &Problem) -> Self {
        let instance = Self::new(problem);
        let mut weights = Weights::new(&problem.weights, problem.model.rule.terms());
        if instance.selection != Selection::Total {
            weights.denominator = BigUint::one();
        }
        Self { weights: (!weights.are_all_one()).then(|| Arc::new(weights)), ..instance }
    }

    /// The instance of a problem's polynomial in the weight x, in the same scale. The problem must ask for a total.
    pub fn by_powers_of_x(problem: &Problem) -> Self {
        let terms = problem.model.rule.terms();
        let is_counted = problem.weights.iter().cycle().take(terms).map(|weight| weight.is_variable).collect();
        let weights = Weights { is_counted, ..Weights::new(&problem.weights, terms) };
        let selection = Selection::Coefficients { low: 0, high: u64::MAX };
        Self { selection, weights: (!weights.are_all_one()).then(|| Arc::new(weights)), ..Self::new(problem) }
    }

    /// Whether the selection counts the pieces of every term.
    pub fn counts_every_piece(&self) -> bool {
        self.weights.as_ref().is_none_or(|weights| !weights.is_counted.contains(&false))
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
        match self.selection {
            // `u64::MAX` may stand for any number.
            Selection::Coefficients { high, .. } if high < u64::MAX && self.counts_every_piece() => {
                most.min(high as f64)
            }
            _ => most,
        }
    }

    /// About how many bits the smallest entries of a sweep's vector may have fewer than the largest.
    pub fn spread_bits(&self) -> f64 {
        let weight_bits = self.weights.as_ref().map_or(0.0, |weights| {
            let size = |numerator: &BigInt| log2(numerator.magnitude()) - log2(&weights.denominator);
            weights.numerators.iter().map(|numerator| size(numerator).abs()).fold(0.0, f64::max)
        });
        // A state tells of the pieces in as many rows as one of them reaches down.
        let pieces = self.most_pieces_in_a_row() * self.model.rule.reach().rows as f64;
        2.0 * self.width.size() + pieces * weight_bits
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
