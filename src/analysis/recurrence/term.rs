//! One far term of a recurrence that is given by its coefficients and its first terms.
//!
//! Fractions become residues or, without a modulus, integers: term n is multiplied by `first`·`ratio`^n. The jump then
//! takes one product modulo the recurrence for each bit of the index.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Zero};

use super::Polynomial;
use crate::analysis::scale::common_denominator;
use crate::analysis::sizes::{growth_per_term, most_bits};
use crate::arith::{Fraction, Integers, Scalars, Semiring, Truncated, huge, with_scalars};
use crate::methods::recurrence::{FarTerm, GradedSequence, Sequence};
use crate::model::{log2, product_bits};
use crate::problem::{Advice, Error, Result, size};
use crate::runtime::Cost;
use crate::solver::Solver;

/// The factors that make every term whole.
struct TermScale {
    first: BigUint,
    ratio: BigUint,
}

impl TermScale {
    fn one() -> Self {
        Self { first: BigUint::one(), ratio: BigUint::one() }
    }

    fn new(coefficients: &[Polynomial], initial: &[Polynomial]) -> Self {
        let lacking = |polynomial: &Polynomial, factor: BigUint| {
            let common = common_denominator(polynomial);
            &common / common.gcd(&factor)
        };
        let mut scale = Self::one();
        for (coefficient, back) in coefficients.iter().zip(1usize..) {
            scale.ratio *= lacking(coefficient, Pow::pow(&scale.ratio, back));
        }
        for (index, term) in initial.iter().enumerate() {
            scale.first *= lacking(term, &scale.first * Pow::pow(&scale.ratio, index));
        }
        scale
    }
}

/// The sequence whose term n is the given one times the scale, in the modulus if there is one.
fn whole_sequence(
    coefficients: &[Polynomial],
    initial: &[Polynomial],
    scale: &TermScale,
    modulus: Option<&BigUint>,
) -> Result<GradedSequence> {
    let whole = |polynomial: &Polynomial, factor: BigUint| {
        let whole = |number: &Fraction| match modulus {
            Some(modulus) => number.residue(modulus).ok_or_else(|| {
                Error::Invalid(format!("{number} has no value modulo {modulus}, which cannot invert its denominator"))
            }),
            None => Ok(number.cleared_by(&factor)),
        };
        let integers = polynomial.iter().map(whole).collect::<Result<Vec<_>>>()?;
        Ok::<_, Error>(if integers.is_empty() { vec![BigInt::ZERO] } else { integers })
    };
    let mut monic = vec![vec![BigInt::one()]];
    for (coefficient, back) in coefficients.iter().zip(1usize..) {
        monic.push(whole(coefficient, Pow::pow(&scale.ratio, back))?.into_iter().map(|integer| -integer).collect());
    }
    monic.resize(initial.len() + 1, vec![BigInt::ZERO]);
    monic.reverse();
    let term = |(index, term)| whole(term, &scale.first * Pow::pow(&scale.ratio, index));
    Ok(Sequence { monic, initial: initial.iter().enumerate().map(term).collect::<Result<_>>()? })
}

/// About the bits that each term gains. It is 0 for numbers that grow like a polynomial in the index.
fn bits_per_term(sequence: &GradedSequence) -> f64 {
    let has_numbers = sequence.monic.iter().all(|polynomial| polynomial.len() == 1);
    if has_numbers && !sequence.clone().at_zero().grows_exponentially() {
        return 0.0;
    }
    // The size of a polynomial is that of the sum of its coefficients' magnitudes.
    let bits = |polynomial: &Vec<BigInt>| log2(&polynomial.iter().map(BigInt::magnitude).sum());
    1.0 + growth_per_term(sequence.monic.iter().rev().skip(1).map(bits))
}

impl Solver {
    /// Term `index` of a(n) = c1·a(n−1) + c2·a(n−2) + …, which holds after the `initial` terms.
    pub(crate) fn term_of(
        &self,
        coefficients: &[Polynomial],
        initial: &[Polynomial],
        index: &BigUint,
        modulus: Option<&BigUint>,
    ) -> Result<Polynomial> {
        if modulus.is_some_and(Zero::is_zero) || coefficients.len() > initial.len() {
            return Err(Error::invalid("a term needs a modulus of at least 1, and a first term for each coefficient"));
        }
        if initial.is_empty() {
            return Ok(Vec::new());
        }
        let scale = if modulus.is_some() { TermScale::one() } else { TermScale::new(coefficients, initial) };
        let sequence = whole_sequence(coefficients, initial, &scale, modulus)?;
        let is_graded = coefficients.iter().chain(initial).any(|polynomial| polynomial.len() > 1);
        let cost = self.term_cost(&sequence, &scale, index, modulus);
        self.planner.admit("this term", cost, &[Advice::ModulusIfLong])?;

        let integers = self.within(cost, |context| {
            with_scalars!(modulus, |scalars| {
                let term = if is_graded {
                    let ring = Truncated { scalars, length: usize::MAX };
                    sequence.map(|polynomial| ring.embed(polynomial)).term(&ring, index, context)?
                } else {
                    vec![sequence.map(|constant| scalars.embed(&constant[0])).term(scalars, index, context)?]
                };
                Ok::<_, Error>(Vec::from_iter(term.iter().map(|coefficient| scalars.lift(coefficient))))
            })
        })?;
        let divisor = scale.first * Integers::EXACT.pow(&scale.ratio.into(), index).magnitude();
        Ok(integers.into_iter().map(|integer| Fraction::new(integer, divisor.clone())).collect())
    }

    fn term_cost(
        &self,
        sequence: &GradedSequence,
        scale: &TermScale,
        index: &BigUint,
        modulus: Option<&BigUint>,
    ) -> Cost {
        let longest = |polynomials: &[Vec<BigInt>]| polynomials.iter().map(Vec::len).fold(1, usize::max) as f64;
        let order = sequence.initial.len() as f64;
        let monic_length = longest(&sequence.monic);
        let growth = if modulus.is_some() { 1.0 } else { bits_per_term(sequence) };
        // Repeated roots add a power of the index, which is large only if the roots are not.
        let repeated_roots = if growth > 0.0 { 1.0 } else { order };
        let initial_bits = most_bits(sequence.initial.iter().flatten());
        let bits = initial_bits + product_bits(size(index), growth) + repeated_roots * index.bits() as f64;
        let far_term = FarTerm {
            modulus,
            order,
            index,
            bits,
            monic_bits: most_bits(sequence.monic.iter().flatten()),
            threads: self.planner.threads,
        };

        let degrees = sequence.monic.iter().rev().skip(1).map(|polynomial| (polynomial.len() - 1) as f64);
        let degree_per_term = growth_per_term(degrees);
        let length = longest(&sequence.initial) + product_bits(size(index), degree_per_term);
        let jumping = if length > 1.0 { far_term.graded_cost(length, length, monic_length) } else { far_term.cost() };
        let divisor_bits = product_bits(size(index), log2(&scale.ratio));
        jumping + Cost { work: length * huge::gcd_work(divisor_bits), bytes: length * divisor_bits }
    }
}
