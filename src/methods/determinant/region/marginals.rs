//! The marginal of each domino, which is the weight of the tilings that have it. Their share of all tilings is the
//! domino's entry of Kasteleyn's matrix, times the transposed entry of its inverse. [`super::band`] gives the time and
//! the memory.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::band::{BandMatrix, Factors, crt_for};
use super::{Domino, Region};
use crate::arith::Semiring;
use crate::arith::crt::Crt;
use crate::problem::Result;
use crate::runtime::{Context, Cost, Isa, Resources};

/// The weight of all tilings, and of those with each domino.
pub(crate) struct DominoMarginals {
    pub total: BigUint,
    pub by_domino: Vec<(Domino, BigUint)>,
}

impl Region {
    pub fn cost_of_marginals(&self, resources: Resources) -> Cost {
        let dominoes = self.dominoes().count() as f64;
        let bits = self.instance.exact_bits();
        let combining = Cost {
            work: dominoes * Crt::work(bits, 1) / 2.0 / resources.threads as f64,
            bytes: dominoes * (self.primes() * 4.0 + bits / 8.0 + 100.0),
        };
        // Going back takes two passes over the band, each of which does about twice the work of one going down.
        self.band_cost(4.0, self.breadth() as f64 / 2.0, resources.threads) + combining
    }

    /// Returns `None` if there is no tiling.
    pub fn marginals(self, isa: Isa, context: Context) -> Result<Option<DominoMarginals>> {
        if self.some_tiling(&HashMap::new()).is_none() {
            return Ok(None);
        }
        let dominoes: Vec<_> = self.dominoes().collect();
        let band = BandMatrix::new(self, isa);
        // The residues for each domino, and last the determinant's.
        let residues = |factors: Factors| {
            let ring = factors.ring;
            let inverse = factors.inverse_on_the_band();
            let with = |&domino: &Domino| {
                let (row, column) = band.place(domino);
                ring.mul(&ring.mul(&factors.entry(domino), &inverse[row].at(column)), &factors.determinant)
            };
            let residues = dominoes.iter().map(with).chain([factors.determinant]);
            Some(residues.map(|residue| residue as u32).collect::<Vec<_>>())
        };
        let mut by_prime = Vec::new();
        band.for_enough_primes(&mut by_prime, residues, context)?;

        let crt = crt_for(&by_prime, context);
        // Every number has the determinant's sign, which is dropped.
        let number = |index: usize| {
            crt.combine_signed(|prime| by_prime[prime].1[index].into(), context.with_threads(1)).into_parts().1
        };
        let counts = context.untracked().steps(dominoes.len(), number)?;
        Ok(Some(DominoMarginals {
            total: number(dominoes.len()),
            by_domino: dominoes.iter().copied().zip(counts).collect(),
        }))
    }
}
