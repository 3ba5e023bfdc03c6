//! The weights of flat and of upright dominoes.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::arith::{Integers, Semiring};
use crate::model::Instance;
use crate::problem::description::Rule;

#[derive(Clone, Debug)]
pub(super) struct DominoWeights {
    pub flat: BigInt,
    pub upright: BigInt,
}

impl DominoWeights {
    /// The numerators of an instance of dominoes, if it has weights.
    pub fn of(instance: &Instance) -> Option<Self> {
        let (Some(weights), Rule::Tiles(tiles)) = (&instance.weights, &instance.model.rule) else { return None };
        let of_height = |height| {
            tiles.iter().find(|tile| tile.shape.height() == height).map(|tile| weights.numerators[tile.term].clone())
        };
        Some(Self { flat: of_height(1)?, upright: of_height(2)? })
    }

    /// The flat weight and the upright one without their signs. They are 1 if the instance has no weights.
    pub fn magnitudes(instance: &Instance) -> [BigUint; 2] {
        let weights =
            Self::of(instance).map_or([BigInt::one(), BigInt::one()], |weights| [weights.flat, weights.upright]);
        weights.map(|weight| weight.into_parts().1)
    }

    /// The factor that the zero mode of an odd side gives: a line of dominoes along the other side.
    pub fn odd_line(&self, instance: &Instance, modulus: Option<&BigUint>) -> BigInt {
        let ring = Integers::new(modulus);
        let line = |is_there: bool, weight, length: &BigUint| {
            if is_there { ring.pow(weight, &(length >> 1)) } else { BigInt::one() }
        };
        let row = line(instance.height.is_odd(), &self.flat, &instance.width.length);
        ring.mul(&row, &line(instance.width.is_odd(), &self.upright, &instance.height.length))
    }
}
