//! Faults that a test can plant inside a method, to show that verification catches them.

use std::cell::Cell;

use crate::problem::Method;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultSite {
    /// One of the terms that a recurrence is found from.
    OneTerm,
    /// All of them alike, so that they still obey the recurrence.
    EveryTerm,
    /// A coefficient of the recurrence, once it has been found.
    Coefficient,
    /// The exponent of a power of x by repeated squaring.
    Jump,
    /// The rows of a board.
    Segments,
    /// The last count of this method's answer.
    Answer(Method),
}

thread_local! {
    pub(crate) static PLANTED_SITE: Cell<Option<FaultSite>> = const { Cell::new(None) };
}

impl FaultSite {
    /// Whether it is planted on this thread.
    pub fn is_planted(self) -> bool {
        PLANTED_SITE.get() == Some(self)
    }
}
