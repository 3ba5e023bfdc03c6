//! The truncated transform modulo one prime, after van der Hoeven: only as many values are computed as the product has
//! terms, so the time does not double just past a power of two. It takes time n·log n, and works in place.
//!
//! Lengths here count lines of 8 residues, and a block always has a power of two of them. `node` is a block's number
//! within its level of the tree that [`super::prime`] describes.

use super::prime::{SECTION_LEAVES, TransformPrime, Twiddles};
use crate::arith::kernel::butterflies::{BlockTwiddles, Butterflies, quarters};
use crate::arith::kernel::float_residues::{FLOAT_LANES, FloatLine};
use crate::runtime::{Context, Isa};

/// The lines of a leaf. A transform's length is a multiple of this.
pub(super) const LEAF_LINES: usize = FLOAT_LANES;
/// A block of up to this many lines stays in the nearest cache, and is taken level by level.
const CACHED_LINES: usize = 512;
/// The lines that one thread takes at a time. A shorter block stays on one thread.
const CHUNK_LINES: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Transform<'a> {
    prime: &'a TransformPrime,
    butterflies: Butterflies,
    /// The leaves of the whole tree.
    leaves: usize,
    context: Context<'a>,
}

impl<'a> Transform<'a> {
    /// For a block of this many lines.
    pub fn new(prime: &'a TransformPrime, lines: usize, isa: Isa, context: Context<'a>) -> Self {
        Self { prime, butterflies: prime.butterflies(isa), leaves: lines / LEAF_LINES, context }
    }

