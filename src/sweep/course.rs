//! The rows that a sweep takes, and the set of cuts before and after each.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::layout::Layout;
use super::terrain::Terrain;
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
    /// Pieces have a weight other than 1.
    pub weighted: bool,
    /// One height only, if there are holes.
    pub heights: Heights,
    pub(super) has_holes: bool,
    pub(super) terrain: Arc<Terrain>,
    /// From the top down.
    pub(super) passages: Vec<Passage>,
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

    /// The task's own height is ignored, unless it has holes.
    pub fn new(task: &Task, weighted: bool, heights: Heights, budget: &Budget) -> Result<Self, TooLarge> {
        let (strip, cyclic, has_holes) = (Strip::of(task)?, task.height.wrapped, !task.holes.is_empty());
        let needs_one_set = cyclic || strip.automaton.is_symmetric || heights.count > 1 || heights.first == 0;
        let legs = if needs_one_set && !has_holes {
            vec![(Leg::Stretch, heights.last())]
        } else {
            Self::legs(task, heights.last())?
        };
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
        Ok(Self { strip, cyclic, weighted, heights, has_holes, terrain, passages })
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

    /// The same course for other heights. It must have been made for several.
    pub fn with_heights(&self, heights: Heights) -> Self {
        let passages = vec![Passage { rows: heights.last(), ..self.passages[0].clone() }];
        Self { heights, passages, ..self.clone() }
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
