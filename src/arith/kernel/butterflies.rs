//! The butterflies of the number-theoretic transform, on whole lines of residues in floats.
//!
//! A forward butterfly with the twiddle factor w takes the halves x and y of a polynomial modulo z^2m − w² to x + w·y
//! and x − w·y, which are its remainders modulo z^m − w and z^m + w. An inverse one undoes that, but for a factor of 2.
//!
//! Magnitudes are given in units of the prime, which is above 2^16. A twiddle factor is at most 0.54, so by
//! [`FloatModulus::mul`] its product with a value of v ≤ 7 is at most 0.5 + 0.07v. Between passes, values are at most 2
//! on the way forward, and at most 1.4 on the way back.

use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

use super::float_residues::{FLOAT_LANES, FloatLine, FloatModulus, ROUNDER};
use super::transpose::{Transposer, Transposing};
use crate::runtime::Isa;

/// The 64 residues that the last six levels of a transform work on together.
pub(crate) type TransformLeaf = [FloatLine; FLOAT_LANES];

/// The twiddle factors of one leaf. Those for a tree of three levels are numbered 1; 2, 3; 4 to 7. Line 0 has them for
/// the levels between whole lines. The other lines have them, lane by lane, for the levels within each line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct LeafTwiddles(pub TransformLeaf);

/// [`FloatModulus`] on the vector registers of one instruction set. The compiler does not find these instructions by
/// itself.
#[derive(Clone, Copy)]
struct Registers<S: Simd> {
    simd: S,
    modulus: S::f64s,
    reciprocal: S::f64s,
    rounder: S::f64s,
}

impl<S: Simd> Registers<S> {
    const PER_LINE: usize = size_of::<FloatLine>() / size_of::<S::f64s>();

    #[inline(always)]
    fn new(simd: S, prime: FloatModulus) -> Self {
        Self {
            simd,
            modulus: simd.splat_f64s(prime.modulus),
            reciprocal: simd.splat_f64s(prime.reciprocal),
            rounder: simd.splat_f64s(ROUNDER),
        }
    }

    #[inline(always)]
    fn reduce(self, value: S::f64s) -> S::f64s {
        let quotient = self.simd.sub_f64s(self.simd.mul_add_f64s(value, self.reciprocal, self.rounder), self.rounder);
        self.simd.negate_mul_add_f64s(quotient, self.modulus, value)
    }

    #[inline(always)]
    fn mul(self, a: S::f64s, b: S::f64s) -> S::f64s {
        let high = self.simd.mul_f64s(a, b);
        let minus_low = self.simd.negate_mul_add_f64s(a, b, high);
        self.simd.sub_f64s(self.reduce(high), minus_low)
    }

    /// Adds 0.5 + 0.07|y| to |x|.
    #[inline(always)]
    fn forward_pair(self, x: S::f64s, y: S::f64s, w: S::f64s) -> [S::f64s; 2] {
        let product = self.mul(y, w);
        [self.simd.add_f64s(x, product), self.simd.sub_f64s(x, product)]
    }

    #[inline(always)]
    fn inverse_pair(self, x: S::f64s, y: S::f64s, w: S::f64s) -> [S::f64s; 2] {
        [self.simd.add_f64s(x, y), self.mul(self.simd.sub_f64s(x, y), w)]
    }

    /// Two levels. From values up to 2.7, the first level gives 1.2 and 3.4, and the second less than 2.
    #[inline(always)]
    fn forward_four(self, [a, b, c, d]: [S::f64s; 4], w: [S::f64s; 3]) -> [S::f64s; 4] {
        let [b, d] = self.forward_pair(b, d, w[0]);
        let [a, c] = self.forward_pair(self.reduce(a), c, w[0]);
        let [a, b] = self.forward_pair(a, b, w[1]);
        let [c, d] = self.forward_pair(c, d, w[2]);
        [a, b, c, d]
    }

    /// Two levels. From values up to 1.4, the first level gives 2.8 and 0.7. The second multiplies at most 5.6, and
    /// only its first sum passes 1.4.
    #[inline(always)]
    fn inverse_four(self, [a, b, c, d]: [S::f64s; 4], w: [S::f64s; 3]) -> [S::f64s; 4] {
        let [a, b] = self.inverse_pair(a, b, w[1]);
        let [c, d] = self.inverse_pair(c, d, w[2]);
        let [b, d] = self.inverse_pair(b, d, w[0]);
        let [a, c] = self.inverse_pair(a, c, w[0]);
        [self.reduce(a), b, c, d]
    }

