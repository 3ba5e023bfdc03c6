//! `power`: store the transfer matrix, and raise it to the height by squaring.

use nalgebra::DMatrix;
use num_bigint::BigUint;

use super::{Cost, Job, Offer, Resources, Unfit};
use crate::arith::poly::{self, Truncated};
use crate::arith::{Scalars, Semiring, Words, multiply_add_seconds, with_scalars};
use crate::context::Context;
use crate::error::Result;
use crate::kernel::Isa;
use crate::model::{self, Grade, Puzzle, Strip, Tally, Task, size};
use crate::transfer::{self, Basis, Fold, LeadingTerms};

pub(super) fn offer(task: &Task, resources: Resources) -> Offer {
    let strip = task.strip().ok_or(Unfit::OutOfReach)?;
    Ok(Box::new(Power { task: task.clone(), strip, threads: resources.threads, isa: resources.isa }))
}

struct Power {
    task: Task,
    strip: Strip,
    threads: usize,
    isa: Isa,
}

/// Rows without holes, and the row with holes that ends them unless they are the last.
struct Stretch {
    rows_before: f64,
    rows: BigUint,
    holes: Option<u64>,
    /// The sum of the colours of the holes above it.
    colours: i64,
}

impl Power {
    fn stretches(&self) -> Vec<Stretch> {
        let cyclic = self.task.height.wrapped;
        let steps = &self.task.height.length + u32::from(self.strip.puzzle.rules().mask_is_row && !cyclic);
        let ends = self.task.hole_masks().into_iter().map(|(row, holes)| (row, Some(holes)));
        let (mut taken, mut colours) = (BigUint::ZERO, 0);
        let stretch = |(end, holes): (BigUint, Option<u64>)| {
            let stretch = Stretch { rows_before: size(&taken), rows: &end - &taken - 1u32, holes, colours };
            let [odd, even] = [0, 1].map(|shift| (holes.unwrap_or(0) >> shift & (u64::MAX / 3)).count_ones());
            colours += (i64::from(odd) - i64::from(even)) * if end.bit(0) { 1 } else { -1 };
            taken = end;
            stretch
        };
        ends.chain([(steps + 1u32, None)]).map(stretch).collect()
    }

    /// A trace runs over every symmetry sector, and holes on both sides break the symmetry.
    fn fold(&self, stretch: &Stretch) -> Fold {
        match stretch {
            _ if self.task.height.wrapped => Fold::None,
            Stretch { holes: None, .. } => Fold::Summed,
            Stretch { rows_before: 0.0, .. } => Fold::Alike,
            _ => Fold::None,
        }
    }

    /// About the size of a stretch's matrix, and no less.
    fn size(&self, stretch: &Stretch) -> f64 {
        match self.fold(stretch) {
            Fold::None if self.task.height.wrapped => self.strip.mask_count(),
            Fold::None => self.strip.reached_mask_bound(stretch.colours),
            Fold::Alike | Fold::Summed => self.strip.reached_orbit_estimate(),
        }
    }

