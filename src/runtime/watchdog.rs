//! The last defence against a wrong estimate: a query that runs far past its time limit is stopped.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::problem::{Advice, Error, Result};

/// The clock of one query.
#[derive(Debug)]
pub(crate) struct Watchdog {
    start: Instant,
    allowance: Duration,
    /// The time since the start that was not computing.
    exempt_nanoseconds: AtomicU64,
    /// Work may skip steps on one failed check and only report the next, so a stop is for good.
    has_stopped: AtomicBool,
}

impl Watchdog {
    /// How long a query may compute under this time limit.
    pub fn allowance(time_limit: Duration) -> Duration {
        const TIMES_THE_LIMIT: u32 = 10;
        const AT_LEAST: Duration = Duration::from_secs(10);
        time_limit.saturating_mul(TIMES_THE_LIMIT).max(AT_LEAST)
    }

    pub fn start(allowance: Duration) -> Self {
        Self { start: Instant::now(), allowance, exempt_nanoseconds: 0.into(), has_stopped: false.into() }
    }

    /// Runs what does not count as computing.
    pub fn exempt<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.exempt_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    pub(super) fn check(&self) -> Result<()> {
        let exempt = Duration::from_nanos(self.exempt_nanoseconds.load(Relaxed));
        let computed = self.start.elapsed().saturating_sub(exempt);
        if computed < self.allowance && !self.has_stopped.load(Relaxed) {
            return Ok(());
        }
        self.has_stopped.store(true, Relaxed);
        let words = format!(
            "was stopped after {} s, far past the time limit, since its estimate was too low",
            computed.as_secs()
        );
        Err(Error::refused("the query", words, &[Advice::HigherTimeLimit, Advice::SmallerBoard]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A watchdog whose query began that long ago.
    fn running_for(seconds: u64) -> Watchdog {
        Watchdog { start: Instant::now() - Duration::from_secs(seconds), ..Watchdog::start(Duration::from_secs(20)) }
    }

    #[test]
    fn allows_ten_times_the_limit_and_at_least_ten_seconds() {
        let allowance = |seconds| Watchdog::allowance(Duration::from_secs(seconds)).as_secs();
        assert_eq!([0, 1, 2, u64::MAX].map(allowance), [10, 10, 20, u64::MAX]);
    }

    #[test]
    fn exempt_time_does_not_count_but_undoes_no_stop() {
        let [waited, stopped] = [21, 21].map(running_for);
        assert!(matches!(stopped.check(), Err(Error::Limit(_))));
        for watchdog in [&waited, &stopped] {
            watchdog.exempt_nanoseconds.store(21_000_000_000, Relaxed);
        }
        assert!(waited.check().is_ok() && stopped.check().is_err());
    }
}
