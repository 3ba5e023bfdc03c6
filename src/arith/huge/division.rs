//! Division of huge integers by Newton's iteration, in the time of a few products.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::product;

/// num-bigint is faster for a shorter dividend, or a shorter divisor.
const LONG_DIVIDEND_BITS: u64 = 40_000;
const LONG_DIVISOR_BITS: u64 = 4096;
/// The bits that an estimate carries beyond those that it needs.
const GUARD_BITS: u64 = 32;

pub(crate) fn div_rem(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
    if a.bits() < LONG_DIVIDEND_BITS || b.bits() < LONG_DIVISOR_BITS || a < b {
        return a.div_rem(b);
    }
    let precision = a.bits() - b.bits() + GUARD_BITS;
    let dropped = b.bits() - GUARD_BITS;
    let mut quotient = product(&(a >> dropped), &reciprocal(b, precision)) >> (precision + GUARD_BITS);
    // The estimate is off by at most 1. The result is exact however far off it is.
    let mut multiple = product(&quotient, b);
    while multiple > *a {
        multiple -= b;
        quotient -= 1u32;
    }
    let mut rest = a - multiple;
    while rest >= *b {
        rest -= b;
        quotient += 1u32;
    }
    (quotient, rest)
}

/// A modulus for many remainders.
#[derive(Clone, Debug)]
pub(crate) struct LongModulus {
    pub value: BigUint,
    /// The value, shifted left until it fills its last limb. A long division would otherwise do that each time.
    normalised: BigUint,
    shift: u64,
}

impl LongModulus {
    pub fn new(value: &BigUint) -> Self {
        let shift = value.bits().next_multiple_of(u64::BITS.into()) - value.bits();
        Self { value: value.clone(), normalised: value << shift, shift }
    }

    pub fn remainder(&self, mut number: BigUint) -> BigUint {
        if number.bits() > self.value.bits() + 2 {
            return div_rem(&(number << self.shift), &self.normalised).1 >> self.shift;
        }
        // The sum of a few residues needs only subtractions, at most 7.
        while number >= self.value {
            number -= &self.value;
        }
        number
    }
}

/// 2^(bits + `precision`) over a number of so many bits, to within a few units.
fn reciprocal(number: &BigUint, precision: u64) -> BigUint {
    let top = &(number >> number.bits().saturating_sub(precision + GUARD_BITS));
    if precision < LONG_DIVISOR_BITS {
        return (BigUint::one() << (top.bits() + precision)) / top;
    }
    // From r with half the precision, Newton's step is r + r·(1 − number·r).
    let half = precision / 2 + GUARD_BITS;
    let rough = reciprocal(top, half);
    let one = BigUint::one() << (top.bits() + half);
    let near_one = product(top, &rough);
    let dropped = (top.bits() + half).saturating_sub(precision + GUARD_BITS);
    let correction =
        |error: BigUint| product(&(error >> dropped), &rough) >> (top.bits() + 2 * half - precision - dropped);
    let scaled = &rough << (precision - half);
    if near_one > one { scaled - correction(near_one - one) } else { scaled + correction(one - near_one) }
}
