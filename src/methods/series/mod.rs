//! `series`: a fixed number k of pieces on a board of any size.
//!
//! The logarithm of the counting polynomial Z is a sum over *clusters*: sets of pieces that are connected by attacks or
//! overlaps. Up to x^k the clusters are small, so log Z is linear in each side once that side reaches a threshold near
//! k. Small *base boards*, at the threshold and one past it, then fix Z for all larger boards. Each group of [`holes`]
//! adds a term of its own.
//!
//! The code uses the *slope* x·Z′/Z in place of log Z. It is linear in the same way, and has integer coefficients.
//!
//! For a piece that reaches one cell, the time and memory are those of counting a few boards of about k×k up to x^k,
//! whatever the board's own size.

mod holes;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::{Job, NoOffer, Offer};
use crate::arith::{Integers, Scalars, Semiring, huge, multiply_add_work, poly, primes, with_scalars};
use crate::model::{CoefficientWindow, Instance, Selection, Side};
use crate::problem::{Engine, Engines, Method, Result};
use crate::runtime::{Cache, CacheKey, Context, Cost, Meter, Resources, Work, cache, work};

pub(super) fn offer(instance: &Instance, resources: Resources, cache: &Cache, meter: &Meter) -> Offer {
    Ok(Box::new(Series::new(instance, resources, cache, meter)?))
}

/// The width and the height from which log Z, up to x^k, is linear in each.
///
/// Up to x^k, a cluster has at most k pieces. Let r be the piece's reach along a side. Pieces that attack each other
/// stand at most r apart, so a cluster of them spans s ≤ (k−1)·r + 1 cells. A tile spans up to r + 1 cells, and each
/// further one adds at most r, so for tiles s ≤ k·r + 1. An open side of length n holds the cluster in n − s + 1
/// places. That formula is right from n = s − 1 on, where it gives 0. A wrapped side holds it in n places once no
/// cluster can meet its own copy, which takes n > k·r.
pub(crate) fn thresholds(instance: &Instance, k: u64) -> [u64; 2] {
    let reach = instance.model.rule.reach();
    let [across, along] = cluster_spans(instance, k);
    // A wrapped side of 1 would be open.
    let threshold =
        |side: &Side, reach: usize, span| if side.wrapped { (k.max(1) * reach as u64 + 1).max(2) } else { span };
    [threshold(&instance.width, reach.columns, across), threshold(&instance.height, reach.rows, along)]
}

/// The farthest that two cells of a cluster lie apart, across the board and along it: s − 1 above.
fn cluster_spans(instance: &Instance, k: u64) -> [u64; 2] {
    let reach = instance.model.rule.reach();
    let reaches = if instance.model.rule.is_tiles() { k.max(1) } else { k.max(1) - 1 };
    [reach.columns, reach.rows].map(|reach| reaches * reach as u64)
}

/// A small board, with its job unless a side is 0.
type PlannedBase = (BaseBoard, Option<Arc<dyn Job>>);

/// A small board whose first counts fix those of larger ones. Only the instance tells one from another.
#[derive(Clone)]
struct BaseBoard {
    instance: Instance,
    /// The job that was planned for the instance. The cache keeps its keys, and must not keep the job's diagrams too.
    job: Option<Weak<dyn Job>>,
}

impl BaseBoard {
    fn plan(instance: Instance, resources: Resources, meter: &Meter) -> Result<PlannedBase, NoOffer> {
        let offer = |method, resources| super::offer(method, &instance, resources, &Cache::default(), meter);
        let best = || resources.best_in_turn([Method::Sweep, Method::Power], offer, |job| job.cost());
        let job = (!instance.width.length.is_zero()).then(best).transpose()?.map(Arc::from);
        Ok((Self { instance, job: job.as_ref().map(Arc::downgrade) }, job))
    }
}

impl PartialEq for BaseBoard {
    fn eq(&self, other: &Self) -> bool {
        self.instance == other.instance
    }
}

impl Eq for BaseBoard {}

impl Hash for BaseBoard {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.instance.hash(state);
    }
}

impl CacheKey for BaseBoard {
    type Value = Vec<BigInt>;

    fn compute(&self, _: Resources, context: Context) -> Result<Vec<BigInt>> {
        match &self.job {
            Some(job) => Ok(job.upgrade().expect("the series that asks holds the job").run(context)?.counts),
            None => Ok(vec![BigInt::one()]),
        }
    }

    fn bytes(&self, counts: &Vec<BigInt>) -> u64 {
        cache::bytes_of(counts) + self.instance.modulus.as_ref().map_or(0, BigUint::bits) / 8
    }
}

pub(crate) struct Series {
    instance: Instance,
    /// The counts from `low` to `k` pieces are wanted.
    low: u64,
    k: u64,
    /// The length of the numbers with which Z is recovered from its slope.
    working_bits: f64,
    /// The lengths that stand for each side: the side itself, or its threshold and the next.
    anchors: [Vec<BigUint>; 2],
    /// One board for each pair of anchors. Then two for each group of holes: its surroundings with the holes, and
    /// without.
    bases: Vec<PlannedBase>,
    resources: Resources,
    cache: Cache,
}

