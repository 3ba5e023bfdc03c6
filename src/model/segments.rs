//! The rows of a board, from the top down, as a list of segments. Every method reads the rows in this one form.
//!
//! A *segment* is a block of rows that is taken some number of times. A run of rows without holes is a block of one
//! row, so `kings 8x1e18 --hole 3,5` has three segments: 4 plain rows, the row with the hole, and all the rest.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::problem::HoleBand;

/// The columns of one row that are holes, counted from 0 and in increasing order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Holes(Vec<u32>);

impl Holes {
    pub fn new(mut columns: Vec<u32>) -> Self {
        columns.sort_unstable();
        columns.dedup();
        Self(columns)
    }

    pub fn contains(&self, column: usize) -> bool {
        u32::try_from(column).is_ok_and(|column| self.0.binary_search(&column).is_ok())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&column| column as usize)
    }
}

/// A block of rows, taken some number of times. An instance's rows are their [`Holes`]. A method may put what it has
/// made of each row in its place, and may count the times in a machine word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Segment<R = Holes, N = BigUint> {
    /// The rows of the block, of which there is at least one.
    pub block: Vec<R>,
    pub times: N,
}

impl<R, N> Segment<R, N> {
    pub fn of_row(row: R, times: N) -> Self {
        Self { block: vec![row], times }
    }

    /// The same segment with each row of its block converted.
    pub fn map<T>(&self, convert: impl FnMut(&R) -> T) -> Segment<T, N>
    where
        N: Clone,
    {
        Segment { block: self.block.iter().map(convert).collect(), times: self.times.clone() }
    }

    /// The same block, taken another number of times.
    pub fn taken<M>(&self, times: M) -> Segment<R, M>
    where
        R: Clone,
    {
        Segment { block: self.block.clone(), times }
    }
}

impl<N> Segment<Holes, N> {
    /// A run of rows without holes.
    pub fn plain(rows: N) -> Self {
        Self::of_row(Holes::default(), rows)
    }

    pub fn is_plain(&self) -> bool {
        self.block.iter().all(Holes::is_empty)
    }
}

impl<R> Segment<R> {
    pub fn rows(&self) -> BigUint {
        &self.times * self.block.len()
    }
}

impl Segment {
    /// Whether this is a *run*: plain rows, or a block that repeats. Only a run can be long, so only a run is crossed
    /// by powers or jumps. In an instance's list, no run follows another.
    pub fn is_run(&self) -> bool {
        self.is_plain() || !self.times.is_one()
    }

    /// The same segment for a method that takes it row by row, unless a word cannot count its rows.
    pub fn in_words(&self) -> Option<Segment<Holes, u64>> {
        self.rows().to_u64().and(self.times.to_u64()).map(|times| self.taken(times))
    }
}

impl<R> Segment<R, u64> {
    pub fn rows(&self) -> u64 {
        self.times * self.block.len() as u64
    }

    pub fn each_row(&self) -> impl Iterator<Item = &R> {
        (0..self.times).flat_map(|_| &self.block)
    }
}

/// The rows of a board with these holes, as (column, row), and these bands. No segment is empty.
pub(super) fn of_holes(cells: &[(BigUint, BigUint)], bands: &[HoleBand], height: &BigUint) -> Vec<Segment> {
    let mut columns_by_row: BTreeMap<&BigUint, Vec<u32>> = BTreeMap::new();
    for (column, row) in cells {
        columns_by_row.entry(row).or_default().push(column_index(column));
    }
    let single = |(row, columns)| (row, vec![Segment::of_row(Holes::new(columns), BigUint::one())]);
    let of_bands = bands.iter().map(|band| (&band.first_row, of_band(band)));
    let by_first_row: BTreeMap<_, _> = columns_by_row.into_iter().map(single).chain(of_bands).collect();

    let mut segments = Vec::new();
    let mut rows_taken = BigUint::ZERO;
    for (first_row, with_holes) in by_first_row {
        segments.push(Segment::plain(first_row - rows_taken - 1u32));
        rows_taken = first_row - 1u32 + with_holes.iter().map(Segment::<_>::rows).sum::<BigUint>();
        segments.extend(with_holes);
    }
    segments.push(Segment::plain(height - rows_taken));
    segments.retain(|segment| !segment.times.is_zero());
    segments
}

fn column_index(column: &BigUint) -> u32 {
    (column - 1u32).to_u32().expect("the caller has checked the width")
}

