use serde_json::json;

use crate::cli::args::{Format, VerifyArgs};
use crate::cli::console::Console;
use crate::cli::query::Query;
use crate::cli::status::Status;
use crate::error::{Error, Result};
use crate::problem::method_name;
use crate::solver::Solver;
use crate::verify::{Effort, Verification, suite};

pub(super) fn run(args: &VerifyArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let (words, as_json) = (&args.query, args.format == Format::Json);
    if args.explain {
        let query = Query::new(words, &args.layout, console)?;
        return super::count::explain(args.format, &query, solver, console).map(|()| Status::of_check(true));
    }
    let is_bare = words.model.is_none()
        && words.pieces.is_none()
        && words.modulus.is_none()
        && words.holes.is_empty()
        && words.weights.is_none()
        && words.ns.is_none()
        && words.drawing.is_none();
    let agrees = match &args.against {
        _ if is_bare => built_in(as_json, solver, console)?,
        Some(path) => super::against::run(path, &Query::new(words, &args.layout, console)?, as_json, solver, console)?,
        None if args.layout.offset.is_some() => {
            return Err(Error::invalid("--offset numbers a file's rows, so it needs --against"));
        }
        None => {
            let (query, mut solver) = (Query::new(words, &args.layout, console)?, solver.clone());
            query.allow_work_dir(args.work_dir.as_deref())?;
            solver.work_dir.clone_from(&args.work_dir);
            methods(&query, as_json, &solver, console)?
        }
    };
    if args.time {
        console.report_time("several", solver);
    }
    Ok(Status::of_check(agrees))
}

fn built_in(as_json: bool, solver: &Solver, console: &Console) -> Result<bool> {
    let summaries = suite::run(solver)?;
    for summary in &summaries {
        let suite::Summary { name, problems, agreed, disagreements, seconds } = summary;
        let object = json!({ "source": name, "problems": problems, "agreed": agreed, "disagreements": disagreements, "seconds": seconds });
        if as_json { console.line(object)? } else { console.line(summary)? }
    }
    Ok(summaries.iter().all(|summary| summary.disagreements.is_empty()))
}

fn methods(query: &Query, as_json: bool, solver: &Solver, console: &Console) -> Result<bool> {
    let solver = solver.for_one_query();
    if !query.is_one_problem() {
        solver.admit_checked(&query.table, Effort::THOROUGH)?;
    }
    let mut all_agree = true;
    for board in query.table.boards.iter() {
        let question = query.table.question(&board)?;
        let problem = question.problem.summary();
        let verification = solver.verify_question(question)?;
        all_agree &= verification.agrees();
        solver.exempt(|| report(&problem, &verification, as_json, console))?;
    }
    Ok(all_agree)
}

fn report(problem: &str, verification: &Verification, as_json: bool, console: &Console) -> Result<()> {
    if !as_json {
        return console.line(format!("{problem}\n{verification}"));
    }
    verification.checks.iter().try_for_each(|check| {
        console.line(json!({
            "problem": problem,
            "method": method_name(check.method()),
            "spare_prime": check.is_spare,
            "seconds": check.seconds,
            "agrees": check.agrees,
            "count": check.sum().to_string(),
        }))
    })
}
