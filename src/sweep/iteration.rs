//! The power method in integers, for the largest eigenvalue of a row.

use num_bigint::BigUint;

use super::course::Course;
use super::planes::{CHUNK, Digits, Planes};
use super::step::Step;
use super::walk::{Itinerary, Walk};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Isa, Word};

/// Repeated rows on one vector whose low digits are dropped. It starts from the empty cut.
pub(crate) struct PowerIteration<'a> {
    planes: Planes<'a>,
    row: Step,
    /// The rows that are taken at a time. Tiles may come back to the empty cut only every few rows.
    period: u32,
    vector: Digits,
}

/// A fraction, as numerator and denominator.
pub(crate) type Ratio = (BigUint, BigUint);

impl<'a> PowerIteration<'a> {
    /// The course must have one set of cuts for all its rows, and at least one row.
    pub fn new(course: &Course, period: u32, isa: Isa, context: Context<'a>) -> Result<Self> {
        let mut itinerary = Itinerary::compile(course, Walk::Downward, u64::LANES, context)?;
        let planes = Planes::new(&itinerary, isa, context)?;
        Ok(Self { vector: planes.unit(itinerary.top())?, planes, row: itinerary.steps.swap_remove(0), period })
    }

    /// Keeps at least `bits` of the largest entry, takes a period's rows, and returns how the empty
    /// cut's entry grew.
    pub fn step(&mut self, bits: u64) -> Result<Ratio> {
        let keep = bits.div_ceil(self.planes.digit_bits.into()) as usize + 1;
        self.vector.drain(..self.vector.len().saturating_sub(keep));
        let before = self.planes.entry(&self.vector, 0);
        for _ in 0..self.period {
            self.planes.step(&mut self.vector, &self.row)?;
        }
        Ok((self.planes.entry(&self.vector, 0), before))
    }

    /// The least and the greatest growth of an entry in the next period. By Collatz and Wielandt, that power of
    /// the largest eigenvalue lies between them. An entry that grows from 0 gives a denominator of 0.
    pub fn bracket(&mut self) -> Result<[Ratio; 2]> {
        let mut next = Digits::new();
        self.planes.copy(&self.vector, &mut next, self.row.lines)?;
        for _ in 0..self.period {
            self.planes.step(&mut next, &self.row)?;
        }
        let planes = &self.planes;
        let ratio = |index| (planes.entry(&next, index), planes.entry(&self.vector, index));
        let widen = |[least, greatest]: &mut [Ratio; 2], ratio: Ratio| {
            if &ratio.0 * &least.1 < &least.0 * &ratio.1 {
                *least = ratio;
            } else if &ratio.0 * &greatest.1 > &greatest.0 * &ratio.1 {
                *greatest = ratio;
            }
        };
        let entries = self.row.lines * u64::LANES;
        let mut bracket = [ratio(0), ratio(0)];
        let mut brackets = vec![bracket.clone(); planes.context.threads()];
        let watch = planes.context.share(0.0);
        let chunks = (0..entries).step_by(CHUNK).take_while(|_| watch.done().is_ok());
        planes.context.deal(&mut brackets, chunks, |bracket, start| {
            (start..entries.min(start + CHUNK)).for_each(|index| widen(bracket, ratio(index)));
        });
        watch.done()?;
        brackets.into_iter().flatten().for_each(|ratio| widen(&mut bracket, ratio));
        Ok(bracket)
    }
}
