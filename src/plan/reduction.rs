//! Other instances from whose answer an instance's own follows, and which may be much cheaper.

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use crate::arith::{Digits, Numeral};
use crate::methods::{InAnyBase, Job};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::problem::{Engines, Result};
use crate::runtime::{Context, Cost, Work};

pub(crate) struct Reduction {
    pub instance: Instance,
    inverse: Inverse,
}

/// From the reduction's window to the one that is wanted.
#[derive(Clone)]
enum Inverse {
    /// The two windows are the same.
    Directly,
    /// The total over blocks is the count for this many pieces.
    FromBlocks { pieces: BigUint },
    /// The total of the full tilings is the count for this many tiles.
    FromFullTilings { tiles: BigUint },
    /// The counts for some numbers of pieces are among the highest terms, or past them and 0.
    FromHighest { first: BigUint, length: usize },
    /// The exact counts for every number show where the highest terms are.
    FromEvery { terms: u64, modulus: Option<BigUint> },
}

impl Reduction {
    pub fn none(instance: &Instance) -> Self {
        Self { instance: instance.clone(), inverse: Inverse::Directly }
    }

    /// As many tiles as fill the board, through the instance of its full tilings.
    pub fn by_full_tilings(instance: &Instance, tiles: BigUint) -> Self {
        Self { instance: instance.clone(), inverse: Inverse::FromFullTilings { tiles } }
    }

    /// The most pieces, through blocks that hold one each.
    pub fn by_blocks(instance: &Instance) -> Option<Self> {
        Some(Self { instance: instance.in_blocks()?, inverse: Inverse::FromBlocks { pieces: instance.most_pieces() } })
    }

    /// The counts from `first` pieces on, if that is nearer to a bound on the most than to none. The most that
    /// do fit may be fewer, and the same number of terms then reaches further down.
    pub fn by_highest_terms(instance: &Instance, first: &BigUint, bound: &BigUint) -> Option<Self> {
        let fewer = Some(bound.checked_sub(first).unwrap_or_default()).filter(|fewer| fewer < first)?;
        let selection = Selection::Leading { terms: fewer.to_u64()?.checked_add(1)? };
        let inverse = Inverse::FromHighest { first: first.clone(), length: instance.answer_length() as usize };
        Some(Self { instance: Instance { selection, ..instance.clone() }, inverse })
    }

    /// Several of the highest terms, as coefficients like any other.
    pub fn by_coefficients(instance: &Instance) -> Option<Self> {
        let Selection::Leading { terms: terms @ 2.. } = instance.selection else { return None };
        let high = instance.most_pieces().to_u64().filter(|&most| most < u64::MAX)?;
        if instance.may_cancel() && !instance.knows_most_pieces() {
            return None;
        }
        Some(if instance.knows_most_pieces() {
            let selection = Selection::Coefficients { low: high.saturating_sub(terms - 1), high };
            Self { instance: Instance { selection, ..instance.clone() }, inverse: Inverse::Directly }
        } else {
            Self {
                instance: Instance {
                    selection: Selection::Coefficients { low: 0, high },
                    modulus: None,
                    ..instance.clone()
                },
                inverse: Inverse::FromEvery { terms, modulus: instance.modulus.clone() },
            }
        })
    }

    /// The job for the original instance, from one for the reduction's.
    pub fn returning(&self, job: Box<dyn Job>) -> Box<dyn Job> {
        match self.inverse {
            Inverse::Directly => job,
            _ => Box::new(RoundTrip { job, inverse: self.inverse.clone() }),
        }
    }
}

/// A job for a reduction's instance, followed by the reduction's inverse.
struct RoundTrip {
    job: Box<dyn Job>,
    inverse: Inverse,
}

impl Job for RoundTrip {
    fn cost(&self) -> Cost {
        self.job.cost()
    }

    fn shared_work(&self) -> Work {
        self.job.shared_work()
    }

    fn cached_work(&self) -> Work {
        self.job.cached_work()
    }

    fn answer_bits(&self) -> Option<f64> {
        self.job.answer_bits()
    }

    fn describe(&self) -> String {
        let preface = match self.inverse {
            Inverse::FromBlocks { .. } => {
                "cut the board into blocks that each hold one piece, and take those as cells; "
            }
            Inverse::FromHighest { .. } => "keep only the counts for nearly the most pieces; ",
            Inverse::Directly | Inverse::FromFullTilings { .. } | Inverse::FromEvery { .. } => "",
        };
        format!("{preface}{}", self.job.describe())
    }

    fn states(&self) -> Option<f64> {
        self.job.states()
    }

    fn engines(&self) -> Engines {
        self.job.engines()
    }

    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        let keeps_the_count = matches!(self.inverse, Inverse::FromBlocks { .. } | Inverse::FromFullTilings { .. });
        self.job.in_any_base().filter(|_| keeps_the_count).and(Some(self))
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let mut window = self.job.run(context)?;
        Ok(match &self.inverse {
            Inverse::Directly => window,
            Inverse::FromBlocks { pieces } | Inverse::FromFullTilings { tiles: pieces } => {
                CoefficientWindow::starting_at(pieces.clone(), window.counts)
            }
            Inverse::FromHighest { first, length } => {
                let count = |index: usize| window.count_of(&(first + index)).cloned().unwrap_or_default();
                CoefficientWindow::starting_at(first.clone(), (0..*length).map(count).collect())
            }
            Inverse::FromEvery { terms, modulus } => {
                window.trim();
                window.highest(*terms).reduced(modulus.as_ref())
            }
        })
    }
}

impl InAnyBase for RoundTrip {
    fn pieces(&self) -> BigUint {
        match &self.inverse {
            Inverse::FromBlocks { pieces } | Inverse::FromFullTilings { tiles: pieces } => pieces.clone(),
            _ => unreachable!("no other inverse keeps the count"),
        }
    }

    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral> {
        self.job.in_any_base().expect("the inner job has been asked").count(ring, context)
    }
}
