//! The matrix of many rows without holes, which a few polynomials hold.
//!
//! Let T join neighbouring columns. The halves of a vector follow x(n+1) = T·x(n) + x(n−1), so
//! Fibonacci's polynomials in T give them after 2k rows. With the u(k) of the modes' [`Ladder`] at
//! t = T² + 2, the matrix is u(k+1) − u(k) among the first row's sources, u(k) − u(k−1) among the
//! other columns, and T·u(k) between the two. It is symmetric.
//!
//! On a ring T is z + 1/z, for the shift z by one column. An open row is a ring of 2(width + 1)
//! columns, on which each column has a negative mirror image. Either way the matrix can be read
//! off a polynomial in y = z², and T² = y + 2 + 1/y. With weights, T has that of a hop as a factor.

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::entries::{Prices, SliceRing, Vector};
use super::row::{Parity, PathRow, Seam};
use crate::arith::{Ring, Semiring};
use crate::methods::determinant::ladder::Ladder;
use crate::problem::Result;
use crate::runtime::{Context, Work, work};

/// A list that a narrow board keeps on the stack. Allocating it would take longer than a product does.
type ShortList<T> = SmallVec<[T; SHORT]>;
const SHORT: usize = 8;

type Coefficients<R> = ShortList<<R as Semiring>::Elem>;

/// The polynomials that are the same in 1/y as in y, where y^`period` is 1 or −1. Each has `period` terms.
struct Cyclic<'a, R> {
    scalars: &'a R,
    period: usize,
    is_negacyclic: bool,
}

impl<R: SliceRing> Cyclic<'_, R> {
    /// A coefficient, as it reads one period further on.
    fn wrapped(&self, coefficient: &R::Elem) -> R::Elem {
        if self.is_negacyclic { self.scalars.neg(coefficient) } else { coefficient.clone() }
    }

    /// The coefficients of y^−period up to y^period.
    fn unrolled(&self, polynomial: &[R::Elem]) -> Vector<R> {
        let before = polynomial.iter().map(|coefficient| self.wrapped(coefficient));
        before.chain(polynomial.iter().cloned()).chain([self.wrapped(&polynomial[0])]).collect()
    }

    /// Writes the first coefficients of a product, each as a sum of its own. By symmetry, the coefficient of y^−e is
    /// that of y^e.
    fn short_product(&self, a: &[R::Elem], b: &[R::Elem], product: &mut [R::Elem]) {
        for (degree, coefficient) in product.iter_mut().enumerate() {
            *coefficient =
                self.scalars.dot(a.iter().enumerate().map(|(own, factor)| (factor, &b[own.abs_diff(degree)])));
        }
    }

    /// The same for a `product` of zeros, by vector instructions. The time grows with the terms of `a` that are not 0.
    fn long_product(&self, a: &[R::Elem], b: &[R::Elem], product: &mut [R::Elem]) {
        let zero = self.scalars.number(0);
        let b = self.unrolled(b);
        let factors = a.iter().enumerate().filter(|(_, factor)| **factor != zero);
        let mut terms = Vec::with_capacity(self.period);
        terms.extend(factors.map(|(degree, factor)| (factor, &b[self.period - degree..])));
        self.scalars.add_combination(product, &terms);
    }

    /// Applies an operation of the scalars to each pair of coefficients.
    fn zip_with(
        &self,
        a: &[R::Elem],
        b: &[R::Elem],
        join: impl Fn(&R, &R::Elem, &R::Elem) -> R::Elem,
    ) -> Coefficients<R> {
        a.iter().zip(b).map(|(a, b)| join(self.scalars, a, b)).collect()
    }

    /// T² + 2.
    fn t(&self, hop: &R::Elem) -> Coefficients<R> {
        let one = self.unrolled(&self.number(1));
        let neighbours = one[self.period - 1..].windows(3).map(|terms| self.scalars.add(&terms[0], &terms[2]));
        let (square, plain) = (self.scalars.mul(hop, hop), self.add(&self.number(2), &neighbours.collect()));
        self.add(&self.number(2), &plain.iter().map(|coefficient| self.scalars.mul(coefficient, &square)).collect())
    }
}

impl<R: SliceRing> Semiring for Cyclic<'_, R> {
    type Elem = Coefficients<R>;

    fn number(&self, value: u64) -> Coefficients<R> {
        let mut constant: Coefficients<R> = smallvec![self.scalars.number(0); self.period];
        constant[0] = self.scalars.number(value);
        constant
    }

    fn add(&self, a: &Coefficients<R>, b: &Coefficients<R>) -> Coefficients<R> {
        self.zip_with(a, b, R::add)
    }

    /// By symmetry, half of the product gives the rest.
    fn mul(&self, a: &Coefficients<R>, b: &Coefficients<R>) -> Coefficients<R> {
        let mut product = self.number(0);
        let (first_half, rest) = product.split_at_mut(self.period / 2 + 1);
        if self.period <= SHORT {
            self.short_product(a, b, first_half);
        } else {
            self.long_product(a, b, first_half);
        }
        for (coefficient, mirrored) in rest.iter_mut().rev().zip(&first_half[1..]) {
            *coefficient = self.wrapped(mirrored);
        }
        product
    }

    fn grows(&self) -> bool {
        false
    }
}

impl<R: SliceRing> Ring for Cyclic<'_, R> {
    fn sub(&self, a: &Coefficients<R>, b: &Coefficients<R>) -> Coefficients<R> {
        self.zip_with(a, b, R::sub)
    }
}

