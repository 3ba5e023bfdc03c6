//! Compares the methods' estimates, chooses one, and refuses what is past a limit.

mod detour;
mod explain;
mod lines;
mod question;
mod reading;
mod refusal;
mod scout;
pub(crate) mod units;
mod valuation;

pub(crate) use detour::Detour;
pub use explain::Plan;
pub(crate) use question::Question;

use crate::arith::huge;
use crate::context::Context;
use crate::error::{Error, Result, Wording};
use crate::kernel::Isa;
use crate::machine::address_space::Room;
use crate::machine::{memory, rates, speed};
use crate::method::{self, Cache, Cost, Job, Resources, Unfit};
use crate::model::Tally;
use crate::problem::Method;
use lines::Lines;

#[derive(Clone, Debug)]
pub(crate) struct Planner {
    pub method: Method,
    pub threads: usize,
    /// For the whole process. `None` is most of what is free.
    pub max_bytes: Option<f64>,
    pub max_seconds: f64,
    pub isa: Isa,
    pub cache: Cache,
    pub wording: Wording,
}

/// One way to answer a question.
pub(crate) struct Candidate {
    /// `None` if no work is needed.
    pub method: Option<Method>,
    pub job: Box<dyn Job>,
    /// The job's, and that of printing its answer.
    pub cost: Cost,
}

impl Candidate {
    pub fn run(&self, question: &Question, context: Context) -> Result<Tally> {
        Ok(question.finish(self.job.run(context)?))
    }
}

impl Planner {
    /// The same planner with the free memory read once, for many plans.
    pub fn settled(&self) -> Self {
        Self { max_bytes: Some(self.memory_limit()), ..self.clone() }
    }

    fn memory_limit(&self) -> f64 {
        self.max_bytes.unwrap_or_else(memory::available).min(memory::BASELINE + Room::now().bytes())
    }

    pub fn resources(&self) -> Resources {
        self.resources_with(self.memory_limit() - memory::BASELINE)
    }

    fn resources_with(&self, bytes: f64) -> Resources {
        Resources { seconds: self.max_seconds, ..Resources::new(self.threads, bytes, self.isa) }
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
        if cost.seconds <= Context::WORTH_THREADS {
            return cost.seconds;
        }
        cost.seconds * self.threads as f64 / Room::now().threads_beside(cost.bytes, self.threads) as f64
    }

    fn has_memory_for(&self, bytes: f64) -> bool {
        self.needs_no_asking(bytes) || bytes <= self.resources().bytes
    }

    /// Whether a job is small enough to run without asking the system what is free.
    fn needs_no_asking(&self, bytes: f64) -> bool {
        self.max_bytes.is_none() && bytes + memory::BASELINE <= memory::ALWAYS_FREE && bytes <= Room::now().bytes()
    }

    /// The cache counts toward the memory, and is emptied for work that needs its room. If so, this
    /// is true, and an estimate that relied on the cache must be made again.
    pub fn evicts_cache_for(&self, cost: Cost) -> bool {
        let cached = self.cache.bytes() as f64;
        let must_go = cached > 0.0 && !self.has_memory_for(cost.bytes + cached) && self.fits(cost);
        if must_go {
            self.cache.clear();
        }
        must_go
    }

    /// The cost of turning an answer into digits.
    pub fn printing(&self, question: &Question) -> Cost {
        let (bits, length) = (question.answer_bits(), question.task.answer_length());
        let one = if bits < 1e3 { rates::SHORT_DECIMAL } else { huge::decimal_seconds(bits, self.threads) };
        Cost { seconds: length * (one + question.valuing_seconds(bits)), bytes: bits * (3.6 + length / 8.0) }
    }

    /// A method's best offer for a question that has no shortcut.
    pub fn offer(&self, method: Method, question: &Question) -> Result<Candidate, Unfit> {
        self.offer_within(method, question, &question.detours(), self.resources())
    }

    fn offer_within(
        &self,
        method: Method,
        question: &Question,
        detours: &[Detour],
        resources: Resources,
    ) -> Result<Candidate, Unfit> {
        // The direct count is there to check the identities, so it uses none.
        let detours = if method == Method::ProfileDp { &[Detour::none(&question.task)] } else { detours };
        let offer = |detour: &Detour, resources| {
            method::offer(method, &detour.task, resources, &self.cache).map(|job| detour.returning(job))
        };
        let mut job = resources.best_in_turn(detours, offer, |job| job.cost())?;
        if question.needs_lines() {
            let plan =
                |twin: Question| Ok((twin.clone(), self.offer_within(method, &twin, &twin.detours(), resources)?));
            job = Box::new(Lines { job, question: question.clone(), twin: question.twin().map(plan).transpose()? });
        }
        Ok(Candidate { method: Some(method), cost: job.cost(), job })
    }

    /// The fastest allowed way that fits in memory or, if none does, the smallest.
    pub fn best(&self, question: &Question) -> Result<Candidate, Unfit> {
        if let Some(known) = question.shortcut() {
            // Even one arrangement may have a huge weight.
            let is_weighed = !question.problem.weights.is_empty() && !known.is_zero();
            let cost = if is_weighed { known.cost().then(self.printing(question)) } else { known.cost() };
            return Ok(Candidate { method: None, cost, job: Box::new(known) });
        }
        let best = self.best_offer(question);
        let seconds = match &best {
            Ok(best) => best.cost.seconds,
            Err(Unfit::Only(_)) => 0.0,
            Err(Unfit::OutOfReach | Unfit::Beyond(_)) => f64::INFINITY,
        };
        if self.scout(question, seconds) { self.best_offer(question) } else { best }
    }

    fn best_offer(&self, question: &Question) -> Result<Candidate, Unfit> {
        let (simplest, detours) = (question.simplest(), question.detours());
        let printing = self.printing(question);
        // A power of one number spares every other method its diagrams.
        let first = simplest.puzzle.facts.plain_power(&simplest).map(|_| Method::Power);
        let within = |bytes: f64| {
            // No method is the better for taking less than printing does.
            let resources = self.resources_with(bytes.max(printing.bytes));
            let allowed = first.into_iter().chain(method::BY_PLANNING_COST).filter(|&method| self.allows(method));
            let offer = |method, resources| self.offer_within(method, question, &detours, resources);
            let mut best = resources.best_in_turn(allowed, offer, |candidate| candidate.cost)?;
            // A job's memory is free again by the time that its answer is printed.
            best.cost = best.cost.then(printing);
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
    pub fn choose(&self, question: &Question) -> Result<Candidate> {
        let is_one_short_line = question.task.answer_length() == 1.0 && question.problem.weights.is_empty();
        let mut best = self.best(question);
        if best.as_ref().is_ok_and(|best| self.evicts_cache_for(best.cost)) {
            best = self.best(question);
        }
        match best {
            Ok(best) if best.method.is_none() && is_one_short_line || self.fits(best.cost) => Ok(best),
            Ok(best) => Err(self.refusal(question, Some(&best))),
            Err(unfit) => Err(self.unfit(question, unfit)),
        }
    }

    /// The error for a question that no allowed method makes an offer for.
    pub fn unfit(&self, question: &Question, unfit: Unfit) -> Error {
        let Unfit::Only(purpose) = unfit else { return self.refusal(question, None) };
        let applies = |method: &Method| !matches!(self.offer(*method, question), Err(Unfit::Only(_)));
        let names: Vec<_> = method::ALL.into_iter().filter(applies).map(|method| method.to_string()).collect();
        Error::Invalid(format!("the method {} only counts {purpose}; these apply: {}", self.method, names.join(", ")))
    }
}
