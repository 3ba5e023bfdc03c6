//! Online judges: their formats, their inputs, and testing a person's program.

mod checking;
#[cfg(unix)]
mod descendants;
mod formats;
mod inputs;
mod program;
mod reading;
mod search;

pub(super) use checking::Answers;
pub(super) use formats::{Case, JUDGES, Judge};
pub(super) use program::Program;
pub(super) use reading::Cases;
pub(super) use search::{Finding, search};
