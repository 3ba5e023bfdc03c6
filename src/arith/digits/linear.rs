//! Sums of numerals with small factors, in one pass over their digits.

use smallvec::SmallVec;

use super::{Digits, Numeral};
use crate::arith::kernel::float_residues::{to_float, to_integer};

/// A factor, a numeral, and the places by which it is shifted up.
pub(crate) type ShiftedTerm<'a> = (i64, &'a Numeral, usize);

/// The same for some of a numeral's digits.
type ShiftedDigits<'a> = (i64, &'a [i64], usize);

/// A temporary list that stays on the stack while it is short. Allocating would take longer than a short sum does.
/// It is filled in place, since returning one from a function copies all of its room.
pub(super) type Scratch<T> = SmallVec<[T; 64]>;

/// The digits that one thread takes at a time, few enough for their sums to stay in its cache.
const CHUNK: usize = 1024;
/// With fewer digits in all terms together, the sum stays on one thread.
const DIGITS_WORTH_THREADS: usize = 1 << 15;

impl Digits<'_> {
    /// The sum of the terms. No factor may pass the base in magnitude.
    pub fn shifted_sum(&self, terms: &[ShiftedTerm]) -> Numeral {
        let mut parts = Scratch::new();
        parts.extend(terms.iter().map(|&(factor, numeral, places)| (factor, &numeral[..], places)));
        self.sum_of_digits(&parts)
    }

    /// A number that leaves the same remainder as the sum of the terms on division by base^`period` − 1. It has at most
    /// 3 digits more than the period.
    pub fn wrapped_sum(&self, terms: &[ShiftedTerm], period: usize) -> Numeral {
        let mut parts = Scratch::new();
        for &(factor, numeral, places) in terms {
            let (first, rest) = numeral.split_at(numeral.len().min(period - places % period));
            parts.push((factor, first, places % period));
            parts.extend(rest.chunks(period).map(|digits| (factor, digits, 0)));
        }
        self.sum_of_digits(&parts)
    }

    fn sum_of_digits(&self, terms: &[ShiftedDigits]) -> Numeral {
        // The factors add a digit, and a second if they are many. The carries add one more.
        let length = terms.iter().map(|(_, digits, places)| digits.len() + places + 3).max().unwrap_or(0);
        let context = self.context.parallel_if(length > CHUNK && length * terms.len() > DIGITS_WORTH_THREADS);
        Numeral::written(length, |digits| {
            context.for_each(digits.chunks_mut(CHUNK).enumerate(), |(chunk, digits)| {
                self.isa.vectorize(
                    #[inline(always)]
                    || write_sum(self.radix(), terms, chunk * CHUNK, digits),
                );
            });
        })
    }

    /// The numeral for these ordinary digits, each from 0 to the base. A digit above half the base becomes negative,
    /// and carries 1.
    pub(super) fn balanced(&self, mut digits: Vec<i64>) -> Numeral {
        let radix = self.radix();
        let mut carry = 0;
        for digit in &mut digits {
            let own_carry = i64::from(*digit > radix / 2);
            *digit = digit.wrapping_add(carry).wrapping_sub(radix & own_carry.wrapping_neg());
            carry = own_carry;
        }
        digits.extend((carry > 0).then_some(carry));
        Numeral::new(digits)
    }
}

/// Writes the digits of the sum from position `start` on.
///
/// Nothing carries further than three places, so the sums of three earlier positions are all that a chunk needs from
/// the one before it.
#[inline(always)]
fn write_sum(radix: i64, terms: &[ShiftedDigits], start: usize, digits: &mut [i64]) {
    const LEAD: usize = 3;
    let first = start.saturating_sub(LEAD);
    let length = start + digits.len() - first;
    let sum_of_magnitudes: u128 = terms.iter().map(|(factor, ..)| u128::from(factor.unsigned_abs())).sum();
    let mut memory = Scratch::new();
    memory.resize(2 * length, 0);
    let (sums, carries) = memory.split_at_mut(length);
    if sum_of_magnitudes <= i32::MAX as u128 {
        narrow_sums(radix, terms, first, sums, carries);
    } else {
        wide_sums(radix, terms, first, sums);
        take_carries(radix, sums, carries);
    }
    add_carries(sums, carries, digits);
}

