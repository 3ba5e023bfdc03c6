//! Sweeps whose entries are single words. A *run* here is one such sweep, and there is one for each modulus, weight of
//! a piece and starting state. A *team* is the threads that share one pair of vectors.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use num_integer::Integer;

use crate::arith::kernel::{
    Buffer, DotRing, LINE_BYTES, Leading, LeadingLines, LineOf, ReducedRing, ResidueLanes, Word,
};
use crate::arith::{Semiring, Words};
use crate::methods::sweep::compile::step::Step;
use crate::methods::sweep::engine::useful_threads;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::methods::sweep::walk::{Vectors, Which};
use crate::methods::sweep::{CompiledSchedule, RowOperator, Walk};
use crate::model::states::{Orbit, State};
use crate::problem::Result;
use crate::runtime::{Context, Cost, Isa};

/// What a vector holds for each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryType {
    Residue16,
    Residue32,
    Residue64,
    /// A degree and a residue: see [`Leading`].
    LeadingTerm,
    /// A degree and several coefficients, which take a whole line: see [`LeadingLines`].
    LeadingLine {
        terms: usize,
    },
}

impl EntryType {
    /// The fastest entry for residues modulo this.
    pub fn holding(modulus: u64) -> Option<Self> {
        [Self::Residue32, Self::Residue64].into_iter().find(|entry| modulus >> entry.modulus_bits() == 0)
    }

    pub fn modulus_bits(self) -> u32 {
        match self {
            Self::Residue16 => 15,
            Self::Residue32 | Self::LeadingTerm | Self::LeadingLine { .. } => 31,
            Self::Residue64 => 63,
        }
    }

    /// How many runs fill a line.
    pub fn lanes(self) -> usize {
        match self {
            Self::Residue16 => LINE_BYTES / 2,
            Self::Residue32 => LINE_BYTES / 4,
            Self::Residue64 | Self::LeadingTerm => LINE_BYTES / 8,
            Self::LeadingLine { terms } => LeadingLines::RESIDUES / terms,
        }
    }
}

/// How a set of runs is spread over lanes and threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes {
    pub entry: EntryType,
    /// Each lane has a run of its own. Otherwise one run fills all lanes, in a fraction of the
    /// memory, at the price of transposing.
    pub(crate) side_by_side: bool,
    /// How many pairs of vectors are at work at once. A single team has all the threads.
    pub(crate) teams: usize,
    pub(crate) isa: Isa,
    pub cost: Cost,
}

/// One value for each modulus, weight and height, nested in that order.
pub(crate) type ResidueTable = Vec<Vec<Vec<u64>>>;

impl Lanes {
    /// The entries of one run in a line.
    pub(crate) fn per_line(&self) -> usize {
        if self.side_by_side || matches!(self.entry, EntryType::LeadingLine { .. }) { 1 } else { self.entry.lanes() }
    }

    /// The threads of one team.
    pub(crate) fn team_threads(&self, lines: usize, available: usize) -> usize {
        if self.teams == 1 { useful_threads(lines, available) } else { 1 }
    }

    /// The count at each of the row sequence's heights, where the variable that counts the pieces is each of
    /// `weights` in turn. Moduli must be at least 2 and fit the entry, and weights must be below them.
    pub fn run(
        &self,
        row_sequence: &RowSequence,
        moduli: &[u64],
        weights: Range<u64>,
        context: Context,
    ) -> Result<ResidueTable> {
        let counts = vec![(weights.end - weights.start) as usize; moduli.len()];
        self.run_unevenly(row_sequence, moduli, weights.start, &counts, context)
    }

