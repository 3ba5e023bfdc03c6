//! How a row's columns are grouped into stages, and where each state's entry lives in a vector.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::model::Symbol;
use crate::model::states::{Diagram, Node, Ranks, Strip};

/// The columns that are taken together. The last stage is the leaves, and there is at least one before it.
#[derive(Clone, Debug)]
pub(crate) struct Stages {
    /// The first column of each stage, and then the width.
    boundaries: Vec<usize>,
    /// How many blocks of the stage before the leaves are taken together, to have leaves for every lane.
    pub siblings: usize,
}

impl Stages {
    /// With about this many inputs to a program, its tile stays in the nearest caches.
    const USUAL_INPUTS: f64 = 220.0;
    /// Slightly larger programs are cheaper than one more stage.
    const MOST_INPUTS: f64 = 450.0;
    /// So many leaves of a class fill the lanes well.
    const LEAVES_OF_A_CLASS: f64 = 32.0;
    /// With fewer states, the whole row is one leaf.
    const FEW_STATES: f64 = 100.0;

    /// The stages that suit a row sequence whose largest set of states is this.
    pub fn new(diagram: &Diagram) -> Self {
        let width = diagram.width();
        let prefixes = diagram.prefixes();
        let states = prefixes[width];
        let nodes = diagram.most_nodes() as f64;
        if states < Self::FEW_STATES {
            return Self { boundaries: vec![0, 0, width], siblings: 1 };
        }
        // A stage has one program for each node at its end, so many nodes make them smaller.
        let inputs = states / nodes;
        let count = (inputs.ln() / Self::MOST_INPUTS.ln()).ceil().max(2.0) as usize;
        // Many nodes also leave the first stage more to trace, and shorter runs, so it gets a little less.
        let leaf =
            if count == 2 { inputs.sqrt() * nodes.powf(0.15) } else { Self::USUAL_INPUTS.min(inputs.powf(0.42)) };
        let miss = |column: usize, block: f64| (states / prefixes[column] / block).ln().abs();
        let column_with_blocks_of =
            |block: f64| (0..width).min_by(|&a, &b| miss(a, block).total_cmp(&miss(b, block))).unwrap_or(0);

        // The first stage is at least as large as the others, to leave blocks that fit the outer caches
        // after one pass through memory.
        let inner = leaf.min((inputs / leaf).powf(1.0 / (count - 1) as f64)).max(leaf.min(inputs / leaf / leaf));
        let mut boundaries = vec![0];
        boundaries.extend((0..count - 1).rev().map(|later| column_with_blocks_of(leaf * inner.powi(later as i32))));
        boundaries.push(width);
        let (parents, leaves) = (prefixes[boundaries[count - 2]], prefixes[boundaries[count - 1]]);
        let siblings =
            (Self::LEAVES_OF_A_CLASS * nodes * parents / leaves).ceil().min(parents).min(Self::LEAVES_OF_A_CLASS);
        Self { boundaries, siblings: siblings as usize }
    }

    pub fn count(&self) -> usize {
        self.boundaries.len() - 1
    }

    pub fn columns(&self, stage: usize) -> Range<usize> {
        self.boundaries[stage]..self.boundaries[stage + 1]
    }

    pub fn leaves(&self) -> Range<usize> {
        self.columns(self.count() - 1)
    }

    /// How many blocks of a stage other than the leaves are taken together.
    pub fn batch(&self, stage: usize) -> usize {
        if stage + 2 == self.count() { self.siblings } else { 1 }
    }
}

/// The ranks of a sweep's vector. Its smallest blocks, the leaves, are padded with zeros to whole lines.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub ranks: Ranks,
    /// Entries in a line: the word's lanes, or 1 where each lane has a vector of its own.
    pub per_line: usize,
}

impl Deref for Layout {
    type Target = Ranks;

    fn deref(&self) -> &Ranks {
        &self.ranks
    }
}

impl Layout {
    /// Blocks whose lines are a multiple of this would all fall into the same few sets of the cache.
    const CLASHING_LINES: usize = 16;

    pub fn new(diagram: Arc<Diagram>, stages: &Stages, per_line: usize) -> Self {
        let leaves = stages.leaves();
        let padded = |entries: usize| {
            let lines = entries.div_ceil(per_line);
            let clashes = lines.is_multiple_of(Self::CLASHING_LINES) && lines > 0 && leaves.start > 0;
            (lines + if clashes { 2 } else { 0 }) * per_line
        };
        let room = |column, entries| if column == leaves.start { padded(entries) } else { entries };
        Self { ranks: Ranks::new(diagram, room), per_line }
    }

    /// The lines of a block, for a column no later than the leaves' first.
    pub fn block_lines(&self, column: usize, node: Node) -> usize {
        self.entries(column, node) / self.per_line
    }

    pub fn largest_block_lines(&self, column: usize) -> usize {
        self.largest_block(column) / self.per_line
    }

    pub fn lines(&self) -> usize {
        self.block_lines(0, 0)
    }

    /// The number of set bits in each entry's state. Padding gets the number of some state.
    pub(crate) fn set_bits(&self) -> Vec<u16> {
        const _: () = assert!(Strip::MAX_WIDTH * Symbol::BITS as usize <= u16::MAX as usize);
        let mut by_node = vec![vec![0]];
        for column in (0..self.diagram.width()).rev() {
            let block = |node: usize| {
                let mut counts = Vec::with_capacity(self.entries(column, node as Node));
                for (symbol, next) in self.diagram.edges(column, node as Node) {
                    counts.extend(by_node[next as usize].iter().map(|count| count + symbol.count_ones() as u16));
                }
                counts.resize(self.entries(column, node as Node), counts.first().copied().unwrap_or(0));
                counts
            };
            by_node = (0..self.diagram.nodes(column)).map(block).collect();
        }
        by_node.swap_remove(0)
    }
}
