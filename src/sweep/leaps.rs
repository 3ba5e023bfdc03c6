//! Leaps over long stretches of rows, by a polynomial of the sweep.
//!
//! Along a stretch the vector v is multiplied by T^n. If q is monic and q(T)·v = 0, then T^n·v is
//! (x^n mod q)(T)·v, which takes as many rows as q's degree. A random projection of v, T·v, T²·v, … suggests q,
//! and the leap's own rows prove it, by summing q(T)·v as well. If something is left, a polynomial for that
//! remainder is one more factor of q. So chance decides only the time, and never the count.
//!
//! Modulo a prime's power, a factor that is right modulo the prime leaves a multiple of the prime. Dividing
//! that out gives the next factor.

use std::collections::HashMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::course::Course;
use super::engine::{Engine, useful_threads};
use super::lanes::Entry;
use super::step::Step;
use super::walk::{Itinerary, Walk};
use crate::arith::{Quotient, Semiring, Words, fitting, poly};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Field, Isa, Modular, ReducedRing, Word};
use crate::model::Ending;

/// It must be below 2^63.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrimePower {
    pub prime: u64,
    pub exponent: u32,
}

impl PrimePower {
    pub fn value(self) -> u64 {
        self.prime.pow(self.exponent)
    }

    pub fn entry(self) -> Entry {
        Entry::holding(self.value()).expect("it is below 2^63")
    }

    /// Whether one projection is likely to show every factor. It misses each with a chance of 1 / prime at most.
    pub fn is_large_prime(self) -> bool {
        self.exponent == 1 && self.prime > 100
    }
}

/// A compiled board.
pub(crate) struct Leaps<'a> {
    itinerary: Itinerary<'a>,
    /// For each passage.
    crossings: Vec<Crossing>,
    isa: Isa,
}

enum Crossing {
    Swept(u64),
    Leapt(BigUint),
}

/// Monic, with the constant term first.
type Monic = Vec<u64>;

impl<'a> Leaps<'a> {
    /// How many vectors are held at once, beyond the two of a sweep.
    pub const VECTORS: f64 = 4.0;

    /// The lines of each.
    pub fn lines(course: &Course, entry: Entry) -> f64 {
        course.layout(0, entry.lanes()).lines() as f64
    }

    /// The course must be [`Course::stretched`] and open. Each stretch comes with its length, and whether to leap.
    pub fn compile(
        course: &'a Course,
        stretches: impl Iterator<Item = (BigUint, bool)>,
        entry: Entry,
        isa: Isa,
        context: Context,
    ) -> Result<Self> {
        let mut crossings: Vec<_> = course.passages.iter().map(|passage| Crossing::Swept(passage.rows)).collect();
        for (place, (length, is_leapt)) in course.stretches().into_iter().zip(stretches) {
            crossings[place] = length.to_u64().filter(|_| !is_leapt).map_or(Crossing::Leapt(length), Crossing::Swept);
        }
        Ok(Self { itinerary: Itinerary::compile(course, Walk::Downward, entry.lanes(), context)?, crossings, isa })
    }

    /// The modulus must have the entry that was compiled for. The context is that of one row.
    pub fn count(&self, modulus: PrimePower, row: Context) -> Result<u64> {
        match modulus.entry() {
            Entry::Residue32 => self.count_in::<u32>(modulus, row),
            _ => self.count_in::<u64>(modulus, row),
        }
    }

    fn count_in<W: Word>(&self, modulus: PrimePower, row: Context) -> Result<u64> {
        let itinerary = &self.itinerary;
        let mut walker = Walker::<W>::new(itinerary, modulus, self.isa, row)?;
        let mut vector = walker.start()?;
        // By the number of their step.
        let mut polynomials: HashMap<usize, Monic> = HashMap::new();
        for (place, (repeat, crossing)) in itinerary.schedule.down.iter().zip(&self.crossings).enumerate() {
            let step = &itinerary.steps[repeat.step];
            match crossing {
                Crossing::Swept(rows) => (0..*rows).try_for_each(|_| walker.step(step, &mut vector))?,
                Crossing::Leapt(rows) => {
                    let polynomial = match polynomials.remove(&repeat.step) {
                        Some(known) => known,
                        // The polynomial of a random vector is likely to serve the later leaps too.
                        None if self.leaps_again(place) => {
                            let any = walker.random_vector(step)?;
                            walker.candidate(step, &any)?
                        }
                        None => walker.candidate(step, &vector)?,
                    };
                    polynomials.insert(repeat.step, walker.leap(step, rows, polynomial, &mut vector)?);
                }
            }
        }
        let scale = itinerary.course.scale(self.height(), modulus.value());
        Ok(walker.scalars.mul(&walker.finish(&vector), &scale.unwrap_or(1)))
    }

