//! The parts into which a long range of heights is cut.

use crate::problem::{Problem, Span};
use crate::table::{PieceRange, Table};

/// Heights of one strip, among which no range of holes starts or ends.
#[derive(Clone)]
pub(super) struct Subrange {
    /// Its own height is ignored. Its ranges of holes that have not ended have no end.
    pub strip: Problem,
    /// In place of the strip's pieces.
    pub ks: Option<PieceRange>,
    pub heights: Span,
}

impl Subrange {
    /// The lines for some of its heights.
    pub fn table(&self, heights: Span) -> Table {
        let holes = self.strip.holes.in_a_table(&self.strip.width, &heights.last, [true; 2]);
        Table { ks: self.ks.clone(), ..Table::of_heights(&Problem { holes, ..self.strip.clone() }, heights) }
    }
}
