//! Exact samples from the backward tables.
//!
//! A sample starts as a uniform index below the total. At each cell, the transitions divide the range of indices by
//! their ways to finish, and the sample takes the transition that holds its index. Beside the tables, a batch takes one
//! trellis for each distinct state of each row, and a few operations on a long number for each cell of each sample.

use std::ops::Range;

use num_bigint::BigUint;

use super::backward_tables::{StartCounts, TopState};
use super::board::Placement;
use super::ranked_rows::RankedRows;
use super::trellis::{TableBelow, Trellis};
use crate::arith::random::Random;
use crate::model::states::State;
use crate::problem::Result;
use crate::runtime::Context;

/// One sample on its way down the board.
struct PartialSample {
    /// Its place in the batch.
    number: usize,
    start: usize,
    /// A uniform index among the ways to finish from `state` at the cost `cost`.
    index: BigUint,
    state: State,
    cost: i64,
    placements: Vec<Placement>,
}

impl PartialSample {
    fn cross(&mut self, ranked_rows: &RankedRows, row: usize, trellis: &Trellis) {
        let mut point = trellis.choose(ranked_rows, Trellis::ROOT, self.cost, &mut self.index).target;
        for (column, symbol) in self.state.iter_mut().enumerate() {
            let edge = trellis.choose(ranked_rows, point, self.cost, &mut self.index);
            self.placements.extend(ranked_rows.placements(column, row, edge.placing));
            self.cost -= ranked_rows.scale.effect(edge.placing).cost;
            *symbol = edge.written;
            point = edge.target;
        }
    }
}

/// The samples with these numbers. Each has its own stream of the seed.
pub(super) fn draw(
    start_counts: &mut StartCounts,
    seed: u64,
    numbers: Range<u64>,
    tick: Context,
) -> Result<Vec<Vec<Placement>>> {
    let mut passed = BigUint::ZERO;
    let before = |start: &TopState| {
        passed += &start.ways;
        &passed - &start.ways
    };
    let firsts: Vec<_> = start_counts.starts.iter().map(before).collect();
    let begin = |(number, stream): (usize, u64)| {
        let index = Random::new(seed, stream).below(&start_counts.total);
        let start = firsts.partition_point(|first| *first <= index) - 1;
        let state = start_counts.starts[start].state.clone();
        PartialSample {
            number,
            start,
            index: index - &firsts[start],
            state,
            cost: start_counts.cost,
            placements: Vec::new(),
        }
    };
    let mut samples: Vec<_> = numbers.enumerate().map(begin).collect();
    samples.sort_unstable_by_key(|sample| sample.start);

    for same_start in samples.chunk_by_mut(|a, b| a.start == b.start) {
        start_counts.visit_rows(
            same_start[0].start,
            start_counts.ranked_rows.height(),
            tick,
            |ranked_rows, _, row, table| {
                let table_below = TableBelow::new(table);
                same_start.sort_unstable_by(|a, b| a.state.cmp(&b.state));
                tick.parallel_if(same_start.len() > 1).for_each(
                    same_start.chunk_by_mut(|a, b| a.state == b.state),
                    |same_state| {
                        let most_cost = same_state.iter().map(|sample| sample.cost.unsigned_abs()).fold(0, u64::max);
                        let trellis = Trellis::new(ranked_rows, row, &same_state[0].state, most_cost, table_below);
                        same_state.iter_mut().for_each(|sample| sample.cross(ranked_rows, row, &trellis));
                    },
                );
                tick.done()
            },
        )?;
    }
    samples.sort_unstable_by_key(|sample| sample.number);
    Ok(samples.into_iter().map(|sample| sample.placements).collect())
}
