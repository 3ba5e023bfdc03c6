//! Kings. Their hand-picked state is the set of columns that hold a king. There are more such states than sets of
//! attacked cells, but their matrix is symmetric, so a sweep needs only half the rows.

use num_bigint::BigUint;

use super::automaton::{AutomatonState, Definition, Ending, Symbol, Transition};
use super::packed_kings::{PackedKings, line_bits};
use super::{Evident, Facts, Instance, Packing, PlainPower, Selection, Side, StripGrowth};
use crate::problem::size;

// Two rows may touch when their union has no two neighbouring bits and they share none, so a king in either
// row blocks the next column.
const CLEAR: AutomatonState = 0;
const BUSY: AutomatonState = 1;
const NO_KING: Transition = step(CLEAR, 0, 0, CLEAR);
const OLD_KING: Transition = step(CLEAR, 1, 0, BUSY);
const NEW_KING: Transition = step(CLEAR, 0, 1, BUSY);
const BLOCKED: Transition = step(BUSY, 0, 0, CLEAR);

const fn step(from: AutomatonState, above: Symbol, below: Symbol, to: AutomatonState) -> Transition {
    Transition { from, above, below, to, pieces: below, placing: below as u16 }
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

    fn hand_picked(&self) -> Option<Definition> {
        Some(Definition {
            symbols: 2,
            automaton_states: 2,
            transitions: vec![NO_KING, OLD_KING, NEW_KING, BLOCKED],
            transitions_at_hole: vec![NO_KING, OLD_KING, BLOCKED],
            start_states: vec![CLEAR],
            final_states: vec![CLEAR, BUSY],
            ending: Ending::Any,
            placings: vec![Vec::new(), vec![0]],
            mirror: Some(vec![0, 1]),
        })
    }

    fn packing(&self) -> Option<Packing> {
        Some(Packing { block_side: 2, model: &PackedKings })
    }

    fn most_pieces(&self, width: &Side, height: &Side) -> Option<BigUint> {
        let along = |side: &Side| (&side.length + u32::from(!side.wrapped)) >> 1;
        if !(width.wrapped && height.wrapped) {
            return Some(along(width) * along(height));
        }
        // Each pair of neighbouring rows holds at most as many kings as one wrapped row, and likewise for columns.
        let by_pairs = |a: &Side, b: &Side| -> BigUint { (&a.length * along(b)) >> 1 };
        Some(by_pairs(width, height).min(by_pairs(height, width)))
    }

    fn count_bits(&self, instance: &Instance) -> f64 {
        let total = Self::GROWTH.bits(instance);
        match instance.selection {
            Selection::MOST if instance.is_plain() => total.min(packed_bits(instance)),
            Selection::Leading { terms } => total.min(nearly_packed_bits(instance, terms - 1)),
            _ => total,
        }
    }

    fn evident(&self, instance: &Instance) -> Option<Evident> {
        let is_evident = instance.asks_for_plain_most() && instance.width.is_odd() && instance.height.is_odd();
        is_evident.then_some(Evident {
            count: 1,
            reason: "the most kings fit only on the crossings of odd rows and odd columns",
        })
    }

    /// Along the odd side the kings fill every second line. Each of those has its own place for its one wide gap.
    fn plain_power(&self, instance: &Instance) -> Option<PlainPower> {
        let (odd, even) = if instance.width.is_odd() {
            (&instance.width, &instance.height)
        } else {
            (&instance.height, &instance.width)
        };
        (instance.asks_for_plain_most() && odd.is_odd() && !even.is_odd()).then(|| PlainPower {
            base: blocks(even).length + 1u32,
            exponent: blocks(odd).length,
            reason: "the most kings stand on every second line, and those lines are independent",
        })
    }
}

/// The 2×2 blocks that cover a side.
fn blocks(side: &Side) -> Side {
    Side::new((&side.length + 1u32) >> 1, false)
}

/// Bounds the bits of the count for the most kings on an open board, where each block holds one. Along an odd side they
/// have no choice.
fn packed_bits(instance: &Instance) -> f64 {
    let lines = |side: &Side, other: &Side| {
        if side.is_odd() { 0.0 } else { (blocks(other).size() * line_bits(&blocks(side))).max(0.0) }
    };
    lines(&instance.width, &instance.height) + lines(&instance.height, &instance.width)
}

/// Bounds the bits of the counts for up to `fewer` less than the most kings, on any board. They also stand on the open
/// board of whole blocks, and leave some blocks empty. Each of those is one of all blocks, and cuts its row and its
/// column into one more line.
fn nearly_packed_bits(instance: &Instance, fewer: u64) -> f64 {
    let (across, down) = (blocks(&instance.width), blocks(&instance.height));
    let without_holes = Kings.most_pieces(&instance.width, &instance.height).unwrap_or_default();
    // A hole takes away one king at most.
    let empty = size(&(&across.length * &down.length - without_holes + instance.holes.count() + fewer));
    let (row, column) = (line_bits(&across), line_bits(&down));
    (down.size() + 2.0 * empty) * row + (across.size() + 2.0 * empty) * column
}
