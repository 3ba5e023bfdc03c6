//! The transfer matrix applied row by row in factored form, never stored. `docs/sweep.md` explains it.
//!
//! A `course` says which rows to take, over which `terrain`. Each distinct row is compiled into a `step`, which
//! the `engine` applies to a vector, and a `walk` puts the steps in order. A vector's entries are `planes` of
//! digits, those for each of a few `degrees`, single words in `lanes`, or `floats`.

pub(crate) mod cost;
mod course;
pub(crate) mod degrees;
mod engine;
mod floats;
mod heads;
mod iteration;
mod kinds;
mod lanes;
mod layout;
mod leaps;
pub(crate) mod planes;
mod radix;
mod recording;
mod repeated;
mod roots;
mod rows;
mod step;
mod terrain;
#[cfg(test)]
mod tests;
mod trace;
mod walk;
mod weights;

pub(crate) use course::{Course, Heights};
pub(crate) use floats::FloatRow;
pub(crate) use iteration::{PowerIteration, Ratio};
pub(crate) use lanes::{Entry, Lanes};
pub(crate) use leaps::{Leaps, PrimePower};
pub(crate) use rows::{Band, Rows};
pub(crate) use walk::Walk;
