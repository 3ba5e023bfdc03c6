//! Kings. A mask is the set of columns that hold a king. Two rows may touch when their union has
//! no two neighbouring bits and they share none, so a king in either row blocks the next column.

use num_bigint::BigUint;

use super::Link::{Busy, Clear};
use super::{Move, Rules, Side, Strip};

const NO_KING: Move = Move::new(Clear, 0, 0, Clear);
const OLD_KING: Move = Move::new(Clear, 1, 0, Busy);
const NEW_KING: Move = Move::new(Clear, 0, 1, Busy);
const BLOCKED: Move = Move::new(Busy, 0, 0, Clear);

pub(super) static KINGS: Rules = Rules {
    moves: &[NO_KING, OLD_KING, NEW_KING, BLOCKED],
    moves_at_hole: &[NO_KING, OLD_KING, BLOCKED],
    overhangs: true,
    spaced: true,
    mask_is_row: true,
    influence: attacked_columns,
    influence_decay: 0.966,
    most_pieces,
    places_per_cell: 1.0,
    cluster_excess: 0,
    strip_millibits: &[
        695, 1001, 1493, 1884, 2327, 2743, 3173, 3596, 4022, 4446, 4872, 5297, 5722, 6147, 6572, 6997, 7422, 7847,
        8272, 8698,
    ],
    cut_bits: 0.0,
};

fn attacked_columns(strip: &Strip, mask: u64) -> u64 {
    if strip.wrapped {
        mask | strip.rotate(mask, 1) | strip.rotate(mask, strip.width - 1)
    } else {
        (mask | mask << 1 | mask >> 1) & strip.full_mask()
    }
}

fn most_pieces(width: &Side, height: &Side) -> BigUint {
    let along = |side: &Side| (&side.length + u32::from(!side.wrapped)) >> 1;
    if width.wrapped && height.wrapped {
        // Each pair of neighbouring rows holds at most one ring's worth, and so for columns.
        let by_pairs = |a: &Side, b: &Side| -> BigUint { (&a.length * along(b)) >> 1 };
        by_pairs(width, height).min(by_pairs(height, width))
    } else {
        along(width) * along(height)
    }
}
