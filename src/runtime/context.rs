//! What running work shares: threads, progress, and the ways in which it is stopped.

use std::sync::LazyLock;

use super::{Monitor, Watchdog, Work, work};
use crate::problem::Result;

/// A share of a job. With more than one thread it must be used inside the solver's pool.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(super) monitor: &'a Monitor,
    pub(super) watchdog: Option<&'a Watchdog>,
    pub(super) threads: usize,
    /// The fraction of the whole job that this context stands for, in the progress bar.
    pub(super) share: f64,
}

impl<'a> Context<'a> {
    /// Less work than this is done before other threads could wake and help.
    pub const WORTH_THREADS: Work = work::SETUP.times(50.0);

    pub fn new(monitor: &'a Monitor, threads: usize) -> Self {
        Self { monitor, watchdog: None, threads, share: 1.0 }
    }

    /// For arithmetic that is given no context: it keeps to this thread, and nothing watches it.
    pub fn alone() -> Self {
        static UNWATCHED: LazyLock<Monitor> = LazyLock::new(Monitor::default);
        Self::new(&UNWATCHED, 1)
    }

    /// The same context with this watchdog.
    pub fn under(self, watchdog: Option<&'a Watchdog>) -> Self {
        Self { watchdog, ..self }
    }

    /// Runs what the watchdog neither counts nor stops: waiting for input or output, and combining
    /// stored parts. No other work of the query may run meanwhile.
    pub fn exempt<T>(self, work: impl FnOnce(Self) -> T) -> T {
        match self.watchdog {
            Some(watchdog) => watchdog.exempt(|| work(self.under(None))),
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

    /// The context of a step that can be stopped, but does not move the progress bar.
    pub fn untracked(self) -> Self {
        self.share(0.0)
    }

    /// Records this share as done, and then does [`Self::check`].
    pub fn done(self) -> Result<()> {
        self.monitor.advance(self.share);
        self.check()
    }

    /// Fails if the work was cancelled or has run far too long.
    pub fn check(self) -> Result<()> {
        self.monitor.check()?;
        self.watchdog.map_or(Ok(()), Watchdog::check)
    }
}

#[cfg(test)]
impl Context<'static> {
    pub fn for_tests() -> Self {
        Self::new(Box::leak(Box::default()), 2)
    }
}