    /// Two levels on the four quarters of a block.
    #[inline(always)]
    fn on_quarters<const FORWARD: bool>(self, [a, b, c, d]: [&mut [FloatLine]; 4], twiddles: [f64; 3]) {
        let w =
            [self.simd.splat_f64s(twiddles[0]), self.simd.splat_f64s(twiddles[1]), self.simd.splat_f64s(twiddles[2])];
        let [a, b, c, d]: [&mut [S::f64s]; 4] =
            [cast_slice_mut(a), cast_slice_mut(b), cast_slice_mut(c), cast_slice_mut(d)];
        for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
            let values = [*a, *b, *c, *d];
            [*a, *b, *c, *d] = if FORWARD { self.forward_four(values, w) } else { self.inverse_four(values, w) };
        }
    }

    /// Three levels between the lines of a leaf. `twiddle` takes a node's number, and a register's place in its line.
    /// Going forward, the first level takes values up to 2 to at most 2.7.
    #[inline(always)]
    fn on_eighths<const FORWARD: bool>(self, leaf: &mut TransformLeaf, twiddle: impl Fn(usize, usize) -> S::f64s) {
        let registers: &mut [S::f64s] = cast_slice_mut(leaf);
        for place in 0..Self::PER_LINE {
            let mut x = [self.modulus; 8];
            for line in 0..8 {
                x[line] = registers[line * Self::PER_LINE + place];
            }
            let top = twiddle(1, place);
            if FORWARD {
                for i in 0..4 {
                    [x[i], x[i + 4]] = self.forward_pair(x[i], x[i + 4], top);
                }
            }
            for (half, values) in x.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let w = [twiddle(2 + half, place), twiddle(4 + 2 * half, place), twiddle(5 + 2 * half, place)];
                *values = if FORWARD { self.forward_four(*values, w) } else { self.inverse_four(*values, w) };
            }
            if !FORWARD {
                for i in 0..4 {
                    let [sum, difference] = self.inverse_pair(x[i], x[i + 4], top);
                    [x[i], x[i + 4]] = [self.reduce(sum), difference];
                }
            }
            for line in 0..8 {
                registers[line * Self::PER_LINE + place] = x[line];
            }
        }
    }

    #[inline(always)]
    fn between_lines<const FORWARD: bool>(self, leaf: &mut TransformLeaf, twiddles: &LeafTwiddles) {
        self.on_eighths::<FORWARD>(
            leaf,
            #[inline(always)]
            |node, _| self.simd.splat_f64s(twiddles.0[0][node]),
        );
    }

    /// The leaf must be transposed.
    #[inline(always)]
    fn within_lines<const FORWARD: bool>(self, leaf: &mut TransformLeaf, twiddles: &LeafTwiddles) {
        let twiddles: &[S::f64s] = cast_slice(&twiddles.0);
        self.on_eighths::<FORWARD>(
            leaf,
            #[inline(always)]
            |node, place| twiddles[node * Self::PER_LINE + place],
        );
    }
}

/// The passes of one prime's transform, on one instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Butterflies {
    pub prime: FloatModulus,
    pub isa: Isa,
}

impl Butterflies {
    /// Replaces each pair of values of two slices by a function of them.
    #[inline(always)]
    pub fn on_pairs(self, low: &mut [FloatLine], high: &mut [FloatLine], f: impl Fn(f64, f64) -> [f64; 2]) {
        self.isa.vectorize(
            #[inline(always)]
            move || {
                for (x, y) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                    [*x, *y] = f(*x, *y);
                }
            },
        );
    }

    /// Two levels on the four quarters of a block. The twiddle factors are the block's own and those of its halves.
    pub fn on_quarters<const FORWARD: bool>(self, quarters: [&mut [FloatLine]; 4], twiddles: [f64; 3]) {
        self.isa.transposing(QuarterPass::<FORWARD> { prime: self.prime, quarters, twiddles });
    }

    /// All levels of a block of 4^k leaves that stays in the nearest cache. Going forward, each leaf is left
    /// transposed, which no product minds, and with values of at most 0.5.
    pub fn on_block<const FORWARD: bool>(
        self,
        block: &mut [FloatLine],
        twiddles: BlockTwiddles<impl Fn(u32, usize) -> f64>,
    ) {
        self.isa.transposing(BlockPass::<FORWARD, _> { prime: self.prime, block, twiddles });
    }
}

