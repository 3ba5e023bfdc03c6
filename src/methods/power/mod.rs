//! `power`: store the transfer matrix, and raise it to the height by squaring.
//!
//! With S states, a run of H rows takes about S³·log H products of entries, and memory for three matrices of S²
//! entries.

mod cost;
pub(crate) mod enclosing;
mod leading;
mod matrix;
mod row_weights;
mod single;
mod squaring;

pub(crate) use matrix::{Fold, StateBasis};
pub(crate) use row_weights::RowWeights;

use std::sync::Arc;

use nalgebra::DMatrix;

use super::forecast::plan_within;
use super::{Job, Offer};
use crate::arith::{Scalars, Semiring, Truncated, with_scalars};
use crate::model::states::{BoardRow, ReachableStates, Strip, with_sets};
use crate::model::{BoardSeries, CoefficientWindow, Ending, Instance, Segment, Selection};
use crate::problem::{Engine, Engines, Result};
use crate::runtime::{Budget, Context, Cost, Meter, Resources, TooLarge, Work};
use leading::LeadingTerms;
use squaring::{product, times_power, times_sum_of_powers};

pub(super) fn offer(instance: &Instance, resources: Resources, meter: &Meter) -> Offer {
    if let Some(power) =
        instance.model.facts.plain_power(instance).filter(|_| resources.engines.contains(Engine::NumberPower))
    {
        return Ok(Box::new(single::Single { instance: instance.clone(), power }));
    }
    matrix_offer(instance, None, resources, meter)
}

/// The offer of the stored matrix, for the instance's own board or else for the sum of the totals of the `summed`
/// boards.
pub(super) fn matrix_offer(
    instance: &Instance,
    summed: Option<&BoardSeries>,
    resources: Resources,
    meter: &Meter,
) -> Offer {
    resources.require(Engine::MatrixPower)?;
    let least = |states| cost::least(instance, states, resources);
    Ok(Box::new(plan_within(instance, resources, meter, least, |instance, budget| {
        Power::new(instance, summed, resources, budget)
    })?))
}

struct Power {
    instance: Instance,
    strip: Strip,
    segments: Vec<Segment<BoardRow>>,
    /// Whether the first segment has no holes, and whether the last has none.
    plain_ends: [bool; 2],
    reachable: Arc<ReachableStates>,
    /// The boards whose totals are summed, in place of the instance's own count.
    summed: Option<BoardSeries>,
    /// The work of each segment, by which progress is shared out.
    work: Vec<Work>,
    cost: Cost,
}

impl Power {
    fn new(
        instance: &Instance,
        summed: Option<&BoardSeries>,
        resources: Resources,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let strip = Strip::of(instance)?;
        let segments = summed.map_or_else(|| instance.segments(), |boards| boards.segments.clone());
        let outlines: Vec<_> = segments.iter().map(Segment::outline).collect();
        let reachable = ReachableStates::new(&strip, &outlines, instance.height.wrapped, budget)?;
        let mut power = Self {
            instance: instance.clone(),
            strip,
            plain_ends: [segments.first(), segments.last()].map(|end| end.is_some_and(Segment::is_plain)),
            segments: with_sets(&segments, &reachable.boundaries),
            reachable,
            summed: summed.cloned(),
            work: Vec::new(),
            cost: Cost::default(),
        };
        (power.work, power.cost) = cost::of(&power, resources);
        Ok(power)
    }

    /// How the states above this segment, or below the last, are folded. They are not folded on a torus, whose trace
    /// needs every state, nor between two rows with holes, which break the symmetry.
    fn fold(&self, segment: usize) -> Fold {
        let [starts_plain, ends_plain] = self.plain_ends;
        if self.instance.height.wrapped {
            Fold::None
        } else if segment + 1 >= self.segments.len() && ends_plain {
            Fold::Summed
        } else if segment <= 1 && starts_plain {
            Fold::Alike
        } else {
            Fold::None
        }
    }

    /// The number of the set of states above this segment, or below the last.
    fn set_above(&self, segment: usize) -> usize {
        let below_the_last = self.reachable.boundaries[self.reachable.boundaries.len() - 1];
        self.segments.get(segment).map_or(below_the_last, |segment| segment.block[0].above)
    }

    fn basis(&self, segment: usize) -> StateBasis {
        StateBasis::new(&self.strip, &self.reachable.sets[self.set_above(segment)], self.fold(segment))
    }

