//! The boards of a table, in the order of its lines.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Family;
use crate::problem::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub width: BigUint,
    pub height: BigUint,
    /// The board's n, if it belongs to a [`Family`].
    pub n: Option<BigUint>,
}

impl Board {
    pub fn new(width: BigUint, height: BigUint) -> Self {
        Self { width, height, n: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Boards {
    /// The squares with these sides.
    Squares(Span),
    /// Each of these widths with each of these heights. The width varies slowest.
    Grid(Span, Span),
    /// The complete antidiagonals of the grid, each by rising width.
    Antidiagonals(Span, Span),
    Family(Box<Family>),
}

impl Boards {
    /// The smallest board and the largest. For a family, they are its first board and its last.
    pub fn corners(&self) -> [Board; 2] {
        let (widths, heights) = match self {
            Self::Squares(sides) => (sides, sides),
            Self::Grid(widths, heights) | Self::Antidiagonals(widths, heights) => (widths, heights),
            Self::Family(family) => return [&family.ns.first, &family.ns.last].map(|n| family.board(n.clone())),
        };
        [(&widths.first, &heights.first), (&widths.last, &heights.last)]
            .map(|(width, height)| Board::new(width.clone(), height.clone()))
    }

    pub fn count(&self) -> BigUint {
        match self {
            Self::Squares(sides) => sides.count(),
            Self::Grid(widths, heights) => widths.count() * heights.count(),
            Self::Antidiagonals(widths, heights) => {
                let diagonals = last_diagonal(widths, heights) + 1u32;
                &diagonals * (&diagonals + 1u32) / 2u32
            }
            Self::Family(family) => family.ns.count(),
        }
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = Board> + '_> {
        match self {
            Self::Squares(sides) => Box::new(sides.iter().map(|side| Board::new(side.clone(), side))),
            Self::Grid(widths, heights) => Box::new(
                widths.iter().flat_map(|width| heights.iter().map(move |height| Board::new(width.clone(), height))),
            ),
            Self::Antidiagonals(widths, heights) => {
                let sums = 0..=last_diagonal(widths, heights).to_u64().unwrap_or(u64::MAX);
                let board = |sum: u64, index: u64| Board::new(widths.nth(index), heights.nth(sum - index));
                Box::new(sums.flat_map(move |sum| (0..=sum).map(move |index| board(sum, index))))
            }
            Self::Family(family) => Box::new(family.ns.iter().map(|n| family.board(n))),
        }
    }

    /// Whether the boards may differ in their width, and whether in their height.
    pub(super) fn varying_sides(&self) -> [bool; 2] {
        match self {
            Self::Squares(sides) => [sides.first < sides.last; 2],
            Self::Grid(widths, heights) | Self::Antidiagonals(widths, heights) => {
                [widths, heights].map(|lengths| lengths.first < lengths.last)
            }
            Self::Family(family) => [&family.width, &family.height].map(|side| !side.is_constant()),
        }
    }

    pub fn family(&self) -> Option<&Family> {
        if let Self::Family(family) = self { Some(family) } else { None }
    }

    /// The widths and the heights, if the boards are every pair of them, in a grid's order.
    pub fn as_grid(&self) -> Option<[Span; 2]> {
        match self {
            Self::Grid(widths, heights) => Some([widths.clone(), heights.clone()]),
            _ => self.family()?.as_grid(),
        }
    }

    /// A board of the grid that [`Self::as_grid`] gives.
    pub(super) fn in_grid(&self, width: BigUint, height: BigUint) -> Board {
        Board { n: self.family().map(|family| family.n_in_grid(&width, &height)), width, height }
    }
}

/// The sum of the two positions on the last complete antidiagonal.
pub(super) fn last_diagonal(widths: &Span, heights: &Span) -> BigUint {
    widths.count().min(heights.count()) - 1u32
}
