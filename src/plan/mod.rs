//! Compares the methods' estimates, chooses one, and refuses what is past a limit.

mod degree;
mod enclosing;
mod explain;
mod lines;
mod presolve;
mod query;
mod reduction;
mod refusal;
mod scaling;
#[cfg(test)]
mod tests;

pub(crate) use enclosing::EnclosingCandidate;
pub use explain::Plan;
pub(crate) use query::Query;
pub(crate) use reduction::Reduction;

use std::sync::Arc;

use crate::arith::huge;
use crate::methods::{self, Job, NoOffer, Offer};
use crate::model::{CoefficientWindow, Instance};
use crate::problem::{Engines, Error, Method, Result};
use crate::runtime::address_space::Room;
use crate::runtime::{Cache, Context, Cost, Isa, Meter, MeterTotal, Monitor, Resources, memory, speed, work};
use degree::UpToDegree;
use lines::SplitIntoLines;

/// A solver's settings and limits, and what its plans share.
#[derive(Clone, Debug)]
pub(crate) struct Planner {
    pub method: Method,
    pub threads: usize,
    /// The limit on the memory of the whole process. `None` is most of what is free.
    pub max_bytes: Option<f64>,
    pub max_seconds: f64,
    pub isa: Isa,
    pub engines: Engines,
    pub cache: Cache,
    pub monitor: Arc<Monitor>,
    /// The sum of the meters that the planner has given out, where a range's boards are priced together.
    pub meter_total: Option<Arc<MeterTotal>>,
}

/// One way to answer a query.
pub(crate) struct Candidate {
    /// `None` if no work is needed.
    pub method: Option<Method>,
    pub job: Box<dyn Job>,
    /// The cost of the job, and of printing its answer.
    pub cost: Cost,
}

impl Candidate {
    /// The cost without what the cache holds.
    pub fn remaining_cost(&self) -> Cost {
        Cost { work: self.cost.work - self.job.cached_work(), ..self.cost }
    }

    /// Whether the work was too large to plan, so that its cost is only a forecast.
    pub fn is_forecast(&self) -> bool {
        self.method.is_some() && self.job.engines() == Engines::NONE
    }

    pub fn run(&self, query: &Query, context: Context) -> Result<CoefficientWindow> {
        Ok(query.finish(self.job.run(context)?))
    }
}

impl Planner {
    /// The same planner with the free memory read once, for many plans.
    pub fn settled(&self) -> Self {
        Self { max_bytes: Some(self.memory_limit()), ..self.clone() }
    }

