//! One row of the transfer matrix, compiled into a few small programs.
//!
//! A stage reads a block's highest columns. That leaves one smaller block of work for each setting
//! of those bits of the new mask, and the blocks are independent. Most of what a smaller block
//! needs sits where its result will go; the rest, which has a busy link, is spilled beside it.
//! Blocks with the same shape of input share one node.

use std::collections::HashMap;

use super::layout::Layout;
use super::trace::{Columns, Front, Trace, Value};
use crate::kernel::Program;
use crate::model::{Strip, Weighing};

pub(super) struct Row {
    /// Each node comes after its children, so the last is the whole row.
    pub nodes: Vec<Node>,
}

pub(super) struct Node {
    /// The lines that it transforms in place.
    pub lines: usize,
    /// The further lines that it reads.
    pub side_lines: usize,
    pub work: Work,
}

pub(super) enum Work {
    Leaf(Program),
    Split(Split),
}

pub(super) struct Split {
    /// One for the low segment of every child, and one for the high.
    pub passes: Vec<Pass>,
    /// The node of each child, in the order of their blocks and of their spills.
    pub children: Vec<usize>,
    pub spill_lines: usize,
    /// What the children, theirs and so on spill, when run one at a time.
    pub deeper_lines: usize,
}

/// A program, and the line at which each of its runs starts.
pub(super) struct Pass {
    pub program: Program,
    pub length: usize,
    pub main: Vec<usize>,
    pub side: Vec<usize>,
    pub spill: Vec<usize>,
}

/// Where a node finds one segment of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Source {
    /// The entry of the side input at which it starts, unless it is in place.
    side: Option<usize>,
    /// Pieces whose weight is yet to be multiplied in.
    pieces: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Shape {
    stage: usize,
    /// The block has 1 segment after a set bit of a spaced mask, and otherwise 2.
    segments: usize,
    /// By the top bit of the old mask, then by the automaton's state.
    sources: [[Option<Source>; Strip::LINKS]; 2],
    side_entries: usize,
}

impl Shape {
    fn empty(stage: usize, segments: usize) -> Self {
        Self { stage, segments, sources: Default::default(), side_entries: 0 }
    }
}

impl Row {
    pub fn compile(layout: &Layout, holes: u64, weighing: Weighing) -> Self {
        let mut whole = Shape::empty(0, 2);
        for &link in layout.strip.first_links() {
            for sources in &mut whole.sources {
                sources[link] = Some(Source { side: None, pieces: 0 });
            }
        }
        let mut compiler = Compiler { layout, holes, weighing, nodes: Vec::new(), known: HashMap::new() };
        compiler.node(whole);
        Self { nodes: compiler.nodes }
    }
}

struct Compiler<'a> {
    layout: &'a Layout,
    holes: u64,
    weighing: Weighing,
    nodes: Vec<Node>,
    known: HashMap<Shape, usize>,
}

/// A node's columns, and the bits below them.
struct Stage {
    columns: Columns,
    below: usize,
    /// How many of the columns' masks have a place in the node's block.
    in_block: usize,
}

