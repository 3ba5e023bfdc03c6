//! The shortest recurrence of an integer sequence, with a proof.
//!
//! Suppose that some monic recurrence of order at most d is known to hold. Then modulo a prime,
//! Berlekamp–Massey on 2d terms finds the shortest one there, which is no longer than the true one.
//! Chinese remaindering over the primes that gave the greatest order r yields a candidate Q. Its
//! errors Σ Q(i)·a(n + i) are multiples of all those primes. Once their product passes a bound on
//! the errors for n < d, these are 0; and the errors obey the known recurrence, so all are 0. No
//! recurrence is shorter than r, so Q is the shortest.
//!
//! The same holds, coefficient by coefficient, where the terms and Q(i) are polynomials in x.
//!
//! Each prime takes about d² products of words, and the number of primes grows with the length of term 2d.

use num_bigint::{BigInt, BigUint};

use super::{GradedSequence, Sequence};
use crate::arith::crt::Crt;
use crate::arith::{Scalars, Words, fitting, primes};
use crate::problem::{Error, Result};
use crate::runtime::{Context, Cost, Isa, Resources, work};

/// The primes are the largest below 2^this, which fit the sweep's narrow lanes.
pub(super) const PRIME_BITS: u32 = 31;

/// The primes for each thread in one round. They fill the lanes of one cache line in the sweep.
pub(super) const PRIMES_AT_ONCE: usize = 16;

/// A sequence's shortest recurrence modulo one prime: its polynomial without the leading 1, and then as many first
/// terms. Each coefficient and each term is a polynomial in x, which for totals is a constant.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Image {
    /// How many residues each of those polynomials is padded to.
    length: usize,
    residues: Vec<u64>,
}

impl Image {
    /// From at least twice as many terms as the order.
    pub fn of_terms(prime: u64, terms: &[u64], isa: Isa, context: Context) -> Result<Self> {
        let monic = fitting::shortest_recurrence(isa, prime, terms, context)?;
        let order = monic.len() - 1;
        Ok(Self { length: 1, residues: [&monic[..order], &terms[..order]].concat() })
    }

    pub fn of_polynomials(polynomials: &[Vec<u64>]) -> Self {
        let length = polynomials.iter().map(Vec::len).fold(1, usize::max);
        let padded =
            polynomials.iter().flat_map(|terms| terms.iter().copied().chain(std::iter::repeat(0)).take(length));
        Self { length, residues: padded.collect() }
    }

    fn order(&self) -> usize {
        self.residues.len() / self.length / 2
    }

    fn residue(&self, position: usize, degree: usize) -> u64 {
        if degree < self.length { self.residues[position * self.length + degree] } else { 0 }
    }

    /// The sequence of the least residues.
    pub fn sequence(&self) -> GradedSequence {
        let mut polynomials =
            self.residues.chunks(self.length).map(|terms| terms.iter().map(|&term| term.into()).collect());
        let monic = polynomials.by_ref().take(self.order()).chain([vec![1.into()]]).collect();
        Sequence { monic, initial: polynomials.collect() }
    }
}

/// The shortest recurrence of a sequence of numbers, from twice as many terms as a bound on its order.
pub(crate) fn from_terms(terms: &[BigInt], isa: Isa, context: Context) -> Result<Sequence> {
    const BITS_WORTH_THREADS: f64 = 1e5;
    let term_bits = terms.iter().map(BigInt::bits).max().unwrap_or(0) as f64;
    let context = context.parallel_if(term_bits * terms.len() as f64 > BITS_WORTH_THREADS);
    let images = |primes: &[u64], context: Context| {
        let image = |prime: u64| Image::of_terms(prime, &Words::new(prime).embed_all(terms), isa, context.untracked());
        context.steps(primes.len(), |index| image(primes[index]))?.into_iter().collect()
    };
    Ok(prove(terms.len() / 2, |_| term_bits, primes::descending(PRIME_BITS, 1), images, context)?.at_zero())
}

