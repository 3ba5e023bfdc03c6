//! What work costs, and what it may use.

use std::ops::Add;

use super::{Isa, Work};
use crate::problem::Engines;

/// An estimate of the operations, and an upper bound on the memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub work: Work,
    pub bytes: f64,
}

impl Cost {
    /// Memory that is held, at no cost in time.
    pub fn of_memory(bytes: f64) -> Self {
        Self { work: Work::NONE, bytes }
    }

    /// The time on the reference machine.
    pub fn seconds(&self) -> f64 {
        self.work.seconds()
    }

    /// The same work that many times over, in the same memory.
    pub fn times(self, count: f64) -> Self {
        Self { work: self.work * count, ..self }
    }

    /// This work and then the next, in the same memory.
    pub fn then(self, next: Self) -> Self {
        Self { work: self.work + next.work, bytes: self.bytes.max(next.bytes) }
    }
}

impl From<Work> for Cost {
    fn from(work: Work) -> Self {
        Self { work, bytes: 0.0 }
    }
}

/// Both amounts of work, with the memory of both held at once.
impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { work: self.work + other.work, bytes: self.bytes + other.bytes }
    }
}

/// What a job may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub threads: usize,
    pub bytes: f64,
    pub seconds: f64,
    /// The time of the best offer so far. Work that cannot beat it need not be planned closely.
    pub incumbent_seconds: f64,
    pub isa: Isa,
    /// The engines that may be planned.
    pub engines: Engines,
}

impl Resources {
    /// The time limit of a user who sets none.
    pub const USUAL_SECONDS: f64 = 3600.0;

    /// With the usual time limit, and no incumbent.
    pub const fn new(threads: usize, bytes: f64, isa: Isa) -> Self {
        Self {
            threads,
            bytes,
            seconds: Self::USUAL_SECONDS,
            incumbent_seconds: f64::INFINITY,
            isa,
            engines: Engines::ALL,
        }
    }

    /// The fastest option that fits in memory or, if none does, the smallest.
    pub fn best<T>(self, options: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> Cost) -> Option<T> {
        let rank = |option: &T| {
            let cost = cost(option);
            // Overflowed estimates can be NaN, of either sign, and must rank last.
            let [seconds, bytes] = [cost.seconds(), cost.bytes].map(|value| value.min(f64::INFINITY));
            if bytes <= self.bytes { (0.0, seconds) } else { (bytes, seconds) }
        };
        options.into_iter().min_by(|a, b| {
            let (a, b) = (rank(a), rank(b));
            a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
        })
    }
}
