//! The product of one polynomial over the roots of a monic one, modulo any number.
//!
//! Modulo a prime word, [`half_gcd`] finds it in quasi-linear time. Any other modulus takes quadratic time, by Euclid's
//! algorithm, which divides by each remainder's leading coefficient. Where that is no unit, one of three things serves:
//!
//! - Some coefficient shares only some of the modulus's primes. The modulus then splits in two.
//! - Every coefficient is nilpotent, which means that it shares them all. They have a common factor.
//! - Those above the highest unit are nilpotent. Hensel's lemma then splits the polynomial into one
//!   that leads with a unit, and one whose reverse is monic.

mod half_gcd;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::poly::{self, Poly};
use super::{Integers, Quotient, Ring, Scalars, Semiring, Words, multiply_add_work, primes, with_scalars};
use crate::problem::Result;
use crate::runtime::{Context, Cost, work};

/// The least residue of the product of `other` over the roots of `monic`. `other` must have the lower degree.
pub(crate) fn resultant(modulus: &BigUint, monic: &[BigInt], other: &[BigInt], context: Context) -> Result<BigUint> {
    if let Some(field) = field_for_half_gcd(modulus, monic.len()) {
        let residue = half_gcd::resultant(&field, field.embed_all(monic), field.embed_all(other), context)?;
        return context.done().map(|()| residue.into());
    }
    let mut moduli = vec![modulus.clone()];
    let mut residue = BigInt::ZERO;
    // The product of the moduli that `residue` is known for.
    let mut done = BigUint::one();
    while let Some(modulus) = moduli.pop() {
        let outcome = with_scalars!(Some(&modulus), |ring| {
            Euclid::new(ring, &modulus).run(ring.embed_all(monic), ring.embed_all(other), context.untracked())?
        });
        match outcome {
            EuclidOutcome::Factors(factors) => moduli.extend(factors),
            EuclidOutcome::Residue(found) if done.is_one() => (residue, done) = (found, modulus),
            EuclidOutcome::Residue(found) => {
                // Chinese remaindering, for moduli that share no prime.
                let ring = Integers::new(Some(&modulus));
                let step = BigInt::from(done.clone());
                let inverse = ring.try_inverse(&ring.embed(&step)).expect("the factors share no prime");
                residue += ring.mul(&ring.sub(&found, &residue), &inverse) * step;
                done *= modulus;
            }
        }
    }
    context.done().map(|()| residue.into_parts().1)
}

fn field_for_half_gcd(modulus: &BigUint, terms: usize) -> Option<Words> {
    /// Euclid's algorithm is faster for fewer terms.
    const FEWEST_TERMS: usize = 1500;
    modulus.to_u64().filter(|&word| terms >= FEWEST_TERMS && primes::is_prime(word)).map(Words::new)
}

pub(crate) fn cost(modulus: &BigUint, degree: f64) -> Cost {
    /// A prime p divides about one leading coefficient in p, so larger ones add little.
    const SMALL_PRIMES_END: u64 = 256;
    if field_for_half_gcd(modulus, degree as usize + 1).is_some() {
        let products = 3.0 * degree.log2() * poly::product_work(Some(modulus), degree, f64::INFINITY);
        return Cost { work: products + 10.0 * degree * work::ALLOCATION, bytes: 600.0 * degree };
    }
    let is_word = Words::holding(modulus).is_some();
    // A full word has no vector steps, and past a word each step takes a long division.
    let effort = if is_word && (modulus.bits() < 64 || modulus.count_ones() == 1) { 2.0 } else { 10.0 };
    let step = effort * multiply_add_work(Some(modulus), f64::INFINITY);
    let one_run = degree * (degree * step + 5.0 * work::ALLOCATION);

    // The work of one of Hensel's liftings, relative to Euclid's steps. On words those take vector instructions.
    let lifting_effort = if is_word { 2.0 } else { 0.5 };
    let mut runs = 1.0;
    let newton_steps = (modulus.bits() as f64).log2() + 1.0;
    let small_primes = (2..SMALL_PRIMES_END.min(degree as u64)).filter(|&number| primes::is_prime(number));
    for prime in small_primes.filter(|&prime| (modulus % prime).is_zero()) {
        // Its power is split off, and takes a run of its own.
        runs += if is_word { 1.0 } else { 0.1 };
        if (modulus % (prime * prime)).is_zero() {
            runs += lifting_effort * newton_steps / prime as f64;
        }
    }
    let element_bytes = 80.0 + modulus.bits() as f64 / 4.0;
    Cost { work: runs * one_run, bytes: 6.0 * degree * element_bytes }
}

enum EuclidOutcome {
    Residue(BigInt),
    /// The modulus is their product, and they share no prime.
    Factors([BigUint; 2]),
}

