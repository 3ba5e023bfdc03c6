//! From a line to its fields, and from a field to a number.

use std::collections::VecDeque;

use csv::{ReaderBuilder, StringRecord};
use num_bigint::BigInt;

use super::ParsedRow;
use crate::cli::notation::{self, quote};
use crate::verify::against::Claim;

/// The separators of a table, in the order in which a header is searched for them.
pub(super) const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// What may stand between groups of three digits.
const GROUP_MARKS: [char; 7] = [',', '.', ' ', '\'', '_', '\u{a0}', '\u{202f}'];
/// These are damaged cells, and start no comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#DIV/0!"];

/// Whether a character may stand around a field.
pub(super) fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || letter == ':' || SEPARATORS.contains(&letter) || QUOTES.contains(&letter)
}

/// A line without its comment, or `None` if nothing else is on it. A ruled line and a code fence are comments too.
/// So is each line of an OEIS entry, except `%S`, `%T` and `%U`, which hold the terms.
pub(super) fn content(line: &str) -> Option<&str> {
    let mut is_quoted = false;
    let comment = line.char_indices().find(|&(start, letter)| {
        is_quoted ^= letter == '"';
        letter == '#' && !is_quoted && !SPREADSHEET_ERRORS.iter().any(|error| line[start..].starts_with(error))
    });
    let text = comment.map_or(line, |(start, _)| &line[..start]).trim_end_matches(' ');
    let is_comment = match text.trim_start().as_bytes() {
        // PARI prints its results as %1, %2 and so on.
        [b'%', b'S' | b'T' | b'U', b' ', ..] | [b'%', b'0'..=b'9', ..] => false,
        start => start.starts_with(b"%") || start.starts_with(b"//") || start.starts_with(b"```"),
    };
    let is_ruled = text.chars().all(|letter| is_padding(letter) || "-=+".contains(letter)) && text.contains("--");
    (!is_comment && !is_ruled && !text.chars().all(is_padding)).then_some(text)
}

/// Splits lines at one separator. A line that lacks the separator is split at its blanks.
pub(super) struct Splitter {
    /// The separator, and a reader that is fed one line at a time.
    csv: Option<(char, csv::Reader<VecDeque<u8>>)>,
}

impl Splitter {
    pub fn new(separator: Option<char>) -> Self {
        let reader = |separator: char| {
            ReaderBuilder::new().delimiter(separator as u8).has_headers(false).flexible(true).from_reader([].into())
        };
        Self { csv: separator.map(|separator| (separator, reader(separator))) }
    }

    /// Splits at the header's separator if the row has it, and otherwise at whatever follows the row's first field.
    /// Another separator may then stand in a value, as in `8;1,2E+07`.
    pub fn like(row: &str, of_header: Option<char>) -> Self {
        let rest = row.trim_start_matches(is_padding).trim_start_matches(|letter| !is_padding(letter));
        let mut gap = rest.chars().take_while(|&letter| is_padding(letter));
        let own = gap.find(|&letter| letter == ':' || SEPARATORS.contains(&letter));
        Self::new(of_header.filter(|&separator| row.contains(separator)).or(own))
    }

    /// The fields up to the last that is not empty. `T(3,4) = 11` has the fields 3, 4 and 11.
    pub fn split(&mut self, line: &str) -> StringRecord {
        // A spreadsheet that holds a whole line in one cell puts quotes around it.
        let unquoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let line = unquoted.filter(|inside| !inside.contains('"')).unwrap_or(line);
        let line = line.trim_start_matches([' ', '|']);
        let mut record = StringRecord::new();
        match (equation(line), &mut self.csv) {
            (Some((arguments, value)), _) => record.extend(arguments.split(',').chain([value])),
            (None, Some((separator, reader))) if line.contains(*separator) => {
                // In CSV a quote only counts directly after the separator.
                let line = line.replace(&format!("{separator} \""), &format!("{separator}\""));
                reader.get_mut().extend(line.bytes().chain([b'\n']));
                reader.read_record(&mut record).expect("text in memory can be read");
            }
            // A no-break space groups digits, unless the line has no other blank.
            _ if line.contains([' ', '\t']) => record.extend(line.split_ascii_whitespace()),
            _ => record.extend(line.split_whitespace()),
        }
        let fields = || record.iter().map(|field| field.trim_matches(is_padding));
        let empty_at_the_end = fields().rev().take_while(|field| field.is_empty()).count();
        fields().take(record.len() - empty_at_the_end).collect()
    }
}

/// The arguments and the value of a line such as `a(3) = 11` or `f[3,4]=11`.
fn equation(line: &str) -> Option<(&str, &str)> {
    let (call, value) = line.split_once('=')?;
    let (name, arguments) = call.trim_end_matches([' ', ':']).strip_suffix([')', ']'])?.split_once(['(', '['])?;
    name.chars().all(|letter| letter.is_alphanumeric() || letter == '_').then_some((arguments, value))
}

/// Whether a field is a number, or the `NaN` or `inf` that a program printed in place of one.
pub(super) fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok() || Claim::parse(&ungrouped(field, true)).is_some()
}

/// Whether a line starts with a number, and at least half of its fields are numbers. Such a line is never a title.
pub(super) fn is_numeric(line: &str) -> bool {
    let record = Splitter::like(line, None).split(line);
    let filled = || record.iter().filter(|field| !field.is_empty());
    filled().next().is_some_and(is_number) && 2 * filled().filter(|field| is_number(field)).count() >= filled().count()
}

pub(super) fn whole_number(noun: &str, field: &str) -> ParsedRow<BigInt> {
    let number = Claim::parse(&ungrouped(field, true)).and_then(|claim| claim.integer());
    let number = number.or_else(|| notation::signed(field).ok());
    number.ok_or_else(|| format!("the {noun} {} is not a whole number", quote(field)))
}

/// A number without the marks between its groups of three digits, as in `-1,613`. If the number should be whole,
/// the point in `6.728` is such a mark. The points in `0.002` and `36.000` never are.
pub(super) fn ungrouped(field: &str, should_be_whole: bool) -> String {
    let Some(mark) = field.chars().find(|letter| GROUP_MARKS.contains(letter)) else { return field.into() };
    let (head, tail) = field.trim_start_matches(['-', '−', '+']).split_once(mark).unwrap_or_default();
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&head.len())
        && is_digits(head)
        && !head.starts_with('0')
        && tail.split(mark).all(|group| group.len() == 3 && is_digits(group));
    let is_decimal = mark == '.' && !tail.contains('.') && (tail == "000" || !should_be_whole);
    if is_grouped && !is_decimal { field.replace(mark, "") } else { field.into() }
}
