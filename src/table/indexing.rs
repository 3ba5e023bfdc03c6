//! The two ways to name a line of a table: by its coordinates, or by its index in a b-file.
//!
//! A *b-file* is the OEIS's format for a sequence: each of its lines has an index and a value.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::{Line, PieceRange, Table};
use crate::problem::{Pieces, Result, Span};

/// Something that varies from line to line of a table.
pub(crate) enum Axis {
    Width(Span),
    Height(Span),
    /// A range, or `None` if its ends depend on the board: `each`, or a range with `max` in it.
    Pieces(Option<Span>),
    /// The n of a family.
    N(Span),
    /// The power of x, if that is a weight.
    Power,
}

impl Axis {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Width(_) => "width",
            Self::Height(_) => "height",
            Self::Pieces(_) => "pieces",
            Self::N(_) => "n",
            Self::Power => "power",
        }
    }

    /// Its values, unless they are some of 0, 1, 2, … that depend on the board.
    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Width(span) | Self::Height(span) | Self::N(span) => Some(span),
            Self::Pieces(span) => span.as_ref(),
            Self::Power => None,
        }
    }

    /// How many of its values come before this one, if it is one.
    pub fn position(&self, coordinate: &BigUint) -> Option<u64> {
        match self.span() {
            Some(span) => span.position(coordinate)?.try_into().ok(),
            None => coordinate.try_into().ok(),
        }
    }

    pub fn coordinate<'a>(&self, line: &'a Line) -> &'a BigUint {
        let coordinate = match self {
            Self::Width(_) => return &line.board.width,
            Self::Height(_) => return &line.board.height,
            Self::Pieces(_) => &line.pieces,
            Self::N(_) => &line.board.n,
            Self::Power => &line.power,
        };
        coordinate.as_ref().unwrap_or(&BigUint::ZERO)
    }
}

impl Table {
    /// What varies among the lines of one board, if it may have several.
    pub fn axis_within_a_board(&self) -> Option<Axis> {
        match &self.ks {
            Some(PieceRange::Fixed(span)) => Some(Axis::Pieces(Some(span.clone()))),
            Some(PieceRange::NearMax(_)) => Some(Axis::Pieces(None)),
            None if self.template.pieces == Pieces::Each => Some(Axis::Pieces(None)),
            None => self.template.has_variable().then_some(Axis::Power),
        }
    }
}

/// A table, and what names its lines. A line's position counts the lines before it.
#[derive(Clone, Copy)]
pub(crate) struct Indexing<'a> {
    pub table: &'a Table,
    /// The last axis varies fastest.
    pub axes: &'a [Axis],
    /// The index of the first line, if the user chose it.
    pub offset: Option<&'a BigInt>,
}

impl<'a> Indexing<'a> {
    /// The range whose values index a b-file. Without one the lines are numbered.
    pub fn span(self) -> Option<&'a Span> {
        match (self.axes, self.offset) {
            ([axis], None) => axis.span(),
            _ => None,
        }
    }

    /// Whether a b-file's index is the number of pieces, in a range whose ends are only known with the counts.
    pub fn is_by_pieces(self) -> bool {
        matches!(self.table.ks, Some(PieceRange::NearMax(_))) && self.axes.len() == 1 && self.offset.is_none()
    }

    /// The b-file index of a line, which is at this position.
    pub fn index_of(self, line: &Line, position: u64) -> BigInt {
        match &line.pieces {
            Some(pieces) if self.is_by_pieces() => pieces.clone().into(),
            _ => self.index(position),
        }
    }

    /// The b-file index of the line at this position.
    pub fn index(self, position: u64) -> BigInt {
        match self.span() {
            Some(span) => span.nth(position).into(),
            None => self.offset.cloned().unwrap_or_default() + position,
        }
    }

    /// The position of the line with this b-file index, if there can be such a line.
    pub fn position(self, index: &BigInt) -> Option<u64> {
        match self.span() {
            Some(span) => span.position(&index.to_biguint()?)?.try_into().ok(),
            None => (index - self.offset.cloned().unwrap_or_default()).try_into().ok(),
        }
    }

    /// Whether a board's lines are all the coefficients of a polynomial, as for `each` or the weight x.
    /// Every count past a board's last line is then 0.
    pub fn lists_polynomials(self) -> bool {
        self.table.ks.is_none() && self.axes.last().is_some_and(|axis| axis.span().is_none())
    }

    /// Whether the whole table is one such polynomial, so that the positions past its end stand for counts of 0.
    pub fn lists_one_polynomial(self) -> bool {
        self.lists_polynomials() && self.table.boards.count().is_one()
    }

    /// An upper bound on the number of lines, which takes no counting.
    pub fn most_lines(self) -> Result<u64> {
        let lines_of_a_board = match self.axes.last() {
            Some(Axis::Pieces(Some(ks))) => ks.count(),
            Some(Axis::Pieces(None) | Axis::Power) => {
                let [first, last] = self.table.boards.corners().map(|board| self.table.query(&board));
                let most = first?.instance.most_pieces().max(last?.instance.most_pieces());
                match &self.table.ks {
                    Some(PieceRange::NearMax(range)) => range.last_at_most(&most) + 1u32,
                    _ => most + 1u32,
                }
            }
            _ => BigUint::one(),
        };
        Ok((self.table.boards.count() * lines_of_a_board).to_u64().unwrap_or(u64::MAX))
    }
}
