//! A problem whose arrangements are to be shown, laid the way that its rows will be taken.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::board::{Arrangement, Cell, CellGrid, Placement};
use crate::methods::determinant::Domino;
use crate::model::states::Strip;
use crate::model::{Instance, Selection};
use crate::plan::Query;
use crate::problem::description::{Polyomino, Rule};
use crate::problem::{Advice, Asked, Error, Pieces, Problem, Result};

/// The advice in a refusal to list, to sample or to find probabilities.
pub(super) const SMALLER: &[Advice] = &[Advice::NarrowerBoard];

#[derive(Clone, Debug)]
pub(super) struct ShownProblem {
    pub query: Query,
    pub board: Arc<CellGrid>,
    pub instance: Instance,
    /// The instance's rows are the board's columns.
    is_turned: bool,
}

impl ShownProblem {
    /// States of up to this many bits are few, so the board keeps its own rows.
    const FEW_STATE_BITS: usize = 10;

    /// Returns `None` if the problem evidently has no arrangement.
    pub fn new(problem: &Problem) -> Result<Option<Self>> {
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
        let query = Query::new(problem)?;
        if query.shortcut().is_some_and(|known| known.is_zero()) {
            return Ok(None);
        }
        let instance = query.simplest();
        let board = Arc::new(CellGrid::new(&instance, problem.in_words())?);
        // The way that the board lies decides the order of a list, and what a seed draws. So it depends on the
        // problem alone, and on no estimate.
        let turned = instance.transposed();
        let is_turned = Self::difficulty(&instance) > Self::difficulty(&turned).max((false, Self::FEW_STATE_BITS));
        Ok(Some(Self { query, board, instance: if is_turned { turned } else { instance }, is_turned }))
    }

    /// The same problem, with the board's own rows as the instance's rows.
    pub fn unturned(self) -> Self {
        Self { instance: self.query.simplest(), is_turned: false, ..self }
    }

    /// A key that is lower for the easier direction: whether the board is too wide for a strip, and then the bits of
    /// the states that are held at once. A wrapped height holds two states, the current one and the start.
    fn difficulty(instance: &Instance) -> (bool, usize) {
        let width = instance.width.size() as usize;
        (width > Strip::MAX_WIDTH, (width * instance.model.rule.reach().rows) << usize::from(instance.height.wrapped))
    }

    /// The bits of the states that tables would hold at once.
    pub fn state_bits(&self) -> usize {
        Self::difficulty(&self.instance).1
    }

    /// Whether the only arrangement is the one with no piece.
    pub fn is_bare(&self) -> bool {
        self.instance.free_cells().is_zero() || self.instance.selection == Selection::Coefficients { low: 0, high: 0 }
    }

    /// Whether half a turn of the board maps the arrangements onto themselves. Every piece attacks those that
    /// attack it, so only holes stand in the way.
    pub fn has_half_turn(&self) -> bool {
        !self.board.rule.is_tiles() && self.instance.holes.is_empty()
    }

    pub fn height(&self) -> usize {
        if self.is_turned { self.board.width } else { self.board.height }
    }

    /// About the most pieces of an arrangement.
    pub fn pieces(&self) -> f64 {
        self.instance.most_counted_pieces()
    }

    /// What a refusal calls some work on this problem. `doing` names the work, as in "sampling ".
    pub fn asked(&self, doing: &str) -> Asked {
        Asked::about(doing, &self.query.problem)
    }

    pub fn no_arrangement(problem: &Problem) -> Error {
        Error::Invalid(format!("{} has no arrangement", problem.in_words()))
    }

    /// The board's orientation for a tile of the instance.
    fn orientation(&self, shape: Polyomino) -> u32 {
        let shape = if self.is_turned { shape.turned() } else { shape };
        let Rule::Tiles(tiles) = &self.board.rule else { return 0 };
        tiles.iter().position(|tile| tile.shape == shape).expect("the instance has only the board's tiles") as u32
    }

    /// The board's placement for a piece in a column and a row of the instance.
    #[inline]
    pub fn placement(&self, column: usize, row: usize, orientation: u32) -> Placement {
        let (column, row) = if self.is_turned { (row, column) } else { (column, row) };
        Placement { corner: Cell { row: row as u32, column: column as u32 }, orientation }
    }

    /// For each placing of a strip's automaton, the board's orientations.
    pub fn orientations_by_placing(&self, strip: &Strip) -> Vec<Vec<u32>> {
        let orientations: Vec<_> = match &strip.model.rule {
            Rule::Attacks(_) => vec![0],
            Rule::Tiles(tiles) => tiles.iter().map(|tile| self.orientation(tile.shape)).collect(),
        };
        let placings = strip.automaton.definition.placings.iter();
        placings.map(|placed| placed.iter().map(|&index| orientations[index]).collect()).collect()
    }

    /// The arrangement of these pieces, which must come in the order of the instance's rows.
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

    /// The number of pieces, where the instance fixes it without a selection.
    pub fn pieces_of_a_tiling(&self) -> BigUint {
        self.query.instance.most_pieces()
    }
}
