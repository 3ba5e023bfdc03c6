//! Far terms of a Lucas sequence, by doubling. There is no division, so any ring will do.
//!
//! Let l = u(n) and h = u(n+1). Cassini's identity is h² − t·l·h + s²·l² = s^2n. With it,
//!
//! - u(2n) = l·(2h − t·l), and
//! - u(2n+1) = l·(t·h − 2s²·l) + s^2n.
//!
//! So a doubling needs only the long products l² and l·h, and one combination of its two results needs only one. Among
//! short elements, where a product by t costs as much as any, u(2n+1) = (h − s·l)·(h + s·l) is quicker.

use std::borrow::Cow;

use num_bigint::BigUint;

use crate::arith::{Ring, SumOfProducts};
use crate::problem::Result;
use crate::runtime::Context;

/// The sequence u(n+1) = t·u(n) − s²·u(n−1), with u(0) = 0 and u(1) = 1. For the modes, t = z + 2s.
pub(crate) struct Ladder<'a, R: Ring> {
    pub ring: &'a R,
    pub t: &'a R::Elem,
    /// `None` is 1.
    pub s: Option<&'a R::Elem>,
}

impl<R: Ring> Ladder<'_, R> {
    pub fn times_s<'v>(&self, value: &'v R::Elem) -> Cow<'v, R::Elem> {
        self.s.map_or(Cow::Borrowed(value), |s| Cow::Owned(self.ring.mul(s, value)))
    }

    /// u(n) and u(n+1) for n = ⌊length/2⌋.
    pub fn climb(&self, length: &BigUint, context: Context) -> Result<[R::Elem; 2]> {
        Ok(self.climb_to_bit(length, 1, context)?.0)
    }

    /// A linear function of those two, without the products that they would take themselves.
    pub fn linear_form(
        &self,
        length: &BigUint,
        form: impl Fn([R::Elem; 2]) -> R::Elem,
        context: Context,
    ) -> Result<R::Elem> {
        let ring = self.ring;
        let ([low, high], power) = self.climb_to_bit(length, 2, context)?;
        let of_doubled = |pair| form(if length.bit(1) { self.next(pair) } else { pair });
        let cofactor = of_doubled(self.cofactors(&low, &high));
        drop(high);
        let product = match ring.is_long(&low) {
            true => ring.sums(&[&low, &cofactor], &[SumOfProducts::single(0, 1)], context).swap_remove(0),
            false => ring.mul(&low, &cofactor),
        };
        self.record(length, 1, context)?;
        Ok(ring.add(&product, &of_doubled([ring.number(0), power])))
    }

    /// u(n) and u(n+1), and s^2n, for the n that has the length's bits from `last` up.
    fn climb_to_bit(&self, length: &BigUint, last: u64, context: Context) -> Result<([R::Elem; 2], R::Elem)> {
        let ring = self.ring;
        let mut pair = [ring.number(0), ring.number(1)];
        let mut power = ring.number(1);
        for bit in (last..length.bits()).rev() {
            if bit + 1 < length.bits() {
                pair = self.doubled(pair, &power, context);
            }
            if length.bit(bit) {
                pair = self.next(pair);
            }
            if let Some(s) = self.s {
                let root = if length.bit(bit) { ring.mul(&power, s) } else { power };
                power = ring.mul(&root, &root);
            }
            self.record(length, bit, context)?;
        }
        Ok((pair, power))
    }

    /// Records the doubling for this bit of the length as done.
    fn record(&self, length: &BigUint, bit: u64, context: Context) -> Result<()> {
        context.share(self.ring.doubling_share(bit - 1, length.bits().max(2) - 1)).done()
    }

    /// From the terms at n and n + 1 to those at 2n and 2n + 1. `power` is s^2n.
    fn doubled(&self, [low, high]: [R::Elem; 2], power: &R::Elem, context: Context) -> [R::Elem; 2] {
        let ring = self.ring;
        if !ring.is_long(&low) {
            let even = ring.mul(&low, &ring.sub(&ring.add(&high, &high), &ring.mul(self.t, &low)));
            let scaled = self.times_s(&low);
            return [even, ring.mul(&ring.sub(&high, &scaled), &ring.add(&high, &scaled))];
        }
        let products = ring.sums(&[&low, &high], &[0, 1].map(|other| SumOfProducts::single(0, other)), context);
        drop((low, high));
        let [even, odd] = self.cofactors(&products[0], &products[1]);
        [even, ring.add(&odd, power)]
    }

    /// 2h − t·l and t·h − 2s²·l.
    fn cofactors(&self, low: &R::Elem, high: &R::Elem) -> [R::Elem; 2] {
        let ring = self.ring;
        let twice_low = ring.add(low, low);
        [
            ring.sub(&ring.add(high, high), &ring.mul(self.t, low)),
            ring.sub(&ring.mul(self.t, high), &self.times_s(&self.times_s(&twice_low))),
        ]
    }

    /// From the terms at n and n + 1 to those at n + 1 and n + 2.
    fn next(&self, [low, high]: [R::Elem; 2]) -> [R::Elem; 2] {
        let after = self.ring.sub(&self.ring.mul(self.t, &high), &self.times_s(&self.times_s(&low)));
        [high, after]
    }
}
