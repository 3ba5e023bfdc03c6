//! The counts of the most pieces, or J fewer, as a linear system.
//!
//! Leading terms cannot be subtracted, so the number of states bounds no recurrence for them. But take the most
//! pieces with which each state is reached after t rows, less the most for any state. That list depends only on the
//! one before and on the row's place in the period of the holes, so once it repeats it does so for ever, and a few
//! *times* stand for all heights. It does repeat, since empty rows lead every state to the empty one, and that leads to
//! all. A walk's *deficit* is how far it is behind its state's most. No row lowers it, so the walks by time, state and
//! deficit up to J are a finite system.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::system::{MultiEdge, System, Vertex};
use crate::methods::power::{Fold, StateBasis};
use crate::model::states::{Diagram, Numbering, Strip};
use crate::model::{Ending, EndlessRows, Holes, Instance, Segment, Transition};
use crate::runtime::{Budget, Cost, TooLarge, work};

/// Is told of each step before it is taken, and fails if the work so far is too much. The bytes add up.
pub(crate) type Spend<'a, E> = &'a mut dyn FnMut(Cost) -> Result<(), E>;

/// A set of deficits, as bits.
type Deficits = u128;

/// In place of a number of pieces.
const UNREACHED: i32 = i32::MIN;

/// The strip and the rows that a system is built from.
#[derive(Clone)]
pub(crate) struct Packings {
    strip: Strip,
    states: Arc<Diagram>,
    cyclic: bool,
    rows: EndlessRows,
}

/// The most pieces that fit at each height.
pub(super) struct MostPieces {
    /// For the heights up to the end of the first period.
    first: Vec<i64>,
    period: usize,
    gain_per_period: i64,
}

impl MostPieces {
    pub fn at(&self, height: &BigUint) -> BigUint {
        let repeats_from = self.first.len() - self.period;
        let periods = height.checked_sub(&repeats_from.into()).unwrap_or_default() / self.period;
        let first = self.first[(height - &periods * self.period).to_usize().expect("it lies in the first period")];
        (BigInt::from(periods) * self.gain_per_period + first).into_parts().1
    }
}

/// Ways to fill a row that have the same two states and as many pieces.
struct CountedEdge {
    from: u32,
    edge: MultiEdge,
    pieces: i32,
}

/// A state that walks start from, and how many such it stands for. Each has a copy of all states as its *places*.
type WalkStart = MultiEdge;

/// What is known of the places after some number of rows.
struct Time {
    /// The most pieces with which each is reached, less the most of all.
    most: Vec<i32>,
    /// How much the next row adds to the most of all.
    gain: i32,
    /// The deficits with which a walk is counted here, and those with which it is here or later.
    counted: Vec<Deficits>,
    useful: Vec<Deficits>,
}

impl Packings {
    /// A system is for fewer than this many pieces below the most.
    pub const DEFICITS: u32 = Deficits::BITS;

