//! What running work shares: threads, progress, and the ways in which it is stopped.

mod backstop;
mod monitor;
mod schedule;

pub(crate) use backstop::Backstop;
pub(crate) use monitor::Monitor;
pub use monitor::Progress;

use crate::error::Result;
use crate::machine::rates;

/// A share of a job. With more than one thread it must be used inside the solver's pool.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    monitor: &'a Monitor,
    backstop: Option<&'a Backstop>,
    threads: usize,
    share: f64,
}

impl<'a> Context<'a> {
    /// Work of fewer seconds is done before other threads could help.
    pub const WORTH_THREADS: f64 = rates::WAKING_THREADS;

    pub fn new(monitor: &'a Monitor, threads: usize) -> Self {
        Self { monitor, backstop: None, threads, share: 1.0 }
    }

    pub fn under(self, backstop: Option<&'a Backstop>) -> Self {
        Self { backstop, ..self }
    }

    /// Runs what the backstop neither counts nor stops: waiting for input or output, and combining
    /// stored parts. No other work of the query may run meanwhile.
    pub fn exempt<T>(self, work: impl FnOnce(Self) -> T) -> T {
        match self.backstop {
            Some(backstop) => backstop.exempt(|| work(self.under(None))),
            None => work(self),
        }
    }

    /// The context of a step that is `fraction` of this work.
    pub fn share(self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..self }
    }

    /// The context of one of `count` equal steps.
    pub fn one_of(self, count: usize) -> Self {
        self.share(1.0 / count.max(1) as f64)
    }

    /// Records this share as done, and fails if the work was cancelled or has run far too long.
    pub fn done(self) -> Result<()> {
        self.monitor.advance(self.share)?;
        self.backstop.map_or(Ok(()), Backstop::check)
    }
}

#[cfg(test)]
impl Context<'static> {
    pub fn for_tests() -> Self {
        Self::new(Box::leak(Box::default()), 2)
    }
}
