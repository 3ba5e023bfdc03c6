//! The growth per row: the matrix's largest eigenvalue, with every digit proven by a bracket.

use std::f64::consts::LOG2_10;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::packings::Packings;
use super::system::Radius;
use super::{heights, strip_task};
use crate::arith::huge;
use crate::arith::interval::Interval;
use crate::context::Context;
use crate::dimers;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::forecast::plan_within;
use crate::method::recurrence::Sequence;
use crate::method::{Cost, Unfit};
use crate::model::Task;
use crate::plan::Planner;
use crate::problem::{Pieces, Problem};
use crate::solver::Solver;
use crate::sweep::{Course, Heights, PowerIteration, Ratio, cost};

/// Significant digits, cut off.
#[derive(Clone, Debug)]
pub(crate) struct Growth {
    pub per_row: String,
    /// The natural logarithm, over the width.
    pub entropy_per_site: String,
}

/// Where the brackets come from.
enum Source {
    /// A closed formula.
    Modes,
    /// The power method, on this many rows at a time.
    Rows { course: Box<Course>, period: u32 },
    /// The linear system of the most pieces, or nearly the most. Its growth is the upper limit over all heights.
    Packings(Box<Packings>),
    /// The tiles fill no board of this width.
    Barren,
}

/// A source at work.
enum Brackets<'a> {
    Modes,
    Rows { iteration: Box<PowerIteration<'a>>, period: u32 },
    Packings(Radius),
}

const HELP: &str = "a smaller width; fewer digits";

/// The rows that the power method takes for each bit, if the second eigenvalue is not close.
const ROWS_PER_BIT: f64 = 1.5;

impl Growth {
    /// The cost for the problem's width. Its height is ignored.
    pub fn cost(planner: &Planner, problem: &Problem, digits: usize) -> Result<Cost> {
        Ok(Self::plan(planner, problem, digits)?.1)
    }

    fn plan(planner: &Planner, problem: &Problem, digits: usize) -> Result<(Source, Cost)> {
        let fewer = problem.pieces.below_max();
        let totals = if fewer.is_some() { &problem.clone().pieces(Pieces::Any) } else { problem };
        let task = strip_task(totals, "the growth")?;
        if digits == 0 || problem.width.is_zero() {
            return Err(Error::invalid("the growth needs a width and a number of digits of at least 1"));
        }
        let (bits, width) = (first_precision(digits, &task) as f64, task.width.size());
        let product = 2.0 * huge::product_seconds(bits) + rates::INTERVAL_STEP + bits * rates::INTERVAL_BIT;
        let logarithms = Cost { seconds: 1.5 * bits * product, bytes: 40.0 * bits };
        let what = format!("the growth for width {}", problem.width);
        let unplanned = |unfit| planner.unplanned(&what, unfit, HELP);
        if let Some(fewer) = fewer {
            let packings = Packings::plan(planner, &task, &fewer, &what)?;
            let cost = packings.cost + logarithms;
            return Ok((Source::Packings(Box::new(packings)), cost));
        }
        if dimers::is_tiling(&task) {
            let cost = dimers::growth::cost(width, bits, product).ok_or_else(|| unplanned(Unfit::OutOfReach))?;
            return Ok((Source::Modes, cost + logarithms));
        }

        let (resources, rows) = (planner.resources(), ROWS_PER_BIT * bits);
        let planned = plan_within(
            &task,
            resources,
            |cuts| cost::least(cuts, width, rows, resources),
            |budget| {
                let course = Course::new(&task, false, Heights { first: 0, step: 1, count: 2 }, budget)?;
                Ok((course.strip.period(course.cuts(), budget)?, course))
            },
        );
        let (period, course) = planned.map_err(unplanned)?;
        let Some(period) = period else { return Ok((Source::Barren, Cost::default())) };
        let cost = cost::of_iteration(&task, &course, bits + 2.0 * width, rows * f64::from(period), resources);
        Ok((
            Source::Rows { course: Box::new(course), period },
            cost.ok_or_else(|| unplanned(Unfit::OutOfReach))? + logarithms,
        ))
    }

    pub fn admit(planner: &Planner, cost: Cost) -> Result<()> {
        planner.admit("the growth", cost, HELP)
    }

    pub fn find(solver: &Solver, problem: &Problem, digits: usize) -> Result<Self> {
        let solver = &solver.for_one_query();
        let planner = &solver.planner;
        let (source, cost) = Self::plan(planner, problem, digits)?;
        Self::admit(planner, cost)?;
        let task = Task::new(problem);
        let (width, first_bits) = (problem.width.to_u64().unwrap_or(1), first_precision(digits, &task));
        solver.within(cost, |context| {
            let mut brackets = match &source {
                Source::Modes => Brackets::Modes,
                Source::Rows { course, period } => {
                    let iteration = Box::new(PowerIteration::new(course, *period, planner.isa, context)?);
                    Brackets::Rows { iteration, period: *period }
                }
                Source::Packings(packings) => Brackets::Packings(radius(solver, problem, packings, first_bits)?),
                Source::Barren => {
                    let (model, width) = (&problem.model, &problem.width);
                    return Err(Error::Invalid(format!(
                        "no board of width {width} has a tiling by {model}, so there is no growth"
                    )));
                }
            };
            // A digit can sit near a boundary, but an irrational number never sits on one.
            for bits in (first_bits..).step_by(24) {
                let mut bracket = match &mut brackets {
                    Brackets::Modes => dimers::growth::bracket(&task.width, width, bits, context)?,
                    Brackets::Rows { iteration, period } => {
                        by_iteration(iteration, width, bits, context)?.root(*period)
                    }
                    Brackets::Packings(radius) => radius.bracket(bits, context)?,
                };
                let integer = &bracket.high >> bits;
                let hugs_integer = &integer << bits > bracket.low && (&bracket.high - &bracket.low).bits() + 48 < bits;
                if hugs_integer && brackets.is_eigenvalue(solver, &task, &integer)? {
                    bracket.low = integer << bits;
                }
                if let (Some(per_row), Some(entropy_per_site)) =
                    (bracket.decimal(digits), bracket.ln(context)?.scale(1, width).decimal(digits))
                {
                    return Ok(Self { per_row, entropy_per_site });
                }
            }
            unreachable!("the precision has no end")
        })
    }
}

