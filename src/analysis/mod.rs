//! What lies behind the counts: recurrences, closed formulas, growth rates and the matrix itself.

mod conjecture;
mod expression;
mod formula;
mod growth;
mod heights;
mod matrix;
mod packings;
mod recurrence;
mod scale;
mod spectrum;
mod strips;
mod system;

pub use conjecture::Verdict;
pub(crate) use expression::Syntax;
pub use formula::{Formula, Shape};
pub use growth::Growth;
#[cfg(feature = "cli")]
pub(crate) use growth::GrowthPlan;
pub use matrix::{Entry, Matrix};
pub use recurrence::Recurrence;
pub use spectrum::Spectrum;
#[cfg(feature = "cli")]
pub(crate) use spectrum::SpectrumPlan;

use crate::error::{Error, Result};
use crate::model::Task;
use crate::problem::{Boundary, Pieces, Problem};

/// The task of a strip's totals: the problem's width, and any height.
fn strip_task(problem: &Problem, subject: &str) -> Result<Task> {
    problem.validate()?;
    if problem.boundary == Boundary::Torus {
        return Err(Error::Invalid(format!(
            "{subject} goes from row to row, and a torus joins the last row to the first; `count` takes a torus"
        )));
    }
    match problem.pieces {
        Pieces::Full | Pieces::Any => Ok(Task::new(problem)),
        _ => Err(Error::Invalid(format!("{subject} is not defined for -k {}", problem.pieces))),
    }
}
