//! The checks that go along with counting.

use super::Check;
use super::policy::Effort;
use crate::plan::Query;
use crate::problem::Result;
use crate::runtime::{Cost, work};
use crate::solver::{Outcome, Solver};
use crate::table::Table;

impl Solver {
    /// Counts, and checks the count by the most independent way that is not much slower. If there is no such way, it
    /// fails before any work.
    pub(crate) fn answer_and_check(&self, query: &Query) -> Result<(Outcome, Check)> {
        let solver = self.for_one_query();
        let best = match solver.work_dir {
            // Finished parts may have left little of the work.
            Some(_) => solver.planner.best(query)?,
            None => solver.planner.choose(query)?,
        };
        let check_list = solver.check_list(query, &best, Effort::ONE_CHECK)?;
        let count = solver.run_or_resume(query, &best)?;
        let check = solver.compare_with(&check_list.cross_checks[0], &count)?;
        Ok((count, check))
    }

    /// Refuses a table that is past a limit, if each of its boards is checked with this effort.
    pub(crate) fn admit_checked(&self, table: &Table, effort: Effort) -> Result<()> {
        table.admit_with_checks(&self.planner, &|query, answer| {
            let choosing = Cost::from(5.0 * work::SETUP);
            // A board that cannot be counted has a refusal of its own.
            if !self.planner.fits(answer.cost) {
                return Ok(choosing);
            }
            Ok(choosing.then(self.check_list(query, answer, effort)?.cost))
        })
    }
}
