//! A close bound on the domino tilings of a board without holes, from their product formula.
//!
//! The tilings are a product over the ⌊L/2⌋ modes z = 4 c² of a side of length L, where each c is a
//! cosine or a sine. `modes.rs` has the formula.

use std::f64::consts::{LN_2, PI};

use num_traits::ToPrimitive;

use crate::model::Side;

/// The modes of a longer side are bounded by an integral, and not one by one.
const LONGEST_SUMMED_SIDE: u32 = 256;

/// An upper bound on log2 of the tilings.
///
/// A mode z of one side contributes at most (L + 4)·α^L for the other side's length L, where
/// α = √(z/4) + √(1 + z/4). The torus has three terms, and two kinds of mode.
pub(super) fn bits(width: &Side, height: &Side) -> f64 {
    let (narrow, long) = if width.length <= height.length { (width, height) } else { (height, width) };
    let Some(length) = narrow.length.to_u32().filter(|&length| length <= LONGEST_SUMMED_SIDE) else {
        // A path's sum of log2 α is below the integral, Catalan / (π ln 2) a cell, since the terms
        // fall. A ring's rise and then fall, so theirs may pass it by two terms.
        let growth = 0.420_634 * (narrow.size() + 1.0) + if narrow.wrapped { 2.6 } else { 0.0 };
        return growth * long.size() + narrow.size() / 2.0 * (long.length.bits() + 2) as f64 + 2.0;
    };
    if length < 2 {
        return 1.0;
    }
    let per_row = |c: &dyn Fn(f64) -> f64| (0..length / 2).map(|j| c(j.into()).abs().asinh()).sum::<f64>() / LN_2;
    let path = |j: f64| (PI * (j + 1.0) / f64::from(length + 1)).cos();
    let antiperiodic = |j: f64| (PI * (2.0 * j + 1.0) / f64::from(length)).sin();
    let periodic = |j: f64| (PI * 2.0 * j / f64::from(length)).sin();
    let mut growth = if narrow.wrapped { per_row(&antiperiodic) } else { per_row(&path) };
    if narrow.wrapped && long.wrapped && !narrow.is_odd() {
        growth = growth.max(per_row(&periodic));
    }
    growth * long.size() + f64::from(length / 2) * (long.length.bits() + 2) as f64 + 2.0
}
