//! Huge integers in base 2^60 or 10^18. The base only changes the carries, so a count that is computed in decimal is
//! printed with no conversion. A product takes time n·log n, by the number-theoretic transform.
//!
//! Digits are signed, so a number can be written in several ways. That leaves no chain of carries from one digit to the
//! next, so every pass over the digits can be shared among threads.

mod convert;
mod linear;
mod numeral;
#[cfg(test)]
mod tests;

use linear::Scratch;
pub(crate) use numeral::Numeral;

use num_bigint::BigInt;
use num_traits::Signed;

use super::ntt::{Convolution, Operand};
use super::poly::{self, Poly};
use super::products::Workload;
use super::{Batch, Ring, Scalars, Semiring, SumOfProducts};
use crate::runtime::{Context, Isa, Work, work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(crate) enum Base {
    Binary = 1 << 60,
    Decimal = 1_000_000_000_000_000_000,
}

/// The ring of the integers, as numerals of one base.
#[derive(Clone, Copy)]
pub(crate) struct Digits<'a> {
    base: Base,
    isa: Isa,
    context: Context<'a>,
    /// The most products of digits that a convolution may sum for one term. Only tests lower it.
    most_products: usize,
}

impl<'a> Digits<'a> {
    /// The bits that a digit holds at least: log2 of the smaller base, rounded down.
    pub const BITS: f64 = 59.79;
    /// A product with a factor of fewer digits is taken by long multiplication.
    const SHORT: usize = 64;
    /// A number of this many digits is worth a thread, and a transform of its own if it has many products.
    pub const LONG: usize = 24;
    /// Up to this many long coefficients are faster with a transform each than laid end to end.
    pub const FEW_COEFFICIENTS: usize = 96;
    /// Digits are at most 0.57·2^60, so a sum of this many products is below 2^144.9, which three primes can find.
    const MOST_PRODUCTS: usize = 90_000_000;
    const TERM_BITS: f64 = 144.9;

    pub fn new(base: Base, context: Context<'a>) -> Self {
        Self { base, isa: Isa::best(), context, most_products: Self::MOST_PRODUCTS }
    }

    fn radix(&self) -> i64 {
        self.base as i64
    }

    /// The most digits that a number of this many bits can have.
    pub fn length_for(bits: u64) -> usize {
        if bits == 0 { 0 } else { ((bits + 1) as f64 / Self::BITS) as usize + 1 }
    }

    /// The work of [`Self::by_transform`], for results of this many bits.
    pub fn transform_work(bits: f64, batch: Batch) -> Work {
        let digits = bits / Self::BITS;
        let carrying = batch.sums * digits * 2.0 * work::LIMB_PASS;
        Convolution::work(digits, Convolution::primes_for(Self::TERM_BITS), batch) + carrying
    }

    /// The work of a batch whose factors have these two sizes in bits, by the transform or by long multiplication.
    pub fn sums_work([left, right]: [f64; 2], batch: Batch) -> Work {
        let digit_products = (left / Self::BITS).ceil() * (right / Self::BITS).ceil();
        let one_pair = 2.0 * work::STEP + digit_products * work::WORD_PRODUCT;
        let one_sum = 2.0 * work::ALLOCATION + (left + right) / Self::BITS * work::LIMB_PASS;
        (batch.pairs * one_pair + batch.sums * one_sum).min(Self::transform_work(left + right, batch))
    }

