//! The two slice operations that elimination modulo a word is made of.

use bytemuck::Zeroable;

use super::Isa;
use super::word::{ProductSum, Word};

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
        let (factor, modulus) = (W::truncate(factor), self.modulus);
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
            let sum = self.isa.vectorize(
                #[inline(always)]
                || {
                    let [mut low, mut high] = [W::Wide::zeroed(); 2];
                    for (&a, &b) in a.iter().zip(b) {
                        let product = ProductSum::halves(a, b);
                        (low, high) = (low + product.low, high + product.high);
                    }
                    ProductSum::<W> { low, high }
                },
            );
            total = total.add_mod(sum.reduce(self.modulus), self.modulus);
        }
        total.into()
    }
}
