//! Where a strip's first terms come from, and how many of them prove its recurrence.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::proof::{self, Image, PRIMES_AT_ONCE};
use super::runs::{MOST_ORDER, RowRuns, Space};
use super::{GradedSequence, graded};
use crate::arith::crt::Crt;
use crate::arith::{Scalars, Semiring, Words, fitting, primes};
use crate::methods::modular::Points;
use crate::methods::sweep::{EntryType, Lanes, RowSequence};
use crate::methods::{NoOffer, determinant};
use crate::model::{Coverage, Instance, Segment, Selection, Side};
use crate::problem::{Engine, Engines, Error, Result, size};
use crate::runtime::{Budget, CacheKey, Context, Cost, Meter, Resources, Work, cache, work};

/// A check compares this many terms beyond those that a recurrence was found from. Tiles may fill only every few
/// heights.
const LATER_TERMS: usize = 24;

/// Boards that differ only in how many times one block of rows is taken. Term n is the count with n such blocks.
#[derive(Clone, PartialEq, Eq, Hash)]
struct BoardFamily {
    /// The exact instance of a board with no rows. Its height wraps if those of the boards do.
    strip: Instance,
    /// The rows of every board. The run that varies has a placeholder for its length.
    segments: Vec<Segment>,
    run: usize,
}

impl BoardFamily {
    fn new(instance: &Instance, mut segments: Vec<Segment>, run: usize) -> Self {
        const ANY_LENGTH_OF_A_RUN: u32 = 2;
        segments[run].times = ANY_LENGTH_OF_A_RUN.into();
        let height = Side { length: BigUint::ZERO, wrapped: instance.height.wrapped };
        let selection = if instance.selection == Selection::Total {
            instance.selection
        } else {
            Selection::Coefficients { low: 0, high: u64::MAX }
        };
        Self {
            strip: Instance { height, holes: Default::default(), selection, modulus: None, ..instance.clone() },
            segments,
            run,
        }
    }

    /// Whether the terms are polynomials.
    fn is_graded(&self) -> bool {
        self.strip.selection != Selection::Total
    }

    /// The height of the board of term n.
    fn height(&self, n: usize) -> BigUint {
        let run = &self.segments[self.run];
        self.segments.iter().map(Segment::<_>::rows).sum::<BigUint>() - run.rows() + n * run.block.len()
    }
}

/// A family's recurrence, as the cache knows it. For totals, each of its polynomials in x is a constant.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SequenceKey {
    family: BoardFamily,
    /// The recurrence is found modulo this, or else over the integers, which serves any modulus.
    pub prime: Option<u64>,
}

impl CacheKey for SequenceKey {
    type Value = GradedSequence;

    fn compute(&self, resources: Resources, context: Context) -> Result<GradedSequence> {
        let family = &self.family;
        let source = TermSource::known(family, resources).filter(|_| self.prime.is_none()).unwrap_or_else(|| {
            let runs = RowRuns::new(&family.strip, family.segments.clone(), &Budget::unlimited());
            TermSource::along(family.clone(), runs.expect("the same rows have been planned"), resources)
        });
        let sequence = source.find(self.prime, context)?;
        #[cfg(test)]
        let sequence = faults::in_recurrence(sequence);
        Ok(sequence)
    }

    fn bytes(&self, sequence: &GradedSequence) -> u64 {
        let rows: usize = self.family.segments.iter().map(|segment| segment.block.len() + 1).sum();
        rows as u64 * cache::BYTES_PER_NUMBER
            + cache::bytes_of(sequence.monic.iter().chain(&sequence.initial).flatten())
    }
}

/// How a family's first terms are counted.
pub(super) struct TermSource {
    family: BoardFamily,
    terms: FirstTerms,
    /// About the proven bound on the order.
    order: f64,
    resources: Resources,
}

enum FirstTerms {
    /// From a closed formula.
    Known(determinant::ModeTerms),
    Swept(Box<Swept>),
}

struct Swept {
    row_sequence: RowSequence,
    space: Space,
}

