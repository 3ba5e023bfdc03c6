//! The power method in integers, for the largest eigenvalue of a row.

use num_bigint::BigUint;

use super::in_limb_vectors::InLimbVectors;
use super::long_vectors::{LongVectors, Ratio};
use super::radix::MixedRadix;
use crate::arith::kernel::Word;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::methods::sweep::walk::Which;
use crate::methods::sweep::{CompiledSchedule, Walk};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// The rows that the power method takes for each bit, if the second eigenvalue is not close.
pub(crate) const ROWS_PER_BIT: f64 = 1.5;

/// Repeated rows on one vector whose low digits are dropped. It starts from the empty state. Where the weights have a
/// denominator, each row is multiplied by that once for each column.
pub(crate) struct PowerIteration<'a> {
    vectors: Box<dyn LongVectors + 'a>,
    /// The rows that are taken at a time. Tiles may come back to the empty state only every few rows.
    period: u32,
}

impl<'a> PowerIteration<'a> {
    /// The row sequence must be [`RowSequence::repeating`], and its weights positive and such as suit limb vectors.
    pub fn in_limb_vectors(row_sequence: &RowSequence, period: u32, isa: Isa, context: Context<'a>) -> Result<Self> {
        let compiled = CompiledSchedule::new(row_sequence, Walk::Downward, u64::LANES, context)?;
        Self::from_empty_state(Box::new(InLimbVectors::new(&compiled, isa, context)?), period)
    }

    /// The same for any positive weights, and with `shift` added to every eigenvalue.
    pub fn in_radix(
        row_sequence: &RowSequence,
        period: u32,
        shift: BigUint,
        isa: Isa,
        context: Context<'a>,
    ) -> Result<Self> {
        let compiled = CompiledSchedule::new(row_sequence, Walk::Downward, u64::LANES, context)?;
        Self::from_empty_state(Box::new(MixedRadix::new(&compiled, shift, isa, context)?), period)
    }

    fn from_empty_state(mut vectors: Box<dyn LongVectors + 'a>, period: u32) -> Result<Self> {
        vectors.start_from(&vectors.operator().row_sequence().empty_state())?;
        Ok(Self { vectors, period })
    }

    fn take_period(&mut self) -> Result<()> {
        let step = self.vectors.operator().compiled.schedule.down[0].block[0];
        (0..self.period).try_for_each(|_| self.vectors.step(step))
    }

    /// Keeps at least `bits` of the largest entry, takes a period's rows, and returns how the empty
    /// state's entry grew.
    pub fn step(&mut self, bits: u64) -> Result<Ratio> {
        self.vectors.remove_places(self.vectors.places().saturating_sub(self.vectors.places_for(bits)));
        let before = self.vectors.entry(Which::First, 0);
        self.take_period()?;
        Ok((self.vectors.entry(Which::First, 0), before))
    }

    /// The least and the greatest growth of an entry in the next period. By Collatz and Wielandt, that power of
    /// the largest eigenvalue lies between them. An entry that grows from 0 gives a denominator of 0.
    pub fn bracket(&mut self) -> Result<[Ratio; 2]> {
        self.vectors.copy()?;
        self.take_period()?;
        self.vectors.extreme_ratios(0)
    }
}
