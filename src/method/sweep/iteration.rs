//! The power method in integers, for the largest eigenvalue of a row.

use num_bigint::BigUint;

use super::cost;
use super::engine::Engine;
use super::layout::Layout;
use super::planes::{CHUNK, Digits, Planes, digit_bits};
use super::row::Row;
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa, Word};
use crate::method::{Cost, Resources};
use crate::model::{Strip, Weighing};

/// Repeated rows on one vector whose low digits are dropped.
pub(crate) struct PowerIteration<'a> {
    planes: Planes<'a>,
    row: Row,
    vector: Digits,
}

/// A fraction, as numerator and denominator.
pub(crate) type Ratio = (BigUint, BigUint);

impl<'a> PowerIteration<'a> {
    pub fn cost(strip: Strip, bits: f64, rows: f64, resources: Resources) -> Option<Cost> {
        let layout = Layout::new(strip, u64::LANES);
        let planes = (bits / f64::from(digit_bits(strip)?)).ceil() + 1.0;
        let lines = layout.lines() as f64;
        let work = rows * planes * (cost::row_seconds(&layout, 0.8, resources.isa) + lines * 2e-8);
        Some(Cost {
            seconds: (work + lines * planes * 1e-6) / Engine::threads(&layout, resources.threads) as f64,
            bytes: 2.0 * (planes + 2.0) * Buffer::footprint(lines) + Engine::bytes(&layout, resources.threads),
        })
    }

    pub fn new(strip: Strip, isa: Isa, context: Context<'a>) -> Result<Self> {
        let layout = Layout::new(strip, u64::LANES);
        let row = Row::compile(&layout, 0, Weighing::None);
        let planes = Planes::new(layout, [&row].into_iter(), isa, context)?;
        Ok(Self { vector: planes.start()?, planes, row })
    }

    /// Keeps at least `bits` of the largest entry, takes one row, and returns how the empty
    /// mask's entry grew.
    pub fn step(&mut self, bits: u64) -> Result<Ratio> {
        let keep = bits.div_ceil(self.planes.digit_bits.into()) as usize + 1;
        self.vector.drain(..self.vector.len().saturating_sub(keep));
        let before = self.planes.entry(&self.vector, 0);
        self.planes.step(&mut self.vector, &self.row)?;
        Ok((self.planes.entry(&self.vector, 0), before))
    }

    /// The least and the greatest growth of an entry in the next row. By Collatz and Wielandt the
    /// largest eigenvalue lies between them. An entry that grows from 0 gives a denominator of 0.
    pub fn bracket(&mut self) -> Result<[Ratio; 2]> {
        let mut next = Digits::new();
        self.planes.copy(&self.vector, &mut next)?;
        self.planes.step(&mut next, &self.row)?;
        let planes = &self.planes;
        let ratio = |index| (planes.entry(&next, index), planes.entry(&self.vector, index));
        let widen = |[least, greatest]: &mut [Ratio; 2], ratio: Ratio| {
            if &ratio.0 * &least.1 < &least.0 * &ratio.1 {
                *least = ratio;
            } else if &ratio.0 * &greatest.1 > &greatest.0 * &ratio.1 {
                *greatest = ratio;
            }
        };
        let entries = planes.layout.lines() * u64::LANES;
        let mut bracket = [ratio(0), ratio(0)];
        let mut brackets = vec![bracket.clone(); planes.context.threads()];
        planes.context.deal(&mut brackets, (0..entries).step_by(CHUNK), |bracket, start| {
            (start..entries.min(start + CHUNK)).for_each(|index| widen(bracket, ratio(index)));
        });
        brackets.into_iter().flatten().for_each(|ratio| widen(&mut bracket, ratio));
        Ok(bracket)
    }
}
