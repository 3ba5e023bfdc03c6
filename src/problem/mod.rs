//! What is asked: a [`Problem`], with its pieces, weights and board. The errors and refusals are here too.

mod advice;
mod choices;
pub(crate) mod description;
mod engine;
mod error;
mod holes;
pub(crate) mod number;
mod pieces;
mod refusal;
mod span;
mod steps;
pub(crate) mod units;
mod weight;
mod wording;

pub(crate) use advice::Advice;
pub(crate) use choices::method_name;
pub use choices::{Boundary, Method};
pub(crate) use engine::{Engine, Engines};
pub use error::Error;
pub(crate) use error::Result;
pub(crate) use holes::{BoardHoles, HoleBand, HolePattern, HoleRange};
pub use pieces::Pieces;
pub use refusal::Refusal;
pub(crate) use refusal::{Asked, Estimate, Excess, Obstacle, Reason, Vocabulary};
pub(crate) use span::{Span, size};
pub use steps::Steps;
pub use weight::Weight;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use description::Description;

/// A board, and what to count on it.
///
/// ```
/// use transmat::{Boundary, Problem, Solver};
///
/// let problem = Problem::dominoes(3, 3).boundary(Boundary::Torus).hole(1u32, 2u32);
/// assert_eq!(Solver::new().count(&problem)?.to_string(), "8");
/// # Ok::<(), transmat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Problem {
    pub(crate) model: Description,
    pub(crate) width: BigUint,
    pub(crate) height: BigUint,
    pub(crate) pieces: Pieces,
    pub(crate) boundary: Boundary,
    pub(crate) holes: HolePattern,
    pub(crate) modulus: Option<BigUint>,
    /// No weight, one for all pieces, or one for each term of the model.
    pub(crate) weights: Vec<Weight>,
}

impl Problem {
    /// Full domino tilings of an open board.
    pub fn dominoes(width: u64, height: u64) -> Self {
        Self::of(Description::dominoes().clone(), width, height)
    }

    /// Placements of any number of kings on an open board.
    pub fn kings(width: u64, height: u64) -> Self {
        Self::of(Description::kings().clone(), width, height)
    }

    /// Any piece on an open board whose sides may have any size. It asks for full tilings, or for any number of
    /// attacking pieces.
    pub fn of(model: Description, width: impl Into<BigUint>, height: impl Into<BigUint>) -> Self {
        Self {
            pieces: Pieces::usual_for(&model),
            model,
            width: width.into(),
            height: height.into(),
            boundary: Boundary::Open,
            holes: HolePattern::default(),
            modulus: None,
            weights: Vec::new(),
        }
    }

    /// Sets how many pieces stand on the board.
    pub fn pieces(self, pieces: Pieces) -> Self {
        Self { pieces: pieces.below_max().map_or(pieces, Pieces::fewer_than_max), ..self }
    }

    /// Asks for exactly `k` pieces.
    pub fn exactly(self, k: u64) -> Self {
        self.pieces(Pieces::Exactly(k.into()))
    }

    /// Sets which sides are joined.
    pub fn boundary(self, boundary: Boundary) -> Self {
        Self { boundary, ..self }
    }

    /// Keeps a cell empty. Columns and rows count from 1, and a hole given twice counts once.
    pub fn hole(mut self, column: impl Into<BigUint>, row: impl Into<BigUint>) -> Self {
        self.holes.add_cell(column.into(), row.into());
        self
    }

