//! The product over the width's modes, with the modes as the roots of their polynomial.
//!
//! For a board of W×H it takes log H products of polynomials of degree W/2 and one resultant, in the memory of a few
//! such polynomials.

use num_bigint::{BigInt, BigUint};

use super::halving;
use super::ladder::Ladder;
use super::modes::{self, ModeFormula, Modes};
use super::norm::{self, totient};
use super::weights::DominoWeights;
use crate::arith::poly::Poly;
use crate::arith::{
    Digits, Integers, Numeral, Quotient, Ring, Scalars, Semiring, Truncated, huge, quotient, resultant, with_scalars,
};
use crate::methods::InAnyBase;
use crate::model::Instance;
use crate::problem::Result;
use crate::runtime::{Cache, CacheKey, Context, Cost, Resources, cache, work};

/// The monic polynomial whose roots are the modes of a side. Boards of every height share it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ModePolynomial {
    modes: Modes,
    length: u64,
    modulus: Option<BigUint>,
}

impl ModePolynomial {
    fn over<R: Scalars>(&self, scalars: &R, context: Context) -> Result<Vec<BigInt>> {
        let length = (self.length / 2) as usize + 1;
        let ring = Truncated { scalars, length };
        let t = vec![scalars.number(2), scalars.neg(&scalars.number(1))];
        // The product of mode − z, which is monic up to its sign.
        let product = self.modes.product(&Ladder { ring: &ring, t: &t, s: None }, &self.length.into(), context)?;
        let mut monic = if length % 2 == 1 { product } else { ring.neg(&product) };
        // Modulo 1, the leading term is 0 too.
        monic.resize(length, scalars.number(0));
        Ok(monic.iter().map(|coefficient| scalars.lift(coefficient)).collect())
    }
}

impl CacheKey for ModePolynomial {
    type Value = Vec<BigInt>;

    fn compute(&self, _: Resources, context: Context) -> Result<Vec<BigInt>> {
        with_scalars!(self.modulus.as_ref(), |scalars| self.over(scalars, context))
    }

    fn bytes(&self, coefficients: &Vec<BigInt>) -> u64 {
        cache::bytes_of(coefficients) + self.modulus.as_ref().map_or(0, BigUint::bits) / 8
    }
}

/// The tilings of a board without holes, modulo the instance's modulus if it has one.
pub(crate) struct Algebraic {
    instance: Instance,
    width: u64,
    formula: ModeFormula,
    /// What the terms are computed modulo, if not exactly.
    modulus: Option<BigUint>,
    resources: Resources,
    cache: Cache,
}

impl Algebraic {
    pub fn new(instance: &Instance, width: u64, resources: Resources, cache: Cache) -> Self {
        let formula = modes::formula(&instance.width, &instance.height);
        let is_halved = formula.doubling < 0;
        let working_modulus =
            |modulus: &BigUint| if is_halved { halving::working_modulus(modulus) } else { modulus.clone() };
        let modulus = instance.modulus.as_ref().map(working_modulus);
        Self { instance: instance.clone(), width, formula, modulus, resources, cache }
    }

    pub fn cost(&self, threads: usize) -> Cost {
        self.term_cost(threads).times(self.formula.terms.len() as f64)
    }

    /// A number that leaves the same remainder as the count. The instance must have a modulus.
    pub fn residue(&self, context: Context) -> Result<BigInt> {
        let modulus = self.modulus.as_ref().expect("there is a modulus");
        let each = context.one_of(self.formula.terms.len());
        let sum =
            self.formula.terms.iter().map(|&modes| self.term_modulo(modulus, modes, each)).sum::<Result<BigUint>>()?;
        let doubling = self.formula.doubling;
        let product = BigInt::from(if doubling < 0 { halving::halve(sum, modulus) } else { sum << doubling });
        Ok(self.odd_line().map_or_else(|| product.clone(), |factor| &product * factor))
    }

    fn odd_line(&self) -> Option<BigInt> {
        DominoWeights::of(&self.instance).map(|weights| weights.odd_line(&self.instance, self.modulus.as_ref()))
    }

