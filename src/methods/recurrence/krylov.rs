//! Jumps over long runs of rows, by a polynomial of the sweep.
//!
//! Along a run the vector v is multiplied by T^n. If q is monic and q(T)·v = 0, then T^n·v is
//! (x^n mod q)(T)·v, which takes as many rows as q's degree. A random projection of v, T·v, T²·v, … suggests q,
//! and the jump's own rows prove it, by summing q(T)·v as well. If something is left, a polynomial for that
//! remainder is one more factor of q. So chance decides only the time, and never the count.
//!
//! Modulo a prime's power, a factor that is right modulo the prime leaves a multiple of the prime. Dividing
//! that out gives the next factor.
//!
//! If q has degree d, a jump takes a few times d rows of the sweep and log n products of polynomials, in the memory of
//! a few vectors.

use std::collections::HashMap;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::sequence::Jump;
use crate::arith::kernel::{Buffer, Field, ReducedRing, ResidueLanes, Word};
use crate::arith::random::Random;
use crate::arith::{Quotient, Semiring, Words, fitting, graeffe, poly};
use crate::methods::sweep::{CompiledSchedule, EntryType, RowOperator, RowSequence, Walk};
use crate::model::Direction;
use crate::problem::{Result, Span};
use crate::runtime::{Context, Isa};

/// A modulus that is a power of one prime, and below 2^63.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrimePower {
    pub prime: u64,
    pub exponent: u32,
}

impl PrimePower {
    pub fn value(self) -> u64 {
        self.prime.pow(self.exponent)
    }

    pub fn entry(self) -> EntryType {
        EntryType::holding(self.value()).expect("it is below 2^63")
    }

    /// Whether one projection is likely to show every factor. It misses each with a chance of 1 / prime at most.
    pub fn is_large_prime(self) -> bool {
        self.exponent == 1 && self.prime > 100
    }
}

/// A board whose rows are compiled, with the runs that are to be jumped.
pub(crate) struct KrylovJumps {
    compiled: Arc<CompiledSchedule>,
    /// For each segment in the order of the walk, how many times it is taken, and whether by a jump. A jump may sum
    /// several numbers of times.
    lengths: Vec<(Span, bool)>,
    /// A count goes down. Its check goes up, and takes the other kind of jump.
    direction: Direction,
    isa: Isa,
}

/// Monic, with the constant term first.
type Monic = Vec<u64>;

impl KrylovJumps {
    /// How many vectors are held at once, beyond the two of a sweep.
    pub const VECTORS: f64 = 5.0;

    /// The cache lines of one such vector.
    pub fn lines(row_sequence: &RowSequence, entry: EntryType) -> f64 {
        row_sequence.layout(0, entry.lanes()).lines() as f64
    }

    /// The row sequence must have [flexible runs](RowSequence::with_flexible_runs), and be open. `lengths` says how
    /// many times each segment is taken, and whether to jump.
    pub fn compile(
        row_sequence: &RowSequence,
        lengths: impl Iterator<Item = (Span, bool)>,
        direction: Direction,
        entry: EntryType,
        isa: Isa,
        context: Context,
    ) -> Result<Self> {
        let mut lengths: Vec<_> = lengths.collect();
        let mut row_sequence = row_sequence.clone();
        if direction == Direction::Up {
            lengths.reverse();
            row_sequence = row_sequence.climbed();
        }
        let compiled = CompiledSchedule::new(&row_sequence, Walk::Downward, entry.lanes(), context)?;
        Ok(Self { compiled, lengths, direction, isa })
    }

    /// The board's total. The modulus must have the type of entry that the rows were compiled for. `row` is the context
    /// of one row, by which progress is reported.
    pub fn count(&self, modulus: PrimePower, row: Context) -> Result<u64> {
        match modulus.entry() {
            EntryType::Residue32 => self.count_in::<u32>(modulus, row),
            _ => self.count_in::<u64>(modulus, row),
        }
    }

