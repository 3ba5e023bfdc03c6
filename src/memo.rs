//! Small results that planning asks for again and again, kept for the whole process.

use std::hash::Hash;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// It never waits for its lock, which a forked child may have inherited from a thread that is gone.
pub(crate) struct Memo<K, V>(Mutex<Entries<K, V>>);

struct Entries<K, V> {
    by_key: FxHashMap<K, V>,
    bytes: usize,
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Past this, it starts afresh. The newest entry is kept whatever its size.
    const BYTES: usize = 1 << 20;
    /// For the key and the table.
    const BYTES_PER_ENTRY: usize = 512;

    pub const fn new() -> Self {
        Self(Mutex::new(Entries { by_key: FxHashMap::with_hasher(FxBuildHasher), bytes: 0 }))
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.try_lock().ok()?.by_key.get(key).cloned()
    }

    pub fn keep(&self, key: K, value: V, bytes: usize) {
        let Ok(mut entries) = self.0.try_lock() else { return };
        if entries.bytes > Self::BYTES {
            entries.by_key.clear();
            entries.bytes = 0;
        }
        entries.bytes += bytes + Self::BYTES_PER_ENTRY;
        entries.by_key.insert(key, value);
    }
}
