//! Exact random choices, which are the same on every machine.

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::huge;

/// Only whole words are taken from the generator, and ChaCha's definition fixes those.
#[derive(Debug)]
pub(crate) struct Random(ChaCha8Rng);

/// The full seed of a generator. [`Random::key`] draws one, to start another generator from.
pub(crate) type Key = [u8; 32];

impl Random {
    /// A seed has independent streams, so that work can be shared out in any way.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = Key::default();
        key[..size_of::<u64>()].copy_from_slice(&seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn with_key(key: Key) -> Self {
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn key(&mut self) -> Key {
        bytemuck::cast([(); 4].map(|()| self.word().to_le_bytes()))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn fill(&mut self, words: &mut [u64]) {
        self.0.fill_bytes(bytemuck::cast_slice_mut(words));
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
    }

    /// A uniform number below a positive bound. Each try succeeds at least half of the time.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        let words = bound.bits().div_ceil(u64::BITS.into());
        let surplus_bits = words * u64::from(u64::BITS) - bound.bits();
        loop {
            let limbs: Vec<_> = (0..words).map(|_| self.word()).collect();
            let number = huge::from_limbs(&limbs) >> surplus_bits;
            if number < *bound {
                return number;
            }
        }
    }
}

/// A coin with a rational chance of heads, tossed once for each bit of a word.
#[derive(Clone, Debug)]
pub(crate) struct Coin {
    is_fair: bool,
    /// The binary digits of the chance, as far as they have been needed.
    digits: Vec<bool>,
    /// The remainder of the long division that gives those digits.
    remainder: BigUint,
    denominator: BigUint,
}

impl Coin {
    /// The odds must both be positive.
    pub fn new(heads: BigUint, tails: BigUint) -> Self {
        Self { is_fair: heads == tails, digits: Vec::new(), denominator: &heads + tails, remainder: heads }
    }

    /// Fills the words with tosses. A set bit is heads.
    pub fn toss(&mut self, random: &mut Random, words: &mut [u64]) {
        if self.is_fair {
            return random.fill(words);
        }
        words.fill_with(|| self.toss_word(random));
    }

    /// Each bit draws a uniform real, digit by digit, until that differs from the chance.
    fn toss_word(&mut self, random: &mut Random) -> u64 {
        let mut heads = 0;
        let mut undecided = u64::MAX;
        let mut place = 0;
        while undecided != 0 {
            let digit = if self.digit(place) { u64::MAX } else { 0 };
            let differing = undecided & (random.word() ^ digit);
            heads |= differing & digit;
            undecided ^= differing;
            place += 1;
        }
        heads
    }

    fn digit(&mut self, place: usize) -> bool {
        if place == self.digits.len() {
            self.remainder <<= 1;
            let is_set = self.remainder >= self.denominator;
            if is_set {
                self.remainder -= &self.denominator;
            }
            self.digits.push(is_set);
        }
        self.digits[place]
    }
}
