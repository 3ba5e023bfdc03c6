//! Long vectors as limb vectors. They are the fastest, but take only small whole weights.

use std::sync::Arc;

use super::limb_vectors::{LimbArithmetic, SlicedVector};
use super::long_vectors::LongVectors;
use crate::arith::kernel::{Buffer, Word};
use crate::methods::sweep::walk::Which;
use crate::methods::sweep::{CompiledSchedule, RowOperator};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

pub(crate) struct InLimbVectors<'a> {
    arithmetic: LimbArithmetic<'a>,
    vectors: [SlicedVector; 2],
    /// The lines of the first vector.
    lines: usize,
}

impl<'a> InLimbVectors<'a> {
    pub fn new(compiled: &Arc<CompiledSchedule>, isa: Isa, context: Context<'a>) -> Result<Self> {
        Ok(Self { arithmetic: LimbArithmetic::new(compiled, isa, context)?, vectors: Default::default(), lines: 0 })
    }
}

impl LongVectors for InLimbVectors<'_> {
    fn operator(&self) -> &RowOperator {
        &self.arithmetic.operator
    }

    fn context(&self) -> Context<'_> {
        self.arithmetic.context
    }

    fn set(&mut self, digits: Buffer) {
        self.vectors[Which::First as usize] = vec![digits];
        self.lines = self.operator().compiled.top().lines();
    }

    fn step(&mut self, number: usize) -> Result<()> {
        let compiled = self.operator().compiled.clone();
        self.lines = compiled.steps[number].lines;
        self.arithmetic.step(&mut self.vectors[Which::First as usize], &compiled.steps[number])
    }

    fn copy(&mut self) -> Result<()> {
        let [from, to] = &mut self.vectors;
        self.arithmetic.copy(from, to, self.lines)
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
        (1 << self.arithmetic.digit_bits, self.vectors[vector as usize][place].view())
    }

    fn radix_bits(&self) -> u32 {
        self.arithmetic.digit_bits
    }
}
