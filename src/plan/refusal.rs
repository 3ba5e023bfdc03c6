//! Finds the facts of a refusal: the estimate, the limits that it passes, and what would help.

use std::f64::consts::LOG10_2;

use num_traits::ToPrimitive;

use super::{Candidate, Planner, Query};
use crate::arith::primes;
use crate::methods::NoOffer;
use crate::model::states::Strip;
use crate::model::states::estimate::{self, WhichStates};
use crate::model::{Coverage, Instance};
use crate::problem::{
    Advice, Asked, Error, Estimate, Excess, Method, Obstacle, Pieces, Problem, Reason, Refusal, Result, Weight,
};
use crate::runtime::address_space::Room;
use crate::runtime::{Cost, Meter, memory};

/// No machine has more bytes of memory.
const LARGEST_MACHINE: f64 = 1e14;
/// No longer work is feasible, in seconds: three centuries, which some cluster could share out.
const LONGEST_WAIT: f64 = 1e10;

/// A limit that would have to grow by less than this factor is the first thing to try.
const NEAR_THE_LIMIT: f64 = 100.0;
/// A time of less than this many seconds is worth waiting for, whatever the limit was.
const SHORT_WAIT: f64 = 3600.0;
/// An answer with fewer digits is never itself the reason for a refusal.
const MANY_DIGITS: f64 = 1e6;

impl Planner {
    /// Refuses work that is past a limit. `help` names what would make it smaller, the most useful first.
    pub fn admit(&self, what: impl Into<Asked>, cost: Cost, help: &[Advice]) -> Result<()> {
        if self.fits(cost) {
            self.make_room_for(cost);
            return Ok(());
        }
        Err(self.past_a_limit(what.into(), Reason::PastLimit(None), cost, help))
    }

    /// The refusal of work that could not even be planned.
    pub fn unplanned(&self, what: impl Into<Asked>, no_offer: NoOffer, help: &[Advice]) -> Error {
        match no_offer {
            _ if self.monitor.check().is_err() => Error::Cancelled,
            NoOffer::Beyond(forecast) if !self.fits(forecast) => {
                self.past_a_limit(what.into(), Reason::Forecast, forecast, help)
            }
            NoOffer::CutShort => {
                let reason = Reason::CutShort { time_limit: self.max_seconds };
                Error::Limit(Refusal::new(what, reason, None, &[&[Advice::HigherTimeLimit], help].concat()))
            }
            _ => Error::out_of_reach(what, help),
        }
    }

    fn past_a_limit(&self, what: Asked, reason: Reason, cost: Cost, help: &[Advice]) -> Error {
        let excess = self.excess(cost);
        Error::Limit(Refusal::new(what, reason, excess, &in_order(excess, &self.higher_limits(cost), help)))
    }

    /// The refusal of a count whose best way is past a limit, or for which there is none.
    pub(super) fn refusal(&self, query: &Query, best: Result<&Candidate, NoOffer>, meter: &Meter) -> Error {
        let what = Asked::about("", &query.problem);
        let is_forced = self.method != Method::Auto;
        let has_better_method =
            is_forced && self.has_plan(&Self { method: Method::Auto, ..self.clone() }, query, meter);
        let easier = self.easier_queries(query, meter);
        let mut advice = Vec::from_iter(has_better_method.then_some(Advice::AutoMethod));
        let too_long = self.answer_too_long(query, best.ok());
        let is_cut_short = matches!(best, Err(NoOffer::CutShort)) && too_long.is_none();
        advice.extend(is_cut_short.then_some(Advice::HigherTimeLimit));
        let excess = best.ok().and_then(|best| self.excess(best.cost));
        let limits = match (self.with_more_memory(query, meter), best) {
            (Some(enough), _) => vec![enough],
            (None, Ok(best)) if !best.is_forecast() => self.higher_limits(best.cost),
            // Work that was not planned may be out of reach under any limit.
            (None, _) => Vec::new(),
        };
        advice.extend(in_order(excess, &limits, &easier));
        let reason = match (too_long, best) {
            (Some(too_long), Ok(_)) => too_long,
            (Some(too_long), Err(_))
                if easier.contains(&Advice::Modulus) || easier.contains(&Advice::LeadingDigits) =>
            {
                too_long
            }
            (_, Ok(best)) if best.is_forecast() => Reason::Forecast,
            (_, Ok(best)) => Reason::PastLimit(best.method),
            _ if is_cut_short => Reason::CutShort { time_limit: self.max_seconds },
            (_, Err(_)) => Reason::OutOfReach(Some((self.method, obstacle(&query.instance.upright())))),
        };
        Error::Limit(Refusal::new(what, reason, excess, &advice))
    }

