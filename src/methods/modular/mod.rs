//! Finds long integers from their residues. A proven bound says how many primes are needed, a job counts modulo each,
//! and Chinese remaindering combines the results.
//!
//! A job implements [`ModularJob`]. [`run`] takes it through all its primes at once. A [`Split`] cuts the same work
//! into independent parts, for work folders and executors. It also counts modulo one *spare prime*, which is not needed
//! for the answer and so confirms it.

mod bounded;
mod combine;
mod split;
mod split_text;
#[cfg(test)]
mod tests;

pub(crate) use bounded::BoundedInterpolation;
pub(crate) use split::{Moduli, Part, Split, spare_disagrees};

use std::ops::Range;

use crate::arith::primes;
use crate::model::{CoefficientWindow, Instance};
use crate::problem::{Error, Result};
use crate::runtime::{Context, Cost, Isa};
use combine::Combiner;

/// Work that finds integers by their residues.
pub(crate) trait ModularJob: Send + Sync {
    /// A proven bound: every number of every answer has a magnitude below 2^this. It is not asked
    /// for with [`Supply::Only`], nor once a split is recorded.
    fn bits(&self) -> f64;

    fn form(&self) -> Form {
        Form::Total
    }

    fn sign(&self) -> Sign {
        Sign::Natural
    }

    fn supply(&self) -> Supply {
        Supply::NARROW
    }

    /// How many answers one pass gives, such as one for each height. A job that is split has one.
    fn answers(&self) -> usize {
        1
    }

    /// How many primes a part should have for the job to be at its best. A split follows it, so it
    /// must be the same on every machine.
    fn primes_at_once(&self) -> usize {
        1
    }

    /// The cost of [`Self::residues`] for this many primes, each at this many points.
    fn cost(&self, primes: f64, points: f64) -> Cost;

    /// The residues of each answer. The primes are of the job's supply. If that is
    /// [`Supply::NARROW`], the spare prime is one of them.
    fn residues(&self, primes: &[u64], points: Points, context: Context) -> Result<Vec<Residues>>;
}

/// The values of x at which the counting polynomial is taken. That is only 1, unless the form is [`Form::Values`].
pub(crate) type Points = Range<u64>;

/// What a job finds of the counting polynomial, modulo each prime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Its value at 1.
    Total,
    /// Its degree, and this many coefficients in rising order, up to that degree. Those for
    /// degrees below 0 are 0.
    Leading { terms: u64 },
    /// Its values at 0, 1, 2, …: more of them than its degree, and no more than the least prime.
    /// The answer is its coefficients from `low` to `high`.
    Values { points: u64, low: u64, high: u64 },
}

impl Form {
    /// Primes below 2^31, the spare one too, have room for this many points.
    pub const MOST_POINTS: u64 = primes::SPARE;

    fn points(self) -> Points {
        match self {
            Self::Total | Self::Leading { .. } => 1..2,
            Self::Values { points, .. } => 0..points,
        }
    }

    /// How many residues one prime gives at these points.
    fn words(self, points: &Points) -> usize {
        match self {
            Self::Leading { terms } => terms as usize,
            Self::Total | Self::Values { .. } => (points.end - points.start) as usize,
        }
    }
}

/// How the integers whose residues a job finds are related to the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// They are the answer, and none is negative.
    Natural,
    /// They are the answer, and may be negative.
    Signed,
    /// The answer is their magnitude.
    Arbitrary,
}

impl Sign {
    /// For a job that finds the instance's own numbers.
    pub fn of(instance: &Instance) -> Self {
        if instance.is_signed() { Self::Signed } else { Self::Natural }
    }

    /// The bits that the primes' product must pass, for magnitudes below 2^`bits`.
    fn needs(self, bits: f64) -> f64 {
        if self == Self::Natural { bits } else { bits + 1.0 }
    }
}

/// The moduli that a job can work in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Supply {
    /// The primes from 2^(`bits` − 1) to 2^`bits` that leave 1 on division by `order`.
    Primes { bits: u32, order: u64 },
    /// The query's own modulus, from 2 to 2^63. The answer is then a least residue. For
    /// [`Form::Values`] it must be a prime.
    Only(u64),
}

impl Supply {
    pub const NARROW: Self = Self::Primes { bits: 31, order: 1 };

    /// The largest primes whose product passes 2^`needed`.
    pub fn largest(self, needed: f64, context: Context) -> Result<Vec<u64>> {
        match self {
            Self::Only(modulus) => Some(vec![modulus]),
            Self::NARROW => primes::for_lanes(needed),
            Self::Primes { bits: 62, order } => Some(primes::many(order, needed, context)),
            Self::Primes { bits, order } => primes::take_bits(primes::descending(bits, order), needed),
        }
        .ok_or_else(Error::out_of_primes)
    }
}

/// One answer of a job, modulo some primes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Residues {
    /// The degree for [`Form::Leading`]. A total may be labelled by one too.
    pub degree: u64,
    /// Those of the first prime, then those of the second, ….
    pub words: Vec<u64>,
}

impl Residues {
    pub fn new(words: Vec<u64>) -> Self {
        Self { degree: 0, words }
    }
}

/// What a job needs of its supply.
#[derive(Clone, Copy)]
struct Demand {
    supply: Supply,
    /// The primes' product must pass 2^this.
    bits: f64,
    /// How the combined number is read. With the query's own modulus it is a least residue, whatever the job's sign.
    sign: Sign,
}

impl Demand {
    fn of(job: &dyn ModularJob) -> Self {
        match job.supply() {
            supply @ Supply::Only(_) => Self { supply, bits: 0.0, sign: Sign::Natural },
            supply => Self { supply, bits: job.sign().needs(job.bits()), sign: job.sign() },
        }
    }

    /// About how many primes that takes.
    fn primes(self) -> f64 {
        match self.supply {
            Supply::Only(_) => 1.0,
            Supply::Primes { bits, .. } => (self.bits / f64::from(bits)).floor() + 1.0,
        }
    }

    fn finding(self, job: &dyn ModularJob) -> Cost {
        let points = job.form().points();
        job.cost(self.primes(), (points.end - points.start) as f64)
    }

    fn combining(self, job: &dyn ModularJob, threads: usize) -> Cost {
        combine::cost(job.form(), self.primes(), self.bits, job.answers() as f64, threads)
    }
}

/// The cost of [`run`].
pub(crate) fn cost(job: &dyn ModularJob, threads: usize) -> Cost {
    let demand = Demand::of(job);
    demand.finding(job) + demand.combining(job, threads)
}

/// Each of the job's answers.
pub(crate) fn run(job: &dyn ModularJob, isa: Isa, context: Context) -> Result<Vec<CoefficientWindow>> {
    let demand = Demand::of(job);
    let form = job.form();
    let primes = demand.supply.largest(demand.bits, context)?;
    let finding = demand.finding(job).work;
    let combining = demand.combining(job, context.threads()).work;
    let found = job.residues(&primes, form.points(), context.share(finding / (finding + combining)))?;
    let combiner = Combiner::new(&primes, form, demand.sign, isa, context);
    Ok(context.map(found.len(), |index| combiner.answer(&found[index], context)))
}
