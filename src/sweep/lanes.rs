//! Sweeps in single words: one *run* for each modulus, weight of a piece and starting cut.

use std::ops::Range;
use std::sync::Mutex;

use super::course::Course;
use super::engine::{Engine, useful_threads};
use super::layout::Layout;
use super::step::Step;
use super::walk::{Itinerary, Vectors, Walk, Which};
use crate::arith::{Semiring, Words};
use crate::context::Context;
use crate::cost::Cost;
use crate::error::Result;
use crate::kernel::{Buffer, DotRing, Heads, Isa, LINE_BYTES, Leading, Line, Modular, ReducedRing, Word};
use crate::model::Ending;
use crate::states::Orbit;

/// What a vector holds for each cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Residue16,
    Residue32,
    Residue64,
    /// A degree and a residue: see [`Leading`].
    LeadingTerm,
    /// A degree and several coefficients, which take a whole line: see [`Heads`].
    Head {
        terms: usize,
    },
}

impl Entry {
    /// The fastest entry for residues modulo this.
    pub fn holding(modulus: u64) -> Option<Self> {
        [Self::Residue32, Self::Residue64].into_iter().find(|entry| modulus >> entry.modulus_bits() == 0)
    }

    pub fn modulus_bits(self) -> u32 {
        match self {
            Self::Residue16 => 15,
            Self::Residue32 | Self::LeadingTerm | Self::Head { .. } => 31,
            Self::Residue64 => 63,
        }
    }

    /// How many runs fill a line.
    pub fn lanes(self) -> usize {
        match self {
            Self::Residue16 => LINE_BYTES / 2,
            Self::Residue32 => LINE_BYTES / 4,
            Self::Residue64 | Self::LeadingTerm => LINE_BYTES / 8,
            Self::Head { terms } => Heads::RESIDUES / terms,
        }
    }
}

/// How a set of runs is spread over lanes and threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes {
    pub entry: Entry,
    /// Each lane has a run of its own. Otherwise one run fills all lanes, in a fraction of the
    /// memory, at the price of transposing.
    pub(super) side_by_side: bool,
    /// How many sets of vectors are at work at once. With one, all threads share it.
    pub(super) teams: usize,
    pub(super) isa: Isa,
    pub cost: Cost,
}

/// One value for each modulus, weight and height, nested in that order.
pub(crate) type Table = Vec<Vec<Vec<u64>>>;

impl Lanes {
    /// The entries of one run in a line.
    pub(super) fn per_line(&self) -> usize {
        if self.side_by_side || matches!(self.entry, Entry::Head { .. }) { 1 } else { self.entry.lanes() }
    }

    /// The threads of one team.
    pub(super) fn team_threads(&self, lines: usize, available: usize) -> usize {
        if self.teams == 1 { useful_threads(lines, available) } else { 1 }
    }

    /// The count at each of the course's heights, where the variable that counts the pieces is each of
    /// `weights` in turn.
    /// Moduli must be at least 2 and fit the entry, and weights must be below them.
    pub fn run(&self, course: &Course, moduli: &[u64], weights: Range<u64>, context: Context) -> Result<Table> {
        let itinerary = Itinerary::compile(course, course.shortest_walk(), self.per_line(), context)?;
        let runs = Runs { itinerary, moduli, weights, starts: course.starts() };
        let mut table = match self.entry {
            Entry::Residue16 => self.run_in::<Modular<u16>>(&runs, context),
            Entry::Residue32 => self.run_in::<Modular<u32>>(&runs, context),
            Entry::Residue64 => self.run_in::<Modular<u64>>(&runs, context),
            Entry::LeadingTerm => self.run_in::<Leading>(&runs, context),
            Entry::Head { .. } => unreachable!("a head is no single word"),
        }?;
        for (by_weight, &modulus) in table.iter_mut().zip(moduli) {
            for (index, value) in by_weight.iter_mut().flat_map(|by_height| (0..).zip(by_height)) {
                if let Some(scale) = course.scale(course.heights.nth(index), modulus) {
                    *value = Words::new(modulus).mul(value, &scale);
                }
            }
        }
        Ok(table)
    }

    fn run_in<R: ReducedRing>(&self, runs: &Runs, context: Context) -> Result<Table> {
        let (count, together) = (runs.count(), R::Word::LANES / self.per_line());
        let weights = vec![vec![0; runs.itinerary.course.heights.count as usize]; runs.weight_count()];
        let table = Mutex::new(vec![weights; runs.moduli.len()]);
        self.in_teams(&runs.itinerary, count.div_ceil(together), context, |team, batch, context| {
            team.run::<R>(runs, batch * together..count.min((batch + 1) * together), &table, context)
        })?;
        Ok(table.into_inner().expect("no thread panicked"))
    }

    /// Deals out batches of runs, by their numbers.
    pub(super) fn in_teams(
        &self,
        itinerary: &Itinerary,
        batches: usize,
        context: Context,
        work: impl Fn(&mut Team, usize, Context) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = self.team_threads(itinerary.most_lines(), context.threads());
        let batch_context = context.with_threads(threads).one_of(batches);
        let team = |_| Ok((Team::new(itinerary, self.isa, threads)?, Ok(())));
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

impl Itinerary<'_> {
    /// The pieces of a start that its walks have not weighed.
    pub(super) fn lacking_pieces(&self, start: &Orbit) -> usize {
        let lacks_them = self.course.weighted && self.schedule.walk == Walk::Halved;
        if lacks_them { start.cut.iter().map(|&bit| usize::from(bit)).sum() } else { 0 }
    }
}

/// Every combination of a modulus, a weight and a start, numbered with the start changing fastest.
struct Runs<'a> {
    itinerary: Itinerary<'a>,
    moduli: &'a [u64],
    weights: Range<u64>,
    starts: Vec<Orbit>,
}

