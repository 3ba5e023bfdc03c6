//! Kasteleyn's matrix with weights, factored modulo a prime, and entries of its inverse.
//!
//! The matrix has a row for each of n black cells, and its entries lie within about b of the diagonal, where b is half
//! the region's width. For each prime, Gaussian elimination takes O(n·b²) time and O(n·b) memory. So does finding the
//! inverse's entries within the band.

use std::collections::HashSet;

use super::{Domino, Region};
use crate::arith::crt::Crt;
use crate::arith::kernel::Field;
use crate::arith::{Ring, Scalars, Semiring, Words, primes};
use crate::methods::determinant::kasteleyn::{Neighbours, signed_matrix};
use crate::problem::{Error, Result};
use crate::runtime::{Context, Cost, Isa, work};

/// The primes have this many bits, so that two residues sum to less than 2^32.
const PRIME_BITS: u32 = 31;

/// Kasteleyn's matrix of a region. Its rows are the black cells and its columns the white ones, each in reading order.
pub(super) struct BandMatrix {
    pub region: Region,
    neighbours: Vec<Neighbours>,
    /// Each cell's row or column.
    numbers: Vec<usize>,
    /// For each column, the rows whose first entry is there.
    starting: Vec<Vec<usize>>,
    isa: Isa,
}

/// A row from its first entry on.
#[derive(Clone)]
pub(super) struct BandRow {
    start: usize,
    entries: Vec<u32>,
}

impl BandRow {
    fn from(&self, column: usize) -> &[u32] {
        &self.entries[column - self.start..]
    }

    /// The row from a column on, with zeros added so that there are at least this many entries.
    fn reaching(&mut self, column: usize, entries: usize) -> &mut [u32] {
        let offset = column - self.start;
        self.entries.resize(self.entries.len().max(offset + entries), 0);
        &mut self.entries[offset..]
    }

    pub fn at(&self, column: usize) -> u64 {
        self.from(column)[0].into()
    }
}

/// The step of the elimination that clears one column.
struct Pivot {
    row: usize,
    inverse: u64,
    /// Each other row that reaches the column, and the multiple of the pivot's row that it gets.
    additions: Vec<(u32, u32)>,
}

/// The record of a Gaussian elimination.
pub(super) struct Factors<'a> {
    band: &'a BandMatrix,
    pub ring: Words,
    pub field: Field<u32>,
    /// The determinant modulo the prime, which is never 0.
    pub determinant: u64,
    /// The weights of a flat and an upright domino.
    weights: [u64; 2],
    /// Each row as it was when it was chosen for a pivot.
    rows: Vec<BandRow>,
    pivots: Vec<Pivot>,
}

impl BandMatrix {
    /// The region must have a tiling.
    pub fn new(region: Region, isa: Isa) -> Self {
        let holes = (0..region.is_free.len()).filter(|&cell| !region.is_free[cell]);
        let holes: HashSet<_> = holes.map(|cell| (cell % region.width, cell / region.width)).collect();
        let neighbours = signed_matrix(region.width, region.height, &holes).expect("the region has a tiling");
        let mut numbers = vec![0; region.is_free.len()];
        let mut seen = [0; 2];
        for cell in region.free_cells() {
            let seen = &mut seen[usize::from(region.is_black(cell))];
            numbers[cell] = *seen;
            *seen += 1;
        }
        let mut starting = vec![Vec::new(); neighbours.len()];
        for (row, entries) in neighbours.iter().enumerate() {
            starting[entries.iter().map(|entry| entry.0).fold(usize::MAX, usize::min)].push(row);
        }
        Self { region, neighbours, numbers, starting, isa }
    }

    /// The row and the column of a domino's entry.
    pub fn place(&self, domino: Domino) -> (usize, usize) {
        let [first, second] = self.region.cells(domino);
        let (black, white) = if self.region.is_black(first) { (first, second) } else { (second, first) };
        (self.numbers[black], self.numbers[white])
    }

