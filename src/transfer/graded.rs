//! The graded matrix: each entry is a polynomial whose exponent counts the pieces placed.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use nalgebra::DMatrix;
use num_bigint::BigUint;

use crate::arith::Semiring;
use crate::model::Strip;

/// What a walk's weight at a mask of a basis stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    /// That mask alone.
    None,
    /// Each mask of its symmetry class. Walks from the empty mask give them all the same weight,
    /// until they pass a hole.
    Alike,
    /// The sum over its class. That is enough where no hole follows: all masks of a class have the
    /// same ways into each class, and the empty mask is a class of its own.
    Summed,
}

/// The masks that index a matrix, in increasing order, so the empty one is first if it is there.
pub(crate) struct Basis {
    strip: Strip,
    pub masks: Vec<u64>,
    fold: Fold,
}

impl Basis {
    pub fn unfolded(strip: Strip) -> Self {
        Self { strip, masks: strip.masks(), fold: Fold::None }
    }

    /// What rows without holes reach from the empty mask. Each row can be undone by another, so no
    /// other mask leads back to it.
    pub fn around_empty(strip: Strip, fold: Fold) -> Self {
        Self::reached(strip, BTreeSet::from([0]), fold)
    }

    /// What a row with these holes, and then rows without any, reach from some of its masks.
    pub fn beyond(&self, from: impl Iterator<Item = u64>, holes: u64) -> Self {
        let ways = from.flat_map(|mask| self.transitions(mask, holes));
        Self::reached(self.strip, ways.map(|(next, _)| next).collect(), Fold::None)
    }

    fn reached(strip: Strip, mut reached: BTreeSet<u64>, fold: Fold) -> Self {
        let entry = |mask| if fold == Fold::None { mask } else { strip.canonical(mask) };
        let mut unexplored = Vec::from_iter(reached.iter().copied());
        while let Some(mask) = unexplored.pop() {
            let next = strip.transitions(mask, 0).into_iter().map(|(next, _)| entry(next));
            unexplored.extend(next.filter(|&next| reached.insert(next)));
        }
        Self { strip, masks: reached.into_iter().collect(), fold }
    }

    /// The ways out of the masks that have this one's weight.
    fn transitions(&self, mask: u64, holes: u64) -> impl Iterator<Item = (u64, u16)> {
        let alike = if self.fold == Fold::Alike { self.strip.images(mask).collect() } else { BTreeSet::from([mask]) };
        alike.into_iter().flat_map(move |mask| self.strip.transitions(mask, holes))
    }

    /// One row of the graded matrix into `target`. Zero is the empty polynomial.
    pub fn graded_row(&self, mask: u64, holes: u64, target: &Self) -> Vec<Vec<u64>> {
        let mut row = vec![Vec::new(); target.masks.len()];
        for (next, pieces) in self.transitions(mask, holes) {
            let next = if target.fold == Fold::Summed { self.strip.canonical(next) } else { next };
            // The others are alike to a mask that is kept, or never lead back to the empty one.
            let Ok(index) = target.masks.binary_search(&next) else { continue };
            let entry = &mut row[index];
            entry.resize(entry.len().max(usize::from(pieces) + 1), 0);
            entry[usize::from(pieces)] += 1;
        }
        row
    }

    /// The matrix of a row with these holes, with each polynomial taken into a semiring.
    pub fn matrix<T: nalgebra::Scalar>(&self, holes: u64, target: &Self, entry: impl Fn(&[u64]) -> T) -> DMatrix<T> {
        let polynomials = self.masks.iter().flat_map(|&mask| self.graded_row(mask, holes, target));
        let entries = polynomials.map(|polynomial| entry(&polynomial));
        DMatrix::from_row_iterator(self.masks.len(), target.masks.len(), entries)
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