    fn count_in<W: Word>(&self, modulus: PrimePower, row: Context) -> Result<u64> {
        let segments = self.compiled.schedule.going(self.direction);
        let mut space = KrylovSpace::<W>::new(&self.compiled, modulus, self.isa, row)?;
        let (top, bottom) = (space.operator.unit::<W>()?, space.operator.boundary::<W>()?);
        let (mut vector, end, last_layout, jump) = match self.direction {
            Direction::Down => (top, bottom, self.compiled.bottom(), Jump::Fiduccia),
            Direction::Up => (bottom, top, self.compiled.top(), Jump::BostanMori),
        };
        let mut polynomials: HashMap<&BlockSteps, Monic> = HashMap::new();
        let mut height = BigUint::ZERO;
        for (place, (segment, (times, is_jumped))) in segments.iter().zip(&self.lengths).enumerate() {
            let block = &segment.block[..];
            height += &times.last * block.len();
            if let Some(times) = times.last.to_u64().filter(|_| !is_jumped) {
                (0..times).try_for_each(|_| space.step(block, &mut vector))?;
                continue;
            }
            let polynomial = match polynomials.remove(block) {
                Some(known) => known,
                // The polynomial of a random vector is likely to serve the later jumps too.
                None if self.jumps_again(place) => {
                    let any = space.random_vector(block)?;
                    space.candidate(block, &any)?
                }
                None => space.candidate(block, &vector)?,
            };
            polynomials.insert(block, space.jump(jump, block, times, polynomial, &mut vector)?);
        }
        let scale = self.compiled.row_sequence.weighting.scale(height, modulus.value());
        Ok(space.scalars.mul(&space.inner_product([&vector, &end], last_layout.lines()), &scale.unwrap_or(1)))
    }

    /// Whether a later jump has the same matrix as this segment.
    fn jumps_again(&self, place: usize) -> bool {
        let segments = self.compiled.schedule.going(self.direction);
        (place + 1..segments.len()).any(|later| self.lengths[later].1 && segments[later].block == segments[place].block)
    }
}

/// The numbers of the steps of a segment's block. Their product is the matrix T.
type BlockSteps = [usize];

/// The rows of one board, and linear algebra on its vectors, modulo one number.
struct KrylovSpace<'a, W: Word> {
    compiled: &'a CompiledSchedule,
    operator: RowOperator,
    modulus: PrimePower,
    lanes: ResidueLanes<W>,
    slices: Field<W>,
    scalars: Words,
    /// The seed is fixed, so that the time is the same in each run.
    random: Random,
    /// The context of one row.
    row: Context<'a>,
}

impl<'a, W: Word> KrylovSpace<'a, W> {
    fn new(compiled: &'a Arc<CompiledSchedule>, modulus: PrimePower, isa: Isa, row: Context<'a>) -> Result<Self> {
        let operator = RowOperator::new(compiled, isa, row.threads())?;
        let value = modulus.value();
        let lane = compiled.row_sequence.weighting.lane(value, 1);
        Ok(Self {
            compiled,
            row: operator.limit(row),
            operator,
            modulus,
            lanes: ResidueLanes::new(|_| &lane),
            slices: Field::new(isa, value),
            scalars: Words::new(value),
            random: Random::new(0, 0),
        })
    }

    /// The cache lines in use in a vector that has just passed through this block.
    fn lines(&self, block: &BlockSteps) -> usize {
        self.compiled.steps[block[block.len() - 1]].lines
    }

    fn copy(&self, vector: &Buffer, block: &BlockSteps) -> Result<Buffer> {
        let mut copy = self.operator.zeros()?;
        copy.copy_from(vector, self.lines(block), self.row);
        Ok(copy)
    }

