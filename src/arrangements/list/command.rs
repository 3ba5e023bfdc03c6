//! What only the command asks of a list: its states, and whether it is too long to print.

use super::{Arrangements, LONGEST_WAIT, ListProgress};
use crate::plan::Query;
use crate::problem::{Advice, Asked, Problem, Result, size, units};
use crate::runtime::Cost;
use crate::solver::Solver;

impl Solver {
    /// A list without turning the board, so that its [states](Arrangements::states) lie between its rows.
    pub(crate) fn arrangements_by_rows(&self, problem: &Problem) -> Result<Arrangements> {
        self.plan_list(problem, |shown| match shown.board.area() {
            0 => Ok(ListProgress::bare(&shown)),
            _ => self.plan_search(shown.unturned()),
        })
    }

    /// The number of arrangements if that is quick to find, and otherwise a bound.
    pub(crate) fn most_arrangements(&self, problem: &Problem) -> Result<f64> {
        let query = Query::new(problem)?;
        match self.planner.choose(&query) {
            Ok(best) if best.cost.seconds() < LONGEST_WAIT => {
                Ok(size(self.run(&query, &best)?.window.counts[0].magnitude()))
            }
            _ => Ok(query.simplest().exact_bits().exp2()),
        }
    }

    /// Refuses to show this many of a problem's arrangements, if that would take too long.
    pub(crate) fn admit_list(&self, problem: &Problem, count: f64) -> Result<()> {
        if count == 0.0 {
            return Ok(());
        }
        let what = Asked::about(format!("listing up to {} arrangements of ", units::amount(count)), problem);
        let work = count * Self::showing_work(size(&(&problem.width * &problem.height)));
        self.planner.admit(what, Cost::from(work), &[Advice::FirstArrangements])
    }
}

impl Arrangements {
    /// A picture of the state below each row of the latest arrangement.
    pub(crate) fn states(&self) -> Vec<String> {
        let ListProgress::Searching(search) = &self.progress else { return Vec::new() };
        let strip = &search.guide.ranked_rows().strip;
        search.states.chunks(strip.width).skip(1).map(|state| strip.automaton.picture(state)).collect()
    }
}
