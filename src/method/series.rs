//! `series`: a fixed number k of pieces on a board of any size.
//!
//! The logarithm of the counting polynomial Z is a sum over clusters of clashing pieces. Up to x^k
//! they are small, so it is linear in each side once that side reaches a threshold near k. Boards
//! at the threshold and one past it then fix Z for all larger ones. This works with x·Z′/Z, which
//! is linear in the same way and has integer coefficients.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::cache::Key;
use super::{Cache, Cost, Job, Offer, Resources, Unfit};
use crate::arith::{Integers, Scalars, Semiring, huge, multiply_add_seconds, poly, primes, with_scalars};
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;
use crate::model::{Grade, Side, Tally, Task};
use crate::problem::Method;

pub(super) fn offer(task: &Task, resources: Resources, cache: &Cache) -> Offer {
    Ok(Box::new(Series::new(task, resources, cache)?))
}

/// The width and the height from which log Z, up to x^k, is linear in each.
///
/// A cluster is a set of at most k places, each of which clashes with another. Let r be the piece's reach
/// along a side. Attacking pieces that clash stand at most r apart, so a cluster spans s ≤ (k−1)·r + 1 cells.
/// Each tile after the first adds at most r cells to its r + 1, so there s ≤ k·r + 1. An open side of length n
/// holds the cluster in n − s + 1 places, which is right, as 0, from n = s − 1 on. A wrapped side holds it in
/// n places once no cluster can meet its own copy, which takes n > k·r.
pub(crate) fn thresholds(task: &Task, k: u64) -> [u64; 2] {
    let (k, reach) = (k.max(1), task.puzzle.rule.reach());
    let links = if task.puzzle.rule.is_tiles() { k } else { k - 1 };
    // A wrapped side of 1 would be open.
    let threshold =
        |side: &Side, reach: usize| if side.wrapped { (k * reach as u64 + 1).max(2) } else { links * reach as u64 };
    [threshold(&task.width, reach.columns), threshold(&task.height, reach.rows)]
}

/// A small board, with its job unless a side is 0.
type Base = (Task, Option<Box<dyn Job>>);

pub(crate) struct Series {
    task: Task,
    low: u64,
    k: u64,
    /// The size of the numbers in the last step.
    working_bits: f64,
    /// The lengths that stand for each side: the side itself, or its threshold and the next.
    anchors: [Vec<BigUint>; 2],
    /// One for each pair of anchors.
    bases: Vec<Base>,
    cache: Cache,
}

impl Series {
    pub fn new(task: &Task, resources: Resources, cache: &Cache) -> Result<Self, Unfit> {
        let (Grade::Coefficients { low, high: k }, true) = (task.grade, task.holes.is_empty()) else {
            return Err(Unfit::Only("a given number of pieces on a board without holes"));
        };
        if k >> 32 != 0 {
            return Err(Unfit::OutOfReach);
        }
        let [across, along] = thresholds(task, k);
        let anchors = [(&task.width, across), (&task.height, along)].map(|(side, threshold)| {
            let threshold = BigUint::from(threshold);
            let next = &threshold + 1u32;
            if side.length > next { vec![threshold, next] } else { vec![side.length.clone()] }
        });
        let mut bases: Vec<(Task, _)> = Vec::new();
        // The largest comes first. If it is far past the limits, planning the others would only delay the refusal.
        for (width, height) in anchors[0].iter().flat_map(|w| anchors[1].iter().map(move |h| (w, h))).rev() {
            let width = Side::new(width.clone(), task.width.wrapped);
            let grade = Grade::Coefficients { low: 0, high: k };
            let base = Task { width, grade, ..task.with_height(height.clone()) }.upright();
            let offer = |method, resources| super::offer(method, &base, resources, cache);
            let best = || resources.best_in_turn([Method::Sweep, Method::Power], offer, |job| job.cost());
            let job = (!base.width.length.is_zero()).then(best).transpose()?;
            let cost = job.as_ref().map(|job| job.cost()).unwrap_or_default();
            let is_hopeless = cost.seconds >= 2.0 * resources.seconds || cost.bytes > resources.bytes;
            if is_hopeless && !cache.contains(&Key::SeriesBase(base.clone())) {
                return Err(Unfit::Beyond(cost.times(anchors[0].len().max(anchors[1].len()) as f64)));
            }
            bases.push((base, job));
        }
        bases.reverse();
        let working_bits = match &task.modulus {
            Some(modulus) => modulus.bits() as f64 + shared_bits(k, modulus),
            None => task.exact_bits(),
        };
        Ok(Self { task: task.clone(), low, k, working_bits, anchors, bases, cache: cache.clone() })
    }

