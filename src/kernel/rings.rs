//! What a lane holds. The ring picks the question; the loops are the same for all.

use bytemuck::Zeroable;

use super::word::{ProductSum, Word};

pub(crate) type Line<R> = <<R as LaneRing>::Word as Word>::Line;

/// Lane-wise arithmetic in which a word of zero bits is zero.
pub(crate) trait LaneRing: Sync {
    type Word: Word;

    fn add(&self, a: &Line<Self>, b: &Line<Self>) -> Line<Self>;

    /// Multiplies by the weight of that many pieces.
    fn weigh(&self, a: &Line<Self>, pieces: usize) -> Line<Self>;
}

/// Plain sums, for limbs that were given headroom. Pieces weigh 1.
pub(crate) struct Wrapping;

impl LaneRing for Wrapping {
    type Word = u64;

    #[inline(always)]
    fn add(&self, a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
        u64::line(
            #[inline(always)]
            |i| a[i].wrapping_add(b[i]),
        )
    }

    #[inline(always)]
    fn weigh(&self, a: &[u64; 8], _pieces: usize) -> [u64; 8] {
        *a
    }
}

/// The constants of one lane: its modulus, and the weight of one piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane {
    pub modulus: u64,
    pub weight: u64,
}

/// A ring whose values never outgrow a line.
pub(crate) trait DotRing: LaneRing {
    /// The most lines that one call of [`Self::dot`] takes.
    const DOT_LINES: usize;

    fn one(&self) -> Line<Self>;

    /// The inner product within each lane.
    fn dot(&self, a: &[Line<Self>], b: &[Line<Self>]) -> Line<Self>;
}

/// One whose values never outgrow a word, so that each lane may have a run of its own.
pub(crate) trait ReducedRing: DotRing + Sized {
    /// `weigh` will be asked for at most `pieces`.
    fn new(lane: impl Fn(usize) -> Lane, pieces: usize) -> Self;

    /// `total + copies * value`, for single values of a lane with this modulus.
    fn accumulate(total: u64, value: u64, copies: u64, modulus: u64) -> u64;
}

/// Residues, with a modulus from 2 to below 2^(BITS-1) in each lane.
#[repr(C, align(64))]
pub(crate) struct Modular<W: Word> {
    modulus: W::Line,
    /// The powers of the piece's weight.
    powers: Vec<Factor<W>>,
}

/// Aligned like the rings, since a load across two cache lines costs double.
#[repr(C, align(64))]
struct Factor<W: Word> {
    factor: W::Line,
    quotient: W::Line,
}

impl<W: Word> LaneRing for Modular<W> {
    type Word = W;

    #[inline(always)]
    fn add(&self, a: &W::Line, b: &W::Line) -> W::Line {
        let (a, b, modulus) = (a.as_ref(), b.as_ref(), self.modulus.as_ref());
        W::line(
            #[inline(always)]
            |i| a[i].add_mod(b[i], modulus[i]),
        )
    }

    #[inline(always)]
    fn weigh(&self, a: &W::Line, pieces: usize) -> W::Line {
        let Factor { factor, quotient } = &self.powers[pieces];
        let (a, modulus) = (a.as_ref(), self.modulus.as_ref());
        W::line(
            #[inline(always)]
            |i| a[i].mul_mod(factor.as_ref()[i], quotient.as_ref()[i], modulus[i]),
        )
    }
}

impl<W: Word> DotRing for Modular<W> {
    const DOT_LINES: usize = ProductSum::<W>::CAPACITY;

    fn one(&self) -> W::Line {
        W::line(|_| W::one())
    }

    #[inline(always)]
    fn dot(&self, a: &[W::Line], b: &[W::Line]) -> W::Line {
        // With sums for just one line the compiler vectorises across lines, by slow gathers.
        const SUMS: usize = 128;
        let [mut low, mut high] = [[W::Wide::zeroed(); SUMS]; 2];
        let [a, b] = [a, b].map(|lines| bytemuck::cast_slice::<_, W>(lines).chunks(SUMS));
        for (a, b) in a.zip(b) {
            for ((&a, &b), (low, high)) in a.iter().zip(b).zip(low.iter_mut().zip(&mut high)) {
                let product = ProductSum::halves(a, b);
                (*low, *high) = (*low + product.low, *high + product.high);
            }
        }
        let total = |sums: &[W::Wide]| sums.iter().step_by(W::LANES).fold(W::Wide::zeroed(), |total, &sum| total + sum);
        W::line(|i| ProductSum::<W> { low: total(&low[i..]), high: total(&high[i..]) }.reduce(self.modulus.as_ref()[i]))
    }
}

