//! How a count is divided into parts: chosen for a new count, or read back from a record.

use std::fmt;

use crate::context::Context;
use crate::cost::{Cost, Resources};
use crate::error::Result;
use crate::kernel::Isa;
use crate::method::splittable::Splittable;
use crate::method::{self, Cache};
use crate::modular::{self, Split};
use crate::plan::{Planner, Question};
use crate::problem::{Method, Problem};
use crate::store::format_1::{self, Scheme};

/// The machine that every split is chosen for, so that shards on any machine make the same choice.
const NOMINAL: Resources = Resources { seconds: 1e5, ..Resources::new(1, 16e9, Isa::PORTABLE) };

/// Parts can be kept and shared out, which is worth up to this many times the work.
const WORTH_OF_PARTS: f64 = 3.0;

pub(super) enum Division {
    /// The answer needs no work, and is the only part.
    Known,
    /// One part holds the answer. If that is exact, another before it is for the spare prime.
    Whole,
    /// Without a job, each part is the count modulo one prime, by whichever method is best.
    Split { job: Option<Splittable>, split: Split },
}

impl Division {
    /// It depends on the question and on the methods allowed, and on nothing about this machine.
    pub fn choose(question: &Question, planner: &Planner) -> Self {
        if question.shortcut().is_some() {
            return Self::Known;
        }
        if question.needs_lines() {
            return Self::Whole;
        }
        let (task, cache) = (question.simplest(), Cache::default());
        let jobs = Splittable::ALL.into_iter().filter(|name| planner.allows(name.method()));
        let priced = jobs.filter_map(|name| {
            let job = name.job(&task, NOMINAL)?;
            Some((name, modular::cost(&*job, NOMINAL.threads), job))
        });
        let Some((name, in_parts, job)) = NOMINAL.best(priced, |(_, cost, _)| *cost) else { return Self::Whole };
        let is_far_better = |whole: Cost| {
            whole.seconds * WORTH_OF_PARTS < in_parts.seconds && whole.bytes <= in_parts.bytes.max(NOMINAL.bytes)
        };
        let methods = method::ALL.into_iter().filter(|&method| planner.allows(method));
        let detours = question.detours();
        let ways = methods.flat_map(|method| detours.iter().map(move |detour| (method, &detour.task)));
        // The direct count takes no detour.
        let ways = ways.filter(|&(method, way)| method != Method::ProfileDp || *way == question.task);
        let mut wholes = ways.filter_map(|(method, way)| method::offer(method, way, NOMINAL, &cache).ok());
        if wholes.any(|whole| is_far_better(whole.cost())) {
            return Self::Whole;
        }
        // A count for which there are too few primes gets its answer, or its refusal, as a whole.
        Split::new(&*job).map_or(Self::Whole, |split| Self::Split { job: Some(name), split })
    }

    /// Reads what [`Self::choose`] gave.
    pub fn parse(text: &str) -> Option<Self> {
        match text.split_once(", ") {
            None if text == "known" => Some(Self::Known),
            None => (text == "whole").then_some(Self::Whole),
            Some((name, split)) => {
                let job = Splittable::ALL.into_iter().find(|job| job.to_string() == name)?;
                Some(Self::Split { job: Some(job), split: Split::parse(split)? })
            }
        }
    }

    pub fn of_format_1(problem: &Problem, context: Context) -> Result<(Self, Scheme)> {
        let (scheme, split) = format_1::split(problem, context)?;
        let job = match scheme {
            Scheme::Known => return Ok((Self::Known, scheme)),
            Scheme::Whole | Scheme::Residues => None,
            Scheme::Values => Some(Splittable::Sweep),
            Scheme::Modes => Some(Splittable::Modes),
            Scheme::Kasteleyn => Some(Splittable::Kasteleyn),
        };
        Ok((split.map_or(Self::Whole, |split| Self::Split { job, split }), scheme))
    }
}

impl fmt::Display for Division {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known => f.write_str("known"),
            Self::Whole => f.write_str("whole"),
            Self::Split { job: Some(job), split } => write!(f, "{job}, {split}"),
            Self::Split { job: None, split } => write!(f, "any method, {split}"),
        }
    }
}
