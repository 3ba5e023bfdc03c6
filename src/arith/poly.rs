//! Polynomials over scalars, as slices with the constant term first.

use num_bigint::{BigInt, BigUint, Sign};

use super::{Ring, Scalars, Semiring, huge, multiply_add_seconds};
use crate::context::Context;
use crate::machine::rates;

pub(crate) type Poly<R> = Vec<<R as Semiring>::Elem>;

/// Coefficient `index` of the product.
#[inline]
pub(crate) fn product_coefficient<R: Semiring>(ring: &R, a: &[R::Elem], b: &[R::Elem], index: usize) -> R::Elem {
    let start = (index + 1).saturating_sub(b.len()).min(a.len());
    let end = (index + 1).min(a.len());
    ring.dot(a[start..end].iter().zip(b[..index + 1 - start].iter().rev()))
}

/// The first `limit` coefficients of the product, or all if there are fewer.
pub(crate) fn product<R: Scalars>(ring: &R, a: &[R::Elem], b: &[R::Elem], limit: usize) -> Poly<R> {
    let (a, b) = (&a[..a.len().min(limit)], &b[..b.len().min(limit)]);
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    let length = limit.min(a.len() + b.len() - 1);
    let (a_bits, b_bits, shorter) = (widest::<R>(a), widest::<R>(b), a.len().min(b.len()));
    let packing_pays = match a_bits.min(b_bits) {
        0..=64 => shorter >= 96,
        65..=4096 => shorter >= 8,
        _ => shorter >= 3,
    };
    if packing_pays {
        packed_product(ring, a, b, length, slot_bits(a_bits + b_bits, shorter))
    } else {
        (0..length).map(|index| product_coefficient(ring, a, b, index)).collect()
    }
}

/// The square. A large exact one takes two threads, by Harvey's substitution at 2^s and −2^s: the sum and
/// the difference of those two squares hold the even and the odd coefficients, in slots of 2s bits.
pub(crate) fn square<R: Scalars>(ring: &R, a: &[R::Elem], context: Context) -> Poly<R> {
    const LARGE_BITS: u64 = 1 << 17;
    let bits = widest::<R>(a);
    if !ring.grows() || context.threads() == 1 || a.len() < 3 || bits * (a.len() as u64) < LARGE_BITS {
        return product(ring, a, a, usize::MAX);
    }
    let s = slot_bits(2 * bits, a.len()).div_ceil(2);
    let [even, odd] = [0, 1].map(|parity| {
        let (limbs, negative) = pack::<R>(a[parity..].iter().step_by(2), 2 * s);
        BigInt::from_biguint(if negative { Sign::Minus } else { Sign::Plus }, huge::from_limbs(&limbs)) << (parity * s)
    });
    let squared = |value: BigInt| BigInt::from(huge::product(value.magnitude(), value.magnitude()));
    let (plus, minus) = context.join(|| squared(&even + &odd), || squared(&even - &odd));
    let read = |value: BigInt, length| {
        let (sign, limbs) = value.to_u64_digits();
        unpack(ring, &limbs, sign == Sign::Minus, length, 2 * s)
    };
    let (even, odd) =
        context.join(|| read((&plus + &minus) >> 1, a.len()), || read((&plus - &minus) >> (s + 1), a.len() - 1));
    let mut odd = odd.into_iter();
    even.into_iter().flat_map(|coefficient| [Some(coefficient), odd.next()]).flatten().collect()
}

fn widest<R: Scalars>(poly: &[R::Elem]) -> u64 {
    poly.iter().map(R::bits).max().unwrap_or(0)
}

/// Room for a sum of `terms` products of this many bits, and for its sign.
fn slot_bits(product_bits: u64, terms: usize) -> usize {
    product_bits as usize + terms.ilog2() as usize + 2
}

/// The time of [`product`] for two polynomials of this length whose exact terms have `bits`.
pub(crate) fn product_seconds(modulus: Option<&BigUint>, length: f64, bits: f64) -> f64 {
    let held = modulus.map_or(bits, |modulus| bits.min(modulus.bits() as f64));
    let term = multiply_add_seconds(modulus, bits);
    let packed = huge::product_seconds(length * (2.0 * held + 16.0));
    packed.min(length * length * term) + length * 6.0 * term.min(rates::ALLOCATION + held * rates::PACKED_BIT)
}

