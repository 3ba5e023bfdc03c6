//! `verify --against`: a user's rows beside ours.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use crate::cli::console::Console;
use crate::cli::input::Lines;
use crate::cli::query::Query;
use crate::cli::rows::{self, Row};
use crate::error::{Error, Result};
use crate::solver::Solver;
use crate::verify::abbreviate;

/// Numbers that are right but for their index are looked for this many rows away.
const FURTHEST_SHIFT: u64 = 8;

struct Disagreement<'a> {
    row: &'a Row,
    expected: String,
    mistake: Option<String>,
}

/// Whether every row agrees.
pub(super) fn run(path: &Path, query: &Query, as_json: bool, solver: &Solver, console: &Console) -> Result<bool> {
    let mut lines = Lines::open(path)?;
    let mut theirs: BTreeMap<u64, Vec<Row>> = BTreeMap::new();
    while let Some(row) = rows::next(&mut lines, theirs.is_empty(), console)? {
        let position = query.position(&row.index).ok_or_else(|| outside(&lines, &row, query))?;
        theirs.entry(position).or_default().push(row);
    }
    if theirs.is_empty() {
        return Err(lines.flaw_of_whole("there are no rows of an index and a value in it"));
    }

    let (mut ours, mut agreed, mut disagreements) = (0u64, 0, Vec::new());
    // For each shift, how many of their rows hold our count from that many rows further on.
    let mut matches: BTreeMap<i64, usize> = BTreeMap::new();
    query.table.run(solver, &mut |line| {
        let mut nearby = theirs.range(ours.saturating_sub(FURTHEST_SHIFT)..=ours + FURTHEST_SHIFT).peekable();
        let digits = if nearby.peek().is_some() { solver.decimal(line.count) } else { String::new() };
        for (position, row) in nearby.flat_map(|(&position, rows)| rows.iter().map(move |row| (position, row))) {
            match (row.claim.is(&digits), ours as i64 - position as i64) {
                (true, 0) => agreed += 1,
                (true, shift) => *matches.entry(shift).or_default() += 1,
                (false, 0) => disagreements.push(Disagreement {
                    row,
                    expected: abbreviate(&digits),
                    mistake: row.claim.diagnose(line.count, &digits),
                }),
                (false, _) => {}
            }
        }
        ours += 1;
        Ok(())
    })?;
    if let Some((_, rows)) = theirs.range(ours..).next() {
        return Err(outside(&lines, &rows[0], query));
    }

    disagreements.sort_by_key(|disagreement| disagreement.row.line);
    for Disagreement { row, expected, mistake } in &disagreements {
        let (line, index, found) = (row.line, &row.index, abbreviate(&row.text.escape_default().to_string()));
        let remark = mistake.as_ref().map(|mistake| format!(": it is {mistake}")).unwrap_or_default();
        console.line(match as_json {
            true => json!({ "line": line, "index": index.to_string(), "found": found, "expected": expected, "mistake": mistake }).to_string(),
            false => format!("line {line}: index {index} has {found}, but the count is {expected}{remark}"),
        })?;
    }
    let (rows, missing) = (agreed + disagreements.len(), ours - theirs.len() as u64);
    let best = matches.into_iter().max_by_key(|&(shift, votes)| (votes, -shift.abs()));
    let shift = best.filter(|&(_, votes)| votes > agreed && 2 * votes >= rows && votes >= rows.min(2));
    let shift = shift.map(|(shift, _)| (query.index(1) - query.index(0)) * shift);
    if as_json {
        let shift = shift.map(|shift| shift.to_string());
        console
            .line(json!({ "agreed": agreed, "disagreed": disagreements.len(), "missing": missing, "shift": shift }))?;
    } else {
        if let Some(shift) = shift {
            console
                .line(format!("the numbers look right but shifted by an index: your row n holds our row n{shift:+}"))?;
        }
        console.line(format!(
            "{agreed} of {rows} rows agree, {} disagree, and {missing} of our {ours} are missing",
            disagreements.len()
        ))?;
    }
    Ok(disagreements.is_empty())
}

fn outside(lines: &Lines, row: &Row, query: &Query) -> Error {
    let (index, first) = (abbreviate(&row.index.to_string()), query.index(0));
    lines.flaw_at(
        row.line,
        format!(
            "the index {index} is outside the range, which starts at {first}; if the indices are shifted, give --offset"
        ),
    )
}
