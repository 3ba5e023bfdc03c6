//! How a count is divided into parts: chosen for a new count, or read back from a record.

use std::fmt;

use super::splittable::Splittable;
use super::store::format_1::{self, Scheme};
use crate::methods;
use crate::methods::modular::{self, Split};
use crate::plan::{Planner, Query};
use crate::problem::{Method, Problem, Result};
use crate::runtime::{Cache, Context, Cost, Isa, Meter, Resources};

/// The machine that every split is chosen for, so that shards on any machine make the same choice.
const NOMINAL: Resources = Resources { seconds: 1e5, ..Resources::new(1, 16e9, Isa::PORTABLE) };

/// Parts can be stored and shared out, so a split is chosen even if it takes up to this many times the work.
const WORTH_OF_PARTS: f64 = 3.0;

pub(super) enum Division {
    /// The answer needs no work, and is the only part.
    Known,
    /// One part holds the answer. If the answer is exact, a part before it holds its remainder by the *spare prime*,
    /// which is computed separately and confirms it.
    Whole,
    /// Each part holds residues. Only format 1 has splits without a job: there each part is the count modulo one prime,
    /// by whichever method is best.
    Split { job: Option<Splittable>, split: Split },
}

impl Division {
    /// Chooses the division of a new count. The choice depends on the query and on the methods allowed, and on nothing
    /// about this machine.
    pub fn choose(query: &Query, planner: &Planner) -> Result<Self> {
        let division = Self::choose_within(query, planner, &planner.meter());
        // Planning that was cancelled has left jobs out, and its choice must not be recorded.
        planner.monitor.check().map(|()| division)
    }

    fn choose_within(query: &Query, planner: &Planner, meter: &Meter) -> Self {
        if query.shortcut().is_some() {
            return Self::Known;
        }
        if query.needs_lines() {
            return Self::Whole;
        }
        let instance = query.simplest();
        let cache = Cache::default();
        let jobs = Splittable::ALL.into_iter().filter(|name| planner.allows(name.method()));
        let priced = jobs.filter_map(|name| {
            let job = name.job(&instance, NOMINAL, meter)?;
            Some((name, modular::cost(&*job, NOMINAL.threads), job))
        });
        let Some((name, in_parts, job)) = NOMINAL.best(priced, |(_, cost, _)| *cost) else { return Self::Whole };
        let is_far_better = |whole: Cost| {
            whole.seconds() * WORTH_OF_PARTS < in_parts.seconds() && whole.bytes <= in_parts.bytes.max(NOMINAL.bytes)
        };
        let methods = methods::ALL.into_iter().filter(|&method| planner.allows(method));
        let reductions = query.reductions();
        let candidates =
            methods.flat_map(|method| reductions.iter().map(move |reduction| (method, &reduction.instance)));
        // The direct count takes no reduction.
        let candidates =
            candidates.filter(|&(method, reduced)| method != Method::ProfileDp || *reduced == query.instance);
        let mut wholes =
            candidates.filter_map(|(method, reduced)| methods::offer(method, reduced, NOMINAL, &cache, meter).ok());
        if wholes.any(|whole| is_far_better(whole.cost())) {
            return Self::Whole;
        }
        // A count for which there are too few primes gets its answer, or its refusal, as a whole.
        Split::new(&*job).map_or(Self::Whole, |split| Self::Split { job: Some(name), split })
    }

    /// Reads the text of a division that [`Self::choose`] gave.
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

/// Work folders store this text, so it must never change.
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
