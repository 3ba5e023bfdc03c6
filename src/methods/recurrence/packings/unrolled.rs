//! Builds a finite graph whose walks are the arrangements of the most pieces, or of J fewer, at every height.
//!
//! The transfer matrix does not give a recurrence for these counts, since the highest term of a sum of polynomials is
//! not linear in them. The graph does, and it comes in three steps.
//!
//! 1. *Layer* t lists, for each state, the most pieces with which t rows can reach it. The greatest of those numbers is
//!    subtracted from all. A layer follows from the layer before it and from one row. So once a layer comes again, at
//!    the same row of the repeating block, the layers repeat for ever. That must happen, because the numbers are
//!    bounded: a few empty rows lead from any state to the empty state, and a few more rows from there to any other.
//! 2. A walk's *deficit* is how many pieces it lacks of the most for its state and layer. No row lowers a deficit, so a
//!    walk with a deficit above J is never counted. A pass from the last layer to the first finds the *useful*
//!    deficits: those with which a walk can still end exactly J pieces below the most that fit.
//! 3. The graph has a node for each layer, state and useful deficit that a walk reaches.
//!
//! On a torus, read *place* for state: see [`RowEdges`].
//!
//! With L layers, P places and E edges in a row over all places, each pass takes time L·E. The graph has at most
//! L·P·(J + 1) nodes, and usually far fewer.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::Spend;
use super::rows::{CountedEdge, RowEdges};
use super::system::{MultiEdge, System, Vertex};
use crate::model::Numbering;
use crate::runtime::{Cost, work};

/// A set of deficits, with one bit for each.
pub(super) type Deficits = u128;

/// Stands for the number of pieces at a place that no walk reaches.
const UNREACHED: i32 = i32::MIN;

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

/// What is known of each place after some number of rows.
struct PackingLayer {
    /// The most pieces with which each place is reached, less the most at any place.
    most: Vec<i32>,
    /// How much the next row adds to the most at any place.
    gain: i32,
    /// For each place, the deficits with which a walk is counted if it ends there.
    counted: Vec<Deficits>,
    /// For each place, the deficits with which a walk is counted there or can go on to be counted later.
    useful: Vec<Deficits>,
}

impl PackingLayer {
    fn new(most: Vec<i32>, gain: i32) -> Self {
        Self { gain, counted: vec![0; most.len()], useful: vec![0; most.len()], most }
    }

    fn most_at(&self, places: &[usize]) -> i32 {
        places.iter().map(|&place| self.most[place]).fold(UNREACHED, i32::max)
    }
}

/// The layers of a strip, until they repeat. Row t leads from layer t to the next.
pub(super) struct Unrolled {
    edges: RowEdges,
    layers: Vec<PackingLayer>,
    /// The layer that follows the last.
    repeats_from: usize,
}

impl Unrolled {
    /// The memory for one place of one layer, including the copy of `most` by which a repeat is found.
    pub const PLACE_BYTES: f64 = (3 * size_of::<i32>() + 2 * size_of::<Deficits>()) as f64;

    /// Step 1: finds the layers.
    pub fn new<E>(edges: RowEdges, spend: Spend<E>) -> Result<Self, E> {
        let one_layer = Cost { bytes: edges.places() as f64 * Self::PLACE_BYTES + 400.0, ..edges.pass_cost() };
        spend(one_layer)?;
        let mut most = vec![UNREACHED; edges.places()];
        edges.copies().zip(&edges.starts).for_each(|(copy, start)| most[copy + start.to as usize] = 0);
        let mut layers = Vec::new();
        let mut seen = Numbering::default();
        loop {
            let row = layers.len();
            if let Some(in_block) = edges.row_in_block(row) {
                let first_seen = edges.head_rows + seen.number((in_block, most.clone())) as usize;
                if first_seen < row {
                    return Ok(Self { edges, layers, repeats_from: first_seen });
                }
            }
            spend(one_layer)?;
            let mut next = vec![UNREACHED; edges.places()];
            for copy in edges.copies() {
                for way in edges.of(row).iter().filter(|way| most[copy + way.from as usize] != UNREACHED) {
                    let best = &mut next[copy + way.edge.to as usize];
                    *best = (*best).max(most[copy + way.from as usize] + way.pieces);
                }
            }
            // Empty rows from the empty state always go on, so some place is reached.
            let gain = next.iter().copied().fold(UNREACHED, i32::max);
            next.iter_mut().filter(|pieces| **pieces != UNREACHED).for_each(|pieces| *pieces -= gain);
            layers.push(PackingLayer::new(most, gain));
            most = next;
        }
    }

    fn period(&self) -> usize {
        self.layers.len() - self.repeats_from
    }

    fn layer_after(&self, layer: usize) -> usize {
        if layer + 1 == self.layers.len() { self.repeats_from } else { layer + 1 }
    }

    pub fn most_pieces(&self) -> MostPieces {
        let mut first = Vec::new();
        let mut most_at_any_place = 0;
        for layer in &self.layers {
            first.push(most_at_any_place + i64::from(layer.most_at(&self.edges.ends)));
            most_at_any_place += i64::from(layer.gain);
        }
        let gain_per_period = self.layers[self.repeats_from..].iter().map(|layer| i64::from(layer.gain)).sum();
        MostPieces { first, period: self.period(), gain_per_period }
    }

