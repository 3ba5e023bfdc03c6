//! `recurrence`: find the linear recurrence in the height, and jump to the term.
//!
//! Holes part a board into stretches of plain rows. The counts obey a recurrence in the length of the longest,
//! while the others are swept. Where several are long, `leaping` crosses each by a polynomial of the sweep.

mod leaping;
mod proof;
mod sequence;
mod source;
mod stretches;

pub(crate) use proof::prove;
pub(crate) use sequence::Sequence;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::cache::Key;
use super::{Cache, Cost, Job, Offer, Resources, Unfit};
use crate::arith::{Scalars, Semiring, huge, multiply_add_seconds, primes, quotient, with_scalars};
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;
use crate::model::{Grade, Tally, Task};
use crate::sweep::Entry;
use source::Source;
use stretches::Stretches;

pub(super) fn offer(task: &Task, resources: Resources, cache: &Cache) -> Offer {
    if task.grade != Grade::Total || task.holes.is_empty() {
        return Ok(Box::new(Recurrence::new(task, resources, cache)?));
    }
    let stretches = Stretches::plan(task, resources)?;
    let mut offers = leaping::offers(task, &stretches, resources);
    let source = Source::swept(task, stretches, resources);
    offers.push(source.map(|source| Box::new(Recurrence::from(source, task, resources, cache)) as Box<dyn Job>));
    super::best_offer(offers.into_iter(), resources)
}

pub(crate) struct Recurrence {
    task: Task,
    source: Source,
    /// The recurrence is found modulo this, or else over the integers, which serves any modulus.
    prime: Option<u64>,
    finding: Cost,
    threads: usize,
    cache: Cache,
}

impl Recurrence {
    pub fn new(task: &Task, resources: Resources, cache: &Cache) -> Result<Self, Unfit> {
        if task.grade != Grade::Total {
            return Err(Unfit::Only("totals"));
        }
        Ok(Self::from(Source::new(task, resources)?, task, resources, cache))
    }

    fn from(source: Source, task: &Task, resources: Resources, cache: &Cache) -> Self {
        let word = task.modulus.as_ref().and_then(ToPrimitive::to_u64);
        let prime =
            word.filter(|&word| source.takes_any_prime() && Entry::holding(word).is_some() && primes::is_prime(word));
        let finding = if cache.contains(&source.key(prime)) { Cost::default() } else { source.cost(prime) };
        Self { task: task.clone(), source, prime, finding, threads: resources.threads, cache: cache.clone() }
    }

    /// About the proven bound on the order.
    pub fn order(&self) -> f64 {
        self.source.order()
    }

    pub fn finding_cost(&self) -> Cost {
        self.finding
    }

    /// The counts for every length of the longest stretch, which without holes is the height, as a recurrence with its first terms.
    pub fn sequence(&self, context: Context) -> Result<Sequence> {
        let key: Key = self.source.key(self.prime);
        let numbers = self.cache.get_or(key, || Ok(self.source.find(self.prime, context)?.into_numbers()))?;
        Ok(Sequence::from_numbers(&numbers))
    }

    /// One product modulo the recurrence, between residues for this share of the height.
    fn product_seconds(&self, share: f64) -> f64 {
        let bits = self.task.exact_bits() * share;
        quotient::product_seconds(self.task.modulus.as_ref(), self.source.order(), bits, self.source.coefficient_bits())
    }

    fn jumping(&self) -> Cost {
        let (order, bits) = (self.source.order(), self.task.answer_bits());
        let doublings = (self.source.length().bits() as f64 - order.log2()).max(0.0);
        if self.task.modulus.is_some() {
            let bytes = order * (400.0 + 12.0 * bits);
            return Cost {
                seconds: 0.8 * doublings * self.product_seconds(1.0) + 2.0 * order * rates::ALLOCATION,
                bytes,
            };
        }
        let limb_products = bits / 128.0 * (self.source.coefficient_bits() / 32.0 + 2.0);
        let form = order
            * (huge::product_seconds(bits / 2.0) + order * (rates::ALLOCATION + limb_products * rates::LIMB_PRODUCT));
        let squaring = doublings.min(1.0) * 1.5 * self.product_seconds(0.25);
        Cost { seconds: squaring + form / self.threads as f64, bytes: (order + 2.0) * (bits + 400.0) }
    }

    /// The cost of [`Self::stream`] for `count` heights, of which the task's is the last.
    pub fn stream_cost(&self, step: &BigUint, count: f64) -> Cost {
        let (order, modulus) = (self.source.order(), self.task.modulus.as_ref());
        let limb_products = self.task.exact_bits() / 128.0 * (self.source.coefficient_bits() / 64.0 + 1.0);
        let term = if modulus.is_some() {
            4.0 * multiply_add_seconds(modulus, f64::INFINITY)
        } else {
            1.5 * rates::ALLOCATION + limb_products * rates::LIMB_PRODUCT
        };
        let advance = match step.to_u32().filter(|&step| step <= Self::SHORT_STEP) {
            Some(step) => f64::from(step) * order * term,
            None => self.product_seconds(0.5),
        };
        self.cost() + Cost { seconds: count * (advance + order * term + 3.0 * rates::ALLOCATION), bytes: 0.0 }
    }

    /// Up to this step, multiplying by x again and again beats a full product.
    const SHORT_STEP: u32 = 8;

    /// Hands over the counts at `first`, `first + step`, …, until `emit` says to stop. If the board has
    /// holes, its longest stretch must be the last, and each height must reach them all.
    pub fn stream(
        &self,
        (first, step): (&BigUint, &BigUint),
        emit: &mut dyn FnMut(BigInt) -> Result<bool>,
        context: Context,
    ) -> Result<()> {
        let sequence = self.sequence(context)?;
        let first = &(first + self.source.length() - &self.task.height.length);
        with_scalars!(self.task.modulus.as_ref(), |ring| {
            let (quotient, initial) = sequence.embed(ring);
            let short = step.to_u32().filter(|&step| step <= Self::SHORT_STEP);
            let stride = quotient.power_of_x(step, context.share(0.0))?;
            let mut power = quotient.power_of_x(first, context.share(0.0))?;
            while emit(ring.lift(&ring.dot(power.iter().zip(&initial))))? {
                power = match short {
                    Some(step) => (0..step).fold(power, |power, _| quotient.times_x(power)),
                    None => quotient.mul(&power, &stride),
                };
            }
            Ok(())
        })
    }
}

impl Job for Recurrence {
    fn cost(&self) -> Cost {
        self.finding + self.jumping() + Cost { seconds: rates::RECURRENCE_SETUP, bytes: 0.0 }
    }

    fn shared_seconds(&self) -> f64 {
        self.finding.seconds
    }

    fn describe(&self) -> String {
        format!(
            "count on enough short boards to prove a rule that gives each count from about {:.0} before it, then jump to this height by doubling",
            self.source.order()
        )
    }

    fn states(&self) -> Option<f64> {
        Some(self.source.states())
    }

    fn passes_through_exact(&self) -> bool {
        self.prime.is_none()
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let finding = self.finding.seconds / self.cost().seconds;
        let sequence = self.sequence(context.share(finding))?;
        let (length, context) = (self.source.length(), context.share(1.0 - finding));
        with_scalars!(self.task.modulus.as_ref(), |ring| Ok(Tally::total(
            ring.lift(&sequence.term(ring, length, context)?)
        )))
    }
}
