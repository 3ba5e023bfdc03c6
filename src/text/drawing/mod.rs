//! Boards drawn as text, as people type them or find them in problem statements. A drawing that has more than one
//! reading is an error.
//!
//! The text goes through these steps: `size` takes a size line off the top, `markup` removes indents, brackets and a
//! table's head, `separator` and `cells` split each line into cells, and `strays` rejects lines that are no rows.

mod cells;
mod markup;
mod separator;
mod size;
mod strays;

pub use separator::Separator;

use std::fmt::{self, Display};

use num_bigint::BigUint;

use crate::problem::description::Description;
use crate::problem::{Error, HoleRange, Problem, Steps};
use cells::{Mark, Marks};

pub(crate) const MOST_CELLS: usize = 250_000;
/// Room for the most cells, however widely they are spaced.
pub(crate) const MOST_BYTES: usize = 10_000_000;

const USUAL_FREE: char = '.';
const USUAL_HOLES: [char; 4] = ['#', 'X', 'x', '*'];

/// A board that is drawn as text.
///
/// ```
/// use transmat::{Drawing, Solver};
///
/// let ring = Drawing::parse("...\n.#.\n...", None)?;
/// assert_eq!(Solver::new().count(&ring.problem("dominoes".parse()?))?.to_string(), "2");
/// # Ok::<(), transmat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Column and row, from 1.
    pub(crate) holes: Vec<(usize, usize)>,
}

/// Why a text is no drawing.
#[derive(Debug)]
pub(crate) struct Flaw {
    /// From 1, unless the flaw is on no one line.
    pub line: Option<usize>,
    pub cause: String,
}

impl Flaw {
    fn at(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    fn of_whole(cause: impl Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn in_the_board(self) -> Error {
        Error::Invalid(format!("in the board, {self}"))
    }

    fn too_large(line: usize) -> Self {
        Self::at(line, format!("the drawing is too large; the limit is {MOST_CELLS} cells"))
    }
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A line of the text that is not empty.
struct TextLine {
    number: usize,
    /// Whether an empty line is directly above this one.
    follows_empty_line: bool,
    text: String,
}

/// How an error spells the options that choose between two readings. The command and Python spell them differently.
pub(crate) struct OptionWords {
    /// The option that names the free characters.
    pub free: &'static str,
    /// The same option, where it says that all but a dot is a hole.
    pub dots_alone: &'static str,
    /// The option that names this separator.
    pub separator: fn(&str) -> String,
}

impl OptionWords {
    const KEYWORDS: Self =
        Self { free: "free=", dots_alone: "free=\".\"", separator: |name| format!("separator={name:?}") };
}

/// What is known about a drawing before its rows are read.
#[derive(Clone, Copy)]
struct Legend<'a> {
    /// The free characters, if the user named them. Everything else is then a hole.
    named_free: Option<&'a str>,
    /// The separator, if the user named one.
    separator: Option<Separator>,
    /// Whether a size line stands above the rows. The size must then match, so fewer other checks are needed.
    is_sized: bool,
    options: &'static OptionWords,
}

impl Legend<'_> {
    fn is_free(self, letter: char) -> bool {
        self.named_free.map_or(letter == USUAL_FREE, |free| free.contains(letter) || free.contains(narrow(letter)))
    }

    fn has_free_digit(self) -> bool {
        ('0'..='9').any(|digit| self.is_free(digit))
    }

    fn is_blank(self, letter: char) -> bool {
        letter.is_whitespace() && !self.is_free(letter)
    }

    fn allows_any_hole(self) -> bool {
        self.named_free.is_some()
    }
}

/// The ASCII form of a full-width character, which East Asian keyboards type.
fn narrow(letter: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let ascii = ('！'..='～').contains(&letter).then(|| char::from_u32(letter as u32 - FULL_WIDTH_OFFSET));
    ascii.flatten().unwrap_or(letter)
}

impl Drawing {
    /// The characters of `free` are cells, and all else is a hole. Without it a dot is a cell, `#`, `X`, `x` and `*`
    /// are holes, and anything else is an error.
    ///
    /// What stands between the cells is found from the text. If that has two readings, the error names both, and
    /// [`Self::parse_separated`] takes the one that is meant.
    pub fn parse(text: &str, free: Option<&str>) -> Result<Self, Error> {
        Self::read(text, free, None, &OptionWords::KEYWORDS).map_err(Flaw::in_the_board)
    }

