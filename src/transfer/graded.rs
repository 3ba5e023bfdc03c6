//! The graded matrix: each entry is a polynomial whose exponent counts the pieces placed.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use nalgebra::DMatrix;
use num_bigint::BigUint;

use crate::arith::Semiring;
use crate::model::Strip;

/// The masks that index a matrix, in increasing order, so the empty one is first.
pub(crate) struct Basis {
    strip: Strip,
    pub masks: Vec<u64>,
    /// Each mask stands for its symmetry class.
    folded: bool,
}

impl Basis {
    pub fn unfolded(strip: Strip) -> Self {
        Self { strip, masks: strip.masks(), folded: false }
    }

    /// The symmetry classes that the empty mask reaches. All masks of a class have the same ways
    /// into each class, and the empty mask is a class of its own, so its closed walks are kept.
    pub fn folded(strip: Strip) -> Self {
        let (mut reached, mut unexplored) = (BTreeSet::from([0]), vec![0]);
        while let Some(mask) = unexplored.pop() {
            let next = strip.transitions(mask, 0).into_iter().map(|(next, _)| strip.canonical(next));
            unexplored.extend(next.filter(|&class| reached.insert(class)));
        }
        Self { strip, masks: reached.into_iter().collect(), folded: true }
    }

    /// One row of the graded matrix. Zero is the empty polynomial.
    pub fn graded_row(&self, mask: u64, holes: u64) -> Vec<Vec<u64>> {
        let mut row = vec![Vec::new(); self.masks.len()];
        for (next, pieces) in self.strip.transitions(mask, holes) {
            let next = if self.folded { self.strip.canonical(next) } else { next };
            let entry = &mut row[self.masks.binary_search(&next).expect("the basis is closed")];
            entry.resize(entry.len().max(usize::from(pieces) + 1), 0);
            entry[usize::from(pieces)] += 1;
        }
        row
    }

    /// The matrix of a row with these holes, with each polynomial taken into a semiring.
    pub fn matrix<T: nalgebra::Scalar>(&self, holes: u64, entry: impl Fn(&[u64]) -> T) -> DMatrix<T> {
        let polynomials = self.masks.iter().flat_map(|&mask| self.graded_row(mask, holes));
        let size = self.masks.len();
        DMatrix::from_row_iterator(size, size, polynomials.map(|polynomial| entry(&polynomial)))
    }
}

/// The degree and leading coefficient of polynomials with non-negative coefficients. `None` is
/// zero, and a coefficient that the modulus divides keeps its degree.
pub(crate) struct LeadingTerms<'a, R>(pub &'a R);

impl<R: Semiring> Semiring for LeadingTerms<'_, R> {
    type Elem = Option<(BigUint, R::Elem)>;

    fn number(&self, value: u64) -> Self::Elem {
        (value != 0).then(|| (BigUint::ZERO, self.0.number(value)))
    }

    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        let (Some(a), Some(b)) = (a, b) else { return a.as_ref().or(b.as_ref()).cloned() };
        Some(match a.0.cmp(&b.0) {
            Ordering::Greater => a.clone(),
            Ordering::Less => b.clone(),
            Ordering::Equal => (a.0.clone(), self.0.add(&a.1, &b.1)),
        })
    }

    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        let (a, b) = (a.as_ref()?, b.as_ref()?);
        Some((&a.0 + &b.0, self.0.mul(&a.1, &b.1)))
    }

    fn grows(&self) -> bool {
        self.0.grows()
    }
}
