//! `power`: store the transfer matrix, and raise it to the height by squaring.

use nalgebra::DMatrix;
use num_bigint::BigUint;

use super::{Cost, Job, Offer, Resources, Unfit};
use crate::arith::poly::{self, Truncated};
use crate::arith::{Scalars, Semiring, Words, multiply_add_seconds, with_scalars};
use crate::context::Context;
use crate::error::Result;
use crate::model::{self, Grade, Strip, Tally, Task, size};
use crate::transfer::{self, Basis, LeadingTerms};

pub(super) fn offer(task: &Task, resources: Resources) -> Offer {
    let strip = task.strip().ok_or(Unfit::OutOfReach)?;
    Ok(Box::new(Power { task: task.clone(), strip, threads: resources.threads }))
}

struct Power {
    task: Task,
    strip: Strip,
    threads: usize,
}

impl Power {
    /// Holes break the symmetry, and a trace runs over every symmetry sector.
    fn folds(&self) -> bool {
        self.task.holes.is_empty() && !self.task.height.wrapped
    }

    fn size(&self) -> f64 {
        if self.folds() { self.strip.reached_orbit_estimate() } else { self.strip.mask_count() }
    }

    /// The weight of the closed walks: from the empty mask, or from every mask if the height wraps.
    fn closed_walks<R: Semiring>(
        &self,
        ring: &R,
        entry: impl Fn(&[u64]) -> R::Elem,
        context: Context,
    ) -> Result<R::Elem> {
        let basis = if self.folds() { Basis::folded(self.strip) } else { Basis::unfolded(self.strip) };
        let (cyclic, size) = (self.task.height.wrapped, basis.masks.len());
        let starts = if cyclic { size } else { 1 };
        let mut walks = DMatrix::from_fn(starts, size, |row, column| ring.number((row == column).into()));

        let plain = basis.matrix(0, &entry);
        let holes = self.task.hole_masks();
        let stretch = context.one_of(holes.len() + 1);
        let mut rows_taken = BigUint::ZERO;
        for (row, mask) in holes {
            walks = transfer::times_power(ring, walks, plain.clone(), &(&row - rows_taken - 1u32), stretch)?;
            walks = transfer::product(ring, &walks, &basis.matrix(mask, &entry), context.share(0.0))?;
            rows_taken = row;
        }
        let steps = &self.task.height.length + u32::from(self.strip.puzzle.rules().mask_is_row && !cyclic);
        walks = transfer::times_power(ring, walks, plain, &(steps - rows_taken), stretch)?;
        Ok((0..starts).fold(ring.number(0), |sum, index| ring.add(&sum, &walks[(index, index)])))
    }

    fn tally<R: Scalars>(&self, scalars: &R, context: Context) -> Result<Tally> {
        match self.task.grade {
            Grade::Total => {
                let at_one = |entry: &[u64]| scalars.number(entry.iter().sum());
                Ok(Tally::total(scalars.count(&self.closed_walks(scalars, at_one, context)?)))
            }
            Grade::Coefficients { low, high } => {
                let length = high as usize + 1;
                let cut = |entry: &[u64]| entry.iter().take(length).map(|&c| scalars.number(c)).collect();
                let mut series = self.closed_walks(&Truncated { scalars, length }, cut, context)?;
                series.resize(length, scalars.number(0));
                Ok(Tally::starting_at(low, series[low as usize..].iter().map(|c| scalars.count(c)).collect()))
            }
            Grade::Leading => {
                let leading =
                    |entry: &[u64]| Some(((entry.len().checked_sub(1)?).into(), scalars.number(*entry.last()?)));
                let term = self.closed_walks(&LeadingTerms(scalars), leading, context)?;
                let (degree, count) = term.expect("the empty board is a placement");
                Ok(Tally::starting_at(degree, vec![scalars.count(&count)]))
            }
        }
    }

    /// How many squarings the stretches between rows with holes take in all, if each leaves this
    /// many bits of its length to plain products.
    fn all_squarings(&self, spared_bits: f64) -> f64 {
        let ends = self.task.hole_masks().into_keys().chain([self.task.height.length.clone()]);
        let lengths = ends.scan(BigUint::ZERO, |start, end| Some(&end - std::mem::replace(start, end.clone())));
        lengths.map(|length| (length.bits() as f64 - spared_bits).max(0.0)).sum()
    }

