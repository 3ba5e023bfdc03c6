//! The native half of the Python module. `transmat/__init__.py` beside it is what users import.

mod against;
mod arrangements;
mod convert;
mod recurrence;
mod sparse;
mod spectrum;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;

use crate::analysis::{Shape, Verdict};
use crate::arith::primes;
use crate::model::CoefficientWindow;
use crate::plan::{Planner, Query};
use crate::problem::{Error, Pieces, Problem, Result, Steps, method_name};
use crate::runtime::{Cache, memo, memory};
use crate::solver::{Solver, Sum};
use crate::table::{Ranges, Row};
use crate::text::drawing::Drawing;
use convert::{DisagreementError, Int, LimitError, Natural, Number, ints, numbers};

/// Calls share one cache, but no threads, which would not survive a fork.
static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

/// How long Ctrl-C may go unnoticed.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// A problem and the solver for it.
#[pyclass(name = "Query", frozen, module = "transmat._core")]
struct Call {
    problem: Problem,
    solver: Solver,
}

type NumberList = Vec<Number>;
/// The first number, the last, and the step.
type Range = (Natural, Natural, Natural);
/// The width, the height, the number of pieces, the power of x, and the count.
type TableRow = (Int, Int, Option<Int>, Option<Int>, Number);

/// The ranges of a table. Without `heights` the boards are squares.
fn ranges(widths: Range, heights: Option<Range>, ks: Option<Range>) -> Ranges {
    let steps = |(first, last, step): Range| Steps::new(first.0, last.0, step.0);
    let boards = match heights {
        Some(heights) => Ranges::grid(steps(widths), steps(heights)),
        None => Ranges::squares(steps(widths)),
    };
    match ks {
        Some(ks) => boards.pieces(steps(ks)),
        None => boards,
    }
}

impl Call {
    /// Runs the work on another thread, without the GIL, while this thread watches for signals. After a signal, the
    /// work stops by itself at its next step.
    fn interruptibly<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Solver, &Problem) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        let solver = self.solver.clone();
        let problem = self.problem.clone();
        std::thread::Builder::new().spawn(move || sender.send(work(&solver, &problem)).is_ok())?;
        let monitor = &self.solver.planner.monitor;
        py.detach(move || {
            loop {
                match receiver.recv_timeout(LONGEST_WAIT) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled.into()),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| monitor.cancel())?
                    }
                }
            }
        })
    }
}

#[pymethods]
impl Call {
    #[new]
    fn new(problem: convert::ProblemFields, options: convert::Options) -> PyResult<Self> {
        let mut solver = options.solver()?;
        solver.planner.cache = CACHE.clone();
        Ok(Self { problem: problem.problem()?, solver })
    }

    fn stored_in(&self, path: PathBuf) -> Self {
        Self { problem: self.problem.clone(), solver: self.solver.clone().work_dir(path) }
    }

    /// Whether the answer is a list.
    fn has_several(&self) -> bool {
        self.problem.pieces == Pieces::Each || self.problem.has_variable()
    }

    fn count(&self, py: Python) -> PyResult<NumberList> {
        // A short count takes less time than starting a thread.
        let if_short = || -> Result<_> {
            let query = Query::new(&self.problem)?;
            // Under this limit planning is short too. Any longer plan must be open to Ctrl-C.
            let planner = &self.solver.planner;
            let hurried =
                Planner { max_seconds: planner.max_seconds.min(LONGEST_WAIT.as_secs_f64()), ..planner.clone() };
            let Ok(best) = hurried.choose(&query) else { return Ok(None) };
            Ok(Some(Sum::new(&query, self.solver.run(&query, &best)?)))
        };
        let short = if self.solver.work_dir.is_some() { None } else { py.detach(if_short)? };
        Ok(numbers(short.map_or_else(|| self.interruptibly(py, Solver::sum), Ok)?.values))
    }

    /// The digits, the power of ten, and both as text.
    fn leading(&self, py: Python, digits: Natural) -> PyResult<(String, Int, String)> {
        let found = self.interruptibly(py, move |solver, problem| solver.leading(problem, digits.saturated()))?;
        Ok((found.digits().into(), Int(found.exponent().clone()), found.to_string()))
    }

    fn table(&self, py: Python, widths: Range, heights: Option<Range>, ks: Option<Range>) -> PyResult<Vec<TableRow>> {
        let ranges = ranges(widths, heights, ks);
        let int = |number: num_bigint::BigUint| Int(number.into());
        let line =
            |row: Row| (int(row.width), int(row.height), row.pieces.map(int), row.power.map(int), Number(row.value));
        let rows = self.interruptibly(py, move |solver, problem| solver.table(problem, &ranges))?;
        Ok(rows.into_iter().map(line).collect())
    }

    fn total(&self, py: Python, widths: Range, heights: Option<Range>, ks: Option<Range>) -> PyResult<Number> {
        let ranges = ranges(widths, heights, ks);
        self.interruptibly(py, move |solver, problem| solver.total(problem, &ranges)).map(Number)
    }

    /// What the library would have told the user.
    fn notes(&self) -> Vec<String> {
        self.solver.planner.monitor.take_notes()
    }

    fn explain(&self, py: Python) -> PyResult<(String, f64, f64, String)> {
        let plan = self.interruptibly(py, Solver::plan)?;
        Ok((method_name(plan.method()), plan.seconds(), plan.bytes(), plan.to_string()))
    }

