//! The automaton that joins the two halves of a board across a gap.
//!
//! Let a piece reach r rows below its top row, and let f(n) be the sweep's vector after n rows. If the rule is
//! unchanged upside down, the lower part of a board has the same vectors as the upper part. So
//!
//! count(n + r + m) = Σ f(n)[a] · G(a, b) · f(m)[b].
//!
//! The states a and b both lie in the *gap*, the r rows between the parts. G(a, b) counts the ways to place pieces
//! wholly inside the gap, given what a claims from above and b from below. No piece is tall enough to belong to both
//! parts.
//!
//! G is an automaton over columns like that of a row: it reads b, chooses the gap's pieces, and writes each a that
//! fits.

use super::automaton::{AutomatonState, Definition, Symbol, Transition};
use super::compile::{AutomatonCompiler, Claims, Coverage, cell};
use crate::problem::description::{Offset, Rule};

/// The automaton of G, unless it is too large. The rule must reach at least one row, and be the same upside down.
pub(super) fn compile(rule: &Rule, coverage: Coverage) -> Option<Definition> {
    let rows = rule.reach().rows;
    let mut gap = GapCompiler {
        compiler: AutomatonCompiler::new(rule),
        placements: placements(rule, rows as i8),
        rows,
        tiling: rule.is_tiles().then_some(coverage),
    };
    let blank = gap.compiler.automaton_state(Claims::default())?;
    let mut from = 0;
    while let Some(claims) = gap.compiler.claims_of(from) {
        gap.place(from, claims, 0, &mut Vec::new())?;
        from += 1;
    }
    let definition = gap.compiler.finish();
    // An attack may leave the board, and a tile may not.
    let final_states =
        if rule.is_tiles() { vec![blank] } else { (0..definition.automaton_states as AutomatonState).collect() };
    Some(Definition { start_states: vec![blank], final_states, ..definition })
}

/// A piece inside the gap, whose leftmost cell is in the current column. Its masks are those of [`Claims`].
#[derive(Clone, Copy)]
struct GapPlacement {
    orientation: usize,
    /// The cells that it stands on.
    cells: u128,
    /// The cells that no later piece may stand on.
    blocked: u128,
}

/// In the order in which one column's pieces are chosen.
fn placements(rule: &Rule, rows: i8) -> Vec<GapPlacement> {
    match rule {
        Rule::Tiles(tiles) => {
            let mut placements = Vec::new();
            for (orientation, tile) in tiles.iter().enumerate() {
                for top in 0..=rows - tile.shape.height() as i8 {
                    let cells = u128::from(tile.shape.bits()) << top;
                    placements.push(GapPlacement { orientation, cells, blocked: cells });
                }
            }
            placements
        }
        Rule::Attacks(offsets) => {
            // Attacks are mutual, so it is enough to block the cells that come later.
            let rightward = |offset: &Offset| if offset.columns < 0 { offset.opposite() } else { *offset };
            let attacked_from = |row: i8| {
                let in_the_gap =
                    offsets.iter().map(rightward).filter(|offset| (0..rows).contains(&(row + offset.rows)));
                in_the_gap.fold(0, |cells, offset| cells | cell(offset.columns, row + offset.rows))
            };
            (0..rows)
                .map(|row| GapPlacement { orientation: 0, cells: cell(0, row), blocked: attacked_from(row) })
                .collect()
        }
    }
}

struct GapCompiler {
    compiler: AutomatonCompiler,
    placements: Vec<GapPlacement>,
    rows: usize,
    /// What the tiles must cover, or `None` for pieces that attack.
    tiling: Option<Coverage>,
}

impl GapCompiler {
    /// Lists the transitions that make the `chosen` placements here, and those that make more from number `next` on.
    fn place(&mut self, from: usize, claims: Claims, next: usize, chosen: &mut Vec<GapPlacement>) -> Option<()> {
        self.add_transitions(from, claims, chosen)?;
        self.compiler.spend(self.placements.len() / 8)?;
        for index in next..self.placements.len() {
            let placement = self.placements[index];
            if placement.cells & claims.cells == 0 {
                chosen.push(placement);
                self.place(from, Claims { cells: claims.cells | placement.blocked, ..claims }, index + 1, chosen)?;
                chosen.pop();
            }
        }
        Some(())
    }

    fn add_transitions(&mut self, from: usize, claims: Claims, chosen: &[GapPlacement]) -> Option<()> {
        let orientations: Vec<_> = chosen.iter().map(|placement| placement.orientation).collect();
        let choice = self.compiler.choice(from, claims, &orientations)?;
        let occupied = match self.tiling {
            Some(_) => claims.in_this_column(),
            None => chosen.iter().fold(0, |cells, placement| cells | placement.cells as Symbol),
        };
        let whole_column = ((1 << self.rows) - 1) as Symbol;
        for read in self.compiler.symbols() {
            // The lower part's nearest cell is the gap's last.
            let from_below = read.reverse_bits() >> (Symbol::BITS as usize - self.rows);
            if from_below & occupied != 0 {
                continue;
            }
            let fits = |&from_above: &Symbol| match self.tiling {
                Some(Coverage::Full) => from_above == whole_column ^ occupied ^ from_below,
                Some(Coverage::Partial) => from_above & (occupied | from_below) == 0,
                None => from_above & occupied == 0,
            };
            let transitions =
                self.compiler.symbols().filter(fits).map(|written| Transition { below: written, ..choice.under(read) });
            self.compiler.definition.transitions.extend(transitions);
        }
        Some(())
    }
}
