//! A power of x modulo a monic polynomial, by the method of Bostan and Mori. It shares only the product of polynomials
//! with the squarings of [`Quotient`](super::Quotient), so each checks the other.
//!
//! Let Q be the reversed polynomial, of degree d. The remainder of x^n follows from the d coefficients of 1/Q that end
//! at x^n. Q(x)·Q(−x) is some V(x²), so 1/Q(x) = Q(−x)/V(x²), and those coefficients follow from the d of 1/V that end
//! at x^⌊n/2⌋. Each bit of n takes two products, and holds one polynomial in memory.

use num_bigint::BigUint;

use super::Ring;
use super::poly::Poly;
use crate::problem::Result;
use crate::runtime::Context;

pub(crate) fn power_of_x<R: Ring>(
    ring: &R,
    monic: &[R::Elem],
    exponent: &BigUint,
    context: Context,
) -> Result<Poly<R>> {
    let degree = monic.len() - 1;
    if degree == 0 {
        return Ok(Vec::new());
    }
    let each = context.one_of(2 * exponent.bits() as usize);
    let reversed: Poly<R> = monic.iter().rev().cloned().collect();

    // Q(−x) for each bit of the exponent, from the lowest up.
    let mut mirrored = Vec::new();
    let mut denominator = reversed.clone();
    for _ in 0..exponent.bits() {
        let negate_odd = |(power, term): (usize, &R::Elem)| if power % 2 == 1 { ring.neg(term) } else { term.clone() };
        let mirror: Poly<R> = denominator.iter().enumerate().map(negate_odd).collect();
        denominator = ring.convolve(&denominator, &mirror, usize::MAX, context).into_iter().step_by(2).collect();
        mirrored.push(mirror);
        each.done()?;
    }

    // The coefficients that end at x^0.
    let mut window = vec![ring.number(0); degree];
    window[degree - 1] = ring.number(1);
    for (bit, mirror) in mirrored.into_iter().enumerate().rev() {
        // The 2d coefficients of 1/V(x²) that end at x^n.
        let mut spread = vec![ring.number(0); 2 * degree];
        let first_place = usize::from(!exponent.bit(bit as u64));
        spread[first_place..].iter_mut().step_by(2).zip(window).for_each(|(place, term)| *place = term);
        window = ring.convolve(&spread, &mirror, 2 * degree, context).split_off(degree);
        each.done()?;
    }
    // In powers of 1/x, the remainder divided by the monic polynomial starts with the window.
    Ok(ring.convolve(&window, &reversed, degree, context).into_iter().rev().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::{Quotient, Words};

    #[test]
    fn it_agrees_with_repeated_squaring() {
        let (mut random, context) = (fastrand::Rng::with_seed(6), Context::for_tests());
        for (modulus, degree) in
            [1, 12, 998_244_353, u64::MAX].into_iter().flat_map(|m| [0, 1, 2, 7, 130].map(|d| (m, d)))
        {
            let ring = Words::new(modulus);
            let coefficient = |_| if random.u8(..4) == 0 { 0 } else { random.u64(..modulus) };
            let monic: Vec<_> = (0..degree).map(coefficient).chain([1 % modulus]).collect();
            for exponent in [0, 1, degree, random.u64(..)].map(BigUint::from) {
                let mut expected = Quotient::new(&ring, &monic).power_of_x(&exponent, context).unwrap();
                expected.resize(degree as usize, 0);
                assert_eq!(power_of_x(&ring, &monic, &exponent, context).unwrap(), expected);
            }
        }
    }
}
