//! A job's work as independent parts, and their combination.

use std::ops::Range;

use num_bigint::BigInt;

use super::combine::{self, Combiner};
use super::{Demand, Form, ModularJob, Points, Residues, Sign, Supply};
use crate::arith::primes::{self, SPARE};
use crate::arith::{Scalars, Words};
use crate::model::CoefficientWindow;
use crate::problem::{Error, Result};
use crate::runtime::{Context, Cost, Isa, Work, work};

/// The moduli come in groups and the points in blocks, and a part is one group at one block. The
/// spare prime is one more group, whose parts come first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub form: Form,
    pub sign: Sign,
    pub moduli: Moduli,
    pub group_size: usize,
    pub block_size: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Moduli {
    /// The query's own modulus. No spare prime can confirm what it gives.
    Own(u64),
    /// This many primes of a [`Supply::Primes`]. Each group takes the largest in a window of
    /// candidates of its own, so that a part finds its primes without listing any others.
    Windows { bits: u32, order: u64, count: usize },
    /// These primes, as a work folder of format 1 has them.
    Listed(Vec<u64>),
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The number of the group of moduli, or `None` for the spare prime.
    pub group: Option<usize>,
    pub points: Points,
}

/// Any job may have this many parts. A long job has more, as long as each takes [`SECONDS_WORTH_A_FILE`].
const FEW_PARTS: usize = 16;
const MOST_PARTS: usize = 8192;
const SECONDS_WORTH_A_FILE: f64 = 0.1;
const MOST_BLOCKS: usize = 16;
/// The points of a block are a multiple of this, so that they fill the lanes of a vector. A block fills at least two.
const LANES: u64 = 16;

/// How many candidates one group's window has. Below 2^62 at least about one in 22 is prime, so a window holds about
/// three times the primes that it needs. A window with too few would give an error, and never a wrong count.
fn window(group_size: usize) -> u64 {
    64 * group_size as u64 + 1024
}

/// The least candidate in the windows of `count` primes, if the supply reaches that far.
pub(super) fn least_candidate(bits: u32, order: u64, count: usize, group_size: usize) -> Option<u64> {
    let candidates = (count.div_ceil(group_size) as u64).checked_mul(window(group_size))?;
    primes::candidates_after(bits, order, candidates).next()
}

impl Split {
    /// The split that a job asks for. It lists no primes.
    pub fn new(job: &dyn ModularJob) -> Result<Self> {
        let demand = Demand::of(job);
        let form = job.form();
        if demand.primes() > f64::from(u32::MAX) {
            return Err(Error::out_of_primes());
        }
        let parts = (demand.finding(job).seconds() / SECONDS_WORTH_A_FILE) as usize;
        let parts = parts.clamp(FEW_PARTS, MOST_PARTS);
        let prime_count = demand.primes() as usize;
        let group_size = prime_count.div_ceil(parts).next_multiple_of(job.primes_at_once());
        let blocks = (parts / prime_count.div_ceil(group_size)).clamp(1, MOST_BLOCKS);
        let block_size = form.points().end.div_ceil(blocks as u64).next_multiple_of(LANES).max(2 * LANES);
        let moduli = match demand.supply {
            Supply::Only(modulus) => Moduli::Own(modulus),
            Supply::Primes { bits, order } => {
                // Each prime is above 2^(bits − 1), so no more than `most` are needed. Each of those is
                // above `least`, so the product of `count` of them passes the demand.
                let enough = |worth: f64| (demand.bits / worth) as usize + 1;
                let most = enough(f64::from(bits - 1));
                let least = least_candidate(bits, order, most, group_size).ok_or_else(Error::out_of_primes)?;
                Moduli::Windows { bits, order, count: enough(primes::worth(least)).min(most) }
            }
        };
        Ok(Self { form, sign: demand.sign, moduli, group_size, block_size })
    }

    /// Whether the job can compute the parts of this split, which another release may have recorded.
    pub fn suits(&self, job: &dyn ModularJob) -> bool {
        let same_form = match (self.form, job.form()) {
            (Form::Values { .. }, Form::Values { .. }) => true,
            (ours, theirs) => ours == theirs,
        };
        let same_supply = match self.moduli {
            Moduli::Own(modulus) => job.supply() == Supply::Only(modulus),
            Moduli::Windows { bits, order, .. } => job.supply() == Supply::Primes { bits, order },
            Moduli::Listed(_) => true,
        };
        same_form && same_supply
    }

    pub fn has_spare(&self) -> bool {
        !matches!(self.moduli, Moduli::Own(_))
    }

    fn modulus_count(&self) -> usize {
        match &self.moduli {
            Moduli::Own(_) => 1,
            Moduli::Windows { count, .. } => *count,
            Moduli::Listed(primes) => primes.len(),
        }
    }

    fn groups(&self) -> usize {
        self.modulus_count().div_ceil(self.group_size)
    }

    fn blocks(&self) -> usize {
        let points = self.form.points();
        (points.end - points.start).div_ceil(self.block_size) as usize
    }

    pub fn part_count(&self) -> usize {
        (self.groups() + usize::from(self.has_spare())) * self.blocks()
    }

