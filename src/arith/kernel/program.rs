//! Straight-line programs of additions, run on many independent inputs at once.
//!
//! Inputs are copied into a small *tile* that stays in the cache, the program runs there with one
//! input in each lane, and the outputs are copied out. So a program that does many levels of work
//! moves its data through memory once.

use bytemuck::Zeroable;

use super::rings::{LaneRing, LineOf};
use super::transpose::{Transposer, Transposing};
use super::{Buffer, Word};
use crate::runtime::Isa;

/// `slot[target] = slot[left] + weight * slot[right]`
#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub target: u32,
    pub left: u32,
    pub right: u32,
}

/// Consecutive ops whose weight is that of the same number of pieces.
#[derive(Clone, Copy, Debug)]
struct Section {
    ops: u32,
    pieces: u16,
}

/// A list of ops on the *slots* of a tile. Slot 0 is zero, and the inputs arrive in slots 1, 2, ….
#[derive(Debug, Default)]
pub(crate) struct Program {
    ops: Vec<Op>,
    sections: Vec<Section>,
    outputs: Vec<u32>,
    slots: usize,
}

/// Stands in [`BlockSource::slices`] for a slice that is all zeros, and is not stored.
pub(crate) const ABSENT: usize = usize::MAX;

/// The slices that a block reads.
#[derive(Debug)]
pub(crate) struct BlockSource<'a, L> {
    pub lines: &'a [L],
    /// The line at which each slice starts.
    pub slices: &'a [usize],
    pub zeros: &'a [L],
}

impl<L> Clone for BlockSource<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for BlockSource<'_, L> {}

/// Consecutive lines of one slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SliceRun {
    pub slice: usize,
    pub start: usize,
    pub lines: usize,
}

impl<'a, L> BlockSource<'a, L> {
    #[inline(always)]
    pub fn run(self, input: SliceRun) -> &'a [L] {
        match self.slices[input.slice] {
            ABSENT => &self.zeros[..input.lines],
            start => &self.lines[start + input.start..][..input.lines],
        }
    }
}

/// One block of a vector that a program computes: what it reads, and where its result goes.
pub(crate) struct VectorBlock<'a, L> {
    pub source: BlockSource<'a, L>,
    pub output: &'a mut [L],
    /// The result is multiplied by the weight of this many pieces.
    pub pieces: usize,
    pub duplicates: Vec<Duplicate<'a, L>>,
}

/// A place that gets a copy of a block's result, times the weight of this many more pieces.
pub(crate) struct Duplicate<'a, L> {
    pub output: &'a mut [L],
    pub pieces: usize,
}

/// Fills the duplicates of blocks that are finished.
pub(crate) fn copy_to_duplicates<R: LaneRing>(isa: Isa, ring: &R, blocks: &mut [VectorBlock<LineOf<R>>]) {
    isa.vectorize(
        #[inline(always)]
        || {
            for block in blocks {
                for duplicate in &mut block.duplicates {
                    duplicate.output.copy_from_slice(block.output);
                    weigh(duplicate.output, duplicate.pieces, ring);
                }
            }
        },
    );
}

/// A program's data, in equally long runs: position `i` of every run is one set of its values.
pub(crate) struct ProgramData<'a, L> {
    pub inputs: Vec<&'a [L]>,
    pub outputs: Vec<&'a mut [L]>,
}

impl<'a, L: Send + Sync> ProgramData<'a, L> {
    /// Independent chunks of about this many positions.
    pub fn chunks(self, positions: usize) -> impl Iterator<Item = Self> + Send {
        let positions = positions.max(1).next_multiple_of(SPAN);
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let Some(long) = rest.as_mut().filter(|rest| rest.positions() > positions) else { return rest.take() };
            Some(Self {
                inputs: long.inputs.iter_mut().filter_map(|run| run.split_off(..positions)).collect(),
                outputs: long.outputs.iter_mut().filter_map(|run| run.split_off_mut(..positions)).collect(),
            })
        })
    }

    fn positions(&self) -> usize {
        self.outputs.first().map_or(0, |run| run.len())
    }
}

/// Lines in a slot. More of them spread the cost of decoding an op, and fill the cache sooner.
const SPAN: usize = 2;

impl Program {
    pub fn push(&mut self, op: Op, pieces: u16) {
        self.ops.push(op);
        match self.sections.last_mut().filter(|section| section.pieces == pieces) {
            Some(section) => section.ops += 1,
            None => self.sections.push(Section { ops: 1, pieces }),
        }
    }

