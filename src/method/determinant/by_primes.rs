//! The product over the width's modes, modulo primes in which the modes exist.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::DESCRIPTION;
use crate::arith::crt::Crt;
use crate::arith::{Montgomery, Ring, Semiring, primes};
use crate::context::Context;
use crate::error::Result;
use crate::method::{Cost, Job, Resources};
use crate::model::spectrum::{self, Formula, Modes};
use crate::model::{Tally, Task};

pub(crate) struct ByPrimes {
    task: Task,
    width: u64,
    height: u64,
    formula: Formula,
    threads: usize,
}

/// Modes that climb the ladder together, so that the multiplier is never idle.
const ABREAST: usize = 4;

impl ByPrimes {
    pub fn new(task: &Task, resources: Resources) -> Option<Self> {
        let (width, height) = (task.width.length.to_u64()?, task.height.length.to_u64()?);
        let formula = spectrum::formula(&task.width, &task.height);
        Some(Self { task: task.clone(), width, height, formula, threads: resources.threads })
    }

    /// Primes whose product passes 2^bits, in a fixed order.
    pub fn primes(&self, bits: f64, context: Context) -> Vec<u64> {
        primes::many(Modes::of(&self.task.width).angles(self.width).order, bits, context)
    }

    pub fn seconds_per_prime(&self) -> f64 {
        let steps = f64::from(self.height.max(2).ilog2()) + 3.0;
        (self.formula.terms.len() as f64 * ((self.width / 2) as f64 * steps * 4e-9 + 2e-6) + 8e-6) / self.threads as f64
    }

    pub fn residues(&self, primes: &[u64], context: Context) -> Result<Vec<u64>> {
        let serial = context.with_threads(1).share(0.0);
        context.steps(primes.len(), |index| self.residue(primes[index], serial))?.into_iter().collect()
    }

    fn residue(&self, prime: u64, context: Context) -> Result<u64> {
        let ring = &Montgomery::new(prime);
        let mut sum = 0;
        for &(across, along) in &self.formula.terms {
            let modes = across.angles(self.width).shifted_modes(ring, prime);
            let slowly = || {
                let height = BigUint::from(self.height);
                modes
                    .iter()
                    .try_fold(ring.number(1), |all, t| Ok(ring.mul(&all, &along.product(ring, t, &height, context)?)))
            };
            sum = ring.add(&sum, &self.product(ring, prime, &modes, along).map_or_else(slowly, Ok)?);
        }
        let factor = if self.formula.doubling < 0 { prime / 2 + 1 } else { 1 << self.formula.doubling };
        Ok(ring.plain(ring.mul(&sum, &ring.number(factor))))
    }

    /// The product of [`Modes::product`] over the modes, from v(n+1) = t·v(n) − v(n−1) with v(0) = 2
    /// and v(1) = t. That doubles in two products, not three, but ends in a division, and gives
    /// `None` for the rare prime that divides the divisor.
    fn product(&self, ring: &Montgomery, prime: u64, modes: &[u64], along: Modes) -> Option<u64> {
        let (one, two, half) = (ring.number(1), ring.number(2), self.height / 2);
        let (mut numerator, mut denominator) = (one, one);
        for group in modes.chunks(ABREAST) {
            let t: [u64; ABREAST] = std::array::from_fn(|index| group[index % group.len()]);
            // One of v(n) and v(n+1) is squared and the other crossed: they swap with each set bit.
            let (mut squared, mut crossed, mut swapped) = ([two; ABREAST], t, false);
            for bit in (0..u64::BITS - half.leading_zeros()).rev() {
                if std::mem::replace(&mut swapped, half >> bit & 1 == 1) != swapped {
                    std::mem::swap(&mut squared, &mut crossed);
                }
                for i in 0..ABREAST {
                    crossed[i] = ring.sub(&ring.mul(&squared[i], &crossed[i]), &t[i]);
                    squared[i] = ring.sub(&ring.mul(&squared[i], &squared[i]), &two);
                }
            }
            let (low, high) = if swapped { (crossed, squared) } else { (squared, crossed) };
            for ((t, low), high) in group.iter().zip(&low).zip(&high) {
                let (above, below) = match (along, self.height % 2 == 1) {
                    (Modes::Path, true) => (
                        ring.sub(&ring.mul(t, high), &ring.add(low, low)),
                        ring.mul(&ring.add(t, &two), &ring.sub(t, &two)),
                    ),
                    (Modes::Path, false) => (ring.add(high, low), ring.add(t, &two)),
                    (_, true) => (ring.sub(high, low), ring.sub(t, &two)),
                    (Modes::Antiperiodic, false) => (ring.add(low, &two), one),
                    (Modes::Periodic, false) => (ring.sub(low, &two), one),
                };
                (numerator, denominator) = (ring.mul(&numerator, &above), ring.mul(&denominator, &below));
            }
        }
        (denominator != 0).then(|| ring.mul(&numerator, &ring.pow(&denominator, prime - 2)))
    }
}

impl Job for ByPrimes {
    fn cost(&self) -> Cost {
        let bits = self.task.exact_bits();
        Cost {
            seconds: (bits / 62.0).ceil() * self.seconds_per_prime() + Crt::seconds(bits, self.threads) + 2e-5,
            bytes: Crt::bytes(bits) + self.width as f64 * 8.0 * self.threads as f64,
        }
    }

    fn describe(&self) -> String {
        format!("{DESCRIPTION}; take it modulo many primes, whose remainders give the exact count")
    }

    fn states(&self) -> Option<f64> {
        Some((self.width / 2) as f64)
    }

    fn passes_through_exact(&self) -> bool {
        true
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let primes = self.primes(self.task.exact_bits(), context);
        let combining = Crt::seconds(self.task.exact_bits(), self.threads) / self.cost().seconds;
        let residues = self.residues(&primes, context.share(1.0 - combining))?;
        let count = Crt::new(&primes, context).combine(|index| residues[index], context);
        Ok(Tally::total(count).reduced(self.task.modulus.as_ref()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Isa;
    use crate::problem::Problem;

    #[test]
    fn a_prime_that_divides_the_divisor_still_gives_the_residue() {
        for (width, prime, tilings) in [(5, 7, 1183), (7, 17, 31529), (7, 41, 31529)] {
            let resources = Resources { threads: 1, bytes: 1e9, isa: Isa::best() };
            let job = ByPrimes::new(&Task::new(&Problem::dominoes(width, 6)), resources).unwrap();
            assert_eq!(job.residues(&[prime], Context::for_tests()).unwrap(), [tilings % prime]);
        }
    }
}
