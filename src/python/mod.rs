//! The native half of the Python module. `transmat/__init__.py` beside it is what users import.

mod convert;
mod lists;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::analysis::{Formula, Growth, Matrix, Recurrence, Shape, Syntax, Verdict};
use crate::drawing::Drawing;
use crate::error::{Error, Result, Wording};
use crate::method::Cache;
use crate::model::Tally;
use crate::plan::Question;
use crate::problem::{Problem, method_name};
use crate::solver::Solver;
use convert::{DisagreementError, Int, LimitError, Natural, ints};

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

type Integers = Vec<Int>;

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

    fn count(&self, py: Python) -> PyResult<Integers> {
        // A short count takes less time than starting a thread.
        let if_short = || -> Result<_> {
            let question = Question::new(&self.problem)?;
            let best = self.solver.planner.choose(&question)?;
            (best.cost.seconds < PATIENCE.as_secs_f64()).then(|| self.solver.run(&question, &best)).transpose()
        };
        let short = if self.is_stored { None } else { py.detach(if_short)? };
        Ok(ints(short.map_or_else(|| self.interruptibly(py, Solver::count), Ok)?.tally.counts))
    }

    /// What the library would have told the user.
    fn notes(&self) -> Vec<String> {
        self.solver.monitor.take_notes()
    }

    fn explain(&self) -> Result<(String, f64, f64, String)> {
        let plan = self.solver.plan(&self.problem)?;
        Ok((method_name(plan.method()), plan.seconds(), plan.bytes(), plan.to_string()))
    }

    fn verify(&self, py: Python) -> PyResult<(bool, Integers, Vec<String>, String)> {
        let verification = self.interruptibly(py, Solver::verify)?;
        let names = verification.checks.iter().map(|check| check.name()).collect();
        Ok((verification.agrees(), ints(verification.count().values().to_vec()), names, verification.to_string()))
    }

    /// The coefficients, first terms, numerator, denominator, and the generating function's text.
    fn recurrence(&self, py: Python, step: Natural) -> PyResult<(Integers, Integers, Integers, Integers, String)> {
        let found = self.interruptibly(py, move |solver, problem| Recurrence::find(solver, problem, &step.0))?;
        let [coefficients, initial, numerator, denominator] =
            [found.coefficients(), found.initial().into(), found.numerator(), found.denominator()].map(ints);
        Ok((coefficients, initial, numerator, denominator, found.generating_function(Syntax::Python)))
    }

    /// Whether a conjecture holds, and from which index or else where it first fails.
    fn check_recurrence(&self, py: Python, step: Natural, conjecture: Integers) -> PyResult<(bool, usize)> {
        let conjecture: Vec<_> = conjecture.into_iter().map(|coefficient| coefficient.0).collect();
        self.interruptibly(py, move |solver, problem| {
            match Recurrence::judge(solver, problem, &step.0, &conjecture)?.1 {
                Verdict::Holds { from } => Ok((true, from)),
                Verdict::Fails { at, .. } => Ok((false, at)),
            }
        })
    }

    fn formula(&self, py: Python, rectangle: bool, width: Option<Natural>) -> PyResult<(String, u64)> {
        let shape = Shape::new(rectangle, width.map(|width| width.0))?;
        let formula = self.interruptibly(py, move |solver, problem| Formula::find(solver, problem, shape))?;
        Ok((formula.expression(Syntax::Python), formula.valid_from))
    }

    fn growth(&self, py: Python, digits: Natural) -> PyResult<(String, String)> {
        let growth =
            self.interruptibly(py, move |solver, problem| Growth::find(solver, problem, digits.saturated()))?;
        Ok((growth.per_row, growth.entropy_per_site))
    }

    fn matrix(&self, py: Python, graded: bool) -> PyResult<(Integers, Vec<Py<PyAny>>)> {
        let matrix = Matrix::new(&self.solver.planner, &self.problem)?;
        let what = format!("the matrix for width {}, as lists,", self.problem.width);
        let cost = lists::cost(&matrix, graded);
        self.solver.planner.admit(
            &what,
            cost,
            "a smaller width; the command's matrix, which prints a row at a time",
        )?;
        Ok((ints(matrix.masks().to_vec()), lists::rows(py, &matrix, graded)?))
    }

    /// The count's split, and how many parts it has. It fails if one of them is past the limits.
    fn split(&self, py: Python) -> PyResult<(String, usize)> {
        self.interruptibly(py, |solver, problem| solver.admitted_split(problem))
    }

    fn run_part(&self, py: Python, split: String, index: usize) -> PyResult<(Int, Integers)> {
        let Tally { first, counts } =
            self.interruptibly(py, move |solver, problem| solver.run_part(problem, &split, index))?;
        Ok((Int(first.into()), ints(counts)))
    }

    fn combine(&self, py: Python, split: String, results: Vec<(Natural, Vec<Natural>)>) -> PyResult<Integers> {
        let tally = |(first, counts): (Natural, Vec<Natural>)| {
            Tally::starting_at(first.0, counts.into_iter().map(|count| count.0).collect())
        };
        let results: Vec<_> = results.into_iter().map(tally).collect();
        Ok(ints(self.interruptibly(py, move |solver, problem| solver.combine_parts(problem, &split, results))?.counts))
    }
}

/// The width, the height, the holes, and what the user should hear.
type Board = (usize, usize, Vec<(usize, usize)>, Vec<String>);

#[pyfunction]
fn read_drawing(text: &str, free: Option<&str>) -> PyResult<Board> {
    let refuse = |flaw| PyValueError::new_err(format!("in the board, {flaw}"));
    let Drawing { width, height, holes, notes } = Drawing::read(text, free, Wording::Library).map_err(refuse)?;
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
    module.add_function(wrap_pyfunction!(read_drawing, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