    fn entries<'v>(&self, vector: &'v Buffer, block: &BlockSteps) -> &'v [W] {
        &vector.view()[..self.lines(block) * W::LANES]
    }

    fn inner_product(&self, vectors: [&Buffer; 2], lines: usize) -> u64 {
        let by_lane = self.operator.dot(&self.lanes, vectors, lines, self.row);
        by_lane.as_ref().iter().fold(0, |sum, &entry| self.scalars.add(&sum, &entry.into()))
    }

    fn random_vector(&mut self, block: &BlockSteps) -> Result<Buffer> {
        let mut vector = self.operator.zeros()?;
        let modulus = self.modulus.value();
        for entry in &mut vector.view_mut()[..self.lines(block) * W::LANES] {
            *entry = W::truncate((self.random.word().wide_mul(modulus) >> u64::BITS) as u64);
        }
        Ok(vector)
    }

    fn step(&mut self, block: &BlockSteps, vector: &mut Buffer) -> Result<()> {
        block.iter().try_for_each(|&number| {
            self.operator.apply(&self.compiled.steps[number], &self.lanes, vector, self.row);
            self.row.done()
        })
    }

    /// The greatest common divisor of the modulus and the entries. It is the modulus just if the vector is zero.
    fn content(&self, vector: &Buffer, block: &BlockSteps) -> u64 {
        let entries = self.entries(vector, block).iter().map(|&entry| -> u64 { entry.into() });
        entries
            .fold(self.modulus.value(), |common, entry| if entry % common == 0 { common } else { common.gcd(&entry) })
    }

    /// p(T)·vector for each polynomial p, in one pass.
    fn evaluate<const N: usize>(
        &mut self,
        block: &BlockSteps,
        polynomials: [&[u64]; N],
        vector: &Buffer,
    ) -> Result<[Buffer; N]> {
        let mut power = self.copy(vector, block)?;
        let mut sums: Vec<_> = (0..N).map(|_| self.operator.zeros()).collect::<Result<_>>()?;
        for degree in 0..polynomials.iter().map(|polynomial| polynomial.len()).fold(0, usize::max) {
            if degree > 0 {
                self.step(block, &mut power)?;
            }
            for (sum, polynomial) in sums.iter_mut().zip(polynomials) {
                if let Some(&factor) = polynomial.get(degree).filter(|&&factor| factor != 0) {
                    self.slices.add_multiple(sum.view_mut(), self.entries(&power, block), factor);
                }
            }
        }
        Ok(std::array::from_fn(|_| sums.remove(0)))
    }

    /// The shortest recurrence, modulo the prime, of one random projection of T^n·vector / `content`.
    fn guess(&mut self, block: &BlockSteps, vector: &Buffer, content: u64) -> Result<Monic> {
        let probe = self.random_vector(block)?;
        let mut power = self.copy(vector, block)?;
        let prime = self.modulus.prime;
        let most_terms = 2 * self.lines(block) * W::LANES;
        fitting::guess_recurrence(self.operator.isa, prime, most_terms, &mut |index| {
            if index > 0 {
                self.step(block, &mut power)?;
            }
            Ok(self.slices.dot(probe.view(), self.entries(&power, block)) / content % prime)
        })
    }

    /// A polynomial q that is proven to have q(T)·vector = 0.
    fn annihilator(&mut self, block: &BlockSteps, mut vector: Buffer) -> Result<Monic> {
        let mut product = vec![1];
        loop {
            let content = self.content(&vector, block);
            if content == self.modulus.value() {
                return Ok(product);
            }
            let factor = self.guess(block, &vector, content)?;
            [vector] = self.evaluate(block, [&factor], &vector)?;
            product = poly::product(&self.scalars, &product, &factor, usize::MAX);
        }
    }

    /// A polynomial q that is likely to have q(T)·vector = 0. Where guesses often fail, it is proven to.
    fn candidate(&mut self, block: &BlockSteps, vector: &Buffer) -> Result<Monic> {
        if self.modulus.is_large_prime() {
            return self.guess(block, vector, 1);
        }
        let copy = self.copy(vector, block)?;
        self.annihilator(block, copy)
    }

    /// Multiplies the vector by T^`times`, or by the sum of several such powers. It returns the polynomial that did it:
    /// the candidate, or a multiple. Only Fiduccia's jump takes several.
    fn jump(
        &mut self,
        jump: Jump,
        block: &BlockSteps,
        times: &Span,
        mut candidate: Monic,
        vector: &mut Buffer,
    ) -> Result<Monic> {
        loop {
            let scalars = &self.scalars;
            let context = self.row.untracked();
            let remainder = match jump {
                Jump::Fiduccia => {
                    Quotient::new(scalars, &candidate).sum_of_powers(times, &scalars.number(1), context)?
                }
                Jump::BostanMori => graeffe::power_of_x(scalars, &candidate, &times.last, context)?,
            };
            let [left_over, beyond] = self.evaluate(block, [&candidate, &remainder], vector)?;
            if self.content(&left_over, block) == self.modulus.value() {
                *vector = beyond;
                return Ok(candidate);
            }
            drop(beyond);
            let missing = self.annihilator(block, left_over)?;
            candidate = poly::product(&self.scalars, &candidate, &missing, usize::MAX);
        }
    }
}
