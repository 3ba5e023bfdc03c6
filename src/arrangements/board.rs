//! A board that is small enough to hold, and the pieces on it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::model::Instance;
use crate::problem::description::{Offset, Rule};
use crate::problem::{Advice, Error, Result};

/// A cell of the board, counted from 0 at the top left. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub row: u32,
    pub column: u32,
}

/// One way to place one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Placement {
    /// Where an attacking piece stands, or the top left corner of a tile's box.
    pub corner: Cell,
    /// An index into the rule's tiles. An attacking piece has 0.
    pub orientation: u32,
}

/// A board with each of its cells in memory, the way up that the user gave it.
#[derive(Debug)]
pub(crate) struct CellGrid {
    /// The problem in a few words.
    pub title: String,
    pub rule: Rule,
    pub width: usize,
    pub height: usize,
    width_wraps: bool,
    height_wraps: bool,
    /// For each cell, in reading order.
    pub is_hole: Vec<bool>,
    /// For each orientation, the cells under it from its corner, in reading order.
    pub shapes: Vec<Vec<Offset>>,
}

impl CellGrid {
    pub const MOST_CELLS: usize = 10_000_000;

    pub(super) fn new(instance: &Instance, title: String) -> Result<Self> {
        let sides = instance.width.length.to_usize().zip(instance.height.length.to_usize());
        let is_small =
            |&(width, height): &(usize, usize)| width.max(1).saturating_mul(height.max(1)) <= Self::MOST_CELLS;
        let (width, height) = sides.filter(is_small).ok_or_else(|| {
            Error::refused(
                "an arrangement",
                format!("is shown on at most {} cells", Self::MOST_CELLS),
                &[Advice::SmallerBoard],
            )
        })?;
        let is_hole = instance.holes.grid(width, height);
        let rule = instance.model.rule.clone();
        let mut shapes: Vec<Vec<_>> = match &rule {
            Rule::Attacks(_) => vec![vec![Offset::new(0, 0)]],
            Rule::Tiles(tiles) => tiles.iter().map(|tile| tile.shape.cells().collect()).collect(),
        };
        shapes.iter_mut().for_each(|cells| cells.sort_unstable());
        let (width_wraps, height_wraps) = (instance.width.wrapped, instance.height.wrapped);
        Ok(Self { title, rule, width, height, width_wraps, height_wraps, is_hole, shapes })
    }

    pub fn area(&self) -> usize {
        self.is_hole.len()
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.width + cell.column as usize
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell { row: (index / self.width) as u32, column: (index % self.width) as u32 }
    }

    /// The cell at an offset from another, unless that is off the board.
    #[inline]
    pub fn shifted(&self, cell: Cell, offset: Offset) -> Option<Cell> {
        let along = |at: u32, step: i8, length: usize, wraps: bool| {
            let at = i64::from(at) + i64::from(step);
            let length = length as i64;
            if (0..length).contains(&at) { Some(at as u32) } else { wraps.then(|| at.rem_euclid(length) as u32) }
        };
        Some(Cell {
            column: along(cell.column, offset.columns, self.width, self.width_wraps)?,
            row: along(cell.row, offset.rows, self.height, self.height_wraps)?,
        })
    }

    pub fn shape(&self, placement: Placement) -> &[Offset] {
        &self.shapes[placement.orientation as usize]
    }

    /// The cells under a piece, in the order of its shape.
    #[inline]
    pub fn cells(&self, placement: Placement) -> impl Iterator<Item = Cell> {
        self.shape(placement).iter().filter_map(move |&offset| self.shifted(placement.corner, offset))
    }

    /// The cells under a piece as users see them: (column, row), counted from 1.
    pub fn coordinates(&self, placement: Placement) -> impl Iterator<Item = (u64, u64)> {
        self.cells(placement).map(|cell| (u64::from(cell.column) + 1, u64::from(cell.row) + 1))
    }

    /// Every way to place one piece among the holes, in increasing order.
    pub(super) fn placements(&self) -> impl Iterator<Item = Placement> {
        let at = |corner| (0..self.shapes.len() as u32).map(move |orientation| Placement { corner, orientation });
        (0..self.area()).map(|index| self.cell(index)).flat_map(at).filter(|&placement| self.fits(placement))
    }

    /// Whether a piece lies wholly on free cells, and neither overlaps nor attacks itself round a wrapped side.
    pub(super) fn fits(&self, placement: Placement) -> bool {
        let mut cells: Vec<_> = self.cells(placement).filter(|&cell| !self.is_hole[self.index(cell)]).collect();
        cells.sort_unstable();
        cells.dedup();
        let is_own_cell = |&offset: &Offset| self.shifted(placement.corner, offset) == Some(placement.corner);
        let attacks_its_copy = matches!(&self.rule, Rule::Attacks(offsets) if offsets.iter().any(is_own_cell));
        cells.len() == self.shape(placement).len() && !attacks_its_copy
    }
}

/// The title is ignored, since it only says how the arrangement was asked for.
impl PartialEq for CellGrid {
    fn eq(&self, other: &Self) -> bool {
        let outline = |board: &Self| (board.width, board.height, board.width_wraps, board.height_wraps);
        outline(self) == outline(other) && self.rule == other.rule && self.is_hole == other.is_hole
    }
}

impl Eq for CellGrid {}

/// Pieces on a board. It prints as a grid, with a letter for each tile.
///
/// Two arrangements are equal if their models, boards and pieces are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub(crate) board: Arc<CellGrid>,
    /// In increasing order.
    pub(crate) placements: Vec<Placement>,
}

impl Arrangement {
    /// The cells of each piece, as (column, row), counted from 1.
    pub fn pieces(&self) -> Vec<Vec<(u64, u64)>> {
        self.placements.iter().map(|&placement| self.board.coordinates(placement).collect()).collect()
    }
}

impl Hash for Arrangement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.placements.hash(state);
    }
}
