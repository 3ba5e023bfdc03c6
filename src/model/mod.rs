//! A problem as the methods see it. Its rule compiles to one row automaton, and the stored matrix and the
//! sweep's programs are both derived from that.

mod automaton;
mod bounds;
mod compile;
mod endless;
mod facts;
mod gap;
mod instance;
mod kings;
mod numbering;
mod packed_kings;
mod patches;
mod piece;
pub(crate) mod segments;
pub(crate) mod states;
mod weights;

pub(crate) use automaton::{Automaton, AutomatonState, Direction, Ending, Square, Symbol, Transition, Weighing};
pub(crate) use compile::Coverage;
pub(crate) use endless::{BoardSeries, EndlessRows};
pub(crate) use facts::{Evident, Facts, General, Packing, PlainPower, StripGrowth};
pub(crate) use instance::{CoefficientWindow, Instance, Selection, Side};
pub(crate) use kings::Kings;
pub(crate) use numbering::Numbering;
pub(crate) use piece::Model;
pub(crate) use segments::{Holes, Segment};
pub(crate) use weights::{Weights, log2, product_bits, unscale};
