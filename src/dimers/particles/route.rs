//! A board as a list of stages, each from one row with holes to the next, and the price of walking it.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::entries::Prices;
use super::row::{Parity, Row, Seam};
use crate::arith::{Integers, Semiring};
use crate::cost::Cost;
use crate::dimers;
use crate::machine::rates;
use crate::model::Task;

/// How the last row closes the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ends {
    /// The particles end in the columns of this parity.
    Open(Parity),
    /// They end where they began.
    EvenRing,
    /// They end just where none began.
    OddRing,
}

pub(super) struct Stage {
    /// The columns of the holes in its first row, in rising order.
    pub holes: Vec<usize>,
    /// The columns that particles hop from in that row. A hole among them takes one away, and any other adds one.
    pub sources: Parity,
    pub rows: BigUint,
    /// The particles that the holes so far have added, less those that they took away.
    pub gain: isize,
}

pub(super) struct Route {
    pub width: usize,
    pub is_ring: bool,
    pub ends: Ends,
    pub stages: Vec<Stage>,
}

/// The quicker way through a stage.
pub(super) struct Pace {
    /// The rows to take one by one.
    pub steps: u64,
    pub holes_seconds: f64,
    /// For making a leap over the other rows, if there is to be one.
    pub leap_seconds: Option<f64>,
    /// For taking one particle through all the rows.
    pub particle_seconds: f64,
    pub seconds: f64,
}

impl Route {
    /// The task's width must not be a ring of odd length.
    pub fn new(task: &Task) -> Option<Self> {
        let width = usize::try_from(dimers::width(task)?).ok()?;
        let first_row = BigUint::from(1u32);
        let mut holes = BTreeMap::from([(&first_row, Vec::new())]);
        for (column, row) in task.holes.iter() {
            holes.entry(row).or_default().push(column.to_usize()? - 1);
        }
        // Rows are counted from 1 here, and particles start in the odd columns.
        let sources_of = |row: &BigUint| Parity::of(row.bit(0).into());
        let past_the_end = &task.height.length + 1u32;
        let next_rows: Vec<_> = holes.keys().skip(1).copied().chain([&past_the_end]).collect();
        let (mut stages, mut gain) = (Vec::new(), 0);
        for ((row, mut holes), next_row) in holes.into_iter().zip(next_rows) {
            holes.sort_unstable();
            let sources = sources_of(row);
            gain += holes.iter().map(|&column| if Parity::of(column) == sources { -1 } else { 1 }).sum::<isize>();
            stages.push(Stage { holes, sources, rows: next_row - row, gain });
        }
        let ends = match (task.height.wrapped, task.height.is_odd()) {
            (false, _) => Ends::Open(sources_of(&past_the_end)),
            (true, false) => Ends::EvenRing,
            (true, true) => Ends::OddRing,
        };
        Some(Self { width, is_ring: task.width.wrapped, ends, stages })
    }

    /// The row, where there are an even or an odd number of particles. A hop across the seam passes all the others.
    pub fn row(&self, particles: Parity) -> Row {
        let seam = match (self.is_ring, particles) {
            (false, _) => Seam::Open,
            (true, Parity::Odd) => Seam::Plus,
            (true, Parity::Even) => Seam::Minus,
        };
        Row { width: self.width, seam }
    }

    /// The entries of a vector. Where the height is a ring, a second part remembers where the particles began.
    pub fn length(&self) -> usize {
        if matches!(self.ends, Ends::Open(_)) { self.width } else { 2 * self.width }
    }

    /// How many vectors there are once the holes have added `gain`, unless so many cannot be independent.
    fn vectors(&self, gain: isize) -> Option<usize> {
        (self.length() / 2).checked_add_signed(gain).filter(|&vectors| vectors <= self.length())
    }

    fn final_vectors(&self) -> Option<usize> {
        self.vectors(self.stages.last()?.gain)
    }

    /// False if the number of particles alone shows that there is no tiling.
    pub fn is_passable(&self) -> bool {
        let closes = |vectors: usize| match self.ends {
            Ends::Open(parity) => vectors == self.row(Parity::Even).half(parity).len(),
            Ends::EvenRing => vectors == self.width,
            Ends::OddRing => vectors.is_multiple_of(2),
        };
        self.stages.iter().all(|stage| self.vectors(stage.gain).is_some()) && self.final_vectors().is_some_and(closes)
    }

    /// Whether the number of particles in the first row is even or odd, for each walk that the count takes.
    pub fn walks(&self) -> Vec<Parity> {
        match self.ends {
            Ends::EvenRing if self.is_ring => Parity::BOTH.into(),
            Ends::Open(_) | Ends::EvenRing => vec![Parity::of(self.width / 2)],
            // Half of the vectors stand for the columns where no particle began.
            Ends::OddRing => vec![Parity::of(self.width + self.final_vectors().unwrap_or(0) / 2)],
        }
    }

