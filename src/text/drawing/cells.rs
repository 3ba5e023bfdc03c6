//! From a line of a drawing to its cells, once the separator is known.

use super::{Legend, MOST_CELLS};

/// What programs and spreadsheets write where they have no value.
const MISSING_VALUES: [&str; 7] = ["n/a", "#n/a", "na", "nan", "null", "none", "inf"];

/// What stands in one cell. Only a letter can be free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Blank,
    /// Any one character.
    Letter(char),
    /// A longer number or a missing value, such as `-1` or `n/a`.
    Value,
    /// Any other longer text, such as `wall`.
    Word,
}

/// The cells of one row.
pub(super) type Marks = Vec<Mark>;

impl Legend<'_> {
    pub(super) fn is_free_mark(self, mark: Mark) -> bool {
        matches!(mark, Mark::Letter(letter) if self.is_free(letter))
    }

    /// The cells of a line that has a character at every `pitch`th column.
    pub(super) fn by_column(self, line: &str, pitch: usize) -> Marks {
        let mark = |letter| if self.is_blank(letter) { Mark::Blank } else { Mark::Letter(letter) };
        line.chars().step_by(pitch).take(MOST_CELLS + 1).map(mark).collect()
    }

    /// The fields between a line's delimiters or, without a delimiter, between its runs of blanks.
    pub(super) fn fields(self, line: &str, delimiter: Option<char>) -> impl Iterator<Item = &str> {
        let is_padding = move |letter| self.is_blank(letter) || "\"'".contains(letter) && !self.is_free(letter);
        let line = line.trim_end_matches(|letter| Some(letter) == delimiter || self.is_blank(letter));
        line.split(move |letter| delimiter.map_or(self.is_blank(letter), |delimiter| letter == delimiter))
            .filter(move |field| delimiter.is_some() || !field.is_empty())
            .map(move |field| field.trim_matches(is_padding))
    }

    /// The cells of a line's fields. The error is the first field that is not one cell.
    pub(super) fn by_field(self, line: &str, delimiter: Option<char>) -> Result<Marks, &str> {
        let mark = |field| self.mark(field, delimiter.is_some()).ok_or(field);
        let mut marks: Marks = self.fields(line, delimiter).take(MOST_CELLS + 1).map(mark).collect::<Result<_, _>>()?;
        while marks.pop_if(|mark| *mark == Mark::Blank).is_some() {}
        Ok(marks)
    }

    /// A field as one cell, unless it may be several cells with their separator left out.
    fn mark(self, field: &str, is_delimited: bool) -> Option<Mark> {
        let mut letters = field.chars();
        let Some(first) = letters.next() else { return Some(Mark::Blank) };
        if letters.next().is_none() {
            return Some(Mark::Letter(first));
        }
        if field.chars().all(|letter| self.is_free(letter)) {
            return None;
        }
        if MISSING_VALUES.iter().any(|missing| field.eq_ignore_ascii_case(missing)) {
            return Some(Mark::Value);
        }
        if field.bytes().all(|byte| byte.is_ascii_digit()) {
            return (is_delimited && first != '0').then_some(Mark::Value);
        }
        if let Ok(number) = field.parse::<f64>()
            && !field.contains(|letter: char| !letter.is_ascii_digit() && self.is_free(letter))
        {
            // A program that holds its board as floats prints 1.0 for 1.
            let digit = ('0'..='9').zip(0u8..).find(|&(_, value)| f64::from(value) == number);
            return Some(digit.map_or(Mark::Value, |(digit, _)| Mark::Letter(digit)));
        }
        let is_word = field.chars().all(|letter| letter.is_alphabetic() && !self.is_free(letter));
        (is_delimited && is_word).then_some(Mark::Word)
    }
}
