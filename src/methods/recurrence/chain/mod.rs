//! A tall board with several long runs, in exact numbers or modulo any number.
//!
//! One vector comes down from the top and another up from the bottom, and the count is their inner product. Along a
//! run, a vector v is multiplied by T^n, where T is the sparse matrix of the run's block. If q is monic and q(T)·v = 0,
//! then T^n·v is (x^n mod q)(T)·v. A random projection suggests q, and the jump proves it by summing q(T)·v too.
//!
//! The jump next to either end starts from short numbers, so one row of holes takes about the time of two plain boards
//! of half the height. Each other jump takes a product of long numbers for each state and each degree of q.

mod cost;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::proof;
use crate::arith::random::Random;
use crate::arith::{Digits, Integers, Numeral, Quotient, Scalars, Semiring, SumOfProducts, with_scalars};
use crate::methods::forecast::plan_within;
use crate::methods::power::{Fold, RowWeights, StateBasis};
use crate::methods::{InAnyBase, Job, NoOffer, Offer};
use crate::model::states::{BoardRow, ReachableStates, Strip, with_sets};
use crate::model::{CoefficientWindow, Ending, Instance, Segment};
use crate::problem::{Engine, Engines, Result, size};
use crate::runtime::{Context, Cost, Isa, Meter, Resources, work};

/// The instance must be one of totals.
pub(super) fn offer(instance: &Instance, resources: Resources, meter: &Meter) -> Offer {
    resources.require(Engine::JumpsOverIntegers)?;
    if instance.height.wrapped {
        return Err(NoOffer::Only("a torus with one long run of rows"));
    }
    // The derived states are never more than the hand-picked ones.
    let instance = Instance { model: instance.model.derived(), ..instance.clone() };
    let least = |states: f64| Cost { work: states * states * work::ALLOCATION, bytes: 64.0 * states * states };
    let (reachable, strip) = plan_within(&instance, resources, meter, least, |instance, budget| {
        let strip = Strip::of(instance)?;
        let outlines: Vec<_> = instance.segments().iter().map(Segment::outline).collect();
        Ok((ReachableStates::open(&strip, &outlines, budget)?, strip))
    })?;
    let segments = with_sets(&instance.segments(), &reachable.boundaries);
    let run_lengths = segments.iter().map(|segment| segment.times.clone()).collect();
    let chain = Chain { instance, strip, reachable, segments, run_lengths, resources, cost: Cost::default() };
    Ok(Box::new(Chain { cost: chain.estimate(), ..chain }))
}

struct Chain {
    instance: Instance,
    strip: Strip,
    reachable: Arc<ReachableStates>,
    segments: Vec<Segment<BoardRow>>,
    run_lengths: BTreeSet<BigUint>,
    resources: Resources,
    cost: Cost,
}

/// For each entry of a product with a vector, the entries that it sums, and their factors.
type SparseMatrix<T> = Vec<Vec<(usize, T)>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BoardEnd {
    Top,
    Bottom,
}

impl Chain {
    /// The segments in the order in which they are taken, each from the end that has the fewer rows so far.
    fn order(&self) -> Vec<(BoardEnd, &Segment<BoardRow>)> {
        let mut segments = self.segments.iter();
        let mut rows = [BigUint::ZERO, BigUint::ZERO];
        let take_next = || {
            let end = if rows[0] <= rows[1] { BoardEnd::Top } else { BoardEnd::Bottom };
            let segment = if end == BoardEnd::Top { segments.next() } else { segments.next_back() }?;
            rows[end as usize] += segment.rows();
            Some((end, segment))
        };
        std::iter::from_fn(take_next).collect()
    }

    fn states_above(&self, segment: &Segment<BoardRow>) -> f64 {
        self.reachable.sets[segment.block[0].above].size()
    }

    /// How many of a segment's blocks are jumped. The rest, and all of a short one, are taken row by row. Runs of
    /// nearly the same length jump equally far, so that they can share their power of x.
    fn jumped_times(&self, segment: &Segment<BoardRow>) -> BigUint {
        const NEARLY: u32 = 4;
        if size(&segment.times) < 2.0 * (self.states_above(segment) + f64::from(NEARLY)) {
            return BigUint::ZERO;
        }
        let is_near = |times: &BigUint| self.run_lengths.contains(times);
        (0..=NEARLY).rev().map(|fewer| &segment.times - fewer).find(is_near).expect("it is one of the runs")
    }

    fn basis(&self, set: usize) -> StateBasis {
        StateBasis::new(&self.strip, &self.reachable.sets[set], Fold::None)
    }

