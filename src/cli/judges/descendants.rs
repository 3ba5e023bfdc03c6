//! Ending the processes that a program has started, also when we are interrupted.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) struct Descendants {
    /// The signal that has asked us to stop, or 0.
    signal: Arc<AtomicUsize>,
    /// Children that are not the program's. A shell may leave us some, as for `> >(tee log)`.
    inherited: Vec<Pid>,
}

impl Descendants {
    /// From here on, a signal that would end us waits for the next call of `end`.
    pub fn watch() -> io::Result<Self> {
        // The program's group is not the terminal's, so Ctrl-C reaches only us.
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        // A process that leaves the group becomes our child once its parent has ended.
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Self { signal, inherited: children() })
    }

    /// Makes the program lead a process group, which its children join.
    pub fn set_apart(command: &mut Command) {
        command.process_group(0);
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    /// Ends what is left of a program that has ended. If we were interrupted, that then ends us.
    pub fn end(&self, program: &Child) {
        // A signal or a wait fails only if there is nobody left for it.
        let _ = process::kill_process_group(Pid::from_child(program), Signal::KILL);
        loop {
            let orphans = children().into_iter().filter(|child| !self.inherited.contains(child));
            let killed: Vec<_> =
                orphans.filter(|&orphan| process::kill_process(orphan, Signal::KILL).is_ok()).collect();
            if killed.is_empty() {
                break;
            }
            for orphan in killed {
                let _ = process::waitpid(Some(orphan), WaitOptions::empty());
            }
        }
        if self.is_interrupted() {
            let _ = signal_hook::low_level::emulate_default_handler(self.signal.load(SeqCst) as i32);
        }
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
