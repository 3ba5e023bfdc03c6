//! A problem as the methods see it. Its rule compiles to one row automaton, and the stored matrix and the
//! sweep's programs are both derived from that.

mod automaton;
mod bounds;
mod compile;
mod facts;
mod kings;
mod packed_kings;
mod patches;
mod puzzle;
mod task;
mod weights;

pub(crate) use automaton::{Automaton, Direction, Ending, Link, Move, Square, Symbol, Weighing};
pub(crate) use facts::{Evident, Facts, General, Packing, PlainPower, StripGrowth};
pub(crate) use kings::Kings;
pub(crate) use puzzle::{Coverage, Puzzle};
pub(crate) use task::{Grade, Holes, Side, Tally, Task, size};
pub(crate) use weights::{Weights, log2, product_bits};
