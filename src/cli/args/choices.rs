//! Arguments that take one of some names, which help and shell completions list.

use std::ffi::OsStr;
use std::str::FromStr;
use std::sync::Arc;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, Command};

use crate::cli::judges::{JUDGES, Judge};
use crate::cli::notation::quote;
use crate::description::{Description, NAMES};
use crate::error::{Error, Result};
use crate::problem::{Boundary, Method};

const BOUNDARIES: &[&str] = &["open", "cylinder", "torus"];
const METHODS: &[&str] = &["auto", "power", "sweep", "recurrence", "determinant", "series", "profile-dp"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Format {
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
    const COMMON: [Self; 2] = [Self::Text, Self::Json];

    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Bfile => "bfile",
            Self::Pari => "pari",
            Self::Sympy => "sympy",
            Self::Mathematica => "mathematica",
            Self::Mtx => "mtx",
            Self::Svg => "svg",
        }
    }

    fn named(name: &str, user: &str, others: &[Self]) -> Result<Self> {
        let allowed = [&Self::COMMON, others].concat();
        allowed.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = allowed.iter().map(|format| format.name()).collect();
            Error::Invalid(format!("{user} has no format {}; choose from {}", name.escape_debug(), names.join(", ")))
        })
    }

    /// For an option that leaves its command fewer formats: text, JSON and these others.
    pub fn require(self, option: &str, others: &[Self]) -> Result<()> {
        Self::named(self.name(), option, others).map(drop)
    }
}

type Reader<T> = Arc<dyn Fn(&str) -> Result<T> + Send + Sync>;

/// Offers some names, and leaves it to a function what to accept.
#[derive(Clone)]
pub(super) struct Choice<T> {
    offered: Vec<PossibleValue>,
    read: Reader<T>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for Choice<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<T, clap::Error> {
        let read = self.read.clone();
        StringValueParser::new().try_map(move |name| read(&name)).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.offered.iter().cloned()))
    }
}

fn parsed<T: FromStr<Err = Error>>(names: &[&'static str]) -> Choice<T> {
    Choice { offered: names.iter().copied().map(PossibleValue::new).collect(), read: Arc::new(|name| name.parse()) }
}

/// The names are offered, and any description is taken.
pub(super) fn models() -> Choice<Description> {
    parsed(&NAMES.iter().map(|known| known.name).collect::<Vec<_>>())
}

pub(super) fn boundaries() -> Choice<Boundary> {
    parsed(BOUNDARIES)
}

pub(super) fn methods() -> Choice<Method> {
    parsed(METHODS)
}

/// Text, JSON and these others.
pub(super) fn formats(others: &'static [Format]) -> Choice<Format> {
    let offered = Format::COMMON.iter().chain(others).map(|format| PossibleValue::new(format.name())).collect();
    Choice { offered, read: Arc::new(|name| Format::named(name, "this command", others)) }
}

pub(super) fn judges() -> Choice<&'static Judge> {
    let read = |name: &str| {
        JUDGES.iter().find(|judge| judge.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = JUDGES.iter().map(|judge| judge.name).collect();
            Error::Invalid(format!("unknown judge {}; choose from {}", quote(name), names.join(", ")))
        })
    };
    let offered = JUDGES.iter().map(|judge| PossibleValue::new(judge.name).help(judge.about)).collect();
    Choice { offered, read: Arc::new(read) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offered_name_is_accepted() {
        assert!(BOUNDARIES.iter().all(|name| name.parse::<Boundary>().is_ok()));
        assert!(METHODS.iter().all(|name| name.parse::<Method>().is_ok()));
    }
}
