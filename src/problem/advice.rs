//! The changes that would help a refused query.

use std::fmt;

use super::{Estimate, units};

/// One change to a query or to its limits. It prints in plain words, and a front end may name its own option instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Advice {
    // Changes that keep the answer.
    AutoMethod,
    HigherTimeLimit,
    /// Holds the estimate under the higher limit, if more memory allows another plan.
    HigherMemoryLimit(Option<Estimate>),
    /// The same for the system's limit on the address space.
    HigherUlimit(Option<Estimate>),
    MoreMemory,
    MoreShards,
    SparseMatrix,
    NoCheck,

    // Changes to what is counted.
    Modulus,
    LeadingDigits,
    ModulusIfLong,
    PrimeModulus,
    NoHoles,
    EarlyHoles,
    ShorterPeriod,
    SimplerWeights,
    WeightsNearOne,
    FixedK,
    SmallerK,
    OneK,
    /// In `max-J`, a J below this.
    SmallerDeficit(u32),
    SmallerBoard,
    NarrowerBoard,
    SmallerWidth,
    SmallerWidthStepOrK,

    // Changes to how much is asked for.
    ShorterRange,
    ShorterHeldRange,
    FirstArrangements,
    FewerSamples,
    FewerDigits,
    FewerEigenvalues,
    AtMostEigenvalues(usize),
    FewerCoefficients,
    SpectrumInstead,
}

impl Advice {
    /// The advice in words. `own_words` may name the change as a front end's users would write it.
    pub fn worded(self, own_words: fn(Self) -> Option<&'static str>) -> String {
        let change = own_words(self).map_or_else(|| self.to_string(), String::from);
        match self {
            Self::HigherMemoryLimit(Some(then)) | Self::HigherUlimit(Some(then)) => {
                format!("{change}: with {} it takes about {}", units::memory(then.bytes), units::time(then.seconds))
            }
            _ => change,
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AutoMethod => "the method auto",
            Self::HigherTimeLimit => "a higher time limit",
            Self::HigherMemoryLimit(_) => "a higher memory limit",
            Self::HigherUlimit(_) => "a higher ulimit",
            Self::MoreMemory => "a machine with more memory",
            Self::MoreShards => "more shards",
            Self::SparseMatrix => "a form that leaves out the zeros",
            Self::NoCheck => "the count without a check",
            Self::Modulus => "a remainder in place of the exact count, such as modulo 10^9+7",
            Self::LeadingDigits => "only its leading digits and its size",
            Self::ModulusIfLong => "a modulus, if the counts are long",
            Self::PrimeModulus => "a prime modulus below 2^31, such as 10^9+7",
            Self::NoHoles => "a board without holes",
            Self::EarlyHoles => "holes in the first rows only",
            Self::ShorterPeriod => "fewer ranges of holes, with steps that have a smaller common multiple",
            Self::SimplerWeights => "simpler weights",
            Self::WeightsNearOne => "weights nearer to 1",
            Self::FixedK => "a small fixed number of pieces",
            Self::SmallerK => "a smaller k",
            Self::OneK => "one k at a time",
            Self::SmallerDeficit(bound) => return write!(f, "max-J with J below {bound}"),
            Self::SmallerBoard => "a smaller board",
            Self::NarrowerBoard => "a smaller board, above all on its narrower side",
            Self::SmallerWidth => "a smaller width",
            Self::SmallerWidthStepOrK => "a smaller width, step or k",
            Self::ShorterRange => "a shorter range",
            Self::ShorterHeldRange => "a shorter range, since rows outside it are not held",
            Self::FirstArrangements => "only the first few arrangements",
            Self::FewerSamples => "fewer samples",
            Self::FewerDigits => "fewer digits",
            Self::FewerEigenvalues => "fewer eigenvalues",
            Self::AtMostEigenvalues(most) => return write!(f, "asking for no more than {most}"),
            Self::FewerCoefficients => "fewer coefficients",
            Self::SpectrumInstead => "the spectrum, which is in floating point",
        })
    }
}