    /// The same where each modulus has its own count of weights, which go up from `first_weight`.
    pub fn run_unevenly(
        &self,
        row_sequence: &RowSequence,
        moduli: &[u64],
        first_weight: u64,
        weight_counts: &[usize],
        context: Context,
    ) -> Result<ResidueTable> {
        let compiled = CompiledSchedule::new(row_sequence, row_sequence.shortest_walk(), self.per_line(), context)?;
        let mut weights_before = vec![0];
        for (modulus, count) in weight_counts.iter().enumerate() {
            weights_before.push(weights_before[modulus] + count);
        }
        let runs = LaneRuns { compiled, moduli, first_weight, weights_before, starts: row_sequence.starts() };
        let mut table = match self.entry {
            EntryType::Residue16 => self.run_in::<ResidueLanes<u16>>(&runs, context),
            EntryType::Residue32 => self.run_in::<ResidueLanes<u32>>(&runs, context),
            EntryType::Residue64 => self.run_in::<ResidueLanes<u64>>(&runs, context),
            EntryType::LeadingTerm => self.run_in::<Leading>(&runs, context),
            EntryType::LeadingLine { .. } => unreachable!("several leading terms are no single word"),
        }?;
        for (by_weight, &modulus) in table.iter_mut().zip(moduli) {
            for (index, value) in by_weight.iter_mut().flat_map(|by_height| (0u64..).zip(by_height)) {
                if let Some(scale) = row_sequence.weighting.scale(row_sequence.heights.nth(index), modulus) {
                    *value = Words::new(modulus).mul(value, &scale);
                }
            }
        }
        Ok(table)
    }

    fn run_in<R: ReducedRing>(&self, runs: &LaneRuns, context: Context) -> Result<ResidueTable> {
        let count = runs.count();
        let together = R::Word::LANES / self.per_line();
        let by_height = vec![0; runs.compiled.row_sequence.heights.count() as usize];
        let by_weight = |ends: &[usize]| vec![by_height.clone(); ends[1] - ends[0]];
        let table = Mutex::new(runs.weights_before.windows(2).map(by_weight).collect());
        self.in_teams(&runs.compiled, count.div_ceil(together), context, |team, batch, context| {
            team.run::<R>(runs, batch * together..count.min((batch + 1) * together), &table, context)
        })?;
        Ok(table.into_inner().expect("no thread panicked"))
    }

    /// Deals out batches of runs, by their numbers.
    pub(crate) fn in_teams(
        &self,
        compiled: &Arc<CompiledSchedule>,
        batches: usize,
        context: Context,
        work: impl Fn(&mut Team, usize, Context) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = self.team_threads(compiled.most_lines(), context.threads());
        let batch_context = context.with_threads(threads).one_of(batches);
        let team = |_| Ok((Team::new(compiled, self.isa, threads)?, Ok(())));
        let mut teams: Vec<(Team, Result<()>)> =
            (0..self.teams.min(batches).max(1)).map(team).collect::<Result<_>>()?;
        context.deal(&mut teams, 0..batches, |(team, outcome), batch| {
            if outcome.is_ok() {
                *outcome = work(team, batch, batch_context);
            }
        });
        teams.into_iter().try_for_each(|(_, outcome)| outcome)
    }
}

impl CompiledSchedule {
    /// The pieces of a start that its walks have not weighed.
    pub(crate) fn lacking_pieces(&self, start: &Orbit) -> usize {
        let lacks_them = self.row_sequence.weighting.has_powers && self.schedule.walk == Walk::Halved;
        if lacks_them { start.state.iter().map(|&bit| usize::from(bit)).sum() } else { 0 }
    }
}

/// Every combination of a modulus, a weight and a start, numbered with the start changing fastest.
struct LaneRuns<'a> {
    compiled: Arc<CompiledSchedule>,
    moduli: &'a [u64],
    first_weight: u64,
    /// For each modulus and for one more, how many weights the moduli before it have in all.
    weights_before: Vec<usize>,
    starts: Vec<Orbit>,
}

/// One run, by the indices of its modulus, its weight and its start.
#[derive(Clone, Copy)]
struct LaneRun {
    modulus: usize,
    weight: usize,
    start: usize,
}

impl LaneRuns<'_> {
    fn count(&self) -> usize {
        self.weights_before[self.moduli.len()] * self.starts.len()
    }

    fn nth(&self, number: usize) -> LaneRun {
        let (rest, start) = number.div_rem(&self.starts.len());
        let modulus = self.weights_before.partition_point(|&before| before <= rest) - 1;
        LaneRun { modulus, weight: rest - self.weights_before[modulus], start }
    }
}

/// The memory that one batch of runs after another works in.
pub(crate) struct Team {
    operator: RowOperator,
    vectors: [Buffer; 2],
}

