//! The parts into which a long range of heights is cut.

use crate::problem::{Problem, Span};
use crate::table::{PieceRange, Table};

/// Heights of one strip, among which no range of holes starts or ends.
#[derive(Clone)]
pub(super) struct Subrange {
    /// The problem, whose own height is ignored. A range of holes that goes on through these heights has no end here.
    pub strip: Problem,
    /// A range of pieces that replaces the strip's own.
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
