//! The arguments of `judge`.

use std::path::PathBuf;

use clap::Args;

use super::choices::{self, Format};
use super::effort::Limits;
use crate::cli::judges::Judge;

/// Read an online judge's input, and print its output
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  printf '2 11\\n4 11\\n0 0\\n' | transmat judge poj2411    144 and 51205
  transmat judge p1896 case.in --against case.out")]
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
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[]))]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
}
