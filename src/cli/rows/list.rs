//! Lists: many values on a line, in our order. A list runs on after a comma, or until its bracket is closed.

use std::collections::VecDeque;

use super::columns::Columns;
use super::fields::{self, Splitter};
use super::{NumberedLine, RowReader};
use crate::cli::request::Request;
use crate::problem::Result;

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
/// The length of an OEIS number, such as A004003.
const A_NUMBER_LENGTH: usize = 7;

/// A line's values and opening bracket, without a label such as `%S A004003` or `int a[] =` before them.
fn without_label(line: &str) -> &str {
    let line = line.trim();
    let line = ["%S", "%T", "%U"].iter().find_map(|label| line.strip_prefix(label)).unwrap_or(line).trim_start();
    let is_a_number = |word: &str| word.starts_with('A') && word[1..].bytes().all(|byte| byte.is_ascii_digit());
    if line.get(..A_NUMBER_LENGTH).is_some_and(is_a_number) && !line[A_NUMBER_LENGTH..].starts_with('(') {
        return line[A_NUMBER_LENGTH..].trim_start_matches([':', ',', '=', ' ', '\t']);
    }
    let assigned = line.split_once('=').map(|(_, value)| value.trim_start());
    assigned.filter(|value| value.starts_with(OPENING)).unwrap_or(line)
}

/// The values on a line, without the label, the brackets and the dots around them.
fn values(line: &str) -> &str {
    let text = without_label(line).trim_end_matches(';');
    let text = text.strip_prefix(OPENING).unwrap_or(text);
    text.strip_suffix(CLOSING).unwrap_or(text).trim_end_matches(['.', '…', ' ']).trim_start_matches([',', ' '])
}

/// Whether a line starts a list that has a label, brackets or dots around it.
pub(super) fn is_marked(line: &str) -> bool {
    let text = without_label(line);
    let is_array = text.starts_with('[') && text.ends_with(']') && text.contains(',');
    let is_wrapped = text != line.trim() || text.starts_with(OPENING) || text.ends_with("...") || text.ends_with('…');
    is_array || text.strip_prefix(OPENING) == Some("") || is_wrapped && fields::is_numeric(values(line))
}

/// Whether lines of bare numbers are a list, and not a table. The rows of a table may end in a comma too, but they
/// all have the same shape.
pub(super) fn is_bare(lines: &VecDeque<NumberedLine>, request: &Request) -> bool {
    let first = &lines[0].text;
    let mut splitter = Splitter::like(first, None);
    let mut shape =
        |text: &str| (splitter.split(text).iter().filter(|field| !field.is_empty()).count(), text.ends_with(','));
    let (count, runs_on) = shape(first);
    let is_too_long_for_a_row = count > 2 && count != request.axes.len() + 1;
    if lines.len() == 1 {
        return is_too_long_for_a_row;
    }
    runs_on
        && (is_too_long_for_a_row && first.contains(", ")
            || lines.iter().any(|line| shape(&line.text) != (count, true)))
}

impl RowReader<'_, '_> {
    pub(super) fn read_list(&mut self) -> Result<()> {
        let columns =
            Columns::unnamed(1, self.choice, self.request).map_err(|cause| self.lines.flaw_of_whole(&cause))?;
        let has_brackets = without_label(&self.ahead[0].text).starts_with(OPENING);
        let mut splitter = None;
        let mut runs_on = true;
        while let Some(NumberedLine { number, text }) = self.next()? {
            if !runs_on && !text.starts_with("%T") && !text.starts_with("%U") {
                let cause = "the list of values has ended above this line. If the file is a table, give it a header \
                             that names the columns, such as index,count,time";
                return Err(self.lines.flaw_at(number, cause));
            }
            runs_on = !without_label(&text).contains(CLOSING) && (has_brackets || text.ends_with(','));
            if !values(&text).is_empty() {
                let record = splitter.get_or_insert_with(|| Splitter::like(values(&text), None)).split(values(&text));
                record.iter().try_for_each(|value| self.take_row(number, &columns, &[value]))?;
            }
        }
        Ok(())
    }
}