    /// The graph for this many pieces `fewer` than the most, at the heights that `step` divides.
    pub fn unmerged_system<E>(&mut self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<System, E> {
        // Those heights fall on the layers that this divides.
        let stride = step.gcd(&self.period().into()).to_usize().expect("it divides the period");
        self.find_useful_deficits(fewer, stride, spend)?;
        self.system(stride, spend)
    }

    /// The same with equivalent nodes merged.
    pub fn merged_system<E>(&mut self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<System, E> {
        let system = self.unmerged_system(fewer, step, spend)?;
        let pass = Cost::from(system.edge_count() * 3.0 * work::STEP);
        system.merged(&mut || spend(pass))
    }

    /// What this way out of a layer adds to a walk's deficit, if any walk takes it.
    fn loss(&self, layer: usize, copy: usize, way: &CountedEdge) -> Option<u32> {
        let (now, next) = (&self.layers[layer], &self.layers[self.layer_after(layer)]);
        let before = Some(now.most[copy + way.from as usize]).filter(|&pieces| pieces != UNREACHED)?;
        Some((next.most[copy + way.edge.to as usize] + now.gain - before - way.pieces) as u32)
    }

    /// Step 2. Walks are only counted at the layers that `stride` divides. It must divide the period.
    fn find_useful_deficits<E>(&mut self, fewer: u32, stride: usize, spend: Spend<E>) -> Result<(), E> {
        let ends = &self.edges.ends;
        for layer in &mut self.layers {
            layer.counted.fill(0);
            layer.useful.fill(0);
        }
        for layer in self.layers.iter_mut().step_by(stride) {
            let most = layer.most_at(ends);
            for &end in ends.iter().filter(|&&end| layer.most[end] != UNREACHED) {
                let deficit = fewer.checked_sub(most.abs_diff(layer.most[end]));
                layer.counted[end] = deficit.map_or(0, |deficit| 1 << deficit);
            }
            layer.useful.clone_from(&layer.counted);
        }
        // The layers of the period form a cycle, so go round it until nothing changes.
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for layer in (self.repeats_from..self.layers.len()).rev() {
                has_grown |= self.pass_back(layer, spend)?;
            }
        }
        (0..self.repeats_from).rev().try_for_each(|layer| self.pass_back(layer, spend).map(drop))
    }

    /// Adds the deficits that lead to useful ones in the next layer, and says whether any was new.
    fn pass_back<E>(&mut self, layer: usize, spend: Spend<E>) -> Result<bool, E> {
        spend(self.edges.pass_cost())?;
        let mut useful = self.layers[layer].useful.clone();
        let later = &self.layers[self.layer_after(layer)].useful;
        for copy in self.edges.copies() {
            for way in self.edges.of(layer).iter().filter(|way| later[copy + way.edge.to as usize] != 0) {
                let earlier =
                    self.loss(layer, copy, way).and_then(|loss| later[copy + way.edge.to as usize].checked_shr(loss));
                useful[copy + way.from as usize] |= earlier.unwrap_or(0);
            }
        }
        let has_grown = useful != self.layers[layer].useful;
        self.layers[layer].useful = useful;
        Ok(has_grown)
    }

    /// Step 3: a breadth-first search from the starts.
    fn system<E>(&self, stride: usize, spend: Spend<E>) -> Result<System, E> {
        /// The memory of a node, including its name and the copies that merging makes.
        const NODE_BYTES: f64 = 400.0;
        const EDGE_BYTES: f64 = 5.0 * size_of::<MultiEdge>() as f64;
        let has = |deficits: Deficits, deficit: u32| deficits.checked_shr(deficit).is_some_and(|rest| rest & 1 == 1);
        // A node is named by its layer, place and deficit.
        let mut names: Numbering<(usize, usize, u32)> = Numbering::default();
        let edge_into = |names: &mut Numbering<_>, layer: usize, copy: usize, deficit: u32, edge: MultiEdge| {
            let place = copy + edge.to as usize;
            has(self.layers[layer].useful[place], deficit)
                .then(|| MultiEdge { to: names.number((layer, place, deficit)), ..edge })
        };
        let starts = self.edges.copies().zip(&self.edges.starts);
        let starts = starts.filter_map(|(copy, &start)| edge_into(&mut names, 0, copy, 0, start));
        let mut system = System { starts: starts.collect(), nodes: Vec::new() };
        while let Some(&(layer, place, deficit)) = names.items().get_index(system.nodes.len()) {
            let state = place % self.edges.states;
            let copy = place - state;
            let ways = self.edges.leaving(layer, state as u32);
            let edge = |way: &CountedEdge| {
                edge_into(&mut names, self.layer_after(layer), copy, deficit + self.loss(layer, copy, way)?, way.edge)
            };
            let edges: Vec<_> = ways.iter().filter_map(edge).collect();
            let work = (ways.len() + 1) as f64 * 3.0 * work::STEP;
            spend(Cost { work, bytes: NODE_BYTES + edges.len() as f64 * EDGE_BYTES })?;
            let is_end = has(self.layers[layer].counted[place], deficit);
            system.nodes.push(Vertex { edges, is_end, is_sampled: layer.is_multiple_of(stride) });
        }
        Ok(system)
    }
}
