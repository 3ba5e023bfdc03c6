//! The jobs whose work can be split into parts, by the names that work folders know them by.

use std::fmt;

use super::Resources;
use super::sweep::SweepResidues;
use crate::dimers::{self, ByPrimes, Kasteleyn, Particles};
use crate::model::Task;
use crate::modular::{self, Modular};
use crate::problem::Method;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Splittable {
    Modes,
    Kasteleyn,
    Particles,
    Sweep,
}

impl Splittable {
    pub const ALL: [Self; 4] = [Self::Modes, Self::Kasteleyn, Self::Particles, Self::Sweep];

    pub fn method(self) -> Method {
        match self {
            Self::Modes | Self::Kasteleyn | Self::Particles => Method::Determinant,
            Self::Sweep => Method::Sweep,
        }
    }

    /// The job for a task with no side of 0, if it applies. What its residues are does not depend
    /// on the resources.
    pub fn job(self, task: &Task, resources: Resources) -> Option<Box<dyn Modular>> {
        let task = &task.upright();
        let has_holes = !task.holes.is_empty();
        Some(match self {
            Self::Modes if dimers::applies(task) && !has_holes => Box::new(ByPrimes::new(task, resources)?),
            Self::Kasteleyn if dimers::applies(task) && has_holes => Box::new(Kasteleyn::new(task, resources)?),
            Self::Particles if dimers::applies(task) && has_holes => {
                let directions = [task, &task.transposed()].map(|task| Particles::exact(task, resources));
                Box::new(resources.best(directions.into_iter().flatten(), |job| modular::cost(job, resources.threads))?)
            }
            Self::Sweep => Box::new(SweepResidues::splittable(task, resources)?),
            _ => return None,
        })
    }
}

impl fmt::Display for Splittable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Modes => "modes",
            Self::Kasteleyn => "kasteleyn",
            Self::Particles => "particles",
            Self::Sweep => "sweep",
        })
    }
}
