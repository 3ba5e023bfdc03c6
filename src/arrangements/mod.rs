//! The arrangements themselves: a `list`, exact `sample`s, and the `probabilities` of each placement.
//! `docs/arrangements.md` explains how.
//!
//! All three rest on tables that have one entry for each state between two rows. A *backward table* holds the ways to
//! finish the board from each state, and a *forward table* the ways to reach each state from the top.
//!
//! | file | holds |
//! |---|---|
//! | `shown`, `board` | The problem whose arrangements are wanted, and its cells and placements. |
//! | `ranked_rows`, `scale` | The board's rows with their states numbered, and the weight of each transition. |
//! | `ways_table`, `limbs` | One table, and the arithmetic of its entries. |
//! | `table_operator`, `descent` | Taking a table across one row. |
//! | `table_plan`, `backward_tables` | The cost of a board's backward tables, and the tables themselves. |
//! | `trellis` | The ways through one row from one state. |
//! | `marginals` | Forward times backward tables, which count the arrangements that have each placement. |
//! | `table_sampler`, `rejection` | Two of the samplers. The third, for dominoes, is in `methods/determinant/region/`. |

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
