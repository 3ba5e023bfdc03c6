//! Runs one stage of a row on symbols, and records its additions.
//!
//! It descends through the symbols of the new cut. On the way it holds a *front*: for each junction that the
//! symbols so far lead to, one value for each way in which the old cut can go on to the end of the stage.

use std::ops::Range;

use super::layout::Layout;
use super::recording::{Recording, Value};
use crate::model::{Symbol, Weighing};
use crate::states::{Node, Product};

/// One stage of one step.
pub(super) struct Stage<'a> {
    product: &'a Product,
    old: &'a Layout,
    new: &'a Layout,
    weighing: Weighing,
    pub columns: Range<usize>,
    /// For each column from the first and each old node, the ways to go on to the end of the stage.
    infixes: Vec<Vec<usize>>,
}

/// A way through the stage for the old cut.
#[derive(Clone, Copy)]
pub(super) struct Infix {
    pub end: Node,
    /// Where its block starts within the block that the stage takes.
    pub entry: usize,
}

/// What arrives at one way through the stage for the new cut.
pub(super) struct Arrival {
    pub node: Node,
    /// By increasing junction.
    pub values: Vec<(u32, Value)>,
}

/// A junction of the front, and where its values start.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub junction: u32,
    pub start: usize,
}

/// An edge out of the front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Transfer {
    written: Symbol,
    target: u32,
    /// Where the values that it reads start.
    source: u32,
    pieces: u8,
}

impl<'a> Stage<'a> {
    pub fn new(product: &'a Product, [old, new]: [&'a Layout; 2], weighing: Weighing, columns: Range<usize>) -> Self {
        let mut infixes = vec![vec![1; old.diagram.nodes(columns.end)]];
        for column in columns.clone().rev() {
            infixes.push(old.diagram.sum_over_edges(column, &infixes[infixes.len() - 1]));
        }
        infixes.reverse();
        Self { product, old, new, weighing, columns, infixes }
    }

    fn infix_count(&self, column: usize, node: Node) -> usize {
        self.infixes[column - self.columns.start][node as usize]
    }

    /// In increasing order.
    pub fn infixes_from(&self, node: Node) -> Vec<Infix> {
        let mut infixes = vec![Infix { end: node, entry: 0 }];
        for column in self.columns.clone() {
            let mut longer = Vec::new();
            for Infix { end, mut entry } in infixes {
                for (_, next) in self.old.diagram.edges(column, end) {
                    longer.push(Infix { end: next, entry });
                    entry += self.old.entries(column + 1, next);
                }
            }
            infixes = longer;
        }
        infixes
    }

    /// The arrivals below a node of the new diagram, in increasing order of their symbols.
    pub fn trace(&self, recording: &mut Recording, node: Node, front: Vec<Held>, values: Vec<Value>) -> Vec<Arrival> {
        let mut descent =
            Descent { stage: self, recording, front, values, transfers: Vec::new(), arrivals: Vec::new() };
        descent.descend(self.columns.start, node, 0);
        descent.arrivals
    }
}

/// The fronts of all columns so far lie on stacks, the deepest last.
struct Descent<'a> {
    stage: &'a Stage<'a>,
    recording: &'a mut Recording,
    front: Vec<Held>,
    values: Vec<Value>,
    transfers: Vec<Transfer>,
    arrivals: Vec<Arrival>,
}

impl Descent<'_> {
    /// Depth first, so that a value is used soon after it is made. The front starts at `first`.
    fn descend(&mut self, column: usize, node: Node, first: usize) {
        let stage = self.stage;
        if column == stage.columns.end {
            let values = self.front[first..].iter().map(|held| (held.junction, self.values[held.start])).collect();
            return self.arrivals.push(Arrival { node, values });
        }
        let (front_end, values_end) = (self.front.len(), self.values.len());
        let transfers = self.list_transfers(column, first);
        let mut next = transfers.start;
        for (symbol, child) in stage.new.diagram.edges(column, node) {
            while next < transfers.end && self.transfers[next].written == symbol {
                self.apply(self.transfers[next], column + 1, front_end);
                next += 1;
            }
            self.descend(column + 1, child, front_end);
            self.front.truncate(front_end);
            self.values.truncate(values_end);
        }
        self.transfers.truncate(transfers.start);
    }

    /// Pushes the edges out of the front, sorted by what they write and then by their target.
    fn list_transfers(&mut self, column: usize, first: usize) -> Range<usize> {
        let (stage, start) = (self.stage, self.transfers.len());
        let layer = &stage.product.layers[column];
        for held in &self.front[first..] {
            // Both lists of edges go by the symbol that is read.
            let mut edges = layer.edges(held.junction).iter().peekable();
            let mut source = held.start;
            for (read, next) in stage.old.diagram.edges(column, layer.junctions[held.junction as usize].old) {
                while let Some(edge) = edges.next_if(|edge| edge.read == read) {
                    let pieces = stage.weighing.pieces(edge.pieces, edge.written);
                    self.transfers.push(Transfer {
                        written: edge.written,
                        target: edge.target,
                        source: source as u32,
                        pieces,
                    });
                }
                source += stage.infix_count(column + 1, next);
            }
        }
        self.transfers[start..].sort_unstable();
        start..self.transfers.len()
    }

    /// Adds an edge's values to the front before this column, which starts at `first`.
    fn apply(&mut self, transfer: Transfer, column: usize, first: usize) {
        let old_node = self.stage.product.layers[column].junctions[transfer.target as usize].old;
        let (source, length) = (transfer.source as usize, self.stage.infix_count(column, old_node));
        let weighed = |value: Value| Value { pieces: value.pieces + u16::from(transfer.pieces), ..value };
        match self.front[first..].last().filter(|held| held.junction == transfer.target) {
            Some(&Held { start, .. }) => {
                for index in 0..length {
                    let term = weighed(self.values[source + index]);
                    self.values[start + index] = self.recording.add(self.values[start + index], term);
                }
            }
            None => {
                let start = self.values.len();
                self.front.push(Held { junction: transfer.target, start });
                self.values.extend_from_within(source..source + length);
                self.values[start..].iter_mut().for_each(|value| *value = weighed(*value));
            }
        }
    }
}
