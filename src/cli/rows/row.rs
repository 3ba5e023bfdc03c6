//! One of the user's numbers, and what it claims to count.

use num_bigint::BigInt;

use super::fields;
use crate::cli::mistakes::Claim;
use crate::cli::notation::{self, quote};

/// The error is the cause alone. The reader adds the line.
pub(super) type Parsed<T> = Result<T, String>;

pub(in crate::cli) struct Row {
    pub(super) place: Place,
    /// A number, without marks between its digits.
    pub(super) value: String,
}

pub(super) enum Place {
    /// As in our b-file.
    Index(BigInt),
    /// One for each range of the query.
    Coordinates(Vec<BigInt>),
    /// The line after that of the last such value.
    Next,
    /// It belongs to another query, for this reason.
    Elsewhere(String),
}

impl Row {
    pub(super) fn new(place: Place, value: &str) -> Parsed<Self> {
        let value = fields::ungrouped(value);
        match Claim::parse(&value) {
            Some(_) => Ok(Self { place, value }),
            None => Err(format!("the value {} is not a number", quote(&value))),
        }
    }
}

pub(super) fn whole_number(noun: &str, field: &str) -> Parsed<BigInt> {
    let number = Claim::parse(&fields::ungrouped(field)).and_then(|claim| claim.integer());
    // Unlike a count, an index such as 1e6 has lost no digits.
    let number = number.or_else(|| notation::signed(field).ok());
    number.ok_or_else(|| format!("the {noun} {} is not a whole number", quote(field)))
}
