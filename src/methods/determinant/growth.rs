//! The growth per row of domino tilings, as a product over the width's modes.

use super::modes::{Angles, Modes};
use super::weights::DominoWeights;
use crate::arith::interval::Interval;
use crate::model::Instance;
use crate::problem::Result;
use crate::runtime::{Context, Cost, Work, work};

/// The cost of [`bracket`], unless it is out of reach. `product` is the work of one product of intervals,
/// and no weight has more than `weight_bits`.
pub(crate) fn cost(width: f64, bits: f64, weight_bits: f64, product: Work) -> Option<Cost> {
    let sines = width / 2.0 * (bits / bits.log2() + 20.0) * product;
    // The product over the modes grows as it is taken.
    let pair = (1.0 + (bits + weight_bits) / 20.0) / 650.0 * work::LIMB_PRODUCT;
    let multiplying = width * width * (1.0 + weight_bits) * pair;
    (width < 1e9 && bits < 2e5).then_some(Cost { work: sines + multiplying, bytes: 4.0 * width })
}

/// The product of the growths of all modes. An odd width adds the root of an upright domino's weight, for a column of
/// those.
pub(crate) fn bracket(instance: &Instance, width: u64, bits: u64, context: Context) -> Result<Interval> {
    let angles = Modes::of(&instance.width).angles(width);
    let modes = ModeGrowth::new(instance, angles, bits, context)?;
    let odd_column = if instance.width.is_odd() { modes.upright.root(2) } else { Interval::ratio(1u32, 1u32, bits) };
    angles.exponents().try_fold(odd_column, |product, exponent| {
        context.one_of(angles.count as usize).done()?;
        Ok(product.mul(&modes.of(exponent, context)?))
    })
}

/// A mode z grows by a·c + √(a²c² + b²) in a row, where c = √(z/4). Flat dominoes weigh a, and upright ones b, which
/// must be positive integers.
pub(super) struct ModeGrowth {
    angles: Angles,
    pi: Interval,
    flat: Interval,
    pub upright: Interval,
}

impl ModeGrowth {
    pub fn new(instance: &Instance, angles: Angles, bits: u64, context: Context) -> Result<Self> {
        let [flat, upright] = DominoWeights::magnitudes(instance).map(|weight| Interval::ratio(weight, 1u32, bits));
        Ok(Self { angles, pi: Interval::pi(bits, context)?, flat, upright })
    }

    /// The growth of the mode with one of the angles' exponents.
    pub fn of(&self, exponent: u64, context: Context) -> Result<Interval> {
        let Self { angles, pi, flat, upright } = self;
        // The angle is exponent·π / order, and c is the sine of its distance from 0, π or π/2.
        let turn = 2 * angles.order;
        let distance =
            if angles.negated { (2 * exponent).min(turn - 2 * exponent) } else { angles.order - 2 * exponent };
        let across = pi.scale(distance, turn).sin(context)?.mul(flat);
        Ok(across.add(&upright.mul(upright).add(&across.mul(&across)).root(2)))
    }
}
