//! The public entry: plan, run, and remember what repeats.

mod command;
mod count;
mod division;
mod parts;
pub(crate) mod resume;
mod splittable;
#[cfg(feature = "python")]
mod spread;
mod store;
mod watch;

pub(crate) use command::Printable;
pub(crate) use count::Outcome;
pub use count::{Count, Sum};
pub use watch::Watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::plan::{Candidate, Plan, Planner, Query};
use crate::problem::{Engines, Method, Problem, Result};
use crate::runtime::threads::{self, Pool};
use crate::runtime::{Cache, Context, Cost, Isa, Resources, Watchdog};
#[cfg(test)]
use crate::{model::CoefficientWindow, runtime::fault::FaultSite};

/// Counts, within limits of time and memory.
///
/// A solver remembers what counts of one width have in common, so keep it for a run of queries.
/// Its clones share that memory.
///
/// ```
/// use std::time::Duration;
/// use transmat::{Error, Problem, Solver};
///
/// let solver = Solver::new().threads(2).max_time(Some(Duration::from_secs(60)));
/// let tall = Problem::dominoes(16, 10u64.pow(18));
/// assert!(matches!(solver.count(&tall), Err(Error::Limit(_))));
/// assert_eq!(solver.count(&tall.modulo(998_244_353u32))?.to_string(), "109736853");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    pub(crate) planner: Planner,
    pub(crate) work_dir: Option<PathBuf>,
    pool: Arc<Pool>,
    /// How long a query may compute, if the user set a time limit.
    allowance: Option<Duration>,
    /// The clock of a query that has several jobs. Without it each job is a query.
    watchdog: Option<Arc<Watchdog>>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver that picks the method, uses all cores and most of the free memory, and refuses work
    /// estimated at over an hour.
    pub fn new() -> Self {
        let planner = Planner {
            method: Method::Auto,
            threads: threads::cores(),
            max_bytes: None,
            max_seconds: Resources::USUAL_SECONDS,
            isa: Isa::best(),
            engines: Engines::ALL,
            cache: Cache::default(),
            monitor: Arc::default(),
            meter_total: None,
        };
        Self { planner, work_dir: None, pool: Arc::default(), allowance: None, watchdog: None }
    }

    /// Forces a method. Counting then fails where it does not apply.
    pub fn method(mut self, method: Method) -> Self {
        self.planner.method = method;
        self
    }

    /// Uses at least one and at most this many threads, and no more than there are cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.planner.threads = threads.clamp(1, threads::cores());
        Self { pool: Arc::default(), ..self }
    }

    /// Keeps a count's memory under this many bytes, by slower means if need be, or refuses it.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.planner.max_bytes = Some(bytes as f64);
        self
    }

    /// Refuses work whose estimate is longer. `None` is no limit.
    ///
    /// Should an estimate be wrong, a count is stopped with [`Error::Limit`](crate::Error::Limit)
    /// once it has computed for ten times this limit, and at least 10 seconds.
    pub fn max_time(mut self, limit: Option<Duration>) -> Self {
        self.planner.max_seconds = limit.map_or(f64::MAX, |limit| limit.as_secs_f64());
        self.allowance = limit.map(Watchdog::allowance);
        self
    }

    /// Keeps each finished part of a count in this folder, and resumes from those that are there.
    /// A folder serves one problem.
    pub fn work_dir(self, path: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(path.into()), ..self }
    }

    /// The exact answer, or the reason that there is none. A refusal comes before any work.
    ///
    /// Weights that are negative or not whole need a modulus, or [`Self::sum`].
    pub fn count(&self, problem: &Problem) -> Result<Count> {
        problem.require_natural()?;
        self.sum(problem).map(Count::new)
    }

    /// The sum, over the arrangements, of the product of their pieces' [weights](Problem::weights).
    ///
    /// ```
    /// use transmat::{Problem, Solver, Weight};
    ///
    /// let kings = Problem::kings(3, 3).weights([Weight::ratio(-1, 3)?]);
    /// assert_eq!(Solver::new().sum(&kings)?.to_string(), "-41/81");
    /// let by_flat_dominoes = Problem::dominoes(2, 3).weights([Weight::variable(), 1.into()]);
    /// assert_eq!(Solver::new().sum(&by_flat_dominoes)?.to_string(), "0 2 0 1");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn sum(&self, problem: &Problem) -> Result<Sum> {
        let query = Query::new(problem)?;
        Ok(Sum::new(&query, self.stored_answer(&query)?))
    }

    /// The answer, by way of the work folder if there is one.
    pub(crate) fn stored_answer(&self, query: &Query) -> Result<Outcome> {
        match &self.work_dir {
            Some(path) => Ok(self.resume(query, path, None)?.expect("only a shard has no count")),
            None => self.answer(query),
        }
    }

    /// How [`Self::count`] would go about it. It fails as that would, and computes nothing.
    pub fn plan(&self, problem: &Problem) -> Result<Plan> {
        let (plan, admission) = self.planner.explain(&Query::new(problem)?)?;
        admission.map(|()| plan)
    }

    /// A solver for one query of several jobs. They share a watchdog, and one reading of the free memory.
    pub(crate) fn for_one_query(&self) -> Self {
        let watchdog = self.watchdog.clone().or_else(|| self.allowance.map(Watchdog::start).map(Arc::new));
        Self { planner: self.planner.settled(), watchdog, ..self.clone() }
    }

    pub(crate) fn answer(&self, query: &Query) -> Result<Outcome> {
        self.run(query, &self.planner.choose(query)?)
    }

    pub(crate) fn run(&self, query: &Query, candidate: &Candidate) -> Result<Outcome> {
        let window = self.within(candidate.remaining_cost(), |context| candidate.run(query, context))?;
        #[cfg(test)]
        let window = with_planted_fault(candidate.method, window);
        Ok(Outcome { window, method: candidate.method, engines: candidate.job.engines() })
    }

    /// Runs a job of about this cost, on the pool if that pays.
    pub(crate) fn within<T: Send>(&self, cost: Cost, job: impl FnOnce(Context) -> T + Send) -> T {
        let is_worth_threads = self.planner.threads > 1 && cost.work > Context::WORTH_THREADS;
        let pool = if is_worth_threads { self.pool.start(self.planner.threads, cost.bytes) } else { None };
        let own_watchdog = self.allowance.filter(|_| self.watchdog.is_none()).map(Watchdog::start);
        let watchdog = self.watchdog.as_deref().or(own_watchdog.as_ref());
        let context = |threads| Context::new(&self.planner.monitor, threads).under(watchdog);
        self.planner.monitor.track(Some(cost.seconds()), || match pool {
            Some(pool) => pool.install(|| job(context(pool.current_num_threads()))),
            None => job(context(1)),
        })
    }
}

