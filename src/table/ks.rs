//! Ranges of the number of pieces. Their ends may depend on the most that fit.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, One};

use crate::problem::{Pieces, Span};

#[derive(Clone, Debug)]
pub(crate) enum PieceRange {
    Fixed(Span),
    NearMax(NearMax),
}

impl PieceRange {
    /// The range on a board where `most` pieces fit, unless it is empty there.
    pub fn span(&self, most: &BigUint) -> Option<Span> {
        match self {
            Self::Fixed(ks) => Some(ks.clone()),
            Self::NearMax(ks) => ks.span(most),
        }
    }
}

/// A range with `max` or `max-J` at one end or both.
#[derive(Clone, Debug)]
pub(crate) struct NearMax {
    pub first: RangeEnd,
    pub last: RangeEnd,
    /// The step, which is at least 1.
    pub step: BigUint,
}

#[derive(Clone, Debug)]
pub(crate) enum RangeEnd {
    Number(BigUint),
    BelowMax(BigUint),
}

impl NearMax {
    /// An upper bound on the numbers of the range, on a board where no more than `most` pieces fit.
    pub fn last_at_most(&self, most: &BigUint) -> BigUint {
        match &self.last {
            RangeEnd::Number(last) => last.clone(),
            RangeEnd::BelowMax(_) => most.clone(),
        }
    }

    /// The range on a board where `most` pieces fit, unless it is empty there. It leaves out numbers below 0.
    fn span(&self, most: &BigUint) -> Option<Span> {
        let first = match &self.first {
            RangeEnd::Number(first) => first.clone(),
            RangeEnd::BelowMax(fewer) => {
                let steps_below_zero = fewer.checked_sub(most).unwrap_or_default().div_ceil(&self.step);
                most + steps_below_zero * &self.step - fewer
            }
        };
        let last = match &self.last {
            RangeEnd::Number(last) => last.clone(),
            RangeEnd::BelowMax(fewer) => most.checked_sub(fewer)?,
        };
        Span::new(first, &last, self.step.clone())
    }

    /// An upper bound on J, if the range starts at `max-J` on a board where no more than `bound` pieces fit.
    pub fn depth(&self, bound: &BigUint) -> BigUint {
        match &self.first {
            RangeEnd::Number(first) => bound.checked_sub(first).unwrap_or_default(),
            RangeEnd::BelowMax(fewer) => fewer.min(bound).clone(),
        }
    }
}

/// The range as `-k` takes it.
impl fmt::Display for NearMax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = [&self.first, &self.last].map(|end| match end {
            RangeEnd::Number(k) => Pieces::Exactly(k.clone()),
            RangeEnd::BelowMax(fewer) => Pieces::fewer_than_max(fewer.clone()),
        });
        write!(f, "{first}..{last}")?;
        if self.step.is_one() { Ok(()) } else { write!(f, ":{}", self.step) }
    }
}
