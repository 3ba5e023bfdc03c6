//! Python's values as ours, and our errors as Python's.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};
use pyo3::exceptions::{PyException, PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyEllipsis, PyInt, PyRange, PySlice, PyString};

use crate::arith::Fraction;
use crate::problem::{Advice, Error, Pieces, Problem, Steps, Vocabulary, Weight};
use crate::solver::Solver;
use crate::text::drawing::Drawing;
use crate::text::limits;

pyo3::create_exception!(
    transmat,
    LimitError,
    PyException,
    "The estimated time or memory is past a limit. The text says what would help."
);
pyo3::create_exception!(transmat, DisagreementError, PyException, "Two computations that must agree did not.");

const KEYWORDS: Vocabulary = Vocabulary { advice: with_keywords, ..Vocabulary::PLAIN };

fn with_keywords(advice: Advice) -> Option<&'static str> {
    Some(match advice {
        Advice::AutoMethod => "method=\"auto\"",
        Advice::HigherTimeLimit => "a higher max_time",
        Advice::HigherMemoryLimit(_) => "a higher max_memory",
        Advice::SparseMatrix => "to_scipy(), which leaves out the zeros",
        Advice::Modulus => "a remainder in place of the exact count, such as mod=10**9+7",
        Advice::LeadingDigits => "only its first digits and its size, with transmat.leading",
        Advice::PrimeModulus => "a prime modulus below 2**31, such as mod=10**9+7",
        Advice::FixedK => "a small fixed number of pieces, with k",
        _ => return None,
    })
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let text = error.lines(KEYWORDS).join("\n");
        match error {
            Error::Invalid(_) => PyValueError::new_err(text),
            Error::Limit(_) => LimitError::new_err(text),
            Error::Disagreement(_) => DisagreementError::new_err(text),
            Error::Io { source, .. } => PyOSError::new_err((source.raw_os_error(), text)),
            Error::Cancelled => PyRuntimeError::new_err(text),
        }
    }
}

/// An integer: in Python, anything with `__index__`. Beyond 64 bits it is converted through its bytes, in linear time.
/// PyO3's own conversion is for an older num-bigint.
pub(super) struct Int(pub BigInt);

pub(super) fn ints<T: Into<BigInt>>(numbers: impl IntoIterator<Item = T>) -> Vec<Int> {
    numbers.into_iter().map(|number| Int(number.into())).collect()
}

/// The keyword `signed=True`, for `to_bytes` and `from_bytes`.
fn signed(py: Python) -> PyResult<Bound<PyDict>> {
    [("signed", true)].into_py_dict(py)
}

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(word) = object.extract::<i64>() {
            return Ok(Self(word.into()));
        }
        let number = object.py().import("operator")?.call_method1("index", (object,))?;
        let length = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let bytes = number.call_method("to_bytes", (length, "little"), Some(&signed(object.py())?))?;
        Ok(Self(BigInt::from_signed_bytes_le(bytes.extract()?)))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        if let Some(word) = self.0.to_i64() {
            return Ok(word.into_pyobject(py)?.into_any());
        }
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed(py)?))
    }
}

/// An integer where it is whole, and otherwise a `fractions.Fraction`.
pub(super) struct Number(pub Fraction);

pub(super) fn numbers(values: Vec<Fraction>) -> Vec<Number> {
    values.into_iter().map(Number).collect()
}

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let as_ratio = || {
            let denominator = object.getattr("denominator").and_then(|below| natural(&below)).ok()?;
            let numerator = object.getattr("numerator").and_then(|above| above.extract::<Int>()).ok()?;
            (denominator > BigUint::ZERO).then(|| Fraction::new(numerator.0, denominator))
        };
        let inexact = || PyTypeError::new_err(format!("{:?} is not exact; give an int or a Fraction", &*object));
        object.extract::<Int>().ok().map(|whole| whole.0.into()).or_else(as_ratio).map(Self).ok_or_else(inexact)
    }
}

impl<'py> IntoPyObject<'py> for Number {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        if self.0.denominator().is_one() {
            return Int(self.0.into_numerator()).into_pyobject(py);
        }
        let denominator = Int(self.0.denominator().clone().into());
        py.import("transmat._fraction")?.call_method1("from_lowest_terms", (Int(self.0.into_numerator()), denominator))
    }
}

fn weight(object: &Bound<PyAny>) -> PyResult<Weight> {
    Ok(if let Some(text) = text(object)? { text.parse()? } else { object.extract::<Number>()?.0.into() })
}

/// An [`Int`] that is not negative.
pub(super) struct Natural(pub BigUint);

impl Natural {
    pub fn saturated(&self) -> usize {
        self.0.to_usize().unwrap_or(usize::MAX)
    }
}

impl FromPyObject<'_, '_> for Natural {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let number = object.extract::<Int>()?.0;
        number.try_into().map(Self).map_err(|_| PyValueError::new_err("a size, count or modulus cannot be negative"))
    }
}

