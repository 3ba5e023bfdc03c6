//! `verify --against`: a user's rows beside ours.

use std::path::Path;

use serde_json::json;

use crate::cli::args::{Format, VerifyArgs};
use crate::cli::console::Console;
use crate::cli::input::LineReader;
use crate::cli::request::Request;
use crate::cli::rows;
use crate::cli::status::Status;
use crate::problem::Result;
use crate::solver::Solver;
use crate::verify::against::{Agreement, HeldRows, Mismatch};

pub(super) fn run(path: &Path, args: &VerifyArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let request = Request::new(&args.request, &args.layout)?;
    let lines = LineReader::open(path)?;
    let mut held = HeldRows::new(lines.name.display().to_string(), request.indexing(), solver);
    rows::read(lines, &request, args.column.as_deref(), &mut held)?;

    // The verdict so far, which stands if the reader of the output goes away.
    let mut agrees = true;
    let mut wraps_a_side_of_one = false;
    let agreement = held.compare(solver, &mut |mismatch| {
        agrees = false;
        wraps_a_side_of_one |= mismatch.wraps_a_side_of_one;
        report(&mismatch, args.format, console)
    });
    let ending = agreement.and_then(|agreement| {
        agrees = agreement.passes(args.allow_missing);
        summarise(&agreement, args, console)
    });
    if wraps_a_side_of_one {
        console.remark("note: conventions differ on a wrapped side of 1. Here such a side does not wrap, but elsewhere a cell may touch itself");
    }
    Status::of_check(agrees).despite_closed_pipe(ending)
}

fn report(mismatch: &Mismatch, format: Format, console: &Console) -> Result<()> {
    if format != Format::Json {
        return console.line(mismatch);
    }
    let Mismatch { line, index, found, expected, mistake, .. } = mismatch;
    let index = index.as_ref().map(ToString::to_string);
    console.line(json!({ "line": line, "index": index, "found": found, "expected": expected, "mistake": mistake }))
}

fn summarise(agreement: &Agreement, args: &VerifyArgs, console: &Console) -> Result<()> {
    let Agreement { agreed, disagreed, missing, skipped, shift, first_missing, .. } = agreement;
    if args.format == Format::Json {
        let shift = shift.as_ref().map(ToString::to_string);
        console.line(
            json!({ "agreed": agreed, "disagreed": disagreed, "missing": missing, "shift": shift, "skipped": skipped }),
        )?;
    } else {
        console.line(agreement)?;
    }
    if let Some(address) = first_missing
        && !args.allow_missing
    {
        console.remark(format!("the first missing row is for {address}; --allow-missing accepts a part of the range"));
    }
    Ok(())
}