    /// Keeps empty each cell that lies in one of these columns and one of these rows, as far as the board goes.
    ///
    /// The first of those cells must be on the board. In a [table](crate::Solver::table), a board that is too small for
    /// that cell goes without these holes. A count's time grows with the steps, and only with the logarithm of the
    /// height.
    ///
    /// ```
    /// use transmat::{Problem, Solver, Steps};
    ///
    /// let every_third_row = Problem::kings(4, 9).holes(2, Steps::to_the_edge(2u32, 3u32));
    /// assert_eq!(Solver::new().count(&every_third_row)?.to_string(), "163098");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn holes(mut self, columns: impl Into<Steps>, rows: impl Into<Steps>) -> Self {
        self.holes.add_range(HoleRange { columns: columns.into(), rows: rows.into(), is_drawn: false });
        self
    }

    /// Asks for the count modulo any number from 1 up, prime or not.
    pub fn modulo(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into()), ..self }
    }

    /// Gives all pieces one weight, or each term of the model its own. Dominoes alone take two: flat, then upright.
    ///
    /// An arrangement then counts for the product of its pieces' weights. See [`Solver::sum`](crate::Solver::sum).
    pub fn weights(self, weights: impl IntoIterator<Item = impl Into<Weight>>) -> Self {
        Self { weights: weights.into_iter().map(Into::into).collect(), ..self }
    }

    /// Whether the answer is split by the powers of x.
    pub(crate) fn has_variable(&self) -> bool {
        self.weights.iter().any(|weight| weight.is_variable)
    }

    /// Whether a value of the answer can be a fraction.
    #[cfg(feature = "cli")]
    pub(crate) fn has_fractions(&self) -> bool {
        self.modulus.is_none() && self.weights.iter().any(|weight| !weight.denominator.is_one())
    }

    /// Fails unless every value of the answer is sure to be a natural number.
    pub(crate) fn require_natural(&self) -> Result<()> {
        let is_natural = |weight: &Weight| weight.denominator.is_one() && !weight.numerator.is_negative();
        if self.modulus.is_some() || self.weights.iter().all(is_natural) {
            return Ok(());
        }
        Err(Error::invalid(
            "these weights may give a fraction or a negative number, which is no count; ask for the sum",
        ))
    }

    /// Fails unless every weight is a positive number. `subject` is what needs that.
    pub(crate) fn require_positive_weights(&self, subject: &str) -> Result<()> {
        let Some(weight) = self.weights.iter().find(|weight| !weight.is_positive_number()) else { return Ok(()) };
        Err(Error::Invalid(format!("{subject} needs weights that are positive numbers, and {weight} is not")))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.modulus.as_ref().is_some_and(Zero::is_zero) {
            return Err(Error::invalid("the modulus must be at least 1"));
        }
        if !self.model.rule.is_tiles() && self.pieces == Pieces::Full {
            return Err(Error::Invalid(format!("{} cannot fill a board; ask for any, each or max", self.model)));
        }
        self.validate_weights()?;
        self.holes.validate(&self.width, Some(&self.height))?;
        if self.holes.has_ranges() {
            self.holes.laid_out(&self.width, &self.height)?;
        }
        Ok(())
    }

    /// The holes of a problem that has been validated.
    pub(crate) fn board_holes(&self) -> BoardHoles {
        self.holes.laid_out(&self.width, &self.height).expect("the problem has been validated")
    }

    fn validate_weights(&self) -> Result<()> {
        let (given, terms) = (self.weights.len(), self.model.rule.terms());
        if given > 1 && given != terms {
            let wanted = match terms {
                1 => "one weight".into(),
                _ if self.model == *Description::dominoes() => "one weight, or two: flat, then upright".into(),
                _ => format!("one weight, or {terms}: one for each term"),
            };
            return Err(Error::Invalid(format!(
                "{given} weights were given, but the model {} takes {wanted}",
                self.model
            )));
        }
        if self.has_variable() && self.pieces == Pieces::Each {
            return Err(Error::invalid(
                "the weight x splits one count, so it takes one number of pieces, and not each",
            ));
        }
        let Some(modulus) = &self.modulus else { return Ok(()) };
        match self.weights.iter().find(|weight| !weight.denominator.gcd(modulus).is_one()) {
            Some(weight) => Err(Error::Invalid(format!(
                "the weight {weight} has no value modulo {modulus}, which cannot invert its denominator"
            ))),
            None => Ok(()),
        }
    }
}
