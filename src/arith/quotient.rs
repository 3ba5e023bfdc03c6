//! Polynomials modulo a monic polynomial. A product takes the time of three plain ones, or less.

use num_bigint::BigUint;

use super::poly::{self, Multiplier, Poly};
use super::{AlgebraOver, Batch, Digits, Ring, Scalars, Semiring, SumOfProducts, binary_power, multiply_add_work};
use crate::problem::{Result, Span};
use crate::runtime::{Context, Work};

/// Elements have fewer terms than the degree, and may end in zeros.
pub(crate) struct Quotient<'a, R: Ring> {
    scalars: &'a R,
    /// The modulus without its leading 1.
    tail: Poly<R>,
    barrett: Option<Barrett<'a, R>>,
}

/// Barrett's division takes two products, where long division takes a step for each term of the quotient.
struct Barrett<'a, R: Ring> {
    /// A quotient with fewer terms comes from long division.
    shortest: usize,
    /// Multiplies by the reciprocal of the reversed modulus.
    times_reciprocal: Multiplier<'a, R::Elem>,
    times_tail: Multiplier<'a, R::Elem>,
}

/// Quotients with at least this many scalar terms come from the reciprocal.
const LONG: usize = 96;

/// The work of one product modulo a polynomial of this degree. Exact coefficients have `bits`, and those of that
/// polynomial have `monic_bits`.
pub(crate) fn product_work(modulus: Option<&BigUint>, degree: f64, bits: f64, monic_bits: f64) -> Work {
    let laid_end_to_end = poly::product_work(modulus, degree, bits);
    let has_barrett = degree >= LONG as f64;
    match modulus {
        // Each of Barrett's two products has one factor transformed already.
        Some(_) if has_barrett => 7.0 / 3.0 * laid_end_to_end,
        Some(_) => laid_end_to_end + degree * (degree + 10.0) * multiply_add_work(modulus, bits),
        None if has_barrett => 3.0 * poly::product_work(None, degree, bits + monic_bits / 2.0),
        None => {
            let batch = Batch { factors: 1.5 * degree, sums: 2.0 * degree, pairs: degree * degree };
            Digits::sums_work([bits, bits], batch) + Digits::sums_work([2.0 * bits, monic_bits / 2.0], batch)
        }
    }
}

impl<'a, R: Ring> Quotient<'a, R> {
    pub fn new(scalars: &'a R, monic: &[R::Elem]) -> Self {
        let tail = monic[..monic.len() - 1].to_vec();
        // Long coefficients gain from a product even if they are few, since each is transformed only once.
        let shortest = if R::HAS_POLYNOMIAL_ELEMENTS { 2 } else { LONG };
        let barrett = (tail.len() >= shortest).then(|| {
            let reversed: Vec<_> = monic.iter().rev().cloned().collect();
            let reciprocal = poly::reciprocal(scalars, &reversed, tail.len());
            Barrett {
                shortest,
                times_reciprocal: scalars.multiplier(reciprocal),
                times_tail: scalars.multiplier(tail.clone()),
            }
        });
        Self { scalars, tail, barrett }
    }

    pub fn degree(&self) -> usize {
        self.tail.len()
    }

