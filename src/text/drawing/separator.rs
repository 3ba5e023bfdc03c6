//! What stands between the cells of a drawing: what the user says, or else the only reading that the text allows.

use std::str::FromStr;

use super::cells::{Mark, Marks};
use super::{Flaw, Legend, TextLine, strays};
use crate::problem::Error;

/// The characters that are recognised as separators when the user names none, besides blanks.
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// How much of a bad field an error shows.
const SHOWN_LETTERS: usize = 20;

/// What stands between the cells of a [`Drawing`](crate::Drawing).
///
/// It is parsed from `none`, `space`, `tab` or one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Separator {
    /// Each character is a cell, and so is each blank after the indent that all rows share.
    None,
    /// Any run of blanks.
    Space,
    /// This character. Blanks around it are ignored, and an empty field is a blank cell.
    Character(char),
}

impl FromStr for Separator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "none" => Ok(Self::None),
            "space" | " " => Ok(Self::Space),
            "tab" | "\\t" => Ok(Self::Character('\t')),
            _ => text
                .parse()
                .map(Self::Character)
                .map_err(|_| Error::invalid("a separator is none, space for any run of blanks, tab, or one character")),
        }
    }
}

/// How blanks lay out the lines, if all their characters stand in columns that are evenly spaced.
struct Spacing {
    /// The distance between neighbouring columns.
    pitch: usize,
    /// Whether a line skips a column between two of its characters.
    has_inner_blanks: bool,
    /// Whether a line starts past the first column.
    has_indents: bool,
}