    /// The weight of the closed walks: from the empty mask, or from every mask if the height wraps.
    fn closed_walks<R: Semiring>(
        &self,
        ring: &R,
        entry: impl Fn(&[u64]) -> R::Elem,
        context: Context,
    ) -> Result<R::Elem> {
        let stretches = self.stretches();
        let seconds: Vec<_> = stretches.iter().map(|stretch| self.stretch_cost(stretch).seconds).collect();
        let all_seconds: f64 = seconds.iter().sum();
        let mut basis = match self.fold(&stretches[0]) {
            Fold::None => Basis::unfolded(self.strip),
            fold => Basis::around_empty(self.strip, fold),
        };
        let starts = if self.task.height.wrapped { basis.masks.len() } else { 1 };
        let mut walks = DMatrix::from_fn(starts, basis.masks.len(), |row, column| ring.number((row == column).into()));
        for (index, stretch) in stretches.iter().enumerate() {
            let share = context.share(seconds[index] / all_seconds);
            walks = transfer::times_power(ring, walks, basis.matrix(0, &basis, &entry), &stretch.rows, share)?;
            let Some(holes) = stretch.holes else { break };
            let next = match self.fold(&stretches[index + 1]) {
                Fold::None if self.task.height.wrapped => Basis::unfolded(self.strip),
                Fold::None => {
                    let occupied = basis.masks.iter().zip(&walks).filter(|(_, weight)| **weight != ring.number(0));
                    basis.beyond(occupied.map(|(&mask, _)| mask), holes)
                }
                fold => Basis::around_empty(self.strip, fold),
            };
            walks = transfer::product(ring, &walks, &basis.matrix(holes, &next, &entry), context.share(0.0))?;
            basis = next;
        }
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

    /// The part of the height that this many rows are.
    fn share(&self, rows: f64) -> f64 {
        (rows / self.task.height.size()).min(1.0)
    }

    /// The length of the exact numbers in an entry that spans this many rows.
    fn number_bits(&self, rows: f64) -> f64 {
        match self.task.grade {
            Grade::Total => self.task.exact_bits() * self.share(rows),
            _ => self.task.exact_bits().min(rows * 1.2 * self.strip.width as f64),
        }
    }

    /// The time to multiply two entries that each span this many rows, and the memory of one.
    fn entry_cost(&self, rows: f64) -> Cost {
        let (task, modulus) = (&self.task, self.task.modulus.as_ref());
        let (share, bits) = (self.share(rows), self.number_bits(rows));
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

    /// How many masks the walks start from.
    fn starts(&self, size: f64) -> f64 {
        if self.task.height.wrapped { size } else { 1.0 }
    }

    /// The time of a stretch, and the memory of its matrices.
    fn stretch_cost(&self, stretch: &Stretch) -> Cost {
        let (size, task) = (self.size(stretch), &self.task);
        let (starts, grows) = (self.starts(size), task.modulus.is_none());
        let cutoff = transfer::squaring_cutoff(size, starts, grows);
        let squarings = (stretch.rows.bits() as f64 - cutoff.log2().floor() - 1.0).max(0.0);
        let rest = model::size(&(&stretch.rows >> squarings as u64)).clamp(1.0, 2.0 * cutoff);

        // Entries double in length with each squaring, so a few lengths stand for all.
        let span = squarings.exp2();
        let last = self.entry_cost(if grows { span } else { span.max(stretch.rows_before) });
        let earlier = |back: f64| self.entry_cost((squarings - back).max(0.0).exp2()).seconds;
        let [before, early] = if squarings > 0.0 { [1.0, 4.0].map(earlier) } else { [0.0; 2] };
        let late = squarings.min(2.0);
        let early = match (grows, task.grade) {
            (true, Grade::Total) => early.min(1e-7),
            (true, _) => early / 2.0,
            (false, _) => early,
        };
        let words = task.modulus.as_ref().and_then(Words::holding).filter(|_| task.grade == Grade::Total);
        let is_vectorized = words.is_some_and(|words| words.vectorizes_dot(size as usize));
        let terms = if is_vectorized { 16.0 + size * 0.15 * self.isa.slowdown() } else { size };
        let squaring = size * size * (terms + starts / 2.0 + 4.0) * (late * before + (squarings - late) * early);
        // The walks so far are longer numbers than the matrix's entries, though with a fixed k not by much.
        let times_longer = self.number_bits(stretch.rows_before) / self.number_bits(span).max(1.0);
        let lopsided = if grows { 1.0 + rest / 4.0 + times_longer / 2.0 } else { 1.0 };
        let applying = starts * size * size * rest * (last.seconds * lopsided + 1e-9);
        let alike = if self.fold(stretch) == Fold::Alike { self.strip.symmetries() as f64 } else { 1.0 };
        let building = size * (size * 1e-8 + alike * self.strip.width as f64 * 4e-7 * (1.0 + size / 200.0));
        // Rows that alternate between two sets of masks leave zeros, which cost a big number nothing.
        let is_off_balance = self.strip.width % 2 == 1 || self.fold(stretch) == Fold::None && stretch.colours != 0;
        let has_zeros = self.strip.puzzle == Puzzle::Tilings && is_off_balance && words.is_none();
        let multiplying = (squaring + applying) * if has_zeros { 0.3 } else { 1.0 } * if grows { 0.75 } else { 1.0 };
        Cost {
            seconds: building + multiplying / self.threads as f64 + squarings * 2e-6,
            bytes: 5.0 * size * size * last.bytes,
        }
    }
}

impl Job for Power {
    fn cost(&self) -> Cost {
        let stretches = self.stretches();
        let matrices = stretches.iter().map(|stretch| self.stretch_cost(stretch)).fold(Cost::default(), Cost::then);
        let size = stretches.iter().map(|stretch| self.size(stretch)).fold(0.0, f64::max);
        let entries = 4.0 * self.starts(size) * size + 24.0 * self.threads as f64;
        matrices + Cost { seconds: 0.0, bytes: entries * self.entry_cost(self.task.height.size() + 1.0).bytes }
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::problem::{Boundary, Problem};

    #[test]
    fn the_folded_size_is_known_beforehand() {
        for puzzle in [Puzzle::Kings, Puzzle::Tilings, Puzzle::Matchings] {
            for (width, wrapped) in (2..=11).flat_map(|width| [(width, false), (width, true)]) {
                let strip = Strip { puzzle, width, wrapped };
                let size = Basis::around_empty(strip, Fold::Summed).masks.len() as f64;
                assert!(size <= strip.reached_orbit_estimate(), "{strip:?}: {size}");
            }
        }
    }

    #[test]
    fn the_size_between_holes_is_known_beforehand() {
        let (mut random, mut exact) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..200 {
            let (width, boundary) = (random.u64(2..=8), [Boundary::Open, Boundary::Cylinder][round % 2]);
            let plain = Problem::dominoes(width, 100).boundary(boundary);
            let task = Task::new(&(0..4).fold(plain, |board, _| board.hole(random.u64(1..=width), random.u64(1..=6))));
            let power = Power { strip: task.strip().unwrap(), task, threads: 1, isa: Isa::best() };
            let (strip, mut occupied) = (power.strip, BTreeSet::from([0]));
            let after = |masks: BTreeSet<u64>, holes| -> BTreeSet<_> {
                masks.into_iter().flat_map(|mask| strip.transitions(mask, holes)).map(|(next, _)| next).collect()
            };
            for pair in power.stretches().windows(2).filter(|pair| pair[1].holes.is_some()) {
                let holes = pair[0].holes.unwrap();
                occupied = (0..size(&pair[0].rows) as u32).fold(occupied, |masks, _| after(masks, 0));
                let found = Basis::unfolded(strip).beyond(occupied.iter().copied(), holes).masks.len() as f64;
                assert!(found <= power.size(&pair[1]), "{:?}", power.task);
                exact += usize::from(found == power.size(&pair[1]));
                occupied = after(occupied, holes);
            }
        }
        assert!(exact > 100);
    }
}
