//! The lane types, and arithmetic modulo a number that fits one with a bit to spare.

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

/// A cache line, which is also the widest vector register.
pub(crate) const LINE_BYTES: usize = 64;

pub(crate) trait Word:
    Pod + PrimInt + WrappingAdd + WrappingSub + WrappingMul + Into<u64> + Debug + Send + Sync
{
    /// One cache line of words.
    type Line: Pod + AsRef<[Self]> + AsMut<[Self]> + Send + Sync;
    /// Twice the bits.
    type Wide: Pod + PrimInt + WrappingAdd + WrappingMul + From<Self> + Into<u128> + AsPrimitive<Self>;

    const BITS: usize = 8 * size_of::<Self>();
    const LANES: usize = LINE_BYTES / size_of::<Self>();

    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;

    #[inline(always)]
    fn line(mut lane: impl FnMut(usize) -> Self) -> Self::Line {
        let mut line = Self::Line::zeroed();
        for index in 0..Self::LANES {
            line.as_mut()[index] = lane(index);
        }
        line
    }

    #[inline(always)]
    fn widen(self) -> Self::Wide {
        <Self::Wide as From<Self>>::from(self)
    }

    #[inline(always)]
    fn wide_mul(self, other: Self) -> Self::Wide {
        self.widen().wrapping_mul(&other.widen())
    }

    /// Brings a value below `2 * modulus` under `modulus`: if it already is, the difference
    /// wraps to something larger.
    #[inline(always)]
    fn reduce_once(self, modulus: Self) -> Self {
        self.min(self.wrapping_sub(&modulus))
    }

    /// Both terms are below `modulus`, which is below 2^(BITS-1), so the sum fits.
    #[inline(always)]
    fn add_mod(self, other: Self, modulus: Self) -> Self {
        self.wrapping_add(&other).reduce_once(modulus)
    }

    /// floor(self * 2^BITS / modulus), which [`Self::mul_mod`] needs beside a factor.
    fn shoup_quotient(self, modulus: Self) -> Self {
        ((self.widen() << Self::BITS) / modulus.widen()).as_()
    }

    /// Shoup's product. The estimated quotient is short by at most 1, so the remainder is below
    /// `2 * modulus`, which fits, and wrapping arithmetic finds it.
    #[inline(always)]
    fn mul_mod(self, factor: Self, quotient: Self, modulus: Self) -> Self {
        let estimate: Self = (self.wide_mul(quotient) >> Self::BITS).as_();
        let product = self.wrapping_mul(&factor);
        product.wrapping_sub(&estimate.wrapping_mul(&modulus)).reduce_once(modulus)
    }
}

macro_rules! word {
    ($word:ty, $wide:ty) => {
        impl Word for $word {
            type Line = [$word; LINE_BYTES / size_of::<$word>()];
            type Wide = $wide;

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as $word
            }
        }
    };
}
word!(u16, u32);
word!(u32, u64);
word!(u64, u128);

/// A sum of products, kept as the sums of their low and high halves so that nothing is reduced
/// until the end.
#[derive(Clone, Copy)]
pub(super) struct ProductSum<W: Word> {
    pub low: W::Wide,
    pub high: W::Wide,
}

impl<W: Word> ProductSum<W> {
    /// Each half is below 2^BITS, so 2^BITS of them fit a wide word. This many suit every word.
    pub const CAPACITY: usize = 1 << 16;

    #[inline(always)]
    pub fn halves(a: W, b: W) -> Self {
        let product = a.wide_mul(b);
        Self { low: product & W::max_value().widen(), high: product >> W::BITS }
    }

    /// The sum of two, which together must hold at most 2^BITS products.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low.wrapping_add(&other.low), high: self.high.wrapping_add(&other.high) }
    }

    pub fn reduce(self, modulus: W) -> W {
        let modulus = modulus.widen();
        ((((self.high % modulus) << W::BITS) + self.low % modulus) % modulus).as_()
    }
}
