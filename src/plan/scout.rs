//! The bound on the most pieces may be far too high, and so hide that a K is near the most. Where that is
//! quick beside the count itself, the plan finds the true number first.

use num_bigint::BigUint;

use super::{Planner, Question};
use crate::arith::primes;
use crate::context::{Context, Monitor};
use crate::method::{self, Resources};
use crate::model::{Grade, Task};
use crate::problem::Method;

/// It is part of planning, so it must not hold up a refusal.
const MOST_SECONDS: f64 = 0.5;
/// It may be in vain, so it takes no more than this share of the count's time, or of the time limit.
const SHARE: f64 = 0.1;
/// A quicker count is not worth a second plan.
const WORTHWHILE_SECONDS: f64 = 0.01;

impl Planner {
    /// Tells the question the most pieces that fit, if that may speed up a count of these seconds. It says
    /// whether the question has learned anything.
    pub(super) fn scout(&self, question: &Question, seconds: f64) -> bool {
        if seconds < WORTHWHILE_SECONDS || !question.may_be_near_the_most() {
            return false;
        }
        let allowance = MOST_SECONDS.min(SHARE * seconds.min(self.max_seconds));
        self.most_pieces(&question.task, allowance).is_some_and(|most| question.learn_most_pieces(most))
    }

    fn most_pieces(&self, task: &Task, seconds: f64) -> Option<BigUint> {
        let task = Task { grade: Grade::MOST, weights: None, ..task.with_modulus(Some(primes::SPARE.into())) };
        let resources = Resources { threads: 1, rival_seconds: seconds, ..self.resources() };
        let methods = [Method::Sweep, Method::Power].into_iter().filter(|&method| self.allows(method));
        let offer = |method, resources| method::offer(method, &task, resources, &self.cache);
        let job = resources.best_in_turn(methods, offer, |job| job.cost()).ok()?;
        if job.cost().seconds > seconds || job.cost().bytes > resources.bytes {
            return None;
        }
        Some(job.run(Context::new(&Monitor::default(), 1)).ok()?.first)
    }
}
