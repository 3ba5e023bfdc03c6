//! The shortest recurrence of a strip's counts, or of its counting polynomials.

mod scaled;
mod term;

pub(crate) use scaled::{Polynomial, ScaledRecurrence};

use std::fmt;

use num_bigint::BigUint;

use super::heights::HeightSequence;
use crate::arith::Fraction;
use crate::problem::{Error, Pieces, Problem, Result, Weight};
use crate::solver::Solver;

/// a(n) = c1·a(n−1) + c2·a(n−2) + …, where a(n) is the count for n steps of rows.
///
/// Its numbers are whole unless a weight is not. It prints as `transmat recurrence` does.
#[derive(Clone, Debug)]
pub struct Recurrence(pub(crate) ScaledRecurrence);

/// A [`Recurrence`] whose terms and coefficients are polynomials in x. Each polynomial is the list of its coefficients,
/// constant term first, and 0 is the empty list.
///
/// It prints as `transmat recurrence --graded` does.
#[derive(Clone, Debug)]
pub struct GradedRecurrence(pub(crate) ScaledRecurrence);

impl Problem {
    /// The same problem with an x for each piece, beside its weight.
    pub(crate) fn graded(&self) -> Result<Self> {
        if self.has_variable() {
            return Err(Error::invalid("a graded recurrence has an x for each piece, so no weight can be x"));
        }
        let weights = if self.weights.is_empty() { vec![1.into()] } else { self.weights.clone() };
        let pieces = if self.pieces == Pieces::Each { Pieces::Any } else { self.pieces.clone() };
        Ok(self
            .clone()
            .pieces(pieces)
            .weights(weights.into_iter().map(|weight| Weight { is_variable: true, ..weight })))
    }
}

impl Solver {
    /// The shortest linear recurrence of the counts at the heights 0, `step`, 2·`step`, …, proven.
    ///
    /// The problem's own height and modulus are ignored. A board that is too short to reach some of the holes goes
    /// without those.
    ///
    /// ```
    /// use transmat::{Fraction, Problem, Solver};
    ///
    /// let recurrence = Solver::new().recurrence(&Problem::dominoes(4, 0), 1u32)?;
    /// assert_eq!(recurrence.coefficients(), [1, 5, 1, -1].map(Fraction::from));
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn recurrence(&self, problem: &Problem, step: impl Into<BigUint>) -> Result<Recurrence> {
        if problem.has_variable() {
            return Err(Error::invalid(
                "this recurrence takes numbers for weights; with x, ask for the graded recurrence",
            ));
        }
        self.scaled_recurrence(problem, step.into(), None).map(Recurrence)
    }

    /// The same for the counting polynomials, in which x counts the pieces. If some weights are x, it counts only the
    /// pieces that have those.
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let recurrence = Solver::new().graded_recurrence(&Problem::kings(2, 0), 1u32)?;
    /// assert_eq!(recurrence.coefficients(), [vec![1.into()], vec![0.into(), 2.into()]]);
    /// assert!(recurrence.to_string().ends_with("(1 + 2*x*y)/(1 - y - 2*x*y^2)"));
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn graded_recurrence(&self, problem: &Problem, step: impl Into<BigUint>) -> Result<GradedRecurrence> {
        let problem = if problem.has_variable() { problem } else { &problem.graded()? };
        self.scaled_recurrence(problem, step.into(), None).map(GradedRecurrence)
    }

    /// The recurrence of numbers or, if a weight is x, of polynomials. It is shown modulo `modulus`.
    pub(crate) fn scaled_recurrence(
        &self,
        problem: &Problem,
        step: BigUint,
        modulus: Option<BigUint>,
    ) -> Result<ScaledRecurrence> {
        Problem { holes: Default::default(), modulus: modulus.clone(), ..problem.clone() }.validate()?;
        let solver = self.for_one_query();
        let heights = HeightSequence::new(&solver, problem, &step)?;
        let sequence = heights.shortest_recurrence()?;
        Ok(ScaledRecurrence { sequence, scale: heights.scale, step, is_graded: problem.has_variable(), modulus })
    }

    /// The term of a recurrence with this index, which may be huge if the recurrence has a
    /// [modulus](Recurrence::modulo).
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let solver = Solver::new();
    /// let recurrence = solver.recurrence(&Problem::kings(8, 0), 1u32)?;
    /// assert_eq!(solver.term(&recurrence, 8u32)?.to_string(), "1355115601");
    /// assert_eq!(solver.term(&recurrence.modulo(1_000_000u32)?, 10u64.pow(18))?.to_string(), "220519");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn term(&self, Recurrence(recurrence): &Recurrence, index: impl Into<BigUint>) -> Result<Fraction> {
        let (coefficients, initial) = (recurrence.coefficients(), recurrence.initial());
        self.term_of(&coefficients, &initial, &index.into(), recurrence.modulus.as_ref()).map(scaled::constant)
    }
}

/// The methods that both kinds of recurrence have. `$value` turns a polynomial into a `$value_type`.
macro_rules! recurrence_methods {
    ($type:ident, $value_type:ty, $value:expr) => {
        impl $type {
            /// c1, c2, ….
            pub fn coefficients(&self) -> Vec<$value_type> {
                self.0.coefficients().into_iter().map($value).collect()
            }

            /// The number of coefficients.
            pub fn order(&self) -> usize {
                self.0.order()
            }

            /// The first index for which the recurrence holds.
            pub fn valid_from(&self) -> usize {
                self.0.valid_from()
            }

            /// The terms before that index.
            pub fn initial(&self) -> Vec<$value_type> {
                self.0.initial().into_iter().map($value).collect()
            }

            /// The numerator of the generating function in lowest terms. Item n is for n steps of rows.
            pub fn numerator(&self) -> Vec<$value_type> {
                self.0.numerator().into_iter().map($value).collect()
            }

            /// The denominator of the generating function. Item n is for n steps of rows.
            pub fn denominator(&self) -> Vec<$value_type> {
                self.0.denominator().into_iter().map($value).collect()
            }

            /// The same recurrence with its numbers reduced to 0 … `modulus` − 1. It keeps its order, although a
            /// shorter one may hold in that modulus. The modulus must be able to invert the weights' denominators.
            pub fn modulo(self, modulus: impl Into<BigUint>) -> Result<Self> {
                self.0.modulo(modulus.into()).map(Self)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

recurrence_methods!(Recurrence, Fraction, scaled::constant);
recurrence_methods!(GradedRecurrence, Vec<Fraction>, std::convert::identity);