    /// The vector that is 1 at each state with which the board may start or end, and 0 elsewhere.
    fn end_vector(&self, end: BoardEnd) -> Vec<BigInt> {
        let boundaries = &self.reachable.boundaries;
        let basis = self.basis(if end == BoardEnd::Top { boundaries[0] } else { boundaries[boundaries.len() - 1] });
        let takes_any = end == BoardEnd::Bottom && self.strip.ending() == Ending::Any;
        (0..basis.len()).map(|state| (takes_any || basis.empty_state() == Some(state)).into()).collect()
    }

    /// The matrices of a block's rows, in the order in which a vector from this end meets them.
    fn matrices(&self, block: &[BoardRow], end: BoardEnd, weights: &RowWeights<Integers>) -> Vec<SparseMatrix<BigInt>> {
        let matrix = |row: &BoardRow| {
            let (above, below) = (self.basis(row.above), self.basis(row.below));
            let mut matrix: SparseMatrix<BigInt> =
                vec![Vec::new(); if end == BoardEnd::Top { below.len() } else { above.len() }];
            for from in 0..above.len() {
                let mut ways = BTreeMap::<usize, BigInt>::new();
                above.ways(from, &row.holes, &below, &mut |to, transitions| {
                    *ways.entry(to).or_default() += weights.of(transitions)
                });
                for (to, weight) in ways {
                    let (target, source) = if end == BoardEnd::Top { (to, from) } else { (from, to) };
                    matrix[target].push((source, weight));
                }
            }
            matrix
        };
        match end {
            BoardEnd::Top => block.iter().map(matrix).collect(),
            BoardEnd::Bottom => block.iter().rev().map(matrix).collect(),
        }
    }

    fn total<R: Scalars>(&self, ring: &R, context: Context) -> Result<R::Elem> {
        let weights = RowWeights::new(&Integers::EXACT, &self.strip, self.instance.weights.as_deref());
        let mut vectors = [BoardEnd::Top, BoardEnd::Bottom].map(|end| ring.embed_all(&self.end_vector(end)));
        let mut has_moved = [false; 2];
        let mut last_power = None;
        for (end, segment) in self.order() {
            let context = context.share(size(&segment.rows()) / self.instance.height.size());
            let block = BlockMatrices::new(ring, self.matrices(&segment.block, end, &weights), self.resources.isa);
            let vector = &mut vectors[end as usize];
            let jumped = self.jumped_times(segment);
            for _ in 0..(&segment.times - &jumped).to_u64().expect("a longer run is jumped") {
                *vector = times_rows(ring, &block.rows, vector, context)?;
            }
            if jumped.is_zero() {
                context.done()?;
            } else {
                let known = (!has_moved[end as usize]).then(|| self.end_vector(end));
                *vector = block.jump(vector, &jumped, known, &mut last_power, context)?;
            }
            has_moved[end as usize] = true;
        }
        drop(last_power);
        let total = ring.inner_product(&vectors[0], &vectors[1], context);
        Ok(ring.mul(&total, &ring.embed(&weights.extra_factor())))
    }
}

/// The vector after it has passed through the matrix of each row in turn.
fn times_rows<R: Semiring>(
    ring: &R,
    rows: &[SparseMatrix<R::Elem>],
    vector: &[R::Elem],
    context: Context,
) -> Result<Vec<R::Elem>> {
    let context = context.parallel_if(vector.iter().any(|entry| ring.is_long(entry)));
    let mut vector = Cow::Borrowed(vector);
    for matrix in rows {
        context.check()?;
        let entry = |target: usize| ring.dot(matrix[target].iter().map(|(source, factor)| (factor, &vector[*source])));
        vector = context.map(matrix.len(), entry).into();
    }
    Ok(vector.into_owned())
}

/// x^`exponent` modulo a monic polynomial.
struct PowerOfX<T> {
    exponent: BigUint,
    monic: Vec<T>,
    remainder: Vec<T>,
}

/// The rows of a segment's block. Their product is the matrix T.
struct BlockMatrices<'a, R: Scalars> {
    ring: &'a R,
    exact_rows: Vec<SparseMatrix<BigInt>>,
    rows: Vec<SparseMatrix<R::Elem>>,
    isa: Isa,
}

impl<'a, R: Scalars> BlockMatrices<'a, R> {
    fn new(ring: &'a R, exact_rows: Vec<SparseMatrix<BigInt>>, isa: Isa) -> Self {
        let embed =
            |terms: &Vec<(usize, BigInt)>| terms.iter().map(|(source, factor)| (*source, ring.embed(factor))).collect();
        let rows = exact_rows.iter().map(|matrix| matrix.iter().map(embed).collect()).collect();
        Self { ring, exact_rows, rows, isa }
    }

