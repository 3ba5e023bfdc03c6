//! The first digits of a count that may be far too long to write down.
//!
//! A short count is computed and cut off. A long one is enclosed between bounds, whose common digits are then proven.

mod digits;
#[cfg(test)]
mod tests;

pub use digits::LeadingDigits;

use num_bigint::BigUint;
use num_traits::One;

use crate::methods::NoOffer;
use crate::methods::enclosing::EnclosedCount;
use crate::plan::{EnclosingCandidate, Query};
use crate::problem::{Advice, Asked, Error, Method, Pieces, Problem, Result, size};
use crate::runtime::{Cost, Meter, Work, work};
use crate::solver::{Solver, Sum};
use crate::table::{Line, Table};

const MOST_DIGITS: usize = 1000;

/// Bounds are computed with this many digits more than are wanted. The later tries are for a count whose next digits
/// are many nines or many zeros.
const GUARD_DIGITS: [usize; 3] = [6, 30, 300];

/// If the two bounds differ in a wanted digit, another try may take `RETRY_FACTOR` times as long, or `RETRY_SECONDS` if
/// that is more. More precision is unlikely to help, so it must not delay the refusal.
const RETRY_FACTOR: f64 = 4.0;
const RETRY_SECONDS: f64 = 0.5;

/// If the exact count takes fewer seconds than this, no bounds are even planned.
const INSTANT_SECONDS: f64 = 0.005;

/// The work of planning the bounds for one board.
const PLANNING: Work = work::SETUP.times(50.0);

const HELP: &[Advice] = &[Advice::NarrowerBoard, Advice::FewerDigits];

/// The digits of one count, the number of pieces that it is for, and the method that found them.
struct LeadingOutcome {
    digits: LeadingDigits,
    pieces: Option<BigUint>,
    method: Option<Method>,
}

/// Takes a line, whose own value is unset, and its digits.
type EmitDigits<'a> = &'a mut (dyn FnMut(&Line, LeadingDigits) -> Result<()> + Send);

fn validate(problem: &Problem, digits: usize) -> Result<()> {
    if !(1..=MOST_DIGITS).contains(&digits) {
        return Err(Error::Invalid(format!("the number of leading digits must be from 1 to {MOST_DIGITS}")));
    }
    if problem.modulus.is_some() {
        return Err(Error::invalid("leading digits are those of the exact count, so they take no modulus"));
    }
    problem.require_positive_weights("finding leading digits")
}

