//! What is asked: pieces, weights and boards. The errors.

mod advice;
pub(crate) mod description;
mod engine;
mod error;
mod holes;
pub(crate) mod number;
mod refusal;
mod span;
mod steps;
pub(crate) mod units;
mod weight;

pub(crate) use advice::Advice;
pub(crate) use engine::{Engine, Engines};
pub use error::Error;
pub(crate) use error::Result;
pub(crate) use holes::{BoardHoles, HoleBand, HolePattern, HoleRange};
pub use refusal::Refusal;
pub(crate) use refusal::{Asked, Estimate, Excess, Obstacle, Reason, Vocabulary};
pub(crate) use span::{Span, size};
pub use steps::Steps;
pub use weight::Weight;

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use description::Description;

/// Gives an enum its names: their list, `Display`, and `FromStr` in any letter case.
macro_rules! named {
    ($type:ident, $noun:literal, $($variant:ident = $name:literal),+) => {
        impl $type {
            pub(crate) const NAMES: &[&str] = &[$($name),+];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.to_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(Error::Invalid(format!(
                        "unknown {} {text:?}; choose from {}", $noun, Self::NAMES.join(", ")
                    ))),
                }
            }
        }
    };
}

/// Which sides of the board are joined.
///
/// A wrapped board is a pattern that repeats. A piece that would attack or overlap its own copy cannot be
/// placed, and a wrapped side of 2 gives dominoes two distinct ways across. A wrapped side of 1 is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Boundary {
    /// None.
    #[default]
    Open,
    /// The last column touches the first.
    Cylinder,
    /// The last column touches the first, and the last row the first.
    Torus,
}
named!(Boundary, "boundary", Open = "open", Cylinder = "cylinder", Torus = "torus");

/// A way to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Whichever of the others is estimated to be fastest within the limits.
    #[default]
    Auto,
    /// Powers of the stored transfer matrix.
    Power,
    /// The transfer matrix applied row by row in factored form.
    Sweep,
    /// The proven linear recurrence in the height.
    Recurrence,
    /// Determinants, for full domino tilings.
    Determinant,
    /// Power series, for a fixed number of pieces on a large board.
    Series,
    /// The direct cell-by-cell count that the others are checked against.
    ProfileDp,
}
named!(
    Method,
    "method",
    Auto = "auto",
    Power = "power",
    Sweep = "sweep",
    Recurrence = "recurrence",
    Determinant = "determinant",
    Series = "series",
    ProfileDp = "profile-dp"
);

/// The name of a count's method, which is `None` if it needed no work.
pub(crate) fn method_name(method: Option<Method>) -> String {
    method.map_or("trivial".into(), |method| method.to_string())
}

/// How many pieces stand on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pieces {
    /// Tiles cover every free cell. The default for dominoes and other tiles.
    Full,
    /// Any number. The default for kings and other attacking pieces.
    Any,
    /// Exactly this many.
    Exactly(BigUint),
    /// One count for each number from 0 to the most that fit.
    Each,
    /// The most that fit.
    Max,
    /// This many fewer than the most that fit. If not even so many fit, the count is 0.
    BelowMax(BigUint),
}

impl Pieces {
    /// How many fewer than the most, if that is how the number is given.
    pub(crate) fn below_max(&self) -> Option<BigUint> {
        match self {
            Self::Max => Some(BigUint::ZERO),
            Self::BelowMax(fewer) => Some(fewer.clone()),
            _ => None,
        }
    }

    /// `max-0` is `max`.
    pub(crate) fn fewer_than_max(fewer: BigUint) -> Self {
        if fewer.is_zero() { Self::Max } else { Self::BelowMax(fewer) }
    }

    pub(crate) fn usual_for(model: &Description) -> Self {
        if model.rule.is_tiles() { Self::Full } else { Self::Any }
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full => f.pad("full"),
            Self::Any => f.pad("any"),
            Self::Exactly(k) => k.fmt(f),
            Self::Each => f.pad("each"),
            Self::Max => f.pad("max"),
            Self::BelowMax(fewer) => f.pad(&format!("max-{fewer}")),
        }
    }
}

impl FromStr for Pieces {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [Self::Full, Self::Any, Self::Each, Self::Max]
            .into_iter()
            .find(|pieces| text.eq_ignore_ascii_case(&pieces.to_string()));
        let below_max = || text.to_ascii_lowercase().strip_prefix("max-")?.parse().ok().map(Self::fewer_than_max);
        let unknown =
            || Error::Invalid(format!("unknown number of pieces {text:?}; give a number, each, max, max-1 or any"));
        named.or_else(below_max).or_else(|| text.parse().ok().map(Self::Exactly)).ok_or_else(unknown)
    }
}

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
    /// None, one for all pieces, or one for each term.
    pub(crate) weights: Vec<Weight>,
}

impl Problem {
    /// A summary tells the boards of a range apart, so it only shortens a height past 10^1000.
    const DIGITS_IN_A_SUMMARY: usize = 1001;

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
    /// it goes without these holes. A count's time grows with the steps, and only with the logarithm of the height.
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

    /// The weights, as the command takes them.
    pub(crate) fn weight_list(&self) -> String {
        self.weights.iter().map(Weight::to_string).collect::<Vec<_>>().join(",")
    }

    /// The problem as the command takes it, but with only the number of its holes.
    pub(crate) fn summary(&self) -> String {
        let summary = format!("{}{}", Self { holes: HolePattern::default(), ..self.clone() }, self.holes_in_words());
        number::with_short_numbers(&summary, Self::DIGITS_IN_A_SUMMARY)
    }

    /// The same in plain words, which name no flag.
    pub(crate) fn in_words(&self) -> String {
        let mut words = format!("{} {}x{}", self.model, self.width, self.height);
        if self.pieces != Pieces::usual_for(&self.model) {
            words += &format!(" for k = {}", self.pieces);
        }
        number::with_short_numbers(&(words + &self.setting_in_words()), Self::DIGITS_IN_A_SUMMARY)
    }

    /// The boundary, the weights, the modulus and the holes, each after a space.
    pub(crate) fn setting_in_words(&self) -> String {
        let mut words = String::new();
        if self.boundary != Boundary::Open {
            words += &format!(" on a {}", self.boundary);
        }
        if !self.weights.is_empty() {
            words += &format!(" with weight {}", self.weight_list());
        }
        words.extend(self.modulus.iter().map(|modulus| format!(" modulo {modulus}")));
        words + &self.holes_in_words()
    }

    fn holes_in_words(&self) -> String {
        match self.holes.single_cells().len() {
            _ if self.holes.has_ranges() => " with ranges of holes".into(),
            0 => String::new(),
            1 => " with 1 hole".into(),
            holes => format!(" with {holes} holes"),
        }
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

/// The words that ask for this problem after `transmat count`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}x{}", self.model, self.width, self.height)?;
        if self.pieces != Pieces::usual_for(&self.model) {
            write!(f, " -k {}", self.pieces)?;
        }
        if self.boundary != Boundary::Open {
            write!(f, " --boundary {}", self.boundary)?;
        }
        self.holes.options(&self.height).try_for_each(|option| f.write_str(&option))?;
        if !self.weights.is_empty() {
            write!(f, " --weight {}", self.weight_list())?;
        }
        self.modulus.iter().try_for_each(|modulus| write!(f, " --mod {modulus}"))
    }
}
