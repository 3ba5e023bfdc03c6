//! The native half of `transmat.verify(against=)`.

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

use super::convert::{Int, Number};
use super::{Call, Range, ranges};
use crate::problem::{Error, Result};
use crate::table::{Axis, Boards, Indexing, Table};
use crate::verify::abbreviate;
use crate::verify::against::{Agreement, Claim, HeldRows, RowAddress};

/// The fields of `Comparison` in `_results.py`: whether the values pass, the numbers of rows that agreed, disagreed,
/// are missing and were skipped, the shift, a line for each mismatch, and the summary.
type VerdictFields = (bool, [u64; 4], Option<Int>, Vec<String>, String);

/// A row's key: none in a sequence, or an index, or a tuple of coordinates.
#[derive(FromPyObject)]
pub(super) enum PythonKey {
    Index(Int),
    Coordinates(Vec<Int>),
}

/// A value as a file would have it. A float or a text may be wrong in a way that the verdict names.
fn claimed(value: &Bound<PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyString>() {
        return Ok(value.extract::<String>()?.trim().into());
    }
    if value.is_instance_of::<PyFloat>() {
        return Ok(format!("{:?}", value.extract::<f64>()?));
    }
    Ok(value.extract::<Number>()?.0.to_string())
}

/// What varies from line to line. `is_range` says which of the two sides were given as ranges.
fn axes(table: &Table, is_range: [bool; 2]) -> Vec<Axis> {
    let sides = match &table.boards {
        Boards::Squares(sides) => vec![Axis::Width(sides.clone())],
        Boards::Grid(widths, heights) => vec![Axis::Width(widths.clone()), Axis::Height(heights.clone())],
        Boards::Antidiagonals(..) | Boards::Family(_) => unreachable!("Python has only squares and grids"),
    };
    let sides = sides.into_iter().zip(is_range).filter_map(|(axis, is_range)| is_range.then_some(axis));
    sides.chain(table.axis_within_a_board()).collect()
}

fn address(key: Option<PythonKey>, axes: &[Axis]) -> Result<RowAddress> {
    match key {
        None => Ok(RowAddress::Next),
        Some(PythonKey::Index(index)) => Ok(RowAddress::Index(index.0)),
        Some(PythonKey::Coordinates(coordinates)) if coordinates.len() == axes.len() => {
            Ok(RowAddress::Coordinates(coordinates.into_iter().map(|coordinate| coordinate.0).collect()))
        }
        Some(PythonKey::Coordinates(_)) => {
            let names = Vec::from_iter(axes.iter().map(Axis::name)).join(", ");
            Err(Error::Invalid(format!("against: a key is an index, or the tuple ({names})")))
        }
    }
}

#[pyfunction]
pub(super) fn compare_values(
    py: Python,
    query: &Call,
    sides_and_ks: (Range, Option<Range>, Option<Range>),
    is_range: [bool; 2],
    rows: Vec<(Option<PythonKey>, Bound<PyAny>)>,
    allows_missing: bool,
) -> PyResult<VerdictFields> {
    let rows = rows.into_iter().map(|(key, value)| Ok((key, claimed(&value)?))).collect::<PyResult<Vec<_>>>()?;
    let (widths, heights, ks) = sides_and_ks;
    let ranges = ranges(widths, heights, ks);
    query.interruptibly(py, move |solver, problem| {
        let table = &ranges.table(problem)?;
        let axes = &axes(table, is_range);
        let mut held = HeldRows::new("against".into(), Indexing { table, axes, offset: None }, solver);
        for (line, (key, value)) in (1..).zip(rows) {
            if Claim::parse(&value).is_none() {
                let value = abbreviate(&value.escape_default().to_string());
                return Err(Error::Invalid(format!("against, line {line}: the value {value} is not a number")));
            }
            held.add(line, address(key, axes)?, &value)?;
        }
        let mut mismatches = Vec::new();
        let agreement = held.compare(solver, &mut |mismatch| {
            mismatches.push(mismatch.to_string());
            Ok(())
        })?;
        let Agreement { agreed, disagreed, missing, skipped, .. } = agreement;
        let passes = agreement.passes(allows_missing);
        let shift = agreement.shift.clone().map(Int);
        Ok((passes, [agreed, disagreed, missing, skipped], shift, mismatches, agreement.to_string()))
    })
}
