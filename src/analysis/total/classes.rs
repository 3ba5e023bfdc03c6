//! Sums over the heights that lie below every irregular row, one [class](crate::analysis::periodic) at a time.
//!
//! The boards of a class differ only in how often they repeat one block of rows. A method sums their totals as a
//! geometric series in the block's matrix. The counts for at most k pieces are a polynomial of degree at most k in the
//! number of blocks, so k + 1 boards give them all, however wide the strip is.
//!
//! Holes with a period of p rows make up to p classes. Each class is planned and summed by itself, which passes over
//! all p rows of the block. So the time grows with p², and with the logarithm of the height.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::subrange::Subrange;
use super::{HELP, RunningTotal, WHAT};
use crate::analysis::periodic;
use crate::analysis::scale::common_denominator;
use crate::arith::Fraction;
use crate::methods::recurrence::{FarTerm, Sequence};
use crate::methods::{self, Job};
use crate::model::states::Strip;
use crate::model::{EndlessRows, Instance, Weights, unscale};
use crate::plan::{Planner, Query};
use crate::problem::{Error, Method, Pieces, Problem, Result, Span, size};
use crate::runtime::{Cost, work};
use crate::solver::Solver;
use crate::table::{PieceRange, Table};

/// The regular heights of a subrange, and the way to sum each of their classes.
pub(super) struct HeightClasses {
    /// The subrange without its first, irregular heights.
    subrange: Subrange,
    /// The rows from one board of a class to the next.
    stride: BigUint,
    terms: ClassTerms,
}

/// What is summed over the boards of a class.
enum ClassTerms {
    /// The totals of a strip with these rows.
    Totals(EndlessRows),
    /// The values of a polynomial with this many coefficients.
    Polynomial(usize),
}

impl HeightClasses {
    /// It is `None` if the subrange has too few regular heights, or if no allowed method can sum its counts.
    pub fn new(subrange: &Subrange, planner: &Planner) -> Result<Option<Self>> {
        let strip = &subrange.strip;
        let Ok(period) = strip.holes.period() else { return Ok(None) };
        let most_pieces = match (&subrange.ks, &strip.pieces) {
            (Some(PieceRange::Fixed(ks)), _) => Some(ks.last.clone()),
            (None, Pieces::Exactly(k)) => Some(k.clone()),
            (None, Pieces::Full | Pieces::Any) => strip.width.is_zero().then_some(BigUint::ZERO),
            _ => return Ok(None),
        };
        let (terms, first_height) = match most_pieces {
            Some(k) => {
                let Some(degree) = k.to_u32() else { return Ok(None) };
                (ClassTerms::Polynomial(degree as usize + 1), periodic::first_polynomial_height(strip, &k))
            }
            None if !methods::SUMMING.into_iter().any(|method| planner.allows(method)) => return Ok(None),
            None if strip.width > Strip::MAX_WIDTH.into() => return Err(Error::out_of_reach(WHAT, HELP)),
            None => {
                let whole_pattern = Problem { height: strip.holes.telling_height(&strip.width)?, ..strip.clone() };
                whole_pattern.validate()?;
                let rows = EndlessRows::of(&Instance::new(&whole_pattern));
                let first_height = rows.first_regular_height();
                (ClassTerms::Totals(rows), first_height)
            }
        };
        let stride = subrange.heights.step.lcm(&period.into());
        // Each class must have more boards than its polynomial has coefficients.
        let least_boards = if let ClassTerms::Polynomial(length) = terms { length + 1 } else { 2 };
        let heights = subrange.heights.split(&first_height).1;
        let heights = heights.filter(|heights| &heights.last - &heights.first >= &stride * least_boards);
        Ok(heights.map(|heights| Self { subrange: Subrange { heights, ..subrange.clone() }, stride, terms }))
    }

    pub fn first_height(&self) -> &BigUint {
        &self.subrange.heights.first
    }

    /// The heights of each class.
    fn each(&self) -> impl Iterator<Item = Span> {
        self.subrange.heights.classes(self.stride.clone())
    }

