//! The growth per row: the matrix's largest eigenvalue, with every digit proven.
//!
//! A *bracket* is a proven lower and upper bound on the growth. [`plan`] chooses where the brackets come from, and
//! [`brackets`] makes closer ones until both ends have the same digits.

mod brackets;
mod plan;
mod radius;
mod root;
mod rows;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_traits::{One, Pow, ToPrimitive};

use crate::arith::interval::Interval;
use crate::problem::{Problem, Result};
use crate::runtime::Context;
use crate::solver::Solver;
use brackets::Brackets;
pub(crate) use plan::GrowthPlan;

/// How fast a strip's counts grow with its height. It comes from [`Solver::growth`].
///
/// Its numbers are decimals that are cut off, not rounded, and whose every digit is proven. They parse as `f64`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    per_row: String,
    entropy_per_site: String,
}

impl Growth {
    /// The factor for each row: the largest eigenvalue of the matrix.
    pub fn per_row(&self) -> &str {
        &self.per_row
    }

    /// The natural logarithm of that factor, divided by the width.
    pub fn entropy_per_site(&self) -> &str {
        &self.entropy_per_site
    }

    /// The digits, if this bracket settles them. The bracket is on the growth times `denominator`^`width`.
    fn of(
        scaled: &Interval,
        denominator: &BigUint,
        width: u64,
        digits: usize,
        context: Context,
    ) -> Result<Option<Self>> {
        let scale = Pow::pow(denominator, width);
        let Some(per_row) = scaled.decimal_over(&scale, digits) else { return Ok(None) };
        let scaled_entropy = scaled.ln(context)?.scale(1, width);
        let entropy_per_site = if denominator.is_one() {
            scaled_entropy.decimal(digits)
        } else {
            // An interval cannot be negative, so the sign of the entropy comes from comparing the growth with 1.
            let one = scale << scaled.bits;
            let excess = Interval::ratio(denominator.clone(), 1u32, scaled.bits).ln(context)?;
            match (scaled.low >= one, scaled.high <= one) {
                (true, true) => Some("0".into()),
                (true, false) => scaled_entropy.sub(&excess).decimal(digits),
                (false, true) => excess.sub(&scaled_entropy).decimal(digits).map(|magnitude| format!("-{magnitude}")),
                (false, false) => None,
            }
        };
        Ok(entropy_per_site.map(|entropy_per_site| Self { per_row, entropy_per_site }))
    }
}

impl Solver {
    /// The growth for the problem's width, to this many significant digits. The height is ignored, and weights must
    /// be positive. For the most pieces or nearly the most, odd and even heights can grow at different rates, and
    /// this gives the largest rate.
    ///
    /// ```
    /// use transmat::{Problem, Solver, Weight};
    ///
    /// assert_eq!(Solver::new().growth(&Problem::kings(6, 0), 12)?.per_row(), "6.69299936587");
    /// let light = Problem::kings(1, 0).weights([Weight::ratio(3, 4)?]);
    /// assert_eq!(Solver::new().growth(&light, 4)?.per_row(), "1.500");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn growth(&self, problem: &Problem, digits: usize) -> Result<Growth> {
        /// Each bracket has at least this many bits more than the last.
        const MORE_BITS: u64 = 24;
        let solver = &self.for_one_query();
        let plan = GrowthPlan::new(&solver.planner, problem, digits)?;
        GrowthPlan::admit(&solver.planner, plan.cost)?;
        let width = problem.width.to_u64().unwrap_or(1);
        solver.within(plan.cost, |context| {
            let settle = |bracket: &Interval| Growth::of(bracket, &plan.denominator, width, digits, context);
            let mut brackets = Brackets::new(solver, problem, &plan, context)?;
            let mut bits = plan.bits;
            // An irrational growth can lie near the end of a digit but never on it, so a close bracket settles it.
            loop {
                if let Some(bracket) = brackets.next(bits)? {
                    if let Some(growth) = settle(&bracket)? {
                        return Ok(growth);
                    }
                    if let Some(closer) = brackets.at_integer(bracket)?
                        && let Some(growth) = settle(&closer)?
                    {
                        return Ok(growth);
                    }
                }
                bits += MORE_BITS.max((bits - plan.bits) / 2);
                plan.admit_closer(&solver.planner, bits)?;
            }
        })
    }
}
