//! What one row of the board does to a particle's vector.

use std::ops::Range;

use super::entries::{Prices, SliceRing};
use crate::runtime::Work;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parity {
    Even,
    Odd,
}

impl Parity {
    pub const BOTH: [Self; 2] = [Self::Even, Self::Odd];

    pub fn of(number: usize) -> Self {
        Self::BOTH[number % 2]
    }

    pub fn other(self) -> Self {
        Self::of(self as usize + 1)
    }
}

/// What a hop between the last column and the first counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seam {
    Open,
    Plus,
    Minus,
}

/// A vector holds the even columns and then the odd ones, so that a row's additions run along slices.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathRow {
    /// Even, unless the seam is open.
    pub width: usize,
    pub seam: Seam,
}

impl PathRow {
    /// The positions of the columns of this parity.
    pub fn half(self, parity: Parity) -> Range<usize> {
        let evens = self.width.div_ceil(2);
        match parity {
            Parity::Even => 0..evens,
            Parity::Odd => evens..self.width,
        }
    }

    pub fn position(self, column: usize) -> usize {
        self.half(Parity::of(column)).start + column / 2
    }

    /// The positions of these columns: of the even ones, and of the odd ones.
    pub fn positions(self, columns: Range<usize>) -> [Range<usize>; 2] {
        let odds = self.half(Parity::Odd).start;
        [columns.start.div_ceil(2)..columns.end.div_ceil(2), odds + columns.start / 2..odds + columns.end / 2]
    }

    /// Adds each column of the `sources`' parity to its neighbours, times the weight of a `hop` if there is one.
    pub fn step<R: SliceRing>(self, ring: &R, vector: &mut [R::Elem], sources: Parity, hop: Option<&R::Elem>) {
        let Some(hop) = hop else { return self.spread(ring, vector, sources) };
        let own = self.half(sources);
        let mut weighed = vec![ring.number(0); self.width];
        ring.subtract_multiple(&mut weighed[own.clone()], &vector[own.clone()], &ring.neg(hop));
        vector[own.clone()].swap_with_slice(&mut weighed[own.clone()]);
        self.spread(ring, vector, sources);
        vector[own.clone()].swap_with_slice(&mut weighed[own]);
    }

    fn spread<R: SliceRing>(self, ring: &R, vector: &mut [R::Elem], sources: Parity) {
        let (evens, odds) = vector[..self.width].split_at_mut(self.half(Parity::Even).end);
        let Some(last) = odds.len().checked_sub(1) else { return };
        let ends_even = evens.len() > odds.len();
        let add = |target: &mut R::Elem, source: &R::Elem| *target = ring.add(target, source);
        let cross = |target: &mut R::Elem, source: &R::Elem| match self.seam {
            Seam::Open => {}
            Seam::Plus => add(target, source),
            Seam::Minus => *target = ring.sub(target, source),
        };
        match sources {
            Parity::Even => {
                ring.add_pairs(odds, evens);
                if !ends_even {
                    add(&mut odds[last], &evens[last]);
                }
                cross(&mut odds[last], &evens[0]);
            }
            Parity::Odd => {
                ring.add_pairs(&mut evens[1..], odds);
                if ends_even {
                    add(&mut evens[last + 1], &odds[last]);
                }
                add(&mut evens[0], &odds[0]);
                cross(&mut evens[0], &odds[last]);
            }
        }
    }
}

impl Prices {
    pub fn step(self, width: f64) -> Work {
        self.slice(width, self.addition)
    }
}
