//! The counts of the most pieces, or J fewer, as a linear system.
//!
//! Leading terms cannot be subtracted, so the number of cuts bounds no recurrence for them. But take the most
//! pieces with which each cut is reached after t rows, less the most for any cut. That list depends only on the
//! one before, so once it repeats it does so for ever, and a few *times* stand for all heights. It does repeat,
//! since empty rows lead every cut to the empty one, and that leads to all. A walk's *deficit* is how far it is
//! behind its cut's most. No row lowers it, so the walks by time, cut and deficit up to J are a finite system.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::system::{Edge, Node, System};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Cost;
use crate::method::forecast::plan_within;
use crate::model::{Ending, Holes, Move, Task, size};
use crate::plan::Planner;
use crate::solver::Solver;
use crate::states::{Diagram, Numbering, Strip};
use crate::transfer::{Basis, Fold};

const HELP: &str = "a smaller width";

/// A set of deficits, as bits.
type Deficits = u128;

/// In place of a number of pieces.
const UNREACHED: i32 = i32::MIN;

/// The plan for a system.
pub(super) struct Packings {
    strip: Strip,
    states: Arc<Diagram>,
    cyclic: bool,
    /// By their row, counted from 1.
    holes: BTreeMap<BigUint, Holes>,
    fewer: u32,
    /// A forecast. The work is held against the limits again as it goes on.
    pub cost: Cost,
}

/// Ways to fill a row that have the same two cuts and as many pieces.
struct Way {
    from: u32,
    edge: Edge,
    pieces: i32,
}

/// A cut that walks start from, and how many such it stands for. Each has a copy of all cuts as its *places*.
type Start = Edge;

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
    /// The task's height is ignored, but for whether it wraps. Its width must be at least 1.
    pub fn plan(planner: &Planner, task: &Task, fewer: &BigUint, what: &str) -> Result<Self> {
        let fewer = fewer.to_u32().filter(|&fewer| fewer < Deficits::BITS).ok_or_else(|| {
            Error::Limit(format!("{what} is out of reach. What would help: max-J with J below {}", Deficits::BITS))
        })?;
        let (width, cyclic) = (task.width.size(), task.height.wrapped);
        let last_hole = task.holes.iter().map(|(_, row)| size(row)).fold(0.0, f64::max);
        let forecast = |cuts: f64| {
            // A cut has about the square root of all as followers, and the most settle within a few widths.
            let (ways, times) = (cuts.powf(1.5), last_hole + width + 4.0);
            let starts = if cyclic { (cuts / width).max(1.0) } else { 1.0 };
            Cost {
                seconds: ways * (width * rates::CUT_COLUMN / 4.0 + 4.0 * times * starts * rates::MAX_PLUS_WAY),
                bytes: ways * size_of::<Way>() as f64 + times * starts * cuts * Time::PLACE_BYTES,
            }
        };
        let planned = plan_within(task, planner.resources(), forecast, |budget| {
            let strip = Strip::of(task)?;
            Ok((strip.states(false, budget)?, strip))
        });
        let (states, strip) = planned.map_err(|unfit| planner.unplanned(what, unfit, HELP))?;
        let first_row = strip.ways_from_empty_cut(&states) * width * rates::CUT_COLUMN / 4.0;
        let cost = forecast(states.size()) + Cost { seconds: first_row, bytes: 0.0 };
        Ok(Self { cost, strip, states, cyclic, holes: task.holes_by_row(), fewer })
    }

    /// Its terms at the multiples of `step` are the counts at those heights, with the holes that they reach. On a
    /// torus they are traces, which are counts from height 2 on. Every node lies on a walk from a start to an end.
    pub fn system(&self, solver: &Solver, step: &BigUint, what: &str) -> Result<System> {
        solver.planner.admit(what, self.cost, HELP)?;
        solver.within(self.cost, |context| {
            let mut meter = Meter { planner: &solver.planner, what, spent: Cost::default(), context };
            let mut unrolled = Unrolled::new(self, &mut meter)?;
            unrolled.find_the_most(&mut meter)?;
            let period = unrolled.times.len() - unrolled.repeats_from;
            let stride = step.gcd(&period.into()).to_usize().expect("it divides the period");
            unrolled.find_useful_deficits(stride, &mut meter)?;
            let system = unrolled.system(stride, &mut meter)?;
            let pass = Cost { seconds: system.edge_count() * rates::SPARSE_EDGE, bytes: 0.0 };
            system.merged(&mut || meter.spend(pass))
        })
    }
}

/// Holds work whose size only shows as it goes on against the limits.
struct Meter<'a> {
    planner: &'a Planner,
    what: &'a str,
    spent: Cost,
    context: Context<'a>,
}