    /// A fresh meter, for all the planning of one query or of one board of a range.
    pub fn meter(&self) -> Meter<'_> {
        Meter::new(&self.monitor, self.meter_total.as_deref())
    }

    fn memory_limit(&self) -> f64 {
        self.max_bytes.unwrap_or_else(memory::available).min(memory::BASELINE + Room::now().bytes())
    }

    /// The same planner with no engine that computes exact numbers. Its counts are new computations beside an exact
    /// one.
    pub fn in_the_modulus(&self) -> Self {
        Self { engines: self.engines.in_the_modulus(), ..self.clone() }
    }

    pub fn resources(&self) -> Resources {
        self.resources_with(self.memory_limit() - memory::BASELINE)
    }

    fn resources_with(&self, bytes: f64) -> Resources {
        Resources { seconds: self.max_seconds, engines: self.engines, ..Resources::new(self.threads, bytes, self.isa) }
    }

    /// Whether the user leaves the choice open, or chose this method.
    pub fn allows(&self, method: Method) -> bool {
        self.method == Method::Auto || self.method == method
    }

    pub fn fits(&self, cost: Cost) -> bool {
        self.is_in_time(cost) && self.has_memory_for(cost.bytes)
    }

    fn is_in_time(&self, cost: Cost) -> bool {
        speed::is_within(self.on_threads_with_room(cost), self.max_seconds)
    }

    /// The estimate for this machine, as the user is told it.
    pub fn seconds_here(&self, cost: Cost) -> f64 {
        speed::here(self.on_threads_with_room(cost))
    }

    /// The time at worst, if a limit on the address space leaves fewer threads than were planned for.
    fn on_threads_with_room(&self, cost: Cost) -> f64 {
        if cost.work <= Context::WORTH_THREADS {
            return cost.seconds();
        }
        cost.seconds() * self.threads as f64 / Room::now().threads_beside(cost.bytes, self.threads) as f64
    }

    fn has_memory_for(&self, bytes: f64) -> bool {
        self.needs_no_asking(bytes) || bytes <= self.resources().bytes
    }

    /// Whether a job is small enough to run without asking the system what is free.
    fn needs_no_asking(&self, bytes: f64) -> bool {
        /// Planning a job takes this much itself, so even the limits on the address space need not be read.
        const TINY_BYTES: f64 = 64e3;
        let is_small = self.max_bytes.is_none() && bytes + memory::BASELINE <= memory::ALWAYS_FREE;
        is_small && (bytes <= TINY_BYTES || bytes <= Room::now().bytes())
    }

    /// The cache counts toward the memory, and is emptied for work that needs its room.
    pub fn make_room_for(&self, cost: Cost) {
        let cached = self.cache.bytes() as f64;
        if cached > 0.0 && !self.has_memory_for(cost.bytes + cached) && self.fits(cost) {
            self.cache.clear();
        }
    }

    /// The cost of turning an answer into digits.
    pub fn printing(&self, query: &Query) -> Cost {
        self.printing_numbers(query, query.answer_bits())
    }

    /// The same after this job, which may know that the answer is shorter, or compute it in decimal.
    fn printing_after(&self, job: &dyn Job, query: &Query) -> Cost {
        let bits = query.answer_bits_by(job);
        if job.in_any_base().is_some() && query.is_plain_count() {
            return Cost { work: work::ALLOCATION + bits / 8.0 * work::OUTPUT_BYTE, bytes: bits };
        }
        self.printing_numbers(query, bits)
    }

    fn printing_numbers(&self, query: &Query, bits: f64) -> Cost {
        /// A number of fewer bits takes about as long as making its text does.
        const SHORT_BITS: f64 = 1e3;
        let length = query.answer_length();
        let one = if bits < SHORT_BITS { work::ALLOCATION } else { huge::decimal_work(bits, self.threads) };
        Cost { work: length * (one + query.unscaling_work(bits)), bytes: bits * (3.6 + length / 8.0) }
    }

    /// A method's best offer for a query that has no shortcut.
    pub fn offer(&self, method: Method, query: &Query, meter: &Meter) -> Result<Candidate, NoOffer> {
        self.offer_within(method, query, &query.reductions(), self.resources(), meter)
    }

    fn offer_within(
        &self,
        method: Method,
        query: &Query,
        reductions: &[Reduction],
        resources: Resources,
        meter: &Meter,
    ) -> Result<Candidate, NoOffer> {
        // The direct count is there to check the identities, so it uses none.
        let reductions = if method == Method::ProfileDp { &[Reduction::none(&query.instance)] } else { reductions };
        let offer = |reduction: &Reduction, resources| {
            methods::offer(method, &reduction.instance, resources, &self.cache, meter)
                .map(|job| reduction.returning(job))
        };
        let by_reductions = |resources: Resources| -> Offer {
            let job = resources.best_in_turn(reductions, offer, |job| resources.cost_now(&**job))?;
            if !query.needs_lines() {
                return Ok(job);
            }
            let plan = |other: Query| {
                Ok((other.clone(), self.offer_within(method, &other, &other.reductions(), resources, meter)?))
            };
            Ok(Box::new(SplitIntoLines {
                job,
                query: query.clone(),
                with_unit_weights: query.with_unit_weights().map(plan).transpose()?,
            }))
        };
        let graded = query.graded_instance().filter(|_| UpToDegree::METHODS.contains(&method));
        let offer = |graded: Option<Instance>, resources| match graded {
            Some(instance) => UpToDegree::offer(method, instance, resources, &self.cache, meter),
            None => by_reductions(resources),
        };
        let job = resources
            .best_in_turn(graded.into_iter().map(Some).chain([None]), offer, |job| resources.cost_now(&**job))?;
        Ok(Candidate { method: Some(method), cost: job.cost(), job })
    }

    /// The fastest allowed way that fits in memory or, if none does, the smallest. It may be past the limits.
    pub fn best(&self, query: &Query) -> Result<Candidate> {
        self.best_or_refusal(query, &self.meter())
    }

    fn best_or_refusal(&self, query: &Query, meter: &Meter) -> Result<Candidate> {
        let best = self.monitor.track(None, || self.best_within(query, meter));
        // Planning that was cancelled has left ways out.
        self.monitor.check()?;
        best.map_err(|no_offer| self.no_offer(query, no_offer, meter))
    }

    fn best_within(&self, query: &Query, meter: &Meter) -> Result<Candidate, NoOffer> {
        if let Some(known) = query.shortcut() {
            // Even one arrangement may have a huge weight.
            let is_weighed = !query.problem.weights.is_empty() && !known.is_zero();
            let cost = if is_weighed { known.cost().then(self.printing(query)) } else { known.cost() };
            return Ok(Candidate { method: None, cost, job: Box::new(known) });
        }
        let best = self.best_offer(query, meter);
        let seconds = match &best {
            Ok(best) => best.cost.seconds(),
            Err(NoOffer::Only(_)) => 0.0,
            Err(_) => f64::INFINITY,
        };
        if self.presolve(query, seconds, meter) { self.best_offer(query, meter) } else { best }
    }

    fn best_offer(&self, query: &Query, meter: &Meter) -> Result<Candidate, NoOffer> {
        let simplest = query.simplest();
        let reductions = query.reductions();
        let printing = self.printing(query);
        // A power of one number spares every other method its diagrams.
        let first = simplest.model.facts.plain_power(&simplest).map(|_| Method::Power);
        // A recurrence spares the determinant its list of very many holes.
        let first = first.or(simplest.holes.repeat_often().then_some(Method::Recurrence));
        let within = |bytes: f64| {
            // No method is the better for taking less than printing does.
            let resources = self.resources_with(bytes.max(printing.bytes));
            let allowed = first.into_iter().chain(methods::BY_PLANNING_COST).filter(|&method| self.allows(method));
            let offer = |method, resources| self.offer_within(method, query, &reductions, resources, meter);
            let mut best = resources.best_in_turn(allowed, offer, |candidate| resources.cost_now(&*candidate.job))?;
            // A job's memory is free again by the time that its answer is printed.
            best.cost = best.cost.then(self.printing_after(&*best.job, query));
            Ok(best)
        };
        if self.max_bytes.is_none() {
            let unlimited = within(f64::INFINITY)?;
            if self.needs_no_asking(unlimited.cost.bytes) {
                return Ok(unlimited);
            }
        }
        within(self.resources().bytes)
    }

    /// The best way, unless it is past a limit.
    pub fn choose(&self, query: &Query) -> Result<Candidate> {
        let meter = self.meter();
        let best = self.best_or_refusal(query, &meter)?;
        self.admit_count(query, &best, &meter).map(|()| best)
    }

    fn admit_count(&self, query: &Query, best: &Candidate, meter: &Meter) -> Result<()> {
        let is_one_short_line = query.instance.answer_length() == 1.0 && query.problem.weights.is_empty();
        self.make_room_for(best.cost);
        if best.method.is_none() && is_one_short_line || self.fits(best.cost) {
            return Ok(());
        }
        meter.hurry();
        Err(self.refusal(query, Ok(best), meter))
    }

    /// The error for a query that no allowed method makes an offer for.
    pub fn no_offer(&self, query: &Query, no_offer: NoOffer, meter: &Meter) -> Error {
        meter.hurry();
        let NoOffer::Only(purpose) = no_offer else { return self.refusal(query, Err(no_offer), meter) };
        let applies = |method: &Method| !matches!(self.offer(*method, query, meter), Err(NoOffer::Only(_)));
        let names: Vec<_> = methods::ALL.into_iter().filter(applies).map(|method| method.to_string()).collect();
        Error::Invalid(format!("the method {} only counts {purpose}; these apply: {}", self.method, names.join(", ")))
    }
}
