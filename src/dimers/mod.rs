//! What is true of domino tilings alone: they can be counted in time polynomial in the width.
//!
//! Without holes the count is a product over the width's [`modes`], which is the determinant of a
//! power of the reduced matrix. [`Algebraic`] takes it with the modes as roots of a polynomial, and
//! [`ByPrimes`] with the modes as residues. With holes it is a minor of the [`Particles`]' vectors,
//! or [`Kasteleyn`]'s determinant.

mod algebraic;
mod bound;
mod by_primes;
mod facts;
pub(crate) mod growth;
mod kasteleyn;
pub(crate) mod modes;
mod particles;
mod region;
mod terms;
mod weights;

pub(crate) use algebraic::{Algebraic, Polynomials};
pub(crate) use by_primes::ByPrimes;
pub(crate) use facts::{Dominoes, is_tiling};
pub(crate) use kasteleyn::Kasteleyn;
pub(crate) use particles::Particles;
pub(crate) use region::{Domino, Region, Sampler};
pub(crate) use terms::Terms;

use num_traits::ToPrimitive;

use crate::model::Task;

/// The modes of a wider board would not fit in any memory.
const MAX_WIDTH: u64 = 1 << 32;

/// The primes below 2^31 are enough for a count of this many bits.
const MOST_BITS: f64 = 1e9;

/// Whether the task is one of full domino tilings, but not with holes on a torus with two odd sides.
pub(crate) fn applies(task: &Task) -> bool {
    let can_cross = Particles::can_cross(&task.width) || Particles::can_cross(&task.height);
    is_tiling(task) && (task.holes.is_empty() || can_cross)
}

/// The task's width, unless it is out of reach.
pub(crate) fn width(task: &Task) -> Option<u64> {
    task.width.length.to_u64().filter(|&width| width <= MAX_WIDTH)
}
