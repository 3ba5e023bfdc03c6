//! Exact entries as *limb vectors*: one vector of words for each digit in a large base.
//!
//! A row is linear, so each limb vector takes it alone, with plain additions. Digits are below 2^digit_bits, and a
//! new entry is a sum of at most 2^(63 − digit_bits) old ones, each counted by its weight. So a result stays
//! below 2^63, and below 2^64 with the carry from the limb vector beneath. Sums on the way may wrap,
//! which changes no result.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::arith::kernel::{Buffer, Word, Wrapping};
use crate::methods::sweep::compile::step::Step;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::methods::sweep::walk::{Vectors, Which};
use crate::methods::sweep::{CompiledSchedule, RowOperator, Walk};
use crate::model::Direction;
use crate::problem::{Advice, Error, Result};
use crate::runtime::{Context, Isa};

/// Entries that one thread takes at a time, few enough for all limb vectors to stay in its cache.
pub(crate) const CHUNK: usize = 2048;

/// One vector, the lowest digit first. With no limb vectors it is zero.
pub(crate) type SlicedVector = Vec<Buffer>;

/// Applies rows to sliced vectors, carries between their digits, and takes their sums and inner products.
pub(crate) struct LimbArithmetic<'a> {
    pub operator: RowOperator,
    ring: Wrapping,
    pub digit_bits: u32,
    pub context: Context<'a>,
}

/// The bits of a digit, if an entry is a sum of at most this many others. The margin covers the rounding of
/// that bound.
pub(crate) fn digit_bits(most_terms: f64) -> f64 {
    63.0 - (most_terms.max(1.0) * (1.0 + 1e-9)).log2().ceil()
}

/// The bits of a digit that suit all of a schedule's rows, unless no bit is left. A gap may take shorter digits.
pub(crate) fn usable_digit_bits(compiled: &CompiledSchedule) -> Result<u32> {
    let rows = compiled.steps.iter().zip(&compiled.schedule.step_keys).filter(|(_, step_key)| !step_key.is_gap);
    whole_digit_bits(rows.map(|(step, _)| step.most_terms).fold(1.0, f64::max))
}

fn whole_digit_bits(most_terms: f64) -> Result<u32> {
    let digit_bits = digit_bits(most_terms);
    if digit_bits < 1.0 {
        return Err(Error::refused("a row", "has too many ways for exact digits", &[Advice::Modulus]));
    }
    Ok(digit_bits as u32)
}

/// The count for each height of an open row sequence that is not graded, and whose weights suit limb vectors.
pub(crate) fn counts(row_sequence: &RowSequence, walk: Walk, isa: Isa, context: Context) -> Result<Vec<BigUint>> {
    let compiled = CompiledSchedule::new(row_sequence, walk, u64::LANES, context)?;
    if takes_halves_at_once(walk, row_sequence.states(), context.threads()) {
        return Ok(vec![meet(&compiled, isa, context)?]);
    }
    let arithmetic = LimbArithmetic::new(&compiled, isa, context)?;
    let vectors = [arithmetic.unit()?, Vec::new()];
    compiled.walk(&mut VectorPair { vectors, arithmetic }, context)
}

/// Threads that share a short vector mostly wait for each other, and the halves of a meeting walk need not.
/// That takes the scratch memory of a second row operator, which long vectors would not repay.
pub(crate) fn takes_halves_at_once(walk: Walk, states: f64, threads: usize) -> bool {
    const MOST_STATES: f64 = 4e5;
    walk == Walk::Meeting && threads > 1 && states <= MOST_STATES
}

/// A meeting walk with both halves under way together. Threads that are done with one help with the other.
fn meet(compiled: &Arc<CompiledSchedule>, isa: Isa, context: Context) -> Result<BigUint> {
    let one_row = compiled.one_row(context);
    let [mut upper, mut lower] =
        [LimbArithmetic::new(compiled, isa, context)?, LimbArithmetic::new(compiled, isa, context)?];
    let top = upper.unit()?;
    let bottom = vec![lower.operator.boundary::<u64>()?];
    let to_middle = |arithmetic: &mut LimbArithmetic, mut vector: SlicedVector, direction| -> Result<SlicedVector> {
        for step in compiled.each_step(direction) {
            arithmetic.step(&mut vector, step)?;
            one_row.done()?;
        }
        Ok(vector)
    };
    let (above, below) =
        context.join(|| to_middle(&mut upper, top, Direction::Down), || to_middle(&mut lower, bottom, Direction::Up));
    Ok(upper.inner_product(&above?, &below?, compiled.middle_lines()))
}

