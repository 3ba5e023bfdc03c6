//! The *marginal* of each placement, which is the weight of the arrangements that have it.
//!
//! A transition's marginal is the ways to reach it times the ways to finish after it. So one pass down the board, which
//! carries a forward table past the backward tables, gives all of them. A board whose height wraps takes one pass for
//! each start.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::backward_tables::StartCounts;
use super::board::Placement;
use super::limbs;
use super::ranked_rows::RankedRows;
use super::table_operator::TableOperator;
use super::ways_table::{CHUNK, Pairing, WaysTable};
use crate::arith::huge;
use crate::model::Direction;
use crate::model::states::{Node, Ranks};
use crate::problem::Result;
use crate::runtime::Context;

/// The marginal of each placement. A placement that is missing has the marginal 0.
pub(super) type Marginals = FxHashMap<Placement, BigUint>;

pub(super) fn marginals(start_counts: &mut StartCounts, tick: Context) -> Result<Marginals> {
    let mut marginals = Marginals::default();
    let cost = start_counts.cost;
    let shown = start_counts.ranked_rows.shown.clone();
    let (width, height) = (start_counts.ranked_rows.strip.width, shown.height());
    let computed_rows = if shown.has_half_turn() { height.div_ceil(2) } else { height };
    for start in 0..start_counts.starts.len() {
        let top = start_counts.ranked_rows.top();
        let mut forward = WaysTable::ones(
            start_counts.ranked_rows.scale.terms,
            top.len(),
            top.position(&start_counts.starts[start].state),
        );
        start_counts.visit_rows(start, computed_rows, tick, |ranked_rows, table_operator, row, backward| {
            let row = MarginalRow { ranked_rows, row, backward, cost, tick };
            let count = if ranked_rows.strip.automaton.state_is_row {
                MarginalRow::by_states
            } else {
                MarginalRow::by_transitions
            };
            forward = count(row, table_operator, &forward, &mut marginals)?;
            Ok(())
        })?;
    }
    // Half a turn of the board gives the remaining rows.
    for (column, row) in (computed_rows..height).flat_map(|row| (0..width).map(move |column| (column, row))) {
        let opposite = marginals.get(&shown.placement(width - 1 - column, height - 1 - row, 0)).cloned();
        marginals.extend(opposite.map(|ways| (shown.placement(column, row, 0), ways)));
    }
    Ok(marginals)
}

/// One row, with the backward table below it. Both methods take the forward table above the row, add the row's
/// placements to the marginals, and return the forward table below it.
#[derive(Clone, Copy)]
struct MarginalRow<'a> {
    ranked_rows: &'a RankedRows,
    row: usize,
    backward: &'a WaysTable,
    /// The cost of a whole arrangement.
    cost: i64,
    tick: Context<'a>,
}

impl MarginalRow<'_> {
    fn by_transitions(
        self,
        table_operator: &mut TableOperator,
        above: &WaysTable,
        marginals: &mut Marginals,
    ) -> Result<WaysTable> {
        let Self { ranked_rows, row, backward, cost, tick } = self;
        let placings = &ranked_rows.strip.automaton.definition.placings;
        let has_pieces: Vec<_> = placings.iter().map(|placed| !placed.is_empty()).collect();
        let (below, of_transitions) = table_operator
            .descent(ranked_rows, row, Direction::Down, tick)
            .cross_with_marginals(above, backward, cost, &has_pieces)?;
        for (column, sums) in of_transitions.sums.iter().enumerate() {
            for (placing, sum) in (0..).zip(sums).filter(|(_, sum)| !sum.is_empty()) {
                let ways = huge::from_limbs(sum) * ranked_rows.scale.weight(placing);
                ranked_rows
                    .placements(column, row, placing)
                    .for_each(|placement| *marginals.entry(placement).or_default() += &ways);
            }
        }
        tick.done().map(|()| below)
    }

    /// For a model whose state below a row is that row's pieces, as with kings. The marginals then follow from those of
    /// the states, so the row needs no descent and may take the compiled sweep.
    fn by_states(
        self,
        table_operator: &mut TableOperator,
        above: &WaysTable,
        marginals: &mut Marginals,
    ) -> Result<WaysTable> {
        let Self { ranked_rows, row, backward, cost, tick } = self;
        let forward = table_operator.cross(ranked_rows, row, Direction::Down, above, tick)?;
        let ranks = ranked_rows.below(row);
        let pairing = Pairing { before: forward.format, after: backward.format };
        let limbs = pairing.limbs();
        let mut through = vec![0; ranks.len() * limbs];
        let chunks = through.chunks_mut(CHUNK * limbs).enumerate();
        tick.parallel_if(ranks.len() > CHUNK).for_each(chunks, |(chunk, sums)| {
            // The zeros are written before anything is read. A fresh page that is read first is mapped twice, and the
            // second mapping interrupts every thread.
            sums.fill(0);
            for (position, sum) in (chunk * CHUNK..).zip(sums.chunks_exact_mut(limbs)) {
                pairing.add(sum, forward.entry(position), backward.entry(position), cost);
            }
        });
        for (column, ways) in sums_by_set_bit(ranks, through, limbs).into_iter().enumerate() {
            *marginals.entry(ranked_rows.shown.placement(column, row, 0)).or_default() += ways;
        }
        Ok(forward)
    }
}

/// For each column, the sum of the numbers of the states that have a set bit there. The sum of all the numbers must fit
/// in `limbs` limbs.
///
/// Once a column is done, blocks that lead to the same node of the diagram are added into one, so each column has less
/// to do.
fn sums_by_set_bit(ranks: &Ranks, numbers: Vec<u64>, limbs: usize) -> Vec<BigUint> {
    let diagram = &ranks.diagram;
    let mut blocks = vec![numbers];
    let mut sums = Vec::new();
    for column in 0..diagram.width() {
        let mut merged = vec![Vec::new(); diagram.nodes(column + 1)];
        let mut sum = vec![0; limbs];
        for (node, mut block) in (0..).zip(blocks) {
            let edges: Vec<(_, Node)> = diagram.edges(column, node).collect();
            // From the back, so that the first part keeps the block's memory.
            for (symbol, next) in edges.into_iter().rev() {
                let first = ranks.offset(column, node, symbol) * limbs;
                let length = ranks.entries(column + 1, next) * limbs;
                block.truncate(first + length);
                let part = &block[first..];
                let target: &mut Vec<u64> = &mut merged[next as usize];
                if symbol != 0 {
                    part.chunks_exact(limbs).for_each(|number| _ = limbs::add(&mut sum, number));
                }
                match (target.is_empty(), first) {
                    (true, 0) => *target = std::mem::take(&mut block),
                    (true, _) => *target = part.to_vec(),
                    (false, _) => _ = limbs::add(target, part),
                }
            }
        }
        sums.push(huge::from_limbs(&sum));
        blocks = merged;
    }
    sums
}
