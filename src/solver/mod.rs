//! The public entry: plan, run, and remember what repeats.

mod count;
mod division;
#[cfg(test)]
pub(crate) mod fault;
mod parts;
pub(crate) mod resume;
#[cfg(feature = "python")]
mod spread;

pub use count::Count;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arith::huge;
use crate::context::{Context, Monitor};
use crate::error::Result;
use crate::kernel::Isa;
use crate::machine::memory;
use crate::method::{Cache, Cost};
use crate::plan::{Candidate, Plan, Planner, Question};
use crate::problem::{Method, Problem};

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));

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
    pub(crate) monitor: Arc<Monitor>,
    pub(crate) work_dir: Option<PathBuf>,
    /// Started by the first job that is long enough. `None` if the system gives no threads.
    pool: Arc<OnceLock<Option<ThreadPool>>>,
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
            threads: *CORES,
            max_bytes: None,
            max_seconds: 3600.0,
            isa: Isa::best(),
            cache: Cache::default(),
        };
        Self { planner, monitor: Arc::default(), work_dir: None, pool: Arc::default() }
    }

    /// Forces a method. Counting then fails where it does not apply.
    pub fn method(mut self, method: Method) -> Self {
        self.planner.method = method;
        self
    }

    /// Uses at least one and at most this many threads, and no more than there are cores.
    pub fn threads(mut self, threads: usize) -> Self {
        self.planner.threads = threads.clamp(1, *CORES);
        Self { pool: Arc::default(), ..self }
    }

    /// Keeps a count's memory under this many bytes, by slower means if need be, or refuses it.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.planner.max_bytes = Some(bytes as f64);
        self
    }

    /// Refuses work whose estimate is longer. `None` is no limit.
    pub fn max_time(mut self, limit: Option<Duration>) -> Self {
        self.planner.max_seconds = limit.map_or(f64::MAX, |limit| limit.as_secs_f64());
        self
    }

    /// Keeps each finished part of a count in this folder, and resumes from those that are there.
    /// A folder serves one problem.
    pub fn work_dir(self, path: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(path.into()), ..self }
    }

    /// The exact answer, or the reason that there is none. A refusal comes before any work.
    pub fn count(&self, problem: &Problem) -> Result<Count> {
        let question = Question::new(problem)?;
        match &self.work_dir {
            Some(path) => Ok(self.resume(&question, path, None)?.expect("only a shard has no count")),
            None => self.answer(&question),
        }
    }

    /// How [`Self::count`] would go about it. It fails as that would, and computes nothing.
    pub fn plan(&self, problem: &Problem) -> Result<Plan> {
        let question = Question::new(problem)?;
        self.planner.choose(&question)?;
        self.planner.explain(&question)
    }

    pub(crate) fn answer(&self, question: &Question) -> Result<Count> {
        self.run(question, &self.planner.choose(question)?)
    }

    pub(crate) fn run(&self, question: &Question, candidate: &Candidate) -> Result<Count> {
        let tally = self.within(candidate.cost, |context| candidate.run(question, context))?;
        #[cfg(test)]
        let tally = fault::apply(candidate.method, tally);
        Ok(Count::new(question, tally, candidate.method))
    }

    /// Runs a job of about this cost, on the pool if that pays.
    pub(crate) fn within<T: Send>(&self, cost: Cost, job: impl FnOnce(Context) -> T + Send) -> T {
        let threads = self.planner.threads;
        let start =
            || memory::has_room_for(threads).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())?;
        let pool = (threads > 1 && cost.seconds > Context::WORTH_THREADS).then(|| self.pool.get_or_init(start));
        self.monitor.track(cost.seconds, || match pool {
            Some(Some(pool)) => pool.install(|| job(Context::new(&self.monitor, threads))),
            _ => job(Context::new(&self.monitor, 1)),
        })
    }

    /// A count's digits, on all threads if it is huge.
    pub(crate) fn decimal(&self, count: &BigUint) -> String {
        if let Some(word) = count.to_u128() {
            return word.to_string();
        }
        let seconds = huge::decimal_seconds(count.bits() as f64, self.planner.threads);
        self.within(Cost { seconds, bytes: 0.0 }, |context| huge::to_decimal(count, context))
    }
}