    /// The reason, if no method could help, since writing the exact answer is past a limit by itself.
    fn answer_too_long(&self, query: &Query, best: Option<&Candidate>) -> Option<Reason> {
        let bits = best.map_or_else(|| query.answer_bits(), |best| query.answer_bits_by(&*best.job));
        let printing = best.map_or_else(|| self.printing(query), |best| self.printing_after(&*best.job, query));
        let digits = bits * LOG10_2;
        let is_too_long = query.problem.modulus.is_none() && digits > MANY_DIGITS && !self.fits(printing);
        let is_close = || query.simplest().has_close_bound() && query.problem.weights.is_empty();
        is_too_long.then(|| Reason::AnswerDigits { digits, is_close: is_close() })
    }

    /// The figures that the user is told.
    pub fn estimate(&self, cost: Cost) -> Estimate {
        Estimate { seconds: self.seconds_here(cost), bytes: cost.bytes + memory::BASELINE }
    }

    /// It is `None` for a cost that is infinite, which only says that the work cannot be done.
    fn excess(&self, cost: Cost) -> Option<Excess> {
        let estimate = self.estimate(cost);
        let limit = self.memory_limit();
        let time_limit = (!self.is_in_time(cost)).then_some(self.max_seconds);
        let memory_limit = (estimate.bytes > limit || time_limit.is_none()).then_some(limit);
        (estimate.seconds.is_finite() && estimate.bytes.is_finite()).then_some(Excess {
            estimate,
            time_limit,
            memory_limit,
        })
    }

    /// The limits to raise, if any machine could do the work.
    fn higher_limits(&self, cost: Cost) -> Vec<Advice> {
        let is_feasible = cost.seconds() < LONGEST_WAIT && cost.bytes < LARGEST_MACHINE;
        let time = (!self.is_in_time(cost)).then_some(Advice::HigherTimeLimit);
        let memory = (!self.has_memory_for(cost.bytes)).then(|| more_memory(cost, None));
        time.into_iter().chain(memory).filter(|_| is_feasible).collect()
    }

    /// Advice for a query that memory alone holds back. A slower way may need less of it.
    fn with_more_memory(&self, query: &Query, meter: &Meter) -> Option<Advice> {
        let unlimited = Self { max_bytes: Some(f64::INFINITY), ..self.clone() };
        let best = unlimited.best_within(query, meter).ok()?;
        let cost = best.cost;
        let is_short = !self.has_memory_for(cost.bytes);
        (is_short && self.is_in_time(cost) && cost.bytes < LARGEST_MACHINE)
            .then(|| more_memory(cost, Some(self.estimate(cost))))
    }

    /// Whether a planner has a way to answer a query within this one's limits.
    fn has_plan(&self, planner: &Self, query: &Query, meter: &Meter) -> bool {
        planner.best_within(query, meter).is_ok_and(|best| self.fits(best.cost))
    }

    /// Whether the answer is one long number whose first digits are within the limits.
    fn has_leading_digits(&self, query: &Query, meter: &Meter) -> bool {
        /// As many as the advice names.
        const DIGITS: usize = 10;
        let problem = &query.problem;
        let is_one_long_number = problem.modulus.is_none()
            && problem.pieces != Pieces::Each
            && problem.weights.iter().all(Weight::is_positive_number)
            && query.answer_bits() * LOG10_2 > MANY_DIGITS;
        is_one_long_number
            && self.enclosing_candidates(query, DIGITS, meter).flatten().any(|way| self.fits(way.cost(DIGITS)))
    }

