//! The product over the width's modes, with the modes as the roots of their polynomial.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::modes::{self, Angles, Formula, Ladder, Modes};
use super::weights::DominoWeights;
use crate::arith::poly::{self, Poly, Truncated};
use crate::arith::{Integers, Quotient, Ring, Scalars, Semiring, huge, primes, quotient, resultant, with_scalars};
use crate::context::Context;
use crate::cost::Cost;
use crate::error::Result;
use crate::machine::rates;
use crate::model::Task;

/// Keeps a side's polynomial, which boards of every height share.
pub(crate) trait Polynomials: Send + Sync {
    fn get_or_compute(
        &self,
        modes: Modes,
        length: u64,
        modulus: Option<&BigUint>,
        compute: &dyn Fn() -> Result<Vec<BigInt>>,
    ) -> Result<Arc<[BigInt]>>;
}

/// The tilings of a board without holes, modulo the task's modulus if it has one.
pub(crate) struct Algebraic {
    task: Task,
    width: u64,
    formula: Formula,
    /// What the terms are computed modulo, if not exactly.
    modulus: Option<BigUint>,
    known: Box<dyn Polynomials>,
}

impl Algebraic {
    pub fn new(task: &Task, width: u64, known: impl Polynomials + 'static) -> Self {
        let formula = modes::formula(&task.width, &task.height);
        // A sum that is to be halved needs one more bit, unless 2 has an inverse.
        let modulus = task.modulus.as_ref().map(|m| m << u32::from(formula.doubling < 0 && m.is_even()));
        Self { task: task.clone(), width, formula, modulus, known: Box::new(known) }
    }

    pub fn cost(&self, threads: usize) -> Cost {
        self.term_cost(threads).times(self.formula.terms.len() as f64)
    }

    /// The count, or a number that leaves the same remainder.
    pub fn count(&self, context: Context) -> Result<BigInt> {
        let each = context.one_of(self.formula.terms.len());
        let mut sum = self.formula.terms.iter().map(|&modes| self.term(modes, each)).sum::<Result<BigUint>>()?;
        if self.formula.doubling < 0 && sum.is_odd() {
            // Only a residue modulo an odd number can be odd here.
            sum += self.modulus.clone().unwrap_or_default();
        }
        let product = BigInt::from(if self.formula.doubling < 0 { sum >> 1 } else { sum << self.formula.doubling });
        Ok(match DominoWeights::of(&self.task) {
            Some(weights) => Integers::EXACT.mul(&product, &weights.odd_line(&self.task, self.modulus.as_ref())),
            None => product,
        })
    }

    fn term_cost(&self, threads: usize) -> Cost {
        let (degree, pair) = ((self.width / 2).max(1) as f64, threads.min(2) as f64);
        let doublings = self.task.height.length.bits() as f64;
        let product = |bits| {
            quotient::product_seconds(self.modulus.as_ref(), degree, bits, 1.4 * degree) + rates::POLYNOMIAL_CALL
        };
        if let Some(modulus) = &self.modulus {
            let Cost { seconds, bytes } = resultant::cost(modulus, degree);
            let full_size = (doublings - degree.log2()).max(2.0);
            let ladder = 2.0 * full_size * product(f64::INFINITY) / if self.in_parallel() { pair } else { 1.0 };
            return Cost {
                seconds: seconds + ladder + rates::MODES_SETUP,
                bytes: bytes + degree * (600.0 + 40.0 * modulus.bits() as f64),
            };
        }
        let bits = self.task.exact_bits();
        // The largest mode outgrows the average by half.
        let coefficient = if degree > 1.0 { 1.6 * bits / degree } else { bits };
        let ladder = (4.0 * product(coefficient / 2.0) + doublings * 2.0 * product(64.0)) / pair;
        let angles = Modes::of(&self.task.width).angles(self.width);
        let ring_bits = bits * angles.order as f64 / totient(angles.order) as f64;
        let norm = (degree - 1.0)
            * (huge::product_seconds(ring_bits)
                + degree * (ring_bits * rates::MODE_SHIFT_BIT + rates::MODE_SHIFT_CALL));
        let ring_bytes = if degree > 1.0 { ring_bits / 8.0 * (20.0 + degree.log2()) * threads as f64 } else { 0.0 };
        Cost {
            seconds: ladder + norm / threads as f64 + rates::MODES_SETUP,
            bytes: ring_bytes + degree * (coefficient * 3.0 + 2000.0),
        }
    }

    fn in_parallel(&self) -> bool {
        self.width as f64 * self.modulus.as_ref().map_or_else(|| self.task.exact_bits(), |m| m.bits() as f64) > 1e4
    }

    /// The monic polynomial whose roots are the width's modes.
    fn mode_polynomial<R: Scalars>(&self, scalars: &R, modes: Modes, context: Context) -> Result<Poly<R>> {
        let numbers = self.known.get_or_compute(modes, self.width, self.modulus.as_ref(), &|| {
            let length = (self.width / 2) as usize + 1;
            let (ring, t) = (Truncated { scalars, length }, vec![scalars.number(2), scalars.neg(&scalars.number(1))]);
            // The product of mode − z, which is monic up to its sign.
            let product = modes.product(&Ladder { ring: &ring, t: &t, s: None }, &self.width.into(), context)?;
            let monic = if length % 2 == 1 { product } else { ring.neg(&product) };
            Ok(monic.iter().map(|coefficient| scalars.lift(coefficient)).collect())
        })?;
        Ok(scalars.embed_all(&numbers))
    }

