//! The product over the width's modes, modulo primes in which the modes exist.
//!
//! For a board of W×H, each prime takes about W·log H products of words.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::ladder::Ladder;
use super::modes::{self, ModeFormula, Modes};
use super::weights::DominoWeights;
use crate::arith::{Montgomery, Ring, Scalars, Semiring, Words};
use crate::methods::modular::{ModularJob, Points, Residues, Sign, Supply};
use crate::model::Instance;
use crate::problem::Result;
use crate::runtime::{Context, Cost, Resources, work};

pub(crate) struct ByPrimes {
    instance: Instance,
    width: u64,
    height: u64,
    formula: ModeFormula,
    threads: usize,
}

/// Modes that climb the ladder together, so that the multiplier is never idle.
const ABREAST: usize = 4;

impl ByPrimes {
    pub fn new(instance: &Instance, resources: Resources) -> Option<Self> {
        let (width, height) = (super::width(instance)?, instance.height.length.to_u64()?);
        let formula = modes::formula(&instance.width, &instance.height);
        Some(Self { instance: instance.clone(), width, height, formula, threads: resources.threads })
    }

    fn residue(&self, prime: u64, context: Context) -> Result<u64> {
        let ring = &Montgomery::new(prime);
        let mut sum = 0;
        let weights = DominoWeights::of(&self.instance);
        let embed = |number: &BigInt| ring.number(Words::new(prime).embed(number));
        for &(across, along) in &self.formula.terms {
            let modes = across.angles(self.width).shifted_modes(ring, prime);
            let product = match &weights {
                None => self
                    .product(ring, prime, &modes, along)
                    .map_or_else(|| self.slowly(ring, &modes, None, along, context), Ok)?,
                Some(weights) => {
                    let squares = [&weights.flat, &weights.upright].map(|weight| ring.pow(&embed(weight), 2));
                    self.weighted_product(ring, prime, &modes, squares, along, context)?
                }
            };
            sum = ring.add(&sum, &product);
        }
        if let Some(weights) = weights.filter(|_| self.instance.width.is_odd() || self.instance.height.is_odd()) {
            sum = ring.mul(&sum, &embed(&weights.odd_line(&self.instance, Some(&prime.into()))));
        }
        let factor = if self.formula.doubling < 0 { prime / 2 + 1 } else { 1 << self.formula.doubling };
        Ok(ring.plain(ring.mul(&sum, &ring.number(factor))))
    }

    /// The same for the squares of the two weights. It takes the upright one out as a factor, if that is not 0.
    fn weighted_product(
        &self,
        ring: &Montgomery,
        prime: u64,
        modes: &[u64],
        [flat, upright]: [u64; 2],
        along: Modes,
        context: Context,
    ) -> Result<u64> {
        let two = ring.number(2);
        let shifted = |factor: u64, s: u64| -> Vec<u64> {
            modes.iter().map(|t| ring.add(&ring.mul(&ring.sub(t, &two), &factor), &ring.add(&s, &s))).collect()
        };
        let ratio = ring.mul(&flat, &ring.pow(&upright, prime - 2));
        match self.product(ring, prime, &shifted(ratio, ring.number(1)), along).filter(|_| upright != 0) {
            Some(product) => Ok(ring.mul(&product, &ring.pow(&ring.pow(&upright, self.width / 2), self.height / 2))),
            None => self.slowly(ring, &shifted(flat, upright), Some(&upright), along, context),
        }
    }

    /// The same without a division.
    fn slowly(&self, ring: &Montgomery, modes: &[u64], s: Option<&u64>, along: Modes, context: Context) -> Result<u64> {
        let height = BigUint::from(self.height);
        let times = |all: u64, t| Ok(ring.mul(&all, &along.product(&Ladder { ring, t, s }, &height, context)?));
        modes.iter().try_fold(ring.number(1), times)
    }

    /// The product of [`Modes::product`] over the modes for s = 1, from v(n+1) = t·v(n) − v(n−1) with v(0) = 2
    /// and v(1) = t. That doubles in two products, not three, but ends in a division, and gives
    /// `None` for the rare prime that divides the divisor.
    fn product(&self, ring: &Montgomery, prime: u64, modes: &[u64], along: Modes) -> Option<u64> {
        let one = ring.number(1);
        let two = ring.number(2);
        let half = self.height / 2;
        let (mut numerator, mut denominator) = (one, one);
        for group in modes.chunks(ABREAST) {
            let t: [u64; ABREAST] = std::array::from_fn(|index| group[index % group.len()]);
            // One of v(n) and v(n+1) is squared and the other crossed: they swap with each set bit.
            let mut squared = [two; ABREAST];
            let mut crossed = t;
            let mut swapped = false;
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

impl ModularJob for ByPrimes {
    fn bits(&self) -> f64 {
        self.instance.exact_bits()
    }

    fn sign(&self) -> Sign {
        Sign::of(&self.instance)
    }

    fn supply(&self) -> Supply {
        Supply::Primes { bits: 62, order: Modes::of(&self.instance.width).angles(self.width).order }
    }

    fn primes_at_once(&self) -> usize {
        4096
    }

    fn cost(&self, primes: f64, _points: f64) -> Cost {
        let steps = f64::from(self.height.max(2).ilog2()) + 3.0;
        let per_term = (self.width / 2) as f64 * steps * 6.0 * work::WORD_PRODUCT + 10.0 * work::WORD_INVERSE;
        let per_prime = self.formula.terms.len() as f64 * per_term + work::PRIME_SEARCH;
        let threads = self.threads as f64;
        Cost { work: primes * per_prime / threads, bytes: self.width as f64 * 8.0 * threads }
    }

    fn residues(&self, primes: &[u64], _: Points, context: Context) -> Result<Vec<Residues>> {
        let serial = context.with_threads(1).untracked();
        let words = context.steps(primes.len(), |index| self.residue(primes[index], serial))?;
        Ok(vec![Residues::new(words.into_iter().collect::<Result<_>>()?)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::runtime::Isa;

    #[test]
    fn a_prime_that_divides_the_divisor_still_gives_the_residue() {
        for (width, prime, tilings) in [(5, 7, 1183), (7, 17, 31529), (7, 41, 31529)] {
            let resources = Resources::new(1, 1e9, Isa::best());
            let job = ByPrimes::new(&Instance::new(&Problem::dominoes(width, 6)), resources).unwrap();
            assert_eq!(job.residue(prime, Context::for_tests()).unwrap(), tilings % prime);
        }
    }
}
