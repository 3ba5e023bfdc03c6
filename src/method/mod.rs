//! The ways to count. Each looks at a task and makes an offer: a job that knows its own cost.

mod cache;
pub(crate) mod determinant;
mod direct;
mod power;
pub(crate) mod recurrence;
pub(crate) mod series;
pub(crate) mod sweep;

pub(crate) use cache::Cache;

use std::ops::Add;

use crate::context::Context;
use crate::error::Result;
use crate::kernel::Isa;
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

/// An estimate of the time, and an upper bound on the memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

impl Cost {
    /// The same work that many times over, in the same memory.
    pub fn times(self, count: f64) -> Self {
        Self { seconds: self.seconds * count, ..self }
    }

    /// One piece of work after another, in the same memory.
    pub fn then(self, next: Self) -> Self {
        Self { seconds: self.seconds + next.seconds, bytes: self.bytes.max(next.bytes) }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { seconds: self.seconds + other.seconds, bytes: self.bytes + other.bytes }
    }
}

/// What a job may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub threads: usize,
    pub bytes: f64,
    pub isa: Isa,
}

impl Resources {
    /// The fastest option that fits in memory or, if none does, the smallest.
    pub fn best<T>(self, options: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> Cost) -> Option<T> {
        let rank = |option: &T| {
            let Cost { seconds, bytes } = cost(option);
            // Overflowed estimates can be NaN, of either sign, and must rank last.
            let [seconds, bytes] = [seconds, bytes].map(|value| value.min(f64::INFINITY));
            if bytes <= self.bytes { (0.0, seconds) } else { (bytes, seconds) }
        };
        options.into_iter().min_by(|a, b| {
            let (a, b) = (rank(a), rank(b));
            a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
        })
    }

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
