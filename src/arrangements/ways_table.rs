//! A table of exact numbers of ways, with one entry for each state.
//!
//! Where the number of pieces matters, an entry is a polynomial, of which only one end is kept. Each piece has a
//! *cost*: 1 to keep the terms for the fewest pieces, or −1 to keep those for the most. An entry holds its least cost,
//! and the ways for that cost and the next few. No ways cancel, so those terms of a sum or a product depend only on the
//! same terms of its parts.

use super::limbs::{self, LIMB_BITS};

/// How many entries of a table one thread takes at a time.
pub(super) const CHUNK: usize = 4096;

/// A graded entry starts with its least cost plus this, or with 0 if it has no ways.
const COST_BIAS: i64 = 1 << 62;

/// How one entry is laid out in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EntryFormat {
    /// The limbs of each term.
    pub limbs: usize,
    /// How many terms an entry keeps, or `None` if it is one plain number.
    pub terms: Option<usize>,
}

/// What a transition does to the ways that pass through it.
#[derive(Clone, Debug)]
pub(super) struct TransitionEffect {
    pub cost: i64,
    pub weight: Vec<u64>,
}

impl EntryFormat {
    pub fn holding(bits: usize, terms: Option<usize>) -> Self {
        Self { limbs: bits.div_ceil(LIMB_BITS).max(1), terms }
    }

    fn header(self) -> usize {
        usize::from(self.terms.is_some())
    }

    #[inline]
    pub fn words(self) -> usize {
        self.terms.map_or(self.limbs, |terms| 1 + terms * self.limbs)
    }

    /// The cost of an entry's first term, or `None` for a graded entry without ways.
    #[inline]
    pub fn least_cost(self, entry: &[u64]) -> Option<i64> {
        match self.terms {
            None => Some(0),
            Some(_) => (entry[0] != 0).then(|| entry[0] as i64 - COST_BIAS),
        }
    }

    /// The ways of one cost. A plain number has the cost 0.
    #[inline]
    pub fn ways(self, entry: &[u64], cost: i64) -> &[u64] {
        let Some(terms) = self.terms else { return entry };
        match self.least_cost(entry).and_then(|least| usize::try_from(cost - least).ok()) {
            Some(term) if term < terms => &entry[1 + term * self.limbs..][..self.limbs],
            _ => &[],
        }
    }

    /// Adds each source entry to its target, with a transition's weight and cost applied. Every term of the result must
    /// fit.
    #[inline]
    pub fn add(self, targets: &mut [u64], sources: &[u64], effect: &TransitionEffect) {
        if self.terms.is_none() {
            return limbs::add_multiple(targets, sources, &effect.weight);
        }
        for (target, source) in targets.chunks_exact_mut(self.words()).zip(sources.chunks_exact(self.words())) {
            self.add_graded(target, source, effect);
        }
    }

    fn add_graded(self, target: &mut [u64], source: &[u64], effect: &TransitionEffect) {
        let Some(added) = self.least_cost(source).map(|least| least + effect.cost) else { return };
        let held = self.least_cost(target).unwrap_or(added);
        target[0] = (held.min(added) + COST_BIAS) as u64;
        let (target, source) = (&mut target[1..], &source[1..]);
        let gap = (held.abs_diff(added) as usize * self.limbs).min(target.len());
        let kept = target.len() - gap;
        if added < held {
            target.copy_within(..kept, gap);
            target[..gap].fill(0);
            limbs::add_multiple(target, source, &effect.weight);
        } else {
            limbs::add_multiple(&mut target[gap..], &source[..kept], &effect.weight);
        }
    }

    /// Copies an entry of the format `from` into a target that is all zeros. Its terms must fit.
    #[inline]
    pub fn copy(self, target: &mut [u64], from: Self, source: &[u64]) {
        let header = self.header();
        target[..header].copy_from_slice(&source[..header]);
        let terms = target[header..].chunks_exact_mut(self.limbs).zip(source[header..].chunks_exact(from.limbs));
        terms.for_each(|(target, source)| target.iter_mut().zip(source).for_each(|(to, from)| *to = *from));
    }
}