    /// The tilings by flat dominoes alone. Holes leave a row one at most, and a whole ring has two.
    pub fn flat_tilings(&self, ring: &Integers) -> BigInt {
        let whole_row = if self.width % 2 == 1 { 0 } else { 1 + u64::from(self.is_ring) };
        let first_row = |holes: &[usize]| {
            let (Some(first), Some(last)) = (holes.first(), holes.last()) else { return whole_row };
            let after = self.width - 1 - last;
            let ends_fit = if self.is_ring {
                (first + after).is_multiple_of(2)
            } else {
                first % 2 == 0 && after.is_multiple_of(2)
            };
            u64::from(ends_fit && holes.windows(2).all(|pair| (pair[1] - pair[0]) % 2 == 1))
        };
        self.stages.iter().fold(ring.number(1), |all, stage| {
            let other_rows = ring.power(&ring.number(whole_row), &(&stage.rows - 1u32));
            ring.mul(&(all * first_row(&stage.holes)), &other_rows)
        })
    }

    /// Whether the walks give twice the count.
    pub fn counts_twice(&self) -> bool {
        self.is_ring && self.ends == Ends::EvenRing
    }

    /// The only columns that matter after this stage, if not all do.
    pub fn wanted_after(&self, index: usize) -> Option<Parity> {
        match self.ends {
            Ends::Open(parity) if index + 1 == self.stages.len() => Some(parity),
            _ => None,
        }
    }

    pub fn pace(&self, index: usize, prices: Prices) -> Pace {
        let (stage, width) = (&self.stages[index], self.width as f64);
        let vectors = self.vectors(stage.gain).unwrap_or(0) as f64;
        let taken = stage.holes.iter().filter(|&&column| Parity::of(column) == stage.sources).count() as f64;
        let signs = if stage.holes.is_empty() { 0.0 } else { vectors * prices.step(width) };
        let holes_seconds = taken * prices.extracting(vectors, self.length() as f64)
            + stage.holes.len() as f64 * prices.step(self.length() as f64)
            + signs
            + rates::PARTICLE_STAGE;
        let pace = |steps: u64, leap_seconds: Option<f64>, leaping: f64| {
            let particle_seconds = steps as f64 * prices.step(width) + leaping;
            let seconds = holes_seconds + leap_seconds.unwrap_or(0.0) + vectors * particle_seconds;
            Pace { steps, holes_seconds, leap_seconds, particle_seconds, seconds }
        };
        let wanted = if self.wanted_after(index).is_some() { width / 2.0 } else { width };
        // In the first stage a single row has spread a particle over at most three columns.
        let occupied = if index == 0 { width.min(3.0) } else { width };
        let making = prices.making_leap(self.row(Parity::Even), &stage.rows);
        let leaping =
            pace(stage.rows.bit(0).into(), Some(making), prices.leaping(self.row(Parity::Even), occupied, wanted));
        let stepping = stage.rows.to_u32().map(|rows| pace(rows.into(), None, 0.0));
        stepping.filter(|stepping| stepping.seconds <= leaping.seconds).unwrap_or(leaping)
    }

    /// The time from the last row's vectors to their count.
    pub fn closing_seconds(&self, prices: Prices) -> f64 {
        let vectors = self.final_vectors().unwrap_or(0) as f64;
        let one = match self.ends {
            Ends::Open(_) | Ends::EvenRing => prices.determinant(vectors),
            Ends::OddRing => prices.pfaffian(vectors, self.length() as f64),
        };
        let copying = vectors * (rates::ALLOCATION + self.length() as f64 * prices.addition);
        (one + copying) * if self.counts_twice() { 2.0 } else { 1.0 }
    }

    /// Of all the walks modulo one number, on one thread.
    pub fn cost(&self, prices: Prices) -> Cost {
        if !self.is_passable() {
            return Cost { seconds: rates::PARTICLE_STAGE, bytes: 0.0 };
        }
        let stages = (0..self.stages.len()).map(|index| self.pace(index, prices).seconds);
        let seconds = stages.sum::<f64>() + self.closing_seconds(prices);
        // A row's holes may add all their particles before they take any away.
        let peak = |stage: &Stage| self.vectors(stage.gain).unwrap_or(0) + stage.holes.len();
        let vectors = self.stages.iter().map(peak).fold(self.length() / 2, usize::max) as f64;
        // A trace joins each vector's two parts in a copy. A panel, or a leap's polynomials, take less than 64 more.
        let copies = 64.0 + if self.ends == Ends::EvenRing { vectors } else { 0.0 };
        let vector_bytes = |entries: usize| (entries + 1) as f64 * prices.bytes + 96.0;
        let bytes = vectors * vector_bytes(self.length()) + copies * vector_bytes(self.width);
        Cost { seconds: seconds * self.walks().len() as f64, bytes }
    }

    /// The memory of the route itself, and of a pace for each stage.
    pub fn bytes(&self) -> f64 {
        let stage_bytes = |stage: &Stage| 320.0 + stage.holes.len() as f64 * 16.0 + stage.rows.bits() as f64 / 8.0;
        self.stages.iter().map(stage_bytes).sum()
    }
}