/// The cost of [`from_terms`], for a bound on the order and the bits of the last term.
pub(crate) fn cost(order_bound: f64, bits: f64, resources: Resources) -> Cost {
    let count = 2.0 * order_bound;
    let one_term =
        bits / 64.0 * work::LIMB_PASS + count * fitting::step_work(resources.isa, 2) + 1.5 * work::WORD_INVERSE;
    let primes = bits / 25.0;
    Cost { work: primes * count * one_term / resources.threads as f64, bytes: count * (bits * 1.2 + 400.0) }
}

/// The shortest recurrence over the integers, by the argument at the top of this file.
///
/// `images` gives the recurrence modulo each of some primes from `supply`. No coefficient of a term up to index n
/// reaches 2^term_bits(n) in magnitude.
pub(super) fn prove(
    order_bound: usize,
    term_bits: impl Fn(usize) -> f64,
    mut supply: impl Iterator<Item = u64>,
    images: impl Fn(&[u64], Context) -> Result<Vec<Image>>,
    context: Context,
) -> Result<GradedSequence> {
    // This guess serves only to report progress.
    let expected_bits = 1.15 * term_bits(2 * order_bound) + 64.0;
    let (mut kept_primes, mut kept_images): (Vec<u64>, Vec<Image>) = (Vec::new(), Vec::new());
    // The kept primes are those that gave this order, the greatest so far.
    let mut order = 0;
    // A candidate is tried once their product has more bits than this.
    let mut needed = term_bits(order_bound);
    loop {
        let have: f64 = kept_primes.iter().map(|&prime| primes::worth(prime)).sum();
        if have <= needed {
            let count =
                (((needed - have) / f64::from(PRIME_BITS - 1)) as usize + 1).min(PRIMES_AT_ONCE * context.threads());
            let batch: Vec<_> = supply.by_ref().take(count).collect();
            if batch.is_empty() {
                return Err(Error::out_of_primes());
            }
            let round = context.share(f64::from(PRIME_BITS) * count as f64 / expected_bits);
            for (&prime, image) in batch.iter().zip(images(&batch, round)?) {
                if image.order() > order {
                    order = image.order();
                    kept_primes.clear();
                    kept_images.clear();
                }
                if image.order() == order {
                    kept_primes.push(prime);
                    kept_images.push(image);
                }
            }
            continue;
        }
        let crt = Crt::new(&kept_primes, context);
        let length = kept_images.iter().map(|image| image.length).fold(1, usize::max);
        let lift = |position: usize| {
            let coefficient =
                |degree| crt.combine_signed(|prime| kept_images[prime].residue(position, degree), context);
            Vec::from_iter((0..length).map(coefficient))
        };
        let mut monic = context.map(order, lift);
        monic.push(vec![1.into()]);
        let norm: BigUint = monic.iter().flatten().map(|coefficient| coefficient.magnitude()).sum();
        let error_bits = norm.bits() as f64 + term_bits(order_bound + order);
        if have > error_bits + 1.0 {
            return Ok(Sequence { monic, initial: context.map(order, |index| lift(order + index)) });
        }
        // With too few primes the candidate is noise, and its size says nothing. So at most about double the primes.
        needed = error_bits.min(2.0 * have + 64.0).max(have) + 2.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_that_shorten_the_recurrence_are_set_aside() {
        // 7^n + 1 + 35·2^n loses a root modulo 2, 3, 5 and 7.
        let numbers = |values: &[i64]| values.iter().map(|&value| BigInt::from(value)).collect();
        let truth = Sequence { monic: numbers(&[-14, 23, -10, 1]), initial: numbers(&[37, 78, 190]) };
        let supply = [2, 3, 11, 5, 7].into_iter().chain(primes::descending(20, 1));
        let terms = |ring: &Words| truth.embed(ring).terms(ring, 10);
        let image =
            |prime: u64, context: Context| Image::of_terms(prime, &terms(&Words::new(prime)), Isa::best(), context);
        let images = |primes: &[u64], context: Context| primes.iter().map(|&prime| image(prime, context)).collect();
        let found = prove(5, |n| 3.0 * n as f64 + 6.0, supply, images, Context::for_tests());
        assert_eq!(found.unwrap().at_zero(), truth);
    }
}
