//! The slice operations that elimination and matrix products modulo a word are made of.

use bytemuck::Zeroable;

use super::word::{ProductSum, Word};
use crate::runtime::Isa;

/// Slices of residues modulo a number below 2^(BITS-1).
#[derive(Clone, Copy)]
pub(crate) struct Field<W> {
    isa: Isa,
    modulus: W,
}

impl<W: Word> Field<W> {
    pub fn new(isa: Isa, modulus: u64) -> Self {
        assert!(modulus >> (W::BITS - 1) == 0, "sums of two residues must fit a word");
        Self { isa, modulus: W::truncate(modulus) }
    }

    /// `target += factor * source`, over the shorter of the two.
    pub fn add_multiple(self, target: &mut [W], source: &[W], factor: u64) {
        let factor = W::truncate(factor);
        let modulus = self.modulus;
        let quotient = factor.shoup_quotient(modulus);
        self.isa.vectorize(
            #[inline(always)]
            move || {
                for (target, source) in target.iter_mut().zip(source) {
                    *target = target.add_mod(source.mul_mod(factor, quotient, modulus), modulus);
                }
            },
        );
    }

    /// The inner product, over the shorter of the two.
    pub fn dot(self, a: &[W], b: &[W]) -> u64 {
        let capacity = ProductSum::<W>::CAPACITY;
        let mut total = W::zero();
        for (a, b) in a.chunks(capacity).zip(b.chunks(capacity)) {
            let sum = sum_products(self.isa, a, b, |word| word);
            total = total.add_mod(sum.reduce(self.modulus), self.modulus);
        }
        total.into()
    }
}

/// The inner product of fewer than 2^32 numbers below 2^32, so that the sums of the products'
/// halves each fit a word.
pub(crate) fn half_word_dot(isa: Isa, a: &[u64], b: &[u64]) -> u128 {
    let sum = sum_products(isa, a, b, u32::truncate);
    u128::from(sum.low) + (u128::from(sum.high) << 32)
}

/// The unreduced inner product, with each factor read as a `word`.
fn sum_products<T: Copy, W: Word>(isa: Isa, a: &[T], b: &[T], word: impl Fn(T) -> W) -> ProductSum<W> {
    isa.vectorize(
        #[inline(always)]
        || {
            let mut sum = ProductSum { low: W::Wide::zeroed(), high: W::Wide::zeroed() };
            for (&a, &b) in a.iter().zip(b) {
                sum = sum.plus(ProductSum::halves(word(a), word(b)));
            }
            sum
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_word_products_sum_exactly_on_each_instruction_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for (isa, length) in Isa::all().into_iter().flat_map(|isa| [0, 1, 31, 64, 333].map(|length| (isa, length))) {
            let largest = vec![u64::from(u32::MAX); length];
            let any: Vec<_> = (0..length).map(|_| random.u64(..1 << 32)).collect();
            for a in [&largest, &any] {
                let expected: u128 = a.iter().zip(&largest).map(|(a, b)| u128::from(a * b)).sum();
                assert_eq!(half_word_dot(isa, a, &largest), expected);
            }
        }
    }
}
