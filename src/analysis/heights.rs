//! From a strip's counts at the heights 0, step, 2·step, … to their shortest recurrence.
//!
//! Each kind of count has its own proven bound on the order. Twice as many terms as that bound determine the
//! recurrence, so the time is that of counting those boards and of fitting a recurrence to them. A board that is too
//! short to reach some holes is counted without those holes.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::packings::PackingsPlan;
use super::periodic;
use super::scale::SequenceScale;
use crate::methods::recurrence::packings::System;
use crate::methods::recurrence::{self, GradedSequence, Sequence, proving_cost};
use crate::methods::series;
use crate::model::Instance;
use crate::plan::Query;
use crate::problem::description::MAX_EXTENT;
use crate::problem::{Advice, Boundary, Error, Pieces, Problem, Result, Span, size};
use crate::runtime::{Cost, work};
use crate::solver::{Solver, Sum};
use crate::table::Table;

const WHAT: &str = "this recurrence";
const HELP: &[Advice] = &[Advice::SmallerWidthStepOrK];

/// The counts that a recurrence is asked for.
pub(super) struct HeightSequence<'a> {
    solver: &'a Solver,
    /// A board so tall that the rows below its holes are its longest run.
    problem: Problem,
    step: &'a BigUint,
    pub scale: SequenceScale,
    /// The row of the last hole, apart from those that repeat for ever.
    last_hole: BigUint,
    /// The number of first terms that need not obey the recurrence of the rest: those of boards that miss a hole, and
    /// on a torus those of fewer than 2 rows.
    irregular: usize,
}

/// What is expected of a recurrence before it is found.
pub(super) struct RecurrenceEstimate {
    pub order: f64,
    pub bits_per_term: f64,
}

impl<'a> HeightSequence<'a> {
    /// The problem's own height is ignored.
    pub fn new(solver: &'a Solver, problem: &Problem, step: &'a BigUint) -> Result<Self> {
        if step.is_zero() {
            return Err(Error::invalid("the step must be at least 1"));
        }
        problem.holes.validate(&problem.width, None)?;
        let last_hole = problem.holes.last_irregular_row();
        let problem =
            Problem { height: problem.holes.telling_height(&problem.width)?, modulus: None, ..problem.clone() };
        problem.validate()?;
        if problem.pieces == Pieces::Each {
            return Err(Error::invalid("a recurrence is not defined for -k each"));
        }

        let least_height = if problem.boundary == Boundary::Torus { 2u32 } else { 0 };
        let irregular = last_hole.clone().max(least_height.into()).div_ceil(step);
        if !last_hole.is_zero() {
            let bits = Instance::weighted(&Problem {
                height: last_hole.clone(),
                holes: Default::default(),
                ..problem.clone()
            })
            .exact_bits();
            solver.planner.admit(
                WHAT,
                proving_cost(size(&irregular), bits, solver.planner.resources()),
                &[Advice::EarlyHoles],
            )?;
        }
        let irregular = irregular.to_u32().ok_or_else(|| Error::out_of_reach(WHAT, &[Advice::EarlyHoles]))? as usize;
        Ok(Self { solver, scale: SequenceScale::new(&problem, step), problem, step, last_hole, irregular })
    }

    /// For a given number of pieces, for the most, and for holes that repeat, too little is known beforehand. The
    /// estimate is then the least possible.
    pub fn estimate(&self) -> Result<RecurrenceEstimate> {
        const SAMPLE_ROWS: u32 = 64;
        let is_total = matches!(self.problem.pieces, Pieces::Full | Pieces::Any);
        if !is_total || self.problem.width.is_zero() || self.problem.holes.never_ends() {
            return Ok(RecurrenceEstimate { order: 1.0, bits_per_term: 0.0 });
        }
        let instance = Instance::weighted(&self.problem);
        let plain = Instance { holes: Default::default(), ..instance.clone() };
        let [short, tall] = [1, 2].map(|times| plain.with_height((times * SAMPLE_ROWS).into()).exact_bits());
        let bits_per_term = (tall - short).max(0.0) / f64::from(SAMPLE_ROWS) * size(self.step);
        Ok(RecurrenceEstimate {
            order: totals_job(self.solver, &instance)?.order() + self.irregular as f64,
            bits_per_term,
        })
    }

