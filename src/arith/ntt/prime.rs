//! A prime with many roots of unity, and its twiddle factors.
//!
//! The transform splits z^n − 1 in a binary tree. Node j of any level is z^2m − w(j)², and its children are the nodes
//! 2j and 2j + 1. The *twiddle factor* w(j) is the product, over the set bits b of j, of a root of unity of order
//! 2^(b+2). So w(i + j) = w(i)·w(j) if i and j share no bit. Only the first section of 2^15 residues has tables, and
//! any other section multiplies those by a factor for each level.

use std::sync::{Arc, LazyLock, OnceLock};

use crate::arith::kernel::butterflies::{Butterflies, LeafTwiddles};
use crate::arith::kernel::float_residues::{FLOAT_LANES, FloatModulus, lanes};
use crate::arith::{Montgomery, Words, primes};
use crate::runtime::Isa;

/// The four largest primes below 2^49 that leave 1 on division by 2^32.
const PRIMES: [u64; 4] = [0x1_fffe_0000_0001, 0x1_fffc_0000_0001, 0x1_ffe7_0000_0001, 0x1_ffe1_0000_0001];

/// Each of those primes is above 2^this.
pub(super) const PRIME_BITS: f64 = 48.99;

/// The levels of a section above its leaves.
const SECTION_LEVELS: usize = 9;
pub(super) const SECTION_LEAVES: usize = 1 << SECTION_LEVELS;

#[derive(Debug)]
pub(super) struct TransformPrime {
    pub value: u64,
    pub floats: FloatModulus,
    pub forward: Twiddles,
    /// The inverses of the twiddle factors.
    pub inverse: Twiddles,
}

impl TransformPrime {
    /// The primes that serve every exact product, largest first.
    pub fn fixed() -> &'static [Arc<Self>; 4] {
        static FIXED: LazyLock<[Arc<TransformPrime>; 4]> =
            LazyLock::new(|| PRIMES.map(|prime| Arc::new(TransformPrime::new(prime).expect("it has the roots"))));
        &FIXED
    }

    /// `None` unless the number is a prime below 2^49 with enough roots of unity for a section.
    pub fn new(value: u64) -> Option<Self> {
        let order_bits = value.checked_sub(1)?.trailing_zeros();
        let has_roots = order_bits >= (2 * SECTION_LEAVES * FLOAT_LANES * FLOAT_LANES).ilog2();
        if !has_roots || value >> FloatModulus::BITS != 0 || !primes::is_prime(value) {
            return None;
        }
        let ring = Montgomery::new(value);
        let root = ring.plain(primes::root_of_unity(&ring, value, 1 << order_bits));
        let floats = FloatModulus::new(value);
        let twiddles = |root: u64| Twiddles::new(floats, floats.centred(root), order_bits);
        Some(Self { value, floats, forward: twiddles(root), inverse: twiddles(Words::new(value).inverse(root)) })
    }

    /// No transform is longer.
    pub fn longest(&self) -> u64 {
        1 << (self.value - 1).trailing_zeros()
    }

    pub fn butterflies(&self, isa: Isa) -> Butterflies {
        Butterflies { prime: self.floats, isa }
    }
}

#[derive(Debug)]
pub(super) struct Twiddles {
    prime: FloatModulus,
    /// The root of unity for each bit of a node's number.
    roots: Vec<f64>,
    /// w(j) for the nodes of the first section, down to the leaves.
    first_nodes: Vec<f64>,
    /// Entry k has the first 2^k leaves. A short transform never pays for the tables of a long one.
    first_leaves: [OnceLock<Vec<LeafTwiddles>>; SECTION_LEVELS + 1],
}

/// A factor for each level of a section.
pub(super) struct LevelFactors {
    pub leaves: LeafTwiddles,
    /// By the height of the level above the leaves.
    above_leaves: [f64; SECTION_LEVELS + 1],
}