    fn term_cost(&self, threads: usize) -> Cost {
        let degree = (self.width / 2).max(1) as f64;
        // Threads help less in the short products at the start of a ladder.
        let ladder_threads = if self.in_parallel() { (threads as f64).powf(0.7) } else { 1.0 };
        let doublings = self.instance.height.length.bits() as f64;
        let product =
            |bits| quotient::product_work(self.modulus.as_ref(), degree, bits, 1.4 * degree) + 5.0 * work::ALLOCATION;
        if let Some(modulus) = &self.modulus {
            let Cost { work, bytes } = resultant::cost(modulus, degree);
            let full_size = (doublings - degree.log2()).max(2.0);
            let ladder = 1.7 * full_size * product(f64::INFINITY) / ladder_threads;
            return Cost {
                work: work + ladder + 0.5 * work::SETUP,
                bytes: bytes + degree * (600.0 + 40.0 * modulus.bits() as f64),
            };
        }
        let bits = self.instance.exact_bits();
        // The largest mode outgrows the average by half.
        let coefficient = if degree > 1.0 { 1.6 * bits / degree } else { bits };
        let ladder = 2.2 * product(coefficient / 2.0) / ladder_threads + doublings * 2.0 * product(64.0);
        let angles = Modes::of(&self.instance.width).angles(self.width);
        let ring_bits = bits * angles.order as f64 / totient(angles.order) as f64;
        let norm = (degree - 1.0)
            * (huge::product_work(ring_bits) + degree * (ring_bits / 40.0 * work::LIMB_PASS + 10.0 * work::ALLOCATION));
        let ring_bytes = if degree > 1.0 { ring_bits / 8.0 * (20.0 + degree.log2()) * threads as f64 } else { 0.0 };
        Cost {
            work: ladder + norm / threads as f64 + 0.5 * work::SETUP,
            bytes: ring_bytes + degree * (coefficient * 3.0 + 2000.0),
        }
    }

    fn in_parallel(&self) -> bool {
        self.width as f64 * self.modulus.as_ref().map_or_else(|| self.instance.exact_bits(), |m| m.bits() as f64) > 1e4
    }

    /// The width's polynomial, and the height's modulo it.
    fn polynomials<R: Scalars>(
        &self,
        ring: &R,
        (across, along): (Modes, Modes),
        context: Context,
    ) -> Result<[Poly<R>; 2]> {
        let context = context.parallel_if(self.in_parallel());
        let key = ModePolynomial { modes: across, length: self.width, modulus: self.modulus.clone() };
        let monic = ring.embed_all(&self.cache.get(&key, self.resources, context.untracked())?);
        let quotient = Quotient::new(ring, &monic);
        let square = |weight: &BigInt| quotient.reduce(vec![ring.embed(&(weight * weight))], context);
        let squares = DominoWeights::of(&self.instance).map(|weights| [&weights.flat, &weights.upright].map(square));
        let [flat, upright] = squares.clone().unwrap_or_else(|| [quotient.number(1), quotient.number(1)]);
        let t = quotient.add(&quotient.times_x(flat, context), &quotient.add(&upright, &upright));
        let ladder = Ladder { ring: &quotient, t: &t, s: squares.is_some().then_some(&upright) };
        let factor = along.product(&ladder, &self.instance.height.length, context)?;
        Ok([monic, factor])
    }

    fn term_modulo(&self, modulus: &BigUint, modes: (Modes, Modes), context: Context) -> Result<BigUint> {
        let context = context.one_of(2);
        let [monic, factor]: [Vec<BigInt>; 2] = with_scalars!(Some(modulus), |ring| {
            self.polynomials(ring, modes, context)?.map(|poly| poly.iter().map(|term| ring.lift(term)).collect())
        });
        resultant::resultant(modulus, &monic, &factor, context)
    }

    fn exact_term(&self, ring: &Digits, modes: (Modes, Modes), context: Context) -> Result<Numeral> {
        /// The ladder of a count with fewer bits takes only short numbers, with which num-bigint is faster.
        const SHORT_COUNT_BITS: f64 = 20_000.0;
        let context = context.one_of(2);
        let [monic, mut factor] = if self.instance.exact_bits() < SHORT_COUNT_BITS {
            self.polynomials(&Integers::EXACT, modes, context)?.map(|poly| ring.embed_all(&poly))
        } else {
            self.polynomials(ring, modes, context)?
        };
        let product = match monic.len() - 1 {
            0 => ring.number(1),
            1 => factor.pop().unwrap_or_default(),
            _ => norm::at_modes(ring, &factor, modes.0.angles(self.width), self.instance.exact_bits() + 1.0, context)?,
        };
        Ok(product)
    }
}

/// The instance must have no modulus.
impl InAnyBase for Algebraic {
    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral> {
        let each = context.one_of(self.formula.terms.len());
        let terms = self.formula.terms.iter().map(|&modes| self.exact_term(ring, modes, each));
        let sum = terms.reduce(|sum, term| Ok(ring.add(&sum?, &term?))).expect("a formula has a term")?;
        let product = match self.formula.doubling {
            ..0 => ring.half(&sum),
            0 => sum,
            1.. => ring.add(&sum, &sum),
        };
        Ok(match self.odd_line() {
            Some(factor) => ring.mul(&product, &ring.embed(&factor)),
            None => product,
        })
    }
}
