//! The number of pieces that a problem asks for, which is the command's `-k`.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::Zero;

use super::description::Description;
use super::{Error, Result};

/// How many pieces stand on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pieces {
    /// Tiles cover every free cell. The default for dominoes and other tiles.
    Full,
    /// Any number. The default for kings and other attacking pieces.
    Any,
    /// Exactly this many.
    Exactly(BigUint),
    /// One count for each number from 0 to the most that fit.
    Each,
    /// The most that fit.
    Max,
    /// This many fewer than the most that fit. If not even so many fit, the count is 0.
    BelowMax(BigUint),
}

impl Pieces {
    /// How many fewer than the most, if that is how the number is given.
    pub(crate) fn below_max(&self) -> Option<BigUint> {
        match self {
            Self::Max => Some(BigUint::ZERO),
            Self::BelowMax(fewer) => Some(fewer.clone()),
            _ => None,
        }
    }

    /// This many fewer than the most, with `max-0` written as `max`.
    pub(crate) fn fewer_than_max(fewer: BigUint) -> Self {
        if fewer.is_zero() { Self::Max } else { Self::BelowMax(fewer) }
    }

    pub(crate) fn usual_for(model: &Description) -> Self {
        if model.rule.is_tiles() { Self::Full } else { Self::Any }
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full => f.pad("full"),
            Self::Any => f.pad("any"),
            Self::Exactly(k) => k.fmt(f),
            Self::Each => f.pad("each"),
            Self::Max => f.pad("max"),
            Self::BelowMax(fewer) => f.pad(&format!("max-{fewer}")),
        }
    }
}

impl FromStr for Pieces {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [Self::Full, Self::Any, Self::Each, Self::Max]
            .into_iter()
            .find(|pieces| text.eq_ignore_ascii_case(&pieces.to_string()));
        let below_max = || text.to_ascii_lowercase().strip_prefix("max-")?.parse().ok().map(Self::fewer_than_max);
        let unknown =
            || Error::Invalid(format!("unknown number of pieces {text:?}; give a number, each, max, max-1 or any"));
        named.or_else(below_max).or_else(|| text.parse().ok().map(Self::Exactly)).ok_or_else(unknown)
    }
}
