//! Sweeps in single words: one run for each modulus, weight of a piece and starting mask.

use std::ops::Range;
use std::sync::Mutex;

use super::cost;
use super::course::{Course, Pair, RowSet};
use super::engine::Engine;
use super::layout::Layout;
use super::row::Row;
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Buffer, Isa, LINE_BYTES, Lane, Leading, Line, Modular, ReducedRing, Word};
use crate::method::{Cost, Resources};

/// What a lane holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Residue16,
    Residue32,
    Residue64,
    /// A degree and a residue: see [`Leading`].
    LeadingTerm,
}

impl Cell {
    /// The fastest cell for residues modulo this.
    pub fn holding(modulus: u64) -> Option<Self> {
        [Self::Residue32, Self::Residue64].into_iter().find(|cell| modulus >> cell.modulus_bits() == 0)
    }

    pub fn modulus_bits(self) -> u32 {
        match self {
            Self::Residue16 => 15,
            Self::Residue32 | Self::LeadingTerm => 31,
            Self::Residue64 => 63,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Residue16 => 2,
            Self::Residue32 => 4,
            Self::Residue64 | Self::LeadingTerm => 8,
        }
    }
}

/// How a set of runs is spread over lanes and threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes {
    pub cell: Cell,
    /// Each lane has a run of its own. Otherwise one run fills all lanes, in a sixteenth of the
    /// memory, at the price of transposing.
    side_by_side: bool,
    /// How many sets of vectors are at work at once. With one, all threads share it.
    teams: usize,
    isa: Isa,
    pub cost: Cost,
}

/// One value for each modulus, weight and height, nested in that order.
pub(crate) type Table = Vec<Vec<Vec<u64>>>;

impl Lanes {
    /// The fastest arrangement that fits, for `runs` pairs of a modulus and a weight.
    pub fn choose(course: &Course, cell: Cell, runs: f64, resources: Resources) -> Self {
        let priced = Self::arrangements(course, cell, runs, resources);
        resources.best(priced, |lanes| lanes.cost).unwrap_or(priced[0])
    }

    pub(super) fn arrangements(course: &Course, cell: Cell, runs: f64, resources: Resources) -> [Self; 4] {
        [(false, 1), (false, resources.threads), (true, 1), (true, resources.threads)].map(|(side_by_side, teams)| {
            let lanes = Self { cell, side_by_side, teams, isa: resources.isa, cost: Cost::default() };
            Self { cost: lanes.price(course, runs, resources.threads), ..lanes }
        })
    }

    fn lanes_per_run(&self) -> usize {
        if self.side_by_side { 1 } else { LINE_BYTES / self.cell.bytes() }
    }

    fn price(&self, course: &Course, runs: f64, threads: usize) -> Cost {
        let layout = Layout::new(course.strip, self.lanes_per_run());
        let lines = layout.lines() as f64;
        let together = (LINE_BYTES / self.cell.bytes() / self.lanes_per_run()) as f64;
        let rounds = (runs * course.start_estimate() / together / self.teams as f64).ceil();
        let helpers = if self.teams == 1 { Engine::threads(&layout, threads) } else { 1 };
        let (effort, dot) = match (self.cell, course.weighted) {
            (Cell::LeadingTerm, _) => (2.5, 3e-8),
            (Cell::Residue64, true) => (6.0, 1e-8),
            (Cell::Residue64, false) => (1.0, 1e-8),
            (_, true) => (2.0, 6e-9),
            (_, false) => (1.0, 6e-9),
        };
        let heights = course.heights.count as f64;
        let walk = course.applications() * cost::row_seconds(&layout, effort, self.isa)
            + heights * (lines * dot + 1e-6)
            + lines * 8e-9
            + 4e-6;
        let vectors = if course.needs_second_vector() { 2.0 } else { 1.0 };
        let team = vectors * Buffer::footprint(lines) + Engine::bytes(&layout, helpers);
        // Threads that share a vector wait for each other at every stage.
        let speedup = 1.0 + 0.85 * (helpers - 1) as f64;
        let results = heights * (runs * 8.0 + self.teams as f64 * 2.0 * LINE_BYTES as f64) + runs * 48.0;
        let seconds = (rounds * walk + cost::touch_seconds(team)) / speedup;
        Cost { seconds, bytes: self.teams as f64 * team + results } + cost::compiling(course)
    }

    /// The count at each of the course's heights, where a piece weighs each of `weights` in turn.
    /// Moduli must be at least 2 and fit the cell, and weights must be below them.
    pub fn run(&self, course: &Course, moduli: &[u64], weights: Range<u64>, context: Context) -> Result<Table> {
        let runs = Runs { course, moduli, weights, starts: course.starts() };
        match self.cell {
            Cell::Residue16 => self.run_in::<Modular<u16>>(&runs, context),
            Cell::Residue32 => self.run_in::<Modular<u32>>(&runs, context),
            Cell::Residue64 => self.run_in::<Modular<u64>>(&runs, context),
            Cell::LeadingTerm => self.run_in::<Leading>(&runs, context),
        }
    }