/// The matrix of an even number of rows.
pub(super) struct PathJump<'a, R: SliceRing> {
    ring: &'a R,
    row: PathRow,
    sources: Parity,
    /// Each holds the coefficient of z^e at `period` + ⌊e/2⌋, for every e of one parity.
    among_sources: Vector<R>,
    among_others: Vector<R>,
    between: Vector<R>,
}

impl<'a, R: SliceRing> PathJump<'a, R> {
    /// It takes `rows` rounded down to an even number, of which the first has these `sources`.
    pub fn new(
        ring: &'a R,
        row: PathRow,
        sources: Parity,
        hop: Option<&R::Elem>,
        rows: &BigUint,
        context: Context,
    ) -> Result<Self> {
        let cyclic = Cyclic { scalars: ring, period: period(row), is_negacyclic: row.seam == Seam::Minus };
        let hop = &hop.cloned().unwrap_or_else(|| ring.number(1));
        let t = cyclic.t(hop);
        let [middle, next] = Ladder { ring: &cyclic, t: &t, s: None }.climb(rows, context)?;
        let previous = cyclic.sub(&cyclic.mul(&t, &middle), &next);
        Ok(Self {
            ring,
            row,
            sources,
            among_sources: cyclic.unrolled(&cyclic.sub(&next, &middle)),
            among_others: cyclic.unrolled(&cyclic.sub(&middle, &previous)),
            between: cyclic
                .unrolled(&middle)
                .windows(2)
                .map(|pair| ring.mul(&ring.add(&pair[0], &pair[1]), hop))
                .collect(),
        })
    }

    /// Takes a vector through the rows. If only columns of one parity are `wanted`, it leaves the others as they were.
    pub fn apply(&self, vector: &mut [R::Elem], wanted: Option<Parity>) {
        let (ring, row, zero) = (self.ring, self.row, self.ring.number(0));
        let before = vector[..row.width].to_vec();
        let mirrored: Vec<_> = match row.seam {
            Seam::Open => before.iter().map(|entry| ring.neg(entry)).collect(),
            Seam::Plus | Seam::Minus => Vec::new(),
        };
        let mut terms = Vec::with_capacity(before.len() + mirrored.len());
        for to in Parity::BOTH.into_iter().filter(|&parity| wanted != Some(parity.other())) {
            terms.clear();
            for from in Parity::BOTH {
                let coefficients = self.coefficients(from, to);
                let origin = 2 * period(row) + to as usize;
                let columns = (from as usize..).step_by(2).zip(row.half(from));
                for (column, position) in columns.filter(|&(_, position)| before[position] != zero) {
                    terms.push((&before[position], &coefficients[(origin - column) / 2..]));
                    if let Some(image) = mirrored.get(position) {
                        // The mirror image of column c is column −c − 2.
                        terms.push((image, &coefficients[(origin + column + 2) / 2..]));
                    }
                }
            }
            let after = &mut vector[row.half(to)];
            after.fill(zero.clone());
            ring.add_combination(after, &terms);
        }
    }

    fn coefficients(&self, from: Parity, to: Parity) -> &[R::Elem] {
        if from != to {
            &self.between
        } else if from == self.sources {
            &self.among_sources
        } else {
            &self.among_others
        }
    }
}

/// The power of y that is 1 or −1.
fn period(row: PathRow) -> usize {
    if row.seam == Seam::Open { row.width + 1 } else { row.width / 2 }
}

impl Prices {
    /// The work of [`PathJump::new`].
    pub fn making_jump(self, row: PathRow, rows: &BigUint) -> Work {
        let period = period(row) as f64;
        let sums = 4.0 * period * self.addition + 5.0 * work::ALLOCATION;
        let products = 2.5 * rows.bits() as f64 + 1.0;
        products * (self.combination(period, period / 2.0 + 1.0) + sums)
    }

    /// The work of [`PathJump::apply`], from this many `occupied` columns to this many `wanted` ones.
    pub fn jumping(self, row: PathRow, occupied: f64, wanted: f64) -> Work {
        let (width, terms) = (row.width as f64, if row.seam == Seam::Open { 2.0 * occupied } else { occupied });
        let one_parity = self.combination(terms, width / 2.0) + width * work::WORD_PRODUCT;
        2.0 * wanted / width * one_parity + self.step(width) + work::ALLOCATION
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::Words;

    #[test]
    fn a_jump_is_its_rows_one_by_one() {
        let (mut random, ring) = (fastrand::Rng::with_seed(1), &Words::new(1_000_003));
        for (width, seam) in (1..=12).flat_map(|width| [Seam::Open, Seam::Plus, Seam::Minus].map(|seam| (width, seam)))
        {
            let row = PathRow { width, seam: if width % 2 == 0 { seam } else { Seam::Open } };
            for (rows, sources) in [0u32, 2, 4, 6, 26, 100].into_iter().flat_map(|rows| Parity::BOTH.map(|p| (rows, p)))
            {
                let mut stepped: Vec<_> = (0..width).map(|_| random.u64(..1000) * random.u64(..2)).collect();
                let (mut jumped, hop) = (stepped.clone(), random.bool().then_some(&7));
                for _ in 0..rows / 2 {
                    row.step(ring, &mut stepped, sources, hop);
                    row.step(ring, &mut stepped, sources.other(), hop);
                }
                let jump = PathJump::new(ring, row, sources, hop, &rows.into(), Context::for_tests()).unwrap();
                jump.apply(&mut jumped, None);
                assert_eq!(jumped, stepped, "{rows} of {row:?}");
            }
        }
    }
}
