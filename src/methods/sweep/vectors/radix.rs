//! Exact entries in a mixed radix of primes. It is slower than limb vectors, but takes any positive weights.
//!
//! An entry is d₀ + p₀·(d₁ + p₁·(d₂ + …)). A row is taken modulo each prime in turn, and Garner's method makes the
//! next digit of its residue. Each row is multiplied by the weights' denominator for each column, so its entries
//! are integers.

use std::sync::Arc;

use num_bigint::BigUint;

use super::limb_vectors::CHUNK;
use super::long_vectors::LongVectors;
use crate::arith::kernel::{Buffer, ReducedRing, ResidueLanes, Word};
use crate::arith::{Ring, Scalars, Semiring, Words, primes};
use crate::methods::sweep::compile::step::Step;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::methods::sweep::walk::Which;
use crate::methods::sweep::{CompiledSchedule, RowOperator};
use crate::model::{Direction, log2};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// Each prime has this many bits.
pub(crate) const PRIME_BITS: u32 = 62;

pub(crate) struct MixedRadix<'a> {
    operator: RowOperator,
    /// The lines of the first vector.
    lines: usize,
    /// The vector that the row is applied to, modulo one prime.
    residues: Buffer,
    context: Context<'a>,
    vectors: [Vec<Place>; 2],
    /// This multiple of the identity is added to the row.
    shift: BigUint,
    /// The radices of the places: at least as many as have been needed.
    primes: Vec<u64>,
}

/// One digit of every entry. The lowest comes first.
#[derive(Clone)]
struct Place {
    radix: u64,
    digits: Vec<u64>,
}

impl RowSequence {
    /// No entry gains more bits in a row of whole weights.
    pub(crate) fn bits_per_row(&self) -> f64 {
        let per_column =
            self.weighting.weights().map_or(0.0, |weights| weights.most_bits().max(log2(&weights.denominator)));
        // Only one row has been examined. Any other has a first automaton state, and one of all transitions in each column.
        let definition = &self.strip.automaton.definition;
        let any_row = (definition.automaton_states as f64).log2()
            + self.strip.width as f64
                * ((definition.transitions.len() + definition.transitions_at_hole.len()) as f64).log2();
        let examined = self.state_sets.all_statistics[Direction::Down as usize].most_terms.max(1.0).log2();
        (if self.has_holes { any_row } else { examined } + self.strip.width as f64 * per_column) * (1.0 + 1e-9)
    }

    /// The primes of this size, but for those that divide a weight or its denominator.
    pub(crate) fn primes_beside_weights(&self) -> impl Iterator<Item = u64> + use<'_> {
        primes::descending(PRIME_BITS, 1).filter(|&prime| {
            self.weighting.weights().is_none_or(|weights| {
                let numerators = weights.numerators.iter().map(|numerator| numerator.magnitude());
                numerators.chain([&weights.denominator]).all(|number| number % prime != BigUint::ZERO)
            })
        })
    }
}

impl<'a> MixedRadix<'a> {
    pub fn new(compiled: &Arc<CompiledSchedule>, shift: BigUint, isa: Isa, context: Context<'a>) -> Result<Self> {
        let operator = RowOperator::new(compiled, isa, context.threads())?;
        Ok(Self {
            residues: operator.zeros()?,
            context: operator.limit(context),
            operator,
            lines: 0,
            vectors: Default::default(),
            shift,
            primes: Vec::new(),
        })
    }

