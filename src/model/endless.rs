//! A strip without end, as its first rows and a block that repeats below them for ever.

use num_bigint::{BigInt, BigUint};

use super::Instance;
use super::segments::{self, Holes, Segment};
use crate::arith::Integers;
use crate::problem::{HoleBand, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EndlessRows {
    /// The first rows. If the block is plain, the last of them has holes.
    pub head: Vec<Segment>,
    /// The rows that repeat. This is one plain row if the holes come to an end.
    pub block: Vec<Holes>,
}

impl EndlessRows {
    /// The strip that has the instance's board at its top, and goes on as that board ends. The width must be that of a
    /// strip.
    pub fn of(instance: &Instance) -> Self {
        let (cells, bands) = instance.holes.cells_and_bands();
        match bands.split_last() {
            Some((last, others)) if &last.first_row + &last.rows > instance.height.length => Self {
                head: segments::of_holes(&cells, others, &(&last.first_row - 1u32)),
                block: segments::block_of(last),
            },
            _ => {
                let mut head = segments::of_holes(&cells, bands, &instance.height.length);
                head.pop_if(|last| last.is_plain());
                Self { head, block: vec![Holes::default()] }
            }
        }
    }

    pub fn head_rows(&self) -> BigUint {
        self.head.iter().map(Segment::<_>::rows).sum()
    }

    pub fn ends_plain(&self) -> bool {
        self.block.iter().all(Holes::is_empty)
    }

    /// From this height on, a board has the head and then a run of blocks, and on a torus its count is a trace.
    pub fn first_regular_height(&self) -> BigUint {
        self.head_rows() + HoleBand::LEAST_PERIODS * self.block.len()
    }

    /// The boards with these regular heights, whose step must be a whole number of blocks.
    pub fn boards(&self, heights: &Span) -> BoardSeries {
        let rows = &heights.last - self.head_rows();
        let (tail, run_in_tail) = match self.ends_plain() {
            true => (vec![Segment::plain(rows)], 0),
            false => (segments::repeating(&self.block, &rows).into(), 1),
        };
        let last = tail[run_in_tail].times.clone();
        let first = &last - (&heights.last - &heights.first) / self.block.len();
        let times = Span { first, step: &heights.step / self.block.len(), last };
        BoardSeries { segments: [self.head.clone(), tail].concat(), run: self.head.len() + run_in_tail, times }
    }
}

/// Boards that differ only in how many times one run takes its block.
#[derive(Clone, Debug)]
pub(crate) struct BoardSeries {
    /// The rows of the tallest board.
    pub segments: Vec<Segment>,
    /// The index of the segment that varies.
    pub run: usize,
    pub times: Span,
}

impl BoardSeries {
    /// The ratio of the [scales](super::Weights) of two neighbouring boards, for the weights and the modulus of an
    /// instance.
    pub fn scale_per_board(&self, instance: &Instance) -> BigInt {
        let cells = &instance.width.length * &self.times.step * self.segments[self.run].block.len();
        let ring = Integers::new(instance.modulus.as_ref());
        instance.weights.as_ref().map_or(BigInt::from(1), |weights| weights.scale(&ring, &cells))
    }
}
