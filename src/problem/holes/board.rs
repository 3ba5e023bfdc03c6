//! The holes of one board, in a form whose size depends on their period and not on the board's size.
//!
//! Holes that do not repeat are listed as cells. Rows whose holes repeat form a *band*, which stores only one period.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::allowance::Allowance;
use crate::problem::{Span, size};

/// (column, row), counted from 1.
pub(super) type HoleCell = (BigUint, BigUint);

/// The holes of one board. No two lie on the same cell.
///
/// Bands are private, so that no reader can overlook them: it gets all holes as cells, or all rows as segments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BoardHoles {
    /// The single holes, none of which lies in a row of a band.
    cells: Arc<[HoleCell]>,
    /// The bands, from the top down.
    bands: Arc<[HoleBand]>,
    /// Whether the bands run from left to right, so their rows are the board's columns. This is never set without
    /// bands.
    bands_are_turned: bool,
}

/// Consecutive rows whose holes repeat.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HoleBand {
    pub first_row: BigUint,
    /// At least [`Self::LEAST_PERIODS`] periods. The last period may be cut short.
    pub rows: BigUint,
    pub period: usize,
    /// The holes of one period, of which there is at least one: each as its distance from the band's first row, and its
    /// column.
    pub block: Vec<(usize, BigUint)>,
}

impl HoleBand {
    pub const LEAST_PERIODS: usize = 4;

    /// For each hole of the block, its column and all the rows of its copies.
    fn lines(&self) -> impl Iterator<Item = (&BigUint, Span)> {
        let last_row = &self.first_row + &self.rows - 1u32;
        self.block.iter().map(move |(offset, column)| {
            let rows = Span::new(&self.first_row + *offset, &last_row, self.period.into());
            (column, rows.expect("a band has a whole period"))
        })
    }

    fn count(&self) -> BigUint {
        let (periods, rest) = self.rows.div_rem(&self.period.into());
        let rest = rest.to_usize().expect("it is below the period");
        periods * self.block.len() + self.block.iter().filter(|(offset, _)| *offset < rest).count()
    }
}

impl BoardHoles {
    /// The cells must be distinct.
    pub fn of_cells(cells: impl Iterator<Item = HoleCell>) -> Self {
        Self { cells: cells.collect(), ..Self::default() }
    }

    /// The bands must run from the top down, and no cell may lie in a row of a band.
    pub(super) fn with_bands(self, bands: Vec<HoleBand>) -> Self {
        Self { bands: bands.into(), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && !self.has_bands()
    }

    pub fn has_bands(&self) -> bool {
        !self.bands.is_empty()
    }

    pub fn count(&self) -> BigUint {
        self.bands.iter().map(HoleBand::count).sum::<BigUint>() + self.cells.len()
    }

    /// Whether a list of the holes would take noticeably longer to make than their description.
    pub fn repeat_often(&self) -> bool {
        const FEW_MORE: usize = 1000;
        self.has_bands() && self.count() > (self.description_length() + FEW_MORE).into()
    }

    /// How many holes and rows describe them all. The time of planning a count grows with that.
    pub fn description_length(&self) -> usize {
        self.cells.len() + self.bands.iter().map(|band| band.period + band.block.len()).sum::<usize>()
    }

    /// About how many rows of a board of this height come before those that only repeat earlier rows.
    pub fn rows_until_it_repeats(&self, height: &BigUint) -> f64 {
        let of_band = |band: &HoleBand| match &band.first_row + &band.rows {
            _ if self.bands_are_turned => size(height),
            end if end > *height => size(&band.first_row) + band.period as f64,
            end => size(&end),
        };
        self.cells.iter().map(|(_, row)| size(row)).chain(self.bands.last().map(of_band)).fold(0.0, f64::max)
    }

    /// How many holes have the colour of the top left corner, on a chessboard.
    pub fn count_of_corner_colour(&self) -> BigUint {
        let in_line = |(column, rows): (&BigUint, Span)| {
            let starts_with_it = column.bit(0) == rows.first.bit(0);
            match rows.step.is_odd() {
                true => (rows.count() + u32::from(starts_with_it)) >> 1,
                false => rows.count() * u32::from(starts_with_it),
            }
        };
        let in_bands: BigUint = self.bands.iter().flat_map(HoleBand::lines).map(in_line).sum();
        in_bands + self.cells.iter().filter(|(column, row)| column.bit(0) == row.bit(0)).count()
    }

    /// Every hole, in no fixed order. There may be as many as the board has cells.
    pub fn iter(&self) -> impl Iterator<Item = HoleCell> {
        let lines = self.bands.iter().flat_map(HoleBand::lines);
        let in_bands = lines.flat_map(|(column, rows)| rows.iter().map(move |row| (column.clone(), row)));
        self.cells.iter().cloned().chain(in_bands.map(|(x, y)| if self.bands_are_turned { (y, x) } else { (x, y) }))
    }

    /// For each cell of the board, in reading order, whether it is a hole. The board must fit in memory.
    pub fn grid(&self, width: usize, height: usize) -> Vec<bool> {
        let index = |number: BigUint| number.to_usize().expect("the hole is on the board") - 1;
        let mut is_hole = vec![false; width * height];
        for (column, row) in self.iter() {
            is_hole[index(row) * width + index(column)] = true;
        }
        is_hole
    }

    /// The same holes as single cells, unless too many of them repeat.
    pub fn listed(&self) -> Option<Cow<'_, Self>> {
        if !self.has_bands() {
            return Some(Cow::Borrowed(self));
        }
        let band_cost = |band: &HoleBand| size(&band.count()) * Allowance::per_cell(&band.first_row);
        let is_few = self.bands.iter().map(band_cost).sum::<f64>() <= Allowance::FULL;
        is_few.then(|| Cow::Owned(Self::of_cells(self.iter())))
    }

    /// The same holes with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self {
            cells: self.cells.iter().map(|(x, y)| (y.clone(), x.clone())).collect(),
            bands: self.bands.clone(),
            bands_are_turned: self.has_bands() && !self.bands_are_turned,
        }
    }

    /// The single cells, and the bands that run down the board. Bands that run across it become cells. Bands run across
    /// only a board that is wider than tall, so those cells are at most the square of the width, which the caller must
    /// have bounded.
    pub fn cells_and_bands(&self) -> (Arc<[HoleCell]>, &[HoleBand]) {
        if self.bands_are_turned { (self.iter().collect(), &[]) } else { (self.cells.clone(), &self.bands) }
    }

    /// The holes in the first columns of a board whose width is bounded as for [`Self::cells_and_bands`].
    pub fn in_first_columns(&self, width: &BigUint) -> Self {
        let (cells, bands) = self.cells_and_bands();
        let narrowed = |band: &HoleBand| HoleBand {
            block: band.block.iter().filter(|(_, column)| column <= width).cloned().collect(),
            ..band.clone()
        };
        Self {
            bands: bands.iter().map(narrowed).filter(|band| !band.block.is_empty()).collect(),
            ..Self::of_cells(cells.iter().filter(|(column, _)| column <= width).cloned())
        }
    }
}
