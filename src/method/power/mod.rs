//! `power`: store the transfer matrix, and raise it to the height by squaring.

mod cost;
mod single;

use std::sync::Arc;

use nalgebra::DMatrix;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::forecast::plan_within;
use super::{Cost, Job, Offer, Resources};
use crate::arith::poly::Truncated;
use crate::arith::{Scalars, Semiring, with_scalars};
use crate::context::Context;
use crate::error::Result;
use crate::model::{Ending, Grade, Holes, Tally, Task};
use crate::states::{Budget, Leg, Route, Strip, TooLarge};
use crate::transfer::{self, Basis, Fold, LeadingTerms, RowWeights};

pub(super) fn offer(task: &Task, resources: Resources) -> Offer {
    if let Some(power) = task.puzzle.facts.plain_power(task) {
        return Ok(Box::new(single::Single { task: task.clone(), power }));
    }
    let least = |cuts| cost::least(task, cuts, resources);
    Ok(Box::new(plan_within(task, resources, least, |budget| Power::new(task, resources, budget))?))
}

struct Power {
    task: Task,
    strip: Strip,
    legs: Vec<Leg>,
    /// For each leg.
    rows: Vec<BigUint>,
    route: Arc<Route>,
    /// For each leg.
    seconds: Vec<f64>,
    cost: Cost,
}

impl Power {
    fn new(task: &Task, resources: Resources, budget: &Budget) -> Result<Self, TooLarge> {
        let strip = Strip::of(task)?;
        let (mut parts, mut taken) = (Vec::new(), BigUint::ZERO);
        for (row, holes) in task.holes_by_row() {
            parts.extend([(Leg::Stretch, &row - &taken - 1u32), (Leg::Row(holes), BigUint::one())]);
            taken = row;
        }
        parts.push((Leg::Stretch, &task.height.length - taken));
        let (legs, rows): (Vec<_>, _) = parts.into_iter().filter(|(_, rows)| !rows.is_zero()).unzip();
        let route = if task.height.wrapped {
            Route::joined(&strip, &legs, budget)
        } else {
            Route::open(&strip, &legs, budget)
        }?;
        let mut power =
            Self { task: task.clone(), strip, legs, rows, route, seconds: Vec::new(), cost: Cost::default() };
        (power.seconds, power.cost) = cost::of(&power, resources);
        Ok(power)
    }

    /// How the cuts before this leg, or after the last, are folded. A trace runs over every symmetry sector,
    /// and holes on both sides break the symmetry.
    fn fold(&self, station: usize) -> Fold {
        let last = self.legs.len() - 1;
        match () {
            () if self.task.height.wrapped => Fold::None,
            () if station >= last && self.legs[last] == Leg::Stretch => Fold::Summed,
            () if station <= 1 && self.legs[0] == Leg::Stretch => Fold::Alike,
            () => Fold::None,
        }
    }

    fn basis(&self, station: usize) -> Basis {
        Basis::new(&self.strip, &self.route.sets[self.route.stations[station]], self.fold(station))
    }

    /// The weight of the walks from the top to the bottom, or from each cut back to itself if the height wraps.
    fn walks<S: Scalars, R: Semiring>(
        &self,
        weights: &RowWeights<S>,
        ring: &R,
        entry: impl Fn(Vec<S::Elem>) -> R::Elem,
        context: Context,
    ) -> Result<R::Elem> {
        let all_seconds: f64 = self.seconds.iter().sum();
        let mut basis = self.basis(0);
        let starts =
            if self.task.height.wrapped { Vec::from_iter(0..basis.len()) } else { Vec::from_iter(basis.empty_cut()) };
        let mut walks =
            DMatrix::from_fn(starts.len(), basis.len(), |row, column| ring.number((starts[row] == column).into()));
        for (index, leg) in self.legs.iter().enumerate() {
            let share = context.share(self.seconds[index] / all_seconds);
            match leg {
                Leg::Stretch => {
                    let matrix = basis.matrix(&Holes::default(), &basis, weights, &entry);
                    walks = transfer::times_power(ring, walks, matrix, &self.rows[index], share)?;
                }
                Leg::Row(holes) => {
                    let next = self.basis(index + 1);
                    walks = transfer::product(ring, &walks, &basis.matrix(holes, &next, weights, &entry), share)?;
                    basis = next;
                }
            }
        }
        let is_finished = |row: usize, column: usize| match self.strip.ending() {
            _ if self.task.height.wrapped => starts[row] == column,
            Ending::Empty => Some(column) == basis.empty_cut(),
            Ending::Any => true,
        };
        let entries = (0..walks.nrows()).flat_map(|row| (0..walks.ncols()).map(move |column| (row, column)));
        Ok(entries
            .filter(|&(row, column)| is_finished(row, column))
            .fold(ring.number(0), |sum, at| ring.add(&sum, &walks[at])))
    }

    fn tally<R: Scalars>(&self, scalars: &R, context: Context) -> Result<Tally> {
        let weights = &RowWeights::new(scalars, &self.strip, self.task.weights.as_deref());
        match self.task.grade {
            Grade::Total => {
                let at_one =
                    |entry: Vec<R::Elem>| entry.iter().fold(scalars.number(0), |sum, term| scalars.add(&sum, term));
                // The task's scale has one factor more than the board has cells.
                let factor = self.task.weights.as_ref().map_or(BigUint::one(), |weights| weights.denominator.clone());
                let total = scalars.lift(&self.walks(weights, scalars, at_one, context)?) * BigInt::from(factor);
                Ok(Tally::total(total).reduced(self.task.modulus.as_ref()))
            }
            Grade::Coefficients { low, high } => {
                let length = high as usize + 1;
                let cut = |entry: Vec<R::Elem>| entry.into_iter().take(length).collect();
                let mut series = self.walks(weights, &Truncated { scalars, length }, cut, context)?;
                series.resize(length, scalars.number(0));
                Ok(Tally::starting_at(low, series[low as usize..].iter().map(|c| scalars.lift(c)).collect()))
            }
            Grade::Leading { terms } => {
                let ring = LeadingTerms { scalars, terms: usize::try_from(terms).unwrap_or(usize::MAX) };
                let head = self.walks(weights, &ring, |entry| ring.head(entry), context)?;
                // The empty board is a placement, so there is a coefficient.
                let counts: Vec<_> = head.coefficients.iter().rev().map(|c| scalars.lift(c)).collect();
                Ok(Tally::starting_at(head.degree + 1u32 - counts.len(), counts))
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
        self.route.sets.iter().map(|set| set.size()).reduce(f64::max)
    }

    fn passes_through_exact(&self) -> bool {
        false
    }

    fn run(&self, context: Context) -> Result<Tally> {
        with_scalars!(self.task.modulus.as_ref(), |scalars| self.tally(scalars, context))
    }
}
