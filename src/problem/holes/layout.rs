//! The holes of one board, in a form whose size depends on their period and not on the board's.
//!
//! Ranges run along the board's longer side, which is taken as the height here. The rows at which a range starts or
//! ends, and those with a single hole, cut the board into intervals. Within one interval the rows repeat after the
//! least common multiple of its ranges' steps. An interval that holds several such periods becomes a *band*, and the
//! holes of any other are listed. The time is that of the listed holes and of one period of each band.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::{HolePattern, MOST_PERIOD, common_period, first_row_of_period, period_too_long};
use crate::problem::{Advice, Error, Result, Span, size};

/// (column, row), counted from 1.
type HoleCell = (BigUint, BigUint);

/// The holes of one board. No two lie on the same cell.
///
/// Bands are private, so that no reader can overlook them: it gets all holes as cells, or all rows as segments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BoardHoles {
    /// None of them lies in a row of a band.
    cells: Arc<[HoleCell]>,
    /// From the top down.
    bands: Arc<[HoleBand]>,
    /// The bands run from left to right, so their rows are the board's columns. It is never set without bands.
    bands_are_turned: bool,
}

/// Consecutive rows whose holes repeat.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HoleBand {
    pub first_row: BigUint,
    /// At least [`Self::LEAST_PERIODS`] periods. The last period may be cut short.
    pub rows: BigUint,
    pub period: usize,
    /// The holes of one period, of which there is at least one: the rows below the band's first, and the column.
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

    /// About the rows of a board of this height that differ, before the rest only repeat them.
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

    /// The single cells, and the bands that run down the board. Bands that run across it become cells. They only do so
    /// along its longer side, so those are at most the square of the width, which the caller must have bounded.
    pub fn cells_and_bands(&self) -> (Arc<[HoleCell]>, &[HoleBand]) {
        if self.bands_are_turned { (self.iter().collect(), &[]) } else { (self.cells.clone(), &self.bands) }
    }

    /// Those in the first columns of a board whose width is bounded as for [`Self::cells_and_bands`].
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

impl HolePattern {
    /// The holes of a board that has all the single cells. It fails if their description would be too long.
    pub fn laid_out(&self, width: &BigUint, height: &BigUint) -> Result<BoardHoles> {
        if !self.has_ranges() {
            return Ok(BoardHoles::of_cells(self.cells.iter().cloned()));
        }
        let is_turned = width > height;
        let mut layout = HoleLayout::new(width.max(height));
        layout.cells = self.cells.iter().cloned().map(|(x, y)| if is_turned { (y, x) } else { (x, y) }).collect();
        let mut by_step: BTreeMap<BigUint, Vec<[Span; 2]>> = BTreeMap::new();
        for range in self.ranges.iter() {
            let Some((columns, rows)) = range.columns.up_to(width).zip(range.rows.up_to(height)) else { continue };
            let [across, along] = if is_turned { [rows, columns] } else { [columns, rows] };
            layout.allowance.spend(Allowance::per_cell(&along.last))?;
            by_step.entry(along.step.clone()).or_default().push([across, along]);
        }
        by_step.iter().try_for_each(|(step, ranges)| layout.add_ranges(step, ranges))?;
        let holes = layout.finish()?;
        Ok(if is_turned { holes.transposed() } else { holes })
    }
}

/// The work that a layout may still do, in holes that it lists or looks at.
struct Allowance(f64);

impl Allowance {
    const FULL: f64 = 2e6;

    /// A hole in a row with a very long number counts for several.
    fn per_cell(row: &BigUint) -> f64 {
        (1 + row.bits() / 1024) as f64
    }

    /// Holes without a short period lie in rows of their own, each of which costs a method a jump. So fewer are allowed.
    fn spend_on_a_list(&mut self, holes: f64, has_short_period: bool) -> Result<()> {
        if !has_short_period && holes > MOST_PERIOD as f64 {
            return Err(period_too_long());
        }
        self.spend(holes)
    }

    fn spend(&mut self, holes: f64) -> Result<()> {
        self.0 -= holes;
        if self.0 >= 0.0 {
            return Ok(());
        }
        let words = format!("has over {} cells that do not repeat", Self::FULL);
        Err(Error::refused("the pattern of holes", words, &[Advice::ShorterPeriod]))
    }
}

/// Holes in one column that repeat all through some interval of rows.
struct HoleLine {
    column: BigUint,
    step: usize,
    /// What their rows leave on division by the step.
    remainder: usize,
}