    fn height(&self) -> BigUint {
        let rows = |crossing: &Crossing| match crossing {
            Crossing::Swept(rows) => BigUint::from(*rows),
            Crossing::Leapt(rows) => rows.clone(),
        };
        self.crossings.iter().map(rows).sum()
    }

    /// Whether a later leap has the same matrix as this passage.
    fn leaps_again(&self, place: usize) -> bool {
        let down = &self.itinerary.schedule.down;
        let is_leapt = |later: usize| matches!(self.crossings[later], Crossing::Leapt(_));
        (place + 1..down.len()).any(|later| is_leapt(later) && down[later].step == down[place].step)
    }
}

/// The rows of one board, and linear algebra on its vectors, modulo one number.
struct Walker<'a, W: Word> {
    itinerary: &'a Itinerary<'a>,
    modulus: PrimePower,
    lanes: Modular<W>,
    slices: Field<W>,
    scalars: Words,
    engine: Engine,
    isa: Isa,
    /// The state of a linear congruential generator. It has a fixed seed, so that the time is the same each run.
    random: u64,
    /// The context of one row.
    row: Context<'a>,
}

impl<'a, W: Word> Walker<'a, W> {
    fn new(itinerary: &'a Itinerary, modulus: PrimePower, isa: Isa, row: Context<'a>) -> Result<Self> {
        let row = row.with_threads(useful_threads(itinerary.most_lines(), row.threads()));
        let value = modulus.value();
        let lane = itinerary.course.lane(value, 1);
        Ok(Self {
            itinerary,
            modulus,
            lanes: Modular::new(|_| &lane),
            slices: Field::new(isa, value),
            scalars: Words::new(value),
            engine: itinerary.engine(isa, row.threads())?,
            isa,
            random: 1,
            row,
        })
    }

    fn zeros(&self) -> Result<Buffer> {
        Buffer::zeroed(self.itinerary.most_lines())
    }

    fn copy(&self, vector: &Buffer, step: &Step) -> Result<Buffer> {
        let mut copy = self.zeros()?;
        copy.copy_from(vector, step.lines, self.row);
        Ok(copy)
    }