/// Writes the last of the digits that these sums and their carries make.
#[inline(always)]
fn add_carries(sums: &[i64], carries: &[i64], digits: &mut [i64]) {
    let skipped = sums.len() - digits.len();
    let uncarried = usize::from(skipped == 0);
    digits[..uncarried].copy_from_slice(&sums[..uncarried]);
    let (sums, carries) = (&sums[skipped + uncarried..], &carries[skipped + uncarried - 1..]);
    for (digit, (sum, carry)) in digits[uncarried..].iter_mut().zip(sums.iter().zip(carries)) {
        *digit = sum.wrapping_add(*carry);
    }
}

/// What stays at each position from `first` on, which is at most 0.51 times the base, and what it carries. The factors'
/// magnitudes must sum to less than 2^31.
///
/// Digits are split into halves of 30 bits, whose products vector instructions can take. Their sums stay below 2^61.
/// The top bits of those give the carry to within 2^−9, and wrapping arithmetic finds the rest, since that fits a word.
#[inline(always)]
fn narrow_sums(radix: i64, terms: &[ShiftedDigits], first: usize, lows: &mut [i64], highs: &mut [i64]) {
    const HALF_BITS: u32 = 30;
    const DROPPED_BITS: u32 = 20;
    for &(factor, numeral, places) in terms {
        let (skipped, own) = overlap(numeral, places, first);
        let times_factor = |half: i32| i64::from(half).wrapping_mul(i64::from(factor as i32));
        let skipped = skipped.min(lows.len());
        for ((low, high), &digit) in lows[skipped..].iter_mut().zip(&mut highs[skipped..]).zip(own) {
            *low = low.wrapping_add(times_factor(digit as i32 & ((1 << HALF_BITS) - 1)));
            *high = high.wrapping_add(times_factor((digit as u64 >> HALF_BITS) as i32));
        }
    }
    let share = (1u64 << (HALF_BITS + DROPPED_BITS)) as f64 / radix as f64;
    for (low, high) in lows.iter_mut().zip(highs) {
        let carry = to_integer(to_float(high.wrapping_add(*low >> HALF_BITS) >> DROPPED_BITS) * share);
        *low = low.wrapping_add(*high << HALF_BITS).wrapping_sub(carry.wrapping_mul(radix));
        *high = carry;
    }
}

/// The digits of a shifted numeral from position `first` on, and how many positions come before them.
#[inline(always)]
fn overlap(numeral: &[i64], places: usize, first: usize) -> (usize, &[i64]) {
    (places.saturating_sub(first), numeral.get(first.saturating_sub(places)..).unwrap_or_default())
}

/// The sums for any factors. Each is spread over three positions, which leaves them at most 7 times the base.
#[inline(always)]
fn wide_sums(radix: i64, terms: &[ShiftedDigits], first: usize, sums: &mut [i64]) {
    // A product is below 2^119.2, so this many of them and a remainder fit 127 bits.
    const TERMS_AT_ONCE: usize = 200;
    let divisor = Divisor::new(radix);
    let mut memory = Scratch::new();
    memory.resize(2 * sums.len(), 0i128);
    // `carried` is what each position carries to the next, in units of the base. It is below 2^60 for each term.
    let (wide, carried) = memory.split_at_mut(sums.len());
    for group in terms.chunks(TERMS_AT_ONCE) {
        add_products(group, first, wide);
        for (sum, carried) in wide.iter_mut().zip(carried.iter_mut()) {
            let (quotient, rest) = divisor.split(*sum);
            *carried = carried.wrapping_add(quotient);
            *sum = rest.into();
        }
    }
    let [mut next, mut after_next] = [0i64; 2];
    for ((sum, &own), &carried) in sums.iter_mut().zip(wide.iter()).zip(carried.iter()) {
        let (high, low) = divisor.split_small(carried);
        *sum = (own as i64).wrapping_add(next);
        next = low.wrapping_add(after_next);
        after_next = high;
    }
}

