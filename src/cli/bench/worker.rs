//! One run of one method, in a process of its own: both what that process does, and how it is started and read.
//!
//! The worker reads a line of words such as a batch has, since a command line could not hold a large drawing's holes.
//! It prints a count on each line, and then a line of JSON with its status and its peak memory.

use std::ffi::OsString;
use std::io;

use serde_json::{Value, json};

use super::cases::BenchCase;
use super::results::{NoAnswer, RunOutcome, RunStatus, TimedRun};
use crate::cli::args::{BfileArgs, Limits, LineParser};
use crate::cli::console::{Console, peak_bytes};
use crate::cli::request::Request;
use crate::cli::runner::{Completion, Invocation, ProgramExit, Runner};
use crate::problem::{Error, Method, Result};
use crate::solver::{Printable, Solver};

/// Starts workers.
pub(in crate::cli) struct Workers {
    program: OsString,
    arguments: Vec<OsString>,
    limits: String,
}

impl Workers {
    /// `launcher` is the command line that starts `transmat`. If it is empty, that is this executable.
    pub fn new(launcher: &[OsString], limits: &Limits) -> Result<Self> {
        let (program, arguments) = match launcher.split_first() {
            Some((program, arguments)) => (program.clone(), arguments),
            None => {
                let executable =
                    std::env::current_exe().map_err(|source| Error::Io { path: "transmat".into(), source })?;
                (executable.into(), launcher)
            }
        };
        let arguments = [arguments, &["bench".into(), "--worker".into()]].concat();
        Ok(Self { program, arguments, limits: limits.words() })
    }

    pub(super) fn run(&self, method: Method, case: &BenchCase, runner: &Runner) -> Result<RunOutcome> {
        let ending = runner.run(&Invocation {
            program: &self.program,
            arguments: &self.arguments,
            input: &format!("{} --method {method} {}", case.words(), self.limits),
            // The worker refuses an answer that is too long for its limits.
            most_output_bytes: usize::MAX,
            needs_own_peak: false,
        })?;
        Ok(match ending {
            ProgramExit::Printed(completion) => read(completion),
            ProgramExit::TimedOut(_) => Err(NoAnswer::TOO_SLOW),
            ProgramExit::Failed(cause) => Err(NoAnswer::failed(cause)),
        })
    }
}

fn read(Completion { output, seconds, peak_bytes }: Completion) -> RunOutcome {
    let unreadable = || NoAnswer::failed("its output cannot be read".into());
    let mut output = String::from_utf8(output).map_err(|_| unreadable())?;
    let last_line = output.split_off(output.rfind('{').ok_or_else(unreadable)?);
    let report: Value = last_line.parse().map_err(|_| unreadable())?;
    match report["status"].as_str().and_then(|status| status.parse().ok()).ok_or_else(unreadable)? {
        RunStatus::Ok => Ok(TimedRun {
            output,
            pieces: report["pieces"].as_str().map(String::from),
            seconds,
            peak_bytes: report["peak_bytes"].as_u64().unwrap_or(peak_bytes),
        }),
        status => Err(NoAnswer { status, cause: None }),
    }
}

/// All that the worker does: it reads one query, and prints its counts and the line of JSON.
pub(in crate::cli) fn serve(solver: &Solver, console: &Console) -> Result<()> {
    let words =
        io::read_to_string(io::stdin()).map_err(|source| Error::Io { path: "standard input".into(), source })?;
    let line = LineParser::new().read(&words)?;
    let request = Request::new(&line.request, &BfileArgs::default())?;
    let (status, pieces) = match print_counts(&request, &line.effort.apply(solver), console) {
        Ok(pieces) => (RunStatus::Ok, pieces),
        // The problem itself is valid, so only the method can be at fault.
        Err(Error::Invalid(_)) => (RunStatus::NotApplicable, None),
        Err(error) if error.exceeds_time() && !error.exceeds_memory() => (RunStatus::TooSlow, None),
        Err(Error::Limit(_)) => (RunStatus::TooLarge, None),
        Err(error) => return Err(error),
    };
    console.line(json!({ "status": status.to_string(), "pieces": pieces, "peak_bytes": peak_bytes() }))
}

/// Does the work of `count`. For `max` and `max-J`, it also gives the number of pieces.
fn print_counts(request: &Request, solver: &Solver, console: &Console) -> Result<Option<String>> {
    let table = &request.table;
    let [board, _] = table.boards.corners();
    let mut last_pieces = None;
    match solver.printable_answer(&table.query(&board)?)? {
        Printable::Spelled { digits, pieces, .. } => {
            console.line(digits)?;
            last_pieces = Some(pieces);
        }
        Printable::Counted(count) => table.emit_board(&board, count.window, count.method, &mut |line| {
            last_pieces = line.pieces;
            console.line(solver.spell(&line.value))
        })?,
    }
    let is_near_max = table.template.pieces.below_max().is_some();
    Ok(last_pieces.filter(|_| is_near_max).map(|pieces| pieces.to_string()))
}