    /// The cost of each base that is neither known nor a repeat of an earlier one.
    fn base_costs(&self) -> impl Iterator<Item = Cost> {
        self.bases.iter().enumerate().map(|(index, (base, job))| {
            let is_new = !self.bases[..index].iter().any(|earlier| earlier.0 == *base)
                && !self.cache.contains(&Key::SeriesBase(base.clone()));
            job.as_ref().filter(|_| is_new).map(|job| job.cost()).unwrap_or_default()
        })
    }

    /// x·Z′/Z for the bases, the width's anchor changing slowest.
    fn slopes<R: Scalars>(&self, ring: &R, context: Context) -> Result<Vec<Vec<R::Elem>>> {
        let (length, whole) = (self.k as usize + 1, self.cost().seconds);
        let costs: Vec<_> = self.base_costs().collect();
        let slope = |((base, job), cost): (&Base, Cost)| {
            let counts = self.cache.get_or(Key::SeriesBase(base.clone()), || match job {
                Some(job) => Ok(job.run(context.share(cost.seconds / whole))?.counts),
                None => Ok(vec![BigInt::one()]),
            })?;
            let series: Vec<_> = counts.iter().map(|count| ring.embed(count)).collect();
            let derived: Vec<_> = (0..).zip(&series).map(|(n, term)| ring.mul(&ring.number(n), term)).collect();
            let mut slope = poly::product(ring, &derived, &poly::reciprocal(ring, &series, length), length);
            slope.resize(length, ring.number(0));
            context.share(0.0).done().map(|()| slope)
        };
        self.bases.iter().zip(costs).map(slope).collect()
    }

    /// The weight of each anchor of a side, as (constant, slope) in the side's length.
    fn weights(&self, side: usize) -> Vec<[BigInt; 2]> {
        match &self.anchors[side][..] {
            [first, second] => vec![[second.clone().into(), (-1).into()], [-BigInt::from(first.clone()), 1.into()]],
            _ => vec![[1.into(), 0.into()]],
        }
    }

    /// x·Z′/Z as a function of the sides: entry `[a][b]` is the factor of width^a · height^b.
    pub fn bilinear_slope(&self, context: Context) -> Result<[[Vec<BigInt>; 2]; 2]> {
        let slopes = self.slopes(&Integers::EXACT, context)?;
        Ok([0, 1].map(|a| {
            [0, 1].map(|b| self.blend(&Integers::EXACT, &slopes, |across| across[a].clone(), |along| along[b].clone()))
        }))
    }

    fn blend<R: Scalars>(
        &self,
        ring: &R,
        slopes: &[Vec<R::Elem>],
        across: impl Fn(&[BigInt; 2]) -> BigInt,
        along: impl Fn(&[BigInt; 2]) -> BigInt,
    ) -> Vec<R::Elem> {
        let mut weights = Vec::new();
        for first in self.weights(0) {
            weights.extend(self.weights(1).iter().map(|second| ring.embed(&(across(&first) * along(second)))));
        }
        (0..=self.k as usize).map(|n| ring.dot(weights.iter().zip(slopes.iter().map(|slope| &slope[n])))).collect()
    }

    /// Z is recovered by dividing by 1, 2, …, k. Each division by a factor that the modulus shares
    /// costs that much precision, so work modulo the modulus times all of them.
    fn working_modulus(&self) -> Option<BigUint> {
        let modulus = self.task.modulus.as_ref()?;
        Some((2..=self.k).fold(modulus.clone(), |product, n| product * shared_part(n, modulus)))
    }

    fn tally<R: Scalars>(&self, ring: &R, context: Context) -> Result<Tally> {
        let at = |side: &Side| {
            let length = BigInt::from(side.length.clone());
            move |[constant, slope]: &[BigInt; 2]| constant + slope * &length
        };
        let slope = self.blend(ring, &self.slopes(ring, context)?, at(&self.task.width), at(&self.task.height));
        let divide = |times_n: R::Elem, n: u64| {
            let shared = self.task.modulus.as_ref().map_or(n, |modulus| shared_part(n, modulus));
            let count = ring.embed(&(ring.lift(&times_n) / shared));
            if shared == n {
                return count;
            }
            ring.mul(&count, &ring.try_inverse(&ring.number(n / shared)).expect("it shares no factor"))
        };
        let context = context.share(self.own_seconds() / self.cost().seconds);
        let counts = from_slope(ring, &slope, ring.number(1), divide, context)?;
        let counts = counts[self.low as usize..].iter().map(|count| ring.lift(count)).collect();
        Ok(Tally::starting_at(self.low, counts).reduced(self.task.modulus.as_ref()))
    }

