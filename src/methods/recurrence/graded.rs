//! The recurrence of a strip's counting polynomials modulo one prime, from its recurrences at many values of x.
//!
//! The polynomials Z(n) obey a monic recurrence of order at most d, whose coefficients are polynomials in x too. At
//! each of N points, Berlekamp–Massey finds the shortest recurrence from 2d terms. If all have the same order,
//! interpolation gives a candidate Q. Its error Σ Q(i)·Z(n + i) is 0 at every point, so it is the zero polynomial if
//! its degree is below N. That is checked for each n < d. The errors obey the known recurrence, so all the later ones
//! are 0 as well.
//!
//! The order drops only at the roots of one polynomial, so a set of points seldom has to be replaced. The time is that
//! of N sweeps and of 2d interpolations, each quadratic in N.

use num_bigint::BigInt;

use super::GradedSequence;
use super::proof::{self, Image};
use crate::arith::{Scalars, Semiring, Words, fitting, poly, primes};
use crate::methods::modular::Points;
use crate::problem::{Error, Result};
use crate::runtime::{Context, Isa};

/// A smaller prime may have too few good points.
pub(super) const LEAST_PRIME: u64 = 1 << 28;

/// Small numbers such as 0 and 1 are often special, so the points start far from them.
const FIRST_POINT: u64 = 1 << 20;

/// The shortest recurrence modulo the prime.
///
/// `degrees[n]` bounds the degree of every term up to index n, for the 2d terms that `terms` gives at each point.
pub(super) fn image(
    prime: u64,
    degrees: &[usize],
    terms: impl Fn(Points, Context) -> Result<Vec<Vec<u64>>>,
    isa: Isa,
    mut context: Context,
) -> Result<Image> {
    let order_bound = degrees.len() / 2;
    let mut points = FIRST_POINT..FIRST_POINT + points_for(degrees[degrees.len() - 1] as f64) as u64;
    while points.end <= prime {
        let values = terms(points.clone(), context.one_of(2))?;
        let shortest = |point: usize| fitting::shortest_recurrence(isa, prime, &values[point], context.untracked());
        let monics = context.map(values.len(), shortest).into_iter().collect::<Result<Vec<_>>>()?;
        let order = monics[0].len() - 1;
        let mut count = values.len();
        if monics.iter().all(|monic| monic.len() - 1 == order) {
            let polynomials = context.one_of(2).steps(2 * order, |position| {
                let (by_point, index) =
                    if position < order { (&monics, position) } else { (&values, position - order) };
                let values: Vec<_> = by_point.iter().map(|at_point| at_point[index]).collect();
                let mut polynomial = fitting::interpolate(isa, prime, points.start, &values, count);
                poly::trim(&Words::new(prime), &mut polynomial);
                polynomial
            })?;
            // This bounds the coefficients of Q(i)·Z(n + i) for every n < d. The leading Q(i) is 1, and is not listed.
            let error_terms = |i: usize| polynomials[..order].get(i).map_or(1, Vec::len) + degrees[order_bound - 1 + i];
            if (0..=order).all(|i| error_terms(i) <= count) {
                return Ok(Image::of_polynomials(&polynomials));
            }
            count *= 2;
        }
        points = points.end..points.end + count as u64;
        context = context.untracked();
    }
    Err(Error::out_of_primes())
}

/// The shortest recurrence over the integers of a sequence of polynomials, from twice as many terms as a bound on its
/// order.
pub(crate) fn from_polynomials(terms: &[Vec<BigInt>], isa: Isa, context: Context) -> Result<GradedSequence> {
    let term_bits = terms.iter().flatten().map(BigInt::bits).max().unwrap_or(0) as f64;
    let degrees = running_maxima(terms.iter().map(|term| term.len().saturating_sub(1)));
    let image_modulo = |prime: u64, context: Context| {
        let field = Words::new(prime);
        let residues: Vec<_> = terms.iter().map(|term| field.embed_all(term)).collect();
        let at_point = |point: u64| {
            let powers = std::iter::successors(Some(1), |power| Some(field.mul(power, &point)));
            let powers: Vec<_> = powers.take(degrees[degrees.len() - 1] + 1).collect();
            residues.iter().map(|term| field.dot_slices(term, &powers[..term.len()])).collect()
        };
        let values = |points: Points, context: Context| {
            context.steps(points.clone().count(), |index| at_point(points.start + index as u64))
        };
        image(prime, &degrees, values, isa, context)
    };
    let images = |primes: &[u64], context: Context| {
        primes.iter().map(|&prime| image_modulo(prime, context.one_of(primes.len()))).collect()
    };
    proof::prove(terms.len() / 2, |_| term_bits, primes::descending(proof::PRIME_BITS, 1), images, context)
}

/// The greatest of the first degree, of the first two, and so on, as [`image`] takes them.
pub(super) fn running_maxima(degrees: impl Iterator<Item = usize>) -> Vec<usize> {
    let so_far = |most: &mut usize, degree: usize| {
        *most = degree.max(*most);
        Some(*most)
    };
    degrees.scan(0, so_far).collect()
}

/// How many points are likely to be enough, if the last term has at most this degree.
pub(super) fn points_for(degree: f64) -> f64 {
    (1.05 * degree).ceil() + 8.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::Ring;

    /// The terms 1 + (x − c)·x^(3n) lose a root at c, which is among the first points.
    #[test]
    fn points_that_shorten_the_recurrence_are_set_aside() {
        const PRIME: u64 = 998_244_353;
        let (field, special) = (Words::new(PRIME), FIRST_POINT + 3);
        let term = |x: u64, n: u64| field.add(&1, &field.mul(&field.sub(&x, &special), &field.pow(&x, 3 * n)));
        let terms = |points: Points, _: Context| Ok(points.map(|x| (0..6).map(|n| term(x, n)).collect()).collect());
        let found = image(PRIME, &[1, 4, 7, 10, 13, 16], terms, Isa::best(), Context::for_tests()).unwrap();
        let minus = |number: u64| PRIME - number;
        let (monic, initial) = (
            [vec![0, 0, 0, 1], vec![minus(1), 0, 0, minus(1)]],
            [vec![minus(special - 1), 1], vec![1, 0, 0, minus(special), 1]],
        );
        assert_eq!(found, Image::of_polynomials(&[monic, initial].concat()));
    }
}