    fn run_in<R: ReducedRing>(&self, runs: &Runs, context: Context) -> Result<Table> {
        let course = runs.course;
        let layout = Layout::new(course.strip, self.lanes_per_run());
        let rows = course.compile(&layout);
        let (count, together) = (runs.count(), R::Word::LANES / self.lanes_per_run());
        let batches = count.div_ceil(together);
        let helpers = if self.teams == 1 { Engine::threads(&layout, context.threads()) } else { 1 };
        let batch_context = context.with_threads(helpers).one_of(batches);

        let team = |_| Ok((Team::new(&layout, &rows, course, self.isa, helpers)?, Ok(())));
        let mut teams: Vec<(Team, Result<()>)> = (0..self.teams.min(batches)).map(team).collect::<Result<_>>()?;
        let weights = vec![vec![0; course.heights.count as usize]; runs.weight_count()];
        let table = Mutex::new(vec![weights; runs.moduli.len()]);
        context.deal(&mut teams, (0..count).step_by(together), |(team, outcome), first| {
            if outcome.is_ok() {
                let batch = first..count.min(first + together);
                *outcome = team.run::<R>(&layout, &rows, runs, batch, &table, batch_context);
            }
        });
        teams.into_iter().try_for_each(|(_, outcome)| outcome)?;
        Ok(table.into_inner().expect("no thread panicked"))
    }
}

/// Every combination of a modulus, a weight and a start, numbered with the start changing fastest.
struct Runs<'a> {
    course: &'a Course,
    moduli: &'a [u64],
    weights: Range<u64>,
    starts: Vec<(u64, u64)>,
}

impl Runs<'_> {
    fn weight_count(&self) -> usize {
        (self.weights.end - self.weights.start) as usize
    }

    fn count(&self) -> usize {
        self.moduli.len() * self.weight_count() * self.starts.len()
    }

    /// The indices of the run's modulus, weight and start.
    fn locate(&self, run: usize) -> [usize; 3] {
        let (lane, start) = (run / self.starts.len(), run % self.starts.len());
        [lane / self.weight_count(), lane % self.weight_count(), start]
    }
}

/// The memory that one batch of runs after another works in.
struct Team {
    isa: Isa,
    engine: Engine,
    vectors: [Buffer; 2],
}

impl Team {
    fn new(layout: &Layout, rows: &RowSet, course: &Course, isa: Isa, threads: usize) -> Result<Self> {
        let second = if course.needs_second_vector() { layout.lines() } else { 0 };
        let vectors = [Buffer::zeroed(layout.lines())?, Buffer::zeroed(second)?];
        Ok(Self { isa, engine: Engine::new(layout, rows.values(), isa, threads)?, vectors })
    }

    fn run<R: ReducedRing>(
        &mut self,
        layout: &Layout,
        rows: &RowSet,
        runs: &Runs,
        batch: Range<usize>,
        table: &Mutex<Table>,
        context: Context,
    ) -> Result<()> {
        let lanes = R::Word::LANES;
        // Spare lanes repeat the last run's constants, and hold zeros.
        let run_in = |lane: usize| runs.locate((batch.start + lane / layout.per_line).min(batch.end - 1));
        let constants = |lane| {
            let [modulus, weight, _] = run_in(lane);
            Lane { modulus: runs.moduli[modulus], weight: runs.weights.start + weight as u64 }
        };
        let ring = R::new(constants, if runs.course.weighted { layout.strip.width } else { 0 });

        self.vectors[0].clear(context);
        for (lane, run) in batch.clone().enumerate() {
            let position = layout.position(runs.starts[runs.locate(run)[2]].0);
            let index = position * (lanes / layout.per_line) + lane;
            self.vectors[0].view_mut()[index] = R::Word::truncate(R::ONE);
        }
        let values = runs.course.walk(rows, &mut InRing { team: self, ring: &ring, context }, context)?;

        let mut table = table.lock().expect("no thread panicked");
        for lane in 0..batch.len() * layout.per_line {
            let [modulus, weight, start] = run_in(lane);
            let (mask, copies) = runs.starts[start];
            for (total, value) in table[modulus][weight].iter_mut().zip(&values) {
                let pieces = if runs.course.weighted { mask.count_ones() as usize } else { 0 };
                let value = if pieces > 0 { ring.weigh(value, pieces) } else { *value };
                *total = R::accumulate(*total, value.as_ref()[lane].into(), copies, runs.moduli[modulus]);
            }
        }
        Ok(())
    }
}

struct InRing<'a, R> {
    team: &'a mut Team,
    ring: &'a R,
    context: Context<'a>,
}

impl<R: ReducedRing> Pair for InRing<'_, R> {
    type Value = Line<R>;

    fn step(&mut self, vector: usize, row: &Row) -> Result<()> {
        self.team.engine.apply(row, self.ring, &mut self.team.vectors[vector], self.context);
        Ok(())
    }

    fn copy(&mut self) -> Result<()> {
        let [from, to] = &mut self.team.vectors;
        to.copy_from(from, self.context);
        Ok(())
    }

    fn swap(&mut self) {
        self.team.vectors.swap(0, 1);
    }

    fn dot(&self, left: usize, right: usize) -> Line<R> {
        let [a, b] = [left, right].map(|vector| self.team.vectors[vector].view::<Line<R>>());
        let sums = self.context.map(a.len().div_ceil(R::DOT_LINES), |chunk| {
            let range = chunk * R::DOT_LINES..a.len().min((chunk + 1) * R::DOT_LINES);
            self.team.isa.vectorize(
                #[inline(always)]
                || self.ring.dot(&a[range.clone()], &b[range]),
            )
        });
        sums.iter().fold(bytemuck::Zeroable::zeroed(), |total, sum| self.ring.add(&total, sum))
    }
}
