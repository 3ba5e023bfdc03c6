//! The product of one polynomial over the roots of a monic one, modulo any number.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::poly::{self, Poly};
use super::{Quotient, Scalars, Words, multiply_add_seconds, primes};
use crate::context::Context;
use crate::error::Result;

/// `other` must have a lower degree than `monic`.
pub(crate) fn resultant<R: Scalars>(ring: &R, monic: &[R::Elem], other: Poly<R>, context: Context) -> Result<R::Elem> {
    if let Some(result) = by_euclid(ring, monic.to_vec(), other.clone()) {
        return context.done().map(|()| result);
    }
    // The determinant of multiplication by `other`.
    let quotient = Quotient::new(ring, monic);
    let multiples = std::iter::successors(Some(other), |row| Some(quotient.times_x(row.clone())));
    let padded = multiples.take(quotient.degree()).map(|mut row| {
        row.resize(quotient.degree(), ring.number(0));
        row
    });
    determinant(ring, padded.collect(), context)
}

/// The time and the memory.
pub(crate) fn cost(modulus: &BigUint, degree: f64, threads: usize) -> (f64, f64) {
    let is_word = Words::holding(modulus).is_some();
    // A full word has no vector steps, and past a word each step takes a long division.
    let effort = if is_word && (modulus.bits() < 64 || modulus.count_ones() == 1) { 2.0 } else { 10.0 };
    let bytes = if is_word { 8.0 } else { 80.0 + modulus.bits() as f64 / 4.0 };
    let step = effort * multiply_add_seconds(Some(modulus), f64::INFINITY);
    // Only a forecast of which way `resultant` will go, so Fermat's test is enough.
    let looks_prime = match modulus.to_u64().filter(|word| word >> 63 == 0) {
        Some(word) => primes::is_prime(word),
        None => {
            degree > 30.0 && modulus.bits() < 4096 && BigUint::from(3u32).modpow(&(modulus - 1u32), modulus).is_one()
        }
    };
    if looks_prime {
        (degree * (degree * step + 5e-7), 4.0 * degree * bytes)
    } else {
        (degree * degree * (degree * step / 3.0 + 3e-7) / threads as f64, degree * degree * bytes * 1.1)
    }
}

/// Quadratic, but it gives up at a leading coefficient with no inverse.
fn by_euclid<R: Scalars>(ring: &R, mut a: Poly<R>, mut b: Poly<R>) -> Option<R::Elem> {
    poly::trim(ring, &mut b);
    let mut result = ring.number(1);
    // Res(a, b) = ±lead(b)^(deg a − deg r) · Res(b, r), where r is a modulo b.
    while a.len() > 1 {
        let Some(lead) = b.last() else { return Some(ring.number(0)) };
        let (a_degree, b_degree, inverse) = (a.len() - 1, b.len() - 1, ring.try_inverse(lead)?);
        while a.len() > b_degree {
            let factor = ring.mul(&a.pop()?, &inverse);
            let start = a.len() - b_degree;
            ring.subtract_multiple(&mut a[start..], &b, &factor);
        }
        poly::trim(ring, &mut a);
        result = ring.mul(&result, &ring.pow(lead, (a_degree - a.len().saturating_sub(1)) as u64));
        if a_degree * b_degree % 2 == 1 {
            result = ring.neg(&result);
        }
        std::mem::swap(&mut a, &mut b);
    }
    Some(result)
}

/// Cubic, with no inverses: Euclid's algorithm on a column's entries, as integers, clears it.
fn determinant<R: Scalars>(ring: &R, mut rows: Vec<Poly<R>>, context: Context) -> Result<R::Elem> {
    let (size, zero, mut result) = (rows.len(), ring.number(0), ring.number(1));
    for column in 0..size {
        let (pivot, rest) = rows[column..].split_first_mut().expect("a row is left");
        let reduce = |row: &mut Poly<R>, by: &Poly<R>| {
            let quotient = ring.embed(&(ring.lift(&row[column]) / ring.lift(&by[column])));
            ring.subtract_multiple(&mut row[column..], &by[column..], &quotient);
        };
        // First make the pivot divide the whole column. It at least halves with each exchange, so
        // this touches few rows, and leaves the rest independent of each other.
        for row in rest.iter_mut() {
            while row[column] != zero
                && (pivot[column] == zero || ring.lift(&row[column]) % ring.lift(&pivot[column]) != 0.into())
            {
                if pivot[column] != zero {
                    reduce(row, pivot);
                }
                std::mem::swap(row, pivot);
                result = ring.neg(&result);
            }
        }
        let left = size - column;
        let uncleared = rest.iter_mut().filter(|row| row[column] != zero);
        context.parallel_if(left > 100).for_each(uncleared, |row| reduce(row, pivot));
        result = ring.mul(&result, &pivot[column]);
        context.share(3.0 * (left * left) as f64 / (size as f64).powi(3)).done()?;
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::arith::{Ring, Semiring};

    #[test]
    fn is_the_product_over_known_roots() {
        let mut random = fastrand::Rng::with_seed(3);
        for modulus in [2, 8, 36, 101, 1_000_000, u64::MAX].repeat(30) {
            let ring = Words::new(modulus);
            let degree = random.usize(1..7);
            let mut numbers =
                || -> Vec<u64> { (0..degree).map(|_| ring.embed(&BigInt::from(random.i8(..)))).collect() };
            let (roots, other) = (numbers(), numbers());
            let times_factor = |p: Vec<u64>, root: &u64| poly::product(&ring, &p, &[ring.neg(root), 1], usize::MAX);
            let monic = roots.iter().fold(vec![1], times_factor);
            let value = |root: &u64| other.iter().rev().fold(0, |sum, c| ring.add(&ring.mul(&sum, root), c));
            let expected = roots.iter().fold(1, |product, root| ring.mul(&product, &value(root)));
            assert_eq!(resultant(&ring, &monic, other, Context::for_tests()).unwrap(), expected);
        }
    }
}
