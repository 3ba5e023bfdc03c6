//! The closed polynomial for a fixed number of pieces, and exactly where it starts to hold.
//!
//! The method `series` gives the logarithm of the counting polynomial Z up to x^k. On large boards that is linear in
//! each side, so its exponential has polynomials in the sides for coefficients. The series proves the formula from some
//! side on, and counts of the smaller boards show how far down it still holds.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, ToPrimitive, Zero};

use super::{Syntax, expression};
use crate::arith::{Fraction, Semiring, huge};
use crate::methods::Job;
use crate::methods::series::{self, Series};
use crate::model::Instance;
use crate::problem::description::MAX_EXTENT;
use crate::problem::{Advice, Error, Pieces, Problem, Result};
use crate::runtime::{Context, Cost};
use crate::solver::Solver;

/// The boards that a [`Formula`] is for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// n×n.
    Square,
    /// w×h.
    Rectangle,
    /// This width, and h rows.
    Strip(BigUint),
}

impl Shape {
    pub(crate) fn new(rectangle: bool, width: Option<BigUint>) -> Result<Self> {
        match (rectangle, width) {
            (true, Some(_)) => Err(Error::invalid("a formula is for a rectangle or for one width, not both")),
            (true, None) => Ok(Self::Rectangle),
            (false, width) => Ok(width.map_or(Self::Square, Self::Strip)),
        }
    }
}

/// Coefficients by the exponents of the shape's two variables.
type PolynomialInSides = BTreeMap<[usize; 2], BigInt>;

/// The ring of [`PolynomialInSides`].
struct Polynomials;

impl Semiring for Polynomials {
    type Elem = PolynomialInSides;

    fn number(&self, value: u64) -> PolynomialInSides {
        PolynomialInSides::from([([0, 0], value.into())])
    }

    fn add(&self, a: &PolynomialInSides, b: &PolynomialInSides) -> PolynomialInSides {
        let one = self.number(1);
        self.dot([(a, &one), (b, &one)].into_iter())
    }

    fn mul(&self, a: &PolynomialInSides, b: &PolynomialInSides) -> PolynomialInSides {
        self.dot([(a, b)].into_iter())
    }

    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a PolynomialInSides, &'a PolynomialInSides)>,
    ) -> PolynomialInSides {
        let mut sum = PolynomialInSides::new();
        for (a, b) in pairs {
            for (shift, factor) in b {
                for (exponents, coefficient) in a {
                    *sum.entry([exponents[0] + shift[0], exponents[1] + shift[1]]).or_default() += coefficient * factor;
                }
            }
        }
        sum
    }

    fn grows(&self) -> bool {
        true
    }
}

/// The count of a fixed number of pieces, as a polynomial in the board's sides.
#[derive(Clone, Debug)]
pub struct Formula {
    shape: Shape,
    numerator: PolynomialInSides,
    denominator: BigInt,
    valid_from: u64,
}

impl Solver {
    /// The closed polynomial for the problem's number of pieces. Its own sides, holes and modulus are ignored.
    ///
    /// ```
    /// use transmat::{Problem, Shape, Solver};
    ///
    /// let formula = Solver::new().formula(&Problem::kings(0, 0).exactly(2), Shape::Square)?;
    /// assert_eq!(formula.expression(), "(n**4 - 9*n**2 + 12*n - 4)/2");
    /// assert_eq!(formula.at(3u32, 3u32), 16.into());
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn formula(&self, problem: &Problem, shape: Shape) -> Result<Formula> {
        Formula::find(self, &Problem { holes: Default::default(), modulus: None, ..problem.clone() }, shape)
    }
}

/// The cost of [`Formula::expand`] for k pieces.
fn expanding_cost(k: u64, shape: &Shape, instance: &Instance) -> Cost {
    /// A term's place in its map, apart from its digits.
    const TERM_BYTES: f64 = 200.0;
    let polynomials = k as f64 + 1.0;
    let terms = polynomials.powi(if *shape == Shape::Rectangle { 3 } else { 2 });
    let bits = polynomials * (polynomials.log2() + instance.width.length.bits() as f64 + 4.0);
    Cost { work: terms * polynomials * huge::product_work(bits / 2.0), bytes: terms * (bits / 4.0 + TERM_BYTES) }
}

