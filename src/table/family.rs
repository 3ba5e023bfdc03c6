//! Boards whose sides, holes and number of pieces depend on one number, n.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::Board;
use crate::problem::number::Exponential;
use crate::problem::{Pieces, Problem, Result, Span};

/// A polynomial in n, constant term first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quadratic(pub [BigInt; 3]);

impl Quadratic {
    pub fn at(&self, n: &BigUint) -> BigInt {
        let [constant, linear, square] = &self.0;
        let n = BigInt::from(n.clone());
        (square * &n + linear) * n + constant
    }

    pub fn constant(number: BigUint) -> Self {
        Self([number.into(), BigInt::ZERO, BigInt::ZERO])
    }
}

/// A side, a coordinate or a number of pieces that may depend on n.
#[derive(Clone, Debug)]
pub(crate) enum FunctionOfN {
    Quadratic(Quadratic),
    Exponential(Exponential),
}

impl FunctionOfN {
    pub fn constant(number: BigUint) -> Self {
        Self::Quadratic(Quadratic::constant(number))
    }

    pub fn at(&self, n: &BigUint) -> Result<BigInt> {
        match self {
            Self::Quadratic(quadratic) => Ok(quadratic.at(n)),
            Self::Exponential(exponential) => exponential.at(n),
        }
    }

    /// The value at an n of a family. Whoever builds a family has checked that it exists and is not negative.
    fn natural_at(&self, n: &BigUint) -> BigUint {
        self.at(n).expect("the family has been checked").into_parts().1
    }

    pub fn as_quadratic(&self) -> Option<&Quadratic> {
        if let Self::Quadratic(quadratic) = self { Some(quadratic) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        self.slope().is_some_and(|slope| slope.is_zero())
    }

    /// How much the value grows from one n to the next, if that is always the same and not negative.
    fn slope(&self) -> Option<BigUint> {
        let Quadratic([_, linear, square]) = self.as_quadratic()?;
        linear.to_biguint().filter(|_| square.is_zero())
    }
}

/// One board for each of the `ns`.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub ns: Span,
    pub width: FunctionOfN,
    pub height: FunctionOfN,
    /// A number of pieces that replaces the template's own.
    pub pieces: Option<FunctionOfN>,
    /// The column and row of each hole that moves. The others are the template's.
    pub holes: Vec<[FunctionOfN; 2]>,
}

impl Family {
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
        let lengths = |side: &FunctionOfN| {
            let step = (side.slope()? * &self.ns.step).max(1u32.into());
            Span::new(side.natural_at(&self.ns.first), &side.natural_at(&self.ns.last), step)
        };
        Some([lengths(&self.width)?, lengths(&self.height)?])
    }

    /// The n of a board of the grid that [`Self::as_grid`] gives.
    pub(super) fn n_in_grid(&self, width: &BigUint, height: &BigUint) -> BigUint {
        let (side, length) = if self.width.is_constant() { (&self.height, height) } else { (&self.width, width) };
        let Quadratic([constant, slope, _]) = side.as_quadratic().expect("the side grows evenly");
        ((BigInt::from(length.clone()) - constant) / slope).into_parts().1
    }
}
