//! Where the brackets on a growth come from, and what they cost.

use std::f64::consts::LOG2_10;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::root::LargestRoot;
use super::rows::RowPlan;
use crate::analysis::packings::PackingsPlan;
use crate::analysis::strips::{self, RepeatedRow};
use crate::arith::{Integers, huge};
use crate::methods::recurrence::RecurrenceJob;
use crate::methods::sweep::ROWS_PER_BIT;
use crate::methods::{NoOffer, determinant};
use crate::model::{Coverage, Instance, Weights, log2};
use crate::plan::Planner;
use crate::problem::description::Rule;
use crate::problem::{Advice, Error, Pieces, Problem, Result};
use crate::runtime::{Cost, Resources, Work, work};

const HELP: &[Advice] = &[Advice::SmallerWidth, Advice::FewerDigits];

/// The brackets are on the *scaled* growth, that of the instance's counts, which are integers. It is the growth times
/// the weights' denominator for each column.
pub(crate) struct GrowthPlan {
    pub(super) instance: Instance,
    pub(super) denominator: BigUint,
    /// The first bracket's bits after the point.
    pub(super) bits: u64,
    pub(super) source: GrowthSource,
    pub cost: Cost,
}

pub(super) enum GrowthSource {
    /// The closed formula for domino tilings, a product over the modes of the width.
    Modes,
    /// The power method.
    Rows(Box<RowPlan>),
    /// The largest root of the polynomial of the counts' recurrence.
    Polynomial,
    /// The linear system of the most pieces, or nearly the most. Its growth is the upper limit over all heights.
    Packings(Box<PackingsPlan>),
    /// The tiles fill no board of this width.
    NoTiling,
}

impl GrowthPlan {
    /// The problem's height is ignored.
    pub fn new(planner: &Planner, problem: &Problem, digits: usize) -> Result<Self> {
        let fewer = problem.pieces.below_max();
        let totals = if fewer.is_some() { &problem.clone().pieces(Pieces::Any) } else { problem };
        let mut instance = strips::positive_instance(totals, "the growth")?;
        if digits == 0 || problem.width.is_zero() {
            return Err(Error::invalid("the growth needs a width and a number of digits of at least 1"));
        }
        if fewer.is_some() && instance.weights.is_some() {
            return Err(Error::invalid("the growth takes weights for all arrangements, and not for the most pieces"));
        }
        let denominator = instance.weights.as_ref().map_or_else(BigUint::one, |weights| weights.denominator.clone());
        instance.weights = whole_weights(&instance).or(instance.weights);

        let bits = first_precision(digits, &instance);
        let what = format!("the growth for width {}", problem.width);
        let (source, cost) = match fewer {
            Some(fewer) => {
                let packings = Box::new(PackingsPlan::new(planner, &instance, &fewer, &what)?);
                let cost = packings.cost;
                (GrowthSource::Packings(packings), cost)
            }
            None => source_of_totals(planner, &instance, bits as f64, &what)?,
        };
        let cost =
            if let GrowthSource::NoTiling = source { cost } else { cost + cost_of_digits(&instance, bits as f64) };
        Ok(Self { instance, denominator, bits, source, cost })
    }

    /// Refuses a closer bracket than was planned, if that is past a limit. Lopsided weights can put the growth
    /// very near the end of a digit.
    pub(super) fn admit_closer(&self, planner: &Planner, bits: u64) -> Result<()> {
        let what = "settling the growth's last digit";
        let mut cost = cost_of_digits(&self.instance, bits as f64);
        if let GrowthSource::Modes = self.source {
            cost = cost + cost_by_modes(planner, &self.instance, bits as f64, what)?;
        }
        planner.admit(what, cost, &[Advice::WeightsNearOne, Advice::SpectrumInstead])
    }

    pub fn admit(planner: &Planner, cost: Cost) -> Result<()> {
        planner.admit("the growth", cost, HELP)
    }
}

