//! The arguments of `judge`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::choices::{self, Format};
use super::effort::Limits;
use crate::cli::judges::Judge;
use crate::cli::notation;
use crate::text::limits::{self, TimeLimit};

/// Read an online judge's input, and print its output
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  printf '2 11\\n4 11\\n0 0\\n' | transmat judge poj2411    144 and 51205
  transmat judge p1896 case.in --against case.out
  transmat judge poj2411 --run python3 mine.py           the smallest input that it fails
  transmat judge boj11163 --generate --seed 7")]
pub(in crate::cli) struct JudgeArgs {
    /// The problem whose input and output it speaks
    #[arg(value_name = "FORMAT", value_parser = choices::judges())]
    pub judge: &'static Judge,
    /// The input, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Check another program's output instead, and name the first input that it fails
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// Run this program, with no shell, on inputs within the judge's limits, smallest first, until it fails one.
    /// All that follows is the program's
    #[arg(long, value_names = ["PROGRAM", "ARG"], num_args = 1.., allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["file", "against", "generate", "seed"])]
    pub run: Vec<OsString>,
    /// With --run: how long the program may take for one input
    #[arg(long, value_name = "SPAN", default_value = "10s", value_parser = limits::time_limit, requires = "run")]
    #[arg(conflicts_with_all = ["file", "against"])]
    pub timeout: TimeLimit,
    /// Print one random input within the judge's limits
    #[arg(long, conflicts_with_all = ["file", "against", "format", "timeout"])]
    pub generate: bool,
    /// With --generate: the same seed gives the same input on any machine
    #[arg(long, value_name = "S", value_parser = notation::seed, requires = "generate", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["file", "against"])]
    pub seed: Option<u64>,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[]))]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
}
