//! Kings. Their hand-picked cut is the set of columns that hold a king. There are more of those than sets of
//! attacked cells, but their matrix is symmetric, which halves the rows of a sweep.

use num_bigint::BigUint;

use super::automaton::{Definition, Ending, Link, Move, Symbol};
use super::{Evident, Facts, Grade, Side, StripGrowth, Task};

// Two rows may touch when their union has no two neighbouring bits and they share none, so a king in either
// row blocks the next column.
const CLEAR: Link = 0;
const BUSY: Link = 1;
const NO_KING: Move = step(CLEAR, 0, 0, CLEAR);
const OLD_KING: Move = step(CLEAR, 1, 0, BUSY);
const NEW_KING: Move = step(CLEAR, 0, 1, BUSY);
const BLOCKED: Move = step(BUSY, 0, 0, CLEAR);

const fn step(from: Link, above: Symbol, below: Symbol, to: Link) -> Move {
    Move { from, above, below, to, pieces: below, placing: below as u32 }
}

#[derive(Debug)]
pub(crate) struct Kings;

impl Kings {
    pub const GROWTH: StripGrowth = StripGrowth {
        millibits: &[
            695, 1001, 1493, 1884, 2327, 2743, 3173, 3596, 4022, 4446, 4872, 5297, 5722, 6147, 6572, 6997, 7422, 7847,
            8272, 8698,
        ],
        cut_bits: 0.0,
        closing_rows: 1.0,
    };
}

impl Facts for Kings {
    fn name(&self) -> &'static str {
        "kings"
    }

    fn noun(&self) -> &'static str {
        "king"
    }

    fn hand_picked(&self) -> Option<Definition> {
        Some(Definition {
            symbols: 2,
            links: 2,
            moves: vec![NO_KING, OLD_KING, NEW_KING, BLOCKED],
            moves_at_hole: vec![NO_KING, OLD_KING, BLOCKED],
            first_links: vec![CLEAR],
            last_links: vec![CLEAR, BUSY],
            ending: Ending::Any,
            placings: vec![Vec::new(), vec![0]],
            mirror: Some(vec![0, 1]),
        })
    }

    fn most_pieces(&self, width: &Side, height: &Side) -> Option<BigUint> {
        let along = |side: &Side| (&side.length + u32::from(!side.wrapped)) >> 1;
        if !(width.wrapped && height.wrapped) {
            return Some(along(width) * along(height));
        }
        // Each pair of neighbouring rows holds at most one ring's worth, and so for columns.
        let by_pairs = |a: &Side, b: &Side| -> BigUint { (&a.length * along(b)) >> 1 };
        Some(by_pairs(width, height).min(by_pairs(height, width)))
    }

    fn count_bits(&self, task: &Task) -> f64 {
        let total = Self::GROWTH.bits(task);
        if task.grade == Grade::MOST && task.is_plain() { total.min(packed_bits(task)) } else { total }
    }

    fn evident(&self, task: &Task) -> Option<Evident> {
        let is_evident = task.grade == Grade::MOST && task.is_plain() && task.width.is_odd() && task.height.is_odd();
        is_evident.then_some(Evident {
            count: 1,
            reason: "the most kings fit only on the crossings of odd rows and odd columns",
        })
    }
}

/// With the most kings on an open board, each 2×2 block holds one. Along a row of blocks they
/// stand left up to some block and right after it, and likewise down a column.
fn packed_bits(task: &Task) -> f64 {
    let blocks = |side: &Side| (side.size() / 2.0).ceil();
    // An even side has no more choices than cells, which still bounds them where a float overflows.
    let even_choices = |side: &Side| (blocks(side) + 1.0).log2().min(side.length.bits() as f64);
    let choices = |side: &Side| if side.is_odd() { 0.0 } else { even_choices(side) };
    let lines = |side: &Side, other: &Side| (blocks(other) * choices(side)).max(0.0);
    lines(&task.width, &task.height) + lines(&task.height, &task.width)
}
