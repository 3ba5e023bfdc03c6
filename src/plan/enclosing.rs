//! The ways to put bounds on the answer to a query, where that is one positive number.

use std::f64::consts::LOG2_10;

use super::{Planner, Query};
use crate::arith::Enclosures;
use crate::methods::NoOffer;
use crate::methods::enclosing::{self, EnclosedCount, EnclosingJob};
use crate::model::Selection;
use crate::problem::{Method, Result};
use crate::runtime::{Context, Cost, Meter};

/// One way to enclose an answer.
pub(crate) struct EnclosingCandidate<'a> {
    pub method: Method,
    query: &'a Query,
    job: Box<dyn EnclosingJob>,
}

impl Query {
    /// The precision that leaves about this many digits of the answer.
    fn precision_for(&self, digits: usize) -> u64 {
        (digits as f64 * LOG2_10) as u64 + self.instance.area().bits()
    }
}

impl EnclosingCandidate<'_> {
    /// The cost of bounds that agree in about this many digits.
    pub fn cost(&self, digits: usize) -> Cost {
        /// The long powers: the job's own, and that of the weights.
        const POWERS: f64 = 2.0;
        let bits = self.query.precision_for(digits);
        let powers = POWERS * Enclosures::power_work(bits, &self.query.instance.area());
        self.job.cost(bits) + Cost::from(powers)
    }

    /// Such bounds on the answer, with its weights, unless this way cannot bring them close.
    pub fn enclose(&self, digits: usize, context: Context) -> Result<Option<EnclosedCount>> {
        let Self { query, job, .. } = self;
        let ring = Enclosures::new(query.precision_for(digits));
        let Some(EnclosedCount { count, pieces }) = job.enclose(&ring, context)? else { return Ok(None) };
        // A total that stands for a number of pieces stands for the most that fit.
        let stands_for_the_most =
            query.instance.selection != Selection::Total && query.enclosed_instance().selection == Selection::Total;
        let pieces = if stands_for_the_most { Some(query.instance.most_pieces()) } else { pieces };
        let count = query.enclosed_sum(&ring, count, &pieces.clone().unwrap_or_default(), context)?;
        Ok(Some(EnclosedCount { count, pieces }))
    }
}

impl Planner {
    /// The offer of each allowed method in turn, the fastest first. Each is only planned when it is asked for. The
    /// query must have positive weights and no modulus.
    pub fn enclosing_candidates<'a>(
        &'a self,
        query: &'a Query,
        digits: usize,
        meter: &'a Meter,
    ) -> impl Iterator<Item = Result<EnclosingCandidate<'a>, NoOffer>> {
        let is_enclosed = query.shortcut().is_none_or(|known| !known.is_zero()) && query.instance.area().bits() > 0;
        let methods = enclosing::METHODS.into_iter().filter(move |&method| is_enclosed && self.allows(method));
        methods.map(move |method| {
            let bits = query.precision_for(digits);
            let job = enclosing::offer(method, &query.enclosed_instance(), bits, self.resources(), meter)?;
            Ok(EnclosingCandidate { method, query, job })
        })
    }
}
