//! The growth per row of domino tilings, as a product over the width's modes.

use super::modes::Modes;
use crate::arith::interval::Interval;
use crate::context::Context;
use crate::cost::Cost;
use crate::error::Result;
use crate::machine::rates;
use crate::model::Side;

/// The cost of [`bracket`], unless it is out of reach. `product` is the seconds of one product of intervals.
pub(crate) fn cost(width: f64, bits: f64, product: f64) -> Option<Cost> {
    let sines = width / 2.0 * (bits / bits.log2() + 20.0) * product;
    let multiplying = width * width * (rates::MODE_PAIR + bits * rates::MODE_PAIR_BIT);
    (width < 1e9 && bits < 2e5).then_some(Cost { seconds: sines + multiplying, bytes: 4.0 * width })
}

/// The product of c + √(1 + c²), where c = √(z/4) for each mode z.
pub(crate) fn bracket(side: &Side, width: u64, bits: u64, context: Context) -> Result<Interval> {
    let angles = Modes::of(side).angles(width);
    let (pi, one, turn) = (Interval::pi(bits, context)?, Interval::ratio(1u32, 1u32, bits), 2 * angles.order);
    angles.exponents().try_fold(one.clone(), |product, exponent| {
        // The angle is exponent·π / order, and c is the sine of its distance from 0, π or π/2.
        let distance =
            if angles.negated { (2 * exponent).min(turn - 2 * exponent) } else { angles.order - 2 * exponent };
        let c = pi.scale(distance, turn).sin(context)?;
        context.one_of(angles.count as usize).done()?;
        Ok(product.mul(&c.add(&one.add(&c.mul(&c)).root(2))))
    })
}