    fn own_seconds(&self) -> f64 {
        // The slopes of the bases take about as long as this many more rounds of the recurrence.
        const SLOPE_ROUNDS: f64 = 20.0;
        let (k, bits) = (self.k as f64, self.working_bits);
        let term = match &self.task.modulus {
            Some(modulus) if bits <= 64.0 => multiply_add_seconds(Some(modulus), bits),
            Some(_) => 1.5 * huge::product_seconds(bits),
            None => huge::product_seconds(bits / 5.0).min(rates::ALLOCATION + bits * k * rates::BIT_PRODUCT),
        };
        (k + SLOPE_ROUNDS) * k / 2.0 * term + k * rates::SERIES_DIVISION + rates::SERIES_START
    }
}

/// The coefficients of Z from those of x·Z′/Z, and from its constant term: n·Z(n) = Σ slope(j)·Z(n − j).
/// `divide` takes n·Z(n) and n to Z(n).
pub(crate) fn from_slope<R: Semiring>(
    ring: &R,
    slope: &[R::Elem],
    constant: R::Elem,
    divide: impl Fn(R::Elem, u64) -> R::Elem,
    context: Context,
) -> Result<Vec<R::Elem>> {
    let step = context.one_of(slope.len() - 1);
    let mut coefficients = vec![constant];
    for n in 1..slope.len() as u64 {
        let times_n = ring.dot(coefficients.iter().rev().zip(&slope[1..]));
        coefficients.push(divide(times_n, n));
        step.done()?;
    }
    Ok(coefficients)
}

/// No less than the bits of the part of k! whose primes divide the modulus.
fn shared_bits(k: u64, modulus: &BigUint) -> f64 {
    // Trial division may read this many words, so that planning stays quick.
    const MOST_WORDS: u64 = 1 << 16;
    let last_trial = k.min(MOST_WORDS / modulus.bits().div_ceil(64)).max(1);
    // A prime p divides k! fewer than k / (p − 1) times.
    let bits_of = |prime: u64| if prime > k { 0.0 } else { k as f64 * (prime as f64).log2() / (prime - 1) as f64 };
    if let Some(prime) = modulus.to_i64().map(|word| word as u64).filter(|&word| primes::is_prime(word)) {
        return bits_of(prime);
    }
    let factors = (2..=last_trial).filter(|&trial| (modulus % trial).is_zero() && primes::is_prime(trial));
    // The primes that were not tried are larger, and their logarithms add up to less than the modulus's.
    let untried = if last_trial < k { k as f64 * modulus.bits() as f64 / last_trial as f64 } else { 0.0 };
    // All of k! is less than k^k.
    (factors.map(bits_of).sum::<f64>() + untried).min(k as f64 * (k.max(1) as f64).log2())
}

/// The largest divisor of `n` whose primes all divide the modulus.
fn shared_part(n: u64, modulus: &BigUint) -> u64 {
    let (mut rest, residue) = (n, (modulus % n).iter_u64_digits().next().unwrap_or(0));
    loop {
        match rest.gcd(&residue) {
            1 => return n / rest,
            common => rest /= common,
        }
    }
}

impl Job for Series {
    fn cost(&self) -> Cost {
        let own = (self.k as f64 + 1.0) * (self.working_bits / 8.0 + 64.0) * 40.0;
        let bytes = self.base_costs().map(|cost| cost.bytes).fold(0.0, f64::max) + own;
        Cost { seconds: self.shared_seconds() + self.own_seconds(), bytes }
    }

    fn shared_seconds(&self) -> f64 {
        self.base_costs().map(|cost| cost.seconds).sum()
    }

    fn describe(&self) -> String {
        let (last, _) = &self.bases[self.bases.len() - 1];
        format!(
            "count on boards of at most {}x{}, and extend to this one: so few pieces only affect each other nearby",
            last.width.length, last.height.length
        )
    }

    fn states(&self) -> Option<f64> {
        self.bases.last()?.1.as_ref()?.states()
    }

    fn passes_through_exact(&self) -> bool {
        self.bases.iter().flat_map(|base| &base.1).any(|job| job.passes_through_exact())
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let modulus = self.working_modulus();
        with_scalars!(modulus.as_ref(), |ring| self.tally(ring, context))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_working_modulus_is_priced_for_every_prime_that_it_shares() {
        let large = BigUint::from(1009u32).pow(700);
        let words = [2u64, 17, 1009, 9973, 17 * 1009, 1_000_000, 1_000_000_007].map(BigUint::from);
        for (modulus, k) in words.iter().chain([&large]).flat_map(|modulus| [0, 16, 10_000].map(|k| (modulus, k))) {
            let needed: f64 = (2..=k).map(|n| (shared_part(n, modulus) as f64).log2()).sum();
            assert!(shared_bits(k, modulus) >= needed, "{modulus}, {k}");
            assert!(*modulus == large || shared_bits(k, modulus) <= 1.1 * needed + 8.0, "{modulus}, {k}");
        }
    }
}
