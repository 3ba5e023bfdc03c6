//! Small results that planning asks for again and again, kept for the whole process.

use std::any::Any;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Usage;
use super::{Budget, TooLarge};

/// How often the memos have been cleared. They are statics in many places, so each looks here when it is next used.
static CLEARINGS: AtomicU64 = AtomicU64::new(0);

/// Makes every memo of the process forget what it holds.
#[cfg(any(test, feature = "python"))]
pub(crate) fn clear_all() {
    CLEARINGS.fetch_add(1, Relaxed);
}

/// A table of results by their keys. It never waits for its lock, which a forked child may have inherited from a thread
/// that is gone.
pub(crate) struct Memo<K, V>(Mutex<MemoEntries<K, V>>);

struct MemoEntries<K, V> {
    by_key: FxHashMap<K, V>,
    bytes: usize,
    /// The value of [`CLEARINGS`] when the entries were last used.
    clearings: u64,
}

impl<K, V> MemoEntries<K, V> {
    fn clear(&mut self) {
        self.by_key.clear();
        self.bytes = 0;
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Past this size, the memo forgets everything. The newest entry is kept whatever its size.
    const BYTES: usize = 1 << 20;
    /// What an entry takes beside its value: the key, and its place in the table.
    const BYTES_PER_ENTRY: usize = 512;

    pub const fn new() -> Self {
        Self(Mutex::new(MemoEntries { by_key: FxHashMap::with_hasher(FxBuildHasher), bytes: 0, clearings: 0 }))
    }

    /// The entries, unless another thread has them.
    fn entries(&self) -> Option<MutexGuard<'_, MemoEntries<K, V>>> {
        let mut entries = self.0.try_lock().ok()?;
        let clearings = CLEARINGS.load(Relaxed);
        if std::mem::replace(&mut entries.clearings, clearings) != clearings {
            entries.clear();
        }
        Some(entries)
    }

    /// The key's value. `compute` is a plain function, so the value depends on the key alone. It also gives the
    /// value's size in bytes.
    pub fn get_or(&self, key: K, compute: fn(&K) -> (V, usize)) -> V {
        self.get(&key).unwrap_or_else(|| {
            let (value, bytes) = compute(&key);
            self.keep(key, value.clone(), bytes);
            value
        })
    }

    /// The key's value, if it has been computed and is still kept.
    fn get(&self, key: &K) -> Option<V> {
        self.entries()?.by_key.get(key).cloned()
    }

    fn keep(&self, key: K, value: V, bytes: usize) {
        let Some(mut entries) = self.entries() else { return };
        if entries.bytes > Self::BYTES {
            entries.clear();
        }
        entries.bytes += bytes + Self::BYTES_PER_ENTRY;
        entries.by_key.insert(key, value);
    }
}

/// What an attempt at metered work used, and its result unless it was too large.
pub(crate) type Attempt<V> = (Usage, Result<V, TooLarge>);

/// Computes the value for a key within a budget, and gives it with its size in bytes.
type MeteredWork<K, V> = fn(&K, &Budget) -> Result<(V, usize), TooLarge>;

/// An attempt that a query has been charged for.
struct Paid<K, V> {
    key: K,
    /// The value with the bytes that finding it took, or the most that the budget which failed could have allowed.
    outcome: Result<(V, usize), Usage>,
}