/// The product of `values` over the roots of `roots`, which has the higher degree and leads with a
/// unit, times a power of that unit.
struct Norm<R: Scalars> {
    roots: Poly<R>,
    /// At least the degree of `values`, so that no step has to divide.
    lead_power: usize,
    values: Poly<R>,
}

/// The resultant is `product` times the `pending` norms.
struct Euclid<'a, R: Scalars> {
    ring: &'a R,
    modulus: &'a BigUint,
    product: R::Elem,
    pending: Vec<Norm<R>>,
}

impl<'a, R: Scalars> Euclid<'a, R> {
    fn new(ring: &'a R, modulus: &'a BigUint) -> Self {
        Self { ring, modulus, product: ring.number(1), pending: Vec::new() }
    }

    fn run(mut self, monic: Poly<R>, other: Poly<R>, context: Context) -> Result<EuclidOutcome> {
        let ring = self.ring;
        let zero = self.ring.number(0);
        self.pending.push(Norm { lead_power: monic.len(), roots: monic, values: other });
        while let Some(mut norm) = self.pending.pop().filter(|_| self.product != zero) {
            context.done()?;
            poly::trim(ring, &mut norm.values);
            let [_, .., lead] = &norm.values[..] else {
                let degree = norm.roots.len() - 1;
                self.multiply_by(norm.values.first().unwrap_or(&zero), degree);
                self.multiply_by(&norm.roots[degree], norm.lead_power);
                continue;
            };
            if let Some(inverse) = ring.try_inverse(lead) {
                self.exchange(norm, inverse);
                continue;
            }
            let Some(degree) = norm.values.iter().rposition(|term| !self.is_nilpotent(term)) else {
                self.take_out_common_factor(norm);
                continue;
            };
            match ring.try_inverse(&norm.values[degree]) {
                None => return Ok(EuclidOutcome::Factors(self.split_modulus(&norm.values[degree]))),
                Some(inverse) => self.split_values(norm, degree, inverse),
            }
        }
        Ok(EuclidOutcome::Residue(ring.lift(&self.product)))
    }

    fn multiply_by(&mut self, base: &R::Elem, exponent: usize) {
        self.product = self.ring.mul(&self.product, &self.ring.pow(base, exponent as u64));
    }

    /// No prime divides the modulus more often than it has bits.
    fn is_nilpotent(&self, element: &R::Elem) -> bool {
        self.ring.pow(element, self.modulus.bits().next_power_of_two()) == self.ring.number(0)
    }

    /// The powers of the primes that divide `element`, and the rest.
    fn split_modulus(&self, element: &R::Elem) -> [BigUint; 2] {
        let power = self.ring.pow(element, self.modulus.bits());
        let shared = self.ring.lift(&power).magnitude().gcd(self.modulus);
        [self.modulus / &shared, shared]
    }

    /// Euclid's step. For degrees n and k, N(a, b) = (−1)^(nk) · lead(b)^n / lead(a)^k · N(b, a mod b).
    fn exchange(&mut self, norm: Norm<R>, inverse: R::Elem) {
        let Norm { roots: mut a, lead_power, values: b } = norm;
        let ring = self.ring;
        let n = a.len() - 1;
        let k = b.len() - 1;
        self.multiply_by(&a[n], lead_power - k);
        if n % 2 == 1 && k % 2 == 1 {
            self.product = ring.neg(&self.product);
        }
        for start in (0..=n - k).rev() {
            let factor = ring.mul(&a[start + k], &inverse);
            ring.subtract_multiple(&mut a[start..start + k], &b, &factor);
        }
        a.truncate(k);
        self.pending.push(Norm { roots: b, lead_power: n, values: a });
    }

    /// The coefficients, as integers, are all multiples of the modulus's primes.
    fn take_out_common_factor(&mut self, mut norm: Norm<R>) {
        let ring = self.ring;
        let common = norm.values.iter().fold(BigInt::ZERO, |common, term| common.gcd(&ring.lift(term)));
        self.multiply_by(&ring.embed(&common), norm.roots.len() - 1);
        norm.values = norm.values.iter().map(|term| ring.embed(&(ring.lift(term) / &common))).collect();
        self.pending.push(norm);
    }

    /// The values' highest unit is at `degree`, and has this inverse. So their reverse is w·q, for
    /// a monic w that is a power of x but for nilpotents, and a q that begins with a unit. Over the
    /// roots of a monic a, the product of w's reverse is that of a's reverse over the roots of w.
    fn split_values(&mut self, norm: Norm<R>, degree: usize, inverse: R::Elem) {
        let ring = self.ring;
        let reversed = |poly: &[R::Elem]| poly.iter().rev().cloned().collect::<Vec<_>>();
        let (w, q) = hensel_factors(ring, &reversed(&norm.values), norm.values.len() - 1 - degree, inverse);
        let rest = Quotient::new(ring, &w).reduce(reversed(&norm.roots), Context::alone());
        // The roots' polynomial is monic only after a division by its lead, once for each root of w.
        let lead_power = norm.lead_power - (w.len() - 1);
        self.pending.push(Norm { lead_power: w.len(), roots: w, values: rest });
        self.pending.push(Norm { roots: norm.roots, lead_power, values: reversed(&q) });
    }
}

