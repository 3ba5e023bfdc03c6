//! Chinese remaindering by a product tree. With P for the product of the primes, the number with the residues r is
//! Σ r·(P/p)·((P/p)⁻¹ mod p), modulo P. For n bits it takes time n·log² n, and memory n·log n.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Semiring, Words, huge};
use crate::runtime::{Context, Work, work};

pub(crate) struct Crt {
    product: BigUint,
    node: TreeNode,
}

enum TreeNode {
    /// With the inverse, modulo this prime, of the product of all the others.
    Prime { ring: Words, inverse: u64 },
    /// The first half has `split` primes.
    Halves { halves: Box<[Crt; 2]>, split: usize },
}

/// Subtrees with fewer primes stay on one thread.
const PARALLEL_PRIMES: usize = 256;

impl Crt {
    /// The moduli must be below 2^63, and no two may share a factor.
    pub fn new(primes: &[u64], context: Context) -> Self {
        let (mut tree, cofactor_sum) = Self::multiply(primes, context);
        tree.set_inverses(cofactor_sum, context);
        tree
    }

    pub fn work(bits: f64, threads: usize) -> Work {
        let levels = (bits / 4096.0).max(2.0).log2();
        bits * 3.0 * work::STEP / threads as f64 + huge::product_work(bits / 2.0) * levels * 5.0 / threads as f64
    }

    /// The memory of the tree, which holds the whole product at every level.
    pub fn bytes(bits: f64) -> f64 {
        bits * 12.0 + 1000.0
    }

    /// The tree, and the sum of product / p over its primes. Modulo one prime, only that prime's
    /// own term is left.
    fn multiply(primes: &[u64], context: Context) -> (Self, BigUint) {
        if let [prime] = *primes {
            let node = TreeNode::Prime { ring: Words::new(prime), inverse: 0 };
            return (Self { product: prime.into(), node }, 1u32.into());
        }
        let split = primes.len() / 2;
        let context = context.parallel_if(primes.len() > PARALLEL_PRIMES);
        let ((left, left_sum), (right, right_sum)) =
            context.join(|| Self::multiply(&primes[..split], context), || Self::multiply(&primes[split..], context));
        let product = huge::product(&left.product, &right.product);
        let halves = Box::new([left, right]);
        let sum = cross_sum(&halves, &left_sum, &right_sum, context);
        (Self { product, node: TreeNode::Halves { halves, split } }, sum)
    }

    /// Takes the sum from [`Self::multiply`] down the tree, where each prime inverts its remainder.
    fn set_inverses(&mut self, cofactor_sum: BigUint, context: Context) {
        let rest = huge::div_rem(&cofactor_sum, &self.product).1;
        match &mut self.node {
            TreeNode::Prime { ring, inverse } => *inverse = ring.inverse(rest.to_u64().unwrap_or(0)),
            TreeNode::Halves { halves, split } => {
                let context = context.parallel_if(*split > PARALLEL_PRIMES);
                let copy = rest.clone();
                let [left, right] = &mut **halves;
                context.join(|| left.set_inverses(copy, context), || right.set_inverses(rest, context));
            }
        }
    }

    /// The least number whose residue modulo prime `i` is `residue(i)`.
    pub fn combine(&self, residue: impl Fn(usize) -> u64 + Sync, context: Context) -> BigUint {
        huge::div_rem(&self.weighted_sum(&residue, 0, context), &self.product).1
    }

    /// The number of least magnitude with those residues.
    pub fn combine_signed(&self, residue: impl Fn(usize) -> u64 + Sync, context: Context) -> BigInt {
        let least = self.combine(residue, context);
        let opposite = &self.product - &least;
        if opposite < least { -BigInt::from(opposite) } else { least.into() }
    }

    fn weighted_sum(&self, residue: &(dyn Fn(usize) -> u64 + Sync), first: usize, context: Context) -> BigUint {
        match &self.node {
            TreeNode::Prime { ring, inverse } => ring.mul(&residue(first), inverse).into(),
            TreeNode::Halves { halves, split } => {
                let context = context.parallel_if(*split > PARALLEL_PRIMES);
                let (left, right) = context.join(
                    || halves[0].weighted_sum(residue, first, context),
                    || halves[1].weighted_sum(residue, first + split, context),
                );
                cross_sum(halves, &left, &right, context)
            }
        }
    }
}

/// Joins the sums of two halves: each is multiplied by the product of the other half's primes.
fn cross_sum(halves: &[Crt; 2], left: &BigUint, right: &BigUint, context: Context) -> BigUint {
    let (left, right) =
        context.join(|| huge::product(left, &halves[1].product), || huge::product(right, &halves[0].product));
    left + right
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::{Scalars, primes};

    #[test]
    fn recovers_numbers_of_either_sign() {
        let context = Context::for_tests();
        for exponent in [0, 21, 300, 12_001] {
            let number = BigInt::from(-5).pow(exponent);
            let primes = primes::for_lanes(number.bits() as f64 + 1.0).unwrap();
            let residue = |index: usize| Words::new(primes[index]).embed(&number);
            assert_eq!(Crt::new(&primes, context).combine_signed(residue, context), number);
        }
    }
}
