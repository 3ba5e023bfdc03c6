//! The arguments, as clap reads them.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use num_bigint::{BigInt, BigUint};

use super::commands::judge::Judge;
use super::words::{self, Coefficients, Extent, Ks, Sides, TimeLimit};
use crate::error::{Error, Result};
use crate::problem::{Boundary, Method, Model, Problem};
use crate::solver::Solver;
use crate::solver::resume::Shard;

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
  transmat count dominoes 3 --hole 2,2               2
  transmat count dominoes 2x1..50 --format bfile     an OEIS b-file
  transmat count kings 36 --explain                  the plan, and no count"
)]
pub(super) struct CountArgs {
    #[command(flatten)]
    pub query: QueryArgs,
    #[command(flatten)]
    pub effort: Effort,
    #[command(flatten)]
    pub layout: Layout,
    /// text, json, csv or bfile
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
    /// Print the plan, and compute nothing
    #[arg(long, conflicts_with = "verify")]
    pub explain: bool,
    #[command(flatten)]
    pub reports: Reports,
    /// Keep each finished part of a long count here; the same command resumes from it
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Compute share I of N of the parts, and print no count
    #[arg(long, value_name = "I/N", value_parser = words::shard, requires = "work_dir", conflicts_with = "verify")]
    pub shard: Option<Shard>,
}

/// What to count.
#[derive(Debug, Args)]
pub(super) struct QueryArgs {
    /// dominoes or kings
    pub model: Option<Model>,
    /// WxH for W columns and H rows, or N for NxN; each may be a range
    #[arg(value_name = "BOARD", value_parser = words::sides, allow_negative_numbers = true)]
    pub sides: Option<Sides>,
    #[arg(hide = true, allow_negative_numbers = true)]
    pub surplus: Option<String>,
    /// A number or range of pieces, each, max or any [default: any for kings, full tilings for dominoes]
    #[arg(short = 'k', long, value_name = "K", value_parser = words::ks, allow_negative_numbers = true)]
    pub pieces: Option<Ks>,
    /// Give counts modulo M, prime or not
    #[arg(long = "mod", value_name = "M", value_parser = words::positive, allow_negative_numbers = true)]
    pub modulus: Option<BigUint>,
    /// open, cylinder (the last column touches the first) or torus
    #[arg(long, default_value = "open")]
    pub boundary: Boundary,
    /// Keep this cell empty: column, then row, from 1; may be repeated
    #[arg(long = "hole", value_name = "X,Y", value_parser = words::hole, allow_hyphen_values = true)]
    pub holes: Vec<(BigUint, BigUint)>,
    /// A drawn board in place of BOARD: . is free, and #, X, x or * is a hole
    #[arg(long = "board", value_name = "FILE", conflicts_with = "sides")]
    pub drawing: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct Effort {
    /// auto, power, sweep, recurrence, determinant, series or profile-dp [default: auto]
    #[arg(long)]
    pub method: Option<Method>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Debug, Args)]
pub(super) struct Limits {
    /// The most threads to use; the answer never depends on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = words::small, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// Stay under this memory, or refuse: 500M, 2G, 2GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = words::bytes)]
    max_memory: Option<u64>,
    /// Refuse work estimated to take longer: 90s, 10m, 3d, none [default: 1h]
    #[arg(long, value_name = "SPAN", value_parser = words::time_limit)]
    max_time: Option<TimeLimit>,
}

#[derive(Clone, Copy, Debug, Args)]
pub(super) struct Reports {
    /// Also check the answer another way, and say how on standard error
    #[arg(long)]
    pub verify: bool,
    /// Report the method, time, peak memory, threads and instruction set on standard error
    #[arg(long)]
    pub time: bool,
}

/// The order and numbering of a b-file's lines.
#[derive(Debug, Default, Args)]
pub(super) struct Layout {
    /// Number a b-file's lines N, N+1, …
    #[arg(long, value_name = "N", value_parser = words::signed, allow_negative_numbers = true)]
    pub offset: Option<BigInt>,
    /// Read ranges of W and H by complete antidiagonals
    #[arg(long)]
    pub antidiagonals: bool,
}

/// Read an online judge's input, and print its output
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  printf '2 11\\n4 11\\n0 0\\n' | transmat judge poj2411    144 and 51205
  transmat judge p1896 case.in --against case.out")]
pub(super) struct JudgeArgs {
    #[arg(value_name = "FORMAT", ignore_case = true)]
    pub judge: Judge,
    /// The input, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Check another program's output instead, and name the first input that it fails
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// text or json
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
}

/// Answer one query a line, each before the next is read
#[derive(Debug, Args)]
#[command(after_help = "\
A line is written as after `count`, with no ranges or `each`. A bad line prints `error`.

Example:
  printf 'kings 8 -k 8\\ndominoes 4x11\\n' | transmat batch    119138166 and 51205")]
