//! The eigenvalues of largest modulus, by Arnoldi's method with Stewart's Krylov–Schur restarts. On a symmetric
//! matrix that is Lanczos's method with thick restarts.
//!
//! For the transfer matrix S, it keeps S·V = V·H + f·bᵀ, where the columns of V and the vector f are orthonormal. Each
//! step moves f into V. When V is full, the Schur vectors of H's largest eigenvalues are kept, and b then holds their
//! residuals. A step takes one row of the sweep and a few passes over V, and V takes most of the memory.
//!
//! One start vector gives one vector for all eigenvalues that rounding cannot tell apart. So where the largest may have
//! such a *twin*, its Schur vectors are locked once they have converged, and f starts afresh. The twin is then the
//! largest eigenvalue of the rest.

use nalgebra::{Complex, DMatrix, DVector};

use super::basis::KrylovBasis;
use super::levels::{LONG_CORRELATION, Levels, MOST_RESIDUAL, ROUNDING, SAME};
use super::schur::{OrderedSchur, modulus};
use crate::methods::sweep::FloatRow;
use crate::model::Direction;
use crate::problem::Result;
use crate::runtime::Context;

/// How much a search asks for, and may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct KrylovSearch {
    /// How many distinct moduli are wanted.
    pub levels: usize,
    pub states: usize,
    /// The period of the matrix, which is also how many eigenvalues have the largest modulus.
    pub period: usize,
    /// This many empty rows lead from any state to the empty one. It is `None` if a row may not be empty.
    pub clearing_rows: Option<usize>,
    /// The vectors of the basis at first, and after it has grown as far as it may.
    pub first_vectors: usize,
    pub most_vectors: usize,
    /// The number of rows that the search is expected to take.
    pub rows: f64,
}

/// The largest eigenvalues, as far as they have converged.
pub(super) struct Eigenvalues {
    /// The largest comes first.
    pub values: Vec<Complex<f64>>,
    /// The eigenvector of the largest eigenvalue. It has length 1, and either sign.
    pub leading_vector: Vec<f64>,
    /// The longest column of S·V − V·H for their Schur vectors, over the largest eigenvalue.
    pub residual: f64,
}

/// S·V = V·H + f·bᵀ.
struct Decomposition<'a> {
    /// V.
    basis: KrylovBasis<'a>,
    /// H, with b as one more row.
    projected: DMatrix<f64>,
    /// f, unless the basis spans an invariant subspace.
    next: Option<Vec<f64>>,
}

impl KrylovSearch {
    /// A search gives up after this many times the rows that were expected.
    const LONGEST_WAIT: f64 = 12.0;
    /// A basis that has not converged after this many restarts grows by half.
    const RESTARTS_BEFORE_GROWING: usize = 12;
    /// A basis that fills up is looked at whenever it has grown by a third, and by at least this many vectors. Going
    /// on for longer than needed lets rounding bring in more copies of each repeated eigenvalue.
    const LEAST_STRIDE: usize = 12;
    /// The seeds below this are those of the first start vectors, one for each direction.
    const FIRST_SEED_AFTER_LOCK: u64 = 2;

    pub fn most_rows(&self) -> usize {
        (Self::LONGEST_WAIT * self.rows) as usize
    }

    /// A search that goes on until the rings among the wanted levels are whole. Each value of a ring is a level.
    pub fn deeper(&self) -> Self {
        const MORE_LEVELS: usize = 36;
        Self { levels: self.levels.saturating_add(MORE_LEVELS), first_vectors: self.most_vectors, ..*self }
    }

    /// Whether another eigenvalue may be too close to the largest, λ, to be seen from one start vector.
    ///
    /// Turn the matrix into a Markov chain by its leading eigenvector, whose largest entry is the empty state's. If d
    /// empty rows clear every state, the chain is at the empty state after d steps with a chance of at least λ^−d. By
    /// Doeblin's bound, the correlation length is then at most d·λ^d.
    fn may_have_twin(&self, largest: f64) -> bool {
        self.clearing_rows.is_none_or(|rows| rows as f64 * largest.powf(rows as f64) > LONG_CORRELATION)
    }

