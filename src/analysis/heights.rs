//! From a strip's counts at the heights 0, step, 2·step, … to their shortest recurrence.
//!
//! Each kind of count has its own proven bound on the order, and twice as many terms settle the matter. A
//! board that is too short to reach some holes goes without those.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::packings::Packings;
use super::scale::Scale;
use super::system::System;
use crate::arith::{Scalars, Words, fitting, primes};
use crate::context::Context;
use crate::description::MAX_EXTENT;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::recurrence::{self, Sequence};
use crate::method::{Cost, series};
use crate::model::{Task, size};
use crate::plan::Question;
use crate::problem::{Boundary, Pieces, Problem};
use crate::solver::{Solver, Sum};
use crate::table::{Span, Table};

const WHAT: &str = "this recurrence";
const HELP: &str = "a smaller width, step or k";

/// The counts that a recurrence is asked for.
pub(super) struct Heights<'a> {
    solver: &'a Solver,
    /// It is so tall that the rows below its holes are the longest stretch.
    problem: Problem,
    step: &'a BigUint,
    pub scale: Scale,
    last_hole: BigUint,
    /// The first terms, which need not follow the rest's rule: those of boards that miss a hole, and on a torus
    /// those of fewer than 2 rows.
    irregular: usize,
}

/// What is expected of a recurrence before it is found.
pub(super) struct Forecast {
    pub order: f64,
    pub bits_per_term: f64,
}

impl<'a> Heights<'a> {
    /// The problem's own height is ignored.
    pub fn new(solver: &'a Solver, problem: &Problem, step: &'a BigUint) -> Result<Self> {
        if step.is_zero() {
            return Err(Error::invalid("the step must be at least 1"));
        }
        let is_outside = |(x, y): &&(BigUint, BigUint)| x.is_zero() || y.is_zero() || *x > problem.width;
        if let Some((x, y)) = problem.holes.iter().find(is_outside) {
            return Err(Error::Invalid(format!(
                "the hole {x},{y} is outside the strip of width {} (column, then row, counted from 1)",
                problem.width
            )));
        }
        let last_hole = problem.holes.iter().map(|(_, row)| row).max().cloned().unwrap_or_default();
        let problem = Problem { height: 2u32 * &last_hole + 2u32, modulus: None, ..problem.clone() };
        problem.validate()?;
        if problem.pieces == Pieces::Each {
            return Err(Error::invalid("a recurrence is not defined for -k each"));
        }

        if problem.has_variable() {
            return Err(Error::invalid("a recurrence takes numbers for weights, and not x"));
        }
        if problem.pieces.below_max().is_some() && !problem.weights.is_empty() {
            return Err(Error::invalid("a recurrence for the most pieces takes no weights"));
        }

        let least_height = if problem.boundary == Boundary::Torus { 2u32 } else { 0 };
        let irregular = last_hole.clone().max(least_height.into()).div_ceil(step);
        if !last_hole.is_zero() {
            let bits = Task::weighted(&Problem { height: last_hole.clone(), ..problem.clone() }).exact_bits();
            solver.planner.admit(WHAT, proving_cost(solver, size(&irregular), bits), "holes in the first rows only")?;
        }
        let irregular = irregular.to_u32().ok_or_else(|| out_of_reach("holes in the first rows only"))? as usize;
        Ok(Self { solver, scale: Scale::new(&problem, step), problem, step, last_hole, irregular })
    }

    /// Of a given number of pieces or the most, too little is known beforehand, and it is the least.
    pub fn forecast(&self) -> Result<Forecast> {
        const SAMPLE_ROWS: u32 = 64;
        if !matches!(self.problem.pieces, Pieces::Full | Pieces::Any) || self.problem.width.is_zero() {
            return Ok(Forecast { order: 1.0, bits_per_term: 0.0 });
        }
        let task = Task::weighted(&self.problem);
        let plain = Task { holes: [].into(), ..task.clone() };
        let [short, tall] = [1, 2].map(|times| plain.with_height((times * SAMPLE_ROWS).into()).exact_bits());
        let bits_per_term = (tall - short).max(0.0) / f64::from(SAMPLE_ROWS) * size(self.step);
        Ok(Forecast { order: totals_job(self.solver, &task)?.order() + self.irregular as f64, bits_per_term })
    }

