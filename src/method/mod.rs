//! The ways to count. Each looks at a task and makes an offer: a job that knows its own cost.

mod cache;
mod determinant;
mod direct;
mod power;
pub(crate) mod recurrence;
pub(crate) mod series;
pub(crate) mod splittable;
pub(crate) mod sweep;
mod sweep_residues;

pub(crate) use crate::cost::{Cost, Resources};
pub(crate) use cache::Cache;

use crate::context::Context;
use crate::error::Result;
use crate::model::{Tally, Task};
use crate::problem::Method;

/// Every method, with the simpler first, which wins a tie.
pub(crate) const ALL: [Method; 6] =
    [Method::Sweep, Method::Power, Method::Determinant, Method::Recurrence, Method::Series, Method::ProfileDp];

/// The method's best offer for a task with no side of 0, in either direction across the board.
pub(crate) fn offer(method: Method, task: &Task, resources: Resources, cache: &Cache) -> Offer {
    let offer = |task: &Task| match method {
        Method::Auto | Method::Sweep => sweep::offer(task, resources),
        Method::Power => power::offer(task, resources),
        Method::Recurrence => recurrence::offer(task, resources, cache),
        Method::Determinant => determinant::offer(task, resources, cache),
        Method::Series => series::offer(task, resources, cache),
        Method::ProfileDp => direct::offer(task),
    };
    let upright = task.upright();
    // Only a wrapped side can make the longer one the better width.
    let turned = (task.width.wrapped != task.height.wrapped).then(|| offer(&upright.transposed()));
    best_offer(std::iter::once(offer(&upright)).chain(turned), resources)
}

pub(crate) fn best_offer(offers: impl Iterator<Item = Offer>, resources: Resources) -> Offer {
    resources.best_offer(offers, |job| job.cost())
}

impl Resources {
    /// The best among the offers or, if there is none, the most hopeful reason.
    pub fn best_offer<T>(
        self,
        offers: impl Iterator<Item = Result<T, Unfit>>,
        cost: impl Fn(&T) -> Cost,
    ) -> Result<T, Unfit> {
        let mut unfit = None;
        let priced = offers
            .filter_map(|offer| offer.map_err(|why| unfit = unfit.max(Some(why))).ok())
            .map(|job| (cost(&job), job));
        match self.best(priced, |(cost, _)| *cost) {
            Some((cost, job)) if cost.seconds.is_finite() && cost.bytes.is_finite() => Ok(job),
            Some(_) => Err(Unfit::OutOfReach),
            None => Err(unfit.unwrap_or(Unfit::OutOfReach)),
        }
    }
}

/// Why a method makes no offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unfit {
    /// It answers other questions; the text says which.
    Only(&'static str),
    /// It applies, but no machine could run it.
    OutOfReach,
}

pub(crate) trait Job: Send + Sync {
    fn cost(&self) -> Cost;

    /// The part of the time that the cache saves the next job of its kind.
    fn shared_seconds(&self) -> f64 {
        0.0
    }

    /// What it does, in words for a student.
    fn describe(&self) -> String;

    /// The size of the vector or matrix that it works on.
    fn states(&self) -> Option<f64>;

    /// Whether it finds the exact answer first, even where a modulus is given.
    fn passes_through_exact(&self) -> bool;

    fn run(&self, context: Context) -> Result<Tally>;
}

pub(crate) type Offer = Result<Box<dyn Job>, Unfit>;
