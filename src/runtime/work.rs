//! Operations of a few kinds, and the rates that turn them into seconds.
//!
//! A job says how many operations of each kind it will do, as in `rows * lines * work::LINE_ADDITION`. Where threads
//! share them, it counts those of one thread. No other file reads the rates.
//!
//! A rate is the seconds that one operation takes on the reference machine, the one of `docs/benchmarks.md`. After a
//! change in speed, `benches/rates.py` times a grid of queries and prints the rates that fit them best. Only that
//! script needs the kinds kept apart, and it builds the feature `operation-counts` for that. Any other build adds them
//! up at once, since a batch of small queries would otherwise spend a quarter of its time on prices.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident = $rate:literal;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Operation { $($name),* }
        $($(#[$doc])* pub(crate) const $name: Work = Work::one(Operation::$name);)*
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        const RATES: [f64; NAMES.len()] = [$($rate),*];
    };
}

operations! {
    /// One product of two words in a long loop, such as a term of a dot product modulo a word.
    WORD_PRODUCT = 0.7e-9;
    /// One product of residues below 2^31 in a long loop, on the best vector instructions.
    VECTOR_PRODUCT = 3e-10;
    /// One pair of 64-bit limbs in a long multiplication.
    LIMB_PRODUCT = 1.3e-9;
    /// Adding, shifting or scaling one limb of a long integer.
    LIMB_PASS = 1.9e-9;
    /// One butterfly of the number-theoretic transform, modulo one prime.
    BUTTERFLY = 1.5e-10;
    /// Inverting one residue that fits a word.
    WORD_INVERSE = 2e-7;
    /// Finding one prime of 62 bits.
    PRIME_SEARCH = 8e-6;

    /// A short step that takes a branch or a call, such as comparing two degrees or storing an entry.
    STEP = 1e-8;
    /// Finding one key in a hash table.
    LOOKUP = 6e-8;
    /// Making a new integer, or any other small block of memory.
    ALLOCATION = 1e-7;
    /// What a job, or a stage of one, takes however small it is.
    SETUP = 1e-5;
    /// The first use of one byte of fresh memory.
    FRESH_BYTE = 2.5e-10;
    /// Passing one byte on to a pipe or a file.
    OUTPUT_BYTE = 2e-9;
    /// Writing one short line of an answer.
    OUTPUT_LINE = 7e-7;

    /// One operation on a diagram of states, as a budget counts them.
    DIAGRAM_OPERATION = 1.1e-8;
    /// Listing one state, and comparing it with its images under the symmetries.
    LISTED_STATE = 4e-8;
    /// One cell in a search for the ways to fill a row.
    SEARCHED_CELL = 1e-7;

    /// Compiling one addition of the sweep.
    COMPILED_ADDITION = 4e-8;
    /// What one row of the sweep takes however narrow it is.
    SWEEP_ROW = 4e-7;
    /// Adding two cache lines of residues, on the best vector instructions.
    LINE_ADDITION = 1.1e-9;
    /// Copying or transposing one cache line.
    LINE_COPY = 1.2e-9;
    /// What a cache line takes longer if it has to come from memory.
    LINE_FROM_MEMORY = 6e-9;
    /// One cache line's part of an inner product.
    LINE_PRODUCT = 6e-9;
    /// Taking the carries of one cache line of limbs, or clearing one.
    LINE_CARRY = 4e-9;
}

const KEEPS_KINDS_APART: bool = cfg!(feature = "operation-counts");
const SLOTS: usize = if KEEPS_KINDS_APART { NAMES.len() } else { 1 };

/// The operations that some work takes, each kind weighed by its rate. Two amounts are compared by their time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work([f64; SLOTS]);

impl Work {
    pub const NONE: Self = Self([0.0; SLOTS]);
    /// For work that cannot be done.
    pub const ENDLESS: Self = STEP.times(f64::INFINITY);

    const fn one(operation: Operation) -> Self {
        let mut work = Self::NONE;
        let kind = operation as usize;
        work.0[if KEEPS_KINDS_APART { kind } else { 0 }] = RATES[kind];
        work
    }

    /// The same as `count * self`, for constants. Kinds that do not occur stay 0 even if the count is infinite.
    pub const fn times(mut self, count: f64) -> Self {
        let mut kind = 0;
        while kind < SLOTS {
            self.0[kind] = if self.0[kind] == 0.0 { 0.0 } else { self.0[kind] * count };
            kind += 1;
        }
        self
    }

    /// The time on the reference machine. `speed.rs` scales it for this one.
    pub const fn seconds(&self) -> f64 {
        let mut seconds = 0.0;
        let mut kind = 0;
        while kind < SLOTS {
            seconds += self.0[kind];
            kind += 1;
        }
        seconds
    }

    /// Whichever is quicker.
    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// Whichever is slower.
    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// Each kind of operation by name, with its count.
    #[cfg(feature = "operation-counts")]
    pub fn counts(self) -> impl Iterator<Item = (&'static str, f64)> {
        (0..SLOTS).map(move |kind| (NAMES[kind], self.0[kind] / RATES[kind]))
    }
}

impl PartialEq for Work {
    fn eq(&self, other: &Self) -> bool {
        self.seconds() == other.seconds()
    }
}

impl PartialOrd for Work {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.seconds().partial_cmp(&other.seconds())
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind] + other.0[kind]))
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// What is left of some work without a part of it. No count falls below 0.
impl Sub for Work {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        let left = |kind: usize| if self.0[kind] < part.0[kind] { 0.0 } else { self.0[kind] - part.0[kind] };
        Self(std::array::from_fn(left))
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::NONE, Self::add)
    }
}

impl Mul<f64> for Work {
    type Output = Self;

    fn mul(self, count: f64) -> Self {
        self.times(count)
    }
}

impl Mul<Work> for f64 {
    type Output = Work;

    fn mul(self, work: Work) -> Work {
        work.times(self)
    }
}

impl Div<f64> for Work {
    type Output = Self;

    fn div(self, parts: f64) -> Self {
        self.times(parts.recip())
    }
}

/// The ratio of the times, such as a step's share of a job.
impl Div for Work {
    type Output = f64;

    fn div(self, whole: Self) -> f64 {
        self.seconds() / whole.seconds()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_added_up_and_compared_by_time() {
        let work = 3.0 * STEP + ALLOCATION / 2.0;
        assert_eq!(work.seconds(), 3.0 * STEP.seconds() + ALLOCATION.seconds() / 2.0);
        assert_eq!(STEP - work, Work::NONE);
        assert_eq!(work.min(SETUP), work);
        assert_eq!((f64::INFINITY * work).seconds(), f64::INFINITY);
        assert_eq!(f64::INFINITY * Work::NONE, Work::NONE);
    }
}
