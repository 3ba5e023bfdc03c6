//! Results that many queries share, such as a width's recurrence, in bounded memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use num_bigint::{BigInt, BigUint};

use crate::dimers::modes::Modes;
use crate::error::Result;
use crate::model::Task;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// In the length of one stretch. The board is the exact task without that stretch's rows.
    Recurrence {
        board: Task,
        stretch: usize,
        prime: Option<u64>,
    },
    ModePolynomial {
        modes: Modes,
        length: u64,
        modulus: Option<BigUint>,
    },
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

    /// The entries, unless they stay busy. A child that was forked while another thread held the
    /// lock would wait for ever, so nobody blocks on it: without the cache a count is only slower.
    fn entries(&self) -> Option<MutexGuard<'_, Entries>> {
        const ATTEMPTS: usize = 64;
        (0..ATTEMPTS).find_map(|_| self.0.try_lock().inspect_err(|_| std::thread::yield_now()).ok())
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.entries().map_or(0, |entries| entries.bytes)
    }

    pub fn clear(&self) {
        if let Some(mut entries) = self.entries() {
            *entries = Entries::default();
        }
    }

    pub(super) fn contains(&self, key: &Key) -> bool {
        self.entries().is_some_and(|entries| entries.by_key.contains_key(key))
    }

    pub(super) fn get_or(&self, key: Key, compute: impl FnOnce() -> Result<Vec<BigInt>>) -> Result<Arc<[BigInt]>> {
        if let Some(known) = self.entries().and_then(|mut entries| entries.touch(&key)) {
            return Ok(known);
        }
        let value: Arc<[BigInt]> = compute()?.into();
        if let Some(mut entries) = self.entries() {
            entries.insert(key, value.clone());
        }
        Ok(value)
    }
}

impl Key {
    /// A key is small but for its modulus and its holes.
    fn bytes(&self) -> u64 {
        let of_modulus = |modulus: &Option<BigUint>| modulus.as_ref().map_or(0, BigUint::bits) / 8;
        match self {
            Self::Recurrence { board, .. } => 2 * PER_NUMBER * board.holes.len() as u64,
            Self::ModePolynomial { modulus, .. } => of_modulus(modulus),
            Self::SeriesBase(task) => of_modulus(&task.modulus),
        }
    }
}

const PER_ENTRY: u64 = 2048;
const PER_NUMBER: u64 = 64;

/// The memory of an entry.
fn bytes(key: &Key, value: &[BigInt]) -> u64 {
    let numbers: u64 = value.iter().map(|number| PER_NUMBER + number.bits() / 8).sum();
    PER_ENTRY + key.bytes() + numbers
}

impl Entries {
    fn touch(&mut self, key: &Key) -> Option<Arc<[BigInt]>> {
        self.clock += 1;
        let (value, used) = self.by_key.get_mut(key)?;
        *used = self.clock;
        Some(value.clone())
    }

    fn insert(&mut self, key: Key, value: Arc<[BigInt]>) {
        let needed = bytes(&key, &value);
        if needed > Cache::CAPACITY || self.by_key.contains_key(&key) {
            return;
        }
        // Dropping the older half at once keeps the cost of each insertion constant.
        while self.bytes + needed > Cache::CAPACITY {
            let mut times: Vec<_> = self.by_key.values().map(|entry| entry.1).collect();
            let middle = times.len() / 2;
            let median = *times.select_nth_unstable(middle).1;
            self.by_key.retain(|_, entry| entry.1 > median);
            self.bytes = self.by_key.iter().map(|(key, entry)| bytes(key, &entry.0)).sum();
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
            assert!(cache.bytes() <= Cache::CAPACITY);
        }
        assert!(!cache.contains(&key(1)));
    }

    #[test]
    fn a_lock_that_is_never_released_hangs_nobody() {
        let cache = Cache::default();
        let key = Key::ModePolynomial { modes: Modes::Path, length: 1, modulus: None };
        // This is how a forked child finds the lock of a thread that it did not inherit.
        std::mem::forget(cache.0.lock());
        assert!(!cache.contains(&key));
        assert_eq!(*cache.get_or(key, || Ok(vec![7.into()])).unwrap(), [7.into()]);
    }
}
