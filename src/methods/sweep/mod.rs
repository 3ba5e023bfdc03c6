//! `sweep`: multiply a vector by the transfer matrix once for each row, without storing the matrix.
//!
//! With S states, a board of W×H takes time S·W·H and memory S, for each word of its numbers. This file chooses the
//! states, the walk and the kind of number that a vector holds.

mod coefficient_bounds;
mod compile;
pub(crate) mod cost;
pub(crate) mod enclosing;
mod engine;
mod layout;
mod operator;
mod residues;
mod row_sequence;
mod schedule;
mod state_sets;
#[cfg(test)]
mod tests;
mod variant;
mod vectors;
mod walk;
mod weights;

pub(crate) use operator::RowOperator;
pub(crate) use residues::SweepResidues;
pub(crate) use row_sequence::{Heights, RowSequence};
pub(crate) use schedule::{CompiledSchedule, Walk};
use variant::Variant;
pub(crate) use vectors::floats::FloatRow;
pub(crate) use vectors::iteration::{PowerIteration, ROWS_PER_BIT};
pub(crate) use vectors::lanes::{EntryType, Lanes};
pub(crate) use vectors::limb_vectors::usable_digit_bits;
pub(crate) use vectors::long_vectors::Ratio;
use vectors::{degrees, limb_vectors};

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;

use super::modular::{self, ModularJob, Supply};
use super::{Job, NoOffer, Offer};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::problem::{Engine, Engines, Result};
use crate::runtime::{Context, Cost, Meter, Resources};

pub(super) fn offer(instance: &Instance, resources: Resources, meter: &Meter) -> Offer {
    let height = instance.height.length.to_u64().ok_or(NoOffer::OutOfReach)?;
    Ok(Box::new(Sweep::new(instance, Heights::only(height), resources, meter)?))
}

/// The row sequence for these heights, in place of the instance's own, on the model's own states and with every row.
pub(crate) fn row_sequence(
    instance: &Instance,
    heights: Heights,
    resources: Resources,
    meter: &Meter,
) -> Result<RowSequence, NoOffer> {
    Variant::Plain.row_sequence(instance, heights, resources, meter)
}

pub(crate) struct Sweep {
    instance: Instance,
    row_sequence: RowSequence,
    arithmetic: Arithmetic,
    resources: Resources,
    cost: Cost,
}

enum Arithmetic {
    LimbVectors(Walk),
    /// Limb vectors for each number of pieces, up to the last of these.
    Degrees(RangeInclusive<usize>),
    Residues(Box<SweepResidues>),
    /// Residues at fewer values of x, which [`coefficient_bounds`] make possible.
    BoundedResidues(Box<SweepResidues>),
}

impl Arithmetic {
    fn engine(&self) -> Engine {
        match self {
            Self::LimbVectors(_) => Engine::SweepInLimbs,
            Self::Degrees(_) => Engine::SweepByDegree,
            Self::Residues(job) if matches!(job.supply(), Supply::Only(_)) => Engine::SweepInModulus,
            Self::Residues(_) | Self::BoundedResidues(_) => Engine::SweepByPrimes,
        }
    }
}

impl Sweep {
    /// One pass for all the heights, in place of the instance's own.
    pub fn new(instance: &Instance, heights: Heights, resources: Resources, meter: &Meter) -> Result<Self, NoOffer> {
        let plan = |variant: Variant, resources| {
            Self::along(instance, variant.row_sequence(instance, heights, resources, meter)?, resources)
        };
        resources.best_in_turn(Variant::all(instance, heights), plan, |sweep| sweep.cost)
    }

