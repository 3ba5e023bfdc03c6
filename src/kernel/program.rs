//! Straight-line programs of additions, run on many independent inputs at once.
//!
//! Inputs are copied into a small tile that stays in the cache, the program runs there with one
//! input in each lane, and the outputs are copied back. So a program that does many levels of work
//! moves its data through memory once.

use bytemuck::Zeroable;

use super::rings::{LaneRing, Line};
use super::transpose::{Transposer, Transposing};
use super::{Buffer, Isa, Word};

/// `slot[target] = slot[left] + weight(pieces) * slot[right]`
#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub target: u16,
    pub left: u16,
    pub right: u16,
    pub pieces: u16,
}

/// Slot 0 is zero, and the inputs arrive in slots 1, 2, ….
#[derive(Debug)]
pub(crate) struct Program {
    /// The leading ops, in which no piece is weighed.
    plain: Vec<Op>,
    weighted: Vec<Op>,
    outputs: Vec<u16>,
    slots: usize,
}

/// Lines that are transformed in place, and further lines that are read.
pub(crate) type Block<'a, L> = (&'a mut [L], &'a [L]);

/// A program's data, in equally long runs: position `i` of every run is one set of its values.
pub(crate) struct Rows<'a, L> {
    /// The first inputs, overwritten by the first outputs.
    pub main: Vec<&'a mut [L]>,
    /// The other inputs.
    pub side: Vec<&'a [L]>,
    /// The other outputs.
    pub spill: Vec<&'a mut [L]>,
}

impl<'a, L: Send + Sync> Rows<'a, L> {
    /// Independent pieces, each with at most `length` positions.
    pub fn cut(mut self, length: usize) -> impl Iterator<Item = Self> + Send {
        std::iter::from_fn(move || {
            let length = length.min(self.length());
            let take = |row: &mut &'a mut [L]| row.split_off_mut(..length);
            (length > 0).then(|| Self {
                main: self.main.iter_mut().filter_map(take).collect(),
                side: self.side.iter_mut().filter_map(|row| row.split_off(..length)).collect(),
                spill: self.spill.iter_mut().filter_map(take).collect(),
            })
        })
    }

    fn addresses(&self) -> Vec<*const L> {
        let written = self.main.iter().chain(&self.spill).map(|row| row.as_ptr());
        written.chain(self.side.iter().map(|row| row.as_ptr())).collect()
    }

    fn length(&self) -> usize {
        self.main.first().map_or(0, |row| row.len())
    }
}

/// Lines in a slot. More of them spread the cost of decoding an op, and fill the cache sooner.
const SPAN: usize = 2;

impl Program {
    pub fn new(mut ops: Vec<Op>, outputs: Vec<u16>, slots: usize) -> Self {
        let weighted = ops.split_off(ops.iter().take_while(|op| op.pieces == 0).count());
        Self { plain: ops, weighted, outputs, slots }
    }

    pub fn tile_lines(&self) -> usize {
        self.slots * SPAN
    }

    /// How many blocks [`Self::run_across`] takes at once.
    pub fn batch<W: Word>() -> usize {
        W::LANES * SPAN
    }

    #[inline(always)]
    fn execute<R: LaneRing, const N: usize>(&self, ring: &R, tile: &mut [[Line<R>; N]]) {
        tile[0] = [Zeroable::zeroed(); N];
        Self::add(&self.plain, ring, tile);
        Self::add_weighted(&self.weighted, ring, tile);
    }

    #[inline(always)]
    fn add<R: LaneRing, const N: usize>(ops: &[Op], ring: &R, tile: &mut [[Line<R>; N]]) {
        for op in ops {
            let (left, right) = (&tile[usize::from(op.left)], &tile[usize::from(op.right)]);
            let mut sum = [Zeroable::zeroed(); N];
            for i in 0..N {
                sum[i] = ring.add(&left[i], &right[i]);
            }
            tile[usize::from(op.target)] = sum;
        }
    }

    #[inline(always)]
    fn add_weighted<R: LaneRing, const N: usize>(ops: &[Op], ring: &R, tile: &mut [[Line<R>; N]]) {
        for op in ops {
            let (left, right) = (&tile[usize::from(op.left)], &tile[usize::from(op.right)]);
            let mut sum = [Zeroable::zeroed(); N];
            for i in 0..N {
                sum[i] = ring.add(&left[i], &ring.weigh(&right[i], op.pieces.into()));
            }
            tile[usize::from(op.target)] = sum;
        }
    }

    /// Runs on every position of the rows.
    pub fn run_along<R: LaneRing>(&self, isa: Isa, ring: &R, mut rows: Rows<'_, Line<R>>, tile: &mut Buffer) {
        let length = rows.length();
        let (tile, whole) = (tile.view_mut::<Line<R>>(), length - length % SPAN);
        let runs = rows.addresses();
        isa.vectorize(
            #[inline(always)]
            || {
                for start in (0..whole).step_by(SPAN) {
                    self.run_at::<R, SPAN>(isa, ring, (&mut rows, &runs), start, tile.as_chunks_mut().0);
                }
                for start in whole..length {
                    self.run_at::<R, 1>(isa, ring, (&mut rows, &runs), start, tile.as_chunks_mut().0);
                }
            },
        );
    }

