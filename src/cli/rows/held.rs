//! The rows that may be lines of ours, held closely until those are counted. A file may have any order.

use std::ops::Range;

use num_bigint::BigUint;

use super::row::{Place, Row};
use crate::cli::query::Query;
use crate::error::{Error, Result};
use crate::method::Cost;
use crate::plan::Planner;
use crate::table::Line;
use crate::verify::abbreviate;

const SMALLER: &str = "a shorter range, since rows outside it are not held";

/// Which line of ours a row claims to be. Keys that differ in `last` alone are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cli) struct Key {
    /// The positions on all ranges but the last, or `None` if `last` counts all our lines.
    outer: Option<[u32; 2]>,
    pub last: u64,
}

impl Key {
    pub fn of_position(position: u64) -> Self {
        Self { outer: None, last: position }
    }

    pub fn of_line(line: &Line, query: &Query) -> Option<Self> {
        Self::of_coordinates(query.axes.iter().map(|axis| Some(axis.coordinate(line).clone())), query)
    }

    fn of_coordinates(coordinates: impl Iterator<Item = Option<BigUint>>, query: &Query) -> Option<Self> {
        let (mut outer, mut last) = ([0; 2], 0);
        for (axis, coordinate) in query.axes.iter().zip(coordinates) {
            outer = [outer[1], u32::try_from(last).ok()?];
            last = axis.position(&coordinate?)?;
        }
        Some(Self { outer: Some(outer), last })
    }

    pub fn has_coordinates(self) -> bool {
        self.outer.is_some()
    }
}

pub(in crate::cli) struct HeldRow {
    pub key: Key,
    pub line: usize,
    /// Its part of `Held::values`.
    value: Range<usize>,
}

#[derive(Default)]
pub(in crate::cli) struct Held {
    rows: Vec<HeldRow>,
    values: String,
    /// How many rows came, held or not.
    pub seen: u64,
    /// How many of them were values in our order.
    listed: u64,
    /// The line of the first row, and what places it.
    pub first: Option<(usize, String)>,
}

impl Held {
    pub fn add(&mut self, line: usize, row: Row, query: &Query, planner: &Planner) -> Result<()> {
        self.seen += 1;
        self.first.get_or_insert_with(|| (line, describe(&row.place)));
        let key = match &row.place {
            Place::Index(index) if query.is_indexed_by_pieces() => {
                Key::of_coordinates([index.to_biguint()].into_iter(), query)
            }
            Place::Index(index) => query.position(index).map(Key::of_position),
            Place::Coordinates(coordinates) => Key::of_coordinates(coordinates.iter().map(|at| at.to_biguint()), query),
            Place::Next => {
                self.listed += 1;
                let position = self.listed - 1;
                query.position(&query.index(position)).map(Key::of_position)
            }
            Place::Elsewhere(_) => None,
        };
        let Some(key) = key else { return Ok(()) };

        let what = "holding the file's rows";
        let cost = Cost { seconds: 0.0, bytes: self.bytes() };
        if !planner.fits(cost) {
            planner.admit(&format!("{what} up to line {line}"), cost, SMALLER)?;
        }
        if self.rows.try_reserve(1).and_then(|()| self.values.try_reserve(row.value.len())).is_err() {
            return Err(Error::Limit(format!("{what} takes more memory than there is. What would help: {SMALLER}")));
        }
        let start = self.values.len();
        self.values += &row.value;
        self.rows.push(HeldRow { key, line, value: start..self.values.len() });
        Ok(())
    }

    pub fn bytes(&self) -> f64 {
        (self.rows.len() * size_of::<HeldRow>() + self.values.len()) as f64
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// To be called after the last row is added.
    pub fn sort(&mut self) {
        self.rows.sort_unstable_by_key(|row| (row.key, row.line));
    }

    pub fn has_coordinates(&self) -> bool {
        self.rows.last().is_some_and(|row| row.key.has_coordinates())
    }

    /// The rows for this key, and for its neighbours up to this far away.
    pub fn near(&self, key: Key, distance: u64) -> impl Iterator<Item = &HeldRow> {
        let least = Key { last: key.last.saturating_sub(distance), ..key };
        let most = Key { last: key.last.saturating_add(distance), ..key };
        self.rows[self.rows.partition_point(|row| row.key < least)..].iter().take_while(move |row| row.key <= most)
    }

    pub fn value(&self, row: &HeldRow) -> &str {
        &self.values[row.value.clone()]
    }
}

fn describe(place: &Place) -> String {
    match place {
        Place::Index(index) => format!("its index is {}", abbreviate(&index.to_string())),
        Place::Coordinates(coordinates) => {
            let coordinates: Vec<_> = coordinates.iter().map(|at| abbreviate(&at.to_string())).collect();
            format!("it is for {}", coordinates.join(" "))
        }
        Place::Next => "it has no index".into(),
        Place::Elsewhere(reason) => reason.clone(),
    }
}
