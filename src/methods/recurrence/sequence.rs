//! A sequence given by a linear recurrence, and its far terms, by Fiduccia's method: modulo the recurrence's
//! polynomial, x^n is the combination of the first terms that gives term n. Each bit of n takes one product modulo that
//! polynomial, and the memory is that of a few such products.

use num_bigint::{BigInt, BigUint};

use crate::arith::{
    Batch, Digits, Integers, Quotient, Ring, Scalars, Semiring, SumOfProducts, graeffe, poly, quotient, with_scalars,
};
use crate::model::{Instance, Selection};
use crate::problem::{Result, Span};
use crate::runtime::{Context, Cost, Work, work};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sequence<T = BigInt> {
    /// The characteristic polynomial, constant first: Σ monic(i)·a(n + i) = 0 for every n.
    pub monic: Vec<T>,
    /// As many first terms as its degree.
    pub initial: Vec<T>,
}

/// The counting polynomials of a strip. Its terms and its recurrence's coefficients are polynomials in x.
pub(crate) type GradedSequence = Sequence<Vec<BigInt>>;

/// A way to find a power of x modulo a recurrence's polynomial. A count takes the first, and its check the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Jump {
    Fiduccia,
    BostanMori,
}

/// Up to this order, [`Sequence::term`] replaces its last squaring of long elements by a quadratic form, which is
/// faster.
const MOST_ORDER_OF_A_FORM: usize = 256;

impl Sequence {
    pub fn embed<R: Scalars>(&self, ring: &R) -> Sequence<R::Elem> {
        self.map(|number| ring.embed(number))
    }

    /// The same sequence with each number as a constant polynomial.
    pub fn as_constants(&self) -> GradedSequence {
        self.map(|number| vec![number.clone()])
    }

    /// The values of a polynomial of degree below n, from its first n. They obey the recurrence (x − 1)^n,
    /// whose coefficients are only kept modulo the modulus.
    pub fn of_polynomial(initial: Vec<BigInt>, modulus: Option<&BigUint>) -> Self {
        let order = initial.len();
        let ring = Integers::new(modulus);
        let mut binomial = BigInt::from(if order.is_multiple_of(2) { 1 } else { -1 });
        let mut monic = Vec::new();
        for degree in 0..=order {
            monic.push(ring.embed(&binomial));
            binomial = -binomial * (order - degree) / (degree + 1);
        }
        Self { monic, initial }
    }

    /// Whether a root of the recurrence lies outside the unit circle, as far as a few squarings show.
    pub fn grows_exponentially(&self) -> bool {
        // Graeffe's step squares the roots. If all lie within the circle, no coefficient ever passes 2^order.
        const SQUARINGS: usize = 12;
        let mut monic = self.monic.clone();
        for _ in 0..SQUARINGS {
            if monic.iter().any(|coefficient| coefficient.bits() > monic.len() as u64) {
                return true;
            }
            let negated =
                |(degree, term): (usize, &BigInt)| if degree.is_multiple_of(2) { term.clone() } else { -term };
            let reflected: Vec<_> = monic.iter().enumerate().map(negated).collect();
            monic = poly::product(&Integers::EXACT, &monic, &reflected, usize::MAX).into_iter().step_by(2).collect();
        }
        false
    }

    /// The sum of the terms with these indices. Each is also multiplied by the `filler` once for each index after it.
    pub fn sum_of_terms(
        &self,
        indices: &Span,
        filler: &BigInt,
        modulus: Option<&BigUint>,
        context: Context,
    ) -> Result<BigInt> {
        with_scalars!(modulus, |ring| {
            let Sequence { monic, initial } = self.embed(ring);
            let combination = Quotient::new(ring, &monic).sum_of_powers(indices, &ring.embed(filler), context)?;
            Ok(ring.lift(&ring.inner_product(&combination, &initial, context)))
        })
    }
}

impl GradedSequence {
    /// The sequence of the constant terms.
    pub fn at_zero(self) -> Sequence {
        let constants =
            |polynomials: Vec<Vec<BigInt>>| polynomials.into_iter().map(|mut terms| terms.swap_remove(0)).collect();
        Sequence { monic: constants(self.monic), initial: constants(self.initial) }
    }
}

