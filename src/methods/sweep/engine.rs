//! Applies a compiled step to a vector, on one thread or on all.
//!
//! Each stage but the last *spills* its results: it writes them to an intermediate buffer, which the next stage reads.
//! The first stage spills all that the rest needs of the old vector, so the new vector takes the old one's place.

use super::compile::step::{BlockOrigin, SlicePass, StageProgram, Step};
use super::layout::Stages;
use crate::arith::kernel::{
    BlockSource, Buffer, Duplicate, LaneRing, LineOf, Program, ProgramData, VectorBlock, copy_to_duplicates,
};
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// The scratch memory for the steps of one row sequence.
pub(crate) struct StepRunner {
    isa: Isa,
    stages: Stages,
    /// A line holds several entries of one vector, so leaves are transposed into lanes.
    transposes: bool,
    /// What the first stage spills. All threads share it.
    spill: Buffer,
    zeros: Buffer,
    workers: Vec<Worker>,
}

/// The scratch memory of one thread.
struct Worker {
    /// The slots that a program works in.
    tile: Buffer,
    /// What each stage between the first and the last spills.
    spills: Vec<Buffer>,
}

/// Vectors with fewer lines stay on one thread: waking another takes as long as their row.
const PARALLEL_LINES: usize = 2048;
/// Several chunks of work for each thread even out their speeds.
const CHUNKS_PER_THREAD: usize = 2;

pub(crate) fn useful_threads(lines: usize, available: usize) -> usize {
    if lines < PARALLEL_LINES { 1 } else { available }
}

impl StepRunner {
    pub fn new(steps: &[Step], stages: &Stages, per_line: usize, isa: Isa, threads: usize) -> Result<Self> {
        let most = |lines: &dyn Fn(&Step) -> Option<usize>| steps.iter().filter_map(lines).max().unwrap_or(0);
        let spill = |stage: usize| {
            let lines = most(&|step| step.splits[stage].iter().map(|split| split.spill_lines).max());
            Buffer::zeroed(lines * stages.batch(stage))
        };
        let tile_lines = most(&|step| {
            let passes = step.splits.iter().flatten().flat_map(|split| &split.passes);
            let programs = passes.map(|pass| &pass.program).chain(step.leaves.iter().map(|leaf| &leaf.program));
            programs.map(Program::tile_lines).max()
        });
        let worker = |_| {
            Ok(Worker {
                tile: Buffer::zeroed(tile_lines)?,
                spills: (1..stages.count() - 1).map(spill).collect::<Result<_>>()?,
            })
        };
        Ok(Self {
            isa,
            stages: stages.clone(),
            transposes: per_line > 1,
            spill: spill(0)?,
            zeros: Buffer::zeroed(most(&|step| Some(step.zero_lines)))?,
            workers: (0..threads).map(worker).collect::<Result<_>>()?,
        })
    }

    pub fn apply<R: LaneRing>(&mut self, step: &Step, ring: &R, vector: &mut Buffer, context: Context) {
        let Self { isa, stages, transposes, spill, zeros, workers } = self;
        let application = Application { isa: *isa, stages, transposes: *transposes, zeros: zeros.view(), ring, step };
        let vector = vector.view_mut::<LineOf<R>>();
        let split = &step.splits[0][0];
        let spill = &mut spill.view_mut::<LineOf<R>>()[..split.spill_lines];

        let whole = BlockSource { lines: vector, slices: &step.first_slices, zeros: application.zeros };
        let chunks = if workers.len() > 1 { CHUNKS_PER_THREAD * workers.len() } else { 1 };
        let lines_per_chunk = split.spill_lines.div_ceil(chunks);
        let work = passes(split, whole, spill).flat_map(|(pass, runs)| {
            let positions = lines_per_chunk.div_ceil(pass.program.outputs());
            runs.chunks(positions).map(move |runs| (pass, runs))
        });
        context.deal(workers, work, |worker, (pass, runs)| {
            pass.program.run_along(application.isa, ring, runs, &mut worker.tile)
        });

        let mut children = application.lists_for(1);
        application.list_children(split, spill, vector, 0, &mut children);
        context.deal(workers, application.batches(1, &mut children), |worker, (class, batch)| {
            application.run(1, class, batch, &mut worker.spills, &mut worker.tile);
        });
    }
}

