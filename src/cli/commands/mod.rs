//! One file for each command.

mod against;
mod batch;
mod bench;
mod count;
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

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::{Cli, Command};
use super::console::Console;
use super::status::Status;
use crate::problem::Result;
use crate::problem::description::NAMES;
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
        Command::Recurrence(args) => recurrence::run(args, &args.subject.limits.apply(solver), console),
        Command::Formula(args) => formula::run(args, &args.subject.limits.apply(solver), console).map(done),
        Command::Growth(args) => growth::run(args, &args.subject.limits.apply(solver), console).map(done),
        Command::Spectrum(args) => spectrum::run(args, &args.subject.limits.apply(solver), console).map(done),
        Command::Matrix(args) => matrix::run(args, &args.subject.limits.apply(solver), console).map(done),
        Command::Pieces { model } => pieces::run(model.as_ref(), console).map(done),
        Command::Completions { shell } => console.write(|out| completions(*shell, out)).map(done),
        Command::Man => console.write(manual).map(done),
    }
}

fn completions(shell: Shell, out: &mut dyn std::io::Write) -> std::io::Result<()> {
    // The generator panics on a failed write, so it writes to memory.
    let (mut cli, mut script) = (Cli::command(), Vec::new());
    clap_complete::generate(shell, &mut cli, "transmat", &mut script);
    out.write_all(&script)?;
    if shell == Shell::Fish {
        // For fish, it leaves out positional arguments.
        let takes_model = |command: &&clap::Command| command.get_positionals().any(|arg| arg.get_id() == "model");
        let commands: Vec<_> = cli.get_subcommands().filter(takes_model).map(clap::Command::get_name).collect();
        let models: Vec<_> = NAMES.iter().map(|known| known.name).collect();
        let (commands, models) = (commands.join(" "), models.join(" "));
        writeln!(out, "complete -c transmat -n \"__fish_seen_subcommand_from {commands}\" -f -a \"{models}\"")?;
    }
    Ok(())
}

/// One page, with a section for each command.
fn manual(out: &mut dyn std::io::Write) -> std::io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = clap_mangen::Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    let pages = [&cli].into_iter().chain(cli.get_subcommands());
    pages.into_iter().try_for_each(|command| {
        let help =
            command.clone().term_width(76).render_long_help().to_string().replace('\\', "\\e").replace('-', "\\-");
        let lines: String = help.lines().map(|line| format!("\\&{line}\n")).collect();
        write!(out, ".SH {}\n.nf\n{lines}.fi\n", command.get_name().to_uppercase())
    })
}