    /// As [`Self::parse`], with this separator between the cells.
    ///
    /// ```
    /// use transmat::{Drawing, Separator};
    ///
    /// let text = ".  .\n.  .";
    /// assert!(Drawing::parse(text, Some(".")).is_err());
    /// assert_eq!(Drawing::parse_separated(text, Some("."), Separator::Space)?, Drawing::parse("..\n..", None)?);
    /// assert_eq!(Drawing::parse_separated(text, Some("."), Separator::None)?, Drawing::parse(".##.\n.##.", None)?);
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn parse_separated(text: &str, free: Option<&str>, separator: Separator) -> Result<Self, Error> {
        Self::read(text, free, Some(separator), &OptionWords::KEYWORDS).map_err(Flaw::in_the_board)
    }

    pub(crate) fn read(
        text: &str,
        free: Option<&str>,
        separator: Option<Separator>,
        options: &'static OptionWords,
    ) -> Result<Self, Flaw> {
        let legend = Legend { named_free: free, separator, is_sized: false, options };
        if free == Some("") {
            return Err(Flaw::of_whole(format!("{} needs at least one character", legend.options.free)));
        }
        let separating = match separator {
            Some(Separator::Character(letter)) => Some(letter),
            Some(Separator::Space) => Some(' '),
            _ => None,
        };
        if let Some(letter) = separating.filter(|&letter| legend.is_free(letter)) {
            return Err(Flaw::of_whole(format!("{letter:?} cannot be both the separator and a free cell")));
        }
        if text.len() > MOST_BYTES {
            return Err(Flaw::of_whole(format!("the drawing is too large; the limit is {MOST_BYTES} bytes")));
        }
        // A byte-order mark and an emoji's variation selector take no room.
        let text = text.replace(['\u{feff}', '\u{fe0f}'], "").replace("\r\n", "\n");
        let lines = filled_lines(&text, legend)?;
        match &lines[..] {
            [first, _, ..] if let Some(numbers) = size::stated(&first.text).filter(|numbers| numbers[0] > 0) => {
                Self::below_numbers(&numbers, &lines, legend)
            }
            _ => Self::of_rows(&lines, legend),
        }
    }

    /// The model's default query on this board.
    pub fn problem(&self, model: Description) -> Problem {
        let whole = Problem::of(model, self.width, self.height);
        self.holes.iter().fold(whole, |problem, &(column, row)| problem.hole(column, row))
    }

    /// The same on a board that repeats the drawing's rows from the top, until there are `height` of them.
    ///
    /// They also repeat on the other heights of a [table](crate::Solver::table) or a
    /// [recurrence](crate::Solver::recurrence).
    ///
    /// ```
    /// use transmat::{Drawing, Solver};
    ///
    /// let rings = Drawing::parse("....\n.##.\n....", None)?.repeated("dominoes".parse()?, 3 * 10u64.pow(17));
    /// assert_eq!(Solver::new().count(&rings.modulo(1_000_000_007u32))?.to_string(), "789630198");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn repeated(&self, model: Description, height: impl Into<BigUint>) -> Problem {
        let mut problem = Problem::of(model, self.width, height);
        for &(column, row) in &self.holes {
            let (columns, rows) = (Steps::only(column.into()), Steps::to_the_edge(row, self.height));
            problem.holes.add_range(HoleRange { columns, rows, is_drawn: true });
        }
        problem
    }

    /// The first line holds these numbers, so it is a size or, in a drawing of digits, a row.
    fn below_numbers(numbers: &[usize], lines: &[TextLine], legend: Legend) -> Result<Self, Flaw> {
        let first = &lines[0];
        let rest = &lines[1..];
        let may_be_row = size::may_be_row(first, rest, legend);
        let below = match Self::of_rows(rest, Legend { is_sized: true, ..legend }) {
            Ok(below) => below,
            Err(_) if may_be_row => return Self::of_rows(lines, legend),
            Err(flaw) => return Err(flaw),
        };
        let Self { width, height, .. } = below;
        if size::matches(numbers, width, height) {
            if may_be_row && numbers.len() >= width && !rest[0].follows_empty_line {
                let cause = format!(
                    "the drawing has two readings: this line is the size of a {width}x{height} board, or the first of \
                     {} rows. If it is the size, put an empty line below it. Otherwise put the size above it",
                    height + 1
                );
                return Err(Flaw::at(first.number, cause));
            }
            return Ok(below);
        }
        if may_be_row || legend.has_free_digit() && size::is_too_long(first, numbers, width, height) {
            return Self::of_rows(lines, legend);
        }
        // If the rows have a flaw of their own, such as a second board, that is the likelier cause of the mismatch.
        Self::of_rows(rest, legend)?;
        Err(size::mismatch(first, numbers, width, height))
    }

