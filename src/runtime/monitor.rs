//! Progress, notes and cancelling.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::speed;
use crate::problem::{Error, Result};

/// The side of running work that another thread watches and stops.
#[derive(Debug, Default)]
pub(crate) struct Monitor {
    cancelled: AtomicBool,
    done: AtomicU64,
    /// When the running job began, and its estimated seconds. Planning has no estimate.
    job: Mutex<Option<(Instant, Option<f64>)>>,
    notes: Mutex<Vec<String>>,
}

impl Monitor {
    /// The whole of a job, in the units of `done`.
    const WHOLE: f64 = (1u64 << 52) as f64;

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Leaves a remark for the user, since the library never prints.
    pub fn note(&self, note: String) {
        const KEPT: usize = 1000;
        if let Ok(mut notes) = self.notes.lock()
            && notes.len() < KEPT
        {
            notes.push(note);
        }
    }

    pub fn take_notes(&self) -> Vec<String> {
        self.notes.lock().map(|mut notes| std::mem::take(&mut *notes)).unwrap_or_default()
    }

    /// Runs a job of about this many seconds, or planning, which has no estimate. A job that starts inside another
    /// counts as part of the outer job.
    pub fn track<T>(&self, seconds: Option<f64>, job: impl FnOnce() -> T) -> T {
        let is_outermost = self.job.lock().is_ok_and(|mut running| {
            let is_idle = running.is_none();
            running.get_or_insert_with(|| (Instant::now(), seconds));
            is_idle
        });
        let result = job();
        if is_outermost && let Ok(mut running) = self.job.lock() {
            *running = None;
            self.done.store(0, Relaxed);
        }
        result
    }

    /// Records a share of the running job as done.
    pub(super) fn advance(&self, share: f64) {
        self.done.fetch_add((share * Self::WHOLE) as u64, Relaxed);
    }

    /// Fails if the work was cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// How far the running job is.
    pub fn progress(&self) -> Option<Progress> {
        // Before this share is done, the estimate says more than the pace so far.
        const TELLING_SHARE: f64 = 0.02;
        let (start, estimate) = (*self.job.lock().ok()?)?;
        let taken = start.elapsed().as_secs_f64();
        let Some(estimate) = estimate else { return Some(Progress { taken, left: 0.0, is_planning: true }) };
        let done = (self.done.load(Relaxed) as f64 / Self::WHOLE).min(1.0);
        let whole = if done > TELLING_SHARE { taken / done } else { speed::here(estimate) };
        Some(Progress { taken, left: (whole - taken).max(0.0), is_planning: false })
    }
}

/// How far a job is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The seconds since it began.
    pub taken: f64,
    /// An estimate of the seconds to its end.
    pub left: f64,
    /// The work is still being planned. There is no estimate yet, so `left` is 0.
    pub is_planning: bool,
}
