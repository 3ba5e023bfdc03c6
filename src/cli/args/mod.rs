//! The arguments, as clap reads them.

mod analysis;
mod choices;
mod counting;
mod effort;
mod judge;
mod query;

use clap::{Parser, Subcommand};

pub(super) use analysis::{FormulaArgs, GrowthArgs, MatrixArgs, RecurrenceArgs};
pub(super) use choices::{Format, MODELS};
pub(super) use counting::{BatchArgs, CountArgs, VerifyArgs};
pub(super) use effort::Effort;
pub(super) use judge::JudgeArgs;
pub(super) use query::{Layout, QueryArgs};

/// Exact counts of domino tilings and of non-attacking kings, by transfer matrix
#[derive(Debug, Parser)]
#[command(
    name = "transmat",
    bin_name = "transmat",
    version,
    after_help = "\
Examples:
  transmat count dominoes 4x11                       51205
  transmat count kings 8 -k 8                        119138166
  transmat count dominoes 16x1e18 --mod 998244353    109736853
  transmat recurrence dominoes 4
  transmat verify

Exit status: 0 done, 1 a check disagreed, 2 bad input, 3 too much time or memory."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    Count(CountArgs),
    Judge(JudgeArgs),
    Batch(BatchArgs),
    Verify(VerifyArgs),
    Recurrence(RecurrenceArgs),
    Formula(FormulaArgs),
    Growth(GrowthArgs),
    Matrix(MatrixArgs),
    /// Print completions for a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}
