//! A problem whose arrangements are to be shown, laid the way that its rows will be taken.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::board::{Arrangement, Board, Cell, Placement};
use crate::description::{Rule, Shape};
use crate::dimers::Domino;
use crate::error::{Error, Result};
use crate::model::{Grade, Task};
use crate::plan::{Planner, Question};
use crate::problem::{Pieces, Problem};
use crate::states::Strip;

/// What makes any work here smaller.
pub(super) const SMALLER: &str = "a smaller board, above all on its narrower side";

#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub question: Question,
    pub board: Arc<Board>,
    pub task: Task,
    /// The task's rows are the board's columns.
    is_turned: bool,
}

impl Subject {
    /// Cuts of up to this many bits are few, so the board keeps its own rows.
    const FEW_CUT_BITS: usize = 10;

    /// It is `None` if the problem evidently has no arrangement.
    pub fn new(problem: &Problem, planner: &Planner) -> Result<Option<Self>> {
        if problem.modulus.is_some() {
            return Err(Error::invalid("arrangements are shown as they are, so a modulus has no meaning here"));
        }
        if problem.pieces == Pieces::Each {
            return Err(Error::invalid(
                "arrangements are shown for one number of pieces, or for any, and not for each",
            ));
        }
        if let Some(weight) = problem.weights.iter().find(|weight| !weight.is_positive_number()) {
            return Err(Error::Invalid(format!("a weight must be a positive number here, and {weight} is not")));
        }
        let question = Question::new(problem)?;
        if question.shortcut().is_some_and(|known| known.is_zero()) {
            return Ok(None);
        }
        let task = question.simplest();
        let board = Arc::new(Board::new(&task, planner.wording.problem(problem.summary()))?);
        // The way that the board lies decides the order of a list, and what a seed draws. So it depends on the
        // problem alone, and on no estimate.
        let turned = task.transposed();
        let is_turned = Self::difficulty(&task) > Self::difficulty(&turned).max((false, Self::FEW_CUT_BITS));
        Ok(Some(Self { question, board, task: if is_turned { turned } else { task }, is_turned }))
    }

    /// The same with the board's own rows.
    #[cfg(feature = "cli")]
    pub fn unturned(self) -> Self {
        Self { task: self.question.simplest(), is_turned: false, ..self }
    }

    /// Whether no strip is so wide, and the bits of the cuts that are held at once. A wrapped height holds two.
    fn difficulty(task: &Task) -> (bool, usize) {
        let width = task.width.size() as usize;
        (width > Strip::MAX_WIDTH, (width * task.puzzle.rule.reach().rows) << usize::from(task.height.wrapped))
    }

    /// Whether its one arrangement has no piece.
    pub fn is_bare(&self) -> bool {
        self.task.free_cells().is_zero() || self.task.grade == Grade::Coefficients { low: 0, high: 0 }
    }

    /// Whether half a turn of the board maps the arrangements onto themselves. Every piece attacks those that
    /// attack it, so only holes stand in the way.
    pub fn has_half_turn(&self) -> bool {
        !self.board.rule.is_tiles() && self.task.holes.is_empty()
    }

    pub fn height(&self) -> usize {
        if self.is_turned { self.board.width } else { self.board.height }
    }

    /// About the most pieces of an arrangement.
    pub fn pieces(&self) -> f64 {
        self.task.most_counted_pieces()
    }

    pub fn no_arrangement(problem: &Problem, planner: &Planner) -> Error {
        Error::Invalid(format!("{} has no arrangement", planner.wording.problem(problem.summary())))
    }

    /// The board's orientation for a tile of the task.
    fn orientation(&self, shape: Shape) -> u32 {
        let shape = if self.is_turned { shape.turned() } else { shape };
        let Rule::Tiles(tiles) = &self.board.rule else { return 0 };
        tiles.iter().position(|tile| tile.shape == shape).expect("the task has only the board's tiles") as u32
    }

    /// The board's placement for one in a column and a row of the task.
    #[inline]
    pub fn placement(&self, column: usize, row: usize, orientation: u32) -> Placement {
        let (column, row) = if self.is_turned { (row, column) } else { (column, row) };
        Placement { corner: Cell { row: row as u32, column: column as u32 }, orientation }
    }

    /// For each placing of a strip's automaton, the board's orientations.
    pub fn orientations_by_placing(&self, strip: &Strip) -> Vec<Vec<u32>> {
        let orientations: Vec<_> = match &strip.puzzle.rule {
            Rule::Attacks(_) => vec![0],
            Rule::Tiles(tiles) => tiles.iter().map(|tile| self.orientation(tile.shape)).collect(),
        };
        let placings = strip.automaton.definition.placings.iter();
        placings.map(|placed| placed.iter().map(|&index| orientations[index]).collect()).collect()
    }

    /// From its pieces, in the order of the task's rows.
    pub fn arrangement(&self, mut placements: Vec<Placement>) -> Arrangement {
        if self.is_turned {
            placements.sort_unstable();
        }
        debug_assert!(placements.is_sorted());
        Arrangement { board: self.board.clone(), placements }
    }

    pub fn placement_of(&self, domino: Domino) -> Placement {
        self.placement(domino.column, domino.row, self.orientation(domino.shape()))
    }

    /// The number of pieces, where the task fixes it without a grade.
    pub fn pieces_of_a_tiling(&self) -> BigUint {
        self.question.task.most_pieces()
    }
}
