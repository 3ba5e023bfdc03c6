//! A user's own numbers: a b-file, a table, a list of values, or what `count` printed.

mod columns;
mod fields;
mod held;
mod reader;
mod row;

pub(super) use held::{Held, HeldRow, Key};
pub(super) use reader::read;
