//! The checks that go along with counting.

use super::Check;
use super::policy::{Effort, Panel};
use crate::error::Result;
use crate::machine::rates;
use crate::method::Cost;
use crate::plan::Question;
use crate::solver::{Outcome, Solver};
use crate::table::Table;

impl Solver {
    /// Checks a finished count by the most independent way that is not much slower, if there is one.
    pub(crate) fn confirm(&self, question: &Question, count: &Outcome) -> Result<Option<Check>> {
        let solver = self.for_one_query();
        let own = solver.planner.best(question).map(|best| best.cost).unwrap_or_default();
        let panel = Panel::choose(&solver.planner, question, count.method, own, Effort::ONE_CHECK);
        panel.witnesses.first().map(|witness| solver.hear(witness, count)).transpose()
    }

    /// Refuses a table that is past a limit, if each of its boards is checked with this effort.
    pub(crate) fn admit_checked(&self, table: &Table, effort: Effort) -> Result<()> {
        table.admit_with_checks(&self.planner, &|question, answer| {
            let choosing = Cost { seconds: rates::CHOOSING_CHECKS, bytes: 0.0 };
            let panel = Panel::choose(&self.planner, question, answer.method, answer.cost, effort);
            // A board that cannot be counted has a refusal of its own.
            if effort.needs_a_check() && self.planner.fits(answer.cost) {
                panel.require_a_witness(&self.planner, question)?;
            }
            Ok(choosing.then(panel.cost))
        })
    }
}
