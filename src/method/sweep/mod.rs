//! `sweep`: the transfer matrix applied row by row in factored form, never stored.
//!
//! `row` compiles the model's automaton into programs, `engine` runs them on a vector, and `course`
//! says which rows to take. Entries are `planes` of limbs, those for each of a few `degrees`, or
//! single words in `lanes`. This file picks between those, and puts the answer together.

mod cost;
mod course;
mod degrees;
mod engine;
mod iteration;
mod lanes;
mod layout;
mod planes;
mod row;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use course::{Course, Heights};
pub(crate) use iteration::{PowerIteration, Ratio};
pub(crate) use lanes::{Cell, Lanes};

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Cost, Job, Offer, Resources, Unfit};
use crate::arith::crt::Crt;
use crate::arith::{fitting, primes};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::kernel::{Isa, Leading};
use crate::model::{Grade, Strip, Tally, Task, size};

pub(super) fn offer(task: &Task, resources: Resources) -> Offer {
    let height = task.height.length.to_u64().ok_or(Unfit::OutOfReach)?;
    Ok(Box::new(Sweep::new(task, Heights::only(height), resources)?))
}

pub(crate) struct Sweep {
    /// At the last height.
    task: Task,
    /// No count at any of the heights reaches 2^this.
    bits: f64,
    course: Course,
    numbers: Numbers,
    isa: Isa,
    cost: Cost,
}

enum Numbers {
    Planes,
    /// Planes for each number of pieces, up to the last of these.
    Degrees(RangeInclusive<usize>),
    /// Modulo the task's own modulus.
    Residues(Lanes, u64),
    /// Modulo enough primes for the exact answer.
    Primes(Lanes),
}

impl Sweep {
    /// One pass for all the heights, in place of the task's own.
    pub fn new(task: &Task, heights: Heights, resources: Resources) -> Result<Self, Unfit> {
        if heights.first.saturating_add(heights.step.saturating_mul(heights.count)) > Course::MAX_HEIGHT {
            return Err(Unfit::OutOfReach);
        }
        let task = task.with_height(heights.last().into());
        let course = Course::new(&task, task.grade != Grade::Total, heights).ok_or(Unfit::OutOfReach)?;
        let points =
            if matches!(task.grade, Grade::Coefficients { .. }) { size(&task.most_pieces()) + 1.0 } else { 1.0 };
        // Past the widest strip the bound grows from each height to the next of the same parity.
        let early = (0..heights.count - 1).take(Strip::MAX_WIDTH + 2).chain(heights.count.checked_sub(2));
        let bound = |index: u64| task.with_height(heights.nth(index).into()).exact_bits();
        let bits = early.map(bound).fold(task.exact_bits(), f64::max);
        let answers = heights.count as f64 * task.answer_length();
        let with_lanes = |cell: Cell, moduli: f64| {
            let lanes = Lanes::choose(&course, cell, moduli * points, resources);
            let fitting = heights.count as f64 * moduli * points * (points * 8e-10 + 1e-7);
            let combining = answers * Crt::seconds(moduli * 31.0, 1) / 3.0 + moduli * 4e-6;
            let seconds = (fitting + combining) / resources.threads as f64;
            (lanes, lanes.cost + Cost { seconds, bytes: answers * moduli * 24.0 + moduli * 400.0 })
        };

        let mut options = Vec::new();
        if let Some((cell, modulus)) = Self::direct_cell(&task, points) {
            let (lanes, cost) = with_lanes(cell, 1.0);
            options.push((Numbers::Residues(lanes, modulus), cost));
        }
        let cells: &[Cell] = match task.grade {
            Grade::Leading if size(&task.most_pieces()) >= Leading::DEGREE_LIMIT as f64 => &[],
            Grade::Leading => &[Cell::LeadingTerm],
            _ => &[Cell::Residue32, Cell::Residue16],
        };
        for &cell in cells {
            // The primes are above half their limit, and are worth at least that many bits in all.
            let least_prime = f64::from(cell.modulus_bits() - 1).exp2();
            if bits.max(points) < least_prime {
                let (lanes, cost) = with_lanes(cell, (bits / (f64::from(cell.modulus_bits()) - 0.1)).ceil());
                options.push((Numbers::Primes(lanes), cost));
            }
        }
        let kept = |counts: f64| Cost { seconds: 0.0, bytes: heights.count as f64 * counts * (bits / 4.0 + 64.0) };
        if let Grade::Coefficients { low, high } = task.grade {
            let cost = degrees::cost(&task, &course, high, resources).map(|cost| cost + kept(high as f64 + 1.0));
            options.extend(cost.map(|cost| (Numbers::Degrees(low as usize..=high as usize), cost)));
        }
        if task.grade == Grade::Total && !course.cyclic {
            let cost = planes::cost(&course, task.entry_bits(course.steps().div_ceil(2)), resources);
            options.extend(cost.map(|cost| (Numbers::Planes, cost + kept(1.0))));
        }
        let (numbers, cost) = resources.best(options, |option| option.1).ok_or(Unfit::OutOfReach)?;
        Ok(Self { task, bits, course, numbers, isa: resources.isa, cost })
    }

