//! Exact samples. This file chooses a sampler for the problem, checks its cost against the limits, and draws in
//! batches.

use std::ops::Range;

use num_traits::Zero;

use super::board::{Arrangement, Placement};
use super::rejection::RejectionSampler;
use super::shown::{SMALLER, ShownProblem};
use super::table_plan::TablePlan;
use super::table_sampler;
use crate::arith::random::Random;
use crate::methods::determinant::{Region, Sampler};
use crate::problem::{Advice, Problem, Result};
use crate::runtime::{Context, Cost, Work, work};
use crate::solver::Solver;

/// Samples go down the board together, and share its tables and trellises. A batch has about this many cells.
const CELLS_IN_A_BATCH: usize = 1 << 23;
const LARGEST_BATCH: usize = 1 << 16;
/// The memory of one piece, in a list that may have grown to twice its length.
const PIECE_BYTES: f64 = 2.0 * size_of::<Placement>() as f64;
/// The memory of a sample beside its pieces.
const SAMPLE_BYTES: f64 = 200.0;

/// How many samples are wanted, and what becomes of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleRequest {
    pub count: u64,
    pub seed: u64,
    /// The memory that the receiver keeps for each piece.
    pub kept_piece_bytes: f64,
}

impl SampleRequest {
    /// The samples with these numbers, from a sampler that draws one at a time. Each has its own stream of the seed.
    fn draw_each(
        self,
        numbers: Range<u64>,
        draw: impl Fn(&mut Random) -> Result<Vec<Placement>> + Sync,
        context: Context,
    ) -> Result<Vec<Vec<Placement>>> {
        let tick = context.one_of(self.count as usize);
        let sample = |index: usize| {
            let placements = draw(&mut Random::new(self.seed, numbers.start + index as u64))?;
            tick.done().map(|()| placements)
        };
        context.map((numbers.end - numbers.start) as usize, sample).into_iter().collect()
    }
}

/// The sampler that planning has chosen. It has done no work yet.
enum SamplerChoice {
    /// The only arrangement has no piece.
    Bare,
    Tables(Box<TablePlan>),
    Region(Box<Sampler>),
    Rejection(RejectionSampler),
}

impl Solver {
    /// Independent arrangements, exactly uniform, or in proportion to the problem's [weights](Problem::weights),
    /// which must be positive.
    ///
    /// A seed gives the same samples on any threads and machine, and a larger count only adds to them. It is an error
    /// if there is no arrangement.
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let samples = Solver::new().sample(&Problem::kings(8, 8).exactly(12), 3, 2024)?;
    /// assert!(samples.iter().all(|kings| kings.pieces().len() == 12));
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn sample(&self, problem: &Problem, count: usize, seed: u64) -> Result<Vec<Arrangement>> {
        let request = SampleRequest { count: count as u64, seed, kept_piece_bytes: PIECE_BYTES };
        let mut samples = Vec::new();
        self.sample_each(problem, request, &mut |sample| {
            samples.push(sample);
            Ok(())
        })?;
        Ok(samples)
    }

    /// Hands the samples over as they are made.
    pub(crate) fn sample_each(
        &self,
        problem: &Problem,
        request: SampleRequest,
        receive: &mut (dyn FnMut(Arrangement) -> Result<()> + Send),
    ) -> Result<()> {
        let none = || ShownProblem::no_arrangement(problem);
        let shown = ShownProblem::new(problem)?.ok_or_else(none)?;
        let batch = (CELLS_IN_A_BATCH / shown.board.area().max(1)).clamp(self.planner.threads, LARGEST_BATCH);
        let (choice, cost) = self.plan_samples(&shown, request, batch)?;
        let mut batches =
            (0..request.count).step_by(batch).map(|first| first..request.count.min(first.saturating_add(batch as u64)));
        let mut deliver = |samples: Vec<Vec<Placement>>, context: Context| {
            let mut arrangements = samples.into_iter().map(|placements| shown.arrangement(placements));
            context.exempt(|_| arrangements.try_for_each(&mut *receive))
        };
        self.within(cost, |context| match choice {
            SamplerChoice::Bare => {
                batches.try_for_each(|numbers| deliver(numbers.map(|_| Vec::new()).collect(), context))
            }
            SamplerChoice::Tables(plan) => {
                let passes = plan.starts() + 2.0 * (request.count as f64 / batch as f64).ceil();
                let tick = context.share(1.0 / (passes * plan.height()));
                let mut start_counts = plan.start_counts(tick)?;
                if start_counts.total.is_zero() {
                    return Err(none());
                }
                batches.try_for_each(|numbers| {
                    deliver(table_sampler::draw(&mut start_counts, request.seed, numbers, tick)?, context)
                })
            }
            SamplerChoice::Region(mut sampler) => {
                let has_tiling = sampler.prepare(context.untracked())?;
                if !has_tiling {
                    return Err(none());
                }
                let draw = |random: &mut Random| {
                    let dominoes = sampler.sample(random, context.with_threads(1))?;
                    Ok(dominoes.into_iter().map(|domino| shown.placement_of(domino)).collect())
                };
                batches.try_for_each(|numbers| deliver(request.draw_each(numbers, draw, context)?, context))
            }
            SamplerChoice::Rejection(sampler) => {
                let draw = |random: &mut Random| sampler.sample(random, context);
                batches.try_for_each(|numbers| deliver(request.draw_each(numbers, draw, context)?, context))
            }
        })
    }

    fn plan_samples(
        &self,
        shown: &ShownProblem,
        request: SampleRequest,
        batch: usize,
    ) -> Result<(SamplerChoice, Cost)> {
        let planner = &self.planner;
        let count = request.count as f64;
        let what = shown.asked("sampling ");
        let batches = (count / batch as f64).ceil();
        let batch = count.min(batch as f64);
        let (choice, drawing) = if shown.is_bare() {
            (SamplerChoice::Bare, Cost::default())
        } else if let Some(sampler) = Region::of(&shown.instance).and_then(|region| Sampler::new(region, planner.isa)) {
            let cost = sampler.cost(count, planner.resources());
            (SamplerChoice::Region(Box::new(sampler)), cost)
        } else if let Some(sampler) = RejectionSampler::new(shown) {
            let cost = Cost::from(count * sampler.work());
            (SamplerChoice::Rejection(sampler), cost)
        } else {
            let plan = TablePlan::plan(shown.clone(), planner, &what)?;
            let starts = plan.starts().min(batch).max(1.0);
            let walks = Cost { work: count * plan.walk_work(), bytes: batch * plan.bits() / 4.0 };
            let cost = plan.cost(batches * starts) + plan.trellises(batch / starts).times(batches * starts) + walks;
            (SamplerChoice::Tables(Box::new(plan)), cost)
        };
        let kept = request.kept_piece_bytes * (shown.pieces() + SAMPLE_BYTES / PIECE_BYTES);
        let handling = Cost {
            work: count * Self::showing_work(shown.board.area() as f64),
            bytes: batch * (shown.pieces() * PIECE_BYTES + SAMPLE_BYTES) + count * kept,
        };
        let help = if request.count > 1 { &[Advice::FewerSamples, Advice::NarrowerBoard] } else { SMALLER };
        planner.admit(what, drawing + handling, help)?;
        Ok((choice, drawing + handling))
    }

    /// The time to hand over and print one arrangement.
    pub(crate) fn showing_work(cells: f64) -> Work {
        cells * work::STEP + work::OUTPUT_LINE / 2.0
    }
}
