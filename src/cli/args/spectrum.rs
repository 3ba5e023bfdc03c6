//! The arguments of `spectrum`.

use clap::Args;

use super::analysis::Subject;
use super::choices::{self, Format};
use crate::cli::notation::{self, Extent};

/// Find the largest eigenvalues, the free energy and the density, in floating point
#[derive(Debug, Args)]
#[command(
    mut_arg("pieces", |arg| arg.help("any, to let tiles leave cells empty")),
    mut_arg("boundary", |arg| arg.help("open or cylinder")),
    mut_arg("weights", |arg| arg.help("The pieces' weights, which must be positive: one for all, or one for each term")),
    after_help = "\
Examples:
  transmat spectrum kings 12 --eigenvalues 5
  transmat spectrum wazirs 4..16:2 --boundary cylinder --weight 3.796 --format csv"
)]
pub(in crate::cli) struct SpectrumArgs {
    #[command(flatten)]
    pub subject: Subject,
    /// The width, or a range of them
    #[arg(value_name = "W", value_parser = notation::extent, allow_negative_numbers = true)]
    pub widths: Extent,
    /// How many of the largest distinct absolute values to find
    #[arg(long, value_name = "N", default_value = "2", value_parser = notation::small, allow_negative_numbers = true)]
    pub eigenvalues: usize,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv]))]
    pub format: Format,
}