    /// The time to multiply two entries that each span this many rows, and the memory of one.
    fn entry_cost(&self, rows: f64) -> Cost {
        let (task, modulus) = (&self.task, self.task.modulus.as_ref());
        let share = (rows / task.height.size()).min(1.0);
        let bits = match task.grade {
            Grade::Total => task.exact_bits() * share,
            _ => task.exact_bits().min(rows * 1.2 * self.strip.width as f64),
        };
        let held = modulus.map_or(bits, |modulus| modulus.bits() as f64);
        let bytes = if modulus.and_then(Words::holding).is_some() { 8.0 } else { 64.0 + held / 7.0 };
        match task.grade {
            Grade::Total => Cost { seconds: multiply_add_seconds(modulus, bits), bytes },
            Grade::Leading => Cost { seconds: multiply_add_seconds(modulus, bits) + 1.8e-8, bytes: bytes + 96.0 },
            Grade::Coefficients { high, .. } => {
                let length = (high as f64).min((size(&task.most_pieces()) * share).ceil()) + 1.0;
                let seconds = poly::product_seconds(modulus, length, bits) * 0.6 + 8e-8;
                Cost { seconds, bytes: 48.0 + length * bytes }
            }
        }
    }
}

impl Job for Power {
    fn cost(&self) -> Cost {
        let (size, task) = (self.size(), &self.task);
        let starts = if task.height.wrapped { size } else { 1.0 };
        let stretches = (task.holes.len() as f64).min(task.height.size()) + 1.0;
        let grows = task.modulus.is_none();
        let cutoff = transfer::squaring_cutoff(size, starts, grows);
        let spared_bits = cutoff.log2().floor() + 1.0;
        let squarings = (task.height.length.bits() as f64 - spared_bits).max(0.0);
        let rest = model::size(&(&task.height.length >> squarings as u64)).clamp(1.0, 2.0 * cutoff);

        // Entries double in length with each squaring, so a few lengths stand for all.
        let last = self.entry_cost(squarings.exp2());
        let [before, early] = [1.0, 4.0].map(|back| self.entry_cost((squarings - back).max(0.0).exp2()).seconds);
        let late = squarings.min(2.0);
        let early = match (grows, task.grade) {
            (true, Grade::Total) => early.min(1e-7),
            (true, _) => early / 2.0,
            (false, _) => early,
        };
        // An exact total's entries are as long as their stretch, so several cost no more than one.
        let most_repeats = if grows && task.grade == Grade::Total { 1.0 } else { stretches };
        let repeats = (self.all_squarings(spared_bits) / squarings.max(1.0)).min(most_repeats);
        let squaring = size * size * (size + starts / 2.0 + 4.0) * (late * before + (squarings - late) * early);
        let lopsided = if grows { 1.0 + rest / 4.0 } else { 1.0 };
        let applying = starts
            * size
            * size
            * (rest * most_repeats).min(task.height.size() + 1.0)
            * (last.seconds * lopsided + 1e-9);
        let building = size * (size * 1e-8 + self.strip.width as f64 * 4e-7 * (1.0 + size / 200.0));
        let whole = self.entry_cost(task.height.size() + 1.0).bytes;
        Cost {
            seconds: stretches * building + (repeats * squaring + applying) / self.threads as f64 + squarings * 2e-6,
            bytes: 5.0 * size * size * last.bytes + (4.0 * starts * size + 24.0 * self.threads as f64) * whole,
        }
    }

    fn describe(&self) -> String {
        "write down the matrix that says which row may follow which, and raise it to the height by repeated squaring"
            .into()
    }

    fn states(&self) -> Option<f64> {
        Some(self.strip.mask_count())
    }

    fn passes_through_exact(&self) -> bool {
        false
    }

    fn run(&self, context: Context) -> Result<Tally> {
        with_scalars!(self.task.modulus.as_ref(), |scalars| self.tally(scalars, context))
    }
}
