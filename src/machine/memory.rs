//! How much memory a count may take when the user sets no limit.

use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

/// What a process holds before it counts anything.
pub(crate) const BASELINE: f64 = 1.1e7;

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
    // A group's page cache is given up on demand, so only what is resident counts as used.
    let in_group = control_group(&mut system).map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    (USABLE_SHARE * on_machine.min(in_group) as f64).max(ALWAYS_FREE)
}

/// The limits of the process's own group, such as a Slurm job or a systemd unit, or else of its container.
fn control_group(system: &mut System) -> Option<CGroupLimits> {
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    own.or_else(|| system.cgroup_limits())
}

/// The most bytes that the process has held, where the system says.
#[cfg(feature = "cli")]
pub(crate) fn peak() -> Option<u64> {
    process_status("VmHWM:")
}

/// One of the sizes that Linux keeps about this process, in bytes.
pub(super) fn process_status(label: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?;
    Some(1024 * kibibytes.parse::<u64>().ok()?)
}
