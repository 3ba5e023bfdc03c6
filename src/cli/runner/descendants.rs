//! Ending the processes that a program has started, also when we are interrupted.

use std::ffi::c_int;
use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::flag;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::runtime::memory::process_field;

pub(super) struct Descendants {
    /// The signal that has asked us to stop, or 0.
    signal: Arc<AtomicUsize>,
    /// While no program runs, a signal ends us at once.
    is_idle: Arc<AtomicBool>,
    /// Children that are not the program's. A shell may leave us some, as for `> >(tee log)`.
    inherited: Vec<Pid>,
}

/// Dropping this ends what is left of one program. If we were interrupted, that then ends us.
pub(super) struct Cleanup<'a> {
    descendants: &'a Descendants,
    /// The program, once it has started.
    leader: Option<Pid>,
}

impl Descendants {
    pub fn watch() -> io::Result<Self> {
        // The program's group is not the terminal's, so Ctrl-C reaches only us.
        let signal = Arc::new(AtomicUsize::new(0));
        let is_idle = Arc::new(AtomicBool::new(true));
        for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&number| !is_ignored(number)) {
            flag::register_usize(number, signal.clone(), number as usize)?;
            flag::register_conditional_default(number, is_idle.clone())?;
        }
        // If our parent left SIGCHLD ignored, the system would discard each exit status. Any handler undoes that.
        flag::register(SIGCHLD, Arc::default())?;
        // A process that leaves the group becomes our child once its parent has ended.
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Self { signal, is_idle, inherited: children() })
    }

    /// Makes the program lead a process group, which its children join. From here on, a signal that would end us
    /// waits for the cleanup.
    pub fn of(&self, command: &mut Command) -> Cleanup<'_> {
        command.process_group(0);
        self.is_idle.store(false, SeqCst);
        Cleanup { descendants: self, leader: None }
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    fn end_orphans(&self) {
        loop {
            let orphans = children().into_iter().filter(|child| !self.inherited.contains(child));
            // A signal or a wait fails only if there is nobody left for it.
            let killed: Vec<_> =
                orphans.filter(|&orphan| process::kill_process(orphan, Signal::KILL).is_ok()).collect();
            if killed.is_empty() {
                break;
            }
            for orphan in killed {
                let _ = process::waitpid(Some(orphan), WaitOptions::empty());
            }
        }
    }
}

impl Cleanup<'_> {
    pub fn set_leader(&mut self, program: &Child) {
        self.leader = Some(Pid::from_child(program));
    }
}

impl Drop for Cleanup<'_> {
    fn drop(&mut self) {
        if let Some(leader) = self.leader {
            let _ = process::kill_process_group(leader, Signal::KILL);
        }
        self.descendants.end_orphans();
        self.descendants.is_idle.store(true, SeqCst);
        if self.descendants.is_interrupted() {
            let _ = signal_hook::low_level::emulate_default_handler(self.descendants.signal.load(SeqCst) as c_int);
        }
    }
}

/// Whether we were started with this signal ignored, as `nohup` does with SIGHUP. It must then stay ignored.
fn is_ignored(signal: c_int) -> bool {
    match process_field("SigIgn:").and_then(|mask| u128::from_str_radix(&mask, 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        // Only Linux tells without unsafe code. Elsewhere, `nohup` shows in that it leaves no output on a terminal.
        None => signal == SIGHUP && !io::stdout().is_terminal() && !io::stderr().is_terminal(),
    }
}

fn children() -> Vec<Pid> {
    // Listing all processes is slow, and usually we have no child.
    if process::waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT).is_err() {
        return Vec::new();
    }
    let Ok(mut system) = System::new() else { return Vec::new() };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
    let us = Some(sysinfo::Pid::from_u32(std::process::id()));
    let children = system.processes().values().filter(|other| other.parent() == us && other.thread_kind().is_none());
    children.filter_map(|child| Pid::from_raw(child.pid().as_u32() as i32)).collect()
}
