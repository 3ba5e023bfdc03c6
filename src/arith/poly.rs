//! Polynomials over scalars, as slices with the constant term first.

use num_bigint::BigUint;

use super::ntt::Convolution;
use super::{Batch, Digits, Ring, Scalars, Semiring, SumOfProducts, Words, multiply_add_work};
use crate::runtime::{Context, Work, work};

pub(crate) type Poly<R> = Vec<<R as Semiring>::Elem>;

/// Multiplies by one fixed polynomial. It takes the other factor, and how many coefficients are wanted at most.
pub(crate) type Multiplier<'a, T> = Box<dyn Fn(&[T], usize, Context) -> Vec<T> + Sync + 'a>;

/// The first `limit` coefficients of the product, or all if there are fewer.
pub(crate) fn product<R: Semiring>(ring: &R, a: &[R::Elem], b: &[R::Elem], limit: usize) -> Poly<R> {
    ring.convolve(a, b, limit, Context::alone())
}

/// The work of [`product`] for two polynomials of this length whose exact terms have `bits`.
pub(crate) fn product_work(modulus: Option<&BigUint>, length: f64, bits: f64) -> Work {
    sums_work(modulus, length, bits, Batch::ONE_PRODUCT)
}

/// The work of [`sums`] for polynomials of this length whose exact terms have `bits`.
pub(crate) fn sums_work(modulus: Option<&BigUint>, length: f64, bits: f64, batch: Batch) -> Work {
    let term = multiply_add_work(modulus, bits);
    let (transformed, finishing) = match modulus.and_then(Words::holding) {
        Some(words) => {
            /// The transform never pays for fewer products, so its primes need not be looked up.
            const FEWEST_PRODUCTS: f64 = 1000.0;
            let may_pay = batch.pairs * length * length >= FEWEST_PRODUCTS;
            let primes = if may_pay { words.transform_primes(2.0 * length, batch.pairs / batch.sums) } else { 1 };
            (Convolution::work(2.0 * length, primes, batch), 3.0 * term)
        }
        None => {
            let held = modulus.map_or(bits, |modulus| bits.min(modulus.bits() as f64));
            // Each coefficient is converted, and divided by the modulus if there is one.
            let division = if modulus.is_some() { 3.0 * term } else { Work::NONE };
            let finishing = 2.0 * work::ALLOCATION + held / 16.0 * work::LIMB_PASS + division;
            (Digits::transform_work(2.0 * length * (2.0 * held + 3.0 * Digits::BITS), batch), finishing)
        }
    };
    transformed.min(batch.pairs * length * length * term) + batch.sums * 2.0 * length * finishing
}

pub(super) fn length_of_product<T>(a: &[T], b: &[T]) -> usize {
    if a.is_empty() || b.is_empty() { 0 } else { a.len() + b.len() - 1 }
}

/// How many coefficients a sum of products of polynomials has, zeros at its end included.
pub(super) fn length_of_sum<T>(factors: &[&[T]], sum: SumOfProducts) -> usize {
    sum.pairs().map(|[left, right]| length_of_product(factors[left], factors[right])).max().unwrap_or(0)
}

/// Coefficient `index` of the product.
#[inline]
fn product_coefficient<R: Semiring>(ring: &R, a: &[R::Elem], b: &[R::Elem], index: usize) -> R::Elem {
    let start = (index + 1).saturating_sub(b.len()).min(a.len());
    let end = (index + 1).min(a.len());
    ring.dot(a[start..end].iter().zip(b[..index + 1 - start].iter().rev()))
}

/// The first `limit` coefficients of each sum of products of polynomials: by the transform where that pays, and
/// otherwise coefficient by coefficient.
pub(crate) fn sums<R: Scalars>(
    ring: &R,
    factors: &[&[R::Elem]],
    sums: &[SumOfProducts],
    limit: usize,
    context: Context,
) -> Vec<Poly<R>> {
    let factors: Vec<_> = factors.iter().map(|factor| &factor[..factor.len().min(limit)]).collect();
    let one_sum = |sum: SumOfProducts| {
        let mut total = Vec::new();
        for [a, b] in sum.pairs().map(|pair| pair.map(|factor| factors[factor])) {
            let product = long_multiplication(ring, a, b, limit, context);
            total = if total.is_empty() { product } else { zip_with(ring, &total, &product, R::add) };
        }
        total
    };
    let transformed = ring.transformed_sums(&factors, sums, limit, context);
    transformed.unwrap_or_else(|| sums.iter().copied().map(one_sum).collect())
}

