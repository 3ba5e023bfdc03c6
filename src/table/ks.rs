//! Ranges of the number of pieces. Their ends may depend on the most that fit.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::CheckedSub;

use super::Span;

#[derive(Clone, Debug)]
pub(crate) enum PieceRange {
    Fixed(Span),
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command asks for it"))]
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
    pub first: End,
    pub last: End,
    /// At least 1.
    pub step: BigUint,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command asks for it"))]
pub(crate) enum End {
    Number(BigUint),
    BelowMax(BigUint),
}

impl NearMax {
    /// No number of the range is larger, on a board where no more than `most` pieces fit.
    #[cfg(feature = "cli")]
    pub fn last_at_most(&self, most: &BigUint) -> BigUint {
        match &self.last {
            End::Number(last) => last.clone(),
            End::BelowMax(_) => most.clone(),
        }
    }

    /// The range on a board where `most` pieces fit, unless it is empty there. It leaves out numbers below 0.
    fn span(&self, most: &BigUint) -> Option<Span> {
        let first = match &self.first {
            End::Number(first) => first.clone(),
            End::BelowMax(fewer) => {
                let steps_below_zero = fewer.checked_sub(most).unwrap_or_default().div_ceil(&self.step);
                most + steps_below_zero * &self.step - fewer
            }
        };
        let last = match &self.last {
            End::Number(last) => last.clone(),
            End::BelowMax(fewer) => most.checked_sub(fewer)?,
        };
        Span::new(first, &last, self.step.clone())
    }

    /// How far below the most it starts, at most, on a board where no more than `bound` pieces fit.
    pub fn depth(&self, bound: &BigUint) -> BigUint {
        match &self.first {
            End::Number(first) => bound.checked_sub(first).unwrap_or_default(),
            End::BelowMax(fewer) => fewer.min(bound).clone(),
        }
    }
}
