//! A course's rows one at a time, for work that keeps the vectors between them.

use std::sync::Arc;

use super::course::{Course, Passage};
use super::engine::{Engine, useful_threads};
use super::layout::Layout;
use super::planes::usable_digit_bits;
use super::step::Step;
use super::walk::{Itinerary, Walk};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa, Word, Wrapping};
use crate::model::{Direction, Holes};
use crate::states::{Diagram, Node};

/// Consecutive rows that are alike.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    /// The row after its last, counted from 0.
    pub end: usize,
    pub holes: Holes,
    /// The numbers of the sets of cuts above and below each of its rows.
    pub above: usize,
    pub below: usize,
}

/// A set of cuts, and the room that a vector has for each block of them.
pub(crate) struct Blocks(Layout);

impl Blocks {
    pub fn diagram(&self) -> Arc<Diagram> {
        self.0.diagram.clone()
    }

    pub fn entries(&self, column: usize, node: Node) -> usize {
        self.0.entries(column, node)
    }
}

/// How much a row's descent does, for each cut.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Breadth {
    /// The entries of all slices between two columns.
    pub slices: f64,
    /// In each column.
    pub additions: f64,
    /// Of the whole product, not for each cut.
    pub edges: f64,
}

impl Course {
    /// From the top down.
    pub fn bands(&self) -> Vec<Band> {
        let mut end = 0;
        let band = |passage: &Passage| {
            end += passage.rows as usize;
            Band { end, holes: passage.holes.clone(), above: passage.above, below: passage.below }
        };
        self.passages.iter().map(band).collect()
    }

    /// The number of cuts in each set.
    pub fn set_sizes(&self) -> &[f64] {
        &self.terrain.sizes
    }

    /// For each set. [`Rows`] needs them padded to whole lines.
    pub fn blocks(&self, for_rows: bool) -> impl Iterator<Item = Blocks> {
        let per_line = if for_rows { u64::LANES } else { 1 };
        (0..self.terrain.sets.len()).map(move |set| Blocks(self.layout(set, per_line)))
    }

    /// That of the widest row, in its worse direction.
    pub fn breadth(&self) -> Breadth {
        let [down, up] = &self.terrain.surveys;
        Breadth {
            slices: down.slices.max(up.slices),
            additions: down.additions.max(up.additions),
            edges: down.edges.max(up.edges),
        }
    }
}

/// Every row of a course, compiled for one direction. The course must suit planes, and not be graded.
pub(crate) struct Rows {
    steps: Vec<Step>,
    /// From the top down: the row at which a step's turn ends, and that step.
    turns: Vec<(usize, usize)>,
    engine: Engine,
    ring: Wrapping,
    /// A plane has this many lines, whatever its set.
    pub lines: usize,
    /// If a plane's entries are below 2^this, those that a row makes of them are below 2^63.
    pub digit_bits: u32,
}

impl Rows {
    pub fn compile(course: &Course, direction: Direction, isa: Isa, context: Context) -> Result<Self> {
        let climbed_rows = if direction == Direction::Up { course.heights.last() } else { 0 };
        let course = Course { climbed_rows, ..course.clone() };
        let itinerary = Itinerary::compile(&course, Walk::Downward, u64::LANES, context)?;
        let (schedule, lines) = (&itinerary.schedule, itinerary.most_lines());
        let (mut turns, mut end) = (Vec::new(), 0);
        for repeat in schedule.down.iter().chain(schedule.up.iter().rev()) {
            end += repeat.times as usize;
            turns.push((end, repeat.step));
        }
        Ok(Self {
            turns,
            engine: itinerary.engine(isa, useful_threads(lines, context.threads()))?,
            ring: Wrapping(course.wrapping_table()),
            lines,
            digit_bits: usable_digit_bits(&itinerary)?,
            steps: itinerary.steps,
        })
    }

    /// Takes a plane across a row, in place.
    pub fn cross(&mut self, row: usize, plane: &mut Buffer, context: Context) {
        let (_, step) = self.turns[self.turns.partition_point(|&(end, _)| end <= row)];
        self.engine.apply(&self.steps[step], &self.ring, plane, context);
    }
}
