//! `determinant`: the offer of `dimers/`, for full domino tilings.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::cache::Key;
use super::{Cache, Cost, Job, Offer, Resources, Unfit, best_offer};
use crate::context::Context;
use crate::dimers::modes::Modes;
use crate::dimers::{self, Algebraic, ByPrimes, Kasteleyn, Particles, Polynomials};
use crate::error::Result;
use crate::kernel::Isa;
use crate::model::{Tally, Task, size};
use crate::modular::{self, Modular};

pub(super) fn offer(task: &Task, resources: Resources, cache: &Cache) -> Offer {
    if !dimers::applies(task) {
        return Err(Unfit::Only("full domino tilings, but not with holes on a torus with two odd sides"));
    }
    let width = dimers::width(task).ok_or(Unfit::OutOfReach)?;
    let mut ways = Vec::new();
    if task.holes.is_empty() {
        if task.modulus.is_some() {
            ways.push(Way::Modular(Algebraic::new(task, width, cache.clone())));
        }
        // A huge modulus can make the exact count the cheaper way.
        if task.modulus.is_none() || task.height.length.bits() <= 32 {
            ways.push(Way::Exact(Algebraic::new(&task.with_modulus(None), width, cache.clone())));
            ways.extend(ByPrimes::new(task, resources).map(Way::ByPrimes));
        }
    } else {
        ways.extend(Kasteleyn::new(task, resources).map(Way::Kasteleyn));
        // The holes may lie in fewer rows the other way, or the ring be odd. A cylinder is offered both ways already.
        let turned = (task.width.wrapped == task.height.wrapped).then(|| task.transposed());
        for task in std::iter::once(task).chain(&turned) {
            if let Some(modulus) = &task.modulus {
                ways.extend(
                    Particles::new(task, resources)
                        .filter(|job| job.works_modulo(modulus))
                        .map(|job| Way::ParticlesModulo(job, modulus.clone())),
                );
            }
            ways.extend(Particles::exact(task, resources).map(Way::ParticlesByPrimes));
        }
    }
    let job = |way: Way| -> Offer {
        Ok(Box::new(Determinant { cost: way.cost(resources.threads), way, task: task.clone(), isa: resources.isa }))
    };
    best_offer(ways.into_iter().map(job), resources)
}

struct Determinant {
    task: Task,
    way: Way,
    cost: Cost,
    isa: Isa,
}

enum Way {
    Modular(Algebraic),
    Exact(Algebraic),
    ByPrimes(ByPrimes),
    Kasteleyn(Kasteleyn),
    ParticlesModulo(Particles, BigUint),
    ParticlesByPrimes(Particles),
}

impl Way {
    fn cost(&self, threads: usize) -> Cost {
        match self {
            Self::Modular(job) | Self::Exact(job) => job.cost(threads),
            Self::ByPrimes(job) => modular::cost(job, threads),
            Self::Kasteleyn(job) => modular::cost(job, threads),
            Self::ParticlesModulo(job, modulus) => job.cost_modulo(modulus),
            Self::ParticlesByPrimes(job) => modular::cost(job, threads),
        }
    }
}

impl Job for Determinant {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        const MODES: &str =
            "use that a domino matrix reduces to one of half the width, whose power's determinant is the count";
        const SIGNED_TABLE: &str = "take the determinant of Kasteleyn's signed table of neighbouring cells";
        const PARTICLES: &str = "follow particles that never pass one another, by powers of a matrix with a row for each \
            cell across the board, and end with a determinant";
        const BY_PRIMES: &str = "modulo primes whose remainders give the exact count";
        match self.way {
            Way::Modular(_) | Way::Exact(_) => MODES.into(),
            Way::ByPrimes(_) => format!("{MODES}; take it modulo many primes, whose remainders give the exact count"),
            Way::Kasteleyn(_) => format!("{SIGNED_TABLE}, {BY_PRIMES}"),
            Way::ParticlesModulo(..) => PARTICLES.into(),
            Way::ParticlesByPrimes(_) => format!("{PARTICLES}, {BY_PRIMES}"),
        }
    }

    fn states(&self) -> Option<f64> {
        Some(match &self.way {
            Way::Kasteleyn(_) => size(&self.task.free_cells()) / 2.0,
            Way::ParticlesModulo(job, _) | Way::ParticlesByPrimes(job) => job.width() as f64,
            Way::Modular(_) | Way::Exact(_) | Way::ByPrimes(_) => (self.task.width.size() / 2.0).floor(),
        })
    }

    fn passes_through_exact(&self) -> bool {
        !matches!(self.way, Way::Modular(_) | Way::ParticlesModulo(..))
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let by_primes =
            |job: &dyn Modular| modular::run(job, self.isa, context).map(|mut all| all.swap_remove(0).into_tally());
        let tally = match &self.way {
            Way::Modular(job) | Way::Exact(job) => Tally::total(job.count(context)?),
            Way::ByPrimes(job) => by_primes(job)?,
            Way::Kasteleyn(job) => by_primes(job)?,
            Way::ParticlesModulo(job, modulus) => Tally::total(job.count_modulo(modulus, context)?),
            Way::ParticlesByPrimes(job) => by_primes(job)?,
        };
        Ok(tally.reduced(self.task.modulus.as_ref()))
    }
}

impl Polynomials for Cache {
    fn get_or_compute(
        &self,
        modes: Modes,
        length: u64,
        modulus: Option<&BigUint>,
        compute: &dyn Fn() -> Result<Vec<BigInt>>,
    ) -> Result<Arc<[BigInt]>> {
        self.get_or(Key::ModePolynomial { modes, length, modulus: modulus.cloned() }, compute)
    }
}
