//! `count`: one board or a range, with `--leading` and `--verify`.

use crate::analysis::LeadingDigits;
use crate::cli::args::{CountArgs, Format};
use crate::cli::console::Console;
use crate::cli::printer::Printer;
use crate::cli::request::Request;
use crate::plan::Query;
use crate::problem::{Error, Pieces, Result, method_name};
use crate::solver::{Outcome, Printable, Solver};
use crate::table::Line;
use crate::verify::{Effort, abbreviate};

pub(super) fn run(args: &CountArgs, solver: &Solver, console: &Console) -> Result<()> {
    if args.layout.offset.is_some() && args.format != Format::Bfile {
        return Err(Error::invalid("--offset numbers the lines of a b-file, so it needs --format bfile"));
    }
    let request = Request::new(&args.request, &args.layout)?;
    let table = &request.table;
    request.allow_work_dir(args.work_dir.as_deref())?;
    if args.sum {
        return super::sum::run(args, &request, solver, console);
    }
    if args.explain {
        return super::explain::run(args.format, &request, solver, console);
    }
    if let Some(digits) = args.leading {
        return leading(digits, args, &request, solver, console);
    }
    if args.format == Format::Bfile && table.template.has_fractions() {
        return Err(Error::invalid(
            "a b-file holds integers, and these weights give fractions; use --format csv or json",
        ));
    }
    let mut printer = Printer::new(console, args.format, args.reports.time, !table.template.weights.is_empty());
    if request.is_one_problem() || args.reports.verify {
        board_by_board(args, &request, &mut printer, solver, console)?;
    } else {
        table.run(solver, &mut |line| printer.print(&request, &line, solver))?;
    }
    printer.finish(solver);
    Ok(())
}

/// Counts each board on its own, as a check or a work folder needs. Otherwise the boards of a range share their work.
fn board_by_board(
    args: &CountArgs,
    request: &Request,
    printer: &mut Printer,
    solver: &Solver,
    console: &Console,
) -> Result<()> {
    let table = &request.table;
    let mut solver = if args.reports.verify { solver.for_one_query() } else { solver.clone() };
    solver.work_dir.clone_from(&args.work_dir);
    if !request.is_one_problem() {
        solver.admit_checked(table, Effort::ONE_CHECK)?;
    }
    for board in table.boards.iter() {
        let query = table.query(&board)?;
        if let (Some(path), Some(shard)) = (&args.work_dir, args.shard) {
            solver.resume(&query, path, Some(shard))?;
            break;
        }
        let count = if args.reports.verify {
            let (count, check) = answer(&query, true, &solver, console)?;
            printer.set_check(check);
            Printable::Counted(count)
        } else {
            solver.printable_answer(&query)?
        };
        solver.exempt(|| match count {
            Printable::Counted(count) => {
                table.emit_board(&board, count.window, count.method, &mut |line| printer.print(request, &line, &solver))
            }
            Printable::Spelled { digits, pieces, method } => {
                let pieces = (!matches!(query.problem.pieces, Pieces::Full | Pieces::Any)).then_some(pieces);
                printer.print_spelled(request, &Line { pieces, method, ..Line::blank(&board) }, digits)
            }
        })?;
    }
    Ok(())
}

fn leading(digits: usize, args: &CountArgs, request: &Request, solver: &Solver, console: &Console) -> Result<()> {
    args.format.require("--leading", &[Format::Csv])?;
    if request.table.template.modulus.is_some() {
        return Err(Error::invalid("--leading gives the first digits of the exact count, so it takes no --mod"));
    }
    let has_weights = !request.table.template.weights.is_empty();
    let mut printer = Printer::new(console, args.format, args.reports.time, has_weights).with_value_key("leading");
    let mut print = |line: &Line, digits: LeadingDigits| printer.print_spelled(request, line, digits.to_string());
    solver.leading_lines(&request.table, digits, &mut print)?;
    printer.finish(solver);
    Ok(())
}

/// A count and, with `--verify`, how it was checked. A count that fails its check, or has none, is an error.
pub(super) fn answer(
    query: &Query,
    verify: bool,
    solver: &Solver,
    console: &Console,
) -> Result<(Outcome, Option<String>)> {
    if !verify {
        return Ok((solver.stored_answer(query)?, None));
    }
    let (count, check) = solver.answer_and_check(query)?;
    let problem = query.problem.summary();
    let method = method_name(count.method);
    if !check.agrees {
        let [ours, theirs] = [count.sum(query), check.sum()].map(|sum| abbreviate(&sum.to_string()));
        let other = check.name();
        return Err(Error::Disagreement(format!("{problem}: {method} gives {ours}, but {other} gives {theirs}")));
    }
    let how = format!("{method} agrees with {}", check.name());
    solver.exempt(|| console.remark(format!("verified {problem}: {how}")));
    Ok((count, Some(how)))
}
