//! The weight of the arrangements that have each placement: the ways to reach a move, times the ways to finish
//! after it.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::board::Placement;
use super::crosser::Crosser;
use super::finishes::Census;
use super::limbs;
use super::ranks::Ranks;
use super::table::{Pairing, Table};
use super::track::Track;
use crate::arith::huge;
use crate::context::Context;
use crate::error::Result;
use crate::model::Direction;
use crate::states::Node;

/// A placement that is missing has 0.
pub(super) type Tally = FxHashMap<Placement, BigUint>;

pub(super) fn tally(census: &mut Census, tick: Context) -> Result<Tally> {
    let (mut tally, cost) = (Tally::default(), census.cost);
    let subject = census.track.subject.clone();
    let (width, height) = (census.track.strip.width, subject.height());
    let tallied_rows = if subject.has_half_turn() { height.div_ceil(2) } else { height };
    for start in 0..census.starts.len() {
        let top = census.track.top();
        let mut arrivals = Table::ones(census.track.scale.terms, top.len(), top.position(&census.starts[start].cut));
        census.descend(start, tallied_rows, tick, |track, crosser, row, finishes| {
            let row = Row { track, row, finishes, cost, tick };
            let count = if track.strip.automaton.cut_is_row { Row::by_cuts } else { Row::by_moves };
            arrivals = count(row, crosser, &arrivals, &mut tally)?;
            Ok(())
        })?;
    }
    for (column, row) in (tallied_rows..height).flat_map(|row| (0..width).map(move |column| (column, row))) {
        let opposite = tally.get(&subject.placement(width - 1 - column, height - 1 - row, 0)).cloned();
        tally.extend(opposite.map(|ways| (subject.placement(column, row, 0), ways)));
    }
    Ok(tally)
}

/// One row, with the ways to finish below it. Tallying it gives the ways to arrive there.
#[derive(Clone, Copy)]
struct Row<'a> {
    track: &'a Track,
    row: usize,
    finishes: &'a Table,
    /// Of a whole arrangement.
    cost: i64,
    tick: Context<'a>,
}

impl Row<'_> {
    fn by_moves(self, crosser: &mut Crosser, above: &Table, tally: &mut Tally) -> Result<Table> {
        let Self { track, row, finishes, cost, tick } = self;
        let placings = &track.strip.automaton.definition.placings;
        let has_pieces: Vec<_> = placings.iter().map(|placed| !placed.is_empty()).collect();
        let (below, meetings) =
            crosser.descent(track, row, Direction::Down, tick).meet(above, finishes, cost, &has_pieces)?;
        for (column, sums) in meetings.sums.iter().enumerate() {
            for (placing, sum) in (0..).zip(sums).filter(|(_, sum)| !sum.is_empty()) {
                let ways = huge::from_limbs(sum) * track.scale.weight(placing);
                track
                    .placements(column, row, placing)
                    .for_each(|placement| *tally.entry(placement).or_default() += &ways);
            }
        }
        tick.done().map(|()| below)
    }

    /// Where the cut below a row is its pieces, the cuts say all, and the row is crossed the quickest way.
    fn by_cuts(self, crosser: &mut Crosser, above: &Table, tally: &mut Tally) -> Result<Table> {
        let Self { track, row, finishes, cost, tick } = self;
        let arrivals = crosser.cross(track, row, Direction::Down, above, tick)?;
        let ranks = track.below(row);
        let pairing = Pairing { before: arrivals.format, after: finishes.format };
        let limbs = pairing.limbs();
        let mut through = vec![0; ranks.len() * limbs];
        let chunks = through.chunks_mut(CHUNK * limbs).enumerate();
        tick.parallel_if(ranks.len() > CHUNK).for_each(chunks, |(chunk, sums)| {
            // A fresh page that is first read and then written stops every thread.
            sums.fill(0);
            for (position, sum) in (chunk * CHUNK..).zip(sums.chunks_exact_mut(limbs)) {
                pairing.add(sum, arrivals.entry(position), finishes.entry(position), cost);
            }
        });
        for (column, ways) in sums_by_set_bit(ranks, through, limbs).into_iter().enumerate() {
            *tally.entry(track.subject.placement(column, row, 0)).or_default() += ways;
        }
        Ok(arrivals)
    }
}

/// Entries that one thread takes at a time.
const CHUNK: usize = 4096;

/// For each column, the sum of the numbers of the cuts that have a set bit there. All together must fit `limbs`.
///
/// Once a column is done, blocks that go on alike are added into one, so each column has less to do.
fn sums_by_set_bit(ranks: &Ranks, numbers: Vec<u64>, limbs: usize) -> Vec<BigUint> {
    let (diagram, mut blocks) = (&ranks.diagram, vec![numbers]);
    let mut sums = Vec::new();
    for column in 0..diagram.width() {
        let (mut merged, mut sum) = (vec![Vec::new(); diagram.nodes(column + 1)], vec![0; limbs]);
        for (node, mut block) in (0..).zip(blocks) {
            let edges: Vec<(_, Node)> = diagram.edges(column, node).collect();
            // From the back, so that the first part keeps the block's memory.
            for (symbol, next) in edges.into_iter().rev() {
                let (first, length) =
                    (ranks.offset(column, node, symbol) * limbs, ranks.entries(column + 1, next) * limbs);
                block.truncate(first + length);
                let (part, target): (_, &mut Vec<u64>) = (&block[first..], &mut merged[next as usize]);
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
