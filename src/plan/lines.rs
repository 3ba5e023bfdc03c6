//! Answers whose length does not show in the instance's numbers: one split by the powers of x, or a list whose last
//! sums may be 0 by their weights.

use num_bigint::BigInt;

use super::{Candidate, Query, scaling};
use crate::methods::Job;
use crate::model::CoefficientWindow;
use crate::problem::{Engines, Result};
use crate::runtime::{Context, Cost};

/// Turns the window of a job into one number for each line of the answer.
pub(super) struct SplitIntoLines {
    pub job: Box<dyn Job>,
    pub query: Query,
    /// The query that shows the number of lines, with its plan: see [`Query::with_unit_weights`].
    pub with_unit_weights: Option<(Query, Candidate)>,
}

impl Job for SplitIntoLines {
    fn cost(&self) -> Cost {
        self.job.cost().then(self.with_unit_weights.as_ref().map(|(_, candidate)| candidate.cost).unwrap_or_default())
    }

    fn describe(&self) -> String {
        self.job.describe()
    }

    fn states(&self) -> Option<f64> {
        self.job.states()
    }

    fn engines(&self) -> Engines {
        self.job.engines()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let own_share = self.job.cost().work / self.cost().work;
        let mut window = self.job.run(context.share(own_share))?;
        if let Some(bits) = self.query.digit_bits() {
            window = self.query.settle(window);
            window.counts = scaling::digits(&window.counts[0], bits);
        }
        if let Some((query, candidate)) = &self.with_unit_weights {
            let lines = candidate.run(query, context.share(1.0 - own_share))?.counts.len();
            window.counts.resize(lines, BigInt::ZERO);
        }
        Ok(window)
    }
}
