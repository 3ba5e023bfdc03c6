//! A board as a list of stages, each from one row with holes to the next, and the price of walking it.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::entries::Prices;
use super::row::{Parity, PathRow, Seam};
use crate::arith::{Integers, Semiring};
use crate::methods::determinant;
use crate::model::Instance;
use crate::runtime::{Cost, Work, work};

/// How the last row closes the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathEnds {
    /// The particles end in the columns of this parity.
    Open(Parity),
    /// They end where they began.
    EvenRing,
    /// They end just where none began.
    OddRing,
}

pub(super) struct PathStage {
    /// The columns of the holes in its first row, in rising order.
    pub holes: Vec<usize>,
    /// The columns that particles hop from in that row. A hole among them takes one away, and any other adds one.
    pub sources: Parity,
    pub rows: BigUint,
    /// The particles that the holes so far have added, less those that they took away.
    pub gain: isize,
}

pub(super) struct PathStages {
    pub width: usize,
    pub is_ring: bool,
    pub ends: PathEnds,
    pub stages: Vec<PathStage>,
}

/// The quicker way through a stage.
pub(super) struct Pace {
    /// The rows to take one by one.
    pub steps: u64,
    pub holes_work: Work,
    /// For making a jump over the other rows, if there is to be one.
    pub jump_work: Option<Work>,
    /// For taking one particle through all the rows.
    pub particle_work: Work,
    pub work: Work,
}

impl PathStages {
    /// The instance's width must not be a ring of odd length. There is no list of stages if too many holes repeat.
    pub fn new(instance: &Instance) -> Option<Self> {
        let width = usize::try_from(determinant::width(instance)?).ok()?;
        // Rows are counted from 1 here, and particles start in the odd columns.
        let sources_of = |row: &BigUint| Parity::of(row.bit(0).into());
        let mut stages: Vec<PathStage> = Vec::new();
        let mut row = BigUint::from(1u32);
        let mut gain = 0;
        for (holes, rows) in instance.row_runs()? {
            match stages.last_mut() {
                Some(stage) if holes.is_empty() => stage.rows += &rows,
                _ => {
                    let holes: Vec<_> = holes.columns().collect();
                    let sources = sources_of(&row);
                    gain +=
                        holes.iter().map(|&column| if Parity::of(column) == sources { -1 } else { 1 }).sum::<isize>();
                    stages.push(PathStage { holes, sources, rows: rows.clone(), gain });
                }
            }
            row += rows;
        }
        let past_the_end = row;
        let ends = match (instance.height.wrapped, instance.height.is_odd()) {
            (false, _) => PathEnds::Open(sources_of(&past_the_end)),
            (true, false) => PathEnds::EvenRing,
            (true, true) => PathEnds::OddRing,
        };
        Some(Self { width, is_ring: instance.width.wrapped, ends, stages })
    }

    /// The row, where there are an even or an odd number of particles. A hop across the seam passes all the others.
    pub fn row(&self, particles: Parity) -> PathRow {
        let seam = match (self.is_ring, particles) {
            (false, _) => Seam::Open,
            (true, Parity::Odd) => Seam::Plus,
            (true, Parity::Even) => Seam::Minus,
        };
        PathRow { width: self.width, seam }
    }

