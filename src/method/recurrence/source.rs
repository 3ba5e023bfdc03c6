//! Where a strip's first terms come from, and how many of them prove its recurrence.

use num_bigint::BigInt;

use super::Sequence;
use super::proof::{self, PRIMES_AT_ONCE};
use crate::arith::crt::Crt;
use crate::arith::{Montgomery, Ring, Semiring, fitting, primes};
use crate::context::Context;
use crate::dimers::modes::{self, Modes};
use crate::error::Result;
use crate::method::cache::Key;
use crate::method::sweep::{Cell, Course, Heights, Lanes};
use crate::method::{Cost, Resources};
use crate::model::{Puzzle, Side, Strip, Task};

pub(super) struct Source {
    /// Exact, at any height.
    task: Task,
    strip: Strip,
    cyclic: bool,
    resources: Resources,
}

impl Source {
    pub fn new(task: &Task, resources: Resources) -> Option<Self> {
        let source =
            Self { task: task.with_modulus(None), strip: task.strip()?, cyclic: task.height.wrapped, resources };
        (source.bound_estimate() < 1e9).then_some(source)
    }

    /// Terms come from the product formula, and not from a sweep.
    fn is_spectral(&self) -> bool {
        self.strip.puzzle == Puzzle::Tilings && !self.cyclic
    }

    pub fn takes_any_prime(&self) -> bool {
        !self.is_spectral()
    }

    pub fn key(&self, prime: Option<u64>) -> Key {
        Key::Recurrence { strip: self.strip, cyclic: self.cyclic, prime }
    }

    /// A proven bound on the order.
    fn order_bound(&self) -> usize {
        if self.is_spectral() {
            // A product of one second-order sequence for each mode, and the parity of an odd width.
            1 << self.strip.width.div_ceil(2)
        } else {
            // A matrix of rank r has a minimal polynomial of degree at most r + 1.
            self.strip.distinct_rows(!self.cyclic) + 1
        }
    }

    fn bound_estimate(&self) -> f64 {
        match self.is_spectral() {
            true => self.order_bound() as f64,
            false => self.strip.distinct_rows_estimate(!self.cyclic) + 1.0,
        }
    }

    /// About the order.
    pub fn order(&self) -> f64 {
        self.bound_estimate()
    }

    /// About the size of the largest coefficient over the integers.
    pub fn coefficient_bits(&self) -> f64 {
        self.order() * (0.5 + self.strip.width as f64 / 25.0)
    }

    /// No term up to this index reaches 2^this. Counts grow with every second row, and the margin
    /// covers the traces of no row and of one, which are not counts.
    fn term_bits(&self, index: usize) -> f64 {
        let at =
            |height: usize| Task { height: Side::new(height.into(), self.cyclic), ..self.task.clone() }.exact_bits();
        at(index + 2).max(at(index + 3)) + 3.0 * self.strip.width as f64
    }

    fn sweep(&self, count: usize, cell: Cell, primes: usize) -> (Course, Lanes) {
        let heights = Heights { first: 0, step: 1, count: count as u64 };
        let course =
            Course { strip: self.strip, cyclic: self.cyclic, weighted: false, heights, holes: Default::default() };
        let lanes = Lanes::choose(&course, cell, primes as f64, self.resources);
        (course, lanes)
    }

    pub fn cost(&self, prime: Option<u64>) -> Cost {
        let (bound, threads) = (self.bound_estimate(), self.resources.threads);
        let count = 2 * bound as usize;
        let fitting = bound * (2.0 * bound * fitting::step_seconds(self.resources.isa, prime.unwrap_or(2)) + 6e-7);
        let listing = if self.is_spectral() { 0.0 } else { self.strip.mask_count() };
        let listing = Cost { seconds: listing * 2e-8 * self.strip.symmetries().min(8) as f64, bytes: listing * 48.0 };
        if let Some(cell) = prime.and_then(Cell::holding) {
            return self.sweep(count, cell, 1).1.cost + listing + Cost { seconds: fitting, bytes: bound * 400.0 };
        }
        let bits = self.term_bits(count) + self.coefficient_bits();
        let primes = (bits / 31.0).ceil();
        let at_once = primes.min((PRIMES_AT_ONCE * threads) as f64);
        let round = match self.is_spectral() {
            true => Cost {
                seconds: at_once * bound * self.strip.width as f64 * 8e-9 / threads as f64,
                bytes: at_once * bound * 32.0,
            },
            false => self.sweep(count, Cell::Residue32, at_once as usize).1.cost,
        };
        let seconds = round.seconds * primes / at_once
            + (primes * (fitting + 1e-5) + bound * Crt::seconds(bits, 1)) / threads as f64;
        listing + Cost { seconds, bytes: round.bytes + primes * bound * 40.0 }
    }

    pub fn find(&self, prime: Option<u64>, context: Context) -> Result<Sequence> {
        let (bound, isa) = (self.order_bound(), self.resources.isa);
        let terms = |primes: &[u64], context: Context| self.terms(primes, 2 * bound, context);
        let Some(prime) = prime else {
            let order = if self.is_spectral() { self.angles().order } else { 1 };
            return proof::prove(
                bound,
                |index| self.term_bits(index),
                primes::descending(31, order),
                terms,
                isa,
                context,
            );
        };
        let terms = terms(&[prime], context.share(0.8))?.swap_remove(0);
        let monic = fitting::shortest_recurrence(isa, prime, &terms, context.share(0.2))?;
        let numbers = |residues: &[u64]| residues.iter().map(|&residue| BigInt::from(residue)).collect();
        Ok(Sequence { initial: numbers(&terms[..monic.len() - 1]), monic: numbers(&monic) })
    }

    fn terms(&self, primes: &[u64], count: usize, context: Context) -> Result<Vec<Vec<u64>>> {
        if self.is_spectral() {
            return context.steps(primes.len(), |index| self.spectral_terms(primes[index], count));
        }
        let cell = Cell::holding(primes[0]).unwrap_or(Cell::Residue64);
        let (course, lanes) = self.sweep(count, cell, primes.len());
        Ok(lanes.run(&course, primes, 1..2, context)?.into_iter().flatten().collect())
    }

    fn angles(&self) -> modes::Angles {
        Modes::of(&self.task.width).angles(self.strip.width as u64)
    }

    fn spectral_terms(&self, prime: u64, count: usize) -> Vec<u64> {
        let ring = &Montgomery::new(prime);
        let odd_factor = match self.task.width.is_odd() {
            true => 0,
            false => 1 << modes::formula(&self.task.width, &Side::new(1u32.into(), false)).doubling,
        };
        let mut terms: Vec<_> = [1, odd_factor].into_iter().cycle().take(count).map(|n| ring.number(n)).collect();
        for t in self.angles().shifted_modes(ring, prime) {
            let (mut low, mut high) = (0, ring.number(1));
            for pair in terms.chunks_mut(2) {
                for (term, odd) in pair.iter_mut().zip([false, true]) {
                    *term = ring.mul(term, &Modes::Path.finish(ring, &t, &low, &high, odd));
                }
                (low, high) = (high, ring.sub(&ring.mul(&t, &high), &low));
            }
        }
        terms.into_iter().map(|term| ring.plain(term)).collect()
    }
}
