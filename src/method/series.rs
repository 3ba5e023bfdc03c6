//! `series`: a fixed number k of pieces on a board of any size.
//!
//! The logarithm of the counting polynomial Z is a sum over clusters of clashing pieces. Up to x^k
//! they are small, so it is linear in each side once that side reaches a threshold near k. Boards
//! at the threshold and one past it then fix Z for all larger ones. This works with x·Z′/Z, which
//! is linear in the same way and has integer coefficients.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::cache::Key;
use super::{Cache, Cost, Job, Offer, Resources, Unfit};
use crate::arith::{Integers, Scalars, huge, multiply_add_seconds, poly, with_scalars};
use crate::context::Context;
use crate::error::Result;
use crate::model::{Grade, Side, Tally, Task};
use crate::problem::Method;

pub(super) fn offer(task: &Task, resources: Resources, cache: &Cache) -> Offer {
    Ok(Box::new(Series::new(task, resources, cache)?))
}

/// The length from which log Z, up to x^k, is linear in this side.
pub(crate) fn threshold(task: &Task, side: &Side, k: u64) -> u64 {
    let k = k.max(1);
    // A cluster must not reach all the way round a wrapped side.
    if side.wrapped { k + 1 } else { k - 1 + task.puzzle.rules().cluster_excess }
}

/// A small board, with its job unless a side is 0.
type Base = (Task, Option<Box<dyn Job>>);

pub(crate) struct Series {
    task: Task,
    low: u64,
    k: u64,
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
        let anchors = [&task.width, &task.height].map(|side| {
            let threshold = BigUint::from(threshold(task, side, k));
            let next = &threshold + 1u32;
            if side.length > next { vec![threshold, next] } else { vec![side.length.clone()] }
        });
        let mut bases: Vec<(Task, _)> = Vec::new();
        for (width, height) in anchors[0].iter().flat_map(|w| anchors[1].iter().map(move |h| (w, h))) {
            let width = Side::new(width.clone(), task.width.wrapped);
            let grade = Grade::Coefficients { low: 0, high: k };
            let base = Task { width, grade, ..task.with_height(height.clone()) }.upright();
            let offers = [Method::Sweep, Method::Power].map(|method| {
                if base.width.length.is_zero() { None } else { Some(super::offer(method, &base, resources, cache)) }
            });
            let job = offers[0].is_some().then(|| super::best_offer(offers.into_iter().flatten(), resources));
            bases.push((base, job.transpose()?));
        }
        Ok(Self { task: task.clone(), low, k, anchors, bases, cache: cache.clone() })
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
                Some(job) => {
                    Ok(job.run(context.share(cost.seconds / whole))?.counts.into_iter().map(BigInt::from).collect())
                }
                None => Ok(vec![BigInt::one()]),
            })?;
            let series: Vec<_> = counts.iter().map(|count| ring.embed(count)).collect();
            let derived: Vec<_> = (0..).zip(&series).map(|(n, term)| ring.mul(&ring.number(n), term)).collect();
            let mut slope = poly::product(ring, &derived, &poly::reciprocal(ring, &series, length), length);
            slope.resize(length, ring.number(0));
            Ok(slope)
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
        let step = context.share(self.own_seconds() / self.cost().seconds).one_of(self.k as usize);
        let mut counts = vec![ring.number(1)];
        for n in 1..=self.k {
            // x·Z′ = slope · Z.
            let times_n = ring.dot(counts.iter().rev().zip(&slope[1..]));
            let shared = self.task.modulus.as_ref().map_or(n, |modulus| shared_part(n, modulus));
            let mut count = ring.embed(&(ring.lift(&times_n) / shared));
            if shared < n {
                let inverse = ring.try_inverse(&ring.number(n / shared)).expect("it shares no factor");
                count = ring.mul(&count, &inverse);
            }
            counts.push(count);
            step.done()?;
        }
        let counts = counts[self.low as usize..].iter().map(|count| ring.count(count)).collect();
        Ok(Tally::starting_at(self.low, counts).reduced(self.task.modulus.as_ref()))
    }

    /// The size of the numbers in the last step.
    fn working_bits(&self) -> f64 {
        let k = self.k as f64;
        let Some(modulus) = &self.task.modulus else { return self.task.exact_bits() };
        // A prime p divides k! fewer than k / (p − 1) times.
        let small = [2u32, 3, 5, 7, 11, 13].into_iter().filter(|&p| (modulus % p).is_zero());
        modulus.bits() as f64 + small.map(|p| k * f64::from(p).log2() / f64::from(p - 1)).sum::<f64>()
    }

    fn own_seconds(&self) -> f64 {
        let (k, bits) = (self.k as f64, self.working_bits());
        let term = match &self.task.modulus {
            Some(modulus) if bits <= 64.0 => multiply_add_seconds(Some(modulus), bits),
            Some(_) => 1.5 * huge::product_seconds(bits),
            None => huge::product_seconds(bits / 5.0).min(1e-7 + bits * k * 5e-13),
        };
        (k + 20.0) * k / 2.0 * term + k * 2e-6 + 1e-5
    }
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
        let own = (self.k as f64 + 1.0) * (self.working_bits() / 8.0 + 64.0) * 40.0;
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
