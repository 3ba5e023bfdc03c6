//! The `transmat` command. It is public only for the binary, and is no part of the library's
//! interface.

mod args;
mod bench;
mod commands;
mod console;
mod drawing;
mod family_checks;
mod format;
mod gallery;
mod input;
mod judges;
mod notation;
mod printer;
mod request;
mod rows;
mod runner;
mod status;
mod vocabulary;

use std::ffi::OsString;
use std::io;

use clap::Parser;

use crate::problem::Error;
use crate::solver::Solver;
use args::Cli;
use console::{Console, failed_write};
use status::{Status, is_closed_pipe};

/// Runs the command with these arguments, the first being its name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_launched_by(&[], arguments)
}

/// The same inside another program, such as Python. `launcher` is a command line that starts the command again.
pub(crate) fn run_launched_by(launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_on(&Console::new(io::stdout(), io::stderr()), launcher, arguments)
}

fn run_on(console: &Console, launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let outcome = match Cli::try_parse_from(&arguments) {
        Ok(cli) => {
            let solver = Solver::new();
            console.with_progress(&solver.planner.monitor, || commands::run(&cli.command, launcher, &solver, console))
        }
        Err(flaw) if flaw.use_stderr() => {
            let _ = args::with_suggestion(flaw, &arguments).print();
            Ok(Status::BadInput)
        }
        Err(help) => help.print().map(|()| Status::Done).map_err(failed_write),
    };
    let error = match (outcome, console.flush()) {
        (Ok(status), Ok(())) => return status as u8,
        (Ok(status), Err(error)) if is_closed_pipe(&error) => return status as u8,
        (Ok(_) | Err(Error::Cancelled), Err(error)) | (Err(error), _) => error,
    };
    if is_closed_pipe(&error) {
        return Status::Done as u8;
    }
    for (index, line) in error.lines(vocabulary::FLAGS).into_iter().enumerate() {
        console.remark(if index == 0 { format!("error: {line}") } else { line });
    }
    Status::of_error(&error) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Method;
    use crate::runtime::fault::{FaultSite, PLANTED_SITE};

    fn status(words: &str) -> u8 {
        run_on(
            &Console::new(io::sink(), io::sink()),
            &[],
            ["transmat"].into_iter().chain(words.split(' ')).map(OsString::from),
        )
    }

    #[test]
    fn a_planted_fault_gives_exit_1() {
        for (method, words) in [
            (Method::Sweep, "verify kings 6 -k each"),
            (Method::Power, "verify dominoes 4x6"),
            (Method::Recurrence, "verify kings 4x30 --mod 1e6"),
            (Method::Series, "verify kings 9 -k 3"),
            (Method::ProfileDp, "verify kings 5"),
            (Method::Sweep, "count kings 7 --method sweep --verify"),
            (Method::Determinant, "count dominoes 8x5000 --verify"),
        ] {
            PLANTED_SITE.set(None);
            assert_eq!(status(words), 0, "{words}");
            PLANTED_SITE.set(Some(FaultSite::Answer(method)));
            assert_eq!(status(words), 1, "{words}");
        }
        assert_eq!(status("verify"), 1);
    }

    #[test]
    fn the_arguments_are_consistent() {
        <Cli as clap::CommandFactory>::command().debug_assert();
    }
}