    /// The finished program, which leaves its results in the slots `outputs`, and uses this many slots in all.
    pub fn ending_with(mut self, outputs: Vec<u32>, slots: u32) -> Self {
        self.ops.shrink_to_fit();
        Self { outputs, slots: slots as usize, ..self }
    }

    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    pub fn tile_lines(&self) -> usize {
        self.slots * SPAN
    }

    /// How many blocks [`Self::run_across`] takes at once.
    pub fn batch<W: Word>(&self) -> usize {
        // Past this, the slower cache costs more than the wider slots save.
        const MOST_TILE_LINES: usize = 1500;
        if self.tile_lines() > MOST_TILE_LINES { W::LANES } else { W::LANES * SPAN }
    }

    /// Runs the sections from the one with this number on.
    #[inline(always)]
    fn execute<R: LaneRing, const N: usize>(&self, first: usize, ring: &R, tile: &mut [[LineOf<R>; N]]) {
        let mut start = self.sections[..first].iter().map(|section| section.ops as usize).sum();
        for section in &self.sections[first..] {
            let ops = &self.ops[start..start + section.ops as usize];
            start += ops.len();
            match section.pieces {
                0 => add(ops, ring, tile),
                pieces => add_weighted(ops, pieces.into(), ring, tile),
            }
        }
    }

    /// Runs on every position of the runs.
    pub fn run_along<R: LaneRing>(&self, isa: Isa, ring: &R, mut runs: ProgramData<'_, LineOf<R>>, tile: &mut Buffer) {
        let tile = tile.view_mut::<LineOf<R>>();
        let positions = runs.positions();
        let whole = positions - positions % SPAN;
        isa.vectorize(
            #[inline(always)]
            || {
                for start in (0..whole).step_by(SPAN) {
                    self.run_at::<R, SPAN>(isa, ring, &mut runs, start, tile.as_chunks_mut().0);
                }
                for start in whole..positions {
                    self.run_at::<R, 1>(isa, ring, &mut runs, start, tile.as_chunks_mut().0);
                }
            },
        );
    }

    #[inline(always)]
    fn run_at<R: LaneRing, const N: usize>(
        &self,
        isa: Isa,
        ring: &R,
        runs: &mut ProgramData<'_, LineOf<R>>,
        start: usize,
        tile: &mut [[LineOf<R>; N]],
    ) {
        tile[0] = [Zeroable::zeroed(); N];
        for (slot, run) in tile[1..].iter_mut().zip(&runs.inputs) {
            slot.copy_from_slice(&run[start..start + N]);
        }
        // There are more runs than the hardware's prefetcher follows. Asking for their next lines
        // between the ops keeps the memory busy while those run.
        let plain = self.sections.first().filter(|section| section.pieces == 0 && start + N < runs.positions());
        if let Some(section) = plain {
            let ops = &self.ops[..section.ops as usize];
            let mut ops = ops.chunks(ops.len().div_ceil(runs.inputs.len() + runs.outputs.len()));
            let (read, written) =
                (runs.inputs.iter().map(|run| run.as_ptr()), runs.outputs.iter().map(|run| run.as_ptr()));
            for run in read.chain(written) {
                for line in start + N..start + 2 * N {
                    isa.prefetch(run.wrapping_add(line));
                }
                add(ops.next().unwrap_or_default(), ring, tile);
            }
        }
        self.execute(plain.is_some().into(), ring, tile);
        for (run, &slot) in runs.outputs.iter_mut().zip(&self.outputs) {
            run[start..start + N].copy_from_slice(&tile[slot as usize]);
        }
    }

    /// Runs on each of a batch of blocks in which each line is one value.
    pub fn run_on_lines<R: LaneRing>(
        &self,
        isa: Isa,
        ring: &R,
        inputs: &[SliceRun],
        blocks: &mut [VectorBlock<LineOf<R>>],
        tile: &mut Buffer,
    ) {
        let tile = tile.view_mut::<LineOf<R>>();
        let (groups, rest) = blocks.as_chunks_mut::<SPAN>();
        isa.vectorize(
            #[inline(always)]
            || {
                for group in groups {
                    self.run_on(ring, inputs, group, tile.as_chunks_mut().0);
                }
                for block in rest {
                    self.run_on(ring, inputs, std::array::from_mut(block), tile.as_chunks_mut().0);
                }
            },
        );
    }

