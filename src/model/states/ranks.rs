//! The rank of a state: the position of its entry in a vector.

use std::sync::{Arc, OnceLock};

use super::{Diagram, Node};
use crate::model::Symbol;

/// States are in increasing order, so those that begin alike form a *block*, whose size depends only on the node that
/// their beginning leads to. A state's position is then the sum of an offset for each column.
#[derive(Clone, Debug)]
pub(crate) struct Ranks {
    pub diagram: Arc<Diagram>,
    /// The entries of a block, by column and node.
    sizes: Vec<Vec<usize>>,
    /// For each column, node and symbol: the entries of the blocks of smaller symbols. Planning never needs them.
    offsets: OnceLock<Vec<Vec<usize>>>,
}

impl Ranks {
    /// `room` takes a column and the entries of a block that starts there, and gives the entries to set aside for it.
    pub fn new(diagram: Arc<Diagram>, room: impl Fn(usize, usize) -> usize) -> Self {
        let mut sizes = vec![vec![room(diagram.width(), 1)]];
        for column in (0..diagram.width()).rev() {
            let mut level = diagram.sum_over_edges(column, &sizes[sizes.len() - 1]);
            level.iter_mut().for_each(|entries| *entries = room(column, *entries));
            sizes.push(level);
        }
        sizes.reverse();
        Self { diagram, sizes, offsets: OnceLock::new() }
    }

    /// Ranks that give every state the position 0.
    pub fn shared(diagram: Arc<Diagram>) -> Self {
        Self::new(diagram, |_, _| 0)
    }

    fn offsets_in(&self, column: usize) -> Vec<usize> {
        let symbols = self.diagram.symbols();
        let mut offsets = vec![0; self.diagram.nodes(column) * symbols];
        for (node, offsets) in offsets.chunks_mut(symbols).enumerate() {
            let mut passed = 0;
            for (symbol, next) in self.diagram.edges(column, node as Node) {
                offsets[usize::from(symbol)] = passed;
                passed += self.entries(column + 1, next);
            }
        }
        offsets
    }

    /// The entries of the largest block that starts at this column.
    pub fn largest_block(&self, column: usize) -> usize {
        self.sizes[column].iter().copied().max().unwrap_or(0)
    }

    pub fn len(&self) -> usize {
        self.entries(0, 0)
    }

    #[inline]
    pub fn entries(&self, column: usize, node: Node) -> usize {
        self.sizes[column][node as usize]
    }

    #[inline]
    pub fn offset(&self, column: usize, node: Node, symbol: Symbol) -> usize {
        let offsets =
            self.offsets.get_or_init(|| (0..self.diagram.width()).map(|column| self.offsets_in(column)).collect());
        offsets[column][node as usize * self.diagram.symbols() + usize::from(symbol)]
    }

    pub fn position(&self, state: &[Symbol]) -> Option<usize> {
        let (mut node, mut position) = (0, 0);
        for (column, &symbol) in state.iter().enumerate() {
            position += self.offset(column, node, symbol);
            node = self.diagram.next(column, node, symbol)?;
        }
        Some(position)
    }
}
