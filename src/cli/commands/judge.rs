use std::collections::VecDeque;

use clap::ValueEnum;
use num_bigint::BigUint;
use num_traits::Zero;
use serde_json::json;

use crate::cli::Status;
use crate::cli::args::{Format, JudgeArgs};
use crate::cli::console::Console;
use crate::cli::input::{Lines, is_stdin};
use crate::cli::printer::Printer;
use crate::cli::query::Query;
use crate::cli::words::{self, quote};
use crate::error::{Error, Result};
use crate::problem::{Model, Pieces, Problem};
use crate::solver::Solver;
use crate::verify::abbreviate;
use crate::verify::mistakes::Claim;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Judge {
    /// Tilings: pairs `h w`, until `0 0`
    Poj2411,
    /// K kings on N×N: `N K`
    P1896,
    /// k kings on n×n: `n k`
    Sgu223,
    /// Tilings modulo 10^9+7: `n m`
    Cses2181,
    /// Tilings of 4×N modulo M: pairs `N M`, until `0 0`
    Poj3420,
    /// Tilings modulo 10^9+7: `l w`
    Timus1594,
    /// k kings on x×y modulo 10^9+7: `T`, then T lines `x y k`
    Boj11163,
}

impl Judge {
    fn ends_with_zeros(self) -> bool {
        matches!(self, Self::Poj2411 | Self::Poj3420)
    }

    fn problem(self, case: &[BigUint]) -> Problem {
        const PRIME: u32 = 1_000_000_007;
        let (a, b) = (case[0].clone(), case[1].clone());
        match self {
            Self::Poj2411 => Problem::new(Model::Dominoes, b, a),
            Self::Cses2181 | Self::Timus1594 => Problem::new(Model::Dominoes, a, b).modulo(PRIME),
            Self::Poj3420 => Problem::new(Model::Dominoes, 4u32, a).modulo(b),
            Self::P1896 | Self::Sgu223 => Problem::new(Model::Kings, a.clone(), a).pieces(Pieces::Exactly(b)),
            Self::Boj11163 => Problem::new(Model::Kings, a, b).pieces(Pieces::Exactly(case[2].clone())).modulo(PRIME),
        }
    }
}

/// A file's words, as `scanf` would take them.
struct Words {
    lines: Lines,
    /// What is left of the last line.
    left: VecDeque<String>,
}

impl Words {
    fn open(path: &std::path::Path) -> Result<Self> {
        Ok(Self { lines: Lines::open(path)?, left: VecDeque::new() })
    }

    fn next(&mut self) -> Result<Option<String>> {
        while self.left.is_empty() {
            let Some(line) = self.lines.next()? else { return Ok(None) };
            self.left = line.split_whitespace().map(String::from).collect();
        }
        Ok(self.left.pop_front())
    }

    /// The next `size` numbers, and their line. They may run over lines, but must then end one:
    /// otherwise a missing number would shift all the cases after it.
    fn case(&mut self, size: usize) -> Result<Option<(Vec<BigUint>, usize)>> {
        let (mut case, mut line) = (Vec::new(), 0);
        while case.len() < size
            && let Some(word) = self.next()?
        {
            line = if case.is_empty() { self.lines.number } else { line };
            case.push(words::number(&word).map_err(|cause| self.lines.flaw(cause))?);
        }
        if !case.is_empty() && (case.len() < size || line != self.lines.number && !self.left.is_empty()) {
            return Err(self.lines.flaw_at(line, format!("an incomplete case; each needs {size} numbers")));
        }
        Ok((!case.is_empty()).then_some((case, line)))
    }
}

pub(super) fn run(args: &JudgeArgs, solver: &Solver, console: &Console) -> Result<Status> {
    args.format.require("judge", &[])?;
    if is_stdin(&args.file) && args.against.as_deref().is_some_and(is_stdin) {
        return Err(Error::invalid("the input and --against cannot both be standard input"));
    }
    let (judge, mut input) = (args.judge, Words::open(&args.file)?);
    let mut theirs = args.against.as_deref().map(Words::open).transpose()?;
    let promised = if judge == Judge::Boj11163 { input.case(1)? } else { None };
    let (mut printer, mut cases) = (Printer::new(console, args.format, false), 0u64);
    let verdict = |agrees: bool, text: String| {
        let line =
            if args.format == Format::Json { json!({ "agrees": agrees, "verdict": text }).to_string() } else { text };
        console.line(line).map(|()| Status::of_check(agrees))
    };

    while let Some((case, line)) = input.case(if judge == Judge::Boj11163 { 3 } else { 2 })? {
        if judge.ends_with_zeros() && case.iter().all(Zero::is_zero) {
            break;
        }
        cases += 1;
        if let Some((promised, _)) = promised.as_ref().filter(|(promised, _)| promised[0] < cases.into()) {
            return Err(input
                .lines
                .flaw_at(line, format!("more cases than the {} that the first line promises", promised[0])));
        }
        let problem = judge.problem(&case);
        let count = solver.count(&problem).map_err(|error| error.reworded(|cause| input.lines.place(line, cause)))?;
        let Some(theirs) = &mut theirs else {
            let query = Query::of(&problem);
            query.table.emit_board((problem.width, problem.height), &count.tally, count.method(), &mut |line| {
                printer.print(&query, &line, solver)
            })?;
            continue;
        };
        if let Some(fault) = fault(theirs, count.value(), solver)? {
            let case = case.iter().map(BigUint::to_string).collect::<Vec<_>>().join(" ");
            return verdict(false, format!("case {cases}, the input \"{case}\" on line {line}, fails: {fault}"));
        }
    }
    match promised {
        Some((promised, line)) if promised[0] > cases.into() => {
            return Err(input
                .lines
                .flaw_at(line, format!("{} cases are promised, but only {cases} follow", promised[0])));
        }
        // An empty check must not pass.
        _ if cases == 0 && (theirs.is_some() || !judge.ends_with_zeros() && promised.is_none()) => {
            return Err(input.lines.flaw_of_whole("there is no case in it"));
        }
        _ => {}
    }
    let Some(theirs) = &mut theirs else { return Ok(Status::Done) };
    match theirs.next()? {
        Some(extra) => verdict(
            false,
            format!("the output has more than the {cases} answers: {} on line {}", quote(&extra), theirs.lines.number),
        ),
        None => verdict(true, format!("all {cases} answers agree")),
    }
}

/// What is wrong with their next answer, if anything.
fn fault(theirs: &mut Words, count: &BigUint, solver: &Solver) -> Result<Option<String>> {
    let digits = solver.decimal(count);
    let expected = abbreviate(&digits);
    let Some(word) = theirs.next()? else { return Ok(Some(format!("expected {expected}, but the output has ended"))) };
    if word == digits {
        return Ok(None);
    }
    let mistake = Claim::parse(&word).and_then(|claim| claim.diagnose(count, &digits));
    let mistake = mistake.map(|mistake| format!(", which is the answer {mistake}")).unwrap_or_default();
    Ok(Some(format!(
        "expected {expected}, but line {} of the output has {}{mistake}",
        theirs.lines.number,
        quote(&word)
    )))
}
