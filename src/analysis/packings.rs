//! A strip's *packings*: its arrangements of the most pieces, or of a few less. They are the walks in a graph, a
//! [`System`], which this file builds within the user's limits.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::methods::forecast::plan_within;
use crate::methods::recurrence::packings::{Packings, Spend, System};
use crate::model::Instance;
use crate::plan::Planner;
use crate::problem::{Advice, Error, Result};
use crate::runtime::Cost;
use crate::solver::Solver;

const HELP: &[Advice] = &[Advice::SmallerWidth];

pub(super) struct PackingsPlan {
    packings: Packings,
    /// How many pieces below the most are counted.
    fewer: u32,
    /// An estimate. The real work is compared with the limits again as it goes on.
    pub cost: Cost,
}

impl PackingsPlan {
    /// Of the instance's height, only whether it wraps matters. Its width must be at least 1.
    pub fn new(planner: &Planner, instance: &Instance, fewer: &BigUint, what: &str) -> Result<Self> {
        let fewer = fewer
            .to_u32()
            .filter(|&fewer| fewer < Packings::DEFICITS)
            .ok_or_else(|| Error::out_of_reach(what, &[Advice::SmallerDeficit(Packings::DEFICITS)]))?;
        let forecast = |states| Packings::forecast(instance, states);
        let planned = plan_within(instance, planner.resources(), &planner.meter(), forecast, Packings::new);
        let packings = planned.map_err(|no_offer| planner.unplanned(what, no_offer, HELP))?;
        Ok(Self { cost: packings.cost(instance), packings, fewer })
    }

    /// See [`Packings::system`].
    pub fn system(&self, solver: &Solver, step: &BigUint, what: &str) -> Result<System> {
        self.metered(solver, what, |spend| self.packings.system(self.fewer, step, spend))
    }

    /// See [`Packings::weighted_order_bound`].
    pub fn weighted_order_bound(&self, solver: &Solver, step: &BigUint, what: &str) -> Result<usize> {
        self.metered(solver, what, |spend| self.packings.weighted_order_bound(self.fewer, step, spend))
    }

    /// Runs work that reports its cost as it goes on, and stops it once the sum is past a limit.
    fn metered<T: Send>(
        &self,
        solver: &Solver,
        what: &str,
        work: impl FnOnce(Spend<Error>) -> Result<T> + Send,
    ) -> Result<T> {
        /// Asking the planner costs as much as a small step, so it waits until the time or the memory has grown by
        /// this factor.
        const GROWTH: f64 = 1.1;
        let level = |cost: Cost| [cost.seconds(), cost.bytes].map(|amount| amount.log(GROWTH).floor());
        solver.planner.admit(what, self.cost, HELP)?;
        solver.within(self.cost, |context| {
            let mut spent = Cost::default();
            work(&mut |cost| {
                let before = level(spent);
                spent = spent + cost;
                if level(spent) != before {
                    solver.planner.admit(what, Cost { bytes: spent.bytes * GROWTH, ..spent }, HELP)?;
                }
                context.check()
            })
        })
    }
}