#[cfg(test)]
fn with_planted_fault(method: Option<Method>, mut window: CoefficientWindow) -> CoefficientWindow {
    if method.is_some_and(|method| FaultSite::Answer(method).is_planted()) {
        *window.counts.last_mut().unwrap() += 1u32;
    }
    window
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Advice, Error};

    #[test]
    fn the_watchdog_stops_a_count_but_not_what_is_exempt() {
        let overdue = Solver { allowance: Some(Duration::ZERO), ..Solver::new() };
        let problem = Problem::kings(12, 12);
        assert!(matches!(overdue.count(&problem), Err(Error::Limit(text)) if text.contains("stopped after")));
        assert!(matches!(overdue.verify(&problem), Err(Error::Limit(text)) if text.contains("stopped after")));
        assert!(overdue.within(Cost::default(), |context| context.exempt(Context::done)).is_ok());
        // A clone shares the monitor, and yet its next query starts afresh.
        assert!(overdue.max_time(Some(Duration::from_secs(60))).count(&problem).is_ok());
    }

    #[test]
    fn the_cache_gives_way_to_a_count_that_needs_its_room() {
        let solver = Solver::new().method(Method::Recurrence);
        solver.count(&Problem::kings(6, 1 << 60).modulo(1_000_000u32)).unwrap();
        let (cached, problem) = (solver.planner.cache.bytes(), Problem::kings(7, 7));
        let solver = solver.method(Method::ProfileDp);
        let needed = solver.plan(&problem).unwrap().bytes() as u64 + 1;
        solver.clone().max_memory(needed + cached).count(&problem).unwrap();
        assert!(cached > 0 && solver.planner.cache.bytes() == cached);
        solver.clone().max_memory(needed).count(&problem).unwrap();
        assert_eq!(solver.planner.cache.bytes(), 0);
    }

    #[test]
    fn the_librarys_errors_name_no_flag() {
        let solver = Solver::new().max_time(Some(Duration::from_secs(1))).max_memory(20_000_000);
        let tall = Problem::kings(30, 1 << 60).boundary(crate::Boundary::Cylinder);
        for (solver, problem) in [
            (solver.clone(), Problem::kings(34, 34)),
            (solver.clone(), Problem::dominoes(8, 1 << 60)),
            (solver.clone(), tall.exactly(1000).modulo(7u32)),
            (solver.method(Method::Power), Problem::kings(20, 20)),
        ] {
            let text = solver.count(&problem).unwrap_err().to_string();
            assert!(text.contains("help: ") && !text.contains(" -"), "{text}");
        }
    }

    #[test]
    fn a_refusal_holds_its_estimates() {
        let planner = Solver::new().max_memory(0).planner;
        for exponent in (-4..40).chain([280]) {
            let cost = Cost {
                work: 3.0 * 10f64.powi(exponent + 8) * crate::runtime::work::STEP,
                bytes: 7.0 * 10f64.powi(exponent + 5),
            };
            let refusal = planner.admit("it", cost, &[Advice::SmallerK]).unwrap_err();
            let ratios = [
                refusal.estimated_seconds().unwrap() / planner.seconds_here(cost),
                refusal.estimated_bytes().unwrap() / (cost.bytes + crate::runtime::memory::BASELINE),
            ];
            assert!(ratios.iter().all(|ratio| *ratio == 1.0), "{refusal}");
            assert!(refusal.exceeds_memory() && refusal.advice().contains(&"a smaller k"));
        }
    }

    #[test]
    fn only_a_limit_that_was_set_has_a_watchdog() {
        assert_eq!(Solver::new().allowance, None);
        assert_eq!(Solver::new().max_time(Some(Duration::from_secs(2))).allowance, Some(Duration::from_secs(20)));
        assert_eq!(Solver::new().max_time(Some(Duration::ZERO)).max_time(None).allowance, None);
    }
}
