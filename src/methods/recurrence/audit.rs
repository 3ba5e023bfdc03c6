//! A check of a count by recurrence, at a height that no other method reaches.
//!
//! It counts again from the instance and an empty cache, and compares each step of that count with other code:
//!
//! | step | is compared with |
//! |---|---|
//! | The segments | The instance's own height and holes. |
//! | The sweep at this width | The profile DP, on short boards with and without holes. |
//! | The recurrence | Swept counts beyond those that it was found from. |
//! | The jump | The count's own jump. The audit uses Bostan and Mori's method, and the count Fiduccia's. |
//!
//! A board with several long runs has no single recurrence. It is crossed from the bottom up, where the count went
//! down, and each jump proves its polynomial on the vector that it is applied to. The time is two to three times the
//! count's.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::family::BoardFamily;
use super::jumps::JumpsInModulus;
use super::runs::RowRuns;
use super::sequence::Jump;
use super::source::TermSource;
use super::{GradedSequence, RecurrenceJob};
use crate::arith::{Scalars, Semiring, Words, poly, primes};
use crate::methods::{self, Job, NoOffer, Offer};
use crate::model::{CoefficientWindow, Instance, Segment, Selection};
use crate::problem::{BoardHoles, Engine, Engines, Error, Method, Result, size};
use crate::runtime::{Cache, Context, Cost, Meter, Resources, work};

/// This many terms are compared beyond those that a recurrence was found from. They are many, since tiles may fill only
/// every few heights.
const LATER_TERMS: usize = 24;

pub(super) fn offer(instance: &Instance, resources: Resources, meter: &Meter) -> Offer {
    if instance.modulus.is_none() || matches!(instance.selection, Selection::Leading { .. }) {
        return Err(NoOffer::Only("totals and given numbers of pieces, with a modulus"));
    }
    // The product formula is left out: it does not use the sweep, and has a check of its own.
    let resources = Resources { engines: Engines::ALL - Engine::RecurrenceFromModes.into(), ..resources };
    let runs = RowRuns::plan(instance, resources, meter)?;
    let by_jumps = (instance.selection == Selection::Total && !instance.holes.is_empty())
        .then(|| JumpsInModulus::climbing(instance, &runs, resources));
    let by_term = TermSource::swept(instance, runs, resources)
        .and_then(|source| RecurrenceJob::from(source, instance, resources, &Cache::default()))
        .map(|job| Recount::ByTerm(RecurrenceJob { jump: Jump::BostanMori, ..job }));
    let recounts = by_jumps.flatten().map(|job| Ok(Recount::ByJumps(job))).into_iter().chain([by_term]);
    let recount = resources.best_offer(recounts, Recount::cost)?;
    let short_boards = short_boards(&instance.with_modulus(Some(recount.word_modulus().into())), resources, meter)?;
    Ok(Box::new(Audit { instance: instance.clone(), recount, short_boards, resources }))
}

/// A short board, and its count by the profile DP.
type ShortBoard = (Instance, Box<dyn Job>);

struct Audit {
    instance: Instance,
    recount: Recount,
    short_boards: Vec<ShortBoard>,
    resources: Resources,
}

#[expect(clippy::large_enum_variant, reason = "a query has one")]
enum Recount {
    /// As a far term of one recurrence.
    ByTerm(RecurrenceJob),
    /// By a jump over each long run.
    ByJumps(JumpsInModulus),
}

impl Recount {
    fn job(&self) -> &dyn Job {
        match self {
            Self::ByTerm(job) => job,
            Self::ByJumps(job) => job,
        }
    }

    /// The modulus in which the sweep is compared. If the count sweeps in a modulus of its own, it is that one.
    fn word_modulus(&self) -> u64 {
        match self {
            Self::ByTerm(job) => job.key.prime.unwrap_or(primes::SPARE),
            Self::ByJumps(job) => job.first_factor(),
        }
    }

    fn cost(&self) -> Cost {
        let Self::ByTerm(job) = self else { return self.job().cost() };
        job.cost()
            + later_terms_cost(&job.source, self.word_modulus())
            + job.far_term().memory_of_bostan_mori(&job.instance)
    }
}

/// Totals of a few rows at the instance's width, as tall as the profile DP can take at once. Some have the instance's
/// first rows of holes, one below the other.
fn short_boards(instance: &Instance, resources: Resources, meter: &Meter) -> Result<Vec<ShortBoard>, NoOffer> {
    const MOST_ROWS: u32 = 8;
    /// Several heights are taken, since tiles may fill only every few of them.
    const HEIGHTS: usize = 4;
    const MOST_SECONDS: f64 = 0.02;
    let segments = instance.segments();
    let rows_with_holes = segments.iter().flat_map(|segment| &segment.block).filter(|holes| !holes.is_empty());
    let board = |height: u32, has_holes: bool| {
        let rows = (2..if has_holes { height } else { 0 }).zip(rows_with_holes.clone());
        let holes = rows.flat_map(|(row, holes)| holes.columns().map(move |column| ((column + 1).into(), row.into())));
        let short = Instance {
            holes: BoardHoles::of_cells(holes),
            selection: Selection::Total,
            ..instance.with_height(height.into())
        };
        let resources = Resources { incumbent_seconds: f64::INFINITY, ..resources };
        let direct = methods::offer(Method::ProfileDp, &short, resources, &Cache::default(), meter).ok()?;
        (height == 2 || direct.cost().seconds() < MOST_SECONDS).then_some((short, direct))
    };
    let tallest = |has_holes| (2..=MOST_ROWS).rev().filter_map(move |height| board(height, has_holes)).take(HEIGHTS);
    let mut boards: Vec<_> = tallest(false).collect();
    if !instance.holes.is_empty() {
        boards.extend(tallest(true).take(HEIGHTS / 2));
    }
    if boards.is_empty() { Err(NoOffer::OutOfReach) } else { Ok(boards) }
}

