//! The counts for a range of lengths of one side, in one pass where that is cheaper.
//!
//! A sweep down the tallest board passes every shorter one, and a recurrence gives one term after another. So a pass
//! takes about as long as its tallest board, where counting the boards one by one takes the sum of their times.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::cost::{INNER_PAIRS, NOTHING_EXTRA};
use super::{Board, Emit, PieceRange, Table};
use crate::methods::Job;
use crate::methods::recurrence::RecurrenceJob;
use crate::methods::sweep::{Heights, Sweep};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::plan::Planner;
use crate::problem::{Method, Pieces, Result, Span};
use crate::runtime::{Context, Cost, Meter};

/// A column of a table: the boards that have one side `fixed`, and each of the `lengths` for the other.
#[derive(Clone)]
pub(super) struct Column<'a> {
    pub table: &'a Table,
    pub fixed: BigUint,
    pub lengths: Span,
    /// Whether the lengths are widths. Otherwise they are heights.
    pub transposed: bool,
}

/// A way to count all the boards.
pub(super) struct ColumnPass {
    /// The lengths that one pass counts, and that pass. The other lengths are counted one by one.
    together: Option<(SharedLengths, SharedPass)>,
    pub cost: Cost,
}

/// The lengths that one pass can count, and one instance for them all.
#[derive(Clone)]
struct SharedLengths {
    lengths: Span,
    /// The instance of the tallest board.
    instance: Instance,
    /// The instance's height for each length. The two differ if a cell of the instance is a block of the board's.
    heights: Span,
    /// The lengths that are left.
    others: Vec<Span>,
}

enum SharedPass {
    Recurrence(Box<RecurrenceJob>),
    /// Each sweep gives the next block of lengths.
    Sweeps(Vec<Sweep>),
}

