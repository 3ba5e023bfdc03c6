//! The jobs whose work can be split into parts, by the names that work folders know them by.

use std::fmt;

use crate::methods::determinant::{self, ByPrimes, Kasteleyn, LatticePaths};
use crate::methods::modular::{self, ModularJob, Split};
use crate::methods::sweep::SweepResidues;
use crate::model::Instance;
use crate::problem::{Engine, Method};
use crate::runtime::{Meter, Resources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Splittable {
    Modes,
    Kasteleyn,
    Paths,
    Sweep,
}

impl Splittable {
    pub const ALL: [Self; 4] = [Self::Modes, Self::Kasteleyn, Self::Paths, Self::Sweep];

    pub fn method(self) -> Method {
        match self {
            Self::Modes | Self::Kasteleyn | Self::Paths => Method::Determinant,
            Self::Sweep => Method::Sweep,
        }
    }

    pub fn engine(self, split: &Split) -> Engine {
        match self {
            Self::Modes => Engine::ModesByPrimes,
            Self::Kasteleyn => Engine::Kasteleyn,
            Self::Paths => Engine::PathsByPrimes,
            Self::Sweep if split.has_spare() => Engine::SweepByPrimes,
            Self::Sweep => Engine::SweepInModulus,
        }
    }

    /// The job for an instance with no side of 0, if it applies. Its residues do not depend on the resources.
    pub fn job(self, instance: &Instance, resources: Resources, meter: &Meter) -> Option<Box<dyn ModularJob>> {
        let instance = &instance.upright();
        let has_holes = !instance.holes.is_empty();
        Some(match self {
            Self::Modes if determinant::applies(instance) && !has_holes => {
                Box::new(ByPrimes::new(instance, resources)?)
            }
            Self::Kasteleyn if determinant::applies(instance) && has_holes => {
                Box::new(Kasteleyn::new(instance, resources)?)
            }
            Self::Paths if determinant::applies(instance) && has_holes => {
                let directions =
                    [instance, &instance.transposed()].map(|instance| LatticePaths::exact(instance, resources));
                Box::new(resources.best(directions.into_iter().flatten(), |job| modular::cost(job, resources.threads))?)
            }
            Self::Sweep => Box::new(SweepResidues::splittable(instance, resources, meter)?),
            _ => return None,
        })
    }
}

/// Work folders store these names, so they must never change.
impl fmt::Display for Splittable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Modes => "modes",
            Self::Kasteleyn => "kasteleyn",
            Self::Paths => "particles",
            Self::Sweep => "sweep",
        })
    }
}
