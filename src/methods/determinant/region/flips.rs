//! An exact sample of the tilings that flips connect, by Propp and Wilson's coupling from the past.
//!
//! A *square* is 2×2 cells. If two dominoes fill it, a coin says which way they lie next, and a change is a *flip*.
//! This keeps the distribution that the weights define. A tiling is also a height at each corner of the grid
//! (Thurston's height function), and with the same coins a lower tiling stays below a higher one. So once the lowest
//! and the highest tiling have met, all have. Those two are started ever further in the past, always with the same
//! coins for the same times, until they meet by the present.
//!
//! A *round* gives every square one turn, 64 squares to a word. With equal weights, a sample takes on the order of
//! side² · ln(cells) rounds, where the side is the shorter one. A tiling takes two bits for each cell.

use super::seams::Seams;
use super::{Domino, Region};
use crate::arith::random::{Coin, Key, Random};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// Two tilings are compared, and a cancellation is looked for, once in this many rounds.
const ROUNDS_AT_ONCE: usize = 32;
const WORD_BITS: usize = u64::BITS as usize;

/// The squares are numbered in reading order, with a margin and an odd stride, so that their numbers' parity is
/// their colour. Those of one colour share no domino, and flip all at once, with a bit each.
pub(super) struct Flips {
    stride: usize,
    /// Bit `b` of word `w` is the colour's square number `b · words + w`, so that neighbours are words apart.
    words: usize,
    /// By colour, the squares that may flip.
    loose: [Vec<u64>; 2],
    /// Heads lays the two dominoes flat.
    coin: Coin,
    /// The rounds of the first try.
    first_rounds: usize,
    isa: Isa,
}

/// Each domino is a side of one even square. Each field has a bit for each even square, which is set if a domino lies
/// along that side.
#[derive(Clone, PartialEq, Eq)]
struct Tiling {
    top: Vec<u64>,
    bottom: Vec<u64>,
    left: Vec<u64>,
    right: Vec<u64>,
}

impl Flips {
    pub fn new(region: &Region, seams: &Seams, isa: Isa) -> Self {
        let (stride, words) = Self::dimensions(region);
        let coin = Coin::new(region.flat_weight.pow(2), region.upright_weight.pow(2));
        let first_rounds = (region.breadth().pow(2) / 2).max(1);
        let mut flips = Self { stride, words, loose: [vec![0; words], vec![0; words]], coin, first_rounds, isa };
        for (column, row) in
            (0..region.height - 1).flat_map(|row| (0..region.width - 1).map(move |column| (column, row)))
        {
            let square = flips.square(column, row);
            let (word, bit) = flips.place(square);
            flips.loose[square % 2][word] |= if seams.lets_flip(column, row) { bit } else { 0 };
        }
        flips
    }

    /// The stride, and the words for one colour.
    pub fn dimensions(region: &Region) -> (usize, usize) {
        let stride = (region.width + 1) | 1;
        (stride, (stride * (region.height + 2)).div_ceil(2 * WORD_BITS).max(stride.div_ceil(2)))
    }

    /// The square with this top left cell.
    fn square(&self, column: usize, row: usize) -> usize {
        (row + 1) * self.stride + column + 1
    }

    fn place(&self, square: usize) -> (usize, u64) {
        (square / 2 % self.words, 1 << (square / 2 / self.words))
    }

