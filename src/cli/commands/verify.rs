//! `verify`: compares the methods on the built-in suite or on the given boards.

use serde_json::json;

use crate::cli::args::{Format, VerifyArgs};
use crate::cli::console::Console;
use crate::cli::request::Request;
use crate::cli::status::Status;
use crate::problem::{Boundary, Error, Result, method_name};
use crate::solver::Solver;
use crate::verify::{Effort, Verification, suite};

pub(super) fn run(args: &VerifyArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let words = &args.request;
    let as_json = args.format == Format::Json;
    if args.explain {
        let request = Request::new(words, &args.layout)?;
        return super::explain::run(args.format, &request, solver, console).map(|()| Status::Done);
    }
    let is_bare = words.model.is_none()
        && words.pieces.is_none()
        && words.modulus.is_none()
        && words.holes.is_empty()
        && words.weights.is_none()
        && words.ns.is_none()
        && words.height.is_none()
        && words.drawing.is_none()
        && words.boundary == Boundary::Open
        && args.layout.offset.is_none()
        && !args.layout.antidiagonals;
    let status = match &args.against {
        _ if is_bare => built_in(as_json, solver, console)?,
        Some(path) => super::against::run(path, args, solver, console)?,
        None if args.layout.offset.is_some() => {
            return Err(Error::invalid("--offset numbers a file's rows, so it needs --against"));
        }
        None => {
            let request = Request::new(words, &args.layout)?;
            request.allow_work_dir(args.work_dir.as_deref())?;
            let mut solver = solver.clone();
            solver.work_dir.clone_from(&args.work_dir);
            methods(&request, as_json, &solver, console)?
        }
    };
    if args.time {
        console.report_time("several", solver);
    }
    Ok(status)
}

fn built_in(as_json: bool, solver: &Solver, console: &Console) -> Result<Status> {
    let summaries = suite::run(solver)?;
    let printing = summaries.iter().try_for_each(|summary| {
        let suite::Summary { name, problems, agreed, disagreements, seconds } = summary;
        let object = json!({
            "source": name,
            "problems": problems,
            "agreed": agreed,
            "disagreements": disagreements,
            "seconds": seconds,
        });
        if as_json { console.line(object) } else { console.line(summary) }
    });
    Status::of_check(summaries.iter().all(|summary| summary.disagreements.is_empty())).despite_closed_pipe(printing)
}

fn methods(request: &Request, as_json: bool, solver: &Solver, console: &Console) -> Result<Status> {
    let solver = solver.for_one_query();
    if !request.is_one_problem() {
        solver.admit_checked(&request.table, Effort::THOROUGH)?;
    }
    let mut all_agree = true;
    let ending = request.table.boards.iter().try_for_each(|board| {
        let query = request.table.query(&board)?;
        let problem = query.problem.summary();
        let verification = solver.verify_query(query)?;
        all_agree &= verification.agrees();
        solver.exempt(|| report(&problem, &verification, as_json, console))
    });
    Status::of_check(all_agree).despite_closed_pipe(ending)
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
