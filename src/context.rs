//! What running work shares: threads, the cancel flag and progress.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use crate::error::{Error, Result};

/// The side of running work that another thread watches and stops.
#[derive(Debug, Default)]
pub(crate) struct Monitor {
    cancelled: AtomicBool,
    done: AtomicU64,
    /// When the running job began, and its estimated seconds.
    job: Mutex<Option<(Instant, f64)>>,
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

    /// Runs a job of about this many seconds. One inside another is part of that one.
    pub fn track<T>(&self, seconds: f64, job: impl FnOnce() -> T) -> T {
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

    /// The seconds that the running job has taken, and about how many it has left.
    pub fn progress(&self) -> Option<(f64, f64)> {
        let (start, estimate) = (*self.job.lock().ok()?)?;
        let (taken, done) = (start.elapsed().as_secs_f64(), (self.done.load(Relaxed) as f64 / Self::WHOLE).min(1.0));
        Some((taken, if done > 0.02 { taken * (1.0 - done) / done } else { (estimate - taken).max(0.0) }))
    }
}

/// A share of a job. With more than one thread it must be used inside the solver's pool.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    monitor: &'a Monitor,
    threads: usize,
    share: f64,
}

impl<'a> Context<'a> {
    /// Work of fewer seconds is done before other threads could help.
    pub const WORTH_THREADS: f64 = 5e-4;

    pub fn new(monitor: &'a Monitor, threads: usize) -> Self {
        Self { monitor, threads, share: 1.0 }
    }

    pub fn threads(self) -> usize {
        self.threads
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, self.threads), ..self }
    }

    /// Keeps to this thread unless the work is large enough to pay for waking another.
    pub fn parallel_if(self, worthwhile: bool) -> Self {
        if worthwhile { self } else { self.with_threads(1) }
    }

    /// The context of a step that is `fraction` of this work.
    pub fn share(self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..self }
    }

    /// The context of one of `count` equal steps.
    pub fn one_of(self, count: usize) -> Self {
        self.share(1.0 / count.max(1) as f64)
    }

    /// Records this share as done, and fails if the work was cancelled.
    pub fn done(self) -> Result<()> {
        self.monitor.done.fetch_add((self.share * Monitor::WHOLE) as u64, Relaxed);
        if self.monitor.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn join<A: Send, B: Send>(self, left: impl FnOnce() -> A + Send, right: impl FnOnce() -> B + Send) -> (A, B) {
        if self.threads == 1 {
            return (left(), right());
        }
        let (mut sides, mut results) = ((Some(left), Some(right)), (None, None));
        both(&mut || results.0 = sides.0.take().map(|f| f()), &mut || results.1 = sides.1.take().map(|f| f()));
        results.0.zip(results.1).expect("both sides have run")
    }

    /// `f(0), f(1), …, f(count - 1)`.
    pub fn map<T: Send>(self, count: usize, f: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let mut results: Vec<_> = (0..count).map(|_| None).collect();
        // Many pieces for each thread even out calls of unequal cost.
        let piece = count.div_ceil(32 * self.threads).max(1);
        self.with_threads(count).for_each(results.chunks_mut(piece).enumerate(), |(number, slots)| {
            (number * piece..).zip(slots).for_each(|(index, slot)| *slot = Some(f(index)));
        });
        results.into_iter().flatten().collect()
    }

    /// Like [`Self::map`], with each call an equal share of this work.
    pub fn steps<T: Send>(self, count: usize, f: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        let step = self.one_of(count);
        self.map(count, |index| step.done().map(|()| f(index))).into_iter().collect()
    }

    /// Hands each item to the next free worker. A worker is memory that one thread reuses, so
    /// their number bounds the memory in use. There must be at least one.
    pub fn deal<W: Send, I>(
        self,
        workers: &mut [W],
        items: impl Iterator<Item = I> + Send,
        f: impl Fn(&mut W, I) + Sync,
    ) {
        let copies = workers.len().min(self.threads);
        let (idle, queue) = (Mutex::new(workers.iter_mut()), Mutex::new(items));
        fork(copies, &|| {
            let Some(worker) = take_next(&idle) else { return };
            while let Some(item) = take_next(&queue) {
                f(worker, item);
            }
        });
    }

    pub fn for_each<I>(self, items: impl Iterator<Item = I> + Send, f: impl Fn(I) + Sync) {
        self.deal(&mut vec![(); self.threads], items, |(), item| f(item));
    }
}

fn take_next<I: Iterator>(queue: &Mutex<I>) -> Option<I::Item> {
    queue.lock().ok()?.next()
}

// These two take `dyn`, so that rayon is compiled once and not for each caller.

fn both(left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
    rayon::join(left, right);
}

/// Runs `copies` calls of `work` at once.
fn fork(copies: usize, work: &(dyn Fn() + Sync)) {
    match copies {
        0 | 1 => work(),
        _ => both(&mut || fork(copies / 2, work), &mut || fork(copies.div_ceil(2), work)),
    }
}

#[cfg(test)]
impl Context<'static> {
    pub fn for_tests() -> Self {
        Self::new(Box::leak(Box::default()), 2)
    }
}
