//! `determinant`: full domino tilings in time polynomial in the width.
//!
//! Without holes the count is a product over the width's modes (see `model::spectrum`), which is
//! the determinant of a power of the reduced matrix. `algebraic` takes it with the modes as roots
//! of a polynomial, and `by_primes` with the modes as residues. With holes it is `kasteleyn`'s.

mod algebraic;
pub(crate) mod by_primes;
pub(crate) mod kasteleyn;

use num_traits::ToPrimitive;

use super::{Cache, Job, Offer, Resources, Unfit, best_offer};
use crate::model::{Puzzle, Task};

/// The modes of a wider board would not fit in any memory.
const MAX_WIDTH: u64 = 1 << 32;

pub(super) fn offer(task: &Task, resources: Resources, cache: &Cache) -> Offer {
    let wraps = task.width.wrapped || task.height.wrapped;
    if task.puzzle != Puzzle::Tilings || wraps && !task.holes.is_empty() {
        return Err(Unfit::Only("full domino tilings, with holes only on an open board"));
    }
    let width = task.width.length.to_u64().filter(|&width| width <= MAX_WIDTH).ok_or(Unfit::OutOfReach)?;
    if !task.holes.is_empty() {
        return Ok(Box::new(kasteleyn::Kasteleyn::new(task, resources).ok_or(Unfit::OutOfReach)?));
    }
    let algebraic =
        |modular| -> Box<dyn Job> { Box::new(algebraic::Algebraic::new(task, width, modular, resources, cache)) };
    let mut jobs = Vec::from_iter(task.modulus.is_some().then(|| algebraic(true)));
    // A modulus with no inverses can make the exact count the cheaper way.
    if task.modulus.is_none() || task.height.length.bits() <= 32 {
        jobs.push(algebraic(false));
        jobs.extend(by_primes::ByPrimes::new(task, resources).map(|job| Box::new(job) as Box<dyn Job>));
    }
    best_offer(jobs.into_iter().map(Ok), resources)
}

const DESCRIPTION: &str =
    "use that a domino matrix reduces to one of half the width, whose power's determinant is the count";