    /// It is `None` if not even the largest eigenvalue has converged.
    pub fn run(&self, row: &mut FloatRow, direction: Direction, context: Context) -> Result<Option<Eigenvalues>> {
        let mut krylov = Decomposition::new(row.random_vector(direction as u64), row);
        let mut vectors = self.first_vectors;
        let mut rows = 0;
        let mut restarts = 0;
        let mut is_locked = false;
        loop {
            let stride = Self::LEAST_STRIDE.max(krylov.basis.count() / 3);
            let goal = if restarts == 0 { vectors.min(krylov.basis.count() + stride) } else { vectors };
            krylov.basis.reserve(vectors);
            while krylov.basis.count() < goal && krylov.next.is_some() {
                krylov.extend(row, direction, self.states)?;
                rows += 1;
                context.share(1.0 / self.rows).done()?;
            }
            let count = krylov.basis.count();
            let Some(schur) = OrderedSchur::new(krylov.projected.rows(0, count).into_owned()) else { return Ok(None) };
            let converged = krylov.converged(&schur);
            let needs_lock = !is_locked && count < self.states && self.may_have_twin(modulus(schur.values[0]));
            if needs_lock && converged >= self.period {
                // A block of two is never split.
                let leading = self.period + usize::from(schur.whole_blocks(self.period) < self.period);
                krylov.keep(&schur, leading);
                krylov.lock(row.random_vector(Self::FIRST_SEED_AFTER_LOCK + direction as u64));
                is_locked = true;
                continue;
            }
            let is_done = !needs_lock && Levels::new(&schur.values[..converged], self.period).count() >= self.levels;
            if is_done || krylov.next.is_none() || rows > self.most_rows() {
                krylov.keep(&schur, converged);
                return krylov.verified(&schur.values, row, direction);
            }
            if count < vectors {
                continue;
            }
            restarts += 1;
            let wanted = Levels::new(&schur.values, self.period).values_in(self.levels);
            krylov.keep(&schur, schur.whole_blocks((count + converged.min(count / 2)) / 2));
            if 2 * wanted > vectors || restarts % Self::RESTARTS_BEFORE_GROWING == 0 {
                vectors = self.most_vectors.min(vectors + vectors / 2);
            }
        }
    }
}

impl<'a> Decomposition<'a> {
    fn new(mut start: Vec<f64>, row: &FloatRow<'a>) -> Self {
        let length = start.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
        divide(&mut start, length);
        Self { basis: KrylovBasis::new(start.len(), row.context()), projected: DMatrix::zeros(1, 0), next: Some(start) }
    }

    fn extend(&mut self, row: &mut FloatRow, direction: Direction, states: usize) -> Result<()> {
        let Some(mut vector) = self.next.take() else { return Ok(()) };
        self.basis.push(&vector);
        row.apply(direction, 1.0, &mut vector)?;
        let (parts, length) = self.basis.orthogonalize(&mut vector);
        let count = self.basis.count();
        self.projected.resize_mut(count + 1, count, 0.0);
        self.projected.view_mut((0, count - 1), (count, 1)).copy_from(&parts);
        if count < states && length > ROUNDING * self.projected.amax() {
            self.projected[(count, count - 1)] = length;
            divide(&mut vector, length);
            self.next = Some(vector);
        }
        Ok(())
    }

    /// How many of the first Schur vectors have converged.
    fn converged(&self, schur: &OrderedSchur) -> usize {
        let residuals = self.projected.row(self.basis.count()) * &schur.vectors;
        let tolerance = ROUNDING * modulus(schur.values[0]);
        schur.whole_blocks(residuals.iter().take_while(|residual| residual.abs() <= tolerance).count())
    }

    /// Cuts the basis down to this many of the first Schur vectors.
    fn keep(&mut self, schur: &OrderedSchur, kept: usize) {
        let vectors = schur.vectors.columns(0, kept).into_owned();
        let count = self.basis.count();
        let images = &self.projected * &vectors;
        self.projected = vectors.tr_mul(&images.rows(0, count)).insert_row(kept, 0.0);
        self.projected.row_mut(kept).copy_from(&images.row(count));
        self.basis.combine(&vectors);
    }

    /// Takes the basis as exact, which drops its residuals, and goes on from the part of a new vector outside it.
    fn lock(&mut self, mut start: Vec<f64>) {
        self.projected.row_mut(self.basis.count()).fill(0.0);
        let (_, length) = self.basis.orthogonalize(&mut start);
        divide(&mut start, length);
        self.next = Some(start);
    }

    /// The eigenvalues of the basis, as far as one more row confirms each vector. The other `values` are those
    /// that have not converged.
    fn verified(
        mut self,
        values: &[Complex<f64>],
        row: &mut FloatRow,
        direction: Direction,
    ) -> Result<Option<Eigenvalues>> {
        self.next = None;
        let count = self.basis.count();
        let mut residuals = Vec::new();
        for index in 0..count {
            let mut image = self.basis.vector(index);
            row.apply(direction, 1.0, &mut image)?;
            let expected = DVector::from_iterator(count, self.projected.column(index).iter().copied().take(count));
            residuals.push(self.basis.subtract(&expected, &mut image).1 / modulus(values[0]));
        }
        let sound = residuals.iter().take_while(|&&residual| residual <= MOST_RESIDUAL).count();
        // Blocks that could not be exchanged are out of order.
        let largest_left = values[sound..].iter().copied().map(modulus).fold(0.0, f64::max);
        let in_order =
            values[..sound].iter().take_while(|&&value| modulus(value) >= (1.0 - SAME) * largest_left).count();
        let residual = residuals[..in_order].iter().copied().fold(0.0, f64::max);
        let values = values[..in_order].to_vec();
        Ok((in_order > 0).then(|| Eigenvalues { values, leading_vector: self.basis.vector(0), residual }))
    }
}

fn divide(vector: &mut [f64], divisor: f64) {
    vector.iter_mut().for_each(|entry| *entry /= divisor);
}
