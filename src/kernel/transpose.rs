//! Turns as many lines as a line has lanes into their transpose, in registers.

use bytemuck::{Pod, cast};

use super::Isa;
use super::word::Word;

/// Something that moves data through square transposes.
pub(super) trait Transposing {
    fn run(self, transposer: impl Transposer);
}

pub(super) trait Transposer: Copy {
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

/// Interleaves two lines: a0 b0 a1 b1 ….
trait Zip: Copy {
    type Register: Pod;

    fn zip<W: Word>(self, a: Self::Register, b: Self::Register) -> [Self::Register; 2];
}

impl<Z: Zip> Transposer for Z {
    #[inline(always)]
    fn transpose<W: Word>(self, read: impl Fn(usize) -> W::Line, write: impl FnMut(usize, W::Line)) {
        match W::LANES {
            8 => shuffle::<W, Z, 8>(self, read, write),
            16 => shuffle::<W, Z, 16>(self, read, write),
            _ => shuffle::<W, Z, 32>(self, read, write),
        }
    }
}

/// A perfect shuffle rotates the bits of (row, lane) by one, so log2(N) of them swap the two.
#[inline(always)]
fn shuffle<W: Word, Z: Zip, const N: usize>(
    zipper: Z,
    read: impl Fn(usize) -> W::Line,
    mut write: impl FnMut(usize, W::Line),
) {
    let mut rows: [Z::Register; N] = [bytemuck::Zeroable::zeroed(); N];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = cast(read(index));
    }
    // Spelled out, because a loop over the rounds keeps the rows in memory.
    let mut rows = round::<W, Z, N>(zipper, round::<W, Z, N>(zipper, round::<W, Z, N>(zipper, rows)));
    if N > 8 {
        rows = round::<W, Z, N>(zipper, rows);
    }
    if N > 16 {
        rows = round::<W, Z, N>(zipper, rows);
    }
    for (index, row) in rows.iter().enumerate() {
        write(index, cast(*row));
    }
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
    use std::arch::x86_64::{__m256i, __m512i};

    use pulp::x86::{V3, V4};

    use super::{Word, Zip, cast};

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

    impl Zip for V3 {
        type Register = [__m256i; 2];

        #[inline(always)]
        fn zip<W: Word>(self, a: [__m256i; 2], b: [__m256i; 2]) -> [[__m256i; 2]; 2] {
            [zip_halves::<W>(self, a[0], b[0]), zip_halves::<W>(self, a[1], b[1])]
        }
    }

    #[inline(always)]
    fn zip_halves<W: Word>(V3 { avx2, .. }: V3, a: __m256i, b: __m256i) -> [__m256i; 2] {
        let (low, high) = match W::BITS {
            16 => (avx2._mm256_unpacklo_epi16(a, b), avx2._mm256_unpackhi_epi16(a, b)),
            32 => (avx2._mm256_unpacklo_epi32(a, b), avx2._mm256_unpackhi_epi32(a, b)),
            _ => (avx2._mm256_unpacklo_epi64(a, b), avx2._mm256_unpackhi_epi64(a, b)),
        };
        [avx2._mm256_permute2x128_si256::<0x20>(low, high), avx2._mm256_permute2x128_si256::<0x31>(low, high)]
    }
}
