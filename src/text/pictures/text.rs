//! An arrangement as a grid of characters, and probabilities as lines.

use std::fmt;
use std::io::Write;

use super::palette::{COLOURS, Palette};
use crate::arith::Fraction;
use crate::arrangements::{Arrangement, CellGrid, Placement, Probabilities, Probability};
use crate::problem::description::Offset;

const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const EMPTY: u8 = b'.';
const HOLE: u8 = b'#';
const ATTACKER: u8 = b'K';

/// Writes arrangements of one board, and keeps its memory between them.
#[derive(Debug)]
pub(crate) struct TextGrid {
    /// The board without pieces, as it is printed: each cell's character, and a space or the line's end.
    blank: Vec<u8>,
    marks: Vec<u8>,
    /// The colours, if the text is for a terminal.
    palette: Option<Palette>,
}

impl TextGrid {
    pub fn new(board: &CellGrid, is_coloured: bool) -> Self {
        let cell = |(index, &is_hole): (usize, &bool)| {
            [if is_hole { HOLE } else { EMPTY }, if (index + 1).is_multiple_of(board.width) { b'\n' } else { b' ' }]
        };
        let blank = board.is_hole.iter().enumerate().flat_map(cell).collect();
        Self { blank, marks: Vec::new(), palette: is_coloured.then(|| Palette::new(board)) }
    }

    /// Adds a line for each row. Those that have a note get it at their end.
    pub fn write(&mut self, arrangement: &Arrangement, notes: &[String], out: &mut Vec<u8>) {
        let board = &*arrangement.board;
        self.marks.clone_from(&self.blank);
        for (number, &placement) in arrangement.placements.iter().enumerate() {
            let mark = if board.rule.is_tiles() { self.letter(board, number, placement) } else { ATTACKER };
            board.cells(placement).for_each(|cell| self.marks[2 * board.index(cell)] = mark);
        }
        if self.palette.is_none() && notes.is_empty() {
            return out.extend(&self.marks);
        }
        let colours = self.colours(arrangement);
        for (row, line) in self.marks.chunks(2 * board.width.max(1)).enumerate() {
            for (column, mark) in line.iter().step_by(2).enumerate() {
                let mark = char::from(*mark);
                // Writing to memory does not fail.
                let _ = match colours.get(row * board.width + column).copied().flatten() {
                    Some(colour) => write!(out, "\x1b[38;5;16;48;5;{colour}m{mark} \x1b[0m"),
                    None => write!(out, "{mark} "),
                };
            }
            match notes.get(row) {
                Some(note) => out.extend(["  ", note].concat().bytes()),
                None => _ = out.pop_if(|last| *last == b' '),
            }
            out.push(b'\n');
        }
    }

    /// The terminal's colour for each cell. It is empty if there are no colours.
    fn colours(&self, Arrangement { board, placements }: &Arrangement) -> Vec<Option<u8>> {
        let Some(palette) = &self.palette else { return Vec::new() };
        let mut colours = vec![None; board.area()];
        for &placement in placements {
            let colour = COLOURS[palette.of(placement)].terminal;
            board.cells(placement).for_each(|cell| colours[board.index(cell)] = Some(colour));
        }
        colours
    }

    /// The letter of the tile with this number. Letters are taken in turn. Once they repeat, a tile skips those in and
    /// around its bounding box.
    #[inline]
    fn letter(&self, board: &CellGrid, number: usize, placement: Placement) -> u8 {
        if let Some(&unused) = LETTERS.get(number) {
            return unused;
        }
        let farthest = |along: fn(&Offset) -> i8| board.shape(placement).iter().map(along).fold(0, i8::max);
        let (columns, rows) = (farthest(|cell| cell.columns), farthest(|cell| cell.rows));
        let around = (-1..=rows + 1).flat_map(|row| (-1..=columns + 1).map(move |column| Offset::new(column, row)));
        let near = around.filter_map(|offset| board.shifted(placement.corner, offset));
        // A set of characters, with a bit for each ASCII code.
        let taken = near.fold(0u128, |taken, cell| taken | 1 << self.marks[2 * board.index(cell)]);
        let mut in_turn = (number..number + LETTERS.len()).map(|turn| LETTERS[turn % LETTERS.len()]);
        in_turn.find(|&letter| taken >> letter & 1 == 0).unwrap_or(LETTERS[number % LETTERS.len()])
    }
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        TextGrid::new(&self.board, false).write(self, &[], &mut text);
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

impl Probability {
    /// Its cells, such as `1,1 2,1`.
    pub(crate) fn cell_list(&self) -> String {
        self.cells().iter().map(|(column, row)| format!("{column},{row}")).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Probabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.total();
        let widest = self.placements().iter().map(|placement| placement.cell_list().len()).fold(0, usize::max);
        for (index, placement) in self.placements().iter().enumerate() {
            let count = placement.count();
            let numerator = count.numerator().magnitude() * total.denominator();
            let exact = Fraction::new(numerator.into(), count.denominator() * total.numerator().magnitude());
            let line_break = if index == 0 { "" } else { "\n" };
            write!(f, "{line_break}{:widest$}  {:.6}  {exact}", placement.cell_list(), placement.share())?;
        }
        Ok(())
    }
}