    /// Changes to the query. Those that name an option's value have been planned, and fit. They come first.
    fn easier_queries(&self, query: &Query, meter: &Meter) -> Vec<Advice> {
        let problem = &query.problem;
        let needs_work_and_fits = |easier: Problem| {
            Query::new(&easier).is_ok_and(|easier| easier.shortcut().is_none() && self.has_plan(self, &easier, meter))
        };
        let fits = |easier: Problem| Query::new(&easier).is_ok_and(|easier| self.has_plan(self, &easier, meter));
        let mut advice = Vec::new();
        let small_modulus = problem.modulus.as_ref().and_then(ToPrimitive::to_i32);
        let has_small_prime = small_modulus.is_some_and(|modulus| primes::is_prime(modulus as u64));
        if !has_small_prime && fits(problem.clone().modulo(primes::SPARE)) {
            advice.push(if problem.modulus.is_none() { Advice::Modulus } else { Advice::PrimeModulus });
        }
        advice.extend(self.has_leading_digits(query, meter).then_some(Advice::LeadingDigits));
        if !problem.holes.is_empty() && needs_work_and_fits(Problem { holes: Default::default(), ..problem.clone() }) {
            advice.push(Advice::NoHoles);
        }
        if !problem.weights.is_empty() && fits(Problem { weights: Vec::new(), ..problem.clone() }) {
            advice.push(Advice::SimplerWeights);
        }
        match problem.pieces {
            Pieces::Exactly(_) => advice.extend([Advice::SmallerK, Advice::NarrowerBoard]),
            // How small depends on the piece: 10 kings are within reach, and 10 pentominoes are not.
            _ if query.instance.model.coverage == Coverage::Partial && problem.holes.is_empty() => {
                advice.extend([Advice::NarrowerBoard, Advice::FixedK]);
            }
            _ => advice.push(Advice::NarrowerBoard),
        }
        advice
    }
}

/// Higher limits keep the query as it is, so they come first unless they would have to grow very much. Even then
/// they follow the first two of the other changes, so that they are among the few pieces of advice that are shown.
fn in_order(excess: Option<Excess>, limits: &[Advice], changes: &[Advice]) -> Vec<Advice> {
    let is_near = excess.is_some_and(|Excess { estimate, time_limit, memory_limit }| {
        time_limit.is_none_or(|limit| estimate.seconds < SHORT_WAIT.max(NEAR_THE_LIMIT * limit))
            && memory_limit.is_none_or(|limit| estimate.bytes < NEAR_THE_LIMIT * limit)
    });
    let (before, after) = changes.split_at(if is_near { 0 } else { changes.len().min(2) });
    [before, limits, after].concat()
}

/// The limit on memory that stands in the way: ours, or the system's.
fn more_memory(cost: Cost, then: Option<Estimate>) -> Advice {
    if cost.bytes <= Room::now().bytes() { Advice::HigherMemoryLimit(then) } else { Advice::HigherUlimit(then) }
}

/// Why no method makes an offer.
fn obstacle(instance: &Instance) -> Obstacle {
    /// Fewer than 10^this states would fit a machine.
    const FITTING_DIGITS: f64 = 12.0;
    match estimate::bits(&instance.model, instance.width.size(), WhichStates::States)
        .map(|bits| (bits * LOG10_2).round())
    {
        Ok(digits) if digits >= FITTING_DIGITS => Obstacle::States { digits },
        Ok(_) if instance.width.size() > Strip::MAX_WIDTH as f64 => Obstacle::Width { most: Strip::MAX_WIDTH },
        Ok(_) => Obstacle::Diagrams,
        Err(_) => Obstacle::Automaton,
    }
}
