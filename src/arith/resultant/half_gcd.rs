//! The resultant modulo a prime word, by the half-GCD algorithm: the top halves of two polynomials decide the first
//! half of Euclid's divisions. It takes time n·log² n, and memory n.

use crate::arith::{Quotient, Ring, Scalars, Semiring, SumOfProducts, Words, poly};
use crate::problem::Result;
use crate::runtime::Context;

/// Two polynomials, neither of which ends in a zero.
type PolynomialPair = [Vec<u64>; 2];
/// Some of Euclid's steps, as the columns of the matrix that takes a pair through them.
type PolynomialSteps = [PolynomialPair; 2];

/// A shorter pair is divided step by step.
pub(super) const SHORTEST: usize = 96;

/// All that the resultant needs of one of Euclid's divisions.
struct EuclidStep {
    quotient_degree: usize,
    divisor_lead: u64,
}

struct HalfGcd<'a> {
    field: &'a Words,
    divisions: Vec<EuclidStep>,
    context: Context<'a>,
}

/// `other` must have a lower degree than `monic`, which is not a constant.
pub(super) fn resultant(field: &Words, monic: Vec<u64>, mut other: Vec<u64>, context: Context) -> Result<u64> {
    poly::trim(field, &mut other);
    let mut degree = monic.len() - 1;
    let mut euclid = HalfGcd { field, divisions: Vec::new(), context };
    let mut pair = [monic, other];
    while !pair[1].is_empty() {
        euclid.divide(&mut pair, &mut []);
        euclid.halve(&mut pair, &mut [])?;
    }
    if pair[0].len() > 1 {
        // They share a root.
        return Ok(0);
    }
    // For degrees n, k and r, Res(a, b) = (−1)^(nk) · lead(b)^(n − r) · Res(b, a mod b).
    let mut product = field.number(1);
    for (index, division) in euclid.divisions.iter().enumerate() {
        let next_drop = euclid.divisions.get(index + 1).map_or(0, |next| next.quotient_degree);
        let divisor_degree = degree - division.quotient_degree;
        product =
            field.mul(&product, &field.pow(&division.divisor_lead, (division.quotient_degree + next_drop) as u64));
        if degree % 2 == 1 && divisor_degree % 2 == 1 {
            product = field.neg(&product);
        }
        degree = divisor_degree;
    }
    Ok(product)
}

impl HalfGcd<'_> {
    /// Divides until the remainder has at most half as many terms as the first polynomial had. The same steps are
    /// recorded in the `identity` matrix, unless that has no columns.
    fn halve(&mut self, pair: &mut PolynomialPair, identity: &mut [PolynomialPair]) -> Result<()> {
        let half = pair[0].len() / 2;
        if pair[0].len() < SHORTEST {
            while pair[1].len() > half {
                self.divide(pair, identity);
            }
        }
        if pair[1].len() <= half {
            return Ok(());
        }
        self.context.check()?;
        let first = self.halve_above(half, pair, &mut [])?;
        identity.iter_mut().zip(first).for_each(|(column, steps)| *column = steps);
        if pair[1].len() > half {
            self.divide(pair, identity);
        }
        if pair[1].len() > half {
            self.halve_above(2 * half + 1 - pair[0].len(), pair, identity)?;
        }
        Ok(())
    }

    /// Takes a pair, and some `others`, through the divisions that halve the pair's terms from degree `shift` up.
    fn halve_above(
        &mut self,
        shift: usize,
        pair: &mut PolynomialPair,
        others: &mut [PolynomialPair],
    ) -> Result<PolynomialSteps> {
        let field = self.field;
        let mut top = pair.each_mut().map(|polynomial| polynomial.split_off(shift));
        let mut steps = [[vec![1], vec![]], [vec![], vec![1]]];
        self.halve(&mut top, &mut steps)?;

        let vectors = std::iter::once(&*pair).chain(&*others);
        let factors: Vec<_> = steps.iter().chain(vectors).flatten().map(Vec::as_slice).collect();
        let entry = |index: usize| SumOfProducts::inner(index % 2, 4 + index - index % 2, 2).with_left_stride(2);
        let sums: Vec<_> = (0..factors.len() - 4).map(entry).collect();
        let products = poly::sums(field, &factors, &sums, usize::MAX, self.context);
        pair.iter_mut().chain(others.iter_mut().flatten()).zip(products).for_each(|(to, product)| *to = product);

        for (low, top) in pair.iter_mut().zip(top) {
            low.resize(low.len().max(shift + top.len()), 0);
            low[shift..].iter_mut().zip(top).for_each(|(term, top)| *term = field.add(term, &top));
        }
        pair.iter_mut().chain(others.iter_mut().flatten()).for_each(|polynomial| poly::trim(field, polynomial));
        Ok(steps)
    }

    /// Takes the pair a, b to b, a − q·b for their quotient q, and does the same to some `others`.
    fn divide(&mut self, pair: &mut PolynomialPair, others: &mut [PolynomialPair]) {
        let field = self.field;
        let [dividend, divisor] = &*pair;
        let divisor_lead = divisor[divisor.len() - 1];
        let terms = dividend.len() + 1 - divisor.len();
        self.divisions.push(EuclidStep { quotient_degree: terms - 1, divisor_lead });
        // The quotient depends on as many of the top terms as it has.
        let inverse = field.inverse(divisor_lead);
        let unused = divisor.len().saturating_sub(terms);
        let scaled = |terms: &[u64]| Vec::from_iter(terms[unused..].iter().map(|term| field.mul(term, &inverse)));
        let quotient = Quotient::new(field, &scaled(divisor)).quotient(&scaled(dividend), self.context);
        for [a, b] in std::iter::once(pair).chain(others) {
            a.resize(a.len().max(b.len() + quotient.len() - 1), 0);
            if terms < SHORTEST {
                (0..terms).for_each(|degree| field.subtract_multiple(&mut a[degree..], b, &quotient[degree]));
            } else {
                *a = poly::zip_with(field, a, &field.convolve(&quotient, b, usize::MAX, self.context), Words::sub);
            }
            poly::trim(field, a);
            std::mem::swap(a, b);
        }
    }
}
