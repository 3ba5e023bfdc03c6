//! Refusals in the command's words.

use crate::problem::{Advice, Problem, Vocabulary};

pub(super) const FLAGS: Vocabulary = Vocabulary { problem: Problem::summary, advice: with_flags };

fn with_flags(advice: Advice) -> Option<&'static str> {
    Some(match advice {
        Advice::AutoMethod => "--method auto",
        Advice::HigherTimeLimit => "a higher --max-time",
        Advice::HigherMemoryLimit(_) => "a higher --max-memory",
        Advice::MoreShards => "more shards, with --shard",
        Advice::SparseMatrix => "--format mtx, which leaves out the zeros",
        Advice::NoCheck => "the count without --verify",
        Advice::Modulus => "a remainder in place of the exact count, such as --mod 1e9+7",
        Advice::LeadingDigits => "only its first digits and its size, with --leading 10",
        Advice::ModulusIfLong => "--mod, if the counts are long",
        Advice::PrimeModulus => "a prime modulus below 2^31, such as --mod 1e9+7",
        Advice::FixedK => "a small fixed number of pieces, with -k",
        Advice::FirstArrangements => "--limit N, for the first N",
        Advice::FewerSamples => "fewer samples, with --count",
        _ => return None,
    })
}
