//! The counts for the most pieces that fit, and for a few fewer, on a board of any height.
//!
//! These counts are the walks of a small graph, which [`unrolled`] builds. So they obey a recurrence, and the graph
//! also shows how fast they grow: often by a few bits for each row, or not at all. That, and not the number of all
//! arrangements, decides what a tall board costs. The graph's size shows only as it is built, so planning builds it.

mod plan;
mod rows;
mod system;
mod unrolled;

pub(crate) use plan::Packings;
pub(crate) use system::{System, Vertex, sum_over};

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::sequence::FarTerm;
use super::{Sequence, proof};
use crate::arith::{Base, Digits, Numeral, Scalars, with_scalars};
use crate::methods::forecast::plan_within;
use crate::methods::{InAnyBase, Job, NoOffer, Offer};
use crate::model::states::estimate::{self, WhichStates};
use crate::model::{CoefficientWindow, Instance};
use crate::problem::{Engine, Engines, Result};
use crate::runtime::memo::{Attempt, Memo};
use crate::runtime::{Budget, Context, Cost, Isa, Meter, Resources, TooLarge, Work, cache, work};
use unrolled::MostPieces;

/// Is told the cost of each step before it is taken, and fails if the work so far is too much. The bytes add up.
pub(crate) type Spend<'a, E> = &'a mut dyn FnMut(Cost) -> Result<(), E>;

/// The offer for this many of the highest `terms` of the counting polynomial.
pub(super) fn offer(instance: &Instance, terms: u64, resources: Resources, meter: &Meter) -> Offer {
    static KNOWN: Memo<HighestTerms, Attempt<Arc<Recurrences>>> = Memo::new();
    if instance.weights.is_some() {
        return Err(NoOffer::Only("the most pieces without weights"));
    }
    resources.require(Engine::RecurrenceOfPackings)?;
    if !is_tall(instance) {
        return Err(NoOffer::Only("the most pieces on a board that is far taller than wide"));
    }
    let terms = u32::try_from(terms).ok().filter(|&terms| terms <= Packings::DEFICITS).ok_or(NoOffer::OutOfReach)?;
    let forecast = |states| Packings::forecast(instance, states).times(terms.into());
    let recurrences = plan_within(instance, resources, meter, forecast, |instance, budget| {
        KNOWN.get_within(HighestTerms { packings: Packings::new(instance, budget)?, terms }, budget, Recurrences::find)
    })?;
    Ok(Box::new(TallPackings { instance: instance.clone(), recurrences, threads: resources.threads }))
}

/// Whether the board is tall enough for a recurrence to beat the sweep. Finding one takes twice as many rows as its
/// order. The order may be the number of states, times the rows down to the last hole, and on a torus times the states
/// again.
fn is_tall(instance: &Instance) -> bool {
    let state_bits =
        estimate::bits(&instance.model, instance.width.size(), WhichStates::States).unwrap_or(f64::INFINITY);
    let copies = if instance.height.wrapped { 2.0 } else { 1.0 };
    instance.height.size() > (copies * state_bits).exp2() * (1.0 + Packings::last_hole(instance))
}

/// The key of some [`Recurrences`].
#[derive(Clone)]
struct HighestTerms {
    packings: Packings,
    terms: u32,
}

impl PartialEq for HighestTerms {
    fn eq(&self, other: &Self) -> bool {
        (self.packings.identity(), self.terms) == (other.packings.identity(), other.terms)
    }
}

impl Eq for HighestTerms {}

impl Hash for HighestTerms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.packings.identity(), self.terms).hash(state);
    }
}

/// All that a board of any height needs.
struct Recurrences {
    most_pieces: MostPieces,
    /// The counts for the most pieces, for one fewer, and so on.
    sequences: Vec<Sequence>,
    /// At height h, each count is at most about 2^(h·`bits_per_row`)·h^(`cycles` − 1) times its first terms.
    bits_per_row: f64,
    /// A bound on the multiplicity of any root of the recurrences.
    cycles: f64,
    states: f64,
    /// What finding them took.
    cost: Cost,
}

