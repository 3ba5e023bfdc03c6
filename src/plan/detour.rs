//! Other tasks from whose answer a task's own follows, and which may be much cheaper.

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::context::Context;
use crate::error::Result;
use crate::method::{Cost, Job};
use crate::model::{Grade, Tally, Task};

pub(crate) struct Detour {
    pub task: Task,
    back: Back,
}

/// From the detour's tally to the one that is wanted.
#[derive(Clone)]
enum Back {
    /// They are the same.
    Directly,
    /// The total over blocks is the count for this many pieces.
    FromBlocks { pieces: BigUint },
    /// The counts for some numbers of pieces are among the highest terms, or past them and 0.
    FromHighest { first: BigUint, length: usize },
    /// The exact counts for every number show where the highest terms are.
    FromEvery { terms: u64, modulus: Option<BigUint> },
}

impl Detour {
    pub fn none(task: &Task) -> Self {
        Self { task: task.clone(), back: Back::Directly }
    }

    /// The most pieces, through blocks that hold one each.
    pub fn by_blocks(task: &Task) -> Option<Self> {
        Some(Self { task: task.in_blocks()?, back: Back::FromBlocks { pieces: task.most_pieces() } })
    }

    /// The counts from `first` pieces on, if that is nearer to a bound on the most than to none. The most that
    /// do fit may be fewer, and the same number of terms then reaches further down.
    pub fn by_highest_terms(task: &Task, first: &BigUint, bound: &BigUint) -> Option<Self> {
        let fewer = Some(bound.checked_sub(first).unwrap_or_default()).filter(|fewer| fewer < first)?;
        let grade = Grade::Leading { terms: fewer.to_u64()?.checked_add(1)? };
        let back = Back::FromHighest { first: first.clone(), length: task.answer_length() as usize };
        Some(Self { task: Task { grade, ..task.clone() }, back })
    }

    /// Several of the highest terms, as coefficients like any other.
    pub fn by_coefficients(task: &Task) -> Option<Self> {
        let Grade::Leading { terms: terms @ 2.. } = task.grade else { return None };
        let high = task.most_pieces().to_u64().filter(|&most| most < u64::MAX)?;
        if task.may_cancel() && !task.knows_most_pieces() {
            return None;
        }
        Some(if task.knows_most_pieces() {
            let grade = Grade::Coefficients { low: high.saturating_sub(terms - 1), high };
            Self { task: Task { grade, ..task.clone() }, back: Back::Directly }
        } else {
            Self {
                task: Task { grade: Grade::Coefficients { low: 0, high }, modulus: None, ..task.clone() },
                back: Back::FromEvery { terms, modulus: task.modulus.clone() },
            }
        })
    }

    /// The job for the original task, from one for the detour's.
    pub fn returning(&self, job: Box<dyn Job>) -> Box<dyn Job> {
        match self.back {
            Back::Directly => job,
            _ => Box::new(RoundTrip { job, back: self.back.clone() }),
        }
    }
}

struct RoundTrip {
    job: Box<dyn Job>,
    back: Back,
}

impl Job for RoundTrip {
    fn cost(&self) -> Cost {
        self.job.cost()
    }

    fn shared_seconds(&self) -> f64 {
        self.job.shared_seconds()
    }

    fn describe(&self) -> String {
        let preface = match self.back {
            Back::FromBlocks { .. } => "cut the board into blocks that each hold one piece, and take those as cells; ",
            Back::FromHighest { .. } => "keep only the counts for nearly the most pieces; ",
            Back::Directly | Back::FromEvery { .. } => "",
        };
        format!("{preface}{}", self.job.describe())
    }

    fn states(&self) -> Option<f64> {
        self.job.states()
    }

    fn passes_through_exact(&self) -> bool {
        matches!(self.back, Back::FromEvery { .. }) || self.job.passes_through_exact()
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let mut tally = self.job.run(context)?;
        Ok(match &self.back {
            Back::Directly => tally,
            Back::FromBlocks { pieces } => Tally::starting_at(pieces.clone(), tally.counts),
            Back::FromHighest { first, length } => {
                let count = |index: usize| tally.count_of(&(first + index)).cloned().unwrap_or_default();
                Tally::starting_at(first.clone(), (0..*length).map(count).collect())
            }
            Back::FromEvery { terms, modulus } => {
                while tally.counts.pop_if(|count| count.is_zero()).is_some() {}
                tally.highest(*terms).reduced(modulus.as_ref())
            }
        })
    }
}
