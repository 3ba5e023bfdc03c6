//! Exact entries as *planes*: one vector of words for each digit in a large base.
//!
//! A row is linear, so each plane takes it alone, with plain additions. Digits are below 2^digit_bits, and a
//! new entry is a sum of at most 2^(63 − digit_bits) old ones, each counted by its weight. So a result stays
//! below 2^63, and below 2^64 with the carry from the plane beneath. Sums on the way may wrap,
//! which changes no result.

use num_bigint::BigUint;

use super::course::Course;
use super::engine::{Engine, useful_threads};
use super::layout::Layout;
use super::step::Step;
use super::walk::{Itinerary, Repeat, Vectors, Walk, Which};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::kernel::{Buffer, Isa, Word, Wrapping};
use crate::model::Ending;

/// Entries that one thread takes at a time, few enough for all planes to stay in its cache.
pub(super) const CHUNK: usize = 2048;

/// One vector, the lowest digit first. With no planes it is zero.
pub(super) type Digits = Vec<Buffer>;

/// The arithmetic of such vectors.
pub(super) struct Planes<'a> {
    /// Of each plane.
    lines: usize,
    isa: Isa,
    engine: Engine,
    ring: Wrapping,
    pub digit_bits: u32,
    pub context: Context<'a>,
}

/// The bits of a digit, if an entry is a sum of at most this many others. The margin covers the rounding of
/// that bound.
pub(super) fn digit_bits(most_terms: f64) -> f64 {
    63.0 - (most_terms.max(1.0) * (1.0 + 1e-9)).log2().ceil()
}

/// The same for all of an itinerary's steps, unless no bit is left.
pub(super) fn usable_digit_bits(itinerary: &Itinerary) -> Result<u32> {
    let digit_bits = digit_bits(itinerary.steps.iter().map(|step| step.most_terms).fold(1.0, f64::max));
    if digit_bits < 1.0 {
        return Err(Error::Limit("a row has too many ways for exact digits. What would help: a modulus".into()));
    }
    Ok(digit_bits as u32)
}

/// The count for each height of an open course that is not graded, and whose weights suit planes.
pub(crate) fn counts(course: &Course, walk: Walk, isa: Isa, context: Context) -> Result<Vec<BigUint>> {
    let itinerary = Itinerary::compile(course, walk, u64::LANES, context)?;
    if takes_halves_at_once(walk, course.states(), context.threads()) {
        return Ok(vec![meet(&itinerary, isa, context)?]);
    }
    let planes = Planes::new(&itinerary, isa, context)?;
    let vectors = [planes.unit(itinerary.top())?, Vec::new()];
    itinerary.walk(&mut Pair { vectors, planes, ending: course.strip.ending() }, context)
}

/// Threads that share a short vector mostly wait for each other, and the halves of a meeting walk need not.
/// That takes the scratch memory of a second engine, which long vectors would not repay.
pub(super) fn takes_halves_at_once(walk: Walk, cuts: f64, threads: usize) -> bool {
    const MOST_CUTS: f64 = 4e5;
    walk == Walk::Meeting && threads > 1 && cuts <= MOST_CUTS
}

/// A meeting walk with both halves under way together. Threads that are done with one help with the other.
fn meet(itinerary: &Itinerary, isa: Isa, context: Context) -> Result<BigUint> {
    let (schedule, tick) = (&itinerary.schedule, itinerary.one_row(context));
    let [mut upper, mut lower] = [Planes::new(itinerary, isa, context)?, Planes::new(itinerary, isa, context)?];
    let top = upper.unit(itinerary.top())?;
    let bottom = lower.endings(itinerary.bottom(), itinerary.course.strip.ending())?;
    let to_middle = |planes: &mut Planes, mut vector: Digits, repeats: &[Repeat]| -> Result<Digits> {
        for step in itinerary.each_row(repeats) {
            planes.step(&mut vector, step)?;
            tick.done()?;
        }
        Ok(vector)
    };
    let (above, below) =
        context.join(|| to_middle(&mut upper, top, &schedule.down), || to_middle(&mut lower, bottom, &schedule.up));
    Ok(upper.inner_product(&above?, &below?, itinerary.middle_lines()))
}

impl<'a> Planes<'a> {
    pub fn new(itinerary: &Itinerary, isa: Isa, context: Context<'a>) -> Result<Self> {
        let lines = itinerary.most_lines();
        let context = context.with_threads(useful_threads(lines, context.threads()));
        Ok(Self {
            lines,
            engine: itinerary.engine(isa, context.threads())?,
            ring: Wrapping(itinerary.course.wrapping_table()),
            digit_bits: usable_digit_bits(itinerary)?,
            isa,
            context,
        })
    }