impl Twiddles {
    fn new(prime: FloatModulus, root: f64, order_bits: u32) -> Self {
        let squares = std::iter::successors(Some(root), |&root| Some(prime.reduced_product(root, root)));
        let mut roots: Vec<_> = squares.take(order_bits as usize - 1).collect();
        roots.reverse();
        let mut first_nodes = vec![1.0];
        for &root in &roots[..SECTION_LEVELS] {
            let later: Vec<_> = first_nodes.iter().map(|&earlier| prime.reduced_product(earlier, root)).collect();
            first_nodes.extend(later);
        }
        Self { prime, roots, first_nodes, first_leaves: Default::default() }
    }

    /// w(node), with a magnitude of at most p/2 + 1.
    #[inline(always)]
    pub fn of(&self, node: usize) -> f64 {
        let mut twiddle = self.first_nodes[node % SECTION_LEAVES];
        let mut high_bits = node - node % SECTION_LEAVES;
        while high_bits != 0 {
            twiddle = self.prime.reduced_product(twiddle, self.roots[high_bits.trailing_zeros() as usize]);
            high_bits &= high_bits - 1;
        }
        twiddle
    }

    /// The factors by which the twiddle factors from this leaf on differ from those from leaf 0 on.
    fn factors_from(&self, leaf: usize) -> LevelFactors {
        const LEAF_LEVELS: usize = 6;
        // From the lowest level up. Each is the square of the one before.
        let mut by_level = [self.of(leaf << (LEAF_LEVELS - 1)); LEAF_LEVELS + SECTION_LEVELS];
        for level in 1..by_level.len() {
            by_level[level] = self.prime.reduced_product(by_level[level - 1], by_level[level - 1]);
        }
        LevelFactors {
            leaves: leaf_table(|level, _| by_level[LEAF_LEVELS - 1 - level as usize]),
            above_leaves: std::array::from_fn(|height| by_level[LEAF_LEVELS - 1 + height]),
        }
    }

    /// The factors of the section with this number, unless it is the first.
    pub fn section(&self, section: usize) -> Option<LevelFactors> {
        (section > 0).then(|| self.factors_from(section * SECTION_LEAVES))
    }

    /// The twiddle factor of a node that has 2^`height` leaves, by its number within a section.
    #[inline(always)]
    pub fn above_leaves(&self, section: Option<&LevelFactors>, height: u32, node: usize) -> f64 {
        match section {
            Some(section) => self.prime.mul(self.first_nodes[node], section.above_leaves[height as usize]),
            None => self.first_nodes[node],
        }
    }

    /// The twiddle factors of at least this many of the first section's leaves.
    pub fn first_leaves(&self, count: usize, isa: Isa) -> &[LeafTwiddles] {
        let level = count.next_power_of_two().ilog2() as usize;
        self.first_leaves[level].get_or_init(|| {
            if level == 0 {
                return vec![leaf_table(|_, node| self.of(node))];
            }
            let half = 1 << (level - 1);
            let mut leaves = self.first_leaves(half, isa).repeat(2);
            let factors = self.factors_from(half).leaves;
            isa.vectorize(
                #[inline(always)]
                || {
                    for leaf in &mut leaves[half..] {
                        for (twiddle, &factor) in leaf.0.as_flattened_mut().iter_mut().zip(factors.0.as_flattened()) {
                            *twiddle = self.prime.reduced_product(*twiddle, factor);
                        }
                    }
                },
            );
            leaves
        })
    }
}

/// Arranges a value for each level of a leaf, and each node of that level, as [`LeafTwiddles`].
fn leaf_table(value: impl Fn(u32, usize) -> f64) -> LeafTwiddles {
    let level_and_node = |number: usize| (number.ilog2(), number - (1 << number.ilog2()));
    LeafTwiddles(std::array::from_fn(|line| match line {
        0 => lanes(|lane| {
            let (level, node) = level_and_node(lane.max(1));
            value(level, node)
        }),
        _ => {
            let (level, node) = level_and_node(line);
            lanes(|lane| value(3 + level, (lane << level) + node))
        }
    }))
}
