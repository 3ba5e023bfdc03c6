//! For each way to place one piece, the exact share of the arrangements that have it.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Pow, ToPrimitive, Zero};

use super::board::{Board, Placement};
use super::subject::{SMALLER, Subject};
use super::tables::Tables;
use super::tally::{Tally, tally};
use crate::arith::{Fraction, huge};
use crate::context::Context;
use crate::cost::Cost;
use crate::dimers::Region;
use crate::error::Result;
use crate::machine::rates;
use crate::model::{Grade, Weights};
use crate::problem::Problem;
use crate::solver::Solver;

/// The memory of a placement's result, beside its digits.
const PLACEMENT_BYTES: f64 = 400.0;

/// The chances of every placement on a board. It prints as a line for each.
#[derive(Clone, Debug)]
pub struct Probabilities {
    pub(crate) board: Arc<Board>,
    total: Fraction,
    placements: Vec<Probability>,
}

/// The chance that an arrangement has one piece in one place.
#[derive(Clone, Debug)]
pub struct Probability {
    pub(crate) placement: Placement,
    cells: Vec<(u64, u64)>,
    count: Fraction,
    share: f64,
}

impl Probabilities {
    /// The number of all arrangements, or their [weighted sum](Solver::sum).
    pub fn total(&self) -> &Fraction {
        &self.total
    }

    /// One for each placement that fits among the holes, also if no arrangement has it.
    pub fn placements(&self) -> &[Probability] {
        &self.placements
    }
}

impl Probability {
    /// The piece's cells, as (column, row), counted from 1.
    pub fn cells(&self) -> &[(u64, u64)] {
        &self.cells
    }

    /// The number of arrangements that have the piece, or their weighted sum.
    pub fn count(&self) -> &Fraction {
        &self.count
    }

    /// The count over the total, rounded.
    pub fn share(&self) -> f64 {
        self.share
    }
}

/// The weights of arrangements, as integers of the subject's task.
struct Weighed {
    total: BigUint,
    by_placement: Tally,
    /// In each arrangement, where that is fixed.
    pieces: BigUint,
}

impl Solver {
    /// For each way to place one piece, the exact share of the arrangements that have it.
    ///
    /// [Weights](Problem::weights) must be positive. It is an error if there is no arrangement.
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let chances = Solver::new().probabilities(&Problem::dominoes(3, 4))?;
    /// let first = &chances.placements()[0];
    /// assert_eq!(first.cells(), [(1, 1), (1, 2)]);
    /// assert_eq!(format!("{} of {}", first.count(), chances.total()), "7 of 11");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn probabilities(&self, problem: &Problem) -> Result<Probabilities> {
        let (solver, none) = (self.for_one_query(), || Subject::no_arrangement(problem, &self.planner));
        let subject = Subject::new(problem, &self.planner)?.ok_or_else(none)?;
        let (weighed, cost) = solver.weigh_placements(&subject)?;
        let Weighed { total, by_placement, pieces } = weighed.ok_or_else(none)?;
        let (board, zero) = (subject.board.clone(), BigUint::ZERO);
        let value = |number: &BigUint| subject.question.sum(BigInt::from(number.clone()), &pieces);
        let placements: Vec<_> = board.placements().collect();
        let probability = |index: usize| {
            let placement = placements[index];
            let count = by_placement.get(&placement).unwrap_or(&zero);
            Probability {
                placement,
                cells: board.coordinates(placement).collect(),
                count: value(count),
                share: ratio(count, &total),
            }
        };
        let placements = solver.within(cost, |context| context.steps(placements.len(), probability))?;
        Ok(Probabilities { total: value(&total), board, placements })
    }

    /// It comes with the cost of turning it into results, which has been admitted too.
    fn weigh_placements(&self, subject: &Subject) -> Result<(Option<Weighed>, Cost)> {
        let (planner, what) = (&self.planner, format!("finding the probabilities of {}", subject.board.title));
        let (bits, lines) =
            (subject.question.answer_bits(), (subject.board.area() * subject.board.shapes.len()) as f64);
        let line = 2.0 * huge::decimal_seconds(bits, 1)
            + huge::gcd_seconds(bits)
            + subject.question.valuing_seconds(bits)
            + 4.0 * rates::LINE;
        let results = Cost { seconds: lines * line, bytes: lines * (bits / 2.0 + PLACEMENT_BYTES) };
        let admit = |work: Cost| planner.admit(&what, work + results, SMALLER);
        let pieces = subject.pieces_of_a_tiling();
        // No work is planned for results that could not be held.
        admit(Cost::default())?;

        let weighed = if subject.is_bare() {
            let total = rescaled(subject, BigUint::one(), 0);
            Some(Weighed { total, by_placement: Tally::default(), pieces: BigUint::ZERO })
        } else if let Some(region) = Region::of(&subject.task) {
            let cost = region.cost_of_shares(planner.resources());
            admit(cost)?;
            self.within(cost, |context| region.shares(planner.isa, context))?.map(|shares| {
                let by_placement =
                    shares.by_domino.into_iter().map(|(domino, count)| (subject.placement_of(domino), count));
                Weighed { total: shares.total, by_placement: by_placement.collect(), pieces }
            })
        } else {
            let tables = Tables::plan(subject.clone(), planner, &what)?;
            let downward = match tables.cut_is_row() {
                true => tables.pass() + tables.pairing(2.0),
                false => tables.descending() + tables.descending() + tables.pairing(tables.moves_for_a_cut() / 2.0),
            };
            let cost = tables.cost(tables.starts())
                + downward.times(tables.starts() * if subject.has_half_turn() { 0.5 } else { 1.0 });
            admit(cost)?;
            self.within(cost, |context| by_tables(subject, tables, context))?
        };
        Ok((weighed, results))
    }
}

