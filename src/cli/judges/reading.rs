//! The cases of an input, one at a time. The judge's size limits do not apply.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::formats::{Case, Framing, Judge};
use crate::cli::input::{LineReader, Tokens};
use crate::cli::notation::{self, quote};
use crate::problem::Result;
use crate::text::drawing::MOST_CELLS;

pub(in crate::cli) struct Cases<'a> {
    judge: &'a Judge,
    tokens: Tokens,
    stated: Option<StatedCount>,
    /// How many cases have been read.
    pub count: u64,
    /// The line on which the last case starts.
    pub line: usize,
}

/// The number of cases that an input states.
struct StatedCount {
    cases: BigUint,
    line: usize,
}

impl<'a> Cases<'a> {
    pub fn new(judge: &'a Judge, lines: LineReader) -> Result<Self> {
        let mut cases = Self { judge, tokens: Tokens::new(lines), stated: None, count: 0, line: 0 };
        if let Framing::Counted(_) = judge.framing
            && let Some(token) = cases.tokens.next()?
        {
            cases.stated = Some(StatedCount { cases: cases.number(&token)?, line: cases.lines().number });
        }
        Ok(cases)
    }

    pub fn lines(&self) -> &LineReader {
        &self.tokens.lines
    }

    /// Whether the judge could give an input without a case.
    pub fn may_be_empty(&self) -> bool {
        matches!(self.judge.framing, Framing::Until(_)) || self.stated.is_some()
    }

    pub fn next(&mut self) -> Result<Option<Case>> {
        let Some(numbers) = self.numbers()? else {
            return match &self.stated {
                Some(StatedCount { cases, line }) if *cases > self.count.into() => Err(self
                    .lines()
                    .flaw_at(*line, format!("{cases} cases are promised, but only {} follow", self.count))),
                _ => Ok(None),
            };
        };
        self.count += 1;
        if let Some(StatedCount { cases, .. }) = self.stated.as_ref().filter(|stated| stated.cases < self.count.into())
        {
            return Err(self
                .lines()
                .flaw_at(self.line, format!("more cases than the {cases} that the first line promises")));
        }
        let grid = if self.judge.has_grid { self.grid(&numbers[0], &numbers[1])? } else { Vec::new() };
        Ok(Some(Case { numbers, grid }))
    }

    fn number(&self, token: &str) -> Result<BigUint> {
        notation::number(token).map_err(|cause| self.lines().flaw(cause))
    }

    fn is_end(&self, text: &str) -> bool {
        matches!(self.judge.framing, Framing::Until(end) if end == text)
    }

    /// A case's numbers may run over lines, but must then end one: otherwise a missing number would
    /// shift all the cases after it.
    fn numbers(&mut self) -> Result<Option<Vec<BigUint>>> {
        let Some(first) = self.tokens.next()?.filter(|token| !self.is_end(token)) else { return Ok(None) };
        self.line = self.lines().number;
        let size = self.judge.fields.len();
        let mut numbers = vec![self.number(&first)?];
        while numbers.len() < size
            && let Some(token) = self.tokens.next()?
        {
            numbers.push(self.number(&token)?);
        }
        let ends_inside_later_line = self.line != self.lines().number && !self.tokens.is_at_line_end();
        if numbers.len() < size || ends_inside_later_line {
            return Err(self.lines().flaw_at(self.line, format!("an incomplete case; each needs {size} numbers")));
        }
        let spelled: Vec<_> = numbers.iter().map(BigUint::to_string).collect();
        Ok((!self.is_end(&spelled.join(" "))).then_some(numbers))
    }

    fn grid(&mut self, rows: &BigUint, columns: &BigUint) -> Result<Vec<Vec<bool>>> {
        let sides = rows.to_usize().zip(columns.to_usize());
        let fits = |&(rows, columns): &(usize, usize)| rows.max(1).saturating_mul(columns.max(1)) <= MOST_CELLS;
        let Some((rows, columns)) = sides.filter(fits) else {
            return Err(self.lines().flaw(format!("the grid is too large; the limit is {MOST_CELLS} cells")));
        };
        let mut cell = || match self.tokens.next()?.as_deref() {
            Some("1") => Ok(true),
            Some("0") => Ok(false),
            Some(other) => Err(self.lines().flaw(format!("a cell is 1 or 0, and not {}", quote(other)))),
            None => Err(self.lines().flaw_at(self.line, format!("the grid needs {rows} rows of {columns} numbers"))),
        };
        (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::JUDGES;
    use super::*;
    use crate::problem::Problem;

    fn corn_fields() -> &'static Judge {
        JUDGES.iter().find(|judge| judge.name == "poj3254").unwrap()
    }

    fn first_case(input: &'static str) -> Result<Option<Case>> {
        Cases::new(corn_fields(), LineReader::new(Box::new(input.as_bytes()), "input".into()))?.next()
    }

    #[test]
    fn a_grid_gives_the_holes() {
        let case = first_case("2 3\n1 1 1\n0 1 0\n").unwrap().unwrap();
        let field = Problem::of("wazirs".parse().unwrap(), 3u32, 2u32).modulo(100_000_000u32);
        assert_eq!(corn_fields().problem(&case), field.hole(1u32, 2u32).hole(3u32, 2u32));
        assert_eq!(case.lines(), ["2 3", "1 1 1", "0 1 0"]);
        for (input, cause) in [("1 2\n1", "1 rows of 2"), ("1 2\n1 2", "line 2: a cell"), ("1e9 0", "too large")] {
            assert!(first_case(input).unwrap_err().to_string().contains(cause), "{input}");
        }
    }
}
