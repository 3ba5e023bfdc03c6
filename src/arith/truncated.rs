//! The ring of polynomials that are cut off after some length. It holds the entries of the graded matrix, and the
//! coefficients of its recurrence.

use super::poly::{self, Poly};
use super::{Ring, Scalars, Semiring, SumOfProducts};
use crate::runtime::Context;

/// Results do not end in zeros, so terms that cancel cost nothing later.
pub(crate) struct Truncated<'a, R> {
    pub scalars: &'a R,
    pub length: usize,
}

impl<R: Scalars> Truncated<'_, R> {
    fn trimmed(&self, mut polynomial: Poly<R>) -> Poly<R> {
        poly::trim(self.scalars, &mut polynomial);
        polynomial
    }

    /// The element for a polynomial with integer coefficients.
    pub fn embed(&self, polynomial: &[num_bigint::BigInt]) -> Poly<R> {
        self.trimmed(self.scalars.embed_all(&polynomial[..polynomial.len().min(self.length)]))
    }
}

impl<R: Scalars> Semiring for Truncated<'_, R> {
    type Elem = Poly<R>;

    const HAS_POLYNOMIAL_ELEMENTS: bool = true;

    fn number(&self, value: u64) -> Poly<R> {
        if value == 0 { Vec::new() } else { vec![self.scalars.number(value)] }
    }

    fn add(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        self.trimmed(poly::zip_with(self.scalars, a, b, R::add))
    }

    fn mul(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        self.trimmed(poly::product(self.scalars, a, b, self.length))
    }

    fn sums(&self, factors: &[&Poly<R>], sums: &[SumOfProducts], context: Context) -> Vec<Poly<R>> {
        let factors: Vec<_> = factors.iter().map(|factor| factor.as_slice()).collect();
        let results = poly::sums(self.scalars, &factors, sums, self.length, context);
        results.into_iter().map(|result| self.trimmed(result)).collect()
    }

    fn is_long(&self, element: &Poly<R>) -> bool {
        const LONG: usize = 24;
        element.len() >= LONG || element.iter().any(|coefficient| self.scalars.is_long(coefficient))
    }

    fn grows(&self) -> bool {
        self.scalars.grows()
    }
}

impl<R: Scalars> Ring for Truncated<'_, R> {
    fn sub(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        self.trimmed(poly::zip_with(self.scalars, a, b, R::sub))
    }
}
