//! Measured speeds of the engine, for estimates.

use super::course::Course;
use super::layout::Layout;
use crate::kernel::{Isa, Program};
use crate::method::Cost;

/// One row on one thread. `effort` is the cost of the ring's addition: 1 for residues.
pub(super) fn row_seconds(layout: &Layout, effort: f64, isa: Isa) -> f64 {
    let (strip, lines) = (layout.strip, layout.lines() as f64);
    let wrapping = if strip.wrapped { 1.9 } else { 1.0 };
    let additions = strip.width as f64 * if strip.puzzle == crate::model::Puzzle::Matchings { 0.75 } else { 0.27 };
    let mut per_line = additions * 1.3e-9 * effort + layout.stages.len() as f64 * 4e-9;
    if layout.per_line > 1 {
        // Narrow rows have too few leaves to fill the lanes.
        let leaves = lines / layout.block_lines(layout.stages[layout.stages.len() - 1]) as f64;
        let batch = Program::batch::<u64>() as f64 * layout.per_line as f64 / 8.0;
        per_line = (per_line + 4e-9) * (0.5 + (batch / leaves).max(0.5));
    }
    let out_of_cache = if lines > 2e5 { 1.5e-8 } else { 0.0 };
    lines * wrapping * (per_line * isa.slowdown() + out_of_cache) + 3e-7
}

/// The first use of fresh memory.
pub(super) fn touch_seconds(bytes: f64) -> f64 {
    bytes * 2.5e-10
}

pub(super) fn compiling(course: &Course) -> Cost {
    let masks = course.strip.mask_count();
    let rows = 1.0 + course.holes.len() as f64 + f64::from(course.weighted);
    let size = rows * masks.sqrt().min(500.0) * if course.weighted { 4.0 } else { 1.0 };
    let starts = if course.cyclic { masks } else { 0.0 };
    Cost { seconds: size * 3e-6 + starts * 3e-8, bytes: size * 1000.0 + starts * 48.0 }
}
