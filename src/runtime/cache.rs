//! Results that many queries share, such as a width's recurrence, in bounded memory.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard};

use num_bigint::BigInt;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Context, Resources};
use crate::problem::Result;

/// The name of a value that can be cached. The value is computed from the key alone, so two queries with
/// equal keys cannot need different values.
pub(crate) trait CacheKey: Any + Clone + Eq + Hash + Send {
    type Value: Any + Send + Sync;

    /// The resources and the context decide how fast the value is found, and never what it is.
    fn compute(&self, resources: Resources, context: Context) -> Result<Self::Value>;

    /// About the memory of the key and its value, apart from a small fixed part.
    fn bytes(&self, value: &Self::Value) -> u64;
}

/// About the memory of these numbers.
pub(crate) fn bytes_of<'a>(numbers: impl IntoIterator<Item = &'a BigInt>) -> u64 {
    numbers.into_iter().map(|number| BYTES_PER_NUMBER + number.bits() / 8).sum()
}

pub(crate) const BYTES_PER_NUMBER: u64 = 64;
const BYTES_PER_ENTRY: u64 = 2048;

/// Keeps the values that were used most recently. Clones share their entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache(Arc<Mutex<CacheEntries>>);

#[derive(Debug, Default)]
struct CacheEntries {
    /// By the type and the hash of the key. Of two keys with the same hash, only the later one is kept.
    by_hash: FxHashMap<(TypeId, u64), CacheEntry>,
    bytes: u64,
    /// Counts the lookups.
    clock: u64,
}

#[derive(Debug)]
struct CacheEntry {
    key: Box<dyn Any + Send>,
    value: Arc<dyn Any + Send + Sync>,
    bytes: u64,
    last_use: u64,
}

impl Cache {
    const CAPACITY: u64 = 16 << 20;

    /// The entries, unless they stay busy. A child that was forked while another thread held the
    /// lock would wait for ever, so nobody blocks on it: without the cache a count is only slower.
    fn entries(&self) -> Option<MutexGuard<'_, CacheEntries>> {
        const ATTEMPTS: usize = 64;
        (0..ATTEMPTS).find_map(|_| self.0.try_lock().inspect_err(|_| std::thread::yield_now()).ok())
    }

    /// About the memory that the cache holds.
    pub fn bytes(&self) -> u64 {
        self.entries().map_or(0, |entries| entries.bytes)
    }

    pub fn clear(&self) {
        if let Some(mut entries) = self.entries() {
            *entries = CacheEntries::default();
        }
    }

    pub fn contains(&self, key: &impl CacheKey) -> bool {
        self.entries().is_some_and(|mut entries| entries.find(key).is_some())
    }

    /// The key's value, which is computed if the cache lacks it.
    pub fn get<K: CacheKey>(&self, key: &K, resources: Resources, context: Context) -> Result<Arc<K::Value>> {
        if let Some(known) = self.entries().and_then(|mut entries| entries.touch(key)) {
            return Ok(known);
        }
        let value = Arc::new(key.compute(resources, context)?);
        if let Some(mut entries) = self.entries() {
            entries.insert(key, value.clone());
        }
        Ok(value)
    }
}

fn slot<K: CacheKey>(key: &K) -> (TypeId, u64) {
    (TypeId::of::<K>(), FxBuildHasher.hash_one(key))
}

impl CacheEntries {
    fn find<K: CacheKey>(&mut self, key: &K) -> Option<&mut CacheEntry> {
        self.by_hash.get_mut(&slot(key)).filter(|entry| entry.key.downcast_ref() == Some(key))
    }

    fn touch<K: CacheKey>(&mut self, key: &K) -> Option<Arc<K::Value>> {
        self.clock += 1;
        let now = self.clock;
        let entry = self.find(key)?;
        entry.last_use = now;
        entry.value.clone().downcast().ok()
    }

    fn insert<K: CacheKey>(&mut self, key: &K, value: Arc<K::Value>) {
        let bytes = BYTES_PER_ENTRY + key.bytes(&value);
        if bytes > Cache::CAPACITY {
            return;
        }
        while self.bytes + bytes > Cache::CAPACITY {
            self.drop_older_half();
        }
        let entry = CacheEntry { key: Box::new(key.clone()), value, bytes, last_use: self.clock };
        let replaced = self.by_hash.insert(slot(key), entry);
        self.bytes = self.bytes + bytes - replaced.map_or(0, |entry| entry.bytes);
    }

    /// Dropping many entries at once keeps the average cost of an insertion constant.
    fn drop_older_half(&mut self) {
        let mut times: Vec<_> = self.by_hash.values().map(|entry| entry.last_use).collect();
        let middle = times.len() / 2;
        let median = *times.select_nth_unstable(middle).1;
        self.by_hash.retain(|_, entry| entry.last_use > median);
        self.bytes = self.by_hash.values().map(|entry| entry.bytes).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Isa;

    /// All of these have the same hash if they are `colliding`. Each claims a megabyte.
    #[derive(Clone, PartialEq, Eq)]
    struct Doubling {
        number: u64,
        is_colliding: bool,
    }

    impl Hash for Doubling {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            (!self.is_colliding).then_some(self.number).hash(state);
        }
    }

    impl CacheKey for Doubling {
        type Value = u64;

        fn compute(&self, _: Resources, _: Context) -> Result<u64> {
            Ok(2 * self.number)
        }

        fn bytes(&self, _: &u64) -> u64 {
            1 << 20
        }
    }

    fn get(cache: &Cache, number: u64, is_colliding: bool) -> Arc<u64> {
        let resources = Resources::new(1, 1e9, Isa::best());
        cache.get(&Doubling { number, is_colliding }, resources, Context::for_tests()).unwrap()
    }

    #[test]
    fn keeps_what_is_in_use_and_stays_bounded() {
        let cache = Cache::default();
        let first = get(&cache, 0, false);
        for number in 1..50 {
            get(&cache, number, false);
            assert!(Arc::ptr_eq(&get(&cache, 0, false), &first));
            assert!(cache.bytes() <= Cache::CAPACITY);
        }
        assert!(!cache.contains(&Doubling { number: 1, is_colliding: false }));
    }

    #[test]
    fn keys_with_one_hash_keep_their_own_values() {
        let cache = Cache::default();
        assert_eq!([1, 2, 1].map(|number| *get(&cache, number, true)), [2, 4, 2]);
    }

    #[test]
    fn a_lock_that_is_never_released_hangs_nobody() {
        let cache = Cache::default();
        // This is how a forked child finds the lock of a thread that it did not inherit.
        std::mem::forget(cache.0.lock());
        assert!(!cache.contains(&Doubling { number: 7, is_colliding: false }));
        assert_eq!(*get(&cache, 7, false), 14);
    }
}
