//! How much memory a count may take when the user sets no limit.

use sysinfo::System;

use super::control_group;

/// What a process holds before it counts anything.
pub(crate) const BASELINE: f64 = 1.3e7;

/// A job this small is run without asking the system, which would take longer than most such jobs.
pub(crate) const ALWAYS_FREE: f64 = 32e6;

/// The share of what is free that a count may take. The rest is for the allocator, and for others.
pub(super) const USABLE_SHARE: f64 = 0.85;

/// Most of what is free, on the machine and in the process's control group.
pub(crate) fn available() -> f64 {
    let Ok(mut system) = System::new() else { return f64::INFINITY };
    system.refresh_memory();
    // macOS calls memory available even while another program is using it.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let on_machine = system.available_memory().min(unused);
    let in_group = control_group::bytes_left().unwrap_or(u64::MAX);
    (USABLE_SHARE * on_machine.min(in_group) as f64).max(ALWAYS_FREE)
}

/// One of the sizes that Linux keeps about this process, in bytes.
pub(crate) fn process_status(label: &str) -> Option<u64> {
    Some(1024 * process_field(label)?.parse::<u64>().ok()?)
}

/// The first word after a label in what Linux keeps about this process.
pub(crate) fn process_field(label: &str) -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.into())
}
