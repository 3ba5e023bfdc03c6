//! `judge`: answers an online judge's input, or tests a program that does.

use std::path::Path;

use num_bigint::BigInt;
use serde_json::json;

use crate::cli::args::{Format, JudgeArgs};
use crate::cli::console::Console;
use crate::cli::input::{LineReader, is_stdin};
use crate::cli::judges::{self, Answers, Case, Cases, Finding, Judge};
use crate::cli::printer::Printer;
use crate::cli::request::Request;
use crate::cli::runner::Runner;
use crate::cli::status::Status;
use crate::problem::{Error, Result};
use crate::solver::{Count, Solver};
use crate::table::Line;

pub(super) fn run(args: &JudgeArgs, solver: &Solver, console: &Console) -> Result<Status> {
    if args.generate {
        return generate(args, console).map(|()| Status::Done);
    }
    if let Some((program, arguments)) = args.run.split_first() {
        let finding = judges::search(args.judge, &Runner::new(args.timeout.0)?, program, arguments, solver)?;
        return report(args, finding, console);
    }
    let Some(output) = &args.against else { return answer(args, solver, console).map(|()| Status::Done) };
    let JudgeVerdict { agrees, text } = check(args, output, solver)?;
    Status::of_check(agrees).despite_closed_pipe(match args.format {
        Format::Json => console.line(json!({ "agrees": agrees, "verdict": text })),
        _ => console.line(text),
    })
}

struct JudgeVerdict {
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
    let mut cases = Cases::new(args.judge, LineReader::open(&args.file)?)?;
    let mut printer = Printer::new(console, args.format, false, false);
    while let Some(case) = cases.next()? {
        let count = count(args.judge, &case, &cases, solver)?;
        if args.judge.numbers_answers && args.format == Format::Text {
            console.write(|out| write!(out, "{} ", cases.count))?;
        }
        let request = Request::of(&args.judge.problem(&case));
        let [board, _] = request.table.boards.corners();
        let value = BigInt::from(count.value().clone()).into();
        let line = Line { pieces: count.pieces(), method: count.method(), value, ..Line::blank(&board) };
        printer.print(&request, &line, solver)?;
    }
    if cases.count == 0 && !cases.may_be_empty() { Err(no_case(&cases)) } else { Ok(()) }
}

fn check(args: &JudgeArgs, output: &Path, solver: &Solver) -> Result<JudgeVerdict> {
    if is_stdin(&args.file) && is_stdin(output) {
        return Err(Error::invalid("the input and --against cannot both be standard input"));
    }
    let mut cases = Cases::new(args.judge, LineReader::open(&args.file)?)?;
    let mut answers = Answers::new(args.judge, LineReader::open(output)?);
    while let Some(case) = cases.next()? {
        let count = count(args.judge, &case, &cases, solver)?;
        if let Some(fault) = answers.fault(count.value(), solver)? {
            let input = &case.lines()[0];
            let text = format!("case {}, the input \"{input}\" on line {}, fails: {fault}", cases.count, cases.line);
            return Ok(JudgeVerdict { agrees: false, text });
        }
    }
    // An empty check must not pass.
    if cases.count == 0 {
        return Err(no_case(&cases));
    }
    Ok(match answers.surplus()? {
        Some(text) => JudgeVerdict { agrees: false, text },
        None => JudgeVerdict { agrees: true, text: format!("all {} answers agree", cases.count) },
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

fn report(args: &JudgeArgs, finding: Finding, console: &Console) -> Result<Status> {
    let (verdict, failed_input) = match finding {
        Finding::Passes { inputs, is_every_case: true } => {
            (format!("all {inputs} inputs pass, with every case within the judge's limits"), None)
        }
        Finding::Passes { inputs, is_every_case: false } => {
            (format!("all {inputs} inputs pass, with a sample of the cases within the judge's limits"), None)
        }
        Finding::Fails { input, fault } => (fault, Some(input)),
    };
    let agrees = failed_input.is_none();
    Status::of_check(agrees).despite_closed_pipe(match (args.format, failed_input) {
        (Format::Json, input) => console.line(json!({ "agrees": agrees, "verdict": verdict, "input": input })),
        (_, Some(input)) => console.line(format!("the program fails on this input:\n{input}{verdict}")),
        (_, None) => console.line(verdict),
    })
}