impl Legend<'_> {
    pub(super) fn is_delimiter(self, letter: char) -> bool {
        match self.separator {
            Some(separator) => separator == Separator::Character(letter),
            None => DELIMITERS.contains(&letter) && !self.is_free(letter),
        }
    }

    pub(super) fn delimiter_of(self, line: &str) -> Option<char> {
        match self.separator {
            Some(Separator::Character(delimiter)) => Some(delimiter),
            _ => DELIMITERS.into_iter().find(|&mark| self.is_delimiter(mark) && line.contains(mark)),
        }
    }

    /// Whether a blank or a delimiter stands between other characters.
    pub(super) fn has_gap(self, line: &str) -> bool {
        let is_separator = |letter| self.is_blank(letter) || self.is_delimiter(letter);
        line.trim_matches(is_separator).contains(is_separator)
    }

    /// The cells of each line. The lines share no indent.
    pub(super) fn split(self, lines: &[TextLine]) -> Result<Vec<Marks>, Flaw> {
        match self.separator {
            Some(Separator::None) => Ok(self.all_by_column(lines, 1)),
            Some(_) => {
                let rows = self.all_by_field(lines)?;
                // The indents of a diamond or a staircase place its rows.
                let spacing = self.spacing(lines).filter(|spacing| !spacing.has_inner_blanks);
                let spacing = spacing.filter(|_| self.separator == Some(Separator::Space) && !is_rectangle(&rows));
                Ok(spacing.map_or(rows, |spacing| self.all_by_column(lines, spacing.pitch)))
            }
            None if !lines.iter().any(|line| self.has_gap(&line.text) || self.is_lone_field(&line.text)) => {
                Ok(self.all_by_column(lines, 1))
            }
            None => match self.all_by_field(lines).ok().and_then(|rows| self.evenly_separated(lines, rows)) {
                Some(rows) => Ok(rows),
                None => self.require_unseparated(lines).map(|()| self.all_by_column(lines, 1)),
            },
        }
    }

    /// Whether a line is one cell beside empty fields, as `,1,` is.
    fn is_lone_field(self, line: &str) -> bool {
        self.delimiter_of(line).is_some_and(|delimiter| self.by_field(line, Some(delimiter)).is_ok())
    }

    fn all_by_column(self, lines: &[TextLine], pitch: usize) -> Vec<Marks> {
        lines.iter().map(|line| self.by_column(&line.text, pitch)).collect()
    }

    /// Empty first columns are a spreadsheet's indent, and are left out.
    pub(super) fn all_by_field(self, lines: &[TextLine]) -> Result<Vec<Marks>, Flaw> {
        let row = |line: &TextLine| {
            self.by_field(&line.text, self.delimiter_of(&line.text)).map_err(|field| {
                let start: String = field.chars().take(SHOWN_LETTERS).collect();
                Flaw::at(line.number, format!("{start:?} is not one cell"))
            })
        };
        let rows: Vec<Marks> = lines.iter().map(row).collect::<Result<_, _>>()?;
        let blanks = |row: &Marks| row.iter().take_while(|&&mark| mark == Mark::Blank).count();
        let indent = rows.iter().map(blanks).min().unwrap_or(0);
        Ok(rows.into_iter().map(|row| row[indent..].to_vec()).collect())
    }

    /// The cells of the lines, whose fields are `rows`, if their separators can be nothing but separators.
    fn evenly_separated(self, lines: &[TextLine], rows: Vec<Marks>) -> Option<Vec<Marks>> {
        let is_delimited = |line: &TextLine| self.delimiter_of(&line.text).is_some();
        if lines.iter().any(is_delimited) {
            let is_alike = |line: &TextLine| is_delimited(line) || !line.text.contains(|letter| self.is_blank(letter));
            return (is_rectangle(&rows) || lines.iter().all(is_alike)).then_some(rows);
        }
        // A number such as -1 cannot be cells side by side, however it is aligned.
        if lines.iter().any(|line| self.fields(&line.text, None).any(|field| field.chars().nth(1).is_some())) {
            return is_rectangle(&rows).then_some(rows);
        }
        let Spacing { pitch, has_inner_blanks, has_indents } = self.spacing(lines)?;
        // Blanks are unlikely to be holes in a drawing that has a character for them.
        let draws_its_holes = !self.allows_any_hole() || rows.iter().flatten().any(|&mark| !self.is_free_mark(mark));
        // Where all rows have as many characters, a wider gap may as well be a typing mistake.
        let may_be_a_typo = is_rectangle(&rows) && (has_inner_blanks || has_indents && draws_its_holes);
        ((pitch == 2 || draws_its_holes) && !may_be_a_typo).then(|| self.all_by_column(lines, pitch))
    }

    fn spacing(self, lines: &[TextLine]) -> Option<Spacing> {
        let columns = |line: &TextLine| {
            let drawn = line.text.chars().enumerate().filter(|&(_, letter)| !self.is_blank(letter));
            Vec::from_iter(drawn.map(|(column, _)| column))
        };
        let rows = Vec::from_iter(lines.iter().map(columns));
        let distances = || rows.iter().flat_map(|row| row.windows(2).map(|pair| pair[1] - pair[0]));
        let pitch = distances().min().filter(|&pitch| pitch > 1)?;
        rows.iter().flatten().all(|column| column % pitch == 0).then(|| Spacing {
            pitch,
            has_inner_blanks: distances().any(|distance| distance > pitch),
            has_indents: rows.iter().any(|row| row.first() != Some(&0)),
        })
    }

    /// Fails if the blanks and delimiters of the lines may be separators that are uneven, and not holes.
    fn require_unseparated(self, lines: &[TextLine]) -> Result<(), Flaw> {
        strays::require_no_text(lines, self)?;
        if !self.allows_any_hole() {
            // Blanks and delimiters are no holes then, so the cells get an error of their own.
            return Ok(());
        }
        if let Some(line) = lines.iter().find(|line| line.text.contains('\t') && !self.is_free('\t')) {
            let cause = "uneven gaps: tabs part some cells and not others. Part all alike, or draw the holes";
            return Err(Flaw::at(line.number, cause));
        }
        let width = lines.iter().map(|line| line.text.chars().count()).max().unwrap_or(0);
        let is_solid_row = |TextLine { text, .. }: &TextLine| {
            let has_separator = text.contains(|letter| self.is_blank(letter) || self.is_delimiter(letter));
            !has_separator && text.chars().count() == width && text.contains(|letter| self.is_free(letter))
        };
        let has_free_neighbours = |TextLine { text, .. }: &TextLine| {
            text.chars().zip(text.chars().skip(1)).any(|(left, right)| self.is_free(left) && self.is_free(right))
        };
        let has_digit_as_hole =
            |line: &TextLine| line.text.contains(|letter: char| letter.is_ascii_digit() && !self.is_free(letter));
        let is_separated = |TextLine { text, .. }: &&TextLine| {
            self.has_gap(text) && self.by_field(text, self.delimiter_of(text)).is_ok()
        };
        let is_a_picture = lines.iter().any(has_free_neighbours)
            && !lines.iter().any(has_digit_as_hole)
            && 2 * lines.iter().filter(is_separated).count() < lines.len();
        if is_a_picture || lines.iter().any(is_solid_row) { Ok(()) } else { Err(self.two_readings(lines, width)) }
    }

    /// The error for lines that are `width` characters wide, and may or may not be separated.
    fn two_readings(self, lines: &[TextLine], width: usize) -> Flaw {
        let delimiter = lines.iter().find_map(|line| self.delimiter_of(&line.text));
        let fields = lines.iter().map(|line| self.fields(&line.text, delimiter).count()).max().unwrap_or(0);
        let height = lines.len();
        let separator = (self.options.separator)(&delimiter.map_or("space".into(), String::from));
        let none = (self.options.separator)("none");
        let readings = format!(
            "the drawing has two readings: a board of {fields}x{height} with {separator}, \
             or one of {width}x{height} with {none}"
        );
        match self.all_by_field(lines) {
            Ok(_) => Flaw::of_whole(readings),
            Err(flaw) => Flaw { cause: format!("{readings}. In the first, {}", flaw.cause), ..flaw },
        }
    }
}

fn is_rectangle(rows: &[Marks]) -> bool {
    rows.iter().all(|row| row.len() == rows[0].len())
}
