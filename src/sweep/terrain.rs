//! The sets of cuts that a sweep passes through, and what a look at the widest row says of its cost.

use std::sync::Arc;

use super::layout::{Layout, Stages};
use super::step;
use crate::memo::Memo;
use crate::model::Direction;
use crate::states::{Budget, Diagram, Leg, Numbering, Product, Route, Row, Strip, TooLarge};

#[derive(Debug)]
pub(super) struct Terrain {
    /// The largest first.
    pub sets: Vec<Arc<Diagram>>,
    /// The number of cuts in each.
    pub sizes: Vec<f64>,
    /// The set before each leg, and after the last.
    pub stations: Vec<usize>,
    pub stages: Stages,
    /// By direction.
    pub surveys: [Survey; 2],
    /// About how long it took to find.
    pub seconds: f64,
}

/// The row that leaves the largest set, up to its middle.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    /// For each cut of the set and each column.
    pub additions: f64,
    /// The entries of all slices between two stages, for each cut of the set.
    pub slices: f64,
    /// The share of those, and of the additions, that is left after the first stage once equal ones are merged.
    pub distinct: f64,
    /// What the first stage spills: how many slices there are of each length.
    pub first_spill: Vec<Slices>,
    /// The kinds of block in the middle of the row, before any are merged.
    pub kinds: f64,
    /// Of the product, in all columns.
    pub edges: f64,
    pub most_terms: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slices {
    pub count: f64,
    /// Each is a block of about this many entries, and is padded in this many leaves.
    pub entries: f64,
    pub leaves: f64,
}

impl Terrain {
    /// Each set needs steps of its own. So a set gives way to one that includes it, if that has at most this
    /// many times the cuts, and a few more.
    const COARSENING: f64 = 1.5;
    const FEW_MORE_CUTS: f64 = 3000.0;
    /// Boards with many holes have many sets. Each is only held against the last few that were kept.
    const CANDIDATES: usize = 12;

    pub fn new(strip: &Strip, legs: &[Leg], height_wraps: bool, budget: &Budget) -> Result<Arc<Self>, TooLarge> {
        type Key = (Strip, Vec<Leg>, bool);
        static KNOWN: Memo<Key, Arc<Terrain>> = Memo::new();
        let key = (strip.clone(), legs.to_vec(), height_wraps);
        if let Some(known) = KNOWN.get(&key) {
            return Ok(known);
        }
        let route = if height_wraps { Route::joined(strip, legs, budget) } else { Route::open(strip, legs, budget) }?;
        let terrain = Arc::new(Self::along(&route, strip, legs, budget)?);
        let bytes = terrain.sets.iter().map(|set| set.bytes()).sum::<usize>() + 2 * size_of_val(legs);
        KNOWN.keep(key, terrain.clone(), bytes);
        Ok(terrain)
    }

    fn along(route: &Route, strip: &Strip, legs: &[Leg], budget: &Budget) -> Result<Self, TooLarge> {
        /// No machine holds so many, and a word must count them with their padding.
        const MOST_CUTS: f64 = 1e15;
        let mut by_size: Vec<_> = route.sets.iter().map(|set| set.size()).enumerate().collect();
        by_size.sort_by(|a, b| b.1.total_cmp(&a.1));
        if by_size[0].1 > MOST_CUTS {
            return Err(TooLarge);
        }
        let (mut sets, mut sizes): (Vec<Arc<Diagram>>, Vec<f64>) = (Vec::new(), Vec::new());
        let mut replaced_by = vec![0; route.sets.len()];
        for (index, size) in by_size {
            let set = &route.sets[index];
            let may_stand_in = |&kept: &usize| {
                sizes[kept] <= Self::COARSENING * size + Self::FEW_MORE_CUTS && sets[kept].includes(set)
            };
            replaced_by[index] =
                (sets.len().saturating_sub(Self::CANDIDATES)..sets.len()).find(may_stand_in).unwrap_or(sets.len());
            if replaced_by[index] == sets.len() {
                sets.push(set.clone());
                sizes.push(size);
            }
        }
        let stations: Vec<_> = route.stations.iter().map(|&set| replaced_by[set]).collect();
        let stages = Stages::new(&sets[0]);

        let leg = (0..legs.len()).max_by(|&a, &b| {
            let size = |leg: usize| sizes[stations[leg]] * sizes[stations[leg + 1]];
            size(a).total_cmp(&size(b))
        });
        let leg = leg.expect("a board has a row");
        let holes = if let Leg::Row(holes) = &legs[leg] { holes.clone() } else { Default::default() };
        let (above, below) = (&sets[stations[leg]], &sets[stations[leg + 1]]);
        let survey = |direction, old: &Arc<Diagram>, new: &Arc<Diagram>| {
            let product = Product::new(strip, &Row { holes: holes.clone(), direction }, old, new, budget)?;
            Survey::new(&product, [old, new], &stages, sizes[0], budget)
        };
        let down = survey(Direction::Down, above, below)?;
        let may_go_up = legs != [Leg::Stretch] || !strip.automaton.is_symmetric;
        let up =
            if may_go_up && sizes[0] > Survey::FEW_CUTS { survey(Direction::Up, below, above)? } else { down.clone() };
        Ok(Self { sets, sizes, stations, stages, surveys: [down, up], seconds: route.seconds })
    }
}

