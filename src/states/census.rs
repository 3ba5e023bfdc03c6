//! About how many cuts a wide strip has, from their growth over narrow ones. It only guides plans.

use super::{Budget, Strip, TooLarge};
use crate::memo::Memo;
use crate::model::Puzzle;

/// The widths that are tried, until one has enough cuts to show their growth.
const WIDTHS: [usize; 8] = [3, 4, 6, 8, 12, 16, 24, 32];
const ENOUGH_CUTS: f64 = 250.0;
/// What one of them may take.
const SECONDS: f64 = 0.08;
const BYTES: f64 = 2e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Counted {
    /// The cuts that lie on some board.
    States,
    /// Those that the top reaches, whether or not they can be finished.
    Reached,
}

/// log2 of the number of cuts of an open strip. It fails if the automaton is too large.
pub(crate) fn bits(puzzle: &Puzzle, width: f64, counted: Counted) -> Result<f64, TooLarge> {
    // Each is a width, and log2 of its cuts.
    let (mut before, mut last) = ((0.0, 0.0), (0.0, 0.0));
    for narrow in WIDTHS.map(|narrow| narrow.min(width as usize)) {
        if last.0 >= width || last.1 >= ENOUGH_CUTS.log2() {
            break;
        }
        match cuts(puzzle, narrow, counted)? {
            Some(cuts) => (before, last) = (last, (narrow as f64, cuts.log2())),
            None => break,
        }
    }
    if last.0 == 0.0 {
        // Nothing is known but the number of symbols.
        return Ok(puzzle.rule.reach().rows as f64 * width);
    }
    let per_column = ((last.1 - before.1) / (last.0 - before.0)).max(last.1 / last.0 / 2.0);
    Ok(if per_column > 0.0 { last.1 + per_column * (width - last.0) } else { 0.0 })
}

/// The number of cuts, if they are found within the budget.
fn cuts(puzzle: &Puzzle, width: usize, counted: Counted) -> Result<Option<f64>, TooLarge> {
    static KNOWN: Memo<(Puzzle, usize, Counted), Option<f64>> = Memo::new();
    let key = (puzzle.clone(), width, counted);
    if let Some(known) = KNOWN.get(&key) {
        return Ok(known);
    }
    let (strip, budget) = (Strip::new(puzzle, width, false)?, Budget::new(SECONDS, BYTES));
    let diagram = match counted {
        Counted::States => strip.states(false, &budget),
        Counted::Reached => strip.reached(&budget),
    };
    let cuts = diagram.ok().map(|diagram| diagram.size());
    KNOWN.keep(key, cuts, 0);
    Ok(cuts)
}
