//! The rows that a sweep takes, and the set of cuts before and after each.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::layout::Layout;
use super::terrain::Terrain;
use super::weights::Weighting;
use crate::model::{Holes, Task};
use crate::states::{Budget, Cut, Diagram, Leg, Orbit, Strip, TooLarge};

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
    /// Its programs multiply by the powers of one piece's weight.
    pub weighted: bool,
    pub(super) weighting: Option<Arc<Weighting>>,
    /// With holes, they differ only in the length of one stretch.
    pub heights: Heights,
    pub(super) has_holes: bool,
    pub(super) terrain: Arc<Terrain>,
    /// From the top down.
    pub(super) passages: Vec<Passage>,
    /// The last rows, which every walk takes from the bottom up. All heights share them.
    pub(super) climbed_rows: u64,
}

/// Consecutive rows that are alike, and the numbers of the sets above and below each.
#[derive(Clone, Debug)]
pub(super) struct Passage {
    pub rows: u64,
    pub holes: Holes,
    pub above: usize,
    pub below: usize,
}

impl Course {
    /// No sweep could ever take this many rows.
    pub const MAX_HEIGHT: u64 = 1 << 40;
    /// Up to this many rows without holes get a set each. Tiles then keep to the cuts of the right area.
    const SINGLE_ROWS: u64 = 256;

    /// The task's own height is ignored, unless it has holes. If it `is_graded`, a variable counts the pieces.
    pub fn new(task: &Task, is_graded: bool, heights: Heights, budget: &Budget) -> Result<Self, TooLarge> {
        let (strip, cyclic, has_holes) = (Strip::of(task)?, task.height.wrapped, !task.holes.is_empty());
        let needs_one_set = cyclic || strip.automaton.is_symmetric || heights.count > 1 || heights.first == 0;
        let legs = if needs_one_set && !has_holes {
            vec![(Leg::Stretch, heights.last())]
        } else {
            Self::legs(task, heights.last())?
        };
        Self::along(task, strip, legs, is_graded, heights, budget)
    }

    /// A course for totals, on which each *stretch* of rows without holes has one set of cuts, and so may be
    /// given any length. It comes with their lengths on the task's board. There is at least one.
    pub fn stretched(task: &Task, budget: &Budget) -> Result<(Self, Vec<BigUint>), TooLarge> {
        let strip = Strip::of(task)?;
        let (mut legs, mut lengths, mut taken) = (Vec::new(), Vec::new(), BigUint::ZERO);
        for (row, holes) in task.holes_by_row() {
            let length = &row - taken - 1u32;
            if !length.is_zero() {
                legs.push((Leg::Stretch, 1));
                lengths.push(length);
            }
            legs.push((Leg::Row(holes), 1));
            taken = row;
        }
        if taken < task.height.length || lengths.is_empty() {
            legs.push((Leg::Stretch, 1));
            lengths.push(&task.height.length - taken);
        }
        let heights = Heights::only(legs.len() as u64);
        Ok((Self::along(task, strip, legs, false, heights, budget)?, lengths))
    }

    fn along(
        task: &Task,
        strip: Strip,
        legs: Vec<(Leg, u64)>,
        is_graded: bool,
        heights: Heights,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let (cyclic, has_holes) = (task.height.wrapped, !task.holes.is_empty());
        let kinds: Vec<_> = legs.iter().map(|(leg, _)| leg.clone()).collect();
        let terrain = Terrain::new(&strip, &kinds, cyclic, budget)?;

        let mut passages: Vec<Passage> = Vec::new();
        for ((leg, rows), sets) in legs.into_iter().zip(terrain.stations.windows(2)) {
            let holes = if let Leg::Row(holes) = leg { holes } else { Holes::default() };
            let next = Passage { rows, holes, above: sets[0], below: sets[1] };
            match passages.last_mut() {
                Some(last) if (&last.holes, last.above, last.below) == (&next.holes, next.above, next.below) => {
                    last.rows += rows
                }
                _ => passages.push(next),
            }
        }
        let weighting = task.weights.as_ref().map(|weights| Arc::new(Weighting::new(weights, &strip, is_graded)));
        let weighted = is_graded || weighting.as_ref().is_some_and(|weighting| !weighting.has_factors());
        Ok(Self { strip, cyclic, weighted, weighting, heights, has_holes, terrain, passages, climbed_rows: 0 })
    }

