//! What a lane holds. The ring picks what is computed; the loops are the same for all.

use bytemuck::Zeroable;

use super::word::{ProductSum, Word};

pub(crate) type LineOf<R> = <<R as LaneRing>::Word as Word>::Line;

/// Lane-wise arithmetic in which a word of zero bits is zero.
pub(crate) trait LaneRing: Sync {
    type Word: Word;

    fn add(&self, a: &LineOf<Self>, b: &LineOf<Self>) -> LineOf<Self>;

    /// Multiplies by one entry of the ring's table of constants. The table starts with the weights of 0, 1, 2, …
    /// pieces, and any other factors follow those.
    fn weigh(&self, a: &LineOf<Self>, entry: usize) -> LineOf<Self>;
}

/// Plain sums of limbs, which the caller must keep small enough not to wrap. The field is the table of constants.
pub(crate) struct Wrapping(pub Vec<u64>);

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
    fn weigh(&self, a: &[u64; 8], entry: usize) -> [u64; 8] {
        let factor = self.0[entry];
        u64::line(
            #[inline(always)]
            |i| a[i].wrapping_mul(factor),
        )
    }
}

/// Floats, with the bits of one in each word. The field is the table of constants.
pub(crate) struct Floats(pub Vec<f64>);

impl LaneRing for Floats {
    type Word = u64;

    #[inline(always)]
    fn add(&self, a: &[u64; 8], b: &[u64; 8]) -> [u64; 8] {
        u64::line(
            #[inline(always)]
            |i| (f64::from_bits(a[i]) + f64::from_bits(b[i])).to_bits(),
        )
    }

    #[inline(always)]
    fn weigh(&self, a: &[u64; 8], entry: usize) -> [u64; 8] {
        let factor = self.0[entry];
        u64::line(
            #[inline(always)]
            |i| (f64::from_bits(a[i]) * factor).to_bits(),
        )
    }
}

/// The constants of one lane: its modulus, and the two parts of its table.
#[derive(Clone, Debug)]
pub(crate) struct Lane {
    pub modulus: u64,
    /// The weights of 0, 1, 2, … pieces.
    pub powers: Vec<u64>,
    pub factors: Vec<u64>,
}

impl Lane {
    /// The factor at this entry of the table, if that is past the powers.
    #[inline(always)]
    pub(super) fn factor(&self, entry: usize) -> Option<u64> {
        self.factors.get(entry.checked_sub(self.powers.len())?).copied()
    }
}

/// A ring whose values never outgrow a line.
pub(crate) trait DotRing: LaneRing {
    /// The most lines that one call of [`Self::dot`] takes.
    const DOT_LINES: usize;

    fn one(&self) -> LineOf<Self>;

    /// The inner product within each lane.
    fn dot(&self, a: &[LineOf<Self>], b: &[LineOf<Self>]) -> LineOf<Self>;
}

/// A ring whose values never outgrow a word, so that each lane can hold a count of its own, with its own modulus.
pub(crate) trait ReducedRing: DotRing + Sized {
    /// The tables of all lanes must be equally long.
    fn new<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self;

    /// `total + copies * value`, for single values of a lane with this modulus.
    fn accumulate(total: u64, value: u64, copies: u64, modulus: u64) -> u64;
}

/// Residues, with a modulus from 2 to below 2^(BITS-1) in each lane.
#[repr(C, align(64))]
pub(crate) struct ResidueLanes<W: Word> {
    modulus: W::Line,
    table: Vec<LaneFactor<W>>,
}

/// Aligned like the rings, since a load across two cache lines costs double.
#[repr(C, align(64))]
struct LaneFactor<W: Word> {
    factor: W::Line,
    quotient: W::Line,
}

impl<W: Word> LaneRing for ResidueLanes<W> {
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
    fn weigh(&self, a: &W::Line, entry: usize) -> W::Line {
        let LaneFactor { factor, quotient } = &self.table[entry];
        let (a, modulus) = (a.as_ref(), self.modulus.as_ref());
        W::line(
            #[inline(always)]
            |i| a[i].mul_mod(factor.as_ref()[i], quotient.as_ref()[i], modulus[i]),
        )
    }
}

impl<W: Word> DotRing for ResidueLanes<W> {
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
                let sum = ProductSum { low: *low, high: *high }.plus(ProductSum::halves(a, b));
                (*low, *high) = (sum.low, sum.high);
            }
        }
        let total = |sums: &[W::Wide]| sums.iter().step_by(W::LANES).fold(W::Wide::zeroed(), |total, &sum| total + sum);
        W::line(|i| ProductSum::<W> { low: total(&low[i..]), high: total(&high[i..]) }.reduce(self.modulus.as_ref()[i]))
    }
}

impl<W: Word> ReducedRing for ResidueLanes<W> {
    fn new<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self {
        let modulus = W::line(|i| W::truncate(lane(i).modulus));
        let with_quotients = |factor: W::Line| LaneFactor {
            factor,
            quotient: W::line(|i| factor.as_ref()[i].shoup_quotient(modulus.as_ref()[i])),
        };
        let entry =
            |entry: usize| W::line(|i| W::truncate(lane(i).factor(entry).unwrap_or_else(|| lane(i).powers[entry])));
        let length = lane(0).powers.len() + lane(0).factors.len();
        Self { modulus, table: (0..length).map(entry).map(with_quotients).collect() }
    }

    fn accumulate(total: u64, value: u64, copies: u64, modulus: u64) -> u64 {
        ((u128::from(total) + u128::from(value) * u128::from(copies)) % u128::from(modulus)) as u64
    }
}

/// The leading term of a polynomial, with nothing cancelled: its degree plus 1 in the high
/// half of a word, and its coefficient modulo a number below 2^31 in the low half. The degree is
/// kept apart from the residue, so a coefficient that the modulus divides does not hide it.
#[repr(C, align(64))]
pub(crate) struct Leading {
    modulus: [u64; 8],
    lanes: [Lane; 8],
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
        // Two residues below 2^31 fit the low half.
        let both = a.wrapping_add(b & Self::RESIDUE);
        let both = if both & Self::RESIDUE >= modulus { both.wrapping_sub(modulus) } else { both };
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
    fn weigh(&self, a: &[u64; 8], entry: usize) -> [u64; 8] {
        if self.lanes[0].factor(entry).is_some() {
            let residue =
                |i: usize| (a[i] & Self::RESIDUE) * self.lanes[i].factor(entry).unwrap_or(0) % self.modulus[i];
            return u64::line(|i| a[i] & !Self::RESIDUE | residue(i));
        }
        u64::line(
            #[inline(always)]
            |i| if a[i] == 0 { 0 } else { a[i].wrapping_add((entry as u64) << 32) },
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
    fn new<'a>(lane: impl Fn(usize) -> &'a Lane) -> Self {
        Self { modulus: u64::line(|i| lane(i).modulus), lanes: std::array::from_fn(|i| lane(i).clone()) }
    }

    fn accumulate(total: u64, value: u64, copies: u64, modulus: u64) -> u64 {
        let residue = (value & Self::RESIDUE) * copies % modulus;
        Self::sum(total, value & !Self::RESIDUE | residue, modulus)
    }
}
