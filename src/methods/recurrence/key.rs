//! A recurrence as the cache knows it.
//!
//! The key plans the first terms afresh from its own fields, and never sees the query that made it. So the cached value
//! is a function of the key alone.

use super::GradedSequence;
use super::family::BoardFamily;
use super::runs::RowRuns;
use super::source::TermSource;
use crate::problem::Result;
use crate::runtime::{Budget, CacheKey, Context, Resources, cache};

/// Names the shortest recurrence of a family of boards. For totals, each of its polynomials in x is a constant.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SequenceKey {
    family: BoardFamily,
    /// Whether the first terms come from the product formula, and not from the sweep.
    is_from_formula: bool,
    /// The recurrence is found modulo this prime. Without one it is found over the integers, which serves any modulus.
    pub prime: Option<u64>,
}

impl SequenceKey {
    pub fn new(source: &TermSource, prime: Option<u64>) -> Self {
        Self { family: source.family.clone(), is_from_formula: source.is_formula(), prime }
    }

    fn source(&self, resources: Resources) -> TermSource {
        let family = self.family.clone();
        if self.is_from_formula {
            return TermSource::from_formula(family, resources).expect("the formula has served the same family");
        }
        let runs = RowRuns::new(&family.strip, family.segments.clone(), &Budget::unlimited());
        TermSource::from_sweep(family, runs.expect("the same rows have been planned"), resources)
    }
}

impl CacheKey for SequenceKey {
    type Value = GradedSequence;

    fn compute(&self, resources: Resources, context: Context) -> Result<GradedSequence> {
        let sequence = self.source(resources).find(self.prime, context)?;
        #[cfg(test)]
        let sequence = with_planted_fault(sequence);
        Ok(sequence)
    }

    fn bytes(&self, sequence: &GradedSequence) -> u64 {
        let rows: usize = self.family.segments.iter().map(|segment| segment.block.len() + 1).sum();
        rows as u64 * cache::BYTES_PER_NUMBER
            + cache::bytes_of(sequence.monic.iter().chain(&sequence.initial).flatten())
    }
}

#[cfg(test)]
fn with_planted_fault(mut sequence: GradedSequence) -> GradedSequence {
    sequence.monic[0][0] += u32::from(crate::runtime::fault::FaultSite::Coefficient.is_planted());
    sequence
}