fn first_precision(digits: usize, task: &Task) -> u64 {
    // Rounding costs about a unit for each term of a series, and there is one for each mode.
    let rounding = u64::from(digits.ilog2()) + if dimers::is_tiling(task) { task.width.length.bits() + 12 } else { 0 };
    ((digits as f64 * LOG2_10) as u64).saturating_add(rounding + 12)
}

/// The power method on the packings' system, unless that is past a limit.
fn radius(solver: &Solver, problem: &Problem, packings: &Packings, bits: u64) -> Result<Radius> {
    /// Adding the identity to the matrix slows the power method down about this much.
    const SLOWDOWN: f64 = 4.0;
    let system = packings.system(solver, &1u32.into(), "the growth")?;
    Growth::admit(&solver.planner, system.walking_cost(SLOWDOWN * ROWS_PER_BIT * bits as f64, bits as f64, 1))?;
    Radius::new(&system).ok_or_else(|| {
        Error::Invalid(format!(
            "the counts for -k {} are 0 at width {}, so there is no growth",
            problem.pieces, problem.width
        ))
    })
}

impl Brackets<'_> {
    /// A rational eigenvalue is an integer, and a bracket around one never settles a digit.
    fn is_eigenvalue(&self, solver: &Solver, task: &Task, integer: &BigUint) -> Result<bool> {
        let integer = BigInt::from(integer.clone());
        let is_root = |sequence: Sequence| {
            sequence.monic.iter().rev().fold(BigInt::ZERO, |sum, coefficient| sum * &integer + coefficient).is_zero()
        };
        match self {
            Self::Modes => Ok(false),
            Self::Rows { .. } => heights::of_totals(solver, task).map(is_root),
            Self::Packings(radius) => radius.contenders().try_fold(false, |is_found, component| {
                Ok(is_found || is_root(heights::of_system(solver, component, &1u32.into(), &[])?))
            }),
        }
    }
}

/// Takes rows until the empty cut's growth has settled to about this many bits, and brackets.
fn by_iteration(iteration: &mut PowerIteration, width: u64, bits: u64, context: Context) -> Result<Interval> {
    // The smallest entries need their bits too.
    let kept = bits + 2 * width + 16;
    let as_interval = |(above, below): Ratio| (!below.is_zero()).then(|| Interval::ratio(above, below, bits));
    let (mut last, mut calm_rows) = (BigUint::ZERO, 0);
    loop {
        let growth = as_interval(iteration.step(kept)?).map(|growth| growth.low).unwrap_or_default();
        let change = (&growth).max(&last) - (&growth).min(&last);
        calm_rows = if change.bits() + bits <= growth.bits() + 1 { calm_rows + 1 } else { 0 };
        last = growth;
        context.share(1.0 / (ROWS_PER_BIT * bits as f64)).done()?;
        if calm_rows >= 3
            && let [Some(least), Some(greatest)] = iteration.bracket()?.map(as_interval)
        {
            return Ok(Interval { high: greatest.high, ..least });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dimers::Dominoes;
    use crate::model::Kings;
    use crate::problem::{Boundary, Model, Pieces};

    #[test]
    fn the_models_bounds_on_strips_are_above_the_proven_growth() {
        for (table, model) in [(Kings::GROWTH, Model::Kings), (Dominoes::GROWTH, Model::Dominoes)] {
            for (width, &millibits) in (1u64..).zip(table.millibits) {
                let growth =
                    Growth::find(&Solver::new(), &Problem::new(model, width, 0u32).pieces(Pieces::Any), 9).unwrap();
                let above = growth.per_row.parse::<f64>().unwrap() * (1.0 + 2e-8);
                assert!((0.0..1.1).contains(&(f64::from(millibits) - 1000.0 * above.log2())), "{model} {width}");
            }
        }
    }

    #[test]
    fn the_growth_is_the_limit_of_the_counts_ratios() {
        for (model, pieces) in
            [(Model::Kings, Pieces::Any), (Model::Dominoes, Pieces::Full), (Model::Dominoes, Pieces::Any)]
        {
            for (width, boundary) in (1..=7u64).flat_map(|width| [(width, Boundary::Open), (width, Boundary::Cylinder)])
            {
                let strip = |height: u64| Problem::new(model, width, height).pieces(pieces.clone()).boundary(boundary);
                let [before, after] =
                    [600, 602].map(|height| Solver::new().count(&strip(height)).unwrap().value().clone());
                let limit = (((after << 80u32) / before).to_f64().unwrap() / 80f64.exp2()).sqrt();
                let Growth { per_row, entropy_per_site } = Growth::find(&Solver::new(), &strip(0), 15).unwrap();
                assert!((per_row.parse::<f64>().unwrap() / limit - 1.0).abs() < 1e-13, "{}", strip(0));
                assert!(
                    (entropy_per_site.parse::<f64>().unwrap() - limit.ln() / width as f64).abs() < 1e-13,
                    "{}",
                    strip(0)
                );
            }
        }
    }
}
