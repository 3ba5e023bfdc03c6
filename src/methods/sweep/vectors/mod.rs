//! The kinds of vector that a sweep can carry. All of them are multiplied by the same compiled rows.

pub(crate) mod degrees;
pub(crate) mod floats;
pub(crate) mod in_limb_vectors;
pub(crate) mod iteration;
pub(crate) mod lanes;
mod leading_lines;
pub(crate) mod limb_vectors;
pub(crate) mod long_vectors;
pub(crate) mod radix;
mod roots;
