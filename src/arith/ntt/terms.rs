//! From a convolution's residues to its terms: exact in mixed radix, then modulo a word or as digits with their
//! carries.

use std::sync::Arc;

use super::prime::TransformPrime;
use crate::arith::kernel::float_residues::{FloatLine, FloatModulus, to_integer};
use crate::arith::{Ring, Semiring, Words};
use crate::runtime::{Context, Isa};

/// The terms that one thread takes at a time.
const CHUNK: usize = 1 << 12;

/// The constants of Garner's method. A term is v₀ + p₀·v₁ + p₀p₁·v₂ + …, and each vₖ follows from the residue modulo pₖ
/// and the v before it.
pub(super) struct Garner<'a> {
    primes: &'a [Arc<TransformPrime>],
    /// For each prime, the factor of each earlier v, and last that of its own residue.
    factors: Vec<Vec<f64>>,
    isa: Isa,
}

impl<'a> Garner<'a> {
    /// The residues will have the factor `scale`, which the inverse transform leaves.
    pub fn new(primes: &'a [Arc<TransformPrime>], scale: usize, isa: Isa) -> Self {
        let factors_of = |(index, prime): (usize, &Arc<TransformPrime>)| {
            let ring = Words::new(prime.value);
            let mut places = place_values(&primes[..=index], &ring);
            let own_place = places.pop().expect("there is a prime");
            let inverse = ring.inverse(ring.mul(&own_place, &ring.number(scale as u64)));
            let of_earlier =
                places.iter().map(|place| ring.neg(&ring.mul(&ring.mul(place, &inverse), &ring.number(scale as u64))));
            of_earlier.chain([inverse]).map(|factor| prime.floats.centred(factor)).collect()
        };
        Self { primes, factors: primes.iter().enumerate().map(factors_of).collect(), isa }
    }

    /// Turns the residues modulo each prime into the v for that prime, with |v| ≤ p/2 + 1.
    pub fn terms<'b>(&'b self, blocks: Vec<&'b mut [FloatLine]>, context: Context) -> ExactTerms<'b> {
        let mut places: Vec<_> = blocks.into_iter().map(|block| block.as_flattened_mut()).collect();
        let context = context.parallel_if(places[0].len() > 2 * CHUNK);
        let mut chunked: Vec<_> = places.iter_mut().map(|place| place.chunks_mut(CHUNK)).collect();
        let chunks = std::iter::from_fn(|| chunked.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
        context.for_each(chunks, |mut places| {
            self.isa.vectorize(
                #[inline(always)]
                || {
                    for (index, (prime, factors)) in self.primes.iter().zip(&self.factors).enumerate() {
                        let (earlier, own) = places.split_at_mut(index);
                        combine(prime.floats, own[0], earlier, factors);
                    }
                },
            );
        });
        ExactTerms { primes: self.primes, places: places.into_iter().map(|place| &*place).collect(), isa: self.isa }
    }
}

#[inline(always)]
fn combine(p: FloatModulus, own: &mut [f64], earlier: &[&mut [f64]], factors: &[f64]) {
    let own_factor = factors[earlier.len()];
    own.iter_mut().for_each(|value| *value = p.mul(*value, own_factor));
    for (place, &factor) in earlier.iter().zip(factors) {
        own.iter_mut().zip(place.iter()).for_each(|(value, &earlier)| *value += p.mul(earlier, factor));
    }
    own.iter_mut().for_each(|value| *value = p.reduce(*value));
}

/// 1, p₀, p₀p₁, …, one for each prime.
fn place_values(primes: &[Arc<TransformPrime>], ring: &Words) -> Vec<u64> {
    let next = |place: &mut u64, prime: &Arc<TransformPrime>| {
        Some(std::mem::replace(place, ring.mul(place, &ring.number(prime.value))))
    };
    primes.iter().scan(ring.number(1), next).collect()
}

/// The terms of a convolution, in the mixed radix of its primes.
///
/// The sum v₀ + p₀·v₁ + … is congruent to the term modulo the primes' product P, and is below 0.51·P in magnitude. The
/// term is at most P/4, so the two are equal.
pub(crate) struct ExactTerms<'a> {
    primes: &'a [Arc<TransformPrime>],
    /// For each prime, its v of every term. Zeros may follow the last term.
    places: Vec<&'a [f64]>,
    isa: Isa,
}

impl ExactTerms<'_> {
    /// The least residues of the first `count` terms.
    pub fn modulo(&self, ring: &Words, count: usize, context: Context) -> Vec<u64> {
        let place_values = place_values(self.primes, ring);
        let small_modulus = ring.modulus().filter(|modulus| modulus >> FloatModulus::BITS == 0);
        let mut residues = vec![0; count];
        context.parallel_if(count > 2 * CHUNK).for_each(residues.chunks_mut(CHUNK).enumerate(), |(chunk, residues)| {
            let places = self.places.iter().map(|place| &place[chunk * CHUNK..]).zip(&place_values);
            match small_modulus {
                Some(modulus) => self.isa.vectorize(
                    #[inline(always)]
                    || sum_in_floats(FloatModulus::new(modulus), places, residues),
                ),
                None => sum_in_words(ring, places, residues),
            }
        });
        residues
    }

    /// Writes the first digits of the number Σ term·base^index. Each is at most 0.57·base in
    /// magnitude. There must be three primes, and the base must be from 10^18 to 2^60.
    pub fn write_digits(&self, base: i64, digits: &mut [i64], context: Context) {
        let places = self.places[..].try_into().expect("there are three primes");
        let carrying = Carrying::new(base, [self.primes[0].value, self.primes[1].value]);
        context.parallel_if(digits.len() > 2 * CHUNK).for_each(
            digits.chunks_mut(CHUNK).enumerate(),
            |(chunk, digits)| {
                self.isa.vectorize(
                    #[inline(always)]
                    || carrying.write(places, chunk * CHUNK, digits),
                );
            },
        );
    }
}

