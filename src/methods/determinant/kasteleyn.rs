//! Tilings of an open board with holes, as the determinant of a signed matrix between its black
//! and its white cells.
//!
//! An upright domino gets the sign (−1)^(free cells to its left in its upper row). Without holes
//! that is Kasteleyn's signing. Each hole flips the dominoes along a ray from it, which a cycle
//! crosses an odd number of times just when it encloses the hole; that makes up for the missing
//! cell, whatever the hole's area.
//!
//! The matrix is banded, so for a board of W×H each prime takes time W³·H.

use std::collections::HashSet;

use num_traits::ToPrimitive;

use crate::arith::kernel::Field;
use crate::arith::{Ring, Semiring, Words, fitting};
use crate::methods::modular::{ModularJob, Points, Residues, Sign};
use crate::model::Instance;
use crate::problem::{Result, size};
use crate::runtime::{Context, Cost, Isa, Resources, work};

pub(crate) struct Kasteleyn {
    instance: Instance,
    width: usize,
    height: usize,
    resources: Resources,
}

/// A black cell's neighbours: the index of a white cell, and whether the entry is −1.
pub(super) type Neighbours = Vec<(usize, bool)>;

impl Kasteleyn {
    /// The job, if the board is open, has no weights and is within reach.
    pub fn new(instance: &Instance, resources: Resources) -> Option<Self> {
        let (width, height) = (instance.width.length.to_usize()?, instance.height.length.to_usize()?);
        let is_open = !instance.width.wrapped && !instance.height.wrapped;
        (is_open && instance.weights.is_none() && instance.exact_bits() < super::MOST_BITS).then(|| Self {
            instance: instance.clone(),
            width,
            height,
            resources,
        })
    }

    /// The matrix, unless the colours are too uneven for any tiling.
    fn matrix(&self) -> Option<Vec<Neighbours>> {
        let holes: HashSet<_> =
            self.instance.holes.iter().filter_map(|(x, y)| Some((x.to_usize()? - 1, y.to_usize()? - 1))).collect();
        signed_matrix(self.width, self.height, &holes)
    }
}

/// The same for any open board, with its holes counted from 0. The cells of each colour are in reading order.
pub(super) fn signed_matrix(width: usize, height: usize, holes: &HashSet<(usize, usize)>) -> Option<Vec<Neighbours>> {
    let mut rows: Vec<Neighbours> = Vec::new();
    // For each column: the index, within its colour, of the last row's cell, and its sign.
    let mut whites = 0;
    let mut above = vec![None; width];
    for y in 0..height {
        let mut left = None;
        let mut negative = false;
        for (x, above) in above.iter_mut().enumerate() {
            if holes.contains(&(x, y)) {
                (left, *above) = (None, None);
                continue;
            }
            let earlier = [*above, left.map(|index| (index, false))].into_iter().flatten();
            let index = if (x + y) % 2 == 0 {
                rows.push(earlier.collect());
                rows.len() - 1
            } else {
                earlier.for_each(|(black, negative): (usize, bool)| rows[black].push((whites, negative)));
                whites += 1;
                whites - 1
            };
            (left, *above) = (Some(index), Some((index, negative)));
            negative = !negative;
        }
        // The excess of one colour must cross into the next row. This also bounds the band.
        if rows.len().abs_diff(whites) > width {
            return None;
        }
    }
    (rows.len() == whites && rows.iter().all(|row| !row.is_empty())).then_some(rows)
}

/// Gaussian elimination that holds only the rows which reach the current column.
fn determinant(matrix: &[Neighbours], prime: u64, isa: Isa) -> u64 {
    let ring = Words::new(prime);
    let field = Field::<u32>::new(isa, prime);
    // How many rows it takes to include all that touch each column.
    let mut needed = vec![0; matrix.len()];
    for (index, row) in matrix.iter().enumerate() {
        row.iter().for_each(|&(column, _)| needed[column] = index + 1);
    }
    // Each active row is its first column, and its entries from there.
    let mut active: Vec<(usize, Vec<u32>)> = Vec::new();
    let mut loaded = 0;
    let mut result = 1;
    for (column, &needed) in needed.iter().enumerate() {
        for row in &matrix[loaded.min(needed)..needed] {
            let end = row.iter().map(|entry| entry.0 + 1).fold(column, usize::max);
            let mut entries = vec![0; end - column];
            for &(at, negative) in row {
                entries[at - column] = if negative { prime as u32 - 1 } else { 1 };
            }
            active.push((column, entries));
        }
        loaded = loaded.max(needed);
        let leads = |(start, entries): &(usize, Vec<u32>)| entries.get(column - start).is_some_and(|&entry| entry != 0);
        let Some(position) = active.iter().position(leads) else { return 0 };
        let (start, pivot) = active.remove(position);
        let pivot = &pivot[column - start..];
        result = ring.mul(&result, &pivot[0].into());
        if position % 2 == 1 {
            result = ring.neg(&result);
        }
        let scale = ring.neg(&ring.inverse(pivot[0].into()));
        for (start, entries) in active.iter_mut().filter(|row| leads(row)) {
            let offset = column - *start;
            entries.resize(entries.len().max(offset + pivot.len()), 0);
            let factor = ring.mul(&entries[offset].into(), &scale);
            field.add_multiple(&mut entries[offset..], pivot, factor);
        }
    }
    result
}

impl ModularJob for Kasteleyn {
    fn bits(&self) -> f64 {
        self.instance.exact_bits()
    }

    /// Work folders store the determinant's residues, so the order of the rows and columns, which
    /// decides its sign, is fixed for good.
    fn sign(&self) -> Sign {
        Sign::Arbitrary
    }

    fn primes_at_once(&self) -> usize {
        16
    }

    fn cost(&self, primes: f64, _points: f64) -> Cost {
        let rows = size(&self.instance.free_cells()) / 2.0;
        let band = self.width as f64 / 2.0;
        let threads = self.resources.threads as f64;
        let row_operation = band * fitting::step_work(self.resources.isa, 2) / 2.0 + 2.0 * work::STEP;
        let per_row = band * row_operation + 1.5 * work::WORD_INVERSE;
        Cost {
            work: primes * rows * per_row / threads,
            bytes: rows * (160.0 + 8.0 * threads) + threads * band * band * 400.0,
        }
    }

    fn residues(&self, primes: &[u64], _: Points, context: Context) -> Result<Vec<Residues>> {
        let words = match self.matrix() {
            Some(matrix) => {
                context.steps(primes.len(), |index| determinant(&matrix, primes[index], self.resources.isa))?
            }
            None => vec![0; primes.len()],
        };
        Ok(vec![Residues::new(words)])
    }
}
