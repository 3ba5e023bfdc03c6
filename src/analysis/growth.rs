//! The growth per row: the matrix's largest eigenvalue, with every digit proven by a bracket.

use std::f64::consts::LOG2_10;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::{recurrence, strip_task};
use crate::arith::huge;
use crate::arith::interval::Interval;
use crate::context::Context;
use crate::dimers::modes::{Angles, Modes};
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Cost;
use crate::method::sweep::{PowerIteration, Ratio};
use crate::model::{Puzzle, Strip, Task};
use crate::plan::Planner;
use crate::problem::Problem;
use crate::solver::Solver;

/// Significant digits, cut off.
#[derive(Clone, Debug)]
pub(crate) struct Growth {
    pub per_row: String,
    /// The natural logarithm, over the width.
    pub entropy_per_site: String,
}

impl Growth {
    /// The cost for the problem's width. Its height is ignored.
    pub fn cost(planner: &Planner, problem: &Problem, digits: usize) -> Result<Cost> {
        let task = strip_task(problem, "the growth")?;
        if digits == 0 || problem.width.is_zero() {
            return Err(Error::invalid("the growth needs a width and a number of digits of at least 1"));
        }
        let (bits, width) = (first_precision(digits, &task) as f64, task.width.size());
        let product = 2.0 * huge::product_seconds(bits) + rates::INTERVAL_STEP + bits * rates::INTERVAL_BIT;
        let logarithms = Cost { seconds: 1.5 * bits * product, bytes: 40.0 * bits };
        let bracket = match task.puzzle {
            Puzzle::Tilings => (width < 1e9 && bits < 2e5).then(|| Cost {
                seconds: width / 2.0 * (bits / bits.log2() + 20.0) * product
                    + width * width * (rates::MODE_PAIR + bits * rates::MODE_PAIR_BIT),
                bytes: 4.0 * width,
            }),
            _ => task
                .strip()
                .and_then(|strip| PowerIteration::cost(strip, bits + 2.0 * width, 1.5 * bits, planner.resources())),
        };
        let out_of_reach = || {
            Error::Limit(format!(
                "the growth for width {} is out of reach. What would help: a smaller width; fewer digits",
                problem.width
            ))
        };
        bracket.map(|bracket| bracket + logarithms).ok_or_else(out_of_reach)
    }

    pub fn admit(planner: &Planner, cost: Cost) -> Result<()> {
        planner.admit("the growth", cost, "a smaller width; fewer digits")
    }

    pub fn find(solver: &Solver, problem: &Problem, digits: usize) -> Result<Self> {
        let solver = &solver.for_one_query();
        let planner = &solver.planner;
        let cost = Self::cost(planner, problem, digits)?;
        Self::admit(planner, cost)?;
        let task = Task::new(problem);
        let (width, first_bits) = (problem.width.to_u64().unwrap_or(1), first_precision(digits, &task));
        solver.within(cost, |context| {
            let strip = task.strip().filter(|strip| strip.puzzle != Puzzle::Tilings);
            let mut iteration =
                strip.map(|strip| Ok((PowerIteration::new(strip, planner.isa, context)?, strip))).transpose()?;
            // A digit can sit near a boundary, but an irrational number never sits on one.
            for bits in (first_bits..).step_by(24) {
                let mut bracket = match &mut iteration {
                    Some((iteration, strip)) => by_iteration(iteration, *strip, bits, context)?,
                    None => by_modes(Modes::of(&task.width).angles(width), bits, context)?,
                };
                let integer = &bracket.high >> bits;
                let hugs_integer = &integer << bits > bracket.low && (&bracket.high - &bracket.low).bits() + 48 < bits;
                if hugs_integer && strip.is_some() && is_eigenvalue(solver, &task, &integer)? {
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
    let rounding =
        u64::from(digits.ilog2()) + if task.puzzle == Puzzle::Tilings { task.width.length.bits() + 12 } else { 0 };
    ((digits as f64 * LOG2_10) as u64).saturating_add(rounding + 12)
}

/// A rational eigenvalue is an integer, and a bracket around one never settles a digit.
fn is_eigenvalue(solver: &Solver, task: &Task, integer: &BigUint) -> Result<bool> {
    let (monic, integer) = (recurrence::of_totals(solver, task)?.monic, BigInt::from(integer.clone()));
    Ok(monic.iter().rev().fold(BigInt::ZERO, |sum, coefficient| sum * &integer + coefficient).is_zero())
}

/// The product of c + √(1 + c²), where c = √(z/4) for each mode z.
fn by_modes(angles: Angles, bits: u64, context: Context) -> Result<Interval> {
    let (pi, one, turn) = (Interval::pi(bits, context)?, Interval::ratio(1u32, 1u32, bits), 2 * angles.order);
    angles.exponents().try_fold(one.clone(), |product, exponent| {
        // The angle is exponent·π / order, and c is the sine of its distance from 0, π or π/2.
        let distance =
            if angles.negated { (2 * exponent).min(turn - 2 * exponent) } else { angles.order - 2 * exponent };
        let c = pi.scale(distance, turn).sin(context)?;
        context.one_of(angles.count as usize).done()?;
        Ok(product.mul(&c.add(&one.add(&c.mul(&c)).sqrt())))
    })
}

/// Takes rows until the empty mask's growth has settled to about this many bits, and brackets.
fn by_iteration(iteration: &mut PowerIteration, strip: Strip, bits: u64, context: Context) -> Result<Interval> {
    // The smallest entries need their bits too.
    let kept = bits + 2 * strip.width as u64 + 16;
    let as_interval = |(above, below): Ratio| (!below.is_zero()).then(|| Interval::ratio(above, below, bits));
    let (mut last, mut calm_rows) = (BigUint::ZERO, 0);
    loop {
        let growth = as_interval(iteration.step(kept)?).map(|growth| growth.low).unwrap_or_default();
        let change = (&growth).max(&last) - (&growth).min(&last);
        calm_rows = if change.bits() + bits <= growth.bits() + 1 { calm_rows + 1 } else { 0 };
        last = growth;
        context.one_of(bits as usize * 3 / 2).done()?;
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
    use crate::problem::{Boundary, Model, Pieces};

    #[test]
    fn the_models_bounds_on_strips_are_above_the_proven_growth() {
        for (puzzle, model) in [(Puzzle::Kings, Model::Kings), (Puzzle::Matchings, Model::Dominoes)] {
            for (width, &millibits) in (1u64..).zip(puzzle.rules().strip_millibits) {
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
