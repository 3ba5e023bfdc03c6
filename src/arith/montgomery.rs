//! Residues in Montgomery's form: the fastest long chains of products modulo a large prime.

use super::{Ring, Semiring, Words};

/// Residues times 2^64, modulo an odd number. Only [`Semiring::add`] needs the modulus to be below 2^63.
#[derive(Clone, Copy)]
pub(crate) struct Montgomery {
    modulus: u64,
    /// The modulus's inverse modulo 2^64.
    inverse: u64,
    /// 2^128, reduced.
    square: u64,
}

impl Montgomery {
    pub fn new(modulus: u64) -> Self {
        // An odd number is its own inverse modulo 8, and each Newton step doubles the bits.
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(modulus.wrapping_mul(x)));
        let words = Words::new(modulus);
        let shift = words.add(&words.number(u64::MAX), &words.number(1));
        Self { modulus, inverse: (0..5).fold(modulus, newton), square: words.mul(&shift, &shift) }
    }

    /// The ordinary residue.
    pub fn plain(&self, a: u64) -> u64 {
        self.mul(&a, &1)
    }
}

impl Semiring for Montgomery {
    type Elem = u64;

    #[inline(always)]
    fn number(&self, value: u64) -> u64 {
        self.mul(&value, &self.square)
    }

    #[inline(always)]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        // Both terms are below 2^63, so their sum fits.
        self.sub(&a.wrapping_add(*b), &self.modulus)
    }

    /// The product and the multiple of the modulus share their low word, and both high words are
    /// below the modulus as long as one factor is.
    #[inline(always)]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        let product = u128::from(*a) * u128::from(*b);
        let multiple = u128::from((product as u64).wrapping_mul(self.inverse)) * u128::from(self.modulus);
        self.sub(&((product >> 64) as u64), &((multiple >> 64) as u64))
    }

    fn grows(&self) -> bool {
        false
    }
}

impl Ring for Montgomery {
    #[inline(always)]
    fn sub(&self, a: &u64, b: &u64) -> u64 {
        let (difference, borrowed) = a.overflowing_sub(*b);
        std::hint::select_unpredictable(borrowed, difference.wrapping_add(self.modulus), difference)
    }
}
