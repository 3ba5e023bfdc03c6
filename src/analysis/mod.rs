//! What lies behind the counts: recurrences, closed formulas, growth rates, the spectrum and the matrix itself. Also
//! sums over many boards, and the leading digits of a count.

mod conjecture;
mod expression;
mod formula;
mod growth;
mod heights;
mod leading;
mod matrix;
mod packings;
mod periodic;
mod recurrence;
mod scale;
mod sizes;
mod spectrum;
mod strips;
mod total;

pub use conjecture::Verdict;
pub(crate) use expression::Syntax;
pub use formula::{Formula, Shape};
pub use growth::Growth;
pub(crate) use growth::GrowthPlan;
pub use leading::LeadingDigits;
pub use matrix::{Entry, Matrix};
pub use recurrence::{GradedRecurrence, Recurrence};
pub(crate) use recurrence::{Polynomial, ScaledRecurrence};
pub use spectrum::Spectrum;
pub(crate) use spectrum::SpectrumPlan;
pub(crate) use total::RunningTotal;

use crate::model::Instance;
use crate::problem::{Boundary, Error, Pieces, Problem, Result};

/// The instance of a strip's totals: the problem's width, and any height. Errors name the `subject`, such as "the
/// growth".
fn strip_instance(problem: &Problem, subject: &str) -> Result<Instance> {
    problem.validate()?;
    if problem.boundary == Boundary::Torus {
        return Err(Error::Invalid(format!(
            "{subject} goes from row to row, and a torus joins the last row to the first; `count` takes a torus"
        )));
    }
    match problem.pieces {
        Pieces::Full | Pieces::Any => Ok(Instance::new(problem)),
        _ => Err(Error::Invalid(format!("{subject} is not defined for -k {}", problem.pieces))),
    }
}
