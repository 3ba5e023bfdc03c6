//! Running a program on one input, measuring it, and ending all that it started.
//!
//! Its input is a file, and a thread reads each of its outputs, so neither side can block the other.

mod capture;
#[cfg(unix)]
mod descendants;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use wait4::{ResUse, Wait4};

use crate::cli::console::printable;
use crate::problem::{Error, Result, units};
use capture::Capture;
#[cfg(unix)]
use descendants::Descendants;

/// A thousand times the longest right output of any judge.
pub(super) const USUAL_OUTPUT_BYTES: usize = 1_000_000;
/// People print to standard error while they debug.
const MOST_REMARK_BYTES: usize = 64_000_000;
/// How much of the end of standard error is shown with a crash.
const SHOWN_BYTES: usize = 300;

/// The pause between two checks on the program is its time so far divided by this, so that time is right to about 1%.
const PAUSES_IN_A_RUN: u32 = 100;
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
/// This bounds how long Ctrl-C or a flood goes unnoticed.
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

pub(super) struct Runner {
    timeout: Option<Duration>,
    #[cfg(unix)]
    descendants: Descendants,
}

/// What to run once.
pub(super) struct Invocation<'a> {
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
    pub input: &'a str,
    /// A program that prints more than this on standard output is stopped. That is called a flood.
    pub most_output_bytes: usize,
    /// Without this, the peak memory of a small program may be given as ours.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub needs_own_peak: bool,
}

pub(super) enum ProgramExit {
    /// It ended with exit status 0.
    Printed(Completion),
    /// It was stopped after this time.
    TimedOut(Duration),
    /// It crashed or flooded a stream, as the text says.
    Failed(String),
}

pub(super) struct Completion {
    pub output: Vec<u8>,
    pub seconds: f64,
    /// The most resident memory of the program, or of any process that it waited for.
    pub peak_bytes: u64,
}

/// Why we stopped watching a program.
enum WatchEnd {
    Exited(ResUse),
    Flooded,
    TimedOut(Duration),
}

struct Streams {
    output: Capture,
    remarks: Capture,
}

impl Streams {
    fn attach(command: &mut Command, invocation: &Invocation) -> io::Result<Self> {
        let (output, stdout) = Capture::start(invocation.most_output_bytes, usize::MAX)?;
        let (remarks, stderr) = Capture::start(MOST_REMARK_BYTES, SHOWN_BYTES)?;
        command.stdout(stdout).stderr(stderr);
        Ok(Self { output, remarks })
    }

    fn flood(&self) -> Option<String> {
        let named = [(&self.output, "output"), (&self.remarks, "standard error")];
        let (stream, name) = named.into_iter().find(|(stream, _)| stream.is_flooded())?;
        Some(format!("it floods its {name}, and was stopped after {}", units::memory(stream.most_bytes as f64)))
    }

    /// The program and its descendants must have been ended.
    fn ending(self, end: WatchEnd, taken: Duration) -> ProgramExit {
        let output = self.output.finish();
        let remarks = self.remarks.finish();
        // A flood comes first, since the program may have died of the pipe that we closed on it.
        match (self.flood(), end) {
            (Some(flood), _) => ProgramExit::Failed(flood),
            (None, WatchEnd::Flooded) => unreachable!("a stream stays flooded"),
            (None, WatchEnd::TimedOut(timeout)) => ProgramExit::TimedOut(timeout),
            (None, WatchEnd::Exited(ResUse { status, rusage })) if status.success() => {
                ProgramExit::Printed(Completion { output, seconds: taken.as_secs_f64(), peak_bytes: rusage.maxrss })
            }
            (None, WatchEnd::Exited(ResUse { status, .. })) => ProgramExit::Failed(crash(status, &remarks)),
        }
    }
}

fn crash(status: ExitStatus, remarks: &[u8]) -> String {
    let remarks = String::from_utf8_lossy(remarks);
    let last_words = remarks.lines().map(str::trim).rfind(|line| !line.is_empty());
    let last_words = last_words.map(|line| format!(", after it said: {}", printable(line))).unwrap_or_default();
    format!("it crashes ({status}){last_words}")
}

