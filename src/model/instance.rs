//! A problem as the methods see it: with a direction to sweep in, and nothing left to interpret.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, One, Signed, ToPrimitive, Zero};

use super::{Holes, Model, Segment, Weights, segments};
use crate::problem::{BoardHoles, size};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Side {
    pub length: BigUint,
    /// Never set on a side shorter than 2.
    pub wrapped: bool,
}

impl Side {
    pub fn new(length: BigUint, wrapped: bool) -> Self {
        Self { wrapped: wrapped && length > BigUint::one(), length }
    }

    pub fn size(&self) -> f64 {
        size(&self.length)
    }

    pub fn is_odd(&self) -> bool {
        self.length.bit(0)
    }
}

/// What is wanted of the polynomial whose k-th coefficient counts the ways to place k pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    /// Its value at 1.
    Total,
    /// The coefficients from `low` to `high`, both included.
    Coefficients { low: u64, high: u64 },
    /// Its degree, and this many of its highest coefficients: at least 1. A window has them in rising order, so
    /// it ends at the degree. It is shorter where it would start below 0.
    Leading { terms: u64 },
}

impl Selection {
    /// The most pieces that fit, and their count.
    pub const MOST: Self = Self::Leading { terms: 1 };
}

/// The answer to an instance: counts for `first`, `first + 1`, … pieces. A total has `first` = 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CoefficientWindow {
    pub first: BigUint,
    pub counts: Vec<BigInt>,
}

impl CoefficientWindow {
    pub fn total(count: impl Into<BigInt>) -> Self {
        Self::starting_at(0u32, vec![count.into()])
    }

    pub fn starting_at(first: impl Into<BigUint>, counts: Vec<BigInt>) -> Self {
        Self { first: first.into(), counts }
    }

    /// The count for this many pieces, if it is among them.
    pub fn count_of(&self, pieces: &BigUint) -> Option<&BigInt> {
        self.counts.get(pieces.checked_sub(&self.first)?.to_usize()?)
    }

    /// The number of pieces that the last count is for.
    pub fn last(&self) -> BigUint {
        &self.first + self.counts.len().saturating_sub(1)
    }

    /// The highest `terms` of these counts.
    pub fn highest(mut self, terms: u64) -> Self {
        let dropped = (self.counts.len() as u64).saturating_sub(terms) as usize;
        Self::starting_at(self.first + dropped, self.counts.split_off(dropped))
    }

    /// Drops the counts of 0 at its end.
    pub fn trim(&mut self) {
        while self.counts.pop_if(|count| count.is_zero()).is_some() {}
    }

    pub fn reduced(mut self, modulus: Option<&BigUint>) -> Self {
        if let Some(modulus) = modulus.cloned().map(BigInt::from) {
            let unreduced = self.counts.iter_mut().filter(|count| count.is_negative() || **count >= modulus);
            unreduced.for_each(|count| *count = count.mod_floor(&modulus));
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    pub model: Model,
    /// The side that states run along.
    pub width: Side,
    pub height: Side,
    pub holes: BoardHoles,
    pub selection: Selection,
    pub modulus: Option<BigUint>,
    pub weights: Option<Arc<Weights>>,
}

impl Instance {
    /// The same count with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self {
            model: self.model.turned(),
            width: self.height.clone(),
            height: self.width.clone(),
            holes: self.holes.transposed(),
            ..self.clone()
        }
    }

    /// The same count with the narrower side as the width.
    pub fn upright(&self) -> Self {
        if self.width.length > self.height.length { self.transposed() } else { self.clone() }
    }

    pub fn with_height(&self, height: BigUint) -> Self {
        Self { height: Side::new(height, self.height.wrapped), ..self.clone() }
    }

    pub fn with_modulus(&self, modulus: Option<BigUint>) -> Self {
        Self { modulus, ..self.clone() }
    }

    /// An instance on blocks whose total is this one's count for the most pieces, if the piece has a packing for it.
    pub fn in_blocks(&self) -> Option<Self> {
        let packing = self.model.facts.packing().filter(|_| self.asks_for_plain_most())?;
        let blocks = |side: &Side| {
            (&side.length % packing.block_side).is_zero().then(|| Side::new(&side.length / packing.block_side, false))
        };
        Some(Self {
            model: Model { facts: packing.model, ..self.model.clone() },
            width: blocks(&self.width)?,
            height: blocks(&self.height)?,
            selection: Selection::Total,
            ..self.clone()
        })
    }

    /// The ways to lay the board that may be the best to count in. Only a wrapped side or a piece that reaches further
    /// one way than the other can make the longer side the better width.
    pub fn directions(&self) -> Vec<Self> {
        let upright = self.upright();
        let reach = self.model.rule.reach();
        let may_pay = self.width.wrapped != self.height.wrapped || reach.columns != reach.rows;
        let turned = may_pay.then(|| upright.transposed());
        [upright].into_iter().chain(turned).collect()
    }

    /// The board's rows. No segment is empty. The width must be that of a [strip](super::states::Strip).
    pub fn segments(&self) -> Vec<Segment> {
        #[cfg(test)]
        if crate::runtime::fault::FaultSite::Segments.is_planted() && self.height.length.bits() > u32::BITS.into() {
            return vec![Segment::plain(&self.height.length + u32::from(self.holes.is_empty()))];
        }
        let (cells, bands) = self.holes.cells_and_bands();
        segments::of_holes(&cells, bands, &self.height.length)
    }

    /// The board's rows for a method that cannot repeat a block: each row with holes on its own, and the runs of plain
    /// rows between them. Returns `None` if too many holes repeat. The width must be at most 2^32.
    pub fn row_runs(&self) -> Option<impl Iterator<Item = (Holes, BigUint)> + use<>> {
        let (cells, _) = self.holes.listed()?.cells_and_bands();
        let segments = segments::of_holes(&cells, &[], &self.height.length);
        Some(segments.into_iter().map(|mut segment| (segment.block.swap_remove(0), segment.times)))
    }

    /// Whether the board is open and has no holes.
    pub fn is_plain(&self) -> bool {
        self.holes.is_empty() && !self.width.wrapped && !self.height.wrapped
    }

    /// Whether the instance counts the arrangements of the most pieces on an open board without holes and without
    /// weights.
    pub fn asks_for_plain_most(&self) -> bool {
        self.selection == Selection::MOST && self.is_plain() && self.weights.is_none()
    }

    pub fn area(&self) -> BigUint {
        &self.width.length * &self.height.length
    }

    pub fn free_cells(&self) -> BigUint {
        self.area() - self.holes.count()
    }

    /// How many counts the answer has, at most.
    pub fn answer_length(&self) -> f64 {
        match self.selection {
            Selection::Coefficients { low, high } => (high - low) as f64 + 1.0,
            Selection::Total | Selection::MOST => 1.0,
            Selection::Leading { terms } => (terms as f64).min(size(&self.most_pieces()) + 1.0),
        }
    }
}
