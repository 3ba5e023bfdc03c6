//! Tables: a row on each line, with or without a header.

use super::columns::{self, Columns};
use super::fields::{self, SEPARATORS, Splitter};
use super::{NumberedLine, RowReader};
use crate::cli::notation::quote;
use crate::problem::Result;
use crate::verify::against::Claim;

/// A line of a table is cut to this many fields. Only a list has so many.
const MOST_COLUMNS: usize = 1000;

/// A line above the rows that has no number in it, so that it may name the columns.
pub(super) struct Header {
    line: usize,
    names: Vec<String>,
    separator: Option<char>,
    /// Whether it has a name that marks a header, such as `n` or `count`. Otherwise it may well be a title.
    pub is_sure: bool,
}

impl Header {
    pub fn read(line: &NumberedLine, choice: Option<&str>) -> Option<Self> {
        let separates_names = |&mark: &char| line.text.contains(mark) && names(&line.text, Some(mark)).len() > 1;
        let separator = SEPARATORS.into_iter().find(separates_names);
        let names = names(&line.text, separator);
        let is_sure = names.iter().any(|name| columns::marks_a_header(name, choice));
        let has_number = names.iter().any(|name| fields::is_number(name));
        (!has_number).then_some(Self { line: line.number, names, separator, is_sure })
    }

    /// Whether this is the header of a table with that first row.
    pub fn heads(&self, row: &str) -> bool {
        let record = Splitter::like(row, self.separator).split(row);
        let fits = match self.separator {
            Some(separator) if row.contains(separator) => self.is_sure || record.len() <= self.names.len(),
            Some(_) => self.is_sure && fields::is_numeric(row),
            None => self.is_sure && record.len() == self.names.len(),
        };
        fits && record.iter().any(fields::is_number)
    }
}

/// The names on a line. A comma in parentheses, as in `T(n,k)`, is part of a name.
fn names(line: &str, separator: Option<char>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for field in Splitter::new(separator).split(line).iter().take(MOST_COLUMNS) {
        match names.last_mut().filter(|name| name.contains('(') && !name.contains(')')) {
            Some(unfinished) => *unfinished += &format!(",{field}"),
            None => names.push(field.into()),
        }
    }
    names
}

impl RowReader<'_, '_> {
    pub(super) fn read_table(&mut self, header: Option<Header>) -> Result<()> {
        let first = &self.ahead[0];
        let mut splitter = Splitter::like(&first.text, header.as_ref().and_then(|header| header.separator));
        // Without a header nothing says what an empty field stands for, so it is no column.
        let is_column = |field: &&str| header.is_some() || !field.is_empty();
        let record = splitter.split(&first.text);
        let row = Vec::from_iter(record.iter().filter(is_column).take(MOST_COLUMNS));
        let (line, columns) = match &header {
            Some(header) => (header.line, Columns::under_header(&header.names, &row, self.choice, self.request)),
            None => (first.number, Columns::unnamed(row.len(), self.choice, self.request)),
        };
        let columns = columns.map_err(|cause| self.lines.flaw_at(line, cause))?;

        while let Some(NumberedLine { number, text }) = self.next()? {
            let record = splitter.split(&text);
            let value = text.trim_matches(fields::is_padding);
            let row = match columns.count {
                1 if is_one_value(value) => vec![value],
                1 => value.split(',').take(MOST_COLUMNS).collect(),
                _ => Vec::from_iter(record.iter().filter(is_column).take(MOST_COLUMNS)),
            };
            if row.len() > columns.count || header.is_none() && row.len() < columns.count {
                let cause = format!("{} has {} fields, but line {line} has {}", quote(&text), row.len(), columns.count);
                return Err(self.lines.flaw_at(number, cause));
            }
            self.take_row(number, &columns, &row)?;
        }
        Ok(())
    }
}

/// Whether the commas in a lone value are part of it, as in `6,728` and `1,2E+07`. `4,36` is two fields.
fn is_one_value(text: &str) -> bool {
    Claim::parse(&fields::ungrouped(text, true)).is_some_and(|claim| claim.is_whole())
}

/// Whether the title above a first row is laid out like that row, as `n/a,2` is above `4,36`.
pub(super) fn is_damaged_row(title: &str, row: &str) -> bool {
    let [title_fields, row_fields] = [title, row].map(|line| Splitter::like(row, None).split(line));
    title.contains(SEPARATORS) && title_fields.len() == row_fields.len() && title_fields.iter().any(fields::is_number)
}