    /// The place above the `lower` ones, of the vector that a step makes of the first vector.
    fn next_place(&mut self, row_sequence: &RowSequence, step: &Step, lower: &[Place], prime: u64) -> Result<Place> {
        let context = self.context;
        let ring = Words::new(prime);
        let denominator =
            row_sequence.weighting.weights().map_or(1, |weights| ring.embed(&weights.denominator.clone().into()));
        let scale = ring.pow(&denominator, row_sequence.strip.width as u64);
        let old = &self.vectors[Which::First as usize];
        let shift = ring.embed(&self.shift.clone().into());
        let mut digits = vec![0; self.operator.entries()];
        let chunks = self.residues.view_mut().chunks_mut(CHUNK).zip(digits.chunks_mut(CHUNK));
        context.for_each(chunks.enumerate(), |(chunk, (residues, missing))| {
            reduce(old, chunk * CHUNK, &ring, residues);
            reduce(lower, chunk * CHUNK, &ring, missing);
            for (residue, missing) in residues.iter_mut().zip(missing) {
                // What the lower places lack of the new entry, apart from the row's own sum.
                *missing = ring.sub(&ring.mul(residue, &shift), missing);
                *residue = ring.mul(residue, &scale);
            }
        });
        let lane = row_sequence.weighting.lane(prime, 1);
        self.operator.apply(step, &ResidueLanes::<u64>::new(|_| &lane), &mut self.residues, context);
        context.check()?;

        let unit = lower.iter().fold(1, |unit, place| ring.mul(&unit, &ring.number(place.radix)));
        let inverse = ring.inverse(unit);
        let residues = self.residues.view::<u64>();
        context.for_each(digits.chunks_mut(CHUNK).zip(residues.chunks(CHUNK)), |(digits, residues)| {
            for (digit, residue) in digits.iter_mut().zip(residues) {
                *digit = ring.mul(&ring.add(residue, digit), &inverse);
            }
        });
        // The old vector may have had more lines.
        digits[step.lines * u64::LANES..].fill(0);
        Ok(Place { radix: prime, digits })
    }
}

/// The residues of the entries from `start` on, by Horner's rule.
fn reduce(places: &[Place], start: usize, ring: &Words, residues: &mut [u64]) {
    residues.fill(0);
    for place in places.iter().rev() {
        let radix = ring.number(place.radix);
        for (residue, &digit) in residues.iter_mut().zip(&place.digits[start..]) {
            *residue = ring.add(&ring.mul(residue, &radix), &ring.number(digit));
        }
    }
}

impl LongVectors for MixedRadix<'_> {
    fn operator(&self) -> &RowOperator {
        &self.operator
    }

    fn context(&self) -> Context<'_> {
        self.context
    }

    fn set(&mut self, digits: Buffer) {
        let digits = digits.view()[..self.operator.entries()].to_vec();
        self.vectors[Which::First as usize] = vec![Place { radix: 2, digits }];
        self.lines = self.operator.compiled.top().lines();
    }

    fn step(&mut self, number: usize) -> Result<()> {
        let compiled = self.operator.compiled.clone();
        let row_sequence = &compiled.row_sequence;
        let step = &compiled.steps[number];
        self.lines = step.lines;
        let old_bits = self.vectors[Which::First as usize].len() as f64 * f64::from(PRIME_BITS);
        let gained_bits = row_sequence.bits_per_row().max(self.shift.bits() as f64) + 1.0;
        let places = ((old_bits + gained_bits) / f64::from(PRIME_BITS - 1)).ceil() as usize;
        if self.primes.len() < places {
            self.primes = row_sequence.primes_beside_weights().take(2 * places).collect();
        }
        let mut image = Vec::new();
        for index in 0..places {
            image.push(self.next_place(row_sequence, step, &image, self.primes[index])?);
        }
        while image.pop_if(|place| place.digits.iter().all(|&digit| digit == 0)).is_some() {}
        self.vectors[Which::First as usize] = image;
        Ok(())
    }

    fn copy(&mut self) -> Result<()> {
        let [from, to] = &mut self.vectors;
        to.clone_from(from);
        Ok(())
    }

    fn remove_places(&mut self, count: usize) {
        self.vectors[Which::First as usize].drain(..count);
    }

    fn entries(&self) -> usize {
        self.lines * u64::LANES
    }

    fn place_count(&self, vector: Which) -> usize {
        self.vectors[vector as usize].len()
    }

    fn place(&self, vector: Which, place: usize) -> (u64, &[u64]) {
        let Place { radix, digits } = &self.vectors[vector as usize][place];
        (*radix, digits)
    }

    fn radix_bits(&self) -> u32 {
        PRIME_BITS - 1
    }
}
