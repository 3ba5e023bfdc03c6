//! For each way to place one piece, the exact share of the arrangements that have it.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Pow, ToPrimitive, Zero};

use super::board::{CellGrid, Placement};
use super::marginals::{Marginals, marginals};
use super::shown::{SMALLER, ShownProblem};
use super::table_plan::TablePlan;
use crate::arith::{Fraction, huge};
use crate::methods::determinant::Region;
use crate::model::{Selection, Weights};
use crate::problem::{Problem, Result};
use crate::runtime::{Context, Cost, work};
use crate::solver::Solver;

/// The memory of a placement's result, beside its digits.
const PLACEMENT_BYTES: f64 = 400.0;

/// The chances of every placement on a board. It prints as a line for each.
#[derive(Clone, Debug)]
pub struct Probabilities {
    pub(crate) board: Arc<CellGrid>,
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

    /// A probability for each placement that fits among the holes, even if no arrangement has it.
    pub fn placements(&self) -> &[Probability] {
        &self.placements
    }

    /// The probabilities of this problem that have this total, and these counts of the placements.
    #[cfg(feature = "python")]
    pub(crate) fn restored(problem: &Problem, total: Fraction, counts: Vec<Fraction>) -> Result<Self> {
        use super::restore::{board_of, damaged};

        let board = board_of(problem)?;
        if counts.len() != board.placements().count() || total.numerator().is_zero() {
            return Err(damaged());
        }
        let probability = |(placement, count): (Placement, Fraction)| {
            let part = count.numerator().magnitude() * total.denominator();
            let whole = total.numerator().magnitude() * count.denominator();
            let share = (part <= whole).then(|| ratio(&part, &whole)).ok_or_else(damaged)?;
            Ok(Probability { placement, cells: board.coordinates(placement).collect(), count, share })
        };
        let placements = board.placements().zip(counts).map(probability).collect::<Result<_>>()?;
        Ok(Self { board, total, placements })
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

/// The weights of arrangements, as integers of the problem's instance.
struct PlacementWeights {
    total: BigUint,
    by_placement: Marginals,
    /// The number of pieces in each arrangement, where that is fixed.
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
        let solver = self.for_one_query();
        let none = || ShownProblem::no_arrangement(problem);
        let shown = ShownProblem::new(problem)?.ok_or_else(none)?;
        let (placement_weights, cost) = solver.weigh_placements(&shown)?;
        let PlacementWeights { total, by_placement, pieces } = placement_weights.ok_or_else(none)?;
        let board = shown.board.clone();
        let zero = BigUint::ZERO;
        let value = |number: &BigUint| shown.query.sum(BigInt::from(number.clone()), &pieces);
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

    /// The weights, or `None` if there is no arrangement. Beside them is the cost of turning them into probabilities,
    /// which has already been checked against the limits.
    fn weigh_placements(&self, shown: &ShownProblem) -> Result<(Option<PlacementWeights>, Cost)> {
        let planner = &self.planner;
        let what = shown.asked("finding the probabilities of ");
        let bits = shown.query.answer_bits();
        let lines = (shown.board.area() * shown.board.shapes.len()) as f64;
        let line = 2.0 * huge::decimal_work(bits, 1)
            + huge::gcd_work(bits)
            + shown.query.unscaling_work(bits)
            + 4.0 * work::OUTPUT_LINE;
        let results = Cost { work: lines * line, bytes: lines * (bits / 2.0 + PLACEMENT_BYTES) };
        let admit = |work: Cost| planner.admit(what.clone(), work + results, SMALLER);
        let pieces = shown.pieces_of_a_tiling();
        // No work is planned for results that could not be held.
        admit(Cost::default())?;

        let placement_weights = if shown.is_bare() {
            let total = rescaled(shown, BigUint::one(), 0);
            Some(PlacementWeights { total, by_placement: Marginals::default(), pieces: BigUint::ZERO })
        } else if let Some(region) = Region::of(&shown.instance) {
            let cost = region.cost_of_marginals(planner.resources());
            admit(cost)?;
            self.within(cost, |context| region.marginals(planner.isa, context))?.map(|found| {
                let by_placement =
                    found.by_domino.into_iter().map(|(domino, count)| (shown.placement_of(domino), count));
                PlacementWeights { total: found.total, by_placement: by_placement.collect(), pieces }
            })
        } else {
            let plan = TablePlan::plan(shown.clone(), planner, &what)?;
            let downward = match plan.state_is_row() {
                true => plan.pass() + plan.pairing(2.0),
                false => plan.descent_pass() + plan.descent_pass() + plan.pairing(plan.transitions_for_a_state() / 2.0),
            };
            let cost = plan.cost(plan.starts())
                + downward.times(plan.starts() * if shown.has_half_turn() { 0.5 } else { 1.0 });
            admit(cost)?;
            self.within(cost, |context| by_tables(shown, plan, context))?
        };
        Ok((placement_weights, results))
    }
}

fn by_tables(shown: &ShownProblem, plan: TablePlan, context: Context) -> Result<Option<PlacementWeights>> {
    /// Each start takes a pass for its count, may take one to compute its tables again, and takes one for the
    /// marginals.
    const PASSES: f64 = 3.0;
    let tick = context.share(1.0 / (PASSES * plan.starts() * plan.height()));
    let mut start_counts = plan.start_counts(tick)?;
    if start_counts.total.is_zero() {
        return Ok(None);
    }
    let factors = start_counts.ranked_rows.scale.factors * shown.board.area();
    let by_placement = marginals(&mut start_counts, tick)?.into_iter();
    Ok(Some(PlacementWeights {
        by_placement: by_placement.map(|(placement, ways)| (placement, rescaled(shown, ways, factors))).collect(),
        pieces: match shown.instance.selection {
            Selection::Total => shown.pieces_of_a_tiling(),
            _ => start_counts.cost.unsigned_abs().into(),
        },
        total: rescaled(shown, start_counts.total, factors),
    }))
}

/// The instance's integer, from a weighted sum times this power of the weights' denominator.
fn rescaled(shown: &ShownProblem, number: BigUint, factors: usize) -> BigUint {
    let Some(weights) = shown.instance.weights.as_ref().filter(|weights| !weights.denominator.is_one()) else {
        return number;
    };
    let wanted = Weights::scale_exponent(shown.instance.area()).to_usize().expect("the board is small");
    let power: BigUint = Pow::pow(&weights.denominator, wanted.abs_diff(factors));
    if wanted >= factors { number * power } else { number / power }
}

/// The nearest float to a quotient of at most 1.
fn ratio(part: &BigUint, whole: &BigUint) -> f64 {
    /// The bits of the quotient, which are more than a float holds.
    const KEPT_BITS: u64 = 64;
    /// A float can hold 2 to the minus this, so a longer shift is made in two steps.
    const SAFE_SHIFT: u64 = 1000;
    let shift = whole.bits() - part.bits() + KEPT_BITS;
    let (quotient, remainder) = huge::div_rem(&(part << shift), whole);
    // A remainder sets the lowest bit, so that a quotient just above a tie rounds up.
    let rounded = (quotient.to_u128().expect("it has at most 65 bits") | u128::from(!remainder.is_zero())) as f64;
    let shifts = [shift.min(SAFE_SHIFT), shift.saturating_sub(SAFE_SHIFT).min(SAFE_SHIFT)];
    shifts.iter().fold(rounded, |value, &shift| value * 0.5f64.powi(shift as i32))
}
