//! How weights enter a row's programs.
//!
//! A program multiplies by the entries of a ring's table. The table starts with the powers of one piece's weight,
//! from the 0th to that of the most pieces in a step, which the compiler can put off and share. Where terms differ in
//! weight, a *factor* follows for each list of terms that one transition can place, and those are multiplied in at
//! once.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::compile::transition_weight::TransitionWeight;
use crate::arith::kernel::Lane;
use crate::arith::{Scalars, Semiring, Words};
use crate::model::states::Strip;
use crate::model::{Numbering, Weights};

#[derive(Clone, Debug)]
pub(crate) struct Weighting {
    width: usize,
    weights: Option<Arc<Weights>>,
    /// Whether the programs multiply by the powers of one piece's weight.
    pub has_powers: bool,
    /// The highest power in the table. Each piece of a step has a cell of its own in that step's rows.
    most_pieces: usize,
    /// The lists of terms that have a factor, with the empty one first. There are none if the powers serve.
    term_lists: Arc<Numbering<Vec<usize>>>,
}

impl Weighting {
    /// For a strip's rows, and for its `gap` if that is crossed too. If the sweep `is_graded`, the powers belong to the
    /// variable that counts the pieces.
    pub fn new(weights: Option<Arc<Weights>>, strip: &Strip, gap: Option<&Strip>, is_graded: bool) -> Self {
        let mut term_lists = Numbering::default();
        let has_factors = weights.as_ref().is_some_and(|weights| is_graded || !weights.are_equal());
        if has_factors {
            term_lists.number(Vec::new());
            for terms in [strip].into_iter().chain(gap).flat_map(Strip::terms_by_placing) {
                term_lists.number(terms);
            }
        }
        let has_powers = is_graded || weights.is_some() && !has_factors;
        let most_pieces = strip.width * gap.map_or(1, |gap| gap.automaton.depth());
        Self { width: strip.width, weights, has_powers, most_pieces, term_lists: Arc::new(term_lists) }
    }

    pub fn has_factors(&self) -> bool {
        !self.term_lists.items().is_empty()
    }

    /// Whether 16 bits can number the table's entries. Without a gap they always can, by the compiler's limits.
    pub fn fits(&self) -> bool {
        self.most_pieces + self.term_lists.items().len() < u16::MAX.into()
    }

    /// The weights, if there are any.
    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_deref()
    }

    /// Whether exact digits can take the weights: they are natural numbers that fit a word.
    pub(crate) fn suits_limb_vectors(&self) -> bool {
        self.weights().is_none_or(|weights| {
            weights.denominator.is_one() && weights.numerators.iter().all(|weight| weight.to_u64().is_some())
        })
    }

    /// The weight of each placing of this strip's automaton, which is that of a row or of the gap.
    pub(crate) fn transition_weights(&self, strip: &Strip) -> Vec<TransitionWeight> {
        if !self.has_powers && !self.has_factors() {
            return Vec::new();
        }
        let magnitude = |term: usize| self.weights().and_then(|weights| weights.numerators[term].to_f64());
        let transition_weight = |terms: Vec<usize>| {
            let number = self.term_lists.find(&terms).unwrap_or(0);
            TransitionWeight {
                pieces: self.weights().map_or(terms.len(), |weights| weights.degree(&terms)) as u8,
                factor: if number == 0 {
                    0
                } else {
                    u16::try_from(self.most_pieces + 1 + number).expect("the table fits")
                },
                growth: terms.into_iter().map(|term| magnitude(term).unwrap_or(1.0).max(1.0)).product(),
            }
        };
        strip.terms_by_placing().map(transition_weight).collect()
    }

    /// The two parts of a ring's table. `point` is the variable that counts the pieces, and `weight` gives a
    /// term's weight in the ring.
    pub(crate) fn table<R: Semiring>(
        &self,
        ring: &R,
        point: R::Elem,
        weight: impl Fn(&Weights, usize) -> R::Elem,
    ) -> [Vec<R::Elem>; 2] {
        let (piece, factors) = match self.weights() {
            None if !self.has_powers => return [Vec::new(), Vec::new()],
            None => (point, Vec::new()),
            Some(weights) if !self.has_factors() => (weight(weights, 0), Vec::new()),
            Some(weights) => {
                let times = |product: R::Elem, &term: &usize| ring.mul(&product, &weight(weights, term));
                (point, self.term_lists.items().iter().map(|terms| terms.iter().fold(ring.number(1), times)).collect())
            }
        };
        let powers = std::iter::successors(Some(ring.number(1)), |power| Some(ring.mul(power, &piece)));
        [powers.take(self.most_pieces + 1).collect(), factors]
    }

    /// The constants of a run. If the denominator has no inverse they do not matter: see [`Self::scale`].
    pub(crate) fn lane(&self, modulus: u64, point: u64) -> Lane {
        let ring = &Words::new(modulus);
        let inverse =
            self.weights().and_then(|weights| ring.try_inverse(&ring.embed(&weights.denominator.clone().into())));
        let weight =
            |weights: &Weights, term: usize| ring.mul(&ring.embed(&weights.numerators[term]), &inverse.unwrap_or(0));
        let [powers, factors] = self.table(ring, point, weight);
        Lane { modulus, powers, factors }
    }

    /// The table for limb vectors, which work modulo 2^64.
    pub(crate) fn wrapping_table(&self) -> Vec<u64> {
        let ring = &Words::holding(&(BigUint::one() << u64::BITS)).expect("its residues fit a word");
        self.table(ring, 1, |weights, term| ring.embed(&weights.numerators[term])).concat()
    }

    /// What turns the weighted sum of a board of this height into the instance's integer, unless that is 1.
    pub fn scale(&self, height: impl Into<BigUint>, modulus: u64) -> Option<u64> {
        let weights = self.weights().filter(|weights| !weights.denominator.is_one())?;
        Some(weights.scale(&Words::new(modulus), &Weights::scale_exponent(height.into() * self.width)))
    }
}
