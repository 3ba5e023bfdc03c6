//! How much memory a count may take when the user sets no limit.

use sysinfo::System;

/// What a process holds before it counts anything.
pub(crate) const BASELINE: f64 = 8e6;

/// A job this small is run without asking the system, which would take longer than most such jobs.
pub(crate) const ALWAYS_FREE: f64 = 32e6;

/// Most of what is free, within the limits of the container and of the process.
pub(crate) fn available(threads: usize) -> f64 {
    let free = System::new().map_or(f64::INFINITY, |mut system| {
        system.refresh_memory();
        // The container's page cache is given up on demand, so only what is resident counts as used.
        let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        system.available_memory().min(container.unwrap_or(u64::MAX)) as f64
    });
    (0.85 * free).min(addressable(threads)).max(ALWAYS_FREE)
}

/// What the process's own limits leave. Past them an allocation fails, whatever the user allows.
pub(crate) fn addressable(threads: usize) -> f64 {
    (0.85 * (address_space() - reserved(threads))).max(ALWAYS_FREE)
}

/// Without this room, a thread's allocator asks the system for every small block.
pub(crate) fn has_room_for(threads: usize) -> bool {
    address_space() > reserved(threads)
}

/// Address space also goes to the program, and to each thread's stack and allocator.
fn reserved(threads: usize) -> f64 {
    64e6 + 72e6 * (threads + 1) as f64
}

#[cfg(unix)]
fn address_space() -> f64 {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().unwrap_or(u64::MAX));
    limits[0].min(limits[1]) as f64
}

#[cfg(not(unix))]
fn address_space() -> f64 {
    f64::INFINITY
}
