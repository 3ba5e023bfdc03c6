//! Online judges: their formats, their inputs, and checking a program's output.

mod checking;
mod formats;
mod reading;

pub(super) use checking::Answers;
pub(super) use formats::{Case, JUDGES, Judge};
pub(super) use reading::Cases;
