//! Products, quotients and digits of huge integers. num-bigint is the type everywhere else; large
//! operands visit malachite here when the `fast-bignum` feature is on.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::context::Context;
use crate::machine::rates;

/// Below this many bits, converting costs more than malachite saves.
const LARGE: u64 = 2500;

pub(crate) fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

pub(crate) fn product(a: &BigUint, b: &BigUint) -> BigUint {
    if a.bits().min(b.bits()) < LARGE { a * b } else { backend::product(a, b) }
}

pub(crate) fn div_rem(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
    if b.bits() < LARGE || a.bits() < b.bits() + LARGE { a.div_rem(b) } else { backend::div_rem(a, b) }
}

pub(crate) fn remainder(a: BigUint, b: &BigUint) -> BigUint {
    if a < *b { a } else { div_rem(&a, b).1 }
}

pub(crate) use backend::{gcd, parse_digits, product_of_limbs};

/// The decimal digits, with the halves of a long number on different threads.
pub(crate) fn to_decimal(number: &BigUint, context: Context) -> String {
    if number.bits() < LARGE {
        return number.to_string();
    }
    if context.threads() == 1 || number.bits() < 1 << 19 {
        return backend::to_decimal(number);
    }
    // 10^n is 5^n shifted, and the smaller divisor is cheaper.
    let places = number.bits() * 3 / 20;
    let (high, rest) = div_rem(&(number >> places), &backend::power_of_five(places));
    let low = (rest << places) + (number - (number >> places << places));
    let half = context.with_threads(context.threads().div_ceil(2));
    let (mut digits, low) = context.join(|| to_decimal(&high, half), || to_decimal(&low, half));
    digits.extend(std::iter::repeat_n('0', places as usize - low.len()));
    digits + &low
}

/// The time of one product of two numbers of `bits` each.
pub(crate) fn product_seconds(bits: f64) -> f64 {
    let limbs = (bits / 64.0).max(1.0);
    let schoolbook = rates::LIMB_PRODUCT * limbs * limbs;
    let toom = rates::TOOM_UNIT * limbs.powf(1.46);
    let fourier = rates::FOURIER_UNIT * limbs * (limbs + 1.0).log2();
    rates::PRODUCT_CALL + schoolbook.min(toom).min(fourier)
}

/// The time of [`to_decimal`].
pub(crate) fn decimal_seconds(bits: f64, threads: usize) -> f64 {
    let levels = (bits / 4096.0).max(2.0).log2();
    product_seconds(bits / 2.0) * (3.0 + 1.2 * levels / threads as f64)
}

/// The time of [`gcd`]. num-bigint takes a pass over the numbers for each bit.
pub(crate) fn gcd_seconds(bits: f64) -> f64 {
    match cfg!(feature = "fast-bignum") {
        true => product_seconds(bits) * 2.0 * (bits / 64.0).max(2.0).log2(),
        false => bits * bits * rates::LINEAR_BIT,
    }
}

#[cfg(feature = "fast-bignum")]
mod backend {
    use malachite_base::num::arithmetic::traits::{DivMod, Gcd, Pow, Square};
    use malachite_nz::natural::Natural;
    use num_bigint::BigUint;

    fn natural(number: &BigUint) -> Natural {
        Natural::from_owned_limbs_asc(number.to_u64_digits())
    }

    fn back(number: Natural) -> BigUint {
        super::from_limbs(&number.into_limbs_asc())
    }

    pub fn product(a: &BigUint, b: &BigUint) -> BigUint {
        back(if std::ptr::eq(a, b) { natural(a).square() } else { natural(a) * natural(b) })
    }

    /// `a` times `b`, or times itself.
    pub fn product_of_limbs(a: Vec<u64>, b: Option<Vec<u64>>) -> Vec<u64> {
        let a = Natural::from_owned_limbs_asc(a);
        match b {
            Some(b) => a * Natural::from_owned_limbs_asc(b),
            None => a.square(),
        }
        .into_limbs_asc()
    }

    pub fn div_rem(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
        let (quotient, rest) = natural(a).div_mod(natural(b));
        (back(quotient), back(rest))
    }

    pub fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
        back(natural(a).gcd(natural(b)))
    }

    pub fn power_of_five(exponent: u64) -> BigUint {
        back(Natural::from(5u32).pow(exponent))
    }

    pub fn to_decimal(number: &BigUint) -> String {
        natural(number).to_string()
    }

    pub fn parse_digits(digits: &str) -> Option<BigUint> {
        digits.parse().ok().map(back)
    }
}

#[cfg(not(feature = "fast-bignum"))]
mod backend {
    use num_bigint::BigUint;
    use num_integer::Integer;
    use num_traits::Pow;

    pub fn product(a: &BigUint, b: &BigUint) -> BigUint {
        a * b
    }

    /// `a` times `b`, or times itself.
    pub fn product_of_limbs(a: Vec<u64>, b: Option<Vec<u64>>) -> Vec<u64> {
        (super::from_limbs(&a) * super::from_limbs(b.as_ref().unwrap_or(&a))).to_u64_digits()
    }

    pub fn div_rem(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
        a.div_rem(b)
    }

    pub fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
        a.gcd(b)
    }

    pub fn power_of_five(exponent: u64) -> BigUint {
        Pow::pow(BigUint::from(5u32), exponent)
    }

    pub fn to_decimal(number: &BigUint) -> String {
        number.to_string()
    }

    pub fn parse_digits(digits: &str) -> Option<BigUint> {
        digits.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_num_bigint() {
        let (a, b) = (BigUint::from(3u32).pow(40_000), BigUint::from(7u32).pow(9_000));
        assert_eq!(product(&a, &b), &a * &b);
        assert_eq!(product(&a, &a), &a * &a);
        assert_eq!(div_rem(&a, &b), a.div_rem(&b));
        assert_eq!(parse_digits(&to_decimal(&a, Context::for_tests())), Some(a));
    }

    #[test]
    fn zeros_at_the_split_are_kept() {
        let number = BigUint::from(10u32).pow(160_000) + 7u32;
        let expected = format!("1{}7", "0".repeat(159_999));
        assert_eq!(to_decimal(&number, Context::for_tests()), expected);
    }
}
