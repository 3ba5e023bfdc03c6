//! The parts of a divided count: their names, the work for each, and the answer from them all.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::division::Division;
use super::splittable::Splittable;
use super::store::format_1::{self, Scheme};
use crate::arith::primes::SPARE;
use crate::methods::modular::{Form, Part, Residues, Split, Supply, spare_disagrees};
use crate::methods::{Job, NoOffer};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::plan::{Planner, Query};
use crate::problem::{Engines, Error, Method, Pieces, Result};
use crate::runtime::{Context, Cost};

pub(super) struct Parts {
    query: Query,
    division: Division,
    /// Set only for a folder of format 1, which has its own names for the parts.
    scheme: Option<Scheme>,
}

type RunPart<'a> = Box<dyn Fn(Context) -> Result<CoefficientWindow> + Send + Sync + 'a>;

/// How this machine would compute a part.
pub(super) struct PartJob<'a> {
    pub method: Option<Method>,
    pub engines: Engines,
    pub cost: Cost,
    pub run: RunPart<'a>,
}

impl Parts {
    /// The parts of a division as it was written down, if this release can read that.
    pub fn recorded(query: &Query, division: &str) -> Option<Self> {
        Some(Self { query: query.clone(), division: Division::parse(division)?, scheme: None })
    }

    pub fn of_format_1(query: &Query, context: Context) -> Result<Self> {
        let (division, scheme) = Division::of_format_1(&query.problem, context)?;
        Ok(Self { query: query.clone(), division, scheme: Some(scheme) })
    }

    pub fn is_split(&self) -> bool {
        matches!(self.division, Division::Split { .. })
    }

    /// Whether the first parts are for the spare prime.
    pub fn has_spare(&self) -> bool {
        match &self.division {
            Division::Known => false,
            Division::Whole => self.query.modulo_spare_prime().is_some(),
            Division::Split { split, .. } => split.has_spare(),
        }
    }

    pub fn count(&self) -> usize {
        match &self.division {
            Division::Split { split, .. } => split.part_count(),
            _ => 1 + usize::from(self.has_spare()),
        }
    }

    pub fn name(&self, index: usize) -> Result<String> {
        let name = self.plain_name(index)?;
        Ok(if self.may_be_unsound() { format!("{name}-2") } else { name })
    }

    /// The name under which release 0.1.0 stored this part, if what it stored cannot be trusted.
    pub fn unsound_name(&self, index: usize) -> Result<Option<String>> {
        self.may_be_unsound().then(|| self.plain_name(index)).transpose()
    }

    /// Release 0.1.0 could take a total on a board with holes from the cached recurrence of another board. Parts
    /// that a named job computes never used the cache.
    fn may_be_unsound(&self) -> bool {
        let is_by_any_method = matches!(self.division, Division::Whole | Division::Split { job: None, .. });
        is_by_any_method && !self.query.instance.holes.is_empty() && self.query.simplest().selection == Selection::Total
    }

    fn plain_name(&self, index: usize) -> Result<String> {
        let Division::Split { split, .. } = &self.division else {
            return Ok(match self.scheme {
                _ if index + 1 == self.count() => "whole".into(),
                Some(_) => format!("mod-{SPARE}"),
                None => "spare".into(),
            });
        };
        let part = split.part(index);
        if let Some(scheme) = self.scheme {
            return Ok(format_1::part_name(scheme, &part, &split.group(part.group)?));
        }
        let group = part.group.map_or("spare".into(), |group| format!("group-{}", group + 1));
        Ok(match split.form {
            Form::Values { .. } => format!("{group}-at-{}-to-{}", part.points.start, part.points.end - 1),
            Form::Total | Form::Leading { .. } => group,
        })
    }

