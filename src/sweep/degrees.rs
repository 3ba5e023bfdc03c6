//! Far fewer pieces than fit: one exact vector for each number of pieces so far.
//!
//! Interpolation needs a run for every piece that fits the board, and this only up to the most asked for.
//! A row's pieces must be its cut's set bits. Each vector then takes the plain row, and each entry moves
//! up by its cut's pieces. It goes to the board's end: meeting in the middle would take a product of
//! polynomials for each cut.

use num_bigint::BigUint;

use super::course::Course;
use super::planes::{Digits, Planes};
use super::walk::{Itinerary, Walk};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Isa, Word};

/// Entries that move at a time, few enough for all degrees to stay in the cache.
const CHUNK: usize = 512;
pub(super) const CHUNK_BYTES: f64 = (CHUNK * size_of::<u64>()) as f64;

pub(crate) fn serves(course: &Course) -> bool {
    course.strip.automaton.cut_is_row && !course.cyclic && course.weights().is_none()
}

/// For each height, the counts of 0 to `most` pieces.
pub(crate) fn counts(course: &Course, most: usize, isa: Isa, context: Context) -> Result<Vec<Vec<BigUint>>> {
    let plain = Course { weighted: false, ..course.clone() };
    let itinerary = Itinerary::compile(&plain, Walk::Downward, u64::LANES, context)?;
    let pieces_by_set: Vec<_> =
        (0..course.terrain.sets.len()).map(|set| course.layout(set, u64::LANES).set_bits()).collect();
    let in_a_row = pieces_by_set.iter().flatten().copied().max().map_or(0, usize::from);
    let mut planes = Planes::new(&itinerary, isa, context)?;
    let mut vectors: Vec<Digits> = (0..=most).map(|_| Digits::new()).collect();
    vectors[0] = planes.unit(itinerary.top())?;

    let totals =
        |planes: &Planes, vectors: &[Digits], lines| vectors.iter().map(|vector| planes.total(vector, lines)).collect();
    let mut counts =
        Vec::from_iter(course.heights.contains(0).then(|| totals(&planes, &vectors, itinerary.top().lines())));
    let tick = itinerary.one_row(context).one_of(most + 1);
    let numbers = itinerary.schedule.down.iter().flat_map(|repeat| (0..repeat.times).map(|_| repeat.step));
    for (height, number) in (1..).zip(numbers) {
        let step = &itinerary.steps[number];
        for vector in &mut vectors {
            planes.step(vector, step)?;
            tick.done()?;
        }
        for degree in (1..=most).rev() {
            let sources = vectors[degree.saturating_sub(in_a_row)..degree].iter();
            let longest = sources.map(Vec::len).max().unwrap_or(0);
            planes.pad(&mut vectors[degree], longest)?;
        }
        raise(&mut vectors, &pieces_by_set[itinerary.schedule.crossings[number].to], in_a_row, planes.context);
        counts.extend(course.heights.contains(height).then(|| totals(&planes, &vectors, step.lines)));
    }
    Ok(counts)
}

/// Moves each entry up by its cut's `pieces`, at most `in_a_row`. Each vector must have room for
/// those that far beneath it. What passes the last is dropped.
fn raise(vectors: &mut [Digits], pieces: &[u8], in_a_row: usize, context: Context) {
    let mut tiles = vec![vec![[0; CHUNK]; in_a_row + vectors.len()]; context.threads()];
    for digit in 0..vectors.iter().map(Vec::len).max().unwrap_or(0) {
        let mut planes: Vec<_> = vectors
            .iter_mut()
            .map(|vector| Some(vector.get_mut(digit)?.view_mut::<u64>()[..pieces.len()].chunks_mut(CHUNK)))
            .collect();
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
