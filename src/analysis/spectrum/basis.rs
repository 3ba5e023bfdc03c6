//! Orthonormal vectors that are too long for the caches.

use nalgebra::{DMatrix, DVector, DVectorViewMut};

use crate::runtime::Context;

/// The vectors are the columns of a tall matrix, which is held as blocks of rows. Threads share the blocks out, and
/// sums go block by block, so no result depends on the number of threads.
pub(super) struct KrylovBasis<'a> {
    blocks: Vec<DMatrix<f64>>,
    count: usize,
    context: Context<'a>,
}

impl<'a> KrylovBasis<'a> {
    /// A block of the usual number of vectors stays in the cache between two uses.
    pub const BLOCK_ROWS: usize = 1024;

    /// An empty basis for vectors of this length. [`Self::reserve`] makes room for them.
    pub fn new(length: usize, context: Context<'a>) -> Self {
        let block = |start: usize| DMatrix::zeros(Self::BLOCK_ROWS.min(length - start), 0);
        Self { blocks: (0..length).step_by(Self::BLOCK_ROWS).map(block).collect(), count: 0, context }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Makes room for this many vectors in all.
    pub fn reserve(&mut self, vectors: usize) {
        let short = self.blocks.iter_mut().filter(|block| block.ncols() < vectors);
        self.context.for_each(short, |block| block.resize_horizontally_mut(vectors, 0.0));
    }

    pub fn push(&mut self, vector: &[f64]) {
        let column = self.count;
        let parts = self.blocks.iter_mut().zip(vector.chunks(Self::BLOCK_ROWS));
        self.context.for_each(parts, |(block, part)| block.column_mut(column).copy_from_slice(part));
        self.count += 1;
    }

    pub fn vector(&self, index: usize) -> Vec<f64> {
        let parts = self.blocks.iter().map(|block| &block.as_slice()[index * block.nrows()..][..block.nrows()]);
        parts.collect::<Vec<_>>().concat()
    }

    /// Takes from a vector its parts along the basis. It returns those, and the length of the rest.
    pub fn orthogonalize(&self, vector: &mut [f64]) -> (DVector<f64>, f64) {
        /// Twice is enough, unless nothing but rounding is left of the vector.
        const MOST_PASSES: usize = 3;
        const NEGLIGIBLE: f64 = 8.0 * f64::EPSILON;
        let mut taken = DVector::zeros(self.count);
        let (mut parts, mut length) = self.subtract(&DVector::zeros(0), vector);
        for _ in 0..MOST_PASSES {
            taken += &parts;
            (parts, length) = self.subtract(&parts, vector);
            if parts.amax() <= NEGLIGIBLE * length {
                break;
            }
        }
        (taken, length)
    }

    /// Subtracts a combination of the first vectors. It returns the result's parts along the basis, and its length.
    pub fn subtract(&self, combination: &DVector<f64>, vector: &mut [f64]) -> (DVector<f64>, f64) {
        let mut sums = vec![(DVector::zeros(0), 0.0); self.blocks.len()];
        let work = self.blocks.iter().zip(vector.chunks_mut(Self::BLOCK_ROWS)).zip(&mut sums);
        self.context.for_each(work, |((block, part), sums)| {
            let mut part = DVectorViewMut::from_slice(part, block.nrows());
            part.gemv(-1.0, &block.columns(0, combination.len()), combination, 1.0);
            *sums = (block.columns(0, self.count).tr_mul(&part), part.norm_squared());
        });
        let parts = sums.iter().fold(DVector::zeros(self.count), |total, (parts, _)| total + parts);
        (parts, sums.iter().map(|(_, square)| square).sum::<f64>().sqrt())
    }

    /// Replaces the vectors by one combination of them for each of these columns.
    pub fn combine(&mut self, combinations: &DMatrix<f64>) {
        let count = std::mem::replace(&mut self.count, combinations.ncols());
        self.context.for_each(self.blocks.iter_mut(), |block| {
            let combined = block.columns(0, count) * combinations;
            block.columns_mut(0, combined.ncols()).copy_from(&combined);
        });
    }
}
