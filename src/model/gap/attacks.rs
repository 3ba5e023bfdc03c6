//! The join of two halves for pieces that attack. The halves touch, and G(a, b) is 1 if they fit together, or else 0.
//!
//! The state a is the set of cells that the upper half attacks in the lower one, and b the set that the lower half
//! attacks in the upper one. Call a cell of the upper half *safe* if it is not in b. The halves fit just if each cell of
//! a can be attacked from some safe cell:
//!
//! - If they fit, the upper half's pieces stand on safe cells, and they attack all of a.
//! - If they do not, some cell of a holds a piece of the lower half. Attacks are mutual, so every cell from which that
//!   one can be attacked is in b.
//!
//! So the automaton never needs to know where the pieces stand. Its state is a window of columns around the current
//! one. Behind the current column the window marks the cells of a that still lack a safe attacker. From the current
//! column on it marks the cells that have one. The window follows from the last few columns of a and b, so each pair
//! of states has at most one path, on a ring too.

use crate::model::automaton::{AutomatonState, Definition, Symbol, Transition};
use crate::model::compile::{AutomatonCompiler, Claims, cell};
use crate::problem::description::{MAX_EXTENT, Offset, Rule};

pub(super) fn compile(rule: &Rule, offsets: &[Offset]) -> Option<Definition> {
    let window = JoinWindow { offsets, current: rule.reach().columns as i8 };
    let mut compiler = AutomatonCompiler::new(rule);
    let blank = compiler.automaton_state(Claims::default())?;
    let mut final_states = Vec::new();
    let mut from = 0;
    while let Some(Claims { cells: marks, .. }) = compiler.claims_of(from) {
        if marks & window.behind() == 0 {
            final_states.push(from as AutomatonState);
        }
        for read in compiler.symbols() {
            let marks = window.after_reading(marks, read);
            for written in compiler.symbols() {
                let claims = Claims { cells: window.after_writing(marks, written), waiting: 0 };
                // The window's first column is about to leave it, and no later cell can attack that column.
                if claims.in_this_column() == 0 {
                    let transition = compiler.choice(from, claims, &[])?.under(read);
                    compiler.definition.transitions.push(Transition { below: written, ..transition });
                }
            }
        }
        from += 1;
    }
    Some(Definition { start_states: vec![blank], final_states, ..compiler.finish() })
}

/// The columns of the lower half within a piece's reach of the current one. Their marks are the bits of [`cell`], with
/// the lower half's first row as row 0.
struct JoinWindow<'a> {
    offsets: &'a [Offset],
    /// The current column's place in the window.
    current: i8,
}

impl JoinWindow<'_> {
    /// The cells of the columns before the current one.
    fn behind(&self) -> u128 {
        cell(self.current, 0) - 1
    }

    /// The marks once the current column of b is known.
    fn after_reading(&self, marks: u128, unsafe_cells: Symbol) -> u128 {
        let mut attacked = 0;
        for offset in self.offsets {
            // Depth 0 is the upper half's last row.
            for depth in (0..offset.rows).filter(|depth| unsafe_cells >> depth & 1 == 0) {
                attacked |= cell(self.current + offset.columns, offset.rows - 1 - depth);
            }
        }
        let still_lacking = marks & self.behind() & !attacked;
        let with_attacker = (marks | attacked) & !self.behind();
        still_lacking | with_attacker
    }

    /// The marks once the current column of a is known too. That column then has the marks of one that lies behind.
    fn after_writing(&self, marks: u128, cells_of_a: Symbol) -> u128 {
        let shift = MAX_EXTENT as i8 * self.current;
        let with_attacker = (marks >> shift) as Symbol;
        let other_columns = marks & !(u128::from(Symbol::MAX) << shift);
        other_columns | u128::from(cells_of_a & !with_attacker) << shift
    }
}
