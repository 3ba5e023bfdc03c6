use clap::{CommandFactory, FromArgMatches, Parser};

use crate::cli::args::{BatchArgs, Effort, Layout, QueryArgs};
use crate::cli::console::{Console, printable};
use crate::cli::input::{Lines, is_stdin};
use crate::cli::notation;
use crate::cli::printer::Printer;
use crate::cli::query::Query;
use crate::cli::status::Status;
use crate::error::{Error, Result};
use crate::solver::{Outcome, Solver};

/// As many as a drawing can have.
const MOST_HOLES: usize = crate::drawing::MOST_CELLS;
/// Only `--hole` may be repeated, so clap finds a flaw among this many others.
const MOST_ARGUMENTS: usize = 200;

/// The arguments of one line. They override the batch's own options.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, color = clap::ColorChoice::Never)]
struct LineArgs {
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    effort: Effort,
    #[arg(long)]
    verify: bool,
}

pub(super) fn run(args: &BatchArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let (mut lines, mut parser) = (Lines::open(&args.file)?, LineArgs::command());
    let (mut printer, mut status) = (Printer::new(console, args.format, args.reports.time), Status::Done);
    while let Some(line) = lines.next()? {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        match parse(&line, &mut parser).and_then(|line| answer(&line, args.reports.verify, solver, console)) {
            Ok((query, count)) => {
                let [board, _] = query.table.boards.corners();
                query
                    .table
                    .emit_board(&board, count.tally, count.method, &mut |line| printer.print(&query, &line, solver))?;
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                let cause: String = printable(&error).chars().take(2000).collect();
                printer.print_error(&cause)?;
                console.remark(format!("error: {}", lines.place(lines.number, cause)));
                if status != Status::Disagreement {
                    status =
                        if matches!(error, Error::Disagreement(_)) { Status::Disagreement } else { Status::BadInput };
                }
            }
        }
        console.flush()?;
    }
    printer.finish(solver);
    Ok(status)
}

/// Holes go past clap, which holds a kilobyte for each.
fn parse(line: &str, parser: &mut clap::Command) -> Result<LineArgs> {
    let arguments = line.split_whitespace().take_while(|argument| !argument.starts_with('#'));
    let mut arguments = arguments.map(|argument| argument.trim_matches(['"', '\''])).peekable();
    let (mut holes, mut others) = (Vec::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let is_hole = argument == "--hole";
        let cell = if is_hole { arguments.peek().copied() } else { argument.strip_prefix("--hole=") };
        match cell.and_then(|cell| notation::hole(cell).ok()) {
            Some(hole) => {
                holes.push(hole);
                arguments.next_if(|_| is_hole);
            }
            None => others.push(argument),
        }
        if holes.len() > MOST_HOLES {
            return Err(Error::Invalid(format!("too many holes; the limit is {MOST_HOLES} a line")));
        }
        if others.len() == MOST_ARGUMENTS {
            break;
        }
    }
    let matches = parser.try_get_matches_from_mut(others).map_err(first_line)?;
    let mut parsed = LineArgs::from_arg_matches(&matches).map_err(first_line)?;
    parsed.query.holes.append(&mut holes);
    Ok(parsed)
}

fn first_line(flaw: clap::Error) -> Error {
    Error::invalid(flaw.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
}

fn answer(line: &LineArgs, verify_all: bool, solver: &Solver, console: &Console) -> Result<(Query, Outcome)> {
    if line.query.drawing.as_deref().is_some_and(is_stdin) {
        return Err(Error::invalid("in a batch, a drawn board must be in a file"));
    }
    let query = Query::new(&line.query, &Layout::default(), console)?;
    if !query.axes.is_empty() {
        return Err(Error::invalid("a batch gives one count a line, so it takes no range, no -k each and no weight x"));
    }
    let ([board, _], solver) = (query.table.boards.corners(), line.effort.apply(solver));
    let question = query.table.question(&board)?;
    let count = solver.answer(&question)?;
    if verify_all || line.verify {
        super::count::confirm(&question, &count, &solver, console)?;
    }
    Ok((query, count))
}
