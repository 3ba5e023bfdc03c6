//! The growth per row of domino tilings, as a product over the width's modes.

use num_bigint::BigUint;
use num_traits::One;

use super::modes::Modes;
use super::weights::DominoWeights;
use crate::arith::interval::Interval;
use crate::context::Context;
use crate::cost::Cost;
use crate::error::Result;
use crate::machine::rates;
use crate::model::Task;

/// The cost of [`bracket`], unless it is out of reach. `product` is the seconds of one product of intervals,
/// and no weight has more than `weight_bits`.
pub(crate) fn cost(width: f64, bits: f64, weight_bits: f64, product: f64) -> Option<Cost> {
    let sines = width / 2.0 * (bits / bits.log2() + 20.0) * product;
    let pair = rates::MODE_PAIR + (bits + weight_bits) * rates::MODE_PAIR_BIT;
    let multiplying = width * width * (1.0 + weight_bits) * pair;
    (width < 1e9 && bits < 2e5).then_some(Cost { seconds: sines + multiplying, bytes: 4.0 * width })
}

/// The product of a·c + √(a²c² + b²), where c = √(z/4) for each mode z. Flat dominoes weigh a, and upright ones b,
/// which must be positive integers. An odd width adds the root of b, for a column of upright ones.
pub(crate) fn bracket(task: &Task, width: u64, bits: u64, context: Context) -> Result<Interval> {
    let angles = Modes::of(&task.width).angles(width);
    let weights =
        DominoWeights::of(task).map(|weights| [weights.flat, weights.upright].map(|weight| weight.into_parts().1));
    let [flat, upright] =
        weights.unwrap_or([BigUint::one(), BigUint::one()]).map(|weight| Interval::ratio(weight, 1u32, bits));
    let odd_column = if task.width.is_odd() { upright.root(2) } else { Interval::ratio(1u32, 1u32, bits) };
    let (pi, turn, upright_squared) = (Interval::pi(bits, context)?, 2 * angles.order, upright.mul(&upright));
    angles.exponents().try_fold(odd_column, |product, exponent| {
        // The angle is exponent·π / order, and c is the sine of its distance from 0, π or π/2.
        let distance =
            if angles.negated { (2 * exponent).min(turn - 2 * exponent) } else { angles.order - 2 * exponent };
        let across = pi.scale(distance, turn).sin(context)?.mul(&flat);
        context.one_of(angles.count as usize).done()?;
        Ok(product.mul(&across.add(&upright_squared.add(&across.mul(&across)).root(2))))
    })
}
