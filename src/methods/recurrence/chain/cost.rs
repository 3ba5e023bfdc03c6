//! What a chain of jumps costs: for each segment, its sparse matrices, its polynomial, and the sums of long numbers.

use num_traits::Zero;

use super::{Chain, LONG_VECTORS_TOGETHER};
use crate::arith::{Batch, Digits, poly};
use crate::methods::Job;
use crate::methods::recurrence::proof;
use crate::methods::recurrence::sequence::FarTerm;
use crate::model::states::BoardRow;
use crate::model::{Instance, Segment};
use crate::problem::size;
use crate::runtime::{Cost, Work, work};

impl Chain {
    pub(super) fn estimate(&self) -> Cost {
        /// The growth of the numbers is judged on this many rows.
        const SAMPLE_ROWS: u32 = 1000;
        let sample = Instance { holes: Default::default(), ..self.instance.with_height(SAMPLE_ROWS.into()) };
        let bits_per_row = (sample.exact_bits() / f64::from(SAMPLE_ROWS)).max(self.instance.width.size() / 10.0);
        let mut bits = [0.0; 2];
        let mut cost = Cost::from(self.reachable.work + work::SETUP);
        for (end, segment) in self.order() {
            cost = cost.then(self.segment_cost(segment, bits[end as usize], bits_per_row));
            bits[end as usize] += size(&segment.rows()) * bits_per_row;
        }
        let states = self.states().unwrap_or(1.0);
        let meeting = self.sums_work(bits, Batch::inner_product(states)) / self.resources.threads as f64;
        let held_bits = self.instance.modulus.as_ref().map_or(bits[0] + bits[1], |modulus| modulus.bits() as f64);
        cost + Cost { work: meeting, bytes: (states + 2.0) * held_bits / 4.0 }
    }

    /// A sum of products of numbers of these exact sizes, in the instance's ring.
    fn sums_work(&self, bits: [f64; 2], batch: Batch) -> Work {
        match &self.instance.modulus {
            Some(modulus) => poly::sums_work(Some(modulus), 1.0, f64::INFINITY, batch),
            None => Digits::sums_work(bits, batch),
        }
    }

    /// The cost of taking a vector through a segment. Its entries have `bits` before, and gain `bits_per_row`.
    fn segment_cost(&self, segment: &Segment<BoardRow>, bits: f64, bits_per_row: f64) -> Cost {
        let threads = self.resources.threads as f64;
        let sizes =
            segment.block.iter().flat_map(|row| [row.above, row.below]).map(|set| self.reachable.sets[set].size());
        let states = sizes.fold(1.0, f64::max);
        let period = segment.block.len() as f64;
        // Each state is followed by about the square root of all the states.
        let block = Batch { factors: states, sums: period * states, pairs: period * states.powf(1.5) };
        let first_ways = self.strip.ways_from_empty_state(&self.reachable.sets[segment.block[0].below]);
        let building = (block.pairs + period * first_ways) * self.instance.width.size() * work::SEARCHED_CELL / 2.0;
        let gain = size(&segment.rows()) * bits_per_row;
        let held =
            |bits: f64| 64.0 + self.instance.modulus.as_ref().map_or(bits, |modulus| modulus.bits() as f64) / 7.0;
        let matrices = block.pairs * (2.0 * held(0.0) + 64.0);
        if self.jumped_times(segment).is_zero() {
            let stepping = size(&segment.times) * self.sums_work([bits + gain / 2.0, 1.0], block);
            return Cost { work: building + stepping, bytes: matrices + 2.0 * states * held(bits + gain) };
        }

        let monic_bits = states * period * bits_per_row / 2.0;
        let walking = 2.0 * states * block.pairs * (work::ALLOCATION + monic_bits / 32.0 * work::LIMB_PASS);
        let guessing = walking + proof::cost(states, 4.0 * monic_bits, self.resources).work;
        let modulus = self.instance.modulus.as_ref();
        let far_term = FarTerm {
            modulus,
            order: states,
            index: &segment.times,
            bits: gain,
            monic_bits,
            threads: self.resources.threads,
        };
        let powers = states * self.sums_work([bits + monic_bits, 1.0], block);
        let is_long = bits > Digits::LONG as f64 * Digits::BITS;
        let together = if is_long { LONG_VECTORS_TOGETHER as f64 } else { states };
        let combination = Batch { factors: together * (states + 1.0), sums: states, pairs: together * states };
        let combining = states / together
            * (self.sums_work([bits + monic_bits, gain], combination)
                + self.sums_work([bits + monic_bits, monic_bits], combination));
        let long_numbers = states * if is_long { 4.0 * together + 12.0 } else { 12.0 };
        Cost {
            work: building + guessing + far_term.power_work(1.0) + (powers + combining) / threads,
            bytes: matrices + long_numbers * held(bits + gain) + 4.0 * states * states * held(2.0 * monic_bits),
        }
    }
}
