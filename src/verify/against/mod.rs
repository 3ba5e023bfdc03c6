//! A user's numbers beside our counts. Whoever reads the numbers adds them to [`HeldRows`], and then calls
//! [`HeldRows::compare`].

mod claim;
mod held;

pub(crate) use claim::Claim;
pub(crate) use held::{HeldRows, RowAddress};

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigInt;
use num_traits::One;

use super::abbreviate;
use crate::problem::{Boundary, Result};
use crate::solver::Solver;
use crate::table::{Axis, Board, Line};
use held::{HeldKey, HeldRow};

/// Numbers that are right but for their index are looked for this many rows away.
const FURTHEST_SHIFT: u64 = 8;

/// A user's row whose value is not our count.
pub(crate) struct Mismatch {
    /// The number of the row's line in its source.
    pub line: usize,
    /// The b-file index of the count. A count of 0 past the lines of one board among several has none.
    pub index: Option<BigInt>,
    /// The index or the coordinates in words, whichever the row gave.
    address: String,
    pub found: String,
    pub expected: String,
    /// What probably went wrong.
    pub mistake: Option<String>,
    /// Whether a side of the board wraps and has length 1, where conventions differ.
    pub wraps_a_side_of_one: bool,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, address, found, expected, mistake, .. } = self;
        write!(f, "line {line}: {address} has {found}, but the count is {expected}")?;
        mistake.iter().try_for_each(|mistake| write!(f, ": it is {mistake}"))
    }
}

/// How a user's rows compare with our lines.
#[derive(Default)]
pub(crate) struct Agreement {
    pub agreed: u64,
    pub disagreed: u64,
    /// The number of rows outside the range.
    pub skipped: u64,
    /// The number of our lines.
    pub ours: u64,
    /// The number of our lines that no row is for.
    pub missing: u64,
    /// The address, in words, of the first line that no row is for.
    pub first_missing: Option<String>,
    /// Set if the user's row n seems to hold our count for n plus this number.
    pub shift: Option<BigInt>,
}

impl Agreement {
    fn checked(&self) -> u64 {
        self.agreed + self.disagreed
    }

    pub fn passes(&self, allows_missing: bool) -> bool {
        self.disagreed == 0 && (allows_missing || self.missing == 0)
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { agreed, disagreed, skipped, ours, missing, shift, .. } = self;
        if let Some(shift) = shift {
            writeln!(f, "the numbers look right but shifted by an index: your row n holds our row n{shift:+}")?;
        }
        let rows = self.checked();
        write!(f, "{agreed} of {rows} rows agree, {disagreed} disagree, and {missing} of our {ours} are missing")?;
        if *skipped > 0 { write!(f, "; skipped {skipped} outside the range") } else { Ok(()) }
    }
}

/// Takes each mismatch as it is found. An error stops the comparison.
type ReportMismatch<'a> = &'a mut (dyn FnMut(Mismatch) -> Result<()> + Send);

impl HeldRows<'_> {
    /// Counts the table, and compares each of its lines with the rows for that line. It is an error if no row is
    /// in the table's range.
    pub fn compare(mut self, solver: &Solver, report: ReportMismatch) -> Result<Agreement> {
        self.sort();
        // Rows that are all outside the range are reported before any counting, which may be out of reach.
        let most_lines = self.indexing.most_lines()?;
        let last_position = if self.indexing.lists_one_polynomial() { u64::MAX } else { most_lines - 1 };
        if !self.has_coordinates() && self.around(HeldKey::of_position(0), 0, last_position).next().is_none() {
            return Err(self.nothing_to_check(most_lines));
        }

        let solver = self.beside(solver);
        let mut comparison =
            Comparison { held: &self, report, totals: Agreement::default(), shifted: BTreeMap::new(), board: None };
        self.indexing.table.run(&solver, &mut |line| comparison.take(&line, &solver))?;
        comparison.finish()
    }
}

fn wraps_a_side_of_one(boundary: Boundary, board: &Board) -> bool {
    boundary != Boundary::Open && board.width.is_one() || boundary == Boundary::Torus && board.height.is_one()
}

/// A comparison under way. It takes our lines in order.
struct Comparison<'a, 'b> {
    held: &'a HeldRows<'a>,
    report: ReportMismatch<'b>,
    totals: Agreement,
    /// For each shift, how many rows hold our count from that many lines further on.
    shifted: BTreeMap<i64, u64>,
    /// If the lines are coefficients of polynomials: the board of the latest line, and the position of its first.
    board: Option<(Board, u64)>,
}

