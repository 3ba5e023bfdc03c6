//! The sets of states that a sweep passes through, and what a look at the widest row says of its cost.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::compile::step;
use super::layout::{Layout, Stages};
use crate::model::states::{
    BoardRow, Diagram, DirectedRow, Outline, Product, ReachableStates, Strip, is_plain_strip, with_sets,
};
use crate::model::{Direction, Numbering};
use crate::runtime::memo::{Attempt, Memo};
use crate::runtime::{Budget, TooLarge, Work};

#[derive(Debug)]
pub(crate) struct StateSets {
    /// The largest first.
    pub sets: Vec<Arc<Diagram>>,
    /// The number of states in each.
    pub sizes: Vec<f64>,
    /// The number of the set above each row of each block, and then of the set below the last.
    pub boundaries: Vec<usize>,
    pub stages: Stages,
    /// The statistics going down, and going up.
    pub all_statistics: [RowStatistics; 2],
    /// About the work that finding the sets took.
    pub work: Work,
}

/// What the board's largest row takes, judged by its columns up to the middle. `compile/step.rs` defines slices and
/// blocks.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowStatistics {
    /// The additions for each state of the set and each column.
    pub additions: f64,
    /// The entries of all slices between two stages, for each state of the set.
    pub slices: f64,
    /// The share of those, and of the additions, that is left after the first stage once equal ones are merged.
    pub distinct: f64,
    /// What the first stage spills: how many slices there are of each length.
    pub first_spill: Vec<Slices>,
    /// The classes of block in the middle of the row, before any are merged.
    pub classes: f64,
    /// The edges of the product, in all columns.
    pub edges: f64,
    /// No new entry is a sum of more old ones.
    pub most_terms: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slices {
    pub count: f64,
    /// Each is a block of about this many entries, and is padded in this many leaves.
    pub entries: f64,
    pub leaves: f64,
}

/// Reachable states as a key. They are compared by their address, since their diagrams may be large.
#[derive(Clone)]
struct SameReachable(Arc<ReachableStates>);

impl PartialEq for SameReachable {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SameReachable {}

impl Hash for SameReachable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl StateSets {
    /// Each set needs steps of its own. So a set gives way to one that includes it, if that has at most this
    /// many times the states, and a few more.
    const COARSENING: f64 = 1.5;
    const FEW_MORE_STATES: f64 = 3000.0;
    /// Boards with many holes have many sets. Each is only held against the last few that were kept.
    const CANDIDATES: usize = 12;

    pub fn new(
        strip: &Strip,
        outlines: &[Outline],
        height_wraps: bool,
        budget: &Budget,
    ) -> Result<Arc<Self>, TooLarge> {
        static KNOWN: Memo<SameReachable, Attempt<Arc<StateSets>>> = Memo::new();
        let reachable = ReachableStates::new(strip, outlines, height_wraps, budget)?;
        KNOWN.get_within(SameReachable(reachable), budget, |SameReachable(reachable), budget| {
            // The key keeps the reachable states alive, and the result has only sets of those.
            let bytes = reachable.set_bytes() + 2 * size_of_val(&reachable.outlines[..]);
            Ok((Arc::new(Self::along(reachable, budget)?), bytes))
        })
    }

    fn along(reachable: &ReachableStates, budget: &Budget) -> Result<Self, TooLarge> {
        /// No machine holds so many, and a word must count them with their padding.
        const MOST_STATES: f64 = 1e15;
        let ReachableStates { strip, outlines, .. } = reachable;
        let mut by_size: Vec<_> = reachable.sets.iter().map(|set| set.size()).enumerate().collect();
        by_size.sort_by(|a, b| b.1.total_cmp(&a.1));
        if by_size[0].1 > MOST_STATES {
            return Err(TooLarge);
        }
        let mut sets: Vec<Arc<Diagram>> = Vec::new();
        let mut sizes: Vec<f64> = Vec::new();
        let mut replaced_by = vec![0; reachable.sets.len()];
        for (index, size) in by_size {
            let set = &reachable.sets[index];
            let may_stand_in = |&kept: &usize| {
                sizes[kept] <= Self::COARSENING * size + Self::FEW_MORE_STATES && sets[kept].includes(set)
            };
            replaced_by[index] =
                (sets.len().saturating_sub(Self::CANDIDATES)..sets.len()).find(may_stand_in).unwrap_or(sets.len());
            if replaced_by[index] == sets.len() {
                sets.push(set.clone());
                sizes.push(size);
            }
        }
        let boundaries: Vec<_> = reachable.boundaries.iter().map(|&set| replaced_by[set]).collect();
        let stages = Stages::new(&sets[0]);

        let rows = with_sets(outlines, &boundaries).into_iter().flat_map(|segment| segment.block);
        let area = |row: &BoardRow| sizes[row.above] * sizes[row.below];
        let BoardRow { holes, above, below } =
            rows.max_by(|a, b| area(a).total_cmp(&area(b))).expect("a board has a row");
        let (above, below) = (&sets[above], &sets[below]);
        let statistics = |direction, old: &Arc<Diagram>, new: &Arc<Diagram>| {
            let product = Product::new(strip, &DirectedRow { holes: holes.clone(), direction }, old, new, budget)?;
            RowStatistics::new(&product, [old, new], &stages, sizes[0], budget)
        };
        let down = statistics(Direction::Down, above, below)?;
        let may_go_up = !is_plain_strip(outlines) || !strip.automaton.is_symmetric;
        let up = if may_go_up && sizes[0] > RowStatistics::FEW_STATES {
            statistics(Direction::Up, below, above)?
        } else {
            down.clone()
        };
        Ok(Self { sets, sizes, boundaries, stages, all_statistics: [down, up], work: reachable.work })
    }

