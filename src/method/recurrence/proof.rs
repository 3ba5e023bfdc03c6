//! The shortest recurrence of an integer sequence, with a proof.
//!
//! Suppose that some monic recurrence of order at most d is known to hold. Then modulo a prime,
//! Berlekamp–Massey on 2d terms finds the shortest one there, which is no longer than the true one.
//! Chinese remaindering over the primes that gave the greatest order r yields a candidate Q. Its
//! errors Σ Q(i)·a(n + i) are multiples of all those primes. Once their product passes a bound on
//! the errors for n < d, these are 0; and the errors obey the known recurrence, so all are 0. No
//! recurrence is shorter than r, so Q is the shortest.

use num_bigint::BigUint;

use super::Sequence;
use crate::arith::crt::Crt;
use crate::arith::{fitting, primes};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::kernel::Isa;

/// Primes for each thread in one round: a line's worth, so that a sweep can fill its lanes.
pub(super) const PRIMES_AT_ONCE: usize = 16;

/// `terms` gives the first `2 * order_bound` terms modulo each of some primes from `supply`, and no
/// term up to index n reaches 2^term_bits(n) in magnitude.
pub(crate) fn prove(
    order_bound: usize,
    term_bits: impl Fn(usize) -> f64,
    mut supply: impl Iterator<Item = u64>,
    terms: impl Fn(&[u64], Context) -> Result<Vec<Vec<u64>>>,
    isa: Isa,
    context: Context,
) -> Result<Sequence> {
    let expected_bits = 1.15 * term_bits(2 * order_bound) + 64.0;
    // For each prime kept: the polynomial without its leading 1, then the first terms.
    let (mut kept, mut images): (Vec<u64>, Vec<Vec<u64>>) = (Vec::new(), Vec::new());
    let (mut order, mut needed) = (0, term_bits(order_bound));
    loop {
        let have: f64 = kept.iter().map(|&prime| primes::worth(prime)).sum();
        if have <= needed {
            let count = (((needed - have) / 30.0) as usize + 1).min(PRIMES_AT_ONCE * context.threads());
            let batch: Vec<_> = supply.by_ref().take(count).collect();
            if batch.is_empty() {
                return Err(Error::out_of_primes());
            }
            let round = context.share(31.0 * count as f64 / expected_bits / 2.0);
            let terms = terms(&batch, round)?;
            let shortest = |i: usize| fitting::shortest_recurrence(isa, batch[i], &terms[i], round.one_of(count));
            for (index, monic) in context.map(batch.len(), shortest).into_iter().enumerate() {
                let monic = monic?;
                if monic.len() - 1 > order {
                    (order, kept, images) = (monic.len() - 1, Vec::new(), Vec::new());
                }
                if monic.len() - 1 == order {
                    kept.push(batch[index]);
                    images.push([&monic[..order], &terms[index][..order]].concat());
                }
            }
            continue;
        }
        let crt = Crt::new(&kept, context);
        let lift = |index: usize| crt.combine_signed(|prime| images[prime][index], context);
        let mut monic = context.map(order, lift);
        monic.push(1.into());
        let norm: BigUint = monic.iter().map(|coefficient| coefficient.magnitude()).sum();
        let error_bits = norm.bits() as f64 + term_bits(order_bound + order);
        if have > error_bits + 1.0 {
            return Ok(Sequence { monic, initial: context.map(order, |index| lift(order + index)) });
        }
        // A candidate as long as the primes' product is noise, and says nothing of what is needed.
        needed = error_bits.min(2.0 * have + 64.0).max(have) + 2.0;
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::arith::Words;

    #[test]
    fn primes_that_shorten_the_recurrence_are_set_aside() {
        // 7^n + 1 + 35·2^n loses a root modulo 2, 3, 5 and 7.
        let numbers = |values: &[i64]| values.iter().map(|&value| BigInt::from(value)).collect();
        let truth = Sequence { monic: numbers(&[-14, 23, -10, 1]), initial: numbers(&[37, 78, 190]) };
        let supply = [2, 3, 11, 5, 7].into_iter().chain(primes::descending(20, 1));
        let terms = |primes: &[u64], _: Context| Ok(primes.iter().map(|&p| truth.terms(&Words::new(p), 10)).collect());
        let found = prove(5, |n| 3.0 * n as f64 + 6.0, supply, terms, Isa::best(), Context::for_tests());
        assert_eq!(found.unwrap(), truth);
    }
}
