//! The search for the smallest input that a program fails.

use std::ffi::{OsStr, OsString};
use std::io::Cursor;

use super::checking::Answers;
use super::formats::{Case, Judge};
use super::inputs::JudgeInput;
use crate::cli::input::LineReader;
use crate::cli::runner::{Invocation, ProgramExit, Runner, USUAL_OUTPUT_BYTES};
use crate::problem::{Result, units};
use crate::solver::Solver;

/// The most runs to spend on making a failed input smaller.
const MOST_SHRINKING_RUNS: usize = 1000;

pub(in crate::cli) enum Finding {
    Passes { inputs: usize, is_every_case: bool },
    Fails { input: String, fault: String },
}

struct Failure {
    input: JudgeInput,
    fault: String,
    is_timeout: bool,
}

struct Tester<'a> {
    judge: &'a Judge,
    runner: &'a Runner,
    program: &'a OsStr,
    arguments: &'a [OsString],
    solver: &'a Solver,
}

pub(in crate::cli) fn search(
    judge: &Judge,
    runner: &Runner,
    program: &OsStr,
    arguments: &[OsString],
    solver: &Solver,
) -> Result<Finding> {
    let tester = Tester { judge, runner, program, arguments, solver };
    let by_size = judge.inputs_by_size();
    for input in &by_size.inputs {
        let Some(mut failure) = tester.run(input)? else { continue };
        let has_skipped_smaller = !by_size.is_every_case || input.len() > 1;
        if has_skipped_smaller {
            failure = tester.shrunk(failure)?;
        }
        return Ok(Finding::Fails { input: judge.input(&failure.input), fault: failure.fault });
    }
    Ok(Finding::Passes { inputs: by_size.inputs.len(), is_every_case: by_size.is_every_case })
}

impl Tester<'_> {
    fn run(&self, input: &[Case]) -> Result<Option<Failure>> {
        let ending = self.runner.run(&Invocation {
            program: self.program,
            arguments: self.arguments,
            input: &self.judge.input(input),
            most_output_bytes: USUAL_OUTPUT_BYTES,
            needs_own_peak: false,
        })?;
        let is_timeout = matches!(ending, ProgramExit::TimedOut(_));
        let fault = match ending {
            ProgramExit::Printed(completion) => self.wrong_answer(input, completion.output)?,
            ProgramExit::TimedOut(timeout) => {
                let timeout = units::time(timeout.as_secs_f64());
                Some(format!("it hangs or is too slow, and was stopped after {timeout} (--timeout)"))
            }
            ProgramExit::Failed(fault) => Some(fault),
        };
        Ok(fault.map(|fault| Failure { input: input.to_vec(), fault, is_timeout }))
    }

    fn wrong_answer(&self, input: &[Case], output: Vec<u8>) -> Result<Option<String>> {
        let mut answers = Answers::new(self.judge, LineReader::new(Box::new(Cursor::new(output)), "the output".into()));
        for (number, case) in (1..).zip(input) {
            let count = self.solver.count(&self.judge.problem(case))?;
            if let Some(fault) = answers.fault(count.value(), self.solver)? {
                return Ok(Some(if input.len() > 1 { format!("case {number}: {fault}") } else { fault }));
            }
        }
        answers.surplus()
    }

    /// Takes any smaller input that fails too, until there is none. Each timeout is a long wait, so it ends the search.
    fn shrunk(&self, mut failure: Failure) -> Result<Failure> {
        let mut untried = self.judge.smaller_inputs(&failure.input).into_iter();
        for _ in 0..MOST_SHRINKING_RUNS {
            let Some(input) = untried.next().filter(|_| !failure.is_timeout) else { break };
            if let Some(smaller) = self.run(&input)? {
                untried = self.judge.smaller_inputs(&smaller.input).into_iter();
                failure = smaller;
            }
        }
        Ok(failure)
    }
}