    /// For the strip that goes on as the instance's board ends. Its width must be at least 1.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Self, TooLarge> {
        let strip = Strip::of(instance)?;
        Ok(Self {
            states: strip.states(false, budget)?,
            strip,
            cyclic: instance.height.wrapped,
            rows: EndlessRows::of(instance),
        })
    }

    /// What tells these packings from others.
    pub(super) fn identity(&self) -> (&Strip, bool, &EndlessRows) {
        (&self.strip, self.cyclic, &self.rows)
    }

    pub(super) fn states(&self) -> f64 {
        self.states.size()
    }

    /// About the row of the last hole that does not only repeat an earlier one, or 0.
    pub(super) fn last_hole(instance: &Instance) -> f64 {
        instance.holes.rows_until_it_repeats(&instance.height.length)
    }

    /// About the cost of a system, for an instance with this many states. The true cost shows only as the work goes on.
    pub fn forecast(instance: &Instance, states: f64) -> Cost {
        let width = instance.width.size();
        let last_hole = Self::last_hole(instance);
        // A state has about the square root of all as followers, and the most settle within a few widths.
        let (ways, times) = (states.powf(1.5), last_hole + width + 4.0);
        let starts = if instance.height.wrapped { (states / width).max(1.0) } else { 1.0 };
        Cost {
            work: ways * (width * work::SEARCHED_CELL / 4.0 + 16.0 * times * starts * work::WORD_PRODUCT),
            bytes: ways * size_of::<CountedEdge>() as f64 + times * starts * states * Time::PLACE_BYTES,
        }
    }

    /// The same once the states are known.
    pub fn cost(&self, instance: &Instance) -> Cost {
        Self::forecast(instance, self.states()) + self.first_row()
    }

    /// The ways from the empty state may be very many, however few states there are.
    pub(super) fn first_row(&self) -> Cost {
        Cost::from(self.strip.ways_from_empty_state(&self.states) * self.strip.width as f64 * work::SEARCHED_CELL / 4.0)
    }

    /// The system for this many pieces `fewer` than the most. Its terms at the multiples of `step` are the counts at
    /// those heights, with the holes that they reach. On a torus they are traces, which are counts from height 2 on.
    /// Every node lies on a walk from a start to an end.
    pub fn system<E>(&self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<System, E> {
        Unrolled::new(self, spend)?.merged_system(fewer, step, spend)
    }

    /// A bound on the order of the recurrence of those terms, whatever the pieces weigh. Weights only change what each
    /// edge counts for, so the nodes before merging bound it.
    pub fn weighted_order_bound<E>(&self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<usize, E> {
        Ok(Unrolled::new(self, spend)?.unmerged_system(fewer, step, spend)?.order_bound())
    }
}

impl Time {
    /// With the copy of `most` by which a repeat is found.
    const PLACE_BYTES: f64 = (3 * size_of::<i32>() + 2 * size_of::<Deficits>()) as f64;

    fn most_at(&self, places: &[usize]) -> i32 {
        places.iter().map(|&place| self.most[place]).fold(UNREACHED, i32::max)
    }

    fn new(most: Vec<i32>) -> Self {
        Self { gain: 0, counted: vec![0; most.len()], useful: vec![0; most.len()], most }
    }
}

/// The rows of a strip, until they repeat.
pub(super) struct Unrolled<'a> {
    plan: &'a Packings,
    states: usize,
    starts: Vec<WalkStart>,
    /// The ways through a plain row, and through the row after each time that has holes. They go by their first state.
    plain_ways: Vec<CountedEdge>,
    ways_at_holes: BTreeMap<usize, Vec<CountedEdge>>,
    /// From this time on, the rows repeat their block.
    head_rows: usize,
    times: Vec<Time>,
    /// This time follows the last.
    repeats_from: usize,
}

impl<'a> Unrolled<'a> {
    pub fn new<E>(plan: &'a Packings, spend: Spend<E>) -> Result<Self, E> {
        let (strip, is_plain) = (&plan.strip, plan.rows.head.is_empty() && plan.rows.ends_plain());
        let basis =
            StateBasis::new(strip, &plan.states, if is_plain && !plan.cyclic { Fold::Summed } else { Fold::None });
        let index = |state| basis.states().binary_search(&state).expect("it is one of the states") as u32;
        let starts = match (plan.cyclic, is_plain) {
            // The empty state is the least.
            (false, _) => vec![WalkStart { to: 0, ways: 1 }],
            (true, false) => (0..basis.len() as u32).map(|to| WalkStart { to, ways: 1 }).collect(),
            (true, true) => strip
                .orbits(&plan.states)
                .into_iter()
                .map(|orbit| WalkStart { to: index(orbit.state), ways: orbit.size })
                .collect(),
        };
        let mut list = |holes: &Holes| -> Result<Vec<CountedEdge>, E> {
            let mut ways = Vec::new();
            for from in 0..basis.len() as u32 {
                let mut found: BTreeMap<(u32, i32), u64> = BTreeMap::new();
                basis.ways(from as usize, holes, &basis, &mut |to, transitions| {
                    *found.entry((to as u32, Transition::pieces_in(transitions) as i32)).or_default() += 1;
                });
                let work = (found.values().sum::<u64>() * strip.width as u64) as f64 * work::SEARCHED_CELL / 4.0;
                spend(Cost { work, bytes: (2 * found.len() * size_of::<CountedEdge>()) as f64 })?;
                ways.extend(found.into_iter().map(|((to, pieces), ways)| CountedEdge {
                    from,
                    edge: MultiEdge { to, ways },
                    pieces,
                }));
            }
            Ok(ways)
        };
        let plain_ways = list(&Holes::default())?;
        let mut ways_at_holes = BTreeMap::new();
        let mut time = BigUint::ZERO;
        let first_block = Segment { block: plan.rows.block.clone(), times: 1u32.into() };
        for segment in plan.rows.head.iter().chain([&first_block]) {
            let times = if segment.is_plain() { 0 } else { segment.times.to_u32().unwrap_or(u32::MAX) };
            for (below, holes) in (0u64..).zip(segment.taken(u64::from(times)).each_row()) {
                if !holes.is_empty() {
                    ways_at_holes.insert((&time + below).to_usize().unwrap_or(usize::MAX - 1), list(holes)?);
                }
            }
            time += segment.rows();
        }
        let head_rows = plan.rows.head_rows().to_usize().unwrap_or(usize::MAX);
        let mut unrolled = Self {
            plan,
            states: basis.len(),
            starts,
            plain_ways,
            ways_at_holes,
            head_rows,
            times: Vec::new(),
            repeats_from: 0,
        };
        unrolled.find_the_most(spend)?;
        Ok(unrolled)
    }

