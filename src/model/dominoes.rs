//! Dominoes. A mask is the set of columns where an upright domino crosses from one row into the
//! next. Each cell is covered from above, from the column before, or starts a domino.

use num_bigint::BigUint;

use super::Link::{Busy, Clear};
use super::{Move, Rules, Side};

const COVERED_FROM_ABOVE: Move = Move::new(Clear, 1, 0, Clear);
const START_UPRIGHT: Move = Move::new(Clear, 0, 1, Clear);
const START_FLAT: Move = Move { hidden_piece: true, ..Move::new(Clear, 0, 0, Busy) };
const FINISH_FLAT: Move = Move::new(Busy, 0, 0, Clear);
const STAY_EMPTY: Move = Move::new(Clear, 0, 0, Clear);

const DOMINOES: Rules = Rules {
    moves: &[COVERED_FROM_ABOVE, START_UPRIGHT, START_FLAT, FINISH_FLAT],
    moves_at_hole: &[STAY_EMPTY],
    overhangs: false,
    spaced: false,
    mask_is_row: false,
    influence: |_, mask| mask,
    influence_decay: 1.0,
    most_pieces,
    places_per_cell: 2.0,
    cluster_excess: 1,
    strip_millibits: &[],
    cut_bits: 1.0,
};

pub(super) static TILINGS: Rules = DOMINOES;

pub(super) static MATCHINGS: Rules = Rules {
    moves: &[COVERED_FROM_ABOVE, START_UPRIGHT, START_FLAT, FINISH_FLAT, STAY_EMPTY],
    strip_millibits: &[695, 1685, 2636, 3593, 4549, 5505, 6461, 7417, 8374, 9330, 10286, 11242, 12198, 13155],
    ..DOMINOES
};

fn most_pieces(width: &Side, height: &Side) -> BigUint {
    (&width.length * &height.length) >> 1
}
