//! Boards drawn as text, as people type them or find them in problem statements.

mod cells;
mod size;

use std::fmt::{self, Display};

use crate::description::Description;
use crate::error::{Error, Wording};
use crate::problem::Problem;
use cells::Grid;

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
    pub(crate) notes: Vec<String>,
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

/// A line of the text that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

/// Which characters are cells.
#[derive(Clone, Copy)]
struct Legend<'a> {
    /// If the user named them. Everything else is then a hole.
    named_free: Option<&'a str>,
    wording: Wording,
}

impl Legend<'_> {
    fn is_free(self, letter: char) -> bool {
        self.named_free.map_or(letter == USUAL_FREE, |free| free.contains(letter))
    }

    /// Whether the character only lays out the cells.
    fn is_space(self, letter: char) -> bool {
        letter.is_whitespace() && !self.is_free(letter)
    }

    fn allows_any_hole(self) -> bool {
        self.named_free.is_some()
    }

    /// How the reader names the free characters.
    fn option(self) -> &'static str {
        self.wording.pick("free=", "--free")
    }

    /// How the reader says that all but a dot is a hole.
    fn dots_alone(self) -> &'static str {
        self.wording.pick("free=\".\"", "--free .")
    }
}

impl Drawing {
    /// The characters of `free` are cells, and all else is a hole. Without it a dot is a cell, `#`, `X`, `x` and `*`
    /// are holes, and anything else is an error.
    pub fn parse(text: &str, free: Option<&str>) -> Result<Self, Error> {
        Self::read(text, free, Wording::Library).map_err(|flaw| Error::Invalid(format!("in the board, {flaw}")))
    }

    /// What the user should hear about how the text was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn read(text: &str, free: Option<&str>, wording: Wording) -> Result<Self, Flaw> {
        let legend = Legend { named_free: free, wording };
        let option = legend.option();
        if free == Some("") {
            return Err(Flaw::of_whole(format!("{option} needs at least one character")));
        }
        if text.len() > MOST_BYTES {
            return Err(Flaw::of_whole(format!("the drawing is too large; the limit is {MOST_BYTES} bytes")));
        }
        // A byte-order mark and an emoji's variation selector take no room.
        let text = text.replace(['\u{feff}', '\u{fe0f}'], "").replace("\r\n", "\n");
        let lines = filled_lines(&text, legend)?;
        let Some((first, rest)) = lines.split_first() else { return Err(Flaw::of_whole("the drawing is empty")) };

        let mut drawing = match size::stated(first.text) {
            Some(numbers) if !rest.is_empty() => Self::below_numbers(&numbers, &lines, legend)?,
            _ => Self::of_rows(&lines, legend)?,
        };
        if drawing.holes.len() == drawing.width * drawing.height {
            drawing.notes.push(format!("no cell of the drawing is free; {option} names the characters that are cells"));
        }
        Ok(drawing)
    }

    /// The model's default question on this board.
    pub fn problem(&self, model: Description) -> Problem {
        let whole = Problem::of(model, self.width, self.height);
        self.holes.iter().fold(whole, |problem, &(column, row)| problem.hole(column, row))
    }

    /// The first line holds these numbers, so it is a size or, in a drawing of digits, a row.
    fn below_numbers(numbers: &[usize], lines: &[Line], legend: Legend) -> Result<Self, Flaw> {
        let (first, rest) = (lines[0], &lines[1..]);
        let may_be_row = size::may_be_row(first, rest, legend);
        match Self::of_rows(rest, legend) {
            Ok(mut below) if size::matches(numbers, below.width, below.height) => {
                if may_be_row && numbers.len() >= below.width {
                    below.notes.push(format!("line {} is taken as the size, and not as a row", first.number));
                }
                Ok(below)
            }
            _ if may_be_row => Self::of_rows(lines, legend),
            Ok(below) => Err(size::mismatch(first, numbers, below.width, below.height)),
            Err(flaw) => Err(flaw),
        }
    }

    fn of_rows(lines: &[Line], legend: Legend) -> Result<Self, Flaw> {
        let Grid { rows, mut notes } = Grid::split(lines, legend)?;
        let top = lines[0].number;
        let mut width = 0;
        for (line, cells) in lines.iter().zip(&rows) {
            width = width.max(cells.len());
            if width * (line.number - top + 1) > MOST_CELLS {
                return Err(Flaw::too_large(line.number));
            }
            if !legend.allows_any_hole() {
                require_usual_row(*line, cells, rows[0].len(), legend)?;
            }
        }
        if let Some(pair) = lines.windows(2).find(|pair| pair[1].number > pair[0].number + 1) {
            let empty = pair[0].number + 1;
            if !legend.allows_any_hole() {
                return Err(Flaw::at(empty, "an empty line inside the drawing; remove it, or draw a row of holes"));
            }
            notes.push(format!("line {empty} is empty, and is taken as a row of holes"));
        }

        let height = lines[lines.len() - 1].number - top + 1;
        let mut is_free = vec![false; width * height];
        for (line, cells) in lines.iter().zip(&rows) {
            for (column, cell) in cells.iter().enumerate() {
                is_free[(line.number - top) * width + column] = cell.is_some_and(|letter| legend.is_free(letter));
            }
        }
        let holes = (0..is_free.len()).filter(|&cell| !is_free[cell]);
        let holes = holes.map(|cell| (cell % width + 1, cell / width + 1)).collect();
        Ok(Self { width, height, holes, notes })
    }
}

/// The lines that hold more than separators, without the space at their ends.
fn filled_lines<'a>(text: &'a str, legend: Legend) -> Result<Vec<Line<'a>>, Flaw> {
    let is_filler = |letter: char| legend.is_space(letter) || cells::is_delimiter(letter, legend);
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        if line.chars().all(is_filler) {
            continue;
        }
        if lines.len() > MOST_CELLS {
            return Err(Flaw::too_large(number));
        }
        lines.push(Line { number, text: line.trim_end_matches(|letter| legend.is_space(letter)) });
    }
    Ok(lines)
}

/// Unless the user names the free characters, nothing is guessed to be a hole.
fn require_usual_row(line: Line, cells: &[Option<char>], width: usize, legend: Legend) -> Result<(), Flaw> {
    let (option, dots_alone) = (legend.option(), legend.dots_alone());
    for (column, cell) in (1..).zip(cells) {
        let cause = match cell {
            Some(letter) if *letter == USUAL_FREE || USUAL_HOLES.contains(letter) => continue,
            Some(letter) => format!(
                "unknown character {letter:?} in column {column}; . is free, and #, X, x or * is a hole. \
                 To read other characters, name the free ones with {option}"
            ),
            None => format!(
                "uneven gaps: column {column} is blank. If blanks are holes, give {dots_alone} \
                 Otherwise part all cells alike"
            ),
        };
        return Err(Flaw::at(line.number, cause));
    }
    if cells.len() != width {
        let cause = format!(
            "this row has {} cells, but the first has {width}. If the missing ends are holes, give {dots_alone}",
            cells.len()
        );
        return Err(Flaw::at(line.number, cause));
    }
    Ok(())
}