impl<T: Clone> Sequence<T> {
    pub fn map<U>(&self, f: impl Fn(&T) -> U) -> Sequence<U> {
        Sequence { monic: self.monic.iter().map(&f).collect(), initial: self.initial.iter().map(&f).collect() }
    }

    /// The first `count` terms.
    pub fn terms<R: Ring<Elem = T>>(&self, ring: &R, count: usize) -> Vec<T> {
        let mut terms = self.initial.clone();
        for start in 0..count.saturating_sub(terms.len()) {
            terms.push(ring.neg(&ring.dot(terms[start..].iter().zip(&self.monic))));
        }
        terms.truncate(count);
        terms
    }

    pub(super) fn term_by<R: Ring<Elem = T>>(
        &self,
        jump: Jump,
        ring: &R,
        index: &BigUint,
        context: Context,
    ) -> Result<T> {
        match jump {
            Jump::Fiduccia => self.term(ring, index, context),
            Jump::BostanMori => {
                Ok(ring.dot(graeffe::power_of_x(ring, &self.monic, index, context)?.iter().zip(&self.initial)))
            }
        }
    }

    pub fn term<R: Ring<Elem = T>>(&self, ring: &R, index: &BigUint, context: Context) -> Result<T> {
        let quotient = Quotient::new(ring, &self.monic);
        let order = self.initial.len();
        let half = quotient.power_of_x(&(index >> 1), context.one_of(2))?;
        let is_odd = index.bit(0);
        let [left, right] = if order <= MOST_ORDER_OF_A_FORM && half.iter().any(|element| ring.is_long(element)) {
            // The last squaring would cost most. With x^(n/2) = Σ r(i)·x^i, the term is Σ r(i)·r(j)·a(i + j + n mod 2).
            let terms = self.terms(ring, 2 * order);
            let factors: Vec<_> = half.iter().chain(&terms[usize::from(is_odd)..]).collect();
            let rows: Vec<_> = (0..half.len()).map(|i| SumOfProducts::inner(0, half.len() + i, half.len())).collect();
            [ring.sums(&factors, &rows, context), half]
        } else {
            let square = quotient.product(&half, &half, context);
            [if is_odd { quotient.times_x(square, context) } else { square }, self.initial.clone()]
        };
        context.one_of(4).done()?;
        let term = ring.inner_product(&left, &right, context);
        context.one_of(4).done().map(|()| term)
    }
}

/// The sizes that decide what a far term costs.
#[derive(Clone, Copy)]
pub(crate) struct FarTerm<'a> {
    pub modulus: Option<&'a BigUint>,
    pub order: f64,
    pub index: &'a BigUint,
    /// The length of the exact term, or of its largest coefficient.
    pub bits: f64,
    /// The length of the recurrence's largest exact coefficient.
    pub monic_bits: f64,
    pub threads: usize,
}

