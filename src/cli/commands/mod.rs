//! One file for each command, and for each option that gives a command another job, such as `--sum`.

mod against;
mod batch;
mod bench;
mod count;
mod documentation;
mod explain;
mod formula;
mod growth;
mod judge;
mod list;
mod matrix;
mod pieces;
mod probabilities;
mod recurrence;
mod sample;
mod spectrum;
mod sum;
mod verify;
mod widths;

use std::ffi::OsString;

use super::args::Command;
use super::console::Console;
use super::status::Status;
use crate::problem::Result;
use crate::solver::Solver;

pub(super) fn run(command: &Command, launcher: &[OsString], solver: &Solver, console: &Console) -> Result<Status> {
    let done = |()| Status::Done;
    match command {
        Command::Count(args) => count::run(args, &args.effort.apply(solver), console).map(done),
        Command::List(args) => list::run(args, &args.board.limits.apply(solver), console).map(done),
        Command::Sample(args) => sample::run(args, &args.board.limits.apply(solver), console).map(done),
        Command::Probabilities(args) => probabilities::run(args, &args.board.limits.apply(solver), console).map(done),
        Command::Judge(args) => judge::run(args, &args.limits.apply(solver), console),
        Command::Batch(args) => batch::run(args, &args.effort.apply(solver), console),
        Command::Verify(args) => verify::run(args, &args.effort.apply(solver), console),
        Command::Bench(args) => bench::run(args, launcher, solver, console),
        Command::Recurrence(args) => recurrence::run(args, &args.piece.limits.apply(solver), console),
        Command::Formula(args) => formula::run(args, &args.piece.limits.apply(solver), console).map(done),
        Command::Growth(args) => growth::run(args, &args.piece.limits.apply(solver), console).map(done),
        Command::Spectrum(args) => spectrum::run(args, &args.piece.limits.apply(solver), console).map(done),
        Command::Matrix(args) => matrix::run(args, &args.piece.limits.apply(solver), console).map(done),
        Command::Pieces { model } => pieces::run(model.as_ref(), console).map(done),
        Command::Completions { shell } => console.write(|out| documentation::completions(*shell, out)).map(done),
        Command::Man => console.write(documentation::manual).map(done),
    }
}