impl Column<'_> {
    fn board(&self, length: BigUint) -> Board {
        let (width, height) = if self.transposed { (length, self.fixed.clone()) } else { (self.fixed.clone(), length) };
        self.table.boards.in_grid(width, height)
    }

    fn apart_cost(&self, lengths: &Span, planner: &Planner) -> Result<Cost> {
        let samples = lengths.samples(INNER_PAIRS).into_iter().map(|(length, weight)| (self.board(length), weight));
        self.table.sampled_cost(samples.collect(), planner, NOTHING_EXTRA)
    }

    pub fn plan(&self, planner: &Planner) -> Result<ColumnPass> {
        let apart = self.apart_cost(&self.lengths, planner).map(|cost| ColumnPass { together: None, cost });
        let choices = [self.in_blocks(), self.in_cells()].into_iter().flatten();
        let together: Vec<_> = choices.filter_map(|shared| self.passes(&shared, planner)).flatten().collect();
        if together.is_empty() {
            return apart;
        }
        Ok(planner.resources().best(apart.into_iter().chain(together), |pass| pass.cost).expect("there is a pass"))
    }

    /// The instance that has this length as its height, if one pass can take it and those before it.
    fn instance(&self, length: &BigUint) -> Option<Instance> {
        let mut query = self.table.query(&self.board(length.clone())).ok()?;
        if let Some(least) = self.table.moving_k(&self.board(self.lengths.first.clone())) {
            query = query.starting_from(&least).ok()?;
        }
        if query.needs_lines() {
            return None;
        }
        let instance = query.instance;
        let too_many =
            matches!(instance.selection, Selection::Coefficients { high, .. } if instance.most_pieces() < high.into());
        let is_trivial = self.fixed.is_zero() || too_many || instance.modulus.as_ref().is_some_and(One::is_one);
        (instance.holes.is_empty() && !is_trivial)
            .then(|| if self.transposed { instance.transposed() } else { instance })
    }

    /// The lengths that a pass over the board's own cells can count.
    fn in_cells(&self) -> Option<SharedLengths> {
        // A side of 0 has no rows, and a wrapped side of 1 is open.
        let (short, lengths) = self.lengths.split(&2u32.into());
        let lengths = lengths.filter(|lengths| lengths.first < lengths.last)?;
        let instance = self.instance(&lengths.last)?;
        Some(SharedLengths { heights: lengths.clone(), lengths, instance, others: Vec::from_iter(short) })
    }

    /// The lengths that a pass over square blocks of cells can count: the multiples of the block's side. The fullest
    /// arrangements of some pieces, such as kings, have one piece in each block.
    fn in_blocks(&self) -> Option<SharedLengths> {
        let SharedLengths { lengths, instance, mut others, .. } = self.in_cells()?;
        let side = BigUint::from(instance.model.facts.packing()?.block_side);
        let step = lengths.step.lcm(&side);
        let classes = lengths.classes(step.clone());
        let (mut covered, rest): (Vec<_>, Vec<_>) = classes.partition(|class| class.first.is_multiple_of(&side));
        others.extend(rest);
        let lengths = covered.pop().filter(|lengths| lengths.first < lengths.last)?;
        let instance = instance.with_height(lengths.last.clone()).in_blocks()?;
        let heights = Span { first: &lengths.first / &side, step: step / &side, last: &lengths.last / &side };
        Some(SharedLengths { lengths, instance, heights, others })
    }

    fn passes(&self, shared: &SharedLengths, planner: &Planner) -> Option<Vec<ColumnPass>> {
        let SharedLengths { instance, heights, others, .. } = shared;
        let meter = planner.meter();
        let recurrence = (planner.allows(Method::Recurrence) && instance.selection == Selection::Total).then(|| {
            let recurrence = RecurrenceJob::new(instance, planner.resources(), &planner.cache, &meter).ok()?;
            Some((recurrence.stream_cost(&heights.step, heights.size()), SharedPass::Recurrence(Box::new(recurrence))))
        });
        let sweeps = planner.allows(Method::Sweep).then(|| {
            let sweeps = sweeps(instance, heights, planner, &meter)?;
            Some((sweeps.iter().fold(Cost::default(), |sum, sweep| sum.then(sweep.cost())), SharedPass::Sweeps(sweeps)))
        });
        let mut apart = Cost::default();
        for lengths in others {
            apart = apart.then(self.apart_cost(lengths, planner).ok()?);
        }
        let printing = planner.printing(&self.table.query(&self.board(shared.lengths.last.clone())).ok()?);
        // On average a count has half the digits of the last.
        let per_board = printing.work / 2.0 + self.table.writing_work(instance);
        let printing = Cost { work: per_board * heights.size(), ..printing };
        let passes = [recurrence, sweeps].into_iter().flatten().flatten().map(|(cost, together)| ColumnPass {
            together: Some((shared.clone(), together)),
            cost: apart.then(cost + printing),
        });
        Some(passes.filter(|pass| pass.cost.seconds().is_finite()).collect())
    }

    pub fn run(&self, pass: &ColumnPass, planner: &Planner, emit: Emit, context: Context) -> Result<()> {
        let count_apart = |length, emit: Emit| self.table.count_board(&self.board(length), planner, emit, context);
        let mut waiting = self.lengths.iter().peekable();
        if let Some((shared, together)) = &pass.together {
            while let Some(length) = waiting.next_if(|length| *length < shared.lengths.first) {
                count_apart(length, emit)?;
            }
            let mut hand_over = |length: BigUint, window, method| {
                // `take_while` also drops the length itself from those that wait.
                waiting.by_ref().take_while(|next| *next < length).try_for_each(|next| count_apart(next, emit))?;
                let board = self.board(length);
                let answer = self.answer(&board, shared, window)?;
                context.exempt(|_| self.table.emit_board(&board, answer, Some(method), emit))
            };
            together.run(shared, pass.cost, &mut hand_over, context)?;
        }
        waiting.try_for_each(|length| count_apart(length, emit))
    }

    /// A board's answer, from its window in a pass.
    fn answer(
        &self,
        board: &Board,
        shared: &SharedLengths,
        mut window: CoefficientWindow,
    ) -> Result<CoefficientWindow> {
        let ends_at_the_most = matches!(self.table.template.pieces, Pieces::Each | Pieces::Max | Pieces::BelowMax(_))
            || matches!(self.table.ks, Some(PieceRange::NearMax(_)));
        if !ends_at_the_most {
            return Ok(window);
        }
        let query = self.table.query(board)?;
        if shared.heights != shared.lengths {
            window.first = query.instance.most_pieces();
        }
        // The pass may have used another modulus than the problem's, to learn how many pieces fit.
        Ok(query.finish(window))
    }
}