/// Turns terms v₀ + p₀·v₁ + p₀p₁·v₂ into digits, with no chain of carries from one to the next.
///
/// With p₀p₁ = c₁·base + c₀, position i gets S = v₀ + p₀·v₁ + c₀·v₂ from its own term, and c₁·v₂ from the one before.
/// Floats estimate S/base, which is below 2^47.1, to within 1/16, and the nearest integer q is carried to the next
/// position. So S − q·base is at most 0.5625·base, and wrapping arithmetic finds it exactly.
#[derive(Clone, Copy)]
struct Carrying {
    base: i64,
    /// p₀, c₀ and c₁.
    factors: [i64; 3],
    /// Each of those over the base.
    shares: [f64; 3],
}

impl Carrying {
    fn new(base: i64, [p0, p1]: [u64; 2]) -> Self {
        let product = i128::from(p0) * i128::from(p1);
        let c1 = (product + i128::from(base / 2)) / i128::from(base);
        let c0 = product - c1 * i128::from(base);
        let factors = [p0 as i64, c0 as i64, c1 as i64];
        Self { base, factors, shares: factors.map(|factor| factor as f64 / base as f64) }
    }

    /// What stays at a position, and what it carries.
    #[inline(always)]
    fn split(self, v0: f64, v1: f64, v2: f64, v2_before: f64) -> (i64, i64) {
        let Self { base, factors: [p0, c0, c1], shares: [p0_share, c0_share, c1_share] } = self;
        let carry = to_integer(v2.mul_add(c0_share, v1.mul_add(p0_share, v2_before * c1_share)));
        let sum = to_integer(v0)
            .wrapping_add(to_integer(v1).wrapping_mul(p0))
            .wrapping_add(to_integer(v2).wrapping_mul(c0))
            .wrapping_add(to_integer(v2_before).wrapping_mul(c1));
        (sum.wrapping_sub(carry.wrapping_mul(base)), carry)
    }

    /// The same for any position, with zeros before the first term and after the last.
    #[inline(always)]
    fn split_at(self, [v0, v1, v2]: [&[f64]; 3], position: usize) -> (i64, i64) {
        let at = |place: &[f64], index: usize| place.get(index).copied().unwrap_or(0.0);
        self.split(at(v0, position), at(v1, position), at(v2, position), at(v2, position.wrapping_sub(1)))
    }

    /// Writes the digits from position `start` on.
    #[inline(always)]
    fn write(self, places: [&[f64]; 3], start: usize, digits: &mut [i64]) {
        let mut carries = vec![0; digits.len() + 1];
        carries[0] = self.split_at(places, start.wrapping_sub(1)).1;
        (digits[0], carries[1]) = self.split_at(places, start);
        let end = (start + digits.len()).min(places[0].len());
        let first = (start + 1).min(end);
        let [v0, v1, v2] = places.map(|place| &place[first..end]);
        let inputs = v0.iter().zip(v1).zip(v2.iter().zip(&places[2][first - 1..]));
        for ((digit, carry), ((&v0, &v1), (&v2, &before))) in digits[1..].iter_mut().zip(&mut carries[2..]).zip(inputs)
        {
            (*digit, *carry) = self.split(v0, v1, v2, before);
        }
        for index in 1 + end - first..digits.len() {
            (digits[index], carries[index + 1]) = self.split_at(places, start + index);
        }
        for (digit, carry) in digits.iter_mut().zip(carries) {
            *digit = digit.wrapping_add(carry);
        }
    }
}

/// Writes the terms modulo m, which is below 2^49. A v is below 2^48.1 and a centred factor at most m/2, so each
/// quotient is below 2^48, and [`FloatModulus::mul`] gives less than 0.57m + 1.
#[inline(always)]
fn sum_in_floats<'a>(m: FloatModulus, places: impl Iterator<Item = (&'a [f64], &'a u64)>, residues: &mut [u64]) {
    let sums: &mut [f64] = bytemuck::cast_slice_mut(residues);
    for (place, &value) in places {
        let factor = m.centred(value);
        sums.iter_mut().zip(place).for_each(|(sum, &v)| *sum += m.mul(v, factor));
    }
    residues.iter_mut().for_each(|residue| *residue = m.least(f64::from_bits(*residue)));
}

/// Writes the terms modulo a number from 2^49 up. Each |v| is below that, and so is a residue already.
fn sum_in_words<'a>(ring: &Words, places: impl Iterator<Item = (&'a [f64], &'a u64)>, residues: &mut [u64]) {
    for (place, value) in places {
        let opposite = ring.neg(value);
        for (residue, &v) in residues.iter_mut().zip(place) {
            let factor = std::hint::select_unpredictable(v < 0.0, opposite, *value);
            *residue = ring.add(residue, &ring.mul(&(to_integer(v.abs()) as u64), &factor));
        }
    }
}
