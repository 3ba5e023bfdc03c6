//! Ever closer brackets on the scaled growth, from any source.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::plan::{self, GrowthPlan, GrowthSource};
use super::radius::SpectralRadius;
use super::root::{self, LargestRoot};
use super::rows::RowIteration;
use crate::analysis::packings::PackingsPlan;
use crate::analysis::{heights, strips};
use crate::arith::interval::Interval;
use crate::methods::determinant;
use crate::methods::sweep::ROWS_PER_BIT;
use crate::model::Instance;
use crate::problem::{Advice, Error, Problem, Result};
use crate::runtime::Context;
use crate::solver::Solver;

pub(super) struct Brackets<'a> {
    solver: &'a Solver,
    instance: &'a Instance,
    bracketing: Bracketing<'a>,
    context: Context<'a>,
}

/// A [`GrowthSource`] with what it has computed so far.
enum Bracketing<'a> {
    Modes,
    Rows { rows: RowIteration<'a>, most_periods: f64 },
    Polynomial(LargestRoot),
    Packings(SpectralRadius),
}

/// Weights can bring the second eigenvalue arbitrarily close to the first, which slows the power method down. So its
/// cost is estimated again after this many times the expected rows, and whenever the rows have grown by this factor.
const LONGEST_WAIT: f64 = 4.0;

impl<'a> Brackets<'a> {
    pub fn new(solver: &'a Solver, problem: &Problem, plan: &'a GrowthPlan, context: Context<'a>) -> Result<Self> {
        let instance = &plan.instance;
        let bracketing = match &plan.source {
            GrowthSource::Modes => Bracketing::Modes,
            GrowthSource::Rows(rows) => Bracketing::Rows {
                rows: rows.start(&solver.planner, context)?,
                most_periods: if instance.weights.is_some() { LONGEST_WAIT * rows.periods } else { f64::INFINITY },
            },
            GrowthSource::Polynomial => Bracketing::Polynomial(largest_root(solver, instance)?),
            GrowthSource::Packings(packings) => Bracketing::Packings(radius(solver, problem, packings, plan.bits)?),
            GrowthSource::NoTiling => return Err(strips::no_tiling(problem, "growth")),
        };
        Ok(Self { solver, instance, bracketing, context })
    }

    /// A bracket with this many bits after the point, unless it needs more of them or more rows.
    pub fn next(&mut self, bits: u64) -> Result<Option<Interval>> {
        let Self { solver, instance, context, .. } = *self;
        let bracket = match &mut self.bracketing {
            Bracketing::Modes => {
                determinant::growth::bracket(instance, instance.width.length.to_u64().unwrap_or(1), bits, context)?
            }
            Bracketing::Polynomial(root) => root.bracket(bits, context)?,
            Bracketing::Packings(radius) => radius.bracket(bits, context)?,
            Bracketing::Rows { rows, most_periods } => {
                if let Some(bracket) = rows.bracket(bits, *most_periods, context)? {
                    return Ok(Some(bracket));
                }
                *most_periods *= LONGEST_WAIT;
                let going_on = rows.plan.shifted_cost.times(*most_periods / rows.plan.periods);
                match plan::cost_by_polynomial(&solver.planner, instance, bits as f64, going_on.seconds()) {
                    Some(_) => self.bracketing = Bracketing::Polynomial(largest_root(solver, instance)?),
                    None => {
                        let help = &[Advice::WeightsNearOne, Advice::SpectrumInstead, Advice::SmallerWidth];
                        solver.planner.admit("the growth converges slowly with these weights, and", going_on, help)?;
                        rows.shift(&solver.planner, context)?;
                    }
                }
                return Ok(None);
            }
        };
        Ok(Some(bracket))
    }

    /// A closer bracket, if this one is tight around an integer eigenvalue. A rational eigenvalue is an integer,
    /// and a bracket around one may never settle a digit.
    pub fn at_integer(&self, bracket: Interval) -> Result<Option<Interval>> {
        /// An irrational growth is seldom within this many bits of an integer. A weight w can bring it w² times closer.
        const CLOSE_BITS: u64 = 48;
        let close_bits = CLOSE_BITS + 2 * plan::weight_bits(self.instance) as u64;
        let integer = &bracket.high >> bracket.bits;
        let exactly = Interval::ratio(integer.clone(), 1u32, bracket.bits);
        if exactly.low < bracket.low || (&bracket.high - &bracket.low).bits() + close_bits >= bracket.bits {
            return Ok(None);
        }
        Ok(match &self.bracketing {
            Bracketing::Packings(radius) => {
                self.has_root(radius, &integer)?.then_some(Interval { low: exactly.low, ..bracket })
            }
            Bracketing::Polynomial(root) => root.is(&integer, self.context)?.then_some(exactly),
            Bracketing::Modes | Bracketing::Rows { .. } => {
                largest_root(self.solver, self.instance)?.is(&integer, self.context)?.then_some(exactly)
            }
        })
    }

    /// Whether the integer is an eigenvalue of one of the components that may have the largest.
    fn has_root(&self, radius: &SpectralRadius, integer: &BigUint) -> Result<bool> {
        let integer = BigInt::from(integer.clone());
        for component in radius.contenders() {
            let monic = heights::of_system(self.solver, component, &1u32.into(), &[])?.monic;
            let (value, _) = root::evaluate(&monic, &integer, 0);
            if value.is_zero() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn largest_root(solver: &Solver, instance: &Instance) -> Result<LargestRoot> {
    Ok(LargestRoot::new(heights::of_totals(solver, instance)?.monic))
}

/// The power method on the packings' system, unless that is past a limit.
fn radius(solver: &Solver, problem: &Problem, packings: &PackingsPlan, bits: u64) -> Result<SpectralRadius> {
    /// Adding the identity to the matrix slows the power method down about this much.
    const SLOWDOWN: f64 = 4.0;
    let system = packings.system(solver, &1u32.into(), "the growth")?;
    GrowthPlan::admit(&solver.planner, system.walking_cost(SLOWDOWN * ROWS_PER_BIT * bits as f64, bits as f64, 1))?;
    SpectralRadius::new(&system).ok_or_else(|| {
        Error::Invalid(format!(
            "the counts for -k {} are 0 at width {}, so there is no growth",
            problem.pieces, problem.width
        ))
    })
}