impl SharedPass {
    /// Hands over each of the shared's lengths in order, with its window.
    fn run(
        &self,
        shared: &SharedLengths,
        cost: Cost,
        hand_over: &mut dyn FnMut(BigUint, CoefficientWindow, Method) -> Result<()>,
        context: Context,
    ) -> Result<()> {
        let heights = &shared.heights;
        let mut lengths = shared.lengths.iter();
        match self {
            Self::Recurrence(recurrence) => {
                let finding = recurrence.shared_work();
                let line = context.share((cost.work - finding).seconds() / heights.size());
                let mut emit = |count| {
                    let Some(length) = lengths.next() else { return Ok(false) };
                    let more = length < shared.lengths.last;
                    hand_over(length, CoefficientWindow::total(count), Method::Recurrence)?;
                    line.done().map(|()| more)
                };
                recurrence.stream((&heights.first, &heights.step), &mut emit, context.share(finding.seconds()))
            }
            Self::Sweeps(sweeps) => sweeps.iter().try_for_each(|sweep| {
                let windows = sweep.windows(context.share(sweep.cost().seconds()))?;
                (windows.into_iter().zip(&mut lengths))
                    .try_for_each(|(window, length)| hand_over(length, window, Method::Sweep))
            }),
        }
    }
}

/// The sweeps that together count these heights, the lowest first.
///
/// A sweep hands over its counts only at its end, and holds them until then. So that the first lines come early, a long
/// sweep is preceded by one that goes a quarter as far. No sweep takes more heights than fit in a few megabytes.
fn sweeps(instance: &Instance, lengths: &Span, planner: &Planner, meter: &Meter) -> Option<Vec<Sweep>> {
    /// A sweep of more seconds than this is a long one.
    const LONGEST_WAIT: f64 = 0.5;
    const MOST_SWEEPS: usize = 200;
    /// The memory for the counts of one sweep, unless that holds fewer than `LEAST_HEIGHTS`.
    const HELD_BYTES: f64 = 8e6;
    const LEAST_HEIGHTS: f64 = 16.0;
    /// The memory of a count, apart from its digits.
    const COUNT_BYTES: f64 = 64.0;
    let bytes_per_height = instance.answer_length() * (instance.answer_bits() / 8.0 + COUNT_BYTES);
    let most_heights = (HELD_BYTES / bytes_per_height).max(LEAST_HEIGHTS) as u64;
    let first = lengths.first.to_u64()?;
    let step = lengths.step.to_u64()?;
    let mut left = lengths.count().to_u64()?;
    let mut sweeps = Vec::new();
    // If this sum does not overflow, none of those below does.
    lengths.last.to_u64()?.checked_add(step)?;
    while left > 0 && sweeps.len() < MOST_SWEEPS {
        let from = |start: u64| {
            let heights = Heights { first: first + start * step, step, last: first + (left - 1) * step };
            Sweep::new(instance, heights, planner.resources(), meter).ok()
        };
        let mut start = left.saturating_sub(most_heights);
        let quarter = ((first + left * step) / 4).saturating_sub(first) / step;
        if quarter > start && from(start)?.cost().seconds() > LONGEST_WAIT {
            start = quarter;
        }
        sweeps.push(from(start)?);
        left = start;
    }
    sweeps.reverse();
    (left == 0).then_some(sweeps)
}