fn natural(object: &Bound<PyAny>) -> PyResult<BigUint> {
    Ok(object.extract::<Natural>()?.0)
}

fn is_range(object: &Bound<PyAny>) -> bool {
    object.is_instance_of::<PyRange>() || object.is_instance_of::<PySlice>()
}

/// A coordinate of some holes: a number, a `range`, or a `slice`, which may be without an end.
fn steps(object: &Bound<PyAny>) -> PyResult<Steps> {
    if !is_range(object) {
        return natural(object).map(Steps::only);
    }
    let part = |name: &str| object.getattr(name)?.extract::<Option<Int>>().map(|part| part.map(|number| number.0));
    let first = part("start")?.unwrap_or(1.into());
    let step = part("step")?.unwrap_or(1.into());
    let last = part("stop")?.map(|stop| BigUint::try_from(stop - 1)).transpose();
    match (first.try_into(), last, step.try_into()) {
        (Ok(first), Ok(last), Ok(step)) => Ok(Steps { first, last, step }),
        _ => Err(PyValueError::new_err(format!("{object} is empty, runs backwards or starts below 0"))),
    }
}

/// The text, if it is a string.
fn text(object: &Bound<PyAny>) -> PyResult<Option<String>> {
    object.is_instance_of::<PyString>().then(|| object.extract()).transpose()
}

type Object<'py> = Bound<'py, PyAny>;

/// The width, the height and the holes.
pub(super) type DrawnBoard = (usize, usize, Vec<(usize, usize)>);

/// The model, width, height, k, modulus, boundary, holes, weights, and the drawing whose rows repeat, if there is one.
#[derive(FromPyObject)]
pub(super) struct ProblemFields<'py>(
    String,
    Object<'py>,
    Object<'py>,
    Option<Object<'py>>,
    Option<Object<'py>>,
    String,
    Vec<Vec<Object<'py>>>,
    Vec<Object<'py>>,
    Option<DrawnBoard>,
);

impl ProblemFields<'_> {
    pub fn problem(&self) -> PyResult<Problem> {
        let Self(model, width, height, k, modulus, boundary, holes, weights, repeated) = self;
        let mut problem = Problem::of(model.parse()?, natural(width)?, natural(height)?).boundary(boundary.parse()?);
        if let Some((width, height, holes)) = repeated.clone() {
            problem.holes = Drawing { width, height, holes }.repeated(problem.model.clone(), 0u32).holes;
        }
        if let Some(k) = k {
            problem =
                problem.pieces(if let Some(name) = text(k)? { name.parse()? } else { Pieces::Exactly(natural(k)?) });
        }
        problem.modulus = modulus.as_ref().map(natural).transpose()?;
        problem.weights = weights.iter().map(weight).collect::<PyResult<_>>()?;
        holes.iter().try_fold(problem, |problem, hole| match &hole[..] {
            [column, row] if [column, row].into_iter().any(is_range) => Ok(problem.holes(steps(column)?, steps(row)?)),
            [column, row] => Ok(problem.hole(natural(column)?, natural(row)?)),
            _ => Err(PyValueError::new_err("a hole is a pair: (column, row)")),
        })
    }
}

/// The method, threads, memory limit and time limit. The time limit is `...` unless the caller gave one.
#[derive(FromPyObject)]
pub(super) struct Options<'py>(String, Option<Object<'py>>, Option<Object<'py>>, Option<Object<'py>>);

impl Options<'_> {
    pub fn solver(&self) -> PyResult<Solver> {
        let Self(method, threads, max_memory, max_time) = self;
        let mut solver = Solver::new().method(method.parse()?);
        if let Some(threads) = threads {
            solver = match threads.extract::<Natural>()?.saturated() {
                0 => return Err(PyValueError::new_err("threads must be at least 1")),
                threads => solver.threads(threads),
            };
        }
        if let Some(limit) = max_memory {
            solver = solver.max_memory(match text(limit)? {
                Some(size) => limits::bytes(&size).map_err(PyValueError::new_err)?,
                None => limit.extract::<Natural>()?.saturated() as u64,
            });
        }
        if max_time.as_ref().is_some_and(|limit| limit.is_instance_of::<PyEllipsis>()) {
            return Ok(solver);
        }
        Ok(solver.max_time(max_time.as_ref().map(time_limit).transpose()?.flatten()))
    }
}

fn time_limit(limit: &Bound<PyAny>) -> PyResult<Option<Duration>> {
    if let Some(span) = text(limit)? {
        return Ok(limits::time_limit(&span).map_err(PyValueError::new_err)?.0);
    }
    match limit.extract::<f64>()? {
        seconds @ 0.0.. => Ok(Duration::try_from_secs_f64(seconds).ok()),
        _ => Err(PyValueError::new_err("max_time cannot be negative")),
    }
}
