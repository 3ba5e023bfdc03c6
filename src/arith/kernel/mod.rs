//! Vector loops over slices.
//!
//! The loops are plain Rust over arrays of one cache line, which the compiler vectorises once
//! for each instruction set. Only the transposes and the butterflies name instructions.

mod buffer;
pub(super) mod butterflies;
mod field;
pub(super) mod float_residues;
mod leading_lines;
mod narrow;
mod program;
mod rings;
mod transpose;
mod word;

pub(crate) use buffer::Buffer;
pub(crate) use field::{Field, half_word_dot};
pub(crate) use leading_lines::LeadingLines;
pub(crate) use narrow::NarrowSums;
pub(crate) use program::{
    ABSENT, BlockSource, Duplicate, Op, Program, ProgramData, SliceRun, VectorBlock, copy_to_duplicates,
};
pub(crate) use rings::{DotRing, Floats, Lane, LaneRing, Leading, LineOf, ReducedRing, ResidueLanes, Wrapping};
pub(crate) use word::{LINE_BYTES, Word};
