//! The formats of output.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::problem::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Bfile,
    Pari,
    Sympy,
    Mathematica,
    Mtx,
    Svg,
}

impl Format {
    /// Every command has these.
    pub const COMMON: [Self; 2] = [Self::Text, Self::Json];

    pub fn offered(self) -> PossibleValue {
        self.to_possible_value().expect("no format is hidden")
    }

    /// The format with this name, if it is text, JSON or one of `others`. `user` is what an error says lacks it.
    pub fn named(name: &str, user: &str, others: &[Self]) -> Result<Self> {
        let allowed = [&Self::COMMON, others].concat();
        Self::from_str(name, true).ok().filter(|format| allowed.contains(format)).ok_or_else(|| {
            let names: Vec<_> = allowed.iter().map(|format| format.offered().get_name().to_owned()).collect();
            Error::Invalid(format!("{user} has no format {}; choose from {}", name.escape_debug(), names.join(", ")))
        })
    }

    /// For an option that leaves its command fewer formats: text, JSON and these others.
    pub fn require(self, option: &str, others: &[Self]) -> Result<()> {
        Self::named(self.offered().get_name(), option, others).map(drop)
    }
}
