//! A problem as the methods see it: with a direction to sweep in, and nothing left to interpret.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, One, ToPrimitive, Zero};

use super::{Puzzle, Weights};

/// A number's size, for estimates and bounds. It is infinite past 10^308.
pub(crate) fn size(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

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
pub(crate) enum Grade {
    /// Its value at 1.
    Total,
    /// The coefficients from `low` to `high`, both included.
    Coefficients { low: u64, high: u64 },
    /// Its degree, and this many of its highest coefficients: at least 1. A tally has them in rising order, so
    /// it ends at the degree. It is shorter where it would start below 0.
    Leading { terms: u64 },
}

impl Grade {
    /// The most pieces that fit, and their count.
    pub const MOST: Self = Self::Leading { terms: 1 };
}

/// The answer to a task: counts for `first`, `first + 1`, … pieces. A total has `first` = 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub first: BigUint,
    pub counts: Vec<BigInt>,
}

impl Tally {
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

    pub fn reduced(mut self, modulus: Option<&BigUint>) -> Self {
        if let Some(modulus) = modulus.cloned().map(BigInt::from) {
            self.counts.iter_mut().for_each(|count| *count = count.mod_floor(&modulus));
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Task {
    pub puzzle: Puzzle,
    /// The side that cuts run along.
    pub width: Side,
    pub height: Side,
    /// Distinct (column, row), counted from 1.
    pub holes: Arc<[(BigUint, BigUint)]>,
    pub grade: Grade,
    pub modulus: Option<BigUint>,
    pub weights: Option<Arc<Weights>>,
}

/// The columns of one row that are holes, counted from 0 and in increasing order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Holes(Vec<u16>);

impl Holes {
    pub fn contains(&self, column: usize) -> bool {
        u16::try_from(column).is_ok_and(|column| self.0.binary_search(&column).is_ok())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Task {
    /// The same count with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self {
            puzzle: self.puzzle.turned(),
            width: self.height.clone(),
            height: self.width.clone(),
            holes: self.holes.iter().map(|(x, y)| (y.clone(), x.clone())).collect(),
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

    /// A task on blocks whose total is this one's count for the most pieces, if the piece has a packing for it.
    pub fn in_blocks(&self) -> Option<Self> {
        let packing = self.puzzle.facts.packing().filter(|_| self.asks_for_plain_most())?;
        let blocks = |side: &Side| {
            (&side.length % packing.block_side).is_zero().then(|| Side::new(&side.length / packing.block_side, false))
        };
        Some(Self {
            puzzle: Puzzle { facts: packing.model, ..self.puzzle.clone() },
            width: blocks(&self.width)?,
            height: blocks(&self.height)?,
            grade: Grade::Total,
            ..self.clone()
        })
    }

    /// The ways to lay the board that may be the best to count in. Only a wrapped side or a lopsided piece can
    /// make the longer side the better width.
    pub fn directions(&self) -> Vec<Self> {
        let upright = self.upright();
        let reach = self.puzzle.rule.reach();
        let may_pay = self.width.wrapped != self.height.wrapped || reach.columns != reach.rows;
        let turned = may_pay.then(|| upright.transposed());
        [upright].into_iter().chain(turned).collect()
    }

    /// The holes of each row that has any. The width must be below 2^16.
    pub fn holes_by_row(&self) -> BTreeMap<BigUint, Holes> {
        let mut by_row: BTreeMap<_, Holes> = BTreeMap::new();
        for (column, row) in self.holes.iter() {
            by_row
                .entry(row.clone())
                .or_default()
                .0
                .push(column.to_u16().expect("the caller has checked the width") - 1);
        }
        by_row.values_mut().for_each(|holes| holes.0.sort_unstable());
        by_row
    }

    /// Whether the board is open and has no holes.
    pub fn is_plain(&self) -> bool {
        self.holes.is_empty() && !self.width.wrapped && !self.height.wrapped
    }

    /// Whether it counts the arrangements of the most pieces on such a board, without weights.
    pub fn asks_for_plain_most(&self) -> bool {
        self.grade == Grade::MOST && self.is_plain() && self.weights.is_none()
    }

    pub fn area(&self) -> BigUint {
        &self.width.length * &self.height.length
    }

    pub fn free_cells(&self) -> BigUint {
        self.area() - self.holes.len()
    }

    /// How many counts the answer has, at most.
    pub fn answer_length(&self) -> f64 {
        match self.grade {
            Grade::Coefficients { low, high } => (high - low) as f64 + 1.0,
            Grade::Total | Grade::MOST => 1.0,
            Grade::Leading { terms } => (terms as f64).min(size(&self.most_pieces()) + 1.0),
        }
    }
}
