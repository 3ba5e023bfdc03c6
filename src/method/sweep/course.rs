//! The rows that a sweep takes, and how its two halves meet in the middle.
//!
//! A step is T = D·A, where A is symmetric and the diagonal D weighs the new mask. With
//! u(r) = T^r·e, the closed walks of a + b steps from e sum to D(e)·⟨u(a), A·u(b−1)⟩. So half the
//! rows are enough, on numbers of half the size.

use std::collections::{BTreeMap, HashMap};

use num_traits::ToPrimitive;

use super::layout::Layout;
use super::row::Row;
use crate::context::Context;
use crate::error::Result;
use crate::model::{Strip, Task, Weighing};

/// `count` heights: `first`, `first + step`, ….
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heights {
    pub first: u64,
    pub step: u64,
    pub count: u64,
}

impl Heights {
    pub fn only(height: u64) -> Self {
        Self { first: height, step: 1, count: 1 }
    }

    pub fn last(self) -> u64 {
        self.nth(self.count - 1)
    }

    pub fn nth(self, index: u64) -> u64 {
        self.first + self.step * index
    }

    pub(super) fn contains(self, height: u64) -> bool {
        (self.first..=self.last()).contains(&height) && (height - self.first).is_multiple_of(self.step)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub strip: Strip,
    /// The height wraps, so the count is a trace.
    pub cyclic: bool,
    /// Pieces have a weight other than 1.
    pub weighted: bool,
    /// One height only, if there are holes.
    pub heights: Heights,
    /// The mask of the holes in each row that has any.
    pub holes: BTreeMap<u64, u64>,
}

/// The two vectors of a sweep, whatever their entries are. The second is only touched if needed.
pub(super) trait Pair {
    type Value;

    fn step(&mut self, vector: usize, row: &Row) -> Result<()>;
    /// Makes the second vector equal to the first.
    fn copy(&mut self) -> Result<()>;
    fn swap(&mut self);
    fn dot(&self, left: usize, right: usize) -> Self::Value;

    /// ⟨first, row · first⟩, leaving anything in the second vector.
    fn dot_across(&mut self, row: &Row) -> Result<Self::Value> {
        self.copy()?;
        self.step(1, row)?;
        Ok(self.dot(0, 1))
    }
}

/// A course's compiled rows, by their holes and weighing.
pub(super) type RowSet = HashMap<(u64, Weighing), Row>;

impl Course {
    /// No sweep could ever take this many rows.
    pub const MAX_HEIGHT: u64 = 1 << 40;

    pub fn new(task: &Task, weighted: bool, heights: Heights) -> Option<Self> {
        let (strip, cyclic) = (task.strip()?, task.height.wrapped);
        let holes = task.hole_masks().into_iter().filter_map(|(row, mask)| Some((row.to_u64()?, mask)));
        Some(Self { strip, cyclic, weighted, heights, holes: holes.collect() })
    }

    /// The steps beyond the height that a closed walk takes.
    fn extra_steps(&self) -> u64 {
        u64::from(self.strip.puzzle.rules().mask_is_row && !self.cyclic)
    }

    pub fn steps(&self) -> u64 {
        self.heights.last() + self.extra_steps()
    }

    /// Whether the second vector is used before the last step.
    pub fn keeps_two_vectors(&self) -> bool {
        self.weighted || !self.holes.is_empty() || self.heights.count > 1
    }

    pub fn needs_second_vector(&self) -> bool {
        self.keeps_two_vectors() || self.steps() % 2 == 1
    }

    /// How many times a row is applied.
    pub fn applications(&self) -> f64 {
        let half = self.steps().div_ceil(2);
        (match (self.holes.is_empty(), self.weighted) {
            (false, _) => self.steps(),
            (true, false) => half,
            (true, true) => self.steps() / 2 + half.min(self.heights.count),
        }) as f64
    }

    /// The masks that walks start from, and how many walks each stands for.
    pub fn starts(&self) -> Vec<(u64, u64)> {
        if !self.cyclic {
            return vec![(0, 1)];
        }
        if self.holes.is_empty() {
            return self.strip.orbits();
        }
        let is_row = self.strip.puzzle.rules().mask_is_row;
        let barred = if is_row { self.holes_in(self.steps()) } else { 0 };
        self.strip.masks().into_iter().filter(|mask| mask & barred == 0).map(|mask| (mask, 1)).collect()
    }

    pub fn start_estimate(&self) -> f64 {
        match (self.cyclic, self.holes.is_empty()) {
            (false, _) => 1.0,
            (true, true) => self.strip.orbit_estimate(),
            (true, false) => self.strip.mask_count(),
        }
    }

    pub(super) fn holes_in(&self, row: u64) -> u64 {
        self.holes.get(&row).copied().unwrap_or(0)
    }

    fn weighing(&self, with_new_mask: bool) -> Weighing {
        match (self.weighted, with_new_mask) {
            (false, _) => Weighing::None,
            (true, false) => Weighing::Hidden,
            (true, true) => Weighing::All,
        }
    }

    /// The row that the half from the far end takes at its step `index`, from 0.
    fn row_from_end(&self, index: u64) -> u64 {
        self.steps() - index - u64::from(self.strip.puzzle.rules().mask_is_row)
    }

    pub(super) fn compile(&self, layout: &Layout) -> RowSet {
        let last = self.holes_in(self.row_from_end(self.steps().saturating_sub(1) / 2));
        let patterns = self.holes.values().chain(&[0]).map(|&holes| (holes, self.weighing(true)));
        let mut rows = RowSet::new();
        for key in patterns.chain([(last, self.weighing(false))]) {
            rows.entry(key).or_insert_with(|| Row::compile(layout, key.0, key.1));
        }
        rows
    }

    /// The value for each height, less the weight of the start. The first vector holds the start.
    pub(super) fn walk<P: Pair>(&self, rows: &RowSet, pair: &mut P, context: Context) -> Result<Vec<P::Value>> {
        let tick = context.share(1.0 / self.applications());
        let step = |pair: &mut P, vector, holes, with_new_mask| {
            pair.step(vector, &rows[&(holes, self.weighing(with_new_mask))])?;
            tick.done()
        };
        if !self.holes.is_empty() {
            let from_end = self.steps().div_ceil(2);
            pair.copy()?;
            for index in 0..from_end {
                step(pair, 1, self.holes_in(self.row_from_end(index)), index + 1 < from_end)?;
            }
            for row in 1..=self.steps() - from_end {
                step(pair, 0, self.holes_in(row), true)?;
            }
            return Ok(vec![pair.dot(0, 1)]);
        }

        let wanted =
            |steps: u64| steps.checked_sub(self.extra_steps()).is_some_and(|height| self.heights.contains(height));
        let mut values = Vec::from_iter(wanted(0).then(|| pair.dot(0, 0)));
        for taken in (0..self.steps()).step_by(2) {
            if taken + 1 == self.steps() {
                values.push(pair.dot_across(&rows[&(0, self.weighing(false))])?);
                tick.done()?;
                break;
            }
            let (odd, even) = (wanted(taken + 1), wanted(taken + 2));
            if odd || even && self.weighted {
                pair.copy()?;
                step(pair, 1, 0, false)?;
            }
            values.extend(odd.then(|| pair.dot(0, 1)));
            if odd && !self.weighted {
                pair.swap();
            } else {
                step(pair, 0, 0, true)?;
            }
            values.extend(even.then(|| pair.dot(0, self.weighted.into())));
        }
        Ok(values)
    }
}
