//! Vectors of natural numbers whose low digits can be dropped. The power method and the bounds on a count use them.

use num_bigint::BigUint;

use super::limb_vectors::CHUNK;
use crate::arith::kernel::{Buffer, Word};
use crate::methods::sweep::RowOperator;
use crate::methods::sweep::walk::Which;
use crate::model::states::State;
use crate::problem::Result;
use crate::runtime::Context;

/// A fraction, as numerator and denominator.
pub(crate) type Ratio = (BigUint, BigUint);

/// Two vectors, and rows that are applied to the first. A *place* holds one digit of every entry, and the lowest place
/// comes first. Where the weights have a denominator, each row is multiplied by that once for each column.
pub(crate) trait LongVectors: Sync {
    fn operator(&self) -> &RowOperator;
    fn context(&self) -> Context<'_>;

    /// Makes the first vector one of a single place, for the states at the top of the board.
    fn set(&mut self, digits: Buffer);
    /// Applies the compiled step with this number.
    fn step(&mut self, number: usize) -> Result<()>;
    /// Makes the second vector equal to the first.
    fn copy(&mut self) -> Result<()>;
    /// Removes the first vector's lowest places.
    fn remove_places(&mut self, count: usize);

    /// The entries of the first vector, with the zeros that pad it.
    fn entries(&self) -> usize;
    fn place_count(&self, vector: Which) -> usize;
    /// A place's radix and its digits.
    fn place(&self, vector: Which, place: usize) -> (u64, &[u64]);
    /// No radix is below 2^this.
    fn radix_bits(&self) -> u32;

    /// Makes the first vector 1 for this state, and 0 for the rest.
    fn start_from(&mut self, start: &State) -> Result<()> {
        let mut unit = self.operator().zeros()?;
        self.operator().mark_top::<u64>(&mut unit, &[start], u64::line(|_| 1));
        self.set(unit);
        Ok(())
    }

    /// The places of the first vector.
    fn places(&self) -> usize {
        self.place_count(Which::First)
    }

    /// An entry with this many places is at least 2^`bits`.
    fn places_for(&self, bits: u64) -> usize {
        bits.div_ceil(self.radix_bits().into()) as usize + 1
    }

    /// Divides the first vector by the product of its lowest radices, rounding down, and returns that product.
    fn drop_places(&mut self, count: usize) -> BigUint {
        let divisor = (0..count).map(|place| self.place(Which::First, place).0).product();
        self.remove_places(count);
        divisor
    }

    /// The number whose digit in each place is made of that place's digits.
    fn combined(&self, vector: Which, digit: &dyn Fn(&[u64]) -> u128) -> BigUint {
        let places = (0..self.place_count(vector)).rev().map(|place| self.place(vector, place));
        places.fold(BigUint::ZERO, |high, (radix, digits)| high * radix + digit(digits))
    }

    fn entry(&self, vector: Which, index: usize) -> BigUint {
        self.combined(vector, &|digits| digits[index].into())
    }

    /// The sum of the first vector over the states with which a walk from this start may end.
    fn total_at_bottom(&self, start: &State) -> Result<BigUint> {
        let mut ends = self.operator().zeros()?;
        self.operator().mark_bottom::<u64>(&mut ends, &[start], u64::line(|_| 1));
        let ends = &ends.view::<u64>()[..self.entries()];
        Ok(self.combined(Which::First, &|digits| {
            ends.iter().zip(digits).map(|(end, digit)| u128::from(end * digit)).sum()
        }))
    }

    /// For each entry of the first vector, its places without the zeros in front.
    fn lengths(&self) -> Vec<u32> {
        let mut lengths = vec![0; self.entries()];
        for place in 0..self.places() {
            for (length, &digit) in lengths.iter_mut().zip(self.place(Which::First, place).1) {
                *length = if digit == 0 { *length } else { place as u32 + 1 };
            }
        }
        lengths
    }

    /// The least and the greatest ratio of an entry of the first vector to that of the second. Entries that are 0 in
    /// both are left out, and the one at `index` must not be such. An entry that is 0 in the second alone gives a
    /// denominator of 0.
    fn extreme_ratios(&self, index: usize) -> Result<[Ratio; 2]> {
        let ratio = |index| (self.entry(Which::First, index), self.entry(Which::Second, index));
        let widen = |[least, greatest]: &mut [Ratio; 2], ratio: Ratio| {
            if &ratio.0 * &least.1 < &least.0 * &ratio.1 {
                *least = ratio;
            } else if &ratio.0 * &greatest.1 > &greatest.0 * &ratio.1 {
                *greatest = ratio;
            }
        };
        let entries = self.entries();
        let context = self.context();
        let mut bracket = [ratio(index), ratio(index)];
        let mut brackets = vec![bracket.clone(); context.threads()];
        let watch = context.untracked();
        let chunks = (0..entries).step_by(CHUNK).take_while(|_| watch.done().is_ok());
        context.deal(&mut brackets, chunks, |bracket, start| {
            (start..entries.min(start + CHUNK)).for_each(|index| widen(bracket, ratio(index)));
        });
        watch.done()?;
        brackets.into_iter().flatten().for_each(|ratio| widen(&mut bracket, ratio));
        Ok(bracket)
    }
}
