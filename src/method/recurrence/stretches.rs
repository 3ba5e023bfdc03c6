//! A board as stretches of plain rows between its holes, and a bound on the order of a recurrence along each.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::machine::rates;
use crate::method::forecast::plan_within;
use crate::method::{Resources, Unfit};
use crate::model::Task;
use crate::states::{Budget, Diagram, Strip, TooLarge};
use crate::sweep::{Course, cost};

/// No recurrence of a higher order could be found.
pub(super) const MOST_ORDER: f64 = 1e9;

pub(super) struct Stretches {
    /// The task's own, but on a torus they are shifted, so that the seam cuts no stretch in two.
    pub holes: Arc<[(BigUint, BigUint)]>,
    pub course: Course,
    /// These two have an item for each stretch.
    pub lengths: Vec<BigUint>,
    pub spaces: Vec<Space>,
}

/// The states of the smallest matrix that gives the same counts along a stretch. Hand-picked states may be
/// faster to sweep, and still be more than the derived ones.
pub(super) struct Space {
    strip: Strip,
    states: Arc<Diagram>,
    walks: Walks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Walks {
    /// From any vector to any other.
    Any,
    /// From or to a vector that the symmetries keep. They only need the folded matrix.
    Symmetric,
    /// A trace. That of no rows depends on the states, and may take one more term.
    Closed,
}

impl Stretches {
    pub fn plan(task: &Task, resources: Resources) -> Result<Self, Unfit> {
        let width = task.width.size();
        let least = |cuts: f64| cost::least(cuts, width, cuts / (2.0 * width), resources);
        plan_within(task, resources, least, |budget| Self::new(task, budget))
    }

    fn new(task: &Task, budget: &Budget) -> Result<Self, TooLarge> {
        let task = &with_holes_at_the_seam(task);
        let (course, lengths) = Course::stretched(task, budget)?;
        let mut spaces = Space::along(&course, task, budget)?;
        if task.puzzle.facts.hand_picked().is_some() {
            let derived = &Task { puzzle: task.puzzle.derived(), ..task.clone() };
            for (space, other) in spaces.iter_mut().zip(Space::of_derived(derived, budget)?) {
                if other.order_estimate() < space.order_estimate() {
                    *space = other;
                }
            }
        }
        Ok(Self { holes: task.holes.clone(), course, lengths, spaces })
    }

    pub fn longest(&self) -> usize {
        (0..self.lengths.len()).max_by_key(|&stretch| &self.lengths[stretch]).expect("there is a stretch")
    }
}

/// The same count. A torus is rolled until its first row has a hole.
fn with_holes_at_the_seam(task: &Task) -> Task {
    match task.holes.iter().map(|(_, row)| row).min().filter(|_| task.height.wrapped) {
        Some(first) => {
            let holes = task.holes.iter().map(|(column, row)| (column.clone(), row + 1u32 - first)).collect();
            Task { holes, ..task.clone() }
        }
        None => task.clone(),
    }
}

impl Space {
    /// One for each stretch of the course.
    fn along(course: &Course, task: &Task, budget: &Budget) -> Result<Vec<Self>, TooLarge> {
        if task.holes.is_empty() {
            return Ok(vec![Self::plain(course.strip.clone(), course.cyclic, budget)?]);
        }
        let space = |(states, is_at_an_end): (Arc<Diagram>, bool)| {
            let walks = if course.cyclic { Walks::Closed } else { Walks::Any };
            let unfolded = Self { strip: course.strip.clone(), states, walks };
            if course.cyclic || !is_at_an_end {
                return Ok(unfolded);
            }
            // The symmetries keep the plain board's states, but holes may lead to others.
            let folded = Self::plain(course.strip.clone(), false, budget)?;
            let serves =
                folded.order_estimate() < unfolded.order_estimate() && folded.states.includes(&unfolded.states);
            Ok(if serves { folded } else { unfolded })
        };
        course.stretch_cuts().into_iter().zip(course.stretches_at_an_end()).map(space).collect()
    }

    /// The same for a task that is not going to be swept. Without holes, it needs no course.
    fn of_derived(task: &Task, budget: &Budget) -> Result<Vec<Self>, TooLarge> {
        if task.holes.is_empty() {
            return Ok(vec![Self::plain(Strip::of(task)?, task.height.wrapped, budget)?]);
        }
        Self::along(&Course::stretched(task, budget)?.0, task, budget)
    }

    fn plain(strip: Strip, cyclic: bool, budget: &Budget) -> Result<Self, TooLarge> {
        let walks = if cyclic { Walks::Closed } else { Walks::Symmetric };
        Ok(Self { states: strip.states(cyclic, budget)?, strip, walks })
    }

    /// A matrix's minimal polynomial has at most its size as degree. It is at least 1.
    pub fn order_bound(&self) -> usize {
        match self.walks {
            Walks::Symmetric => self.strip.count_orbits(&self.states).max(1),
            Walks::Any | Walks::Closed => self.order_estimate() as usize,
        }
    }

    /// The time that [`Self::order_bound`] takes.
    pub fn listing_seconds(&self) -> f64 {
        if self.walks == Walks::Symmetric { self.states.size() * rates::LISTED_CUT } else { 0.0 }
    }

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