impl Meter<'_> {
    /// Asking costs as much as a small step, so it waits until the time or the memory has grown by this factor.
    const GROWTH: f64 = 1.1;

    fn spend(&mut self, cost: Cost) -> Result<()> {
        let level = |cost: Cost| [cost.seconds, cost.bytes].map(|amount| amount.log(Self::GROWTH).floor());
        let before = level(self.spent);
        self.spent = self.spent + cost;
        if level(self.spent) != before {
            self.planner.admit(self.what, Cost { bytes: self.spent.bytes * Self::GROWTH, ..self.spent }, HELP)?;
        }
        self.context.share(0.0).done()
    }
}

impl Time {
    /// With the copy of `most` by which a repeat is found.
    const PLACE_BYTES: f64 = (3 * size_of::<i32>() + 2 * size_of::<Deficits>()) as f64;

    fn new(most: Vec<i32>) -> Self {
        Self { gain: 0, counted: vec![0; most.len()], useful: vec![0; most.len()], most }
    }
}

/// The rows of a strip, until they repeat.
struct Unrolled<'a> {
    plan: &'a Packings,
    cuts: usize,
    starts: Vec<Start>,
    /// The ways through a plain row, and through the row after each time that has holes. They go by their first cut.
    plain_ways: Vec<Way>,
    ways_at_holes: BTreeMap<usize, Vec<Way>>,
    times: Vec<Time>,
    /// This time follows the last.
    repeats_from: usize,
}

impl<'a> Unrolled<'a> {
    fn new(plan: &'a Packings, meter: &mut Meter) -> Result<Self> {
        let (strip, is_plain) = (&plan.strip, plan.holes.is_empty());
        let basis = Basis::new(strip, &plan.states, if is_plain && !plan.cyclic { Fold::Summed } else { Fold::None });
        let index = |cut| basis.cuts().binary_search(&cut).expect("it is one of the states") as u32;
        let starts = match (plan.cyclic, is_plain) {
            // The empty cut is the least.
            (false, _) => vec![Start { to: 0, ways: 1 }],
            (true, false) => (0..basis.len() as u32).map(|to| Start { to, ways: 1 }).collect(),
            (true, true) => strip
                .orbits(&plan.states)
                .into_iter()
                .map(|orbit| Start { to: index(orbit.cut), ways: orbit.size })
                .collect(),
        };
        let mut list = |holes: &Holes| -> Result<Vec<Way>> {
            let mut ways = Vec::new();
            for from in 0..basis.len() as u32 {
                let mut found: BTreeMap<(u32, i32), u64> = BTreeMap::new();
                basis.ways(from as usize, holes, &basis, &mut |to, moves| {
                    *found.entry((to as u32, Move::pieces_in(moves) as i32)).or_default() += 1;
                });
                let seconds = (found.values().sum::<u64>() * strip.width as u64) as f64 * rates::CUT_COLUMN / 4.0;
                meter.spend(Cost { seconds, bytes: (2 * found.len() * size_of::<Way>()) as f64 })?;
                ways.extend(found.into_iter().map(|((to, pieces), ways)| Way {
                    from,
                    edge: Edge { to, ways },
                    pieces,
                }));
            }
            Ok(ways)
        };
        let plain_ways = list(&Holes::default())?;
        let at_holes = |(row, holes): (&BigUint, &Holes)| Ok((row.to_usize().unwrap_or(usize::MAX) - 1, list(holes)?));
        let ways_at_holes = plan.holes.iter().map(at_holes).collect::<Result<_>>()?;
        Ok(Self { plan, cuts: basis.len(), starts, plain_ways, ways_at_holes, times: Vec::new(), repeats_from: 0 })
    }

    fn ways_after(&self, time: usize) -> &[Way] {
        self.ways_at_holes.get(&time).unwrap_or(&self.plain_ways)
    }

    fn time_after(&self, time: usize) -> usize {
        if time + 1 == self.times.len() { self.repeats_from } else { time + 1 }
    }