impl Recurrences {
    fn find(HighestTerms { packings, terms }: &HighestTerms, budget: &Budget) -> Result<(Arc<Self>, usize), TooLarge> {
        let mut cost = Cost::default();
        let spend = &mut |step: Cost| {
            cost = cost + step;
            budget.spend_on(step.work)?;
            budget.hold(cost.bytes.min(u32::MAX.into()) as usize)
        };
        spend(packings.first_row())?;
        let mut unrolled = packings.unrolled(spend)?;
        let mut sequences = Vec::new();
        let mut bits_per_row = 0f64;
        let mut cycles = 0;
        for fewer in 0..*terms {
            let system = unrolled.merged_system(fewer, &1u32.into(), spend)?;
            spend(Cost::from(3.0 * System::SAMPLE_EDGES as f64 * system.edge_count() * 4.0 * work::WORD_PRODUCT))?;
            let components = system.components();
            bits_per_row = components.iter().map(System::most_bits_per_edge).fold(bits_per_row, f64::max);

            let count = 2 * system.order_bound();
            let bits = count as f64 * system.bits_per_edge() + 64.0;
            let alone = Resources::new(1, f64::INFINITY, Isa::PORTABLE);
            spend(system.walking_cost(count as f64, bits, 1) + proof::cost(count as f64 / 2.0, bits, alone))?;
            let first_terms = system.terms(1, count, Context::alone());
            let sequence = first_terms.and_then(|terms| proof::from_terms(&terms, Isa::best(), Context::alone()));
            let sequence = sequence.map_err(|_| TooLarge)?;
            // A root of the recurrence is repeated once for each component on a walk, at most.
            cycles = cycles.max(components.len().min(sequence.initial.len()));
            sequences.push(sequence);
        }
        let numbers = sequences.iter().flat_map(|sequence| sequence.monic.iter().chain(&sequence.initial));
        let bytes = cache::bytes_of(numbers) as usize;
        let most_pieces = unrolled.most_pieces();
        let states = packings.states();
        Ok((Arc::new(Self { most_pieces, sequences, bits_per_row, cycles: cycles as f64, states, cost }), bytes))
    }
}

/// The job: one far term of each recurrence.
struct TallPackings {
    instance: Instance,
    recurrences: Arc<Recurrences>,
    threads: usize,
}

impl TallPackings {
    /// About the most bits of a count, and of the numbers on the way to it.
    fn exact_bits(&self) -> f64 {
        let Recurrences { sequences, bits_per_row, cycles, .. } = &*self.recurrences;
        let first_bits = sequences.iter().flat_map(|sequence| &sequence.initial).map(BigInt::bits).max().unwrap_or(0);
        // A height may be too large for a float, and 0 times infinity is no number.
        let exponential = if *bits_per_row > 0.0 { bits_per_row * self.instance.height.size() } else { 0.0 };
        first_bits as f64 + exponential + (cycles - 1.0).max(0.0) * self.instance.height.length.bits() as f64 + 1.0
    }

    fn term<R: Scalars>(&self, ring: &R, fewer: usize, context: Context) -> Result<R::Elem> {
        self.recurrences.sequences[fewer].embed(ring).term(ring, &self.instance.height.length, context)
    }

    fn window<R: Scalars>(&self, ring: &R, context: Context) -> Result<CoefficientWindow> {
        let most = self.pieces();
        // No count is for fewer than 0 pieces.
        let deepest = (self.recurrences.sequences.len() - 1).min(most.to_usize().unwrap_or(usize::MAX));
        let count = |fewer| Ok(ring.lift(&self.term(ring, fewer, context.one_of(deepest + 1))?));
        Ok(CoefficientWindow::starting_at(most - deepest, (0..=deepest).rev().map(count).collect::<Result<_>>()?))
    }
}

impl Job for TallPackings {
    fn cost(&self) -> Cost {
        let jump = |sequence: &Sequence| {
            let far_term = FarTerm {
                modulus: self.instance.modulus.as_ref(),
                order: sequence.initial.len().max(1) as f64,
                index: &self.instance.height.length,
                bits: self.exact_bits(),
                monic_bits: sequence.monic.iter().map(BigInt::bits).max().unwrap_or(0) as f64,
                threads: self.threads,
            };
            far_term.cost()
        };
        self.recurrences.sequences.iter().map(jump).fold(self.recurrences.cost, Cost::then)
    }

    fn shared_work(&self) -> Work {
        self.recurrences.cost.work
    }

    fn answer_bits(&self) -> Option<f64> {
        Some(self.exact_bits())
    }

    fn describe(&self) -> String {
        "keep only the rows that can lead to the most pieces, prove a rule for the ways through them, then jump to this \
        height by doubling"
            .into()
    }

    fn states(&self) -> Option<f64> {
        Some(self.recurrences.states)
    }

    fn engines(&self) -> Engines {
        Engine::RecurrenceOfPackings.into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        match &self.instance.modulus {
            Some(modulus) => with_scalars!(Some(modulus), |ring| self.window(ring, context)),
            None => self.window(&Digits::new(Base::Binary, context), context),
        }
    }

    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        (self.instance.modulus.is_none() && self.recurrences.sequences.len() == 1).then_some(self)
    }
}

impl InAnyBase for TallPackings {
    fn pieces(&self) -> BigUint {
        self.recurrences.most_pieces.at(&self.instance.height.length)
    }

    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral> {
        self.term(ring, 0, context)
    }
}
