//! Integers of any size, and residues modulo one.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::Zero;

use super::poly::{self, Poly};
use super::{Base, Digits, Ring, Scalars, Semiring, SumOfProducts, huge};
use crate::runtime::Context;

#[derive(Clone, Debug)]
pub(crate) struct Integers {
    modulus: Option<huge::LongModulus>,
}

impl Integers {
    pub const EXACT: Self = Self { modulus: None };

    pub fn new(modulus: Option<&BigUint>) -> Self {
        Self { modulus: modulus.map(huge::LongModulus::new) }
    }

    fn reduce(&self, value: BigInt) -> BigInt {
        let Some(modulus) = &self.modulus else { return value };
        let (sign, magnitude) = value.into_parts();
        let rest = modulus.remainder(magnitude);
        if sign == Sign::Minus && !rest.is_zero() { &modulus.value - rest } else { rest }.into()
    }
}

impl Semiring for Integers {
    type Elem = BigInt;

    fn number(&self, value: u64) -> BigInt {
        self.reduce(value.into())
    }

    fn add(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.reduce(a + b)
    }

    fn mul(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.reduce(huge::signed_product(a, b))
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)>) -> BigInt {
        // The positive and the negative products are summed apart, so that each addition works in place.
        let mut sums = [BigUint::ZERO, BigUint::ZERO];
        for (a, b) in pairs.filter(|(a, b)| !a.is_zero() && !b.is_zero()) {
            sums[usize::from(a.sign() != b.sign())] += huge::product(a.magnitude(), b.magnitude());
        }
        let [positive, negative] = sums.map(BigInt::from);
        self.reduce(positive - negative)
    }

    fn sums(&self, factors: &[&BigInt], sums: &[SumOfProducts], context: Context) -> Vec<BigInt> {
        poly::scalar_sums(self, factors, sums, context)
    }

    fn is_long(&self, element: &BigInt) -> bool {
        element.bits() as f64 >= Digits::LONG as f64 * Digits::BITS
    }

    fn convolve(&self, a: &[BigInt], b: &[BigInt], limit: usize, context: Context) -> Poly<Self> {
        poly::scalar_convolution(self, a, b, limit, context)
    }

    fn grows(&self) -> bool {
        self.modulus.is_none()
    }
}

impl Ring for Integers {
    fn sub(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.reduce(a - b)
    }
}

impl Scalars for Integers {
    fn embed(&self, value: &BigInt) -> BigInt {
        self.reduce(value.clone())
    }

    fn lift(&self, a: &BigInt) -> BigInt {
        a.clone()
    }

    fn try_inverse(&self, a: &BigInt) -> Option<BigInt> {
        a.modinv(&self.modulus.as_ref()?.value.clone().into())
    }

    /// Each entry is reduced only once.
    fn subtract_multiple(&self, target: &mut [BigInt], source: &[BigInt], factor: &BigInt) {
        for (target, source) in target.iter_mut().zip(source) {
            *target = self.reduce(std::mem::take(target) - huge::signed_product(source, factor));
        }
    }

    fn transformed_sums(
        &self,
        factors: &[&[BigInt]],
        sums: &[SumOfProducts],
        limit: usize,
        context: Context,
    ) -> Option<Vec<Poly<Self>>> {
        let width = |factor: &[BigInt]| factor.iter().map(|term| Digits::length_for(term.bits())).max().unwrap_or(0);
        if !Digits::transform_pays(factors, width, sums) {
            return None;
        }
        let digits = Digits::new(Base::Binary, context);
        let numerals = context.map(factors.len(), |index| digits.embed_all(factors[index]));
        let results = digits.by_transform(&Vec::from_iter(numerals.iter().map(Vec::as_slice)), sums, limit)?;
        drop(numerals);
        Some(
            context.map(sums.len(), |index| results[index].iter().map(|term| self.reduce(digits.lift(term))).collect()),
        )
    }
}
