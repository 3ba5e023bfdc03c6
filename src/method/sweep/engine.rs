//! Applies a compiled row to a vector, in place, on one thread or on all.

use super::layout::Layout;
use super::row::{Node, Pass, Row, Split, Work};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Block, Buffer, Isa, LaneRing, Line, Program, Rows};

/// The scratch memory for vectors of one layout.
pub(super) struct Engine {
    isa: Isa,
    transposed: bool,
    /// What the first stage spills. All threads share it.
    spill: Buffer,
    workers: Vec<Worker>,
}

struct Worker {
    tile: Buffer,
    stack: Buffer,
}

/// Vectors with fewer lines stay on one thread: waking another takes as long as their row.
pub(super) const PARALLEL_LINES: usize = 4096;

/// No tile is larger.
const TILE_LINES: f64 = 6000.0;

/// The lines of each kind of buffer.
#[derive(Default)]
struct Scratch {
    tile: usize,
    spill: usize,
    stack: usize,
}

impl Scratch {
    fn for_rows<'a>(rows: impl Iterator<Item = &'a Row>) -> Self {
        let mut most = Self::default();
        for row in rows {
            for node in &row.nodes {
                most.tile = most.tile.max(match &node.work {
                    Work::Leaf(program) => program.tile_lines(),
                    Work::Split(split) => split.passes.iter().map(|pass| pass.program.tile_lines()).fold(0, usize::max),
                });
            }
            if let Some(Work::Split(split)) = row.nodes.last().map(|node| &node.work) {
                (most.spill, most.stack) = (most.spill.max(split.spill_lines), most.stack.max(split.deeper_lines));
            }
        }
        most
    }
}

impl Engine {
    pub fn new<'a>(layout: &Layout, rows: impl Iterator<Item = &'a Row>, isa: Isa, threads: usize) -> Result<Self> {
        let Scratch { tile, spill, stack } = Scratch::for_rows(rows);
        let threads = Self::threads(layout, threads);
        let worker = |_| Ok(Worker { tile: Buffer::zeroed(tile)?, stack: Buffer::zeroed(stack)? });
        Ok(Self {
            isa,
            transposed: layout.per_line > 1,
            spill: Buffer::zeroed(spill)?,
            workers: (0..threads).map(worker).collect::<Result<_>>()?,
        })
    }

    pub fn threads(layout: &Layout, available: usize) -> usize {
        if layout.lines() < PARALLEL_LINES { 1 } else { available }
    }

    /// An upper bound on the memory that [`Self::new`] takes.
    pub fn bytes(layout: &Layout, threads: usize) -> f64 {
        // Only busy links and, on a wrapped row, the second first link are spilled.
        let share = if layout.strip.wrapped { 1.4 } else { 0.46 };
        let spill = |bits: usize| share * layout.block_lines(bits) as f64 + 64.0;
        let below = |stage: usize| layout.stages[stage..].iter().sum::<usize>();
        let stack: f64 = (1..layout.stages.len() - 1).map(|stage| 1.7 * spill(below(stage))).sum();
        let worker = Buffer::footprint(stack) + Buffer::footprint(TILE_LINES);
        Buffer::footprint(spill(layout.strip.width)) + Self::threads(layout, threads) as f64 * worker
    }

    pub fn apply<R: LaneRing>(&mut self, row: &Row, ring: &R, vector: &mut Buffer, context: Context) {
        let step = Step { isa: self.isa, transposed: self.transposed, ring, nodes: &row.nodes };
        let (vector, whole) = (vector.view_mut::<Line<R>>(), row.nodes.len() - 1);
        let Work::Split(split) = &row.nodes[whole].work else {
            return step.run(whole, &mut [(vector, &[])], &mut [], &mut self.workers[0].tile);
        };
        let spill = self.spill.view_mut();
        // Several pieces for each thread even out their speeds.
        let pieces = if self.workers.len() > 1 { 4 * self.workers.len() } else { 1 };
        for pass in &split.passes {
            let length = pass.length.div_ceil(pieces).next_multiple_of(2);
            let parts = rows(pass, (vector, &[]), spill).cut(length);
            context.deal(&mut self.workers, parts, |worker, rows| {
                pass.program.run_along(step.isa, ring, rows, &mut worker.tile);
            });
        }
        let mut blocks = step.children(split, vector, spill);
        context.deal(&mut self.workers, step.batches(&mut blocks), |worker, (node, batch)| {
            step.run(node, batch, worker.stack.view_mut(), &mut worker.tile);
        });
    }
}