    /// Factors the matrix, or returns `None` if the prime divides the determinant.
    pub fn factor(&self, prime: u64) -> Option<Factors<'_>> {
        let ring = Words::new(prime);
        let weights =
            [&self.region.flat_weight, &self.region.upright_weight].map(|weight| ring.embed(&weight.clone().into()));
        let rows = vec![BandRow { start: 0, entries: Vec::new() }; self.neighbours.len()];
        let mut factors = Factors {
            band: self,
            ring,
            field: Field::new(self.isa, prime),
            determinant: 1,
            weights,
            rows,
            pivots: Vec::new(),
        };
        for (column, rows) in self.starting.iter().enumerate() {
            rows.iter().for_each(|&row| factors.rows[row].start = column);
        }
        for domino in self.region.dominoes() {
            let (row, column) = self.place(domino);
            factors.rows[row].reaching(column, 1)[0] = factors.entry(domino) as u32;
        }
        let mut active = Vec::new();
        for (column, rows) in self.starting.iter().enumerate() {
            active.extend(rows);
            let position = active.iter().position(|&row: &usize| factors.rows[row].reaching(column, 1)[0] != 0)?;
            factors.clear(column, active.remove(position), &active);
        }
        if is_odd(factors.pivots.iter().map(|pivot| pivot.row).collect()) {
            factors.determinant = ring.neg(&factors.determinant);
        }
        Some(factors)
    }

    /// Adds results for further primes, until their product passes twice the weight of all tilings. `work` returns
    /// `None` for a prime that it cannot use. Each result stands beside its prime, and the primes are in falling order.
    pub fn for_enough_primes<T: Send>(
        &self,
        results: &mut Vec<(u64, T)>,
        work: impl Fn(Factors) -> Option<T> + Sync,
        context: Context,
    ) -> Result<()> {
        let missing_bits = |results: &[(u64, T)]| {
            self.region.instance.exact_bits() + 1.0
                - results.iter().map(|(prime, _)| primes::worth(*prime)).sum::<f64>()
        };
        let least = results.last().map_or(u64::MAX, |(prime, _)| *prime);
        let mut unused = primes::descending(PRIME_BITS, 1).skip_while(|&prime| prime >= least);
        while missing_bits(results) >= 0.0 {
            let primes = primes::take_bits(unused.by_ref(), missing_bits(results)).ok_or_else(Error::out_of_primes)?;
            let outcomes = context.steps(primes.len(), |index| self.factor(primes[index]).and_then(&work))?;
            results.extend(primes.into_iter().zip(outcomes).filter_map(|(prime, outcome)| Some((prime, outcome?))));
        }
        Ok(())
    }
}

/// Prepares the Chinese remaindering of what [`BandMatrix::for_enough_primes`] has found.
pub(super) fn crt_for<T>(results: &[(u64, T)], context: Context) -> Crt {
    let primes: Vec<_> = results.iter().map(|(prime, _)| *prime).collect();
    Crt::new(&primes, context)
}

/// The parity of a permutation.
fn is_odd(mut images: Vec<usize>) -> bool {
    let mut swaps = 0usize;
    for index in 0..images.len() {
        while images[index] != index {
            let image = images[index];
            images.swap(index, image);
            swaps += 1;
        }
    }
    !swaps.is_multiple_of(2)
}

