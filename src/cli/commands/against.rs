//! `verify --against`: a user's rows beside ours.

use std::collections::BTreeMap;
use std::path::Path;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde_json::json;

use crate::cli::console::Console;
use crate::cli::input::Lines;
use crate::cli::mistakes::Claim;
use crate::cli::query::{Axis, Query};
use crate::cli::rows::{self, Held, HeldRow, Key};
use crate::error::{Error, Result};
use crate::solver::Solver;
use crate::table::{Line, PieceRange, Span};
use crate::verify::abbreviate;

/// Numbers that are right but for their index are looked for this many rows away.
const FURTHEST_SHIFT: u64 = 8;

/// Whether every row in the range agrees.
pub(super) fn run(path: &Path, query: &Query, as_json: bool, solver: &Solver, console: &Console) -> Result<bool> {
    let (mut lines, mut held) = (Lines::open(path)?, Held::default());
    let planner = solver.planner.settled();
    rows::read(&mut lines, query, console, &mut |line, row| held.add(line, row, query, &planner))?;
    held.sort();
    let most = most_lines(query)?;
    let has_early_position = held.near(Key::of_position(0), most - 1).next().is_some();
    if held.is_empty() || !has_early_position && !held.has_coordinates() {
        return Err(nothing_to_check(&lines, &held, query, most));
    }

    let mut solver = solver.clone();
    solver.planner.max_bytes = planner.max_bytes.map(|bytes| bytes - held.bytes());
    let mut comparison = Comparison { held: &held, query, as_json, console, totals: Totals::default() };
    query.table.run(&solver, &mut |line| comparison.take(&line, &solver))?;
    if comparison.totals.checked() == 0 {
        return Err(nothing_to_check(&lines, &held, query, comparison.totals.ours));
    }
    comparison.summarise()?;
    Ok(comparison.totals.disagreed == 0)
}

/// The query has at least one line, and no more than this.
fn most_lines(query: &Query) -> Result<u64> {
    let lines_of_a_board = match query.axes.last() {
        Some(Axis::Pieces(Some(ks))) => ks.count(),
        Some(Axis::Pieces(None) | Axis::Power) => {
            let [first, last] = query.table.boards.corners().map(|board| query.table.question(&board));
            let most = first?.task.most_pieces().max(last?.task.most_pieces());
            match &query.table.ks {
                Some(PieceRange::NearMax(range)) => range.last_at_most(&most) + 1u32,
                _ => most + 1u32,
            }
        }
        _ => BigUint::from(1u32),
    };
    Ok((query.table.boards.count() * lines_of_a_board).to_u64().unwrap_or(u64::MAX))
}

#[derive(Default)]
struct Totals {
    /// Our lines so far.
    ours: u64,
    /// Those of them that no row is for.
    missing: u64,
    agreed: u64,
    disagreed: u64,
    /// For each shift, how many of their rows hold our count from that many rows further on.
    shifted: BTreeMap<i64, u64>,
}

impl Totals {
    fn checked(&self) -> u64 {
        self.agreed + self.disagreed
    }

    /// One that explains at least half of the rows, and more of them than none does.
    fn likely_shift(&self) -> Option<i64> {
        let (&shift, &votes) = self.shifted.iter().max_by_key(|&(shift, votes)| (votes, -shift.abs()))?;
        let rows = self.checked();
        (self.disagreed > 0 && votes > self.agreed && 2 * votes >= rows && votes >= rows.min(2)).then_some(shift)
    }
}

struct Comparison<'a> {
    held: &'a Held,
    query: &'a Query,
    as_json: bool,
    console: &'a Console,
    totals: Totals,
}

