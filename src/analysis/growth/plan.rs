//! Where the brackets on a growth come from, and what they cost.

use std::f64::consts::LOG2_10;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Pow, Zero};

use super::root::LargestRoot;
use super::rows::{ROWS_PER_BIT, RowPlan};
use crate::analysis::packings::Packings;
use crate::analysis::strips::{self, Repetition};
use crate::arith::huge;
use crate::description::Rule;
use crate::dimers;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::recurrence::Recurrence;
use crate::method::{Cost, Resources, Unfit};
use crate::model::{Coverage, Task, Weights, log2};
use crate::plan::Planner;
use crate::problem::{Pieces, Problem};

const HELP: &str = "a smaller width; fewer digits";

/// The brackets are on the *scaled* growth, that of the task's counts, which are integers. It is the growth times
/// the weights' denominator for each column.
pub(crate) struct GrowthPlan {
    pub(super) task: Task,
    pub(super) denominator: BigUint,
    /// After the point, in the first bracket.
    pub(super) bits: u64,
    pub(super) source: Source,
    pub cost: Cost,
}

pub(super) enum Source {
    /// A closed formula.
    Modes,
    /// The power method.
    Rows(Box<RowPlan>),
    /// The recurrence of the counts.
    Polynomial,
    /// The linear system of the most pieces, or nearly the most. Its growth is the upper limit over all heights.
    Packings(Box<Packings>),
    /// The tiles fill no board of this width.
    Barren,
}

impl GrowthPlan {
    /// The problem's height is ignored.
    pub fn new(planner: &Planner, problem: &Problem, digits: usize) -> Result<Self> {
        let fewer = problem.pieces.below_max();
        let totals = if fewer.is_some() { &problem.clone().pieces(Pieces::Any) } else { problem };
        let mut task = strips::positive_task(totals, "the growth")?;
        if digits == 0 || problem.width.is_zero() {
            return Err(Error::invalid("the growth needs a width and a number of digits of at least 1"));
        }
        if fewer.is_some() && task.weights.is_some() {
            return Err(Error::invalid("the growth takes weights for all arrangements, and not for the most pieces"));
        }
        let denominator = task.weights.as_ref().map_or_else(BigUint::one, |weights| weights.denominator.clone());
        task.weights = whole_weights(&task).or(task.weights);

        let bits = first_precision(digits, &task);
        let what = format!("the growth for width {}", problem.width);
        let (source, cost) = match fewer {
            Some(fewer) => {
                let packings = Box::new(Packings::plan(planner, &task, &fewer, &what)?);
                let cost = packings.cost;
                (Source::Packings(packings), cost)
            }
            None => source_of_totals(planner, &task, bits as f64, &what)?,
        };
        let cost = if let Source::Barren = source { cost } else { cost + cost_of_digits(&task, bits as f64) };
        Ok(Self { task, denominator, bits, source, cost })
    }

    /// Refuses a closer bracket than was planned, if that is past a limit. Lopsided weights can put the growth
    /// very near the end of a digit.
    pub(super) fn admit_closer(&self, planner: &Planner, bits: u64) -> Result<()> {
        let what = "settling the growth's last digit";
        let mut cost = cost_of_digits(&self.task, bits as f64);
        if let Source::Modes = self.source {
            cost = cost + cost_by_modes(planner, &self.task, bits as f64, what)?;
        }
        planner.admit(what, cost, "weights nearer to 1; the spectrum, which is in floating point")
    }

    pub fn admit(planner: &Planner, cost: Cost) -> Result<()> {
        planner.admit("the growth", cost, HELP)
    }
}

fn source_of_totals(planner: &Planner, task: &Task, bits: f64, what: &str) -> Result<(Source, Cost)> {
    if dimers::is_tiling(task) {
        return Ok((Source::Modes, cost_by_modes(planner, task, bits, what)?));
    }
    let Some(repetition) = Repetition::plan(planner, task, ROWS_PER_BIT * bits, what, HELP)? else {
        return Ok((Source::Barren, Cost::default()));
    };
    let rows = Box::new(RowPlan::new(planner, task, repetition, bits));
    let cost = rows.cost;
    let polynomial = task.weights.as_ref().and_then(|_| cost_by_polynomial(planner, task, bits, cost.seconds));
    Ok(polynomial.map_or((Source::Rows(rows), cost), |cost| (Source::Polynomial, cost)))
}

fn cost_by_modes(planner: &Planner, task: &Task, bits: f64, what: &str) -> Result<Cost> {
    dimers::growth::cost(task.width.size(), bits, weight_bits(task), product_seconds(bits))
        .ok_or_else(|| planner.unplanned(what, Unfit::OutOfReach, HELP))
}

/// The cost of the recurrence and of its largest root, if that is within the limits and below these seconds.
pub(super) fn cost_by_polynomial(planner: &Planner, task: &Task, bits: f64, rival_seconds: f64) -> Option<Cost> {
    let job = Recurrence::new(task, Resources { rival_seconds, ..planner.resources() }, &planner.cache).ok()?;
    let cost = job.finding_cost() + LargestRoot::cost(job.order(), bits, root_bits(task));
    (cost.seconds < rival_seconds && planner.fits(cost)).then_some(cost)
}

/// The tiles of a full tiling cover each cell once, so each can take the denominators of its own cells.
fn whole_weights(task: &Task) -> Option<Arc<Weights>> {
    let (Some(weights), Rule::Tiles(tiles), Coverage::Full) = (&task.weights, &task.puzzle.rule, task.puzzle.coverage)
    else {
        return None;
    };
    let mut numerators = weights.numerators.clone();
    for tile in tiles.iter() {
        let of_other_cells = BigInt::from(Pow::pow(&weights.denominator, tile.shape.area() - 1));
        numerators[tile.term] = &weights.numerators[tile.term] * of_other_cells;
    }
    Some(Arc::new(Weights { numerators, denominator: BigUint::one() }))
}

/// The most that the weights add to the scaled growth for each column.
pub(super) fn weight_bits(task: &Task) -> f64 {
    task.weights.as_ref().map_or(0.0, |weights| weights.most_bits().max(log2(&weights.denominator)))
}

/// About the bits of the scaled growth.
fn root_bits(task: &Task) -> f64 {
    task.width.size() * (1.0 + weight_bits(task))
}

fn product_seconds(bits: f64) -> f64 {
    2.0 * huge::product_seconds(bits) + rates::INTERVAL_STEP + bits * rates::INTERVAL_BIT
}

/// The logarithms, and the decimals of a number that weights have made long.
fn cost_of_digits(task: &Task, bits: f64) -> Cost {
    let added = if task.weights.is_some() { root_bits(task) } else { 0.0 };
    let decimals = 4.0 * huge::gcd_seconds(added);
    Cost { seconds: 1.5 * bits * product_seconds(bits) + decimals, bytes: 40.0 * bits + 4.0 * added }
}

fn first_precision(digits: usize, task: &Task) -> u64 {
    // Rounding costs about a unit for each term of a series, and there is one for each mode.
    let rounding = u64::from(digits.ilog2()) + if dimers::is_tiling(task) { task.width.length.bits() + 12 } else { 0 };
    ((digits as f64 * LOG2_10) as u64).saturating_add(rounding + 12)
}
