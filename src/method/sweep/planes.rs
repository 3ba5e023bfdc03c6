//! Exact entries as limb planes: one vector of words for each digit in a large base.
//!
//! The row is linear, so each plane takes it alone, with plain additions. Digits are below
//! 2^digit_bits and a row of the matrix sums to at most 2^(63 − digit_bits), so a result stays
//! below 2^63, and below 2^64 with the carry from the plane beneath.

use num_bigint::BigUint;

use super::cost;
use super::course::{Course, Pair};
use super::engine::Engine;
use super::layout::Layout;
use super::row::Row;
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa, Word, Wrapping};
use crate::method::{Cost, Resources};
use crate::model::Strip;

/// Entries that one thread takes at a time, few enough for all planes to stay in its cache.
pub(super) const CHUNK: usize = 2048;

/// One vector, the lowest digit first. With no planes it is zero.
pub(super) type Digits = Vec<Buffer>;

/// The arithmetic of such vectors.
pub(super) struct Planes<'a> {
    pub layout: Layout,
    isa: Isa,
    engine: Engine,
    pub digit_bits: u32,
    pub context: Context<'a>,
}

/// With fewer bits to a digit, primes are always cheaper.
const LEAST_DIGIT_BITS: u32 = 8;

pub(super) fn digit_bits(strip: Strip) -> Option<u32> {
    63u32.checked_sub(strip.row_sum_bits()).filter(|&bits| bits >= LEAST_DIGIT_BITS)
}

/// The cost of a course whose entries stay below 2^half_bits.
pub(super) fn cost(course: &Course, half_bits: f64, resources: Resources) -> Option<Cost> {
    let layout = Layout::new(course.strip, u64::LANES);
    let planes = (half_bits / f64::from(digit_bits(course.strip)?)).ceil().max(1.0);
    let second = if course.keeps_two_vectors() { planes } else { (course.steps() % 2) as f64 };
    let lines = layout.lines() as f64;
    let bytes = (planes + second) * Buffer::footprint(lines) + Engine::bytes(&layout, resources.threads);
    let row = cost::row_seconds(&layout, 0.8, resources.isa) + lines * 8e-9 + 2e-7;
    let dots = course.heights.count as f64 * if course.heights.count > 1 { 0.4 } else { 1.0 };
    let work = course.applications() * (planes + 1.0) / 2.0 * row
        + dots * planes * planes * (lines * 6e-9 + 3e-8)
        + cost::touch_seconds(bytes);
    let threads = Engine::threads(&layout, resources.threads);
    Some(Cost { seconds: work / threads as f64, bytes } + cost::compiling(course))
}

pub(super) fn counts(course: &Course, isa: Isa, context: Context) -> Result<Vec<BigUint>> {
    let layout = Layout::new(course.strip, u64::LANES);
    let rows = course.compile(&layout);
    let planes = Planes::new(layout, rows.values(), isa, context)?;
    course.walk(&rows, &mut Halves { vectors: [planes.start()?, Vec::new()], planes }, context)
}

