//! Running every contender on one case, and giving each its status. A contender is a method or the user's program.

use std::fmt;

use super::cases::BenchCase;
use super::results::{self, Measurement, RunStatus, Trials, Vote};
use super::user_program::{self, UserProgram};
use super::worker::Workers;
use crate::cli::runner::Runner;
use crate::problem::{Method, Result};
use crate::verify::abbreviate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Contender {
    Method(Method),
    /// The user's program, from `--run`.
    Program,
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Method(method) => method.fmt(f),
            Self::Program => f.pad("run"),
        }
    }
}

pub(in crate::cli) struct Contest<'a> {
    pub methods: Vec<Method>,
    pub program: Option<UserProgram<'a>>,
    pub runs: usize,
    pub workers: Workers,
    pub runner: Runner,
}

/// The results on one case.
pub(in crate::cli) struct Standings {
    /// One for each contender.
    pub measurements: Vec<Measurement>,
    /// The number of pieces, if the query said `max` or `max-J` and a method has found it.
    pub pieces: Option<String>,
    /// Whether the program printed an answer, and no method could say if it is right.
    pub is_unchecked: bool,
}

impl Contest<'_> {
    /// The methods, and then the program.
    pub fn contenders(&self) -> Vec<Contender> {
        let methods = self.methods.iter().copied().map(Contender::Method);
        methods.chain(self.program.as_ref().map(|_| Contender::Program)).collect()
    }

    /// `announce` is called before each run, and may stop the work.
    pub fn measure(&mut self, case: &BenchCase, announce: &dyn Fn(Contender) -> Result<()>) -> Result<Standings> {
        let (of_methods, of_program) = self.take_turns(case, announce)?;
        let mut votes = Vec::new();
        for (&method, trials) in self.methods.iter().zip(&of_methods) {
            votes.extend(trials.outputs.iter().map(|output| Vote { output, is_direct: method == Method::ProfileDp }));
        }
        // If no method that was timed can check the program, one run of the planner's choice does.
        let mut of_referee = Trials::default();
        let has_program_answered = !of_program.outputs.is_empty();
        if has_program_answered && votes.is_empty() && !self.methods.contains(&Method::Auto) {
            announce(Contender::Method(Method::Auto))?;
            of_referee.add(self.workers.run(Method::Auto, case, &self.runner)?);
        }
        let right = results::right_answer(&votes).or(of_referee.outputs.first().map(String::as_str));

        let mut measurements: Vec<_> = of_methods.iter().map(|trials| method_measurement(trials, right)).collect();
        if let Some(program) = &self.program {
            let mut measurement = user_measurement(&of_program, right);
            if measurement.status.is_fault() {
                measurement.report.splice(..0, program.given(case)?);
            }
            measurements.push(measurement);
        }
        let pieces = of_methods.iter().chain([&of_referee]).find_map(|trials| trials.pieces.clone());
        Ok(Standings { measurements, pieces, is_unchecked: has_program_answered && right.is_none() })
    }

    /// The runs of each method, and those of the program. They take turns, so that a machine whose speed drifts
    /// treats them alike.
    fn take_turns(
        &mut self,
        case: &BenchCase,
        announce: &dyn Fn(Contender) -> Result<()>,
    ) -> Result<(Vec<Trials>, Trials)> {
        let mut of_methods: Vec<_> = self.methods.iter().map(|_| Trials::default()).collect();
        let mut of_program = Trials::default();
        for _ in 0..self.runs {
            let program = self.program.as_mut().filter(|_| of_program.stop.is_none());
            let methods: Vec<_> =
                self.methods.iter().zip(&mut of_methods).filter(|(_, trials)| trials.stop.is_none()).collect();
            if program.is_none() && methods.is_empty() {
                break;
            }
            // The program goes first, so that nothing has run yet if it cannot be started.
            if let Some(program) = program {
                announce(Contender::Program)?;
                of_program.add(program.run(case, &self.runner)?);
            }
            for (&method, trials) in methods {
                announce(Contender::Method(method))?;
                trials.add(self.workers.run(method, case, &self.runner)?);
            }
        }
        Ok((of_methods, of_program))
    }
}

/// A method's counts, with spaces between them.
fn in_one_line(output: &str) -> String {
    output.trim_end().replace('\n', " ")
}

fn expected(right: &str) -> String {
    format!("  expected: {}", abbreviate(&in_one_line(right)))
}

/// `wrong` is an output that is not right, with the report on it. That outweighs whatever a later run did.
fn measurement(
    trials: &Trials,
    wrong: Option<(&String, Vec<String>)>,
    count: impl Fn(&str) -> Option<String>,
) -> Measurement {
    let figures = trials.figures();
    match (wrong, &trials.stop) {
        (Some((output, report)), _) => Measurement { status: RunStatus::Wrong, figures, count: count(output), report },
        (None, Some(stop)) => {
            let report = Vec::from_iter(stop.cause.iter().map(|cause| format!("  {cause}")));
            Measurement { status: stop.status, figures, count: None, report }
        }
        (None, None) => {
            Measurement { status: RunStatus::Ok, figures, count: count(&trials.outputs[0]), report: Vec::new() }
        }
    }
}

fn method_measurement(trials: &Trials, right: Option<&str>) -> Measurement {
    let wrong = trials.outputs.iter().find(|output| Some(output.as_str()) != right).map(|output| {
        let others = right.map_or("  as many methods give another answer".into(), expected);
        (output, vec![format!("  output:   {}", abbreviate(&in_one_line(output))), others])
    });
    measurement(trials, wrong, |output| Some(in_one_line(output)))
}

fn user_measurement(trials: &Trials, right: Option<&str>) -> Measurement {
    let wrong = trials.outputs.iter().find_map(|output| Some((output, user_program::mistake(output, right?)?)));
    let right_length = right.map_or(0, |right| right.lines().count());
    let count = |output: &str| user_program::as_counts(&user_program::claims(output, right_length));
    let mut measurement = measurement(trials, wrong, count);
    if measurement.status == RunStatus::Failed {
        measurement.report.extend(right.map(expected));
    }
    measurement
}

#[cfg(test)]
mod tests {
    use super::super::results::{NoAnswer, TimedRun};
    use super::*;

    fn trials(outputs: &[&str]) -> Trials {
        let mut trials = Trials::default();
        for output in outputs {
            trials.add(Ok(TimedRun { output: output.to_string(), pieces: None, seconds: 1.0, peak_bytes: 1 }));
        }
        trials
    }

    #[test]
    fn a_method_is_wrong_if_any_run_differs_or_the_methods_are_tied() {
        assert_eq!(method_measurement(&trials(&["5\n", "5\n"]), Some("5\n")).status, RunStatus::Ok);
        assert_eq!(method_measurement(&trials(&["5\n"]), None).status, RunStatus::Wrong);
        let mut unsteady = trials(&["5\n", "6\n"]);
        unsteady.add(Err(NoAnswer::TOO_SLOW));
        let found = method_measurement(&unsteady, Some("5\n"));
        assert_eq!((found.status, found.count.as_deref()), (RunStatus::Wrong, Some("6")));
    }
}
