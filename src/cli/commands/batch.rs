use crate::cli::args::{BatchArgs, BfileArgs, LineArgs, LineParser};
use crate::cli::console::{Console, printable};
use crate::cli::input::{LineReader, is_stdin};
use crate::cli::printer::Printer;
use crate::cli::request::Request;
use crate::cli::status::Status;
use crate::cli::vocabulary::FLAGS;
use crate::problem::{Error, Result};
use crate::solver::{Outcome, Solver};
use crate::table::Line;

pub(super) fn run(args: &BatchArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let mut status = Status::Done;
    let ending = answer_all(args, solver, console, &mut status);
    status.despite_closed_pipe(ending)
}

fn answer_all(args: &BatchArgs, solver: &Solver, console: &Console, status: &mut Status) -> Result<()> {
    let mut lines = LineReader::open(&args.file)?;
    let mut parser = LineParser::new();
    // Any line may have weights, and all rows of a CSV file have the same columns.
    let mut printer = Printer::new(console, args.format, args.reports.time, true);
    loop {
        // A program that talks to the batch waits for each answer before it sends the next line.
        if !lines.has_line_at_hand() {
            console.flush()?;
        }
        let Some(line) = lines.next()? else { break };
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        printer.restart_clock();
        let line = parser.read(&line);
        let verify = args.reports.verify || line.as_ref().is_ok_and(|line| line.verify);
        match line.and_then(|line| answer(&line, verify, solver, console)) {
            Ok((request, count, check)) => {
                let [board, _] = request.table.boards.corners();
                printer.set_check(check);
                let mut print = |line: Line| printer.print(&request, &line, solver);
                request.table.emit_board(&board, count.window, count.method, &mut print)?;
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                // Each line of the input gets one line of remarks.
                let lines_of_error = error.lines(FLAGS);
                let in_one_line = Vec::from_iter(lines_of_error.iter().map(|line| line.trim_start())).join("; ");
                let cause: String = printable(in_one_line).chars().take(2000).collect();
                *status = status.or_worse(match error {
                    Error::Disagreement(_) => Status::Disagreement,
                    Error::Limit(_) if verify => Status::TooMuch,
                    _ => Status::BadInput,
                });
                printer.print_error(&cause)?;
                console.remark(format!("error: {}", lines.place(lines.number, cause)));
            }
        }
    }
    printer.finish(solver);
    Ok(())
}

fn answer(
    line: &LineArgs,
    verify: bool,
    solver: &Solver,
    console: &Console,
) -> Result<(Request, Outcome, Option<String>)> {
    if line.request.drawing.as_deref().is_some_and(is_stdin) {
        return Err(Error::invalid("in a batch, a drawn board must be in a file"));
    }
    let request = Request::new(&line.request, &BfileArgs::default())?;
    if !request.axes.is_empty() {
        return Err(Error::invalid("a batch gives one count a line, so it takes no range, no -k each and no weight x"));
    }
    let ([board, _], solver) = (request.table.boards.corners(), line.effort.apply(solver));
    let query = request.table.query(&board)?;
    let (count, check) = super::count::answer(&query, verify, &solver, console)?;
    Ok((request, count, check))
}
