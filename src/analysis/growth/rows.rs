//! Brackets on the growth from the power method on a strip's row.
//!
//! The sweep applies the row to a positive vector again and again. By Collatz and Wielandt, the growth then lies
//! between the least and the greatest growth of an entry. The rows taken usually grow with the bits wanted.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::analysis::strips::RepeatedRow;
use crate::arith::interval::Interval;
use crate::methods::sweep::{PowerIteration, ROWS_PER_BIT, Ratio, cost};
use crate::model::{Instance, log2};
use crate::plan::Planner;
use crate::problem::Result;
use crate::runtime::{Context, Cost};

pub(super) struct RowPlan {
    repeated_row: RepeatedRow,
    has_limb_vectors: bool,
    /// How many bits the smallest entries may have fewer than the largest.
    spread: u64,
    /// The growth has settled once it stays for this many periods. A piece that skips rows splits the strip into
    /// copies that take turns, and then it stays for as many rows long before it settles.
    calm_periods: usize,
    /// The number of periods that the power method is expected to take. `cost` is for that many.
    pub periods: f64,
    pub cost: Cost,
    /// The cost of as many periods once the row is shifted.
    pub shifted_cost: Cost,
}

/// The power method under way.
pub(super) struct RowIteration<'a> {
    pub plan: &'a RowPlan,
    iteration: PowerIteration<'a>,
    /// What has been added to every eigenvalue.
    shift: BigUint,
    periods_taken: f64,
    /// The bits that the empty state's entry has gained in the periods taken.
    gained_bits: f64,
}

impl RowPlan {
    pub fn new(planner: &Planner, instance: &Instance, repeated_row: RepeatedRow, bits: f64) -> Self {
        let spread = instance.spread_bits();
        let periods = ROWS_PER_BIT * bits;
        let rows = periods * f64::from(repeated_row.period);
        let row_sequence = &repeated_row.row_sequence;
        let resources = planner.resources();
        let in_limb_vectors = cost::of_iteration(instance, row_sequence, bits + spread, rows, resources);
        let shifted_cost = cost::of_radix_iteration(row_sequence, bits + spread, rows, resources);
        let has_limb_vectors = in_limb_vectors.is_some();
        let cost = in_limb_vectors.unwrap_or(shifted_cost);
        let calm_periods = instance.model.rule.reach().rows.max(1) + 2;
        Self { repeated_row, has_limb_vectors, calm_periods, spread: spread as u64, periods, cost, shifted_cost }
    }

    pub fn start<'a>(&'a self, planner: &Planner, context: Context<'a>) -> Result<RowIteration<'a>> {
        let RepeatedRow { row_sequence, period } = &self.repeated_row;
        let iteration = match self.has_limb_vectors {
            true => PowerIteration::in_limb_vectors(row_sequence, *period, planner.isa, context)?,
            false => PowerIteration::in_radix(row_sequence, *period, BigUint::ZERO, planner.isa, context)?,
        };
        Ok(RowIteration { plan: self, iteration, shift: BigUint::ZERO, periods_taken: 0.0, gained_bits: 0.0 })
    }
}

impl<'a> RowIteration<'a> {
    /// Starts again with about λ, the growth, added to every eigenvalue. Later calls do nothing.
    ///
    /// Heavy pieces form a pattern that repeats every few rows, so another eigenvalue, such as one near −λ, has almost
    /// the modulus of λ. After the shift its modulus is far smaller.
    pub fn shift(&mut self, planner: &Planner, context: Context<'a>) -> Result<()> {
        if self.shift.is_zero() {
            let RepeatedRow { row_sequence, period } = &self.plan.repeated_row;
            let bits_per_row = self.gained_bits / self.periods_taken / f64::from(*period);
            self.shift = BigUint::one() << bits_per_row.round() as u64;
            self.iteration = PowerIteration::in_radix(row_sequence, *period, self.shift.clone(), planner.isa, context)?;
        }
        Ok(())
    }

    /// Takes rows until the empty state's growth has settled to about this many bits, and returns a bracket. The result
    /// is `None` if that has not happened when `most_periods` have been taken in all.
    pub fn bracket(&mut self, bits: u64, most_periods: f64, context: Context) -> Result<Option<Interval>> {
        const GUARD_BITS: u64 = 16;
        let as_interval = |(above, below): Ratio| (!below.is_zero()).then(|| Interval::ratio(above, below, bits));
        let mut last = BigUint::ZERO;
        let mut calm_periods = 0;
        while self.periods_taken < most_periods {
            let growth = as_interval(self.iteration.step(bits + self.plan.spread + GUARD_BITS)?);
            let growth = growth.map(|growth| growth.low).unwrap_or_default();
            let change = (&growth).max(&last) - (&growth).min(&last);
            calm_periods = if change.bits() + bits <= growth.bits() + 1 { calm_periods + 1 } else { 0 };
            self.gained_bits += if growth.is_zero() { 0.0 } else { log2(&growth) - bits as f64 };
            last = growth;
            self.periods_taken += 1.0;
            context.share(1.0 / self.plan.periods).done()?;
            if calm_periods >= self.plan.calm_periods
                && let [Some(least), Some(greatest)] = self.iteration.bracket()?.map(as_interval)
            {
                let shifted = Interval { high: greatest.high, ..least }.root(self.plan.repeated_row.period);
                return Ok(Some(shifted.sub(&Interval::ratio(self.shift.clone(), 1u32, bits))));
            }
        }
        Ok(None)
    }
}
