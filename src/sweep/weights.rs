//! How weights enter a row's programs.
//!
//! A program multiplies by the entries of a ring's table. The table starts with the powers of one piece's weight,
//! from the 0th to the width's, which the compiler can put off and share. Where terms differ in weight, a
//! *factor* follows for each mix of terms that one move can place, and those are multiplied in at once.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::course::Course;
use crate::arith::{Integers, Scalars, Semiring, Words};
use crate::kernel::Lane;
use crate::model::{Weighing, Weights};
use crate::states::{Numbering, Strip};

#[derive(Debug)]
pub(super) struct Weighting {
    weights: Arc<Weights>,
    /// The mixes of terms that have a factor, with the empty one first. There are none if the powers serve.
    mixes: Vec<Vec<usize>>,
    /// For each of the automaton's placings.
    mix_of: Vec<u32>,
}

/// What a move's pieces do to the value that it carries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub pieces: u8,
    /// The place of its factor in the table, or 0 for none.
    pub factor: u16,
    /// The most by which a plane's digit is multiplied.
    pub growth: f64,
}

/// The loads of one step.
#[derive(Clone, Copy)]
pub(super) struct Burden<'a> {
    pub weighing: Weighing,
    /// For each placing. A step without weights may have none.
    pub loads: &'a [Load],
}

impl Burden<'_> {
    pub const NONE: Self = Self { weighing: Weighing::None, loads: &[] };

    pub fn of(self, placing: u16) -> Load {
        self.loads.get(usize::from(placing)).copied().unwrap_or(Load { pieces: 0, factor: 0, growth: 1.0 })
    }
}

impl Weighting {
    /// If the course `is_graded`, the powers belong to the variable that counts the pieces.
    pub fn new(weights: &Arc<Weights>, strip: &Strip, is_graded: bool) -> Self {
        let (mut mixes, mut mix_of) = (Numbering::default(), Vec::new());
        if is_graded || !weights.are_equal() {
            mixes.number(Vec::new());
            mix_of.extend(strip.terms_by_placing().map(|terms| mixes.number(terms)));
        }
        Self { weights: weights.clone(), mixes: mixes.into_items(), mix_of }
    }

    pub fn has_factors(&self) -> bool {
        !self.mixes.is_empty()
    }
}

impl Course {
    pub(super) fn has_factors(&self) -> bool {
        self.weighting.as_ref().is_some_and(|weighting| weighting.has_factors())
    }

    /// The weights, if there are any.
    pub fn weights(&self) -> Option<&Weights> {
        self.weighting.as_ref().map(|weighting| &*weighting.weights)
    }

    /// Whether exact digits can take the weights: they are natural numbers that fit a word.
    pub(super) fn suits_planes(&self) -> bool {
        self.weights().is_none_or(|weights| {
            weights.denominator.is_one() && weights.numerators.iter().all(|weight| weight.to_u64().is_some())
        })
    }

    pub(super) fn loads(&self) -> Vec<Load> {
        if !self.weighted && self.weighting.is_none() {
            return Vec::new();
        }
        let magnitude = |term: usize| self.weights().and_then(|weights| weights.numerators[term].to_f64());
        let load = |(placing, terms): (usize, Vec<usize>)| {
            let mix = self.weighting.as_ref().and_then(|weighting| weighting.mix_of.get(placing)).copied().unwrap_or(0);
            Load {
                pieces: terms.len() as u8,
                factor: if mix == 0 { 0 } else { (self.strip.width as u32 + 1 + mix) as u16 },
                growth: terms.into_iter().map(|term| magnitude(term).unwrap_or(1.0).max(1.0)).product(),
            }
        };
        self.strip.terms_by_placing().enumerate().map(load).collect()
    }

    /// The two parts of a ring's table. `point` is the variable that counts the pieces, and `weight` gives a
    /// term's weight in the ring.
    pub(super) fn table<R: Semiring>(
        &self,
        ring: &R,
        point: R::Elem,
        weight: impl Fn(&Weights, usize) -> R::Elem,
    ) -> [Vec<R::Elem>; 2] {
        let (piece, factors) = match &self.weighting {
            None if !self.weighted => return [Vec::new(), Vec::new()],
            None => (point, Vec::new()),
            Some(weighting) if !weighting.has_factors() => (weight(&weighting.weights, 0), Vec::new()),
            Some(weighting) => {
                let times = |product: R::Elem, &term: &usize| ring.mul(&product, &weight(&weighting.weights, term));
                (point, weighting.mixes.iter().map(|mix| mix.iter().fold(ring.number(1), times)).collect())
            }
        };
        // Each piece of a row has a cell of its own in that row.
        let powers = std::iter::successors(Some(ring.number(1)), |power| Some(ring.mul(power, &piece)));
        [powers.take(self.strip.width + 1).collect(), factors]
    }

    /// The constants of a run. If the denominator has no inverse they do not matter: see [`Self::scale`].
    pub(super) fn lane(&self, modulus: u64, point: u64) -> Lane {
        let ring = &Words::new(modulus);
        let inverse =
            self.weights().and_then(|weights| ring.try_inverse(&ring.embed(&weights.denominator.clone().into())));
        let weight =
            |weights: &Weights, term: usize| ring.mul(&ring.embed(&weights.numerators[term]), &inverse.unwrap_or(0));
        let [powers, factors] = self.table(ring, point, weight);
        Lane { modulus, powers, factors }
    }

    /// The table for planes, which work modulo 2^64.
    pub(super) fn wrapping_table(&self) -> Vec<u64> {
        let ring = &Words::holding(&(BigUint::one() << u64::BITS)).expect("its residues fit a word");
        self.table(ring, 1, |weights, term| ring.embed(&weights.numerators[term])).concat()
    }

    /// What turns the weighted sum of a board of this height into the task's integer, unless that is 1.
    pub fn scale(&self, height: impl Into<BigUint>, modulus: u64) -> Option<u64> {
        let denominator = &self.weights().filter(|weights| !weights.denominator.is_one())?.denominator;
        let exponent = Weights::scale_exponent(height.into() * self.strip.width);
        Integers::new(Some(&modulus.into())).power(&denominator.clone().into(), &exponent).to_u64()
    }
}
