//! Far fewer pieces than fit: one exact vector for each number of pieces so far.
//!
//! Interpolation needs a sweep for every piece that fits the board. This way needs a vector only for each number up to
//! the most that is asked for. A row's pieces must be its state's set bits. Each vector then takes the plain row, and
//! each entry moves up by its state's pieces. The walk goes to the board's end, since meeting in the middle would take
//! a product of polynomials for each state.

use num_bigint::BigUint;

use super::limb_vectors::{LimbArithmetic, SlicedVector};
use crate::arith::kernel::Word;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::methods::sweep::{CompiledSchedule, Walk};
use crate::model::Segment;
use crate::problem::Result;
use crate::runtime::{Context, Isa};

/// Entries that move at a time, few enough for all degrees to stay in the cache.
const CHUNK: usize = 512;
pub(crate) const CHUNK_BYTES: f64 = (CHUNK * size_of::<u64>()) as f64;

/// Whether [`counts`] can take this row sequence.
pub(crate) fn serves(row_sequence: &RowSequence) -> bool {
    row_sequence.strip.automaton.state_is_row && !row_sequence.cyclic && row_sequence.weighting.weights().is_none()
}

/// For each height, the counts of 0 to `most` pieces.
pub(crate) fn counts(row_sequence: &RowSequence, most: usize, isa: Isa, context: Context) -> Result<Vec<Vec<BigUint>>> {
    let compiled = CompiledSchedule::new(&row_sequence.ungraded(), Walk::Downward, u64::LANES, context)?;
    let pieces_by_set: Vec<_> =
        (0..row_sequence.state_sets.sets.len()).map(|set| row_sequence.layout(set, u64::LANES).set_bits()).collect();
    let in_a_row = pieces_by_set.iter().flatten().copied().max().map_or(0, usize::from);
    let mut arithmetic = LimbArithmetic::new(&compiled, isa, context)?;
    let mut vectors: Vec<SlicedVector> = (0..=most).map(|_| SlicedVector::new()).collect();
    vectors[0] = arithmetic.unit()?;

    let totals = |arithmetic: &LimbArithmetic, vectors: &[SlicedVector], lines| {
        vectors.iter().map(|vector| arithmetic.total(vector, lines)).collect()
    };
    let mut counts =
        Vec::from_iter(row_sequence.heights.contains(0).then(|| totals(&arithmetic, &vectors, compiled.top().lines())));
    let one_row = compiled.one_row(context).one_of(most + 1);
    let numbers = compiled.schedule.down.iter().flat_map(Segment::each_row).copied();
    for (height, number) in (1..).zip(numbers) {
        let step = &compiled.steps[number];
        for vector in &mut vectors {
            arithmetic.step(vector, step)?;
            one_row.done()?;
        }
        for degree in (1..=most).rev() {
            let sources = vectors[degree.saturating_sub(in_a_row)..degree].iter();
            let longest = sources.map(Vec::len).max().unwrap_or(0);
            arithmetic.pad(&mut vectors[degree], longest)?;
        }
        raise(&mut vectors, &pieces_by_set[compiled.schedule.step_keys[number].to], in_a_row, arithmetic.context);
        counts.extend(row_sequence.heights.contains(height).then(|| totals(&arithmetic, &vectors, step.lines)));
    }
    Ok(counts)
}

/// Moves each entry up by its state's `pieces`, at most `in_a_row`. Each vector must have room for
/// those that far beneath it. What passes the last is dropped.
fn raise(vectors: &mut [SlicedVector], pieces: &[u16], in_a_row: usize, context: Context) {
    let mut tiles = vec![vec![[0; CHUNK]; in_a_row + vectors.len()]; context.threads()];
    for place in 0..vectors.iter().map(Vec::len).max().unwrap_or(0) {
        let mut chunks_by_degree: Vec<_> = vectors
            .iter_mut()
            .map(|vector| Some(vector.get_mut(place)?.view_mut::<u64>()[..pieces.len()].chunks_mut(CHUNK)))
            .collect();
        let chunks = pieces.chunks(CHUNK).map(|pieces| {
            (pieces, chunks_by_degree.iter_mut().map(|chunks| chunks.as_mut()?.next()).collect::<Vec<_>>())
        });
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
