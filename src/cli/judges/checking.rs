//! Another program's output beside our answers.

use num_bigint::BigUint;

use super::formats::Judge;
use crate::cli::input::{LineReader, Tokens};
use crate::cli::notation::quote;
use crate::problem::Result;
use crate::solver::Solver;
use crate::verify::abbreviate;
use crate::verify::against::Claim;

pub(in crate::cli) struct Answers<'a> {
    judge: &'a Judge,
    tokens: Tokens,
    checked: u64,
}

impl<'a> Answers<'a> {
    pub fn new(judge: &'a Judge, lines: LineReader) -> Self {
        Self { judge, tokens: Tokens::new(lines), checked: 0 }
    }

    /// What is wrong with the next answer, if anything.
    pub fn fault(&mut self, count: &BigUint, solver: &Solver) -> Result<Option<String>> {
        self.checked += 1;
        if self.judge.numbers_answers
            && let Some(token) = self.tokens.next()?
            && token != self.checked.to_string()
        {
            return Ok(Some(format!("expected the case's number, {}, but {}", self.checked, self.found(&token))));
        }
        let digits = solver.decimal(count);
        let expected = abbreviate(&digits);
        let Some(token) = self.tokens.next()? else {
            return Ok(Some(format!("expected {expected}, but the output has ended")));
        };
        if token == digits {
            return Ok(None);
        }
        let mistake = Claim::diagnose(&token, &num_bigint::BigInt::from(count.clone()).into(), &digits);
        let mistake = mistake.map(|mistake| format!(", which is the answer {mistake}")).unwrap_or_default();
        Ok(Some(format!("expected {expected}, but {}{mistake}", self.found(&token))))
    }

    /// What follows the last answer, if anything.
    pub fn surplus(&mut self) -> Result<Option<String>> {
        Ok(self.tokens.next()?.map(|extra| {
            let line = self.tokens.lines.number;
            format!("the output has more than the {} answers: {} on line {line}", self.checked, quote(&extra))
        }))
    }

    fn found(&self, token: &str) -> String {
        format!("line {} of the output has {}", self.tokens.lines.number, quote(token))
    }
}