    #[inline(always)]
    fn run_at<R: LaneRing, const N: usize>(
        &self,
        isa: Isa,
        ring: &R,
        (rows, runs): (&mut Rows<'_, Line<R>>, &[*const Line<R>]),
        start: usize,
        tile: &mut [[Line<R>; N]],
    ) {
        let (main_slots, side_slots) = tile[1..].split_at_mut(rows.main.len());
        for (slot, row) in main_slots.iter_mut().zip(&rows.main) {
            slot.copy_from_slice(&row[start..start + N]);
        }
        for (slot, row) in side_slots.iter_mut().zip(&rows.side) {
            slot.copy_from_slice(&row[start..start + N]);
        }
        tile[0] = [Zeroable::zeroed(); N];
        // There are more runs than the hardware's prefetcher follows. Asking for their next lines
        // between the ops keeps the memory busy while they run.
        let mut ops = self.plain.chunks(self.plain.len().div_ceil(runs.len()).max(1));
        for run in runs {
            for line in start + N..start + 2 * N {
                isa.prefetch(run.wrapping_add(line));
            }
            Self::add(ops.next().unwrap_or_default(), ring, tile);
        }
        Self::add_weighted(&self.weighted, ring, tile);
        let (main_slots, spill_slots) = self.outputs.split_at(rows.main.len());
        for (row, &slot) in rows.main.iter_mut().zip(main_slots) {
            row[start..start + N].copy_from_slice(&tile[usize::from(slot)]);
        }
        for (row, &slot) in rows.spill.iter_mut().zip(spill_slots) {
            row[start..start + N].copy_from_slice(&tile[usize::from(slot)]);
        }
    }

    /// Runs on each of a batch of equally shaped blocks in which each line is one value.
    pub fn run_on_lines<R: LaneRing>(&self, isa: Isa, ring: &R, blocks: &mut [Block<Line<R>>], tile: &mut Buffer) {
        let (tile, (groups, rest)) = (tile.view_mut::<Line<R>>(), blocks.as_chunks_mut::<SPAN>());
        isa.vectorize(
            #[inline(always)]
            || {
                for group in groups {
                    self.run_on(ring, group, tile.as_chunks_mut().0);
                }
                for block in rest {
                    self.run_on(ring, std::array::from_mut(block), tile.as_chunks_mut().0);
                }
            },
        );
    }

    #[inline(always)]
    fn run_on<R: LaneRing, const N: usize>(
        &self,
        ring: &R,
        blocks: &mut [Block<Line<R>>; N],
        tile: &mut [[Line<R>; N]],
    ) {
        for (part, (main, side)) in blocks.iter().enumerate() {
            for (start, lines) in [(1, &**main), (1 + main.len(), side)] {
                for (slot, line) in tile[start..].iter_mut().zip(lines) {
                    slot[part] = *line;
                }
            }
        }
        self.execute(ring, tile);
        for (part, (main, _)) in blocks.iter_mut().enumerate() {
            for (line, &slot) in main.iter_mut().zip(&self.outputs) {
                *line = tile[usize::from(slot)][part];
            }
        }
    }

    /// Runs on each of a batch of equally shaped blocks in which each word is one value. They are
    /// transposed on the way, so that each block gets a lane.
    pub fn run_across<R: LaneRing>(&self, isa: Isa, ring: &R, blocks: &mut [Block<Line<R>>], tile: &mut Buffer) {
        let tile = tile.view_mut::<Line<R>>().as_chunks_mut().0;
        isa.transposing(Across { program: self, ring, blocks, tile });
    }
}

struct Across<'a, 'b, R: LaneRing> {
    program: &'a Program,
    ring: &'a R,
    blocks: &'a mut [Block<'b, Line<R>>],
    tile: &'a mut [[Line<R>; SPAN]],
}

impl<R: LaneRing> Transposing for Across<'_, '_, R> {
    #[inline(always)]
    fn run(self, transposer: impl Transposer) {
        let Self { program, ring, blocks, tile } = self;
        let lanes = R::Word::LANES;
        for (part, group) in blocks.chunks(lanes).enumerate() {
            // Lanes past the last block repeat it, and are not written back.
            let block = |lane: usize| &group[lane.min(group.len() - 1)];
            let mut squares = tile[1..].chunks_exact_mut(lanes);
            let mut sources: [&[Line<R>]; <u16 as Word>::LANES] = Default::default();
            for is_side in [false, true] {
                for (lane, source) in sources[..lanes].iter_mut().enumerate() {
                    *source = if is_side { block(lane).1 } else { block(lane).0 };
                }
                for (line, square) in (0..sources[0].len()).zip(&mut squares) {
                    transposer.transpose::<R::Word>(
                        #[inline(always)]
                        |lane| sources[lane][line],
                        #[inline(always)]
                        |slot, values| square[slot][part % SPAN] = values,
                    );
                }
            }
        }
        program.execute(ring, tile);
        for (part, group) in blocks.chunks_mut(lanes).enumerate() {
            for (line, slots) in program.outputs.chunks_exact(lanes).enumerate() {
                transposer.transpose::<R::Word>(
                    #[inline(always)]
                    |index| tile[usize::from(slots[index])][part % SPAN],
                    #[inline(always)]
                    |lane, values| {
                        if let Some((main, _)) = group.get_mut(lane) {
                            main[line] = values;
                        }
                    },
                );
            }
        }
    }
}
