//! The tilings of one width for heights 0, 1, 2, …, from the product over the width's modes.

use num_traits::ToPrimitive;

use super::is_tiling;
use super::modes::{self, Angles, Modes};
use crate::arith::{Montgomery, Ring, Semiring};
use crate::model::{Instance, Side};

#[derive(Clone, Debug)]
pub(crate) struct ModeTerms {
    side: Side,
    width: u32,
}

impl ModeTerms {
    /// Past this width the order does not fit a word.
    const MAX_WIDTH: u32 = 120;

    /// If the instance is one of domino tilings without weights, whose height is open. Its holes are ignored.
    pub fn new(instance: &Instance) -> Option<Self> {
        let width = instance.width.length.to_u32().filter(|&width| width <= Self::MAX_WIDTH)?;
        (is_tiling(instance) && !instance.height.wrapped && instance.weights.is_none())
            .then(|| Self { side: instance.width.clone(), width })
    }

    /// The terms are a product of one second-order sequence for each mode, and of the parity of an odd width.
    pub fn order_bound(&self) -> u64 {
        1 << self.width.div_ceil(2)
    }

    /// The modes exist modulo the primes that leave 1 on division by this.
    pub fn root_order(&self) -> u64 {
        self.angles().order
    }

    fn angles(&self) -> Angles {
        Modes::of(&self.side).angles(self.width.into())
    }

    /// The first `count` terms.
    pub fn modulo(&self, prime: u64, count: usize) -> Vec<u64> {
        let ring = &Montgomery::new(prime);
        let odd_factor = match self.side.is_odd() {
            true => 0,
            false => 1 << modes::formula(&self.side, &Side::new(1u32.into(), false)).doubling,
        };
        let mut terms: Vec<_> = [1, odd_factor].into_iter().cycle().take(count).map(|n| ring.number(n)).collect();
        for t in self.angles().shifted_modes(ring, prime) {
            let (mut low, mut high) = (0, ring.number(1));
            for pair in terms.chunks_mut(2) {
                for (term, odd) in pair.iter_mut().zip([false, true]) {
                    *term = ring.mul(term, &if odd { high } else { ring.sub(&high, &low) });
                }
                (low, high) = (high, ring.sub(&ring.mul(&t, &high), &low));
            }
        }
        terms.into_iter().map(|term| ring.plain(term)).collect()
    }
}