    /// The cell in which the task's modulus can be used as it is.
    fn direct_cell(task: &Task, points: f64) -> Option<(Cell, u64)> {
        let modulus = task.modulus.as_ref()?.to_u64().filter(|&modulus| modulus > 1)?;
        let cell = Cell::holding(modulus)?;
        match task.grade {
            Grade::Total => Some(cell),
            Grade::Coefficients { .. } => (points <= modulus as f64 && primes::is_prime(modulus)).then_some(cell),
            Grade::Leading => (cell == Cell::Residue32 && size(&task.most_pieces()) < Leading::DEGREE_LIMIT as f64)
                .then_some(Cell::LeadingTerm),
        }
        .map(|cell| (cell, modulus))
    }

    /// The answer for each height.
    pub fn tallies(&self, context: Context) -> Result<Vec<Tally>> {
        let exact_or_reduced = match &self.numbers {
            Numbers::Planes => planes::counts(&self.course, self.isa, context)?.into_iter().map(Tally::total).collect(),
            Numbers::Degrees(wanted) => {
                let by_height = degrees::counts(&self.course, *wanted.end(), self.isa, context)?.into_iter();
                by_height
                    .map(|mut counts| Tally::starting_at(*wanted.start(), counts.split_off(*wanted.start())))
                    .collect()
            }
            Numbers::Residues(lanes, modulus) => self.in_lanes(lanes, &[*modulus], context)?,
            Numbers::Primes(lanes) => {
                let primes = match lanes.cell.modulus_bits() {
                    31 => primes::for_lanes(self.bits),
                    narrower => primes::take_bits(primes::descending(narrower, 1), self.bits),
                };
                let primes = primes.ok_or_else(Error::out_of_primes)?;
                self.in_lanes(lanes, &primes, context)?
            }
        };
        Ok(exact_or_reduced.into_iter().map(|tally: Tally| tally.reduced(self.task.modulus.as_ref())).collect())
    }

    fn in_lanes(&self, lanes: &Lanes, moduli: &[u64], context: Context) -> Result<Vec<Tally>> {
        let weights = match self.task.grade {
            Grade::Coefficients { .. } => 0..self.task.most_pieces().to_u64().unwrap_or(0) + 1,
            Grade::Total | Grade::Leading => 1..2,
        };
        let table = lanes.run(&self.course, moduli, weights, context)?;
        let crt = Crt::new(moduli, context);
        let tally = |height: usize| {
            let value = |modulus: usize| table[modulus][0][height];
            match self.task.grade {
                Grade::Total => Tally::total(crt.combine(value, context)),
                Grade::Leading => {
                    // The empty board is always a placement, so the polynomial is not zero.
                    let term = |modulus| Leading::unpack(value(modulus)).unwrap_or_default();
                    Tally::starting_at(term(0).0, vec![crt.combine(|modulus| term(modulus).1, context)])
                }
                Grade::Coefficients { low, high } => {
                    let values = |modulus: usize| table[modulus].iter().map(|by_height| by_height[height]).collect();
                    Tally::starting_at(low, coefficients(moduli, &crt, values, low..=high, self.isa, context))
                }
            }
        };
        Ok(context.map(self.course.heights.count as usize, tally))
    }
}

/// Coefficients of a polynomial, from its `values` at 0, 1, 2, … modulo each of the primes.
pub(crate) fn coefficients(
    primes: &[u64],
    crt: &Crt,
    values: impl Fn(usize) -> Vec<u64> + Sync,
    degrees: RangeInclusive<u64>,
    isa: Isa,
    context: Context,
) -> Vec<BigUint> {
    let (low, length) = (*degrees.start() as usize, *degrees.end() as usize + 1);
    let residues = context.map(primes.len(), |index| fitting::interpolate(isa, primes[index], &values(index), length));
    context.map(length - low, |offset| crt.combine(|index| residues[index][low + offset], context))
}

impl Job for Sweep {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        let numbers = match self.numbers {
            Numbers::Planes => "exactly, with one array for each digit in a large base".into(),
            Numbers::Degrees(_) => {
                return "carry exact counts from row to row, one for each possible row and number of pieces so far"
                    .into();
            }
            Numbers::Residues(..) => "modulo the modulus".into(),
            Numbers::Primes(lanes) => format!(
                "modulo several {}-bit primes, whose remainders give the exact count",
                lanes.cell.modulus_bits()
            ),
        };
        format!("carry one count for each possible row from row to row, up to the middle of the board, {numbers}")
    }

    fn states(&self) -> Option<f64> {
        Some(self.course.strip.mask_count())
    }

    fn passes_through_exact(&self) -> bool {
        !matches!(self.numbers, Numbers::Residues(..))
    }

    fn run(&self, context: Context) -> Result<Tally> {
        Ok(self.tallies(context)?.swap_remove(0))
    }
}
