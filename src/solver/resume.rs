//! Counts whose parts are kept in a work folder.

use std::path::Path;

use super::division::Division;
use super::parts::{PartJob, Parts};
use super::store::{Folder, FolderFormat};
use super::{Outcome, Solver};
use crate::plan::{Planner, Query};
use crate::problem::{Advice, Engines, Error, Method, Result};
use crate::runtime::{Cost, memory, threads, work};

/// One process's share of the parts: those whose position, counted from 0, is `index` modulo `count`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

/// A part that this run has to compute.
struct MissingPart<'a> {
    name: String,
    /// See [`Parts::unsound_name`].
    unsound_name: Option<String>,
    job: PartJob<'a>,
}

/// Refuses to combine finished parts if that would pass the memory limit. The time limit does not apply.
pub(super) fn admit_combining(planner: &Planner, query: &Query, combining: Cost) -> Result<()> {
    let printing = if query.shortcut().is_some() { 0.0 } else { planner.printing(query).bytes };
    let cost = Cost::of_memory(combining.bytes.max(printing));
    planner.admit("combining the finished parts", cost, &[Advice::MoreMemory])
}

impl Solver {
    /// Computes the missing parts of a shard. Without a shard it computes all, and combines them.
    pub(crate) fn resume(&self, query: &Query, path: &Path, shard: Option<Shard>) -> Result<Option<Outcome>> {
        let planner = self.planner.settled();
        let (folder, parts) = self.open_folder(query, path, &planner)?;
        let is_ours = |index: &usize| shard.is_none_or(|shard| index % shard.count == shard.index);

        let mut missing = Vec::new();
        for index in (0..parts.count()).filter(is_ours) {
            let name = parts.name(index)?;
            if folder.load(&name, Some(&self.planner.monitor))?.is_none() {
                let job = match shard {
                    Some(_) => self.part_beside_others(&parts, index, &planner)?,
                    None => parts.job(index, &planner)?,
                };
                missing.push(MissingPart { unsound_name: parts.unsound_name(index)?, name, job });
            }
        }
        let combining = if shard.is_none() { parts.combining(&planner) } else { Cost::default() };
        let left = missing.iter().fold(Cost::default(), |sum, part| sum.then(part.job.cost));
        if !missing.is_empty() {
            if !parts.is_split() && missing.iter().any(|part| part.name.starts_with("whole")) {
                // A count that is not split gets the usual refusal, which knows better what would help.
                planner.choose(query)?;
            }
            let each_fits = missing.iter().all(|part| planner.fits(part.job.cost));
            let help = if each_fits { Advice::MoreShards } else { Advice::SmallerBoard };
            let what = format!("the {} of {} parts that this run has to compute", missing.len(), parts.count());
            planner.admit(&what, left.then(combining), &[help])?;
            folder.claim(&self.planner.monitor)?;
        } else if shard.is_none() {
            admit_combining(&planner, query, combining)?;
        }

        self.within(left, |context| {
            missing.iter().try_for_each(|MissingPart { name, unsound_name, job }| {
                let context = context.share(job.cost.seconds() / left.seconds());
                // Another process on this folder may have finished it since.
                if folder.load(name, None)?.is_some() {
                    return context.done();
                }
                let result = (job.run)(context)?;
                if let Some(unsound_name) = unsound_name {
                    folder.mend(unsound_name, &result, &self.planner.monitor, context)?;
                }
                folder.save(name, &result, context)
            })
        })?;
        if shard.is_some() {
            return Ok(None);
        }

        let PartJob { method, engines, .. } = parts.job(parts.count() - 1, &planner)?;
        let window = self.within(combining, |context| {
            let vanished = || Error::Invalid(format!("a part vanished from {}; run the command again", path.display()));
            let results = (0..parts.count()).map(|index| folder.load(&parts.name(index)?, None)?.ok_or_else(vanished));
            context.exempt(|context| parts.combine(results.collect::<Result<_>>()?, &planner, context))
        })?;
        if parts.has_spare() {
            self.planner.monitor.note(format!("combined {} parts; a spare prime confirms the count", parts.count()));
        }
        Ok(Some(Outcome { window, method, engines }))
    }

    /// The job for a part, where other workers may have the other cores. Unless the user set a memory limit, the job is
    /// planned for the same share of the memory as this worker has of the cores, or else for as little as it can.
    pub(super) fn part_beside_others<'a>(
        &self,
        parts: &'a Parts,
        index: usize,
        settled: &Planner,
    ) -> Result<PartJob<'a>> {
        let share = settled.resources().bytes * settled.threads as f64 / threads::cores() as f64 + memory::BASELINE;
        let frugal =
            parts.job(index, &Planner { max_bytes: self.planner.max_bytes.or(Some(share)), ..settled.clone() })?;
        if settled.fits(frugal.cost) { Ok(frugal) } else { parts.job(index, settled) }
    }

    /// The method and the engines that compute a folder's parts.
    pub(crate) fn method_of_parts(&self, query: &Query, path: &Path) -> Result<(Option<Method>, Engines)> {
        let (_, parts) = self.open_folder(query, path, &self.planner)?;
        let job = parts.job(parts.count() - 1, &self.planner)?;
        Ok((job.method, job.engines))
    }

    fn open_folder(&self, query: &Query, path: &Path, planner: &Planner) -> Result<(Folder, Parts)> {
        let folder = Folder::open(path, &query.problem, || Ok(Division::choose(query, planner)?.to_string()))?;
        let parts = self.parts_of(&folder, query)?;
        Ok((folder, parts))
    }

    fn parts_of(&self, folder: &Folder, query: &Query) -> Result<Parts> {
        match folder.format() {
            FolderFormat::Two { split } => Parts::recorded(query, split).ok_or_else(|| {
                folder.refusal(&format!("is split in a way that this release does not know, {split:?}"))
            }),
            FolderFormat::One => {
                // Format 1 names its parts by their primes, so all of those must be listed.
                const BITS_OF_A_PRIME: f64 = 62.0;
                let listing = Cost::from(query.instance.answer_bits() / BITS_OF_A_PRIME * work::PRIME_SEARCH);
                self.within(listing, |context| Parts::of_format_1(query, context))
            }
        }
    }
}
