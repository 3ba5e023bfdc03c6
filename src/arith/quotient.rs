//! Polynomials modulo a monic polynomial.

use num_bigint::BigUint;

use super::poly::{self, Poly};
use super::{Ring, Scalars, Semiring, multiply_add_seconds};
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;

/// Elements have fewer terms than the degree, and may end in zeros.
pub(crate) struct Quotient<'a, R: Scalars> {
    scalars: &'a R,
    /// The modulus without its leading 1.
    tail: Poly<R>,
    /// The reciprocal of the reversed modulus, where dividing by it is faster than long division.
    reciprocal: Option<Poly<R>>,
}

/// Quotients with at least this many terms come from the reciprocal.
const LONG: usize = 128;

/// The time of one product, where exact elements have `bits` and the modulus `modulus_bits`.
pub(crate) fn product_seconds(modulus: Option<&BigUint>, degree: f64, bits: f64, modulus_bits: f64) -> f64 {
    let product = poly::product_seconds(modulus, degree, bits);
    match modulus {
        Some(_) if degree >= LONG as f64 => 3.0 * product,
        Some(_) => product + degree * (degree + 10.0) * multiply_add_seconds(modulus, bits),
        None => {
            let limb_products = (bits / 32.0 + 1.0) * (modulus_bits / 128.0 + 2.0);
            product + degree * degree * (rates::DIVISION_STEP + rates::DIVISION_LIMB_PRODUCT * limb_products)
        }
    }
}

impl<'a, R: Scalars> Quotient<'a, R> {
    pub fn new(scalars: &'a R, monic: &[R::Elem]) -> Self {
        let degree = monic.len() - 1;
        // Over the integers the reciprocal's terms are far larger than the modulus's.
        let reciprocal = (degree >= LONG && !scalars.grows())
            .then(|| poly::reciprocal(scalars, &monic.iter().rev().cloned().collect::<Vec<_>>(), degree));
        Self { scalars, tail: monic[..degree].to_vec(), reciprocal }
    }

    pub fn degree(&self) -> usize {
        self.tail.len()
    }

    /// The remainder of a polynomial with at most twice the degree's terms.
    pub fn reduce(&self, mut value: Poly<R>) -> Poly<R> {
        let (ring, degree) = (self.scalars, self.degree());
        if value.len() <= degree {
            return value;
        }
        let mut quotient = value.split_off(degree);
        match &self.reciprocal {
            Some(reciprocal) if quotient.len() >= LONG => {
                quotient.reverse();
                quotient = poly::product(ring, &quotient, reciprocal, quotient.len());
                quotient.reverse();
            }
            _ => {
                for index in (0..quotient.len()).rev() {
                    let higher = quotient[index + 1..].iter().zip(self.tail.iter().rev());
                    quotient[index] = ring.sub(&quotient[index], &ring.dot(higher));
                }
            }
        }
        if self.reciprocal.is_some() {
            return self.sub(&value, &poly::product(ring, &quotient, &self.tail, degree));
        }
        for (index, term) in value.iter_mut().enumerate() {
            *term = ring.sub(term, &poly::product_coefficient(ring, &quotient, &self.tail, index));
        }
        value
    }

    pub fn times_x(&self, mut value: Poly<R>) -> Poly<R> {
        value.insert(0, self.scalars.number(0));
        self.reduce(value)
    }

    pub fn power_of_x(&self, exponent: &BigUint, context: Context) -> Result<Poly<R>> {
        let mut power = self.number(1);
        for bit in (0..exponent.bits()).rev() {
            power = self.reduce(poly::square(self.scalars, &power, context));
            if exponent.bit(bit) {
                power = self.times_x(power);
            }
            context.share(self.doubling_share(bit, exponent.bits())).done()?;
        }
        Ok(power)
    }
}

impl<R: Scalars> Semiring for Quotient<'_, R> {
    type Elem = Poly<R>;

    fn number(&self, value: u64) -> Poly<R> {
        self.reduce(vec![self.scalars.number(value)])
    }

    fn add(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        poly::zip_with(self.scalars, a, b, R::add)
    }

    fn mul(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        self.reduce(poly::product(self.scalars, a, b, usize::MAX))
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
