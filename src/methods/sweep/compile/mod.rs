//! Compiles one row of the transfer matrix into small straight-line programs.

mod classes;
mod recording;
pub(super) mod step;
mod trace;
pub(super) mod transition_weight;