    /// Each leg with its number of rows.
    fn legs(task: &Task, height: u64) -> Result<Vec<(Leg, u64)>, TooLarge> {
        let (mut legs, mut taken) = (Vec::new(), 0);
        let rows_with_holes = task.holes_by_row();
        // So that a board with many holes has few legs more than those.
        let most_single_rows = Self::SINGLE_ROWS / (1 + rows_with_holes.len() as u64 / 16);
        let plain_rows = |rows: u64| match rows <= most_single_rows {
            true => vec![(Leg::Row(Holes::default()), 1); rows as usize],
            false => vec![(Leg::Stretch, rows)],
        };
        for (row, holes) in rows_with_holes {
            let row = row.to_u64().ok_or(TooLarge)?;
            legs.extend(plain_rows(row - 1 - taken));
            legs.push((Leg::Row(holes), 1));
            taken = row;
        }
        legs.extend(plain_rows(height - taken));
        Ok(legs)
    }

    /// The places among the passages of a [`Self::stretched`] course's stretches.
    pub(super) fn stretches(&self) -> Vec<usize> {
        (0..self.passages.len()).filter(|&place| self.passages[place].holes.is_empty()).collect()
    }

    /// The set of cuts along each of them.
    pub fn stretch_cuts(&self) -> Vec<Arc<Diagram>> {
        self.stretches().into_iter().map(|place| self.terrain.sets[self.passages[place].above].clone()).collect()
    }

    /// For each, whether it reaches the top of the board or its bottom.
    pub fn stretches_at_an_end(&self) -> Vec<bool> {
        self.stretches().into_iter().map(|place| place == 0 || place + 1 == self.passages.len()).collect()
    }

    pub fn rows_above(&self, stretch: usize) -> u64 {
        self.passages[..self.stretches()[stretch]].iter().map(|passage| passage.rows).sum()
    }

    /// The same course with this many rows in each stretch.
    pub fn with_lengths(&self, lengths: &[u64]) -> Self {
        let mut passages = self.passages.clone();
        for (place, &rows) in self.stretches().into_iter().zip(lengths) {
            passages[place].rows = rows;
        }
        let heights = Heights::only(passages.iter().map(|passage| passage.rows).sum());
        Self { heights, passages, ..self.clone() }
    }

    /// The same course for `count` boards, at least 2, on which one stretch has 0, 1, 2, … rows.
    pub fn varying(&self, stretch: usize, count: u64) -> Self {
        let (mut passages, place) = (self.passages.clone(), self.stretches()[stretch]);
        let below: u64 = passages[place + 1..].iter().map(|passage| passage.rows).sum();
        passages[place].rows = count - 1;
        let heights = Heights { first: self.rows_above(stretch) + below, step: 1, count };
        Self { heights, passages, climbed_rows: below, ..self.clone() }
    }

    /// The largest set of cuts between two rows.
    pub fn cuts(&self) -> &Diagram {
        &self.terrain.sets[0]
    }

    /// How many that has.
    pub fn states(&self) -> f64 {
        self.terrain.sizes[0]
    }

    pub(super) fn layout(&self, set: usize, per_line: usize) -> Layout {
        Layout::new(self.terrain.sets[set].clone(), &self.terrain.stages, per_line)
    }

    pub(super) fn empty_cut(&self) -> Cut {
        vec![0; self.strip.width]
    }

    /// The cuts that walks start from. Each stands for the walks from its whole orbit.
    pub(super) fn starts(&self) -> Vec<Orbit> {
        let alone = |cut| Orbit { cut, size: 1 };
        match (self.cyclic, self.has_holes) {
            (false, _) => vec![alone(self.empty_cut())],
            (true, false) => self.strip.orbits(&self.terrain.sets[0]),
            (true, true) => self.terrain.sets[0].cuts().into_iter().map(alone).collect(),
        }
    }

    pub(super) fn start_estimate(&self) -> f64 {
        match (self.cyclic, self.has_holes) {
            (false, _) => 1.0,
            (true, false) => self.strip.orbit_estimate(self.states()),
            (true, true) => self.states(),
        }
    }
}
