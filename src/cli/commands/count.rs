use serde_json::json;

use crate::cli::args::{CountArgs, Format};
use crate::cli::console::Console;
use crate::cli::printer::{self, Printer};
use crate::cli::query::Query;
use crate::error::{Error, Result};
use crate::plan::{Question, units};
use crate::solver::{Outcome, Solver};
use crate::table::Line;
use crate::verify::{Effort, abbreviate};

pub(super) fn run(args: &CountArgs, solver: &Solver, console: &Console) -> Result<()> {
    if args.layout.offset.is_some() && args.format != Format::Bfile {
        return Err(Error::invalid("--offset numbers the lines of a b-file, so it needs --format bfile"));
    }
    let query = Query::new(&args.query, &args.layout, console)?;
    let (table, is_one) = (&query.table, query.is_one_problem());
    query.allow_work_dir(args.work_dir.as_deref())?;
    if args.explain {
        return explain(args.format, &query, solver, console);
    }
    let mut printer = Printer::new(console, args.format, args.reports.time);
    let mut print = |line: Line| printer.print(&query, &line, solver);
    if !is_one && !args.reports.verify {
        table.run(solver, &mut print)?;
    } else {
        let solver = &if args.reports.verify { solver.for_one_query() } else { solver.clone() };
        if !is_one {
            solver.admit_checked(table, Effort::ONE_CHECK)?;
        }
        for board in table.boards.iter() {
            let question = table.question(&board)?;
            let count = match &args.work_dir {
                Some(path) => solver.resume(&question, path, args.shard)?,
                None => Some(solver.answer(&question)?),
            };
            let Some(count) = count else { break };
            if args.reports.verify {
                confirm(&question, &count, solver, console)?;
            }
            solver.exempt(|| table.emit_board(&board, count.tally, count.method, &mut print))?;
        }
    }
    printer.finish(solver);
    Ok(())
}

/// The work of `--verify`. A count that fails it is not printed.
pub(super) fn confirm(question: &Question, count: &Outcome, solver: &Solver, console: &Console) -> Result<()> {
    let (problem, method) = (question.problem.summary(), crate::problem::method_name(count.method));
    let remark = match solver.confirm(question, count)? {
        Some(check) if check.agrees => format!("verified {problem}: {method} agrees with {}", check.name()),
        Some(check) => {
            let [ours, theirs] = [count.sum(question), check.sum()].map(|sum| abbreviate(&sum.to_string()));
            return Err(Error::Disagreement(format!(
                "{problem}: {method} gives {ours}, but {} gives {theirs}",
                check.name()
            )));
        }
        None => format!("not verified: nothing independent could check {problem} in comparable time"),
    };
    solver.exempt(|| console.remark(remark));
    Ok(())
}

/// Of a range it shows the largest board's plan, and the whole range's time and memory.
pub(super) fn explain(format: Format, query: &Query, solver: &Solver, console: &Console) -> Result<()> {
    format.require("--explain", &[])?;
    let (planner, [_, board]) = (solver.planner.settled(), query.table.boards.corners());
    let question = query.table.question(&board)?;
    let mut plan = planner.explain(&question)?;
    let range = (!query.is_one_problem()).then(|| query.table.cost(&planner)).transpose()?;
    plan.cost.bytes = range.map_or(0.0, |range| range.bytes).max(plan.cost.bytes);
    if format == Format::Json {
        let line = Line { method: plan.method(), ..Line::blank(&board) };
        let mut object = printer::describe(&question.problem, &line);
        object["how"] = plan.description.clone().into();
        object["why"] = plan.reason.into();
        object["states"] = plan.states.map(units::amount).into();
        object["digits"] = units::amount(plan.digits).into();
        object["seconds"] = range.map_or(plan.seconds(), |range| planner.seconds_here(range)).into();
        object["peak_bytes"] = plan.bytes().ceil().into();
        let others = plan
            .others
            .iter()
            .map(|(method, cost)| json!({ "method": method.to_string(), "seconds": cost.map(|cost| cost.seconds) }));
        object["others"] = others.collect();
        console.line(object)?;
    } else {
        console.line(&plan)?;
        range.iter().try_for_each(|range| {
            console.line(format!("range:   about {} in all", units::time(planner.seconds_here(*range))))
        })?;
    }
    if range.is_some() { query.table.admitted_cost(&planner).map(drop) } else { planner.choose(&question).map(drop) }
}