impl<'a> LimbArithmetic<'a> {
    pub fn new(compiled: &Arc<CompiledSchedule>, isa: Isa, context: Context<'a>) -> Result<Self> {
        let operator = RowOperator::new(compiled, isa, context.threads())?;
        Ok(Self {
            ring: Wrapping(compiled.row_sequence.weighting.wrapping_table()),
            digit_bits: usable_digit_bits(compiled)?,
            context: operator.limit(context),
            operator,
        })
    }

    /// The vector that is 1 for the empty state, which comes first if it is there, and 0 for the rest.
    pub fn unit(&self) -> Result<SlicedVector> {
        Ok(vec![self.operator.unit::<u64>()?])
    }

    /// Adds limb vectors of zeros, up to this many in all.
    pub fn pad(&self, vector: &mut SlicedVector, digits: usize) -> Result<()> {
        while vector.len() < digits {
            vector.push(self.operator.zeros()?);
        }
        Ok(())
    }

    pub fn copy(&self, from: &SlicedVector, to: &mut SlicedVector, lines: usize) -> Result<()> {
        to.truncate(from.len());
        self.pad(to, from.len())?;
        from.iter().zip(to).for_each(|(from, to)| to.copy_from(from, lines, self.context));
        Ok(())
    }

    pub fn step(&mut self, vector: &mut SlicedVector, step: &Step) -> Result<()> {
        for limb_vector in vector.iter_mut() {
            self.operator.apply(step, &self.ring, limb_vector, self.context);
        }
        let mut first = 0;
        while first < vector.len() && self.carry(&mut vector[first..], step.lines) {
            first = vector.len() - 1;
            self.pad(vector, first + 2)?;
        }
        Ok(())
    }

    /// Carries upwards, and says whether the top limb vector is left too large.
    fn carry(&self, limb_vectors: &mut [Buffer], lines: usize) -> bool {
        let isa = self.operator.isa;
        let bits = self.digit_bits;
        let mask = (1 << bits) - 1;
        let chunked = limb_vectors
            .iter_mut()
            .map(|limb_vector| limb_vector.view_mut::<u64>()[..lines * u64::LANES].chunks_mut(CHUNK));
        let mut chunks_by_place: Vec<_> = chunked.collect();
        let chunks = std::iter::from_fn(|| chunks_by_place.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
        let mut top_bits = vec![0; self.context.threads()];
        self.context.deal(&mut top_bits, chunks, |top_bits, mut digits| {
            *top_bits |= isa.vectorize(
                #[inline(always)]
                move || {
                    for place in 1..digits.len() {
                        let (lower, upper) = digits.split_at_mut(place);
                        for (low, high) in lower[place - 1].iter_mut().zip(upper[0].iter_mut()) {
                            *high = high.wrapping_add(low.wrapping_shr(bits));
                            *low &= mask;
                        }
                    }
                    digits[digits.len() - 1].iter().fold(0, |all, top| all | top)
                },
            );
        });
        top_bits.iter().any(|top| top >> bits != 0)
    }

    /// The limb vectors of `right` may be uncarried, below 2^63.
    fn inner_product(&self, left: &[Buffer], right: &[Buffer], lines: usize) -> BigUint {
        let entries = lines * u64::LANES;
        let places = left.len() + right.len();
        let is_square = std::ptr::eq(left, right);
        // A product is below 2^(63 + digit_bits), so twice a chunk's sum fits 128 bits. Each place
        // then sums the low and the high words of those apart.
        let chunk = CHUNK.min(1 << (64 - self.digit_bits).min(31));
        let mut sums = vec![vec![[0u128; 2]; places]; self.context.threads()];
        self.context.deal(&mut sums, (0..entries).step_by(chunk), |sums, start| {
            let range = start..entries.min(start + chunk);
            for (i, a) in left.iter().enumerate() {
                // A square needs each pair of limb vectors only once.
                for (j, b) in right.iter().enumerate().take(if is_square { i + 1 } else { places }) {
                    let [a, b] = [a, b].map(|limb_vector| &limb_vector.view::<u64>()[range.clone()]);
                    let sum = a.iter().zip(b).map(|(&a, &b)| a.wide_mul(b)).fold(0, u128::wrapping_add);
                    let sum = sum << u32::from(is_square && i != j);
                    sums[i + j][0] += u128::from(sum as u64);
                    sums[i + j][1] += sum >> 64;
                }
            }
        });
        let add_place =
            |higher: BigUint, [low, high]: [u128; 2]| (higher << self.digit_bits) + (BigUint::from(high) << 64) + low;
        sums.into_iter().map(|sums| sums.into_iter().rev().fold(BigUint::ZERO, add_place)).sum()
    }

    /// Writes `count` bits of each entry, from bit `first` on, into a limb vector. They must fit a word.
    fn extract_bits(&self, vector: &SlicedVector, [first, count]: [u32; 2], lines: usize, limb_vector: &mut Buffer) {
        let entries = lines * u64::LANES;
        let mask = (1 << count) - 1;
        let lowest = (first / self.digit_bits) as usize;
        let chunks = limb_vector.view_mut::<u64>()[..entries].chunks_mut(CHUNK).zip((0..).step_by(CHUNK));
        self.context.for_each(chunks, |(chunk, start): (&mut [u64], usize)| {
            let digits_in = |place: usize| &vector[place].view::<u64>()[start..];
            let skipped = first % self.digit_bits;
            chunk.iter_mut().zip(digits_in(lowest)).for_each(|(bits, digit)| *bits = digit >> skipped & mask);
            let shifts = (self.digit_bits - skipped..count).step_by(self.digit_bits as usize);
            for (place, shift) in (lowest + 1..vector.len()).zip(shifts) {
                chunk.iter_mut().zip(digits_in(place)).for_each(|(bits, digit)| *bits |= digit << shift & mask);
            }
        });
    }

    /// The bits of the largest entry.
    fn entry_bits(&self, vector: &SlicedVector, lines: usize) -> u32 {
        let Some((top, lower)) = vector.split_last() else { return 0 };
        let all = top.view::<u64>()[..lines * u64::LANES].iter().fold(0, |all, digit| all | digit);
        lower.len() as u32 * self.digit_bits + (u64::BITS - all.leading_zeros())
    }

    /// The sum of all entries. Fewer than 2^64 digits fit 128 bits.
    pub fn total(&self, vector: &SlicedVector, lines: usize) -> BigUint {
        let sum = |limb_vector: &Buffer| {
            limb_vector.view::<u64>()[..lines * u64::LANES].iter().map(|&digit| u128::from(digit)).sum::<u128>()
        };
        vector.iter().rev().fold(BigUint::ZERO, |high, limb_vector| (high << self.digit_bits) + sum(limb_vector))
    }
}

struct VectorPair<'a> {
    arithmetic: LimbArithmetic<'a>,
    vectors: [SlicedVector; 2],
}