impl FarTerm<'_> {
    /// The squarings whose results reach the order.
    fn doublings(&self) -> f64 {
        (self.index.bits() as f64 - self.order.log2()).max(0.0)
    }

    /// The work of one product modulo the recurrence, whose factors are about x^(`share`·index).
    pub fn product_work(&self, share: f64) -> Work {
        quotient::product_work(self.modulus, self.order, self.bits * share, self.monic_bits)
    }

    /// The work of x^(`share`·index) modulo the recurrence.
    pub fn power_work(&self, share: f64) -> Work {
        let doublings = self.doublings();
        match self.modulus {
            Some(_) => 0.8 * doublings * self.product_work(1.0),
            // Each squaring takes half the time of the next, down to that of short numbers.
            None => {
                let long = doublings.min(1.6) * self.product_work(share / 2.0) / self.threads as f64;
                long + doublings * Self { bits: Digits::BITS, ..*self }.product_work(1.0)
            }
        }
    }

    /// What Bostan and Mori's method holds beyond Fiduccia's, for an instance with a modulus: a polynomial for each
    /// bit.
    pub fn memory_of_bostan_mori(&self, instance: &Instance) -> Cost {
        let length = if instance.selection == Selection::Total { 1.0 } else { instance.most_counted_pieces() + 1.0 };
        let modulus_bits = self.modulus.map_or(0, BigUint::bits);
        let residue_bytes = if modulus_bits <= u64::BITS.into() { 8.0 } else { 64.0 + modulus_bits as f64 / 8.0 };
        Cost::of_memory(self.index.bits() as f64 * (self.order + 4.0) * length * residue_bytes)
    }

    /// The inner sums of the quadratic form in [`Sequence::term`].
    fn quadratic_form(&self) -> Batch {
        Batch { factors: 3.0 * self.order, sums: self.order, pairs: self.order * self.order }
    }

    /// The cost of [`Sequence::term`] in numbers.
    pub fn cost(&self) -> Cost {
        let (order, bits) = (self.order, self.bits);
        if let Some(modulus) = self.modulus {
            let bytes = order * (400.0 + 12.0 * modulus.bits() as f64);
            return Cost { work: self.power_work(1.0) + 2.0 * order * work::ALLOCATION, bytes };
        }
        let last_step = if order <= MOST_ORDER_OF_A_FORM as f64 {
            Digits::sums_work([bits / 2.0, 2.0 * self.monic_bits], self.quadratic_form())
                + Digits::sums_work([bits / 2.0; 2], Batch::inner_product(order))
        } else {
            self.product_work(0.5)
        };
        // A squaring of many coefficients lays them end to end, which takes more memory. The factors allow for a
        // transform whose length has just doubled. `dominoes 12x410000`, of order 64, then takes 1.06 bytes for each
        // bit, and `dominoes 14x88000`, of order 128, takes 1.65.
        let bytes_per_bit = match order {
            _ if order < Digits::FEW_COEFFICIENTS as f64 => 1.2,
            _ if order <= MOST_ORDER_OF_A_FORM as f64 => 1.8,
            _ => 4.0,
        };
        let bytes = (order + 2.0) * (bytes_per_bit * (bits + 4.0 * self.monic_bits) + 400.0);
        Cost { work: self.power_work(0.5) + last_step / self.threads as f64, bytes }
    }

    /// The cost of [`Sequence::sum_of_terms`], whose last index is this one.
    pub fn sum_cost(&self) -> Cost {
        let held_bits = self.modulus.map_or(self.bits + self.monic_bits, |modulus| modulus.bits() as f64);
        let bytes = (self.order + 2.0) * (1200.0 + 16.0 * held_bits);
        Cost { work: 3.0 * self.power_work(1.0) + self.product_work(0.5) + work::SETUP, bytes }
    }

    /// The same as [`Self::cost`] in polynomials. The term has this degree, and is cut off after `length` coefficients.
    /// Those of the recurrence have up to `monic_length`.
    pub fn graded_cost(&self, degree: f64, length: f64, monic_length: f64) -> Cost {
        let order = self.order;
        let kept = length.min(degree + 1.0);
        let sums = |length: f64, batch| poly::sums_work(self.modulus, length, self.bits * length / kept, batch);
        // A square, and Barrett's two products.
        let squaring = Batch { factors: 5.0 * order, sums: 4.0 * order, pairs: 1.5 * order * order };
        let length_at = |share: f64| (degree * share + monic_length).min(kept);
        // Polynomials double in length until they are cut off, so the squarings before that add up to one more.
        let at_full_length = (degree / kept / 4.0).log2().clamp(0.0, self.doublings());
        let squarings = (at_full_length + self.doublings().min(2.0)) * sums(length_at(0.25), squaring);
        let last_step =
            sums(length_at(0.25), self.quadratic_form()) + sums(length_at(0.5), Batch::inner_product(order));
        let setup = sums(monic_length.min(kept), squaring) * order.log2().max(1.0);

        let held_bits = self.modulus.map_or(self.bits, |modulus| modulus.bits() as f64);
        let coefficient_bytes =
            if held_bits <= 64.0 && self.modulus.is_some() { 200.0 } else { 1500.0 + 4.0 * held_bits };
        let bytes = (order + 2.0) * (length_at(0.5) + monic_length.min(kept) + 64.0) * 2.0 * coefficient_bytes;
        Cost { work: setup + (squarings + last_step) / self.threads as f64, bytes }
    }
}