/// Each pass of a stage, with the lines that it reads and those that it spills.
fn passes<'a, L: Send + Sync>(
    split: &'a StageProgram,
    source: BlockSource<'a, L>,
    mut spill: &'a mut [L],
) -> impl Iterator<Item = (&'a SlicePass, ProgramData<'a, L>)> + Send {
    split.passes.iter().map(move |pass| {
        let own = spill.split_off_mut(..pass.lines * pass.program.outputs()).expect("the spill holds every pass");
        let inputs = pass.inputs.iter().map(|&input| source.run(input)).collect();
        (pass, ProgramData { inputs, outputs: own.chunks_mut(pass.lines).collect() })
    })
}

/// One step, while it is applied in one ring.
struct Application<'a, R: LaneRing> {
    isa: Isa,
    stages: &'a Stages,
    transposes: bool,
    zeros: &'a [LineOf<R>],
    ring: &'a R,
    step: &'a Step,
}

/// Blocks, listed under their classes.
type ByClass<'a, R> = Vec<Vec<VectorBlock<'a, LineOf<R>>>>;

impl<'a, R: LaneRing> Application<'a, R> {
    fn run(
        &self,
        stage: usize,
        class: usize,
        batch: &mut [VectorBlock<LineOf<R>>],
        spills: &mut [Buffer],
        tile: &mut Buffer,
    ) {
        self.compute(stage, class, batch, spills, tile);
        copy_to_duplicates(self.isa, self.ring, batch);
    }

    fn compute(
        &self,
        stage: usize,
        class: usize,
        batch: &mut [VectorBlock<LineOf<R>>],
        spills: &mut [Buffer],
        tile: &mut Buffer,
    ) {
        let Some((own_spill, deeper_spills)) = spills.split_first_mut() else {
            let leaf = &self.step.leaves[class];
            return match self.transposes {
                true => leaf.program.run_across(self.isa, self.ring, &leaf.inputs, batch, tile),
                false => leaf.program.run_on_lines(self.isa, self.ring, &leaf.inputs, batch, tile),
            };
        };
        let split = &self.step.splits[stage][class];
        let mut free = own_spill.view_mut::<LineOf<R>>();
        let mut children = self.lists_for(stage + 1);
        for block in batch {
            let spill = free.split_off_mut(..split.spill_lines).expect("the spill holds a batch");
            for (pass, runs) in passes(split, block.source, spill) {
                pass.program.run_along(self.isa, self.ring, runs, tile);
            }
            self.list_children(split, spill, block.output, block.pieces, &mut children);
        }
        for (class, batch) in self.batches(stage + 1, &mut children) {
            self.run(stage + 1, class, batch, deeper_spills, tile);
        }
    }

    fn lists_for<'b>(&self, stage: usize) -> ByClass<'b, R> {
        let classes = self.step.splits.get(stage).map_or(self.step.leaves.len(), Vec::len);
        (0..classes).map(|_| Vec::new()).collect()
    }

    fn list_children<'b>(
        &self,
        split: &'b StageProgram,
        spill: &'b [LineOf<R>],
        mut output: &'b mut [LineOf<R>],
        pieces: usize,
        lists: &mut ByClass<'b, R>,
    ) where
        'a: 'b,
    {
        // For each child that is computed, its class and its index in that list.
        let mut places = vec![(0, 0); split.children.len()];
        let mut duplicates = Vec::new();
        for (child, place) in split.children.iter().zip(&mut places) {
            let output = output.split_off_mut(..child.lines).expect("a block holds its children");
            match &child.origin {
                BlockOrigin::Computed { class, slices } => {
                    *place = (*class, lists[*class].len());
                    let source = BlockSource { lines: spill, slices, zeros: self.zeros };
                    lists[*class].push(VectorBlock {
                        source,
                        output,
                        pieces: pieces + child.pieces,
                        duplicates: Vec::new(),
                    });
                }
                BlockOrigin::Duplicate(original) => {
                    duplicates.push((*original, Duplicate { output, pieces: child.pieces }))
                }
            }
        }
        for (original, duplicate) in duplicates {
            let (class, index) = places[original];
            lists[class][index].duplicates.push(duplicate);
        }
    }

    fn batches<'b, B: Send>(
        &self,
        stage: usize,
        lists: &'b mut [Vec<B>],
    ) -> impl Iterator<Item = (usize, &'b mut [B])> + Send {
        lists.iter_mut().enumerate().flat_map(move |(class, blocks)| {
            let is_last = stage + 1 == self.stages.count();
            let size =
                if is_last { self.step.leaves[class].program.batch::<R::Word>() } else { self.stages.batch(stage) };
            blocks.chunks_mut(size).map(move |batch| (class, batch))
        })
    }
}