impl HoleLine {
    /// The line's rows among the `rows` from a first one, as distances from that.
    fn offsets(&self, first_row: &BigUint, rows: u64) -> std::iter::StepBy<std::ops::Range<u64>> {
        let passed = (first_row % self.step).to_usize().expect("it is below the step");
        (((self.remainder + self.step - passed) % self.step) as u64..rows).step_by(self.step)
    }
}

/// A layout in the making.
struct HoleLayout<'a> {
    height: &'a BigUint,
    cells: BTreeSet<HoleCell>,
    /// By the first row of their interval, the row after its last, and their step.
    lines: BTreeMap<[BigUint; 3], Vec<HoleLine>>,
    allowance: Allowance,
}

impl<'a> HoleLayout<'a> {
    fn new(height: &'a BigUint) -> Self {
        Self { height, cells: BTreeSet::new(), lines: BTreeMap::new(), allowance: Allowance(Allowance::FULL) }
    }

    /// Adds the ranges whose rows have this step, each as its columns and its rows.
    fn add_ranges(&mut self, step: &BigUint, ranges: &[[Span; 2]]) -> Result<()> {
        // A method that jumps from hole to hole pays for each row with holes, and one that repeats a block for the
        // step.
        let most_rows = ranges.iter().map(|[_, rows]| rows.count()).max().unwrap_or_default();
        let has_few_rows = most_rows < HoleBand::LEAST_PERIODS.into() || most_rows * ranges.len() < *step;
        if let Some(step) = step.to_usize().filter(|&step| step <= MOST_PERIOD && !has_few_rows) {
            return ranges.iter().try_for_each(|[columns, rows]| self.add_lines(columns, rows, step));
        }
        let holes = ranges.iter().map(|[columns, rows]| columns.size() * rows.size() * Allowance::per_cell(&rows.last));
        self.allowance.spend_on_a_list(holes.sum(), *step <= MOST_PERIOD.into())?;
        for [columns, rows] in ranges {
            self.cells.extend(columns.iter().flat_map(|column| rows.iter().map(move |row| (column.clone(), row))));
        }
        Ok(())
    }

    fn add_lines(&mut self, columns: &Span, rows: &Span, step: usize) -> Result<()> {
        self.allowance.spend(columns.size())?;
        // The interval is as long as it can be without gaining a hole, so that the ranges of a drawing all share one.
        let start = first_row_of_period(rows);
        let end = (&rows.last + step).min(self.height + 1u32);
        let remainder = (&rows.first % step).to_usize().expect("it is below the step");
        let lines = self.lines.entry([start, end, rows.step.clone()]).or_default();
        lines.extend(columns.iter().map(|column| HoleLine { column, step, remainder }));
        Ok(())
    }

    fn finish(self) -> Result<BoardHoles> {
        let Self { mut cells, lines, mut allowance, .. } = self;
        let mut cuts: BTreeSet<_> = lines.keys().flat_map(|[start, end, _]| [start.clone(), end.clone()]).collect();
        if !lines.is_empty() {
            cuts.extend(cells.iter().flat_map(|(_, row)| [row.clone(), row + BigUint::one()]));
        }
        allowance.spend(cuts.len() as f64 * lines.len() as f64 / 8.0)?;
        let mut bands = Vec::new();
        for (first_row, end) in cuts.iter().zip(cuts.iter().skip(1)) {
            let present = || lines.iter().filter(|([from, to, _], _)| from <= first_row && end <= to);
            if present().next().is_none() {
                continue;
            }
            let rows = end - first_row;
            let period = common_period(present().map(|([.., step], _)| step));
            let band_period = period.filter(|period| rows >= (period * HoleBand::LEAST_PERIODS).into());
            let rows_to_list = band_period.map_or(rows.to_u64().unwrap_or(u64::MAX), |period| period as u64);

            let per_cell = if band_period.is_some() { 1.0 } else { Allowance::per_cell(end) };
            let holes =
                present().map(|([.., step], lines)| lines.len() as f64 * (rows_to_list as f64 / size(step)).ceil());
            allowance.spend_on_a_list(holes.sum::<f64>() * per_cell, period.is_some())?;
            let holes = present()
                .flat_map(|(_, lines)| lines)
                .flat_map(|line| line.offsets(first_row, rows_to_list).map(|offset| (offset, line.column.clone())));
            match band_period {
                Some(period) => {
                    let block: BTreeSet<_> = holes.map(|(offset, column)| (offset as usize, column)).collect();
                    allowance.spend(period as f64)?;
                    bands.push(HoleBand { first_row: first_row.clone(), rows, period, block: Vec::from_iter(block) });
                }
                None => cells.extend(holes.map(|(offset, column)| (column, first_row + offset))),
            }
        }
        Ok(BoardHoles { bands: bands.into(), ..BoardHoles::of_cells(cells.into_iter()) })
    }
}
