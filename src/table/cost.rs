//! The cost of a whole table, from a few boards that stand for the rest.

use std::sync::Arc;

use num_bigint::BigUint;

use super::boards::last_diagonal;
use super::{Board, Boards, Column, Table};
use crate::arith::huge;
use crate::methods::PLANNED_HOLE;
use crate::model::Instance;
use crate::plan::{Candidate, Planner, Query};
use crate::problem::{Advice, Error, Result, Span};
use crate::runtime::{Cost, MeterTotal, Work, work};

/// A board, and how many boards it stands for.
pub(super) type Sample = (Board, f64);

/// The cost of whatever else is done with a board's count.
type ExtraCost<'a> = &'a dyn Fn(&Query, &Candidate) -> Result<Cost>;

pub(super) const NOTHING_EXTRA: ExtraCost = &|_, _| Ok(Cost::default());

/// How many pairs of neighbouring boards are sampled along a table's only range, along the outer of its two ranges, and
/// along the inner.
const ONLY_PAIRS: u32 = 16;
const OUTER_PAIRS: u32 = 8;
pub(super) const INNER_PAIRS: u32 = 12;

impl Table {
    pub fn cost(&self, planner: &Planner) -> Result<Cost> {
        self.validate_smallest_board()?;
        let Some((sides, first)) = self.columns() else {
            return self.sampled_cost(self.samples(), planner, NOTHING_EXTRA);
        };
        let mut sum = SampledCost::new(planner, self.advice());
        for (fixed, weight) in sides.samples(OUTER_PAIRS) {
            sum.add(Column { fixed, ..first.clone() }.plan(&sum.planner)?.cost.times(weight))?;
        }
        Ok(sum.cost)
    }

    pub fn admitted_cost(&self, planner: &Planner) -> Result<Cost> {
        self.admit(self.cost(planner), "the whole range", planner)
    }

    /// Refuses a table whose boards are counted one by one, and checked at this cost, past a limit.
    pub fn admit_with_checks(&self, planner: &Planner, checking: ExtraCost) -> Result<()> {
        self.validate_smallest_board()?;
        let cost = self.sampled_cost(self.samples(), planner, checking)?;
        self.admit(Ok(cost), "the whole range, with its checks,", planner).map(drop)
    }

    /// The samples may miss the smallest board, which is the likeliest to be invalid: a hole may lie outside it.
    fn validate_smallest_board(&self) -> Result<()> {
        let [smallest, _] = self.boards.corners();
        self.query(&smallest).map(drop)
    }

    fn admit(&self, cost: Result<Cost>, what: &str, planner: &Planner) -> Result<Cost> {
        let admitted = cost.and_then(|cost| planner.admit(what, cost, self.advice()).map(|()| cost));
        if matches!(admitted, Err(Error::Limit(_))) && !matches!(self.boards, Boards::Antidiagonals(..)) {
            // If the largest board alone is too much, its refusal says more about what would help.
            let [_, largest] = self.boards.corners();
            planner.choose(&self.query(&largest)?)?;
        }
        admitted
    }

    /// A planner for the memory that is left once all lines are held, unless those are too many.
    pub(super) fn beside_its_lines(&self, planner: &Planner) -> Result<Planner> {
        /// The memory of a line, apart from its digits. It leaves room for a growing list, and for a copy in Python.
        const LINE_BYTES: f64 = 600.0;
        let mut held = Cost::default();
        for (board, boards) in self.samples() {
            let query = self.query(&board)?;
            let digits = query.answer_length() * query.answer_bits() / 4.0;
            let digits = if query.shortcut().is_some_and(|known| known.is_zero()) { 0.0 } else { digits };
            let powers = query.answer_length() / query.instance.answer_length();
            held.bytes += boards * (digits + self.lines(&query.instance) * powers * LINE_BYTES);
        }
        let planner = planner.settled();
        planner.admit("holding the whole table", held, self.advice())?;
        Ok(Planner { max_bytes: planner.max_bytes.map(|bytes| bytes - held.bytes), ..planner })
    }