    pub fn part(&self, index: usize) -> Part {
        let points = self.form.points();
        let start = points.start + (index % self.blocks()) as u64 * self.block_size;
        let group = (index / self.blocks()).checked_sub(usize::from(self.has_spare()));
        Part { group, points: start..points.end.min(start + self.block_size) }
    }

    /// The positions of a group's moduli among all.
    fn positions(&self, group: usize) -> Range<usize> {
        group * self.group_size..self.modulus_count().min((group + 1) * self.group_size)
    }

    /// How many moduli [`Self::group`] gives.
    pub fn size_of(&self, group: Option<usize>) -> usize {
        group.map_or(1, |group| self.positions(group).len())
    }

    /// The moduli of a group, or the spare prime.
    pub fn group(&self, group: Option<usize>) -> Result<Vec<u64>> {
        let Some(group) = group else { return Ok(vec![SPARE]) };
        match self.moduli {
            Moduli::Own(modulus) => Ok(vec![modulus]),
            Moduli::Listed(ref primes) => Ok(primes[self.positions(group)].into()),
            Moduli::Windows { bits, order, .. } => {
                let wanted = self.positions(group).len();
                let length = window(self.group_size);
                let candidates = primes::candidates_after(bits, order, group as u64 * length).take(length as usize);
                let found: Vec<_> = candidates.filter(|&number| primes::is_prime(number)).take(wanted).collect();
                if found.len() == wanted { Ok(found) } else { Err(Error::out_of_primes()) }
            }
        }
    }

    /// The cost of [`Self::combine`].
    pub fn combining(&self, threads: usize) -> Cost {
        let count = self.modulus_count() as f64;
        let (bits, listing) = match &self.moduli {
            Moduli::Own(modulus) => (modulus.ilog2() + 1, Work::NONE),
            Moduli::Listed(primes) => (primes[0].ilog2() + 1, Work::NONE),
            Moduli::Windows { bits, .. } => (*bits, count * work::PRIME_SEARCH / threads as f64),
        };
        // Stored residues are read as integers of any size.
        let stored = (count + 1.0) * self.form.words(&self.form.points()) as f64 * 64.0;
        combine::cost(self.form, count, count * f64::from(bits), 1.0, threads) + Cost { work: listing, bytes: stored }
    }

    /// The answer from the result of every part, in their order. It trusts none of them.
    pub fn combine(&self, results: &[Residues], isa: Isa, context: Context) -> Result<CoefficientWindow> {
        let degree = results[0].degree;
        let has_degree = !matches!(self.form, Form::Values { .. });
        if results.iter().any(|result| result.degree != degree) || degree != 0 && !has_degree {
            return Err(Error::Disagreement(
                "the parts disagree on the number of pieces, so one of them is wrong; start again in an empty folder"
                    .into(),
            ));
        }
        let (spare, results) = results.split_at(if self.has_spare() { self.blocks() } else { 0 });
        let groups = context.map(self.groups(), |group| self.group(Some(group)));
        let groups = groups.into_iter().collect::<Result<Vec<_>>>()?;
        let answer = self.assemble(&groups, results, self.sign, isa, context)?;
        if self.has_spare() {
            let expected = self.assemble(&[vec![SPARE]], spare, Sign::Natural, isa, context)?;
            let agree = |(number, residue): (&BigInt, &BigInt)| {
                let leaves_it = |number: &BigInt| BigInt::from(Words::new(SPARE).embed(number)) == *residue;
                leaves_it(number) || self.sign == Sign::Arbitrary && leaves_it(&-number)
            };
            if !answer.counts.iter().zip(&expected.counts).all(agree) {
                return Err(spare_disagrees());
            }
        }
        Ok(answer)
    }

    /// Combines some groups, from the results for each of their blocks.
    fn assemble(
        &self,
        groups: &[Vec<u64>],
        results: &[Residues],
        sign: Sign,
        isa: Isa,
        context: Context,
    ) -> Result<CoefficientWindow> {
        let malformed = || Error::Disagreement("the parts do not hold the residues that this count needs".into());
        let mut words = Vec::new();
        for (primes, blocks) in groups.iter().zip(results.chunks(self.blocks())) {
            for (position, prime) in primes.iter().enumerate() {
                for (block, result) in blocks.iter().enumerate() {
                    let each = self.form.words(&self.part(block).points);
                    if result.words.len() != primes.len() * each {
                        return Err(malformed());
                    }
                    let of_prime = &result.words[position * each..][..each];
                    if of_prime.iter().any(|residue| residue >= prime) {
                        return Err(malformed());
                    }
                    words.extend_from_slice(of_prime);
                }
            }
        }
        let primes = groups.concat();
        let residues = Residues { degree: results[0].degree, words };
        Ok(Combiner::new(&primes, self.form, sign, isa, context).answer(&residues, context))
    }
}

pub(crate) fn spare_disagrees() -> Error {
    Error::Disagreement(format!(
        "the parts disagree with the spare prime {SPARE}, so one of them is wrong; start again in an empty folder"
    ))
}
