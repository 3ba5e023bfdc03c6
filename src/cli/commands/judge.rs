use std::path::Path;

use num_bigint::BigInt;
use serde_json::json;

use crate::cli::args::{Format, JudgeArgs};
use crate::cli::console::Console;
use crate::cli::input::{Lines, is_stdin};
use crate::cli::judges::{self, Answers, Case, Cases, Finding, Judge, Program};
use crate::cli::printer::Printer;
use crate::cli::query::Query;
use crate::cli::status::Status;
use crate::error::{Error, Result};
use crate::solver::{Count, Solver};
use crate::table::Line;

pub(super) fn run(args: &JudgeArgs, solver: &Solver, console: &Console) -> Result<Status> {
    if args.generate {
        return generate(args, console).map(|()| Status::Done);
    }
    if let Some((name, arguments)) = args.run.split_first() {
        return test(args, &Program::new(name, arguments, args.timeout.0)?, solver, console);
    }
    let Some(output) = &args.against else { return answer(args, solver, console).map(|()| Status::Done) };
    let Verdict { agrees, text } = check(args, output, solver)?;
    match args.format {
        Format::Json => console.line(json!({ "agrees": agrees, "verdict": text }))?,
        _ => console.line(text)?,
    }
    Ok(Status::of_check(agrees))
}

struct Verdict {
    agrees: bool,
    text: String,
}

/// The count of the case that was read last.
fn count(judge: &Judge, case: &Case, cases: &Cases, solver: &Solver) -> Result<Count> {
    solver.count(&judge.problem(case)).map_err(|error| error.reworded(|cause| cases.lines().place(cases.line, cause)))
}

fn no_case(cases: &Cases) -> Error {
    cases.lines().flaw_of_whole("there is no case in it")
}

fn answer(args: &JudgeArgs, solver: &Solver, console: &Console) -> Result<()> {
    let mut cases = Cases::new(args.judge, Lines::open(&args.file)?)?;
    let mut printer = Printer::new(console, args.format, false);
    while let Some(case) = cases.next()? {
        let count = count(args.judge, &case, &cases, solver)?;
        if args.judge.numbers_answers && args.format == Format::Text {
            console.write(|out| write!(out, "{} ", cases.count))?;
        }
        let query = Query::of(&args.judge.problem(&case));
        let [board, _] = query.table.boards.corners();
        let value = BigInt::from(count.value().clone()).into();
        let line = Line { pieces: count.pieces(), method: count.method(), value, ..Line::blank(&board) };
        printer.print(&query, &line, solver)?;
    }
    if cases.count == 0 && !cases.may_be_empty() { Err(no_case(&cases)) } else { Ok(()) }
}

fn check(args: &JudgeArgs, output: &Path, solver: &Solver) -> Result<Verdict> {
    if is_stdin(&args.file) && is_stdin(output) {
        return Err(Error::invalid("the input and --against cannot both be standard input"));
    }
    let mut cases = Cases::new(args.judge, Lines::open(&args.file)?)?;
    let mut answers = Answers::new(args.judge, Lines::open(output)?);
    while let Some(case) = cases.next()? {
        let count = count(args.judge, &case, &cases, solver)?;
        if let Some(fault) = answers.fault(count.value(), solver)? {
            let (number, line, input) = (cases.count, cases.line, &case.lines()[0]);
            let text = format!("case {number}, the input \"{input}\" on line {line}, fails: {fault}");
            return Ok(Verdict { agrees: false, text });
        }
    }
    // An empty check must not pass.
    if cases.count == 0 {
        return Err(no_case(&cases));
    }
    Ok(match answers.surplus()? {
        Some(text) => Verdict { agrees: false, text },
        None => Verdict { agrees: true, text: format!("all {} answers agree", cases.count) },
    })
}

fn generate(args: &JudgeArgs, console: &Console) -> Result<()> {
    let seed = args.seed.unwrap_or_else(|| {
        let drawn = rand::random();
        console.remark(format!("seed: {drawn}"));
        drawn
    });
    console.write(|out| out.write_all(args.judge.input(&args.judge.random_input(seed)).as_bytes()))
}

fn test(args: &JudgeArgs, program: &Program, solver: &Solver, console: &Console) -> Result<Status> {
    let (verdict, failed_input) = match judges::search(args.judge, program, solver)? {
        Finding::Passes { inputs, is_every_case: true } => {
            (format!("all {inputs} inputs pass, with every case within the judge's limits"), None)
        }
        Finding::Passes { inputs, is_every_case: false } => {
            (format!("all {inputs} inputs pass, with a sample of the cases within the judge's limits"), None)
        }
        Finding::Fails { input, fault } => (fault, Some(input)),
    };
    let agrees = failed_input.is_none();
    match (args.format, failed_input) {
        (Format::Json, input) => console.line(json!({ "agrees": agrees, "verdict": verdict, "input": input })),
        (_, Some(input)) => console.line(format!("the program fails on this input:\n{input}{verdict}")),
        (_, None) => console.line(verdict),
    }?;
    Ok(Status::of_check(agrees))
}
