//! One row between two sets of states: the product of the automaton with both their diagrams.

use super::diagram::{Diagram, NO_NODE, Node};
use super::{DirectedRow, Strip};
use crate::model::{AutomatonState, Numbering, Symbol};
use crate::runtime::{Budget, TooLarge};

/// Where a row stands between two columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ProductState {
    /// A wrapped row must end on the automaton state that it began with.
    start_state: AutomatonState,
    automaton_state: AutomatonState,
    /// The nodes of the state that is read, and of the one that is written.
    pub old: Node,
    pub new: Node,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProductEdge {
    pub read: Symbol,
    pub written: Symbol,
    pub placing: u16,
    /// A product state of the next layer.
    pub target: u32,
}

/// The product states before one column, and their edges.
#[derive(Debug, Default)]
pub(crate) struct Layer {
    pub product_states: Vec<ProductState>,
    edges: Vec<ProductEdge>,
    /// Where each product state's edges end.
    ends: Vec<u32>,
}

impl Layer {
    pub fn edges(&self, product_state: u32) -> &[ProductEdge] {
        let start = product_state.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.edges[start as usize..self.ends[product_state as usize] as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Keeps the edges whose target has a new number, and the product states that have such an edge. Returns the
    /// new numbers of those.
    fn prune(&mut self, renumbered: &[Option<u32>]) -> Vec<Option<u32>> {
        let (mut kept, mut numbers) = (Self::default(), Vec::with_capacity(self.product_states.len()));
        for (index, &product_state) in self.product_states.iter().enumerate() {
            let before = kept.edges.len();
            let live = |edge: &ProductEdge| Some(ProductEdge { target: renumbered[edge.target as usize]?, ..*edge });
            kept.edges.extend(self.edges(index as u32).iter().filter_map(live));
            let is_live = kept.edges.len() > before;
            numbers.push(is_live.then_some(kept.product_states.len() as u32));
            if is_live {
                kept.product_states.push(product_state);
                kept.ends.push(kept.edges.len() as u32);
            }
        }
        *self = kept;
        numbers
    }
}

/// A path through its layers is one way to fill the row. Every product state lies on such a path.
#[derive(Debug)]
pub(crate) struct Product {
    /// One before each column, and one without edges after the last.
    pub layers: Vec<Layer>,
    symbols: usize,
}

impl Product {
    /// The operations of adding an edge, while the table that numbers its target is in the cache, and after.
    const EDGE: usize = 4;
    const UNCACHED_EDGE: usize = 12;
    const CACHE_BYTES: usize = 4 << 20;
    /// In that table, and in its list.
    const NUMBERED_PRODUCT_STATE_BYTES: usize = 3 * size_of::<ProductState>();

    pub fn new(
        strip: &Strip,
        row: &DirectedRow,
        old: &Diagram,
        new: &Diagram,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let automaton = &strip.automaton;
        let start = |automaton_state| ProductState {
            start_state: if strip.wrapped { automaton_state } else { 0 },
            automaton_state,
            old: 0,
            new: 0,
        };
        let mut product_states: Vec<_> = automaton.start_states(strip.wrapped).into_iter().map(start).collect();
        let mut layers = Vec::with_capacity(strip.width + 1);
        let mut bytes_held = 0;
        for column in 0..strip.width {
            let mut layer = Layer::default();
            let mut targets = Numbering::with_capacity(product_states.len());
            let square = row.square(column);
            for product_state in &product_states {
                let before = layer.edges.len();
                for (read, old_node) in old.edges(column, product_state.old) {
                    for &step in automaton.transitions(row.direction, square, product_state.automaton_state, read) {
                        let Some(new_node) = new.next(column, product_state.new, step.below) else { continue };
                        let target =
                            ProductState { automaton_state: step.to, old: old_node, new: new_node, ..*product_state };
                        layer.edges.push(ProductEdge {
                            read,
                            written: step.below,
                            placing: step.placing,
                            target: targets.number(target),
                        });
                    }
                }
                layer.ends.push(layer.edges.len() as u32);
                let table_bytes = targets.items().len() * Self::NUMBERED_PRODUCT_STATE_BYTES;
                let per_edge = if table_bytes > Self::CACHE_BYTES { Self::UNCACHED_EDGE } else { Self::EDGE };
                budget.spend(per_edge * (layer.edges.len() - before + 1))?;
                budget.hold(bytes_held + size_of_val(&layer.edges[..]) + table_bytes)?;
            }
            bytes_held += size_of_val(&layer.edges[..]) + size_of_val(&product_states[..]);
            layer.product_states = std::mem::replace(&mut product_states, targets.into_items());
            layers.push(layer);
        }

        let mut last = Layer::default();
        let mut number_if_complete = |product_state: ProductState| {
            automaton.may_end_row(strip.wrapped, product_state.start_state, product_state.automaton_state).then(|| {
                last.product_states.push(product_state);
                last.product_states.len() as u32 - 1
            })
        };
        let mut renumbered: Vec<_> = product_states.into_iter().map(&mut number_if_complete).collect();
        for layer in layers.iter_mut().rev() {
            renumbered = layer.prune(&renumbered);
        }
        layers.push(last);
        Ok(Self { layers, symbols: automaton.definition.symbols })
    }

    /// The states that the row can write.
    pub fn written(&self, budget: &Budget) -> Result<Diagram, TooLarge> {
        let FutureClasses { first, layers } = self.classes();
        // A node is the set of classes that its prefixes lead to.
        let mut sets: Vec<Box<[u32]>> = vec![first.into()];
        let mut successors = vec![Vec::new(); self.symbols];
        let mut levels = Vec::with_capacity(layers.len());
        for classes in layers {
            let mut level = Vec::with_capacity(sets.len() * self.symbols);
            let mut next_sets = Numbering::with_capacity(sets.len());
            let mut members = 0;
            for set in sets {
                for &(symbol, target) in set.iter().flat_map(|&class| classes[class as usize].iter()) {
                    successors[usize::from(symbol)].push(target);
                }
                for successor in &mut successors {
                    budget.spend(successor.len() + 1)?;
                    successor.sort_unstable();
                    successor.dedup();
                    let known = next_sets.items().len();
                    level.push(if successor.is_empty() { NO_NODE } else { next_sets.number_list(successor) });
                    members += (next_sets.items().len() - known) * (successor.len() + self.symbols + 16);
                    successor.clear();
                }
                budget.hold(members * size_of::<u32>())?;
            }
            levels.push(level);
            sets = next_sets.into_items();
        }
        Ok(Diagram::minimised(self.symbols, levels))
    }

    /// Merges the product states that go on to write the same, which leaves far fewer sets of them.
    fn classes(&self) -> FutureClasses {
        let (last, inner) = self.layers.split_last().expect("there is a layer after the last column");
        let mut class_of = vec![0; last.product_states.len()];
        let (mut layers, mut future) = (Vec::with_capacity(inner.len()), Vec::new());
        for layer in inner.iter().rev() {
            let mut futures = Numbering::default();
            let class = |product_state: usize| {
                future.clear();
                future.extend(
                    layer.edges(product_state as u32).iter().map(|edge| (edge.written, class_of[edge.target as usize])),
                );
                future.sort_unstable();
                future.dedup();
                futures.number_list(&future)
            };
            class_of = (0..layer.product_states.len()).map(class).collect();
            layers.push(futures.into_items());
        }
        layers.reverse();
        class_of.sort_unstable();
        class_of.dedup();
        FutureClasses { first: class_of, layers }
    }

    /// No state is written in more ways than this, where a placing counts for its `weight`. Each product state may pick
    /// its own worst symbols, which can only give more.
    pub fn most_ways_in(&self, weight: impl Fn(u16) -> f64) -> f64 {
        let (last, inner) = self.layers.split_last().expect("there is a layer after the last column");
        let mut ways = vec![1.0; last.product_states.len()];
        let mut by_symbol = vec![0.0; self.symbols];
        for layer in inner.iter().rev() {
            let most = |product_state: usize| {
                by_symbol.fill(0.0);
                for edge in layer.edges(product_state as u32) {
                    by_symbol[usize::from(edge.written)] += ways[edge.target as usize] * weight(edge.placing);
                }
                by_symbol.iter().copied().fold(0.0, f64::max)
            };
            ways = (0..layer.product_states.len()).map(most).collect();
        }
        ways.iter().sum()
    }
}

/// A symbol to write, and the class that follows.
type Future = Box<[(Symbol, u32)]>;

struct FutureClasses {
    first: Vec<u32>,
    layers: Vec<Vec<Future>>,
}