/// One of them, by the indices of its three parts.
#[derive(Clone, Copy)]
struct Run {
    modulus: usize,
    weight: usize,
    start: usize,
}

impl Runs<'_> {
    fn weight_count(&self) -> usize {
        (self.weights.end - self.weights.start) as usize
    }

    fn count(&self) -> usize {
        self.moduli.len() * self.weight_count() * self.starts.len()
    }

    fn nth(&self, number: usize) -> Run {
        let (rest, start) = (number / self.starts.len(), number % self.starts.len());
        Run { modulus: rest / self.weight_count(), weight: rest % self.weight_count(), start }
    }
}

/// The memory that one batch of runs after another works in.
pub(super) struct Team {
    isa: Isa,
    engine: Engine,
    vectors: [Buffer; 2],
}

impl Team {
    fn new(itinerary: &Itinerary, isa: Isa, threads: usize) -> Result<Self> {
        let second = match itinerary.schedule.walk {
            Walk::Halved if !itinerary.course.halved_walk_copies() => 0,
            _ if itinerary.course.climbed_rows > 0 => itinerary.most_lines(),
            _ => itinerary.bottom().lines(),
        };
        let vectors = [Buffer::zeroed(itinerary.most_lines())?, Buffer::zeroed(second)?];
        Ok(Self { isa, engine: itinerary.engine(isa, threads)?, vectors })
    }

    /// The value for each height, of runs that have these starts.
    pub fn walk<R: DotRing>(
        &mut self,
        itinerary: &Itinerary,
        ring: &R,
        starts: &[&Orbit],
        context: Context,
    ) -> Result<Vec<Line<R>>> {
        let mut vectors = InRing { team: self, ring, starts, course: itinerary.course, context };
        vectors.mark_starts(Which::First, itinerary.top());
        itinerary.walk(&mut vectors, context)
    }

    fn run<R: ReducedRing>(
        &mut self,
        runs: &Runs,
        batch: Range<usize>,
        table: &Mutex<Table>,
        context: Context,
    ) -> Result<()> {
        let (itinerary, course) = (&runs.itinerary, runs.itinerary.course);
        let per_line = itinerary.top().per_line;
        // Spare lanes repeat the last run's constants, and hold zeros.
        let run_in = |lane: usize| runs.nth((batch.start + lane / per_line).min(batch.end - 1));
        let lane = |number: usize| {
            let run = runs.nth(number);
            course.lane(runs.moduli[run.modulus], runs.weights.start + run.weight as u64)
        };
        let constants: Vec<_> = batch.clone().map(lane).collect();
        let ring = R::new(|lane| &constants[(lane / per_line).min(batch.len() - 1)]);

        let starts: Vec<_> = batch.clone().map(|run| &runs.starts[runs.nth(run).start]).collect();
        let values = self.walk(itinerary, &ring, &starts, context)?;

        let mut table = table.lock().expect("no thread panicked");
        for lane in 0..batch.len() * per_line {
            let run = run_in(lane);
            let start = &runs.starts[run.start];
            let lacking = itinerary.lacking_pieces(start);
            for (total, value) in table[run.modulus][run.weight].iter_mut().zip(&values) {
                let value = if lacking > 0 { ring.weigh(value, lacking) } else { *value };
                *total = R::accumulate(*total, value.as_ref()[lane].into(), start.size, runs.moduli[run.modulus]);
            }
        }
        Ok(())
    }
}

struct InRing<'a, R> {
    team: &'a mut Team,
    ring: &'a R,
    /// One for each run of the batch.
    starts: &'a [&'a Orbit],
    course: &'a Course,
    context: Context<'a>,
}

impl<R: DotRing> InRing<'_, R> {
    /// Makes each run's vector 1 at its start, and 0 elsewhere.
    fn mark_starts(&mut self, vector: Which, layout: &Layout) {
        let vector = &mut self.team.vectors[vector as usize];
        vector.clear(layout.lines(), self.context);
        let (runs_in_line, one) = (R::Word::LANES / layout.per_line, self.ring.one());
        for (run, start) in self.starts.iter().enumerate() {
            // A board with no arrangement may have lost even its start.
            if let Some(position) = layout.position(&start.cut) {
                vector.view_mut()[position * runs_in_line + run] = one.as_ref()[run];
            }
        }
    }
}

impl<R: DotRing> Vectors for InRing<'_, R> {
    type Value = Line<R>;

    fn step(&mut self, vector: Which, step: &Step) -> Result<()> {
        self.team.engine.apply(step, self.ring, &mut self.team.vectors[vector as usize], self.context);
        Ok(())
    }

    fn mark_bottom(&mut self, layout: &Layout) -> Result<()> {
        if self.course.cyclic || self.course.strip.ending() == Ending::Empty {
            self.mark_starts(Which::Second, layout);
        } else {
            self.team.vectors[Which::Second as usize].view_mut().fill(self.ring.one());
        }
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

    fn dot(&self, other: Which, lines: usize) -> Line<R> {
        let [a, b] = [Which::First, other].map(|vector| self.team.vectors[vector as usize].view::<Line<R>>());
        let sums = self.context.map(lines.div_ceil(R::DOT_LINES), |chunk| {
            let range = chunk * R::DOT_LINES..lines.min((chunk + 1) * R::DOT_LINES);
            self.team.isa.vectorize(
                #[inline(always)]
                || self.ring.dot(&a[range.clone()], &b[range]),
            )
        });
        sums.iter().fold(bytemuck::Zeroable::zeroed(), |total, sum| self.ring.add(&total, sum))
    }
}