impl<K: Clone + Eq + Hash + 'static, V: Clone + 'static> Memo<K, Attempt<V>> {
    /// [`Self::get_or`] for work within a budget. A query is charged once, whether or not an earlier query left the
    /// result, so the outcome never depends on what was asked before. After that, a result is free for the same query,
    /// and a failure stands unless the budget is larger. `compute` must not call this function again.
    pub fn get_within(&self, key: K, budget: &Budget, compute: MeteredWork<K, V>) -> Result<V, TooLarge> {
        let ceiling = budget.ceiling();
        let paid =
            |entry: &dyn Any| Some(entry.downcast_ref::<Paid<K, V>>().filter(|paid| paid.key == key)?.outcome.clone());
        match budget.meter.and_then(|meter| meter.paid.borrow().iter().rev().find_map(|entry| paid(&**entry))) {
            Some(Ok((value, bytes))) => return budget.charge(Usage { operations: 0, bytes }).map(|()| value),
            Some(Err(tried)) if ceiling.operations <= tried.operations && ceiling.bytes <= tried.bytes => {
                return Err(TooLarge);
            }
            _ => {}
        }
        let (usage, result) = self.pay_for(&key, budget, compute);
        if result.is_err() {
            budget.exhaust();
        }
        if let Some(meter) = budget.meter {
            let outcome = result.clone().map(|value| (value, usage.bytes)).map_err(|TooLarge| ceiling);
            meter.paid.borrow_mut().push(Box::new(Paid { key, outcome }));
        }
        result
    }

    fn pay_for(&self, key: &K, budget: &Budget, compute: MeteredWork<K, V>) -> Attempt<V> {
        // An attempt that failed used no more than a complete one would.
        let is_conclusive = |(usage, result): &Attempt<V>| result.is_ok() || !budget.allows(*usage);
        if let Some((usage, result)) = self.get(key).filter(is_conclusive) {
            return (usage, budget.charge(usage).and(result));
        }
        let (usage, result) = budget.apart(|| compute(key, budget));
        let bytes = result.as_ref().map_or(0, |(_, bytes)| *bytes);
        let attempt = (usage, result.map(|(value, _)| value));
        self.keep(key.clone(), attempt.clone(), bytes);
        attempt
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{Meter, Monitor};

    /// Work of about this many hundredths of a second, in small steps.
    fn work(&hundredths: &usize, budget: &Budget) -> Result<((), usize), TooLarge> {
        (0..hundredths).try_for_each(|_| budget.spend(1_000_000)).map(|()| ((), 0))
    }

    #[test]
    fn the_outcome_and_the_charge_do_not_depend_on_earlier_queries() {
        let memo = Memo::new();
        let query = |seconds: f64| {
            let meter = Meter::default();
            (memo.get_within(100, &meter.budget(seconds, 1e9), work).is_ok(), meter.seconds_spent())
        };
        let [short, long, short_again, long_again] = [0.1, 10.0, 0.1, 10.0].map(query);
        assert!(!short.0 && long.0 && short == short_again && long == long_again);
    }

    #[test]
    fn a_value_is_computed_again_after_clearing() {
        let memo = Memo::new();
        let value = || memo.get_or((), |()| (std::sync::Arc::new(7), 0));
        let first = value();
        assert!(std::sync::Arc::ptr_eq(&first, &value()));
        clear_all();
        assert!(!std::sync::Arc::ptr_eq(&first, &value()));
    }

    #[test]
    fn one_query_pays_once_for_a_result_or_a_failure() {
        let (memo, meter) = (Memo::new(), Meter::default());
        let attempt = |hundredths, seconds| memo.get_within(hundredths, &meter.budget(seconds, 1e9), work).is_ok();
        assert!(attempt(100, 10.0) && !attempt(1000, 1.0));
        let spent = meter.seconds_spent();
        assert!(attempt(100, 0.001) && !attempt(1000, 1.0));
        assert_eq!(meter.seconds_spent(), spent);
        assert!(attempt(1000, 100.0));
    }

    #[test]
    fn work_goes_on_if_its_budget_is_extended_and_stops_if_it_is_cancelled() {
        let monitor = Monitor::default();
        let succeeds = |is_worthwhile: bool| {
            let (meter, is_worthwhile) = (Meter::new(&monitor, None), || is_worthwhile);
            Memo::new().get_within(100, &meter.budget(0.1, 1e9).extensible(10.0, &is_worthwhile), work).is_ok()
        };
        assert!(succeeds(true) && !succeeds(false));
        monitor.cancel();
        assert!(!succeeds(true));
    }
}