fn long_multiplication<R: Semiring>(ring: &R, a: &[R::Elem], b: &[R::Elem], limit: usize, context: Context) -> Poly<R> {
    let length = length_of_product(a, b).min(limit);
    let coefficient = |index| product_coefficient(ring, a, b, index);
    match a.first().into_iter().chain(b.first()).any(|element| ring.is_long(element)) {
        true => context.map(length, coefficient),
        false => (0..length).map(coefficient).collect(),
    }
}

/// [`Semiring::convolve`] for scalars.
pub(super) fn scalar_convolution<R: Scalars>(
    ring: &R,
    a: &[R::Elem],
    b: &[R::Elem],
    limit: usize,
    context: Context,
) -> Poly<R> {
    let distinct = if std::ptr::eq(a, b) { 1 } else { 2 };
    let factors = [a, b].map(|factor| &factor[..factor.len().min(limit)]);
    match ring.transformed_sums(&factors[..distinct], &[SumOfProducts::single(0, distinct - 1)], limit, context) {
        Some(mut products) => products.swap_remove(0),
        None => long_multiplication(ring, a, b, limit, context),
    }
}

/// [`Semiring::convolve`] with each coefficient as a factor of its own.
pub(super) fn convolution_by_sums<R: Semiring + ?Sized>(
    ring: &R,
    a: &[R::Elem],
    b: &[R::Elem],
    limit: usize,
    context: Context,
) -> Poly<R> {
    let is_square = std::ptr::eq(a, b);
    let (a, b) = (&a[..a.len().min(limit)], &b[..b.len().min(limit)]);
    let factors: Vec<_> = a.iter().chain(if is_square { &[] } else { b }).collect();
    let left = 0..a.len();
    let right = factors.len() - b.len()..factors.len();
    let degrees = 0..length_of_product(a, b).min(limit);
    let sums: Vec<_> = degrees.map(|degree| SumOfProducts::coefficient(&left, &right, degree)).collect();
    ring.sums(&factors, &sums, context)
}

/// [`Semiring::sums`] for scalars, which are polynomials of one coefficient.
pub(super) fn scalar_sums<R: Scalars>(
    ring: &R,
    factors: &[&R::Elem],
    sums: &[SumOfProducts],
    context: Context,
) -> Vec<R::Elem> {
    let polynomials: Vec<_> = factors.iter().map(|&factor| std::slice::from_ref(factor)).collect();
    match ring.transformed_sums(&polynomials, sums, 1, context) {
        Some(results) => results.into_iter().map(|mut result| result.pop().unwrap_or_else(|| ring.number(0))).collect(),
        None => separate_sums(ring, factors, sums, context),
    }
}

/// [`Semiring::sums`], with nothing shared between them.
pub(super) fn separate_sums<R: Semiring + ?Sized>(
    ring: &R,
    factors: &[&R::Elem],
    sums: &[SumOfProducts],
    context: Context,
) -> Vec<R::Elem> {
    let context = context.parallel_if(factors.iter().any(|factor| ring.is_long(factor)));
    context.map(sums.len(), |index| ring.dot(sums[index].pairs().map(|[left, right]| (factors[left], factors[right]))))
}

/// Applies `f` to the coefficients of each degree, with zeros after the shorter polynomial.
pub(crate) fn zip_with<R: Semiring>(
    ring: &R,
    a: &[R::Elem],
    b: &[R::Elem],
    f: impl Fn(&R, &R::Elem, &R::Elem) -> R::Elem,
) -> Poly<R> {
    let zero = ring.number(0);
    let shared = a.len().min(b.len());
    let both = a.iter().zip(b).map(|(a, b)| f(ring, a, b));
    let only_a = a[shared..].iter().map(|a| f(ring, a, &zero));
    both.chain(only_a).chain(b[shared..].iter().map(|b| f(ring, &zero, b))).collect()
}

