//! About how many states a wide strip has, from their growth over narrow ones. It only guides plans.

use super::Strip;
use crate::model::Model;
use crate::runtime::memo::Memo;
use crate::runtime::{Budget, TooLarge};

/// The widths that are tried, until one has enough states to show their growth.
const WIDTHS: [usize; 8] = [3, 4, 6, 8, 12, 16, 24, 32];
const ENOUGH_STATES: f64 = 250.0;
/// The budget for finding the states of one of those widths.
const SECONDS: f64 = 0.08;
const BYTES: f64 = 2e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WhichStates {
    /// The states that lie on some board.
    States,
    /// Those that the top reaches, whether or not they can be finished.
    Reached,
}

/// log2 of the number of states of an open strip. It fails if the automaton is too large.
pub(crate) fn bits(model: &Model, width: f64, counted: WhichStates) -> Result<f64, TooLarge> {
    // Each is a width, and log2 of its states.
    let (mut before, mut last) = ((0.0, 0.0), (0.0, 0.0));
    for narrow in WIDTHS.map(|narrow| narrow.min(width as usize)) {
        if last.0 >= width || last.1 >= ENOUGH_STATES.log2() {
            break;
        }
        match states(model, narrow, counted)? {
            Some(states) => (before, last) = (last, (narrow as f64, states.log2())),
            None => break,
        }
    }
    if last.0 == 0.0 {
        // Nothing is known but the number of symbols.
        return Ok(model.rule.reach().rows as f64 * width);
    }
    let per_column = ((last.1 - before.1) / (last.0 - before.0)).max(last.1 / last.0 / 2.0);
    Ok(if per_column > 0.0 { last.1 + per_column * (width - last.0) } else { 0.0 })
}

/// The number of states, if they are found within the budget.
fn states(model: &Model, width: usize, counted: WhichStates) -> Result<Option<f64>, TooLarge> {
    type Key = (Model, usize, WhichStates);
    static KNOWN: Memo<Key, Result<Option<f64>, TooLarge>> = Memo::new();
    KNOWN.get_or((model.clone(), width, counted), |(model, width, counted)| {
        let budget = Budget::new(SECONDS, BYTES);
        let diagram = |strip: Strip| match counted {
            WhichStates::States => strip.states(false, &budget),
            WhichStates::Reached => strip.reached(&budget),
        };
        (Strip::new(model, *width, false).map(|strip| diagram(strip).ok().map(|diagram| diagram.size())), 0)
    })
}
