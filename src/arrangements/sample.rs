//! Exact samples. A uniform index among all the ways is steered through the rows by the ways to finish.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::Zero;

use super::board::{Arrangement, Placement};
use super::fan::{Fan, Floor};
use super::finishes::{Census, Start};
use super::subject::{SMALLER, Subject};
use super::tables::Tables;
use super::track::Track;
use crate::arith::random::Random;
use crate::context::Context;
use crate::cost::Cost;
use crate::dimers::{Region, Sampler};
use crate::error::Result;
use crate::machine::rates;
use crate::problem::Problem;
use crate::solver::Solver;
use crate::states::Cut;

/// Samples go down the board together, and share its tables and fans. A batch has about this many cells.
const CELLS_IN_A_BATCH: usize = 1 << 23;
const LARGEST_BATCH: usize = 1 << 16;
/// Of a piece while its list grows, and of a sample beside its pieces.
const PIECE_BYTES: f64 = 2.0 * size_of::<Placement>() as f64;
const SAMPLE_BYTES: f64 = 200.0;

/// How many samples are wanted, and what becomes of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub count: u64,
    pub seed: u64,
    /// The memory that the receiver keeps for each piece.
    pub kept_piece_bytes: f64,
}

/// A way to draw, before any work.
enum Way {
    Bare,
    Tables(Box<Tables>),
    Region(Box<Sampler>),
}

impl Solver {
    /// Independent arrangements, exactly uniform, or in proportion to the problem's [weights](Problem::weights),
    /// which must be positive.
    ///
    /// A seed gives the same ones on any threads and machine, and a larger count only adds to them. It is an
    /// error if there is no arrangement.
    ///
    /// ```
    /// use transmat::{Problem, Solver};
    ///
    /// let samples = Solver::new().sample(&Problem::kings(8, 8).exactly(12), 3, 2024)?;
    /// assert!(samples.iter().all(|kings| kings.pieces().len() == 12));
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn sample(&self, problem: &Problem, count: usize, seed: u64) -> Result<Vec<Arrangement>> {
        let (order, mut samples) = (Order { count: count as u64, seed, kept_piece_bytes: PIECE_BYTES }, Vec::new());
        self.sample_each(problem, order, &mut |sample| {
            samples.push(sample);
            Ok(())
        })?;
        Ok(samples)
    }

    /// Hands the samples over as they are made.
    pub(crate) fn sample_each(
        &self,
        problem: &Problem,
        order: Order,
        receive: &mut (dyn FnMut(Arrangement) -> Result<()> + Send),
    ) -> Result<()> {
        let none = || Subject::no_arrangement(problem, &self.planner);
        let subject = Subject::new(problem, &self.planner)?.ok_or_else(none)?;
        let batch = (CELLS_IN_A_BATCH / subject.board.area().max(1)).clamp(self.planner.threads, LARGEST_BATCH);
        let (way, cost) = self.plan_samples(&subject, order, batch)?;
        let batches =
            (0..order.count).step_by(batch).map(|first| first..order.count.min(first.saturating_add(batch as u64)));
        let mut deliver = |samples: Vec<Vec<Placement>>, context: Context| {
            let mut arrangements = samples.into_iter().map(|placements| subject.arrangement(placements));
            context.exempt(|_| arrangements.try_for_each(&mut *receive))
        };
        self.within(cost, |context| match way {
            Way::Bare => {
                batches.into_iter().try_for_each(|numbers| deliver(numbers.map(|_| Vec::new()).collect(), context))
            }
            Way::Tables(tables) => {
                let passes = tables.starts() + 2.0 * (order.count as f64 / batch as f64).ceil();
                let tick = context.share(1.0 / (passes * tables.height()));
                let mut census =
                    Some(tables.census(tick)?).filter(|census| !census.total.is_zero()).ok_or_else(none)?;
                batches
                    .into_iter()
                    .try_for_each(|numbers| deliver(draw(&mut census, order.seed, numbers, tick)?, context))
            }
            Way::Region(mut sampler) => {
                sampler.prepare(context.share(0.0))?.then_some(()).ok_or_else(none)?;
                let tick = context.share(1.0 / order.count as f64);
                let one = |number: u64| {
                    let dominoes = sampler.sample(&mut Random::new(order.seed, number), context.with_threads(1))?;
                    tick.done().map(|()| dominoes.into_iter().map(|domino| subject.placement_of(domino)).collect())
                };
                batches.into_iter().try_for_each(|Range { start, end }| {
                    let samples = context.map((end - start) as usize, |index| one(start + index as u64));
                    deliver(samples.into_iter().collect::<Result<_>>()?, context)
                })
            }
        })
    }

