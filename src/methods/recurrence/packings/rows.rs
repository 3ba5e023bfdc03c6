//! The ways through each row of a strip, listed as edges between its states.
//!
//! Row 0 is the first. A plain row is listed once, and each row with holes once, up to the end of the first repeating
//! block. The time and the memory are in proportion to the number of ways through those rows.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Spend;
use super::system::MultiEdge;
use crate::methods::power::{Fold, StateBasis};
use crate::model::states::{Diagram, Strip};
use crate::model::{Ending, EndlessRows, Holes, Segment, Transition};
use crate::runtime::{Cost, work};

/// Ways to fill a row that have the same two states and as many pieces.
pub(super) struct CountedEdge {
    pub from: u32,
    pub edge: MultiEdge,
    pub pieces: i32,
}

/// A state that walks start from, and how many such states it stands for.
type WalkStart = MultiEdge;

/// The edges of every row, and where walks start and end.
///
/// A walk around a torus must end at the state that it started from. So each start has its own *copy* of all the
/// states, and a *place* is one state in one copy. An open board has a single start, so its places are its states.
pub(super) struct RowEdges {
    pub states: usize,
    pub starts: Vec<WalkStart>,
    /// The places at which a walk is counted.
    pub ends: Vec<usize>,
    /// The edges of a plain row. Like all lists of edges here, they are sorted by their first state.
    plain: Vec<CountedEdge>,
    /// The edges of each row that has holes, by its number.
    with_holes: BTreeMap<usize, Vec<CountedEdge>>,
    /// After this many rows, a block of `block_rows` repeats for ever.
    pub head_rows: usize,
    block_rows: usize,
}

impl RowEdges {
    /// `cyclic` says whether the height wraps.
    pub fn list<E>(
        strip: &Strip,
        states: &Diagram,
        rows: &EndlessRows,
        cyclic: bool,
        spend: Spend<E>,
    ) -> Result<Self, E> {
        let is_plain = rows.head.is_empty() && rows.ends_plain();
        let basis = StateBasis::new(strip, states, if is_plain && !cyclic { Fold::Summed } else { Fold::None });
        let index = |state| basis.states().binary_search(&state).expect("it is one of the states") as u32;
        let starts: Vec<_> = match (cyclic, is_plain) {
            // The empty state is the least.
            (false, _) => vec![WalkStart { to: 0, ways: 1 }],
            (true, false) => (0..basis.len() as u32).map(|to| WalkStart { to, ways: 1 }).collect(),
            (true, true) => strip
                .orbits(states)
                .into_iter()
                .map(|orbit| WalkStart { to: index(orbit.state), ways: orbit.size })
                .collect(),
        };
        let ends = match strip.ending() {
            _ if cyclic => {
                starts.iter().enumerate().map(|(copy, start)| copy * basis.len() + start.to as usize).collect()
            }
            Ending::Empty => vec![0],
            Ending::Any => (0..basis.len()).collect(),
        };
        let plain = edges_of_row(strip, &basis, &Holes::default(), spend)?;
        let mut with_holes = BTreeMap::new();
        let mut first_row = BigUint::ZERO;
        let first_block = Segment { block: rows.block.clone(), times: 1u32.into() };
        // A number that does not fit is clamped. No budget lets the unrolling get that far.
        for segment in rows.head.iter().chain([&first_block]) {
            let times = if segment.is_plain() { 0 } else { segment.times.to_u32().unwrap_or(u32::MAX) };
            for (below, holes) in (0u64..).zip(segment.taken(u64::from(times)).each_row()) {
                if !holes.is_empty() {
                    let row = (&first_row + below).to_usize().unwrap_or(usize::MAX - 1);
                    with_holes.insert(row, edges_of_row(strip, &basis, holes, spend)?);
                }
            }
            first_row += segment.rows();
        }
        let head_rows = rows.head_rows().to_usize().unwrap_or(usize::MAX);
        Ok(Self { states: basis.len(), starts, ends, plain, with_holes, head_rows, block_rows: rows.block.len() })
    }

    /// The edges of the row with this number.
    pub fn of(&self, row: usize) -> &[CountedEdge] {
        let listed_row = self.row_in_block(row).map_or(row, |in_block| self.head_rows + in_block);
        self.with_holes.get(&listed_row).unwrap_or(&self.plain)
    }

    /// Those of the row's edges that leave this state.
    pub fn leaving(&self, row: usize, state: u32) -> &[CountedEdge] {
        let all = self.of(row);
        &all[all.partition_point(|way| way.from < state)..all.partition_point(|way| way.from <= state)]
    }

    /// Which row of the repeating block this row is, unless it belongs to the head.
    pub fn row_in_block(&self, row: usize) -> Option<usize> {
        Some(row.checked_sub(self.head_rows)? % self.block_rows)
    }

    pub fn places(&self) -> usize {
        self.starts.len() * self.states
    }

    /// The first place of each copy.
    pub fn copies(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.places()).step_by(self.states)
    }

    /// The cost of one pass over the edges of a row, in every copy.
    pub fn pass_cost(&self) -> Cost {
        Cost::from((self.starts.len() * self.plain.len()) as f64 * 4.0 * work::WORD_PRODUCT)
    }
}

fn edges_of_row<E>(strip: &Strip, basis: &StateBasis, holes: &Holes, spend: Spend<E>) -> Result<Vec<CountedEdge>, E> {
    let mut edges = Vec::new();
    for from in 0..basis.len() as u32 {
        let mut found: BTreeMap<(u32, i32), u64> = BTreeMap::new();
        basis.ways(from as usize, holes, basis, &mut |to, transitions| {
            *found.entry((to as u32, Transition::pieces_in(transitions) as i32)).or_default() += 1;
        });
        let work = (found.values().sum::<u64>() * strip.width as u64) as f64 * work::SEARCHED_CELL / 4.0;
        spend(Cost { work, bytes: (2 * found.len() * size_of::<CountedEdge>()) as f64 })?;
        for ((to, pieces), ways) in found {
            edges.push(CountedEdge { from, edge: MultiEdge { to, ways }, pieces });
        }
    }
    Ok(edges)
}
