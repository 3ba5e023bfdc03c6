//! Tilings of a board with holes, as non-intersecting paths (Lindström, Gessel and Viennot). The paths are counted by
//! powers of a matrix with one line for each column.
//!
//! Count columns c and rows r from 0. A mask has a *particle* in column c if its bit differs from
//! the parity of c + r. An upright domino then leaves the particles as they are, and a flat one makes
//! a particle hop from a column with c + r odd to a free neighbour. No particle passes another, so
//! the counts for all masks are the maximal minors of a matrix with one vector for each particle:
//!
//! - A [`row`] adds each column with c + r odd to its neighbours, and a [`jump`] takes many rows.
//! - A hole with c + r even adds a particle, and any other takes one away.
//! - An open board ends with one minor. If the height is a ring, the trace is a determinant too, or
//!   half a sum of four on a torus, and for an odd height it is a Pfaffian.
//!
//! Nothing divides by what may be no unit, so any modulus will do. But with weights a hop counts for the flat
//! weight over the upright one, which must then be a unit or 0.

mod elimination;
mod entries;
mod jump;
mod path_stages;
mod row;
mod walk;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::halving;
use super::weights::DominoWeights;
use crate::arith::{Integers, Semiring, with_scalars};
use crate::methods::modular::{ModularJob, Points, Residues, Sign};
use crate::model::{Instance, Side};
use crate::problem::Result;
use crate::runtime::{Context, Cost, Resources};
use elimination::Algebra;
use entries::{Narrow, Prices, SliceRing};
use path_stages::{Pace, PathStages};
use walk::PathWalk;

/// As a [`ModularJob`] it gives the count's own residues, whichever way it crosses the board.
pub(crate) struct LatticePaths {
    path_stages: PathStages,
    bits: f64,
    sign: Sign,
    weights: Option<DominoWeights>,
    dominoes: BigUint,
    resources: Resources,
}

impl LatticePaths {
    /// Around a ring of odd length, the columns have no parity for the particles to go by.
    pub fn can_cross(side: &Side) -> bool {
        !(side.wrapped && side.is_odd())
    }

    /// The job that goes row by row along the instance's height, if there is one.
    pub fn new(instance: &Instance, resources: Resources) -> Option<Self> {
        let path_stages = Self::can_cross(&instance.width).then(|| PathStages::new(instance))??;
        Some(Self {
            path_stages,
            bits: instance.exact_bits(),
            sign: Sign::of(instance),
            weights: DominoWeights::of(instance),
            dominoes: instance.free_cells() >> 1,
            resources,
        })
    }

    /// The same, if there are also enough primes for the exact count.
    pub fn exact(instance: &Instance, resources: Resources) -> Option<Self> {
        (instance.exact_bits() < super::MOST_BITS).then(|| Self::new(instance, resources))?
    }

    pub fn width(&self) -> usize {
        self.path_stages.width
    }

    /// Whether [`Self::count_modulo`] takes this modulus. It takes every prime.
    pub fn works_modulo(&self, modulus: &BigUint) -> bool {
        self.weights
            .as_ref()
            .map(|weights| weights.upright.magnitude())
            .is_none_or(|upright| upright.is_multiple_of(modulus) || upright.gcd(modulus).is_one())
    }

    /// The cost of [`Self::count_modulo`].
    pub fn cost_modulo(&self, modulus: &BigUint) -> Cost {
        let prices = Prices::modulo(&self.working_modulus(modulus), self.resources.isa);
        let Cost { work, bytes } = self.path_stages.cost(prices);
        let width = self.path_stages.width as f64;
        let is_shared = prices.extracting(width, width) > Context::WORTH_THREADS / 4.0;
        let threads = if is_shared { (self.resources.threads as f64).min(width / 2.0).max(1.0) } else { 1.0 };
        Cost {
            work: work / threads,
            bytes: bytes + self.path_stages.bytes() + threads * width * (2.0 * prices.bytes + 96.0),
        }
    }

    /// A number that leaves the count's remainder.
    pub fn count_modulo(&self, modulus: &BigUint, context: Context) -> Result<BigUint> {
        let prices = Prices::modulo(&self.working_modulus(modulus), self.resources.isa);
        self.count_at(modulus, prices, &self.paces(prices), context)
    }

    fn working_modulus(&self, modulus: &BigUint) -> BigUint {
        if self.path_stages.counts_twice() { halving::working_modulus(modulus) } else { modulus.clone() }
    }

    fn paces(&self, prices: Prices) -> Vec<Pace> {
        (0..self.path_stages.stages.len()).map(|index| self.path_stages.pace(index, prices)).collect()
    }

    fn count_at(&self, modulus: &BigUint, prices: Prices, paces: &[Pace], context: Context) -> Result<BigUint> {
        if !self.path_stages.is_passable() {
            return Ok(BigUint::ZERO);
        }
        if let Some(weights) =
            self.weights.as_ref().filter(|weights| weights.upright.magnitude().is_multiple_of(modulus))
        {
            let ring = Integers::new(Some(modulus));
            return Ok(ring
                .mul(&ring.pow(&weights.flat, &self.dominoes), &self.path_stages.flat_tilings(&ring))
                .into_parts()
                .1);
        }
        let modulus = self.working_modulus(modulus);
        let total = match Narrow::holding(&modulus, self.resources.isa) {
            Some(ring) => self.total(&ring, prices, paces, context)?,
            None => with_scalars!(Some(&modulus), |ring| self.total(ring, prices, paces, context)?),
        };
        Ok(if self.path_stages.counts_twice() { halving::halve(total, &modulus) } else { total })
    }

    fn total<R: SliceRing>(&self, ring: &R, prices: Prices, paces: &[Pace], context: Context) -> Result<BigUint> {
        let mut hop = None;
        let mut factor = ring.number(1);
        if let Some(weights) = &self.weights {
            let upright = ring.embed(&weights.upright);
            let inverse = ring.try_inverse(&upright).expect("the job works modulo this");
            (hop, factor) = (Some(ring.mul(&ring.embed(&weights.flat), &inverse)), ring.pow(&upright, &self.dominoes));
        }
        let walk =
            PathWalk { algebra: Algebra { ring, prices }, path_stages: &self.path_stages, paces, hop: hop.as_ref() };
        Ok(ring.lift(&ring.mul(&walk.total(context)?, &factor)).into_parts().1)
    }
}

impl ModularJob for LatticePaths {
    fn bits(&self) -> f64 {
        self.bits
    }

    fn sign(&self) -> Sign {
        self.sign
    }

    fn primes_at_once(&self) -> usize {
        16
    }

    fn cost(&self, primes: f64, _points: f64) -> Cost {
        let one = self.path_stages.cost(Prices::narrow(self.resources.isa));
        let threads = primes.clamp(1.0, self.resources.threads as f64);
        Cost { work: primes * one.work / threads, bytes: threads * one.bytes + self.path_stages.bytes() }
    }

    fn residues(&self, primes: &[u64], _: Points, context: Context) -> Result<Vec<Residues>> {
        let prices = Prices::narrow(self.resources.isa);
        let paces = self.paces(prices);
        let each = context.with_threads(1).one_of(primes.len());
        let residue = |index: usize| {
            each.check()?;
            let residue = self.count_at(&primes[index].into(), prices, &paces, each)?;
            Ok(residue.to_u64().expect("a residue is below its prime"))
        };
        Ok(vec![Residues::new(context.map(primes.len(), residue).into_iter().collect::<Result<_>>()?)])
    }
}