/// Adds each term's products of two digits to the sums from position `first` on. This is the inner loop of long
/// multiplication, so terms that have digits at all of these positions share one pass over the sums.
#[inline(never)]
fn add_products(terms: &[ShiftedDigits], first: usize, sums: &mut [i128]) {
    let product = |digit: i64, factor: i64| i128::from(digit).wrapping_mul(factor.into());
    let add_one = |sums: &mut [i128], factor: i64, digits: &[i64]| {
        sums.iter_mut().zip(digits).for_each(|(sum, &digit)| *sum = sum.wrapping_add(product(digit, factor)));
    };
    let mut waiting = Scratch::new();
    for &(factor, numeral, places) in terms {
        match overlap(numeral, places, first) {
            (0, own) if own.len() >= sums.len() => waiting.push((factor, own)),
            (skipped, own) => add_one(sums.get_mut(skipped..).unwrap_or_default(), factor, own),
        }
    }
    let (triples, rest) = waiting.as_chunks();
    for &[(p, a), (q, b), (r, c)] in triples {
        for ((sum, &a), (&b, &c)) in sums.iter_mut().zip(a).zip(b.iter().zip(c)) {
            *sum = sum.wrapping_add(product(a, p).wrapping_add(product(b, q)).wrapping_add(product(c, r)));
        }
    }
    rest.iter().for_each(|&(factor, digits)| add_one(sums, factor, digits));
}

/// Divides by the base with a reciprocal. The quotient may be a little off, and the remainder makes up for that.
#[derive(Clone, Copy)]
struct Divisor {
    radix: i64,
    /// 2^122 over the base, rounded down. It is from 2^62 to 2^62.3.
    reciprocal: i64,
}

impl Divisor {
    fn new(radix: i64) -> Self {
        Self { radix, reciprocal: ((1 << 122) / i128::from(radix)) as i64 }
    }

    /// A quotient, and a remainder below twice the base in magnitude, of a number below 2^120.
    ///
    /// The quotient is short by less than 0.58 for the bits that are dropped and by less than 1 for its own rounding,
    /// and the reciprocal moves it by at most 1/4. Wrapping arithmetic finds the remainder, since that fits a word.
    #[inline(always)]
    fn split_small(self, number: i128) -> (i64, i64) {
        let quotient = (i128::from((number >> 59) as i64).wrapping_mul(self.reciprocal.into()) >> 63) as i64;
        (quotient, (number as i64).wrapping_sub(quotient.wrapping_mul(self.radix)))
    }

    /// The same for any number. Its high part leaves a remainder below 2^61, and so a number below 2^70.
    #[inline(always)]
    fn split(self, number: i128) -> (i128, i64) {
        const LOW_BITS: u32 = 8;
        if number.unsigned_abs() >> 120 == 0 {
            let (quotient, rest) = self.split_small(number);
            return (quotient.into(), rest);
        }
        let (high, rest) = self.split_small(number >> LOW_BITS);
        let (low, rest) = self.split_small(i128::from(rest) << LOW_BITS | number & ((1 << LOW_BITS) - 1));
        ((i128::from(high) << LOW_BITS).wrapping_add(low.into()), rest)
    }
}

/// Takes sums of up to 7 times the base to at most 0.51 times it. The multiple that each carries follows from its top
/// bits.
#[inline(always)]
fn take_carries(radix: i64, sums: &mut [i64], carries: &mut [i64]) {
    const BIAS: i64 = 7;
    let reciprocal = ((1u128 << 80) / radix as u128) as u32;
    let offset = BIAS * radix + radix / 2;
    // The sum with its offset is from 0 to 14.5 times the base, and its top 20 bits give the quotient to 2^−15.
    for (sum, carry) in sums.iter_mut().zip(carries) {
        let top = (sum.wrapping_add(offset) as u64 >> 44) as u32;
        *carry = ((u64::from(top).wrapping_mul(reciprocal.into()) >> 36) as i64).wrapping_sub(BIAS);
        *sum = sum.wrapping_sub(carry.wrapping_mul(radix));
    }
}
