//! The transfer matrix for Python: without its zeros, as lists that hold them, and as text.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::convert::{Int, Number, ints};
use crate::analysis::{Matrix, Syntax};
use crate::plan::Planner;
use crate::problem::{Advice, Problem, Result};
use crate::runtime::{Cost, work};
use crate::text::matrix::{MatrixForm, MatrixPage, entry_work};

/// A list holds a pointer for each item. All zeros point to one object, and so do equal small integers.
const ITEM_BYTES: f64 = 8.0;
/// An entry's column and pointer, in lists that grow by doubling and are then copied.
const ENTRY_BYTES: f64 = 36.0;
/// A string or a `Fraction`, apart from its digits.
const OBJECT_BYTES: f64 = 160.0;

/// Where each row's entries start, their columns as native 32-bit words, and their values.
pub(super) type SparseRows<'py> = (Vec<usize>, Bound<'py, PyBytes>, Vec<Bound<'py, PyAny>>);

/// The masks, the rows, and whether the entries are polynomials.
pub(super) type Sparse<'py> = (Vec<Int>, SparseRows<'py>, bool);

/// Sparse rows that are filled from the top down.
#[derive(Default)]
struct SparseBuilder<'py> {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<Bound<'py, PyAny>>,
}

impl<'py> SparseBuilder<'py> {
    fn push(&mut self, row: usize, column: usize, value: Bound<'py, PyAny>) {
        self.starts.resize(row + 1, self.values.len());
        self.columns.push(column as u32);
        self.values.push(value);
    }

    fn finish(mut self, py: Python<'py>, rows: usize) -> SparseRows<'py> {
        self.starts.resize(rows + 1, self.values.len());
        (self.starts, PyBytes::new(py, bytemuck::cast_slice(&self.columns)), self.values)
    }
}

fn admit_entries(matrix: &Matrix, has_polynomials: bool, planner: &Planner) -> Result<()> {
    let has_objects = has_polynomials || matrix.weight_bits() > 0.0;
    let bytes = ENTRY_BYTES + if has_objects { OBJECT_BYTES + matrix.weight_bits() } else { 0.0 };
    let count = matrix.entry_estimate();
    let cost = matrix.cost() + Cost { work: count * entry_work(has_polynomials), bytes: count * bytes };
    planner.admit(format!("the matrix of {} rows", matrix.order()), cost, &[Advice::SmallerWidth])
}

pub(super) fn entries<'py>(py: Python<'py>, matrix: &Matrix, graded: bool, planner: &Planner) -> PyResult<Sparse<'py>> {
    let has_polynomials = matrix.shows_polynomials(graded)?;
    admit_entries(matrix, has_polynomials, planner)?;
    let mut rows = SparseBuilder::default();
    for index in 0..matrix.order() {
        py.check_signals()?;
        for entry in matrix.row(index) {
            let value = match has_polynomials {
                true => entry.polynomial(Syntax::Python).into_bound_py_any(py)?,
                false => Number(entry.value()).into_bound_py_any(py)?,
            };
            rows.push(index, entry.column(), value);
        }
    }
    Ok((ints(matrix.masks().to_vec()), rows.finish(py, matrix.order()), has_polynomials))
}

/// The matrix for each power of x, from 0 to the highest.
pub(super) fn coefficients<'py>(py: Python<'py>, matrix: &Matrix, planner: &Planner) -> PyResult<Vec<SparseRows<'py>>> {
    admit_entries(matrix, true, planner)?;
    let mut by_power = vec![SparseBuilder::default()];
    for index in 0..matrix.order() {
        py.check_signals()?;
        for entry in matrix.row(index) {
            let terms = entry.coefficients().into_iter().enumerate();
            for (power, coefficient) in terms.filter(|(_, coefficient)| *coefficient != 0.into()) {
                by_power.resize_with(by_power.len().max(power + 1), SparseBuilder::default);
                by_power[power].push(index, entry.column(), Number(coefficient).into_bound_py_any(py)?);
            }
        }
    }
    Ok(by_power.into_iter().map(|rows| rows.finish(py, matrix.order())).collect())
}

/// Refuses a matrix with all its zeros, if that is past a limit.
pub(super) fn admit_dense(order: usize, planner: &Planner) -> Result<()> {
    let items = (order as f64).powi(2);
    let cost = Cost { work: items * 0.5 * work::STEP, bytes: items * ITEM_BYTES };
    planner.admit(
        format!("the matrix of {order} rows, with its zeros,"),
        cost,
        &[Advice::SparseMatrix, Advice::SmallerWidth],
    )
}

/// The command's labelled grid.
pub(super) fn grid(problem: &Problem, graded: bool, planner: &Planner) -> Result<String> {
    /// The text grows by doubling, and is then copied for Python.
    const COPIES: f64 = 3.0;
    let matrix = Matrix::new(planner, problem, Matrix::MOST_PRINTED_MASKS)?;
    let page = MatrixPage::admitted(&matrix, MatrixForm::Grid, graded, planner)?;
    let what = format!("the matrix of {} rows, as text,", matrix.order());
    planner.admit(what, Cost::of_memory(COPIES * page.dense_bytes()), &[Advice::SparseMatrix, Advice::SmallerWidth])?;
    let mut text = Vec::new();
    page.write(&mut text).expect("writing to memory cannot fail");
    // `print` ends the last line.
    text.pop();
    Ok(String::from_utf8(text).expect("the grid is text"))
}
