//! The native half of `transmat.recurrence`, and of the terms of its result.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::convert::{Natural, Number, numbers};
use super::{Call, NumberList};
use crate::analysis::{Polynomial, Syntax};

/// The coefficients, the first terms, the numerator and the denominator as users see them, the generating function, and
/// for a graded recurrence the first two again as lists of numbers.
type RecurrenceFields<'py> = ([Vec<Bound<'py, PyAny>>; 4], String, Option<(Vec<NumberList>, Vec<NumberList>)>);

#[pyfunction]
pub(super) fn find_recurrence<'py>(
    py: Python<'py>,
    query: &Call,
    step: Natural,
    graded: bool,
) -> PyResult<RecurrenceFields<'py>> {
    let found = query.interruptibly(py, move |solver, problem| {
        let problem = if graded { &problem.graded()? } else { problem };
        solver.scaled_recurrence(problem, step.0, problem.modulus.clone())
    })?;
    let shown = |value: &Polynomial| match found.is_graded {
        true => Syntax::Python.polynomial(value).into_bound_py_any(py),
        false => Number(value.first().cloned().unwrap_or_else(|| 0.into())).into_bound_py_any(py),
    };
    let all_shown = |values: &[Polynomial]| values.iter().map(shown).collect::<PyResult<Vec<_>>>();
    let (coefficients, initial) = (found.coefficients(), found.initial());
    let lists = [
        all_shown(&coefficients)?,
        all_shown(&initial)?,
        all_shown(&found.numerator())?,
        all_shown(&found.denominator())?,
    ];
    let polynomials = [coefficients, initial].map(|values| values.into_iter().map(numbers).collect());
    Ok((lists, found.generating_function(Syntax::Python), found.is_graded.then(|| polynomials.into())))
}

/// A term as a polynomial. Of the query, only the limits and the modulus are used.
#[pyfunction]
pub(super) fn find_term(
    py: Python,
    query: &Call,
    coefficients: Vec<NumberList>,
    initial: Vec<NumberList>,
    index: Natural,
) -> PyResult<NumberList> {
    let polynomial = |value: NumberList| -> Polynomial { value.into_iter().map(|number| number.0).collect() };
    let [coefficients, initial] =
        [coefficients, initial].map(|values| Vec::from_iter(values.into_iter().map(polynomial)));
    let term = query.interruptibly(py, move |solver, problem| {
        solver.term_of(&coefficients, &initial, &index.0, problem.modulus.as_ref())
    })?;
    Ok(numbers(term))
}
