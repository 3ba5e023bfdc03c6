//! What the growth and the spectrum share: a strip without end, whose one row repeats.

use std::sync::Arc;

use super::strip_instance;
use crate::methods::forecast::plan_within;
use crate::methods::sweep::{RowSequence, cost};
use crate::model::{Instance, Weights};
use crate::plan::Planner;
use crate::problem::{Advice, Error, Problem, Result};

/// The instance of such a strip, with its weights as they are given. They must be positive, so that by Perron and
/// Frobenius the largest eigenvalue is positive and simple.
pub(super) fn positive_instance(problem: &Problem, subject: &str) -> Result<Instance> {
    problem.require_positive_weights(subject)?;
    if !problem.holes.is_empty() || problem.modulus.is_some() {
        return Err(Error::Invalid(format!("{subject} takes no holes and no modulus")));
    }
    let instance = strip_instance(problem, subject)?;
    let weights = Weights::new(&problem.weights, instance.model.rule.terms());
    Ok(Instance { weights: (!weights.are_all_one()).then(|| Arc::new(weights)), ..instance })
}

/// The row of a strip without holes, planned for the sweep.
pub(super) struct RepeatedRow {
    pub row_sequence: RowSequence,
    /// The period of the matrix: the empty state comes back only after a multiple of this many rows. It is 2 for
    /// dominoes on an odd width.
    pub period: u32,
}

impl RepeatedRow {
    /// Plans a row that will be applied about `rows` times. It is `None` if the tiles fill no board of this width.
    pub fn plan(
        planner: &Planner,
        instance: &Instance,
        rows: f64,
        what: &str,
        help: &[Advice],
    ) -> Result<Option<Self>> {
        let resources = planner.resources();
        let least = |states| cost::least(states, instance.width.size(), rows, resources);
        let planned = plan_within(instance, resources, &planner.meter(), least, |instance, budget| {
            let row_sequence = RowSequence::repeating(instance, budget)?;
            let period = row_sequence.strip.period(row_sequence.largest_set(), budget)?;
            Ok(period.map(|period| Self { row_sequence, period }))
        });
        planned.map_err(|no_offer| planner.unplanned(what, no_offer, help))
    }
}

/// The error for tiles that fill no board of the problem's width.
pub(super) fn no_tiling(problem: &Problem, missing: &str) -> Error {
    let Problem { model, width, .. } = problem;
    Error::Invalid(format!("no board of width {width} has a tiling by {model}, so there is no {missing}"))
}