    /// If a weight is x, the recurrence's terms are polynomials in x. Otherwise they are constant polynomials.
    pub fn shortest_recurrence(&self) -> Result<GradedSequence> {
        let instance = Instance::weighted(&self.problem);
        if instance.width.length.is_zero() {
            return self.by_table(1 + self.irregular);
        }
        if let Some(fewer) = self.problem.pieces.below_max() {
            if !self.problem.weights.is_empty() {
                let plan = PackingsPlan::new(&self.solver.planner, &instance, &fewer, WHAT)?;
                return self.by_table(plan.weighted_order_bound(self.solver, self.step, WHAT)? + self.irregular);
            }
            return Ok(self.of_packings(&instance, &fewer)?.as_constants());
        }
        if self.problem.holes.never_ends() {
            return self.by_table(periodic::order_bound(&self.solver.planner, &self.problem, self.step, WHAT, HELP)?);
        }
        if let Pieces::Exactly(k) = &self.problem.pieces {
            // From the series' threshold on, the count is a polynomial of degree at most k. With holes it is once
            // that many rows, and a piece's extent, lie below them: no cluster then spans the plain rows.
            let k = k
                .to_u32()
                .ok_or_else(|| Error::out_of_reach("a recurrence for so many pieces", &[Advice::SmallerK]))?;
            let for_holes = if self.last_hole.is_zero() { 0 } else { self.irregular + 2 * MAX_EXTENT };
            return self.by_table((series::thresholds(&instance, k.into())[1] + u64::from(k) + 1) as usize + for_holes);
        }
        let has_variable = self.problem.has_variable();
        let instance = if has_variable { Instance::by_powers_of_x(&self.problem) } else { instance };
        let job = totals_job(self.solver, &instance)?;
        let of_every_height = self.solver.within(job.finding_cost(), |context| job.graded_sequence(context))?;
        // A step of several rows takes a power of the matrix, whose minimal polynomial is no longer than the matrix's.
        let bound = (of_every_height.initial.len() + self.irregular).max(1);
        match self.last_hole.is_zero() {
            true if self.irregular == 0 && *self.step == 1u32.into() => Ok(Arc::unwrap_or_clone(of_every_height)),
            false if !has_variable => self.by_stream(&instance, bound),
            _ => self.by_table(bound),
        }
    }

    fn query(&self, term: usize) -> Result<Query> {
        let height = self.step * term;
        Query::new(&Problem { holes: self.problem.holes.down_to(&height), height, ..self.problem.clone() })
    }

    /// The cost of counting this many first terms one by one.
    fn cost_apart(&self, count: usize) -> Result<Cost> {
        let Some(last) = count.checked_sub(1) else { return Ok(Cost::default()) };
        let planning = Cost::from(2.0 * work::SETUP);
        Ok((self.solver.planner.choose(&self.query(last)?)?.cost + planning).times(count as f64))
    }

    /// This many first terms, counted one by one and scaled to integers.
    fn counts_apart(&self, count: usize) -> Result<Vec<Vec<BigInt>>> {
        let scaled = |term: usize| {
            let query = self.query(term)?;
            let sum = Sum::new(&query, self.solver.answer(&query)?);
            let scale = self.scale.of_term(term);
            Ok(sum.values().iter().map(|value| value.cleared_by(&scale)).collect())
        };
        (0..count).map(scaled).collect()
    }

    /// The heights after the irregular ones that prove a recurrence within this bound.
    fn regular_heights(&self, bound: usize) -> Span {
        let last_term = (2 * bound - 1).max(self.irregular);
        Span { first: self.step * self.irregular, step: self.step.clone(), last: self.step * last_term }
    }

    /// Finds the recurrence, whose order is at most `bound`. It counts the irregular terms, and `count_rest` adds the
    /// others, at the cost `rest`.
    fn prove(
        &self,
        bound: usize,
        rest: Cost,
        count_rest: impl FnOnce(&mut Vec<Vec<BigInt>>) -> Result<()>,
    ) -> Result<GradedSequence> {
        let last = self.regular_heights(bound).last;
        let by_cells = 2.0 * size(&self.problem.width) * size(&last);
        let tallest = Instance::weighted(&Problem { height: last, holes: Default::default(), ..self.problem.clone() });
        let proving = proving_cost(
            bound as f64,
            tallest.exact_bits().min(by_cells + tallest.weight_bits()),
            self.solver.planner.resources(),
        );
        // Polynomials are fitted at a point for each of their coefficients, and each of those is interpolated from all.
        let points = if self.problem.has_variable() { tallest.most_counted_pieces() + 1.0 } else { 1.0 };
        let proving =
            Cost { work: proving.work * points * (1.0 + points / bound as f64), bytes: proving.bytes * points };
        self.solver.planner.admit(WHAT, self.cost_apart(self.irregular)?.then(rest) + proving, HELP)?;
        let mut counts = self.counts_apart(self.irregular)?;
        count_rest(&mut counts)?;
        counts.truncate(2 * bound);
        if self.problem.has_variable() {
            let isa = self.solver.planner.isa;
            return self.solver.within(proving, |context| recurrence::from_polynomials(&counts, isa, context));
        }
        let constants: Vec<_> = counts.into_iter().flatten().collect();
        Ok(from_terms(self.solver, &constants, bound, proving)?.as_constants())
    }

