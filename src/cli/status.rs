//! The exit status.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Done = 0,
    Disagreement = 1,
    BadInput = 2,
    TooMuch = 3,
}

impl Status {
    pub fn of_check(agrees: bool) -> Self {
        if agrees { Self::Done } else { Self::Disagreement }
    }
}
