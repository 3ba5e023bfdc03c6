//! Tables for callers who want all their lines at once.

use num_bigint::BigUint;

use super::{Boards, Line, PieceRange, Table};
use crate::arith::Fraction;
use crate::problem::{Method, Pieces, Problem, Result, Steps};
use crate::solver::Solver;

/// The boards and numbers of pieces of a [table](Solver::table).
#[derive(Clone, Debug)]
#[must_use]
pub struct Ranges {
    widths: Steps,
    /// `None` for squares.
    heights: Option<Steps>,
    pieces: Option<Steps>,
}

impl Ranges {
    /// Each width with each height. The width varies slowest.
    pub fn grid(widths: impl Into<Steps>, heights: impl Into<Steps>) -> Self {
        Self { heights: Some(heights.into()), ..Self::squares(widths) }
    }

    /// The squares with these sides.
    pub fn squares(sides: impl Into<Steps>) -> Self {
        Self { widths: sides.into(), heights: None, pieces: None }
    }

    /// Each of these numbers of pieces on each board, in place of the problem's own.
    pub fn pieces(self, pieces: impl Into<Steps>) -> Self {
        Self { pieces: Some(pieces.into()), ..self }
    }

    pub(crate) fn table(&self, problem: &Problem) -> Result<Table> {
        let boards = match &self.heights {
            Some(heights) => Boards::Grid(self.widths.span()?, heights.span()?),
            None => Boards::Squares(self.widths.span()?),
        };
        let ks = self.pieces.as_ref().map(Steps::span).transpose()?.map(PieceRange::Fixed);
        let template = if ks.is_some() { problem.clone().pieces(Pieces::Any) } else { problem.clone() };
        Ok(Table { template, boards, ks })
    }
}

/// One line of a [table](Solver::table).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The board's columns.
    pub width: BigUint,
    /// The board's rows.
    pub height: BigUint,
    /// The number of pieces, unless it is left open.
    pub pieces: Option<BigUint>,
    /// The power of x, if that is a weight.
    pub power: Option<BigUint>,
    /// The count or weighted sum.
    pub value: Fraction,
    /// The method that found it, or `None` if it needed no work.
    pub method: Option<Method>,
}

impl Solver {
    /// The problem on each board of some ranges, in place of its own sides. The heights of one width share a pass
    /// where that is cheaper. A table that is past a limit as a whole is refused before any work.
    ///
    /// ```
    /// use transmat::{Problem, Ranges, Solver};
    ///
    /// let rows = Solver::new().table(&Problem::dominoes(0, 0), &Ranges::grid(4, 1..=4))?;
    /// assert_eq!(Vec::from_iter(rows.iter().map(|row| row.value.to_string())), ["1", "5", "11", "36"]);
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn table(&self, problem: &Problem, ranges: &Ranges) -> Result<Vec<Row>> {
        let table = ranges.table(problem)?;
        let mut solver = self.clone();
        solver.planner = table.beside_its_lines(&self.planner)?;
        let mut rows = Vec::new();
        table.run(&solver, &mut |Line { board, pieces, power, value, method }| {
            rows.push(Row { width: board.width.clone(), height: board.height.clone(), pieces, power, value, method });
            Ok(())
        })?;
        Ok(rows)
    }
}
