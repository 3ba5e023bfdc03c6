//! The product formulas for domino tilings of a board without holes.
//!
//! The domino matrix is a free-fermion operator. Each side of length L has ⌊L/2⌋ modes, numbers z
//! between 0 and 4, and the tilings are the product of z + z' over a mode of each side: a sum of
//! three such products on a torus with even sides. With weights, z is multiplied by the square of a flat
//! domino's, and z' by that of an upright one's.

use std::iter::successors;

use num_bigint::BigUint;

use super::ladder::Ladder;
use crate::arith::{Montgomery, Ring, Semiring, primes};
use crate::model::Side;
use crate::problem::Result;
use crate::runtime::Context;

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
pub(crate) struct ModeFormula {
    pub terms: Vec<(Modes, Modes)>,
    pub doubling: i32,
}

/// The formula for a board of even area.
pub(crate) fn formula(width: &Side, height: &Side) -> ModeFormula {
    use Modes::{Antiperiodic, Periodic};
    let is_even_ring = |side: &Side| side.wrapped && !side.is_odd();
    if is_even_ring(width) && is_even_ring(height) {
        let terms = vec![(Antiperiodic, Antiperiodic), (Antiperiodic, Periodic), (Periodic, Antiperiodic)];
        return ModeFormula { terms, doubling: -1 };
    }
    // An odd side has a zero mode, which gives the root of the product of the other side's modes.
    let doubled = is_even_ring(width) && height.is_odd() || is_even_ring(height) && width.is_odd();
    ModeFormula { terms: vec![(Modes::of(width), Modes::of(height))], doubling: doubled.into() }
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
        let ring = ladder.ring;
        let linear_part = |[low, high]: [R::Elem; 2]| match (self, length.bit(0)) {
            (Self::Path, true) => high,
            (Self::Path, false) => ring.sub(&high, &ladder.times_s(&low)),
            (_, true) => ring.add(&high, &ladder.times_s(&low)),
            (_, false) => ring.sub(&ring.add(&high, &high), &ring.mul(ladder.t, &low)),
        };
        let twice_power = || {
            let power = ladder.s.map_or(ring.number(1), |s| ring.pow(s, &(length >> 1u32)));
            ring.add(&power, &power)
        };
        let value = ladder.linear_form(length, linear_part, context)?;
        Ok(match (self, length.bit(0)) {
            (Self::Antiperiodic, false) => ring.add(&value, &twice_power()),
            (Self::Periodic, false) => ring.sub(&value, &twice_power()),
            _ => value,
        })
    }
}
