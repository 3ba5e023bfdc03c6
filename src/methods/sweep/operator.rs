//! The row operator: the transfer matrix as something that multiplies vectors. Every use of the sweep goes through it,
//! whatever its vectors hold.

use std::sync::Arc;

use super::compile::step::Step;
use super::engine::{StepRunner, useful_threads};
use super::layout::Layout;
use super::row_sequence::RowSequence;
use super::schedule::{CompiledSchedule, Walk};
use crate::arith::kernel::{Buffer, DotRing, LaneRing, LineOf, Word};
use crate::model::states::State;
use crate::model::{Direction, Ending};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// Compiled rows, with the scratch memory that applying them takes. Several operators may share the compiled rows.
pub(crate) struct RowOperator {
    pub compiled: Arc<CompiledSchedule>,
    pub isa: Isa,
    runner: StepRunner,
    threads: usize,
}

impl RowOperator {
    /// An operator that takes as many of these threads as pay for its vectors.
    pub fn new(compiled: &Arc<CompiledSchedule>, isa: Isa, threads: usize) -> Result<Self> {
        let threads = useful_threads(compiled.most_lines(), threads);
        let runner = StepRunner::new(
            &compiled.steps,
            &compiled.row_sequence.state_sets.stages,
            compiled.top().per_line,
            isa,
            threads,
        )?;
        Ok(Self { compiled: compiled.clone(), isa, runner, threads })
    }

    /// Compiles a row sequence for single vectors of these words.
    pub fn compile<W: Word>(row_sequence: &RowSequence, walk: Walk, isa: Isa, context: Context) -> Result<Self> {
        Self::new(&CompiledSchedule::new(row_sequence, walk, W::LANES, context)?, isa, context.threads())
    }

    pub fn row_sequence(&self) -> &RowSequence {
        &self.compiled.row_sequence
    }

    /// The context with no more threads than pay for this operator's vectors.
    pub fn limit<'c>(&self, context: Context<'c>) -> Context<'c> {
        context.with_threads(self.threads)
    }

    /// The entries of a vector, with its padding. No row reads the padding, and each leaves zeros there.
    pub fn entries(&self) -> usize {
        self.compiled.most_lines() * self.compiled.top().per_line
    }

    /// A vector of zeros that has room for any set of states.
    pub fn zeros(&self) -> Result<Buffer> {
        Buffer::zeroed(self.compiled.most_lines())
    }

    /// The vector of words that is 1 for the empty state at the top of the board, and 0 for the rest.
    pub fn unit<W: Word>(&self) -> Result<Buffer> {
        let mut vector = self.zeros()?;
        self.mark_top::<W>(&mut vector, &[&self.row_sequence().empty_state()], W::line(|_| W::one()));
        Ok(vector)
    }

    /// The vector of words that is 1 for each state with which an open board may end.
    pub fn boundary<W: Word>(&self) -> Result<Buffer> {
        let mut vector = self.zeros()?;
        self.mark_bottom::<W>(&mut vector, &[&self.row_sequence().empty_state()], W::line(|_| W::one()));
        Ok(vector)
    }

    /// Turns a vector of zeros into a unit vector for each start. Each start has a lane, or else there is one start.
    pub fn mark_top<W: Word>(&self, vector: &mut Buffer, starts: &[&State], one: W::Line) {
        mark::<W>(vector, self.compiled.top(), starts, one);
    }

    /// Turns a vector of zeros into `one` at each state with which a walk from each start may end.
    pub fn mark_bottom<W: Word>(&self, vector: &mut Buffer, starts: &[&State], one: W::Line) {
        let bottom = self.compiled.bottom();
        if self.row_sequence().cyclic || self.row_sequence().strip.ending() == Ending::Empty {
            mark::<W>(vector, bottom, starts, one);
        } else {
            // No step reads the padding, and the vector from the top has zeros there.
            vector.view_mut()[..bottom.lines()].fill(one);
        }
    }

    /// Multiplies the vector by one row, in place.
    pub fn apply<R: LaneRing>(&mut self, step: &Step, ring: &R, vector: &mut Buffer, context: Context) {
        self.runner.apply(step, ring, vector, context.with_threads(self.threads));
    }

    /// Multiplies the vector by the one row of a [repeating](RowSequence::repeating) row sequence, or going up by its
    /// transpose. It fails if the work was cancelled.
    pub fn repeat<R: LaneRing>(
        &mut self,
        direction: Direction,
        ring: &R,
        vector: &mut Buffer,
        context: Context,
    ) -> Result<()> {
        self.runner.apply(self.compiled.first_step(direction), ring, vector, context.with_threads(self.threads));
        context.check()
    }

    /// The inner product of the first lines of two vectors, within each lane.
    pub fn dot<R: DotRing>(&self, ring: &R, vectors: [&Buffer; 2], lines: usize, context: Context) -> LineOf<R> {
        let [a, b] = vectors.map(|vector| vector.view::<LineOf<R>>());
        let sums = self.limit(context).map(lines.div_ceil(R::DOT_LINES), |chunk| {
            let range = chunk * R::DOT_LINES..lines.min((chunk + 1) * R::DOT_LINES);
            self.isa.vectorize(
                #[inline(always)]
                || ring.dot(&a[range.clone()], &b[range]),
            )
        });
        sums.iter().fold(bytemuck::Zeroable::zeroed(), |total, sum| ring.add(&total, sum))
    }
}

fn mark<W: Word>(vector: &mut Buffer, layout: &Layout, starts: &[&State], one: W::Line) {
    let vectors_in_a_line = W::LANES / layout.per_line;
    for (lane, start) in starts.iter().enumerate() {
        // A board with no arrangement may have lost even its start.
        if let Some(position) = layout.position(start) {
            vector.view_mut()[position * vectors_in_a_line + lane] = one.as_ref()[lane];
        }
    }
}