    /// The number of the set below the board's last row.
    pub fn bottom(&self) -> usize {
        self.boundaries[self.boundaries.len() - 1]
    }

    /// The statistics of a step with another automaton, between two of the sets.
    pub fn statistics(
        &self,
        strip: &Strip,
        [from, to]: [usize; 2],
        budget: &Budget,
    ) -> Result<RowStatistics, TooLarge> {
        static KNOWN: Memo<(Strip, [Arc<Diagram>; 3]), Attempt<RowStatistics>> = Memo::new();
        let sets = [0, from, to].map(|set| self.sets[set].clone());
        KNOWN.get_within((strip.clone(), sets), budget, |(strip, sets @ [largest, old, new]), budget| {
            let product = Product::new(strip, &DirectedRow::plain(Direction::Down), old, new, budget)?;
            let statistics = RowStatistics::new(&product, [old, new], &Stages::new(largest), largest.size(), budget)?;
            Ok((statistics, sets.iter().map(|set| set.bytes()).sum()))
        })
    }
}

impl RowStatistics {
    /// A sweep over fewer states is too quick for a closer look to pay.
    const FEW_STATES: f64 = 2e4;
    /// From this many on, tracing the first stage costs little beside the sweep, and its memory matters.
    const MANY_STATES: f64 = 3e6;

    /// Follows the sets of product states that the new state's beginnings lead to, as the compiler will.
    fn new(
        product: &Product,
        sets: [&Arc<Diagram>; 2],
        stages: &Stages,
        states: f64,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let old = sets[0];
        let mut first_slices = vec![1.0];
        let first_boundary = stages.columns(0).end;
        let mut statistics = Self {
            edges: product.layers.iter().map(|layer| layer.edge_count() as f64).sum(),
            most_terms: product.most_ways_in(|_| 1.0),
            slices: 1.0,
            ..Self::default()
        };
        // Each class of block, and how many blocks are of it.
        let roots: Box<[u32]> = (0..product.layers[0].product_states.len() as u32).collect();
        let mut classes = vec![(roots, 1.0)];
        let mut transitions = Vec::new();
        let mut targets = Vec::new();
        for column in 0..first_boundary.max(old.width().div_ceil(2)) {
            let (layer, next_layer) = (&product.layers[column], &product.layers[column + 1]);
            let mut next_classes = Numbering::default();
            let mut blocks = Vec::new();
            // By old node: how many slices are added to a front, and how many there are in the end.
            let mut terms = vec![0.0; old.nodes(column + 1)];
            let mut slices = terms.clone();
            let old_node = |product_state: u32| next_layer.product_states[product_state as usize].old as usize;
            for (product_states, count) in &classes {
                transitions.clear();
                let edges = product_states.iter().flat_map(|&product_state| layer.edges(product_state));
                transitions.extend(edges.map(|edge| (edge.written, edge.target)));
                budget.spend(transitions.len())?;
                transitions.sort_unstable();
                for same_symbol in transitions.chunk_by(|a, b| a.0 == b.0) {
                    targets.clear();
                    targets.extend(same_symbol.iter().map(|&(_, target)| target));
                    targets.iter().for_each(|&target| terms[old_node(target)] += count);
                    targets.dedup();
                    targets.iter().for_each(|&target| slices[old_node(target)] += count);
                    let class = next_classes.number_list(&targets) as usize;
                    blocks.resize(blocks.len().max(class + 1), 0.0);
                    blocks[class] += count;
                }
            }
            classes = next_classes.into_items().into_iter().zip(blocks).collect();

            let suffixes = old.suffixes(column + 1);
            let per_state =
                |by_node: &[f64]| by_node.iter().zip(&suffixes).map(|(a, b)| a * b).sum::<f64>() / states.max(1.0);
            statistics.slices = statistics.slices.max(per_state(&slices));
            statistics.additions = statistics.additions.max(per_state(&terms) - per_state(&slices));
            statistics.classes = classes.len() as f64;
            if column + 1 == first_boundary {
                first_slices = slices;
            }
        }

        let entries = old.suffixes(first_boundary);
        // The more slices a state has, the more of them are equal.
        statistics.distinct = statistics.slices.powf(-0.6);
        if states > Self::MANY_STATES {
            let volume = |slices: &[f64]| {
                slices.iter().zip(&entries).map(|(count, entries)| count * entries).sum::<f64>().max(1.0)
            };
            let layouts = sets.map(|set| Layout::new(set.clone(), stages, 1));
            let distinct = step::first_slices(product, layouts.each_ref(), stages);
            statistics.distinct = volume(&distinct) / volume(&first_slices);
            first_slices = distinct;
        }
        let at_leaves = vec![1.0; old.nodes(stages.leaves().start)];
        let leaves = (first_boundary..stages.leaves().start)
            .rev()
            .fold(at_leaves, |after, column| old.sum_over_edges(column, &after));
        let slices = |(node, count): (usize, f64)| Slices { count, entries: entries[node], leaves: leaves[node] };
        statistics.first_spill = first_slices.into_iter().enumerate().map(slices).collect();
        Ok(statistics)
    }
}
