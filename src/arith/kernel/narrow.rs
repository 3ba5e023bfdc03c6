//! Sums of slices modulo a number below 2^31, for products of matrices.

use super::word::Word;
use crate::runtime::Isa;

#[derive(Clone, Copy)]
pub(crate) struct NarrowSums {
    isa: Isa,
    modulus: u32,
    /// What a unit of a sum's low half is worth, and of its high half.
    low: ShoupFactor,
    high: ShoupFactor,
}

/// A residue, ready for [`Word::mul_mod`].
#[derive(Clone, Copy)]
struct ShoupFactor {
    value: u32,
    quotient: u32,
}

/// *Folding* a sum replaces high·2^32 + low by high·(2^32 mod the modulus) + low. This many products may be added to a
/// folded sum. With a modulus of 2^31 − d they come to at most 4(2^31 − d − 1)² ≤ 2^64 − 2^33(d + 1). And 2^32 leaves
/// at most 2d, so a folded sum is below 2^32(2d + 1).
const PRODUCTS_PER_FOLD: usize = 4;

/// The sums that stay in registers together, in a long slice and in shorter ones.
const LONG_BLOCK: usize = 32;
const SHORT_BLOCK: usize = 8;
const TINY_BLOCK: usize = 4;

impl NarrowSums {
    pub fn new(isa: Isa, modulus: u32) -> Self {
        assert!(modulus >> 31 == 0, "sums of two residues must fit half a word");
        let factor = |number: u64| {
            let value = (number % u64::from(modulus)) as u32;
            ShoupFactor { value, quotient: value.shoup_quotient(modulus) }
        };
        Self { isa, modulus, low: factor(1), high: factor(1 << 32) }
    }

    /// `target[i] += source[i] + source[i + 1]`, as far as both reach.
    pub fn add_pairs(&self, target: &mut [u32], source: &[u32]) {
        let modulus = self.modulus;
        let following = source.get(1..).unwrap_or_default();
        self.isa.vectorize(
            #[inline(always)]
            move || {
                for ((target, left), right) in target.iter_mut().zip(source).zip(following) {
                    *target = target.add_mod(left.add_mod(*right, modulus), modulus);
                }
            },
        );
    }

    /// Adds each factor times its slice to the target. No slice may be shorter than the target.
    pub fn add_combination(&self, target: &mut [u32], terms: &[(&u32, &[u32])]) {
        let this = *self;
        self.isa.vectorize(
            #[inline(always)]
            move || match target.len() {
                LONG_BLOCK.. => this.add_in_blocks::<LONG_BLOCK>(target, terms),
                SHORT_BLOCK.. => this.add_in_blocks::<SHORT_BLOCK>(target, terms),
                TINY_BLOCK.. => this.add_in_blocks::<TINY_BLOCK>(target, terms),
                _ => this.add_in_blocks::<1>(target, terms),
            },
        );
    }

    #[inline(always)]
    fn add_in_blocks<const BLOCK: usize>(self, target: &mut [u32], terms: &[(&u32, &[u32])]) {
        let length = target.len();
        for (index, part) in target.chunks_mut(BLOCK).enumerate() {
            // The last block overlaps the one before it.
            let block = self.block::<BLOCK>((index * BLOCK).min(length - BLOCK), terms);
            let new = &block[BLOCK - part.len()..];
            for (target, sum) in part.iter_mut().zip(new) {
                *target = target.add_mod(*sum, self.modulus);
            }
        }
    }

    #[inline(always)]
    fn block<const BLOCK: usize>(self, start: usize, terms: &[(&u32, &[u32])]) -> [u32; BLOCK] {
        let mut sums = [0u64; BLOCK];
        for group in terms.chunks(PRODUCTS_PER_FOLD) {
            for &(&factor, source) in group {
                let source = &source[start..][..BLOCK];
                for lane in 0..BLOCK {
                    sums[lane] = sums[lane].wrapping_add(factor.wide_mul(source[lane]));
                }
            }
            for sum in &mut sums {
                *sum = ((*sum >> 32) as u32).wide_mul(self.high.value).wrapping_add(u64::from(*sum as u32));
            }
        }
        let mut residues = [0; BLOCK];
        for lane in 0..BLOCK {
            let low = (sums[lane] as u32).mul_mod(self.low.value, self.low.quotient, self.modulus);
            let high = ((sums[lane] >> 32) as u32).mul_mod(self.high.value, self.high.quotient, self.modulus);
            residues[lane] = low.add_mod(high, self.modulus);
        }
        residues
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_products_sum_exactly_on_each_instruction_set() {
        let mut random = fastrand::Rng::with_seed(1);
        let moduli = [1, 2, 1 << 30, (1 << 30) + 1, 1_431_655_766, 2_000_000_000, (1 << 31) - 1];
        for (isa, modulus) in Isa::all().into_iter().flat_map(|isa| moduli.map(|modulus| (isa, modulus))) {
            for (length, count) in [(0, 3), (5, 0), (7, 9), (8, 4), (13, 50), (32, 1), (77, 203)] {
                let mut residue = || if random.u8(..8) == 0 { random.u32(..modulus) } else { modulus - 1 };
                let mut slice = |length| (0..length).map(|_| residue()).collect::<Vec<_>>();
                let (mut target, factors, source) = (slice(length), slice(count), slice(length + count));
                let terms: Vec<_> = factors.iter().enumerate().map(|(at, factor)| (factor, &source[at..])).collect();
                let expected = |index: usize| {
                    let sum: u128 = terms.iter().map(|(factor, slice)| u128::from(factor.wide_mul(slice[index]))).sum();
                    ((sum + u128::from(target[index])) % u128::from(modulus)) as u32
                };
                let expected: Vec<_> = (0..length).map(expected).collect();
                NarrowSums::new(isa, modulus).add_combination(&mut target, &terms);
                assert_eq!(target, expected, "modulo {modulus}");
            }
        }
    }
}