    /// The cost of all classes, if each costs as much as the first.
    pub fn cost(&self, planner: &Planner) -> Result<Cost> {
        let first = self.each().next().expect("there is a height");
        let cost = match &self.terms {
            ClassTerms::Totals(rows) => {
                let printing = planner.printing(&Query::new(&self.tallest_board(&first)?)?);
                let (instance, job) = self.job(rows, &first, planner)?;
                let planning = instance.holes.description_length() as f64 * methods::PLANNED_HOLE;
                job.cost().then(printing) + Cost::from(planning)
            }
            ClassTerms::Polynomial(length) => {
                self.first_boards(&first, *length).cost(planner)?.then(self.extending_cost(&first, *length, planner)?)
            }
        };
        Ok(cost.times(size(&(&self.stride / &self.subrange.heights.step))))
    }

    pub fn add_to(&self, total: &mut RunningTotal, solver: &Solver) -> Result<()> {
        for heights in self.each() {
            total.add(&match &self.terms {
                ClassTerms::Totals(rows) => self.sum_of_totals(rows, &heights, solver)?,
                ClassTerms::Polynomial(length) => self.sum_of_a_polynomial(&heights, *length, solver)?,
            });
        }
        Ok(())
    }

    fn tallest_board(&self, heights: &Span) -> Result<Problem> {
        let problem = Problem { height: heights.last.clone(), ..self.subrange.strip.clone() };
        problem.validate().map(|()| problem)
    }

    /// The instance of a class's tallest board, and the job whose sum has that instance's scale.
    fn job(&self, rows: &EndlessRows, heights: &Span, planner: &Planner) -> Result<(Instance, Box<dyn Job>)> {
        let instance = Instance::weighted(&self.tallest_board(heights)?);
        let boards = rows.boards(heights);
        let meter = planner.meter();
        let offer = |method: Method, resources| {
            methods::sum_offer(method, &instance, &boards, resources, &planner.cache, &meter)
        };
        let allowed = methods::SUMMING.into_iter().filter(|&method| planner.allows(method));
        let best = planner.resources().best_in_turn(allowed, offer, |job| job.cost());
        let job = best.map_err(|no_offer| planner.unplanned(WHAT, no_offer, HELP))?;
        Ok((instance, job))
    }

    fn sum_of_totals(&self, rows: &EndlessRows, heights: &Span, solver: &Solver) -> Result<Fraction> {
        let (instance, job) = self.job(rows, heights, &solver.planner)?;
        solver.planner.admit(WHAT, job.cost(), HELP)?;
        let sum = solver.within(job.cost(), |context| job.run(context))?.counts.swap_remove(0);
        let denominator = instance.weights.as_ref().map_or(BigUint::one(), |weights| weights.denominator.clone());
        Ok(unscale(sum, &denominator, &Weights::scale_exponent(instance.area()), instance.modulus.as_ref()))
    }

    fn first_boards(&self, heights: &Span, count: usize) -> Table {
        self.subrange.table(Span { last: heights.nth(count - 1), ..heights.clone() })
    }

    /// The cost of going from a polynomial's first values to the sum of all.
    fn extending_cost(&self, heights: &Span, length: usize, planner: &Planner) -> Result<Cost> {
        let table = self.subrange.table(heights.clone());
        let [_, tallest] = table.boards.corners();
        let order = length as f64;
        let index = &heights.count();
        let modulus = self.subrange.strip.modulus.as_ref();
        let bits = table.query(&tallest)?.answer_bits() + order * index.bits() as f64;
        let binomials = Cost::from(order * order / 64.0 * work::LIMB_PASS);
        Ok(FarTerm { modulus, order, index, bits, monic_bits: order, threads: planner.threads }.sum_cost() + binomials)
    }

    fn sum_of_a_polynomial(&self, heights: &Span, length: usize, solver: &Solver) -> Result<Fraction> {
        let mut values = vec![Fraction::from(0); length];
        self.first_boards(heights, length).run(solver, &mut |line| {
            let position = heights.position(&line.board.height).and_then(|position| position.to_usize());
            values[position.expect("it is one of the first boards")].add(&line.value);
            Ok(())
        })?;
        let denominator = common_denominator(&values);
        let modulus = self.subrange.strip.modulus.as_ref();
        let sequence =
            Sequence::of_polynomial(values.iter().map(|value| value.cleared_by(&denominator)).collect(), modulus);
        let positions = Span { last: heights.count() - 1u32, ..Span::only(BigUint::ZERO) };
        let cost = self.extending_cost(heights, length, &solver.planner)?;
        let sum = solver.within(cost, |context| sequence.sum_of_terms(&positions, &BigInt::one(), modulus, context))?;
        Ok(Fraction::new(sum, denominator))
    }
}
