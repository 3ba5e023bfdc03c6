//! A user's rows, held compactly until our lines are counted. The rows may come in any order.
//!
//! Here a *row* is one of the user's values with its address, and a *line* is one of our table's counts.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};

use crate::plan::Planner;
use crate::problem::{Advice, Error, Result, Span};
use crate::runtime::Cost;
use crate::solver::Solver;
use crate::table::{Indexing, Line};
use crate::verify::abbreviate;

const SMALLER: &[Advice] = &[Advice::ShorterHeldRange];

/// Which of our lines a row says that it is.
pub(crate) enum RowAddress {
    /// The index that the line has in our b-file.
    Index(BigInt),
    /// A coordinate for each axis of the table.
    Coordinates(Vec<BigInt>),
    /// The row is one of a list of values, which follows our order from the first line.
    Next,
    /// The row belongs to another query, for this reason.
    Elsewhere(String),
}

impl RowAddress {
    fn describe(&self) -> String {
        let short = |number: &BigInt| abbreviate(&number.to_string());
        match self {
            Self::Index(index) => format!("its index is {}", short(index)),
            Self::Coordinates(coordinates) => {
                format!("it is for {}", Vec::from_iter(coordinates.iter().map(short)).join(" "))
            }
            Self::Next => "it has no index".into(),
            Self::Elsewhere(reason) => reason.clone(),
        }
    }
}

/// An address in a few bytes. Keys that differ in `last` alone are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HeldKey {
    /// The positions on all axes but the last, or `None` if the address has no coordinates.
    pub outer: Option<[u32; 2]>,
    /// The position on the last axis or, without coordinates, among all our lines.
    pub last: u64,
}

impl HeldKey {
    pub fn of_position(position: u64) -> Self {
        Self { outer: None, last: position }
    }

    pub fn of_line(line: &Line, indexing: Indexing) -> Option<Self> {
        Self::of_coordinates(indexing.axes.iter().map(|axis| Some(axis.coordinate(line).clone())), indexing)
    }

    fn of_coordinates(coordinates: impl Iterator<Item = Option<BigUint>>, indexing: Indexing) -> Option<Self> {
        let mut outer = [0; 2];
        let mut last = 0;
        for (axis, coordinate) in indexing.axes.iter().zip(coordinates) {
            outer = [outer[1], u32::try_from(last).ok()?];
            last = axis.position(&coordinate?)?;
        }
        Some(Self { outer: Some(outer), last })
    }

    pub fn has_coordinates(self) -> bool {
        self.outer.is_some()
    }
}

pub(super) struct HeldRow {
    pub key: HeldKey,
    /// The number of the row's line in its source.
    pub line: usize,
    /// The row's part of `HeldRows::values`.
    value: Range<usize>,
}

/// The rows that may be lines of one table.
pub(crate) struct HeldRows<'a> {
    pub(super) indexing: Indexing<'a>,
    /// The name of the rows' source, for messages.
    source: String,
    planner: Planner,
    rows: Vec<HeldRow>,
    values: String,
    /// How many rows came, held or not.
    pub(super) seen: u64,
    /// How many rows came without an index.
    listed: u64,
    /// The first row's line number and address.
    first: Option<(usize, RowAddress)>,
}

impl<'a> HeldRows<'a> {
    pub fn new(source: String, indexing: Indexing<'a>, solver: &Solver) -> Self {
        let planner = solver.planner.settled();
        Self { indexing, source, planner, rows: Vec::new(), values: String::new(), seen: 0, listed: 0, first: None }
    }

    /// Takes the row on this line of the source. Its value is text that [`Claim`](super::Claim) reads.
    pub fn add(&mut self, line: usize, address: RowAddress, value: &str) -> Result<()> {
        self.seen += 1;
        match self.key(&address) {
            Some(key) => self.hold(key, line, value)?,
            // Such a row cannot be held, and to skip it would let a wrong value pass.
            None if self.is_past_every_key(&address) => {
                return Err(Error::Invalid(format!("{}, line {line}: the index must be below 2^64", self.source)));
            }
            None => {}
        }
        self.first.get_or_insert((line, address));
        Ok(())
    }