    fn of_rows(lines: &[TextLine], legend: Legend) -> Result<Self, Flaw> {
        let (lines, rows) = rows_with_their_lines(lines, legend)?;
        let mut width = 0;
        for (height, (line, row)) in (1..).zip(lines.iter().zip(&rows)) {
            width = width.max(row.len());
            if width * height > MOST_CELLS {
                return Err(Flaw::too_large(line.number));
            }
            if !legend.allows_any_hole() {
                require_usual_row(line, row, rows[0].len(), legend)?;
            }
        }
        if legend.allows_any_hole() && !legend.is_sized {
            strays::require_only_rows(&lines, &rows, legend)?;
        }
        require_a_free_cell(&rows, legend)?;

        let mut holes = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            let is_hole = |&x: &usize| !row.get(x).is_some_and(|&mark| legend.is_free_mark(mark));
            holes.extend((0..width).filter(is_hole).map(|x| (x + 1, y + 1)));
        }
        Ok(Self { width, height: rows.len(), holes })
    }
}

/// The lines that hold more than separators or a code fence, without the blanks at their ends.
fn filled_lines(text: &str, legend: Legend) -> Result<Vec<TextLine>, Flaw> {
    let is_filler = |letter: char| legend.is_blank(letter) || legend.is_delimiter(letter);
    let mut lines: Vec<TextLine> = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        if line.chars().all(is_filler) || line.starts_with("```") && !legend.is_free('`') {
            continue;
        }
        if lines.len() > MOST_CELLS {
            return Err(Flaw::too_large(number));
        }
        let follows_empty_line = lines.last().is_some_and(|above| above.number + 1 < number);
        let text = line.trim_end_matches(|letter| legend.is_blank(letter)).into();
        lines.push(TextLine { number, follows_empty_line, text });
    }
    if lines.is_empty() { Err(Flaw::of_whole("the drawing is empty")) } else { Ok(lines) }
}

/// The lines that are rows, and the cells of each. There is at least one.
fn rows_with_their_lines(lines: &[TextLine], legend: Legend) -> Result<(Vec<TextLine>, Vec<Marks>), Flaw> {
    if let Some(line) = lines[1..].iter().find(|line| line.follows_empty_line && !legend.is_sized) {
        let cause = "an empty line inside the drawing may part two boards, or be a row of holes. Give one board a file, \
                     and remove the line or draw its holes with a character such as #";
        return Err(Flaw::at(line.number - 1, cause));
    }
    let lines = markup::without_shared_indent(lines, legend);
    if legend.separator != Some(Separator::None)
        && let Some(lines) = markup::array_rows(&lines, legend)?
    {
        let rows = legend.all_by_field(&lines)?;
        if let Some(index) = rows.iter().position(|row| row.len() != rows[0].len()) {
            let cause = format!("this row has {} cells, but the first has {}", rows[index].len(), rows[0].len());
            return Err(Flaw::at(lines[index].number, cause));
        }
        return Ok((lines, rows));
    }
    let lines = markup::without_table_head(lines, legend);
    let rows = legend.split(&lines)?;
    Ok((lines, rows))
}

/// Unless the user names the free characters, nothing is guessed to be a hole.
fn require_usual_row(line: &TextLine, row: &[Mark], width: usize, legend: Legend) -> Result<(), Flaw> {
    let dots_alone = legend.options.dots_alone;
    let unknown = |what: String, column: usize| {
        format!(
            "unknown {what} in column {column}; . is free, and #, X, x or * is a hole. \
             To read other characters, name the free ones with {}",
            legend.options.free
        )
    };
    for (column, mark) in (1..).zip(row) {
        let cause = match mark {
            Mark::Letter(letter) if *letter == USUAL_FREE || USUAL_HOLES.contains(letter) => continue,
            Mark::Letter(letter) => unknown(format!("character {letter:?}"), column),
            Mark::Value | Mark::Word => unknown("text".into(), column),
            Mark::Blank => format!(
                "uneven gaps: column {column} is blank. If blanks are holes, give {dots_alone} \
                 If they only separate cells, give {}",
                (legend.options.separator)("space")
            ),
        };
        return Err(Flaw::at(line.number, cause));
    }
    if row.len() != width {
        let cause = format!(
            "this row has {} cells, but the first has {width}. If the missing ends are holes, give {dots_alone}",
            row.len()
        );
        return Err(Flaw::at(line.number, cause));
    }
    Ok(())
}

/// A drawing without a free cell most likely has other free characters than we think. It is only taken at its word if
/// the user named those, and it is all one usual kind of hole.
fn require_a_free_cell(rows: &[Marks], legend: Legend) -> Result<(), Flaw> {
    let marks = || rows.iter().flatten().copied();
    let is_all = |hole: char| marks().all(|mark| mark == Mark::Letter(hole));
    let is_meant = legend.allows_any_hole() && USUAL_HOLES.into_iter().chain(['0', '1']).any(is_all);
    if is_meant || marks().any(|mark| legend.is_free_mark(mark)) {
        return Ok(());
    }
    Err(Flaw::of_whole(format!(
        "no cell of the drawing is free; name the characters that are cells with {}",
        legend.options.free
    )))
}
