//! A command that is asked for one width of a strip, or for a range of them.

use num_bigint::BigUint;

use crate::cli::console::Console;
use crate::cli::notation::Extent;
use crate::problem::{Error, Result};
use crate::runtime::Cost;

/// The cost of all widths, estimated from some of them. Bad input fails here, before anything is printed.
pub(super) fn total_cost(widths: &Extent, cost: impl Fn(&BigUint) -> Result<Cost>) -> Result<Cost> {
    const SAMPLED_PAIRS: u32 = 16;
    let mut samples = [(widths.span.first.clone(), 0.0)].into_iter().chain(widths.span.samples(SAMPLED_PAIRS));
    samples.try_fold(Cost::default(), |total, (width, times)| Ok(total.then(cost(&width)?.times(times))))
}

/// Answers for each width in turn. [`total_cost`] must have accepted the input, so a width that is still invalid is one
/// that has no answer, and a range goes on without it.
pub(super) fn each(widths: &Extent, console: &Console, mut answer: impl FnMut(&BigUint) -> Result<()>) -> Result<()> {
    for width in widths.span.iter() {
        match answer(&width) {
            Err(Error::Invalid(cause)) if widths.is_range => console.remark(format!("note: {cause}")),
            answered => answered?,
        }
    }
    Ok(())
}