    /// The width's polynomial, and the height's modulo it.
    fn polynomials<R: Scalars>(
        &self,
        ring: &R,
        (across, along): (Modes, Modes),
        context: Context,
    ) -> Result<[Poly<R>; 2]> {
        let context = context.parallel_if(self.in_parallel());
        let monic = self.mode_polynomial(ring, across, context.share(0.0))?;
        let quotient = Quotient::new(ring, &monic);
        let square = |weight: &BigInt| quotient.reduce(vec![ring.embed(&(weight * weight))]);
        let squares = DominoWeights::of(&self.task).map(|weights| [&weights.flat, &weights.upright].map(square));
        let [flat, upright] = squares.clone().unwrap_or_else(|| [quotient.number(1), quotient.number(1)]);
        let t = quotient.add(&quotient.times_x(flat), &quotient.add(&upright, &upright));
        let ladder = Ladder { ring: &quotient, t: &t, s: squares.is_some().then_some(&upright) };
        let factor = along.product(&ladder, &self.task.height.length, context)?;
        Ok([monic, factor])
    }

    fn term(&self, modes: (Modes, Modes), context: Context) -> Result<BigUint> {
        let context = context.share(0.5);
        if let Some(modulus) = &self.modulus {
            let [monic, factor]: [Vec<BigInt>; 2] = with_scalars!(Some(modulus), |ring| {
                self.polynomials(ring, modes, context)?.map(|poly| poly.iter().map(|term| ring.lift(term)).collect())
            });
            return resultant::resultant(modulus, &monic, &factor, context);
        }
        let [monic, mut factor] = self.polynomials(&Integers::EXACT, modes, context)?;
        match monic.len() - 1 {
            0 => Ok(BigUint::one()),
            1 => Ok(factor.pop().unwrap_or_default().into_parts().1),
            _ => exact_product(&factor, modes.0.angles(self.width), self.task.exact_bits() + 1.0, context),
        }
    }
}

fn totient(n: u64) -> u64 {
    primes::factors(n).into_iter().fold(n, |totient, prime| totient / prime * (prime - 1))
}

/// The product of a polynomial's values at the modes, known to be from 0 to 2^bits.
///
/// Modulo Φ(2^k), where Φ is the cyclotomic polynomial of the angles' order N, 2^k is a primitive
/// N-th root of unity. So the modes exist there, and multiplying by one takes only shifts. Φ(2^k)
/// divides 2^(Nk) − 1, which is cheaper to reduce by, and it exceeds 2^((k−1)·φ(N)).
fn exact_product(factor: &[BigInt], angles: Angles, bits: f64, context: Context) -> Result<BigUint> {
    let k = (bits / totient(angles.order) as f64) as u64 + 2;
    let mask = (BigUint::one() << (angles.order * k)) - 1u32;
    let fold = |value: BigInt| {
        let (sign, mut magnitude) = value.into_parts();
        while magnitude.bits() > mask.bits() {
            magnitude = (&magnitude >> mask.bits()) + (magnitude & &mask);
        }
        BigInt::from_biguint(sign, magnitude)
    };
    let value_at = |exponent: u64| {
        factor.iter().rev().fold(BigInt::ZERO, |sum, coefficient| {
            let cosines = (&sum << (exponent * k)) + (&sum << ((angles.order - exponent) * k));
            fold(if angles.negated { -cosines } else { cosines } + (sum << 1u32) + coefficient)
        })
    };
    let mut products = vec![BigInt::one(); context.threads()];
    let step = context.one_of(angles.count as usize);
    context.deal(&mut products, angles.exponents().take_while(|_| step.done().is_ok()), |product, exponent| {
        *product = fold(Integers::EXACT.mul(product, &value_at(exponent)));
    });
    context.share(0.0).done()?;
    let product = products.iter().fold(BigInt::one(), |all, part| fold(Integers::EXACT.mul(&all, part)));
    let cyclotomic = cyclotomic(angles.order).into_iter().rev().fold(BigInt::ZERO, |sum, c| (sum << k) + c);
    let ring = Integers::new(Some(cyclotomic.magnitude()));
    Ok(ring.embed(&product).into_parts().1)
}

/// The coefficients of the cyclotomic polynomial, from Φ(np)(x) = Φ(n)(x^p) / Φ(n)(x) for each new
/// prime p. Starting from 1 − x keeps every constant term 1.
fn cyclotomic(order: u64) -> Vec<BigInt> {
    let stretch = |poly: &[BigInt], factor: u64| {
        let mut stretched = vec![BigInt::ZERO; (poly.len() - 1) * factor as usize + 1];
        stretched.iter_mut().step_by(factor as usize).zip(poly).for_each(|(to, from)| to.clone_from(from));
        stretched
    };
    let (ring, factors) = (&Integers::EXACT, primes::factors(order));
    let squarefree = factors.iter().fold(vec![1.into(), (-1).into()], |smaller, &prime| {
        let length = (smaller.len() - 1) * (prime as usize - 1) + 1;
        poly::product(ring, &stretch(&smaller, prime), &poly::reciprocal(ring, &smaller, length), length)
    });
    stretch(&squarefree, order / factors.iter().product::<u64>())
}
