//! The arguments of `spectrum`.

use clap::Args;

use super::analysis::{ONLY_ANY, POSITIVE_WEIGHTS, PieceArgs, STRIP_BOUNDARIES};
use super::choices::{self, Format};
use crate::cli::notation::{self, Extent};

/// Find the largest eigenvalues, the free energy and the density, in floating point
#[derive(Debug, Args)]
#[command(
    mut_arg("pieces", |arg| arg.help(ONLY_ANY)),
    mut_arg("boundary", |arg| arg.help(STRIP_BOUNDARIES)),
    mut_arg("weights", |arg| arg.help(POSITIVE_WEIGHTS)),
    after_help = "\
Examples:
  transmat spectrum kings 12 --eigenvalues 5
  transmat spectrum wazirs 4..16:2 --boundary cylinder --weight 3.796 --format csv"
)]
pub(in crate::cli) struct SpectrumArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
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
