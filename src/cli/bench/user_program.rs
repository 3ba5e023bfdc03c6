//! The program of `--run`: what it is given for a case, and whether what it prints is right.

use std::f64::consts::LOG10_2;
use std::ffi::OsString;

use num_bigint::BigUint;

use super::cases::BenchCase;
use super::results::{NoAnswer, RunOutcome, TimedRun};
use super::template;
use crate::cli::notation::quote;
use crate::cli::runner::{Completion, Invocation, ProgramExit, Runner, USUAL_OUTPUT_BYTES};
use crate::plan::Query;
use crate::problem::{Error, Result, size};
use crate::verify::abbreviate;
use crate::verify::against::Claim;

/// The output is held in memory, so even a count that might be longer gets no more room.
const MOST_OUTPUT_BYTES: f64 = 1e9;

pub(in crate::cli) struct UserProgram<'a> {
    pub name: &'a OsString,
    arguments: &'a [OsString],
    input: Option<&'a str>,
    /// The sizes of the cases on which it ran out of time. It is not started on a case that is larger than one of them.
    too_slow_for: Vec<[BigUint; 3]>,
}

impl<'a> UserProgram<'a> {
    /// `None` if the command is empty. All cases have the same names, so any one shows whether the braces make sense.
    pub fn new(command: &'a [OsString], input: Option<&'a str>, any_case: &BenchCase) -> Result<Option<Self>> {
        let Some((name, arguments)) = command.split_first() else { return Ok(None) };
        let program = Self { name, arguments, input, too_slow_for: Vec::new() };
        program.arguments_for(any_case)?;
        program.input_for(any_case)?;
        Ok(Some(program))
    }

    fn arguments_for(&self, case: &BenchCase) -> Result<Vec<OsString>> {
        let fill = |argument: &OsString| match argument.to_str() {
            Some(text) => template::fill(text, case).map(OsString::from),
            None if argument.as_encoded_bytes().contains(&b'{') => {
                Err(Error::Invalid(format!("the argument {argument:?} has braces, so it must be UTF-8")))
            }
            None => Ok(argument.clone()),
        };
        self.arguments.iter().map(fill).collect()
    }

    /// The input ends with a line break, which a program that reads by lines may need.
    fn input_for(&self, case: &BenchCase) -> Result<String> {
        let mut input = template::fill(self.input.unwrap_or_default(), case)?;
        if !input.is_empty() && !input.ends_with('\n') {
            input.push('\n');
        }
        Ok(input)
    }

    pub(super) fn run(&mut self, case: &BenchCase, runner: &Runner) -> Result<RunOutcome> {
        let size = case.size();
        let is_smaller =
            |other: &[BigUint; 3]| *other != size && other.iter().zip(&size).all(|(other, own)| other <= own);
        if self.too_slow_for.iter().any(is_smaller) {
            return Ok(Err(NoAnswer::TOO_SLOW));
        }
        let ending = runner.run(&Invocation {
            program: self.name,
            arguments: &self.arguments_for(case)?,
            input: &self.input_for(case)?,
            most_output_bytes: most_output_bytes(case),
            needs_own_peak: true,
        })?;
        Ok(match ending {
            ProgramExit::Printed(Completion { output, seconds, peak_bytes }) => {
                Ok(TimedRun { output: String::from_utf8_lossy(&output).into(), pieces: None, seconds, peak_bytes })
            }
            ProgramExit::TimedOut(_) => {
                self.too_slow_for.push(size);
                Err(NoAnswer::TOO_SLOW)
            }
            ProgramExit::Failed(cause) => Err(NoAnswer::failed(cause)),
        })
    }

    /// The lines of a report that let the user run a case again.
    pub(super) fn given(&self, case: &BenchCase) -> Result<Vec<String>> {
        let words = [self.name.clone()].into_iter().chain(self.arguments_for(case)?);
        let words: Vec<_> = words.map(|word| shell_word(&word.to_string_lossy())).collect();
        let mut lines = vec![format!("  command:  {}", words.join(" "))];
        for (index, line) in self.input_for(case)?.lines().enumerate() {
            lines.push(format!("  {:10}{line}", if index == 0 { "input:" } else { "" }));
        }
        Ok(lines)
    }
}

fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| quote(word), String::from)
}

/// Room for the longest answer that the case could have, and then as much as `judge` allows.
fn most_output_bytes(case: &BenchCase) -> usize {
    /// For a sign, a line break, and the number of pieces before a count.
    const BYTES_BESIDE_A_COUNT: f64 = 24.0;
    let longest = |query: Query| {
        // With a range such as `max-9..max`, the query is for the total, which is at least as long as any count.
        let counts = match case.near_max {
            Some(range) => size(&range.depth(&query.instance.most_pieces())) + 1.0,
            None => query.answer_length(),
        };
        counts * (query.answer_bits() * LOG10_2 + BYTES_BESIDE_A_COUNT)
    };
    let answer_bytes = Query::new(&case.problem).map_or(0.0, longest);
    USUAL_OUTPUT_BYTES + answer_bytes.min(MOST_OUTPUT_BYTES) as usize
}

/// The numbers that an output claims, if the right answer has this many. A list of counts may have each on a line
/// after its number of pieces or its power of x, as `count` prints it.
pub(super) fn claims(output: &str, right_length: usize) -> Vec<&str> {
    let lines = output.trim_start_matches('\u{feff}').lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let lines: Vec<_> = lines.filter(|words| !words.is_empty()).collect();
    let index = |words: &[&str]| if let [index, _] = words { index.parse::<BigUint>().ok() } else { None };
    let indices: Option<Vec<_>> = lines.iter().map(|words| index(words)).collect();
    let is_indexed = right_length > 1
        && lines.len() == right_length
        && indices.is_some_and(|indices| indices.is_sorted_by(|a, b| a < b));
    if is_indexed { lines.iter().map(|words| words[1]).collect() } else { lines.concat() }
}

/// The claims as one text, if each is an integer or a fraction. No other text of the user's reaches a spreadsheet.
pub(super) fn as_counts(claims: &[&str]) -> Option<String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |claim: &&str| claim.strip_prefix('-').unwrap_or(claim).splitn(2, '/').all(is_digits);
    (!claims.is_empty() && claims.iter().all(is_number)).then(|| claims.join(" "))
}

/// The lines of a report on what is wrong with an output, unless it is right.
pub(super) fn mistake(output: &str, right: &str) -> Option<Vec<String>> {
    let counts: Vec<_> = right.lines().collect();
    let claims = claims(output, counts.len());
    let difference = claims.iter().zip(&counts).position(|(claim, count)| !Claim::spells(claim, count));
    if difference.is_none() && claims.len() == counts.len() {
        return None;
    }
    let shown = as_counts(&claims).map_or_else(|| quote(output.trim()), |counts| abbreviate(&counts));
    let mut lines = vec![format!("  output:   {shown}"), format!("  expected: {}", abbreviate(&counts.join(" ")))];
    match difference {
        Some(place) if counts.len() > 1 => {
            lines.push(format!("  number {} of the {} is the first that differs", place + 1, counts.len()));
        }
        Some(_) => {
            lines.extend(diagnosis(claims[0], counts[0]).map(|cause| format!("  the output is the count {cause}")))
        }
        None => {}
    }
    Some(lines)
}

fn diagnosis(claim: &str, count: &str) -> Option<String> {
    Claim::diagnose(claim, &Claim::parse(count)?.integer()?.into(), count)
}
