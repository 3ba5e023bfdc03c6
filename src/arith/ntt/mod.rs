//! The number-theoretic transform, which serves every huge product: of integers, of polynomials, and of matrices of
//! either. A product of n terms takes time n·log n, and about 100n bytes.
//!
//! Every such product is a *convolution* of sequences of words. It is taken modulo up to four primes of 49 bits, whose
//! product is over four times a proven bound on its terms, and Garner's method gives the exact terms back. The
//! arithmetic is on integers that are held in floats, and `kernel/float_residues.rs` proves that it never rounds.

mod prime;
mod terms;
mod transform;

use std::sync::Arc;

use super::kernel::Buffer;
use super::kernel::float_residues::{FLOAT_LANES, FloatLine, FloatModulus, to_float};
use super::{Batch, SumOfProducts};
use crate::runtime::memo::Memo;
use crate::runtime::{Context, Isa, Work, work};
use prime::{PRIME_BITS, TransformPrime};
pub(crate) use terms::ExactTerms;
use transform::{LEAF_LINES, Transform};

/// One factor of a convolution.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Unsigned(&'a [u64]),
    Signed(&'a [i64]),
    Transformed(&'a TransformedFactor),
}

/// A factor that one [`Convolution`] has transformed, to be used again and again.
pub(crate) struct TransformedFactor(Buffer);

/// The primes and the size of the transform, for convolutions of up to some length.
#[derive(Clone, Debug)]
pub(crate) struct Convolution {
    primes: Vec<Arc<TransformPrime>>,
    /// The lines of values that are computed.
    lines: usize,
    /// The power of two that the transform is truncated from.
    block_lines: usize,
    isa: Isa,
}

/// Threads pay from this many lines of all factors together.
const LINES_WORTH_THREADS: usize = 1024;
/// The lines of each factor that are multiplied at a time, so that all factors stay in the cache.
const PRODUCT_LINES: usize = 32;

impl Convolution {
    /// No convolution has more terms.
    pub const LONGEST: u64 = 1 << 32;

    /// How many primes it takes to find terms of a magnitude up to 2^`bits`.
    pub fn primes_for(bits: f64) -> usize {
        ((bits + 2.0) / PRIME_BITS).ceil().max(1.0) as usize
    }

    /// The work of [`Self::sums`] for results of this many terms, modulo this many primes.
    pub fn work(terms: f64, primes: usize, batch: Batch) -> Work {
        /// Loading a term, or taking it back from its residues, is worth about this many butterflies.
        const CONVERSION: f64 = 5.0;
        let terms = terms.max((LEAF_LINES * FLOAT_LANES) as f64);
        let transforms = batch.factors + batch.sums;
        let butterflies = terms * (transforms * (terms.log2() / 2.0 + CONVERSION) + batch.pairs);
        let one_prime = butterflies * Isa::best().slowdown() * work::BUTTERFLY + (10.0 + transforms) * work::ALLOCATION;
        // Short buffers come from the allocator, and long ones are fresh memory.
        let bytes = terms * (batch.factors + primes as f64 * batch.sums) * size_of::<f64>() as f64;
        let fresh_bytes = if bytes > Buffer::MOST_KEPT_BYTES as f64 { 2.0 * bytes } else { 0.0 };
        primes as f64 * one_prime + fresh_bytes * work::FRESH_BYTE
    }

    /// For up to `length` terms of a magnitude up to 2^`bits`, unless that is too long or too large.
    pub fn exact(length: usize, bits: f64, isa: Isa) -> Option<Self> {
        Self::new(TransformPrime::fixed().get(..Self::primes_for(bits))?.to_vec(), length, isa)
    }

    /// For terms modulo a number, if that is a prime with enough roots of unity, such as 998244353.
    pub fn modulo_prime(length: usize, modulus: u64, isa: Isa) -> Option<Self> {
        static KNOWN: Memo<u64, Option<Arc<TransformPrime>>> = Memo::new();
        /// The tables of a prime, once they are full.
        const BYTES: usize = 1 << 19;
        let prime = KNOWN.get_or(modulus, |&modulus| {
            let prime = TransformPrime::new(modulus).map(Arc::new);
            let bytes = if prime.is_some() { BYTES } else { 0 };
            (prime, bytes)
        });
        Self::new(vec![prime?], length, isa)
    }

    fn new(primes: Vec<Arc<TransformPrime>>, length: usize, isa: Isa) -> Option<Self> {
        let block_lines = length.div_ceil(FLOAT_LANES).next_power_of_two().max(LEAF_LINES);
        // Finer steps would save less than they cost.
        const STEPS_IN_A_BLOCK: usize = 32;
        let step = (block_lines / STEPS_IN_A_BLOCK).max(LEAF_LINES);
        let lines = length.div_ceil(FLOAT_LANES).max(1).next_multiple_of(step);
        let fits = primes.iter().all(|prime| (block_lines * FLOAT_LANES) as u64 <= prime.longest().min(Self::LONGEST));
        fits.then_some(Self { primes, lines, block_lines, isa })
    }

    /// The lines from one block to the next. Blocks that lie a power of two apart would share a few sets of the cache.
    fn stride(&self) -> usize {
        self.block_lines + LEAF_LINES + 1
    }

    /// Transforms a factor once, for several calls of [`Self::sums`].
    pub fn transformed(&self, factor: Operand, context: Context) -> TransformedFactor {
        let mut buffer = Buffer::scratch(self.primes.len() * self.stride());
        let blocks = buffer.view_mut().chunks_mut(self.stride()).zip(&self.primes);
        context.for_each(blocks, |(block, prime)| self.forward(prime, factor, block, context));
        TransformedFactor(buffer)
    }

    /// Hands each sum to `finish`, with its index. Each factor is transformed once, and each sum is transformed back
    /// once.
    pub fn sums<T: Send>(
        &self,
        factors: &[Operand],
        sums: &[SumOfProducts],
        context: Context,
        finish: impl Fn(usize, ExactTerms, Context) -> T + Sync,
    ) -> Vec<T> {
        /// Threads share out the primes of a product of up to this many lines. A longer one takes a prime at a time,
        /// which saves memory.
        const MOST_LINES_FOR_ALL_PRIMES: usize = 1 << 15;
        let stride = self.stride();
        let factor_lines = factors.len() * self.lines;
        let context = context.parallel_if(factor_lines * self.primes.len() >= LINES_WORTH_THREADS);
        let takes_all_primes = context.threads() > 1 && factor_lines <= MOST_LINES_FOR_ALL_PRIMES;
        let primes_at_once = if takes_all_primes { self.primes.len() } else { 1 };

        let mut buffer = Buffer::scratch((primes_at_once * factors.len() + self.primes.len() * sums.len()) * stride);
        let (transforms, results) = buffer.view_mut().split_at_mut(primes_at_once * factors.len() * stride);
        for (round, results) in results.chunks_mut((primes_at_once * sums.len() * stride).max(1)).enumerate() {
            let first = round * primes_at_once;
            context.for_each(transforms.chunks_mut(stride).enumerate(), |(index, block)| {
                self.forward(
                    &self.primes[first + index / factors.len()],
                    factors[index % factors.len()],
                    block,
                    context,
                );
            });
            let by_prime = transforms.chunks(factors.len() * stride).zip(results.chunks_mut(sums.len() * stride));
            context.for_each(by_prime.zip(first..), |((transforms, results), prime)| {
                self.multiply(prime, factors, transforms, sums, results, context);
            });
            context.for_each(results.chunks_mut(stride).enumerate(), |(index, block)| {
                self.inverse(&self.primes[first + index / sums.len()], block, context);
            });
        }

        let mut blocks_by_sum: Vec<Vec<&mut [FloatLine]>> = sums.iter().map(|_| Vec::new()).collect();
        for (index, block) in results.chunks_mut(stride).enumerate() {
            blocks_by_sum[index % sums.len()].push(&mut block[..self.lines]);
        }
        let garner = terms::Garner::new(&self.primes, self.block_lines * FLOAT_LANES, self.isa);
        let mut finished: Vec<_> = sums.iter().map(|_| None).collect();
        context.for_each(blocks_by_sum.into_iter().zip(&mut finished).enumerate(), |(index, (blocks, finished))| {
            *finished = Some(finish(index, garner.terms(blocks, context), context));
        });
        finished.into_iter().flatten().collect()
    }

    fn forward(&self, prime: &TransformPrime, factor: Operand, block: &mut [FloatLine], context: Context) {
        let block = &mut block[..self.block_lines];
        let given = match factor {
            Operand::Unsigned(words) => self.load::<false>(prime, words, block, context),
            Operand::Signed(words) => self.load::<true>(prime, bytemuck::cast_slice(words), block, context),
            Operand::Transformed(_) => return,
        };
        Transform::new(prime, self.block_lines, self.isa, context).forward(block, 0, given, self.lines);
    }

    /// Writes the words' residues, and returns how many lines they take.
    fn load<const SIGNED: bool>(
        &self,
        prime: &TransformPrime,
        words: &[u64],
        block: &mut [FloatLine],
        context: Context,
    ) -> usize {
        const CHUNK: usize = 1 << 14;
        const HALF_BITS: u32 = u64::BITS / 2;
        let p = prime.floats;
        let unit_of_high_half = p.centred((1 << HALF_BITS) % prime.value);
        let lines = words.len().div_ceil(FLOAT_LANES);
        let (residues, padding) = block[..lines].as_flattened_mut().split_at_mut(words.len());
        padding.fill(0.0);
        context.parallel_if(words.len() > CHUNK).for_each(
            residues.chunks_mut(CHUNK).zip(words.chunks(CHUNK)),
            |(residues, words)| {
                self.isa.vectorize(
                    #[inline(always)]
                    move || {
                        for (residue, &word) in residues.iter_mut().zip(words) {
                            // Flipping the top bit adds 2^63 to a signed word, which makes it an unsigned one.
                            let high = match SIGNED {
                                true => to_float(((word ^ 1 << 63) >> HALF_BITS) as i64) - f64::from(1u32 << 31),
                                false => to_float((word >> HALF_BITS) as i64),
                            };
                            *residue = p.mul(high, unit_of_high_half) + to_float(i64::from(word as u32));
                        }
                    },
                );
            },
        );
        lines
    }

    fn inverse(&self, prime: &TransformPrime, block: &mut [FloatLine], context: Context) {
        // The product's terms past its length are 0. The buffer has those zeros, but a fresh page that is first read
        // and then written stops every thread.
        block[self.lines..self.block_lines].fill(bytemuck::Zeroable::zeroed());
        Transform::new(prime, self.block_lines, self.isa, context).inverse(
            &mut block[..self.block_lines],
            0,
            self.lines,
        );
    }

    /// Takes the sums of products, value by value, modulo the prime with this index.
    fn multiply(
        &self,
        prime: usize,
        factors: &[Operand],
        transforms: &[FloatLine],
        sums: &[SumOfProducts],
        results: &mut [FloatLine],
        context: Context,
    ) {
        const CHUNK_LINES: usize = 1024;
        let stride = self.stride();
        let values: Vec<&[FloatLine]> = (factors.iter().zip(transforms.chunks(stride)))
            .map(|(factor, block)| match factor {
                Operand::Transformed(transformed) => &transformed.0.view()[prime * stride..],
                _ => block,
            })
            .collect();
        let chunk_lines = self.lines.div_ceil(2 * context.threads()).min(CHUNK_LINES);
        let mut results: Vec<_> =
            results.chunks_mut(stride).map(|block| block[..self.lines].chunks_mut(chunk_lines)).collect();
        let chunks = std::iter::from_fn(|| results.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
        let p = self.primes[prime].floats;
        context.for_each(chunks.enumerate(), |(chunk, mut results)| {
            self.isa.vectorize(
                #[inline(always)]
                || {
                    for start in (0..results[0].len()).step_by(PRODUCT_LINES) {
                        for (result, sum) in results.iter_mut().zip(sums) {
                            let end = result.len().min(start + PRODUCT_LINES);
                            write_products(p, &mut result[start..end], &values, *sum, chunk * chunk_lines + start);
                        }
                    }
                },
            );
        });
    }
}

/// Writes the sum of the products of the factors' values from line `start` on, with a magnitude below 0.54p.
#[inline(always)]
fn write_products(
    p: FloatModulus,
    result: &mut [FloatLine],
    values: &[&[FloatLine]],
    sum: SumOfProducts,
    start: usize,
) {
    /// A product is below 0.54p, so this many, each taken twice, stay within what a reduction takes.
    const PRODUCTS_PER_REDUCTION: usize = 12;
    let result = result.as_flattened_mut();
    let mut count = 0;
    for (part, times) in sum.without_repeats().into_iter().zip([2.0, 1.0]) {
        for [left, right] in part.pairs() {
            let factors = values[left][start..].as_flattened().iter().zip(values[right][start..].as_flattened());
            let terms = result.iter_mut().zip(factors);
            match count {
                // A fresh page that is first read and then written stops every thread.
                0 => terms.for_each(|(result, (&a, &b))| *result = p.mul(a, b) * times),
                _ => terms.for_each(|(result, (&a, &b))| *result = p.mul(a, b).mul_add(times, *result)),
            }
            count += 1;
            if count % PRODUCTS_PER_REDUCTION == 0 {
                result.iter_mut().for_each(|result| *result = p.reduce(*result));
            }
        }
    }
    if sum.pairs().len() > 1 {
        result.iter_mut().for_each(|result| *result = p.reduce(*result));
    }
}
