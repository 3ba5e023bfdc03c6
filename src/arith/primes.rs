//! Word-sized primes, proven.

use std::sync::Mutex;

use super::{Montgomery, Ring, Semiring};
use crate::runtime::Context;

/// The prime for checks. Lists of primes come down from a power of two and never get this far.
pub(crate) const SPARE: u64 = 1_000_000_007;

/// Whether a number is prime. No composite below 2^64 passes Miller and Rabin's test for all seven of Jim Sinclair's
/// bases, and none below 2^32 for 2, 7 and 61. The test adds no residues, so [`Montgomery`] serves for every word.
pub(crate) fn is_prime(n: u64) -> bool {
    const SMALL: [u64; 18] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61];
    if n < 2 || SMALL.iter().any(|&prime| n.is_multiple_of(prime)) {
        return SMALL.contains(&n);
    }
    let ring = Montgomery::new(n);
    let one = ring.number(1);
    let twos = (n - 1).trailing_zeros();
    let passes = |&base: &u64| {
        let power = ring.pow(&ring.number(base), (n - 1) >> twos);
        let squares = std::iter::successors(Some(power), |power| Some(ring.mul(power, power)));
        power == 0 || power == one || squares.take(twos as usize).any(|x| x == ring.neg(&one))
    };
    match n >> 32 {
        0 => [2, 7, 61].iter().all(passes),
        _ => [2, 325, 9375, 28178, 450_775, 9_780_504, 1_795_265_022].iter().all(passes),
    }
}

/// The primes that leave 1 on division by `order`, downwards from 2^bits to half of that.
pub(crate) fn descending(bits: u32, order: u64) -> impl Iterator<Item = u64> {
    candidates_after(bits, order, 0).filter(|&n| is_prime(n))
}

/// The odd numbers that leave 1 on division by `order`, downwards from 2^bits to half of that,
/// without the first `skipped`.
pub(crate) fn candidates_after(bits: u32, order: u64, skipped: u64) -> impl Iterator<Item = u64> {
    let step = num_integer::lcm(order, 2);
    let highest = (((1 << bits) - 2) / step).saturating_sub(skipped);
    let multiples = ((1 << (bits - 1)) / step + 1..=highest).rev();
    multiples.map(move |multiple| multiple * step + 1)
}

/// The bits that a prime adds to a product: its log2, less a margin for the rounding errors of a sum of floats.
pub(crate) fn worth(prime: u64) -> f64 {
    (prime as f64).log2() - 1e-6
}

/// The first of `primes` whose product passes 2^needed, if there are enough.
pub(crate) fn take_bits(primes: impl Iterator<Item = u64>, needed: f64) -> Option<Vec<u64>> {
    let mut taken = Vec::new();
    let mut bits = 0.0;
    for prime in primes {
        taken.push(prime);
        bits += worth(prime);
        if bits > needed {
            return Some(taken);
        }
    }
    None
}

/// The primes that [`for_lanes`] has found so far.
static KNOWN: Mutex<Vec<u64>> = Mutex::new(Vec::new());

/// The largest primes below 2^31 whose product passes 2^needed. Small counts ask for the same few
/// again and again, so they are kept.
pub(crate) fn for_lanes(needed: f64) -> Option<Vec<u64>> {
    // It never waits: in a forked child, the thread that holds the lock may not exist.
    let Ok(mut known) = KNOWN.try_lock() else { return take_bits(descending(31, 1), needed) };
    take_bits(known.iter().copied(), needed).or_else(|| {
        *known = take_bits(descending(31, 1), needed * 2.0)?;
        take_bits(known.iter().copied(), needed)
    })
}

/// Forgets the primes that [`for_lanes`] has kept.
#[cfg(feature = "python")]
pub(crate) fn forget() {
    if let Ok(mut known) = KNOWN.try_lock() {
        *known = Vec::new();
    }
}

/// The same as `take_bits(descending(62, order), needed)`, on all threads. For any order and size
/// that memory allows there are more than enough.
pub(crate) fn many(order: u64, needed: f64, context: Context) -> Vec<u64> {
    let mut candidates = candidates_after(62, order, 0);
    let mut primes = Vec::new();
    loop {
        if let Some(enough) = take_bits(primes.iter().copied(), needed) {
            return enough;
        }
        // At best one odd candidate in eight is prime.
        let missing = (needed / 62.0) as usize + 2 - primes.len().min((needed / 62.0) as usize);
        let batch: Vec<u64> = candidates.by_ref().take(8 * missing + 64).collect();
        let verdicts = context.map(batch.len(), |index| is_prime(batch[index]));
        primes.extend(batch.into_iter().zip(verdicts).filter_map(|(number, is_prime)| is_prime.then_some(number)));
    }
}

/// The distinct primes that divide `n`.
pub(crate) fn factors(mut n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut trial = 2;
    while trial * trial <= n {
        if n.is_multiple_of(trial) {
            factors.push(trial);
        }
        while n.is_multiple_of(trial) {
            n /= trial;
        }
        trial += 1;
    }
    factors.extend((n > 1).then_some(n));
    factors
}

/// An element of exactly this order, which must divide `prime - 1`.
pub(crate) fn root_of_unity(ring: &Montgomery, prime: u64, order: u64) -> u64 {
    let one = ring.number(1);
    let factors = factors(order);
    (2..prime)
        .map(|base| ring.pow(&ring.number(base), (prime - 1) / order))
        .find(|root| factors.iter().all(|factor| ring.pow(root, order / factor) != one))
        .expect("the units modulo a prime are cyclic")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primality_matches_trial_division_and_rejects_strong_pseudoprimes() {
        for n in (0..5000).chain((1 << 32) - 300..(1 << 32) + 300) {
            assert_eq!(is_prime(n), factors(n) == [n], "{n}");
        }
        for n in [3_215_031_751, 4_759_123_141, 3_825_123_056_546_413_051] {
            assert!(!is_prime(n), "{n}");
        }
        assert!(is_prime((1 << 61) - 1) && is_prime((1 << 63) - 25) && is_prime(SPARE));
        assert_eq!(Vec::from_iter((0..90).filter(|below| is_prime(u64::MAX - below))), [58, 82]);
    }

    #[test]
    fn a_lock_that_is_never_released_holds_nobody_up() {
        let _held = KNOWN.lock().unwrap();
        assert_eq!(for_lanes(40.0).unwrap(), [2_147_483_647, 2_147_483_629]);
    }

    #[test]
    fn lists_agree_and_run_out() {
        let listed = take_bits(descending(62, 15), 3000.0).unwrap();
        assert_eq!(many(15, 3000.0, Context::for_tests()), listed);
        assert!(listed.iter().all(|prime| prime % 15 == 1));
        assert_eq!(for_lanes(40.0).unwrap(), [2_147_483_647, 2_147_483_629]);
        assert_eq!(take_bits(descending(15, 1), 1e5), None);
    }
}
