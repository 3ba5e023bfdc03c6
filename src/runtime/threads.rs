//! The threads that long jobs run on.

use std::sync::{LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::address_space::Room;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));
    *CORES
}

/// Threads that the first job which needs them starts, and later jobs reuse.
#[derive(Debug, Default)]
pub(crate) struct Pool(OnceLock<Option<ThreadPool>>);

impl Pool {
    /// As many of the wanted threads as have room beside the job. `None` if it must do without.
    pub fn start(&self, wanted: usize, job_bytes: f64) -> Option<&ThreadPool> {
        if let Some(started) = self.0.get() {
            return started.as_ref();
        }
        let threads = Room::now().threads_beside(job_bytes, wanted);
        if threads == 1 {
            return None;
        }
        self.0.get_or_init(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).as_ref()
    }
}
