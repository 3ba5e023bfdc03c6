//! Every arrangement in turn.

mod command;
mod search;

use std::fmt;

use super::board::Arrangement;
use super::ranked_rows::RankedRows;
use super::shown::{SMALLER, ShownProblem};
use super::table_plan::TablePlan;
use crate::methods::NoOffer;
use crate::model::Selection;
use crate::problem::{Error, Problem, Result};
use crate::runtime::{Budget, Cost, TooLarge, work};
use crate::solver::Solver;
use search::{Guide, ListSearch, REMEMBERED_BYTES};

/// A search holds this much for each cell.
const CELL_BYTES: f64 = 150.0;
/// Finding the sets of states, or how many arrangements there are, may take this many seconds, so that a refusal is
/// quick.
const LONGEST_WAIT: f64 = 2.0;

/// Every arrangement of a problem once, in a fixed order. The iterator ends after an error.
pub struct Arrangements {
    solver: Solver,
    progress: ListProgress,
}

enum ListProgress {
    /// The tables are computed once an arrangement is asked for.
    Planned(Box<TablePlan>, Cost),
    Searching(Box<ListSearch>),
    Last(Option<Arrangement>),
}

impl ListProgress {
    fn bare(shown: &ShownProblem) -> Self {
        Self::Last(Some(shown.arrangement(Vec::new())))
    }
}

impl fmt::Debug for Arrangements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arrangements").finish_non_exhaustive()
    }
}

impl Solver {
    /// Every arrangement once, in a fixed order. The limits hold for the work before the first.
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let tilings: Vec<_> = Solver::new().arrangements(&Problem::dominoes(2, 2))?.collect::<Result<_, _>>()?;
    /// assert_eq!(tilings.len(), 2);
    /// assert_eq!(tilings[0].pieces(), [[(1, 1), (2, 1)], [(1, 2), (2, 2)]]);
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn arrangements(&self, problem: &Problem) -> Result<Arrangements> {
        self.plan_list(problem, |shown| match shown.is_bare() {
            true => Ok(ListProgress::bare(&shown)),
            false => self.plan_search(shown),
        })
    }

    fn plan_list(
        &self,
        problem: &Problem,
        plan: impl FnOnce(ShownProblem) -> Result<ListProgress>,
    ) -> Result<Arrangements> {
        if !problem.weights.is_empty() {
            return Err(Error::invalid("a list has every arrangement once, so it takes no weights"));
        }
        let progress = ShownProblem::new(problem)?.map_or(Ok(ListProgress::Last(None)), plan)?;
        Ok(Arrangements { solver: self.clone(), progress })
    }

    fn plan_search(&self, shown: ShownProblem) -> Result<ListProgress> {
        let planner = &self.planner;
        let what = shown.asked("listing ");
        let cells = shown.board.area() as f64;
        let search =
            Cost { work: cells * work::SEARCHED_CELL, bytes: cells * CELL_BYTES + 2.0 * REMEMBERED_BYTES as f64 };
        // The diagrams alone know which states can be finished, but not with how many pieces, nor on which state.
        if shown.instance.selection == Selection::Total && !shown.instance.height.wrapped {
            planner.admit(what.clone(), search, SMALLER)?;
            let meter = planner.meter();
            let budget = meter.budget(LONGEST_WAIT, planner.resources().bytes.max(Budget::LEAST_BYTES));
            let ranked_rows = RankedRows::for_search(shown, &budget);
            let ranked_rows =
                ranked_rows.map_err(|TooLarge| planner.unplanned(what.clone(), NoOffer::OutOfReach, SMALLER))?;
            let (guide, bytes) = Guide::by_diagrams(ranked_rows);
            planner.admit(what.clone(), search + Cost { work: bytes * work::FRESH_BYTE, bytes }, SMALLER)?;
            return Ok(ListProgress::Searching(Box::new(ListSearch::new(guide))));
        }
        let plan = TablePlan::plan(shown, planner, &what)?.keeping_all();
        let cost = plan.cost(1.0) + plan.trellises(1.0) + search;
        planner.admit(what.clone(), cost, SMALLER)?;
        Ok(ListProgress::Planned(Box::new(plan), cost))
    }
}

impl Arrangements {
    fn advance(&mut self) -> Result<Option<Arrangement>> {
        let mut search = match std::mem::replace(&mut self.progress, ListProgress::Last(None)) {
            ListProgress::Last(last) => return Ok(last),
            ListProgress::Searching(search) => search,
            ListProgress::Planned(plan, cost) => {
                let rows = (plan.height() * plan.starts()) as usize;
                let start_counts = self.solver.within(cost, |context| plan.start_counts(context.one_of(rows)))?;
                Box::new(ListSearch::new(Guide::Tables(Box::new(start_counts))))
            }
        };
        let found = search.next(&self.solver)?;
        if found.is_some() {
            self.progress = ListProgress::Searching(search);
        }
        Ok(found)
    }
}

impl Iterator for Arrangements {
    type Item = Result<Arrangement>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}
