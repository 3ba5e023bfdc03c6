//! The native half of the Python module. `transmat/__init__.py` beside it is what users import.

mod arrangements;
mod convert;
mod sparse;
mod spectrum;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;

use crate::analysis::{Shape, Syntax, Verdict};
use crate::drawing::Drawing;
use crate::error::{Error, Result};
use crate::method::Cache;
use crate::model::Tally;
use crate::plan::Question;
use crate::problem::{Pieces, Problem, method_name};
use crate::solver::{Solver, Sum};
use crate::table::{Ranges, Row, Steps};
use convert::{DisagreementError, Int, LimitError, Natural, Number, ints, numbers};

/// Calls share what they remember, but no threads, which would not survive a fork.
static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

/// How long Ctrl-C may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(20);

/// A problem and the solver for it.
#[pyclass(frozen, module = "transmat._core")]
struct Query {
    problem: Problem,
    solver: Solver,
    is_stored: bool,
}

type Numbers = Vec<Number>;
/// The first number, the last, and the step.
type Range = (Natural, Natural, Natural);
/// The width, the height, the number of pieces, the power of x, and the count.
type Line = (Int, Int, Option<Int>, Option<Int>, Number);

impl Query {
    /// Runs on another thread, without the GIL, while this one watches for signals. After one, the
    /// work stops by itself at its next step.
    fn interruptibly<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Solver, &Problem) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        let (solver, problem) = (self.solver.clone(), self.problem.clone());
        std::thread::Builder::new().spawn(move || sender.send(work(&solver, &problem)).is_ok())?;
        let monitor = &self.solver.monitor;
        py.detach(move || {
            loop {
                match receiver.recv_timeout(PATIENCE) {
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
impl Query {
    #[new]
    fn new(problem: convert::ProblemFields, options: convert::Options) -> PyResult<Self> {
        let mut solver = options.solver()?;
        solver.planner.cache = CACHE.clone();
        Ok(Self { problem: problem.problem()?, solver, is_stored: false })
    }

    fn stored_in(&self, path: PathBuf) -> Self {
        Self { problem: self.problem.clone(), solver: self.solver.clone().work_dir(path), is_stored: true }
    }

    /// Whether the answer is a list.
    fn has_several(&self) -> bool {
        self.problem.pieces == Pieces::Each || self.problem.has_variable()
    }

    fn count(&self, py: Python) -> PyResult<Numbers> {
        // A short count takes less time than starting a thread.
        let if_short = || -> Result<_> {
            let question = Question::new(&self.problem)?;
            let best = self.solver.planner.choose(&question)?;
            let run = || Ok(Sum::new(&question, self.solver.run(&question, &best)?));
            (best.cost.seconds < PATIENCE.as_secs_f64()).then(run).transpose()
        };
        let short = if self.is_stored { None } else { py.detach(if_short)? };
        Ok(numbers(short.map_or_else(|| self.interruptibly(py, Solver::sum), Ok)?.values))
    }

    fn table(&self, py: Python, widths: Range, heights: Option<Range>, ks: Option<Range>) -> PyResult<Vec<Line>> {
        let steps = |(first, last, step): Range| Steps::new(first.0, last.0, step.0);
        let boards = match heights {
            Some(heights) => Ranges::grid(steps(widths), steps(heights)),
            None => Ranges::squares(steps(widths)),
        };
        let ranges = ks.map(steps).into_iter().fold(boards, Ranges::pieces);
        let int = |number: num_bigint::BigUint| Int(number.into());
        let line =
            |row: Row| (int(row.width), int(row.height), row.pieces.map(int), row.power.map(int), Number(row.value));
        Ok(self
            .interruptibly(py, move |solver, problem| solver.table(problem, &ranges))?
            .into_iter()
            .map(line)
            .collect())
    }

    /// What the library would have told the user.
    fn notes(&self) -> Vec<String> {
        self.solver.monitor.take_notes()
    }

    fn explain(&self) -> Result<(String, f64, f64, String)> {
        let plan = self.solver.plan(&self.problem)?;
        Ok((method_name(plan.method()), plan.seconds(), plan.bytes(), plan.to_string()))
    }

    fn verify(&self, py: Python) -> PyResult<(bool, Numbers, Vec<String>, String)> {
        let verification = self.interruptibly(py, |solver, problem| solver.verify_question(Question::new(problem)?))?;
        let names = verification.checks.iter().map(|check| check.name()).collect();
        Ok((verification.agrees(), numbers(verification.checks[0].sum().values), names, verification.to_string()))
    }

    /// The coefficients, first terms, numerator, denominator, and the generating function's text.
    fn recurrence(&self, py: Python, step: Natural) -> PyResult<(Numbers, Numbers, Numbers, Numbers, String)> {
        let found = self.interruptibly(py, move |solver, problem| solver.recurrence(problem, step.0))?;
        let [coefficients, initial, numerator, denominator] =
            [found.coefficients(), found.initial(), found.numerator(), found.denominator()].map(numbers);
        Ok((coefficients, initial, numerator, denominator, found.generating_function(Syntax::Python)))
    }

    /// Whether a conjecture holds, and from which index or else where it first fails.
    fn check_recurrence(&self, py: Python, step: Natural, conjecture: Numbers) -> PyResult<(bool, usize)> {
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

    /// The count's split, and how many parts it has. It fails if one of them is past the limits.
    fn split(&self, py: Python) -> PyResult<(String, usize)> {
        self.interruptibly(py, |solver, problem| solver.admitted_split(problem))
    }

    fn run_part(&self, py: Python, split: String, index: usize) -> PyResult<(Int, Vec<Int>)> {
        let Tally { first, counts } =
            self.interruptibly(py, move |solver, problem| solver.run_part(problem, &split, index))?;
        Ok((Int(first.into()), ints(counts)))
    }

    fn combine(&self, py: Python, split: String, results: Vec<(Natural, Vec<Int>)>) -> PyResult<Numbers> {
        let tally = |(first, counts): (Natural, Vec<Int>)| {
            Tally::starting_at(first.0, counts.into_iter().map(|count| count.0).collect())
        };
        let results: Vec<_> = results.into_iter().map(tally).collect();
        self.interruptibly(py, move |solver, problem| solver.combine_parts(problem, &split, results)).map(numbers)
    }
}

#[pyfunction]
fn admit_dense(order: usize, options: convert::Options) -> PyResult<()> {
    Ok(sparse::admit_dense(order, &options.solver()?.planner)?)
}

/// The width, the height, the holes, and what the user should hear.
type Board = (usize, usize, Vec<(usize, usize)>, Vec<String>);

#[pyfunction]
fn read_drawing(text: &str, free: Option<&str>) -> PyResult<Board> {
    let Drawing { width, height, holes, notes } = Drawing::parse(text, free)?;
    Ok((width, height, holes, notes))
}

#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run(arguments))
}

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("LimitError", module.py().get_type::<LimitError>())?;
    module.add("DisagreementError", module.py().get_type::<DisagreementError>())?;
    module.add_class::<Query>()?;
    arrangements::add_to(module)?;
    module.add_function(wrap_pyfunction!(admit_dense, module)?)?;
    module.add_function(wrap_pyfunction!(spectrum::find_spectrum, module)?)?;
    module.add_function(wrap_pyfunction!(read_drawing, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