impl Comparison<'_, '_> {
    /// Compares our next line with the rows that are for it.
    fn take(&mut self, line: &Line, solver: &Solver) -> Result<()> {
        let held = self.held;
        let indexing = held.indexing;
        let position = self.totals.ours;
        let coordinate_key = held.has_coordinates().then(|| HeldKey::of_line(line, indexing)).flatten();
        if indexing.lists_polynomials() && indexing.axes.last().is_some_and(|axis| axis.coordinate(line).bits() == 0) {
            self.finish_board()?;
            self.board = Some((line.board.clone(), position));
        }

        let checked_before = self.totals.checked();
        let mut digits = None;
        for key in [HeldKey::of_position(position)].into_iter().chain(coordinate_key) {
            for row in held.around(key, FURTHEST_SHIFT, FURTHEST_SHIFT) {
                let digits: &String = digits.get_or_insert_with(|| solver.spell(&line.value));
                if row.key == key {
                    self.judge(row, line, digits, Some(position))?;
                } else if Claim::spells(held.value(row), digits) {
                    *self.shifted.entry(key.last.wrapping_sub(row.key.last) as i64).or_default() += 1;
                }
            }
        }
        if self.totals.checked() == checked_before {
            self.totals.missing += 1;
            if self.totals.first_missing.is_none() {
                let index = indexing.index_of(line, position);
                self.totals.first_missing = Some(self.address(line, Some(&index), held.has_coordinates()));
            }
        }
        self.totals.ours += 1;
        Ok(())
    }

    /// Compares with 0 the rows that ask for more pieces, or a higher power of x, than the latest board has lines for.
    fn finish_board(&mut self) -> Result<()> {
        let Some((board, first_position)) = self.board.take() else { return Ok(()) };
        let held = self.held;
        let zero_line =
            |degree: u64| Line { pieces: Some(degree.into()), power: Some(degree.into()), ..Line::blank(&board) };
        let end = self.totals.ours - first_position;
        let has_positions = held.indexing.lists_one_polynomial();
        let keys = [has_positions.then(|| HeldKey::of_position(end)), HeldKey::of_line(&zero_line(end), held.indexing)];
        for row in keys.into_iter().flatten().flat_map(|key| held.around(key, 0, u64::MAX)) {
            self.judge(row, &zero_line(row.key.last), "0", has_positions.then_some(row.key.last))?;
        }
        Ok(())
    }

    /// Compares a row with its line, whose value prints as `digits`.
    fn judge(&mut self, row: &HeldRow, line: &Line, digits: &str, position: Option<u64>) -> Result<()> {
        let value = self.held.value(row);
        if Claim::spells(value, digits) {
            self.totals.agreed += 1;
            return Ok(());
        }
        self.totals.disagreed += 1;
        let index = position.map(|position| self.held.indexing.index_of(line, position));
        let mismatch = Mismatch {
            wraps_a_side_of_one: wraps_a_side_of_one(self.held.indexing.table.template.boundary, line.board),
            line: row.line,
            address: self.address(line, index.as_ref(), row.key.has_coordinates()),
            index,
            found: abbreviate(&value.escape_default().to_string()),
            expected: abbreviate(digits),
            mistake: Claim::diagnose(value, &line.value, digits),
        };
        (self.report)(mismatch)
    }

    fn address(&self, line: &Line, index: Option<&BigInt>, prefers_coordinates: bool) -> String {
        let axes = self.held.indexing.axes;
        match index {
            Some(index) if !prefers_coordinates || axes.is_empty() => format!("index {index}"),
            _ => {
                Vec::from_iter(axes.iter().map(|axis| format!("{} {}", axis.name(), axis.coordinate(line)))).join(", ")
            }
        }
    }

    fn finish(mut self) -> Result<Agreement> {
        self.finish_board()?;
        if self.totals.checked() == 0 {
            return Err(self.held.nothing_to_check(self.totals.ours));
        }
        let shift = self.likely_shift().map(|lines| self.step() * lines);
        Ok(Agreement { shift, skipped: self.held.seen - self.totals.checked(), ..self.totals })
    }

    /// A shift, in lines, that explains at least half of the rows, and more of them than agree without a shift.
    fn likely_shift(&self) -> Option<i64> {
        let (&shift, &votes) = self.shifted.iter().max_by_key(|&(shift, votes)| (votes, -shift.abs()))?;
        let Agreement { agreed, disagreed, .. } = self.totals;
        let rows = self.totals.checked();
        (disagreed > 0 && votes > agreed && 2 * votes >= rows && votes >= rows.min(2)).then_some(shift)
    }

    /// The distance between the indices, or the last coordinates, of neighbouring lines.
    fn step(&self) -> BigInt {
        let indexing = self.held.indexing;
        if self.held.has_coordinates() {
            indexing.axes.last().and_then(Axis::span).map_or(1.into(), |span| span.step.clone().into())
        } else {
            indexing.index(1) - indexing.index(0)
        }
    }
}
