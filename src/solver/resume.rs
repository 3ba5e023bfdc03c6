//! Counts whose parts are kept in a work folder.

use std::path::Path;

use super::parts::{Part, Parts, Work};
use super::{Count, Solver};
use crate::error::{Error, Result};
use crate::method::Cost;
use crate::plan::Question;
use crate::store::Folder;

/// Share `index` of `count`, from 0: the parts whose position leaves that remainder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Solver {
    pub(crate) fn parts(&self, question: &Question) -> Result<Parts> {
        let listing = Cost { seconds: question.task.answer_bits() * 1e-7, bytes: 0.0 };
        self.within(listing, |context| Parts::new(question, &self.planner, context))
    }

    /// Computes the missing parts of a shard. Without a shard it computes all, and combines them.
    pub(crate) fn resume(&self, question: &Question, path: &Path, shard: Option<Shard>) -> Result<Option<Count>> {
        let planner = self.planner.settled();
        let folder = Folder::open(path, &question.problem)?;
        let parts = self.parts(question)?;
        let is_ours = |index: usize| shard.is_none_or(|shard| index % shard.count == shard.index);

        let (mut missing, mut method) = (Vec::new(), None);
        for (_, part) in parts.list.iter().enumerate().filter(|(index, _)| is_ours(*index)) {
            let work: Work = parts.work(part, &planner)?;
            method = work.method;
            if folder.load(&part.name(), Some(&self.monitor))?.is_none() {
                missing.push((part.name(), work));
            }
        }
        let combining = if shard.is_none() { parts.combining(&planner) } else { Cost::default() };
        let left = missing.iter().fold(Cost::default(), |sum, (_, work)| sum.then(work.cost));
        if !missing.is_empty() {
            if missing.iter().any(|(name, _)| *name == Part::Whole.name()) {
                // A count that is not split gets the usual refusal, which knows better what would help.
                planner.choose(question)?;
            }
            let each_fits = missing.iter().all(|(_, work)| planner.fits(work.cost));
            let help = if each_fits { "more shards, with --shard" } else { "a smaller board" };
            let what = format!("the {} of {} parts that this run has to compute", missing.len(), parts.list.len());
            planner.admit(&what, left.then(combining), help)?;
            folder.claim(&self.monitor)?;
        }

        self.within(left.then(combining), |context| {
            for (name, work) in &missing {
                let context = context.share(work.cost.seconds / left.seconds);
                // Another process on this folder may have finished it since.
                match folder.load(name, None)? {
                    Some(_) => context.done()?,
                    None => folder.save(name, &(work.run)(context)?, context)?,
                }
            }
            if shard.is_some() {
                return Ok(None);
            }
            let vanished = || Error::Invalid(format!("a part vanished from {}; run the command again", path.display()));
            let results = parts.list.iter().map(|part| folder.load(&part.name(), None)?.ok_or_else(vanished));
            let tally = parts.combine(&results.collect::<Result<Vec<_>>>()?, &planner, context)?;
            if parts.is_confirmed() {
                self.monitor.note(format!("combined {} parts; a spare prime confirms the count", parts.list.len()));
            }
            Ok(Some(Count::new(question, tally, method)))
        })
    }
}
