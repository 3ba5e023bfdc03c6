//! A board's runs of rows, and a bound on the order of a recurrence along each.

use std::sync::Arc;

use crate::methods::NoOffer;
use crate::methods::forecast::plan_within;
use crate::methods::sweep::{RowSequence, cost};
use crate::model::states::{Diagram, Strip};
use crate::model::{Instance, Segment};
use crate::runtime::{Budget, Meter, Resources, TooLarge, Work, work};

/// No machine could find a recurrence of a higher order.
pub(super) const MOST_ORDER: f64 = 1e9;

pub(super) struct RowRuns {
    /// The board's rows. At least one segment is a run.
    pub segments: Vec<Segment>,
    /// The same segments as the sweep takes them, each once.
    pub row_sequence: RowSequence,
    /// For each segment that is a run, its states.
    pub spaces: Vec<Option<Space>>,
}

/// The states of the smallest matrix that gives the same counts along a run. Hand-picked states may be
/// faster to sweep, and still be more than the derived ones.
pub(super) struct Space {
    strip: Strip,
    states: Arc<Diagram>,
    walks: Walks,
}

/// Which walks through the matrix are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Walks {
    /// From any vector to any other.
    Any,
    /// From or to a vector that the symmetries keep. They only need the folded matrix.
    Symmetric,
    /// From each state back to itself: a trace. The trace of no rows is the number of states, which depends on how they
    /// were chosen. That may raise the order by 1.
    Closed,
}

impl RowRuns {
    pub fn plan(instance: &Instance, resources: Resources, meter: &Meter) -> Result<Self, NoOffer> {
        Self::plan_rows(instance, segments_with_a_run, resources, meter)
    }

    /// The same for other rows than the instance's own. Planning may also call `rows` with a narrower instance. At
    /// least one of its segments must be a run.
    pub fn plan_rows(
        instance: &Instance,
        rows: impl Fn(&Instance) -> Vec<Segment>,
        resources: Resources,
        meter: &Meter,
    ) -> Result<Self, NoOffer> {
        let width = instance.width.size();
        let least = |states: f64| cost::least(states, width, states / (2.0 * width), resources);
        plan_within(instance, resources, meter, least, |instance, budget| {
            Strip::of(instance)?;
            Self::new(instance, rows(instance), budget)
        })
    }

    /// The runs of a board that is no wider than one that has been planned, and no harder.
    pub fn unmetered(instance: &Instance) -> Self {
        Self::new(instance, segments_with_a_run(instance), &Budget::unlimited()).expect("the budget has no limit")
    }

    /// The runs of these segments, in place of the instance's own rows.
    pub fn new(instance: &Instance, segments: Vec<Segment>, budget: &Budget) -> Result<Self, TooLarge> {
        let row_sequence = RowSequence::with_flexible_runs(instance, &segments, budget)?;
        let mut spaces = Space::along(&row_sequence, &segments, budget)?;
        if instance.model.facts.hand_picked().is_some() {
            let derived = &Instance { model: instance.model.derived(), ..instance.clone() };
            let others = Space::of_derived(derived, &segments, budget)?;
            for (space, other) in spaces.iter_mut().flatten().zip(others.into_iter().flatten()) {
                if other.order_estimate() < space.order_estimate() {
                    *space = other;
                }
            }
        }
        Ok(Self { segments, row_sequence, spaces })
    }

    /// The index of the run with the most rows.
    pub fn longest(&self) -> usize {
        let runs = (0..self.segments.len()).filter(|&index| self.segments[index].is_run());
        runs.max_by_key(|&index| self.segments[index].rows()).expect("there is a run")
    }
}

/// The instance's rows, with an empty run below them if they have none. A torus is rolled until its first row has a
/// hole, so that the seam cuts no run in two.
fn segments_with_a_run(instance: &Instance) -> Vec<Segment> {
    let mut segments = instance.segments();
    if instance.height.wrapped && segments.len() > 1 && segments[0].is_plain() {
        let top = segments.remove(0);
        match segments.last_mut() {
            Some(bottom) if bottom.is_plain() => bottom.times += top.times,
            _ => segments.push(top),
        }
    }
    if !segments.iter().any(Segment::is_run) {
        segments.push(Segment::plain(0u32.into()));
    }
    segments
}

impl Space {
    /// The space of each of the row sequence's segments that is a run.
    fn along(row_sequence: &RowSequence, segments: &[Segment], budget: &Budget) -> Result<Vec<Option<Self>>, TooLarge> {
        if !row_sequence.has_holes {
            return Ok(vec![Some(Self::plain(row_sequence.strip.clone(), row_sequence.cyclic, budget)?)]);
        }
        let space = |index: usize| {
            let walks = if row_sequence.cyclic { Walks::Closed } else { Walks::Any };
            let unfolded =
                Self { strip: row_sequence.strip.clone(), states: row_sequence.states_above(index).clone(), walks };
            let is_at_an_end = index == 0 || index + 1 == segments.len();
            if row_sequence.cyclic || !is_at_an_end || !segments[index].is_plain() {
                return Ok(unfolded);
            }
            // The symmetries keep the plain board's states, but holes may lead to others.
            let folded = Self::plain(row_sequence.strip.clone(), false, budget)?;
            let serves =
                folded.order_estimate() < unfolded.order_estimate() && folded.states.includes(&unfolded.states);
            Ok(if serves { folded } else { unfolded })
        };
        (0..segments.len()).map(|index| segments[index].is_run().then(|| space(index)).transpose()).collect()
    }

    /// The same for an instance that is not going to be swept. Without holes, it needs no row sequence.
    fn of_derived(instance: &Instance, segments: &[Segment], budget: &Budget) -> Result<Vec<Option<Self>>, TooLarge> {
        if segments.iter().all(Segment::is_plain) {
            return Ok(vec![Some(Self::plain(Strip::of(instance)?, instance.height.wrapped, budget)?)]);
        }
        Self::along(&RowSequence::with_flexible_runs(instance, segments, budget)?, segments, budget)
    }

    fn plain(strip: Strip, cyclic: bool, budget: &Budget) -> Result<Self, TooLarge> {
        let walks = if cyclic { Walks::Closed } else { Walks::Symmetric };
        Ok(Self { states: strip.states(cyclic, budget)?, strip, walks })
    }

    /// A proven bound on the order, which is at least 1. The degree of a matrix's minimal polynomial is at most the
    /// matrix's size.
    pub fn order_bound(&self) -> usize {
        match self.walks {
            Walks::Symmetric => self.strip.count_orbits(&self.states).max(1),
            Walks::Any | Walks::Closed => self.order_estimate() as usize,
        }
    }

    /// The work that [`Self::order_bound`] takes.
    pub fn listing_work(&self) -> Work {
        if self.walks == Walks::Symmetric { self.states.size() * work::LISTED_STATE } else { Work::NONE }
    }

    /// About [`Self::order_bound`], without listing any states.
    pub fn order_estimate(&self) -> f64 {
        match self.walks {
            Walks::Any => self.unfolded_order(),
            Walks::Symmetric => self.strip.orbit_estimate(self.states.size()).max(1.0),
            Walks::Closed => self.states.size() + 1.0,
        }
    }

    /// The bound for a vector without symmetry.
    pub fn unfolded_order(&self) -> f64 {
        self.states.size().max(1.0)
    }
}
