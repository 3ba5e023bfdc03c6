//! Far fewer pieces than fit: one exact vector for each number of pieces so far.
//!
//! Interpolation needs a run for every piece that fits the board, and this only up to the most asked for.
//! A row's pieces must be its mask's bits. Each vector then takes the plain row, and each entry moves
//! up by its mask's pieces. It goes to the board's end: meeting in the middle would take a product of
//! polynomials for each mask.

use num_bigint::BigUint;

use super::cost;
use super::course::Course;
use super::engine::Engine;
use super::layout::Layout;
use super::planes::{self, Digits, Planes};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa, Word};
use crate::method::{Cost, Resources};
use crate::model::{Grade, Task, Weighing};

/// Entries that move at a time, few enough for all degrees to stay in the cache.
const CHUNK: usize = 512;

/// The cost of the counts for up to `most` pieces, if this way serves the course.
pub(super) fn cost(task: &Task, course: &Course, most: u64, resources: Resources) -> Option<Cost> {
    if course.cyclic || !task.puzzle.rules().mask_is_row {
        return None;
    }
    let layout = Layout::new(course.strip, u64::LANES);
    let (lines, digit_bits) = (layout.lines() as f64, f64::from(planes::digit_bits(course.strip)?));
    // An entry counts some of the board's own arrangements. Each quarter of the degrees gets the bound of its last.
    let quarter = most / 4 + 1;
    let bits = |part: u64| {
        Task { grade: Grade::Coefficients { low: 0, high: most.min(part.saturating_mul(quarter)) }, ..task.clone() }
            .exact_bits()
    };
    let planes = quarter as f64 * (1..=4).map(|part| (bits(part) / digit_bits).ceil()).sum::<f64>();

    let threads = Engine::threads(&layout, resources.threads);
    let tiles = threads as f64 * (most as f64 + 64.0) * (8 * CHUNK) as f64;
    let bytes = planes * (Buffer::footprint(lines) + 200.0) + lines * 16.0 + tiles + Engine::bytes(&layout, threads);
    let row = cost::row_seconds(&layout, 0.8, resources.isa) + lines * 2e-8 + 4e-7;
    let work = course.steps() as f64 * 0.65 * planes * row + cost::touch_seconds(bytes);
    Some(Cost { seconds: work / threads as f64, bytes } + cost::compiling(course))
}

/// For each height, the counts of 0 to `most` pieces.
pub(super) fn counts(course: &Course, most: usize, isa: Isa, context: Context) -> Result<Vec<Vec<BigUint>>> {
    let layout = Layout::new(course.strip, u64::LANES);
    let rows = Course { weighted: false, ..course.clone() }.compile(&layout);
    let pieces = layout.piece_counts();
    let in_a_row = pieces.iter().copied().max().map_or(0, usize::from);
    let mut planes = Planes::new(layout, rows.values(), isa, context)?;
    let mut vectors: Vec<Digits> = (0..=most).map(|_| Digits::new()).collect();
    vectors[0] = planes.start()?;

    let (mut counts, tick) = (Vec::new(), context.share(1.0 / course.steps() as f64).one_of(most + 1));
    for row in 1..=course.steps() {
        for vector in &mut vectors {
            planes.step(vector, &rows[&(course.holes_in(row), Weighing::None)])?;
            tick.done()?;
        }
        // The empty mask now sums over all masks of the row before.
        if course.heights.contains(row - 1) {
            counts.push(vectors.iter().map(|vector| planes.entry(vector, 0)).collect());
        }
        if row < course.steps() {
            for degree in (1..=most).rev() {
                let sources = vectors[degree.saturating_sub(in_a_row)..degree].iter();
                let longest = sources.map(Vec::len).max().unwrap_or(0);
                planes.pad(&mut vectors[degree], longest)?;
            }
            raise(&mut vectors, &pieces, in_a_row, planes.context);
        }
    }
    Ok(counts)
}

/// Moves each entry up by its mask's `pieces`, at most `in_a_row`. Each vector must have room for
/// those that far beneath it. What passes the last is dropped.
fn raise(vectors: &mut [Digits], pieces: &[u8], in_a_row: usize, context: Context) {
    let mut tiles = vec![vec![[0; CHUNK]; in_a_row + vectors.len()]; context.threads()];
    for digit in 0..vectors.iter().map(Vec::len).max().unwrap_or(0) {
        let mut planes: Vec<_> =
            vectors.iter_mut().map(|vector| Some(vector.get_mut(digit)?.view_mut::<u64>().chunks_mut(CHUNK))).collect();
        let chunks = pieces
            .chunks(CHUNK)
            .map(|pieces| (pieces, planes.iter_mut().map(|plane| plane.as_mut()?.next()).collect::<Vec<_>>()));
        context.deal(&mut tiles, chunks, |tile, (pieces, by_degree)| {
            for (degree, chunk) in by_degree.into_iter().enumerate() {
                // The tile starts with rows of zeros, for the degrees below 0.
                let sources = &mut tile[degree..=degree + in_a_row];
                let Some(chunk) = chunk else {
                    sources[in_a_row][..pieces.len()].fill(0);
                    continue;
                };
                sources[in_a_row][..chunk.len()].copy_from_slice(chunk);
                for (index, (entry, &pieces)) in (0..CHUNK).zip(chunk.iter_mut().zip(pieces)) {
                    *entry = sources[in_a_row - usize::from(pieces)][index];
                }
            }
        });
    }
}