impl TermSource {
    /// The source for an instance's longest run, and the index of the instance's own term.
    pub fn new(instance: &Instance, resources: Resources, meter: &Meter) -> Result<(Self, BigUint), NoOffer> {
        let plain =
            instance.holes.is_empty().then(|| BoardFamily::new(instance, vec![Segment::plain(BigUint::ZERO)], 0));
        match plain.and_then(|family| Self::known(&family, resources)) {
            Some(source) => Ok((source.if_in_reach()?, instance.height.length.clone())),
            None => Self::swept(instance, RowRuns::plan(instance, resources, meter)?, resources),
        }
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
        Ok((Self::along(family, runs, resources).if_in_reach()?, index))
    }

    fn known(family: &BoardFamily, resources: Resources) -> Option<Self> {
        let is_plain = family.segments.iter().all(Segment::is_plain);
        let is_allowed = is_plain && !family.is_graded() && resources.engines.contains(Engine::RecurrenceFromModes);
        let known = determinant::ModeTerms::new(&family.strip).filter(|_| is_allowed)?;
        Some(Self {
            family: family.clone(),
            order: known.order_bound() as f64,
            terms: FirstTerms::Known(known),
            resources,
        })
    }

    /// All of the family's segments must be short enough to sweep.
    fn along(family: BoardFamily, mut runs: RowRuns, resources: Resources) -> Self {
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

    /// Whether the recurrence can be found modulo this number alone.
    pub fn works_modulo(&self, number: u64) -> bool {
        let has_points = !self.family.is_graded() || number >= graded::LEAST_PRIME;
        matches!(self.terms, FirstTerms::Swept(_))
            && has_points
            && EntryType::holding(number).is_some()
            && primes::is_prime(number)
    }

    pub fn key(&self, prime: Option<u64>) -> SequenceKey {
        SequenceKey { family: self.family.clone(), prime }
    }

    /// The engines that find the recurrence. The sweep that gives the first terms is one of them.
    pub fn engines(&self, prime: Option<u64>) -> Engines {
        match (&self.terms, prime) {
            (FirstTerms::Known(_), _) => Engine::RecurrenceFromModes.into(),
            (FirstTerms::Swept(_), Some(_)) => Engines::of(&[Engine::RecurrenceModuloPrime, Engine::SweepInModulus]),
            (FirstTerms::Swept(_), None) => Engines::of(&[Engine::RecurrenceOverIntegers, Engine::SweepByPrimes]),
        }
    }

    fn sweep(&self, swept: &Swept, count: usize, entry: EntryType, runs: usize) -> (RowSequence, Lanes) {
        let row_sequence = swept.row_sequence.varying(self.family.run, count as u64);
        let lanes = Lanes::choose(&row_sequence, entry, runs as f64, self.resources);
        (row_sequence, lanes)
    }

    /// About the order.
    pub fn order(&self) -> f64 {
        self.order
    }

    pub fn states(&self) -> f64 {
        match &self.terms {
            FirstTerms::Known(_) => self.family.strip.width.size().exp2(),
            FirstTerms::Swept(swept) => swept.row_sequence.states(),
        }
    }

    /// About the size of the largest coefficient over the integers.
    pub fn coefficient_bits(&self) -> f64 {
        let plain = self.family.strip.with_height(2u32.into());
        let period = self.family.segments[self.family.run].block.len() as f64;
        period * self.order * (0.5 + self.family.strip.width.size() / 25.0 + plain.weight_bits() / 4.0)
    }

    /// No term up to this index reaches 2^this. Bounds grow with every second row. The margin covers the
    /// traces of no row and of one, which are not counts: the first is the number of states, and the second is
    /// at most the trace of two.
    fn term_bits(&self, index: usize) -> f64 {
        // Holes only remove placements. They may allow more tilings, but not more than the rule's bound.
        let strip = &self.family.strip;
        let is_by_rule =
            self.family.segments.iter().any(|segment| !segment.is_plain()) && strip.model.coverage == Coverage::Full;
        let plain =
            Instance { model: if is_by_rule { strip.model.derived() } else { strip.model.clone() }, ..strip.clone() };
        let height = self.family.height(index);
        let at = |more_rows: u32| plain.with_height(&height + more_rows).exact_bits();
        let margin = (self.family.strip.model.rule.reach().rows + 2) as f64 * self.family.strip.width.size();
        at(2).max(at(3)) + margin
    }

    /// The values of x at which the terms are counted.
    fn points(&self) -> f64 {
        if self.family.is_graded() { graded::points_for(self.degree(2 * self.order as usize)) } else { 1.0 }
    }

    /// From the terms modulo one prime to their recurrence.
    fn fitting_work(&self, prime: u64) -> Work {
        let (order, points) = (self.order, self.points());
        let step = fitting::step_work(self.resources.isa, prime);
        let berlekamp_massey = order * (2.0 * order * step + 3.0 * work::WORD_INVERSE);
        let interpolation = (points - 1.0) * (points * work::WORD_PRODUCT + work::ALLOCATION);
        points * berlekamp_massey + 2.0 * order * interpolation
    }

    pub fn cost(&self, prime: Option<u64>) -> Cost {
        let (order, points) = (self.order, self.points());
        let (count, threads) = (2 * order as usize, self.resources.threads as f64);
        let listing = match &self.terms {
            FirstTerms::Known(_) => Work::NONE,
            FirstTerms::Swept(swept) => swept.space.listing_work(),
        };
        if let (Some(prime), FirstTerms::Swept(swept)) = (prime, &self.terms) {
            let entry = EntryType::holding(prime).unwrap_or(EntryType::Residue64);
            let fitting = self.fitting_work(prime) / threads.min(points);
            let sweeping = self.sweep(swept, count, entry, points as usize).1.cost;
            return sweeping + Cost { work: listing + fitting, bytes: order * points * 400.0 };
        }
        let bits = self.term_bits(count) + self.coefficient_bits();
        let primes = (bits / 31.0).ceil();
        let at_once = if self.family.is_graded() { 1.0 } else { primes.min(PRIMES_AT_ONCE as f64 * threads) };
        let round = match &self.terms {
            FirstTerms::Known(_) => Cost {
                work: at_once * order * self.family.strip.width.size() * work::STEP / threads,
                bytes: at_once * order * 32.0,
            },
            FirstTerms::Swept(swept) => {
                self.sweep(swept, count, EntryType::Residue32, (at_once * points) as usize).1.cost
            }
        };
        let lifting = primes * (self.fitting_work(2) + work::SETUP) + order * points * Crt::work(bits, 1);
        Cost {
            work: listing + round.work * primes / at_once + lifting / threads,
            bytes: round.bytes + (primes + 10.0) * order * points * 40.0,
        }
    }

    fn find(&self, prime: Option<u64>, context: Context) -> Result<GradedSequence> {
        let (bound, root_order) = match &self.terms {
            FirstTerms::Known(known) => (known.order_bound() as usize, known.root_order()),
            FirstTerms::Swept(swept) => (swept.space.order_bound(), 1),
        };
        let degrees = self.family.is_graded().then(|| self.degrees(2 * bound));
        let images = |primes: &[u64], context: Context| match &degrees {
            Some(degrees) => self.graded_images(primes, degrees, context),
            None => self.images(primes, 2 * bound, context),
        };
        match prime {
            Some(prime) => Ok(images(&[prime], context)?[0].sequence()),
            None => {
                proof::prove(bound, |index| self.term_bits(index), primes::descending(31, root_order), images, context)
            }
        }
    }

    /// The recurrence modulo each prime, from this many terms.
    fn images(&self, primes: &[u64], count: usize, context: Context) -> Result<Vec<Image>> {
        let (counting, fitting) = (context.share(0.7), context.share(0.3).one_of(primes.len()));
        let terms = match &self.terms {
            FirstTerms::Known(known) => counting.steps(primes.len(), |index| known.modulo(primes[index], count))?,
            FirstTerms::Swept(swept) => self.swept_terms(swept, primes, 1..2, count, counting)?,
        };
        let image = |index: usize| Image::of_terms(primes[index], &terms[index], self.resources.isa, fitting);
        context.map(primes.len(), image).into_iter().collect()
    }

    fn graded_images(&self, primes: &[u64], degrees: &[usize], context: Context) -> Result<Vec<Image>> {
        let swept = self.swept_part();
        let image = |&prime: &u64| {
            let terms = |points, context: Context| self.swept_terms(swept, &[prime], points, degrees.len(), context);
            graded::image(prime, degrees, terms, self.resources.isa, context.one_of(primes.len()))
        };
        primes.iter().map(image).collect()
    }

    /// The first `count` terms for each prime, and within that for each value of x.
    fn swept_terms(
        &self,
        swept: &Swept,
        primes: &[u64],
        points: Points,
        count: usize,
        context: Context,
    ) -> Result<Vec<Vec<u64>>> {
        let entry = EntryType::holding(primes[0]).unwrap_or(EntryType::Residue64);
        let (row_sequence, lanes) = self.sweep(swept, count, entry, primes.len() * points.clone().count());
        let terms = lanes.run(&row_sequence, primes, points, context)?.into_iter().flatten().collect();
        #[cfg(test)]
        let terms = faults::in_terms(terms, primes);
        Ok(terms)
    }

    fn swept_part(&self) -> &Swept {
        let FirstTerms::Swept(swept) = &self.terms else { unreachable!("the source was planned without the formula") };
        swept
    }

    /// The total of a short board modulo a prime, found just as a recurrence's first terms are.
    pub fn swept_count(
        instance: &Instance,
        runs: RowRuns,
        prime: u64,
        resources: Resources,
        context: Context,
    ) -> Result<u64> {
        let run = runs.longest();
        let index = size(&runs.segments[run].times) as usize;
        let source = Self::along(BoardFamily::new(instance, runs.segments.clone(), run), runs, resources);
        Ok(source.swept_terms(source.swept_part(), &[prime], 1..2, index + 2, context)?[0][index])
    }

    /// The cost of [`Self::compare_later_terms`].
    pub fn later_terms_cost(&self, prime: u64) -> Cost {
        let count = 2 * self.order as usize + LATER_TERMS;
        let entry = EntryType::holding(prime).unwrap_or(EntryType::Residue64);
        self.sweep(self.swept_part(), count, entry, 1).1.cost + Cost::from(self.order * self.order * work::WORD_PRODUCT)
    }

    /// Fails unless a recurrence that was found from this source also gives the swept terms after those that it was
    /// found from. Polynomials are compared at a value of x that it was not found from either.
    pub fn compare_later_terms(&self, sequence: &GradedSequence, prime: u64, context: Context) -> Result<()> {
        const POINT: u64 = 12_345;
        let (swept, field) = (self.swept_part(), Words::new(prime));
        let point = if self.family.is_graded() { POINT } else { 1 };
        let count = 2 * swept.space.order_bound() + LATER_TERMS;
        let terms = self.swept_terms(swept, &[prime], point..point + 1, count, context)?.swap_remove(0);
        let horner =
            |higher: u64, coefficient: &BigInt| field.add(&field.mul(&higher, &point), &field.embed(coefficient));
        let predicted = sequence.map(|polynomial| polynomial.iter().rev().fold(0, horner)).terms(&field, count);
        let Some(index) = (0..count).find(|&index| predicted[index] != terms[index]) else { return Ok(()) };
        Err(Error::Disagreement(format!(
            "at height {} modulo {prime}, the recurrence gives {}, but the sweep gives {}",
            self.family.height(index),
            predicted[index],
            terms[index]
        )))
    }

    /// The polynomial of this index has at most this degree. A trace of fewer than 2 rows is no count, but its pieces
    /// still have a cell each.
    pub fn degree(&self, index: usize) -> f64 {
        let board = self.family.strip.with_height(self.family.height(index));
        let is_count = board.height.wrapped == self.family.strip.height.wrapped;
        size(&if is_count { board.most_pieces() } else { board.area() })
    }

    /// For each of the first `count` terms, a bound on its degree and on those before it.
    fn degrees(&self, count: usize) -> Vec<usize> {
        let so_far = |most: &mut usize, index| {
            *most = (*most).max(self.degree(index) as usize);
            Some(*most)
        };
        (0..count).scan(0, so_far).collect()
    }
}

#[cfg(test)]
mod faults {
    use super::GradedSequence;
    use crate::runtime::fault::FaultSite;

    pub fn in_recurrence(mut sequence: GradedSequence) -> GradedSequence {
        sequence.monic[0][0] += u32::from(FaultSite::Coefficient.is_planted());
        sequence
    }

    /// A single wrong term lies past the short boards, so that only the later terms can show it.
    pub fn in_terms(mut by_prime: Vec<Vec<u64>>, primes: &[u64]) -> Vec<Vec<u64>> {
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
}