/// The twiddle factors of a block.
pub(crate) struct BlockTwiddles<'a, F> {
    /// Takes the depth of a node above the leaves, and its number among the block's nodes of that depth.
    pub of_node: F,
    /// Those of each leaf, which are multiplied by the `leaf_factors` if there are any.
    pub of_leaves: &'a [LeafTwiddles],
    pub leaf_factors: Option<&'a LeafTwiddles>,
}

struct QuarterPass<'a, const FORWARD: bool> {
    prime: FloatModulus,
    quarters: [&'a mut [FloatLine]; 4],
    twiddles: [f64; 3],
}

impl<const FORWARD: bool> Transposing for QuarterPass<'_, FORWARD> {
    #[inline(always)]
    fn run(self, transposer: impl Transposer) {
        Registers::new(transposer.simd(), self.prime).on_quarters::<FORWARD>(self.quarters, self.twiddles);
    }
}

struct BlockPass<'a, const FORWARD: bool, F> {
    prime: FloatModulus,
    block: &'a mut [FloatLine],
    twiddles: BlockTwiddles<'a, F>,
}

impl<const FORWARD: bool, F: Fn(u32, usize) -> f64> Transposing for BlockPass<'_, FORWARD, F> {
    #[inline(always)]
    fn run(mut self, transposer: impl Transposer) {
        let registers = Registers::new(transposer.simd(), self.prime);
        let passes = (self.block.len() / FLOAT_LANES).ilog2() / 2;
        if !FORWARD {
            self.on_leaves(registers, transposer);
        }
        for pass in 0..passes {
            let depth = 2 * if FORWARD { pass } else { passes - 1 - pass };
            let of_node = &self.twiddles.of_node;
            for (node, part) in self.block.chunks_mut(self.block.len() >> depth).enumerate() {
                let twiddles = [of_node(depth, node), of_node(depth + 1, 2 * node), of_node(depth + 1, 2 * node + 1)];
                registers.on_quarters::<FORWARD>(quarters(part), twiddles);
            }
        }
        if FORWARD {
            self.on_leaves(registers, transposer);
        }
    }
}

impl<const FORWARD: bool, F> BlockPass<'_, FORWARD, F> {
    /// Each stage goes over a few leaves, so that the processor has other work while one waits for its products.
    #[inline(always)]
    fn on_leaves<S: Simd>(&mut self, registers: Registers<S>, transposer: impl Transposer) {
        const TOGETHER: usize = 4;
        let mut products = [LeafTwiddles::default(); TOGETHER];
        let groups = self.block.as_chunks_mut().0.chunks_mut(TOGETHER);
        for (leaves, mut twiddles) in groups.zip(self.twiddles.of_leaves.chunks(TOGETHER)) {
            if let Some(factors) = self.twiddles.leaf_factors {
                for (products, twiddles) in products.iter_mut().zip(twiddles) {
                    let pairs = cast_slice(&twiddles.0).iter().zip(cast_slice(&factors.0));
                    for (product, (&twiddle, &factor)) in cast_slice_mut(&mut products.0).iter_mut().zip(pairs) {
                        *product = registers.mul(twiddle, factor);
                    }
                }
                twiddles = &products;
            }
            for (leaf, twiddles) in leaves.iter_mut().zip(twiddles) {
                if FORWARD {
                    registers.between_lines::<true>(leaf, twiddles)
                } else {
                    registers.within_lines::<false>(leaf, twiddles)
                }
            }
            for leaf in leaves.iter_mut() {
                transpose(transposer, &{ *leaf }, leaf);
            }
            for (leaf, twiddles) in leaves.iter_mut().zip(twiddles) {
                if FORWARD {
                    registers.within_lines::<true>(leaf, twiddles)
                } else {
                    registers.between_lines::<false>(leaf, twiddles)
                }
            }
            if FORWARD {
                for value in cast_slice_mut(leaves) {
                    *value = registers.reduce(*value);
                }
            }
        }
    }
}

#[inline(always)]
pub(crate) fn quarters(block: &mut [FloatLine]) -> [&mut [FloatLine]; 4] {
    let quarter = block.len() / 4;
    let (low, high) = block.split_at_mut(2 * quarter);
    let (a, b) = low.split_at_mut(quarter);
    let (c, d) = high.split_at_mut(quarter);
    [a, b, c, d]
}

#[inline(always)]
fn transpose(transposer: impl Transposer, from: &TransformLeaf, to: &mut TransformLeaf) {
    transposer.transpose::<u64>(
        #[inline(always)]
        |line| bytemuck::cast(from[line]),
        #[inline(always)]
        |line, values| to[line] = bytemuck::cast(values),
    );
}
