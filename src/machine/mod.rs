//! The machine that a count runs on: its memory, its threads and its speed.

pub(crate) mod memory;
pub(crate) mod rates;
