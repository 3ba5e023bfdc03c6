//! The coefficients of a polynomial from its values modulo primes, where each coefficient has a bound of its own.
//!
//! The coefficients at both ends of a counting polynomial are short, so the first few primes determine them. Let M be
//! the product of the primes so far, and C the polynomial P with its coefficients reduced modulo M. Then (P − C)/M has
//! only the terms whose bound is at least M. So the next prime needs only as many values of P as there are degrees
//! from the first of those terms to the last. This is Garner's algorithm, with an interpolation for each digit.
//!
//! With n coefficients and r primes it takes about r·n·(n + r) products of words.

use std::ops::{Range, RangeInclusive};

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::arith::{Ring, Scalars, Semiring, Words, fitting, poly};
use crate::model::CoefficientWindow;
use crate::runtime::{Context, Isa};

/// Which values of a polynomial to take modulo which primes.
pub(crate) struct BoundedInterpolation {
    pub primes: Vec<u64>,
    /// For each prime, the degrees whose coefficients the primes before it may not have determined.
    open_degrees: Vec<Range<usize>>,
    wanted: RangeInclusive<usize>,
}

impl BoundedInterpolation {
    /// The values are taken at 1, 2, 3, …, since dividing by a power of the point must be possible.
    pub const FIRST_POINT: u64 = 1;

    /// The coefficient of degree k lies from 0 to `bounds[k]`, and those past the last bound are 0. The product of the
    /// `primes` must pass each wanted coefficient, and each prime the number of bounds.
    pub fn new(bounds: &[BigInt], wanted: RangeInclusive<usize>, mut primes: Vec<u64>) -> Self {
        let mut product = BigInt::one();
        let mut open_degrees = Vec::new();
        for prime in &primes {
            let is_open = |bound: &BigInt| *bound >= product;
            if !bounds.iter().take(wanted.end() + 1).skip(*wanted.start()).any(is_open) {
                break;
            }
            let ends = bounds.iter().position(is_open).zip(bounds.iter().rposition(is_open));
            open_degrees.extend(ends.map(|(first, last)| first..last + 1));
            product *= *prime;
        }
        primes.truncate(open_degrees.len());
        Self { primes, open_degrees, wanted }
    }

    /// For each prime, at how many points it needs the polynomial's value.
    pub fn point_counts(&self) -> Vec<usize> {
        self.open_degrees.iter().map(Range::len).collect()
    }

    /// The wanted coefficients, from those values for each prime.
    pub fn coefficients(&self, values: &[Vec<u64>], isa: Isa, context: Context) -> CoefficientWindow {
        let length = self.open_degrees.first().map_or(0, |degrees| degrees.end).max(self.wanted.end() + 1);
        let mut reduced = vec![BigInt::ZERO; length];
        let mut product = BigInt::one();
        for ((&prime, degrees), values) in self.primes.iter().zip(&self.open_degrees).zip(values) {
            let ring = &Words::new(prime);
            let known = ring.embed_all(&reduced);
            let product_residue = ring.embed(&product);
            // The value of (P − C)/M, without the power of x that divides all its terms.
            let value_of_rest = |index: usize| {
                let point = Self::FIRST_POINT + index as u64;
                let difference = ring.sub(&values[index], &poly::value_at(ring, &known, &point));
                let divisor = ring.mul(&product_residue, &ring.pow(&point, degrees.start as u64));
                ring.mul(&difference, &ring.inverse(divisor))
            };
            let values_of_rest = context.map(degrees.len(), value_of_rest);
            let digits = fitting::interpolate(isa, prime, Self::FIRST_POINT, &values_of_rest, degrees.len());
            for (coefficient, digit) in reduced[degrees.clone()].iter_mut().zip(digits) {
                *coefficient += &product * digit;
            }
            product *= prime;
        }
        CoefficientWindow::starting_at(
            BigUint::from(*self.wanted.start()),
            reduced.drain(self.wanted.clone()).collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::primes;

    #[test]
    fn coefficients_at_their_bounds_and_at_products_of_the_primes_come_out_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        let primes = primes::for_lanes(200.0).unwrap();
        let mut saved_points = 0;
        for _ in 0..200 {
            let coefficient = |_| {
                let product: BigInt = primes[..random.usize(..6)].iter().map(|&prime| BigInt::from(prime)).product();
                product * random.u8(1..3) - random.u8(..2)
            };
            let coefficients: Vec<_> = (0..12).map(coefficient).collect();
            let bounds: Vec<_> = coefficients.iter().map(|value| value << (random.u8(..4) / 3 * 40)).collect();
            let low = random.usize(..14);
            let high = random.usize(low..15);
            let interpolation = BoundedInterpolation::new(&bounds, low..=high, primes.clone());
            let values = |(&prime, points): (&u64, usize)| {
                let ring = &Words::new(prime);
                saved_points += coefficients.len() - points;
                Vec::from_iter((1..=points as u64).map(|x| poly::value_at(ring, &ring.embed_all(&coefficients), &x)))
            };
            let values: Vec<_> = interpolation.primes.iter().zip(interpolation.point_counts()).map(values).collect();
            let expected = (low..=high).map(|degree| coefficients.get(degree).cloned().unwrap_or_default()).collect();
            let found = interpolation.coefficients(&values, Isa::best(), Context::for_tests());
            assert_eq!(found, CoefficientWindow::starting_at(low, expected));
        }
        assert!(saved_points > 500, "{saved_points}");
    }
}