    fn plan_samples(&self, subject: &Subject, order: Order, batch: usize) -> Result<(Way, Cost)> {
        let (planner, count) = (&self.planner, order.count as f64);
        let what = format!("sampling {}", subject.board.title);
        let (batches, batch) = ((count / batch as f64).ceil(), count.min(batch as f64));
        let (way, drawing) = if subject.is_bare() {
            (Way::Bare, Cost::default())
        } else if let Some(sampler) = Region::of(&subject.task).and_then(|region| Sampler::new(region, planner.isa)) {
            let cost = sampler.cost(count, planner.resources());
            (Way::Region(Box::new(sampler)), cost)
        } else {
            let tables = Tables::plan(subject.clone(), planner, &what)?;
            let starts = tables.starts().min(batch).max(1.0);
            let walks = Cost { seconds: count * tables.walk_seconds(), bytes: batch * tables.bits() / 4.0 };
            let cost = tables.cost(batches * starts) + tables.fans(batch / starts).times(batches * starts) + walks;
            (Way::Tables(Box::new(tables)), cost)
        };
        let kept = order.kept_piece_bytes * (subject.pieces() + SAMPLE_BYTES / PIECE_BYTES);
        let handling = Cost {
            seconds: count * Self::showing_seconds(subject.board.area() as f64),
            bytes: batch * (subject.pieces() * PIECE_BYTES + SAMPLE_BYTES) + count * kept,
        };
        let help = if order.count > 1 { format!("fewer samples; {SMALLER}") } else { SMALLER.into() };
        planner.admit(&what, drawing + handling, &help)?;
        Ok((way, drawing + handling))
    }

    /// The time to hand over and print one arrangement.
    pub(crate) fn showing_seconds(cells: f64) -> f64 {
        cells * rates::SHOWN_CELL + rates::LINE / 2.0
    }
}

/// One sample on its way down the board.
struct Walker {
    /// Its place in the batch.
    number: usize,
    start: usize,
    /// Uniform among the ways to finish from the cut, at this cost.
    index: BigUint,
    cut: Cut,
    cost: i64,
    placements: Vec<Placement>,
}

impl Walker {
    fn cross(&mut self, track: &Track, row: usize, fan: &Fan) {
        let mut point = fan.choose(track, Fan::ROOT, self.cost, &mut self.index).target;
        for (column, symbol) in self.cut.iter_mut().enumerate() {
            let edge = fan.choose(track, point, self.cost, &mut self.index);
            self.placements.extend(track.placements(column, row, edge.placing));
            self.cost -= track.scale.load(edge.placing).cost;
            (*symbol, point) = (edge.written, edge.target);
        }
    }
}

/// The samples with these numbers. Each has its own stream of the seed.
fn draw(census: &mut Census, seed: u64, numbers: Range<u64>, tick: Context) -> Result<Vec<Vec<Placement>>> {
    let mut passed = BigUint::ZERO;
    let before = |start: &Start| {
        passed += &start.ways;
        &passed - &start.ways
    };
    let firsts: Vec<_> = census.starts.iter().map(before).collect();
    let walker = |(number, stream): (usize, u64)| {
        let index = Random::new(seed, stream).below(&census.total);
        let start = firsts.partition_point(|first| *first <= index) - 1;
        let cut = census.starts[start].cut.clone();
        Walker { number, start, index: index - &firsts[start], cut, cost: census.cost, placements: Vec::new() }
    };
    let mut walkers: Vec<_> = numbers.enumerate().map(walker).collect();
    walkers.sort_unstable_by_key(|walker| walker.start);

    for party in walkers.chunk_by_mut(|a, b| a.start == b.start) {
        census.descend(party[0].start, census.track.height(), tick, |track, _, row, table| {
            let floor = Floor::new(table);
            party.sort_unstable_by(|a, b| a.cut.cmp(&b.cut));
            tick.parallel_if(party.len() > 1).for_each(party.chunk_by_mut(|a, b| a.cut == b.cut), |group| {
                let most_cost = group.iter().map(|walker| walker.cost.unsigned_abs()).fold(0, u64::max);
                let fan = Fan::new(track, row, &group[0].cut, most_cost, floor);
                group.iter_mut().for_each(|walker| walker.cross(track, row, &fan));
            });
            tick.done()
        })?;
    }
    walkers.sort_unstable_by_key(|walker| walker.number);
    Ok(walkers.into_iter().map(|walker| walker.placements).collect())
}
