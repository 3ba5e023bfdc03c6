//! The closed polynomial for a fixed number of pieces, and exactly where it starts to hold.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, ToPrimitive, Zero};

use super::{Syntax, expression};
use crate::arith::huge;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::method::series::{self, Series};
use crate::method::{Cost, Job};
use crate::model::Task;
use crate::problem::{Pieces, Problem};
use crate::solver::Solver;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// n×n.
    Square,
    /// w×h.
    Rectangle,
    /// This width, and h rows.
    Strip(BigUint),
}

impl Shape {
    pub fn new(rectangle: bool, width: Option<BigUint>) -> Result<Self> {
        match (rectangle, width) {
            (true, Some(_)) => Err(Error::invalid("a formula is for a rectangle or for one width, not both")),
            (true, None) => Ok(Self::Rectangle),
            (false, width) => Ok(width.map_or(Self::Square, Self::Strip)),
        }
    }
}

/// Coefficients by the exponents of the shape's two variables.
type Polynomial = BTreeMap<[usize; 2], BigInt>;

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    shape: Shape,
    numerator: Polynomial,
    denominator: BigInt,
    /// It holds once every variable is at least this, and for no smaller bound.
    pub valid_from: u64,
}

impl Formula {
    /// The problem's sides are ignored.
    pub fn find(solver: &Solver, problem: &Problem, shape: Shape) -> Result<Self> {
        let Pieces::Exactly(k) = &problem.pieces else {
            return Err(Error::Invalid(format!(
                "a formula is for a given number of pieces, such as -k 3, and not for {}",
                problem.pieces
            )));
        };
        let out_of_reach =
            || Error::Limit(format!("a formula for {k} pieces is out of reach. What would help: a smaller k"));
        let k = u64::from(k.to_u32().ok_or_else(out_of_reach)?);
        // Any side past the threshold leads to the same small boards.
        let far = BigUint::from(k + 5);
        let width = if let Shape::Strip(width) = &shape { width.clone() } else { far.clone() };
        let task = Task::new(&Problem { width, height: far, ..problem.clone() });

        let planner = solver.planner.settled();
        let series = Series::new(&task, planner.resources(), &planner.cache).map_err(|_| out_of_reach())?;
        let (pieces, is_rectangle) = (k as f64 + 1.0, shape == Shape::Rectangle);
        let (terms, bits) = (
            pieces.powi(if is_rectangle { 3 } else { 2 }),
            pieces * (pieces.log2() + task.width.length.bits() as f64 + 4.0),
        );
        let expanding =
            Cost { seconds: terms * pieces * huge::product_seconds(bits / 2.0), bytes: terms * (bits / 4.0 + 200.0) };
        planner.admit(&format!("the formula for {k} pieces"), series.cost() + expanding, "a smaller k")?;
        let mut formula =
            solver.within(series.cost(), |context| Self::expand(shape, &series.bilinear_slope(context)?, context))?;

        let [across, along] = [&task.width, &task.height].map(|side| series::threshold(&task, side, k));
        formula.valid_from = if matches!(formula.shape, Shape::Strip(_)) { along } else { across.max(along) };
        let proven = formula.valid_from;
        while let Some(side) = formula.valid_from.checked_sub(1) {
            // Past `proven` both are polynomials of degree k in the other side, so k + 1 values do.
            let others = side..=proven + k;
            let boards: Vec<(BigUint, BigUint)> = match &formula.shape {
                Shape::Square => vec![(side.into(), side.into())],
                Shape::Strip(width) => vec![(width.clone(), side.into())],
                Shape::Rectangle => {
                    others.flat_map(|other| [(side.into(), other.into()), (other.into(), side.into())]).collect()
                }
            };
            for (width, height) in boards {
                let claimed = formula.numerator_at(&width, &height);
                if claimed
                    != &formula.denominator
                        * BigInt::from(solver.count(&Problem { width, height, ..problem.clone() })?.value().clone())
                {
                    return Ok(formula);
                }
            }
            formula.valid_from = side;
        }
        Ok(formula)
    }

    /// From x·Z′ = slope·Z. With P(n) = n!·Z(n) that is P(n) = Σ slope(j)·P(n−j)·(n−1)!/(n−j)!.
    fn expand(shape: Shape, slope: &[[Vec<BigInt>; 2]; 2], context: Context) -> Result<Self> {
        let k = slope[0][0].len() - 1;
        let mut scaled = vec![Polynomial::from([([0, 0], BigInt::one())])];
        for n in 1..=k {
            let (mut sum, mut falling) = (Polynomial::new(), BigInt::one());
            for j in 1..=n {
                for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(|&(a, b)| !slope[a][b][j].is_zero()) {
                    let (shift, factor) = match &shape {
                        Shape::Square => ([a + b, 0], BigUint::one()),
                        Shape::Rectangle => ([a, b], BigUint::one()),
                        Shape::Strip(width) => ([0, b], Pow::pow(width, a)),
                    };
                    let factor = &slope[a][b][j] * &falling * BigInt::from(factor);
                    for (exponents, coefficient) in &scaled[n - j] {
                        *sum.entry([exponents[0] + shift[0], exponents[1] + shift[1]]).or_default() +=
                            coefficient * &factor;
                    }
                }
                falling *= n - j;
            }
            scaled.push(sum);
            context.share(0.0).done()?;
        }
        let (mut numerator, factorial) = (scaled.swap_remove(k), (1..=k).product::<BigInt>());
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

    pub fn expression(&self, syntax: Syntax) -> String {
        let first = if self.shape == Shape::Square { "n" } else { "w" };
        let terms = self
            .numerator
            .iter()
            .rev()
            .map(|(&[a, b], coefficient)| (coefficient, syntax.monomial(&[(first, a), ("h", b)])));
        let numerator = expression::sum(terms);
        if self.denominator.is_one() { numerator } else { format!("({numerator})/{}", self.denominator) }
    }

    /// Where it holds, in words.
    pub fn condition(&self) -> String {
        let variables = match self.shape {
            Shape::Square => "n",
            Shape::Rectangle => "w, h",
            Shape::Strip(_) => "h",
        };
        format!("for {variables} >= {}", self.valid_from)
    }
}
