//! Results that many queries share, such as a width's recurrence, in bounded memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::{BigInt, BigUint};

use crate::dimers::modes::Modes;
use crate::error::Result;
use crate::model::{Strip, Task};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Recurrence { strip: Strip, cyclic: bool, prime: Option<u64> },
    ModePolynomial { modes: Modes, length: u64, modulus: Option<BigUint> },
    SeriesBase(Task),
}

/// Clones share their entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache(Arc<Mutex<Entries>>);

#[derive(Debug, Default)]
struct Entries {
    /// Each with the time of its last use.
    by_key: HashMap<Key, (Arc<[BigInt]>, u64)>,
    bytes: u64,
    clock: u64,
}

impl Cache {
    const CAPACITY: u64 = 16 << 20;

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn contains(&self, key: &Key) -> bool {
        self.entries().by_key.contains_key(key)
    }

    pub(super) fn get_or(&self, key: Key, compute: impl FnOnce() -> Result<Vec<BigInt>>) -> Result<Arc<[BigInt]>> {
        if let Some(known) = self.entries().touch(&key) {
            return Ok(known);
        }
        let value: Arc<[BigInt]> = compute()?.into();
        self.entries().insert(key, value.clone());
        Ok(value)
    }
}

fn bytes(value: &[BigInt]) -> u64 {
    value.iter().map(|number| 64 + number.bits() / 8).sum::<u64>() + 2048
}

impl Entries {
    fn touch(&mut self, key: &Key) -> Option<Arc<[BigInt]>> {
        self.clock += 1;
        let (value, used) = self.by_key.get_mut(key)?;
        *used = self.clock;
        Some(value.clone())
    }

    fn insert(&mut self, key: Key, value: Arc<[BigInt]>) {
        let needed = bytes(&value);
        if needed > Cache::CAPACITY || self.by_key.contains_key(&key) {
            return;
        }
        // Dropping the older half at once keeps the cost of each insertion constant.
        while self.bytes + needed > Cache::CAPACITY {
            let mut times: Vec<_> = self.by_key.values().map(|entry| entry.1).collect();
            let middle = times.len() / 2;
            let median = *times.select_nth_unstable(middle).1;
            self.by_key.retain(|_, entry| entry.1 > median);
            self.bytes = self.by_key.values().map(|entry| bytes(&entry.0)).sum();
        }
        self.bytes += needed;
        self.by_key.insert(key, (value, self.clock));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_is_in_use_and_stays_bounded() {
        let cache = Cache::default();
        let key = |length| Key::ModePolynomial { modes: Modes::Path, length, modulus: None };
        let megabyte = || Ok(vec![BigInt::from(1) << (8 << 20)]);
        cache.get_or(key(0), megabyte).unwrap();
        for length in 1..50 {
            cache.get_or(key(length), megabyte).unwrap();
            cache.get_or(key(0), || panic!("computed twice")).unwrap();
            assert!(cache.entries().bytes <= Cache::CAPACITY);
        }
        assert!(!cache.contains(&key(1)));
    }
}
