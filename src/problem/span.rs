//! Evenly spaced numbers.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// A number's size, for estimates and bounds. It is infinite past 10^308.
pub(crate) fn size(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// `first`, `first + step`, …, `last`. It is never empty.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub(crate) struct Span<N = BigUint> {
    pub first: N,
    pub step: N,
    pub last: N,
}

impl<N: Integer + Clone> Span<N> {
    /// The numbers up to `end`, unless there are none or the step is 0.
    pub fn new(first: N, end: &N, step: N) -> Option<Self> {
        (*end >= first && !step.is_zero()).then(|| {
            let excess = (end.clone() - first.clone()) % step.clone();
            Self { last: end.clone() - excess, first, step }
        })
    }

    pub fn only(number: N) -> Self {
        Self { first: number.clone(), step: N::one(), last: number }
    }

    pub fn count(&self) -> N {
        (self.last.clone() - self.first.clone()) / self.step.clone() + N::one()
    }

    pub fn nth(&self, index: impl Into<N>) -> N {
        self.first.clone() + self.step.clone() * index.into()
    }

    /// How many numbers of the span come before this one, if it is among them.
    pub fn position(&self, number: &N) -> Option<N> {
        let offset = (self.first <= *number && *number <= self.last).then(|| number.clone() - self.first.clone())?;
        let (position, excess) = offset.div_rem(&self.step);
        excess.is_zero().then_some(position)
    }

    pub fn contains(&self, number: N) -> bool {
        self.position(&number).is_some()
    }
}

impl Span {
    pub fn size(&self) -> f64 {
        size(&self.count())
    }

    pub fn iter(&self) -> impl Iterator<Item = BigUint> + Send + use<> {
        let Self { first, step, last } = self.clone();
        std::iter::successors(Some(first), move |number| (*number < last).then(|| number + &step))
    }

    /// The span's residue classes modulo a multiple of its step, in the order of their first numbers.
    pub fn classes(&self, stride: BigUint) -> impl Iterator<Item = Self> + use<> {
        let (last, end_of_firsts) = (self.last.clone(), &self.first + &stride);
        let firsts = self.iter().take_while(move |first| *first < end_of_firsts);
        firsts.filter_map(move |first| Self::new(first, &last, stride.clone()))
    }

    /// The numbers below `bound`, and the rest.
    pub fn split(&self, bound: &BigUint) -> (Option<Self>, Option<Self>) {
        let end = (!bound.is_zero()).then(|| (bound - 1u32).min(self.last.clone()));
        let below = end.and_then(|end| Self::new(self.first.clone(), &end, self.step.clone()));
        let next = below.as_ref().map_or(self.first.clone(), |below| &below.last + &self.step);
        (below, Self::new(next, &self.last, self.step.clone()))
    }

    /// Like [`Self::samples`], but with every side that is narrow enough for its states to be listed. Checks cost the
    /// most on such boards, since on a wider one they are out of reach and are not run.
    pub fn samples_and_narrow(&self, pairs: u32) -> Vec<(BigUint, f64)> {
        const NARROW: u32 = 40;
        let (narrow, wide) = self.split(&NARROW.into());
        let wide = wide.into_iter().flat_map(|wide| wide.samples(pairs));
        wide.chain(narrow.into_iter().flat_map(|narrow| narrow.samples(NARROW))).collect()
    }

    /// A few numbers that stand for all, the largest first, each with how many it stands for. They
    /// come in neighbouring pairs, since the parity of a side can change the work.
    pub fn samples(&self, pairs: u32) -> Vec<(BigUint, f64)> {
        let count = self.count();
        if count <= (4 * pairs).into() {
            return self.iter().map(|number| (number, 1.0)).collect::<Vec<_>>().into_iter().rev().collect();
        }
        let ends = (1..=pairs).rev().map(|pair| &count * pair / pairs);
        let weight = size(&count) / f64::from(2 * pairs);
        ends.flat_map(|end| [1u32, 2].map(|back| (self.nth(&end - back), weight))).collect()
    }
}
