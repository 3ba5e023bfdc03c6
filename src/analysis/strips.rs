//! What the growth and the spectrum share: a strip without end, whose one row repeats.

use std::sync::Arc;

use super::strip_task;
use crate::error::{Error, Result};
use crate::method::forecast::plan_within;
use crate::model::{Task, Weights};
use crate::plan::Planner;
use crate::problem::Problem;
use crate::sweep::{Course, cost};

/// The task of such a strip, with its weights as they are given. They must be positive, so that by Perron and
/// Frobenius the largest eigenvalue is positive and simple.
pub(super) fn positive_task(problem: &Problem, subject: &str) -> Result<Task> {
    if let Some(weight) = problem.weights.iter().find(|weight| !weight.is_positive_number()) {
        return Err(Error::Invalid(format!("{subject} needs weights that are positive numbers, and {weight} is not")));
    }
    if !problem.holes.is_empty() || problem.modulus.is_some() {
        return Err(Error::Invalid(format!("{subject} takes no holes and no modulus")));
    }
    let task = strip_task(problem, subject)?;
    let weights = Weights::new(&problem.weights, task.puzzle.rule.terms());
    Ok(Task { weights: (!weights.are_all_one()).then(|| Arc::new(weights)), ..task })
}

pub(super) struct Repetition {
    pub course: Course,
    /// Tiles may come back to the empty cut only every few rows.
    pub period: u32,
}

impl Repetition {
    /// For work of about this many rows. It is `None` if the tiles fill no board of this width.
    pub fn plan(planner: &Planner, task: &Task, rows: f64, what: &str, help: &str) -> Result<Option<Self>> {
        let resources = planner.resources();
        let least = |cuts| cost::least(cuts, task.width.size(), rows, resources);
        let planned = plan_within(task, resources, least, |budget| {
            let course = Course::repeating(task, budget)?;
            Ok(course.strip.period(course.cuts(), budget)?.map(|period| Self { course, period }))
        });
        planned.map_err(|unfit| planner.unplanned(what, unfit, help))
    }
}

/// The error for tiles that fill no board of the problem's width.
pub(super) fn barren(problem: &Problem, missing: &str) -> Error {
    let (model, width) = (&problem.model, &problem.width);
    Error::Invalid(format!("no board of width {width} has a tiling by {model}, so there is no {missing}"))
}
