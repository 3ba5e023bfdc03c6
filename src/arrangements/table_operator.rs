//! Takes tables across rows: by the compiled sweep where that serves, and otherwise by the descent.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::descent::TableDescent;
use super::limbs;
use super::ranked_rows::{RankedRows, RowKey};
use super::ways_table::{CHUNK, EntryFormat, WaysTable};
use crate::arith::kernel::{Buffer, Wrapping};
use crate::methods::sweep::{RowOperator, RowSequence, Walk, usable_digit_bits};
use crate::model::Direction;
use crate::model::segments::IndexedSegments;
use crate::model::states::Product;
use crate::problem::Result;
use crate::runtime::{Budget, Context, Isa};

pub(super) struct TableOperator {
    sweep: Option<CompiledRows>,
    products: FxHashMap<RowKey, Product>,
}

struct CompiledRows {
    row_sequence: RowSequence,
    isa: Isa,
    /// By direction, once it is needed: the operator, and the number of each row's step.
    compiled: [Option<(RowOperator, IndexedSegments<usize>)>; 2],
    limb_vectors: Vec<Buffer>,
}

impl TableOperator {
    /// The operator uses the compiled sweep if it is given a row sequence, and otherwise the descent.
    pub fn new(swept: Option<RowSequence>, isa: Isa) -> Self {
        let sweep = swept.map(|row_sequence| CompiledRows {
            row_sequence,
            isa,
            compiled: [None, None],
            limb_vectors: Vec::new(),
        });
        Self { sweep, products: FxHashMap::default() }
    }

    /// The table on the other side of a row.
    pub fn cross(
        &mut self,
        ranked_rows: &RankedRows,
        row: usize,
        direction: Direction,
        table: &WaysTable,
        tick: Context,
    ) -> Result<WaysTable> {
        tick.done()?;
        match &mut self.sweep {
            Some(sweep) => sweep.cross(ranked_rows, row, direction, table, tick),
            None => self.descent(ranked_rows, row, direction, tick).cross(table),
        }
    }

    pub fn descent<'a>(
        &'a mut self,
        ranked_rows: &'a RankedRows,
        row: usize,
        direction: Direction,
        context: Context<'a>,
    ) -> TableDescent<'a> {
        let row_key = ranked_rows.row_key(row, direction);
        let (old, new) = (&ranked_rows.sets[row_key.from], &ranked_rows.sets[row_key.to]);
        let product = match self.products.entry(row_key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let product = Product::new(
                    &ranked_rows.strip,
                    &place.key().row,
                    &old.diagram,
                    &new.diagram,
                    &Budget::unlimited(),
                );
                place.insert(product.expect("the budget has no limit"))
            }
        };
        TableDescent { product, old, new, scale: &ranked_rows.scale, context }
    }
}

impl CompiledRows {
    /// Splits the entries into digits, and sweeps one vector for each digit. A row is linear, so the results add up to
    /// that for the whole entries.
    fn cross(
        &mut self,
        ranked_rows: &RankedRows,
        row: usize,
        direction: Direction,
        table: &WaysTable,
        context: Context,
    ) -> Result<WaysTable> {
        let (operator, steps) = match &mut self.compiled[direction as usize] {
            Some(known) => known,
            empty => {
                let row_sequence =
                    if direction == Direction::Up { &self.row_sequence.climbed() } else { &self.row_sequence };
                let operator = RowOperator::compile::<u64>(row_sequence, Walk::Downward, self.isa, context)?;
                let steps = IndexedSegments::new(operator.compiled.schedule.going(direction).clone());
                empty.insert((operator, steps))
            }
        };
        let compiled = operator.compiled.clone();
        let rows_before = if direction == Direction::Up { ranked_rows.height() - 1 - row } else { row };
        let step = &compiled.steps[*steps.row(rows_before)];
        let ring = Wrapping(self.row_sequence.weighting.wrapping_table());
        let bits = table.bits();
        let digit_bits = usable_digit_bits(&compiled)? as usize;
        let digits = bits.div_ceil(digit_bits);
        while self.limb_vectors.len() < digits {
            self.limb_vectors.push(operator.zeros()?);
        }
        let limb_vectors = &mut self.limb_vectors[..digits];
        for (digit, limb_vector) in limb_vectors.iter_mut().enumerate() {
            split(table, digit * digit_bits, digit_bits, limb_vector, context);
            operator.apply(step, &ring, limb_vector, context);
        }
        // The entries grow by the bits that a digit leaves free, at most.
        let format = EntryFormat::holding(bits + limbs::LIMB_BITS - 1 - digit_bits, None);
        let mut result = WaysTable::zeros(format, ranked_rows.sets[ranked_rows.row_key(row, direction).to].len());
        join(limb_vectors, digit_bits, &mut result, context);
        Ok(result)
    }
}

/// Writes one digit of each entry to a limb vector.
fn split(table: &WaysTable, first_bit: usize, digit_bits: usize, limb_vector: &mut Buffer, context: Context) {
    let limbs = table.format.limbs;
    let mask = (1 << digit_bits) - 1;
    let chunks = limb_vector.view_mut::<u64>().chunks_mut(CHUNK).zip(table.words.chunks(CHUNK * limbs));
    context.parallel_if(table.len() > CHUNK).for_each(chunks, |(digits, entries)| {
        for (digit, entry) in digits.iter_mut().zip(entries.chunks_exact(limbs)) {
            *digit = limbs::word_at(entry, first_bit) & mask;
        }
    });
}

/// Fills a table with the sum of the limb vectors, each at its digit's place.
fn join(limb_vectors: &[Buffer], digit_bits: usize, table: &mut WaysTable, context: Context) {
    let limbs = table.format.limbs;
    let context = context.parallel_if(table.len() > CHUNK);
    context.for_each(table.words.chunks_mut(CHUNK * limbs).enumerate(), |(chunk, entries)| {
        // The zeros are written before anything is read. A fresh page that is read first is mapped twice, and the
        // second mapping interrupts every thread.
        entries.fill(0);
        for (digit, limb_vector) in limb_vectors.iter().enumerate() {
            for (entry, &word) in entries.chunks_exact_mut(limbs).zip(&limb_vector.view::<u64>()[chunk * CHUNK..]) {
                limbs::add_word_at(entry, word, digit * digit_bits);
            }
        }
    });
}
