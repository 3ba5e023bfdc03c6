//! What is known of dominoes beyond their rule.

use num_bigint::BigUint;

use super::bound;
use crate::model::{Coverage, Evident, Facts, Side, StripGrowth, Task, size};

#[derive(Debug)]
pub(crate) struct Dominoes;

impl Dominoes {
    /// Of any number of dominoes. The cut between two strips may have one across it at each cell.
    pub const GROWTH: StripGrowth = StripGrowth {
        millibits: &[695, 1685, 2636, 3593, 4549, 5505, 6461, 7417, 8374, 9330, 10286, 11242, 12198, 13155],
        cut_bits: 1.0,
        closing_rows: 0.0,
    };
}

/// Whether the task is one of full domino tilings.
pub(crate) fn is_tiling(task: &Task) -> bool {
    task.puzzle.facts.name() == Dominoes.name() && task.puzzle.coverage == Coverage::Full
}

impl Facts for Dominoes {
    fn name(&self) -> &'static str {
        "dominoes"
    }

    #[cfg(feature = "cli")]
    fn noun(&self) -> &'static str {
        "domino"
    }

    fn most_pieces(&self, width: &Side, height: &Side) -> Option<BigUint> {
        Some((&width.length * &height.length) >> 1)
    }

    fn count_bits(&self, task: &Task) -> f64 {
        match task.puzzle.coverage {
            Coverage::Partial => Self::GROWTH.bits(task),
            Coverage::Full if task.holes.is_empty() => bound::bits(&task.width, &task.height),
            Coverage::Full => hadamard_bits(task),
        }
    }

    fn entry_bits(&self, rows_above: &Task) -> f64 {
        // They tile the rows less the cells that the cut covers.
        if is_tiling(rows_above) { hadamard_bits(rows_above) } else { self.count_bits(rows_above) }
    }

    fn evident(&self, task: &Task) -> Option<Evident> {
        let reason = "each domino covers one cell of each colour, and the colours differ in size";
        (is_tiling(task) && colours_differ(task)).then_some(Evident { count: 0, reason })
    }
}

/// Tilings are a Pfaffian, or half a signed sum of four on a torus, and Hadamard's inequality
/// bounds its square by the lengths of the rows. A wrapped side of 2 doubles an entry.
fn hadamard_bits(task: &Task) -> f64 {
    if task.width.size().min(task.height.size()) == 1.0 {
        // A line of cells has at most one tiling, and a ring two.
        return 2.0;
    }
    let squares = |side: &Side| if side.wrapped && side.size() == 2.0 { 4.0 } else { 2.0 };
    let row_square: f64 = squares(&task.width) + squares(&task.height);
    size(&task.free_cells()) * row_square.log2() / 4.0 + 1.0
}

/// Whether the board has a chessboard colouring that leaves more free cells of one colour.
fn colours_differ(task: &Task) -> bool {
    let sides = [&task.width, &task.height];
    let corner_coloured = task.holes.iter().filter(|(x, y)| x.bit(0) == y.bit(0)).count();
    let excess = usize::from(sides.iter().all(|side| side.is_odd()));
    !sides.iter().any(|side| side.wrapped && side.is_odd()) && 2 * corner_coloured != task.holes.len() + excess
}
