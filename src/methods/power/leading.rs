//! The highest terms of polynomials. A coefficient that comes out as 0 keeps its place, so the terms of a sum or
//! a product follow from those of its parts.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::arith::Semiring;

/// The semiring of polynomials of which only the highest terms are kept.
pub(crate) struct LeadingTerms<'a, R> {
    pub scalars: &'a R,
    /// How many are kept: at least 1.
    pub terms: usize,
}

/// The highest terms of one polynomial. The degree is stored too, so a coefficient that the modulus divides does not
/// hide it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LeadingPart<T> {
    pub degree: BigUint,
    /// From the degree down, and no further than the constant term. The zero polynomial has none.
    pub coefficients: Vec<T>,
}

impl<R: Semiring> LeadingTerms<'_, R> {
    /// The leading part of a polynomial that has its constant term first.
    pub fn leading_part(&self, polynomial: Vec<R::Elem>) -> LeadingPart<R::Elem> {
        let degree = polynomial.len().saturating_sub(1).into();
        LeadingPart { degree, coefficients: polynomial.into_iter().rev().take(self.terms).collect() }
    }

    /// How many coefficients a leading part of this degree has.
    fn length(&self, degree: &BigUint) -> usize {
        degree.to_usize().map_or(self.terms, |degree| self.terms.min(degree.saturating_add(1)))
    }

    /// Raises a sum's degree to at least this one, and gives its coefficients from this degree down.
    fn align<'s>(&self, sum: &'s mut LeadingPart<R::Elem>, degree: &BigUint) -> &'s mut [R::Elem] {
        if sum.coefficients.is_empty() || sum.degree < *degree {
            let length = self.length(degree);
            let rise = (degree - &sum.degree).to_usize().map_or(length, |rise| rise.min(length));
            sum.coefficients.resize(length, self.scalars.number(0));
            sum.coefficients[length - rise..].fill(self.scalars.number(0));
            sum.coefficients.rotate_right(rise);
            sum.degree.clone_from(degree);
            return &mut sum.coefficients;
        }
        let gap = (&sum.degree - degree).to_usize();
        gap.and_then(|gap| sum.coefficients.get_mut(gap..)).unwrap_or_default()
    }
}

impl<R: Semiring> Semiring for LeadingTerms<'_, R> {
    type Elem = LeadingPart<R::Elem>;

    fn number(&self, value: u64) -> Self::Elem {
        self.leading_part(Vec::from_iter((value != 0).then(|| self.scalars.number(value))))
    }

    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        let mut sum = a.clone();
        if !b.coefficients.is_empty() {
            for (total, term) in self.align(&mut sum, &b.degree).iter_mut().zip(&b.coefficients) {
                *total = self.scalars.add(total, term);
            }
        }
        sum
    }

    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        self.dot([(a, b)].into_iter())
    }

    /// Terms that fall below the leading part are never multiplied.
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Self::Elem, &'a Self::Elem)>) -> Self::Elem {
        let (mut sum, mut degree) = (self.number(0), BigUint::ZERO);
        for (a, b) in pairs.filter(|(a, b)| !a.coefficients.is_empty() && !b.coefficients.is_empty()) {
            degree.clone_from(&a.degree);
            degree += &b.degree;
            for (fewer, total) in self.align(&mut sum, &degree).iter_mut().enumerate() {
                let of_b = b.coefficients.iter().take(fewer + 1).rev();
                let of_a = a.coefficients.iter().skip(fewer + 1 - of_b.len());
                *total = self.scalars.add(total, &self.scalars.dot(of_a.zip(of_b)));
            }
        }
        sum
    }

    fn grows(&self) -> bool {
        self.scalars.grows()
    }
}
