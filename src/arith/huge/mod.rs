//! Products, quotients, divisors and decimal digits of huge integers, in quasi-linear time. num-bigint is the type
//! everywhere, and does the work itself while the numbers are short.

mod division;
mod gcd;

pub(crate) use division::{LongModulus, div_rem};
pub(crate) use gcd::gcd;

use num_bigint::{BigInt, BigUint};

use super::{Base, Batch, Digits, Scalars, Semiring};
use crate::runtime::{Context, Work, work};

/// num-bigint is faster for a product with a shorter factor.
const LONG_FACTOR_BITS: u64 = 9000;
/// num-bigint is faster at finding the digits of a shorter number.
pub(crate) const LONG_TEXT_BITS: u64 = 400;

pub(crate) fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

pub(crate) fn product(a: &BigUint, b: &BigUint) -> BigUint {
    if a.bits().min(b.bits()) < LONG_FACTOR_BITS {
        return a * b;
    }
    let ring = Digits::new(Base::Binary, Context::alone());
    let left = ring.embed_magnitude(a);
    let right = (!std::ptr::eq(a, b)).then(|| ring.embed_magnitude(b));
    ring.lift(&ring.mul(&left, right.as_ref().unwrap_or(&left))).into_parts().1
}

pub(crate) fn signed_product(a: &BigInt, b: &BigInt) -> BigInt {
    BigInt::from_biguint(a.sign() * b.sign(), product(a.magnitude(), b.magnitude()))
}

pub(crate) fn to_decimal(number: &BigUint, context: Context) -> String {
    if number.bits() < LONG_TEXT_BITS {
        return number.to_string();
    }
    let ring = Digits::new(Base::Decimal, context);
    ring.text(&ring.embed_magnitude(number))
}

/// The number with these decimal digits, unless there are none or another character is among them.
pub(crate) fn parse_digits(digits: &str) -> Option<BigUint> {
    let ring = Digits::new(Base::Decimal, Context::alone());
    Some(ring.lift(&ring.parse(digits)?).into_parts().1)
}

/// The work of one product of two numbers of `bits` each.
pub(crate) fn product_work(bits: f64) -> Work {
    let limbs = (bits / 64.0).max(1.0);
    let long_multiplication = limbs * limbs * work::LIMB_PRODUCT;
    if bits < LONG_FACTOR_BITS as f64 {
        return 6.0 * work::STEP + long_multiplication;
    }
    Digits::transform_work(2.0 * bits, Batch::ONE_PRODUCT)
}

/// The work of [`to_decimal`].
pub(crate) fn decimal_work(bits: f64, threads: usize) -> Work {
    let levels = (bits / 2048.0).max(1.0).log2();
    let shortest_parts = bits / 4.0 * work::LIMB_PRODUCT;
    5.0 * work::ALLOCATION + (shortest_parts + 0.7 * levels * product_work(bits / 2.0)) / threads as f64
}

/// The work of [`gcd`].
pub(crate) fn gcd_work(bits: f64) -> Work {
    product_work(bits) * 2.0 * (bits / 64.0).max(2.0).log2()
}

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::*;

    /// Random bits, or those of the numbers next to a power of 2, which are the hardest to estimate.
    fn number(bits: u64, random: &mut fastrand::Rng) -> BigUint {
        let power = BigUint::from(1u32) << bits;
        match random.u8(..6) {
            0 => power - 1u32,
            1 => power + random.u8(..2),
            _ => from_limbs(&Vec::from_iter((0..=bits / 64).map(|_| random.u64(..)))) % &power + power,
        }
    }

    #[test]
    fn products_and_quotients_agree_with_num_bigint() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let [a, b] = [(); 2].map(|()| number(1 + (random.u64(..60_000) >> random.u8(..5).pow(2)), &mut random));
            assert_eq!(product(&a, &b), &a * &b);
            assert_eq!(product(&a, &a), &a * &a);
            for rest in [BigUint::ZERO, &b - 1u32, &a % &b] {
                for quotient in [a.clone(), random.u8(..10).into()] {
                    assert_eq!(LongModulus::new(&b).remainder(quotient * &b + &rest), rest);
                }
                assert_eq!(div_rem(&(&a * &b + &rest), &b), (a.clone(), rest));
            }
            assert_eq!(to_decimal(&a, Context::for_tests()), a.to_string());
            assert_eq!(parse_digits(&a.to_string()), Some(a));
        }
    }

    #[test]
    fn common_divisors_agree_with_num_bigint() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..150 {
            let [a, b, common] = [(); 3].map(|()| number(random.u64(1..20_000) >> random.u8(..4).pow(2), &mut random));
            assert_eq!(gcd(&(&a * &common), &(&b * &common)), a.gcd(&b) * &common);
            assert_eq!([gcd(&a, &a), gcd(&BigUint::ZERO, &a)], [a.clone(), a]);
        }
    }
}
