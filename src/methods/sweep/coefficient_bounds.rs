//! A proven bound on each coefficient of the counting polynomial of pieces that attack.
//!
//! Cut the board down the middle, fill in its holes, and open its wrapped sides. That only removes attacks, so every
//! arrangement of the board is also an arrangement of the two halves. No coefficient therefore passes that of the
//! product of the halves' polynomials. A half has about the square root of the board's states, so it is quick to sweep.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::RowSequence;
use crate::arith::{Integers, Semiring};
use crate::model::{Instance, Selection, Side};
use crate::problem::{Engines, Result};
use crate::runtime::{Context, Cost, Meter, Resources, Work, work};

/// Whether the bounds hold for this sweep, and are likely to save it more time than they take.
pub(super) fn pay(instance: &Instance, row_sequence: &RowSequence) -> bool {
    const LEAST_STATES: f64 = 3000.0;
    let hold = !instance.model.rule.is_tiles() && instance.weights.is_none();
    hold && row_sequence.heights.count() == 1 && row_sequence.states() >= LEAST_STATES
}

/// The cost of a sweep with these bounds, from its cost without them.
pub(super) fn cost(instance: &Instance, without_bounds: Cost) -> Cost {
    /// About the share of the values that the bounds save if every coefficient is wanted. The last primes save the
    /// most, so short coefficients gain far less.
    const MOST_SAVED: f64 = 0.25;
    const SWEEPING_THE_HALVES: Work = work::SETUP.times(200.0);
    let total = Instance { selection: Selection::Total, ..instance.clone() };
    let saved = MOST_SAVED * (instance.exact_bits() / total.exact_bits()).powi(3);
    without_bounds.times(1.0 - saved) + SWEEPING_THE_HALVES.into()
}

/// The bounds from degree 0 up, for a sweep of about `sweep_seconds`. The coefficients past the last bound are 0.
///
/// There are none if a half would take more time than it saves, or too much memory. Without its holes, a half may have
/// far more states than the board itself.
pub(super) fn find(
    instance: &Instance,
    sweep_seconds: f64,
    resources: Resources,
    context: Context,
) -> Result<Option<Vec<BigInt>>> {
    /// A half may take this share of the sweep's time, and in any case these seconds.
    const SHARE_OF_SWEEP: f64 = 0.25;
    const ALWAYS_ALLOWED: f64 = 0.05;
    let most_seconds = (SHARE_OF_SWEEP * sweep_seconds).max(ALWAYS_ALLOWED);
    let resources = Resources { engines: Engines::ALL, incumbent_seconds: most_seconds, ..resources };
    let polynomial_of = |width: BigUint| {
        let job = half(instance, width).and_then(|half| super::offer(&half, resources, &Meter::default()).ok());
        let job = job.filter(|job| job.cost().seconds() <= most_seconds && job.cost().bytes <= resources.bytes);
        job.map(|job| job.run(context).map(|window| window.counts)).transpose()
    };
    let (narrower, odd_column) = instance.width.length.div_rem(&2u32.into());
    let Some(left) = polynomial_of(narrower.clone())? else { return Ok(None) };
    let right = if instance.width.is_odd() { polynomial_of(narrower + odd_column)? } else { Some(left.clone()) };
    Ok(right.map(|right| Integers::EXACT.convolve(&left, &right, usize::MAX, context)))
}

/// Every exact coefficient of the open board of this width without holes, if that board has a column.
fn half(instance: &Instance, width: BigUint) -> Option<Instance> {
    let half = Instance {
        width: Side::new(width, false),
        height: Side::new(instance.height.length.clone(), false),
        holes: Default::default(),
        modulus: None,
        ..instance.clone()
    };
    let selection = Selection::Coefficients { low: 0, high: half.most_pieces().to_u64()? };
    (half.width.size() > 0.0).then_some(Instance { selection, ..half })
}
