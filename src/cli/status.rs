//! The exit status.

use std::io::ErrorKind;

use crate::problem::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Done = 0,
    Disagreement = 1,
    BadInput = 2,
    TooMuch = 3,
}

impl Status {
    /// Of two statuses, the one that a script most needs to hear: a disagreement, then bad input, then a refusal.
    pub fn or_worse(self, other: Self) -> Self {
        let worst_first = [Self::Disagreement, Self::BadInput, Self::TooMuch];
        worst_first.into_iter().find(|status| [self, other].contains(status)).unwrap_or(Self::Done)
    }

    pub fn of_check(agrees: bool) -> Self {
        if agrees { Self::Done } else { Self::Disagreement }
    }

    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Disagreement(_) => Self::Disagreement,
            Error::Limit(_) => Self::TooMuch,
            Error::Invalid(_) | Error::Io { .. } | Error::Cancelled => Self::BadInput,
        }
    }

    /// The status of a command that found this verdict, and whose work and printing then had this `ending`.
    /// A verdict that has been found stands, even if the reader of the output has gone away.
    pub fn despite_closed_pipe(self, ending: Result<()>) -> Result<Self> {
        match ending {
            // The console cancels the work when it cannot write. Its last flush reports any cause but a closed pipe.
            Err(error) if !is_closed_pipe(&error) && !matches!(error, Error::Cancelled) => Err(error),
            _ => Ok(self),
        }
    }
}

pub(super) fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe)
}