    fn barrett_for(&self, quotient_terms: usize) -> Option<&Barrett<'a, R>> {
        self.barrett.as_ref().filter(|barrett| (barrett.shortest..=self.degree()).contains(&quotient_terms))
    }

    /// The quotient of a division by the modulus.
    pub fn quotient(&self, value: &[R::Elem], context: Context) -> Poly<R> {
        self.quotient_of_top(value.get(self.degree()..).unwrap_or_default().to_vec(), context)
    }

    /// The same from the terms that reach the modulus's degree.
    fn quotient_of_top(&self, mut terms: Poly<R>, context: Context) -> Poly<R> {
        if let Some(barrett) = self.barrett_for(terms.len()) {
            terms.reverse();
            let mut quotient = (barrett.times_reciprocal)(&terms, terms.len(), context);
            quotient.reverse();
            return quotient;
        }
        for index in (1..terms.len()).rev() {
            let higher = self.scalars.dot(terms[index..].iter().zip(self.tail.iter().rev()));
            terms[index - 1] = self.scalars.sub(&terms[index - 1], &higher);
        }
        terms
    }

    pub fn reduce(&self, mut value: Poly<R>, context: Context) -> Poly<R> {
        let ring = self.scalars;
        let degree = self.degree();
        if value.len() <= degree {
            return value;
        }
        let quotient = self.quotient_of_top(value.split_off(degree), context);
        let multiple = match self.barrett_for(quotient.len()) {
            Some(barrett) => (barrett.times_tail)(&quotient, degree, context),
            None => ring.convolve(&quotient, &self.tail, degree, context),
        };
        value.iter_mut().zip(multiple).for_each(|(term, multiple)| *term = ring.sub(term, &multiple));
        value
    }

    pub fn product(&self, a: &[R::Elem], b: &[R::Elem], context: Context) -> Poly<R> {
        self.reduce(self.scalars.convolve(a, b, usize::MAX, context), context)
    }

    pub fn times_x(&self, mut value: Poly<R>, context: Context) -> Poly<R> {
        value.insert(0, self.scalars.number(0));
        self.reduce(value, context)
    }

    pub fn power_of_x(&self, exponent: &BigUint, context: Context) -> Result<Poly<R>> {
        #[cfg(test)]
        let exponent = &(exponent + u32::from(crate::runtime::fault::FaultSite::Jump.is_planted()));
        let square = |power: Poly<R>, left| {
            let square = self.product(&power, &power, context);
            context.share(self.scalars.doubling_share(left, exponent.bits())).done().map(|()| square)
        };
        binary_power(self.identity(), exponent, square, |power| self.times_x(power, context))
    }

    /// The sum of x^e over these exponents. Each power is also multiplied by the `filler` once for each exponent after
    /// its own.
    pub fn sum_of_powers(&self, exponents: &Span, filler: &R::Elem, context: Context) -> Result<Poly<R>> {
        let first = self.power_of_x(&exponents.first, context.one_of(4))?;
        if exponents.first == exponents.last {
            return context.share(0.75).done().map(|()| first);
        }
        let ratio = self.power_of_x(&exponents.step, context.untracked())?;
        let sum = self.geometric_sum(&ratio, filler, &exponents.count(), context.share(0.75))?;
        Ok(self.product(&first, &sum, context))
    }
}

impl<R: Ring> AlgebraOver<R> for Quotient<'_, R> {
    type Element = Poly<R>;

    fn scalars(&self) -> &R {
        self.scalars
    }

    fn identity(&self) -> Poly<R> {
        self.reduce(vec![self.scalars.number(1)], Context::alone())
    }

    fn multiply(&self, a: &Poly<R>, b: &Poly<R>, context: Context) -> Result<Poly<R>> {
        Ok(self.product(a, b, context))
    }

    fn plus_multiple(&self, a: &Poly<R>, b: &Poly<R>, factor: &R::Elem) -> Poly<R> {
        let multiple: Vec<_> = b.iter().map(|term| self.scalars.mul(term, factor)).collect();
        poly::zip_with(self.scalars, a, &multiple, R::add)
    }
}

impl<R: Scalars> Semiring for Quotient<'_, R> {
    type Elem = Poly<R>;

    fn number(&self, value: u64) -> Poly<R> {
        self.reduce(vec![self.scalars.number(value)], Context::alone())
    }

    fn add(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        poly::zip_with(self.scalars, a, b, R::add)
    }

    fn mul(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        self.product(a, b, Context::alone())
    }

    fn sums(&self, factors: &[&Poly<R>], sums: &[SumOfProducts], context: Context) -> Vec<Poly<R>> {
        let factors: Vec<_> = factors.iter().map(|factor| factor.as_slice()).collect();
        let mut results = poly::sums(self.scalars, &factors, sums, usize::MAX, context);
        context.for_each(results.iter_mut(), |result| *result = self.reduce(std::mem::take(result), context));
        results
    }

    fn is_long(&self, element: &Poly<R>) -> bool {
        element.len() >= LONG || element.iter().any(|coefficient| self.scalars.is_long(coefficient))
    }

    fn grows(&self) -> bool {
        self.scalars.grows()
    }
}

impl<R: Scalars> Ring for Quotient<'_, R> {
    fn sub(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        poly::zip_with(self.scalars, a, b, R::sub)
    }
}
