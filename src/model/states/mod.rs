//! The states of the transfer matrix: those that occur, as decision diagrams. `docs/sweep.md` has a worked case.

mod diagram;
pub(crate) mod estimate;
mod product;
mod ranks;
mod reachable;
mod strip;
mod symmetry;
mod ways;

pub(crate) use diagram::{Diagram, Node, State};
pub(crate) use product::{Product, ProductEdge};
pub(crate) use ranks::Ranks;
pub(crate) use reachable::{BoardRow, Outline, ReachableStates, Times, is_plain_strip, with_sets};
pub(crate) use strip::{DirectedRow, Strip};
pub(crate) use symmetry::Orbit;
