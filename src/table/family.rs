//! Boards whose sides, holes and number of pieces depend on one number, n.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Board, Span};
use crate::error::{Error, Result};
use crate::problem::{Pieces, Problem};

/// A polynomial in n, constant term first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quadratic(pub [BigInt; 3]);

impl Quadratic {
    pub fn constant(number: BigUint) -> Self {
        Self([number.into(), BigInt::ZERO, BigInt::ZERO])
    }

    fn at(&self, n: &BigUint) -> BigInt {
        let ([constant, linear, square], n) = (&self.0, BigInt::from(n.clone()));
        (square * &n + linear) * n + constant
    }

    /// For one that a family has checked.
    fn natural_at(&self, n: &BigUint) -> BigUint {
        self.at(n).into_parts().1
    }

    fn minus(&self, other: &Self) -> Self {
        Self([0, 1, 2].map(|degree| &self.0[degree] - &other.0[degree]))
    }

    pub fn is_constant(&self) -> bool {
        self.0[1..].iter().all(Zero::is_zero)
    }

    /// The step from one n to the next, if it is always the same, and not negative.
    fn slope(&self) -> Option<BigUint> {
        self.0[1].to_biguint().filter(|_| self.0[2].is_zero())
    }

    /// An n for which it is negative, if there is one. It is least at an end, or beside its vertex.
    fn negative_among(&self, ns: &Span) -> Option<BigUint> {
        let [_, linear, square] = &self.0;
        let vertex = square.is_positive().then(|| (-linear).div_ceil(&(2 * square)).to_biguint()).flatten();
        let (below, above) = ns.split(&vertex.unwrap_or_default());
        let beside = [below.map(|below| below.last), above.map(|above| above.first)];
        let candidates = [ns.first.clone(), ns.last.clone()].into_iter().chain(beside.into_iter().flatten());
        candidates.filter(|n| self.at(n).is_negative()).min()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub ns: Span,
    pub width: Quadratic,
    pub height: Quadratic,
    /// In place of the template's pieces.
    pub pieces: Option<Quadratic>,
    /// The column and row of each hole that moves. The others are the template's.
    pub holes: Vec<[Quadratic; 2]>,
}

impl Family {
    /// Fails unless every n gives a problem, so that no table breaks off.
    pub fn validate(&self, template: &Problem) -> Result<()> {
        let sizes = [("the width", &self.width), ("the height", &self.height)];
        for (noun, size) in sizes.into_iter().chain(self.pieces.iter().map(|k| ("the number of pieces", k))) {
            if let Some(n) = size.negative_among(&self.ns) {
                return Err(Error::Invalid(format!("{noun} is {} for n = {n}, and cannot be negative", size.at(&n))));
            }
        }
        let one = Quadratic::constant(1u32.into());
        let fixed_holes = template.holes.iter().map(|(x, y)| [x, y].map(|at| Quadratic::constant(at.clone())));
        for [column, row] in self.holes.iter().cloned().chain(fixed_holes) {
            let margins = [column.minus(&one), row.minus(&one), self.width.minus(&column), self.height.minus(&row)];
            if let Some(n) = margins.iter().filter_map(|margin| margin.negative_among(&self.ns)).min() {
                let [x, y, width, height] = [&column, &row, &self.width, &self.height].map(|size| size.at(&n));
                return Err(Error::Invalid(format!(
                    "for n = {n} the hole {x},{y} is outside the {width}x{height} board (column, then row, counted from 1)"
                )));
            }
        }
        Ok(())
    }

    pub fn board(&self, n: BigUint) -> Board {
        Board { width: self.width.natural_at(&n), height: self.height.natural_at(&n), n: Some(n) }
    }

    pub fn pieces_at(&self, n: &BigUint) -> Option<BigUint> {
        self.pieces.as_ref().map(|pieces| pieces.natural_at(n))
    }

    /// Adds the holes and the number of pieces for this n.
    pub(super) fn complete(&self, mut problem: Problem, n: &BigUint) -> Problem {
        if let Some(k) = self.pieces_at(n) {
            problem.pieces = Pieces::Exactly(k);
        }
        self.holes.iter().fold(problem, |problem, [column, row]| problem.hole(column.natural_at(n), row.natural_at(n)))
    }

    /// The widths and heights, if one side stays and the other grows evenly, as k may too. One pass can count those.
    pub(super) fn as_grid(&self) -> Option<[Span; 2]> {
        let pieces_grow = self.pieces.as_ref().is_none_or(|pieces| pieces.slope().is_some());
        if !self.holes.is_empty() || !pieces_grow || self.width.is_constant() == self.height.is_constant() {
            return None;
        }
        let lengths = |side: &Quadratic| {
            let step = (side.slope()? * &self.ns.step).max(1u32.into());
            Span::new(side.natural_at(&self.ns.first), &side.natural_at(&self.ns.last), step)
        };
        Some([lengths(&self.width)?, lengths(&self.height)?])
    }

    /// The n of a board of that grid.
    pub(super) fn n_in_grid(&self, width: &BigUint, height: &BigUint) -> BigUint {
        let (side, length) = if self.width.is_constant() { (&self.height, height) } else { (&self.width, width) };
        ((BigInt::from(length.clone()) - &side.0[0]) / &side.0[1]).into_parts().1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_value_is_found_wherever_it_is() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let quadratic = Quadratic([random.i32(-5..90), random.i32(-25..9), random.i32(-1..4)].map(BigInt::from));
            let [first, length, step] = [random.u32(0..6), random.u32(0..15), random.u32(1..4)].map(BigUint::from);
            let ns = Span::new(first.clone(), &(first + length), step).unwrap();
            let has_negative = ns.iter().any(|n| quadratic.at(&n).is_negative());
            assert_eq!(quadratic.negative_among(&ns).is_some(), has_negative, "{quadratic:?} on {ns:?}");
        }
    }
}
