//! One row of a strip, compiled to be taken again and again, in any ring whose entries are words.

use super::course::{Course, Heights};
use super::engine::{Engine, useful_threads};
use super::walk::{Itinerary, Walk};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa, LaneRing, Word};
use crate::model::{Direction, Task};
use crate::states::{Budget, TooLarge};

/// It holds the vector that the row is applied to.
pub(super) struct RepeatedRow<'a> {
    pub itinerary: Itinerary<'a>,
    pub vector: Buffer,
    pub context: Context<'a>,
    engine: Engine,
}

impl Course {
    /// A course on the cuts that lie on a walk from the empty one back to it. It has a row for each direction.
    pub fn repeating(task: &Task, budget: &Budget) -> Result<Self, TooLarge> {
        Self::new(task, false, Heights { first: 0, step: 1, count: 3 }, budget)
    }

    /// The entries of a vector of words on those cuts.
    pub fn padded_states(&self) -> f64 {
        (self.layout(0, u64::LANES).lines() * u64::LANES) as f64
    }
}

impl<'a> RepeatedRow<'a> {
    /// The course must be [`Course::repeating`]. Only a meeting walk can go up.
    pub fn new(course: &'a Course, walk: Walk, isa: Isa, context: Context<'a>) -> Result<Self> {
        let itinerary = Itinerary::compile(course, walk, u64::LANES, context)?;
        let lines = itinerary.most_lines();
        let context = context.with_threads(useful_threads(lines, context.threads()));
        let engine = itinerary.engine(isa, context.threads())?;
        Ok(Self { itinerary, vector: Buffer::zeroed(lines)?, context, engine })
    }

    pub fn course(&self) -> &'a Course {
        self.itinerary.course
    }

    /// Of the vector, with its padding. No row reads that, and each leaves zeros there.
    pub fn entries(&self) -> usize {
        self.itinerary.most_lines() * u64::LANES
    }

    /// Fails if the work was cancelled.
    pub fn apply(&mut self, direction: Direction, ring: &impl LaneRing<Word = u64>) -> Result<()> {
        let Itinerary { schedule, steps, .. } = &self.itinerary;
        let repeats = if direction == Direction::Down { &schedule.down } else { &schedule.up };
        self.engine.apply(&steps[repeats[0].step], ring, &mut self.vector, self.context);
        self.context.share(0.0).done()
    }
}
