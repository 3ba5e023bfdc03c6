//! The shortest recurrence of a strip's counts over the integers.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::{Syntax, expression, strip_task};
use crate::arith::{Integers, Scalars, Words, fitting, poly, primes};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::recurrence::{self, Sequence};
use crate::method::{Cost, series};
use crate::model::{Task, size};
use crate::problem::{Pieces, Problem};
use crate::solver::Solver;
use crate::table::{Span, Table};

/// a(n) = c1·a(n−1) + c2·a(n−2) + …, where a(n) is the count for height n·`step`.
#[derive(Clone, Debug)]
pub(crate) struct Recurrence {
    sequence: Sequence,
    pub step: BigUint,
}

impl Recurrence {
    /// The problem's height is ignored.
    pub fn find(solver: &Solver, problem: &Problem, step: &BigUint) -> Result<Self> {
        if step.is_zero() {
            return Err(Error::invalid("the step must be at least 1"));
        }
        let solver = &solver.for_one_query();
        let sequence = match &problem.pieces {
            Pieces::Exactly(k) => {
                let task = strip_task(&problem.clone().pieces(Pieces::Any), "a recurrence")?;
                // From the series' threshold on, the count is a polynomial of degree at most k.
                let k = k.to_u32().ok_or_else(|| {
                    Error::Limit("a recurrence for so many pieces is out of reach. What would help: a smaller k".into())
                })?;
                let bound = series::thresholds(&task, k.into())[1] + u64::from(k) + 1;
                from_counts(solver, problem, step, bound as usize)?
            }
            _ => match of_totals(solver, &strip_task(problem, "a recurrence")?)? {
                every if *step == 1u32.into() => every,
                // The powers of a matrix with that minimal polynomial have none longer.
                every => from_counts(solver, problem, step, every.initial.len())?,
            },
        };
        Ok(Self { sequence, step: step.clone() })
    }

    /// The generating function's, constant term first.
    pub fn denominator(&self) -> Vec<BigInt> {
        let mut reversed = self.sequence.monic.iter().rev().cloned().collect();
        poly::trim(&Integers::EXACT, &mut reversed);
        reversed
    }

    /// The fraction is in lowest terms, since a common factor would give a shorter recurrence.
    pub fn numerator(&self) -> Vec<BigInt> {
        let mut numerator = poly::product(&Integers::EXACT, self.initial(), &self.denominator(), self.valid_from());
        poly::trim(&Integers::EXACT, &mut numerator);
        numerator.resize(numerator.len().max(1), BigInt::ZERO);
        numerator
    }

    pub fn coefficients(&self) -> Vec<BigInt> {
        self.denominator()[1..].iter().map(|coefficient| -coefficient).collect()
    }

    pub fn order(&self) -> usize {
        self.denominator().len() - 1
    }

    pub fn valid_from(&self) -> usize {
        self.initial().len()
    }

    pub fn initial(&self) -> &[BigInt] {
        &self.sequence.initial
    }

    pub fn generating_function(&self, syntax: Syntax) -> String {
        format!("({})/({})", syntax.polynomial(&self.numerator()), syntax.polynomial(&self.denominator()))
    }

    /// The name of the index: the height itself, unless there is a step.
    pub fn index(&self) -> &'static str {
        if self.step == 1u32.into() { "h" } else { "n" }
    }
}

/// The recurrence of a task's totals, for every height.
pub(super) fn of_totals(solver: &Solver, task: &Task) -> Result<Sequence> {
    if task.width.length.is_zero() {
        return Ok(Sequence { monic: vec![(-1).into(), 1.into()], initial: vec![1.into()] });
    }
    let planner = &solver.planner;
    let what = format!("the recurrence for width {}", task.width.length);
    let out_of_reach = |unfit| planner.unplanned(&what, unfit, "a smaller width");
    let job = recurrence::Recurrence::new(task, planner.resources(), &planner.cache).map_err(out_of_reach)?;
    planner.admit(&what, job.finding_cost(), "a smaller width")?;
    solver.within(job.finding_cost(), |context| job.sequence(context))
}

/// The recurrence of the counts at heights 0, step, 2·step, …, given a proven bound on its order.
fn from_counts(solver: &Solver, problem: &Problem, step: &BigUint, bound: usize) -> Result<Sequence> {
    let last = step * (2 * bound - 1);
    let table = Table::of_heights(problem, Span { first: BigUint::ZERO, step: step.clone(), last: last.clone() });
    let (planner, count) = (&solver.planner, 2.0 * bound as f64);
    let bits = Task::new(&Problem { height: last, ..problem.clone() })
        .exact_bits()
        .min(size(&problem.width) * size(step) * count * 2.0);
    let per_prime =
        count * (bits * rates::LINEAR_BIT + count * fitting::step_seconds(planner.isa, 2) + rates::FITTED_TERM);
    let proving =
        Cost { seconds: bits / 25.0 * per_prime / planner.threads as f64, bytes: count * (bits * 1.2 + 400.0) };
    planner.admit("this recurrence", table.cost(planner)? + proving, "a smaller width, step or k")?;

    let mut counts: Vec<BigInt> = Vec::new();
    table.run(solver, &mut |line| {
        counts.push(line.count.clone().into());
        Ok(())
    })?;
    // The proof looks at no term past these.
    let term_bits = counts.iter().map(BigInt::bits).max().unwrap_or(0) as f64;
    let residues = |primes: &[u64], context: Context| {
        context.steps(primes.len(), |index| Words::new(primes[index]).embed_all(&counts))
    };
    solver.within(proving, |context| {
        recurrence::prove(bound, |_| term_bits, primes::descending(31, 1), residues, planner.isa, context)
    })
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |numbers: &[BigInt]| numbers.iter().map(BigInt::to_string).collect::<Vec<_>>().join(", ");
        let (index, coefficients) = (self.index(), self.coefficients());
        let earlier =
            coefficients.iter().zip(1..).map(|(coefficient, back)| (coefficient, format!("a({index}-{back})")));
        writeln!(f, "order: {}", self.order())?;
        writeln!(f, "coefficients: {}", list(&coefficients))?;
        writeln!(f, "recurrence: a({index}) = {}, for {index} >= {}", expression::sum(earlier), self.valid_from())?;
        if index != "h" {
            writeln!(f, "where: a(n) is the count for height {}*n", self.step)?;
        }
        writeln!(f, "first terms, from {index} = 0: {}", list(self.initial()))?;
        write!(f, "generating function: {}", self.generating_function(Syntax::Caret))
    }
}