impl Series {
    pub fn new(instance: &Instance, resources: Resources, cache: &Cache, meter: &Meter) -> Result<Self, NoOffer> {
        let (low, k) = match instance.selection {
            Selection::Coefficients { low, high } if instance.holes.count() <= holes::MOST_HOLES.into() => (low, high),
            _ => return Err(NoOffer::Only("a given number of pieces on a board with few holes")),
        };
        resources.require(Engine::Series)?;
        if k > u64::from(u32::MAX) {
            return Err(NoOffer::OutOfReach);
        }
        let [across, along] = thresholds(instance, k);
        let anchors = [(&instance.width, across), (&instance.height, along)].map(|(side, threshold)| {
            let threshold = BigUint::from(threshold);
            let next = &threshold + 1u32;
            if side.length > next { vec![threshold, next] } else { vec![side.length.clone()] }
        });
        let plain = Instance {
            selection: Selection::Coefficients { low: 0, high: k },
            holes: Default::default(),
            ..instance.clone()
        };
        let mut boards = Vec::new();
        for (width, height) in anchors[0].iter().flat_map(|w| anchors[1].iter().map(move |h| (w, h))) {
            boards.push(Instance {
                width: Side::new(width.clone(), instance.width.wrapped),
                ..plain.with_height(height.clone())
            });
        }
        for with_holes in holes::surroundings(&Instance { selection: plain.selection, ..instance.clone() }, k) {
            boards.extend([with_holes.clone(), Instance { holes: Default::default(), ..with_holes }]);
        }
        let mut bases: Vec<PlannedBase> = Vec::new();
        // The largest come first. If one is far past the limits, planning the others would only delay the refusal.
        for small in boards.iter().rev().map(Instance::upright) {
            let (base, job) = BaseBoard::plan(small, resources, meter)?;
            let cost = job.as_ref().map(|job| job.cost()).unwrap_or_default();
            let is_hopeless = cost.seconds() >= 2.0 * resources.seconds || cost.bytes > resources.bytes;
            if is_hopeless {
                return Err(NoOffer::Beyond(cost.times(anchors[0].len().max(anchors[1].len()) as f64)));
            }
            bases.push((base, job));
        }
        bases.reverse();
        let working_bits = match &instance.modulus {
            Some(modulus) => modulus.bits() as f64 + shared_bits(k, modulus),
            None => instance.exact_bits(),
        };
        Ok(Self { instance: instance.clone(), low, k, working_bits, anchors, bases, resources, cache: cache.clone() })
    }

    /// The cost of each base that is no repeat of an earlier one.
    fn base_costs(&self) -> impl Iterator<Item = Cost> {
        self.bases.iter().enumerate().map(|(index, (base, job))| {
            let is_new = !self.bases[..index].iter().any(|earlier| earlier.0 == *base);
            job.as_ref().filter(|_| is_new).map(|job| job.cost()).unwrap_or_default()
        })
    }

    /// The slope x·Z′/Z of each base.
    fn slopes<R: Scalars>(&self, ring: &R, context: Context) -> Result<Vec<Vec<R::Elem>>> {
        let length = self.k as usize + 1;
        let whole = self.cost().work;
        let costs: Vec<_> = self.base_costs().collect();
        let slope = |((base, _), cost): (&PlannedBase, Cost)| {
            let counts = self.cache.get(base, self.resources, context.share(cost.work / whole))?;
            let series: Vec<_> = counts.iter().map(|count| ring.embed(count)).collect();
            let derived: Vec<_> = (0..).zip(&series).map(|(n, term)| ring.mul(&ring.number(n), term)).collect();
            let mut slope = poly::product(ring, &derived, &poly::reciprocal(ring, &series, length), length);
            slope.resize(length, ring.number(0));
            context.check().map(|()| slope)
        };
        self.bases.iter().zip(costs).map(slope).collect()
    }

    /// The factor of each anchor in the linear extrapolation along a side. `[a, b]` stands for a + b·(the side's
    /// length).
    fn anchor_factors(&self, side: usize) -> Vec<[BigInt; 2]> {
        match &self.anchors[side][..] {
            [first, second] => vec![[second.clone().into(), (-1).into()], [-BigInt::from(first.clone()), 1.into()]],
            _ => vec![[1.into(), 0.into()]],
        }
    }

    /// For a board without holes, x·Z′/Z as a function of the sides: entry `[a][b]` is the factor of width^a ·
    /// height^b.
    pub fn bilinear_slope(&self, context: Context) -> Result<[[Vec<BigInt>; 2]; 2]> {
        let slopes = self.slopes(&Integers::EXACT, context)?;
        Ok([0, 1].map(|a| {
            [0, 1].map(|b| self.blend(&Integers::EXACT, &slopes, |across| across[a].clone(), |along| along[b].clone()))
        }))
    }