    /// The work for a part, whether or not it is within the limits.
    pub fn job(&self, index: usize, planner: &Planner) -> Result<PartJob<'_>> {
        match &self.division {
            Division::Split { job: Some(job), split } => self.by_job(*job, split, split.part(index), planner),
            Division::Split { job: None, split } => {
                self.by_best_method(&self.query.modulo(split.group(split.part(index).group)?[0]), planner)
            }
            _ if index + 1 == self.count() => self.by_best_method(&self.query, planner),
            _ => self.spare_by_best_method(planner),
        }
    }

    /// The remainder must not come from the exact count, or it would only confirm itself.
    fn spare_by_best_method(&self, planner: &Planner) -> Result<PartJob<'_>> {
        let in_the_modulus = Planner { method: Method::Auto, ..planner.in_the_modulus() };
        // If the count itself is refused, its own refusal says more than one about a prime that nobody asked for.
        let own_refusal = |error| planner.choose(&self.query).err().unwrap_or(error);
        self.by_best_method(&self.query.modulo(SPARE), &in_the_modulus).map_err(own_refusal)
    }

    fn by_best_method(&self, query: &Query, planner: &Planner) -> Result<PartJob<'_>> {
        let best = planner.best(query)?;
        let method = best.method;
        let engines = best.job.engines();
        let cost = best.cost;
        Ok(PartJob { method, engines, cost, run: Box::new(move |context| best.job.run(context)) })
    }

    fn by_job<'a>(&'a self, name: Splittable, split: &'a Split, part: Part, planner: &Planner) -> Result<PartJob<'a>> {
        let method = name.method();
        if !planner.allows(method) {
            let chosen = planner.method;
            return Err(Error::Invalid(format!("the parts of this count are computed by {method}, not by {chosen}")));
        }
        let instance = self.query.simplest();
        let instance = if split.has_spare() { instance.with_modulus(None) } else { instance };
        let meter = planner.meter();
        let job = name.job(&instance, planner.resources(), &meter);
        planner.monitor.check()?;
        let job = job.ok_or_else(|| planner.no_offer(&self.query, NoOffer::OutOfReach, &meter))?;
        if !split.suits(&*job) {
            return Err(Error::Invalid(format!(
                "the recorded split, {:?}, is not one of this count",
                split.to_string()
            )));
        }
        if part.group.is_none() && split.form == Form::Total && job.supply() != Supply::NARROW {
            // The job cannot work modulo the spare prime, so that goes another way.
            return self.spare_by_best_method(planner);
        }
        let cost = job.cost(split.size_of(part.group) as f64, (part.points.end - part.points.start) as f64);
        let run = move |context: Context| {
            let residues = job.residues(&split.group(part.group)?, part.points.clone(), context)?.swap_remove(0);
            Ok(CoefficientWindow::starting_at(residues.degree, residues.words.into_iter().map(BigInt::from).collect()))
        };
        Ok(PartJob { method: Some(method), engines: name.engine(split).into(), cost, run: Box::new(run) })
    }

    /// The cost of [`Self::combine`], and of printing the answer.
    pub fn combining(&self, planner: &Planner) -> Cost {
        match &self.division {
            Division::Split { split, .. } => split.combining(planner.threads) + planner.printing(&self.query),
            _ => Cost::default(),
        }
    }

    /// The answer from the result of every part, in their order. The results may be damaged or foreign, so each is
    /// checked.
    pub fn combine(
        &self,
        mut results: Vec<CoefficientWindow>,
        planner: &Planner,
        context: Context,
    ) -> Result<CoefficientWindow> {
        // A stored part need not say how many tiles a full board has, nor name a number of pieces past a word.
        let implied_first = match &self.query.problem.pieces {
            Pieces::Exactly(k) if k.to_u64().is_none() => Some(k.clone()),
            _ => self.query.tiles_that_fill_the_board(),
        };
        if let Some(first) = implied_first {
            results.iter_mut().for_each(|result| result.first.clone_from(&first));
        }
        let window = match &self.division {
            Division::Split { split, .. } => {
                let residues: Vec<_> =
                    results.into_iter().map(as_residues).collect::<Option<_>>().ok_or_else(misfit)?;
                split.combine(&residues, planner.isa, context)?
            }
            _ => {
                let whole = results.pop().ok_or_else(misfit)?;
                if results.first().is_some_and(|spare| !agrees_with_spare(&whole, spare)) {
                    return Err(spare_disagrees());
                }
                whole
            }
        };
        let answer = self.query.finish(window.clone());
        let is_possible = match (self.query.shortcut(), &self.query.problem.pieces) {
            (Some(known), _) => answer == self.query.finish(known.run(context)?),
            (None, Pieces::BelowMax(_)) => self.has_the_pieces_asked_for(&window),
            (None, _) => self.has_the_pieces_asked_for(&answer),
        };
        if is_possible { Ok(answer) } else { Err(misfit()) }
    }

    /// Checks the numbers of pieces that a window is for. The spare prime cannot confirm those, if every part has the
    /// same wrong ones.
    fn has_the_pieces_asked_for(&self, window: &CoefficientWindow) -> bool {
        let instance = &self.query.instance;
        let has_powers = self.query.digit_bits().is_some();
        let is_one_count = window.counts.len() == 1 || has_powers && !window.counts.is_empty();
        match &self.query.problem.pieces {
            Pieces::Full | Pieces::Any => is_one_count && window.first.is_zero(),
            Pieces::Exactly(k) => is_one_count && window.first == *k,
            Pieces::Each => !window.counts.is_empty() && window.first.is_zero(),
            Pieces::Max => is_one_count && possible_most_pieces(instance).contains(&window.first),
            Pieces::BelowMax(_) if has_powers => is_one_count && window.first < instance.most_pieces().max(1u32.into()),
            Pieces::BelowMax(fewer) => {
                // The parts hold every count from there up to the most.
                let most = window.last();
                let length = fewer.min(&most) + 1u32;
                length == window.counts.len().into() && possible_most_pieces(instance).contains(&most)
            }
        }
    }
}

/// Bounds on the most pieces that fit. Where the number without holes is known exactly, each hole lowers it by at most
/// one.
fn possible_most_pieces(instance: &Instance) -> RangeInclusive<BigUint> {
    let without_holes = instance.model.facts.most_pieces(&instance.width, &instance.height);
    let least = without_holes.and_then(|most| most.checked_sub(&instance.holes.count())).unwrap_or_default();
    least..=instance.most_pieces()
}

fn as_residues(result: CoefficientWindow) -> Option<Residues> {
    let words = result.counts.iter().map(ToPrimitive::to_u64).collect::<Option<_>>()?;
    Some(Residues { degree: result.first.to_u64()?, words })
}

/// Whether the exact counts have these remainders by the spare prime. Either window may end in more zeros than the
/// other, if two releases bounded the pieces differently.
fn agrees_with_spare(whole: &CoefficientWindow, spare: &CoefficientWindow) -> bool {
    let residue = |window: &CoefficientWindow, index: usize| {
        window.counts.get(index).map_or(BigInt::ZERO, |count| count.mod_floor(&SPARE.into()))
    };
    let length = whole.counts.len().max(spare.counts.len());
    whole.first == spare.first && (0..length).all(|index| residue(whole, index) == residue(spare, index))
}

fn misfit() -> Error {
    Error::Disagreement("the parts do not hold an answer to this question; start again in an empty folder".into())
}
