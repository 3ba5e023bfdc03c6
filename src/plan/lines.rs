//! Answers whose length does not show in the task's numbers: one split by the powers of x, or a list whose last
//! sums may be 0 by their weights.

use num_bigint::BigInt;

use super::{Candidate, Question, valuation};
use crate::context::Context;
use crate::error::Result;
use crate::method::{Cost, Job};
use crate::model::Tally;

/// Turns the tally of a job into one number for each line of the answer.
pub(super) struct Lines {
    pub job: Box<dyn Job>,
    pub question: Question,
    /// See [`Question::twin`].
    pub twin: Option<(Question, Candidate)>,
}

impl Job for Lines {
    fn cost(&self) -> Cost {
        self.job.cost().then(self.twin.as_ref().map(|(_, twin)| twin.cost).unwrap_or_default())
    }

    fn describe(&self) -> String {
        self.job.describe()
    }

    fn states(&self) -> Option<f64> {
        self.job.states()
    }

    fn passes_through_exact(&self) -> bool {
        true
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let own_share = self.job.cost().seconds / self.cost().seconds;
        let mut tally = self.job.run(context.share(own_share))?;
        if let Some(bits) = self.question.digit_bits() {
            tally = self.question.settle(tally);
            tally.counts = valuation::digits(&tally.counts[0], bits);
        }
        if let Some((question, twin)) = &self.twin {
            let lines = twin.run(question, context.share(1.0 - own_share))?.counts.len();
            tally.counts.resize(lines, BigInt::ZERO);
        }
        Ok(tally)
    }
}