impl Survey {
    /// A sweep over fewer cuts is too quick for a closer look to pay.
    const FEW_CUTS: f64 = 2e4;
    /// From this many on, tracing the first stage costs little beside the sweep, and its memory matters.
    const MANY_CUTS: f64 = 3e6;

    /// Follows the sets of junctions that the new cut's beginnings lead to, as the compiler will.
    fn new(
        product: &Product,
        sets: [&Arc<Diagram>; 2],
        stages: &Stages,
        cuts: f64,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let old = sets[0];
        let mut first_slices = vec![1.0];
        let first_boundary = stages.columns(0).end;
        let mut survey = Self {
            edges: product.layers.iter().map(|layer| layer.edge_count() as f64).sum(),
            most_terms: product.most_ways_in(|_| 1.0),
            slices: 1.0,
            ..Self::default()
        };
        // Each kind of block, and how many blocks are of it.
        let roots: Arc<[u32]> = (0..product.layers[0].junctions.len() as u32).collect();
        let mut kinds = vec![(roots, 1.0)];
        let (mut moves, mut targets) = (Vec::new(), Vec::new());
        for column in 0..first_boundary.max(old.width().div_ceil(2)) {
            let (layer, next_layer) = (&product.layers[column], &product.layers[column + 1]);
            let (mut next_kinds, mut blocks) = (Numbering::default(), Vec::new());
            // By old node: how many slices are added to a front, and how many there are in the end.
            let mut terms = vec![0.0; old.nodes(column + 1)];
            let mut slices = terms.clone();
            let old_node = |junction: u32| next_layer.junctions[junction as usize].old as usize;
            for (junctions, count) in &kinds {
                moves.clear();
                let edges = junctions.iter().flat_map(|&junction| layer.edges(junction));
                moves.extend(edges.map(|edge| (edge.written, edge.target)));
                budget.spend(moves.len())?;
                moves.sort_unstable();
                for same_symbol in moves.chunk_by(|a, b| a.0 == b.0) {
                    targets.clear();
                    targets.extend(same_symbol.iter().map(|&(_, target)| target));
                    targets.iter().for_each(|&target| terms[old_node(target)] += count);
                    targets.dedup();
                    targets.iter().for_each(|&target| slices[old_node(target)] += count);
                    let kind = next_kinds.number_list(&targets) as usize;
                    blocks.resize(blocks.len().max(kind + 1), 0.0);
                    blocks[kind] += count;
                }
            }
            kinds = next_kinds.into_items().into_iter().zip(blocks).collect();

            let suffixes = old.suffixes(column + 1);
            let per_cut =
                |by_node: &[f64]| by_node.iter().zip(&suffixes).map(|(a, b)| a * b).sum::<f64>() / cuts.max(1.0);
            survey.slices = survey.slices.max(per_cut(&slices));
            survey.additions = survey.additions.max(per_cut(&terms) - per_cut(&slices));
            survey.kinds = kinds.len() as f64;
            if column + 1 == first_boundary {
                first_slices = slices;
            }
        }

        let entries = old.suffixes(first_boundary);
        // The more slices a cut has, the more of them are equal.
        survey.distinct = survey.slices.powf(-0.6);
        if cuts > Self::MANY_CUTS {
            let volume = |slices: &[f64]| {
                slices.iter().zip(&entries).map(|(count, entries)| count * entries).sum::<f64>().max(1.0)
            };
            let layouts = sets.map(|set| Layout::new(set.clone(), stages, 1));
            let distinct = step::first_slices(product, layouts.each_ref(), stages);
            survey.distinct = volume(&distinct) / volume(&first_slices);
            first_slices = distinct;
        }
        let at_leaves = vec![1.0; old.nodes(stages.leaves().start)];
        let leaves = (first_boundary..stages.leaves().start)
            .rev()
            .fold(at_leaves, |after, column| old.sum_over_edges(column, &after));
        let slices = |(node, count): (usize, f64)| Slices { count, entries: entries[node], leaves: leaves[node] };
        survey.first_spill = first_slices.into_iter().enumerate().map(slices).collect();
        Ok(survey)
    }
}