    /// Whether [`Self::by_transform`] beats long multiplication. `width` gives the digits of a polynomial's longest
    /// coefficient.
    pub(super) fn transform_pays<T>(factors: &[&[T]], width: impl Fn(&[T]) -> usize, sums: &[SumOfProducts]) -> bool {
        /// Apart from its digits, a product of two coefficients takes about as long as this many of two digits.
        const PRODUCT_CALL: f64 = 30.0;
        let widths: Vec<_> = factors.iter().map(|factor| width(factor)).collect();
        let lengths: Vec<_> = factors.iter().map(|factor| factor.len()).collect();
        let digits: Vec<_> = lengths.iter().zip(&widths).map(|(length, width)| length * width).collect();
        let by_coefficient = Workload::new(&lengths, sums);
        let by_digit = Workload::new(&digits, sums);
        let workload = Workload {
            length: by_coefficient.length * Workload::new(&widths, sums).length,
            word_products: by_digit.word_products + by_coefficient.word_products * PRODUCT_CALL,
            ..by_digit
        };
        workload.transform_pays(Convolution::primes_for(Self::TERM_BITS), 0.0)
    }

    /// The first `limit` coefficients of each sum of products of polynomials, by Kronecker substitution: a polynomial's
    /// coefficients are laid end to end, with room between them for those of the products. The result is `None` if the
    /// transform cannot take so much at once.
    pub(super) fn by_transform(
        &self,
        factors: &[&[Numeral]],
        sums: &[SumOfProducts],
        limit: usize,
    ) -> Option<Vec<Poly<Self>>> {
        let widths: Vec<_> = factors.iter().map(|factor| widest(factor)).collect();
        let pairs = || sums.iter().flat_map(|sum| sum.pairs());
        let stride = pairs().map(|[left, right]| widths[left] + widths[right]).max()? + 1;
        let lengths: Vec<_> = sums.iter().map(|&sum| poly::length_of_sum(factors, sum)).collect();
        let products =
            |[left, right]: [usize; 2]| widths[left].min(widths[right]) * factors[left].len().min(factors[right].len());
        if sums.iter().any(|sum| sum.pairs().map(products).sum::<usize>() > self.most_products) {
            return None;
        }
        let longest = lengths.iter().copied().chain(factors.iter().map(|factor| factor.len())).max()?;
        let terms = (longest * stride).max(widths.iter().copied().max()?);
        let convolution = Convolution::exact(terms, Self::TERM_BITS, self.isa)?;

        let laid_out = self.context.map(factors.len(), |index| end_to_end(factors[index], stride));
        let inputs: Vec<_> = laid_out.iter().map(|digits| Operand::Signed(digits)).collect();
        Some(convolution.sums(&inputs, sums, self.context, |index, terms, context| {
            let length = lengths[index].min(limit);
            let whole = Numeral::written(length * stride, |digits| terms.write_digits(self.radix(), digits, context));
            let mut coefficients = if length == 1 { vec![whole] } else { whole.parts(stride) };
            coefficients.resize(length, Numeral::default());
            coefficients
        }))
    }

    /// Half of an even number. Its product with half the base is a multiple of the base, and so ends in the digit 0.
    /// Dropping that digit divides by the base.
    pub fn half(&self, even: &Numeral) -> Numeral {
        let scaled = self.shifted_sum(&[(self.radix() / 2, even, 0)]);
        Numeral::copied(scaled.get(1..).unwrap_or_default())
    }

    /// A product that is too long for one transform is split in two.
    fn long_product(&self, a: &Numeral, b: &Numeral) -> Numeral {
        let factors = [std::slice::from_ref(a), std::slice::from_ref(b)];
        let distinct = if std::ptr::eq(a, b) { 1 } else { 2 };
        if let Some(mut products) =
            self.by_transform(&factors[..distinct], &[SumOfProducts::single(0, distinct - 1)], 1)
        {
            return products.swap_remove(0).swap_remove(0);
        }
        let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
        let places = long.len() / 2;
        let [low, high] = <[_; 2]>::from(long.split_at(places)).map(|half| self.mul(&Numeral::copied(half), short));
        self.shifted_sum(&[(1, &low, 0), (1, &high, places)])
    }
}

fn widest(coefficients: &[Numeral]) -> usize {
    coefficients.iter().map(|numeral| numeral.len()).max().unwrap_or(0)
}

