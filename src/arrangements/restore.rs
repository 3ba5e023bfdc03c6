//! Arrangements and probabilities from plain numbers, which is how Python pickles them.

use std::sync::Arc;

use super::board::{Arrangement, Cell, CellGrid, Placement};
use super::shown::ShownProblem;
use crate::problem::{Error, Problem, Result};

/// A placement's row, column and orientation.
pub(crate) type PlacementNumbers = (u32, u32, u32);

pub(super) fn damaged() -> Error {
    Error::invalid("the stored pieces do not belong to their board")
}

pub(super) fn board_of(problem: &Problem) -> Result<Arc<CellGrid>> {
    Ok(ShownProblem::new(problem)?.ok_or_else(damaged)?.board)
}

impl Arrangement {
    pub(crate) fn numbers(&self) -> Vec<PlacementNumbers> {
        self.placements
            .iter()
            .map(|placement| (placement.corner.row, placement.corner.column, placement.orientation))
            .collect()
    }

    /// The arrangement of this problem that has these [numbers](Self::numbers).
    pub(crate) fn restored(problem: &Problem, numbers: Vec<PlacementNumbers>) -> Result<Self> {
        let board = board_of(problem)?;
        let placement = |(row, column, orientation): PlacementNumbers| {
            let placement = Placement { corner: Cell { row, column }, orientation };
            let is_known = (row as usize) < board.height
                && (column as usize) < board.width
                && (orientation as usize) < board.shapes.len();
            (is_known && board.fits(placement)).then_some(placement).ok_or_else(damaged)
        };
        let placements = numbers.into_iter().map(placement).collect::<Result<_>>()?;
        Ok(Self { board, placements })
    }
}
