//! The holes that a problem asks for: single cells, and ranges such as every third cell of a column.
//!
//! A [`HolePattern`] does not know its board, so one pattern serves every height of a table. On a given board it is
//! laid out as [`BoardHoles`], which is all that the methods see.

mod allowance;
mod board;
mod layout;

pub(crate) use board::{BoardHoles, HoleBand};

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::{Advice, Error, Result, Span, Steps};

/// Holes that repeat must do so after at most this many rows.
const MOST_PERIOD: usize = 100_000;

/// A hole at each of some columns in each of some rows, as far as the board goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct HoleRange {
    pub columns: Steps,
    pub rows: Steps,
    /// Whether the range comes from a drawing that repeats. If so, even a single board may end above its first row.
    pub is_drawn: bool,
}

impl HoleRange {
    fn validate(&self) -> Result<()> {
        self.columns.validate().and(self.rows.validate())
    }

    /// Whether the range starts beyond a board's last column, and whether below its last row.
    fn misses(&self, width: &BigUint, height: &BigUint) -> [bool; 2] {
        [self.columns.first > *width, self.rows.first > *height]
    }
}

impl fmt::Display for HoleRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.columns, self.rows)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct HolePattern {
    /// (column, row), counted from 1.
    cells: Arc<BTreeSet<(BigUint, BigUint)>>,
    ranges: Arc<BTreeSet<HoleRange>>,
}

impl HolePattern {
    pub fn add_cell(&mut self, column: BigUint, row: BigUint) {
        Arc::make_mut(&mut self.cells).insert((column, row));
    }

    pub fn add_range(&mut self, range: HoleRange) {
        Arc::make_mut(&mut self.ranges).insert(range);
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && !self.has_ranges()
    }

