//! What finding a recurrence costs: counting its first terms, fitting them modulo each prime, and lifting the result to
//! the integers.

use super::{FirstTerms, Swept, TermSource, entry_for};
use crate::arith::crt::Crt;
use crate::arith::fitting;
use crate::methods::recurrence::graded;
use crate::methods::recurrence::proof::{PRIME_BITS, PRIMES_AT_ONCE};
use crate::methods::sweep::EntryType;
use crate::runtime::{Cost, Work, work};

impl TermSource {
    /// The cost of [`Self::find`].
    pub fn cost(&self, prime: Option<u64>) -> Cost {
        match (prime, &self.terms) {
            (Some(prime), FirstTerms::Swept(swept)) => self.cost_modulo(prime, swept),
            _ => self.cost_over_integers(),
        }
    }

    /// The cost of sweeping `count` terms modulo a prime, at this many values of x.
    pub fn sweeping_cost(&self, prime: u64, count: usize, points: usize) -> Cost {
        self.sweep(count, entry_for(prime), points).1.cost
    }

    /// About the bits of the recurrence's largest coefficient over the integers.
    pub fn coefficient_bits(&self) -> f64 {
        let plain = self.family.strip.with_height(2u32.into());
        let period = self.family.segments[self.family.run].block.len() as f64;
        period * self.order * (0.5 + self.family.strip.width.size() / 25.0 + plain.weight_bits() / 4.0)
    }

    fn cost_modulo(&self, prime: u64, swept: &Swept) -> Cost {
        let points = self.points();
        let sweeping = self.sweeping_cost(prime, self.term_count(), points as usize);
        let fitting = self.fitting_work(prime) / (self.resources.threads as f64).min(points);
        sweeping + Cost { work: swept.space.listing_work() + fitting, bytes: self.order * points * 400.0 }
    }

    fn cost_over_integers(&self) -> Cost {
        let (order, points) = (self.order, self.points());
        let threads = self.resources.threads as f64;
        let bits = self.family.term_bits(self.term_count()) + self.coefficient_bits();
        let primes = (bits / f64::from(PRIME_BITS)).ceil();
        // One round counts the terms modulo this many primes.
        let at_once = if self.family.is_graded() { 1.0 } else { primes.min(PRIMES_AT_ONCE as f64 * threads) };
        let (listing, round) = match &self.terms {
            FirstTerms::Formula(_) => {
                let work = at_once * order * self.family.strip.width.size() * work::STEP / threads;
                (Work::NONE, Cost { work, bytes: at_once * order * 32.0 })
            }
            FirstTerms::Swept(swept) => {
                let (_, lanes) = self.sweep(self.term_count(), EntryType::Residue32, (at_once * points) as usize);
                (swept.space.listing_work(), lanes.cost)
            }
        };
        let lifting = primes * (self.fitting_work(2) + work::SETUP) + order * points * Crt::work(bits, 1);
        Cost {
            work: listing + round.work * primes / at_once + lifting / threads,
            bytes: round.bytes + (primes + 10.0) * order * points * 40.0,
        }
    }

    /// About how many first terms prove the recurrence.
    pub fn term_count(&self) -> usize {
        2 * self.order as usize
    }

    /// At how many values of x the terms are counted.
    fn points(&self) -> f64 {
        if self.family.is_graded() { graded::points_for(self.family.degree(self.term_count())) } else { 1.0 }
    }

    /// The work that leads from the terms modulo one prime to their recurrence.
    fn fitting_work(&self, prime: u64) -> Work {
        let (order, points) = (self.order, self.points());
        let step = fitting::step_work(self.resources.isa, prime);
        let berlekamp_massey = order * (2.0 * order * step + 3.0 * work::WORD_INVERSE);
        let interpolation = (points - 1.0) * (points * work::WORD_PRODUCT + work::ALLOCATION);
        points * berlekamp_massey + 2.0 * order * interpolation
    }
}
