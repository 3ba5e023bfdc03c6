//! What is known of dominoes beyond their rule.

use num_bigint::BigUint;

use super::bound;
use crate::model::{Coverage, Evident, Facts, Instance, Side, StripGrowth};
use crate::problem::size;

#[derive(Debug)]
pub(crate) struct Dominoes;

impl Dominoes {
    /// The growth of the arrangements of any number of dominoes. The cut between two strips may have a domino
    /// across it at each cell.
    pub const GROWTH: StripGrowth = StripGrowth {
        millibits: &[695, 1685, 2636, 3593, 4549, 5505, 6461, 7417, 8374, 9330, 10286, 11242, 12198, 13155],
        cut_bits: 1.0,
        closing_rows: 0.0,
    };
}

/// Whether the instance is one of full domino tilings.
pub(crate) fn is_tiling(instance: &Instance) -> bool {
    instance.model.facts.name() == Dominoes.name() && instance.model.coverage == Coverage::Full
}

impl Facts for Dominoes {
    fn name(&self) -> &'static str {
        "dominoes"
    }

    fn most_pieces(&self, width: &Side, height: &Side) -> Option<BigUint> {
        Some((&width.length * &height.length) >> 1)
    }

    fn count_bits(&self, instance: &Instance) -> f64 {
        match instance.model.coverage {
            Coverage::Partial => Self::GROWTH.bits(instance),
            Coverage::Full if instance.holes.is_empty() => bound::bits(&instance.width, &instance.height),
            Coverage::Full => hadamard_bits(instance),
        }
    }

    fn entry_bits(&self, rows_above: &Instance) -> f64 {
        // The ways to reach a state tile the rows above it, less the cells of the dominoes that reach below them.
        if is_tiling(rows_above) { hadamard_bits(rows_above) } else { self.count_bits(rows_above) }
    }

    fn evident(&self, instance: &Instance) -> Option<Evident> {
        let reason = "each domino covers one cell of each colour, and the colours differ in size";
        (is_tiling(instance) && colours_differ(instance)).then_some(Evident { count: 0, reason })
    }
}

/// Tilings are a Pfaffian, or half a signed sum of four on a torus, and Hadamard's inequality
/// bounds its square by the lengths of the rows. A wrapped side of 2 doubles an entry.
fn hadamard_bits(instance: &Instance) -> f64 {
    if instance.width.size().min(instance.height.size()) == 1.0 {
        // A line of cells has at most one tiling, and a ring two.
        return 2.0;
    }
    let squares = |side: &Side| if side.wrapped && side.size() == 2.0 { 4.0 } else { 2.0 };
    let row_square: f64 = squares(&instance.width) + squares(&instance.height);
    size(&instance.free_cells()) * row_square.log2() / 4.0 + 1.0
}

/// Whether the board has a chessboard colouring that leaves more free cells of one colour.
fn colours_differ(instance: &Instance) -> bool {
    let sides = [&instance.width, &instance.height];
    let corner_coloured = instance.holes.count_of_corner_colour();
    let excess = usize::from(sides.iter().all(|side| side.is_odd()));
    !sides.iter().any(|side| side.wrapped && side.is_odd()) && 2u32 * corner_coloured != instance.holes.count() + excess
}
