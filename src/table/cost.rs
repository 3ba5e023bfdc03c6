//! The price of a whole table, from a few boards that stand for the rest.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::boards::last_diagonal;
use super::{Board, Boards, Column, Span, Table};
use crate::arith::huge;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Cost;
use crate::model::Task;
use crate::plan::{Candidate, Planner, Question};

/// A board, and how many boards it stands for.
pub(super) type Sample = (Board, f64);

/// The cost of whatever else is done with a board's count.
type Extra<'a> = &'a dyn Fn(&Question, &Candidate) -> Result<Cost>;

pub(super) const NOTHING_EXTRA: Extra = &|_, _| Ok(Cost::default());

/// How many pairs of neighbours are sampled along a range: the only one, the outer one, the inner one.
const ONLY_PAIRS: u32 = 16;
const OUTER_PAIRS: u32 = 8;
pub(super) const INNER_PAIRS: u32 = 12;

impl Table {
    pub fn cost(&self, planner: &Planner) -> Result<Cost> {
        let [smallest, _] = self.boards.corners();
        self.question(&smallest)?;
        let Some((sides, first)) = self.columns() else {
            return self.sampled_cost(self.samples(), planner, NOTHING_EXTRA);
        };
        let mut sum = Sum::new(planner, self.advice(planner));
        for (fixed, weight) in sides.samples(OUTER_PAIRS) {
            sum.add(Column { fixed, ..first.clone() }.plan(planner)?.cost.times(weight))?;
        }
        Ok(sum.cost)
    }

    pub fn admitted_cost(&self, planner: &Planner) -> Result<Cost> {
        self.admit(self.cost(planner), "the whole range", planner)
    }

    /// Refuses a table whose boards are counted one by one, and checked at this cost, past a limit.
    #[cfg(feature = "cli")]
    pub fn admit_with_checks(&self, planner: &Planner, checking: Extra) -> Result<()> {
        let [smallest, _] = self.boards.corners();
        self.question(&smallest)?;
        let cost = self.sampled_cost(self.samples(), planner, checking)?;
        self.admit(Ok(cost), "the whole range, with its checks,", planner).map(drop)
    }

    fn admit(&self, cost: Result<Cost>, what: &str, planner: &Planner) -> Result<Cost> {
        let admitted = cost.and_then(|cost| planner.admit(what, cost, self.advice(planner)).map(|()| cost));
        if matches!(admitted, Err(Error::Limit(_))) && !matches!(self.boards, Boards::Antidiagonals(..)) {
            // If the largest board alone is too much, its refusal says more about what would help.
            let [_, largest] = self.boards.corners();
            planner.choose(&self.question(&largest)?)?;
        }
        admitted
    }

    /// A planner for the memory that is left once all lines are held, unless those are too many.
    pub(super) fn beside_its_lines(&self, planner: &Planner) -> Result<Planner> {
        /// Apart from its digits. It leaves room for a growing list, and for a copy as Python's objects.
        const LINE_BYTES: f64 = 600.0;
        let mut held = Cost::default();
        for (board, boards) in self.samples() {
            let question = self.question(&board)?;
            let digits = question.task.answer_length() * question.answer_bits() / 4.0;
            let digits = if question.shortcut().is_some_and(|known| known.is_zero()) { 0.0 } else { digits };
            let powers = question.digit_bits().map_or(1.0, |_| question.task.most_counted_pieces() + 1.0);
            held.bytes += boards * (digits + self.lines(&question.task) * powers * LINE_BYTES);
        }
        let planner = planner.settled();
        planner.admit("holding the whole table", held, self.advice(&planner))?;
        Ok(Planner { max_bytes: planner.max_bytes.map(|bytes| bytes - held.bytes), ..planner })
    }

    fn advice(&self, planner: &Planner) -> &'static str {
        if self.template.modulus.is_some() {
            return "a shorter range";
        }
        let in_words = "a shorter range; a modulus, if the counts are long";
        planner.wording.pick(in_words, "a shorter range; --mod, if the counts are long")
    }

    /// The largest boards come first.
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
    pub(super) fn sampled_cost(&self, samples: Vec<Sample>, planner: &Planner, extra: Extra) -> Result<Cost> {
        let mut sum = Sum::new(planner, self.advice(planner));
        // What the cache saves is paid for once by the boards that share it. Those have the same price for it.
        let mut times_paid: BTreeMap<u64, f64> = BTreeMap::new();
        for (board, weight) in samples {
            let question = self.question(&board)?;
            let best = planner.best(&question).map_err(|unfit| planner.unfit(&question, unfit))?;
            let counting = Cost { seconds: best.cost.seconds - best.job.shared_seconds(), ..best.cost };
            let around = planning_seconds(&question.task) + self.writing_seconds(&question.task);
            let board = counting.then(extra(&question, &best)?).then(Cost { seconds: around, bytes: 0.0 });
            sum.add(board.times(weight))?;
            times_paid.entry(best.job.shared_seconds().to_bits()).and_modify(|times| *times = 1.0).or_insert(weight);
        }
        let shared = times_paid.into_iter().map(|(seconds, times)| f64::from_bits(seconds) * times).sum();
        Ok(sum.cost.then(Cost { seconds: shared, bytes: 0.0 }))
    }

    fn ks_on(&self, task: &Task) -> Option<Span> {
        self.ks.as_ref()?.span(&task.most_pieces())
    }

    /// A range of pieces has a line even for those that do not fit.
    fn lines(&self, task: &Task) -> f64 {
        self.ks_on(task).as_ref().map_or(task.answer_length(), Span::size)
    }

    /// The time of a board's lines, apart from the digits of its counts.
    pub(super) fn writing_seconds(&self, task: &Task) -> f64 {
        let (lines, ks) = (self.lines(task), self.ks_on(task));
        let last_k = ks.as_ref().map(|ks| &ks.last);
        let labels = [&task.width.length, &task.height.length].into_iter().chain(last_k).chain(&task.modulus);
        let long_labels = labels.map(BigUint::bits).filter(|&bits| bits > u64::from(u128::BITS));
        lines * (rates::LINE + long_labels.map(|bits| huge::decimal_seconds(bits as f64, 1)).sum::<f64>())
    }
}

pub(super) fn planning_seconds(task: &Task) -> f64 {
    rates::PLAN + task.holes.len() as f64 * rates::PLANNED_HOLE
}

/// A running total of samples. Planning must not become the work, so when it is slow, it ends with
/// a refusal as soon as the total is past a limit.
struct Sum<'a> {
    planner: &'a Planner,
    advice: &'static str,
    start: Instant,
    cost: Cost,
}

impl<'a> Sum<'a> {
    const PATIENCE: Duration = Duration::from_millis(100);

    fn new(planner: &'a Planner, advice: &'static str) -> Self {
        Self { planner, advice, start: Instant::now(), cost: Cost::default() }
    }

    fn add(&mut self, cost: Cost) -> Result<()> {
        self.cost = self.cost.then(cost);
        if self.start.elapsed() < Self::PATIENCE {
            return Ok(());
        }
        self.planner.admit("a part of the range alone", self.cost, self.advice)
    }
}
