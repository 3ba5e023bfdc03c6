//! How a schedule's steps are applied to two vectors, and how those give the counts.

use super::compile::step::Step;
use super::schedule::{CompiledSchedule, Walk};
use crate::model::Direction;
use crate::problem::Result;
use crate::runtime::Context;

/// One of a sweep's two vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Which {
    First,
    Second,
}

/// The two vectors of a sweep, whatever their entries are. The first starts at the top of the board.
pub(crate) trait Vectors {
    type Value;

    fn step(&mut self, vector: Which, step: &Step) -> Result<()>;
    /// Makes the second vector 1 for each state with which the board may end.
    fn mark_bottom(&mut self) -> Result<()>;
    /// Makes the second vector equal to the first.
    fn copy(&mut self, lines: usize) -> Result<()>;
    fn swap(&mut self);
    /// The inner product of the first vector and this one.
    fn dot(&self, other: Which, lines: usize) -> Self::Value;

    /// ⟨first, source · step⟩, leaving anything in the second vector. The source has up to this many lines.
    fn dot_across(&mut self, source: Which, lines: usize, step: &Step) -> Result<Self::Value> {
        if source == Which::First {
            self.copy(lines)?;
        }
        self.step(Which::Second, step)?;
        Ok(self.dot(Which::Second, step.lines))
    }
}

impl CompiledSchedule {
    /// The value for each height. That of a halved walk still lacks the weight of its start.
    pub fn walk<V: Vectors>(&self, vectors: &mut V, context: Context) -> Result<Vec<V::Value>> {
        let one_row = self.one_row(context);
        match self.schedule.walk {
            Walk::Halved => self.halved(vectors, one_row),
            Walk::Joined => Ok(vec![self.joined(vectors, one_row)?]),
            Walk::Downward | Walk::Meeting => self.in_full(vectors, one_row),
        }
    }

    fn in_full<V: Vectors>(&self, vectors: &mut V, one_row: Context) -> Result<Vec<V::Value>> {
        vectors.mark_bottom()?;
        let mut height = 0;
        for step in self.each_step(Direction::Up) {
            vectors.step(Which::Second, step)?;
            height += 1;
            one_row.done()?;
        }
        let heights = self.row_sequence.heights;
        let mut values =
            Vec::from_iter(heights.contains(height).then(|| vectors.dot(Which::Second, self.top().lines())));
        for step in self.each_step(Direction::Down) {
            vectors.step(Which::First, step)?;
            height += 1;
            values.extend(heights.contains(height).then(|| vectors.dot(Which::Second, step.lines)));
            one_row.done()?;
        }
        Ok(values)
    }

    fn joined<V: Vectors>(&self, vectors: &mut V, one_row: Context) -> Result<V::Value> {
        let gap = self.row_sequence.gap.as_ref().expect("a joined walk has a gap");
        let (mut lower_half, mut lower_lines) = (Which::First, self.top().lines());
        for (row, step) in (0..).zip(self.each_step(Direction::Down)) {
            if row == gap.lower_rows {
                vectors.copy(lower_lines)?;
                lower_half = Which::Second;
            } else {
                lower_lines = step.lines;
            }
            vectors.step(Which::First, step)?;
            one_row.done()?;
        }
        let value = vectors.dot_across(lower_half, lower_lines, self.first_step(Direction::Up))?;
        one_row.done().map(|()| value)
    }

    fn halved<V: Vectors>(&self, vectors: &mut V, one_row: Context) -> Result<Vec<V::Value>> {
        let row_sequence = &self.row_sequence;
        let lines = self.top().lines();
        let [whole_row, symmetric_part] = [Direction::Down, Direction::Up].map(|direction| self.first_step(direction));
        let is_wanted = |length: u64| {
            length.checked_sub(row_sequence.closing_rows()).is_some_and(|height| row_sequence.heights.contains(height))
        };

        let mut values = Vec::from_iter(is_wanted(0).then(|| vectors.dot(Which::First, lines)));
        // Each round starts from u(length / 2), and gives the closed walks of one and two rows more.
        for length in (0..row_sequence.closed_length()).step_by(2) {
            one_row.done()?;
            if length + 1 == row_sequence.closed_length() {
                values.push(vectors.dot_across(Which::First, lines, symmetric_part)?);
                break;
            }
            let (wants_odd, wants_even) = (is_wanted(length + 1), is_wanted(length + 2));
            if wants_odd || wants_even && row_sequence.weighting.has_powers {
                vectors.copy(lines)?;
                vectors.step(Which::Second, symmetric_part)?;
            }
            values.extend(wants_odd.then(|| vectors.dot(Which::Second, lines)));
            if wants_odd && !row_sequence.weighting.has_powers {
                // Without weights, the symmetric part is the whole row.
                vectors.swap();
            } else {
                vectors.step(Which::First, whole_row)?;
            }
            let partner = if row_sequence.weighting.has_powers { Which::Second } else { Which::First };
            values.extend(wants_even.then(|| vectors.dot(partner, lines)));
        }
        Ok(values)
    }
}
