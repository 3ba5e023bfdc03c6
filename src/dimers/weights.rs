//! The weights of flat and of upright dominoes.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::arith::{Integers, Semiring};
use crate::description::Rule;
use crate::model::Task;

#[derive(Clone, Debug)]
pub(super) struct DominoWeights {
    pub flat: BigInt,
    pub upright: BigInt,
}

impl DominoWeights {
    /// The numerators of a task of dominoes, if it has weights.
    pub fn of(task: &Task) -> Option<Self> {
        let (Some(weights), Rule::Tiles(tiles)) = (&task.weights, &task.puzzle.rule) else { return None };
        let of_height = |height| {
            tiles.iter().find(|tile| tile.shape.height() == height).map(|tile| weights.numerators[tile.term].clone())
        };
        Some(Self { flat: of_height(1)?, upright: of_height(2)? })
    }

    /// The factor that the zero mode of an odd side gives: a line of dominoes along the other side.
    pub fn odd_line(&self, task: &Task, modulus: Option<&BigUint>) -> BigInt {
        let ring = Integers::new(modulus);
        let line = |is_there: bool, weight, length: &BigUint| {
            if is_there { ring.power(weight, &(length >> 1)) } else { BigInt::one() }
        };
        let row = line(task.height.is_odd(), &self.flat, &task.width.length);
        ring.mul(&row, &line(task.width.is_odd(), &self.upright, &task.height.length))
    }
}
