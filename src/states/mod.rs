//! The states of the transfer matrix: which cuts occur, as decision diagrams. `docs/sweep.md` has a worked case.

mod budget;
pub(crate) mod census;
mod diagram;
mod product;
mod route;
mod strip;
mod symmetry;
mod ways;

pub(crate) use budget::{Budget, TooLarge};
pub(crate) use diagram::{Cut, Diagram, Node, Numbering};
pub(crate) use product::{Edge, Product};
pub(crate) use route::{Leg, Route};
pub(crate) use strip::{Row, Strip};
pub(crate) use symmetry::Orbit;
