//! A range as a caller writes it. It may be empty or have no end, which a [`Span`] never does.

use std::fmt;
use std::ops::{RangeFrom, RangeInclusive};

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{Error, Result, Span};

/// Evenly spaced numbers. One number converts to it, and so does a range such as `1..=9` or, for holes, `2..`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Steps {
    pub(crate) first: BigUint,
    /// `None` is the edge of the board.
    pub(crate) last: Option<BigUint>,
    pub(crate) step: BigUint,
}

impl Steps {
    /// `first`, `first + step`, …, as far as `last`.
    pub fn new(first: impl Into<BigUint>, last: impl Into<BigUint>, step: impl Into<BigUint>) -> Self {
        Self { first: first.into(), last: Some(last.into()), step: step.into() }
    }

    /// `first`, `first + step`, …, as far as the board goes. Only [holes](crate::Problem::holes) take such a range.
    pub fn to_the_edge(first: impl Into<BigUint>, step: impl Into<BigUint>) -> Self {
        Self { first: first.into(), last: None, step: step.into() }
    }

    pub(crate) fn only(number: BigUint) -> Self {
        Self::new(number.clone(), number, 1u32)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.step.is_zero() || self.last.as_ref().is_some_and(|last| *last < self.first) {
            return Err(Error::invalid("a range must not be empty, and its step must be at least 1"));
        }
        Ok(())
    }

    /// The numbers up to `edge`, unless there are none.
    pub(crate) fn up_to(&self, edge: &BigUint) -> Option<Span> {
        Span::new(self.first.clone(), self.last.as_ref().map_or(edge, |last| last.min(edge)), self.step.clone())
    }

    /// All the numbers, unless there are none or they have no end.
    pub(crate) fn span(&self) -> Result<Span> {
        self.validate()?;
        let span = self.last.as_ref().and_then(|last| self.up_to(last));
        span.ok_or_else(|| Error::invalid("only a range of holes may be without an end"))
    }
}

impl From<u64> for Steps {
    fn from(number: u64) -> Self {
        Self::only(number.into())
    }
}

impl From<RangeInclusive<u64>> for Steps {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self::new(*range.start(), *range.end(), 1u32)
    }
}

impl From<RangeFrom<u64>> for Steps {
    fn from(range: RangeFrom<u64>) -> Self {
        Self::to_the_edge(range.start, 1u32)
    }
}

/// As the command takes it: `2`, `2..9`, `2..9:3` or `2..:3`.
impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.last {
            Some(last) if *last == self.first => return write!(f, "{last}"),
            Some(last) => write!(f, "{}..{last}", self.first)?,
            None => write!(f, "{}..", self.first)?,
        }
        if self.step.is_one() { Ok(()) } else { write!(f, ":{}", self.step) }
    }
}
