//! Running a person's program on one input.
//!
//! Its three streams are files, so neither side can block the other, whatever it leaves unread or open.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

#[cfg(unix)]
use super::descendants::Descendants;
use crate::cli::console::printable;
use crate::error::{Error, Result};
use crate::plan::units;

/// A thousand times the longest right output.
const MOST_OUTPUT_BYTES: u64 = 1_000_000;
/// People print to standard error while they debug.
const MOST_REMARK_BYTES: u64 = 64_000_000;
/// How much of the end of standard error is shown with a crash.
const SHOWN_BYTES: u64 = 300;

const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
/// This bounds what a flood writes before it is seen.
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

pub(in crate::cli) struct Program<'a> {
    name: &'a OsStr,
    arguments: &'a [OsString],
    timeout: Option<Duration>,
    #[cfg(unix)]
    descendants: Descendants,
}

pub(super) enum Ending {
    /// It ended well, with this output.
    Printed(Vec<u8>),
    TimedOut(String),
    Failed(String),
}

struct Streams {
    input: File,
    output: File,
    remarks: File,
}

impl Streams {
    fn new(text: &str) -> io::Result<Self> {
        let mut input = tempfile::tempfile()?;
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        Ok(Self { input, output: tempfile::tempfile()?, remarks: tempfile::tempfile()? })
    }

    fn attach(&self, command: &mut Command) -> io::Result<()> {
        command.stdin(self.input.try_clone()?).stdout(self.output.try_clone()?).stderr(self.remarks.try_clone()?);
        Ok(())
    }

    fn flood(&self) -> io::Result<Option<Ending>> {
        let limits =
            [(&self.output, MOST_OUTPUT_BYTES, "output"), (&self.remarks, MOST_REMARK_BYTES, "standard error")];
        for (file, most, stream) in limits {
            if file.metadata()?.len() > most {
                let limit = units::memory(most as f64);
                return Ok(Some(Ending::Failed(format!("it floods its {stream}, and was stopped after {limit}"))));
            }
        }
        Ok(None)
    }

    fn ending(&self, status: ExitStatus) -> io::Result<Ending> {
        if status.success() {
            return last_bytes(&self.output, MOST_OUTPUT_BYTES).map(Ending::Printed);
        }
        let remarks = last_bytes(&self.remarks, SHOWN_BYTES)?;
        let remarks = String::from_utf8_lossy(&remarks);
        let last_words = remarks.lines().map(str::trim).rfind(|line| !line.is_empty());
        let last_words = last_words.map(|line| format!(", after it said: {}", printable(line))).unwrap_or_default();
        Ok(Ending::Failed(format!("it crashes ({status}){last_words}")))
    }
}

fn last_bytes(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn failed_stream(source: io::Error) -> Error {
    Error::Io { path: std::env::temp_dir(), source }
}

impl<'a> Program<'a> {
    pub fn new(name: &'a OsStr, arguments: &'a [OsString], timeout: Option<Duration>) -> Result<Self> {
        Ok(Self {
            name,
            arguments,
            timeout,
            #[cfg(unix)]
            descendants: Descendants::watch().map_err(|source| Error::Io { path: name.into(), source })?,
        })
    }

    /// Whatever the outcome, the program has been ended.
    pub(super) fn run(&self, input: &str) -> Result<Ending> {
        let mut command = Command::new(self.name);
        command.args(self.arguments);
        #[cfg(unix)]
        Descendants::set_apart(&mut command);
        let streams = Streams::new(input).map_err(failed_stream)?;
        streams.attach(&mut command).map_err(failed_stream)?;

        let mut child = command.spawn().map_err(|cause| self.cannot_start(&cause))?;
        let ending = self.watch(&mut child, &streams);
        // These fail only if it has ended already.
        let _ = child.kill();
        let _ = child.wait();
        #[cfg(unix)]
        self.descendants.end(&child);
        ending.map_err(failed_stream)
    }

    fn watch(&self, child: &mut Child, streams: &Streams) -> io::Result<Ending> {
        let start = Instant::now();
        loop {
            let status = child.try_wait()?;
            if let Some(flood) = streams.flood()? {
                return Ok(flood);
            }
            if let Some(status) = status {
                return streams.ending(status);
            }
            if let Some(timeout) = self.timeout.filter(|&timeout| start.elapsed() > timeout) {
                let timeout = units::time(timeout.as_secs_f64());
                return Ok(Ending::TimedOut(format!(
                    "it hangs or is too slow, and was stopped after {timeout} (--timeout)"
                )));
            }
            #[cfg(unix)]
            if self.descendants.is_interrupted() {
                return Err(ErrorKind::Interrupted.into());
            }
            std::thread::sleep((start.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }

    fn cannot_start(&self, cause: &io::Error) -> Error {
        let (path, name) = (Path::new(self.name), self.name.display());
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
}