    /// T^`times`·`vector`. If the vector is a power of T times a `known` vector of short numbers, the polynomial is
    /// found for that one, and may be shorter than T's own. The `last_power` is used again if it serves, and is
    /// replaced otherwise.
    fn jump(
        &self,
        vector: &[R::Elem],
        times: &BigUint,
        known: Option<Vec<BigInt>>,
        last_power: &mut Option<PowerOfX<R::Elem>>,
        context: Context,
    ) -> Result<Vec<R::Elem>> {
        let ring = self.ring;
        // The seed is fixed, so that the time is the same in each run.
        let mut random = Random::new(0, 0);
        let mut any_vector = || Vec::from_iter(vector.iter().map(|_| BigInt::from(random.word() as u32)));
        loop {
            let start = known.clone().unwrap_or_else(&mut any_vector);
            let monic = ring.embed_all(&self.candidate(start, &any_vector(), context.untracked())?);
            let divides = |power: &PowerOfX<R::Elem>| {
                self.is_zero(&Quotient::new(ring, &monic).reduce(power.monic.clone(), context))
            };
            let power = match last_power.take().filter(|power| power.exponent == *times && divides(power)) {
                Some(power) => power,
                None => {
                    let remainder = Quotient::new(ring, &monic).power_of_x(times, context.one_of(2))?;
                    PowerOfX { exponent: times.clone(), monic, remainder }
                }
            };
            let [left_over, beyond] = self.evaluate([&power.monic, &power.remainder], vector, context.one_of(2))?;
            if self.is_zero(&left_over) {
                *last_power = Some(power);
                return Ok(beyond);
            }
        }
    }

    fn is_zero(&self, elements: &[R::Elem]) -> bool {
        elements.iter().all(|element| *element == self.ring.number(0))
    }

    /// The shortest recurrence of the inner products of `probe` with `vector`, T·`vector`, T²·`vector`, ….
    fn candidate(&self, mut vector: Vec<BigInt>, probe: &[BigInt], context: Context) -> Result<Vec<BigInt>> {
        let ring = &Integers::EXACT;
        let order_bound = vector.len().max(1);
        let mut terms = Vec::new();
        for _ in 0..2 * order_bound {
            terms.push(ring.dot(probe.iter().zip(&vector)));
            vector = times_rows(ring, &self.exact_rows, &vector, context)?;
        }
        Ok(proof::from_terms(&terms, self.isa, context)?.monic)
    }

    /// p(T)·`vector` for both polynomials p. The first is the longer.
    fn evaluate(
        &self,
        polynomials: [&[R::Elem]; 2],
        vector: &[R::Elem],
        context: Context,
    ) -> Result<[Vec<R::Elem>; 2]> {
        let ring = self.ring;
        let states = vector.len();
        let terms = polynomials[0].len();
        let together = if vector.iter().any(|entry| ring.is_long(entry)) { LONG_VECTORS_TOGETHER } else { terms };
        let mut totals = [(); 2].map(|()| vec![ring.number(0); states]);
        let mut next = vector.to_vec();
        for first in (0..terms).step_by(together) {
            let mut powers = Vec::new();
            for _ in first..terms.min(first + together) {
                let after = times_rows(ring, &self.rows, &next, context)?;
                powers.extend(std::mem::replace(&mut next, after));
            }
            for (totals, polynomial) in totals.iter_mut().zip(polynomials) {
                let coefficients = &polynomial[first.min(polynomial.len())..polynomial.len().min(first + together)];
                let factors: Vec<_> = powers.iter().chain(coefficients).collect();
                let sum =
                    |state| SumOfProducts::inner(state, powers.len(), coefficients.len()).with_left_stride(states);
                let parts = ring.sums(&factors, &Vec::from_iter((0..states).map(sum)), context);
                *totals = if first == 0 {
                    parts
                } else {
                    context.map(states, |state| ring.add(&totals[state], &parts[state]))
                };
            }
            context.one_of(terms.div_ceil(together)).done()?;
        }
        Ok(totals)
    }
}

/// A jump from long numbers holds this many powers of T times its vector at once. They share their inverse transforms.
const LONG_VECTORS_TOGETHER: usize = 4;

impl Job for Chain {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        "carry one count for each possible row from both ends of the board to the middle, and jump over each long run \
        between holes by a rule that is proven on those counts"
            .into()
    }

    fn states(&self) -> Option<f64> {
        Some(self.reachable.most_states())
    }

    fn engines(&self) -> Engines {
        Engine::JumpsOverIntegers.into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        match &self.instance.modulus {
            Some(modulus) => {
                with_scalars!(Some(modulus), |ring| Ok(CoefficientWindow::total(
                    ring.lift(&self.total(ring, context)?)
                )))
            }
            None => self.in_binary(context),
        }
    }

    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        self.instance.modulus.is_none().then_some(self)
    }
}

impl InAnyBase for Chain {
    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral> {
        self.total(ring, context)
    }
}
