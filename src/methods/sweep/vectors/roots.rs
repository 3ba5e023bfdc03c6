//! What floats cannot tell of a row's eigenvalues: whether one is 0 or only small, and whether two are equal or only
//! close.

use super::floats::FloatRow;
use crate::arith::kernel::{ReducedRing, ResidueLanes};
use crate::arith::{Ring, Semiring, Words, fitting};
use crate::model::Direction;
use crate::problem::Result;
use crate::runtime::Isa;

/// The roots of the row's minimal polynomial.
#[derive(Clone, Copy)]
pub(crate) struct Roots {
    pub has_zero: bool,
    /// How many distinct others there are.
    pub others: usize,
    /// Whether one of those repeats, and so has a Jordan block.
    pub has_repeats: bool,
}

impl FloatRow<'_> {
    /// By Wiedemann's method: the polynomial is that of the numbers u·T^i·v, for random u and v. It works modulo a
    /// prime, and so may miss a root with a chance of about 2^−50. It is `None` if it needs more rows than these.
    pub fn roots(&mut self, most_rows: usize, isa: Isa) -> Result<Option<Roots>> {
        let row_sequence = self.row_sequence;
        let context = self.context().untracked();
        let prime = row_sequence.primes_beside_weights().next().expect("a weight has few prime factors");
        let lane = row_sequence.weighting.lane(prime, 1);
        let words = Words::new(prime);
        let ring = ResidueLanes::<u64>::new(|_| &lane);
        let random = |seed| self.noise(seed).map(|bits| bits.unwrap_or(0) % prime).collect::<Vec<_>>();
        let (start, probe) = (random(0), random(1));

        self.vector.view_mut().copy_from_slice(&start);
        let monic = fitting::guess_recurrence(isa, prime, most_rows, &mut |_| {
            let term = words.dot_slices(self.vector.view(), &probe);
            self.multiply(Direction::Down, &ring).map(|()| term)
        })?;
        let degree = monic.len() - 1;
        let zeros = monic.iter().take_while(|&&coefficient| coefficient == 0).count();
        if 2 * degree >= most_rows {
            return Ok(None);
        }
        // The sums of the roots' powers obey the polynomial that has each root once.
        let others = fitting::shortest_recurrence(isa, prime, &power_sums(&words, &monic), context)?.len() - 1;
        Ok(Some(Roots { has_zero: zeros > 0, others, has_repeats: others + zeros < degree }))
    }
}

/// For the powers from 1 to twice the degree, by Newton's identities.
fn power_sums(ring: &Words, monic: &[u64]) -> Vec<u64> {
    let falling: Vec<_> = monic.iter().rev().skip(1).copied().collect();
    let mut sums = Vec::new();
    for power in 1..=2 * falling.len() {
        let own = falling.get(power - 1).map_or(0, |coefficient| ring.mul(coefficient, &(power as u64)));
        sums.push(ring.neg(&ring.add(&own, &ring.dot(falling.iter().zip(sums.iter().rev())))));
    }
    sums
}
