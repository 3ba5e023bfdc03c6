//! The arguments of the commands that show arrangements.

use clap::{Arg, Args};

use super::analysis::POSITIVE_WEIGHTS;
use super::choices::{self, Format};
use super::effort::Limits;
use super::request::RequestArgs;
use crate::cli::notation;

/// What `count` takes, less what asks for a table or a remainder.
#[derive(Debug, Args)]
#[command(mut_args(for_one_board))]
pub(in crate::cli) struct OneBoard {
    #[command(flatten)]
    pub request: RequestArgs,
    #[command(flatten)]
    pub limits: Limits,
}

fn for_one_board(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "modulus" | "ns" => arg.hide(true),
        "sides" => arg.help("WxH for W columns and H rows, or N for NxN"),
        "pieces" => arg
            .help("A number of pieces, max, max-J or any [default: any for attacking pieces, full tilings for tiles]"),
        "weights" => arg.help(POSITIVE_WEIGHTS),
        _ => arg,
    }
}

/// Print every arrangement once, in a fixed order
#[derive(Debug, Args)]
#[command(
    override_usage = "transmat list [OPTIONS] <MODEL> <BOARD>",
    mut_arg("weights", |arg| arg.hide(true)),
    after_help = "\
Examples:
  transmat list dominoes 3x4                         the 11 tilings
  transmat list kings 4 -k max --limit 5 --states
  transmat list L3 4x6 --format svg > all.svg"
)]
pub(in crate::cli) struct ListArgs {
    #[command(flatten)]
    pub board: OneBoard,
    /// Stop after this many
    #[arg(long, value_name = "N", value_parser = notation::amount, allow_negative_numbers = true)]
    pub limit: Option<u64>,
    /// Show beside each row the state of the transfer matrix that it leaves
    #[arg(long)]
    pub states: bool,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Svg]))]
    pub format: Format,
}

/// Draw random arrangements, exactly uniform or in proportion to their weights
#[derive(Debug, Args)]
#[command(
    override_usage = "transmat sample [OPTIONS] <MODEL> <BOARD>",
    after_help = "\
Examples:
  transmat sample pentominoes 8x10
  transmat sample kings 12 -k 20 --count 1000 --seed 7 --format json
  transmat sample dominoes --board diamond.txt --format svg > diamond.svg"
)]
pub(in crate::cli) struct SampleArgs {
    #[command(flatten)]
    pub board: OneBoard,
    /// How many to draw, independently
    #[arg(long, value_name = "N", default_value = "1", value_parser = notation::amount, allow_negative_numbers = true)]
    pub count: u64,
    /// The same seed gives the same samples on any threads and machine [default: drawn, and said on standard error]
    #[arg(long, value_name = "S", value_parser = notation::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Svg]))]
    pub format: Format,
}

/// For each way to place one piece, the exact share of arrangements that have it
#[derive(Debug, Args)]
#[command(
    override_usage = "transmat probabilities [OPTIONS] <MODEL> <BOARD>",
    after_help = "\
Examples:
  transmat probabilities dominoes 3x4
  transmat probabilities kings 12 --weight 5 --format svg > heat.svg"
)]
pub(in crate::cli) struct ProbabilitiesArgs {
    #[command(flatten)]
    pub board: OneBoard,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv, Format::Svg]))]
    pub format: Format,
}