    pub fn shortest_recurrence(&self) -> Result<Sequence> {
        let task = Task::weighted(&self.problem);
        if task.width.length.is_zero() {
            return self.by_table(1 + self.irregular);
        }
        if let Some(fewer) = self.problem.pieces.below_max() {
            return self.of_packings(&task, &fewer);
        }
        if let Pieces::Exactly(k) = &self.problem.pieces {
            // From the series' threshold on, the count is a polynomial of degree at most k. With holes it is once
            // that many rows, and a piece's extent, lie below them: no cluster then spans the plain rows.
            let k = k.to_u32().ok_or_else(|| {
                Error::Limit("a recurrence for so many pieces is out of reach. What would help: a smaller k".into())
            })?;
            let for_holes = if self.last_hole.is_zero() { 0 } else { self.irregular + 2 * MAX_EXTENT };
            return self.by_table((series::thresholds(&task, k.into())[1] + u64::from(k) + 1) as usize + for_holes);
        }
        let every = of_totals(self.solver, &task)?;
        // The powers of a matrix with that minimal polynomial have none longer.
        let bound = (every.initial.len() + self.irregular).max(1);
        match self.last_hole.is_zero() {
            true if self.irregular == 0 && *self.step == 1u32.into() => Ok(every),
            true => self.by_table(bound),
            false => self.by_stream(&task, bound),
        }
    }

    fn question(&self, term: usize) -> Result<Question> {
        let height = self.step * term;
        let holes = self.problem.holes.iter().filter(|(_, row)| *row <= height).cloned().collect();
        Question::new(&Problem { holes: Arc::new(holes), height, ..self.problem.clone() })
    }

    /// The cost of counting this many first terms one by one.
    fn cost_apart(&self, count: usize) -> Result<Cost> {
        let Some(last) = count.checked_sub(1) else { return Ok(Cost::default()) };
        let planning = Cost { seconds: rates::PLAN, bytes: 0.0 };
        Ok((self.solver.planner.choose(&self.question(last)?)?.cost + planning).times(count as f64))
    }

    fn counts_apart(&self, count: usize) -> Result<Vec<BigInt>> {
        let scaled = |term: usize| {
            let question = self.question(term)?;
            Ok(Sum::new(&question, self.solver.answer(&question)?).value().cleared_by(&self.scale.of_term(term)))
        };
        (0..count).map(scaled).collect()
    }

    /// The heights after the irregular ones that prove a recurrence within this bound.
    fn regular_heights(&self, bound: usize) -> Span {
        let last_term = (2 * bound - 1).max(self.irregular);
        Span { first: self.step * self.irregular, step: self.step.clone(), last: self.step * last_term }
    }

    /// Proves the recurrence from the irregular terms and those that `count_rest` adds at that cost.
    fn prove(
        &self,
        bound: usize,
        rest: Cost,
        count_rest: impl FnOnce(&mut Vec<BigInt>) -> Result<()>,
    ) -> Result<Sequence> {
        let last = self.regular_heights(bound).last;
        let by_cells = 2.0 * size(&self.problem.width) * size(&last);
        let tallest = Task::weighted(&Problem { height: last, holes: Arc::default(), ..self.problem.clone() });
        let proving =
            proving_cost(self.solver, bound as f64, tallest.exact_bits().min(by_cells + tallest.weight_bits()));
        self.solver.planner.admit(WHAT, self.cost_apart(self.irregular)?.then(rest) + proving, HELP)?;
        let mut counts = self.counts_apart(self.irregular)?;
        count_rest(&mut counts)?;
        from_terms(self.solver, &counts, bound, proving)
    }

    fn by_table(&self, bound: usize) -> Result<Sequence> {
        let table = Table::of_heights(&self.problem, self.regular_heights(bound));
        self.prove(bound, table.cost(&self.solver.planner)?, |counts| {
            table.run(self.solver, &mut |line| {
                counts.push(line.value.cleared_by(&self.scale.of_term(counts.len())));
                Ok(())
            })
        })
    }

