//! The transfer matrix as users see it: with a row for every state, not folded by symmetry. Only the states are stored,
//! and each row is found when it is asked for.

mod showing;

use num_bigint::{BigInt, BigUint};
use num_traits::{Pow, Zero};

use super::strip_instance;
use crate::arith::{Fraction, Integers, huge};
use crate::methods::forecast::plan_within;
use crate::methods::power::{Fold, RowWeights, StateBasis};
use crate::model::states::{Diagram, DirectedRow, Strip};
use crate::model::{Direction, Holes, Symbol, Transition, Weights, log2};
use crate::plan::Planner;
use crate::problem::{Advice, Error, Problem, Result};
use crate::runtime::{Cost, Work, work};
use crate::solver::Solver;

/// The row-to-row transfer matrix M. Its rows and columns are numbered by increasing mask.
///
/// The count for h rows is the first entry of M^h for tiles, and the sum of the first row of M^h for pieces that
/// attack. Its rows are found as they are asked for.
pub struct Matrix {
    strip: Strip,
    states: Diagram,
    basis: StateBasis,
    masks: Vec<BigUint>,
    /// For each row, its state's index in the basis, and the other way round.
    state_of_row: Vec<usize>,
    row_of_state: Vec<usize>,
    weights: Option<Weights>,
    /// If x is a weight, the power of x for each *placing*: a set of pieces that one transition places.
    powers_by_placing: Option<Vec<usize>>,
}

/// An entry of a [`Matrix`] that is not zero.
#[derive(Clone, Debug)]
pub struct Entry {
    column: usize,
    /// The polynomial's coefficients, over one denominator.
    numerators: Vec<BigInt>,
    denominator: BigUint,
}

impl Entry {
    /// Counted from 0.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The number of ways in which the column's mask can follow the row's, or the sum of their weights at x = 1.
    pub fn value(&self) -> Fraction {
        Fraction::new(self.numerators.iter().sum(), self.denominator.clone())
    }

    /// The same, split by the number of pieces placed, from 0. If x is a weight, it is split by the power of x.
    pub fn coefficients(&self) -> Vec<Fraction> {
        self.numerators.iter().map(|numerator| Fraction::new(numerator.clone(), self.denominator.clone())).collect()
    }
}

/// One way to fill a row of cells.
struct RowFilling {
    column: usize,
    power: usize,
    weight: BigInt,
}

impl Solver {
    /// The transfer matrix for the problem's width, pieces and weights. Its height, holes and modulus are ignored.
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let matrix = Solver::new().matrix(&Problem::kings(2, 0).weights([3]))?;
    /// let first_row: Vec<_> = matrix.row(0).iter().map(|entry| entry.value().to_string()).collect();
    /// assert_eq!(first_row, ["1", "3", "3"]);
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn matrix(&self, problem: &Problem) -> Result<Matrix> {
        Matrix::new(&self.planner, problem, Matrix::MOST_SPARSE_MASKS)
    }
}

impl std::fmt::Debug for Matrix {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Matrix").field("order", &self.order()).finish_non_exhaustive()
    }
}

impl Matrix {
    /// The most rows of a matrix whose zeros are left out.
    const MOST_SPARSE_MASKS: f64 = 1_048_576.0;
    /// Finding the states may pass through more of them than are left. It is not tried past this many.
    const MOST_LISTED_STATES: f64 = 2_097_152.0;
    /// The most bytes that are held for each column of the matrix, while a row is found and written.
    const COLUMN_BYTES: f64 = 400.0;
    /// The bytes for each [`RowFilling`], in a list that grows by doubling.
    const WAY_BYTES: f64 = 2.0 * size_of::<RowFilling>() as f64;

    /// The matrix, unless it has more than `most` rows. It has the states of both open boards and tori.
    pub(crate) fn new(planner: &Planner, problem: &Problem, most: f64) -> Result<Self> {
        const HELP: &[Advice] = &[Advice::SmallerWidth];
        let problem = &Problem { holes: Default::default(), modulus: None, ..problem.clone() };
        let instance = strip_instance(problem, "the matrix")?;
        if problem.width.is_zero() {
            return Err(Error::invalid("the matrix needs a width of at least 1"));
        }
        let resources = planner.resources();
        let least = |state_count: f64| {
            let listing =
                if state_count > Self::MOST_LISTED_STATES { Work::ENDLESS } else { state_count * work::LISTED_STATE };
            Cost::from(listing)
        };
        let planned = plan_within(&instance, resources, &planner.meter(), least, |instance, budget| {
            let strip = Strip::of(instance)?;
            Ok((strip.states(false, budget)?.union(&*strip.states(true, budget)?), strip))
        });
        let width = &problem.width;
        let what = format!("the matrix for width {width}");
        let (states, strip) = planned.map_err(|no_offer| planner.unplanned(&what, no_offer, HELP))?;
        if states.size() > most {
            return Err(Error::refused(what, format!("has over {most} rows, the limit"), HELP));
        }
        let listing = Cost { bytes: states.size() * Self::COLUMN_BYTES, ..least(states.size()) };
        planner.admit(format!("the list of masks for width {width}"), listing, HELP)?;
        let matrix = Self::over(states, strip, problem);
        // Callers look at the first row before they know the cost of the whole.
        let first_row = matrix.cost_of_listing(matrix.way_count(0));
        planner.admit(format!("one row of the matrix for width {width}"), first_row, HELP)?;
        Ok(matrix)
    }

