//! Where each cut of a set has its entry in a table.

use std::sync::Arc;

use crate::model::Symbol;
use crate::states::{Diagram, Node};

/// The cuts that begin alike form a block, and a cut's position is the sum of an offset for each column.
#[derive(Debug)]
pub(super) struct Ranks {
    pub diagram: Arc<Diagram>,
    symbols: usize,
    /// The entries of a block, by column and node.
    sizes: Vec<Vec<usize>>,
    /// For each column, node and symbol: the entries of the blocks of smaller symbols.
    offsets: Vec<Vec<usize>>,
}

impl Ranks {
    /// A block may have room to spare, after the smaller ones that it holds.
    pub fn new(diagram: Arc<Diagram>, symbols: usize, size: impl Fn(usize, Node) -> usize) -> Self {
        let level = |column| (0..diagram.nodes(column) as Node).map(|node| size(column, node)).collect();
        let sizes: Vec<Vec<_>> = (0..=diagram.width()).map(level).collect();
        let offsets_in = |column: usize| {
            let mut offsets = vec![0; diagram.nodes(column) * symbols];
            for (node, offsets) in offsets.chunks_mut(symbols).enumerate() {
                let mut passed = 0;
                for (symbol, next) in diagram.edges(column, node as Node) {
                    offsets[usize::from(symbol)] = passed;
                    passed += sizes[column + 1][next as usize];
                }
            }
            offsets
        };
        Self { offsets: (0..diagram.width()).map(offsets_in).collect(), diagram, symbols, sizes }
    }

    /// Every cut has position 0.
    pub fn shared(diagram: Arc<Diagram>, symbols: usize) -> Self {
        Self::new(diagram, symbols, |_, _| 0)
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
        self.offsets[column][node as usize * self.symbols + usize::from(symbol)]
    }

    pub fn position(&self, cut: &[Symbol]) -> Option<usize> {
        let (mut node, mut position) = (0, 0);
        for (column, &symbol) in cut.iter().enumerate() {
            position += self.offset(column, node, symbol);
            node = self.diagram.next(column, node, symbol)?;
        }
        Some(position)
    }
}
