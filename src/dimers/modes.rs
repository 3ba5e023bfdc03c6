//! The product formulas for domino tilings of a board without holes.
//!
//! The domino matrix is a free-fermion operator. Each side of length L has ⌊L/2⌋ modes, numbers z
//! between 0 and 4, and the tilings are the product of z + z' over a mode of each side: a sum of
//! three such products on a torus with even sides. With weights, z is multiplied by the square of a flat
//! domino's, and z' by that of an upright one's.

use std::borrow::Cow;
use std::iter::successors;

use num_bigint::BigUint;

use crate::arith::{Montgomery, Ring, Semiring, primes};
use crate::context::Context;
use crate::error::Result;
use crate::model::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Modes {
    /// z = 4 cos²(jπ / (L+1)), for j from 1.
    Path,
    /// z = 4 sin²((2j−1)π / L), for j from 1.
    Antiperiodic,
    /// z = 4 sin²(2jπ / L), for j from 0. Only on a side of even length.
    Periodic,
}

/// tilings = 2^`doubling` × the sum, over `terms`, of the product for those modes of the two sides.
pub(crate) struct Formula {
    pub terms: Vec<(Modes, Modes)>,
    pub doubling: i32,
}

/// The formula for a board of even area.
pub(crate) fn formula(width: &Side, height: &Side) -> Formula {
    use Modes::{Antiperiodic, Path, Periodic};
    let is_even_ring = |side: &Side| side.wrapped && !side.is_odd();
    if is_even_ring(width) && is_even_ring(height) {
        let terms = vec![(Antiperiodic, Antiperiodic), (Antiperiodic, Periodic), (Periodic, Antiperiodic)];
        return Formula { terms, doubling: -1 };
    }
    let modes = |side: &Side| if side.wrapped { Antiperiodic } else { Path };
    // An odd side has a zero mode, which gives the root of the product of the other side's modes.
    let doubled = is_even_ring(width) && height.is_odd() || is_even_ring(height) && width.is_odd();
    Formula { terms: vec![(modes(width), modes(height))], doubling: doubled.into() }
}

/// The modes of a side, as z = 2 + sign·(ξ^e + ξ^−e) for a primitive root of unity ξ of this
/// `order`, and e = `first`, `first + step`, ….
#[derive(Clone, Copy, Debug)]
pub(crate) struct Angles {
    pub order: u64,
    pub first: u64,
    pub step: u64,
    pub count: u64,
    pub negated: bool,
}

impl Angles {
    pub fn exponents(self) -> impl Iterator<Item = u64> {
        (0..self.count).map(move |index| self.first + index * self.step)
    }

    /// t = z + 2 for each mode, without weights, modulo a prime that leaves 1 on division by the order.
    pub fn shifted_modes(self, ring: &Montgomery, prime: u64) -> Vec<u64> {
        let root = primes::root_of_unity(ring, prime, self.order);
        let powers = |base: u64| {
            let stride = ring.pow(&base, self.step);
            successors(Some(ring.pow(&base, self.first)), move |power| Some(ring.mul(power, &stride)))
        };
        let four = ring.number(4);
        let shifted = |(up, down): (u64, u64)| match self.negated {
            true => ring.sub(&four, &ring.add(&up, &down)),
            false => ring.add(&four, &ring.add(&up, &down)),
        };
        let inverse = ring.pow(&root, self.order - 1);
        powers(root).zip(powers(inverse)).take(self.count as usize).map(shifted).collect()
    }
}

impl Modes {
    pub fn of(side: &Side) -> Self {
        if side.wrapped { Self::Antiperiodic } else { Self::Path }
    }

    pub fn angles(self, length: u64) -> Angles {
        let (order, first, step) = match self {
            Self::Path => (length + 1, 1, 1),
            Self::Antiperiodic => (length, 1, 2),
            Self::Periodic => (length, 0, 2),
        };
        Angles { order, first, step, count: length / 2, negated: self != Self::Path }
    }

    /// The product of z + s·z' over these modes z' of a side of `length`.
    pub fn product<R: Ring>(self, ladder: &Ladder<R>, length: &BigUint, context: Context) -> Result<R::Elem> {
        let (ring, (low, high)) = (ladder.ring, ladder.climb(length, context)?);
        let lucas = || ring.sub(&ring.add(&high, &high), &ring.mul(ladder.t, &low));
        let twice_power = || {
            let half = length >> 1u32;
            let power = ladder.s.map_or(ring.number(1), |s| ring.power(s, &half));
            ring.add(&power, &power)
        };
        Ok(match (self, length.bit(0)) {
            (Self::Path, true) => high,
            (Self::Path, false) => ring.sub(&high, &ladder.times_s(&low)),
            (_, true) => ring.add(&high, &ladder.times_s(&low)),
            (Self::Antiperiodic, false) => ring.add(&lucas(), &twice_power()),
            (Self::Periodic, false) => ring.sub(&lucas(), &twice_power()),
        })
    }
}

/// The sequence u(n+1) = t·u(n) − s²·u(n−1), with u(0) = 0 and u(1) = 1. For the modes, t = z + 2s.
pub(crate) struct Ladder<'a, R: Ring> {
    pub ring: &'a R,
    pub t: &'a R::Elem,
    /// `None` is 1.
    pub s: Option<&'a R::Elem>,
}

impl<R: Ring> Ladder<'_, R> {
    fn times_s<'v>(&self, value: &'v R::Elem) -> Cow<'v, R::Elem> {
        self.s.map_or(Cow::Borrowed(value), |s| Cow::Owned(self.ring.mul(s, value)))
    }

    /// u(n) and u(n+1) for n = ⌊length/2⌋, by doubling n. There is no division, so any ring will do.
    pub(super) fn climb(&self, length: &BigUint, context: Context) -> Result<(R::Elem, R::Elem)> {
        let (mut low, mut high) = (self.ring.number(0), self.ring.number(1));
        let doublings = length.bits().saturating_sub(1);
        for bit in (1..=doublings).rev() {
            (low, high) = match bit == doublings {
                true => (high, self.t.clone()),
                false => self.double(&low, &high, length.bit(bit), context),
            };
            context.share(self.ring.doubling_share(bit - 1, doublings)).done()?;
        }
        Ok((low, high))
    }

    /// From u(n), u(n+1) to the pair at 2n, or at 2n + 1 if `odd`.
    fn double(&self, low: &R::Elem, high: &R::Elem, odd: bool, context: Context) -> (R::Elem, R::Elem) {
        let (ring, t, scaled) = (self.ring, self.t, self.times_s(low));
        let middle = || ring.mul(&ring.sub(high, &scaled), &ring.add(high, &scaled));
        if odd {
            let twice = ring.add(&scaled, &scaled);
            context.join(middle, || ring.mul(high, &ring.sub(&ring.mul(t, high), &self.times_s(&twice))))
        } else {
            context.join(|| ring.mul(low, &ring.sub(&ring.add(high, high), &ring.mul(t, low))), middle)
        }
    }
}
