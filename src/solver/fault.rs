//! A planted fault, for the tests that verification must catch one.

use std::cell::Cell;

use crate::model::Tally;
use crate::problem::Method;

thread_local! {
    /// On this thread, this method's last count is one too large.
    pub static PLANTED: Cell<Option<Method>> = const { Cell::new(None) };
}

pub(super) fn apply(method: Option<Method>, mut tally: Tally) -> Tally {
    if method.is_some() && method == PLANTED.get() {
        *tally.counts.last_mut().unwrap() += 1u32;
    }
    tally
}
