//! `sweep`: the offer of `sweep/`. It picks the kind of number that a vector holds.

mod residues;

pub(super) use residues::SweepResidues;

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;

use super::forecast::plan_within;
use super::{Cost, Job, Offer, Resources, Unfit};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::Isa;
use crate::model::{Grade, Tally, Task};
use crate::modular::{self, Modular, Supply};
use crate::sweep::{Course, Heights, Walk, cost, degrees, planes};

pub(super) fn offer(task: &Task, resources: Resources) -> Offer {
    let height = task.height.length.to_u64().ok_or(Unfit::OutOfReach)?;
    Ok(Box::new(Sweep::new(task, Heights::only(height), resources)?))
}

/// The course for these heights, in place of the task's own.
pub(crate) fn course(task: &Task, heights: Heights, resources: Resources) -> Result<Course, Unfit> {
    if heights.first.saturating_add(heights.step.saturating_mul(heights.count)) > Course::MAX_HEIGHT {
        return Err(Unfit::OutOfReach);
    }
    let least = |cuts: f64| {
        let starts = if task.height.wrapped { (cuts / (2.0 * task.width.size())).max(1.0) } else { 1.0 };
        cost::least(cuts, task.width.size(), heights.last() as f64, resources).times(starts)
    };
    plan_within(task, resources, least, |budget| Course::new(task, task.grade != Grade::Total, heights, budget))
}

pub(crate) struct Sweep {
    task: Task,
    course: Course,
    numbers: Numbers,
    isa: Isa,
    cost: Cost,
}

enum Numbers {
    Planes(Walk),
    /// Planes for each number of pieces, up to the last of these.
    Degrees(RangeInclusive<usize>),
    Residues(Box<SweepResidues>),
}

impl Sweep {
    /// One pass for all the heights, in place of the task's own.
    pub fn new(task: &Task, heights: Heights, resources: Resources) -> Result<Self, Unfit> {
        let course = course(task, heights, resources)?;
        let task = task.with_height(heights.last().into());
        let bits = residues::bits_at_any_height(&task, heights);
        let kept = |counts: f64| Cost { seconds: 0.0, bytes: heights.count as f64 * counts * (bits / 4.0 + 64.0) };

        let mut options = Vec::new();
        for job in SweepResidues::all(&task, &course, bits, resources) {
            let cost = modular::cost(&job, resources.threads);
            options.push((Numbers::Residues(Box::new(job)), cost));
        }
        if let (Grade::Coefficients { low, high }, true) = (task.grade, degrees::serves(&course)) {
            let cost = cost::of_degrees(&task, &course, high, resources);
            options.extend(
                cost.map(|cost| (Numbers::Degrees(low as usize..=high as usize), cost + kept(high as f64 + 1.0))),
            );
        }
        if task.grade == Grade::Total && !course.cyclic {
            let may_meet = course.shortest_walk() == Walk::Downward && heights.count == 1;
            for walk in [course.shortest_walk()].into_iter().chain(may_meet.then_some(Walk::Meeting)) {
                let cost = cost::of_planes(&task, &course, walk, resources);
                options.extend(cost.map(|cost| (Numbers::Planes(walk), cost + kept(1.0))));
            }
        }
        let (numbers, cost) = resources.best(options, |option| option.1).ok_or(Unfit::OutOfReach)?;
        Ok(Self { task, course, numbers, isa: resources.isa, cost })
    }

    /// The answer for each height.
    pub fn tallies(&self, context: Context) -> Result<Vec<Tally>> {
        let tallies = match &self.numbers {
            Numbers::Planes(walk) => {
                planes::counts(&self.course, *walk, self.isa, context)?.into_iter().map(Tally::total).collect()
            }
            Numbers::Degrees(wanted) => {
                let by_height = degrees::counts(&self.course, *wanted.end(), self.isa, context)?.into_iter();
                by_height
                    .map(|mut counts| {
                        Tally::starting_at(*wanted.start(), counts.drain(*wanted.start()..).map(Into::into).collect())
                    })
                    .collect()
            }
            Numbers::Residues(job) => modular::run(&**job, self.isa, context)?
                .into_iter()
                .map(|answer| answer.into_tally())
                .collect::<Vec<_>>(),
        };
        Ok(tallies.into_iter().map(|tally: Tally| tally.reduced(self.task.modulus.as_ref())).collect())
    }
}

impl Job for Sweep {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        let (walk, numbers) = match &self.numbers {
            Numbers::Planes(walk) => (*walk, "exactly, with one array for each digit in a large base".into()),
            Numbers::Degrees(_) => {
                return "carry exact counts from row to row, one for each possible row and number of pieces so far"
                    .into();
            }
            Numbers::Residues(job) => (
                self.course.shortest_walk(),
                match job.supply() {
                    Supply::Only(_) => "modulo the modulus".into(),
                    Supply::Primes { bits, .. } => {
                        format!("modulo several {bits}-bit primes, whose remainders give the exact count")
                    }
                },
            ),
        };
        let extent = match walk {
            Walk::Downward => "down the whole board",
            Walk::Meeting => "from both ends to the middle of the board",
            Walk::Halved => "up to the middle of the board",
        };
        format!("carry one count for each possible row from row to row, {extent}, {numbers}")
    }

    fn states(&self) -> Option<f64> {
        Some(self.course.states())
    }

    fn passes_through_exact(&self) -> bool {
        !matches!(&self.numbers, Numbers::Residues(job) if matches!(job.supply(), Supply::Only(_)))
    }

    fn run(&self, context: Context) -> Result<Tally> {
        Ok(self.tallies(context)?.swap_remove(0))
    }
}
