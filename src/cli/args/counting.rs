//! The arguments of `count`, `batch` and `verify`.

use std::path::PathBuf;

use clap::Args;

use super::choices::{self, Format};
use super::effort::{EffortArgs, Reports};
use super::request::{BfileArgs, RequestArgs};
use crate::cli::notation;
use crate::solver::resume::Shard;

/// Count the arrangements on a board, or on a range of boards
#[derive(Debug, Args)]
#[command(
    override_usage = "transmat count [OPTIONS] <MODEL> <BOARD>",
    after_help = "\
Numbers may be written 1_000_000, 1e18, 10^18, 1e9+7 or 2^64-1, and ranges A..B or A..B:STEP.

Examples:
  transmat count dominoes 8                          12988816
  transmat count kings 3 -k each                     a line for each number of kings
  transmat count kings 8x1e18 --mod 1e6              220519
  transmat count kings 8x1e18 --leading 5            1.7267e1082258442464458210
  transmat count dominoes 3 --hole 2,2               2
  transmat count dominoes 2x1..50 --format bfile     an OEIS b-file
  transmat count dominoes 2x1..5 --sum               19
  transmat count dominoes 2x3 --weight 2,3           44
  transmat count kings n -k n -n 1..9                n kings on an n×n board
  transmat count kings 36 --explain                  the plan, and no count"
)]
pub(in crate::cli) struct CountArgs {
    #[command(flatten)]
    pub request: RequestArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    #[command(flatten)]
    pub layout: BfileArgs,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv, Format::Bfile]))]
    pub format: Format,
    /// Print only the first N digits, up to 1000, and the power of ten; each digit is proven
    #[arg(long, value_name = "N", value_parser = notation::small, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["explain", "sum", "verify", "work_dir"])]
    pub leading: Option<usize>,
    /// Print the plan, and compute nothing
    #[arg(long, conflicts_with = "verify")]
    pub explain: bool,
    #[command(flatten)]
    pub reports: Reports,
    /// Print the sum of the lines of a range or a family; a range of heights may have any length
    #[arg(long, conflicts_with_all = ["explain", "work_dir"])]
    pub sum: bool,
    /// Keep each finished part of a long count here; the same command resumes from it
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Compute share I of N of the parts, and print no count
    #[arg(long, value_name = "I/N", value_parser = notation::shard, requires = "work_dir", conflicts_with = "verify")]
    pub shard: Option<Shard>,
}

/// Answer one query a line, each before the next is read
#[derive(Debug, Args)]
#[command(after_help = "\
A line is written as after `count`, with no ranges or `each`. A bad line prints `error`.

Example:
  printf 'kings 8 -k 8\\ndominoes 4x11\\n' | transmat batch    119138166 and 51205")]
pub(in crate::cli) struct BatchArgs {
    /// The queries, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv]))]
    pub format: Format,
    #[command(flatten)]
    pub effort: EffortArgs,
    #[command(flatten)]
    pub reports: Reports,
}

/// Compare the methods with direct profile DP, or your own numbers with ours
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  transmat verify                                    the built-in suite
  transmat verify kings 9x12 -k 20                   a line for each method
  transmat verify dominoes 4x1..30 --against b.txt   rows of index and value")]
pub(in crate::cli) struct VerifyArgs {
    #[command(flatten)]
    pub request: RequestArgs,
    /// Your numbers: a b-file, a table with a header, a list of values, or what `count` printed
    #[arg(long, value_name = "FILE", requires = "model")]
    pub against: Option<PathBuf>,
    /// With --against: the column that holds the values, by its name in the header or its key in JSON
    #[arg(long, value_name = "NAME", requires = "against")]
    pub column: Option<String>,
    /// With --against: rows of the range that the file lacks are no failure
    #[arg(long, requires = "against")]
    pub allow_missing: bool,
    /// Print the plan of the count to be checked, and compute nothing
    #[arg(long, requires = "model")]
    pub explain: bool,
    /// Take the count to be checked from this work folder, and finish it if need be
    #[arg(long, value_name = "DIR", requires = "model", conflicts_with = "against")]
    pub work_dir: Option<PathBuf>,
    #[command(flatten)]
    pub effort: EffortArgs,
    #[command(flatten)]
    pub layout: BfileArgs,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[]))]
    pub format: Format,
    /// Report the time, peak memory, threads and instruction set on standard error
    #[arg(long)]
    pub time: bool,
}