/// Kronecker's substitution: evaluates at 2^slot, multiplies once, and reads the digits.
fn packed_product<R: Scalars>(ring: &R, a: &[R::Elem], b: &[R::Elem], length: usize, slot: usize) -> Poly<R> {
    let (packed_a, a_negative) = pack::<R>(a.iter(), slot);
    let (limbs, negative) = if std::ptr::eq(a, b) {
        (huge::product_of_limbs(packed_a, None), false)
    } else {
        let (packed_b, b_negative) = pack::<R>(b.iter(), slot);
        (huge::product_of_limbs(packed_a, Some(packed_b)), a_negative != b_negative)
    };
    unpack(ring, &limbs, negative, length, slot)
}

/// The first `length` coefficients of the polynomial whose value at 2^slot has this magnitude and sign.
fn unpack<R: Scalars>(ring: &R, limbs: &[u64], negative: bool, length: usize, slot: usize) -> Poly<R> {
    let mut digit = vec![0; slot.div_ceil(64)];
    let top = (slot - 1) % 64;
    let mut borrowed = false;
    let coefficient = |index: usize| {
        for (offset, limb) in digit.iter_mut().enumerate() {
            let bit = index * slot + 64 * offset;
            let word = |at: usize| u128::from(limbs.get(at).copied().unwrap_or(0));
            *limb = ((word(bit / 64 + 1) << 64 | word(bit / 64)) >> (bit % 64)) as u64;
        }
        // A digit with its top bit set stands for a negative coefficient, which borrowed 1 from
        // the next. Its magnitude is the complement, plus 1 unless it was borrowed from itself.
        let last = digit.len() - 1;
        let below_zero = digit[last] >> top & 1 == 1;
        if below_zero {
            digit.iter_mut().for_each(|limb| *limb = !*limb);
        }
        digit[last] &= u64::MAX >> (63 - top);
        let mut value = ring.embed_limbs(&digit);
        if std::mem::replace(&mut borrowed, below_zero) != below_zero {
            value = ring.add(&value, &ring.number(1));
        }
        if below_zero == negative { value } else { ring.neg(&value) }
    };
    (0..length).map(coefficient).collect()
}

/// The magnitude of the value at 2^slot, and whether it is negative.
fn pack<'a, R: Scalars>(poly: impl ExactSizeIterator<Item = &'a R::Elem>, slot: usize) -> (Vec<u64>, bool) {
    let (mut by_sign, words) = ([Vec::new(), Vec::new()], poly.len() * slot / 64 + 2);
    for (index, coefficient) in poly.enumerate() {
        let (limbs, negative) = R::limbs(coefficient);
        let packed = &mut by_sign[usize::from(negative)];
        packed.resize(words, 0);
        for (offset, limb) in limbs.enumerate() {
            let bit = index * slot + 64 * offset;
            let shifted = u128::from(limb) << (bit % 64);
            packed[bit / 64] |= shifted as u64;
            packed[bit / 64 + 1] |= (shifted >> 64) as u64;
        }
    }
    if by_sign[1].is_empty() {
        return (std::mem::take(&mut by_sign[0]), false);
    }
    let [positive, negative] = by_sign.map(|limbs| huge::from_limbs(&limbs));
    match positive < negative {
        true => ((negative - positive).to_u64_digits(), true),
        false => ((positive - negative).to_u64_digits(), false),
    }
}

/// Applies `f` to the coefficients of each degree, with zeros after the shorter polynomial.
pub(crate) fn zip_with<R: Semiring>(
    ring: &R,
    a: &[R::Elem],
    b: &[R::Elem],
    f: impl Fn(&R, &R::Elem, &R::Elem) -> R::Elem,
) -> Poly<R> {
    let zero = ring.number(0);
    (0..a.len().max(b.len()))
        .map(|index| f(ring, a.get(index).unwrap_or(&zero), b.get(index).unwrap_or(&zero)))
        .collect()
}

