//! The counts for a range of lengths of one side, in one pass where that is cheaper.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::cost::{INNER_PAIRS, NOTHING_EXTRA};
use super::{Emit, Span, Table};
use crate::context::Context;
use crate::error::Result;
use crate::method::recurrence::Recurrence;
use crate::method::sweep::Sweep;
use crate::method::{Cost, Job};
use crate::model::{Grade, Tally, Task};
use crate::plan::Planner;
use crate::problem::{Method, Pieces};
use crate::sweep::Heights;

/// The boards that share one side.
pub(super) struct Column<'a> {
    pub table: &'a Table,
    pub fixed: BigUint,
    pub lengths: Span,
    /// The lengths are widths.
    pub transposed: bool,
}

/// A way to count the boards from some length on.
pub(super) struct Pass {
    /// The lengths before it, which are counted one by one.
    apart: Option<Span>,
    together: Option<(Span, Together)>,
    pub cost: Cost,
}

enum Together {
    Recurrence(Box<Recurrence>),
    /// Each sweep gives the next block of lengths.
    Sweeps(Vec<Sweep>),
}

impl Column<'_> {
    fn board(&self, length: BigUint) -> (BigUint, BigUint) {
        if self.transposed { (length, self.fixed.clone()) } else { (self.fixed.clone(), length) }
    }

    fn apart_cost(&self, lengths: &Span, planner: &Planner) -> Result<Cost> {
        let samples = lengths.samples(INNER_PAIRS).into_iter().map(|(length, weight)| (self.board(length), weight));
        self.table.sampled_cost(samples.collect(), planner, NOTHING_EXTRA)
    }

    pub fn plan(&self, planner: &Planner) -> Result<Pass> {
        let apart = self.apart_cost(&self.lengths, planner).map(|cost| Pass {
            apart: Some(self.lengths.clone()),
            together: None,
            cost,
        });
        let together = self.passes(planner).unwrap_or_default();
        if together.is_empty() {
            return apart;
        }
        Ok(planner.resources().best(apart.into_iter().chain(together), |pass| pass.cost).expect("there is a pass"))
    }

    fn passes(&self, planner: &Planner) -> Option<Vec<Pass>> {
        // A side of 0 has no rows, and a wrapped side of 1 is open.
        let (apart, lengths) = self.lengths.split(&2u32.into());
        let lengths = lengths.filter(|lengths| lengths.first < lengths.last)?;
        let question = self.table.question(self.board(lengths.last.clone())).ok()?;
        let task = if self.transposed { question.task.transposed() } else { question.task };
        let too_many = matches!(task.grade, Grade::Coefficients { high, .. } if task.most_pieces() < high.into());
        if !task.holes.is_empty() || self.fixed.is_zero() || too_many || task.modulus.as_ref().is_some_and(One::is_one)
        {
            return None;
        }
        let recurrence = planner.allows(Method::Recurrence).then(|| {
            let recurrence = Recurrence::new(&task, planner.resources(), &planner.cache).ok()?;
            Some((recurrence.stream_cost(&lengths.step, lengths.size()), Together::Recurrence(Box::new(recurrence))))
        });
        let sweeps = planner.allows(Method::Sweep).then(|| {
            let sweeps = sweeps(&task, &lengths, planner)?;
            Some((sweeps.iter().fold(Cost::default(), |sum, sweep| sum.then(sweep.cost())), Together::Sweeps(sweeps)))
        });
        let before = apart.as_ref().map_or(Ok(Cost::default()), |apart| self.apart_cost(apart, planner)).ok()?;
        let printing = planner.printing(&task);
        // On average a count has half the digits of the last.
        let per_board = printing.seconds / 2.0 + self.table.writing_seconds(&task);
        let printing = Cost { seconds: per_board * lengths.size(), ..printing };
        let passes = [recurrence, sweeps].into_iter().flatten().flatten().map(|(cost, together)| Pass {
            apart: apart.clone(),
            together: Some((lengths.clone(), together)),
            cost: before.then(cost + printing),
        });
        Some(passes.filter(|pass| pass.cost.seconds.is_finite()).collect())
    }

    pub fn run(&self, pass: &Pass, planner: &Planner, emit: Emit, context: Context) -> Result<()> {
        for length in pass.apart.iter().flat_map(Span::iter) {
            self.table.count_board(self.board(length), planner, emit, context)?;
        }
        let Some((span, together)) = &pass.together else { return Ok(()) };
        let mut lengths = span.iter();
        let mut hand_over = |length, mut tally: Tally, method| {
            let board = self.board(length);
            if matches!(self.table.template.pieces, Pieces::Each | Pieces::Max | Pieces::BelowMax(_)) {
                // They may have been counted by another modulus, to learn how many pieces fit.
                tally = self.table.question(board.clone())?.finish(tally);
            }
            context.exempt(|_| self.table.emit_board(board, &tally, Some(method), emit))
        };
        match together {
            Together::Recurrence(recurrence) => {
                let finding = recurrence.shared_seconds();
                let line = context.share((pass.cost.seconds - finding) / span.size());
                let mut emit = |count| {
                    let Some(length) = lengths.next() else { return Ok(false) };
                    let more = length < span.last;
                    hand_over(length, Tally::total(count), Method::Recurrence)?;
                    line.done().map(|()| more)
                };
                recurrence.stream((&span.first, &span.step), &mut emit, context.share(finding))
            }
            Together::Sweeps(sweeps) => sweeps.iter().try_for_each(|sweep| {
                let tallies = sweep.tallies(context.share(sweep.cost().seconds))?;
                (tallies.into_iter().zip(&mut lengths))
                    .try_for_each(|(tally, length)| hand_over(length, tally, Method::Sweep))
            }),
        }
    }
}

/// A sweep hands over all its counts at its end. So a long one is preceded by one that goes a
/// quarter as far, for early lines, and none takes more heights than fit in a few megabytes.
fn sweeps(task: &Task, lengths: &Span, planner: &Planner) -> Option<Vec<Sweep>> {
    const PATIENCE: f64 = 0.5;
    const MOST_SWEEPS: usize = 200;
    let most_heights = (8e6 / (task.answer_length() * (task.answer_bits() / 8.0 + 64.0))).max(16.0) as u64;
    let (first, step) = (lengths.first.to_u64()?, lengths.step.to_u64()?);
    let (mut left, mut sweeps) = (lengths.count().to_u64()?, Vec::new());
    // No sum below passes this one.
    lengths.last.to_u64()?.checked_add(step)?;
    while left > 0 && sweeps.len() < MOST_SWEEPS {
        let from = |start: u64| {
            Sweep::new(task, Heights { first: first + start * step, step, count: left - start }, planner.resources())
                .ok()
        };
        let mut start = left.saturating_sub(most_heights);
        let quarter = ((first + left * step) / 4).saturating_sub(first) / step;
        if quarter > start && from(start)?.cost().seconds > PATIENCE {
            start = quarter;
        }
        sweeps.push(from(start)?);
        left = start;
    }
    sweeps.reverse();
    (left == 0).then_some(sweeps)
}
