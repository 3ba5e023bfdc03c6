//! Every arrangement in turn.

#[cfg(feature = "cli")]
mod command;
mod search;

use std::fmt;

use super::board::Arrangement;
use super::subject::{SMALLER, Subject};
use super::tables::Tables;
use super::track::Track;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Unfit;
use crate::model::Grade;
use crate::problem::Problem;
use crate::solver::Solver;
use crate::states::{Budget, TooLarge};
use search::{Guide, REMEMBERED_BYTES, Search};

/// A search holds this much for each cell.
const CELL_BYTES: f64 = 150.0;
/// Finding the sets of cuts, or how many arrangements there are, may take this many seconds, so that a refusal is quick.
const PATIENCE: f64 = 2.0;

/// Every arrangement of a problem once, in a fixed order. It ends after an error.
pub struct Arrangements {
    solver: Solver,
    stage: Stage,
}

enum Stage {
    /// The tables are computed once an arrangement is asked for.
    Planned(Box<Tables>, Cost),
    Searching(Box<Search>),
    Last(Option<Arrangement>),
}

impl Stage {
    fn bare(subject: &Subject) -> Self {
        Self::Last(Some(subject.arrangement(Vec::new())))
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
        self.plan_list(problem, |subject| match subject.is_bare() {
            true => Ok(Stage::bare(&subject)),
            false => self.plan_search(subject),
        })
    }

    fn plan_list(&self, problem: &Problem, plan: impl FnOnce(Subject) -> Result<Stage>) -> Result<Arrangements> {
        if !problem.weights.is_empty() {
            return Err(Error::invalid("a list has every arrangement once, so it takes no weights"));
        }
        let stage = Subject::new(problem, &self.planner)?.map_or(Ok(Stage::Last(None)), plan)?;
        Ok(Arrangements { solver: self.clone(), stage })
    }

    fn plan_search(&self, subject: Subject) -> Result<Stage> {
        let (planner, what) = (&self.planner, format!("listing {}", subject.board.title));
        let cells = subject.board.area() as f64;
        let search =
            Cost { seconds: cells * rates::FAN_POINT, bytes: cells * CELL_BYTES + 2.0 * REMEMBERED_BYTES as f64 };
        // The diagrams alone know which cuts can be finished, but not with how many pieces, nor on which cut.
        if subject.task.grade == Grade::Total && !subject.task.height.wrapped {
            planner.admit(&what, search, SMALLER)?;
            let budget = Budget::new(PATIENCE, planner.resources().bytes.max(Budget::LEAST_BYTES));
            let track = Track::without_dead_ends(subject, &budget);
            let track = track.map_err(|TooLarge| planner.unplanned(&what, Unfit::OutOfReach, SMALLER))?;
            let (guide, bytes) = Guide::by_diagrams(track);
            planner.admit(&what, search + Cost { seconds: bytes * rates::FRESH_BYTE, bytes }, SMALLER)?;
            return Ok(Stage::Searching(Box::new(Search::new(guide))));
        }
        let tables = Tables::plan(subject, planner, &what)?.keeping_all();
        let cost = tables.cost(1.0) + tables.fans(1.0) + search;
        planner.admit(&what, cost, SMALLER)?;
        Ok(Stage::Planned(Box::new(tables), cost))
    }
}

impl Arrangements {
    fn advance(&mut self) -> Result<Option<Arrangement>> {
        let mut search = match std::mem::replace(&mut self.stage, Stage::Last(None)) {
            Stage::Last(last) => return Ok(last),
            Stage::Searching(search) => search,
            Stage::Planned(tables, cost) => {
                let rows = (tables.height() * tables.starts()) as usize;
                let census = self.solver.within(cost, |context| tables.census(context.one_of(rows)))?;
                Box::new(Search::new(Guide::Tables(Box::new(census))))
            }
        };
        let found = search.next(&self.solver)?;
        if found.is_some() {
            self.stage = Stage::Searching(search);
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
