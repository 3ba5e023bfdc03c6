//! The tilings of an open board with any holes, in time polynomial in its size.
//!
//! The share of tilings with a domino follows from an entry of the inverse of Kasteleyn's matrix: see [`marginals`]. A
//! sample settles the dominoes across a few [`seams`] by exact [`odds`], and the rest by [`flips`].

mod band;
mod flips;
mod marginals;
mod matching;
mod odds;
mod sampler;
mod seams;

pub(crate) use sampler::Sampler;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::weights::DominoWeights;
use crate::model::Instance;
use crate::problem::description::{Offset, Polyomino};

/// A place for a domino, by its top left cell, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Domino {
    pub column: usize,
    pub row: usize,
    pub is_upright: bool,
}

impl Domino {
    pub fn shape(self) -> Polyomino {
        let other = if self.is_upright { Offset::new(0, 1) } else { Offset::new(1, 0) };
        Polyomino::new([Offset::new(0, 0), other].into_iter())
    }
}

/// An open board with holes, and the weights of its dominoes. A cell is known by its index in reading order.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    instance: Instance,
    width: usize,
    height: usize,
    is_free: Vec<bool>,
    flat_weight: BigUint,
    upright_weight: BigUint,
}

impl Region {
    /// The region, if the instance is one of full domino tilings of an open board. The board must fit in memory, and
    /// the weights must be positive.
    pub fn of(instance: &Instance) -> Option<Self> {
        if !super::is_tiling(instance) || instance.width.wrapped || instance.height.wrapped {
            return None;
        }
        let (width, height) = (instance.width.length.to_usize()?, instance.height.length.to_usize()?);
        let is_free = instance.holes.grid(width, height).into_iter().map(|is_hole| !is_hole).collect();
        let [flat_weight, upright_weight] = DominoWeights::of(instance)
            .map_or([BigUint::one(), BigUint::one()], |weights| {
                [weights.flat, weights.upright].map(|weight| weight.into_parts().1)
            });
        Some(Self { instance: instance.clone(), width, height, is_free, flat_weight, upright_weight })
    }

    fn cells(&self, domino: Domino) -> [usize; 2] {
        let first = domino.row * self.width + domino.column;
        [first, first + if domino.is_upright { self.width } else { 1 }]
    }

    /// The domino on two neighbouring cells.
    fn domino(&self, cells: [usize; 2]) -> Domino {
        let first = cells[0].min(cells[1]);
        Domino {
            column: first % self.width,
            row: first / self.width,
            is_upright: cells[0].abs_diff(cells[1]) == self.width,
        }
    }

    fn fits(&self, domino: Domino) -> bool {
        let is_inside = domino.column + usize::from(!domino.is_upright) < self.width
            && domino.row + usize::from(domino.is_upright) < self.height;
        is_inside && self.cells(domino).iter().all(|&cell| self.is_free[cell])
    }

    /// Every place that fits, in reading order.
    fn dominoes(&self) -> impl Iterator<Item = Domino> {
        let at = |cell: usize| {
            [false, true].map(|is_upright| Domino { column: cell % self.width, row: cell / self.width, is_upright })
        };
        (0..self.is_free.len()).flat_map(at).filter(|&domino| self.fits(domino))
    }

    fn is_black(&self, cell: usize) -> bool {
        (cell % self.width + cell / self.width).is_multiple_of(2)
    }

    fn free_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.is_free.len()).filter(|&cell| self.is_free[cell])
    }

    /// The most free cells in a row.
    fn breadth(&self) -> usize {
        self.is_free.chunks(self.width).map(|row| row.iter().filter(|&&is_free| is_free).count()).fold(0, usize::max)
    }
}