    fn advice(&self) -> &'static [Advice] {
        if self.template.modulus.is_some() {
            &[Advice::ShorterRange]
        } else {
            &[Advice::ShorterRange, Advice::ModulusIfLong]
        }
    }

    /// The boards that stand for the whole table, the largest first.
    fn samples(&self) -> Vec<Sample> {
        let mut samples = Vec::new();
        match &self.boards {
            Boards::Squares(sides) => {
                for (side, weight) in sides.samples_and_narrow(ONLY_PAIRS) {
                    samples.push((Board::new(side.clone(), side), weight));
                }
            }
            Boards::Family(family) => {
                for (n, weight) in family.ns.samples_and_narrow(ONLY_PAIRS) {
                    samples.push((family.board(n), weight));
                }
            }
            Boards::Grid(widths, heights) => {
                for (width, weight) in widths.samples_and_narrow(OUTER_PAIRS) {
                    for (height, share) in heights.samples_and_narrow(INNER_PAIRS) {
                        samples.push((Board::new(width.clone(), height), weight * share));
                    }
                }
            }
            Boards::Antidiagonals(widths, heights) => {
                let up_to = |last: BigUint| Span { last, ..Span::only(BigUint::ZERO) }.samples(INNER_PAIRS);
                for (sum, weight) in up_to(last_diagonal(widths, heights)) {
                    for (index, share) in up_to(sum.clone()) {
                        samples
                            .push((Board::new(widths.nth(index.clone()), heights.nth(&sum - index)), weight * share));
                    }
                }
            }
        }
        samples
    }

    /// The cost of counting boards one by one.
    pub(super) fn sampled_cost(&self, samples: Vec<Sample>, planner: &Planner, extra: ExtraCost) -> Result<Cost> {
        let mut sum = SampledCost::new(planner, self.advice());
        // Work that the cache keeps, such as a width's recurrence, is paid for once by all boards that share it. Two
        // samples are taken to share it if its amount is the same for both.
        let mut shared: Vec<(Work, f64)> = Vec::new();
        for (board, weight) in samples {
            let query = self.query(&board)?;
            let best = sum.planner.best(&query)?;
            sum.planning.add(planning_work(&query.instance));
            let counting = Cost { work: best.cost.work - best.job.shared_work(), ..best.cost };
            let around = planning_work(&query.instance) + self.writing_work(&query.instance);
            let board = counting.then(extra(&query, &best)?).then(Cost::from(around));
            sum.add(board.times(weight))?;
            match shared.iter_mut().find(|(work, _)| *work == best.job.shared_work()) {
                Some((_, times_paid)) => *times_paid = 1.0,
                None => shared.push((best.job.shared_work(), weight)),
            }
        }
        let shared: Work = shared.into_iter().map(|(work, times_paid)| work * times_paid).sum();
        Ok(sum.cost.then(shared.into()))
    }

    fn ks_on(&self, instance: &Instance) -> Option<Span> {
        self.ks.as_ref()?.span(&instance.most_pieces())
    }

    /// The number of a board's lines. A range of pieces has a line even for numbers that do not fit.
    fn lines(&self, instance: &Instance) -> f64 {
        self.ks_on(instance).as_ref().map_or(instance.answer_length(), Span::size)
    }

    /// The work of a board's lines, apart from the digits of its counts.
    pub(super) fn writing_work(&self, instance: &Instance) -> Work {
        let lines = self.lines(instance);
        let ks = self.ks_on(instance);
        let last_k = ks.as_ref().map(|ks| &ks.last);
        let labels =
            [&instance.width.length, &instance.height.length].into_iter().chain(last_k).chain(&instance.modulus);
        let long_labels = labels.map(BigUint::bits).filter(|&bits| bits > u64::from(u128::BITS));
        lines * (work::OUTPUT_LINE + long_labels.map(|bits| huge::decimal_work(bits as f64, 1)).sum::<Work>())
    }
}

pub(super) fn planning_work(instance: &Instance) -> Work {
    2.0 * work::SETUP + instance.holes.description_length() as f64 * PLANNED_HOLE
}

/// A running total of the samples' costs. Planning many samples can itself be slow. Once it is, the table is refused as
/// soon as the total is past a limit, without planning the other samples.
struct SampledCost {
    /// A planner whose meters all add to `planning`.
    planner: Planner,
    /// The work of planning so far.
    planning: Arc<MeterTotal>,
    advice: &'static [Advice],
    cost: Cost,
}

impl SampledCost {
    /// Planning is slow once it has taken this many seconds.
    const LONGEST_WAIT: f64 = 0.1;

    /// If the planner is that of another `SampledCost`, the two share one total of planning work.
    fn new(planner: &Planner, advice: &'static [Advice]) -> Self {
        let planning = planner.meter_total.clone().unwrap_or_default();
        let planner = Planner { meter_total: Some(planning.clone()), ..planner.clone() };
        Self { planner, planning, advice, cost: Cost::default() }
    }

    fn add(&mut self, cost: Cost) -> Result<()> {
        self.cost = self.cost.then(cost);
        if self.planning.seconds() < Self::LONGEST_WAIT {
            return Ok(());
        }
        self.planner.admit("a part of the range alone", self.cost, self.advice)
    }
}
