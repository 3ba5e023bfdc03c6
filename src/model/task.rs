//! A problem as the methods see it: with a direction to sweep in, and nothing left to interpret.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::{Puzzle, Strip};
use crate::problem::{Boundary, Model, Pieces, Problem};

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
    /// Its degree and leading coefficient.
    Leading,
}

/// The answer to a task: counts for `first`, `first + 1`, … pieces. A total has `first` = 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub first: BigUint,
    pub counts: Vec<BigUint>,
}

impl Tally {
    pub fn total(count: BigUint) -> Self {
        Self::starting_at(0u32, vec![count])
    }

    pub fn starting_at(first: impl Into<BigUint>, counts: Vec<BigUint>) -> Self {
        Self { first: first.into(), counts }
    }

    pub fn reduced(mut self, modulus: Option<&BigUint>) -> Self {
        if let Some(modulus) = modulus {
            self.counts.iter_mut().for_each(|count| *count %= modulus);
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Task {
    pub puzzle: Puzzle,
    /// The side that masks run along.
    pub width: Side,
    pub height: Side,
    /// Distinct (column, row), counted from 1.
    pub holes: Arc<[(BigUint, BigUint)]>,
    pub grade: Grade,
    pub modulus: Option<BigUint>,
}

impl Task {
    /// The problem as it stands. A number of pieces past a word saturates, and no method takes it.
    pub fn new(problem: &Problem) -> Self {
        let mut task = Self {
            puzzle: match (problem.model, &problem.pieces) {
                (Model::Kings, _) => Puzzle::Kings,
                (Model::Dominoes, Pieces::Full) => Puzzle::Tilings,
                (Model::Dominoes, _) => Puzzle::Matchings,
            },
            width: Side::new(problem.width.clone(), problem.boundary != Boundary::Open),
            height: Side::new(problem.height.clone(), problem.boundary == Boundary::Torus),
            holes: problem.holes.iter().cloned().collect(),
            grade: Grade::Total,
            modulus: problem.modulus.clone(),
        };
        let word = |k: &BigUint| k.to_u64().unwrap_or(u64::MAX);
        task.grade = match &problem.pieces {
            Pieces::Full | Pieces::Any => Grade::Total,
            Pieces::Exactly(k) => Grade::Coefficients { low: word(k), high: word(k) },
            Pieces::Each => Grade::Coefficients { low: 0, high: word(&task.most_pieces()) },
            Pieces::Max => Grade::Leading,
        };
        task
    }

    /// The same count with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self {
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

    /// The strip that the rows belong to, if a mask fits a word.
    pub fn strip(&self) -> Option<Strip> {
        let width = self.width.length.to_usize().filter(|&width| width <= Strip::MAX_WIDTH)?;
        Some(Strip { puzzle: self.puzzle, width, wrapped: self.width.wrapped })
    }

    /// About log10 of the number of masks of a row, however wide.
    pub fn mask_digits(&self) -> f64 {
        let widest = Strip { puzzle: self.puzzle, width: Strip::MAX_WIDTH, wrapped: false };
        widest.mask_count().log10() * self.width.size() / Strip::MAX_WIDTH as f64
    }

    /// The mask of the holes in each row that has any. The task must have a strip.
    pub fn hole_masks(&self) -> BTreeMap<BigUint, u64> {
        let mut masks = BTreeMap::new();
        for (column, row) in self.holes.iter() {
            *masks.entry(row.clone()).or_default() |= 1 << (column.to_u32().unwrap_or(1) - 1);
        }
        masks
    }

    pub fn free_cells(&self) -> BigUint {
        &self.width.length * &self.height.length - self.holes.len()
    }

    /// The most pieces that fit: exact without holes, and an upper bound with them.
    pub fn most_pieces(&self) -> BigUint {
        let rules = self.puzzle.rules();
        let by_cells = self.free_cells() / (rules.cluster_excess + 1);
        (rules.most_pieces)(&self.width, &self.height).min(by_cells)
    }

    /// How many counts the answer has.
    pub fn answer_length(&self) -> f64 {
        match self.grade {
            Grade::Coefficients { low, high } => (high - low) as f64 + 1.0,
            Grade::Total | Grade::Leading => 1.0,
        }
    }
}