impl<'a> Planes<'a> {
    pub fn new<'r>(
        layout: Layout,
        rows: impl Iterator<Item = &'r Row>,
        isa: Isa,
        context: Context<'a>,
    ) -> Result<Self> {
        let context = context.with_threads(Engine::threads(&layout, context.threads()));
        Ok(Self {
            engine: Engine::new(&layout, rows, isa, context.threads())?,
            digit_bits: digit_bits(layout.strip).expect("no cost is offered without it"),
            layout,
            isa,
            context,
        })
    }

    /// 1 for the empty mask, and 0 for the rest.
    pub fn start(&self) -> Result<Digits> {
        let mut start = Buffer::zeroed(self.layout.lines())?;
        start.view_mut::<u64>()[0] = 1;
        Ok(vec![start])
    }

    /// Adds planes of zeros, up to this many in all.
    pub fn pad(&self, vector: &mut Digits, planes: usize) -> Result<()> {
        while vector.len() < planes {
            vector.push(Buffer::zeroed(self.layout.lines())?);
        }
        Ok(())
    }

    pub fn copy(&self, from: &Digits, to: &mut Digits) -> Result<()> {
        to.truncate(from.len());
        self.pad(to, from.len())?;
        from.iter().zip(to).for_each(|(from, to)| to.copy_from(from, self.context));
        Ok(())
    }

    pub fn step(&mut self, vector: &mut Digits, row: &Row) -> Result<()> {
        for plane in vector.iter_mut() {
            self.engine.apply(row, &Wrapping, plane, self.context);
        }
        let mut first = 0;
        while first < vector.len() && self.carry(&mut vector[first..]) {
            first = vector.len() - 1;
            self.pad(vector, first + 2)?;
        }
        Ok(())
    }

    /// Carries upwards, and says whether the top plane is left too large.
    fn carry(&self, planes: &mut [Buffer]) -> bool {
        let (isa, bits) = (self.isa, self.digit_bits);
        let mut planes: Vec<_> = planes.iter_mut().map(|plane| plane.view_mut::<u64>().chunks_mut(CHUNK)).collect();
        let chunks = std::iter::from_fn(|| planes.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
        let mut top_bits = vec![0; self.context.threads()];
        self.context.deal(&mut top_bits, chunks, |top_bits, mut digits| {
            *top_bits |= isa.vectorize(
                #[inline(always)]
                move || {
                    for plane in 1..digits.len() {
                        let (lower, upper) = digits.split_at_mut(plane);
                        for (low, high) in lower[plane - 1].iter_mut().zip(upper[0].iter_mut()) {
                            *high = high.wrapping_add(*low >> bits);
                            *low &= (1 << bits) - 1;
                        }
                    }
                    digits[digits.len() - 1].iter().fold(0, |all, top| all | top)
                },
            );
        });
        top_bits.iter().any(|top| top >> bits != 0)
    }

    /// The planes of `right` may be uncarried, below 2^63.
    fn inner_product(&self, left: &[Buffer], right: &[Buffer]) -> BigUint {
        let (entries, places) = (self.layout.lines() * u64::LANES, left.len() + right.len());
        let is_square = std::ptr::eq(left, right);
        // A product is below 2^(63 + digit_bits), so twice a chunk's sum fits 128 bits. Each place
        // then sums the low and the high words of those apart.
        let chunk = CHUNK.min(1 << (64 - self.digit_bits).min(31));
        let mut sums = vec![vec![[0u128; 2]; places]; self.context.threads()];
        self.context.deal(&mut sums, (0..entries).step_by(chunk), |sums, start| {
            let range = start..entries.min(start + chunk);
            for (i, a) in left.iter().enumerate() {
                // A square needs each pair of planes only once.
                for (j, b) in right.iter().enumerate().take(if is_square { i + 1 } else { places }) {
                    let [a, b] = [a, b].map(|plane| &plane.view::<u64>()[range.clone()]);
                    let sum: u128 = a.iter().zip(b).map(|(&a, &b)| a.wide_mul(b)).sum();
                    let sum = sum << u32::from(is_square && i != j);
                    sums[i + j][0] += u128::from(sum as u64);
                    sums[i + j][1] += sum >> 64;
                }
            }
        });
        let add_place =
            |higher: BigUint, [low, high]: [u128; 2]| (higher << self.digit_bits) + (BigUint::from(high) << 64) + low;
        sums.into_iter().map(|sums| sums.into_iter().rev().fold(BigUint::ZERO, add_place)).sum()
    }

    pub fn entry(&self, vector: &Digits, index: usize) -> BigUint {
        let digits = vector.iter().rev().map(|plane| plane.view::<u64>()[index]);
        digits.fold(BigUint::ZERO, |high, digit| (high << self.digit_bits) + digit)
    }
}

struct Halves<'a> {
    planes: Planes<'a>,
    vectors: [Digits; 2],
}

impl Pair for Halves<'_> {
    type Value = BigUint;

    fn step(&mut self, vector: usize, row: &Row) -> Result<()> {
        self.planes.step(&mut self.vectors[vector], row)
    }

    fn copy(&mut self) -> Result<()> {
        let [from, to] = &mut self.vectors;
        self.planes.copy(from, to)
    }

    fn swap(&mut self) {
        self.vectors.swap(0, 1);
    }

    fn dot(&self, left: usize, right: usize) -> BigUint {
        self.planes.inner_product(&self.vectors[left], &self.vectors[right])
    }

    /// One plane at a time, which saves the memory of a second vector.
    fn dot_across(&mut self, row: &Row) -> Result<BigUint> {
        let Self { planes, vectors: [vector, image] } = self;
        image.truncate(1);
        planes.pad(image, 1)?;
        let mut total = BigUint::ZERO;
        for plane in vector.iter().rev() {
            image[0].copy_from(plane, planes.context);
            planes.engine.apply(row, &Wrapping, &mut image[0], planes.context);
            total = (total << planes.digit_bits) + planes.inner_product(vector, image);
        }
        Ok(total)
    }
}
