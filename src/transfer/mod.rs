//! The stored transfer matrix, on nalgebra, and its powers over any semiring.

mod graded;
mod leading;
mod power;
mod weights;

pub(crate) use graded::{Basis, Fold};
pub(crate) use leading::LeadingTerms;
pub(crate) use power::{product, squaring_cutoff, times_power};
pub(crate) use weights::RowWeights;