/// The value at a point, by Horner's rule.
pub(crate) fn value_at<R: Semiring>(ring: &R, poly: &[R::Elem], point: &R::Elem) -> R::Elem {
    poly.iter().rev().fold(ring.number(0), |higher, coefficient| ring.add(&ring.mul(&higher, point), coefficient))
}

pub(crate) fn trim<R: Semiring>(ring: &R, poly: &mut Poly<R>) {
    let zero = ring.number(0);
    poly.truncate(poly.iter().rposition(|term| *term != zero).map_or(0, |last| last + 1));
}

/// 1 / series up to `length` terms, by Newton's iteration. The constant term must be 1.
pub(crate) fn reciprocal<R: Ring>(ring: &R, series: &[R::Elem], length: usize) -> Poly<R> {
    let mut inverse = vec![ring.number(1)];
    while inverse.len() < length {
        let known = inverse.len();
        let wanted = length.min(2 * inverse.len());
        let near_one = product(ring, series, &inverse, wanted);
        let excess = near_one.get(known..).unwrap_or_default();
        let correction = product(ring, excess, &inverse, wanted - known);
        inverse.extend(correction.iter().map(|term| ring.neg(term)));
        inverse.resize(wanted, ring.number(0));
    }
    inverse
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::arith::{Base, Digits, Integers, Words};

    fn assert_products_agree<R: Scalars>(ring: &R, a: &[BigInt], b: &[BigInt]) {
        let (a, b, context) = (ring.embed_all(a), ring.embed_all(b), Context::for_tests());
        let lifted = |poly: Poly<R>| Vec::from_iter(poly.iter().map(|coefficient| ring.lift(coefficient)));
        for (a, b) in [(&a, &b), (&a, &a)] {
            let slow = lifted(long_multiplication(ring, a, b, usize::MAX, context));
            assert_eq!(lifted(ring.convolve(a, b, usize::MAX, context)), slow);
            assert_eq!(lifted(ring.multiplier(b.clone())(a, a.len(), context)), slow[..a.len()]);
        }
    }

    #[test]
    fn products_of_words_match_long_multiplication() {
        let mut random = fastrand::Rng::with_seed(2);
        // Each size of modulus has a length at which it needs one more prime.
        let moduli =
            [1u128, 2, 1 << 20, 998_244_353, 1_000_000_007, 1 << 44, (1 << 49) - 1, 1 << 49, (1 << 64) - 1, 1 << 64];
        for (modulus, length) in moduli.into_iter().flat_map(|m| [1, 3, 40, 127, 129, 255, 257, 700].map(|n| (m, n))) {
            let ring = Words::holding(&modulus.into()).unwrap();
            let any: Vec<_> = (0..length + 31).map(|_| random.u64(..).into()).collect();
            let largest = vec![BigInt::from(-1); length];
            assert_products_agree(&ring, &largest, &any);
            assert_products_agree(&ring, &any[..length], &largest);
        }
    }

    #[test]
    fn products_of_integers_match_long_multiplication() {
        let mut random = fastrand::Rng::with_seed(3);
        for (length, shift) in [(100, 0), (100, 29), (100, 100), (2, 20_000), (9, 3000), (100, 2000)] {
            let mut poly = |length| -> Vec<BigInt> {
                let mut term = || [0, 1, -1, i32::MIN, random.i32(..)][random.usize(..5)];
                (0..length).map(|_| (BigInt::from(term()) << shift) - 1).collect()
            };
            let (a, b) = (poly(length), poly(length + 3));
            assert_products_agree(&Integers::EXACT, &a, &b);
            assert_products_agree(&Integers::new(Some(&BigUint::from(3u32).pow(2500))), &a, &b);
            assert_products_agree(&Digits::new(Base::Decimal, Context::for_tests()), &a, &b);
        }
    }
}
