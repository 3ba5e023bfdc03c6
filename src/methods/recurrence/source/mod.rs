//! Finds the recurrence of a family of boards from its first terms, which the sweep or a product formula gives.
//!
//! The number of states bounds the order, and twice that many terms prove the recurrence. [`proof`] has the argument
//! for totals, and [`graded`] that for counting polynomials.

mod cost;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::family::BoardFamily;
use super::proof::{self, Image, PRIME_BITS};
use super::runs::{MOST_ORDER, RowRuns, Space};
use super::{GradedSequence, graded};
use crate::arith::primes;
use crate::methods::modular::Points;
use crate::methods::sweep::{EntryType, Lanes, RowSequence};
use crate::methods::{NoOffer, determinant};
use crate::model::{Instance, Segment};
use crate::problem::{Engine, Engines, Result};
use crate::runtime::{Context, Meter, Resources};

/// How a family's first terms are counted.
pub(super) struct TermSource {
    pub family: BoardFamily,
    terms: FirstTerms,
    /// About [`Self::order_bound`], which may take long to compute.
    pub order: f64,
    resources: Resources,
}

enum FirstTerms {
    /// From the product formula for domino tilings.
    Formula(determinant::ModeTerms),
    Swept(Box<Swept>),
}

struct Swept {
    row_sequence: RowSequence,
    space: Space,
}

fn entry_for(prime: u64) -> EntryType {
    EntryType::holding(prime).unwrap_or(EntryType::Residue64)
}

impl TermSource {
    /// The source for an instance's longest run, and the index of the instance's own term.
    pub fn new(instance: &Instance, resources: Resources, meter: &Meter) -> Result<(Self, BigUint), NoOffer> {
        if instance.holes.is_empty() && resources.engines.contains(Engine::RecurrenceFromModes) {
            let family = BoardFamily::new(instance, vec![Segment::plain(BigUint::ZERO)], 0);
            if let Some(source) = Self::from_formula(family, resources) {
                return Ok((source.if_in_reach()?, instance.height.length.clone()));
            }
        }
        Self::swept(instance, RowRuns::plan(instance, resources, meter)?, resources)
    }

    /// The same for an instance whose runs have been planned.
    pub fn swept(instance: &Instance, runs: RowRuns, resources: Resources) -> Result<(Self, BigUint), NoOffer> {
        let longest = runs.longest();
        Self::swept_along(instance, runs, longest, resources)
    }

    /// The same for any one of those runs.
    pub fn swept_along(
        instance: &Instance,
        runs: RowRuns,
        run: usize,
        resources: Resources,
    ) -> Result<(Self, BigUint), NoOffer> {
        let index = runs.segments[run].times.clone();
        let family = BoardFamily::new(instance, runs.segments.clone(), run);
        if family.height(0) > RowSequence::MAX_HEIGHT.into() {
            return Err(NoOffer::OutOfReach);
        }
        Ok((Self::from_sweep(family, runs, resources).if_in_reach()?, index))
    }

    /// The source that uses the product formula, if that gives the family's terms.
    pub fn from_formula(family: BoardFamily, resources: Resources) -> Option<Self> {
        let applies = family.segments.iter().all(Segment::is_plain) && !family.is_graded();
        let formula = determinant::ModeTerms::new(&family.strip).filter(|_| applies)?;
        Some(Self { family, order: formula.order_bound() as f64, terms: FirstTerms::Formula(formula), resources })
    }

    /// The source that sweeps the family's boards. All of its segments must be short enough for that.
    pub fn from_sweep(family: BoardFamily, mut runs: RowRuns, resources: Resources) -> Self {
        let row_sequence =
            runs.row_sequence.with_times(family.segments.iter().filter_map(|segment| segment.times.to_u64()));
        let space = runs.spaces.swap_remove(family.run).expect("the segment that varies is a run");
        Self {
            family,
            order: space.order_estimate(),
            terms: FirstTerms::Swept(Box::new(Swept { row_sequence, space })),
            resources,
        }
    }

    fn if_in_reach(self) -> Result<Self, NoOffer> {
        if self.order < MOST_ORDER { Ok(self) } else { Err(NoOffer::OutOfReach) }
    }

    pub fn is_formula(&self) -> bool {
        matches!(self.terms, FirstTerms::Formula(_))
    }

    /// Whether the recurrence can be found modulo this number alone.
    pub fn works_modulo(&self, number: u64) -> bool {
        let has_points = !self.family.is_graded() || number >= graded::LEAST_PRIME;
        !self.is_formula() && has_points && EntryType::holding(number).is_some() && primes::is_prime(number)
    }