    /// The weight of the walks from the top to the bottom, or from each state back to itself if the height wraps.
    /// `entry` takes each polynomial of the graded matrix into the ring.
    fn walks<S: Scalars, R: Semiring>(
        &self,
        weights: &RowWeights<S>,
        ring: &R,
        entry: impl Fn(Vec<S::Elem>) -> R::Elem,
        context: Context,
    ) -> Result<R::Elem> {
        let all_work: Work = self.work.iter().copied().sum();
        let mut basis = self.basis(0);
        let starts = if self.instance.height.wrapped {
            Vec::from_iter(0..basis.len())
        } else {
            Vec::from_iter(basis.empty_state())
        };
        let mut walks =
            DMatrix::from_fn(starts.len(), basis.len(), |row, column| ring.number((starts[row] == column).into()));
        for (index, segment) in self.segments.iter().enumerate() {
            let share = context.share(self.work[index] / all_work);
            // The matrix of the segment's block is the product of those of its rows.
            let mut block = None;
            for (number, row) in (1..).zip(&segment.block) {
                let next = match number == segment.block.len() {
                    true => self.basis(index + 1),
                    false => StateBasis::new(&self.strip, &self.reachable.sets[row.below], Fold::None),
                };
                let matrix = basis.matrix(&row.holes, &next, weights, &entry);
                block = Some(match block {
                    Some(above) => product(ring, &above, &matrix, share.untracked())?,
                    None => matrix,
                });
                basis = next;
            }
            let block = block.expect("a block has a row");
            walks = match self.summed.as_ref().filter(|boards| boards.run == index) {
                Some(boards) => {
                    let filler = entry(vec![weights.ring.embed(&boards.scale_per_board(&self.instance))]);
                    times_sum_of_powers(ring, walks, block, &boards.times, &filler, share)?
                }
                None => times_power(ring, walks, block, &segment.times, share)?,
            };
        }
        let is_finished = |row: usize, column: usize| match self.strip.ending() {
            _ if self.instance.height.wrapped => starts[row] == column,
            Ending::Empty => Some(column) == basis.empty_state(),
            Ending::Any => true,
        };
        let entries = (0..walks.nrows()).flat_map(|row| (0..walks.ncols()).map(move |column| (row, column)));
        Ok(entries
            .filter(|&(row, column)| is_finished(row, column))
            .fold(ring.number(0), |sum, at| ring.add(&sum, &walks[at])))
    }

    fn window<R: Scalars>(&self, scalars: &R, context: Context) -> Result<CoefficientWindow> {
        let weights = &RowWeights::new(scalars, &self.strip, self.instance.weights.as_deref());
        match self.instance.selection {
            Selection::Total => {
                let at_one =
                    |entry: Vec<R::Elem>| entry.iter().fold(scalars.number(0), |sum, term| scalars.add(&sum, term));
                let total = self.walks(weights, scalars, at_one, context)?;
                Ok(CoefficientWindow::total(scalars.lift(&scalars.mul(&total, &weights.extra_factor()))))
            }
            Selection::Coefficients { low, high } => {
                let length = high as usize + 1;
                let truncated = |entry: Vec<R::Elem>| entry.into_iter().take(length).collect();
                let mut series = self.walks(weights, &Truncated { scalars, length }, truncated, context)?;
                series.resize(length, scalars.number(0));
                let scaled = |count: &R::Elem| scalars.lift(&scalars.mul(count, &weights.extra_factor()));
                Ok(CoefficientWindow::starting_at(low, series[low as usize..].iter().map(scaled).collect()))
            }
            // Weights are whole numbers here, so the extra factor is 1.
            Selection::Leading { terms } => {
                let ring = LeadingTerms { scalars, terms: usize::try_from(terms).unwrap_or(usize::MAX) };
                let leading_part = self.walks(weights, &ring, |entry| ring.leading_part(entry), context)?;
                // Only a board with no full tiling has no coefficient.
                let mut counts: Vec<_> = leading_part.coefficients.iter().rev().map(|c| scalars.lift(c)).collect();
                counts.resize(counts.len().max(1), 0.into());
                Ok(CoefficientWindow::starting_at(leading_part.degree + 1u32 - counts.len(), counts))
            }
        }
    }
}

impl Job for Power {
    fn cost(&self) -> Cost {
        self.cost
    }

    fn describe(&self) -> String {
        "write down the matrix that says which row may follow which, and raise it to the height by repeated squaring"
            .into()
    }

    fn states(&self) -> Option<f64> {
        Some(self.reachable.most_states())
    }

    fn engines(&self) -> Engines {
        Engine::MatrixPower.into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        with_scalars!(self.instance.modulus.as_ref(), |scalars| self.window(scalars, context))
    }
}
