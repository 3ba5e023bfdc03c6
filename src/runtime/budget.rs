//! The meter of planning. Building diagrams is work whose size shows only as it runs, so it is counted.
//!
//! A query has one [`Meter`], and each attempt at some diagrams draws a [`Budget`] from that. Both count operations
//! and read no clock, so a query plans alike on every machine and in every run. Their seconds are those of the rates.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Monitor, Work, memory, work};

/// The automaton or a diagram outgrew its budget, or planning was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooLarge;

fn operations_in(seconds: f64) -> usize {
    (seconds / work::DIAGRAM_OPERATION.seconds()) as usize
}

fn seconds_of(operations: usize) -> f64 {
    operations as f64 * work::DIAGRAM_OPERATION.seconds()
}

/// What the planning of one query has spent, and what it has paid for.
#[derive(Default)]
pub(crate) struct Meter<'a> {
    /// Planning stops once this is cancelled.
    monitor: Option<&'a Monitor>,
    /// The total that this meter's operations are added to when it is dropped.
    total: Option<&'a MeterTotal>,
    spent: Cell<usize>,
    has_failed_extension: Cell<bool>,
    /// Whether [`Self::hurry`] has ruled out extensions.
    is_in_a_hurry: Cell<bool>,
    /// The key and the outcome of each memo's entry that this query has been charged for.
    pub(super) paid: RefCell<Vec<Box<dyn Any>>>,
}

/// The sum of several meters, such as those of a range's boards.
#[derive(Debug, Default)]
pub(crate) struct MeterTotal(AtomicUsize);

impl MeterTotal {
    pub fn add(&self, work: Work) {
        self.0.fetch_add(operations_in(work.seconds()), Relaxed);
    }

    pub fn seconds(&self) -> f64 {
        seconds_of(self.0.load(Relaxed))
    }
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a Monitor, total: Option<&'a MeterTotal>) -> Self {
        let mut meter = Self::default();
        meter.monitor = Some(monitor);
        meter.total = total;
        meter
    }

    pub fn seconds_spent(&self) -> f64 {
        seconds_of(self.spent.get())
    }

    /// Whether some work has failed even though its budget was extended.
    pub fn has_failed_extension(&self) -> bool {
        self.has_failed_extension.get()
    }

    /// From now on no budget is extended. It is for planning that only informs the user, such as that of advice.
    pub fn hurry(&self) {
        self.is_in_a_hurry.set(true);
    }

    /// Runs an attempt on a fresh meter, so that it pays again for what this query has paid for. Gives the seconds that
    /// the attempt takes, or the whole of `seconds` if it fails.
    pub fn measure(&self, seconds: f64, bytes: f64, attempt: impl FnOnce(&Budget) -> bool) -> f64 {
        let mut fresh = Meter::default();
        fresh.monitor = self.monitor;
        let succeeds = attempt(&fresh.budget(seconds, bytes));
        self.spent.set(self.spent.get().saturating_add(fresh.spent.get()));
        if succeeds { fresh.seconds_spent() } else { seconds }
    }

    pub fn budget(&self, seconds: f64, bytes: f64) -> Budget<'_> {
        Budget { meter: Some(self), ..Budget::new(seconds, bytes) }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        if let Some(total) = self.total {
            total.0.fetch_add(self.spent.get(), Relaxed);
        }
    }
}

/// The limit of one attempt.
pub(crate) struct Budget<'a> {
    pub(super) meter: Option<&'a Meter<'a>>,
    limit: Cell<Usage>,
    used: Cell<Usage>,
    extension: Option<Extension<'a>>,
    /// Whether the extension was granted, once it has been asked for.
    is_extended: Cell<Option<bool>>,
}

/// A higher limit that a budget may get once it has run out.
#[derive(Clone, Copy)]
struct Extension<'a> {
    /// The new limit, which includes the operations before the extension.
    operations: usize,
    is_worthwhile: &'a dyn Fn() -> bool,
}

/// What some work has taken, or may take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(super) operations: usize,
    /// The most that it holds at one time.
    pub(super) bytes: usize,
}

impl<'a> Budget<'a> {
    /// However low the limit on memory is, planning may take this much, to say what the work would need.
    pub const LEAST_BYTES: f64 = 4e6;

    /// A budget that belongs to no query, for work that is always short.
    pub fn new(seconds: f64, bytes: f64) -> Self {
        let limit = Usage { operations: operations_in(seconds), bytes: bytes as usize };
        Self { meter: None, limit: limit.into(), used: Cell::default(), extension: None, is_extended: None.into() }
    }