/// The rows of one period.
pub(super) fn block_of(band: &HoleBand) -> Vec<Holes> {
    let mut rows = vec![Vec::new(); band.period];
    band.block.iter().for_each(|(offset, column)| rows[*offset].push(column_index(column)));
    rows.into_iter().map(Holes::new).collect()
}

fn of_band(band: &HoleBand) -> Vec<Segment> {
    repeating(&block_of(band), &band.rows).into()
}

/// This many rows of a block with holes, which repeats. They must be at least two whole blocks. The first block and the
/// last are segments of their own, so that the run between them touches no other run.
pub(super) fn repeating(block: &[Holes], rows: &BigUint) -> [Segment; 3] {
    let (times, rest) = rows.div_rem(&block.len().into());
    let cut_short = &block[..rest.to_usize().expect("it is less than a block")];
    let once = |block: Vec<Holes>| Segment { block, times: BigUint::one() };
    [once(block.into()), Segment { block: block.into(), times: times - 2u32 }, once([block, cut_short].concat())]
}

/// Adds a segment below the others. If the last one has the same block, that is taken more times instead.
pub(crate) fn append<R: PartialEq>(segments: &mut Vec<Segment<R, u64>>, segment: Segment<R, u64>) {
    match segments.last_mut() {
        Some(last) if last.block == segment.block => last.times += segment.times,
        _ => segments.push(segment),
    }
}

/// The first `rows` rows, and the rest. Neither list has an empty segment.
pub(crate) fn split_at<R: Clone>(segments: &[Segment<R, u64>], rows: u64) -> [Vec<Segment<R, u64>>; 2] {
    let mut halves = [Vec::new(), Vec::new()];
    let mut rows_left = rows;
    for segment in segments {
        let rows_above = segment.rows().min(rows_left);
        rows_left -= rows_above;
        let period = segment.block.len() as u64;
        let (head, tail) = segment.block.split_at((rows_above % period) as usize);
        halves[0].push(segment.taken(rows_above / period));
        if !head.is_empty() {
            halves[0].push(Segment { block: head.to_vec(), times: 1 });
            halves[1].push(Segment { block: tail.to_vec(), times: 1 });
        }
        halves[1].push(segment.taken(segment.times - rows_above.div_ceil(period)));
    }
    halves.iter_mut().for_each(|half| half.retain(|segment| segment.times > 0));
    halves
}

/// Finds a row by its number, among segments that may be many.
#[derive(Clone, Debug)]
pub(crate) struct IndexedSegments<R> {
    pub segments: Vec<Segment<R, u64>>,
    /// For each segment, the rows up to its end.
    ends: Vec<usize>,
}

impl<R> IndexedSegments<R> {
    pub fn new(segments: Vec<Segment<R, u64>>) -> Self {
        let add = |end: &mut usize, segment: &Segment<R, u64>| {
            *end += segment.rows() as usize;
            Some(*end)
        };
        Self { ends: segments.iter().scan(0, add).collect(), segments }
    }

    #[inline]
    fn index_of(&self, row: usize) -> usize {
        self.ends.partition_point(|&end| end <= row)
    }

    /// The row with this number, counted from 0.
    #[inline]
    pub fn row(&self, row: usize) -> &R {
        let index = self.index_of(row);
        match &self.segments[index].block[..] {
            [only] => only,
            block => &block[block.len() - 1 - (self.ends[index] - 1 - row) % block.len()],
        }
    }

    /// A number that two rows share only if they are equal: that of the row's last copy in its segment.
    pub fn last_copy_of(&self, row: usize) -> usize {
        let index = self.index_of(row);
        let last = self.ends[index] - 1;
        last - (last - row) % self.segments[index].block.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_and_indexing_keep_every_row_in_its_place() {
        let segments = [Segment::of_row(1, 2), Segment { block: vec![2, 3, 4], times: 3 }, Segment::of_row(5, 1)];
        let listed = |segments: &[Segment<u8, u64>]| -> Vec<u8> {
            segments.iter().flat_map(Segment::each_row).copied().collect()
        };
        let rows = listed(&segments);
        assert_eq!(rows, [1, 1, 2, 3, 4, 2, 3, 4, 2, 3, 4, 5]);
        let indexed = IndexedSegments::new(segments.to_vec());
        for (number, row) in rows.iter().enumerate() {
            let [above, below] = split_at(&segments, number as u64);
            assert_eq!([listed(&above), listed(&below)], [&rows[..number], &rows[number..]]);
            assert_eq!([indexed.row(number), &rows[indexed.last_copy_of(number)]], [row, row]);
        }
    }
}
