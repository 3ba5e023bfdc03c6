//! `recurrence`: find the linear recurrence in the height, and jump to the term.
//!
//! Holes divide a board into runs of rows. The counts obey a recurrence in the length of the longest run, while the
//! others are swept. Where several runs are long, [`jumps`] and [`chain`] cross each by a polynomial of the transfer
//! matrix. The counts for the most pieces have a recurrence of their own, from [`packings`].
//!
//! With S states the order is at most S, so the first terms take about 2S rows of the sweep: time S²·W at width W. A
//! term at height H then takes log H products of polynomials of degree at most S. The memory is that of the sweep, or
//! of a few such polynomials.

mod audit;
mod chain;
mod family;
mod graded;
mod jumps;
mod key;
mod krylov;
pub(crate) mod packings;
mod proof;
mod runs;
mod sequence;
mod source;
pub(super) mod sums;

pub(crate) use graded::from_polynomials;
pub(crate) use proof::{cost as proving_cost, from_terms};
pub(crate) use sequence::{FarTerm, GradedSequence, Sequence};

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{InAnyBase, Job, NoOffer, Offer};
use crate::arith::{Digits, Numeral, Quotient, Scalars, Semiring, Truncated, multiply_add_work, with_scalars};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::problem::{Engines, Result, size};
use crate::runtime::{Cache, Context, Cost, Meter, Resources, Work, work};
use key::SequenceKey;
use runs::RowRuns;
use sequence::Jump;
use source::TermSource;

pub(super) fn offer(instance: &Instance, resources: Resources, cache: &Cache, meter: &Meter) -> Offer {
    if resources.engines.contains(Engines::AUDITS) {
        return audit::offer(instance, resources, meter);
    }
    if let Selection::Leading { terms } = instance.selection {
        return packings::offer(instance, terms, resources, meter);
    }
    if instance.selection != Selection::Total || instance.holes.is_empty() {
        return Ok(Box::new(RecurrenceJob::new(instance, resources, cache, meter)?));
    }
    let runs = RowRuns::plan(instance, resources, meter)?;
    let mut offers = Vec::from_iter(jumps::offer(instance, &runs, None, resources));
    offers.push(chain::offer(instance, resources, meter));
    let by_term = TermSource::swept(instance, runs, resources)
        .and_then(|source| RecurrenceJob::from(source, instance, resources, cache));
    offers.push(by_term.map(|job| Box::new(job) as Box<dyn Job>));
    super::best_offer(offers.into_iter(), resources)
}

/// Finds one recurrence, and takes the instance's term from it.
pub(crate) struct RecurrenceJob {
    instance: Instance,
    source: TermSource,
    /// The index of the instance's own term.
    index: BigUint,
    key: SequenceKey,
    /// The cost of finding the recurrence.
    finding: Cost,
    /// Whether the cache held the recurrence when the job was planned.
    is_cached: bool,
    jump: Jump,
    resources: Resources,
    cache: Cache,
}

impl RecurrenceJob {
    pub fn new(instance: &Instance, resources: Resources, cache: &Cache, meter: &Meter) -> Result<Self, NoOffer> {
        if matches!(instance.selection, Selection::Leading { .. }) {
            return Err(NoOffer::Only("totals and given numbers of pieces"));
        }
        Self::from(TermSource::new(instance, resources, meter)?, instance, resources, cache)
    }

    fn from(
        (source, index): (TermSource, BigUint),
        instance: &Instance,
        resources: Resources,
        cache: &Cache,
    ) -> Result<Self, NoOffer> {
        let serves = |&word: &u64| resources.engines.contains(source.engines(Some(word))) && source.works_modulo(word);
        let prime = instance.modulus.as_ref().and_then(ToPrimitive::to_u64).filter(serves);
        resources.require(source.engines(prime))?;
        let key = SequenceKey::new(&source, prime);
        let is_cached = cache.contains(&key);
        Ok(Self {
            instance: instance.clone(),
            finding: source.cost(prime),
            source,
            index,
            key,
            is_cached,
            jump: Jump::Fiduccia,
            resources,
            cache: cache.clone(),
        })
    }

    /// About the proven bound on the order.
    pub fn order(&self) -> f64 {
        self.source.order
    }

    pub fn finding_cost(&self) -> Cost {
        self.finding
    }

    /// The counts for every length of the longest run, which without holes is the height, as a recurrence with its
    /// first terms.
    pub fn sequence(&self, context: Context) -> Result<Sequence> {
        Ok(self.graded_sequence(context)?.map(|constant| constant[0].clone()))
    }

    /// The same for the counting polynomials. Those of a total are constants.
    pub fn graded_sequence(&self, context: Context) -> Result<Arc<GradedSequence>> {
        self.cache.get(&self.key, self.resources, context)
    }

