//! Drawn boards.

use std::path::Path;

use super::input::Lines;
use crate::error::Result;
use crate::problem::{Model, Problem};

const MOST_CELLS: usize = 250_000;

/// The model's default question on the drawn board.
pub(super) fn read(path: &Path, model: Model) -> Result<Problem> {
    let mut lines = Lines::open(path)?;
    let (mut width, mut height, mut holes, mut gap) = (0, 0, Vec::new(), None);
    while let Some(line) = lines.next()? {
        if line.is_empty() {
            gap = gap.or((height > 0).then_some(lines.number));
            continue;
        }
        if let Some(gap) = gap {
            return Err(lines.flaw_at(gap, "an empty line inside the drawing; remove it, or draw a row of holes"));
        }
        height += 1;
        let mut cells = 0;
        for cell in line.chars().filter(|cell| !cell.is_whitespace()) {
            cells += 1;
            if (height - 1) * width + cells > MOST_CELLS {
                return Err(lines.flaw(format!("the drawing is too large; the limit is {MOST_CELLS} cells")));
            }
            match cell {
                '.' => {}
                '#' | 'X' | 'x' | '*' => holes.push((cells, height)),
                _ => {
                    return Err(lines.flaw(format!(
                        "unknown character {cell:?} in column {cells}; . is free, and #, X, x or * is a hole"
                    )));
                }
            }
        }
        if height > 1 && cells != width {
            return Err(lines.flaw(format!("this row has {cells} cells, but the first has {width}")));
        }
        width = cells;
    }
    if height == 0 {
        return Err(lines.flaw_of_whole("the drawing is empty"));
    }
    Ok(holes.into_iter().fold(Problem::new(model, width, height), |problem, (x, y)| problem.hole(x, y)))
}
