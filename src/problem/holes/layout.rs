//! Lays a [`HolePattern`] out on one board, as [`BoardHoles`].
//!
//! Ranges run along the board's longer side, which is taken as the height here. The rows at which a range starts or
//! ends, and those with a single hole, cut the board into intervals. Within one interval the rows repeat after the
//! least common multiple of its ranges' steps. An interval that holds several such periods becomes a *band*, and the
//! holes of any other are listed. The time is that of the listed holes and of one period of each band.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::allowance::Allowance;
use super::board::{BoardHoles, HoleBand, HoleCell};
use super::{HolePattern, MOST_PERIOD, common_period, first_row_of_period};
use crate::problem::{Result, Span, size};

/// Comparing this many intervals with a group of lines takes as long as listing one hole.
const COMPARISONS_PER_HOLE: f64 = 8.0;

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

/// A layout while its ranges are being added.
struct HoleLayout<'a> {
    height: &'a BigUint,
    cells: BTreeSet<HoleCell>,
    /// The lines, by the first row of their interval, the row after its last, and their step.
    lines: BTreeMap<[BigUint; 3], Vec<HoleLine>>,
    allowance: Allowance,
}

impl<'a> HoleLayout<'a> {
    fn new(height: &'a BigUint) -> Self {
        Self { height, cells: BTreeSet::new(), lines: BTreeMap::new(), allowance: Allowance::full() }
    }

    /// Adds the ranges whose rows have this step, each as its columns and its rows.
    fn add_ranges(&mut self, step: &BigUint, ranges: &[[Span; 2]]) -> Result<()> {
        // A method that jumps from hole to hole pays for each row with holes, while one that repeats a block pays for
        // each row of the step. So a range with few rows is listed.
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
        allowance.spend(cuts.len() as f64 * lines.len() as f64 / COMPARISONS_PER_HOLE)?;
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
        Ok(BoardHoles::of_cells(cells.into_iter()).with_bands(bands))
    }
}
