//! The sides of cells that a picture strokes.

use super::svg::runs;
use crate::arrangements::{Cell, CellGrid};
use crate::problem::description::Offset;

pub(super) struct GridLines {
    width: usize,
    height: usize,
    /// Above each cell and below the last row, in reading order.
    horizontal: Vec<bool>,
    /// Left of each cell and right of the last column, column by column.
    vertical: Vec<bool>,
}

impl GridLines {
    pub fn new(CellGrid { width, height, .. }: &CellGrid) -> Self {
        let horizontal = vec![false; width * (height + 1)];
        let vertical = vec![false; (width + 1) * height];
        Self { width: *width, height: *height, horizontal, vertical }
    }

    /// Adds the sides of a cell, except those that it shares with a cell of the same piece.
    pub fn surround(&mut self, cell: Cell, is_same_piece: impl Fn(Offset) -> bool) {
        let (column, row) = (cell.column as usize, cell.row as usize);
        for (beyond, step) in [(0, -1), (1, 1)] {
            self.horizontal[(row + beyond) * self.width + column] |= !is_same_piece(Offset::new(0, step));
            self.vertical[(column + beyond) * self.height + row] |= !is_same_piece(Offset::new(step, 0));
        }
    }

    /// Adds the lines to a path's steps, with the board's top left corner at `origin`.
    pub fn stroke(&self, steps: &mut String, [left, top]: [usize; 2]) {
        for (column, row, length, _) in runs(&self.horizontal, self.width).filter(|run| run.3) {
            *steps += &format!("M{} {}h{length}", left + column, top + row);
        }
        for (row, column, length, _) in runs(&self.vertical, self.height).filter(|run| run.3) {
            *steps += &format!("M{} {}v{length}", left + column, top + row);
        }
    }
}
