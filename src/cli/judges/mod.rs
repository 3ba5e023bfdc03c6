//! Online judges: their formats, their inputs, and testing a person's program.

mod checking;
mod formats;
mod inputs;
mod reading;
mod search;

pub(super) use checking::Answers;
pub(super) use formats::{Case, JUDGES, Judge};
pub(super) use reading::Cases;
pub(super) use search::{Finding, search};
