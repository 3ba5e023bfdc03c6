//! The answer to a problem.

use std::fmt;

use num_bigint::BigUint;

use crate::arith::huge;
use crate::context::{Context, Monitor};
use crate::model::{Grade, Tally};
use crate::plan::Question;
use crate::problem::Method;

/// One count or, for [`Pieces::Each`](crate::Pieces::Each), one for each number of pieces.
///
/// It prints in decimal, with spaces between counts, and in quasi-linear time.
#[derive(Clone, Debug)]
pub struct Count {
    pub(crate) tally: Tally,
    is_graded: bool,
    method: Option<Method>,
}

impl Count {
    pub(crate) fn new(question: &Question, tally: Tally, method: Option<Method>) -> Self {
        let is_graded = question.task.grade != Grade::Total && !question.problem.is_below_zero(&tally);
        Self { tally, is_graded, method }
    }

    /// The count. Of several, the one for the most pieces.
    pub fn value(&self) -> &BigUint {
        &self.tally.counts[self.tally.counts.len() - 1]
    }

    /// The number of pieces that [`Self::value`] is for, unless the problem left it open or it would be below 0.
    pub fn pieces(&self) -> Option<BigUint> {
        self.is_graded.then(|| self.tally.last())
    }

    /// Every count. With [`Pieces::Each`](crate::Pieces::Each), the index is the number of pieces.
    pub fn values(&self) -> &[BigUint] {
        &self.tally.counts
    }

    /// The method that found it, or `None` if it needed no work.
    pub fn method(&self) -> Option<Method> {
        self.method
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let monitor = Monitor::default();
        let digits: Vec<_> =
            self.values().iter().map(|count| huge::to_decimal(count, Context::new(&monitor, 1))).collect();
        f.write_str(&digits.join(" "))
    }
}
