//! A set of states, as the paths of a layered decision diagram with one level for each column.

use crate::model::{Numbering, Symbol};

/// A node's number within its level. The first level has only the root, 0, and after the last comes one end, 0.
pub(crate) type Node = u32;

/// In place of a node: no state goes on with this symbol.
pub(super) const NO_NODE: Node = Node::MAX;

/// A symbol for each column.
pub(crate) type State = Vec<Symbol>;

/// It is minimal, and its nodes are numbered by the least path to each. So equal sets have equal diagrams.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Diagram {
    symbols: usize,
    /// For each column, node and symbol: the node of the next level.
    levels: Vec<Vec<Node>>,
}

impl Diagram {
    pub fn empty_state(width: usize, symbols: usize) -> Self {
        let mut node = vec![NO_NODE; symbols];
        node[0] = 0;
        Self { symbols, levels: vec![node; width] }
    }

    pub fn every_state(width: usize, symbols: usize) -> Self {
        Self { symbols, levels: vec![vec![0; symbols]; width] }
    }

    /// From levels whose nodes are numbered by the least path to each. Every path through all is a state.
    pub(super) fn minimised(symbols: usize, mut levels: Vec<Vec<Node>>) -> Self {
        let mut merged_into: Option<Vec<Node>> = None;
        for level in levels.iter_mut().rev() {
            for next in level.iter_mut().filter(|next| **next != NO_NODE) {
                *next = merged_into.as_ref().map_or(0, |merged_into| merged_into[*next as usize]);
            }
            let mut distinct = Numbering::default();
            let number = |edges| if is_dead_end(edges) { NO_NODE } else { distinct.number(edges) };
            merged_into = Some(level.chunks(symbols).map(number).collect());
            *level = distinct.into_items().concat();
        }
        // The root stays, even if no state does.
        levels[0].resize(symbols, NO_NODE);
        Self { symbols, levels }
    }

    pub fn symbols(&self) -> usize {
        self.symbols
    }

    pub fn width(&self) -> usize {
        self.levels.len()
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(level) + size_of_val(&level[..])).sum()
    }

    /// The number of nodes before this column, or after the last.
    pub fn nodes(&self, column: usize) -> usize {
        self.levels.get(column).map_or(1, |level| level.len() / self.symbols)
    }

    pub fn most_nodes(&self) -> usize {
        (0..self.width()).map(|column| self.nodes(column)).fold(1, usize::max)
    }

    pub fn next(&self, column: usize, node: Node, symbol: Symbol) -> Option<Node> {
        Some(self.levels[column][node as usize * self.symbols + usize::from(symbol)]).filter(|&next| next != NO_NODE)
    }

    /// In increasing order of their symbols.
    pub fn edges(&self, column: usize, node: Node) -> impl Iterator<Item = (Symbol, Node)> + Clone {
        let all = self.levels[column][node as usize * self.symbols..][..self.symbols].iter().enumerate();
        all.filter(|(_, next)| **next != NO_NODE).map(|(symbol, next)| (symbol as Symbol, *next))
    }

    /// For each node before this column, the sum over its edges of a value of the node that they lead to.
    pub fn sum_over_edges<T: Copy + std::iter::Sum>(&self, column: usize, values: &[T]) -> Vec<T> {
        let sum = |node| self.edges(column, node as Node).map(|(_, next)| values[next as usize]).sum();
        (0..self.nodes(column)).map(sum).collect()
    }

    /// For each node before this column, the number of ways to go on from it to the end.
    pub fn suffixes(&self, column: usize) -> Vec<f64> {
        (column..self.width()).rev().fold(vec![1.0], |after, column| self.sum_over_edges(column, &after))
    }

    /// For each number of columns from 0 to all, how many ways there are to begin a state.
    pub fn prefixes(&self) -> Vec<f64> {
        let (mut totals, mut by_node) = (vec![1.0], vec![1.0]);
        for column in 0..self.width() {
            let mut longer = vec![0.0; self.nodes(column + 1)];
            for (node, ways) in by_node.iter().enumerate() {
                self.edges(column, node as Node).for_each(|(_, next)| longer[next as usize] += ways);
            }
            totals.push(longer.iter().sum());
            by_node = longer;
        }
        totals
    }

    /// The number of states, exact up to 2^53.
    pub fn size(&self) -> f64 {
        self.suffixes(0)[0]
    }

    /// Every state, in increasing order.
    pub fn states(&self) -> Vec<State> {
        let mut all = Vec::new();
        self.visit(&mut |state| all.push(state.to_vec()));
        all
    }

    /// Shows every state in increasing order, without keeping any.
    pub fn visit(&self, visitor: &mut impl FnMut(&[Symbol])) {
        self.visit_from(0, &mut Vec::with_capacity(self.width()), visitor);
    }

    fn visit_from(&self, node: Node, prefix: &mut State, visitor: &mut impl FnMut(&[Symbol])) {
        if prefix.len() == self.width() {
            return visitor(prefix);
        }
        for (symbol, next) in self.edges(prefix.len(), node) {
            prefix.push(symbol);
            self.visit_from(next, prefix, visitor);
            prefix.pop();
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours || theirs)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours && theirs)
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.intersection(other) == *other
    }

    /// Walks both diagrams at once, for as long as `goes_on` accepts which of them still have a path.
    fn combined(&self, other: &Self, goes_on: fn(bool, bool) -> bool) -> Self {
        let follow = |diagram: &Self, column, node: Option<Node>, symbol| diagram.next(column, node?, symbol as Symbol);
        let (mut levels, mut pairs) = (Vec::with_capacity(self.width()), vec![(Some(0), Some(0))]);
        for column in 0..self.width() {
            let (mut level, mut next_pairs) = (Vec::with_capacity(pairs.len() * self.symbols), Numbering::default());
            for (ours, theirs) in pairs {
                for symbol in 0..self.symbols {
                    let next = (follow(self, column, ours, symbol), follow(other, column, theirs, symbol));
                    level.push(if goes_on(next.0.is_some(), next.1.is_some()) {
                        next_pairs.number(next)
                    } else {
                        NO_NODE
                    });
                }
            }
            levels.push(level);
            pairs = next_pairs.into_items();
        }
        Self::minimised(self.symbols, levels)
    }
}

fn is_dead_end(edges: &[Node]) -> bool {
    edges.iter().all(|&next| next == NO_NODE)
}
