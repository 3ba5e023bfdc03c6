//! What only the command asks of a list: its states, and whether it is too long to print.

use super::{Arrangements, PATIENCE, Stage};
use crate::cost::Cost;
use crate::error::Result;
use crate::model::size;
use crate::plan::{Question, units};
use crate::problem::Problem;
use crate::solver::Solver;

impl Solver {
    /// A list without turning the board, so that its [states](Arrangements::states) lie between its rows.
    pub(crate) fn arrangements_by_rows(&self, problem: &Problem) -> Result<Arrangements> {
        self.plan_list(problem, |subject| match subject.board.area() {
            0 => Ok(Stage::bare(&subject)),
            _ => self.plan_search(subject.unturned()),
        })
    }

    /// The number of arrangements if that is quick to find, and otherwise a bound.
    pub(crate) fn most_arrangements(&self, problem: &Problem) -> Result<f64> {
        let question = Question::new(problem)?;
        match self.planner.choose(&question) {
            Ok(best) if best.cost.seconds < PATIENCE => {
                Ok(size(self.run(&question, &best)?.tally.counts[0].magnitude()))
            }
            _ => Ok(question.simplest().exact_bits().exp2()),
        }
    }

    /// Refuses to show this many of a problem's arrangements, if that would take too long.
    pub(crate) fn admit_list(&self, problem: &Problem, count: f64, help: &str) -> Result<()> {
        if count == 0.0 {
            return Ok(());
        }
        let what = format!(
            "listing up to {} arrangements of {}",
            units::amount(count),
            self.planner.wording.problem(problem.summary())
        );
        let seconds = count * Self::showing_seconds(size(&(&problem.width * &problem.height)));
        self.planner.admit(&what, Cost { seconds, bytes: 0.0 }, help)
    }
}

impl Arrangements {
    /// A picture of the cut below each row of the latest arrangement.
    pub(crate) fn states(&self) -> Vec<String> {
        let Stage::Searching(search) = &self.stage else { return Vec::new() };
        let strip = &search.guide.track().strip;
        search.cuts.chunks(strip.width).skip(1).map(|cut| strip.automaton.picture(cut)).collect()
    }
}