    /// The word that has a domino's bit, and that bit.
    fn side<'t>(&self, tiling: &'t mut Tiling, domino: Domino) -> (&'t mut u64, u64) {
        let own = self.square(domino.column, domino.row);
        let (sides, square) = match (own.is_multiple_of(2), domino.is_upright) {
            (true, false) => (&mut tiling.top, own),
            (true, true) => (&mut tiling.left, own),
            (false, false) => (&mut tiling.bottom, own - self.stride),
            (false, true) => (&mut tiling.right, own - 1),
        };
        let (word, bit) = self.place(square);
        (&mut sides[word], bit)
    }

    /// One of the tilings that flips connect to this one, in proportion to their weights.
    pub fn sample(
        &self,
        region: &Region,
        any: &[Domino],
        random: &mut Random,
        context: Context,
    ) -> Result<Vec<Domino>> {
        let none = vec![0; self.words];
        let mut given = Tiling { top: none.clone(), bottom: none.clone(), left: none.clone(), right: none };
        for &domino in any {
            let (word, bit) = self.side(&mut given, domino);
            *word |= bit;
        }
        let extremes = [0, u64::MAX].map(|even_coins| self.extreme(given.clone(), even_coins));
        // The coins of each epoch, from the present back. Each is twice as long as the one after it.
        let mut epochs = Vec::new();
        let mut present = loop {
            epochs.push(random.key());
            if let Some(present) = self.run(extremes.to_vec(), &epochs, context)? {
                break present;
            }
        };
        let is_there = |&domino: &Domino| {
            let (word, bit) = self.side(&mut present, domino);
            *word & bit != 0
        };
        Ok(region.dominoes().filter(is_there).collect())
    }

    /// The lowest or the highest tiling that flips reach. Lying flat raises the squares of one colour and lowers those
    /// of the other, so opposite coins for the two colours move every square the same way.
    fn extreme(&self, mut tiling: Tiling, even_coins: u64) -> Tiling {
        let coins = [vec![even_coins; self.words], vec![!even_coins; self.words]].concat();
        loop {
            let before = tiling.clone();
            self.round(&mut tiling, &coins);
            if tiling == before {
                return tiling;
            }
        }
    }

    /// The tiling of the present, if all of these tilings have met by then.
    fn run(&self, mut tilings: Vec<Tiling>, epochs: &[Key], context: Context) -> Result<Option<Tiling>> {
        let mut coin = self.coin.clone();
        let mut coins = vec![0; 2 * self.words];
        for (age, &key) in epochs.iter().enumerate().rev() {
            let mut random = Random::with_key(key);
            for round in 0..self.first_rounds << age {
                coin.toss(&mut random, &mut coins);
                tilings.iter_mut().for_each(|tiling| self.round(tiling, &coins));
                if round.is_multiple_of(ROUNDS_AT_ONCE) {
                    tilings.dedup();
                    context.check()?;
                }
            }
        }
        tilings.dedup();
        Ok(tilings.pop().filter(|_| tilings.is_empty()))
    }

    /// Gives every square its turn: first the even ones, then the odd.
    fn round(&self, tiling: &mut Tiling, coins: &[u64]) {
        let (even_coins, odd_coins) = coins.split_at(self.words);
        let (half_row, next) = (self.stride / 2, 1);
        tiling.flip(&self.loose[0], even_coins, self.isa);
        // An odd square's sides belong to the even squares above, below and beside it.
        advance(&mut tiling.top, half_row + next);
        retreat(&mut tiling.bottom, half_row);
        advance(&mut tiling.left, next);
        tiling.flip(&self.loose[1], odd_coins, self.isa);
        retreat(&mut tiling.top, half_row + next);
        advance(&mut tiling.bottom, half_row);
        retreat(&mut tiling.left, next);
    }
}

impl Tiling {
    fn flip(&mut self, loose: &[u64], coins: &[u64], isa: Isa) {
        let Self { top, bottom, left, right } = self;
        let sides = top.iter_mut().zip(bottom.iter_mut()).zip(left.iter_mut().zip(right.iter_mut()));
        isa.vectorize(
            #[inline(always)]
            move || {
                for (((top, bottom), (left, right)), (loose, coins)) in sides.zip(loose.iter().zip(coins)) {
                    let flipping = loose & (*top & *bottom & !coins | *left & *right & coins);
                    for side in [top, bottom, left, right] {
                        *side ^= flipping;
                    }
                }
            },
        );
    }
}

/// Gives each square the bit of the one this many later. There must be at least `squares` words.
fn advance(words: &mut [u64], squares: usize) {
    words[..squares].iter_mut().for_each(|word| *word = word.rotate_right(1));
    words.rotate_left(squares);
}

/// The inverse of [`advance`].
fn retreat(words: &mut [u64], squares: usize) {
    words.rotate_right(squares);
    words[..squares].iter_mut().for_each(|word| *word = word.rotate_left(1));
}
