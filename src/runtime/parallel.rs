//! Dealing work out to threads.

use std::sync::Mutex;

use super::Context;
use crate::problem::Result;

impl Context<'_> {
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

    pub fn join<A: Send, B: Send>(self, left: impl FnOnce() -> A + Send, right: impl FnOnce() -> B + Send) -> (A, B) {
        if self.threads == 1 {
            return (left(), right());
        }
        let mut sides = (Some(left), Some(right));
        let mut results = (None, None);
        both(&mut || results.0 = sides.0.take().map(|f| f()), &mut || results.1 = sides.1.take().map(|f| f()));
        results.0.zip(results.1).expect("both sides have run")
    }

    /// `f(0), f(1), …, f(count - 1)`.
    pub fn map<T: Send>(self, count: usize, f: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let mut results: Vec<_> = (0..count).map(|_| None).collect();
        // Many chunks for each thread even out calls of unequal cost.
        const CHUNKS_PER_THREAD: usize = 32;
        let chunk = count.div_ceil(CHUNKS_PER_THREAD * self.threads).max(1);
        self.with_threads(count).for_each(results.chunks_mut(chunk).enumerate(), |(number, slots)| {
            (number * chunk..).zip(slots).for_each(|(index, slot)| *slot = Some(f(index)));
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
        let idle = Mutex::new(workers.iter_mut());
        let queue = Mutex::new(items);
        fork(copies, &|| {
            let Some(worker) = take_next(&idle) else { return };
            while let Some(item) = take_next(&queue) {
                f(worker, item);
            }
        });
    }

    pub fn for_each<I>(self, items: impl Iterator<Item = I> + Send, f: impl Fn(I) + Sync) {
        if self.threads == 1 {
            return items.for_each(f);
        }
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
