//! Counts whose parts are kept in a work folder.

use std::path::Path;

use super::division::Division;
use super::parts::Parts;
use super::{Outcome, Solver};
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::plan::{Planner, Question};
use crate::store::{Folder, Format};

/// Share `index` of `count`, from 0: the parts whose position leaves that remainder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

/// Finished parts are combined however long that takes, but not past the memory.
pub(super) fn admit_combining(planner: &Planner, question: &Question, combining: Cost) -> Result<()> {
    let printing = if question.shortcut().is_some() { 0.0 } else { planner.printing(question).bytes };
    let cost = Cost { seconds: 0.0, bytes: combining.bytes.max(printing) };
    planner.admit("combining the finished parts", cost, "a machine with more memory")
}

impl Solver {
    /// Computes the missing parts of a shard. Without a shard it computes all, and combines them.
    pub(crate) fn resume(&self, question: &Question, path: &Path, shard: Option<Shard>) -> Result<Option<Outcome>> {
        let planner = self.planner.settled();
        let folder = Folder::open(path, &question.problem, || Division::choose(question, &planner).to_string())?;
        let parts = self.parts_of(&folder, question)?;
        let is_ours = |index: &usize| shard.is_none_or(|shard| index % shard.count == shard.index);

        let mut missing = Vec::new();
        for index in (0..parts.count()).filter(is_ours) {
            let name = parts.name(index)?;
            if folder.load(&name, Some(&self.monitor))?.is_none() {
                missing.push((name, parts.work(index, &planner)?));
            }
        }
        let combining = if shard.is_none() { parts.combining(&planner) } else { Cost::default() };
        let left = missing.iter().fold(Cost::default(), |sum, (_, work)| sum.then(work.cost));
        if !missing.is_empty() {
            if !parts.is_split() && missing.iter().any(|(name, _)| name == "whole") {
                // A count that is not split gets the usual refusal, which knows better what would help.
                planner.choose(question)?;
            }
            let each_fits = missing.iter().all(|(_, work)| planner.fits(work.cost));
            let help = if each_fits {
                planner.wording.pick("more shards", "more shards, with --shard")
            } else {
                "a smaller board"
            };
            let what = format!("the {} of {} parts that this run has to compute", missing.len(), parts.count());
            planner.admit(&what, left.then(combining), help)?;
            folder.claim(&self.monitor)?;
        } else if shard.is_none() {
            admit_combining(&planner, question, combining)?;
        }

        self.within(left, |context| {
            missing.iter().try_for_each(|(name, work)| {
                let context = context.share(work.cost.seconds / left.seconds);
                // Another process on this folder may have finished it since.
                match folder.load(name, None)? {
                    Some(_) => context.done(),
                    None => folder.save(name, &(work.run)(context)?, context),
                }
            })
        })?;
        if shard.is_some() {
            return Ok(None);
        }

        let method = parts.work(parts.count() - 1, &planner)?.method;
        let tally = self.within(combining, |context| {
            let vanished = || Error::Invalid(format!("a part vanished from {}; run the command again", path.display()));
            let results = (0..parts.count()).map(|index| folder.load(&parts.name(index)?, None)?.ok_or_else(vanished));
            context.exempt(|context| parts.combine(results.collect::<Result<_>>()?, &planner, context))
        })?;
        if parts.has_spare() {
            self.monitor.note(format!("combined {} parts; a spare prime confirms the count", parts.count()));
        }
        Ok(Some(Outcome { tally, method }))
    }

    fn parts_of(&self, folder: &Folder, question: &Question) -> Result<Parts> {
        match folder.format() {
            Format::Two { split } => Parts::recorded(question, split).ok_or_else(|| {
                folder.refusal(&format!("is split in a way that this release does not know, {split:?}"))
            }),
            Format::One => {
                // Its parts are named by their primes, so all of those must be listed.
                let listing = Cost { seconds: question.task.answer_bits() / 62.0 * rates::WIDE_PRIME, bytes: 0.0 };
                self.within(listing, |context| Parts::of_format_1(question, context))
            }
        }
    }
}
