//! The arguments of `bench`.

use std::ffi::OsString;

use clap::Args;

use super::choices::{self, Format};
use super::effort::Limits;
use super::request::RequestArgs;
use crate::cli::notation;
use crate::problem::Method;

/// Time the methods, and your own program, on each board of a range, and compare their answers
#[derive(Debug, Args)]
#[command(
    override_usage = "transmat bench [OPTIONS] <MODEL> <BOARD> [--run <PROGRAM> [ARG]...]",
    mut_arg("max_time", |limit| limit.default_value("10s").help("The limit of one run: 500ms, 90s, 10m, none")),
    mut_arg("max_memory", |limit| limit.help("The limit of each method: 500M, 2G, 2GiB [default: most of what is free]")),
    after_help = "\
Every run is a fresh process. The exit status is 1 if an answer is wrong or a run fails.

Examples:
  transmat bench kings 4..24x200 --mod 1e9+7
  transmat bench kings 4..20 --method sweep,profile-dp --format svg > plot.svg
  transmat bench kings 2..9 -k 3 --method auto --stdin '{w} {k}' --run ./mine"
)]
pub(in crate::cli) struct BenchArgs {
    #[command(flatten)]
    pub request: RequestArgs,
    /// The methods to time; auto is the planner's choice [default: all that apply]
    #[arg(long = "method", value_name = "A[,B…]", value_delimiter = ',', value_parser = choices::methods())]
    pub methods: Vec<Method>,
    /// Also time this program, with no shell. It must print the count. All that follows is the program's
    #[arg(long, value_names = ["PROGRAM", "ARG"], num_args = 1.., allow_hyphen_values = true)]
    pub run: Vec<OsString>,
    /// With --run: the program's input. Here and in its arguments, w, h, k, n or mod in braces, such as {w}, becomes
    /// that number, and {{ and }} are plain braces
    #[arg(long, value_name = "TEXT", requires = "run", allow_hyphen_values = true)]
    pub stdin: Option<String>,
    /// Runs for each figure, whose median is reported
    #[arg(long, value_name = "N", default_value = "3", value_parser = notation::small, allow_negative_numbers = true)]
    pub runs: usize,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv, Format::Svg]))]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
    /// Be one run of one method, for the `bench` that started this process
    #[arg(long, hide = true, exclusive = true)]
    pub worker: bool,
}
