//! What is true of domino tilings alone: they can be counted in time polynomial in the width.
//!
//! Without holes the count is a product over the width's [`modes`], which is the determinant of a
//! power of the reduced matrix. [`Algebraic`] takes it with the modes as roots of a polynomial, and
//! [`ByPrimes`] with the modes as residues. With holes it is a minor of the [`LatticePaths`]' vectors,
//! or [`Kasteleyn`]'s determinant.

mod algebraic;
mod bound;
mod by_primes;
pub(crate) mod enclosing;
mod facts;
pub(crate) mod growth;
mod halving;
mod kasteleyn;
mod ladder;
pub(crate) mod modes;
mod norm;
mod paths;
mod region;
mod terms;
mod weights;

pub(crate) use algebraic::Algebraic;
pub(crate) use by_primes::ByPrimes;
pub(crate) use facts::{Dominoes, is_tiling};
pub(crate) use kasteleyn::Kasteleyn;
pub(crate) use paths::LatticePaths;
pub(crate) use region::{Domino, Region, Sampler};
pub(crate) use terms::ModeTerms;

use std::iter::{once, once_with};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::modular::{self, ModularJob};
use super::{InAnyBase, Job, NoOffer, Offer, PLANNED_HOLE};
use crate::model::{CoefficientWindow, Instance};
use crate::problem::{Engine, Engines, Result, size};
use crate::runtime::{Cache, Context, Cost, Isa, Resources};

/// The modes of a wider board would not fit in any memory.
const MAX_WIDTH: u64 = 1 << 32;

/// The primes below 2^31 are enough for a count of this many bits.
const MOST_BITS: f64 = 1e9;

/// Whether the instance is one of full domino tilings, but not with holes on a torus with two odd sides.
pub(crate) fn applies(instance: &Instance) -> bool {
    let can_cross = LatticePaths::can_cross(&instance.width) || LatticePaths::can_cross(&instance.height);
    is_tiling(instance) && (instance.holes.is_empty() || can_cross)
}

/// The instance's width, unless it is out of reach.
pub(crate) fn width(instance: &Instance) -> Option<u64> {
    instance.width.length.to_u64().filter(|&width| width <= MAX_WIDTH)
}

pub(super) fn offer(instance: &Instance, resources: Resources, cache: &Cache) -> Offer {
    // No engine takes holes on rows that are rings of odd length. Such a cylinder is also offered with its rows and
    // columns exchanged, and is counted that way.
    let is_odd_cylinder = !LatticePaths::can_cross(&instance.width) && !instance.height.wrapped;
    if !applies(instance) || is_odd_cylinder && !instance.holes.is_empty() {
        return Err(NoOffer::Only("full domino tilings, but not with holes on a torus with two odd sides"));
    }
    let width = width(instance).ok_or(NoOffer::OutOfReach)?;
    let listing = Cost::from(size(&instance.holes.count()) * PLANNED_HOLE);
    if instance.holes.repeat_often() && resources.incumbent_seconds < listing.seconds() {
        return Err(NoOffer::Beyond(listing));
    }
    let job = |engine: DeterminantEngine, resources: Resources| -> Offer {
        resources.require(engine.name())?;
        let cost = engine.cost(resources.threads);
        Ok(Box::new(Determinant { cost, engine, instance: instance.clone(), isa: resources.isa }))
    };
    if instance.holes.is_empty() {
        resources.best_in_turn(engines_without_holes(instance, width, resources, cache), job, |job| job.cost())
    } else {
        resources.best_in_turn(engines_with_holes(instance, resources), job, |job| job.cost())
    }
}

fn engines_without_holes(
    instance: &Instance,
    width: u64,
    resources: Resources,
    cache: &Cache,
) -> Vec<DeterminantEngine> {
    let algebraic = |instance: &Instance| Algebraic::new(instance, width, resources, cache.clone());
    let mut engines = Vec::new();
    if instance.modulus.is_some() {
        engines.push(DeterminantEngine::Modular(algebraic(instance)));
    }
    // A huge modulus can make the exact count the cheaper way.
    if instance.modulus.is_none() || instance.height.length.bits() <= 32 {
        engines.push(DeterminantEngine::Exact(algebraic(&instance.with_modulus(None))));
        engines.extend(ByPrimes::new(instance, resources).map(DeterminantEngine::ByPrimes));
    }
    // The paths never beat the modes, so they are only planned as a check on those.
    if !resources.engines.contains(Engine::ModesInModulus) {
        engines.extend(by_paths_in_the_modulus(instance, resources));
    }
    engines
}