    /// The shares of the work that finding the recurrence and jumping take.
    fn shares<'a>(&self, context: Context<'a>) -> [Context<'a>; 2] {
        let finding = (self.finding.work - self.cached_work()) / self.resources.cost_now(self).work;
        [context.share(finding), context.share(1.0 - finding)]
    }

    fn total<R: Scalars>(&self, ring: &R, context: Context) -> Result<R::Elem> {
        let [finding, jumping] = self.shares(context);
        self.sequence(finding)?.embed(ring).term_by(self.jump, ring, &self.index, jumping)
    }

    /// The counts from `low` to `high` pieces.
    fn coefficients<R: Scalars>(
        &self,
        scalars: &R,
        [low, high]: [u64; 2],
        context: Context,
    ) -> Result<CoefficientWindow> {
        let [finding, jumping] = self.shares(context);
        let ring = Truncated { scalars, length: size(&self.instance.most_pieces()).min(high as f64) as usize + 1 };
        let sequence = self.graded_sequence(finding)?.map(|polynomial| ring.embed(polynomial));
        let polynomial = sequence.term_by(self.jump, &ring, &self.index, jumping)?;
        let count = |pieces: u64| polynomial.get(pieces as usize).map(|count| scalars.lift(count)).unwrap_or_default();
        Ok(CoefficientWindow::starting_at(low, (low..=high).map(count).collect()))
    }

    fn far_term(&self) -> FarTerm<'_> {
        FarTerm {
            modulus: self.instance.modulus.as_ref(),
            order: self.source.order,
            index: &self.index,
            bits: self.instance.exact_bits(),
            monic_bits: self.source.coefficient_bits(),
            threads: self.resources.threads,
        }
    }

    fn jumping(&self) -> Cost {
        let Selection::Coefficients { high, .. } = self.instance.selection else { return self.far_term().cost() };
        let monic_length = self.source.family.degree(self.source.order as usize) + 1.0;
        let answer = Cost::of_memory(self.instance.answer_length() * 64.0);
        self.far_term().graded_cost(size(&self.instance.most_pieces()), high as f64 + 1.0, monic_length) + answer
    }

    /// The cost of [`Self::stream`] for `count` heights, of which the instance's is the last.
    pub fn stream_cost(&self, step: &BigUint, count: f64) -> Cost {
        let order = self.source.order;
        let modulus = self.instance.modulus.as_ref();
        let limb_products = self.instance.exact_bits() / 128.0 * (self.source.coefficient_bits() / 64.0 + 1.0);
        let term = if modulus.is_some() {
            4.0 * multiply_add_work(modulus, f64::INFINITY)
        } else {
            1.5 * work::ALLOCATION + limb_products * work::LIMB_PRODUCT
        };
        let advance = match Self::short_step(step) {
            Some(step) => f64::from(step) * order * term,
            None => self.far_term().product_work(0.5),
        };
        self.cost() + Cost::from(count * (advance + order * term + 3.0 * work::ALLOCATION))
    }

    /// The step, if it is so short that multiplying by x again and again beats a full product.
    fn short_step(step: &BigUint) -> Option<u32> {
        const LONGEST: u32 = 8;
        step.to_u32().filter(|&step| step <= LONGEST)
    }

    /// Hands over the counts at `first`, `first + step`, …, until `emit` says to stop. If the board has
    /// holes, its longest run must be the last, and each height must reach them all.
    pub fn stream(
        &self,
        (first, step): (&BigUint, &BigUint),
        emit: &mut dyn FnMut(BigInt) -> Result<bool>,
        context: Context,
    ) -> Result<()> {
        let sequence = self.sequence(context)?;
        let first = &(first + &self.index - &self.instance.height.length);
        with_scalars!(self.instance.modulus.as_ref(), |ring| {
            let Sequence { monic, initial } = sequence.embed(ring);
            let quotient = Quotient::new(ring, &monic);
            let short = Self::short_step(step);
            let stride = quotient.power_of_x(step, context.untracked())?;
            let mut power = quotient.power_of_x(first, context.untracked())?;
            while emit(ring.lift(&ring.dot(power.iter().zip(&initial))))? {
                power = match short {
                    Some(step) => (0..step).fold(power, |power, _| quotient.times_x(power, context)),
                    None => quotient.product(&power, &stride, context),
                };
            }
            Ok(())
        })
    }
}

impl Job for RecurrenceJob {
    fn cost(&self) -> Cost {
        self.finding + self.jumping() + Cost::from(work::SETUP)
    }

    fn shared_work(&self) -> Work {
        self.finding.work
    }

    fn cached_work(&self) -> Work {
        if self.is_cached { self.finding.work } else { Work::NONE }
    }

    fn describe(&self) -> String {
        let term = if self.instance.selection == Selection::Total { "count" } else { "counting polynomial" };
        format!(
            "count on enough short boards to prove a rule that gives each {term} from about {:.0} before it, then jump \
            to this height by doubling",
            self.source.order
        )
    }

    fn states(&self) -> Option<f64> {
        Some(self.source.states())
    }

    fn engines(&self) -> Engines {
        self.source.engines(self.key.prime)
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        match (self.instance.selection, self.instance.modulus.as_ref()) {
            (Selection::Coefficients { low, high }, modulus) => {
                with_scalars!(modulus, |ring| self.coefficients(ring, [low, high], context))
            }
            (_, None) => self.in_binary(context),
            (_, modulus) => {
                with_scalars!(modulus, |ring| Ok(CoefficientWindow::total(ring.lift(&self.total(ring, context)?))))
            }
        }
    }

    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        (self.instance.selection == Selection::Total && self.instance.modulus.is_none()).then_some(self)
    }
}

impl InAnyBase for RecurrenceJob {
    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral> {
        self.total(ring, context)
    }
}
