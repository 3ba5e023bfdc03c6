//! The ways through one row from one state, with the ways to finish the board from each point on them.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::One;

use super::ranked_rows::RankedRows;
use super::ways_table::WaysTable;
use crate::arith::huge;
use crate::model::states::Node;
use crate::model::{AutomatonState, Direction, Numbering, Square, Symbol};

/// A layered graph. A path from its root has one edge that picks the row's first automaton state, and then one for each
/// column. A point's edges are in the automaton's order, whatever the sets of states are.
#[derive(Debug)]
pub(super) struct Trellis {
    edges: Vec<TrellisEdge>,
    /// Where each point's edges start, and where the last's end. The points after the row have none.
    starts: Vec<u32>,
    /// For each point, the ways to finish the board from it.
    backward: WaysTable,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TrellisEdge {
    pub placing: u16,
    pub written: Symbol,
    pub target: u32,
}

/// A point of the trellis, which holds all that decides how the row can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Point {
    start_state: AutomatonState,
    automaton_state: AutomatonState,
    /// The block of the states that begin as the row has written.
    node: Node,
    position: usize,
}

/// The ways to finish from the states below a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct TableBelow<'a> {
    pub table: &'a WaysTable,
    /// The table's [bits](WaysTable::bits), which take a pass over it to find.
    pub bits: usize,
}

impl<'a> TableBelow<'a> {
    pub fn new(table: &'a WaysTable) -> Self {
        Self { table, bits: table.bits() }
    }
}

impl Trellis {
    pub const ROOT: u32 = 0;

    /// The trellis of a row below this state. It leaves out the paths that would cost more than `most_cost`, in
    /// magnitude.
    pub fn new(
        ranked_rows: &RankedRows,
        row: usize,
        state: &[Symbol],
        most_cost: u64,
        table_below: TableBelow,
    ) -> Self {
        let strip = &ranked_rows.strip;
        let scale = &ranked_rows.scale;
        let ranks = ranked_rows.below(row);
        let first = |automaton_state| Point {
            start_state: if strip.wrapped { automaton_state } else { 0 },
            automaton_state,
            node: 0,
            position: 0,
        };
        let mut points: Vec<_> = strip.automaton.start_states(strip.wrapped).into_iter().map(first).collect();
        let to_first = |index| TrellisEdge { placing: scale.idle(), written: 0, target: 1 + index as u32 };
        let mut edges: Vec<_> = (0..points.len()).map(to_first).collect();
        let mut starts = vec![0, edges.len() as u32];
        // For each point of the layer, the least that the row has cost so far.
        let mut spent = vec![0; points.len()];

        let holes = &ranked_rows.rows.row(row).holes;
        for (column, &read) in state.iter().enumerate() {
            let square = if holes.contains(column) { Square::Hole } else { Square::Free };
            let first_target = (starts.len() - 1 + points.len()) as u32;
            let mut targets = Numbering::default();
            let mut spent_next = Vec::new();
            for (point, spent) in points.into_iter().zip(spent) {
                for step in strip.automaton.transitions(Direction::Down, square, point.automaton_state, read) {
                    let spent = spent + scale.effect(step.placing).cost.unsigned_abs();
                    let node = ranks.diagram.next(column, point.node, step.below);
                    let Some(node) = node.filter(|_| spent <= most_cost) else { continue };
                    let position = point.position + ranks.offset(column, point.node, step.below);
                    let target = targets.number(Point { automaton_state: step.to, node, position, ..point });
                    match spent_next.get_mut(target as usize) {
                        Some(least) => *least = spent.min(*least),
                        None => spent_next.push(spent),
                    }
                    edges.push(TrellisEdge {
                        placing: step.placing,
                        written: step.below,
                        target: first_target + target,
                    });
                }
                // Every point but the root is an edge's target, so its number fits too.
                starts.push(u32::try_from(edges.len()).expect("no trellis so large is planned"));
            }
            points = targets.into_items();
            spent = spent_next;
        }

        let inner = starts.len() - 1;
        let format = scale.format_after(table_below.bits);
        let mut backward = WaysTable::zeros(format, inner + points.len());
        for (index, point) in points.iter().enumerate() {
            if strip.automaton.may_end_row(strip.wrapped, point.start_state, point.automaton_state) {
                format.copy(
                    backward.entry_mut(inner + index),
                    table_below.table.format,
                    table_below.table.entry(point.position),
                );
            }
        }
        let words = format.words();
        for point in (0..inner).rev() {
            let (earlier, later) = backward.words.split_at_mut((point + 1) * words);
            for edge in &edges[starts[point] as usize..starts[point + 1] as usize] {
                let source = &later[(edge.target as usize - point - 1) * words..][..words];
                format.add(&mut earlier[point * words..], source, scale.effect(edge.placing));
            }
        }
        Self { edges, starts, backward }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + size_of_val(&self.starts[..]) + size_of_val(&self.backward.words[..])
    }

    /// The numbers of a point's edges.
    #[inline]
    pub fn edges(&self, point: u32) -> Range<u32> {
        self.starts[point as usize]..self.starts[point as usize + 1]
    }

    #[inline]
    pub fn edge(&self, number: u32) -> TrellisEdge {
        self.edges[number as usize]
    }

    /// The ways to finish from a point at just this cost.
    #[inline]
    pub fn ways(&self, point: u32, cost: i64) -> &[u64] {
        self.backward.format.ways(self.backward.entry(point as usize), cost)
    }

    /// Divides the indices among a point's edges by their ways, and returns the edge that holds `index`. An edge of
    /// weight w gives w indices to each way after it. `index` becomes an index among those ways.
    pub fn choose(&self, ranked_rows: &RankedRows, point: u32, cost: i64, index: &mut BigUint) -> TrellisEdge {
        let mut numbers = self.edges(point);
        let last = numbers.next_back().expect("a point with ways has an edge");
        let mut holds_index = |&number: &u32| {
            let edge = self.edge(number);
            let weight = ranked_rows.scale.weight(edge.placing);
            let effect = ranked_rows.scale.effect(edge.placing);
            let ways = huge::from_limbs(self.ways(edge.target, cost - effect.cost));
            let ways = if weight.is_one() { ways } else { ways * weight };
            let holds_it = *index < ways;
            if !holds_it {
                *index -= ways;
            }
            holds_it
        };
        let edge = self.edge(numbers.find(&mut holds_index).unwrap_or(last));
        let weight = ranked_rows.scale.weight(edge.placing);
        if !weight.is_one() {
            *index /= weight;
        }
        edge
    }
}
