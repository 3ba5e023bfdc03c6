//! Arguments that take one of some names, which help and shell completions list.

use std::ffi::OsStr;
use std::str::FromStr;
use std::sync::Arc;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, Command};

pub(in crate::cli) use crate::cli::format::Format;
use crate::cli::judges::{JUDGES, Judge};
use crate::cli::notation::quote;
use crate::problem::description::{Description, NAMES};
use crate::problem::{Boundary, Error, Method, Result};

type Reader<T> = Arc<dyn Fn(&str) -> Result<T> + Send + Sync>;

/// Offers some names, and leaves it to a function what to accept.
#[derive(Clone)]
pub(super) struct NameParser<T> {
    offered: Vec<PossibleValue>,
    read: Reader<T>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for NameParser<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<T, clap::Error> {
        let read = self.read.clone();
        StringValueParser::new().try_map(move |name| read(&name)).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.offered.iter().cloned()))
    }
}

fn parsed<T: FromStr<Err = Error>>(names: &[&'static str]) -> NameParser<T> {
    NameParser { offered: names.iter().copied().map(PossibleValue::new).collect(), read: Arc::new(|name| name.parse()) }
}

/// The names are offered, and any description is taken.
pub(super) fn models() -> NameParser<Description> {
    parsed(&NAMES.iter().map(|known| known.name).collect::<Vec<_>>())
}

pub(super) fn boundaries() -> NameParser<Boundary> {
    parsed(Boundary::NAMES)
}

pub(super) fn methods() -> NameParser<Method> {
    parsed(Method::NAMES)
}

/// Text, JSON and these others.
pub(super) fn formats(others: &'static [Format]) -> NameParser<Format> {
    let offered = Format::COMMON.iter().chain(others).map(|format| format.offered()).collect();
    NameParser { offered, read: Arc::new(|name| Format::named(name, "this command", others)) }
}

pub(super) fn judges() -> NameParser<&'static Judge> {
    let read = |name: &str| {
        JUDGES.iter().find(|judge| judge.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = JUDGES.iter().map(|judge| judge.name).collect();
            Error::Invalid(format!("unknown judge {}; choose from {}", quote(name), names.join(", ")))
        })
    };
    let offered = JUDGES.iter().map(|judge| PossibleValue::new(judge.name).help(judge.about)).collect();
    NameParser { offered, read: Arc::new(read) }
}