    /// 1 for the empty cut, which comes first if it is there, and 0 for the rest.
    pub fn unit(&self, layout: &Layout) -> Result<Digits> {
        let mut plane = Buffer::zeroed(self.lines)?;
        if let Some(position) = layout.position(&vec![0; layout.diagram.width()]) {
            plane.view_mut::<u64>()[position] = 1;
        }
        Ok(vec![plane])
    }

    /// 1 for each cut with which the board may end.
    fn endings(&self, layout: &Layout, ending: Ending) -> Result<Digits> {
        let mut vector = self.unit(layout)?;
        if ending == Ending::Any {
            // No step reads the padding, and the vector from the top has zeros there.
            vector[0].view_mut::<u64>()[..layout.lines() * u64::LANES].fill(1);
        }
        Ok(vector)
    }

    /// Adds planes of zeros, up to this many in all.
    pub fn pad(&self, vector: &mut Digits, planes: usize) -> Result<()> {
        while vector.len() < planes {
            vector.push(Buffer::zeroed(self.lines)?);
        }
        Ok(())
    }

    pub fn copy(&self, from: &Digits, to: &mut Digits, lines: usize) -> Result<()> {
        to.truncate(from.len());
        self.pad(to, from.len())?;
        from.iter().zip(to).for_each(|(from, to)| to.copy_from(from, lines, self.context));
        Ok(())
    }

    pub fn step(&mut self, vector: &mut Digits, step: &Step) -> Result<()> {
        for plane in vector.iter_mut() {
            self.engine.apply(step, &self.ring, plane, self.context);
        }
        let mut first = 0;
        while first < vector.len() && self.carry(&mut vector[first..], step.lines) {
            first = vector.len() - 1;
            self.pad(vector, first + 2)?;
        }
        Ok(())
    }

    /// Carries upwards, and says whether the top plane is left too large.
    fn carry(&self, planes: &mut [Buffer], lines: usize) -> bool {
        let (isa, bits) = (self.isa, self.digit_bits);
        let chunked = planes.iter_mut().map(|plane| plane.view_mut::<u64>()[..lines * u64::LANES].chunks_mut(CHUNK));
        let mut planes: Vec<_> = chunked.collect();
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
    fn inner_product(&self, left: &[Buffer], right: &[Buffer], lines: usize) -> BigUint {
        let (entries, places) = (lines * u64::LANES, left.len() + right.len());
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

    /// The sum of all entries. Fewer than 2^64 digits fit 128 bits.
    pub fn total(&self, vector: &Digits, lines: usize) -> BigUint {
        let sum = |plane: &Buffer| {
            plane.view::<u64>()[..lines * u64::LANES].iter().map(|&digit| u128::from(digit)).sum::<u128>()
        };
        vector.iter().rev().fold(BigUint::ZERO, |high, plane| (high << self.digit_bits) + sum(plane))
    }

    pub fn entry(&self, vector: &Digits, index: usize) -> BigUint {
        let digits = vector.iter().rev().map(|plane| plane.view::<u64>()[index]);
        digits.fold(BigUint::ZERO, |high, digit| (high << self.digit_bits) + digit)
    }
}

struct Pair<'a> {
    planes: Planes<'a>,
    vectors: [Digits; 2],
    ending: Ending,
}

impl Vectors for Pair<'_> {
    type Value = BigUint;

    fn step(&mut self, vector: Which, step: &Step) -> Result<()> {
        self.planes.step(&mut self.vectors[vector as usize], step)
    }

    fn mark_bottom(&mut self, layout: &Layout) -> Result<()> {
        self.vectors[Which::Second as usize] = self.planes.endings(layout, self.ending)?;
        Ok(())
    }

    fn copy(&mut self, lines: usize) -> Result<()> {
        let [from, to] = &mut self.vectors;
        self.planes.copy(from, to, lines)
    }

    fn swap(&mut self) {
        self.vectors.swap(0, 1);
    }

    fn dot(&self, other: Which, lines: usize) -> BigUint {
        self.planes.inner_product(&self.vectors[Which::First as usize], &self.vectors[other as usize], lines)
    }

    /// One plane at a time, which saves the memory of a second vector.
    fn dot_across(&mut self, step: &Step) -> Result<BigUint> {
        let Self { planes, vectors: [vector, image], .. } = self;
        image.truncate(1);
        planes.pad(image, 1)?;
        let mut total = BigUint::ZERO;
        for plane in vector.iter().rev() {
            image[0].copy_from(plane, step.lines, planes.context);
            planes.engine.apply(step, &planes.ring, &mut image[0], planes.context);
            total = (total << planes.digit_bits) + planes.inner_product(vector, image, step.lines);
        }
        Ok(total)
    }
}
