//! The bound on the most pieces may be far too high, and so hide that a K is near the most. Where that is
//! quick beside the count itself, the plan finds the true number first.

use num_bigint::BigUint;

use super::{Planner, Query};
use crate::arith::primes;
use crate::methods;
use crate::model::{Instance, Selection};
use crate::problem::Method;
use crate::runtime::{Context, Meter, Resources};

/// The search for the most pieces is part of planning, so it must not hold up a refusal.
const MOST_SECONDS: f64 = 0.5;
/// The search may be in vain, so it takes no more than this share of the count's time, or of the time limit.
const SHARE: f64 = 0.1;
/// A quicker count is not worth a second plan.
const WORTHWHILE_SECONDS: f64 = 0.01;

impl Planner {
    /// Tells the query the most pieces that fit, if that may speed up a count of these seconds. It says
    /// whether the query has learned anything.
    pub(super) fn presolve(&self, query: &Query, seconds: f64, meter: &Meter) -> bool {
        if seconds < WORTHWHILE_SECONDS || !query.may_be_near_the_most() {
            return false;
        }
        let allowance = MOST_SECONDS.min(SHARE * seconds.min(self.max_seconds));
        self.most_pieces(&query.instance, allowance, meter).is_some_and(|most| query.learn_most_pieces(most))
    }

    fn most_pieces(&self, instance: &Instance, seconds: f64, meter: &Meter) -> Option<BigUint> {
        let instance =
            Instance { selection: Selection::MOST, weights: None, ..instance.with_modulus(Some(primes::SPARE.into())) };
        let resources = Resources { threads: 1, incumbent_seconds: seconds, ..self.resources() };
        let methods = [Method::Sweep, Method::Power].into_iter().filter(|&method| self.allows(method));
        let offer = |method, resources| methods::offer(method, &instance, resources, &self.cache, meter);
        let job = resources.best_in_turn(methods, offer, |job| job.cost()).ok()?;
        if job.cost().seconds() > seconds || job.cost().bytes > resources.bytes {
            return None;
        }
        Some(job.run(Context::new(&self.monitor, 1).untracked()).ok()?.first)
    }
}
