//! The growth as the largest root of the counts' characteristic polynomial.
//!
//! Let the polynomial p have degree d. No root of p has a larger modulus than the growth, λ. So for x above λ,
//! p′(x)/p(x) = Σ 1/(x − root) lies between 1/(x − λ) and d/(x − λ). One step of Newton's method from x thus stays
//! above λ, and d times that step passes it. Each step takes 2d products.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use crate::arith::huge;
use crate::arith::interval::Interval;
use crate::problem::Result;
use crate::runtime::{Context, Cost, work};

pub(super) struct LargestRoot {
    /// The polynomial's coefficients, constant term first.
    monic: Vec<BigInt>,
    /// An upper bound on the root, times 2^`bits`.
    high: BigInt,
    bits: u64,
}

impl LargestRoot {
    /// The root must be at least 1.
    pub fn new(monic: Vec<BigInt>) -> Self {
        // Fujiwara's bound.
        let root_bits = |(coefficient, degree): (&BigInt, u64)| coefficient.bits().div_ceil(degree);
        let bound_bits = monic.iter().rev().skip(1).zip(1..).map(root_bits).max().unwrap_or(0) + 1;
        Self { monic, high: BigInt::one() << bound_bits, bits: 0 }
    }

    /// The cost of a bracket with `bits` after the point, for a root with `root_bits` before it.
    pub fn cost(degree: f64, bits: f64, root_bits: f64) -> Cost {
        // Far from the roots a step gains a share of 1/degree, and near a cluster of them about a bit.
        let steps = degree * (2.0 * degree).ln().max(1.0) + bits;
        let product = degree / 2.0 * huge::product_work(bits + root_bits) + 3.0 * work::ALLOCATION;
        Cost { work: steps * 2.0 * degree * product, bytes: degree * (bits + root_bits) * (1.0 + degree / 4.0) }
    }

    /// A bracket with about this many significant bits, and as many after the point. `bits` must be no less than
    /// in the last call.
    pub fn bracket(&mut self, bits: u64, context: Context) -> Result<Interval> {
        self.high <<= bits - std::mem::replace(&mut self.bits, bits);
        loop {
            let (value, slope) = evaluate(&self.monic, &self.high, bits);
            let step = value / slope;
            let low = &self.high - (&step + 1u32) * (self.monic.len() - 1);
            self.high -= &step;
            if step <= &self.high >> bits {
                let [low, high] = [&low, &self.high].map(|end| end.to_biguint().unwrap_or_default());
                return Ok(Interval { low, high, bits });
            }
            context.check()?;
        }
    }

    /// Whether λ is this integer: p(x + integer) then has the root 0, and no negative coefficient.
    pub fn is(&self, integer: &BigUint, context: Context) -> Result<bool> {
        let integer = BigInt::from(integer.clone());
        let mut shifted = self.monic.clone();
        for power in 0..shifted.len() {
            for index in (power..shifted.len() - 1).rev() {
                let carried = &shifted[index + 1] * &integer;
                shifted[index] += carried;
            }
            if shifted[power].is_negative() || !shifted[0].is_zero() {
                return Ok(false);
            }
            context.check()?;
        }
        Ok(true)
    }
}

/// p and p′ at `point` / 2^`bits`, times the powers of 2 that make them integers. Their quotient is in that unit too.
pub(super) fn evaluate(polynomial: &[BigInt], point: &BigInt, bits: u64) -> (BigInt, BigInt) {
    polynomial.iter().rev().zip(0..).fold((BigInt::ZERO, BigInt::ZERO), |(value, slope), (coefficient, place)| {
        (&value * point + (coefficient << (bits * place)), slope * point + value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_largest_root_is_bracketed_and_recognised() {
        let context = Context::for_tests();
        // x·(x − 2)·(x − 3)·(x + 3), and x² − 2.
        let mut three = LargestRoot::new([0, 18, -9, -2, 1].map(BigInt::from).into());
        assert_eq!(
            [0u32, 2, 3, 4].map(|integer| three.is(&integer.into(), context).unwrap()),
            [false, false, true, false]
        );
        let Interval { low, high, .. } = three.bracket(40, context).unwrap();
        assert!(low <= BigUint::from(3u64 << 40) && BigUint::from(3u64 << 40) <= high && high - low < 32u32.into());
        let root_of_two = LargestRoot::new([-2, 0, 1].map(BigInt::from).into()).bracket(90, context).unwrap();
        assert_eq!(root_of_two.decimal(20).unwrap(), "1.4142135623730950488");
    }
}
