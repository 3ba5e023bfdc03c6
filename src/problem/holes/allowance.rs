//! The limit on listing holes, so that a short range such as `1..1e18` cannot take all time and memory.

use num_bigint::BigUint;

use super::{MOST_PERIOD, period_too_long, refusal_of_pattern};
use crate::problem::Result;

/// The work that a layout may still do, in holes that it lists or looks at.
pub(super) struct Allowance(f64);

impl Allowance {
    pub const FULL: f64 = 2e6;

    pub fn full() -> Self {
        Self(Self::FULL)
    }

    /// A hole in a row with a very long number counts for several.
    pub fn per_cell(row: &BigUint) -> f64 {
        const BITS_OF_ONE_HOLE: u64 = 1024;
        (1 + row.bits() / BITS_OF_ONE_HOLE) as f64
    }

    /// Holes without a short period lie in rows of their own, each of which costs a method a jump. So fewer are allowed.
    pub fn spend_on_a_list(&mut self, holes: f64, has_short_period: bool) -> Result<()> {
        if !has_short_period && holes > MOST_PERIOD as f64 {
            return Err(period_too_long());
        }
        self.spend(holes)
    }

    pub fn spend(&mut self, holes: f64) -> Result<()> {
        self.0 -= holes;
        if self.0 >= 0.0 {
            return Ok(());
        }
        Err(refusal_of_pattern(format!("has over {} cells that do not repeat", Self::FULL)))
    }
}