    /// The engines that find the recurrence. The sweep that gives the first terms is one of them.
    pub fn engines(&self, prime: Option<u64>) -> Engines {
        match (&self.terms, prime) {
            (FirstTerms::Formula(_), _) => Engine::RecurrenceFromModes.into(),
            (FirstTerms::Swept(_), Some(_)) => Engines::of(&[Engine::RecurrenceModuloPrime, Engine::SweepInModulus]),
            (FirstTerms::Swept(_), None) => Engines::of(&[Engine::RecurrenceOverIntegers, Engine::SweepByPrimes]),
        }
    }

    pub fn states(&self) -> f64 {
        match &self.terms {
            FirstTerms::Formula(_) => self.family.strip.width.size().exp2(),
            FirstTerms::Swept(swept) => swept.row_sequence.states(),
        }
    }

    /// A proven bound on the order.
    pub fn order_bound(&self) -> usize {
        match &self.terms {
            FirstTerms::Formula(formula) => formula.order_bound() as usize,
            FirstTerms::Swept(swept) => swept.space.order_bound(),
        }
    }

    /// The shortest recurrence modulo the prime or, without one, over the integers.
    pub fn find(&self, prime: Option<u64>, context: Context) -> Result<GradedSequence> {
        let bound = self.order_bound();
        let degrees = self.family.is_graded().then(|| self.family.degrees(2 * bound));
        let images = |primes: &[u64], context: Context| match &degrees {
            Some(degrees) => self.graded_images(primes, degrees, context),
            None => self.images(primes, 2 * bound, context),
        };
        if let Some(prime) = prime {
            return Ok(images(&[prime], context)?[0].sequence());
        }
        let root_order = match &self.terms {
            FirstTerms::Formula(formula) => formula.root_order(),
            FirstTerms::Swept(_) => 1,
        };
        let supply = primes::descending(PRIME_BITS, root_order);
        proof::prove(bound, |index| self.family.term_bits(index), supply, images, context)
    }

    /// The recurrence of the totals modulo each prime, from this many terms.
    fn images(&self, primes: &[u64], count: usize, context: Context) -> Result<Vec<Image>> {
        let (counting, fitting) = (context.share(0.7), context.share(0.3).one_of(primes.len()));
        let terms = match &self.terms {
            FirstTerms::Formula(formula) => {
                counting.steps(primes.len(), |index| formula.modulo(primes[index], count))?
            }
            FirstTerms::Swept(_) => self.swept_terms(primes, 1..2, count, counting)?,
        };
        let image = |index: usize| Image::of_terms(primes[index], &terms[index], self.resources.isa, fitting);
        context.map(primes.len(), image).into_iter().collect()
    }

    /// The same for the counting polynomials, from one term for each of the `degrees`.
    fn graded_images(&self, primes: &[u64], degrees: &[usize], context: Context) -> Result<Vec<Image>> {
        let image = |&prime: &u64| {
            let terms = |points, context: Context| self.swept_terms(&[prime], points, degrees.len(), context);
            graded::image(prime, degrees, terms, self.resources.isa, context.one_of(primes.len()))
        };
        primes.iter().map(image).collect()
    }

    /// The first `count` terms for each prime, and within that for each value of x. The source must not be the formula.
    pub fn swept_terms(&self, primes: &[u64], points: Points, count: usize, context: Context) -> Result<Vec<Vec<u64>>> {
        let (row_sequence, lanes) = self.sweep(count, entry_for(primes[0]), primes.len() * points.clone().count());
        let terms = lanes.run(&row_sequence, primes, points, context)?.into_iter().flatten().collect();
        #[cfg(test)]
        let terms = with_planted_faults(terms, primes);
        Ok(terms)
    }

    /// The plan to sweep `count` terms for each of `copies` pairs of a prime and a value of x.
    fn sweep(&self, count: usize, entry: EntryType, copies: usize) -> (RowSequence, Lanes) {
        let FirstTerms::Swept(swept) = &self.terms else { unreachable!("the source was planned without the formula") };
        let row_sequence = swept.row_sequence.varying(self.family.run, count as u64);
        let lanes = Lanes::choose(&row_sequence, entry, copies as f64, self.resources);
        (row_sequence, lanes)
    }
}

#[cfg(test)]
fn with_planted_faults(mut by_prime: Vec<Vec<u64>>, primes: &[u64]) -> Vec<Vec<u64>> {
    use crate::runtime::fault::FaultSite;

    /// A single wrong term lies past the audit's short boards, so that only the later terms can show it.
    const WRONG_INDEX: usize = 10;
    for (terms, prime) in by_prime.iter_mut().zip(primes) {
        for (index, term) in terms.iter_mut().enumerate() {
            if FaultSite::EveryTerm.is_planted() || FaultSite::OneTerm.is_planted() && index == WRONG_INDEX {
                *term = 2 * *term % prime;
            }
        }
    }
    by_prime
}
