//! The stored transfer matrix, on nalgebra, and its powers over any semiring.

mod graded;
mod power;

pub(crate) use graded::{Basis, LeadingTerms};
pub(crate) use power::{product, squaring_cutoff, times_power};