    #[inline(always)]
    fn run_on<R: LaneRing, const N: usize>(
        &self,
        ring: &R,
        inputs: &[SliceRun],
        blocks: &mut [VectorBlock<LineOf<R>>; N],
        tile: &mut [[LineOf<R>; N]],
    ) {
        tile[0] = [Zeroable::zeroed(); N];
        for (part, block) in blocks.iter().enumerate() {
            let mut slots = tile[1..].iter_mut();
            for &input in inputs {
                for (line, slot) in block.source.run(input).iter().zip(&mut slots) {
                    slot[part] = *line;
                }
            }
        }
        self.execute(0, ring, tile);
        for (part, block) in blocks.iter_mut().enumerate() {
            for (line, &slot) in block.output.iter_mut().zip(&self.outputs) {
                *line = tile[slot as usize][part];
            }
            weigh(block.output, block.pieces, ring);
        }
    }

    /// Runs on each of a batch of blocks in which each word is one value. They are transposed on the way, so
    /// that each block gets a lane.
    pub fn run_across<R: LaneRing>(
        &self,
        isa: Isa,
        ring: &R,
        inputs: &[SliceRun],
        blocks: &mut [VectorBlock<LineOf<R>>],
        tile: &mut Buffer,
    ) {
        isa.transposing(Across { program: self, ring, inputs, blocks, tile: tile.view_mut() });
    }
}

#[inline(always)]
fn add<R: LaneRing, const N: usize>(ops: &[Op], ring: &R, tile: &mut [[LineOf<R>; N]]) {
    for op in ops {
        let (left, right) = (&tile[op.left as usize], &tile[op.right as usize]);
        let mut sum = [Zeroable::zeroed(); N];
        for i in 0..N {
            sum[i] = ring.add(&left[i], &right[i]);
        }
        tile[op.target as usize] = sum;
    }
}

#[inline(always)]
fn add_weighted<R: LaneRing, const N: usize>(ops: &[Op], pieces: usize, ring: &R, tile: &mut [[LineOf<R>; N]]) {
    for op in ops {
        let (left, right) = (&tile[op.left as usize], &tile[op.right as usize]);
        let mut sum = [Zeroable::zeroed(); N];
        for i in 0..N {
            sum[i] = ring.add(&left[i], &ring.weigh(&right[i], pieces));
        }
        tile[op.target as usize] = sum;
    }
}

#[inline(always)]
fn weigh<R: LaneRing>(lines: &mut [LineOf<R>], pieces: usize, ring: &R) {
    if pieces > 0 {
        for line in lines {
            *line = ring.weigh(line, pieces);
            // This keeps the compiler from vectorising across lines, which it would do by slow gathers.
            std::hint::black_box(());
        }
    }
}

struct Across<'a, 'b, R: LaneRing> {
    program: &'a Program,
    ring: &'a R,
    inputs: &'a [SliceRun],
    blocks: &'a mut [VectorBlock<'b, LineOf<R>>],
    tile: &'a mut [LineOf<R>],
}

impl<R: LaneRing> Transposing for Across<'_, '_, R> {
    #[inline(always)]
    fn run(self, transposer: impl Transposer) {
        if self.blocks.len() > R::Word::LANES { self.run_in::<SPAN>(transposer) } else { self.run_in::<1>(transposer) }
    }
}

impl<R: LaneRing> Across<'_, '_, R> {
    #[inline(always)]
    fn run_in<const N: usize>(self, transposer: impl Transposer) {
        let Self { program, ring, inputs, blocks, tile } = self;
        let lanes = R::Word::LANES;
        let tile = tile.as_chunks_mut::<N>().0;
        tile[0] = [Zeroable::zeroed(); N];
        for (part, group) in blocks.chunks(lanes).enumerate() {
            let mut squares = tile[1..].chunks_exact_mut(lanes);
            let mut runs: [&[LineOf<R>]; <u16 as Word>::LANES] = Default::default();
            for &input in inputs {
                for (lane, run) in runs[..lanes].iter_mut().enumerate() {
                    // Lanes past the last block repeat it, and are not written back.
                    *run = group[lane.min(group.len() - 1)].source.run(input);
                }
                for (line, square) in (0..input.lines).zip(&mut squares) {
                    transposer.transpose::<R::Word>(
                        #[inline(always)]
                        |lane| runs[lane][line],
                        #[inline(always)]
                        |slot, values| square[slot][part % N] = values,
                    );
                }
            }
        }
        program.execute(0, ring, tile);
        for (part, group) in blocks.chunks_mut(lanes).enumerate() {
            for (line, slots) in program.outputs.chunks_exact(lanes).enumerate() {
                transposer.transpose::<R::Word>(
                    #[inline(always)]
                    |index| tile[slots[index] as usize][part % N],
                    #[inline(always)]
                    |lane, values| {
                        if let Some(block) = group.get_mut(lane) {
                            block.output[line] = values;
                        }
                    },
                );
            }
            for block in group {
                weigh(block.output, block.pieces, ring);
            }
        }
    }
}
