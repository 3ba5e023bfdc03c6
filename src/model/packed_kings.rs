//! The most kings on an open board with even sides. Each 2×2 block then holds one king, so this model has a
//! cell for each block. A row of n blocks has 2^n·(n/2 + 1) states, where its cells have about 2.62^n.

use super::automaton::{AutomatonState, Definition, Ending, Symbol, Transition};
use super::{Facts, Instance, Side};

/// A king in the upper half of its block attacks nothing in the block row below, so its side is forgotten.
const HIGH: Symbol = 0;
const LOW_LEFT: Symbol = 1;
const LOW_RIGHT: Symbol = 2;
const SYMBOLS: [Symbol; 3] = [HIGH, LOW_LEFT, LOW_RIGHT];

/// Where a king stands in its block.
#[derive(Clone, Copy)]
struct Corner {
    is_right: bool,
    is_low: bool,
}

impl Corner {
    const ALL: [Self; 4] = [
        Self { is_right: false, is_low: false },
        Self { is_right: false, is_low: true },
        Self { is_right: true, is_low: false },
        Self { is_right: true, is_low: true },
    ];

    fn symbol(self) -> Symbol {
        match (self.is_low, self.is_right) {
            (false, _) => HIGH,
            (true, false) => LOW_LEFT,
            (true, true) => LOW_RIGHT,
        }
    }
}

// What a block and the one above it mean for the next column.
/// The next block is not constrained.
const LEFT: AutomatonState = 0;
/// The king above attacks the next block's high left corner.
const LEFT_UNDER_RIGHT: AutomatonState = 1;
/// The next king must stand right as well.
const RIGHT_AND_LOW: AutomatonState = 2;
/// The next king must stand right, and this king attacks the low left corner of the block above the next.
const RIGHT_AND_HIGH: AutomatonState = 3;
const AUTOMATON_STATES: [AutomatonState; 4] = [LEFT, LEFT_UNDER_RIGHT, RIGHT_AND_LOW, RIGHT_AND_HIGH];

/// The transition that puts a king in this corner, unless two kings would attack each other.
fn placing(from: AutomatonState, above: Symbol, king: Corner) -> Option<Transition> {
    let touches_above = above != HIGH && !king.is_low;
    let touches_previous_column = match from {
        LEFT => false,
        LEFT_UNDER_RIGHT => !king.is_right && !king.is_low,
        RIGHT_AND_LOW => !king.is_right,
        _ => !king.is_right || above == LOW_LEFT,
    };
    let to = match (king.is_right, king.is_low) {
        (true, true) => RIGHT_AND_LOW,
        (true, false) => RIGHT_AND_HIGH,
        (false, _) if above == LOW_RIGHT => LEFT_UNDER_RIGHT,
        (false, _) => LEFT,
    };
    let is_safe = !touches_above && !touches_previous_column;
    is_safe.then_some(Transition { from, above, below: king.symbol(), to, pieces: 1, placing: 0 })
}

#[derive(Debug)]
pub(super) struct PackedKings;

impl Facts for PackedKings {
    fn name(&self) -> &'static str {
        "packed kings"
    }

    fn follows_the_rule(&self) -> bool {
        false
    }

    fn hand_picked(&self) -> Option<Definition> {
        let situations = AUTOMATON_STATES.into_iter().flat_map(|from| SYMBOLS.map(|above| (from, above)));
        let transitions = situations.flat_map(|(from, above)| Corner::ALL.map(|king| placing(from, above, king)));
        Some(Definition {
            symbols: SYMBOLS.len(),
            automaton_states: AUTOMATON_STATES.len(),
            transitions: transitions.flatten().collect(),
            transitions_at_hole: Vec::new(),
            start_states: vec![LEFT],
            final_states: AUTOMATON_STATES.into(),
            ending: Ending::Any,
            placings: vec![vec![0]],
            mirror: Some(vec![HIGH, LOW_RIGHT, LOW_LEFT]),
        })
    }

    fn count_bits(&self, instance: &Instance) -> f64 {
        line_bits(&instance.width) * instance.height.size() + line_bits(&instance.height) * instance.width.size()
    }
}

/// Along a row of blocks the kings stand left up to some block and right after it, and likewise down a column.
/// This is log2 of the choices for one line of blocks.
pub(super) fn line_bits(blocks: &Side) -> f64 {
    // The length's bits still bound them where a float overflows.
    (blocks.size() + 1.0).log2().min(blocks.length.bits() as f64)
}
