//! JSON: objects or arrays as rows, one after another or in an array. A flat array of values is read as a list.

use std::collections::{BTreeMap, VecDeque};

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::columns::Columns;
use super::{NumberedLine, RowReader};
use crate::cli::input::MOST_LINE_BYTES;
use crate::problem::{Error, Result};

pub(super) fn starts(lines: &VecDeque<NumberedLine>) -> bool {
    let letters = lines.iter().flat_map(|line| line.text.chars()).filter(|letter| !letter.is_whitespace());
    ["{\"", "[{", "[["].contains(&String::from_iter(letters.take(2)).as_str())
}

/// The text of a number or a string. A number stays text, since a float would round it.
fn text(value: &RawValue) -> &str {
    if value.get() == "null" { "" } else { value.get().trim_matches('"') }
}

/// The items of an array, or else the value alone.
fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value])
}

impl RowReader<'_, '_> {
    pub(super) fn read_json(&mut self) -> Result<()> {
        while let Some(NumberedLine { number, text: mut document }) = self.next()? {
            if serde_json::from_str::<&RawValue>(&document).is_err_and(|flaw| flaw.is_eof()) {
                self.append_the_rest(&mut document, number)?;
            }
            // A raw value is a slice of the document, so its address gives its line.
            let line_ends = Vec::from_iter(document.match_indices('\n').map(|(offset, _)| offset));
            let line_of = |value: &RawValue| {
                let offset = value.get().as_ptr().addr() - document.as_ptr().addr();
                number + line_ends.partition_point(|&end| end < offset)
            };
            for value in Deserializer::from_str(&document).into_iter::<&RawValue>() {
                let value = value.map_err(|flaw| self.bad_json(number, &flaw))?;
                items(value).into_iter().try_for_each(|row| self.take_json_row(line_of(row), row))?;
            }
        }
        Ok(())
    }

    /// Completes a document that starts on `first_line`. Its lines keep their distances, for messages.
    fn append_the_rest(&mut self, document: &mut String, first_line: usize) -> Result<()> {
        let mut previous = first_line;
        while let Some(NumberedLine { number, text }) = self.next()? {
            if document.len() + (number - previous) + text.len() > MOST_LINE_BYTES {
                let cause = format!("JSON of over {MOST_LINE_BYTES} bytes needs one whole object on each line");
                return Err(self.lines.flaw_at(first_line, cause));
            }
            *document += &"\n".repeat(number - previous);
            *document += &text;
            previous = number;
        }
        Ok(())
    }

    fn bad_json(&self, first_line: usize, flaw: &serde_json::Error) -> Error {
        let message = flaw.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        self.lines.flaw_at(first_line + flaw.line() - 1, format!("this is not valid JSON: {cause}"))
    }

    /// A row is an object, or an array such as `[4, 36]`.
    fn take_json_row(&mut self, line: usize, json: &RawValue) -> Result<()> {
        let (row, columns) = match serde_json::from_str::<BTreeMap<String, &RawValue>>(json.get()) {
            Ok(object) => {
                let (names, row): (Vec<_>, Vec<_>) = object.into_iter().map(|(key, value)| (key, text(value))).unzip();
                let columns = Columns::named(&names, &row, self.choice, self.request);
                (row, columns)
            }
            Err(_) => {
                let row = Vec::from_iter(items(json).into_iter().map(text));
                let columns = Columns::unnamed(row.len(), self.choice, self.request);
                (row, columns)
            }
        };
        self.take_row(line, &columns.map_err(|cause| self.lines.flaw_at(line, cause))?, &row)
    }
}