impl<W: Word> ReducedRing for Modular<W> {
    fn new(lane: impl Fn(usize) -> Lane, pieces: usize) -> Self {
        let modulus = W::line(|i| W::truncate(lane(i).modulus));
        let with_quotients = |factor: W::Line| Factor {
            factor,
            quotient: W::line(|i| factor.as_ref()[i].shoup_quotient(modulus.as_ref()[i])),
        };
        let first = [W::line(|_| W::one()), W::line(|i| W::truncate(lane(i).weight))];
        let mut ring = Self { modulus, powers: first.map(with_quotients).into() };
        for last in 1..pieces {
            let next = ring.weigh(&ring.powers[last].factor, 1);
            ring.powers.push(with_quotients(next));
        }
        ring
    }

    fn accumulate(total: u64, value: u64, copies: u64, modulus: u64) -> u64 {
        ((u128::from(total) + u128::from(value) * u128::from(copies)) % u128::from(modulus)) as u64
    }
}

/// The leading term of a polynomial with non-negative coefficients: its degree plus 1 in the high
/// half of a word, and its coefficient modulo a number below 2^31 in the low half. The degree is
/// kept apart from the residue, so a coefficient that the modulus divides does not hide it.
#[repr(C, align(64))]
pub(crate) struct Leading {
    modulus: [u64; 8],
}

impl Leading {
    const RESIDUE: u64 = u32::MAX as u64;
    /// Degrees must stay below this.
    pub const DEGREE_LIMIT: u64 = Self::RESIDUE;

    /// The degree and the residue, unless the polynomial is zero.
    pub fn unpack(word: u64) -> Option<(u64, u64)> {
        (word != 0).then(|| ((word >> 32) - 1, word & Self::RESIDUE))
    }

    #[inline(always)]
    fn sum(a: u64, b: u64, modulus: u64) -> u64 {
        let both = a + (b & Self::RESIDUE);
        let both = if both & Self::RESIDUE >= modulus { both - modulus } else { both };
        if a >> 32 == b >> 32 { both } else { a.max(b) }
    }
}

impl LaneRing for Leading {
    type Word = u64;

    #[inline(always)]
    fn add(&self, a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
        u64::line(
            #[inline(always)]
            |i| Self::sum(a[i], b[i], self.modulus[i]),
        )
    }

    #[inline(always)]
    fn weigh(&self, a: &[u64; 8], pieces: usize) -> [u64; 8] {
        u64::line(
            #[inline(always)]
            |i| if a[i] == 0 { 0 } else { a[i] + ((pieces as u64) << 32) },
        )
    }
}

impl DotRing for Leading {
    const DOT_LINES: usize = 1 << 16;

    fn one(&self) -> [u64; 8] {
        [1 << 32 | 1; 8]
    }

    fn dot(&self, a: &[[u64; 8]], b: &[[u64; 8]]) -> [u64; 8] {
        let mut total = [0; 8];
        for (a, b) in a.iter().zip(b) {
            for i in 0..8 {
                let degree = ((a[i] >> 32) + (b[i] >> 32)).wrapping_sub(1);
                if degree >= total[i] >> 32 && a[i] != 0 && b[i] != 0 {
                    let residue = (a[i] & Self::RESIDUE) * (b[i] & Self::RESIDUE) % self.modulus[i];
                    total[i] = Self::sum(total[i], degree << 32 | residue, self.modulus[i]);
                }
            }
        }
        total
    }
}

impl ReducedRing for Leading {
    fn new(lane: impl Fn(usize) -> Lane, _pieces: usize) -> Self {
        Self { modulus: u64::line(|i| lane(i).modulus) }
    }

    fn accumulate(total: u64, value: u64, copies: u64, modulus: u64) -> u64 {
        let residue = (value & Self::RESIDUE) * copies % modulus;
        Self::sum(total, value & !Self::RESIDUE | residue, modulus)
    }
}