/// Multiplies a forward table's entries, of the format `before`, by a backward table's, of the format `after`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairing {
    pub before: EntryFormat,
    pub after: EntryFormat,
}

impl Pairing {
    /// The limbs of a sum of fewer than 2^64 products.
    pub fn limbs(self) -> usize {
        self.before.limbs + self.after.limbs + 1
    }

    /// Adds the ways of this cost in the product of two entries.
    #[inline]
    pub fn add(self, sum: &mut [u64], before: &[u64], after: &[u64], cost: i64) {
        let Some(terms) = self.before.terms else { return limbs::add_product(sum, before, after) };
        let Some(least) = self.before.least_cost(before) else { return };
        for first in least..least + terms as i64 {
            limbs::add_product(sum, self.after.ways(after, cost - first), self.before.ways(before, first));
        }
    }

    /// Does [`Self::add`] for each pair of entries in two slices.
    #[inline]
    pub fn add_all(self, sum: &mut [u64], before: &[u64], after: &[u64], cost: i64) {
        let pairs = before.chunks_exact(self.before.words()).zip(after.chunks_exact(self.after.words()));
        pairs.for_each(|(before, after)| self.add(sum, before, after, cost));
    }
}

#[derive(Clone, Debug)]
pub(super) struct WaysTable {
    pub format: EntryFormat,
    pub words: Vec<u64>,
}

impl WaysTable {
    pub fn zeros(format: EntryFormat, entries: usize) -> Self {
        Self { format, words: vec![0; format.words() * entries] }
    }

    /// A table that has one way, with no pieces, at each of these positions.
    pub fn ones(terms: Option<usize>, entries: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        let format = EntryFormat::holding(1, terms);
        let mut table = Self::zeros(format, entries);
        for position in positions {
            let entry = table.entry_mut(position);
            entry[0] = COST_BIAS as u64;
            entry[format.header()] = 1;
        }
        table
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.format.words()
    }

    #[inline]
    pub fn entries(&self, first: usize, count: usize) -> &[u64] {
        &self.words[first * self.format.words()..][..count * self.format.words()]
    }

    #[inline]
    pub fn entry(&self, position: usize) -> &[u64] {
        self.entries(position, 1)
    }

    #[inline]
    pub fn entries_mut(&mut self, first: usize, count: usize) -> &mut [u64] {
        &mut self.words[first * self.format.words()..][..count * self.format.words()]
    }

    #[inline]
    pub fn entry_mut(&mut self, position: usize) -> &mut [u64] {
        self.entries_mut(position, 1)
    }

    /// Leaves this many entries, all without ways.
    pub fn reset(&mut self, entries: usize) {
        self.words.clear();
        self.words.resize(entries * self.format.words(), 0);
    }

    /// Every term is below 2^this.
    pub fn bits(&self) -> usize {
        let EntryFormat { limbs, terms } = self.format;
        let entries = || self.words.chunks_exact(self.format.words());
        let all_at = |limb: usize| match terms {
            None => entries().fold(0, |all, entry| all | entry[limb]),
            Some(_) => {
                entries().flat_map(|entry| entry[1 + limb..].iter().step_by(limbs)).fold(0, |all, word| all | word)
            }
        };
        let top = (0..limbs).rev().find_map(|limb| Some(limb * LIMB_BITS + all_at(limb).checked_ilog2()? as usize));
        top.map_or(0, |bit| bit + 1)
    }

    /// The same entries in a format that holds them.
    pub fn converted(&self, format: EntryFormat) -> Self {
        let mut table = Self::zeros(format, self.len());
        let pairs = table.words.chunks_exact_mut(format.words()).zip(self.words.chunks_exact(self.format.words()));
        pairs.for_each(|(target, source)| format.copy(target, self.format, source));
        table
    }
}
