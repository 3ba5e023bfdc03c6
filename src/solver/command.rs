//! What only the command asks of a solver.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Solver;
use crate::arith::{Fraction, huge};
use crate::cost::Cost;
use crate::error::Wording;

impl Solver {
    /// The same solver, with errors that name the command's flags.
    pub(crate) fn for_the_command(mut self) -> Self {
        self.planner.wording = Wording::Command;
        self
    }

    /// Runs what does not count toward this query's backstop, such as waiting for output.
    pub(crate) fn exempt<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.backstop {
            Some(backstop) => backstop.exempt(work),
            None => work(),
        }
    }

    pub(crate) fn spell(&self, value: &Fraction) -> String {
        value.spelled(|number| self.decimal(number))
    }

    /// A count's digits, on all threads if it is huge.
    pub(crate) fn decimal(&self, count: &BigUint) -> String {
        if let Some(word) = count.to_u128() {
            return word.to_string();
        }
        let seconds = huge::decimal_seconds(count.bits() as f64, self.planner.threads);
        self.within(Cost { seconds, bytes: 0.0 }, |context| huge::to_decimal(count, context))
    }
}