impl Factors<'_> {
    /// A domino's entry of the matrix.
    pub fn entry(&self, domino: Domino) -> u64 {
        let (row, column) = self.band.place(domino);
        let weight = self.weights[usize::from(domino.is_upright)];
        if self.band.neighbours[row].contains(&(column, true)) { self.ring.neg(&weight) } else { weight }
    }

    fn clear(&mut self, column: usize, row: usize, others: &[usize]) {
        let ring = self.ring;
        let source = self.rows[row].from(column).to_vec();
        let inverse = ring.inverse(source[0].into());
        self.determinant = ring.mul(&self.determinant, &source[0].into());
        let addition = |&other: &usize| {
            let target = self.rows[other].reaching(column, source.len());
            let multiple = ring.neg(&ring.mul(&target[0].into(), &inverse));
            if multiple != 0 {
                self.field.add_multiple(target, &source, multiple);
            }
            (other as u32, multiple as u32)
        };
        let additions = others.iter().map(addition).collect();
        self.pivots.push(Pivot { row, inverse, additions });
    }

    /// The inverse's transpose, wherever the matrix's own rows reach.
    ///
    /// Those entries are the derivatives of the determinant's logarithm, which is the sum of the pivots' logarithms. So
    /// the chain rule finds them, along the elimination in reverse.
    pub fn inverse_on_the_band(&self) -> Vec<BandRow> {
        let (ring, field) = (self.ring, self.field);
        let zeros = |row: &BandRow| BandRow { start: row.start, entries: vec![0; row.entries.len()] };
        let mut derivatives: Vec<_> = self.rows.iter().map(zeros).collect();
        for (column, Pivot { row, inverse, additions }) in self.pivots.iter().enumerate().rev() {
            let source = self.rows[*row].from(column);
            let mut own = vec![0; source.len()];
            own[0] = *inverse as u32;
            for &(other, multiple) in additions {
                let theirs = derivatives[other as usize].reaching(column, source.len());
                theirs[0] = ring.neg(&ring.mul(&field.dot(&theirs[1..], &source[1..]), inverse)) as u32;
                if multiple != 0 {
                    field.add_multiple(&mut own, theirs, multiple.into());
                }
            }
            derivatives[*row].reaching(column, own.len()).copy_from_slice(&own);
        }
        derivatives
    }

    /// For each column of the matrix, the inverse's entries that belong to it and to each of these rows.
    pub fn inverse_for(&self, rows: &[usize]) -> Vec<Vec<u32>> {
        let mut sides = vec![vec![0; rows.len()]; self.rows.len()];
        rows.iter().enumerate().for_each(|(index, &row)| sides[row][index] = 1);
        let mut solution = Vec::with_capacity(sides.len());
        for Pivot { row, additions, .. } in &self.pivots {
            let side = std::mem::take(&mut sides[*row]);
            for &(other, multiple) in additions.iter().filter(|addition| addition.1 != 0) {
                self.field.add_multiple(&mut sides[other as usize], &side, multiple.into());
            }
            solution.push(side);
        }
        for (column, Pivot { row, inverse, .. }) in self.pivots.iter().enumerate().rev() {
            let mut found = vec![0; rows.len()];
            self.field.add_multiple(&mut found, &solution[column], *inverse);
            let later = self.rows[*row].from(column).iter().zip(&solution[column..]).skip(1);
            for (&entry, known) in later.filter(|(entry, _)| **entry != 0) {
                self.field.add_multiple(&mut found, known, self.ring.neg(&self.ring.mul(&entry.into(), inverse)));
            }
            solution[column] = found;
        }
        solution
    }
}

impl Region {
    /// About how many primes the weight of all tilings needs.
    pub(super) fn primes(&self) -> f64 {
        self.instance.exact_bits() / f64::from(PRIME_BITS - 1) + 1.0
    }

    /// The cost, for all primes, of factoring and then of `passes` more over the band, on slices of `length` entries.
    pub(super) fn band_cost(&self, passes: f64, length: f64, threads: usize) -> Cost {
        let rows = self.free_cells().count() as f64 / 2.0;
        let band = self.breadth() as f64 / 2.0 + 1.0;
        let operation = |length: f64| length * work::VECTOR_PRODUCT + 2.0 * work::STEP;
        let per_row = band * (operation(band) + passes * operation(length)) + 3.0 * work::WORD_INVERSE;
        // A row reaches over three bands at most, and growing it may double that. The same holds for its derivatives.
        let row_bytes = 56.0 * band + 4.0 * length + 250.0;
        Cost {
            work: self.primes() * rows * per_row / threads as f64,
            bytes: rows * (row_bytes * threads as f64 + 200.0),
        }
    }
}