    fn along(instance: &Instance, row_sequence: RowSequence, resources: Resources) -> Result<Self, NoOffer> {
        let heights = row_sequence.heights;
        let instance = instance.with_height(heights.last.into());
        let bits = residues::bits_at_any_height(&instance, heights);
        let kept = |counts: f64| Cost::of_memory(heights.count() as f64 * counts * (bits / 4.0 + 64.0));

        let mut options = Vec::new();
        for job in SweepResidues::all(&instance, &row_sequence, bits, resources) {
            let cost = modular::cost(&job, resources.threads);
            options.push(if job.interpolates_by_primes() && coefficient_bounds::pay(&instance, &row_sequence) {
                (Arithmetic::BoundedResidues(Box::new(job)), coefficient_bounds::cost(&instance, cost))
            } else {
                (Arithmetic::Residues(Box::new(job)), cost)
            });
        }
        if let Selection::Coefficients { low, high } = instance.selection
            && degrees::serves(&row_sequence)
        {
            let cost = cost::of_degrees(&instance, &row_sequence, high, resources);
            options.extend(
                cost.map(|cost| (Arithmetic::Degrees(low as usize..=high as usize), cost + kept(high as f64 + 1.0))),
            );
        }
        if instance.selection == Selection::Total && !row_sequence.cyclic {
            let may_meet = row_sequence.shortest_walk() == Walk::Downward && heights.count() == 1;
            for walk in [row_sequence.shortest_walk()].into_iter().chain(may_meet.then_some(Walk::Meeting)) {
                let cost = cost::of_limb_vectors(&instance, &row_sequence, walk, resources);
                options.extend(cost.map(|cost| (Arithmetic::LimbVectors(walk), cost + kept(1.0))));
            }
        }
        let if_none = if options.is_empty() { NoOffer::OutOfReach } else { NoOffer::EXCLUDED };
        options.retain(|(arithmetic, _)| resources.engines.contains(arithmetic.engine()));
        let (arithmetic, cost) = resources.best(options, |option| option.1).ok_or(if_none)?;
        Ok(Self { instance, row_sequence, arithmetic, resources, cost })
    }

    /// The answer for each height.
    pub fn windows(&self, context: Context) -> Result<Vec<CoefficientWindow>> {
        let isa = self.resources.isa;
        let windows = match &self.arithmetic {
            Arithmetic::LimbVectors(walk) => limb_vectors::counts(&self.row_sequence, *walk, isa, context)?
                .into_iter()
                .map(CoefficientWindow::total)
                .collect(),
            Arithmetic::Degrees(wanted) => {
                let by_height = degrees::counts(&self.row_sequence, *wanted.end(), isa, context)?.into_iter();
                by_height
                    .map(|mut counts| {
                        CoefficientWindow::starting_at(
                            *wanted.start(),
                            counts.drain(*wanted.start()..).map(Into::into).collect(),
                        )
                    })
                    .collect()
            }
            Arithmetic::Residues(job) => modular::run(&**job, isa, context)?,
            Arithmetic::BoundedResidues(job) => {
                let seconds = self.cost.seconds();
                match coefficient_bounds::find(&self.instance, seconds, self.resources, context.untracked())? {
                    Some(bounds) => vec![job.bounded_window(&bounds, context)?],
                    None => modular::run(&**job, isa, context)?,
                }
            }
        };
        Ok(windows
            .into_iter()
            .map(|window: CoefficientWindow| window.reduced(self.instance.modulus.as_ref()))
            .collect())
    }
}

impl Job for Sweep {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        let (walk, arithmetic) = match &self.arithmetic {
            Arithmetic::LimbVectors(walk) => (*walk, "exactly, with one array for each digit in a large base".into()),
            Arithmetic::Degrees(_) => {
                return "carry exact counts from row to row, one for each possible row and number of pieces so far"
                    .into();
            }
            Arithmetic::Residues(job) | Arithmetic::BoundedResidues(job) => (
                self.row_sequence.shortest_walk(),
                match job.supply() {
                    Supply::Only(_) => "modulo the modulus".into(),
                    Supply::Primes { bits, .. } => {
                        format!("modulo several {bits}-bit primes, whose remainders give the exact count")
                    }
                },
            ),
        };
        let extent = match walk {
            Walk::Downward => "down the whole board",
            Walk::Meeting => "from both ends to the middle of the board",
            Walk::Halved | Walk::Joined => "up to the middle of the board",
        };
        format!("carry one count for each possible row from row to row, {extent}, {arithmetic}")
    }

    fn states(&self) -> Option<f64> {
        Some(self.row_sequence.states())
    }

    fn engines(&self) -> Engines {
        self.arithmetic.engine().into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        Ok(self.windows(context)?.swap_remove(0))
    }
}