impl Vectors for VectorPair<'_> {
    type Value = BigUint;

    fn step(&mut self, vector: Which, step: &Step) -> Result<()> {
        self.arithmetic.step(&mut self.vectors[vector as usize], step)
    }

    fn mark_bottom(&mut self) -> Result<()> {
        self.vectors[Which::Second as usize] = vec![self.arithmetic.operator.boundary::<u64>()?];
        Ok(())
    }

    fn copy(&mut self, lines: usize) -> Result<()> {
        let [from, to] = &mut self.vectors;
        self.arithmetic.copy(from, to, lines)
    }

    fn swap(&mut self) {
        self.vectors.swap(0, 1);
    }

    fn dot(&self, other: Which, lines: usize) -> BigUint {
        self.arithmetic.inner_product(&self.vectors[Which::First as usize], &self.vectors[other as usize], lines)
    }

    /// One digit of the source at a time, which saves the memory of a vector. The digits are as long as this step
    /// allows.
    fn dot_across(&mut self, source: Which, lines: usize, step: &Step) -> Result<BigUint> {
        let Self { arithmetic, vectors } = self;
        if source == Which::First {
            vectors[Which::Second as usize].clear();
        }
        let upper = &vectors[Which::First as usize];
        let source = &vectors[source as usize];
        let digit_bits = whole_digit_bits(step.most_terms)?;
        let mut image = [arithmetic.operator.zeros()?];
        let mut total = BigUint::ZERO;
        for digit in (0..arithmetic.entry_bits(source, lines).div_ceil(digit_bits)).rev() {
            arithmetic.extract_bits(source, [digit * digit_bits, digit_bits], lines, &mut image[0]);
            arithmetic.operator.apply(step, &arithmetic.ring, &mut image[0], arithmetic.context);
            total = (total << digit_bits) + arithmetic.inner_product(upper, &image, step.lines);
            arithmetic.context.check()?;
        }
        Ok(total)
    }
}
