//! Prints arrangements as they come, in any format.

use std::env;
use std::io::{self, IsTerminal};

use super::args::Format;
use super::console::Console;
use crate::arrangements::{Arrangement, Placement};
use crate::problem::{Problem, Result, size};
use crate::text::pictures::{self, TextGrid};

/// The number of cells in a picture of the problem's board.
pub(super) fn cell_count(problem: &Problem) -> f64 {
    size(&(&problem.width * &problem.height))
}

pub(super) struct Gallery<'a> {
    console: &'a Console,
    format: Format,
    /// The writer of text. It needs the board, so it is made with the first arrangement.
    grid: Option<TextGrid>,
    text: Vec<u8>,
    json: JsonLine,
    /// A sheet's size is known only with its last arrangement.
    sheet: Vec<Arrangement>,
}

impl<'a> Gallery<'a> {
    pub fn new(console: &'a Console, format: Format) -> Self {
        Self { console, format, grid: None, text: Vec::new(), json: JsonLine::default(), sheet: Vec::new() }
    }

    /// `states` is empty, or has one for each row.
    pub fn show(&mut self, arrangement: Arrangement, states: &[String]) -> Result<()> {
        let text = match self.format {
            Format::Svg => {
                self.sheet.push(arrangement);
                return Ok(());
            }
            Format::Json => self.json.write(&arrangement, states),
            _ => {
                self.text.clear();
                let is_first = self.grid.is_none();
                if !is_first {
                    self.text.push(b'\n');
                }
                let grid = self.grid.get_or_insert_with(|| TextGrid::new(&arrangement.board, wants_colour()));
                grid.write(&arrangement, states, &mut self.text);
                &self.text
            }
        };
        self.console.write(|out| out.write_all(text))
    }

    pub fn finish(self) -> Result<()> {
        if self.format != Format::Svg {
            return Ok(());
        }
        let picture = pictures::sheet(&self.sheet)?;
        self.console.write(|out| out.write_all(picture.as_bytes()))
    }
}

/// An arrangement as a line of JSON. It is written by hand, since a tree of values would take many times as long as
/// finding the arrangement.
#[derive(Default)]
struct JsonLine {
    text: Vec<u8>,
    /// The pieces in `text`, each with the offset at which it ends. The next line of a list starts with most of the
    /// same pieces, so their text is kept.
    pieces: Vec<(Placement, usize)>,
    /// For each number up to the board's longer side, its digits.
    numerals: Vec<String>,
}

impl JsonLine {
    fn write(&mut self, Arrangement { board, placements }: &Arrangement, states: &[String]) -> &[u8] {
        let Self { text, pieces, numerals } = self;
        numerals.extend((numerals.len()..=board.width.max(board.height)).map(|number| number.to_string()));
        let kept = pieces.iter().zip(placements).take_while(|((old, _), new)| old == *new).count();
        pieces.truncate(kept);
        text.truncate(pieces.last().map_or(0, |&(_, end)| end));
        for &placement in &placements[kept..] {
            text.extend(if pieces.is_empty() { &b"{\"pieces\":[["[..] } else { b",[" });
            for (column, row) in board.coordinates(placement) {
                for (opening, number) in [(b'[', column), (b',', row)] {
                    text.push(opening);
                    numerals[number as usize].bytes().for_each(|digit| text.push(digit));
                }
                text.extend(b"],");
            }
            text.pop();
            text.push(b']');
            pieces.push((placement, text.len()));
        }
        text.extend(if pieces.is_empty() { &b"{\"pieces\":[]"[..] } else { b"]" });
        if !states.is_empty() {
            text.extend(format!(",\"states\":{}", serde_json::json!(states)).bytes());
        }
        text.extend(b"}\n");
        text
    }
}

fn wants_colour() -> bool {
    let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_impossible = env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    io::stdout().is_terminal() && !is_unwanted && !is_impossible
}