    /// The sum of the bases' slopes, each times its factor. `across` and `along` turn the
    /// [factor](Self::anchor_factors) of an anchor into a number, for the width and for the height.
    fn blend<R: Scalars>(
        &self,
        ring: &R,
        slopes: &[Vec<R::Elem>],
        across: impl Fn(&[BigInt; 2]) -> BigInt,
        along: impl Fn(&[BigInt; 2]) -> BigInt,
    ) -> Vec<R::Elem> {
        let mut factors = Vec::new();
        for first in self.anchor_factors(0) {
            factors.extend(self.anchor_factors(1).iter().map(|second| ring.embed(&(across(&first) * along(second)))));
        }
        let with_and_without_holes = [1, -1].map(|sign| ring.embed(&sign.into())).into_iter().cycle();
        factors.extend(with_and_without_holes.take(slopes.len() - factors.len()));
        (0..=self.k as usize).map(|n| ring.dot(factors.iter().zip(slopes.iter().map(|slope| &slope[n])))).collect()
    }

    /// Z is recovered by dividing by 1, 2, …, k. Each division by a factor that the modulus shares
    /// costs that much precision, so work modulo the modulus times all of them.
    ///
    /// The bases are still counted modulo the modulus alone. That is enough, since Z is a product of whole powers of
    /// their polynomials.
    fn working_modulus(&self) -> Option<BigUint> {
        let modulus = self.instance.modulus.as_ref()?;
        Some((2..=self.k).fold(modulus.clone(), |product, n| product * shared_part(n, modulus)))
    }

    fn window<R: Scalars>(&self, ring: &R, context: Context) -> Result<CoefficientWindow> {
        let at = |side: &Side| {
            let length = BigInt::from(side.length.clone());
            move |[constant, per_cell]: &[BigInt; 2]| constant + per_cell * &length
        };
        let slope = self.blend(ring, &self.slopes(ring, context)?, at(&self.instance.width), at(&self.instance.height));
        let divide = |times_n: R::Elem, n: u64| {
            let shared = self.instance.modulus.as_ref().map_or(n, |modulus| shared_part(n, modulus));
            let count = ring.embed(&(ring.lift(&times_n) / shared));
            if shared == n {
                return count;
            }
            ring.mul(&count, &ring.try_inverse(&ring.number(n / shared)).expect("it shares no factor"))
        };
        let context = context.share(self.own_work() / self.cost().work);
        let counts = from_slope(ring, &slope, ring.number(1), divide, context)?;
        let counts = counts[self.low as usize..].iter().map(|count| ring.lift(count)).collect();
        Ok(CoefficientWindow::starting_at(self.low, counts).reduced(self.instance.modulus.as_ref()))
    }

    /// The work apart from counting the bases.
    fn own_work(&self) -> Work {
        // The slopes of the bases take about as long as this many more rounds of the recurrence.
        const SLOPE_ROUNDS: f64 = 20.0;
        let (k, bits) = (self.k as f64, self.working_bits);
        let term = match &self.instance.modulus {
            Some(modulus) if bits <= 64.0 => multiply_add_work(Some(modulus), bits),
            Some(_) => 1.5 * huge::product_work(bits),
            None => huge::product_work(bits / 5.0).min(work::ALLOCATION + bits * k / 2600.0 * work::LIMB_PRODUCT),
        };
        (k + SLOPE_ROUNDS) * k / 2.0 * term + k * 20.0 * work::ALLOCATION + work::SETUP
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
    let residue = (modulus % n).iter_u64_digits().next().unwrap_or(0);
    let mut rest = n;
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
        Cost { work: self.shared_work() + self.own_work(), bytes }
    }

    fn shared_work(&self) -> Work {
        self.base_costs().map(|cost| cost.work).sum()
    }

    fn cached_work(&self) -> Work {
        let cached = self.bases.iter().zip(self.base_costs()).filter(|((base, _), _)| self.cache.contains(base));
        cached.map(|(_, cost)| cost.work).sum()
    }

    fn describe(&self) -> String {
        let largest = self.bases.iter().map(|(base, _)| &base.instance).max_by_key(|instance| instance.area());
        let largest = largest.expect("there is a base");
        format!(
            "count on boards of at most {}x{}, and extend to this one: so few pieces only affect each other nearby",
            largest.width.length, largest.height.length
        )
    }

    fn states(&self) -> Option<f64> {
        self.bases.last()?.1.as_ref()?.states()
    }

    fn engines(&self) -> Engines {
        self.bases.iter().flat_map(|base| &base.1).fold(Engine::Series.into(), |all, job| all | job.engines())
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let modulus = self.working_modulus();
        with_scalars!(modulus.as_ref(), |ring| self.window(ring, context))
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