    /// The first place of each start.
    fn copies(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.starts.len() * self.cuts).step_by(self.cuts)
    }

    /// One pass over the ways of a row, for all starts.
    fn pass(&self) -> Cost {
        Cost { seconds: (self.starts.len() * self.plain_ways.len()) as f64 * rates::MAX_PLUS_WAY, bytes: 0.0 }
    }

    fn find_the_most(&mut self, meter: &mut Meter) -> Result<()> {
        let places = self.starts.len() * self.cuts;
        let first_plain_time = self.ways_at_holes.keys().next_back().map_or(0, |last| last + 1);
        let one_time = Cost { bytes: places as f64 * Time::PLACE_BYTES + 400.0, ..self.pass() };
        meter.spend(one_time)?;
        let (mut most, mut seen) = (vec![UNREACHED; places], Numbering::default());
        self.copies().zip(&self.starts).for_each(|(copy, start)| most[copy + start.to as usize] = 0);
        loop {
            let time = self.times.len();
            if time >= first_plain_time {
                self.repeats_from = first_plain_time + seen.number(most.clone()) as usize;
                if self.repeats_from < time {
                    return Ok(());
                }
            }
            meter.spend(one_time)?;
            let mut next = vec![UNREACHED; places];
            for copy in self.copies() {
                for way in self.ways_after(time).iter().filter(|way| most[copy + way.from as usize] != UNREACHED) {
                    let best = &mut next[copy + way.edge.to as usize];
                    *best = (*best).max(most[copy + way.from as usize] + way.pieces);
                }
            }
            // Empty rows from the empty cut always go on, so some place is reached.
            let gain = next.iter().copied().fold(UNREACHED, i32::max);
            next.iter_mut().filter(|pieces| **pieces != UNREACHED).for_each(|pieces| *pieces -= gain);
            self.times.push(Time { gain, ..Time::new(std::mem::replace(&mut most, next)) });
        }
    }

    /// What this way adds to a walk's deficit, if any walk takes it.
    fn loss(&self, time: usize, copy: usize, way: &Way) -> Option<u32> {
        let (now, next) = (&self.times[time], &self.times[self.time_after(time)]);
        let before = Some(now.most[copy + way.from as usize]).filter(|&pieces| pieces != UNREACHED)?;
        Some((next.most[copy + way.edge.to as usize] + now.gain - before - way.pieces) as u32)
    }

    /// Walks are only counted at the times that `stride` divides. It must divide the period.
    fn find_useful_deficits(&mut self, stride: usize, meter: &mut Meter) -> Result<()> {
        let ends: Vec<usize> = match self.plan.strip.ending() {
            _ if self.plan.cyclic => {
                self.copies().zip(&self.starts).map(|(copy, start)| copy + start.to as usize).collect()
            }
            Ending::Empty => vec![0],
            Ending::Any => (0..self.cuts).collect(),
        };
        for time in self.times.iter_mut().step_by(stride) {
            let most = ends.iter().map(|&end| time.most[end]).fold(UNREACHED, i32::max);
            for &end in ends.iter().filter(|&&end| time.most[end] != UNREACHED) {
                let deficit = self.plan.fewer.checked_sub(most.abs_diff(time.most[end]));
                time.counted[end] = deficit.map_or(0, |deficit| 1 << deficit);
            }
            time.useful.clone_from(&time.counted);
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for time in (self.repeats_from..self.times.len()).rev() {
                has_grown |= self.pass_back(time, meter)?;
            }
        }
        (0..self.repeats_from).rev().try_for_each(|time| self.pass_back(time, meter).map(drop))
    }

    /// Adds the deficits that lead to useful ones at the next time, and says whether any was new.
    fn pass_back(&mut self, time: usize, meter: &mut Meter) -> Result<bool> {
        meter.spend(self.pass())?;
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

    fn system(&self, stride: usize, meter: &mut Meter) -> Result<System> {
        /// With its name, and with its copies while nodes are merged.
        const NODE_BYTES: f64 = 400.0;
        const EDGE_BYTES: f64 = 5.0 * size_of::<Edge>() as f64;
        let has = |deficits: Deficits, deficit: u32| deficits.checked_shr(deficit).is_some_and(|rest| rest & 1 == 1);
        // A node is named by its time, place and deficit.
        let mut names: Numbering<(usize, usize, u32)> = Numbering::default();
        let edge_into = |names: &mut Numbering<_>, time: usize, copy: usize, deficit: u32, edge: Edge| {
            let place = copy + edge.to as usize;
            has(self.times[time].useful[place], deficit)
                .then(|| Edge { to: names.number((time, place, deficit)), ..edge })
        };
        let starts =
            self.copies().zip(&self.starts).filter_map(|(copy, &start)| edge_into(&mut names, 0, copy, 0, start));
        let mut system = System { starts: starts.collect(), nodes: Vec::new() };
        while let Some(&(time, place, deficit)) = names.items().get(system.nodes.len()) {
            let (cut, all_ways) = ((place % self.cuts) as u32, self.ways_after(time));
            let (copy, first) = (place - cut as usize, all_ways.partition_point(|way| way.from < cut));
            let ways = &all_ways[first..all_ways.partition_point(|way| way.from <= cut)];
            let edge = |way: &Way| {
                edge_into(&mut names, self.time_after(time), copy, deficit + self.loss(time, copy, way)?, way.edge)
            };
            let edges: Vec<_> = ways.iter().filter_map(edge).collect();
            let seconds = (ways.len() + 1) as f64 * rates::SPARSE_EDGE;
            meter.spend(Cost { seconds, bytes: NODE_BYTES + edges.len() as f64 * EDGE_BYTES })?;
            let is_end = has(self.times[time].counted[place], deficit);
            system.nodes.push(Node { edges, is_end, is_sampled: time.is_multiple_of(stride) });
        }
        Ok(system)
    }
}
