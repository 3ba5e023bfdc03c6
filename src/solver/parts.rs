//! The parts of a divided count: their names, the work for each, and the answer from them all.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::division::Division;
use crate::arith::primes::SPARE;
use crate::context::Context;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::method::splittable::Splittable;
use crate::method::{Job, Unfit};
use crate::model::{Tally, Task};
use crate::modular::{Form, Part, Residues, Split, Supply, spare_disagrees};
use crate::plan::{Planner, Question};
use crate::problem::{Method, Pieces};
use crate::store::format_1::{self, Scheme};

pub(super) struct Parts {
    question: Question,
    division: Division,
    /// In a folder of format 1, which has its own names for the parts.
    scheme: Option<Scheme>,
}

type Run<'a> = Box<dyn Fn(Context) -> Result<Tally> + Send + Sync + 'a>;

/// How this machine would compute a part.
pub(super) struct Work<'a> {
    pub method: Option<Method>,
    pub cost: Cost,
    pub run: Run<'a>,
}

impl Parts {
    /// The parts of a division as it was written down, if this release can read that.
    pub fn recorded(question: &Question, division: &str) -> Option<Self> {
        Some(Self { question: question.clone(), division: Division::parse(division)?, scheme: None })
    }

    pub fn of_format_1(question: &Question, context: Context) -> Result<Self> {
        let (division, scheme) = Division::of_format_1(&question.problem, context)?;
        Ok(Self { question: question.clone(), division, scheme: Some(scheme) })
    }

    pub fn is_split(&self) -> bool {
        matches!(self.division, Division::Split { .. })
    }

    /// Whether the first parts are for the spare prime.
    pub fn has_spare(&self) -> bool {
        match &self.division {
            Division::Known => false,
            Division::Whole => self.question.problem.modulus.is_none(),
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
    pub fn work(&self, index: usize, planner: &Planner) -> Result<Work<'_>> {
        match &self.division {
            Division::Split { job: Some(job), split } => self.by_job(*job, split, split.part(index), planner),
            Division::Split { job: None, split } => {
                self.by_best_method(&self.question.modulo(split.group(split.part(index).group)?[0]), planner)
            }
            _ if index + 1 == self.count() => self.by_best_method(&self.question, planner),
            _ => self.by_best_method(&self.question.modulo(SPARE), planner),
        }
    }

    fn by_best_method(&self, question: &Question, planner: &Planner) -> Result<Work<'_>> {
        let best = planner.best(question).map_err(|unfit| planner.unfit(&self.question, unfit))?;
        Ok(Work { method: best.method, cost: best.cost, run: Box::new(move |context| best.job.run(context)) })
    }

    fn by_job<'a>(&'a self, name: Splittable, split: &'a Split, part: Part, planner: &Planner) -> Result<Work<'a>> {
        let method = name.method();
        if !planner.allows(method) {
            let chosen = planner.method;
            return Err(Error::Invalid(format!("the parts of this count are computed by {method}, not by {chosen}")));
        }
        let task = self.question.simplest();
        let task = if split.has_spare() { task.with_modulus(None) } else { task };
        let job = name.job(&task, planner.resources());
        let job = job.ok_or_else(|| planner.unfit(&self.question, Unfit::OutOfReach))?;
        if !split.suits(&*job) {
            return Err(Error::Invalid(format!(
                "the recorded split, {:?}, is not one of this count",
                split.to_string()
            )));
        }
        if part.group.is_none() && split.form == Form::Total && job.supply() != Supply::NARROW {
            // The job cannot work modulo the spare prime, so that goes another way.
            return self.by_best_method(&self.question.modulo(SPARE), planner);
        }
        let cost = job.cost(split.size_of(part.group) as f64, (part.points.end - part.points.start) as f64);
        let run = move |context: Context| {
            let residues = job.residues(&split.group(part.group)?, part.points.clone(), context)?.swap_remove(0);
            Ok(Tally::starting_at(residues.degree, residues.words.into_iter().map(BigInt::from).collect()))
        };
        Ok(Work { method: Some(method), cost, run: Box::new(run) })
    }