    /// The entries of a vector. Where the height is a ring, a second part remembers where the particles began.
    pub fn length(&self) -> usize {
        if matches!(self.ends, PathEnds::Open(_)) { self.width } else { 2 * self.width }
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
            PathEnds::Open(parity) => vectors == self.row(Parity::Even).half(parity).len(),
            PathEnds::EvenRing => vectors == self.width,
            PathEnds::OddRing => vectors.is_multiple_of(2),
        };
        self.stages.iter().all(|stage| self.vectors(stage.gain).is_some()) && self.final_vectors().is_some_and(closes)
    }

    /// Whether the number of particles in the first row is even or odd, for each walk that the count takes.
    pub fn walks(&self) -> Vec<Parity> {
        match self.ends {
            PathEnds::EvenRing if self.is_ring => Parity::BOTH.into(),
            PathEnds::Open(_) | PathEnds::EvenRing => vec![Parity::of(self.width / 2)],
            // Half of the vectors stand for the columns where no particle began.
            PathEnds::OddRing => vec![Parity::of(self.width + self.final_vectors().unwrap_or(0) / 2)],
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
            let other_rows = ring.pow(&ring.number(whole_row), &(&stage.rows - 1u32));
            ring.mul(&(all * first_row(&stage.holes)), &other_rows)
        })
    }

    /// Whether the walks give twice the count.
    pub fn counts_twice(&self) -> bool {
        self.is_ring && self.ends == PathEnds::EvenRing
    }

    /// The only columns that matter after this stage, if not all do.
    pub fn wanted_after(&self, index: usize) -> Option<Parity> {
        match self.ends {
            PathEnds::Open(parity) if index + 1 == self.stages.len() => Some(parity),
            _ => None,
        }
    }

    pub fn pace(&self, index: usize, prices: Prices) -> Pace {
        let stage = &self.stages[index];
        let width = self.width as f64;
        let vectors = self.vectors(stage.gain).unwrap_or(0) as f64;
        let taken = stage.holes.iter().filter(|&&column| Parity::of(column) == stage.sources).count() as f64;
        let signs = if stage.holes.is_empty() { Work::NONE } else { vectors * prices.step(width) };
        let holes_work = taken * prices.extracting(vectors, self.length() as f64)
            + stage.holes.len() as f64 * prices.step(self.length() as f64)
            + signs
            + 5.0 * work::ALLOCATION;
        let pace = |steps: u64, jump_work: Option<Work>, jumping: Work| {
            let particle_work = steps as f64 * prices.step(width) + jumping;
            let work = holes_work + jump_work.unwrap_or(Work::NONE) + vectors * particle_work;
            Pace { steps, holes_work, jump_work, particle_work, work }
        };
        let wanted = if self.wanted_after(index).is_some() { width / 2.0 } else { width };
        // In the first stage a single row has spread a particle over at most three columns.
        let occupied = if index == 0 { width.min(3.0) } else { width };
        let making = prices.making_jump(self.row(Parity::Even), &stage.rows);
        let jumping =
            pace(stage.rows.bit(0).into(), Some(making), prices.jumping(self.row(Parity::Even), occupied, wanted));
        let stepping = stage.rows.to_u32().map(|rows| pace(rows.into(), None, Work::NONE));
        stepping.filter(|stepping| stepping.work <= jumping.work).unwrap_or(jumping)
    }

    /// The work from the last row's vectors to their count.
    pub fn closing_work(&self, prices: Prices) -> Work {
        let vectors = self.final_vectors().unwrap_or(0) as f64;
        let one = match self.ends {
            PathEnds::Open(_) | PathEnds::EvenRing => prices.determinant(vectors),
            PathEnds::OddRing => prices.pfaffian(vectors, self.length() as f64),
        };
        let copying = vectors * (work::ALLOCATION + self.length() as f64 * prices.addition);
        (one + copying) * if self.counts_twice() { 2.0 } else { 1.0 }
    }

    /// The cost of all the walks modulo one number, on one thread.
    pub fn cost(&self, prices: Prices) -> Cost {
        if !self.is_passable() {
            return Cost::from(5.0 * work::ALLOCATION);
        }
        let stages = (0..self.stages.len()).map(|index| self.pace(index, prices).work);
        let work = stages.sum::<Work>() + self.closing_work(prices);
        // A row's holes may add all their particles before they take any away.
        let peak = |stage: &PathStage| self.vectors(stage.gain).unwrap_or(0) + stage.holes.len();
        let vectors = self.stages.iter().map(peak).fold(self.length() / 2, usize::max) as f64;
        // A trace joins each vector's two parts in a copy. A panel, or a jump's polynomials, take less than 64 more.
        let copies = 64.0 + if self.ends == PathEnds::EvenRing { vectors } else { 0.0 };
        let vector_bytes = |entries: usize| (entries + 1) as f64 * prices.bytes + 96.0;
        let bytes = vectors * vector_bytes(self.length()) + copies * vector_bytes(self.width);
        Cost { work: work * self.walks().len() as f64, bytes }
    }

    /// The memory of the list of stages itself, and of a pace for each stage.
    pub fn bytes(&self) -> f64 {
        let fixed_bytes = (280 + size_of::<Pace>()) as f64;
        let stage_bytes =
            |stage: &PathStage| fixed_bytes + stage.holes.len() as f64 * 16.0 + stage.rows.bits() as f64 / 8.0;
        self.stages.iter().map(stage_bytes).sum()
    }
}
