//! The arrangements themselves: a `list`, exact `sample`s, and the `probabilities` of each placement.
//! `docs/arrangements.md` explains how.
//!
//! | file | holds |
//! |---|---|
//! | `shown`, `board` | The problem whose arrangements are wanted, and its cells and placements. |
//! | `ranked_rows` | The board's rows, with their states numbered. |
//! | `table`, `table_operator`, `backward_tables` | For each state of a row, the ways to finish the board from it. |
//! | `trellis` | The ways through one row from one state. |
//! | `marginals` | The ways to arrive at a placement times the ways to finish, which give its probability. |

mod backward_tables;
mod board;
mod descent;
mod limbs;
mod list;
mod marginals;
mod probabilities;
mod ranked_rows;
mod rejection;
#[cfg(feature = "python")]
mod restore;
mod sample;
mod scale;
mod shown;
mod table_operator;
mod table_plan;
mod table_sampler;
mod trellis;
mod ways_table;

pub use board::Arrangement;
pub(crate) use board::{Cell, CellGrid, Placement};
pub use list::Arrangements;
pub use probabilities::{Probabilities, Probability};
#[cfg(feature = "python")]
pub(crate) use restore::PlacementNumbers;
pub(crate) use sample::SampleRequest;
