//! The transfer matrix as Python's lists, which hold every zero.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::analysis::{Matrix, Syntax};
use crate::cost::Cost;
use crate::machine::rates;

/// A list holds a pointer for each item. All zeros point to one object.
const ITEM_BYTES: f64 = 8.0;
const INTEGER_BYTES: f64 = 32.0;
const POLYNOMIAL_BYTES: f64 = 160.0;

pub(super) fn cost(matrix: &Matrix, graded: bool) -> Cost {
    let (items, entries) = ((matrix.order() as f64).powi(2), matrix.entry_estimate());
    let (seconds, bytes) =
        if graded { (rates::MATRIX_POLYNOMIAL, POLYNOMIAL_BYTES) } else { (rates::MATRIX_NUMBER, INTEGER_BYTES) };
    let objects = Cost { seconds: entries * seconds, bytes: entries * bytes };
    matrix.cost() + objects + Cost { seconds: items * rates::LIST_ITEM, bytes: items * ITEM_BYTES }
}

pub(super) fn rows(py: Python, matrix: &Matrix, graded: bool) -> PyResult<Vec<Py<PyAny>>> {
    let zero = if graded { "0".into_bound_py_any(py)? } else { 0.into_bound_py_any(py)? };
    let one_zero = PyList::new(py, [zero])?;
    let row = |index: usize| {
        py.check_signals()?;
        let row = one_zero.mul(matrix.order())?;
        for entry in matrix.entries(index) {
            match graded {
                true => row.set_item(entry.column, entry.polynomial(Syntax::Python))?,
                false => row.set_item(entry.column, entry.ways())?,
            }
        }
        Ok(row.unbind())
    };
    (0..matrix.order()).map(row).collect()
}