    fn verify(&self, py: Python) -> PyResult<(bool, NumberList, Vec<String>, String)> {
        let verification = self.interruptibly(py, |solver, problem| solver.verify_query(Query::new(problem)?))?;
        let names = verification.checks.iter().map(|check| check.name()).collect();
        Ok((verification.agrees(), numbers(verification.checks[0].sum().values), names, verification.to_string()))
    }

    /// Whether a conjecture holds, and from which index or else where it first fails.
    fn check_recurrence(&self, py: Python, step: Natural, conjecture: NumberList) -> PyResult<(bool, usize)> {
        let conjecture = conjecture.into_iter().map(|coefficient| coefficient.0);
        self.interruptibly(py, move |solver, problem| match solver.check_recurrence(problem, step.0, conjecture)? {
            Verdict::Holds { from } => Ok((true, from)),
            Verdict::Fails { at, .. } => Ok((false, at)),
        })
    }

    fn formula(&self, py: Python, rectangle: bool, width: Option<Natural>) -> PyResult<(String, u64)> {
        let shape = Shape::new(rectangle, width.map(|width| width.0))?;
        let formula = self.interruptibly(py, move |solver, problem| solver.formula(problem, shape))?;
        Ok((formula.expression(), formula.valid_from()))
    }

    fn growth(&self, py: Python, digits: Natural) -> PyResult<(String, String)> {
        let growth = self.interruptibly(py, move |solver, problem| solver.growth(problem, digits.saturated()))?;
        Ok((growth.per_row().into(), growth.entropy_per_site().into()))
    }

    fn matrix<'py>(&self, py: Python<'py>, graded: bool) -> PyResult<sparse::Sparse<'py>> {
        sparse::entries(py, &self.interruptibly(py, Solver::matrix)?, graded, &self.solver.planner)
    }

    fn matrix_grid(&self, py: Python, graded: bool) -> PyResult<String> {
        self.interruptibly(py, move |solver, problem| sparse::grid(problem, graded, &solver.planner))
    }

    fn matrix_coefficients<'py>(&self, py: Python<'py>) -> PyResult<Vec<sparse::SparseRows<'py>>> {
        sparse::coefficients(py, &self.interruptibly(py, Solver::matrix)?, &self.solver.planner)
    }

    /// The count's split, and how many parts it has. It fails if one of them is past the limits.
    fn split(&self, py: Python) -> PyResult<(String, usize)> {
        self.interruptibly(py, |solver, problem| solver.admitted_split(problem))
    }

    /// Stops the work of this query, which another thread is waiting for.
    fn cancel(&self) {
        self.solver.planner.monitor.cancel();
    }

    fn run_part(&self, py: Python, split: String, index: usize) -> PyResult<(Int, Vec<Int>)> {
        let CoefficientWindow { first, counts } =
            self.interruptibly(py, move |solver, problem| solver.run_part(problem, &split, index))?;
        Ok((Int(first.into()), ints(counts)))
    }

    fn combine(&self, py: Python, split: String, results: Vec<(Natural, Vec<Int>)>) -> PyResult<NumberList> {
        let window = |(first, counts): (Natural, Vec<Int>)| {
            CoefficientWindow::starting_at(first.0, counts.into_iter().map(|count| count.0).collect())
        };
        let results: Vec<_> = results.into_iter().map(window).collect();
        self.interruptibly(py, move |solver, problem| solver.combine_parts(problem, &split, results)).map(numbers)
    }
}

#[pyfunction]
fn admit_dense(order: usize, options: convert::Options) -> PyResult<()> {
    Ok(sparse::admit_dense(order, &options.solver()?.planner)?)
}

#[pyfunction]
fn read_drawing(text: &str, free: Option<&str>, separator: Option<&str>) -> PyResult<convert::DrawnBoard> {
    let Drawing { width, height, holes } = match separator {
        Some(separator) => Drawing::parse_separated(text, free, separator.parse()?)?,
        None => Drawing::parse(text, free)?,
    };
    Ok((width, height, holes))
}

/// The bytes that a count would take at most, if its caller set no limit.
#[pyfunction]
fn usable_memory() -> u64 {
    memory::available() as u64
}

#[pyfunction]
fn clear_cache() {
    CACHE.clear();
    memo::clear_all();
    primes::forget();
}

#[pyfunction]
fn run_command(py: Python, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_launched_by(&launcher, arguments))
}

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("LimitError", module.py().get_type::<LimitError>())?;
    module.add("DisagreementError", module.py().get_type::<DisagreementError>())?;
    module.add_class::<Call>()?;
    arrangements::add_to(module)?;
    module.add_function(wrap_pyfunction!(against::compare_values, module)?)?;
    module.add_function(wrap_pyfunction!(recurrence::find_recurrence, module)?)?;
    module.add_function(wrap_pyfunction!(recurrence::find_term, module)?)?;
    module.add_function(wrap_pyfunction!(admit_dense, module)?)?;
    module.add_function(wrap_pyfunction!(spectrum::find_spectrum, module)?)?;
    module.add_function(wrap_pyfunction!(usable_memory, module)?)?;
    module.add_function(wrap_pyfunction!(clear_cache, module)?)?;
    module.add_function(wrap_pyfunction!(read_drawing, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