struct Step<'a, R> {
    isa: Isa,
    transposed: bool,
    ring: &'a R,
    nodes: &'a [Node],
}

impl<R: LaneRing> Step<'_, R> {
    fn run(&self, node: usize, batch: &mut [Block<Line<R>>], stack: &mut [Line<R>], tile: &mut Buffer) {
        match &self.nodes[node].work {
            Work::Leaf(program) if self.transposed => program.run_across(self.isa, self.ring, batch, tile),
            Work::Leaf(program) => program.run_on_lines(self.isa, self.ring, batch, tile),
            Work::Split(split) => {
                let (spill, stack) = stack.split_at_mut(split.spill_lines);
                for (main, side) in batch {
                    for pass in &split.passes {
                        pass.program.run_along(self.isa, self.ring, rows(pass, (main, side), spill), tile);
                    }
                    for (child, batch) in self.batches(&mut self.children(split, main, spill)) {
                        self.run(child, batch, stack, tile);
                    }
                }
            }
        }
    }

    /// The children's blocks, listed under their nodes.
    fn children<'v>(
        &self,
        split: &Split,
        mut main: &'v mut [Line<R>],
        mut spill: &'v [Line<R>],
    ) -> Vec<Vec<Block<'v, Line<R>>>> {
        let mut by_node: Vec<Vec<_>> = self.nodes.iter().map(|_| Vec::new()).collect();
        for &child in &split.children {
            let (block, side);
            (block, main) = main.split_at_mut(self.nodes[child].lines);
            (side, spill) = spill.split_at(self.nodes[child].side_lines);
            by_node[child].push((block, side));
        }
        by_node
    }

    fn batches<'b, B: Send>(&self, by_node: &'b mut [Vec<B>]) -> impl Iterator<Item = (usize, &'b mut [B])> + Send {
        by_node.iter_mut().enumerate().flat_map(|(node, blocks)| {
            let size = match self.nodes[node].work {
                Work::Leaf(_) => Program::batch::<R::Word>(),
                Work::Split(_) => 1,
            };
            blocks.chunks_mut(size).map(move |batch| (node, batch))
        })
    }
}

fn rows<'a, L>(pass: &Pass, (main, side): Block<'a, L>, spill: &'a mut [L]) -> Rows<'a, L> {
    let carve = |mut rest: &'a mut [L], starts: &[usize]| {
        let mut passed = 0;
        let run = |&start: &usize| {
            let run;
            (run, rest) = std::mem::take(&mut rest)[start - passed..].split_at_mut(pass.length);
            passed = start + pass.length;
            run
        };
        starts.iter().map(run).collect()
    };
    Rows {
        main: carve(main, &pass.main),
        side: pass.side.iter().map(|&start| &side[start..start + pass.length]).collect(),
        spill: carve(spill, &pass.spill),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Puzzle, Strip, Weighing};

    #[test]
    fn the_estimate_bounds_the_scratch_memory_at_every_width() {
        for (puzzle, widest) in [(Puzzle::Kings, 56), (Puzzle::Tilings, 40), (Puzzle::Matchings, 40)] {
            for (width, wrapped) in (2..=widest).flat_map(|width| [(width, false), (width, true)]) {
                for per_line in [1, 16] {
                    let layout = Layout::new(Strip { puzzle, width, wrapped }, per_line);
                    let Scratch { tile, spill, stack } =
                        Scratch::for_rows([&Row::compile(&layout, 0, Weighing::All)].into_iter());
                    let bytes: f64 = [tile, spill, stack].map(|lines| Buffer::footprint(lines as f64)).iter().sum();
                    assert!(bytes <= Engine::bytes(&layout, 1), "{layout:?}");
                }
            }
        }
    }
}