    pub fn has_ranges(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// The holes that were given one by one. Those of the ranges are not among them.
    pub fn single_cells(&self) -> &BTreeSet<(BigUint, BigUint)> {
        &self.cells
    }

    /// Fails if a range is empty, or if a hole or the start of a range lies outside. Without a `height` the board is a
    /// strip without end.
    pub fn validate(&self, width: &BigUint, height: Option<&BigUint>) -> Result<()> {
        let is_outside = |x: &BigUint, y: &BigUint, height: Option<&BigUint>| {
            x.is_zero() || y.is_zero() || x > width || height.is_some_and(|height| y > height)
        };
        let outside = |subject: String| {
            let board =
                height.map_or_else(|| format!("strip of width {width}"), |height| format!("{width}x{height} board"));
            Error::invalid_numbers(&format!("{subject} outside the {board} (column, then row, counted from 1)"))
        };
        if let Some((x, y)) = self.cells.iter().find(|(x, y)| is_outside(x, y, height)) {
            return Err(outside(format!("the hole {x},{y} is")));
        }
        for range in self.ranges.iter() {
            range.validate()?;
            if is_outside(&range.columns.first, &range.rows.first, height.filter(|_| !range.is_drawn)) {
                return Err(outside(format!("the range of holes {range} starts")));
            }
        }
        Ok(())
    }

    /// The pattern for one board of a table, whose width or height may vary. The board goes without the ranges that it
    /// is too small for on such a side. Any other range stays, so that it is reported as a mistake.
    pub fn in_a_table(&self, width: &BigUint, height: &BigUint, varies: [bool; 2]) -> Self {
        let is_left_out = |range: &HoleRange| {
            let misses = range.misses(width, height);
            let is_well_formed = range.validate().is_ok();
            misses.contains(&true) && (0..2).all(|side| varies[side] || !misses[side]) && is_well_formed
        };
        if !self.ranges.iter().any(is_left_out) {
            return self.clone();
        }
        let ranges = self.ranges.iter().filter(|range| !is_left_out(range)).cloned().collect();
        Self { cells: self.cells.clone(), ranges: Arc::new(ranges) }
    }

    /// The pattern without the cells and ranges that start below this row.
    pub fn down_to(&self, row: &BigUint) -> Self {
        Self {
            cells: Arc::new(self.cells.iter().filter(|(_, y)| y <= row).cloned().collect()),
            ranges: Arc::new(self.ranges.iter().filter(|range| range.rows.first <= *row).cloned().collect()),
        }
    }

    /// Below this row, the rows of a strip without end repeat with the [period](Self::period).
    pub fn last_irregular_row(&self) -> BigUint {
        let of_range = |HoleRange { rows, .. }: &HoleRange| match &rows.last {
            Some(last) => rows.up_to(last).map(|span| span.last),
            None => rows.first.checked_sub(&rows.step),
        };
        let of_cells = self.cells.iter().map(|(_, row)| row).max().cloned();
        self.ranges.iter().filter_map(of_range).chain(of_cells).max().unwrap_or_default()
    }

    /// Whether every row of a strip without end has a hole somewhere below it.
    pub fn never_ends(&self) -> bool {
        self.ranges.iter().any(|range| range.rows.last.is_none())
    }

    /// After this many rows the ranges without end repeat, unless that is too long.
    pub fn period(&self) -> Result<usize> {
        let endless = self.ranges.iter().filter(|range| range.rows.last.is_none());
        common_period(endless.map(|range| &range.rows.step)).ok_or_else(period_too_long)
    }

    /// A height at which a board shows the whole pattern. Its last run of rows is its longest, and that run is the one
    /// that a strip without end repeats.
    pub fn telling_height(&self, width: &BigUint) -> Result<BigUint> {
        // This many rows make the layout keep every endless range in its last band.
        let for_a_band =
            if self.never_ends() { width + BigUint::from(self.period()? + 8) * MOST_PERIOD } else { BigUint::ZERO };
        Ok(2u32 * self.last_irregular_row() + 2u32 + for_a_band)
    }

    /// The heights up to `tallest` at which a range starts or ends, in rising order, unless they are more than `most`.
    /// A range whose step is too long for a period does both at each of its rows.
    pub fn changing_heights(&self, tallest: &BigUint, most: usize) -> Option<BTreeSet<BigUint>> {
        let mut heights = BTreeSet::new();
        for rows in self.ranges.iter().filter_map(|range| range.rows.up_to(tallest)) {
            if rows.step > MOST_PERIOD.into() {
                heights.extend(rows.iter().take(most + 1));
            } else {
                heights.extend([first_row_of_period(&rows), &rows.last + &rows.step]);
            }
        }
        heights.retain(|height| height <= tallest);
        (heights.len() <= most).then_some(heights)
    }

    /// A pattern with the same holes on the boards from this height up to the next [change](Self::changing_heights). It
    /// lacks the ranges that have not started, and those that have not ended have no end.
    pub fn seen_from(&self, height: &BigUint) -> Self {
        let seen = |range: &HoleRange| {
            let Steps { first, last, step } = &range.rows;
            let all_rows = Span::new(first.clone(), last.as_ref().unwrap_or(first.max(height)), step.clone())?;
            let last = match last {
                _ if *step > MOST_PERIOD.into() => Some(range.rows.up_to(height)?.last),
                _ if *height < first_row_of_period(&all_rows) => return None,
                Some(_) if &all_rows.last + step <= *height => Some(all_rows.last),
                _ => None,
            };
            Some(HoleRange { rows: Steps { last, ..range.rows.clone() }, ..range.clone() })
        };
        Self { cells: self.cells.clone(), ranges: Arc::new(self.ranges.iter().filter_map(seen).collect()) }
    }

    /// The command's options for the pattern on a board of this height. Work folders are labelled with them.
    pub fn options(&self, height: &BigUint) -> impl Iterator<Item = String> {
        let ranges = self.ranges.iter().filter(move |range| !range.is_drawn || range.rows.first <= *height);
        let cells = self.cells.iter().map(|(x, y)| format!(" --hole {x},{y}"));
        cells.chain(ranges.map(|range| format!(" --hole {range}")))
    }
}

/// The first row from which these rows follow their period without a gap. For 7, 10, 13, … that is row 5, since row 4
/// is missing.
fn first_row_of_period(rows: &Span) -> BigUint {
    rows.first.checked_sub(&rows.step).unwrap_or_default() + 1u32
}

/// The least common multiple of some steps, unless it passes [`MOST_PERIOD`].
fn common_period<'a>(mut steps: impl Iterator<Item = &'a BigUint>) -> Option<usize> {
    let if_short = |period: u64| (period <= MOST_PERIOD as u64).then_some(period);
    let period = steps.try_fold(1, |period: u64, step| if_short(period.lcm(&if_short(step.to_u64()?)?)))?;
    Some(period as usize)
}

fn period_too_long() -> Error {
    refusal_of_pattern(format!("repeats only after more than {MOST_PERIOD} rows"))
}

/// `words` say what is wrong with the pattern.
fn refusal_of_pattern(words: String) -> Error {
    Error::refused("the pattern of holes", words, &[Advice::ShorterPeriod])
}
