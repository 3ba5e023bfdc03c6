//! The `transmat` command. It is public only for the binary, and is no part of the library's
//! interface.

mod args;
mod commands;
mod console;
mod drawing;
mod gallery;
mod input;
mod judges;
mod mistakes;
pub(crate) mod notation;
mod printer;
mod query;
mod rows;
mod status;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use clap::Parser;

use crate::error::Error;
use crate::solver::Solver;
use args::Cli;
use console::Console;
use status::Status;

/// Runs the command with these arguments, the first being its name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_on(&Console::new(io::stdout(), io::stderr()), arguments)
}

fn run_on(console: &Console, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => {
            let solver = Solver::new().for_the_command();
            console.attend(&solver.monitor, || commands::run(&cli.command, &solver, console))
        }
        Err(flaw) if flaw.use_stderr() => {
            let _ = flaw.print();
            Ok(Status::BadInput)
        }
        Err(help) => {
            help.print().map(|()| Status::Done).map_err(|source| Error::Io { path: "standard output".into(), source })
        }
    };
    let is_closed_pipe =
        |error: &Error| matches!(error, Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe);
    let error = match (outcome, console.flush()) {
        (Ok(status), Ok(())) => return status as u8,
        (Ok(status), Err(error)) if is_closed_pipe(&error) => return status as u8,
        (Ok(_) | Err(Error::Cancelled), Err(error)) | (Err(error), _) => error,
    };
    if is_closed_pipe(&error) {
        return Status::Done as u8;
    }
    console.remark(format!("error: {error}"));
    (match error {
        Error::Disagreement(_) => Status::Disagreement,
        Error::Limit(_) => Status::TooMuch,
        Error::Invalid(_) | Error::Io { .. } | Error::Cancelled => Status::BadInput,
    }) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Method;
    use crate::solver::fault::PLANTED;

    fn status(words: &str) -> u8 {
        run_on(
            &Console::new(io::sink(), io::sink()),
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
            PLANTED.set(None);
            assert_eq!(status(words), 0, "{words}");
            PLANTED.set(Some(method));
            assert_eq!(status(words), 1, "{words}");
        }
        assert_eq!(status("verify"), 1);
    }

    #[test]
    fn the_arguments_are_consistent() {
        <Cli as clap::CommandFactory>::command().debug_assert();
    }
}
