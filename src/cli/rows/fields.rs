//! The fields of a line. Each line shows its own separator, which may be a run of spaces.

use crate::cli::mistakes::Claim;

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The surest first. A colon parts a row's fields too, but in a heading it is punctuation.
const HEADER_SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
const GROUP_MARKS: [char; 7] = [',', '.', ' ', '\'', '_', '\u{a0}', '\u{202f}'];
/// These are damaged cells, and start no comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#DIV/0!"];

/// Fields past these are only read in a list of values.
const MOST_COLUMNS: usize = 1000;

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;|:".contains(letter)
}

pub(super) fn is_padding(letter: char) -> bool {
    is_separator(letter) || QUOTES.contains(&letter)
}

pub(super) fn is_number(field: &str) -> bool {
    Claim::parse(&ungrouped(field)).is_some()
}

/// A line without its comment, and without quotes that a spreadsheet put around all of it.
pub(super) fn content(line: &str) -> &str {
    let is_error_cell = |start: usize| SPREADSHEET_ERRORS.iter().any(|error| line[start..].starts_with(error));
    let comment = line.match_indices('#').map(|(start, _)| start).find(|&start| !is_error_cell(start));
    let line = line[..comment.unwrap_or(line.len())].trim_end_matches(' ');
    let unquoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|inside| !inside.contains('"')).unwrap_or(line)
}

/// What follows the first field. Another separator may then stand inside a value, as in `8;1,2E+07`.
pub(super) fn row_separator(line: &str) -> char {
    let rest = line.trim_start_matches(is_padding).trim_start_matches(|letter| !is_padding(letter));
    let mut gap = rest.chars().take_while(|&letter| is_padding(letter));
    gap.find(|&letter| is_separator(letter) && letter != ' ').unwrap_or(' ')
}

/// A column's name may hold spaces.
pub(super) fn header_separator(line: &str) -> char {
    HEADER_SEPARATORS.into_iter().find(|&separator| split(line, separator).nth(1).is_some()).unwrap_or(' ')
}

/// Quotes and parentheses, as in `T(n,k)`, hold a field together. Only spaces make no empty fields.
pub(super) fn split(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut closer = None;
    let parts = line.split(move |letter| {
        closer = match (closer, letter) {
            (None, '"') => Some('"'),
            (None, '(') => Some(')'),
            (Some(awaited), _) if awaited == letter => None,
            (unchanged, _) => unchanged,
        };
        letter == separator && closer.is_none()
    });
    parts.map(|field| field.trim_matches(is_padding)).filter(move |field| separator != ' ' || !field.is_empty())
}

/// A field for each column, empty or not.
pub(super) fn columns(line: &str, separator: char) -> Vec<&str> {
    split(line, separator).take(MOST_COLUMNS).collect()
}

/// The fields of a row that are not empty.
pub(super) fn filled(line: &str) -> Vec<&str> {
    split(line, row_separator(line)).filter(|field| !field.is_empty()).take(MOST_COLUMNS).collect()
}

/// A value without the marks between its groups of three digits.
pub(super) fn ungrouped(value: &str) -> String {
    let Some(mark) = value.chars().find(|letter| GROUP_MARKS.contains(letter)) else { return value.into() };
    let (head, tail) = value.split_once(mark).unwrap_or_default();
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&head.len())
        && is_digits(head)
        && tail.split(mark).all(|group| group.len() == 3 && is_digits(group));
    // 36.000 is more often a decimal, and 6.728 cannot be: a count is whole.
    let is_decimal = mark == '.' && tail == "000";
    if is_grouped && !is_decimal { value.replace(mark, "") } else { value.into() }
}
