//! Integers of any size, and residues modulo one.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::Zero;

use super::{Ring, Scalars, Semiring, huge};

#[derive(Clone, Debug)]
pub(crate) struct Integers {
    modulus: Option<BigInt>,
}

impl Integers {
    pub const EXACT: Self = Self { modulus: None };

    pub fn new(modulus: Option<&BigUint>) -> Self {
        Self { modulus: modulus.cloned().map(BigInt::from) }
    }

    fn reduce(&self, value: BigInt) -> BigInt {
        let Some(modulus) = &self.modulus else { return value };
        let (sign, magnitude) = value.into_parts();
        let rest = BigInt::from(huge::remainder(magnitude, modulus.magnitude()));
        if sign == Sign::Minus && !rest.is_zero() { modulus - rest } else { rest }
    }
}

fn product(a: &BigInt, b: &BigInt) -> BigInt {
    BigInt::from_biguint(a.sign() * b.sign(), huge::product(a.magnitude(), b.magnitude()))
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
        self.reduce(product(a, b))
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)>) -> BigInt {
        // Apart, the two signs only ever add in place.
        let mut sums = [BigUint::ZERO, BigUint::ZERO];
        for (a, b) in pairs.filter(|(a, b)| !a.is_zero() && !b.is_zero()) {
            sums[usize::from(a.sign() != b.sign())] += huge::product(a.magnitude(), b.magnitude());
        }
        let [positive, negative] = sums.map(BigInt::from);
        self.reduce(positive - negative)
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
        a.modinv(self.modulus.as_ref()?)
    }

    fn limbs(a: &BigInt) -> (impl Iterator<Item = u64>, bool) {
        (a.iter_u64_digits(), a.sign() == Sign::Minus)
    }

    fn bits(a: &BigInt) -> u64 {
        a.bits()
    }

    fn embed_limbs(&self, limbs: &[u64]) -> BigInt {
        self.reduce(huge::from_limbs(limbs).into())
    }
}