    /// For work whose size an estimate has already judged.
    pub fn unlimited() -> Self {
        Self::new(f64::INFINITY, f64::INFINITY)
    }

    /// When the budget runs out, it grows to these seconds in all if `is_worthwhile` says so. The work then goes on
    /// where it was.
    pub fn extensible(self, seconds: f64, is_worthwhile: &'a dyn Fn() -> bool) -> Self {
        let operations = operations_in(seconds);
        let may_grow =
            operations > self.limit.get().operations && !self.meter.is_some_and(|meter| meter.is_in_a_hurry.get());
        Self { extension: may_grow.then_some(Extension { operations, is_worthwhile }), ..self }
    }

    /// The most that the budget could ever allow.
    pub(super) fn ceiling(&self) -> Usage {
        let limit = self.limit.get();
        Usage { operations: self.extension.map_or(limit.operations, |extension| extension.operations), ..limit }
    }

    fn ask_for_extension(&self) {
        let Some(extension) = self.extension.filter(|_| self.is_extended.get().is_none()) else { return };
        let is_granted = (extension.is_worthwhile)();
        self.is_extended.set(Some(is_granted));
        if is_granted {
            // Small jobs are planned without asking what memory is free, but these diagrams are large.
            let bytes = Some(self.limit.get().bytes).filter(|&bytes| bytes < usize::MAX);
            let bytes = bytes.unwrap_or_else(|| memory::available() as usize);
            self.limit.set(Usage { operations: extension.operations, bytes });
        }
    }

    /// Whether this much more is within the budget, which is extended if need be.
    pub(super) fn allows(&self, more: Usage) -> bool {
        let operations = self.used.get().operations.saturating_add(more.operations);
        if operations > self.limit.get().operations {
            self.ask_for_extension();
        }
        let limit = self.limit.get();
        let is_cancelled = self.meter.and_then(|meter| meter.monitor).is_some_and(|monitor| monitor.check().is_err());
        operations <= limit.operations && more.bytes <= limit.bytes && !is_cancelled
    }

    #[inline]
    pub(super) fn charge(&self, more: Usage) -> Result<(), TooLarge> {
        let is_allowed = self.allows(more);
        let Usage { operations, bytes } = self.used.get();
        self.set_used(Usage { operations: operations.saturating_add(more.operations), bytes: bytes.max(more.bytes) });
        if is_allowed { Ok(()) } else { Err(TooLarge) }
    }

    #[inline]
    fn set_used(&self, used: Usage) {
        let before = self.used.replace(used);
        if let Some(meter) = self.meter {
            meter.spent.set((meter.spent.get() - before.operations).saturating_add(used.operations));
        }
    }

    /// Runs some work, and says what it alone has used.
    pub(super) fn apart<T>(&self, work: impl FnOnce() -> T) -> (Usage, T) {
        let before = self.used.replace(Usage { bytes: 0, ..self.used.get() });
        let result = work();
        let after = self.used.get();
        self.used.set(Usage { bytes: before.bytes.max(after.bytes), ..after });
        (Usage { operations: after.operations - before.operations, ..after }, result)
    }

    /// Uses the whole budget up. Work that fails may have stopped at any point or, if its failure was remembered, not
    /// have run at all. After this, the meter is the same in each case.
    pub(super) fn exhaust(&self) {
        self.ask_for_extension();
        self.set_used(Usage { operations: self.limit.get().operations, ..self.used.get() });
        if let Some(meter) = self.meter.filter(|_| self.is_extended.get() == Some(true)) {
            meter.has_failed_extension.set(true);
        }
    }

    pub fn spend(&self, operations: usize) -> Result<(), TooLarge> {
        self.charge(Usage { operations, bytes: 0 })
    }

    /// Fails if lists of this size are too much. Growing one holds it up to three times over.
    pub fn hold(&self, bytes: usize) -> Result<(), TooLarge> {
        self.charge(Usage { operations: 0, bytes: 3 * bytes })
    }

    /// Spends work that is not on diagrams, as the number of their operations that takes as long.
    pub fn spend_on(&self, work: Work) -> Result<(), TooLarge> {
        /// More than any limited budget has, and few enough to leave room in a [`MeterTotal`].
        const MOST_OPERATIONS: usize = usize::MAX / 4;
        self.spend(operations_in(work.seconds()).min(MOST_OPERATIONS))
    }

    pub fn spent(&self) -> Work {
        self.used.get().operations as f64 * work::DIAGRAM_OPERATION
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spending_from_an_exhausted_budget_without_a_limit_does_not_overflow() {
        let budget = Budget::unlimited();
        budget.exhaust();
        assert_eq!(budget.spend(1), Ok(()));
    }
}
