//! Between numerals of the two bases, binary integers and decimal text.
//!
//! A change of base takes only products, as high·B^k + low in the new base, and so time n·log² n. The rest is linear.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint, Sign};

use super::{Base, Digits, Numeral};
use crate::arith::{Semiring, SumOfProducts};

const BINARY_BITS: u32 = 60;
const DECIMAL_PLACES: usize = 18;
/// So many digits are converted together, as an inner product with the old base's powers.
const DIGITS_AT_ONCE: usize = 30;

impl Digits<'_> {
    pub(super) fn in_base(&self, base: Base) -> Self {
        Self { base, ..*self }
    }

    pub fn embed_magnitude(&self, value: &BigUint) -> Numeral {
        self.converted(self.in_base(Base::Binary).repacked(value), Base::Binary)
    }

    /// The binary numeral of a number.
    fn repacked(&self, value: &BigUint) -> Numeral {
        let mut digits = Vec::with_capacity((value.bits() / u64::from(BINARY_BITS)) as usize + 3);
        let mut pending = 0u128;
        let mut pending_bits = 0;
        for word in value.iter_u64_digits() {
            pending |= u128::from(word) << pending_bits;
            pending_bits += u64::BITS;
            while pending_bits >= BINARY_BITS {
                digits.push(pending as i64 & (Base::Binary as i64 - 1));
                pending >>= BINARY_BITS;
                pending_bits -= BINARY_BITS;
            }
        }
        digits.push(pending as i64);
        self.balanced(digits)
    }

    /// Some ordinary digits of a numeral's magnitude, from 0 to the base less 1. The last of all may be 0.
    fn ordinary_digits(&self, numeral: &Numeral, places: Range<usize>) -> impl Iterator<Item = u64> {
        let sign = if numeral.is_negative() { -1 } else { 1 };
        let radix = self.radix();
        // The lower digits borrow if their own value is negative.
        let highest_below = numeral[..places.start].iter().rfind(|&&digit| digit != 0);
        numeral[places].iter().scan(highest_below.map_or(0, |digit| (sign * digit) >> 63), move |borrow, &digit| {
            let digit = sign * digit + *borrow;
            *borrow = digit >> 63;
            Some((digit + (radix & *borrow)) as u64)
        })
    }

    /// The integer of a binary numeral.
    pub(super) fn packed(&self, numeral: &Numeral) -> BigInt {
        let mut halves = Vec::with_capacity(numeral.len() * BINARY_BITS as usize / 32 + 4);
        let mut pending = 0u128;
        let mut pending_bits = 0;
        for digit in self.ordinary_digits(numeral, 0..numeral.len()) {
            pending |= u128::from(digit) << pending_bits;
            pending_bits += BINARY_BITS;
            if pending_bits >= u64::BITS {
                halves.extend([pending as u32, (pending >> 32) as u32]);
                pending >>= u64::BITS;
                pending_bits -= u64::BITS;
            }
        }
        halves.extend([pending as u32, (pending >> 32) as u32]);
        BigInt::from_biguint(if numeral.is_negative() { Sign::Minus } else { Sign::Plus }, BigUint::new(halves))
    }

    /// The other base's powers from 0 to [`DIGITS_AT_ONCE`], in this ring's base.
    fn powers_of_other_base(&self) -> &'static [Numeral] {
        static POWERS: [OnceLock<Vec<Numeral>>; 2] = [OnceLock::new(), OnceLock::new()];
        let (known, other) = match self.base {
            Base::Binary => (&POWERS[0], Base::Decimal),
            Base::Decimal => (&POWERS[1], Base::Binary),
        };
        known.get_or_init(|| {
            let other = self.number(other as u64);
            let powers = std::iter::successors(Some(self.number(1)), |power| Some(self.mul(power, &other)));
            powers.take(DIGITS_AT_ONCE + 1).collect()
        })
    }

    /// A numeral of the base `from`, in this ring's base.
    pub(super) fn converted(&self, numeral: Numeral, from: Base) -> Numeral {
        if from == self.base || numeral.is_empty() {
            return numeral;
        }
        let powers = self.powers_of_other_base();
        let mut power = Cow::Borrowed(&powers[DIGITS_AT_ONCE]);
        let serial = Self { context: self.context.with_threads(1), ..*self };
        let context = self.context.parallel_if(numeral.len() > DIGITS_AT_ONCE * DIGITS_AT_ONCE);
        let mut parts = context.map(numeral.len().div_ceil(DIGITS_AT_ONCE), |part| {
            let terms = numeral[part * DIGITS_AT_ONCE..]
                .iter()
                .zip(&powers[..DIGITS_AT_ONCE])
                .map(|(&digit, power)| (digit, power, 0));
            serial.shifted_sum(&terms.collect::<Vec<_>>())
        });
        drop(numeral);
        // Each round joins the parts in pairs. All share the power, which is transformed once, and squared for the
        // next.
        while parts.len() > 1 {
            let pairs = parts.len() / 2;
            let factors: Vec<_> = parts.iter().skip(1).step_by(2).chain([&*power]).collect();
            let product_count = if parts.len() > 2 { pairs + 1 } else { pairs };
            let sums: Vec<_> = (0..product_count).map(|index| SumOfProducts::single(index, pairs)).collect();
            let mut products = self.sums(&factors, &sums, context);
            power = Cow::Owned(products.split_off(pairs).pop().unwrap_or_default());
            let unpaired = (parts.len() % 2 == 1).then(|| parts.pop()).flatten();
            parts = context.map(pairs, |pair| self.add(&parts[2 * pair], &products[pair]));
            parts.extend(unpaired);
        }
        parts.swap_remove(0)
    }

    /// The text of a decimal numeral.
    pub fn text(&self, numeral: &Numeral) -> String {
        /// A thread's chunk starts by searching the digits below it, so there are few.
        const CHUNKS_FOR_EACH_THREAD: usize = 4;
        const DIGITS_WORTH_THREADS: usize = 1 << 14;
        debug_assert_eq!(self.base, Base::Decimal);
        // The top digit may lend all that it has. The next is then over 0.4 times the base.
        let top = |length: usize| self.ordinary_digits(numeral, length.saturating_sub(1)..length).next().unwrap_or(0);
        let length = numeral.len() - usize::from(numeral.len() > 1 && top(numeral.len()) == 0);
        let head = format!("{}{}", if numeral.is_negative() { "-" } else { "" }, top(length));
        let full_digits = length.saturating_sub(1);

        let mut text = vec![0; head.len() + full_digits * DECIMAL_PLACES];
        let (start, rest) = text.split_at_mut(head.len());
        start.copy_from_slice(head.as_bytes());
        let context = self.context.parallel_if(full_digits > DIGITS_WORTH_THREADS);
        let chunk = full_digits.div_ceil(CHUNKS_FOR_EACH_THREAD * context.threads()).max(1);
        context.for_each(rest.as_chunks_mut().0.rchunks_mut(chunk).enumerate(), |(number, text)| {
            let digits = self.ordinary_digits(numeral, number * chunk..full_digits);
            text.iter_mut().rev().zip(digits).for_each(|(text, digit)| spell(digit, text));
        });
        String::from_utf8(text).expect("digits are ASCII")
    }

    /// The decimal numeral of some digits, unless there are none or another character is among them.
    pub fn parse(&self, text: &str) -> Option<Numeral> {
        debug_assert_eq!(self.base, Base::Decimal);
        let value = |places: &[u8]| places.iter().fold(0, |value, place| 10 * value + i64::from(place - b'0'));
        let is_valid = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        is_valid.then(|| self.balanced(text.as_bytes().rchunks(DECIMAL_PLACES).map(value).collect()))
    }
}

/// Writes one digit of the decimal base, with its leading zeros.
fn spell(digit: u64, text: &mut [u8; DECIMAL_PLACES]) {
    const TRIPLES: [[u8; 3]; 1000] = {
        let mut triples = [[0; 3]; 1000];
        let mut number = 0;
        while number < 1000 {
            triples[number] =
                [b'0' + (number / 100) as u8, b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8];
            number += 1;
        }
        triples
    };
    let halves = [digit / 1_000_000_000, digit % 1_000_000_000].map(|half| half as u32);
    for (half, text) in halves.into_iter().zip(text.as_chunks_mut::<9>().0) {
        let thirds = [half / 1_000_000 % 1000, half / 1000 % 1000, half % 1000];
        for (third, text) in thirds.into_iter().zip(text.as_chunks_mut::<3>().0) {
            *text = TRIPLES[third as usize];
        }
    }
}
