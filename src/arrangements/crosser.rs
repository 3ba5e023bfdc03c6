//! Takes tables across rows: by the compiled sweep where that serves, and otherwise by the descent.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::descent::Descent;
use super::limbs;
use super::table::{Format, Table};
use super::track::{Crossing, Track};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa};
use crate::model::Direction;
use crate::states::{Budget, Product};
use crate::sweep::{Course, Rows};

/// Entries that one thread converts at a time.
const CHUNK: usize = 4096;

pub(super) struct Crosser {
    sweep: Option<Sweep>,
    products: FxHashMap<Crossing, Product>,
}

struct Sweep {
    course: Course,
    isa: Isa,
    /// By direction, once it is needed.
    compiled: [Option<Rows>; 2],
    planes: Vec<Buffer>,
}

impl Crosser {
    /// With a course, it takes the sweep.
    pub fn new(swept: Option<Course>, isa: Isa) -> Self {
        let sweep = swept.map(|course| Sweep { course, isa, compiled: [None, None], planes: Vec::new() });
        Self { sweep, products: FxHashMap::default() }
    }

    /// The table on the other side of a row.
    pub fn cross(
        &mut self,
        track: &Track,
        row: usize,
        direction: Direction,
        table: &Table,
        tick: Context,
    ) -> Result<Table> {
        tick.done()?;
        match &mut self.sweep {
            Some(sweep) => sweep.cross(track, row, direction, table, tick),
            None => self.descent(track, row, direction, tick).cross(table),
        }
    }

    pub fn descent<'a>(
        &'a mut self,
        track: &'a Track,
        row: usize,
        direction: Direction,
        context: Context<'a>,
    ) -> Descent<'a> {
        let crossing = track.crossing(row, direction);
        let (old, new) = (&track.sets[crossing.from], &track.sets[crossing.to]);
        let product = match self.products.entry(crossing) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let product =
                    Product::new(&track.strip, &place.key().row, &old.diagram, &new.diagram, &Budget::unlimited());
                place.insert(product.expect("the budget has no limit"))
            }
        };
        Descent { product, old, new, scale: &track.scale, context }
    }
}

impl Sweep {
    /// A row is linear, so each digit of the entries takes it alone.
    fn cross(
        &mut self,
        track: &Track,
        row: usize,
        direction: Direction,
        table: &Table,
        context: Context,
    ) -> Result<Table> {
        let rows = match &mut self.compiled[direction as usize] {
            Some(rows) => rows,
            empty => empty.insert(Rows::compile(&self.course, direction, self.isa, context)?),
        };
        let (bits, digit_bits) = (table.bits(), rows.digit_bits as usize);
        let digits = bits.div_ceil(digit_bits);
        while self.planes.len() < digits {
            self.planes.push(Buffer::zeroed(rows.lines)?);
        }
        let planes = &mut self.planes[..digits];
        for (digit, plane) in planes.iter_mut().enumerate() {
            split(table, digit * digit_bits, digit_bits, plane, context);
            rows.cross(row, plane, context);
        }
        // The entries grow by the bits that a digit leaves free, at most.
        let format = Format::holding(bits + limbs::LIMB_BITS - 1 - digit_bits, None);
        let mut result = Table::zeros(format, track.sets[track.crossing(row, direction).to].len());
        join(planes, digit_bits, &mut result, context);
        Ok(result)
    }
}

/// Writes one digit of each entry to a plane.
fn split(table: &Table, first_bit: usize, digit_bits: usize, plane: &mut Buffer, context: Context) {
    let (limbs, mask) = (table.format.limbs, (1 << digit_bits) - 1);
    let chunks = plane.view_mut::<u64>().chunks_mut(CHUNK).zip(table.words.chunks(CHUNK * limbs));
    context.parallel_if(table.len() > CHUNK).for_each(chunks, |(digits, entries)| {
        for (digit, entry) in digits.iter_mut().zip(entries.chunks_exact(limbs)) {
            *digit = limbs::word_at(entry, first_bit) & mask;
        }
    });
}

/// Fills a table with the sum of the planes, each at its digit's place.
fn join(planes: &[Buffer], digit_bits: usize, table: &mut Table, context: Context) {
    let (limbs, context) = (table.format.limbs, context.parallel_if(table.len() > CHUNK));
    context.for_each(table.words.chunks_mut(CHUNK * limbs).enumerate(), |(chunk, entries)| {
        // A fresh page that is first read and then written stops every thread.
        entries.fill(0);
        for (digit, plane) in planes.iter().enumerate() {
            for (entry, &word) in entries.chunks_exact_mut(limbs).zip(&plane.view::<u64>()[chunk * CHUNK..]) {
                limbs::add_word_at(entry, word, digit * digit_bits);
            }
        }
    });
}
