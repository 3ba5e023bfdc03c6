//! The arrangements themselves: a `list`, exact `sample`s, and the `probabilities` of each placement.
//! `docs/arrangements.md` explains how.
//!
//! A `subject` is a problem on a `board`, and a `track` its rows. The `finishes` are a `table` for each row, which
//! the `crosser` makes of the one below. A `fan` is the ways through a row from one cut, and a `tally` pairs the
//! ways to arrive with those to finish.

mod board;
mod crosser;
mod descent;
mod fan;
mod finishes;
mod limbs;
mod list;
mod probabilities;
mod ranks;
mod sample;
mod scale;
mod subject;
mod table;
mod tables;
mod tally;
mod track;

pub use board::Arrangement;
pub(crate) use board::{Board, Cell, Placement};
pub use list::Arrangements;
pub use probabilities::{Probabilities, Probability};
#[cfg(feature = "cli")]
pub(crate) use sample::Order;