    fn over(states: Diagram, strip: Strip, problem: &Problem) -> Self {
        let basis = StateBasis::new(&strip, &states, Fold::None);
        let depth = strip.automaton.depth();
        let mask = |state: &[Symbol]| {
            let mut mask = BigUint::ZERO;
            for (column, symbol) in state.iter().enumerate() {
                (0..depth).for_each(|row| mask.set_bit((row * strip.width + column) as u64, symbol >> row & 1 == 1));
            }
            mask
        };
        let mut by_mask: Vec<_> = basis.states().iter().map(|state| mask(state)).zip(0..).collect();
        by_mask.sort_unstable();
        let (masks, state_of_row): (Vec<_>, Vec<usize>) = by_mask.into_iter().unzip();
        let mut row_of_state = vec![0; masks.len()];
        state_of_row.iter().enumerate().for_each(|(row, &state)| row_of_state[state] = row);
        let given = &problem.weights;
        let weights = (!given.is_empty()).then(|| Weights::new(given, problem.model.rule.terms()));
        let power = |terms: Vec<usize>| terms.iter().filter(|&&term| given[term % given.len()].is_variable).count();
        let powers_by_placing = problem.has_variable().then(|| strip.terms_by_placing().map(power).collect());
        Self { strip, states, basis, masks, state_of_row, row_of_state, weights, powers_by_placing }
    }

    /// A bound on the bits of the weight of a [`RowFilling`], with its denominator.
    pub(crate) fn weight_bits(&self) -> f64 {
        let per_cell = |weights: &Weights| weights.most_bits() + 2.0 * log2(&weights.denominator);
        self.weights.as_ref().map_or(0.0, per_cell) * self.strip.width as f64
    }

    /// The number of rows, and of columns.
    pub fn order(&self) -> usize {
        self.masks.len()
    }

    /// The ways to fill a row of cells after a mask: the sum of its row of the matrix.
    fn way_count(&self, row: usize) -> f64 {
        self.strip.way_count(
            &self.basis.states()[self.state_of_row[row]],
            &DirectedRow::plain(Direction::Down),
            &self.states,
        )
    }

    /// The cost of listing this many ways to fill a row. The most ways follow the empty mask, so row 0 sets the memory.
    fn cost_of_listing(&self, ways: f64) -> Cost {
        let bytes =
            self.order() as f64 * Self::COLUMN_BYTES + self.way_count(0) * (Self::WAY_BYTES + self.weight_bits());
        let bits = self.weight_bits();
        let weighing = self.strip.width as f64 * huge::product_work(bits) + huge::gcd_work(bits);
        Cost {
            work: ways * (2.0 * work::SEARCHED_CELL + self.weights.as_ref().map_or(Work::NONE, |_| weighing)),
            bytes,
        }
    }

    /// In increasing order. Column 1 is bit 0, and each further row of cells that a piece reaches takes the next bits.
    pub fn masks(&self) -> &[BigUint] {
        &self.masks
    }

    /// A row without its zeros, by rising column. Past the last row it is empty.
    pub fn row(&self, index: usize) -> Vec<Entry> {
        let Some(&from) = self.state_of_row.get(index) else { return Vec::new() };
        let weights = RowWeights::new(&Integers::EXACT, &self.strip, self.weights.as_ref());
        let mut ways = Vec::new();
        let mut note = |state: usize, transitions: &[Transition]| {
            ways.push(RowFilling {
                column: self.row_of_state[state],
                power: self.power_of(transitions),
                weight: weights.of(transitions),
            })
        };
        self.basis.ways(from, &Holes::default(), &self.basis, &mut note);
        ways.sort_unstable_by_key(|way| (way.column, way.power));

        let denominator =
            self.weights.as_ref().map_or(1u32.into(), |weights| Pow::pow(&weights.denominator, self.strip.width));
        let entry = |ways: &[RowFilling]| {
            let highest = &ways[ways.len() - 1];
            let mut numerators = vec![BigInt::ZERO; highest.power + 1];
            ways.iter().for_each(|way| numerators[way.power] += &way.weight);
            Entry { column: highest.column, numerators, denominator: denominator.clone() }
        };
        let entries = ways.chunk_by(|one, other| one.column == other.column).map(entry);
        entries.filter(|entry| !entry.numerators.iter().all(Zero::is_zero)).collect()
    }

    fn power_of(&self, transitions: &[Transition]) -> usize {
        let Some(powers) = &self.powers_by_placing else { return Transition::pieces_in(transitions) };
        transitions.iter().filter(|step| step.pieces > 0).map(|step| powers[usize::from(step.placing)]).sum()
    }
}