/// Whether these segments have the instance's rows and its holes. Of very many holes, only the first are looked up.
fn are_the_rows_of(instance: &Instance, segments: &[Segment]) -> bool {
    const MOST_LOOKUPS: usize = 50_000;
    let mut starts = Vec::new();
    let (mut rows, mut holes) = (BigUint::ZERO, BigUint::ZERO);
    for Segment { block, times } in segments {
        starts.push(rows.clone());
        rows += times * block.len();
        holes += times * block.iter().map(|holes| holes.columns().count()).sum::<usize>();
    }
    let is_hole = |column: &BigUint, row: &BigUint| {
        let index = starts.partition_point(|start| start < row) - 1;
        let block = &segments[index].block;
        let place = ((row - 1u32 - &starts[index]) % block.len()).to_usize();
        place.zip((column - 1u32).to_usize()).is_some_and(|(place, column)| block[place].contains(column))
    };
    rows == instance.height.length
        && holes + instance.free_cells() == instance.area()
        && instance.holes.iter().take(MOST_LOOKUPS).all(|(column, row)| is_hole(&column, &row))
}

/// The total of a short board modulo a prime, found just as a recurrence's first terms are.
fn swept_count(instance: &Instance, runs: RowRuns, prime: u64, resources: Resources, context: Context) -> Result<u64> {
    let run = runs.longest();
    let index = size(&runs.segments[run].times) as usize;
    let source = TermSource::from_sweep(BoardFamily::new(instance, runs.segments.clone(), run), runs, resources);
    Ok(source.swept_terms(&[prime], 1..2, index + 2, context)?[0][index])
}

/// The cost of [`compare_later_terms`].
fn later_terms_cost(source: &TermSource, prime: u64) -> Cost {
    let predicting = source.order * source.order * work::WORD_PRODUCT;
    source.sweeping_cost(prime, source.term_count() + LATER_TERMS, 1) + Cost::from(predicting)
}

/// Fails unless a recurrence that was found from this source also gives the swept terms after those that it was found
/// from. Polynomials are compared at a value of x that it was not found from either.
fn compare_later_terms(source: &TermSource, sequence: &GradedSequence, prime: u64, context: Context) -> Result<()> {
    const POINT: u64 = 12_345;
    let field = Words::new(prime);
    let point = if source.family.is_graded() { POINT } else { 1 };
    let count = 2 * source.order_bound() + LATER_TERMS;
    let terms = source.swept_terms(&[prime], point..point + 1, count, context)?.swap_remove(0);
    let value = |polynomial: &[BigInt]| poly::value_at(&field, &field.embed_all(polynomial), &field.number(point));
    let predicted = sequence.map(|polynomial| value(polynomial)).terms(&field, count);
    let Some(index) = (0..count).find(|&index| predicted[index] != terms[index]) else { return Ok(()) };
    Err(Error::Disagreement(format!(
        "at height {} modulo {prime}, the recurrence gives {}, but the sweep gives {}",
        source.family.height(index),
        predicted[index],
        terms[index]
    )))
}

impl Audit {
    fn compare_short_boards(&self, context: Context) -> Result<()> {
        let modulus = self.recount.word_modulus();
        for (short, direct) in &self.short_boards {
            let runs = RowRuns::unmetered(short);
            let swept = match &self.recount {
                Recount::ByTerm(_) => swept_count(short, runs, modulus, self.resources, context)?,
                Recount::ByJumps(job) => job.swept_count(&runs, context)?,
            };
            let expected = direct.run(context)?.counts.swap_remove(0);
            if expected != BigInt::from(swept) {
                let (width, height) = (&short.width.length, &short.height.length);
                return Err(Error::Disagreement(format!(
                    "on a board of {width}x{height} modulo {modulus}, the sweep gives {swept}, but profile-dp gives {expected}"
                )));
            }
        }
        Ok(())
    }
}

impl Job for Audit {
    fn cost(&self) -> Cost {
        self.short_boards.iter().map(|(_, direct)| direct.cost()).fold(self.recount.cost(), Cost::then)
    }

    fn describe(&self) -> String {
        "count again by recurrence, and compare each step with other code".into()
    }

    fn states(&self) -> Option<f64> {
        self.recount.job().states()
    }

    fn engines(&self) -> Engines {
        match self.recount {
            Recount::ByTerm(_) => Engine::AuditOfRecurrence.into(),
            Recount::ByJumps(_) => Engine::AuditOfJumps.into(),
        }
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        if !are_the_rows_of(&self.instance, &self.instance.segments()) {
            return Err(Error::Disagreement("the rows that the recurrence takes are not those of the board".into()));
        }
        self.compare_short_boards(context.untracked())?;
        let Recount::ByTerm(job) = &self.recount else { return self.recount.job().run(context) };
        let counting = job.cost().work / self.cost().work;
        let window = job.run(context.share(counting))?;
        let sequence = job.graded_sequence(context.untracked())?;
        compare_later_terms(&job.source, &sequence, self.recount.word_modulus(), context.share(1.0 - counting))?;
        Ok(window)
    }
}
