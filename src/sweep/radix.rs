//! Exact entries in a mixed radix of primes. It is slower than planes, but takes any positive weights.
//!
//! An entry is d₀ + p₀·(d₁ + p₁·(d₂ + …)). A row is taken modulo each prime in turn, and Garner's method makes the
//! next digit of its residue. Each row is multiplied by the weights' denominator for each column, so its entries
//! are integers.

use num_bigint::BigUint;

use super::course::Course;
use super::iteration::LongVectors;
use super::planes::CHUNK;
use super::repeated::RepeatedRow;
use super::walk::{Walk, Which};
use crate::arith::{Ring, Scalars, Semiring, Words, primes};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Isa, Modular, ReducedRing};
use crate::model::{Direction, log2};

/// Each prime has this many bits.
pub(super) const PRIME_BITS: u32 = 62;

pub(super) struct MixedRadix<'a> {
    row: RepeatedRow<'a>,
    vectors: [Vec<Place>; 2],
    /// This multiple of the identity is added to the row.
    shift: BigUint,
    /// As many as have been needed.
    primes: Vec<u64>,
}

/// One digit of every entry. The lowest comes first.
#[derive(Clone)]
struct Place {
    radix: u64,
    digits: Vec<u64>,
}

impl Course {
    /// No entry gains more bits in a row of whole weights.
    pub(super) fn bits_per_row(&self) -> f64 {
        let per_column = self.weights().map_or(0.0, |weights| weights.most_bits().max(log2(&weights.denominator)));
        let ways = self.terrain.surveys[Direction::Down as usize].most_terms;
        (ways.max(1.0).log2() + self.strip.width as f64 * per_column) * (1.0 + 1e-9)
    }

    /// The primes of this size, but for those that divide a weight or its denominator.
    pub(super) fn primes_beside_weights(&self) -> impl Iterator<Item = u64> + use<'_> {
        primes::descending(PRIME_BITS, 1).filter(|&prime| {
            self.weights().is_none_or(|weights| {
                let numerators = weights.numerators.iter().map(|numerator| numerator.magnitude());
                numerators.chain([&weights.denominator]).all(|number| number % prime != BigUint::ZERO)
            })
        })
    }
}

impl<'a> MixedRadix<'a> {
    /// The first vector is 1 for the empty cut, and 0 for the rest.
    pub fn new(course: &'a Course, shift: BigUint, isa: Isa, context: Context<'a>) -> Result<Self> {
        let row = RepeatedRow::new(course, Walk::Downward, isa, context)?;
        let mut unit = Place { radix: 2, digits: vec![0; row.entries()] };
        unit.digits[0] = 1;
        Ok(Self { row, vectors: [vec![unit], Vec::new()], shift, primes: Vec::new() })
    }

    /// The place above these, of the vector that a row makes of the first.
    fn next_place(&mut self, lower: &[Place], prime: u64) -> Result<Place> {
        let (course, context, ring) = (self.row.course(), self.row.context, Words::new(prime));
        let denominator = course.weights().map_or(1, |weights| ring.embed(&weights.denominator.clone().into()));
        let scale = ring.pow(&denominator, course.strip.width as u64);
        let old = &self.vectors[Which::First as usize];
        let (shift, mut digits) = (ring.embed(&self.shift.clone().into()), vec![0; self.row.entries()]);
        let chunks = self.row.vector.view_mut().chunks_mut(CHUNK).zip(digits.chunks_mut(CHUNK));
        context.for_each(chunks.enumerate(), |(chunk, (residues, missing))| {
            reduce(old, chunk * CHUNK, &ring, residues);
            reduce(lower, chunk * CHUNK, &ring, missing);
            for (residue, missing) in residues.iter_mut().zip(missing) {
                // What the lower places lack of the new entry, apart from the row's own sum.
                *missing = ring.sub(&ring.mul(residue, &shift), missing);
                *residue = ring.mul(residue, &scale);
            }
        });
        let lane = course.lane(prime, 1);
        self.row.apply(Direction::Down, &Modular::<u64>::new(|_| &lane))?;

        let unit = lower.iter().fold(1, |unit, place| ring.mul(&unit, &ring.number(place.radix)));
        let (inverse, residues) = (ring.inverse(unit), self.row.vector.view::<u64>());
        context.for_each(digits.chunks_mut(CHUNK).zip(residues.chunks(CHUNK)), |(digits, residues)| {
            for (digit, residue) in digits.iter_mut().zip(residues) {
                *digit = ring.mul(&ring.add(residue, digit), &inverse);
            }
        });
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
    fn shorten(&mut self, bits: u64) {
        let (vector, kept) = (&mut self.vectors[Which::First as usize], bits.div_ceil((PRIME_BITS - 1).into()) + 1);
        vector.drain(..vector.len().saturating_sub(kept as usize));
    }

    fn step(&mut self) -> Result<()> {
        let course = self.row.course();
        let old_bits = self.vectors[Which::First as usize].len() as f64 * f64::from(PRIME_BITS);
        let gained_bits = course.bits_per_row().max(self.shift.bits() as f64) + 1.0;
        let places = ((old_bits + gained_bits) / f64::from(PRIME_BITS - 1)).ceil() as usize;
        if self.primes.len() < places {
            self.primes = course.primes_beside_weights().take(2 * places).collect();
        }
        let mut image = Vec::new();
        for index in 0..places {
            image.push(self.next_place(&image, self.primes[index])?);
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

    fn entry(&self, vector: Which, index: usize) -> BigUint {
        let places = self.vectors[vector as usize].iter().rev();
        places.fold(BigUint::ZERO, |high, place| high * place.radix + place.digits[index])
    }

    fn entries(&self) -> usize {
        self.row.entries()
    }

    fn context(&self) -> Context<'_> {
        self.row.context
    }
}