fn input_file(text: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

impl Runner {
    pub fn new(timeout: Option<Duration>) -> Result<Self> {
        Ok(Self {
            timeout,
            #[cfg(unix)]
            descendants: Descendants::watch().map_err(|source| Error::Io { path: "signals".into(), source })?,
        })
    }

    /// Whatever the outcome, the program has been ended.
    pub fn run(&self, invocation: &Invocation) -> Result<ProgramExit> {
        let failed = |source| Error::Io { path: invocation.program.into(), source };
        let mut command = Command::new(invocation.program);
        command.args(invocation.arguments);
        command.stdin(input_file(invocation.input).map_err(|source| Error::Io { path: std::env::temp_dir(), source })?);
        #[cfg(target_os = "linux")]
        if invocation.needs_own_peak {
            start_by_fork(&mut command).map_err(|cause| cannot_start(invocation.program, &cause))?;
        }
        let streams = Streams::attach(&mut command, invocation).map_err(failed)?;

        #[cfg(unix)]
        let mut cleanup = self.descendants.of(&mut command);
        let start = Instant::now();
        let mut child = command.spawn().map_err(|cause| cannot_start(invocation.program, &cause))?;
        #[cfg(unix)]
        cleanup.set_leader(&child);
        // The command holds the writing ends of the pipes, which would keep them open.
        drop(command);
        let end = self.watch(&mut child, &streams, start);
        let taken = start.elapsed();
        if !matches!(end, Ok(WatchEnd::Exited(_))) {
            // These fail only if it has ended already.
            let _ = child.kill();
            let _ = child.wait();
        }
        #[cfg(unix)]
        drop(cleanup);
        Ok(streams.ending(end.map_err(failed)?, taken))
    }

    fn watch(&self, child: &mut Child, streams: &Streams, start: Instant) -> io::Result<WatchEnd> {
        loop {
            if let Some(exit) = child.try_wait4()? {
                return Ok(WatchEnd::Exited(exit));
            }
            if streams.flood().is_some() {
                return Ok(WatchEnd::Flooded);
            }
            if let Some(timeout) = self.timeout.filter(|&timeout| start.elapsed() > timeout) {
                return Ok(WatchEnd::TimedOut(timeout));
            }
            #[cfg(unix)]
            if self.descendants.is_interrupted() {
                return Err(ErrorKind::Interrupted.into());
            }
            std::thread::sleep((start.elapsed() / PAUSES_IN_A_RUN).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }
}

/// Linux counts the memory that a child has before `exec` toward its peak. After `posix_spawn` that is our own peak,
/// but after `fork` only the pages that we have written to. Setting a group, even our own, makes `Command` fork.
#[cfg(target_os = "linux")]
fn start_by_fork(command: &mut Command) -> io::Result<()> {
    use std::io::Read;
    use std::os::unix::process::CommandExt;

    /// The header of any binary format has a zero byte among this many.
    const HEADER_BYTES: u64 = 256;

    command.gid(rustix::process::getegid().as_raw());
    // After a fork, the C library gives text without `#!` to a shell, which must never read a user's program.
    let path = Path::new(command.get_program());
    let is_given_by_path = path.components().count() > 1 && path.is_file();
    let mut header = Vec::new();
    let is_read =
        is_given_by_path && File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header)).is_ok();
    if is_read && !header.starts_with(b"#!") && !header.contains(&0) {
        return Err(rustix::io::Errno::NOEXEC.into());
    }
    Ok(())
}

fn cannot_start(program: &OsStr, cause: &io::Error) -> Error {
    let (path, name) = (Path::new(program), program.display());
    let advice = match cause.kind() {
        ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => format!("; write ./{name}"),
        ErrorKind::NotFound if name.to_string().contains(' ') => {
            "; there is no shell, so give the program and its arguments apart, without quotes".into()
        }
        _ if path.is_file() => "; a script needs its interpreter before it".into(),
        _ => String::new(),
    };
    Error::Invalid(format!("the program {name} cannot be started: {cause}{advice}"))
}
