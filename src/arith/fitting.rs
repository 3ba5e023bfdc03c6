//! Fitting a recurrence or a polynomial to residues modulo a word-sized prime, on the vector kernels. For n residues,
//! either takes time n² and memory n.

use super::kernel::{Field, Word};
use super::{Ring, Semiring, Words};
use crate::problem::Result;
use crate::runtime::{Context, Isa, Work, work};

/// Calls a method of [`FittingLanes`] with the narrowest lanes that hold the prime.
macro_rules! in_lanes {
    ($isa:expr, $prime:expr, $($call:tt)*) => {
        match $prime >> 31 {
            0 => FittingLanes::<u32>::new($isa, $prime).$($call)*,
            _ => FittingLanes::<u64>::new($isa, $prime).$($call)*,
        }
    };
}

/// The work of adding a multiple of one residue to another, within a long slice.
pub(crate) fn step_work(isa: Isa, prime: u64) -> Work {
    if prime >> 31 == 0 { work::VECTOR_PRODUCT * isa.slowdown() } else { 2.3 * work::WORD_PRODUCT }
}

/// The monic polynomial of least degree whose coefficients, constant first, give 0 against every
/// window of consecutive terms: Berlekamp and Massey's algorithm.
pub(crate) fn shortest_recurrence(isa: Isa, prime: u64, terms: &[u64], context: Context) -> Result<Vec<u64>> {
    const TERMS_PER_REPORT: usize = 256;
    // A term's work grows with its index, and that of all n terms is n²/2.
    let mut term = |index: usize| {
        if index.is_multiple_of(TERMS_PER_REPORT) {
            context.share(2.0 * TERMS_PER_REPORT as f64 * index as f64 / (terms.len() as f64).powi(2)).done()?;
        }
        Ok(terms[index])
    };
    in_lanes!(isa, prime, fit(terms.len(), terms.len(), &mut term))
}

/// The same for terms that are asked for one by one, until the polynomial has long gone on to fit them. That
/// makes it a guess, which the caller must prove.
pub(crate) fn guess_recurrence(isa: Isa, prime: u64, most_terms: usize, term: TermReader) -> Result<Vec<u64>> {
    /// A wrong polynomial fits so many random bits by chance too rarely to matter for the time.
    const CONVINCING_BITS: u32 = 40;
    let spare_terms = CONVINCING_BITS.div_ceil(prime.ilog2()) as usize;
    in_lanes!(isa, prime, fit(most_terms, spare_terms, term))
}

/// Gives the term with an index. It is called with 0, 1, 2, … in turn.
type TermReader<'a> = &'a mut dyn FnMut(usize) -> Result<u64>;

/// The first `length` coefficients of the polynomial with these values at `first`, `first` + 1, …. The points must be
/// below the prime.
pub(crate) fn interpolate(isa: Isa, prime: u64, first: u64, values: &[u64], length: usize) -> Vec<u64> {
    in_lanes!(isa, prime, interpolate(first, values, length))
}

struct FittingLanes<W> {
    field: Field<W>,
    ring: Words,
}

impl<W: Word> FittingLanes<W> {
    fn new(isa: Isa, prime: u64) -> Self {
        Self { field: Field::new(isa, prime), ring: Words::new(prime) }
    }

    /// Berlekamp and Massey's algorithm on up to `count` terms. A polynomial of degree d is determined by 2d terms, and
    /// the search stops early once it has fitted `spare_terms` more than that.
    fn fit(&self, count: usize, spare_terms: usize, term: TermReader) -> Result<Vec<u64>> {
        let mut backwards = vec![W::zero(); count];
        // `current` fits the terms so far. `earlier` last failed `gap` terms ago, by 1 / `scale`.
        let mut current = vec![W::one()];
        let mut earlier = vec![W::one()];
        let mut previous = Vec::new();
        let mut gap = 0;
        let mut scale = 1;
        for index in 0..count {
            if index >= 2 * (current.len() - 1) + spare_terms {
                break;
            }
            backwards[count - 1 - index] = W::truncate(term(index)?);
            gap += 1;
            let discrepancy = self.field.dot(&current, &backwards[count - 1 - index..]);
            if discrepancy == 0 {
                continue;
            }
            let order = current.len() - 1;
            let factor = self.ring.neg(&self.ring.mul(&discrepancy, &scale));
            let lengthens = 2 * order <= index;
            if lengthens {
                previous.clone_from(&current);
                current.resize(index + 2 - order, W::zero());
            }
            self.field.add_multiple(&mut current[gap..], &earlier, factor);
            if lengthens {
                std::mem::swap(&mut earlier, &mut previous);
                gap = 0;
                scale = self.ring.inverse(discrepancy);
            }
        }
        Ok(current.into_iter().rev().map(Into::into).collect())
    }

    /// Lagrange's formula, adding one point at a time to a numerator over the product of the
    /// factors x − point.
    fn interpolate(&self, first: u64, values: &[u64], length: usize) -> Vec<u64> {
        let ring = self.ring;
        let last = values.len() - 1;
        let factorial = (1..=last as u64).fold(1, |product, n| ring.mul(&product, &n));
        let mut inverse_factorials = vec![ring.inverse(factorial); last + 1];
        for n in (1..=last).rev() {
            inverse_factorials[n - 1] = ring.mul(&inverse_factorials[n], &(n as u64));
        }
        let [mut numerator, mut factors, mut next] = [(); 3].map(|()| vec![W::zero(); length]);
        factors[0] = W::one();
        let mut times_factor = |poly: &mut Vec<W>, point: usize| {
            next[0] = W::zero();
            next[1..].copy_from_slice(&poly[..length - 1]);
            self.field.add_multiple(&mut next, poly, ring.neg(&(first + point as u64)));
            std::mem::swap(poly, &mut next);
        };
        for (point, value) in values.iter().enumerate() {
            let weight = ring.mul(&inverse_factorials[point], &inverse_factorials[last - point]);
            let weight = if (last - point) % 2 == 1 { ring.neg(&weight) } else { weight };
            times_factor(&mut numerator, point);
            self.field.add_multiple(&mut numerator, &factors, ring.mul(value, &weight));
            times_factor(&mut factors, point);
        }
        numerator.into_iter().map(Into::into).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_finds_recurrences_and_polynomials() {
        for (isa, p) in Isa::all().into_iter().flat_map(|isa| [(isa, 101), (isa, (1 << 61) - 1)]) {
            let found = |terms| shortest_recurrence(isa, p, terms, Context::for_tests()).unwrap();
            assert_eq!(found(&[1, 1, 2, 3, 5, 8]), [p - 1, p - 1, 1]);
            assert_eq!(found(&[0, 0, 7, 7, 7, 7, 7, 7]), [0, 0, p - 1, 1]);
            assert_eq!(found(&[0, 0, 0, 0]), [1]);
            // 3 + 2x²
            assert_eq!(interpolate(isa, p, 0, &[3, 5, 11, 21], 5), [3, 0, 2, 0, 0]);
            assert_eq!(interpolate(isa, p, 1, &[5, 11, 21], 1), [3]);
        }
    }
}
