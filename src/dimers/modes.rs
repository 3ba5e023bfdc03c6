//! The product formulas for domino tilings of a board without holes.
//!
//! The domino matrix is a free-fermion operator. Each side of length L has ⌊L/2⌋ modes, numbers z
//! between 0 and 4, and the tilings are the product of z + z' over a mode of each side: a sum of
//! three such products on a torus with even sides.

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

    /// t = z + 2 for each mode, modulo a prime that leaves 1 on division by the order.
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

    /// The product of z + z' over these modes z' of a side of `length`, given t = z + 2.
    pub fn product<R: Ring>(self, ring: &R, t: &R::Elem, length: &BigUint, context: Context) -> Result<R::Elem> {
        let (low, high) = ladder(ring, t, length, context)?;
        Ok(self.finish(ring, t, &low, &high, length.bit(0)))
    }

    /// The product from u(n) and u(n+1).
    pub fn finish<R: Ring>(self, ring: &R, t: &R::Elem, low: &R::Elem, high: &R::Elem, odd_length: bool) -> R::Elem {
        let lucas = || ring.sub(&ring.add(high, high), &ring.mul(t, low));
        match (self, odd_length) {
            (Self::Path, true) => high.clone(),
            (Self::Path, false) => ring.sub(high, low),
            (_, true) => ring.add(high, low),
            (Self::Antiperiodic, false) => ring.add(&lucas(), &ring.number(2)),
            (Self::Periodic, false) => ring.sub(&lucas(), &ring.number(2)),
        }
    }
}

/// u(n) and u(n+1), n = ⌊length/2⌋, of u(n+1) = t·u(n) − u(n−1) with u(0) = 0 and u(1) = 1, by
/// doubling n. There is no division, so any ring will do.
pub(super) fn ladder<R: Ring>(ring: &R, t: &R::Elem, length: &BigUint, context: Context) -> Result<(R::Elem, R::Elem)> {
    let (mut low, mut high) = (ring.number(0), ring.number(1));
    let doublings = length.bits().saturating_sub(1);
    for bit in (1..=doublings).rev() {
        let odd = length.bit(bit);
        (low, high) = match bit == doublings {
            true => (high, t.clone()),
            false => double(ring, t, &low, &high, odd, context),
        };
        context.share(ring.doubling_share(bit - 1, doublings)).done()?;
    }
    Ok((low, high))
}

/// From u(n), u(n+1) to the pair at 2n, or at 2n + 1 if `odd`.
fn double<R: Ring>(
    ring: &R,
    t: &R::Elem,
    low: &R::Elem,
    high: &R::Elem,
    odd: bool,
    context: Context,
) -> (R::Elem, R::Elem) {
    let middle = || ring.mul(&ring.sub(high, low), &ring.add(high, low));
    if odd {
        context.join(middle, || ring.mul(high, &ring.sub(&ring.mul(t, high), &ring.add(low, low))))
    } else {
        context.join(|| ring.mul(low, &ring.sub(&ring.add(high, high), &ring.mul(t, low))), middle)
    }
}