fn by_tables(subject: &Subject, tables: Tables, context: Context) -> Result<Option<Weighed>> {
    /// Each start is counted, may have its tables computed again, and is tallied.
    const PASSES: f64 = 3.0;
    let tick = context.share(1.0 / (PASSES * tables.starts() * tables.height()));
    let mut census = tables.census(tick)?;
    if census.total.is_zero() {
        return Ok(None);
    }
    let factors = census.track.scale.factors * subject.board.area();
    let by_placement = tally(&mut census, tick)?.into_iter();
    Ok(Some(Weighed {
        by_placement: by_placement.map(|(placement, ways)| (placement, rescaled(subject, ways, factors))).collect(),
        pieces: match subject.task.grade {
            Grade::Total => subject.pieces_of_a_tiling(),
            _ => census.cost.unsigned_abs().into(),
        },
        total: rescaled(subject, census.total, factors),
    }))
}

/// The task's integer, from a weighted sum times this power of the weights' denominator.
fn rescaled(subject: &Subject, number: BigUint, factors: usize) -> BigUint {
    let Some(weights) = subject.task.weights.as_ref().filter(|weights| !weights.denominator.is_one()) else {
        return number;
    };
    let wanted = Weights::scale_exponent(subject.task.area()).to_usize().expect("the board is small");
    let power: BigUint = Pow::pow(&weights.denominator, wanted.abs_diff(factors));
    if wanted >= factors { number * power } else { number / power }
}

/// The nearest float to a quotient of at most 1.
fn ratio(part: &BigUint, whole: &BigUint) -> f64 {
    /// More than a float holds.
    const KEPT_BITS: u64 = 64;
    /// A float has this power of 2.
    const SAFE_SHIFT: u64 = 1000;
    let shift = whole.bits() - part.bits() + KEPT_BITS;
    let (quotient, remainder) = huge::div_rem(&(part << shift), whole);
    // A remainder must tip a tie.
    let rounded = (quotient.to_u128().expect("it has at most 65 bits") | u128::from(!remainder.is_zero())) as f64;
    let shifts = [shift.min(SAFE_SHIFT), shift.saturating_sub(SAFE_SHIFT).min(SAFE_SHIFT)];
    shifts.iter().fold(rounded, |value, &shift| value * 0.5f64.powi(shift as i32))
}
