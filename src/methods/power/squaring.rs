//! Matrix products over a semiring that is known only at run time. nalgebra's own product wraps on
//! words, knows no modulus and uses one thread, so it stores the matrices and this multiplies them.

use nalgebra::DMatrix;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::arith::{AlgebraOver, Semiring, SumOfProducts};
use crate::problem::{Result, Span};
use crate::runtime::Context;

/// Columns are only grouped while that leaves this many groups to share among the threads.
const LEAST_GROUPS: usize = 32;
const MOST_COLUMNS_TOGETHER: usize = 16;

pub(crate) fn product<R: Semiring>(
    ring: &R,
    a: &DMatrix<R::Elem>,
    b: &DMatrix<R::Elem>,
    context: Context,
) -> Result<DMatrix<R::Elem>> {
    if a.iter().any(|entry| ring.is_long(entry)) && b.iter().any(|entry| ring.is_long(entry)) {
        let entries = product_by_sums(ring, a, b, context);
        return context.done().map(|()| entries);
    }
    // Storage is by columns, so this makes both factors of each entry contiguous.
    let rows = a.transpose();
    let inner = a.ncols();
    // Words are multiplied faster than they are fetched, so a few columns share each row.
    let is_word = size_of::<R::Elem>() <= size_of::<u64>();
    let together = if is_word { (b.ncols() / LEAST_GROUPS).clamp(1, MOST_COLUMNS_TOGETHER) } else { 1 };
    let mut result = DMatrix::from_element(a.nrows(), b.ncols(), ring.number(0));
    if result.is_empty() || inner == 0 {
        return Ok(result);
    }
    let groups = result.as_mut_slice().chunks_mut(together * a.nrows()).zip(b.as_slice().chunks(together * inner));
    let each = context.one_of(groups.len());
    context.with_threads(groups.len()).for_each(groups.take_while(|_| each.done().is_ok()), |(entries, columns)| {
        for (index, row) in rows.as_slice().chunks(inner).enumerate() {
            for (entry, column) in entries[index..].iter_mut().step_by(a.nrows()).zip(columns.chunks(inner)) {
                *entry = ring.dot_slices(row, column);
            }
        }
    });
    context.check().map(|()| result)
}

/// The product for long entries. Each is transformed once, and not once for each of its products.
fn product_by_sums<R: Semiring>(
    ring: &R,
    a: &DMatrix<R::Elem>,
    b: &DMatrix<R::Elem>,
    context: Context,
) -> DMatrix<R::Elem> {
    let (rows, inner) = a.shape();
    let factors: Vec<_> = a.iter().chain(if std::ptr::eq(a, b) { &[] } else { b.as_slice() }).collect();
    let first_of_b = factors.len() - b.len();
    let entry = |index: usize| {
        SumOfProducts::inner(index % rows, first_of_b + index / rows * inner, inner).with_left_stride(rows)
    };
    let sums: Vec<_> = (0..rows * b.ncols()).map(entry).collect();
    DMatrix::from_vec(rows, b.ncols(), ring.sums(&factors, &sums, context))
}

/// The exponent below which it is faster to multiply `rows` vectors by the matrix again and again than to square the
/// matrix once more.
pub(crate) fn squaring_cutoff(size: f64, rows: f64, entries_grow: bool) -> f64 {
    if entries_grow { 2.0 * (size / rows).sqrt() } else { 2.0 * size / rows }
}

/// `left · matrix^exponent`, by squaring.
pub(crate) fn times_power<R: Semiring>(
    ring: &R,
    mut left: DMatrix<R::Elem>,
    mut matrix: DMatrix<R::Elem>,
    exponent: &BigUint,
    context: Context,
) -> Result<DMatrix<R::Elem>> {
    let cutoff = squaring_cutoff(matrix.nrows() as f64, left.nrows() as f64, ring.grows()) as u64;
    let squarings = exponent.bits().saturating_sub((cutoff.max(1).ilog2() + 1).into());
    for bit in 0..squarings {
        if exponent.bit(bit) {
            left = product(ring, &left, &matrix, context.untracked())?;
        }
        let share = ring.doubling_share(squarings - bit, squarings + 1);
        matrix = product(ring, &matrix, &matrix, context.share(share))?;
    }
    let rest = (exponent >> squarings).to_usize().unwrap_or(0);
    let each = context.share(ring.doubling_share(0, squarings + 1)).one_of(rest);
    (0..rest).try_fold(left, |left, _| product(ring, &left, &matrix, each))
}

/// `left` times the sum of the matrix's powers with these exponents. Each power is also multiplied by the `filler` once
/// for each exponent after it.
pub(super) fn times_sum_of_powers<R: Semiring>(
    ring: &R,
    left: DMatrix<R::Elem>,
    matrix: DMatrix<R::Elem>,
    exponents: &Span,
    filler: &R::Elem,
    context: Context,
) -> Result<DMatrix<R::Elem>> {
    let matrices = SquareMatrices { ring, order: matrix.nrows() };
    let ratio = times_power(ring, matrices.identity(), matrix.clone(), &exponents.step, context.untracked())?;
    let first = times_power(ring, left, matrix, &exponents.first, context.one_of(4))?;
    let sum = matrices.geometric_sum(&ratio, filler, &exponents.count(), context.share(0.75))?;
    product(ring, &first, &sum, context.untracked())
}

struct SquareMatrices<'a, R> {
    ring: &'a R,
    order: usize,
}

impl<R: Semiring> AlgebraOver<R> for SquareMatrices<'_, R> {
    type Element = DMatrix<R::Elem>;

    fn scalars(&self) -> &R {
        self.ring
    }

    fn identity(&self) -> Self::Element {
        DMatrix::from_fn(self.order, self.order, |row, column| self.ring.number((row == column).into()))
    }

    fn multiply(&self, a: &Self::Element, b: &Self::Element, context: Context) -> Result<Self::Element> {
        product(self.ring, a, b, context)
    }

    fn plus_multiple(&self, a: &Self::Element, b: &Self::Element, factor: &R::Elem) -> Self::Element {
        a.zip_map(b, |a, b| self.ring.add(&a, &self.ring.mul(&b, factor)))
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::arith::Integers;

    #[test]
    fn agrees_with_nalgebras_power() {
        let matrix = DMatrix::from_fn(3, 3, |row, column| BigInt::from(row * 3 + column * column));
        for exponent in [0u32, 1, 2, 7, 64, 77] {
            let (ring, identity) = (&Integers::EXACT, DMatrix::identity(3, 3));
            let ours = times_power(ring, identity, matrix.clone(), &exponent.into(), Context::for_tests());
            assert_eq!(ours.unwrap(), matrix.pow(exponent));
        }
    }
}