    /// Those of a vector that this step has made.
    fn entries<'v>(vector: &'v Buffer, step: &Step) -> &'v [W] {
        &vector.view()[..step.lines * W::LANES]
    }

    fn start(&self) -> Result<Buffer> {
        let mut vector = self.zeros()?;
        // A board with no arrangement may have lost even its start.
        if let Some(position) = self.itinerary.top().position(&self.itinerary.course.empty_cut()) {
            vector.view_mut()[position] = W::one();
        }
        Ok(vector)
    }

    /// The sum over the cuts with which the board may end. The padding is zeros.
    fn finish(&self, vector: &Buffer) -> u64 {
        let (course, bottom) = (self.itinerary.course, self.itinerary.bottom());
        let entries = &vector.view::<W>()[..bottom.lines() * W::LANES];
        match course.strip.ending() {
            Ending::Empty => bottom.position(&course.empty_cut()).map_or(0, |position| entries[position].into()),
            Ending::Any => entries.iter().fold(0, |sum, &entry| self.scalars.add(&sum, &entry.into())),
        }
    }

    fn random_vector(&mut self, step: &Step) -> Result<Buffer> {
        // Knuth's, from MMIX. Only the high bits are used.
        const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
        const INCREMENT: u64 = 1_442_695_040_888_963_407;
        let (mut vector, modulus) = (self.zeros()?, self.modulus.value());
        for entry in &mut vector.view_mut()[..step.lines * W::LANES] {
            self.random = self.random.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
            *entry = W::truncate((self.random.wide_mul(modulus) >> u64::BITS) as u64);
        }
        Ok(vector)
    }

    fn step(&mut self, step: &Step, vector: &mut Buffer) -> Result<()> {
        self.engine.apply(step, &self.lanes, vector, self.row);
        self.row.done()
    }

    /// The greatest common divisor of the modulus and the entries. It is the modulus just if the vector is zero.
    fn content(&self, vector: &Buffer, step: &Step) -> u64 {
        let entries = Self::entries(vector, step).iter().map(|&entry| -> u64 { entry.into() });
        entries
            .fold(self.modulus.value(), |common, entry| if entry % common == 0 { common } else { common.gcd(&entry) })
    }

    /// p(T)·vector for each polynomial p, in one pass.
    fn evaluate<const N: usize>(
        &mut self,
        step: &Step,
        polynomials: [&[u64]; N],
        vector: &Buffer,
    ) -> Result<[Buffer; N]> {
        let mut power = self.copy(vector, step)?;
        let mut sums: Vec<_> = (0..N).map(|_| self.zeros()).collect::<Result<_>>()?;
        for degree in 0..polynomials.iter().map(|polynomial| polynomial.len()).fold(0, usize::max) {
            if degree > 0 {
                self.step(step, &mut power)?;
            }
            for (sum, polynomial) in sums.iter_mut().zip(polynomials) {
                if let Some(&factor) = polynomial.get(degree).filter(|&&factor| factor != 0) {
                    self.slices.add_multiple(sum.view_mut(), Self::entries(&power, step), factor);
                }
            }
        }
        Ok(std::array::from_fn(|_| sums.remove(0)))
    }

    /// The shortest recurrence, modulo the prime, of one projection of T^n·vector / `content`.
    fn guess(&mut self, step: &Step, vector: &Buffer, content: u64) -> Result<Monic> {
        let (probe, mut power) = (self.random_vector(step)?, self.copy(vector, step)?);
        let (isa, prime, most_terms) = (self.isa, self.modulus.prime, 2 * step.lines * W::LANES);
        fitting::guess_recurrence(isa, prime, most_terms, &mut |index| {
            if index > 0 {
                self.step(step, &mut power)?;
            }
            Ok(self.slices.dot(probe.view(), Self::entries(&power, step)) / content % prime)
        })
    }

    /// A polynomial q that is proven to have q(T)·vector = 0.
    fn annihilator(&mut self, step: &Step, mut vector: Buffer) -> Result<Monic> {
        let mut product = vec![1];
        loop {
            let content = self.content(&vector, step);
            if content == self.modulus.value() {
                return Ok(product);
            }
            let factor = self.guess(step, &vector, content)?;
            [vector] = self.evaluate(step, [&factor], &vector)?;
            product = poly::product(&self.scalars, &product, &factor, usize::MAX);
        }
    }

    /// One that is likely to.
    fn candidate(&mut self, step: &Step, vector: &Buffer) -> Result<Monic> {
        if self.modulus.is_large_prime() {
            return self.guess(step, vector, 1);
        }
        let copy = self.copy(vector, step)?;
        self.annihilator(step, copy)
    }

    /// Multiplies the vector by T^rows. It returns the polynomial that did it: the candidate, or a multiple.
    fn leap(&mut self, step: &Step, rows: &BigUint, mut candidate: Monic, vector: &mut Buffer) -> Result<Monic> {
        loop {
            let remainder = Quotient::new(&self.scalars, &candidate).power_of_x(rows, self.row.share(0.0))?;
            let [left_over, beyond] = self.evaluate(step, [&candidate, &remainder], vector)?;
            if self.content(&left_over, step) == self.modulus.value() {
                *vector = beyond;
                return Ok(candidate);
            }
            drop(beyond);
            let missing = self.annihilator(step, left_over)?;
            candidate = poly::product(&self.scalars, &candidate, &missing, usize::MAX);
        }
    }
}
