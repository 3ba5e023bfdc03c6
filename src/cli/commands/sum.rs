//! `count --sum`.

use crate::analysis::RunningTotal;
use crate::arith::Fraction;
use crate::cli::args::{CountArgs, Format};
use crate::cli::console::Console;
use crate::cli::printer::{self, Printer};
use crate::cli::request::Request;
use crate::problem::{Error, Result, Steps};
use crate::solver::Solver;
use crate::table::{Line, Table};
use crate::verify::Effort;

pub(super) fn run(args: &CountArgs, request: &Request, solver: &Solver, console: &Console) -> Result<()> {
    args.format.require("--sum", &[Format::Csv])?;
    if request.axes.is_empty() {
        return Err(Error::invalid("--sum adds up the lines of a range or a family, so it needs one, as in 4x1..100"));
    }
    let has_weights = !request.table.template.weights.is_empty();
    let mut printer = Printer::new(console, args.format, args.reports.time, has_weights);
    let sum = if args.reports.verify {
        verified_sum(&request.table, solver, console)?
    } else {
        solver.total_of(&request.table)?
    };
    printer.print_sum(describe(request), solver.spell(&sum))?;
    printer.finish(solver);
    Ok(())
}

/// Each line is counted and checked on its own.
fn verified_sum(table: &Table, solver: &Solver, console: &Console) -> Result<Fraction> {
    let mut total = RunningTotal::of(table)?;
    let solver = solver.for_one_query();
    solver.admit_checked(table, Effort::ONE_CHECK)?;
    for board in table.boards.iter() {
        let (count, _) = super::count::answer(&table.query(&board)?, true, &solver, console)?;
        table.emit_board(&board, count.window, count.method, &mut |line| {
            total.add(&line.value);
            Ok(())
        })?;
    }
    Ok(total.finish())
}

/// The keys of a line, with a range for each coordinate that varies.
fn describe(request: &Request) -> serde_json::Value {
    let [first, last] = request.table.boards.corners();
    let mut object = printer::describe(&request.table.template, &Line::blank(&first));
    for (key, first, last) in [("width", first.width, last.width), ("height", first.height, last.height)] {
        object[key] = Steps::new(first, last, 1u32).to_string().into();
    }
    for axis in &request.axes {
        let range = axis.span().map(|span| Steps::new(span.first.clone(), span.last.clone(), span.step.clone()));
        object[axis.name()] = range.map_or_else(|| "several".into(), |range| range.to_string()).into();
    }
    if request.table.boards.family().is_some_and(|family| family.pieces.is_some()) {
        object["pieces"] = "several".into();
    }
    object
}