impl Solver {
    /// The first digits of the count, from 1 to 1,000 of them, and its power of ten. The time hardly depends on the
    /// height. Weights must be positive numbers, and the problem must have no modulus and ask for one count.
    ///
    /// A count that lies too near the end of a digit, as 10^H − 1 does, may be refused with
    /// [`Error::Limit`](crate::Error::Limit).
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let leading = Solver::new().leading(&Problem::dominoes(8, 10u64.pow(18)), 10)?;
    /// assert_eq!(leading.to_string(), "2.598288858e954584864976925824");
    /// assert_eq!(leading.digits(), "2598288858");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn leading(&self, problem: &Problem, digits: usize) -> Result<LeadingDigits> {
        validate(problem, digits)?;
        if problem.pieces == Pieces::Each {
            return Err(Error::invalid(
                "leading digits are those of one count, so give one number of pieces, and not each",
            ));
        }
        Ok(self.for_one_query().leading_outcome(&Query::new(problem)?, digits)?.digits)
    }

    /// Hands over the digits of each of a table's lines, unless the whole table is past a limit.
    pub(crate) fn leading_lines(&self, table: &Table, digits: usize, emit: EmitDigits) -> Result<()> {
        validate(&table.template, digits)?;
        let solver = self.for_one_query();
        let has_one_line_a_board = table.ks.is_none() && table.template.pieces != Pieces::Each;
        if !has_one_line_a_board || !table.boards.count().is_one() && !solver.admits_one_by_one(table, digits)? {
            return table.run(&solver, &mut |line| emit(&line, LeadingDigits::of(&line.value, digits)));
        }
        table.boards.iter().try_for_each(|board| {
            let found = solver.leading_outcome(&table.query(&board)?, digits)?;
            let line = Line { pieces: found.pieces, method: found.method, ..Line::blank(&board) };
            solver.exempt(|| emit(&line, found.digits))
        })
    }

    /// Whether bounds for each board are faster than the exact table. It fails if they are, and yet are past a limit.
    fn admits_one_by_one(&self, table: &Table, digits: usize) -> Result<bool> {
        let mut each = Cost::default();
        for board in table.boards.corners() {
            let query = table.query(&board)?;
            let meter = self.planner.meter();
            let digits = digits + GUARD_DIGITS[0];
            let best = self.planner.enclosing_candidates(&query, digits, &meter).flatten().next();
            let exact = || self.planner.choose(&query).map(|best| best.cost);
            let cost = best.map_or_else(exact, |best| Ok(best.cost(digits)))?;
            each = Cost { work: each.work.max(cost.work), bytes: each.bytes.max(cost.bytes) };
        }
        let all = (each + Cost::from(PLANNING)).times(size(&table.boards.count()));
        if table.cost(&self.planner).is_ok_and(|exact| exact.seconds() < all.seconds() && self.planner.fits(exact)) {
            return Ok(false);
        }
        self.planner.admit("the whole range", all, &[Advice::ShorterRange]).map(|()| true)
    }

    fn leading_outcome(&self, query: &Query, digits: usize) -> Result<LeadingOutcome> {
        if self.is_counted_within(query, INSTANT_SECONDS) {
            return self.by_exact_count(query, digits);
        }
        let refusal = match self.by_bounds(query, digits, &self.planner.meter())? {
            Ok(found) => return Ok(found),
            Err(refusal) => refusal,
        };
        match (self.by_exact_count(query, digits), refusal) {
            (Err(Error::Limit(_)), Some(refusal)) => Err(refusal),
            (exact, _) => exact,
        }
    }

    /// Whether the exact count is within the limits, and takes less than these seconds.
    fn is_counted_within(&self, query: &Query, seconds: f64) -> bool {
        let is_quick = |cost: Cost| cost.seconds() < seconds && self.planner.fits(cost);
        is_quick(self.planner.printing(query)) && self.planner.best(query).is_ok_and(|best| is_quick(best.cost))
    }

    fn by_exact_count(&self, query: &Query, digits: usize) -> Result<LeadingOutcome> {
        let sum = Sum::new(query, self.answer(query)?);
        Ok(LeadingOutcome {
            digits: LeadingDigits::of(sum.value(), digits),
            pieces: sum.pieces(),
            method: sum.method(),
        })
    }

    /// Tries each way to enclose the count. If none gives the digits, the inner error is the reason, unless no way
    /// applies or the exact count is faster.
    fn by_bounds(&self, query: &Query, digits: usize, meter: &Meter) -> Result<Result<LeadingOutcome, Option<Error>>> {
        let what = || Asked::about("finding the leading digits of ", &query.problem);
        let unproven =
            |reason, help| Error::refused(Asked::about("the leading digits of ", &query.problem), reason, help);
        let mut refusal = None;
        let mut most_seconds = f64::INFINITY;
        for candidate in self.planner.enclosing_candidates(query, digits + GUARD_DIGITS[0], meter) {
            let candidate = match candidate {
                Ok(candidate) => candidate,
                Err(NoOffer::Only(_)) => continue,
                Err(no_offer) => {
                    refusal.get_or_insert_with(|| self.planner.unplanned(what(), no_offer, HELP));
                    continue;
                }
            };
            for working_digits in GUARD_DIGITS.map(|guard| digits + guard) {
                let cost = candidate.cost(working_digits);
                if self.is_counted_within(query, cost.seconds()) {
                    return Ok(Err(None));
                }
                if cost.seconds() > most_seconds {
                    break;
                }
                if let Err(past_a_limit) = self.planner.admit(what(), cost, HELP) {
                    refusal.get_or_insert(past_a_limit);
                    break;
                }
                let Some(bounds) = self.within(cost, |context| candidate.enclose(working_digits, context))? else {
                    let reason = "cannot be proven: the growth from row to row settles too slowly";
                    refusal.get_or_insert_with(|| unproven(reason, &[Advice::Modulus, Advice::NarrowerBoard]));
                    break;
                };
                if let Some(found) = settled(query, &candidate, bounds, digits) {
                    return Ok(Ok(found));
                }
                let reason = "cannot be proven: the count lies too near the end of a digit";
                refusal = Some(unproven(reason, &[Advice::Modulus]));
                most_seconds = most_seconds.min(RETRY_SECONDS.max(RETRY_FACTOR * cost.seconds()));
            }
        }
        Ok(Err(refusal))
    }
}

/// The leading digits, if both bounds have the same.
fn settled(
    query: &Query,
    candidate: &EnclosingCandidate,
    bounds: EnclosedCount,
    digits: usize,
) -> Option<LeadingOutcome> {
    let is_integer = query.problem.weights.iter().all(|weight| weight.denominator.is_one());
    let digits = LeadingDigits::within(&bounds.count, digits, is_integer)?;
    Some(LeadingOutcome { digits, pieces: bounds.pieces, method: Some(candidate.method) })
}