    fn period(&self) -> usize {
        self.times.len() - self.repeats_from
    }

    /// The places at which a walk is counted.
    fn ends(&self) -> Vec<usize> {
        match self.plan.strip.ending() {
            _ if self.plan.cyclic => {
                self.copies().zip(&self.starts).map(|(copy, start)| copy + start.to as usize).collect()
            }
            Ending::Empty => vec![0],
            Ending::Any => (0..self.states).collect(),
        }
    }

    pub fn most_pieces(&self) -> MostPieces {
        let ends = self.ends();
        let (mut first, mut most_of_all) = (Vec::new(), 0);
        for time in &self.times {
            first.push(most_of_all + i64::from(time.most_at(&ends)));
            most_of_all += i64::from(time.gain);
        }
        let gain_per_period = self.times[self.repeats_from..].iter().map(|time| i64::from(time.gain)).sum();
        MostPieces { first, period: self.period(), gain_per_period }
    }

    fn unmerged_system<E>(&mut self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<System, E> {
        let stride = step.gcd(&self.period().into()).to_usize().expect("it divides the period");
        self.find_useful_deficits(fewer, stride, spend)?;
        self.system(stride, spend)
    }

    /// See [`Packings::system`].
    pub fn merged_system<E>(&mut self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<System, E> {
        let system = self.unmerged_system(fewer, step, spend)?;
        let pass = Cost::from(system.edge_count() * 3.0 * work::STEP);
        system.merged(&mut || spend(pass))
    }

    fn ways_after(&self, time: usize) -> &[CountedEdge] {
        let same_row = self.row_of_block(time).map_or(time, |row| self.head_rows + row);
        self.ways_at_holes.get(&same_row).unwrap_or(&self.plain_ways)
    }

    /// The row of the repeating block that follows this time, unless a row of the head does.
    fn row_of_block(&self, time: usize) -> Option<usize> {
        Some(time.checked_sub(self.head_rows)? % self.plan.rows.block.len())
    }

    fn time_after(&self, time: usize) -> usize {
        if time + 1 == self.times.len() { self.repeats_from } else { time + 1 }
    }

    /// The first place of each start.
    fn copies(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.starts.len() * self.states).step_by(self.states)
    }

    /// One pass over the ways of a row, for all starts.
    fn pass(&self) -> Cost {
        Cost::from((self.starts.len() * self.plain_ways.len()) as f64 * 4.0 * work::WORD_PRODUCT)
    }

    fn find_the_most<E>(&mut self, spend: Spend<E>) -> Result<(), E> {
        let places = self.starts.len() * self.states;
        let one_time = Cost { bytes: places as f64 * Time::PLACE_BYTES + 400.0, ..self.pass() };
        spend(one_time)?;
        let (mut most, mut seen) = (vec![UNREACHED; places], Numbering::default());
        self.copies().zip(&self.starts).for_each(|(copy, start)| most[copy + start.to as usize] = 0);
        loop {
            let time = self.times.len();
            if let Some(row) = self.row_of_block(time) {
                self.repeats_from = self.head_rows + seen.number((row, most.clone())) as usize;
                if self.repeats_from < time {
                    return Ok(());
                }
            }
            spend(one_time)?;
            let mut next = vec![UNREACHED; places];
            for copy in self.copies() {
                for way in self.ways_after(time).iter().filter(|way| most[copy + way.from as usize] != UNREACHED) {
                    let best = &mut next[copy + way.edge.to as usize];
                    *best = (*best).max(most[copy + way.from as usize] + way.pieces);
                }
            }
            // Empty rows from the empty state always go on, so some place is reached.
            let gain = next.iter().copied().fold(UNREACHED, i32::max);
            next.iter_mut().filter(|pieces| **pieces != UNREACHED).for_each(|pieces| *pieces -= gain);
            self.times.push(Time { gain, ..Time::new(std::mem::replace(&mut most, next)) });
        }
    }

    /// What this way adds to a walk's deficit, if any walk takes it.
    fn loss(&self, time: usize, copy: usize, way: &CountedEdge) -> Option<u32> {
        let (now, next) = (&self.times[time], &self.times[self.time_after(time)]);
        let before = Some(now.most[copy + way.from as usize]).filter(|&pieces| pieces != UNREACHED)?;
        Some((next.most[copy + way.edge.to as usize] + now.gain - before - way.pieces) as u32)
    }

    /// Walks are only counted at the times that `stride` divides. It must divide the period.
    fn find_useful_deficits<E>(&mut self, fewer: u32, stride: usize, spend: Spend<E>) -> Result<(), E> {
        let ends = self.ends();
        for time in &mut self.times {
            time.counted.fill(0);
            time.useful.fill(0);
        }
        for time in self.times.iter_mut().step_by(stride) {
            let most = time.most_at(&ends);
            for &end in ends.iter().filter(|&&end| time.most[end] != UNREACHED) {
                let deficit = fewer.checked_sub(most.abs_diff(time.most[end]));
                time.counted[end] = deficit.map_or(0, |deficit| 1 << deficit);
            }
            time.useful.clone_from(&time.counted);
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for time in (self.repeats_from..self.times.len()).rev() {
                has_grown |= self.pass_back(time, spend)?;
            }
        }
        (0..self.repeats_from).rev().try_for_each(|time| self.pass_back(time, spend).map(drop))
    }

    /// Adds the deficits that lead to useful ones at the next time, and says whether any was new.
    fn pass_back<E>(&mut self, time: usize, spend: Spend<E>) -> Result<bool, E> {
        spend(self.pass())?;
        let (mut useful, later) = (self.times[time].useful.clone(), &self.times[self.time_after(time)].useful);
        for copy in self.copies() {
            for way in self.ways_after(time).iter().filter(|way| later[copy + way.edge.to as usize] != 0) {
                let earlier =
                    self.loss(time, copy, way).and_then(|loss| later[copy + way.edge.to as usize].checked_shr(loss));
                useful[copy + way.from as usize] |= earlier.unwrap_or(0);
            }
        }
        let has_grown = useful != self.times[time].useful;
        self.times[time].useful = useful;
        Ok(has_grown)
    }

    fn system<E>(&self, stride: usize, spend: Spend<E>) -> Result<System, E> {
        /// With its name, and with its copies while nodes are merged.
        const NODE_BYTES: f64 = 400.0;
        const EDGE_BYTES: f64 = 5.0 * size_of::<MultiEdge>() as f64;
        let has = |deficits: Deficits, deficit: u32| deficits.checked_shr(deficit).is_some_and(|rest| rest & 1 == 1);
        // A node is named by its time, place and deficit.
        let mut names: Numbering<(usize, usize, u32)> = Numbering::default();
        let edge_into = |names: &mut Numbering<_>, time: usize, copy: usize, deficit: u32, edge: MultiEdge| {
            let place = copy + edge.to as usize;
            has(self.times[time].useful[place], deficit)
                .then(|| MultiEdge { to: names.number((time, place, deficit)), ..edge })
        };
        let starts =
            self.copies().zip(&self.starts).filter_map(|(copy, &start)| edge_into(&mut names, 0, copy, 0, start));
        let mut system = System { starts: starts.collect(), nodes: Vec::new() };
        while let Some(&(time, place, deficit)) = names.items().get_index(system.nodes.len()) {
            let (state, all_ways) = ((place % self.states) as u32, self.ways_after(time));
            let (copy, first) = (place - state as usize, all_ways.partition_point(|way| way.from < state));
            let ways = &all_ways[first..all_ways.partition_point(|way| way.from <= state)];
            let edge = |way: &CountedEdge| {
                edge_into(&mut names, self.time_after(time), copy, deficit + self.loss(time, copy, way)?, way.edge)
            };
            let edges: Vec<_> = ways.iter().filter_map(edge).collect();
            let work = (ways.len() + 1) as f64 * 3.0 * work::STEP;
            spend(Cost { work, bytes: NODE_BYTES + edges.len() as f64 * EDGE_BYTES })?;
            let is_end = has(self.times[time].counted[place], deficit);
            system.nodes.push(Vertex { edges, is_end, is_sampled: time.is_multiple_of(stride) });
        }
        Ok(system)
    }
}