impl Formula {
    fn find(solver: &Solver, problem: &Problem, shape: Shape) -> Result<Self> {
        let Pieces::Exactly(k) = &problem.pieces else {
            return Err(Error::Invalid(format!(
                "a formula is for a given number of pieces, such as k = 3, and not for {}",
                problem.pieces
            )));
        };
        if !problem.weights.is_empty() {
            return Err(Error::invalid("a formula takes no weights"));
        }
        let out_of_reach = || Error::out_of_reach(format!("a formula for {k} pieces"), &[Advice::SmallerK]);
        let k = u64::from(k.to_u32().ok_or_else(out_of_reach)?);
        // Any side past the threshold leads to the same small boards.
        let far = BigUint::from((k + 1) * MAX_EXTENT as u64);
        let width = if let Shape::Strip(width) = &shape { width.clone() } else { far.clone() };
        let instance = Instance::new(&Problem { width, height: far, ..problem.clone() });

        let solver = &solver.for_one_query();
        let planner = &solver.planner;
        let what = format!("the formula for {k} pieces");
        let series = Series::new(&instance, planner.resources(), &planner.cache, &planner.meter())
            .map_err(|no_offer| planner.unplanned(&what, no_offer, &[Advice::SmallerK]))?;
        let expanding = expanding_cost(k, &shape, &instance);
        let cost = series.cost() + expanding;
        planner.admit(&what, cost, &[Advice::SmallerK])?;
        let mut formula = solver.within(cost, |context| {
            let expanding_share = expanding.work / cost.work;
            let slope = series.bilinear_slope(context.share(1.0 - expanding_share))?;
            Self::expand(shape, &slope, context.share(expanding_share))
        })?;

        let [across, along] = series::thresholds(&instance, k);
        let proven = if matches!(formula.shape, Shape::Strip(_)) { along } else { across.max(along) };
        formula.valid_from = proven;
        // Past `proven`, the formula and the count are both polynomials of degree k in the other side. So k + 1 values
        // of that side decide whether they are equal.
        while let Some(side) = formula.valid_from.checked_sub(1)
            && formula.holds_at(side, proven + k, solver, problem)?
        {
            formula.valid_from = side;
        }
        Ok(formula)
    }

    /// Whether the formula gives the count on the boards whose smallest variable is `side`. A rectangle's other side is
    /// tried up to `longest`.
    fn holds_at(&self, side: u64, longest: u64, solver: &Solver, problem: &Problem) -> Result<bool> {
        let boards: Vec<(BigUint, BigUint)> = match &self.shape {
            Shape::Square => vec![(side.into(), side.into())],
            Shape::Strip(width) => vec![(width.clone(), side.into())],
            Shape::Rectangle => {
                (side..=longest).flat_map(|other| [(side.into(), other.into()), (other.into(), side.into())]).collect()
            }
        };
        for (width, height) in boards {
            let claimed = self.numerator_at(&width, &height);
            let count = solver.count(&Problem { width, height, ..problem.clone() })?;
            if claimed != &self.denominator * BigInt::from(count.value().clone()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The coefficient of x^k in Z, from the factors of 1, h, w and w·h in x·Z′/Z. It works with k!·Z, whose
    /// coefficients up to x^k are polynomials over the integers.
    fn expand(shape: Shape, bilinear: &[[Vec<BigInt>; 2]; 2], context: Context) -> Result<Self> {
        let k = bilinear[0][0].len() - 1;
        let mut slope = vec![PolynomialInSides::new(); k + 1];
        for (across, along) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (exponents, factor) = match &shape {
                Shape::Square => ([across + along, 0], BigInt::one()),
                Shape::Rectangle => ([across, along], BigInt::one()),
                Shape::Strip(width) => ([0, along], if across == 1 { width.clone().into() } else { BigInt::one() }),
            };
            let terms = slope.iter_mut().zip(&bilinear[across][along]);
            for (polynomial, coefficient) in terms.filter(|(_, coefficient)| !coefficient.is_zero()) {
                *polynomial.entry(exponents).or_default() += coefficient * &factor;
            }
        }
        let factorial = (1..=k).product::<BigInt>();
        let constant = PolynomialInSides::from([([0, 0], factorial.clone())]);
        let divide = |mut polynomial: PolynomialInSides, n: u64| {
            polynomial.values_mut().for_each(|coefficient| *coefficient /= n);
            polynomial
        };
        let mut numerator = series::from_slope(&Polynomials, &slope, constant, divide, context)?.swap_remove(k);
        let common =
            numerator.values().fold(factorial.clone(), |common, coefficient| common.gcd(&(coefficient % &common)));
        numerator.values_mut().for_each(|coefficient| *coefficient /= &common);
        Ok(Self { shape, numerator, denominator: factorial / common, valid_from: 0 })
    }

    fn numerator_at(&self, width: &BigUint, height: &BigUint) -> BigInt {
        let term = |(&[a, b], coefficient): (&[usize; 2], &BigInt)| {
            coefficient * BigInt::from(Pow::pow(width, a) * Pow::pow(height, b))
        };
        self.numerator.iter().map(term).sum()
    }

    /// The polynomial, with `**` for powers, as SymPy reads it.
    pub fn expression(&self) -> String {
        self.spelled(Syntax::Python)
    }

    /// The formula holds once every variable is at least this number, and no smaller number would do.
    pub fn valid_from(&self) -> u64 {
        self.valid_from
    }

    /// The formula's value on a board. A square's formula reads only the width, and a strip's only the height.
    pub fn at(&self, width: impl Into<BigUint>, height: impl Into<BigUint>) -> Fraction {
        Fraction::new(self.numerator_at(&width.into(), &height.into()), self.denominator.magnitude().clone())
    }

    pub(crate) fn spelled(&self, syntax: Syntax) -> String {
        let first = if self.shape == Shape::Square { "n" } else { "w" };
        let term = |(&[a, b], coefficient): (&[usize; 2], &BigInt)| {
            (Fraction::from(coefficient.clone()), syntax.monomial(&[(first, a), ("h", b)]))
        };
        let numerator = expression::sum(self.numerator.iter().rev().map(term));
        if self.denominator.is_one() { numerator } else { format!("({numerator})/{}", self.denominator) }
    }
}
