//! What `ulimit -v` and `ulimit -d` leave. Past them an allocation fails, whatever the user allows.

use super::memory::USABLE_SHARE;

/// A thread's stack, with a margin. Both limits count it.
const STACK: f64 = 4e6;

/// What glibc reserves for each thread's allocator. Only `ulimit -v` counts it. Without this room,
/// a thread asks the system for every small block.
const ARENA: f64 = 68e6;

/// The bytes that the process may still map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    /// What `ulimit -v` leaves, for mappings of any kind.
    addresses: f64,
    /// What `ulimit -d` leaves, for mappings that can be written.
    data: f64,
}

impl Room {
    #[cfg(unix)]
    pub fn now() -> Self {
        let left = |resource: rlimit::Resource, mapped_label| match resource.get_soft() {
            Ok(rlimit::INFINITY) | Err(_) => f64::INFINITY,
            Ok(limit) => limit.saturating_sub(super::memory::process_status(mapped_label).unwrap_or(0)) as f64,
        };
        Self { addresses: left(rlimit::Resource::AS, "VmSize:"), data: left(rlimit::Resource::DATA, "VmData:") }
    }

    #[cfg(not(unix))]
    pub fn now() -> Self {
        Self { addresses: f64::INFINITY, data: f64::INFINITY }
    }

    /// The most that a job may take, if it starts no thread.
    pub fn bytes(self) -> f64 {
        USABLE_SHARE * self.addresses.min(self.data)
    }

    /// How many of the wanted threads can start beside a job of this size. With 1, the caller works alone.
    pub fn threads_beside(self, job_bytes: f64, wanted: usize) -> usize {
        let job = job_bytes / USABLE_SHARE;
        let fitting = ((self.addresses - job) / (STACK + ARENA)).min((self.data - job) / STACK);
        (fitting.min(wanted as f64) as usize).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_give_way_to_the_job() {
        let addresses = Room { addresses: 1e9, data: f64::INFINITY };
        assert_eq!([0.0, 5e8, 8.5e8].map(|job| addresses.threads_beside(job, 64)), [13, 5, 1]);
        assert_eq!(addresses.bytes(), 8.5e8);
        let data = Room { addresses: f64::INFINITY, data: 1e9 };
        assert_eq!(data.threads_beside(5e8, 64), 64);
    }
}
