//! The file of `verify --against`. Each line is a row, a comment, a title or the header, and anything else is an
//! error. Titles and the header stand above the first row, which shows whether the file is a table, a list or JSON.

mod columns;
mod fields;
mod json;
mod list;
mod table;

use std::collections::{BTreeMap, VecDeque};

use super::input::LineReader;
use super::notation::quote;
use super::request::Request;
use crate::problem::Result;
use crate::verify::against::{Claim, HeldRows};
use columns::Columns;
use table::Header;

/// The error is the cause alone. The reader adds the file and the line.
type ParsedRow<T> = Result<T, String>;

/// Whether a file is a table, a list or JSON is decided on about this many bytes from its first row on.
const LOOKAHEAD_BYTES: usize = 10_000;

/// A line without its comment.
struct NumberedLine {
    number: usize,
    text: String,
}

struct RowReader<'a, 'b> {
    lines: LineReader,
    /// Lines that have been looked at, but not yet taken.
    ahead: VecDeque<NumberedLine>,
    request: &'a Request,
    /// The name given to `--column`.
    choice: Option<&'a str>,
    held: &'a mut HeldRows<'b>,
    /// For each column that might hold the values instead: how many more of its numbers look like counts than not.
    alternatives: BTreeMap<String, i64>,
}

pub(super) fn read(lines: LineReader, request: &Request, choice: Option<&str>, held: &mut HeldRows) -> Result<()> {
    let mut reader = RowReader { lines, ahead: VecDeque::new(), request, choice, held, alternatives: BTreeMap::new() };
    reader.read_from_the_top()?;
    match reader.alternatives.iter().find(|&(_, &lead)| lead >= 0) {
        Some((name, _)) => Err(reader.lines.flaw_of_whole(&format!(
            "more than one column may hold the values, among them {}; choose one with --column",
            quote(name)
        ))),
        None => Ok(()),
    }
}

impl RowReader<'_, '_> {
    fn read_from_the_top(&mut self) -> Result<()> {
        let mut header: Option<Header> = None;
        let mut last_title: Option<NumberedLine> = None;
        while let Some(line) = self.look_ahead()?.first() {
            let text = line.text.clone();
            if json::starts(&self.ahead) {
                return self.read_json();
            }
            if list::is_marked(&text) {
                return self.read_list();
            }
            if header.as_ref().is_some_and(|header| header.heads(&text)) {
                return self.read_table(header);
            }
            if fields::is_numeric(&text) {
                if let Some(title) = last_title.filter(|title| table::is_damaged_row(&title.text, &text)) {
                    let cause =
                        format!("{} is no row of numbers; if it is a title, put # before it", quote(&title.text));
                    return Err(self.lines.flaw_at(title.number, cause));
                }
                return if list::is_bare(&self.ahead, self.request) { self.read_list() } else { self.read_table(None) };
            }
            last_title = self.next()?;
            // A line that may be a header does not replace one that surely is.
            let next_header = last_title.as_ref().and_then(|title| Header::read(title, self.choice));
            header = header.into_iter().chain(next_header).max_by_key(|header| header.is_sure);
        }
        Ok(())
    }

    /// The next lines, which stay to be taken.
    fn look_ahead(&mut self) -> Result<&[NumberedLine]> {
        let mut bytes: usize = self.ahead.iter().map(|line| line.text.len()).sum();
        while (bytes < LOOKAHEAD_BYTES || self.ahead.len() < 2)
            && let Some(line) = self.read_line()?
        {
            bytes += line.text.len();
            self.ahead.push_back(line);
        }
        Ok(self.ahead.make_contiguous())
    }

    fn next(&mut self) -> Result<Option<NumberedLine>> {
        self.ahead.pop_front().map_or_else(|| self.read_line(), |line| Ok(Some(line)))
    }

    /// The file's next line that holds more than a comment.
    fn read_line(&mut self) -> Result<Option<NumberedLine>> {
        while let Some(line) = self.lines.next_untrimmed()? {
            if let Some(text) = fields::content(&line) {
                return Ok(Some(NumberedLine { number: self.lines.number, text: text.into() }));
            }
        }
        Ok(None)
    }

    fn take_row(&mut self, line: usize, columns: &Columns, row: &[&str]) -> Result<()> {
        let address = columns.address(row, self.request).map_err(|cause| self.lines.flaw_at(line, cause))?;
        for (column, name) in &columns.alternatives {
            let field = columns::field(row, *column);
            if let Some(claim) = Claim::parse(&fields::ungrouped(field, true)) {
                let is_like_a_count =
                    claim.is_whole() || field.contains('/') || self.request.table.template.has_fractions();
                *self.alternatives.entry(name.clone()).or_default() += if is_like_a_count { 1 } else { -1 };
            }
        }
        let field = columns::field(row, columns.value);
        let value = fields::ungrouped(field, !self.request.table.template.has_fractions());
        if Claim::parse(&value).is_none() {
            return Err(self.lines.flaw_at(line, format!("the value {} is not a number", quote(field))));
        }
        self.held.add(line, address, &value)
    }
}