    fn key(&mut self, address: &RowAddress) -> Option<HeldKey> {
        let indexing = self.indexing;
        match address {
            RowAddress::Index(index) if indexing.is_by_pieces() => {
                HeldKey::of_coordinates([index.to_biguint()].into_iter(), indexing)
            }
            RowAddress::Index(index) => indexing.position(index).map(HeldKey::of_position),
            RowAddress::Coordinates(coordinates) => {
                HeldKey::of_coordinates(coordinates.iter().map(BigInt::to_biguint), indexing)
            }
            RowAddress::Next => {
                self.listed += 1;
                indexing.position(&indexing.index(self.listed - 1)).map(HeldKey::of_position)
            }
            RowAddress::Elsewhere(_) => None,
        }
    }

    /// Whether the address is a power of a polynomial that is too high for a key.
    fn is_past_every_key(&self, address: &RowAddress) -> bool {
        let power = match address {
            RowAddress::Index(index) if self.indexing.lists_one_polynomial() => Some(index - self.indexing.index(0)),
            RowAddress::Coordinates(coordinates) if self.indexing.lists_polynomials() => coordinates.last().cloned(),
            _ => None,
        };
        power.is_some_and(|power| power > u64::MAX.into())
    }

    fn hold(&mut self, key: HeldKey, line: usize, value: &str) -> Result<()> {
        let what = "holding the rows";
        let cost = Cost::of_memory(self.bytes());
        if !self.planner.fits(cost) {
            self.planner.admit(format!("{what} up to line {line}"), cost, SMALLER)?;
        }
        if self.rows.try_reserve(1).and_then(|()| self.values.try_reserve(value.len())).is_err() {
            return Err(Error::refused(what, "takes more memory than there is", SMALLER));
        }
        let start = self.values.len();
        self.values += value;
        self.rows.push(HeldRow { key, line, value: start..self.values.len() });
        Ok(())
    }

    fn bytes(&self) -> f64 {
        (self.rows.len() * size_of::<HeldRow>() + self.values.len()) as f64
    }

    /// The solver with only the memory that the rows leave.
    pub(super) fn beside(&self, solver: &Solver) -> Solver {
        let mut solver = solver.clone();
        solver.planner.max_bytes = self.planner.max_bytes.map(|bytes| bytes - self.bytes());
        solver
    }

    /// Makes the rows ready for the searches below.
    pub(super) fn sort(&mut self) {
        self.rows.sort_unstable_by_key(|row| (row.key, row.line));
    }

    pub(super) fn has_coordinates(&self) -> bool {
        self.rows.last().is_some_and(|row| row.key.has_coordinates())
    }

    /// The rows for this key, and for its neighbours up to these distances before it and after it.
    pub(super) fn around(&self, key: HeldKey, before: u64, after: u64) -> impl Iterator<Item = &HeldRow> {
        let least = HeldKey { last: key.last.saturating_sub(before), ..key };
        let most = HeldKey { last: key.last.saturating_add(after), ..key };
        self.rows[self.rows.partition_point(|row| row.key < least)..].iter().take_while(move |row| row.key <= most)
    }

    pub(super) fn value(&self, row: &HeldRow) -> &str {
        &self.values[row.value.clone()]
    }

    /// The error for rows that all lie outside a table. The table has `lines` lines or, if that depends on how
    /// many pieces fit, perhaps fewer.
    pub(super) fn nothing_to_check(&self, lines: u64) -> Error {
        let Self { source, indexing, .. } = self;
        let Some((line, address)) = &self.first else {
            return Error::Invalid(format!("{source}: there are no rows of numbers in it"));
        };
        let values = |span: &Span| format!("from {} to {} in steps of {}", span.first, span.last, span.step);
        let range = indexing.span().map_or_else(
            || {
                let may_be_fewer = indexing.axes.last().is_some_and(|axis| axis.span().is_none());
                let doubt = if may_be_fewer { ", or less far" } else { "" };
                let last = indexing.index(lines.saturating_sub(1));
                let mut range = format!("from {} to {last} in steps of 1{doubt}", indexing.index(0));
                for axis in indexing.axes {
                    range.extend(axis.span().map(|span| format!(", the {} {}", axis.name(), values(span))));
                }
                range
            },
            values,
        );
        Error::Invalid(format!(
            "{source}: no row is in the range, where the indices go {range}; the first row is on line {line}, and {}",
            address.describe()
        ))
    }
}
