//! The strip whose fullest arrangements are counted, and what building their system is likely to cost.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Spend;
use super::rows::{CountedEdge, RowEdges};
use super::system::System;
use super::unrolled::{Deficits, Unrolled};
use crate::model::states::{Diagram, Strip};
use crate::model::{EndlessRows, Instance};
use crate::runtime::{Budget, Cost, TooLarge, work};

/// The strip and the rows that a system is built from.
#[derive(Clone)]
pub(crate) struct Packings {
    strip: Strip,
    states: Arc<Diagram>,
    cyclic: bool,
    rows: EndlessRows,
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
        // Each state is followed by about the square root of all the states.
        let ways = states.powf(1.5);
        // The layers start to repeat about one width below the last hole.
        let layers = last_hole + width + 4.0;
        let starts = if instance.height.wrapped { (states / width).max(1.0) } else { 1.0 };
        Cost {
            work: ways * (width * work::SEARCHED_CELL / 4.0 + 16.0 * layers * starts * work::WORD_PRODUCT),
            bytes: ways * size_of::<CountedEdge>() as f64 + layers * starts * states * Unrolled::PLACE_BYTES,
        }
    }

    /// The same once the states are known.
    pub fn cost(&self, instance: &Instance) -> Cost {
        Self::forecast(instance, self.states()) + self.first_row()
    }

    /// The cost of listing the ways from the empty state. They may be very many, however few states there are.
    pub(super) fn first_row(&self) -> Cost {
        Cost::from(self.strip.ways_from_empty_state(&self.states) * self.strip.width as f64 * work::SEARCHED_CELL / 4.0)
    }

    pub(super) fn unrolled<E>(&self, spend: Spend<E>) -> Result<Unrolled, E> {
        let edges = RowEdges::list(&self.strip, &self.states, &self.rows, self.cyclic, spend)?;
        Unrolled::new(edges, spend)
    }

    /// The system for this many pieces `fewer` than the most. Its terms at the multiples of `step` are the counts at
    /// those heights, with the holes that they reach. On a torus they are traces, which are counts from height 2 on.
    /// Every node lies on a walk from a start to an end.
    pub fn system<E>(&self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<System, E> {
        self.unrolled(spend)?.merged_system(fewer, step, spend)
    }

    /// A bound on the order of the recurrence of those terms, whatever the pieces weigh. Weights only change what each
    /// edge counts for, so the nodes before merging bound it.
    pub fn weighted_order_bound<E>(&self, fewer: u32, step: &BigUint, spend: Spend<E>) -> Result<usize, E> {
        Ok(self.unrolled(spend)?.unmerged_system(fewer, step, spend)?.order_bound())
    }
}
