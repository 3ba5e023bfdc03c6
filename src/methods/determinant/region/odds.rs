//! Settles a few dominoes, one after another, each by the exact weights of the tilings with it and without.
//!
//! The chance that several are all there is a minor of one small matrix, which Kenyon found from the inverse of
//! Kasteleyn's. Settling the first is a step of Gaussian elimination on that matrix, modulo each prime. So a sample of
//! d dominoes takes O(d³) time and O(d²) memory for each prime.

use num_bigint::BigUint;

use super::Domino;
use super::band::{BandMatrix, Factors, crt_for};
use crate::arith::crt::Crt;
use crate::arith::kernel::Field;
use crate::arith::random::Random;
use crate::arith::{Ring, Semiring, Words};
use crate::problem::Result;
use crate::runtime::Context;

pub(super) struct Odds {
    band: BandMatrix,
    dominoes: Vec<Domino>,
    by_prime: Vec<(u64, Chances)>,
    crt: Crt,
}

/// What is left once the first few dominoes are settled, modulo one prime.
#[derive(Clone)]
struct Chances {
    ring: Words,
    field: Field<u32>,
    /// The weight of the tilings that are left, with the determinant's sign. It is never 0 modulo the prime.
    total: u64,
    /// Kenyon's matrix, with a row and a column for each domino. Those of the settled dominoes are no longer used.
    matrix: Vec<Vec<u32>>,
}

impl Chances {
    fn new(factors: &Factors, band: &BandMatrix, dominoes: &[Domino]) -> Self {
        let rows: Vec<_> = dominoes.iter().map(|&domino| band.place(domino).0).collect();
        let inverse = factors.inverse_for(&rows);
        let row = |&domino: &Domino| {
            let mut row = vec![0; rows.len()];
            factors.field.add_multiple(&mut row, &inverse[band.place(domino).1], factors.entry(domino));
            row
        };
        Self {
            ring: factors.ring,
            field: factors.field,
            total: factors.determinant,
            matrix: dominoes.iter().map(row).collect(),
        }
    }

    /// The weight of the remaining tilings that have the next domino.
    fn with(&self, next: usize) -> u64 {
        self.ring.mul(&self.total, &self.matrix[next][next].into())
    }

    /// Records whether the next domino is there. Fails if the prime divides the weight that is left.
    fn settle(&mut self, next: usize, is_taken: bool) -> Option<()> {
        let ring = self.ring;
        let ([.., source], later) = self.matrix.split_at_mut(next + 1) else { return None };
        let chance = u64::from(source[next]);
        let pivot = Some(if is_taken { chance } else { ring.sub(&chance, &1) }).filter(|&pivot| pivot != 0)?;
        self.total = ring.mul(&self.total, &if is_taken { pivot } else { ring.neg(&pivot) });
        let scale = ring.neg(&ring.inverse(pivot));
        for row in later {
            let multiple = ring.mul(&row[next].into(), &scale);
            self.field.add_multiple(&mut row[next + 1..], &source[next + 1..], multiple);
        }
        Some(())
    }
}

impl Odds {
    pub fn new(band: BandMatrix, dominoes: Vec<Domino>, context: Context) -> Result<Self> {
        let mut by_prime = Vec::new();
        band.for_enough_primes(&mut by_prime, |factors| Some(Chances::new(&factors, &band, &dominoes)), context)?;
        Ok(Self { crt: crt_for(&by_prime, context), band, dominoes, by_prime })
    }

    /// Draws, for each domino, whether it is there.
    pub fn settle(&self, random: &mut Random, context: Context) -> Result<Vec<bool>> {
        let mut by_prime = self.by_prime.clone();
        let mut taken = Vec::new();
        let mut other_crt = None;
        for next in 0..self.dominoes.len() {
            let crt: &Crt = other_crt.as_ref().unwrap_or(&self.crt);
            let exact = |residue: &(dyn Fn(&Chances) -> u64 + Sync)| -> BigUint {
                crt.combine_signed(|prime| residue(&by_prime[prime].1), context).into_parts().1
            };
            let is_taken = random.below(&exact(&|chances| chances.total)) < exact(&|chances| chances.with(next));
            taken.push(is_taken);

            let primes = by_prime.len();
            by_prime.retain_mut(|(_, chances)| chances.settle(next, is_taken).is_some());
            if by_prime.len() < primes {
                self.band.for_enough_primes(
                    &mut by_prime,
                    |factors| self.replayed(&factors, &taken),
                    context.untracked(),
                )?;
                other_crt = Some(crt_for(&by_prime, context));
            }
            context.check()?;
        }
        Ok(taken)
    }

    /// The chances after the choices so far, for a prime that takes the place of one that has failed.
    fn replayed(&self, factors: &Factors, taken: &[bool]) -> Option<Chances> {
        let mut chances = Chances::new(factors, &self.band, &self.dominoes);
        taken.iter().enumerate().try_for_each(|(next, &is_taken)| chances.settle(next, is_taken))?;
        Some(chances)
    }
}
