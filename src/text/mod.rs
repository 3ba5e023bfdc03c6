//! Drawn boards in, and matrices and pictures out.

pub(crate) mod drawing;
#[cfg(feature = "cli")]
pub(crate) mod limits;
pub(crate) mod matrix;
pub(crate) mod pictures;
