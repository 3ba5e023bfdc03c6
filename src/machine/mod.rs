//! The machine that a count runs on: its memory, its threads and its speed.

pub(crate) mod address_space;
pub(crate) mod memory;
pub(crate) mod rates;
pub(crate) mod speed;
pub(crate) mod threads;
