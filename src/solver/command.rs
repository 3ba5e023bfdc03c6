//! What only the command asks of a solver.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Outcome, Solver};
use crate::arith::{Base, Digits, Fraction, huge};
use crate::plan::Query;
use crate::problem::{Method, Result};
use crate::runtime::Cost;

/// An answer on its way to standard output.
pub(crate) enum Printable {
    Counted(Outcome),
    /// One exact count that was computed in decimal, and the number of pieces that it is for.
    Spelled {
        digits: String,
        pieces: BigUint,
        method: Option<Method>,
    },
}

impl Solver {
    /// The answer, in decimal if that spares it a conversion.
    pub(crate) fn printable_answer(&self, query: &Query) -> Result<Printable> {
        if self.work_dir.is_some() {
            return self.stored_answer(query).map(Printable::Counted);
        }
        let candidate = self.planner.choose(query)?;
        let Some(job) = candidate.job.in_any_base().filter(|_| query.is_plain_count()) else {
            return self.run(query, &candidate).map(Printable::Counted);
        };
        let digits = self.within(candidate.remaining_cost(), |context| {
            let ring = Digits::new(Base::Decimal, context);
            job.count(&ring, context).map(|count| ring.text(&count))
        })?;
        Ok(Printable::Spelled { digits, pieces: job.pieces(), method: candidate.method })
    }

    /// Runs what does not count toward this query's watchdog, such as waiting for output.
    pub(crate) fn exempt<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.watchdog {
            Some(watchdog) => watchdog.exempt(work),
            None => work(),
        }
    }

    pub(crate) fn spell(&self, value: &Fraction) -> String {
        value.spelled(|number| self.decimal(number))
    }

    /// A count's digits, on all threads if it is huge.
    pub(crate) fn decimal(&self, count: &BigUint) -> String {
        if let Some(word) = count.to_u64() {
            return word.to_string();
        }
        if count.bits() < huge::LONG_TEXT_BITS {
            return count.to_string();
        }
        let work = huge::decimal_work(count.bits() as f64, self.planner.threads);
        self.within(Cost::from(work), |context| huge::to_decimal(count, context))
    }
}