/// Each engine is only made when it is asked for, so the one that is most often the quickest comes first.
fn engines_with_holes(instance: &Instance, resources: Resources) -> impl Iterator<Item = DeterminantEngine> {
    let by_paths = move |instance: Instance| {
        let in_the_modulus = by_paths_in_the_modulus(&instance, resources);
        let by_primes =
            once_with(move || LatticePaths::exact(&instance, resources).map(DeterminantEngine::PathsByPrimes));
        once(in_the_modulus).chain(by_primes)
    };
    let kasteleyn = once_with(move || Kasteleyn::new(instance, resources).map(DeterminantEngine::Kasteleyn));
    // The holes may lie in fewer rows the other way, or the ring be odd. A cylinder is offered both ways already.
    let turned = once_with(|| (instance.width.wrapped == instance.height.wrapped).then(|| instance.transposed()));
    by_paths(instance.clone()).chain(kasteleyn).chain(turned.flatten().flat_map(by_paths)).flatten()
}

fn by_paths_in_the_modulus(instance: &Instance, resources: Resources) -> Option<DeterminantEngine> {
    let modulus = instance.modulus.as_ref()?;
    let job = LatticePaths::new(instance, resources).filter(|job| job.works_modulo(modulus))?;
    Some(DeterminantEngine::PathsInModulus(job, modulus.clone()))
}

struct Determinant {
    instance: Instance,
    engine: DeterminantEngine,
    cost: Cost,
    isa: Isa,
}

enum DeterminantEngine {
    Modular(Algebraic),
    Exact(Algebraic),
    ByPrimes(ByPrimes),
    Kasteleyn(Kasteleyn),
    PathsInModulus(LatticePaths, BigUint),
    PathsByPrimes(LatticePaths),
}

impl DeterminantEngine {
    fn name(&self) -> Engine {
        match self {
            Self::Modular(_) => Engine::ModesInModulus,
            Self::Exact(_) => Engine::ModesExactly,
            Self::ByPrimes(_) => Engine::ModesByPrimes,
            Self::Kasteleyn(_) => Engine::Kasteleyn,
            Self::PathsInModulus(..) => Engine::PathsInModulus,
            Self::PathsByPrimes(_) => Engine::PathsByPrimes,
        }
    }

    fn cost(&self, threads: usize) -> Cost {
        match self {
            Self::Modular(job) | Self::Exact(job) => job.cost(threads),
            Self::ByPrimes(job) => modular::cost(job, threads),
            Self::Kasteleyn(job) => modular::cost(job, threads),
            Self::PathsInModulus(job, modulus) => job.cost_modulo(modulus),
            Self::PathsByPrimes(job) => modular::cost(job, threads),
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
        const PATHS: &str = "follow particles that never pass one another, by powers of a matrix with a row for each \
            cell across the board, and end with a determinant";
        const BY_PRIMES: &str = "modulo primes whose remainders give the exact count";
        match self.engine {
            DeterminantEngine::Modular(_) | DeterminantEngine::Exact(_) => MODES.into(),
            DeterminantEngine::ByPrimes(_) => {
                format!("{MODES}; take it modulo many primes, whose remainders give the exact count")
            }
            DeterminantEngine::Kasteleyn(_) => format!("{SIGNED_TABLE}, {BY_PRIMES}"),
            DeterminantEngine::PathsInModulus(..) => PATHS.into(),
            DeterminantEngine::PathsByPrimes(_) => format!("{PATHS}, {BY_PRIMES}"),
        }
    }

    fn states(&self) -> Option<f64> {
        Some(match &self.engine {
            DeterminantEngine::Kasteleyn(_) => size(&self.instance.free_cells()) / 2.0,
            DeterminantEngine::PathsInModulus(job, _) | DeterminantEngine::PathsByPrimes(job) => job.width() as f64,
            DeterminantEngine::Modular(_) | DeterminantEngine::Exact(_) | DeterminantEngine::ByPrimes(_) => {
                (self.instance.width.size() / 2.0).floor()
            }
        })
    }

    fn engines(&self) -> Engines {
        self.engine.name().into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let by_primes = |job: &dyn ModularJob| modular::run(job, self.isa, context).map(|mut all| all.swap_remove(0));
        let window = match &self.engine {
            DeterminantEngine::Modular(job) => CoefficientWindow::total(job.residue(context)?),
            DeterminantEngine::Exact(job) => job.in_binary(context)?,
            DeterminantEngine::ByPrimes(job) => by_primes(job)?,
            DeterminantEngine::Kasteleyn(job) => by_primes(job)?,
            DeterminantEngine::PathsInModulus(job, modulus) => {
                CoefficientWindow::total(job.count_modulo(modulus, context)?)
            }
            DeterminantEngine::PathsByPrimes(job) => by_primes(job)?,
        };
        Ok(window.reduced(self.instance.modulus.as_ref()))
    }

    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        match &self.engine {
            DeterminantEngine::Exact(job) if self.instance.modulus.is_none() => Some(job),
            _ => None,
        }
    }
}
