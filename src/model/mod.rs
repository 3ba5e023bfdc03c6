//! The puzzles. Each states its row-to-row transitions once, as an automaton that reads the
//! columns of two masks; the dense matrix and the sweep's programs are both derived from it.

mod bounds;
mod dominoes;
mod kings;
mod strip;
mod task;
mod tiling_bound;

pub(crate) use strip::{Strip, Weighing};
pub(crate) use task::{Grade, Side, Tally, Task, size};

use num_bigint::BigUint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Puzzle {
    Kings,
    /// Dominoes that cover every free cell.
    Tilings,
    /// Dominoes that may leave cells empty: the monomer-dimer model.
    Matchings,
}

impl Puzzle {
    pub fn rules(self) -> &'static Rules {
        match self {
            Self::Kings => &kings::KINGS,
            Self::Tilings => &dominoes::TILINGS,
            Self::Matchings => &dominoes::MATCHINGS,
        }
    }
}

/// What one column tells the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Clear,
    /// The next column is spoken for.
    Busy,
}

/// One way to read a column: the old mask has bit `above` there, and the new mask bit `below`.
/// A set bit in the new mask is one piece.
#[derive(Clone, Copy, Debug)]
struct Move {
    from: Link,
    above: usize,
    below: usize,
    to: Link,
    /// The move places a piece that no mask shows.
    hidden_piece: bool,
}

impl Move {
    const fn new(from: Link, above: usize, below: usize, to: Link) -> Self {
        Self { from, above, below, to, hidden_piece: false }
    }
}

/// Apart from holes and the weight of the new mask, every rule is symmetric in the two masks and
/// under the mirror. Meeting in the middle and folding rely on it.
pub(crate) struct Rules {
    moves: &'static [Move],
    moves_at_hole: &'static [Move],
    /// A row may end on a busy link at an open edge.
    overhangs: bool,
    /// No mask has two neighbouring bits.
    pub spaced: bool,
    /// A mask is a row of cells, not the cut between two rows. An open board then ends with one
    /// more step, into an empty row.
    pub mask_is_row: bool,
    /// Masks with equal `influence` have equal rows in the matrix.
    influence: fn(&Strip, u64) -> u64,
    /// About what share of the distinct rows survives each further column, for estimates.
    influence_decay: f64,
    /// The most pieces on a board without holes.
    most_pieces: fn(&Side, &Side) -> BigUint,
    /// How many places for a piece there are to a cell, at most.
    places_per_cell: f64,
    /// A cluster of k clashing pieces spans at most k + this many rows or columns.
    pub cluster_excess: u64,
    /// Thousandths of log2 of the growth per row of an open strip of width 1, 2, …, rounded up.
    /// A test holds them against proven brackets.
    pub strip_millibits: &'static [u16],
    /// Cutting the board multiplies the count by at most 2^this for each cell along the cut.
    cut_bits: f64,
}