    /// For totals with holes, which a table would count one by one.
    fn by_stream(&self, task: &Task, bound: usize) -> Result<Sequence> {
        let heights = self.regular_heights(bound);
        let job = totals_job(self.solver, &task.with_height((&heights.last).max(&task.height.length).clone()))?;
        let cost = job.stream_cost(self.step, heights.size());
        self.prove(bound, cost, |counts| {
            self.solver.within(cost, |context| {
                let mut emit = |count: BigInt| {
                    counts.push(count);
                    context.one_of(2 * bound).done().map(|()| counts.len() < 2 * bound)
                };
                job.stream((&heights.first, self.step), &mut emit, context.share(0.0))
            })
        })
    }

    fn of_packings(&self, task: &Task, fewer: &BigUint) -> Result<Sequence> {
        let system = Packings::plan(&self.solver.planner, task, fewer, WHAT)?.system(self.solver, self.step, WHAT)?;
        // The system has the holes. Only a torus of fewer than 2 rows is not its trace.
        let not_traces = if task.height.wrapped { 1 + usize::from(*self.step == 1u32.into()) } else { 0 };
        of_system(self.solver, &system, self.step, &self.counts_apart(not_traces)?)
    }
}

fn out_of_reach(help: &str) -> Error {
    Error::Limit(format!("{WHAT} is out of reach. What would help: {help}"))
}

/// The job that finds the recurrence of a task's totals, unless that is past a limit.
fn totals_job(solver: &Solver, task: &Task) -> Result<recurrence::Recurrence> {
    let planner = &solver.planner;
    let what = format!("the recurrence for width {}", task.width.length);
    let out_of_reach = |unfit| planner.unplanned(&what, unfit, "a smaller width");
    let job = recurrence::Recurrence::new(task, planner.resources(), &planner.cache).map_err(out_of_reach)?;
    planner.admit(&what, job.finding_cost(), "a smaller width")?;
    Ok(job)
}

/// The recurrence of a task's totals, in the length of its longest stretch. The width must be at least 1.
pub(super) fn of_totals(solver: &Solver, task: &Task) -> Result<Sequence> {
    let job = totals_job(solver, task)?;
    solver.within(job.finding_cost(), |context| job.sequence(context))
}

/// The recurrence of a system's terms at the multiples of `step`, with these in place of the first.
pub(super) fn of_system(solver: &Solver, system: &System, step: &BigUint, first: &[BigInt]) -> Result<Sequence> {
    let bound = system.order_bound() + first.len();
    let length = 2.0 * bound as f64 * size(step);
    let bits = length * system.bits_per_edge() + 64.0;
    let walking = system.walking_cost(length, bits, solver.planner.threads);
    let proving = proving_cost(solver, bound as f64, bits);
    solver.planner.admit(WHAT, walking + proving, HELP)?;
    let step = step.to_u64().ok_or_else(|| out_of_reach(HELP))?;
    let mut terms = solver.within(walking, |context| system.terms(step, 2 * bound, context))?;
    terms[..first.len()].clone_from_slice(first);
    from_terms(solver, &terms, bound, proving)
}

/// For a bound on the order, and the bits of the last term.
fn proving_cost(solver: &Solver, bound: f64, bits: f64) -> Cost {
    let (planner, count) = (&solver.planner, 2.0 * bound);
    let per_prime =
        count * (bits * rates::LINEAR_BIT + count * fitting::step_seconds(planner.isa, 2) + rates::FITTED_TERM);
    Cost { seconds: bits / 25.0 * per_prime / planner.threads as f64, bytes: count * (bits * 1.2 + 400.0) }
}

/// The shortest recurrence of a sequence that has one of at most this order, from twice as many terms.
fn from_terms(solver: &Solver, terms: &[BigInt], bound: usize, cost: Cost) -> Result<Sequence> {
    // The proof looks at no term past these.
    let terms = &terms[..2 * bound];
    let term_bits = terms.iter().map(BigInt::bits).max().unwrap_or(0) as f64;
    let residues = |primes: &[u64], context: Context| {
        context.steps(primes.len(), |index| Words::new(primes[index]).embed_all(terms))
    };
    solver.within(cost, |context| {
        recurrence::prove(bound, |_| term_bits, primes::descending(31, 1), residues, solver.planner.isa, context)
    })
}
