//! The join of two halves for tiles that reach r rows below their top row.
//!
//! The gap has r rows, and the states a and b of both halves lie in it. G(a, b) counts the ways to place tiles wholly
//! inside the gap, given what a covers from above and b from below.

use crate::model::automaton::{Definition, Symbol, Transition};
use crate::model::compile::{AutomatonCompiler, Claims, Coverage};
use crate::problem::description::{Rule, Tile};

pub(super) fn compile(rule: &Rule, tiles: &[Tile], coverage: Coverage) -> Option<Definition> {
    let rows = super::rows(rule);
    let mut gap =
        GapCompiler { compiler: AutomatonCompiler::new(rule), placements: placements(tiles, rows), rows, coverage };
    let blank = gap.compiler.automaton_state(Claims::default())?;
    let mut from = 0;
    while let Some(claims) = gap.compiler.claims_of(from) {
        gap.place(from, claims, 0, &mut Vec::new())?;
        from += 1;
    }
    Some(Definition { start_states: vec![blank], final_states: vec![blank], ..gap.compiler.finish() })
}

/// A tile inside the gap, whose leftmost cell is in the current column.
#[derive(Clone, Copy)]
struct GapPlacement {
    orientation: usize,
    /// The cells that it covers, as in [`Claims`].
    cells: u128,
}

/// The placements in the order in which one column's tiles are chosen.
fn placements(tiles: &[Tile], rows: usize) -> Vec<GapPlacement> {
    let mut placements = Vec::new();
    for (orientation, tile) in tiles.iter().enumerate() {
        for top in 0..=rows as i8 - tile.shape.height() as i8 {
            placements.push(GapPlacement { orientation, cells: u128::from(tile.shape.bits()) << top });
        }
    }
    placements
}

struct GapCompiler {
    compiler: AutomatonCompiler,
    placements: Vec<GapPlacement>,
    rows: usize,
    coverage: Coverage,
}

impl GapCompiler {
    /// Lists the transitions that place the `chosen` orientations here, and those that also make placements from number
    /// `next` on.
    fn place(&mut self, from: usize, claims: Claims, next: usize, chosen: &mut Vec<usize>) -> Option<()> {
        self.add_transitions(from, claims, chosen)?;
        self.compiler.spend(self.placements.len() / 8)?;
        for index in next..self.placements.len() {
            let GapPlacement { orientation, cells } = self.placements[index];
            if cells & claims.cells == 0 {
                chosen.push(orientation);
                self.place(from, Claims { cells: claims.cells | cells, ..claims }, index + 1, chosen)?;
                chosen.pop();
            }
        }
        Some(())
    }

    fn add_transitions(&mut self, from: usize, claims: Claims, chosen: &[usize]) -> Option<()> {
        let choice = self.compiler.choice(from, claims, chosen)?;
        let covered = claims.in_this_column();
        let whole_column = ((1 << self.rows) - 1) as Symbol;
        for read in self.compiler.symbols() {
            // The lower half's nearest cell is the gap's last.
            let from_below = read.reverse_bits() >> (Symbol::BITS as usize - self.rows);
            if from_below & covered != 0 {
                continue;
            }
            let fits = |&from_above: &Symbol| match self.coverage {
                Coverage::Full => from_above == whole_column ^ covered ^ from_below,
                Coverage::Partial => from_above & (covered | from_below) == 0,
            };
            let transitions =
                self.compiler.symbols().filter(fits).map(|written| Transition { below: written, ..choice.under(read) });
            self.compiler.definition.transitions.extend(transitions);
        }
        Some(())
    }
}
