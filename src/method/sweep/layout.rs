//! Where each mask's entry lives in a vector, and how a row's columns are grouped into stages.

use crate::model::Strip;

/// Masks are in increasing order, so those that share their high bits form a block, and a block
/// is two segments: top bit clear, then top bit set. The segments of the smallest blocks, the
/// leaves, are padded with zeros to whole lines, so every run of entries is aligned.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub strip: Strip,
    /// Entries in a line: the word's lanes, or 1 where each lane has a vector of its own.
    pub per_line: usize,
    /// How many columns each stage takes, from the highest. The last stage is the leaves.
    pub stages: Vec<usize>,
    /// The entries in the two segments of a block of that many bits.
    segments: Vec<[usize; 2]>,
}

impl Layout {
    pub fn new(strip: Strip, per_line: usize) -> Self {
        let spaced = strip.puzzle.rules().spaced;
        let stages = stages(strip.width, if spaced { 11 } else { 8 }, per_line > 1);
        let mut segments = vec![[1, 0]];
        for bits in 1..=strip.width {
            let [clear, set]: [usize; 2] = segments[bits - 1];
            let mut next = [clear + set, if spaced { clear } else { clear + set }];
            if Some(&bits) == stages.last() {
                next = next.map(|entries| entries.next_multiple_of(per_line));
                // Blocks of 2^n lines would all fall into the same few sets of the cache.
                next[0] += if !spaced && bits >= 8 && bits < strip.width { 2 * per_line } else { 0 };
            }
            segments.push(next);
        }
        Self { strip, per_line, stages, segments }
    }

    pub fn segment(&self, bits: usize, top: usize) -> usize {
        self.segments[bits][top]
    }

    pub fn block_lines(&self, bits: usize) -> usize {
        (self.segment(bits, 0) + self.segment(bits, 1)) / self.per_line
    }

    pub fn lines(&self) -> usize {
        self.block_lines(self.strip.width)
    }

    /// The index of a mask's entry: each set bit skips the segment where it is clear.
    pub fn position(&self, mask: u64) -> usize {
        let set_bits = (0..self.strip.width).filter(|bit| mask >> bit & 1 == 1);
        set_bits.map(|bit| self.segment(bit + 1, 0)).sum()
    }

    /// The number of set bits of each entry's mask. Padding gets some number near those around it.
    pub fn piece_counts(&self) -> Vec<u8> {
        let mut counts = vec![0];
        for &[clear, set] in &self.segments[1..] {
            counts.resize(clear, 0);
            counts.extend_from_within(..set);
            counts[clear..].iter_mut().for_each(|count| *count += 1);
        }
        counts
    }

    /// The masks of that many columns of an open row.
    pub fn masks(&self, bits: usize) -> Vec<u64> {
        Strip { width: bits, wrapped: false, ..self.strip }.masks()
    }
}

/// A stage of `most` columns has about 250 masks, so its tile fits the first-level cache. The stage
/// above transposed leaves gets its full size, to have enough leaves for every lane. So does the
/// first, to leave blocks that fit the outer caches after one pass through memory.
fn stages(width: usize, most: usize, transposed: bool) -> Vec<usize> {
    if width == 1 || !transposed && width <= most + 1 {
        return vec![width];
    }
    // Slightly wider stages are cheaper than one more of them.
    if width <= 2 * (most + 2) {
        return vec![width.div_ceil(2), width / 2];
    }
    let most = most + usize::from(width.div_ceil(most + 1) < (width - 1).div_ceil(most));
    let (mut stages, mut outer) = (Vec::new(), width - 2 * most);
    while outer > most + 1 {
        stages.push(most);
        outer -= most;
    }
    stages.extend([outer, most, most]);
    stages
}
