//! Transposes a square of words in registers. Each row of the square is one line.

use bytemuck::{Pod, cast};

use super::word::Word;
use crate::runtime::Isa;

/// Something that moves data through square transposes.
pub(super) trait Transposing {
    fn run(self, transposer: impl Transposer);
}

pub(super) trait Transposer: Copy {
    /// The instruction set, for work that names its vector instructions.
    fn simd(self) -> impl pulp::Simd;

    /// Calls `write(j, column j)` for the square whose row `i` is `read(i)`.
    fn transpose<W: Word>(self, read: impl Fn(usize) -> W::Line, write: impl FnMut(usize, W::Line));
}

impl Isa {
    #[inline(always)]
    pub(super) fn transposing(self, work: impl Transposing) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V4(simd) => simd.vectorize(
                #[inline(always)]
                || work.run(simd),
            ),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3(simd) => simd.vectorize(
                #[inline(always)]
                || work.run(simd),
            ),
            _ => work.run(Portable),
        }
    }
}

/// Interleaves two registers: a0 b0 a1 b1 ….
trait Zip: Copy {
    type Register: Pod;

    fn zip<W: Word>(self, a: Self::Register, b: Self::Register) -> [Self::Register; 2];
}

/// A transpose with a whole line in each register.
#[inline(always)]
fn by_lines<W: Word, Z: Zip>(zipper: Z, read: impl Fn(usize) -> W::Line, write: impl FnMut(usize, W::Line)) {
    match W::LANES {
        8 => square::<W, Z, 8>(zipper, read, write),
        16 => square::<W, Z, 16>(zipper, read, write),
        _ => square::<W, Z, 32>(zipper, read, write),
    }
}

#[inline(always)]
fn square<W: Word, Z: Zip, const N: usize>(
    zipper: Z,
    read: impl Fn(usize) -> W::Line,
    mut write: impl FnMut(usize, W::Line),
) {
    let mut rows: [Z::Register; N] = [bytemuck::Zeroable::zeroed(); N];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = cast(read(index));
    }
    for (index, row) in shuffle::<W, Z, N>(zipper, rows).iter().enumerate() {
        write(index, cast(*row));
    }
}

/// A perfect shuffle rotates the bits of (row, lane) by one, so log2(N) of them swap the two.
#[inline(always)]
fn shuffle<W: Word, Z: Zip, const N: usize>(zipper: Z, rows: [Z::Register; N]) -> [Z::Register; N] {
    // Spelled out, because a loop over the rounds keeps the rows in memory.
    let mut rows = round::<W, Z, N>(zipper, rows);
    if N > 2 {
        rows = round::<W, Z, N>(zipper, rows);
    }
    if N > 4 {
        rows = round::<W, Z, N>(zipper, rows);
    }
    if N > 8 {
        rows = round::<W, Z, N>(zipper, rows);
    }
    if N > 16 {
        rows = round::<W, Z, N>(zipper, rows);
    }
    rows
}

#[inline(always)]
fn round<W: Word, Z: Zip, const N: usize>(zipper: Z, rows: [Z::Register; N]) -> [Z::Register; N] {
    let mut next = rows;
    for i in 0..N / 2 {
        [next[2 * i], next[2 * i + 1]] = zipper.zip::<W>(rows[i], rows[i + N / 2]);
    }
    next
}

#[derive(Clone, Copy)]
struct Portable;

impl Transposer for Portable {
    #[inline(always)]
    fn simd(self) -> impl pulp::Simd {
        pulp::Scalar::new()
    }

    #[inline(always)]
    fn transpose<W: Word>(self, read: impl Fn(usize) -> W::Line, write: impl FnMut(usize, W::Line)) {
        by_lines::<W, _>(self, read, write);
    }
}

impl Zip for Portable {
    type Register = [u64; 8];

    #[inline(always)]
    fn zip<W: Word>(self, a: [u64; 8], b: [u64; 8]) -> [[u64; 8]; 2] {
        let lines: [W::Line; 2] = [cast(a), cast(b)];
        let half = |start: usize| cast(W::line(|i| lines[i % 2].as_ref()[start + i / 2]));
        [half(0), half(W::LANES / 2)]
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m128i, __m256i, __m512i};

    use pulp::x86::{V3, V4};

    use super::{Transposer, Word, Zip, by_lines, cast, shuffle};

