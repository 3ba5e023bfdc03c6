//! Runs one stage of a row on symbols, and records its additions.
//!
//! It descends through the symbols of the new state. On the way it holds a *front*: for each product state that the
//! symbols so far lead to, one value for each way in which the old state can go on to the end of the stage.

use std::ops::Range;

use super::recording::{Recording, Value};
use super::transition_weight::{StepWeights, TransitionWeight};
use crate::methods::sweep::layout::Layout;
use crate::model::Symbol;
use crate::model::states::{Node, Product, ProductEdge};

/// One stage of one step.
pub(super) struct Stage<'a> {
    old: &'a Layout,
    new: &'a Layout,
    pub columns: Range<usize>,
    /// The product's edges in each of those columns.
    edges: Vec<ColumnEdges>,
    most_product_states: usize,
}

/// A way through the stage for the old state.
#[derive(Clone, Copy)]
pub(super) struct Infix {
    pub end: Node,
    /// Where its block starts within the block that the stage takes.
    pub entry: usize,
}

/// One of the smaller blocks that a stage leaves. There is one for each way through the stage for the new state.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct TracedChild {
    pub node: Node,
    /// The value of each product state that reaches the block, by increasing product state.
    pub values: Vec<(u32, Value)>,
}

/// A product state of the front, and where its values start.
#[derive(Clone, Copy)]
pub(super) struct FrontEntry {
    pub product_state: u32,
    pub start: usize,
}

/// An edge of the product, as the descent needs it.
#[derive(Clone, Copy)]
struct TracedEdge {
    written: Symbol,
    pieces: u8,
    factor: u16,
    target: u32,
    /// Which of its product state's values it reads.
    start: u32,
    length: u32,
}

/// The edges of one column. Those of a product state lie together, by the symbol that they write.
struct ColumnEdges {
    all: Vec<TracedEdge>,
    /// Where each product state's edges start, and then where the last one's end.
    starts: Vec<usize>,
}

impl<'a> Stage<'a> {
    pub fn new(
        product: &Product,
        [old, new]: [&'a Layout; 2],
        step_weights: StepWeights,
        columns: Range<usize>,
    ) -> Self {
        // For each old node after the column, the ways to go on to the end of the stage.
        let mut infixes = vec![1; old.diagram.nodes(columns.end)];
        let mut edges = Vec::with_capacity(columns.len());
        for column in columns.clone().rev() {
            let layer = &product.layers[column];
            let mut all = Vec::with_capacity(layer.edge_count());
            let mut starts = vec![0];
            for (number, product_state) in (0..).zip(&layer.product_states) {
                // Both lists of edges go by the symbol that is read.
                let mut product_edges = layer.edges(number).iter().peekable();
                let mut start = 0;
                for (read, next) in old.diagram.edges(column, product_state.old) {
                    let length = infixes[next as usize];
                    while let Some(&ProductEdge { written, placing, target, .. }) =
                        product_edges.next_if(|edge| edge.read == read)
                    {
                        let TransitionWeight { pieces, factor, .. } = step_weights.of(placing);
                        all.push(TracedEdge {
                            written,
                            pieces: step_weights.weighing.pieces(pieces, written),
                            factor,
                            target,
                            start,
                            length,
                        });
                    }
                    start += length;
                }
                all[starts[number as usize]..].sort_by_key(|edge| edge.written);
                starts.push(all.len());
            }
            edges.push(ColumnEdges { all, starts });
            infixes = old.diagram.sum_over_edges(column, &infixes);
        }
        edges.reverse();
        let most_product_states = product.layers.iter().map(|layer| layer.product_states.len()).fold(0, usize::max);
        Self { old, new, columns, edges, most_product_states }
    }

    /// The ways through the stage from this node of the old diagram, in increasing order.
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

    /// The children below a node of the new diagram, in increasing order of their symbols.
    pub fn trace(
        &self,
        recording: &mut Recording,
        node: Node,
        front: Vec<FrontEntry>,
        values: Vec<Value>,
    ) -> Vec<TracedChild> {
        let gathering = vec![None; self.most_product_states];
        let mut descent = SymbolicDescent {
            stage: self,
            recording,
            front,
            values,
            cursors: Vec::new(),
            gathering,
            children: Vec::new(),
        };
        descent.descend(self.columns.start, node, 0);
        descent.children
    }
}

/// The fronts of all columns so far lie on stacks, the deepest last.
struct SymbolicDescent<'a> {
    stage: &'a Stage<'a>,
    recording: &'a mut Recording,
    front: Vec<FrontEntry>,
    values: Vec<Value>,
    /// For each of `front`, its edges that are still to come.
    cursors: Vec<Range<usize>>,
    /// For each product state of the front that is being made, where its values start.
    gathering: Vec<Option<usize>>,
    children: Vec<TracedChild>,
}

impl SymbolicDescent<'_> {
    /// Depth first, so that a value is used soon after it is made. The front starts at `first`.
    fn descend(&mut self, column: usize, node: Node, first: usize) {
        let stage = self.stage;
        let Some(edges) = stage.edges.get(column - stage.columns.start) else {
            let values =
                self.front[first..].iter().map(|entry| (entry.product_state, self.values[entry.start])).collect();
            return self.children.push(TracedChild { node, values });
        };
        let (front_end, values_end) = (self.front.len(), self.values.len());
        let own = |entry: &FrontEntry| {
            edges.starts[entry.product_state as usize]..edges.starts[entry.product_state as usize + 1]
        };
        self.cursors.truncate(first);
        self.cursors.extend(self.front[first..].iter().map(own));
        for (symbol, child) in stage.new.diagram.edges(column, node) {
            for index in first..front_end {
                let cursor = self.cursors[index].clone();
                for edge in edges.all[cursor].iter().take_while(|edge| edge.written == symbol) {
                    self.apply(edge, self.front[index].start);
                    self.cursors[index].start += 1;
                }
            }
            // In a fixed order, equal sums are made in the same way, and so are found again.
            self.front[front_end..].sort_unstable_by_key(|entry| entry.product_state);
            self.front[front_end..].iter().for_each(|entry| self.gathering[entry.product_state as usize] = None);
            self.descend(column + 1, child, front_end);
            self.front.truncate(front_end);
            self.values.truncate(values_end);
        }
    }

    /// Adds an edge's values to the front that is being made. Those of its product state start at `source`.
    fn apply(&mut self, edge: &TracedEdge, source: usize) {
        let source = source + edge.start as usize;
        let weighed = |value: Value, recording: &mut Recording| Value {
            id: recording.scaled(value.id, edge.factor),
            pieces: value.pieces + u16::from(edge.pieces),
        };
        let Some(start) = self.gathering[edge.target as usize] else {
            self.gathering[edge.target as usize] = Some(self.values.len());
            self.front.push(FrontEntry { product_state: edge.target, start: self.values.len() });
            for index in source..source + edge.length as usize {
                self.values.push(weighed(self.values[index], self.recording));
            }
            return;
        };
        for index in 0..edge.length as usize {
            let term = weighed(self.values[source + index], self.recording);
            self.values[start + index] = self.recording.add(self.values[start + index], term);
        }
    }
}