impl Team {
    fn new(compiled: &Arc<CompiledSchedule>, isa: Isa, threads: usize) -> Result<Self> {
        let second = match compiled.schedule.walk {
            Walk::Halved if !compiled.row_sequence.halved_walk_copies() => 0,
            Walk::Joined => compiled.most_lines(),
            _ if compiled.row_sequence.climbed_rows > 0 => compiled.most_lines(),
            _ => compiled.bottom().lines(),
        };
        let vectors = [Buffer::zeroed(compiled.most_lines())?, Buffer::zeroed(second)?];
        Ok(Self { operator: RowOperator::new(compiled, isa, threads)?, vectors })
    }

    /// The value for each height, of runs that have these starts.
    pub fn walk<R: DotRing>(
        &mut self,
        compiled: &Arc<CompiledSchedule>,
        ring: &R,
        starts: &[&Orbit],
        context: Context,
    ) -> Result<Vec<LineOf<R>>> {
        let starts: Vec<_> = starts.iter().map(|start| &start.state).collect();
        let top = &mut self.vectors[Which::First as usize];
        top.clear(compiled.top().lines(), context);
        self.operator.mark_top::<R::Word>(top, &starts, ring.one());
        compiled.walk(&mut InRing { team: self, ring, starts: &starts, context }, context)
    }

    fn run<R: ReducedRing>(
        &mut self,
        runs: &LaneRuns,
        batch: Range<usize>,
        table: &Mutex<ResidueTable>,
        context: Context,
    ) -> Result<()> {
        let compiled = &runs.compiled;
        let row_sequence = &runs.compiled.row_sequence;
        let per_line = compiled.top().per_line;
        // Spare lanes repeat the last run's constants, and hold zeros.
        let run_of_lane = |lane: usize| runs.nth((batch.start + lane / per_line).min(batch.end - 1));
        let lane = |number: usize| {
            let run = runs.nth(number);
            row_sequence.weighting.lane(runs.moduli[run.modulus], runs.first_weight + run.weight as u64)
        };
        let constants: Vec<_> = batch.clone().map(lane).collect();
        let ring = R::new(|lane| &constants[(lane / per_line).min(batch.len() - 1)]);

        let starts: Vec<_> = batch.clone().map(|run| &runs.starts[runs.nth(run).start]).collect();
        let values = self.walk(compiled, &ring, &starts, context)?;

        let mut table = table.lock().expect("no thread panicked");
        for lane in 0..batch.len() * per_line {
            let run = run_of_lane(lane);
            let start = &runs.starts[run.start];
            let lacking = compiled.lacking_pieces(start);
            for (total, value) in table[run.modulus][run.weight].iter_mut().zip(&values) {
                let value = if lacking > 0 { ring.weigh(value, lacking) } else { *value };
                *total = R::accumulate(*total, value.as_ref()[lane].into(), start.size, runs.moduli[run.modulus]);
            }
        }
        Ok(())
    }
}

/// A team's vectors, with their entries in one ring.
struct InRing<'a, R> {
    team: &'a mut Team,
    ring: &'a R,
    /// One for each run of the batch.
    starts: &'a [&'a State],
    context: Context<'a>,
}

impl<R: DotRing> Vectors for InRing<'_, R> {
    type Value = LineOf<R>;

    fn step(&mut self, vector: Which, step: &Step) -> Result<()> {
        self.team.operator.apply(step, self.ring, &mut self.team.vectors[vector as usize], self.context);
        Ok(())
    }

    fn mark_bottom(&mut self) -> Result<()> {
        let Team { operator, vectors: [_, bottom] } = self.team;
        bottom.clear(operator.compiled.bottom().lines(), self.context);
        operator.mark_bottom::<R::Word>(bottom, self.starts, self.ring.one());
        Ok(())
    }

    fn copy(&mut self, lines: usize) -> Result<()> {
        let [from, to] = &mut self.team.vectors;
        to.copy_from(from, lines, self.context);
        Ok(())
    }

    fn swap(&mut self) {
        self.team.vectors.swap(0, 1);
    }

    fn dot(&self, other: Which, lines: usize) -> LineOf<R> {
        let vectors = [Which::First, other].map(|vector| &self.team.vectors[vector as usize]);
        self.team.operator.dot(self.ring, vectors, lines, self.context)
    }
}
