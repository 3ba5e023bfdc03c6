//! Proven bounds on the order of a recurrence, for a strip whose holes repeat with a period of p rows.
//!
//! Heights that leave the same remainder by p form a *class*. Among the heights 0, step, 2·step, … there are
//! c = p / gcd(p, step) classes, which take turns. If one polynomial q of degree d gives a recurrence for each class,
//! then q(x^c) gives one of order c·d for all the terms.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::methods::forecast::plan_within;
use crate::model::states::{Strip, Times};
use crate::model::{EndlessRows, Instance, Segment};
use crate::plan::Planner;
use crate::problem::{Advice, Error, Pieces, Problem, Result};
use crate::runtime::Cost;

/// A bound on the order for the problem's totals, or for its given number of pieces. The problem must be tall enough to
/// show the whole pattern of holes.
pub(super) fn order_bound(
    planner: &Planner,
    problem: &Problem,
    step: &BigUint,
    what: &str,
    help: &[Advice],
) -> Result<usize> {
    let period = BigUint::from(problem.holes.period()?);
    let (degree, first_regular_height) = match &problem.pieces {
        Pieces::Exactly(k) => (k + 1u32, first_polynomial_height(problem, k)),
        _ => of_totals(planner, &Instance::new(problem), what, help)?,
    };
    let bound = &period / period.gcd(step) * degree + first_regular_height.div_ceil(step);
    bound.to_u32().map(|bound| bound as usize).ok_or_else(|| Error::out_of_reach(what, help))
}

/// From this height on, the count of at most k pieces is a polynomial of degree at most k in each class.
///
/// Up to x^k, the logarithm of the counting polynomial is a sum over clusters of pieces, and each of those spans at
/// most s = k·r + 1 rows for a reach of r. Let a board have 2s regular rows. One more period then adds clusters that
/// lie in regular rows only, and so are the same at each height of a class. On a torus, the clusters across the seam
/// stay as they were. So the logarithm is linear in the number of periods.
pub(super) fn first_polynomial_height(problem: &Problem, k: &BigUint) -> BigUint {
    let span = k * problem.model.rule.reach().rows + 1u32;
    problem.holes.last_irregular_row() + 2u32 * span
}

/// The degree d of the polynomial q, and the height from which its recurrence holds.
///
/// The strip is a *head* of irregular rows, and then a block of p rows that repeats. Below the head and one block, each
/// count is u·B^n·v or the trace of U·B^n·V, where B is the block's matrix on the states that occur there. Only v and V
/// depend on the class, so the characteristic polynomial of a power of B serves all classes.
fn of_totals(planner: &Planner, instance: &Instance, what: &str, help: &[Advice]) -> Result<(BigUint, BigUint)> {
    // The derived states are never more than the hand-picked ones.
    let instance = Instance { model: instance.model.derived(), ..instance.clone() };
    let planned = plan_within(
        &instance,
        planner.resources(),
        &planner.meter(),
        |_| Cost::default(),
        |instance, budget| {
            let strip = Strip::of(instance)?;
            let rows = EndlessRows::of(instance);
            let blocks = [Times::Once, Times::Any].map(|times| Segment { block: rows.block.clone(), times });
            let outlines: Vec<_> = rows.head.iter().map(Segment::outline).chain(blocks).collect();
            let states = strip.reached_below(&outlines, instance.height.wrapped, budget)?.size();
            // On a torus only a height from 2 on has a trace for its count.
            Ok(((states as u64).into(), rows.head_rows() + rows.block.len().max(2)))
        },
    );
    planned.map_err(|no_offer| planner.unplanned(what, no_offer, help))
}
