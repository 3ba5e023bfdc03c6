//! The rings that the particles' entries lie in, and what their operations on slices cost.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::arith::kernel::{Field, NarrowSums, Word};
use crate::arith::{Integers, Ring, Scalars, Semiring, Words, multiply_add_work};
use crate::runtime::{Isa, Work, work};

pub(super) type Vector<R> = Vec<<R as Semiring>::Elem>;

/// A factor, and the slice that it multiplies.
pub(super) type Term<'a, R> = (&'a <R as Semiring>::Elem, &'a [<R as Semiring>::Elem]);

/// Residues modulo some number.
pub(super) trait SliceRing: Scalars {
    /// `target[i] += source[i] + source[i + 1]`, as far as both reach.
    fn add_pairs(&self, target: &mut [Self::Elem], source: &[Self::Elem]) {
        for (target, pair) in target.iter_mut().zip(source.windows(2)) {
            *target = self.add(target, &self.add(&pair[0], &pair[1]));
        }
    }

    /// Adds the terms to the target. No slice may be shorter than that.
    fn add_combination(&self, target: &mut [Self::Elem], terms: &[Term<Self>]) {
        for (index, target) in target.iter_mut().enumerate() {
            *target = self.add(target, &self.dot(terms.iter().map(|(factor, slice)| (*factor, &slice[index]))));
        }
    }
}

impl SliceRing for Words {}

impl SliceRing for Integers {}

/// Residues modulo a number below 2^31, in half a word each, which doubles the lanes of a vector.
pub(super) struct Narrow {
    modulus: u32,
    words: Words,
    field: Field<u32>,
    sums: NarrowSums,
}

impl Narrow {
    pub fn holding(modulus: &BigUint, isa: Isa) -> Option<Self> {
        let modulus = modulus.to_u32().filter(|modulus| modulus >> 31 == 0)?;
        let words = Words::new(modulus.into());
        let field = Field::new(isa, modulus.into());
        Some(Self { modulus, words, field, sums: NarrowSums::new(isa, modulus) })
    }
}

impl Semiring for Narrow {
    type Elem = u32;

    #[inline]
    fn number(&self, value: u64) -> u32 {
        self.words.number(value) as u32
    }

    #[inline]
    fn add(&self, a: &u32, b: &u32) -> u32 {
        a.add_mod(*b, self.modulus)
    }

    #[inline]
    fn mul(&self, a: &u32, b: &u32) -> u32 {
        self.number(a.wide_mul(*b))
    }

    /// Two words hold 2^66 products.
    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u32, &'a u32)>) -> u32 {
        let sum = pairs.map(|(a, b)| u128::from(a.wide_mul(*b))).fold(0, u128::wrapping_add);
        self.words.double_word(sum) as u32
    }

    fn dot_slices(&self, a: &[u32], b: &[u32]) -> u32 {
        self.field.dot(a, b) as u32
    }

    fn grows(&self) -> bool {
        false
    }
}

impl Ring for Narrow {
    /// Adding the modulus brings the difference between 1 and twice the modulus, which fits.
    #[inline]
    fn sub(&self, a: &u32, b: &u32) -> u32 {
        a.wrapping_sub(*b).wrapping_add(self.modulus).reduce_once(self.modulus)
    }
}

impl Scalars for Narrow {
    fn embed(&self, value: &BigInt) -> u32 {
        self.words.embed(value) as u32
    }

    fn lift(&self, a: &u32) -> BigInt {
        (*a).into()
    }

    fn try_inverse(&self, a: &u32) -> Option<u32> {
        self.words.try_inverse(&u64::from(*a)).map(|inverse| inverse as u32)
    }

    fn subtract_multiple(&self, target: &mut [u32], source: &[u32], factor: &u32) {
        self.field.add_multiple(target, source, self.neg(factor).into());
    }
}

impl SliceRing for Narrow {
    fn add_pairs(&self, target: &mut [u32], source: &[u32]) {
        self.sums.add_pairs(target, source);
    }

    fn add_combination(&self, target: &mut [u32], terms: &[Term<Self>]) {
        self.sums.add_combination(target, terms);
    }
}

/// The work of each operation for one entry, and an entry's bytes.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    pub addition: Work,
    /// Within [`Scalars::subtract_multiple`].
    pub multiple: Work,
    /// Within [`SliceRing::add_combination`].
    pub product: Work,
    /// What each operation on a slice costs, however short that is.
    pub call: Work,
    pub inverse: Work,
    pub bytes: f64,
}

impl Prices {
    pub fn narrow(isa: Isa) -> Self {
        Self {
            addition: 0.2 * work::VECTOR_PRODUCT * isa.slowdown(),
            multiple: work::VECTOR_PRODUCT * isa.slowdown(),
            product: 0.27 * work::VECTOR_PRODUCT * isa.slowdown(),
            call: 1.5 * work::STEP,
            inverse: work::WORD_INVERSE,
            bytes: 4.0,
        }
    }

    /// For the fastest ring that holds the modulus.
    pub fn modulo(modulus: &BigUint, isa: Isa) -> Self {
        let narrow = Self::narrow(isa);
        if Narrow::holding(modulus, isa).is_some() {
            return narrow;
        }
        let product = multiply_add_work(Some(modulus), f64::INFINITY);
        if Words::holding(modulus).is_some() {
            return Self { addition: product, multiple: 2.3 * work::WORD_PRODUCT, product, bytes: 8.0, ..narrow };
        }
        // Each of these ends in a long division, and an inverse takes one for about every two bits.
        let bits = modulus.bits() as f64;
        let addition = work::ALLOCATION + bits / 20.0 * work::LIMB_PASS;
        let multiple = 3.0 * product + addition;
        Self { addition, multiple, product, call: multiple, inverse: bits * 3.0 * addition, bytes: 64.0 + bits / 4.0 }
    }

    /// One operation on a slice of this length, with this work for each entry.
    pub fn slice(self, length: f64, each: Work) -> Work {
        self.call + length * each
    }

    /// The work of [`SliceRing::add_combination`]. Each sum is reduced once.
    pub fn combination(self, terms: f64, length: f64) -> Work {
        self.slice(length, terms * self.product + 2.0 * self.multiple) + terms * 0.3 * work::STEP
    }
}