pub(super) struct BatchArgs {
    /// The queries, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// text, json or csv
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
    #[command(flatten)]
    pub effort: Effort,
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
pub(super) struct VerifyArgs {
    #[command(flatten)]
    pub query: QueryArgs,
    /// Your rows `index value`, indexed as our b-file would be: a b-file, CSV or TSV
    #[arg(long, value_name = "FILE", requires = "model")]
    pub against: Option<PathBuf>,
    /// Print the plan of the count to be checked, and compute nothing
    #[arg(long, requires = "model")]
    pub explain: bool,
    /// Take the count to be checked from this work folder, and finish it if need be
    #[arg(long, value_name = "DIR", requires = "model", conflicts_with = "against")]
    pub work_dir: Option<PathBuf>,
    #[command(flatten)]
    pub effort: Effort,
    #[command(flatten)]
    pub layout: Layout,
    /// text or json
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
    /// Report the time, peak memory, threads and instruction set on standard error
    #[arg(long)]
    pub time: bool,
}

/// A puzzle, whatever the size of its board.
#[derive(Debug, Args)]
pub(super) struct Subject {
    /// dominoes or kings
    model: Model,
    /// The pieces: a number for a recurrence or formula, or any
    #[arg(short = 'k', long, value_name = "K", value_parser = words::ks, allow_negative_numbers = true)]
    pieces: Option<Ks>,
    /// open, cylinder or, for a formula, torus
    #[arg(long, default_value = "open")]
    boundary: Boundary,
    #[command(flatten)]
    pub limits: Limits,
}

/// Find the shortest linear recurrence in the height, or check yours
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  transmat recurrence dominoes 4                     1, 5, 1, -1
  transmat recurrence dominoes 5 --step 2            15, -32, 15, -1
  transmat recurrence kings 3 -k 3 --check 4,-6,4,-1")]
pub(super) struct RecurrenceArgs {
    #[command(flatten)]
    pub subject: Subject,
    #[arg(value_name = "W", value_parser = words::number, allow_negative_numbers = true, help = "The width")]
    pub width: BigUint,
    /// Take the heights 0, S, 2S, …
    #[arg(long, value_name = "S", default_value = "1", value_parser = words::positive, allow_negative_numbers = true)]
    pub step: BigUint,
    /// Prove or refute that a(h) = c1·a(h−1) + c2·a(h−2) + … from some height on
    #[arg(long, value_name = "C1,C2,…", value_parser = words::coefficients, allow_hyphen_values = true)]
    pub check: Option<Coefficients>,
    /// text, json, or the generating function for pari, sympy or mathematica
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
}

/// Find the closed polynomial for K pieces on an n×n board
#[derive(Debug, Args)]
#[command(mut_arg("pieces", |arg| arg.required(true)), after_help = "\
Examples:
  transmat formula kings -k 2                        (n^4 - 9*n^2 + 12*n - 4)/2
  transmat formula dominoes -k 3 --rectangle --format sympy")]
pub(super) struct FormulaArgs {
    #[command(flatten)]
    pub subject: Subject,
    /// In w and h
    #[arg(long)]
    pub rectangle: bool,
    /// In h, for this width
    #[arg(long, value_name = "W", value_parser = words::number, allow_negative_numbers = true)]
    pub width: Option<BigUint>,
    /// text, json, pari, sympy or mathematica
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
}

/// Find the growth per row, with every digit proven
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  transmat growth kings 6                            6.69299936587
  transmat growth dominoes 2..10 --format csv        with the entropy per site")]
pub(super) struct GrowthArgs {
    #[command(flatten)]
    pub subject: Subject,
    /// The width, or a range of them
    #[arg(value_name = "W", value_parser = words::extent, allow_negative_numbers = true)]
    pub widths: Extent,
    /// Significant digits, cut off and not rounded
    #[arg(long, value_name = "D", default_value = "12", value_parser = words::small, allow_negative_numbers = true)]
    pub digits: usize,
    /// text, json or csv
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
}

/// Print the row-to-row transfer matrix
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  transmat matrix kings 3 --graded
  transmat matrix dominoes 8 --format mtx")]
pub(super) struct MatrixArgs {
    #[command(flatten)]
    pub subject: Subject,
    #[arg(value_name = "W", value_parser = words::number, allow_negative_numbers = true, help = "The width")]
    pub width: BigUint,
    /// Show an x for each piece placed
    #[arg(long)]
    pub graded: bool,
    /// text, json, csv or mtx
    #[arg(long, default_value = "text", hide_possible_values = true, ignore_case = true)]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Bfile,
    Pari,
    Sympy,
    Mathematica,
    Mtx,
}

impl Format {
    /// Fails unless this is text, JSON or one of the command's other formats.
    pub fn require(self, command: &str, others: &[Self]) -> Result<()> {
        let name = |format: &Self| format!("{format:?}").to_lowercase();
        let allowed = [&[Self::Text, Self::Json], others].concat();
        let names = allowed.iter().map(name).collect::<Vec<_>>().join(", ");
        let lacking = || Error::Invalid(format!("{command} has no format {}; choose from {names}", name(&self)));
        allowed.contains(&self).then_some(()).ok_or_else(lacking)
    }
}

impl Limits {
    pub fn apply(&self, solver: &Solver) -> Solver {
        let solver = self.threads.into_iter().fold(solver.clone(), Solver::threads);
        let solver = self.max_memory.into_iter().fold(solver, Solver::max_memory);
        self.max_time.into_iter().fold(solver, |solver, limit| solver.max_time(limit.0))
    }
}

impl Effort {
    pub fn apply(&self, solver: &Solver) -> Solver {
        self.method.into_iter().fold(self.limits.apply(solver), Solver::method)
    }
}

impl Subject {
    /// The problem for this width and no rows.
    pub fn problem(&self, width: &BigUint) -> Result<Problem> {
        let problem = Problem::new(self.model, width.clone(), 0u32).boundary(self.boundary);
        match &self.pieces {
            None => Ok(problem),
            Some(Ks::One(pieces)) => Ok(problem.pieces(pieces.clone())),
            Some(Ks::Range(_)) => Err(Error::invalid("this command takes one value of -k, not a range")),
        }
    }
}