pub(crate) fn trim<R: Semiring>(ring: &R, poly: &mut Poly<R>) {
    let zero = ring.number(0);
    poly.truncate(poly.iter().rposition(|term| *term != zero).map_or(0, |last| last + 1));
}

/// 1 / series up to `length` terms, by Newton's iteration. The constant term must be 1.
pub(crate) fn reciprocal<R: Scalars>(ring: &R, series: &[R::Elem], length: usize) -> Poly<R> {
    let mut inverse = vec![ring.number(1)];
    while inverse.len() < length {
        let (known, wanted) = (inverse.len(), length.min(2 * inverse.len()));
        let near_one = product(ring, series, &inverse, wanted);
        let excess = near_one.get(known..).unwrap_or_default();
        let correction = product(ring, excess, &inverse, wanted - known);
        inverse.extend(correction.iter().map(|term| ring.neg(term)));
        inverse.resize(wanted, ring.number(0));
    }
    inverse
}

/// Polynomials, cut off after `length` terms.
pub(crate) struct Truncated<'a, R> {
    pub scalars: &'a R,
    pub length: usize,
}

impl<R: Scalars> Semiring for Truncated<'_, R> {
    type Elem = Poly<R>;

    fn number(&self, value: u64) -> Poly<R> {
        if value == 0 { Vec::new() } else { vec![self.scalars.number(value)] }
    }

    fn add(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        zip_with(self.scalars, a, b, R::add)
    }

    fn mul(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        product(self.scalars, a, b, self.length)
    }

    fn grows(&self) -> bool {
        self.scalars.grows()
    }
}

impl<R: Scalars> Ring for Truncated<'_, R> {
    fn sub(&self, a: &Poly<R>, b: &Poly<R>) -> Poly<R> {
        zip_with(self.scalars, a, b, R::sub)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::arith::{Integers, Words};

    fn assert_packing_agrees<R: Scalars>(ring: &R, a: &[BigInt], b: &[BigInt]) {
        let embed = |poly: &[BigInt]| poly.iter().map(|c| ring.embed(c)).collect::<Vec<_>>();
        let (a, b) = (embed(a), embed(b));
        for (a, b) in [(&a, &b), (&a, &a)] {
            let slow: Vec<_> = (0..a.len() + b.len() - 1).map(|i| product_coefficient(ring, a, b, i)).collect();
            assert_eq!(product(ring, a, b, usize::MAX), slow);
        }
    }

    #[test]
    fn packed_products_match_the_schoolbook() {
        let mut random = fastrand::Rng::with_seed(2);
        for shift in [0, 25, 31, 64, 100] {
            let mut poly = |length| -> Vec<BigInt> {
                let mut term = || [0, 1, -1, i32::MIN, random.i32(..)][random.usize(..5)];
                (0..length).map(|_| BigInt::from(term()) << shift).collect()
            };
            let (a, b) = (poly(100), poly(131));
            assert_packing_agrees(&Integers::EXACT, &a, &b);
            assert_packing_agrees(&Integers::new(Some(&(BigUint::from(1u32) << 64))), &a, &b);
            for modulus in [2, 998_244_353, u64::MAX] {
                assert_packing_agrees(&Words::new(modulus), &a, &b);
            }
        }
    }

    #[test]
    fn a_square_on_two_threads_is_the_plain_one() {
        let (mut random, ring) = (fastrand::Rng::with_seed(4), &Integers::EXACT);
        for length in [3, 4, 7, 16].repeat(5) {
            // The largest magnitudes fill the slots.
            let largest: BigInt = (BigInt::from(1) << random.usize(50_000..50_100)) - 1;
            let mut a: Vec<_> = (0..length).map(|_| &largest * random.i8(-1..=1) / random.u8(1..=2)).collect();
            a[random.usize(..length)] = -largest;
            let plain: Vec<_> = (0..2 * length - 1).map(|index| product_coefficient(ring, &a, &a, index)).collect();
            assert!(square(ring, &a, Context::for_tests()) == plain);
        }
    }
}