/// The monic factor of this degree, and the other, of a polynomial whose lower coefficients are
/// nilpotent and whose next has this inverse. Each of Newton's steps squares the error's ideal.
fn hensel_factors<R: Scalars>(ring: &R, whole: &[R::Elem], degree: usize, inverse: R::Elem) -> (Poly<R>, Poly<R>) {
    let mut monic = vec![ring.number(0); degree];
    monic.push(ring.number(1));
    // The other factor's inverse modulo the monic one, as nearly as the factors are known.
    let scaled = poly::product(ring, &whole[degree..], std::slice::from_ref(&inverse), degree);
    let mut near_inverse = poly::product(ring, &poly::reciprocal(ring, &scaled, degree), &[inverse], degree);
    let context = Context::alone();
    loop {
        let quotient = Quotient::new(ring, &monic);
        let other = quotient.quotient(whole, context);
        let mut error = quotient.reduce(whole.into(), context);
        poly::trim(ring, &mut error);
        if error.is_empty() {
            return (monic, other);
        }
        let near_one = quotient.mul(&quotient.reduce(other, context), &near_inverse);
        near_inverse = quotient.mul(&near_inverse, &quotient.sub(&quotient.number(2), &near_one));
        monic = quotient.add(&monic, &quotient.mul(&error, &near_inverse));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_the_product_over_known_roots() {
        let (mut random, exact) = (fastrand::Rng::with_seed(3), &Integers::EXACT);
        let carmichael = 1_791_562_810_662_585_767_521;
        let moduli = [1, 2, 8, 36, 101, 1_000_000, u64::MAX.into(), 1 << 64, 1 << 100, 6u128.pow(48), carmichael];
        for modulus in moduli.repeat(40).into_iter().map(BigUint::from) {
            let degree = random.usize(0..14);
            // Multiples of the moduli's primes make every kind of leading coefficient common.
            let mut number = || BigInt::from(random.i8(..)) * [0, 1, 1, 1, 2, 6, 30, 900][random.usize(..8)];
            let (roots, other): (Vec<_>, Vec<_>) = (0..degree).map(|_| (number(), number())).unzip();
            let times_factor = |p: Vec<_>, root: &BigInt| poly::product(exact, &p, &[-root, 1.into()], usize::MAX);
            let monic = roots.iter().fold(vec![1.into()], times_factor);
            let value = |root: &BigInt| other.iter().rev().fold(BigInt::ZERO, |sum, c| sum * root + c);
            let expected = roots.iter().map(value).product::<BigInt>().mod_floor(&modulus.clone().into());
            assert_eq!(resultant(&modulus, &monic, &other, Context::for_tests()).unwrap(), *expected.magnitude());
        }
    }

    /// Small primes, and sparse polynomials, make the degrees fall by more than 1.
    #[test]
    fn the_half_gcd_agrees_with_euclid() {
        let (mut random, mut not_zero) = (fastrand::Rng::with_seed(4), 0);
        for prime in [2, 3, 101, 998_244_353, 1_000_000_007, u64::MAX - 58].repeat(25) {
            let (degree, one_in) = (random.usize(1..8 * half_gcd::SHORTEST), [1, 1, 10, 200][random.usize(..4)]);
            let other_terms = if random.bool() { degree } else { random.usize(..=degree) };
            let mut term = |index| if index == 0 || random.u8(..one_in) == 0 { random.u64(..prime) } else { 0 };
            let monic: Vec<_> = (0..degree).map(&mut term).chain([1]).collect();
            let other: Vec<_> = (0..other_terms).map(term).collect();
            let (field, context) = (Words::new(prime), Context::for_tests());
            let by_euclid = Euclid::new(&field, &prime.into()).run(monic.clone(), other.clone(), context).unwrap();
            let by_halves = half_gcd::resultant(&field, monic, other, context).unwrap();
            assert!(
                matches!(by_euclid, EuclidOutcome::Residue(residue) if residue == by_halves.into()),
                "{degree} modulo {prime}"
            );
            not_zero += usize::from(by_halves != 0);
        }
        assert!(not_zero > 90, "{not_zero}");
    }

    #[test]
    fn a_composite_modulus_is_priced_like_a_prime_of_its_size_below_the_half_gcd() {
        let work = |modulus: u128| cost(&modulus.into(), 1000.0).work;
        assert_eq!(work(1_000_000_016_000_000_063), work((1 << 61) - 1));
        assert!(work(1_791_562_810_662_585_767_521) < 3.0 * work((1 << 89) - 1));
    }
}
