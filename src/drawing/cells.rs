//! Where the cells of a line are: side by side, evenly spaced, or between delimiters.

use num_integer::Integer;

use super::{Flaw, Legend, Line, MOST_CELLS};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The character at each column, or `None` for a blank. It ends on a character.
type Row = Vec<Option<char>>;

pub(super) struct Grid {
    /// One for each line.
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

pub(super) fn is_delimiter(letter: char, legend: Legend) -> bool {
    DELIMITERS.contains(&letter) && !legend.is_free(letter)
}

impl Grid {
    pub fn split(lines: &[Line], legend: Legend) -> Result<Self, Flaw> {
        let lines = without_shared_indent(lines, legend);
        let has_delimiter = |line: &Line| line.text.contains(|letter| is_delimiter(letter, legend));
        if lines.iter().any(has_delimiter)
            && let Some(rows) = lines.iter().map(|line| parted(line.text, legend)).collect()
        {
            return Ok(Self { rows: without_blank_first_columns(rows), notes: Vec::new() });
        }
        if let Some(line) = lines.iter().find(|line| line.text.contains('\t') && !legend.is_free('\t')) {
            let cause = "uneven gaps: tabs part some cells and not others. Part all alike, or draw the holes";
            return Err(Flaw::at(line.number, cause));
        }

        let pitch = pitch(&lines, legend);
        let row = |line: &Line| {
            let letters = line.text.chars().step_by(pitch).take(MOST_CELLS + 1);
            letters.map(|letter| (!legend.is_space(letter)).then_some(letter)).collect()
        };
        let note = if pitch == 1 && legend.allows_any_hole() { doubt_of_separators(&lines, legend)? } else { None };
        Ok(Self { rows: lines.iter().map(row).collect(), notes: Vec::from_iter(note) })
    }
}

fn without_shared_indent<'a>(lines: &[Line<'a>], legend: Legend) -> Vec<Line<'a>> {
    let first = lines[0].text;
    let mut indent = &first[..first.len() - first.trim_start_matches(|letter| legend.is_space(letter)).len()];
    for line in lines {
        let shared = indent.chars().zip(line.text.chars()).take_while(|(ours, theirs)| ours == theirs);
        indent = &indent[..shared.map(|(letter, _)| letter.len_utf8()).sum()];
    }
    lines.iter().map(|line| Line { text: &line.text[indent.len()..], ..*line }).collect()
}

/// A spreadsheet's indent.
fn without_blank_first_columns(rows: Vec<Row>) -> Vec<Row> {
    let blanks = |row: &Row| row.iter().take_while(|cell| cell.is_none()).count();
    let shared = rows.iter().map(blanks).min().unwrap_or(0);
    rows.into_iter().map(|row| row[shared..].to_vec()).collect()
}

/// The cells of a line in which a delimiter, or else space, stands between every two.
fn parted(line: &str, legend: Legend) -> Option<Row> {
    let Some(delimiter) = DELIMITERS.into_iter().find(|&mark| is_delimiter(mark, legend) && line.contains(mark)) else {
        let is_indented = line.starts_with(char::is_whitespace);
        return line
            .split_whitespace()
            .map(|field| cell(field, legend))
            .collect::<Option<_>>()
            .filter(|_| !is_indented);
    };
    // A row of an array in a program: [1, 0, 1],
    let is_bracket = |letter: char| "[]{}".contains(letter) && !legend.is_free(letter);
    let line = line.trim_end_matches(delimiter).trim_matches(|letter| is_bracket(letter) || letter == ' ');
    let mut row: Row = line.split(delimiter).map(|field| cell(field, legend)).collect::<Option<_>>()?;
    while row.pop_if(|cell| cell.is_none()).is_some() {}
    Some(row)
}

/// A field as one cell, which may be blank. `None` if it holds more.
fn cell(field: &str, legend: Legend) -> Option<Option<char>> {
    let is_padding = |letter: char| legend.is_space(letter) || "\"'".contains(letter) && !legend.is_free(letter);
    let mut letters = field.trim_matches(is_padding).chars();
    let first = letters.next();
    letters.next().is_none().then_some(first)
}

/// The distance between columns: the largest that puts every character in one.
fn pitch(lines: &[Line], legend: Legend) -> usize {
    let offsets = lines.iter().flat_map(|line| line.text.chars().enumerate());
    let drawn = offsets.filter(|&(_, letter)| !legend.is_space(letter));
    let pitch = drawn.fold(0, |pitch: usize, (offset, _)| pitch.gcd(&offset));
    // Without two characters on one line, a gap shows no spacing.
    let has_neighbours = |line: &Line| line.text.split_whitespace().nth(1).is_some();
    if lines.iter().any(has_neighbours) { pitch.max(1) } else { 1 }
}

/// Separators that are not even count as holes. That must not pass unseen if they look like separators.
fn doubt_of_separators(lines: &[Line], legend: Legend) -> Result<Option<String>, Flaw> {
    let is_separator = |letter: char| legend.is_space(letter) || is_delimiter(letter, legend) || letter == '|';
    let is_even = |line: &Line| parted(line.text, legend).is_some_and(|row| row.len() > 1);
    let has_pair = |line: &Line, is_pair: &dyn Fn(char, char) -> bool| {
        line.text.chars().zip(line.text.chars().skip(1)).any(|(left, right)| is_pair(left, right))
    };
    let has_free_pair = |line: &Line| has_pair(line, &|left, right| legend.is_free(left) && legend.is_free(right));
    let has_separator = |line: &Line| line.text.trim_start().contains(is_separator);

    let looks_parted = lines.iter().any(is_even) || lines.iter().any(has_separator) && !lines.iter().any(has_free_pair);
    if !looks_parted {
        return Ok(None);
    }
    let is_text = |letter: char| letter.is_alphabetic() && !legend.is_free(letter);
    let has_word = |line: &&Line| has_pair(line, &|left, right| left != right && is_text(left) && is_text(right));
    if let Some(title) = lines.iter().find(has_word) {
        return Err(Flaw::at(title.number, "this line has a word where the others have one character a cell"));
    }
    let is_in_float =
        |left: char, right: char| left.is_ascii_digit() && ".eE".contains(right) && !legend.is_free(right);
    if let Some(line) = lines.iter().find(|line| has_pair(line, &is_in_float)) {
        return Err(Flaw::at(line.number, "a cell is one character, so write 1 and not 1.0"));
    }
    let uneven = lines.iter().find(|line| !is_even(line)).unwrap_or(&lines[0]).number;
    Ok(Some(format!("line {uneven} is not parted evenly, so spaces and commas are taken as holes")))
}
