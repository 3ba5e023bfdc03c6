//! The arguments, as clap reads them.

mod analysis;
mod bench;
mod choices;
mod counting;
mod effort;
mod headings;
mod judge;
mod line;
mod request;
mod showing;
mod spectrum;
mod suggestion;

use clap::{Parser, Subcommand};

use crate::problem::description::Description;
pub(super) use analysis::{FormulaArgs, GrowthArgs, MatrixArgs, RecurrenceArgs};
pub(super) use bench::BenchArgs;
pub(super) use choices::Format;
pub(super) use counting::{BatchArgs, CountArgs, VerifyArgs};
pub(super) use effort::Limits;
pub(super) use judge::JudgeArgs;
pub(super) use line::{LineArgs, LineParser};
pub(super) use request::{BfileArgs, RequestArgs};
pub(super) use showing::{ListArgs, ProbabilitiesArgs, SampleArgs};
pub(super) use spectrum::SpectrumArgs;
pub(super) use suggestion::with_suggestion;

/// Exact counts of domino tilings, non-attacking kings and other pieces, by transfer matrix
#[derive(Debug, Parser)]
#[command(
    name = "transmat",
    bin_name = "transmat",
    version,
    mut_subcommands(headings::grouped),
    after_help = "\
Examples:
  transmat count dominoes 4x11                       51205
  transmat count kings 8 -k 8                        119138166
  transmat count dominoes 16x1e18 --mod 998244353    109736853
  transmat count trominoes 9x12                      20574308184277971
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
    List(ListArgs),
    Sample(SampleArgs),
    Probabilities(ProbabilitiesArgs),
    Judge(JudgeArgs),
    Batch(BatchArgs),
    Verify(VerifyArgs),
    Bench(BenchArgs),
    Recurrence(RecurrenceArgs),
    Formula(FormulaArgs),
    Growth(GrowthArgs),
    Spectrum(SpectrumArgs),
    Matrix(MatrixArgs),
    /// List the named pieces, or draw a model's orientations or attacks
    Pieces {
        /// A name or a description, such as knights or dominoes+L3
        #[arg(value_parser = choices::models(), hide_possible_values = true)]
        model: Option<Description>,
    },
    /// Print completions for a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}