impl Compiler<'_> {
    fn node(&mut self, shape: Shape) -> usize {
        if let Some(&known) = self.known.get(&shape) {
            return known;
        }
        let layout = self.layout;
        let count = layout.stages[shape.stage];
        let below: usize = layout.stages[shape.stage + 1..].iter().sum();
        let masks = layout.masks(count);
        let in_block = masks.partition_point(|mask| (mask >> (count - 1)) < shape.segments as u64);
        let (strip, weighing, holes) = (layout.strip, self.weighing, self.holes >> below);
        let stage = Stage { columns: Columns { strip, weighing, holes, masks, count }, below, in_block };

        let entries = (0..shape.segments).map(|top| layout.segment(count + below, top)).sum();
        let work = match below {
            0 => Work::Leaf(self.leaf(&shape, &stage, entries)),
            _ => Work::Split(self.split(&shape, &stage)),
        };
        let [lines, side_lines] = [entries, shape.side_entries].map(|n| n / layout.per_line);
        self.nodes.push(Node { lines, side_lines, work });
        self.known.insert(shape, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    /// The values that enter a stage. `input` numbers the one for a mask, given whether it is in
    /// the side input and at which entry of that input the mask's block starts.
    fn front(&self, shape: &Shape, stage: &Stage, mut input: impl FnMut(u64, bool, usize) -> Option<usize>) -> Front {
        let top_bit = stage.columns.count - 1;
        std::array::from_fn(|link| {
            let mut value = |mask: u64| {
                let source = shape.sources[(mask >> top_bit) as usize][link]?;
                let entry = match source.side {
                    Some(start) => start + self.layout.position((mask & !(1 << top_bit)) << stage.below),
                    None => self.layout.position(mask << stage.below),
                };
                Some(Trace::input(input(mask, source.side.is_some(), entry)?, source.pieces))
            };
            let mut values: Vec<_> = stage.columns.masks.iter().map(|&mask| value(mask)).collect();
            while values.pop_if(|last| last.is_none()).is_some() {}
            values
        })
    }

    fn leaf(&self, shape: &Shape, stage: &Stage, entries: usize) -> Program {
        let front = self.front(shape, stage, |_, side, entry| Some(entry + usize::from(side) * entries));
        let mut trace = Trace::new(entries + shape.side_entries);
        let arrivals = stage.columns.run(&mut trace, front);
        let mut outputs = vec![None; entries];
        for (&mask, arrival) in stage.columns.masks.iter().zip(arrivals).take(stage.in_block) {
            let ended = (0..Strip::LINKS).filter(|&link| self.layout.strip.may_end_on(link));
            outputs[self.layout.position(mask)] = ended.fold(None, |sum, link| trace.add(sum, arrival[link]));
        }
        outputs.iter_mut().flatten().for_each(|value| *value = trace.settle(*value));
        trace.finish(&outputs)
    }

    fn split(&mut self, shape: &Shape, stage: &Stage) -> Split {
        let layout = self.layout;
        let prefixes = &stage.columns.masks[..stage.in_block];
        let mut children: Vec<_> =
            prefixes.iter().map(|&prefix| Shape::empty(shape.stage + 1, self.segments_after(prefix))).collect();
        let traced = [0, 1].map(|top| self.pass(shape, stage, top, &mut children));

        let mut spill_starts = vec![0];
        for child in &children {
            spill_starts.push(spill_starts[spill_starts.len() - 1] + child.side_entries);
        }
        let passes = traced.into_iter().map(|(mut pass, spilled)| {
            let line = |(child, start): (usize, usize)| (spill_starts[child] + start) / layout.per_line;
            pass.spill = spilled.into_iter().map(line).collect();
            pass
        });
        let children: Vec<_> = children.into_iter().map(|child| self.node(child)).collect();
        let spills = |&child: &usize| match &self.nodes[child].work {
            Work::Leaf(_) => 0,
            Work::Split(split) => split.spill_lines + split.deeper_lines,
        };
        Split {
            passes: passes.collect(),
            spill_lines: spill_starts[children.len()] / layout.per_line,
            deeper_lines: children.iter().map(spills).max().unwrap_or(0),
            children,
        }
    }

    fn segments_after(&self, prefix: u64) -> usize {
        if self.layout.strip.puzzle.rules().spaced && prefix & 1 == 1 { 1 } else { 2 }
    }

    /// The pass over the children's segments with this `top` bit. It tells each child where its
    /// input will be, and returns the child and the entry of its side input for each spilled run.
    fn pass(&self, shape: &Shape, stage: &Stage, top: usize, children: &mut [Shape]) -> (Pass, Vec<(usize, usize)>) {
        let layout = self.layout;
        let has_segment = |mask: u64| top < self.segments_after(mask);
        let line = |entry: usize| (entry + top * layout.segment(stage.below, 0)) / layout.per_line;
        let prefixes = &stage.columns.masks[..stage.in_block];
        let main: Vec<_> = (prefixes.iter().filter(|&&mask| has_segment(mask)))
            .map(|&mask| line(layout.position(mask << stage.below)))
            .collect();
        let mut side = Vec::new();
        let front = self.front(shape, stage, |mask, in_side, entry| match (has_segment(mask), in_side) {
            (false, _) => None,
            (true, false) => main.binary_search(&line(entry)).ok(),
            (true, true) => {
                side.push(line(entry));
                Some(main.len() + side.len() - 1)
            }
        });
        let mut trace = Trace::new(main.len() + side.len());
        let arrivals = stage.columns.run(&mut trace, front);

        // Leaves that share a program in their lanes cannot differ in a pending weight.
        let must_settle = layout.per_line > 1 && shape.stage + 2 == layout.stages.len();
        let next_is_hole = self.holes >> (stage.below - 1) & 1 == 1;
        let is_read = |link| layout.strip.edges(next_is_hole, self.weighing).any(|e| e.from == link && e.above == top);
        let length = layout.segment(stage.below, top);
        let (mut in_place, mut spills, mut spilled) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (child, arrival)) in children.iter_mut().zip(arrivals).enumerate() {
            let mut kept: Option<Value> = None;
            for (link, value) in arrival.into_iter().enumerate() {
                let Some(value) = value.filter(|_| is_read(link)) else { continue };
                let value = if must_settle { trace.settle(value) } else { value };
                let side = (kept.is_some() || top >= child.segments).then_some(child.side_entries);
                child.sources[top][link] = Some(Source { side, pieces: value.pieces });
                match side {
                    None => kept = Some(value),
                    Some(start) => {
                        spills.push(Some(value));
                        spilled.push((index, start));
                        child.side_entries += length;
                    }
                }
            }
            if top < child.segments {
                in_place.push(kept);
            }
        }
        let program = trace.finish(&[in_place, spills].concat());
        (Pass { program, length: length / layout.per_line, main, side, spill: Vec::new() }, spilled)
    }
}
