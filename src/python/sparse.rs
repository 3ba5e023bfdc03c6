//! The transfer matrix for Python: without its zeros, and as lists that hold them.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::convert::{Int, Number, ints};
use crate::analysis::{Matrix, Syntax};
use crate::cost::Cost;
use crate::error::Result;
use crate::machine::rates;
use crate::plan::Planner;

/// A list holds a pointer for each item. All zeros point to one object, and so do equal small integers.
const ITEM_BYTES: f64 = 8.0;
/// An entry's column and pointer, in lists that grow by doubling and are then copied.
const ENTRY_BYTES: f64 = 36.0;
/// A string or a `Fraction`, apart from its digits.
const OBJECT_BYTES: f64 = 160.0;

/// The masks, where each row's entries start, their columns as native 32-bit words, their values, and the zero.
pub(super) type Sparse<'py> = (Vec<Int>, Vec<usize>, Bound<'py, PyBytes>, Vec<Bound<'py, PyAny>>, Bound<'py, PyAny>);

pub(super) fn entries<'py>(py: Python<'py>, matrix: &Matrix, graded: bool, planner: &Planner) -> PyResult<Sparse<'py>> {
    let has_polynomials = matrix.shows_polynomials(graded)?;
    let seconds = if has_polynomials { rates::MATRIX_POLYNOMIAL } else { rates::MATRIX_NUMBER };
    let has_objects = has_polynomials || matrix.weight_bits() > 0.0;
    let bytes = ENTRY_BYTES + if has_objects { OBJECT_BYTES + matrix.weight_bits() } else { 0.0 };
    let count = matrix.entry_estimate();
    let cost = matrix.cost() + Cost { seconds: count * seconds, bytes: count * bytes };
    planner.admit(&format!("the matrix of {} rows", matrix.order()), cost, "a smaller width")?;

    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for index in 0..matrix.order() {
        py.check_signals()?;
        for entry in matrix.row(index) {
            columns.push(entry.column() as u32);
            values.push(match has_polynomials {
                true => entry.polynomial(Syntax::Python).into_bound_py_any(py)?,
                false => Number(entry.value()).into_bound_py_any(py)?,
            });
        }
        starts.push(values.len());
    }
    let zero = if has_polynomials { "0".into_bound_py_any(py)? } else { 0.into_bound_py_any(py)? };
    Ok((ints(matrix.masks().to_vec()), starts, PyBytes::new(py, bytemuck::cast_slice(&columns)), values, zero))
}

/// Refuses a matrix with all its zeros, if that is past a limit.
pub(super) fn admit_dense(order: usize, planner: &Planner) -> Result<()> {
    let items = (order as f64).powi(2);
    let cost = Cost { seconds: items * rates::LIST_ITEM, bytes: items * ITEM_BYTES };
    planner.admit(&format!("the matrix of {order} rows, with its zeros,"), cost, "a smaller width; to_scipy()")
}