    /// Takes the regular terms from a table of their heights.
    fn by_table(&self, bound: usize) -> Result<GradedSequence> {
        let table = Table::of_heights(&self.problem, self.regular_heights(bound));
        self.prove(bound, table.cost(&self.solver.planner)?, |counts| {
            table.run(self.solver, &mut |line| {
                if line.power.is_none_or(|power| power.is_zero()) {
                    counts.push(Vec::new());
                }
                let term = counts.len() - 1;
                counts[term].push(line.value.cleared_by(&self.scale.of_term(term)));
                Ok(())
            })
        })
    }

    /// Takes the regular terms from the recurrence along the last run. This is for totals with holes, which a table
    /// would count one by one.
    fn by_stream(&self, instance: &Instance, bound: usize) -> Result<GradedSequence> {
        let heights = self.regular_heights(bound);
        let job = totals_job(self.solver, &instance.with_height((&heights.last).max(&instance.height.length).clone()))?;
        let cost = job.stream_cost(self.step, heights.size());
        self.prove(bound, cost, |counts| {
            self.solver.within(cost, |context| {
                let mut emit = |count: BigInt| {
                    counts.push(vec![count]);
                    context.one_of(2 * bound).done().map(|()| counts.len() < 2 * bound)
                };
                job.stream((&heights.first, self.step), &mut emit, context.untracked())
            })
        })
    }

    fn of_packings(&self, instance: &Instance, fewer: &BigUint) -> Result<Sequence> {
        let system =
            PackingsPlan::new(&self.solver.planner, instance, fewer, WHAT)?.system(self.solver, self.step, WHAT)?;
        // The system includes the holes. So it gives every term, except those of a torus with fewer than 2 rows.
        let not_traces = if instance.height.wrapped { 1 + usize::from(*self.step == 1u32.into()) } else { 0 };
        of_system(self.solver, &system, self.step, &self.counts_apart(not_traces)?.concat())
    }
}

/// The job that finds the recurrence of an instance's totals, unless that is past a limit.
fn totals_job(solver: &Solver, instance: &Instance) -> Result<recurrence::RecurrenceJob> {
    let planner = &solver.planner;
    let what = format!("the recurrence for width {}", instance.width.length);
    let out_of_reach = |no_offer| planner.unplanned(&what, no_offer, &[Advice::SmallerWidth]);
    let job = recurrence::RecurrenceJob::new(instance, planner.resources(), &planner.cache, &planner.meter())
        .map_err(out_of_reach)?;
    planner.admit(&what, job.finding_cost(), &[Advice::SmallerWidth])?;
    Ok(job)
}

/// The recurrence of an instance's totals, in the length of its longest run. The width must be at least 1.
pub(super) fn of_totals(solver: &Solver, instance: &Instance) -> Result<Sequence> {
    let job = totals_job(solver, instance)?;
    solver.within(job.finding_cost(), |context| job.sequence(context))
}

/// The recurrence of a system's terms at the multiples of `step`. The numbers in `first` replace its first terms.
pub(super) fn of_system(solver: &Solver, system: &System, step: &BigUint, first: &[BigInt]) -> Result<Sequence> {
    let bound = system.order_bound() + first.len();
    let length = 2.0 * bound as f64 * size(step);
    let bits = length * system.bits_per_edge() + 64.0;
    let walking = system.walking_cost(length, bits, solver.planner.threads);
    let proving = proving_cost(bound as f64, bits, solver.planner.resources());
    solver.planner.admit(WHAT, walking + proving, HELP)?;
    let step = step.to_u64().ok_or_else(|| Error::out_of_reach(WHAT, HELP))?;
    let mut terms = solver.within(walking, |context| system.terms(step, 2 * bound, context))?;
    terms[..first.len()].clone_from_slice(first);
    from_terms(solver, &terms, bound, proving)
}

/// The shortest recurrence of a sequence that has one of at most this order, from twice as many terms.
fn from_terms(solver: &Solver, terms: &[BigInt], bound: usize, cost: Cost) -> Result<Sequence> {
    solver.within(cost, |context| recurrence::from_terms(&terms[..2 * bound], solver.planner.isa, context))
}