fn end_to_end(coefficients: &[Numeral], stride: usize) -> std::borrow::Cow<'_, [i64]> {
    if let [only] = coefficients {
        return only[..].into();
    }
    let mut digits = Vec::with_capacity(coefficients.len() * stride);
    for (index, coefficient) in coefficients.iter().enumerate() {
        digits.resize(index * stride, 0);
        digits.extend_from_slice(coefficient);
    }
    digits.into()
}

impl Semiring for Digits<'_> {
    type Elem = Numeral;

    fn number(&self, value: u64) -> Numeral {
        let radix = self.radix() as u64;
        self.balanced(vec![(value % radix) as i64, (value / radix) as i64])
    }

    fn add(&self, a: &Numeral, b: &Numeral) -> Numeral {
        match [a, b] {
            [zero, other] | [other, zero] if zero.is_empty() => other.clone(),
            _ => self.shifted_sum(&[(1, a, 0), (1, b, 0)]),
        }
    }

    fn mul(&self, a: &Numeral, b: &Numeral) -> Numeral {
        self.dot([(a, b)].into_iter())
    }

    /// All products that have a short factor are summed in one pass.
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Numeral, &'a Numeral)>) -> Numeral {
        let mut terms = Scratch::new();
        let mut long_products = Vec::new();
        for (a, b) in pairs {
            let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
            if short.len() < Self::SHORT {
                terms.extend(short.iter().enumerate().map(|(places, &digit)| (digit, long, places)));
            } else {
                long_products.push(self.long_product(a, b));
            }
        }
        if terms.is_empty() && long_products.len() == 1 {
            return long_products.swap_remove(0);
        }
        if long_products.is_empty() {
            return self.shifted_sum(&terms);
        }
        let long_terms = long_products.iter().map(|product| (1, product, 0));
        self.shifted_sum(&Vec::from_iter(terms.iter().copied().chain(long_terms)))
    }

    fn sums(&self, factors: &[&Numeral], sums: &[SumOfProducts], context: Context) -> Vec<Numeral> {
        poly::scalar_sums(self, factors, sums, context)
    }

    fn convolve(&self, a: &[Numeral], b: &[Numeral], limit: usize, context: Context) -> Poly<Self> {
        match a.len().min(b.len()) <= Self::FEW_COEFFICIENTS && widest(a).max(widest(b)) >= Self::LONG {
            true => poly::convolution_by_sums(self, a, b, limit, context),
            false => poly::scalar_convolution(self, a, b, limit, context),
        }
    }

    fn is_long(&self, element: &Numeral) -> bool {
        element.len() >= Self::LONG
    }

    fn grows(&self) -> bool {
        true
    }
}

impl Ring for Digits<'_> {
    fn sub(&self, a: &Numeral, b: &Numeral) -> Numeral {
        if b.is_empty() { a.clone() } else { self.shifted_sum(&[(1, a, 0), (-1, b, 0)]) }
    }
}

impl Scalars for Digits<'_> {
    fn embed(&self, value: &BigInt) -> Numeral {
        let numeral = self.embed_magnitude(value.magnitude());
        if value.is_negative() { self.neg(&numeral) } else { numeral }
    }

    fn lift(&self, a: &Numeral) -> BigInt {
        match self.base {
            Base::Binary => self.packed(a),
            Base::Decimal => {
                let binary = self.in_base(Base::Binary);
                binary.packed(&binary.converted(a.clone(), Base::Decimal))
            }
        }
    }

    fn try_inverse(&self, _: &Numeral) -> Option<Numeral> {
        None
    }

    fn transformed_sums(
        &self,
        factors: &[&[Numeral]],
        sums: &[SumOfProducts],
        limit: usize,
        context: Context,
    ) -> Option<Vec<Poly<Self>>> {
        if !Self::transform_pays(factors, widest, sums) {
            return None;
        }
        Digits { context: self.context.with_threads(context.threads()), ..*self }.by_transform(factors, sums, limit)
    }
}
