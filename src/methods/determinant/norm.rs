//! The exact product of a polynomial's values at the modes of a side. It takes one product of the answer's size for
//! each mode, and no division.
//!
//! Let Φ be the cyclotomic polynomial of the order N of the modes' angles, and let Y be a power of the digits' base.
//! Modulo Φ(Y), Y is a primitive N-th root of unity. So the modes exist there, and multiplying by one takes only
//! shifts. Φ(Y) divides Y^N − 1, and reducing by that is a wrap-around.

use num_bigint::BigInt;

use super::modes::Angles;
use crate::arith::{Digits, Integers, Numeral, Quotient, Scalars, Semiring, poly, primes};
use crate::problem::Result;
use crate::runtime::Context;

pub(super) fn totient(n: u64) -> u64 {
    primes::factors(n).into_iter().fold(n, |totient, prime| totient / prime * (prime - 1))
}

/// The product must be known to be at most 2^`bits` in magnitude.
pub(super) fn at_modes(
    ring: &Digits,
    factor: &[Numeral],
    angles: Angles,
    bits: f64,
    context: Context,
) -> Result<Numeral> {
    /// The product is below Y^φ(N) by this many bits.
    const MARGIN_BITS: f64 = 4.0;
    let digits_of_y = ((bits + MARGIN_BITS) / Digits::BITS / totient(angles.order) as f64) as usize + 1;
    let period = angles.order as usize * digits_of_y;
    let sign = if angles.negated { -1 } else { 1 };
    let value_at = |exponent: u64| {
        let (up, down) = (exponent as usize * digits_of_y, period - exponent as usize * digits_of_y);
        factor.iter().rev().fold(Numeral::default(), |sum, coefficient| {
            ring.wrapped_sum(&[(1, coefficient, 0), (2, &sum, 0), (sign, &sum, up), (sign, &sum, down)], period)
        })
    };
    let multiply = |a: Numeral, b: Numeral| ring.wrapped_sum(&[(1, &ring.mul(&a, &b), 0)], period);
    let mut products = vec![None; context.threads()];
    let step = context.one_of(angles.count as usize);
    context.deal(&mut products, angles.exponents().take_while(|_| step.done().is_ok()), |product, exponent| {
        *product = product.take().into_iter().chain([value_at(exponent)]).reduce(multiply);
    });
    context.check()?;
    let product = products.into_iter().flatten().reduce(multiply).unwrap_or_else(|| ring.number(1));
    Ok(least_remainder(ring, product, angles.order, digits_of_y, context))
}

/// The number below Y^φ(N)/16 in magnitude that differs from this one by a multiple of Φ(Y). There must be one.
///
/// Each round reads the number as a polynomial in Y, and reduces that modulo Φ. The multiple of Φ(Y) that is left is
/// then small, and the next round's quotient is just that multiple. In the end the number is below 0.6·Y^φ(N). Φ(Y) is
/// above 0.9·Y^φ(N), so the multiple is 0.
fn least_remainder(ring: &Digits, mut number: Numeral, order: u64, digits_of_y: usize, context: Context) -> Numeral {
    let quotient = Quotient::new(ring, &ring.embed_all(&cyclotomic(order)));
    while number.len() > quotient.degree() * digits_of_y {
        let remainder = quotient.reduce(number.parts(digits_of_y), context);
        let terms = remainder.iter().enumerate().map(|(degree, coefficient)| (1, coefficient, degree * digits_of_y));
        number = ring.shifted_sum(&terms.collect::<Vec<_>>());
    }
    number
}

/// The coefficients of the cyclotomic polynomial of an order above 1, from Φ(np)(x) = Φ(n)(x^p) / Φ(n)(x) for each new
/// prime p. Starting from 1 − x keeps every constant term 1.
fn cyclotomic(order: u64) -> Vec<BigInt> {
    let stretch = |poly: &[BigInt], factor: u64| {
        let mut stretched = vec![BigInt::ZERO; (poly.len() - 1) * factor as usize + 1];
        stretched.iter_mut().step_by(factor as usize).zip(poly).for_each(|(to, from)| to.clone_from(from));
        stretched
    };
    let ring = &Integers::EXACT;
    let factors = primes::factors(order);
    let squarefree = factors.iter().fold(vec![1.into(), (-1).into()], |smaller, &prime| {
        let length = (smaller.len() - 1) * (prime as usize - 1) + 1;
        poly::product(ring, &stretch(&smaller, prime), &poly::reciprocal(ring, &smaller, length), length)
    });
    stretch(&squarefree, order / factors.iter().product::<u64>())
}