    fn context_for(self, lines: usize) -> Context<'a> {
        self.context.parallel_if(lines > CHUNK_LINES)
    }

    /// Replaces a polynomial by its first `wanted` lines of values, each at most p/2 + 1 in magnitude. The polynomial
    /// has `given` lines of terms up to 2p. What the block holds after those is ignored.
    pub fn forward(self, block: &mut [FloatLine], node: usize, given: usize, wanted: usize) {
        if given == block.len() && wanted == block.len() || block.len() == LEAF_LINES {
            block[given..].fill(FloatLine::default());
            return self.whole::<true>(block, node);
        }
        let half = block.len() / 2;
        let (low, high) = block.split_at_mut(half);
        let paired = given.saturating_sub(half);
        let given = given.min(half);
        self.forward_level(&mut low[..paired], high, node);
        if wanted <= half {
            return self.forward(low, 2 * node, given, wanted);
        }
        let unpaired = high[paired..given].chunks_mut(CHUNK_LINES).zip(low[paired..given].chunks(CHUNK_LINES));
        self.context_for(given - paired).for_each(unpaired, |(to, from)| to.copy_from_slice(from));
        self.context_for(2 * half).join(
            || self.forward(low, 2 * node, given, half),
            || self.forward(high, 2 * node + 1, given, wanted - half),
        );
    }

    /// Replaces the first `given` lines of values by the polynomial's terms, times the block's length in residues. The
    /// block must hold the later terms already, with the same factor. All magnitudes are at most 1.4p.
    pub fn inverse(self, block: &mut [FloatLine], node: usize, given: usize) {
        if given == 0 {
            return;
        } else if given == block.len() {
            return self.whole::<false>(block, node);
        }
        // The terms are a in the low half and b in the high one. The children have a + w·b and a − w·b, each with half
        // the factor.
        let (p, w) = (self.prime.floats, self.prime.forward.of(node));
        let half = block.len() / 2;
        let (low, high) = block.split_at_mut(half);
        if given < half {
            let one_half = p.centred(self.prime.value.div_ceil(2));
            self.on_pairs(
                &mut low[given..],
                &mut high[given..],
                #[inline(always)]
                move |a, b| [p.mul(a + p.mul(b, w), one_half), b],
            );
            self.inverse(low, 2 * node, given);
            self.on_pairs(
                &mut low[..given],
                high,
                #[inline(always)]
                move |left, b| [p.reduce(left + left - p.mul(b, w)), b],
            );
            return;
        }
        let rest = given - half;
        self.whole::<false>(low, 2 * node);
        self.on_pairs(
            &mut low[rest..],
            &mut high[rest..],
            #[inline(always)]
            move |left, b| {
                let right = left - p.mul(b, w);
                [p.reduce(left + right), p.reduce(right)]
            },
        );
        self.inverse(high, 2 * node + 1, rest);
        self.inverse_level(&mut low[..rest], high, node);
    }

    /// All levels of a block.
    fn whole<const FORWARD: bool>(self, block: &mut [FloatLine], node: usize) {
        if block.len() <= CACHED_LINES && has_even_levels(block) {
            return self.in_cache::<FORWARD>(block, node);
        }
        let parts = if has_even_levels(block) { 4 } else { 2 };
        if FORWARD {
            self.top_levels::<true>(block, node, parts);
        }
        let context = self.context_for(block.len());
        let children = block.chunks_mut(block.len() / parts).zip(parts * node..);
        context.for_each(children, |(child, node)| self.whole::<FORWARD>(child, node));
        if !FORWARD {
            self.top_levels::<false>(block, node, parts);
        }
    }

    /// The one level that splits a block into 2 parts, or the two levels that split it into 4.
    fn top_levels<const FORWARD: bool>(self, block: &mut [FloatLine], node: usize, parts: usize) {
        if parts == 2 {
            let (low, high) = block.split_at_mut(block.len() / 2);
            return if FORWARD { self.forward_level(low, high, node) } else { self.inverse_level(low, high, node) };
        }
        let twiddles = self.twiddles::<FORWARD>();
        let twiddles = [node, 2 * node, 2 * node + 1].map(|node| twiddles.of(node));
        let context = self.context_for(block.len());
        let [a, b, c, d] = quarters(block).map(|quarter| quarter.chunks_mut(CHUNK_LINES / 4));
        context.for_each(a.zip(b).zip(c.zip(d)), |((a, b), (c, d))| {
            self.butterflies.on_quarters::<FORWARD>([a, b, c, d], twiddles);
        });
    }

    fn in_cache<const FORWARD: bool>(self, block: &mut [FloatLine], node: usize) {
        let twiddles = self.twiddles::<FORWARD>();
        let leaves = block.len() / LEAF_LINES;
        let section = twiddles.section(node * leaves / SECTION_LEAVES);
        let first_leaf = node * leaves % SECTION_LEAVES;
        let levels = leaves.ilog2();
        let of_leaves = twiddles.first_leaves(self.leaves.min(SECTION_LEAVES), self.butterflies.isa);
        let block_twiddles = BlockTwiddles {
            of_node: inlined(
                #[inline(always)]
                |depth, number| {
                    let height = levels - depth;
                    twiddles.above_leaves(section.as_ref(), height, (first_leaf >> height) + number)
                },
            ),
            of_leaves: &of_leaves[first_leaf..],
            leaf_factors: section.as_ref().map(|section| &section.leaves),
        };
        self.butterflies.on_block::<FORWARD>(block, block_twiddles);
    }

    fn twiddles<const FORWARD: bool>(self) -> &'a Twiddles {
        if FORWARD { &self.prime.forward } else { &self.prime.inverse }
    }

    fn forward_level(self, low: &mut [FloatLine], high: &mut [FloatLine], node: usize) {
        let (p, w) = (self.prime.floats, self.prime.forward.of(node));
        self.on_pairs(
            low,
            high,
            #[inline(always)]
            move |x, y| {
                let (x, product) = (p.reduce(x), p.mul(y, w));
                [x + product, x - product]
            },
        );
    }

    fn inverse_level(self, low: &mut [FloatLine], high: &mut [FloatLine], node: usize) {
        let (p, w) = (self.prime.floats, self.prime.inverse.of(node));
        self.on_pairs(
            low,
            high,
            #[inline(always)]
            move |x, y| [p.reduce(x + y), p.mul(x - y, w)],
        );
    }

    /// Replaces each pair of values by a function of them, as far as the shorter slice reaches.
    fn on_pairs(self, low: &mut [FloatLine], high: &mut [FloatLine], f: impl Fn(f64, f64) -> [f64; 2] + Copy + Sync) {
        let context = self.context_for(low.len());
        let chunks = low.chunks_mut(CHUNK_LINES / 2).zip(high.chunks_mut(CHUNK_LINES / 2));
        context.for_each(chunks, |(low, high)| self.butterflies.on_pairs(low, high, f));
    }
}

/// Whether a block has an even number of levels above its leaves.
fn has_even_levels(block: &[FloatLine]) -> bool {
    (block.len() / LEAF_LINES).ilog2().is_multiple_of(2)
}

/// Only a closure that is an argument can be marked for inlining.
fn inlined<F: Fn(u32, usize) -> f64>(closure: F) -> F {
    closure
}
