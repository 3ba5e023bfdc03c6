//! Halving a residue. The formulas for a torus with even sides give twice the count.

use num_bigint::BigUint;
use num_integer::Integer;

/// What twice a count must be found modulo, to give the count modulo `modulus`. That takes one more bit, unless 2 has
/// an inverse.
pub(super) fn working_modulus(modulus: &BigUint) -> BigUint {
    modulus << u32::from(modulus.is_even())
}

/// A number that leaves the count's remainder, from twice the count modulo the [`working_modulus`].
pub(super) fn halve(twice: BigUint, working_modulus: &BigUint) -> BigUint {
    // Only a residue modulo an odd number can be odd here.
    if twice.is_odd() { (twice + working_modulus) >> 1 } else { twice >> 1 }
}