impl Comparison<'_> {
    /// Compares our next line with the rows that are for it.
    fn take(&mut self, line: &Line, solver: &Solver) -> Result<()> {
        let held = self.held;
        let by_coordinates = held.has_coordinates().then(|| Key::of_line(line, self.query)).flatten();
        let (mut digits, checked_before) = (None, self.totals.checked());
        for key in [Key::of_position(self.totals.ours)].into_iter().chain(by_coordinates) {
            for row in held.near(key, FURTHEST_SHIFT) {
                let digits: &String = digits.get_or_insert_with(|| solver.spell(&line.value));
                match (Claim::spells(held.value(row), digits), key.last as i64 - row.key.last as i64) {
                    (true, 0) => self.totals.agreed += 1,
                    (true, shift) => *self.totals.shifted.entry(shift).or_default() += 1,
                    (false, 0) => {
                        self.totals.disagreed += 1;
                        self.report(row, line, digits)?;
                    }
                    (false, _) => {}
                }
            }
        }
        self.totals.missing += u64::from(self.totals.checked() == checked_before);
        self.totals.ours += 1;
        Ok(())
    }

    fn report(&self, row: &HeldRow, ours: &Line, digits: &str) -> Result<()> {
        let (line, index, value) = (row.line, self.query.index_of(ours, self.totals.ours), self.held.value(row));
        let (found, expected) = (abbreviate(&value.escape_default().to_string()), abbreviate(digits));
        let mistake = Claim::parse(value).and_then(|claim| claim.diagnose(&ours.value, digits));
        if self.as_json {
            let index = index.to_string();
            let object =
                json!({ "line": line, "index": index, "found": found, "expected": expected, "mistake": mistake });
            return self.console.line(object);
        }
        let coordinate = |axis: &Axis| format!("{} {}", axis.name(), axis.coordinate(ours));
        let place = if row.key.has_coordinates() && !self.query.axes.is_empty() {
            self.query.axes.iter().map(coordinate).collect::<Vec<_>>().join(", ")
        } else {
            format!("index {index}")
        };
        let remark = mistake.map(|mistake| format!(": it is {mistake}")).unwrap_or_default();
        self.console.line(format!("line {line}: {place} has {found}, but the count is {expected}{remark}"))
    }

    /// The distance between the indices, or the last coordinates, of neighbouring rows.
    fn step(&self) -> BigInt {
        if self.held.has_coordinates() {
            self.query.axes.last().and_then(Axis::span).map_or(1.into(), |span| span.step.clone().into())
        } else {
            self.query.index(1) - self.query.index(0)
        }
    }

    fn summarise(&self) -> Result<()> {
        let Totals { ours, missing, agreed, disagreed, .. } = self.totals;
        let (rows, shift) = (self.totals.checked(), self.totals.likely_shift().map(|shift| self.step() * shift));
        let skipped = self.held.seen - rows;
        if self.as_json {
            let shift = shift.map(|shift| shift.to_string());
            let mut object = json!({ "agreed": agreed, "disagreed": disagreed, "missing": missing, "shift": shift });
            if skipped > 0 {
                object["skipped"] = skipped.into();
            }
            return self.console.line(object);
        }
        if let Some(shift) = shift {
            let text = format!("the numbers look right but shifted by an index: your row n holds our row n{shift:+}");
            self.console.line(text)?;
        }
        let outside = if skipped > 0 { format!("; skipped {skipped} outside the range") } else { String::new() };
        self.console.line(format!(
            "{agreed} of {rows} rows agree, {disagreed} disagree, and {missing} of our {ours} are missing{outside}"
        ))
    }
}

/// We have `ours` lines or, where those are for as many pieces as fit, perhaps fewer.
fn nothing_to_check(lines: &Lines, held: &Held, query: &Query, ours: u64) -> Error {
    let Some((line, first)) = &held.first else { return lines.flaw_of_whole("there are no rows of numbers in it") };
    let values = |span: &Span| format!("from {} to {} in steps of {}", span.first, span.last, span.step);
    let doubt = if query.axes.last().is_some_and(|axis| axis.span().is_none()) { ", or less far" } else { "" };
    let indices = match query.indexing_span() {
        Some(span) => values(span),
        None => format!("from {} to {} in steps of 1{doubt}", query.index(0), query.index(ours.max(1) - 1)),
    };
    let mut range = format!("the indices go {indices}");
    if query.indexing_span().is_none() {
        for axis in &query.axes {
            range.extend(axis.span().map(|span| format!(", the {} {}", axis.name(), values(span))));
        }
    }
    lines.flaw_of_whole(&format!("no row is in the range, where {range}; the first row is on line {line}, and {first}"))
}
