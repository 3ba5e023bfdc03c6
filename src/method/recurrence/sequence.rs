//! A sequence given by a linear recurrence, and its far terms.

use num_bigint::{BigInt, BigUint};

use crate::arith::{Quotient, Scalars};
use crate::context::Context;
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sequence {
    /// The characteristic polynomial, constant first: Σ monic(i)·a(n + i) = 0 for every n.
    pub monic: Vec<BigInt>,
    /// As many first terms as its degree.
    pub initial: Vec<BigInt>,
}

impl Sequence {
    pub(super) fn into_numbers(self) -> Vec<BigInt> {
        [self.initial, self.monic].concat()
    }

    pub(super) fn from_numbers(numbers: &[BigInt]) -> Self {
        let (initial, monic) = numbers.split_at(numbers.len() / 2);
        Self { monic: monic.to_vec(), initial: initial.to_vec() }
    }

    /// In the quotient, x^n is the combination of the first terms that gives term n.
    pub fn embed<'a, R: Scalars>(&self, ring: &'a R) -> (Quotient<'a, R>, Vec<R::Elem>) {
        (Quotient::new(ring, &ring.embed_all(&self.monic)), ring.embed_all(&self.initial))
    }

    /// The first `count` terms.
    pub fn terms<R: Scalars>(&self, ring: &R, count: usize) -> Vec<R::Elem> {
        let (monic, mut terms) = (ring.embed_all(&self.monic), ring.embed_all(&self.initial));
        for start in 0..count.saturating_sub(terms.len()) {
            terms.push(ring.neg(&ring.dot(terms[start..].iter().zip(&monic))));
        }
        terms.truncate(count);
        terms
    }

    pub fn term<R: Scalars>(&self, ring: &R, index: &BigUint, context: Context) -> Result<R::Elem> {
        let (quotient, initial) = self.embed(ring);
        if !ring.grows() {
            return Ok(ring.dot(quotient.power_of_x(index, context)?.iter().zip(&initial)));
        }
        // The last squaring would cost most. With x^(n/2) = Σ r(i)·x^i, the term is the quadratic
        // form Σ r(i)·r(j)·a(i + j + n mod 2), which needs only one large product for each i.
        let half = quotient.power_of_x(&(index >> 1), context.share(0.5))?;
        let terms = self.terms(ring, 2 * initial.len() + 1);
        let (odd, row) = (usize::from(index.bit(0)), context.share(0.5).one_of(half.len()));
        let mut sums = vec![ring.number(0); context.threads()];
        let rows = half.iter().enumerate().take_while(|_| row.done().is_ok());
        context.deal(&mut sums, rows, |sum, (i, factor)| {
            // The form is symmetric, so each pair off the diagonal is taken once and doubled.
            let below = ring.dot(half[..i].iter().zip(&terms[i + odd..]));
            let inner = ring.add(&ring.add(&below, &below), &ring.mul(factor, &terms[2 * i + odd]));
            *sum = ring.add(sum, &ring.mul(factor, &inner));
        });
        context.share(0.0).done()?;
        Ok(sums.iter().fold(ring.number(0), |total, sum| ring.add(&total, sum)))
    }
}