    impl Transposer for V4 {
        #[inline(always)]
        fn simd(self) -> impl pulp::Simd {
            self
        }

        #[inline(always)]
        fn transpose<W: Word>(self, read: impl Fn(usize) -> W::Line, write: impl FnMut(usize, W::Line)) {
            by_lines::<W, _>(self, read, write);
        }
    }

    impl Zip for V4 {
        type Register = __m512i;

        #[inline(always)]
        fn zip<W: Word>(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
            [pick::<W>(self, a, b, 0), pick::<W>(self, a, b, W::LANES / 2)]
        }
    }

    #[inline(always)]
    fn pick<W: Word>(simd: V4, a: __m512i, b: __m512i, start: usize) -> __m512i {
        let lanes = cast(W::line(
            #[inline(always)]
            |i| W::truncate((start + i / 2 + i % 2 * W::LANES) as u64),
        ));
        match W::BITS {
            16 => simd.avx512bw._mm512_permutex2var_epi16(a, lanes, b),
            32 => simd.avx512f._mm512_permutex2var_epi32(a, lanes, b),
            _ => simd.avx512f._mm512_permutex2var_epi64(a, lanes, b),
        }
    }

    /// AVX2 shuffles are only fast within 16-byte halves, and halves come free from memory. So each register is
    /// loaded with the same quarter of two rows, and the halves are transposed on their own.
    impl Transposer for V3 {
        #[inline(always)]
        fn simd(self) -> impl pulp::Simd {
            self
        }

        #[inline(always)]
        fn transpose<W: Word>(self, read: impl Fn(usize) -> W::Line, write: impl FnMut(usize, W::Line)) {
            match W::LANES {
                8 => by_quarters::<W, 2>(self, read, write),
                16 => by_quarters::<W, 4>(self, read, write),
                _ => by_quarters::<W, 8>(self, read, write),
            }
        }
    }

    /// A quarter of a line has N words.
    #[inline(always)]
    fn by_quarters<W: Word, const N: usize>(
        simd: V3,
        read: impl Fn(usize) -> W::Line,
        mut write: impl FnMut(usize, W::Line),
    ) {
        quarter::<W, N, 0>(simd, &read, &mut write);
        quarter::<W, N, 1>(simd, &read, &mut write);
        quarter::<W, N, 2>(simd, &read, &mut write);
        quarter::<W, N, 3>(simd, &read, &mut write);
    }

    #[inline(always)]
    fn quarter<W: Word, const N: usize, const QUARTER: usize>(
        simd: V3,
        read: &impl Fn(usize) -> W::Line,
        write: &mut impl FnMut(usize, W::Line),
    ) {
        let (low, high) = (half::<W, N, QUARTER>(simd, read, 0), half::<W, N, QUARTER>(simd, read, 2 * N));
        for column in 0..N {
            write(QUARTER * N + column, cast([low[column], high[column]]));
        }
    }

    /// The quarter's columns, in the 2N rows from `first`.
    #[inline(always)]
    fn half<W: Word, const N: usize, const QUARTER: usize>(
        simd: V3,
        read: &impl Fn(usize) -> W::Line,
        first: usize,
    ) -> [__m256i; N] {
        let mut rows: [__m256i; N] = [bytemuck::Zeroable::zeroed(); N];
        for (index, row) in rows.iter_mut().enumerate() {
            let (low, high): ([__m128i; 4], [__m128i; 4]) = (cast(read(first + index)), cast(read(first + N + index)));
            *row = simd.avx._mm256_set_m128i(high[QUARTER], low[QUARTER]);
        }
        shuffle::<W, _, N>(Halves(simd), rows)
    }

    #[derive(Clone, Copy)]
    struct Halves(V3);

    impl Zip for Halves {
        type Register = __m256i;

        #[inline(always)]
        fn zip<W: Word>(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
            let avx2 = self.0.avx2;
            match W::BITS {
                16 => [avx2._mm256_unpacklo_epi16(a, b), avx2._mm256_unpackhi_epi16(a, b)],
                32 => [avx2._mm256_unpacklo_epi32(a, b), avx2._mm256_unpackhi_epi32(a, b)],
                _ => [avx2._mm256_unpacklo_epi64(a, b), avx2._mm256_unpackhi_epi64(a, b)],
            }
        }
    }
}
