//! The ways to count. Each looks at a task and makes an offer: a job that knows its own cost.

mod cache;
mod catalogue;
mod determinant;
mod direct;
pub(crate) mod forecast;
mod power;
pub(crate) mod recurrence;
pub(crate) mod series;
pub(crate) mod splittable;
pub(crate) mod sweep;

pub(crate) use crate::cost::{Cost, Resources};
pub(crate) use cache::Cache;

use crate::context::Context;
use crate::error::Result;
use crate::model::{Tally, Task};
use crate::problem::Method;

/// Every method, with the simpler first.
pub(crate) const ALL: [Method; 6] =
    [Method::Sweep, Method::Power, Method::Determinant, Method::Recurrence, Method::Series, Method::ProfileDp];

/// The order in which they are asked. An early offer that is cheap spares the later ones their diagrams.
pub(crate) const BY_PLANNING_COST: [Method; 6] =
    [Method::Determinant, Method::Sweep, Method::Series, Method::Recurrence, Method::Power, Method::ProfileDp];

/// The method's best offer for a task with no side of 0, in either direction across the board.
pub(crate) fn offer(method: Method, task: &Task, resources: Resources, cache: &Cache) -> Offer {
    let offer = |task: &Task, resources| match method {
        Method::Auto | Method::Sweep => sweep::offer(task, resources),
        Method::Power => power::offer(task, resources),
        Method::Recurrence => recurrence::offer(task, resources, cache),
        Method::Determinant => determinant::offer(task, resources, cache),
        Method::Series => series::offer(task, resources, cache),
        Method::ProfileDp => direct::offer(task, resources),
    };
    let or_forecast = |task: Task, resources| match offer(&task, resources) {
        Err(Unfit::Beyond(cost)) => Ok(Box::new(forecast::Forecast(cost)) as Box<dyn Job>),
        planned => planned,
    };
    resources.best_in_turn(task.directions(), or_forecast, |job| job.cost())
}

pub(crate) fn best_offer(offers: impl Iterator<Item = Offer>, resources: Resources) -> Offer {
    resources.best_offer(offers, |job| job.cost())
}

impl Resources {
    /// The best offer for any of these choices. Each is told the time of the best before it.
    pub fn best_in_turn<C, T>(
        self,
        choices: impl IntoIterator<Item = C>,
        offer: impl Fn(C, Self) -> Result<T, Unfit>,
        cost: impl Fn(&T) -> Cost,
    ) -> Result<T, Unfit> {
        let mut resources = self;
        let in_turn = |choice| {
            let offer = offer(choice, resources);
            if let Some(cost) = offer.as_ref().ok().map(&cost).filter(|cost| cost.bytes <= self.bytes) {
                resources.rival_seconds = resources.rival_seconds.min(cost.seconds);
            }
            offer
        };
        self.best_offer(choices.into_iter().map(in_turn), &cost)
    }

    /// The best among the offers or, if there is none, the most hopeful reason.
    pub fn best_offer<T>(
        self,
        offers: impl Iterator<Item = Result<T, Unfit>>,
        cost: impl Fn(&T) -> Cost,
    ) -> Result<T, Unfit> {
        let (mut priced, mut reasons) = (Vec::new(), Vec::new());
        for offer in offers {
            match offer {
                Ok(job) => priced.push((cost(&job), job)),
                Err(reason) => reasons.push(reason),
            }
        }
        match self.best(priced, |(cost, _)| *cost) {
            Some((cost, job)) if cost.seconds.is_finite() && cost.bytes.is_finite() => Ok(job),
            Some(_) => Err(Unfit::OutOfReach),
            None => Err(reasons.into_iter().max_by_key(Unfit::hope).unwrap_or(Unfit::OutOfReach)),
        }
    }
}

/// Why a method makes no offer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unfit {
    /// It answers other questions; the text says which.
    Only(&'static str),
    /// It applies, but no machine could run it, or its diagrams outgrow their budget.
    OutOfReach,
    /// It was not planned, since by this forecast it is past a limit or a rival.
    Beyond(Cost),
}

impl Unfit {
    fn hope(&self) -> u8 {
        match self {
            Self::Only(_) => 0,
            Self::OutOfReach => 1,
            Self::Beyond(_) => 2,
        }
    }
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