fn source_of_totals(planner: &Planner, instance: &Instance, bits: f64, what: &str) -> Result<(GrowthSource, Cost)> {
    if determinant::is_tiling(instance) {
        return Ok((GrowthSource::Modes, cost_by_modes(planner, instance, bits, what)?));
    }
    let Some(repeated_row) = RepeatedRow::plan(planner, instance, ROWS_PER_BIT * bits, what, HELP)? else {
        return Ok((GrowthSource::NoTiling, Cost::default()));
    };
    let rows = Box::new(RowPlan::new(planner, instance, repeated_row, bits));
    let cost = rows.cost;
    let polynomial =
        instance.weights.as_ref().and_then(|_| cost_by_polynomial(planner, instance, bits, cost.seconds()));
    Ok(polynomial.map_or((GrowthSource::Rows(rows), cost), |cost| (GrowthSource::Polynomial, cost)))
}

fn cost_by_modes(planner: &Planner, instance: &Instance, bits: f64, what: &str) -> Result<Cost> {
    determinant::growth::cost(instance.width.size(), bits, weight_bits(instance), product_work(bits))
        .ok_or_else(|| planner.unplanned(what, NoOffer::OutOfReach, HELP))
}

/// The cost of the recurrence and of its largest root, if that is within the limits and below these seconds.
pub(super) fn cost_by_polynomial(
    planner: &Planner,
    instance: &Instance,
    bits: f64,
    incumbent_seconds: f64,
) -> Option<Cost> {
    let job = RecurrenceJob::new(
        instance,
        Resources { incumbent_seconds, ..planner.resources() },
        &planner.cache,
        &planner.meter(),
    )
    .ok()?;
    let cost = job.finding_cost() + LargestRoot::cost(job.order(), bits, root_bits(instance));
    (cost.seconds() < incumbent_seconds && planner.fits(cost)).then_some(cost)
}

/// Weights without a denominator that give the same scaled counts, for a full tiling. Its tiles cover each cell once,
/// so each tile's weight can absorb the denominators of its own cells.
fn whole_weights(instance: &Instance) -> Option<Arc<Weights>> {
    let (Some(weights), Rule::Tiles(tiles), Coverage::Full) =
        (&instance.weights, &instance.model.rule, instance.model.coverage)
    else {
        return None;
    };
    let mut numerators = weights.numerators.clone();
    for tile in tiles.iter() {
        numerators[tile.term] = weights.scaled(&Integers::EXACT, &[tile.term], tile.shape.area() as usize);
    }
    Some(Arc::new(Weights { numerators, ..weights.made_one() }))
}

/// The most bits that the weights add to the scaled growth for each column.
pub(super) fn weight_bits(instance: &Instance) -> f64 {
    instance.weights.as_ref().map_or(0.0, |weights| weights.most_bits().max(log2(&weights.denominator)))
}

/// About the bits of the scaled growth.
fn root_bits(instance: &Instance) -> f64 {
    instance.width.size() * (1.0 + weight_bits(instance))
}

fn product_work(bits: f64) -> Work {
    2.0 * huge::product_work(bits) + 3.0 * work::ALLOCATION + bits / 2.0 * work::LIMB_PASS
}

/// The cost of turning a bracket into digits: the logarithms, and the division by the weights' denominators.
fn cost_of_digits(instance: &Instance, bits: f64) -> Cost {
    let added = if instance.weights.is_some() { root_bits(instance) } else { 0.0 };
    let decimals = 4.0 * huge::gcd_work(added);
    Cost { work: 1.5 * bits * product_work(bits) + decimals, bytes: 40.0 * bits + 4.0 * added }
}

/// The bits after the point that usually settle this many digits.
fn first_precision(digits: usize, instance: &Instance) -> u64 {
    // Rounding costs about a unit for each term of a series, and there is one for each mode.
    let rounding = u64::from(digits.ilog2())
        + if determinant::is_tiling(instance) { instance.width.length.bits() + 12 } else { 0 };
    ((digits as f64 * LOG2_10) as u64).saturating_add(rounding + 12)
}
