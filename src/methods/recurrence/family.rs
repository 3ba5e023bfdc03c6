//! The boards whose counts are the terms of one recurrence, and proven bounds on those terms.

use num_bigint::BigUint;

use super::graded;
use crate::model::{Coverage, Instance, Segment, Selection, Side};
use crate::problem::size;

/// Boards that differ only in how many times one block of rows is taken. Term n is the count with n such blocks.
///
/// A family holds no modulus, no number of pieces and no length of that run, so many instances share it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BoardFamily {
    /// The exact instance of a board with no rows. Its height wraps if those of the boards do.
    pub strip: Instance,
    /// The rows of every board. The run that varies has a placeholder for its length.
    pub segments: Vec<Segment>,
    /// The index of the segment that varies.
    pub run: usize,
}

impl BoardFamily {
    pub fn new(instance: &Instance, mut segments: Vec<Segment>, run: usize) -> Self {
        const ANY_LENGTH_OF_A_RUN: u32 = 2;
        segments[run].times = ANY_LENGTH_OF_A_RUN.into();
        let height = Side { length: BigUint::ZERO, wrapped: instance.height.wrapped };
        let selection = if instance.selection == Selection::Total {
            instance.selection
        } else {
            Selection::Coefficients { low: 0, high: u64::MAX }
        };
        Self {
            strip: Instance { height, holes: Default::default(), selection, modulus: None, ..instance.clone() },
            segments,
            run,
        }
    }

    /// Whether the terms are polynomials.
    pub fn is_graded(&self) -> bool {
        self.strip.selection != Selection::Total
    }

    /// The height of the board of term n.
    pub fn height(&self, n: usize) -> BigUint {
        let run = &self.segments[self.run];
        self.segments.iter().map(Segment::<_>::rows).sum::<BigUint>() - run.rows() + n * run.block.len()
    }

    /// No term up to this index reaches 2^this in magnitude.
    pub fn term_bits(&self, index: usize) -> f64 {
        let strip = &self.strip;
        // Holes only remove placements, so the bound for the plain board serves. But holes may allow more tilings, and
        // then only the bound that follows from the rule alone is safe.
        let has_holes = self.segments.iter().any(|segment| !segment.is_plain());
        let is_by_rule = has_holes && strip.model.coverage == Coverage::Full;
        let model = if is_by_rule { strip.model.derived() } else { strip.model.clone() };
        let plain = Instance { model, ..strip.clone() };
        // A bound may fall from one height to the next, but never over two rows. So an odd and an even height together
        // bound all the shorter boards.
        let height = self.height(index);
        let at = |more_rows: u32| plain.with_height(&height + more_rows).exact_bits();
        // On a torus, the terms for no row and for one row are traces but not counts. The first is the number of
        // states, which this margin covers. The second is at most the trace of two rows.
        let margin = (strip.model.rule.reach().rows + 2) as f64 * strip.width.size();
        at(2).max(at(3)) + margin
    }

    /// The polynomial of this index has at most this degree. A trace of fewer than 2 rows is no count, but its pieces
    /// still have a cell each.
    pub fn degree(&self, index: usize) -> f64 {
        let board = self.strip.with_height(self.height(index));
        let is_count = board.height.wrapped == self.strip.height.wrapped;
        size(&if is_count { board.most_pieces() } else { board.area() })
    }

    /// For each of the first `count` terms, a bound on its degree and on those before it.
    pub fn degrees(&self, count: usize) -> Vec<usize> {
        graded::running_maxima((0..count).map(|index| self.degree(index) as usize))
    }
}