    /// The cost of [`Self::combine`], and of printing the answer.
    pub fn combining(&self, planner: &Planner) -> Cost {
        match &self.division {
            Division::Split { split, .. } => split.combining(planner.threads) + planner.printing(&self.question),
            _ => Cost::default(),
        }
    }

    /// The answer from the result of every part, in their order. It trusts none of them.
    pub fn combine(&self, mut results: Vec<Tally>, planner: &Planner, context: Context) -> Result<Tally> {
        // Methods differ in whether they say how many pieces a full board has.
        for result in &mut results {
            if !matches!(self.question.problem.pieces, Pieces::BelowMax(_)) {
                result.first = self.question.finish(Tally::starting_at(result.first.clone(), Vec::new())).first;
            }
        }
        let tally = match &self.division {
            Division::Split { split, .. } => {
                let residues: Vec<_> =
                    results.into_iter().map(as_residues).collect::<Option<_>>().ok_or_else(misfit)?;
                split.combine(&residues, planner.isa, context)?.into_tally()
            }
            _ => {
                let whole = results.pop().ok_or_else(misfit)?;
                if results.first().is_some_and(|spare| !agrees_with_spare(&whole, spare)) {
                    return Err(spare_disagrees());
                }
                whole
            }
        };
        let answer = self.question.finish(tally.clone());
        let is_possible = match (self.question.shortcut(), &self.question.problem.pieces) {
            (Some(known), _) => answer == self.question.finish(known.run(context)?),
            (None, Pieces::BelowMax(_)) => self.has_the_pieces_asked_for(&tally),
            (None, _) => self.has_the_pieces_asked_for(&answer),
        };
        if is_possible { Ok(answer) } else { Err(misfit()) }
    }

    /// What no prime confirms, if every part has it wrong alike.
    fn has_the_pieces_asked_for(&self, tally: &Tally) -> bool {
        let (task, has_powers) = (&self.question.task, self.question.digit_bits().is_some());
        let is_one_count = tally.counts.len() == 1 || has_powers && !tally.counts.is_empty();
        match &self.question.problem.pieces {
            Pieces::Full | Pieces::Any => is_one_count && tally.first.is_zero(),
            Pieces::Exactly(k) => is_one_count && tally.first == *k,
            Pieces::Each => !tally.counts.is_empty() && tally.first.is_zero(),
            Pieces::Max => is_one_count && possible_most_pieces(task).contains(&tally.first),
            Pieces::BelowMax(_) if has_powers => is_one_count && tally.first < task.most_pieces().max(1u32.into()),
            Pieces::BelowMax(fewer) => {
                // The parts hold every count from there up to the most.
                let most = tally.last();
                let length = fewer.min(&most) + 1u32;
                length == tally.counts.len().into() && possible_most_pieces(task).contains(&most)
            }
        }
    }
}

/// If the most pieces that fit without holes are known exactly, a hole takes away at most one.
fn possible_most_pieces(task: &Task) -> RangeInclusive<BigUint> {
    let without_holes = task.puzzle.facts.most_pieces(&task.width, &task.height);
    let least = without_holes.and_then(|most| most.checked_sub(&task.holes.len().into())).unwrap_or_default();
    least..=task.most_pieces()
}

fn as_residues(result: Tally) -> Option<Residues> {
    let words = result.counts.iter().map(ToPrimitive::to_u64).collect::<Option<_>>()?;
    Some(Residues { degree: result.first.to_u64()?, words })
}

/// Either may end in more zeros than the other, if two releases bounded the pieces differently.
fn agrees_with_spare(whole: &Tally, spare: &Tally) -> bool {
    let residue = |tally: &Tally, index: usize| {
        tally.counts.get(index).map_or(BigInt::ZERO, |count| count.mod_floor(&SPARE.into()))
    };
    let length = whole.counts.len().max(spare.counts.len());
    whole.first == spare.first && (0..length).all(|index| residue(whole, index) == residue(spare, index))
}

fn misfit() -> Error {
    Error::Disagreement("the parts do not hold an answer to this question; start again in an empty folder".into())
}
