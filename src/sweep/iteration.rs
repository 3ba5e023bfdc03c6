//! The power method in integers, for the largest eigenvalue of a row.

use num_bigint::BigUint;

use super::course::Course;
use super::planes::{CHUNK, Digits, Planes};
use super::radix::MixedRadix;
use super::step::Step;
use super::walk::{Itinerary, Walk, Which};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Isa, Word};

/// Repeated rows on one vector whose low digits are dropped. It starts from the empty cut. Where the weights have a
/// denominator, each row is multiplied by that once for each column.
pub(crate) struct PowerIteration<'a> {
    vectors: Box<dyn LongVectors + 'a>,
    /// The rows that are taken at a time. Tiles may come back to the empty cut only every few rows.
    period: u32,
}

/// Two vectors of natural numbers, and a row that is applied to the first.
pub(super) trait LongVectors: Sync {
    /// Divides the first by a number that leaves at least this many bits of its largest entry.
    fn shorten(&mut self, bits: u64);
    fn step(&mut self) -> Result<()>;
    /// Makes the second vector equal to the first.
    fn copy(&mut self) -> Result<()>;
    fn entry(&self, vector: Which, index: usize) -> BigUint;
    fn entries(&self) -> usize;
    fn context(&self) -> Context<'_>;
}

/// A fraction, as numerator and denominator.
pub(crate) type Ratio = (BigUint, BigUint);

impl<'a> PowerIteration<'a> {
    /// The course must be [`Course::repeating`], and its weights positive and such as suit planes.
    pub fn in_planes(course: &Course, period: u32, isa: Isa, context: Context<'a>) -> Result<Self> {
        Ok(Self { vectors: Box::new(InPlanes::new(course, isa, context)?), period })
    }

    /// The same for any positive weights, and with `shift` added to every eigenvalue.
    pub fn in_radix(course: &'a Course, period: u32, shift: BigUint, isa: Isa, context: Context<'a>) -> Result<Self> {
        Ok(Self { vectors: Box::new(MixedRadix::new(course, shift, isa, context)?), period })
    }

    /// Keeps at least `bits` of the largest entry, takes a period's rows, and returns how the empty
    /// cut's entry grew.
    pub fn step(&mut self, bits: u64) -> Result<Ratio> {
        self.vectors.shorten(bits);
        let before = self.vectors.entry(Which::First, 0);
        (0..self.period).try_for_each(|_| self.vectors.step())?;
        Ok((self.vectors.entry(Which::First, 0), before))
    }

    /// The least and the greatest growth of an entry in the next period. By Collatz and Wielandt, that power of
    /// the largest eigenvalue lies between them. An entry that grows from 0 gives a denominator of 0.
    pub fn bracket(&mut self) -> Result<[Ratio; 2]> {
        self.vectors.copy()?;
        (0..self.period).try_for_each(|_| self.vectors.step())?;
        let vectors = &*self.vectors;
        let ratio = |index| (vectors.entry(Which::First, index), vectors.entry(Which::Second, index));
        let widen = |[least, greatest]: &mut [Ratio; 2], ratio: Ratio| {
            if &ratio.0 * &least.1 < &least.0 * &ratio.1 {
                *least = ratio;
            } else if &ratio.0 * &greatest.1 > &greatest.0 * &ratio.1 {
                *greatest = ratio;
            }
        };
        let (entries, context) = (vectors.entries(), vectors.context());
        let mut bracket = [ratio(0), ratio(0)];
        let mut brackets = vec![bracket.clone(); context.threads()];
        let watch = context.share(0.0);
        let chunks = (0..entries).step_by(CHUNK).take_while(|_| watch.done().is_ok());
        context.deal(&mut brackets, chunks, |bracket, start| {
            (start..entries.min(start + CHUNK)).for_each(|index| widen(bracket, ratio(index)));
        });
        watch.done()?;
        brackets.into_iter().flatten().for_each(|ratio| widen(&mut bracket, ratio));
        Ok(bracket)
    }
}

struct InPlanes<'a> {
    planes: Planes<'a>,
    row: Step,
    vectors: [Digits; 2],
}

impl<'a> InPlanes<'a> {
    fn new(course: &Course, isa: Isa, context: Context<'a>) -> Result<Self> {
        let mut itinerary = Itinerary::compile(course, Walk::Downward, u64::LANES, context)?;
        let planes = Planes::new(&itinerary, isa, context)?;
        Ok(Self {
            vectors: [planes.unit(itinerary.top())?, Digits::new()],
            planes,
            row: itinerary.steps.swap_remove(0),
        })
    }
}

impl LongVectors for InPlanes<'_> {
    fn shorten(&mut self, bits: u64) {
        let (vector, kept) =
            (&mut self.vectors[Which::First as usize], bits.div_ceil(self.planes.digit_bits.into()) + 1);
        vector.drain(..vector.len().saturating_sub(kept as usize));
    }

    fn step(&mut self) -> Result<()> {
        self.planes.step(&mut self.vectors[Which::First as usize], &self.row)
    }

    fn copy(&mut self) -> Result<()> {
        let [from, to] = &mut self.vectors;
        self.planes.copy(from, to, self.row.lines)
    }

    fn entry(&self, vector: Which, index: usize) -> BigUint {
        self.planes.entry(&self.vectors[vector as usize], index)
    }

    fn entries(&self) -> usize {
        self.row.lines * u64::LANES
    }

    fn context(&self) -> Context<'_> {
        self.planes.context
    }
}
