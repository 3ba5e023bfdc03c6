//! The arguments of `recurrence`, `formula`, `growth` and `matrix`.

use std::path::PathBuf;

use clap::Args;
use num_bigint::BigUint;

use super::choices::{self, Format};
use super::effort::Limits;
use crate::cli::notation::{self, Coefficients, Extent, Hole, Ks, WeightList};
use crate::problem::description::Description;
use crate::problem::{Boundary, Error, Problem, Result};
use crate::text::drawing::Separator;

/// The help of options for which some commands accept only some of the values.
pub(super) const ONLY_ANY: &str = "any, to let tiles leave cells empty";
pub(super) const STRIP_BOUNDARIES: &str = "open, or cylinder (the last column touches the first)";
pub(super) const POSITIVE_WEIGHTS: &str =
    "Positive weights of the pieces: one for all, or one for each term; 2, 3/2 or 0.25";

const WEIGHTS_WITH_X: &str = "The pieces' weights: one for all, or one for each term; 2, -1, 3/2, 0.25 or x";

/// A piece and its options, whatever the size of its board.
#[derive(Debug, Args)]
pub(in crate::cli) struct PieceArgs {
    /// dominoes, kings, or any other that `transmat pieces` lists
    #[arg(value_parser = choices::models(), hide_possible_values = true)]
    model: Description,
    /// A number of pieces, max, max-J or any [default: any for attacking pieces, full tilings for tiles]
    #[arg(short = 'k', long, value_name = "K", value_parser = notation::ks, allow_negative_numbers = true)]
    pieces: Option<Ks>,
    /// open, cylinder (the last column touches the first) or torus
    #[arg(long, default_value = "open", value_parser = choices::boundaries(), hide_possible_values = true)]
    boundary: Boundary,
    /// The pieces' weights: one for all, or one for each term; 2, -1, 3/2 or 0.25
    #[arg(long = "weight", value_name = "A[,B…]", value_parser = notation::weights, allow_hyphen_values = true)]
    weights: Option<WeightList>,
    #[command(flatten)]
    pub limits: Limits,
}

/// Find the shortest linear recurrence in the height, or check yours
#[derive(Debug, Args)]
#[command(mut_arg("weights", |arg| arg.help(WEIGHTS_WITH_X)), after_help = "\
Examples:
  transmat recurrence dominoes 4                     1, 5, 1, -1
  transmat recurrence dominoes 5 --step 2            15, -32, 15, -1
  transmat recurrence kings 4 -k max --step 2        9, -28, 33, -9
  transmat recurrence kings 2 --graded               1, 2*x
  transmat recurrence kings 3 -k 3 --check 4,-6,4,-1")]
pub(in crate::cli) struct RecurrenceArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    #[arg(value_name = "W", value_parser = notation::number, allow_negative_numbers = true, help = "The width")]
    #[arg(required_unless_present = "drawing")]
    pub width: Option<BigUint>,
    /// A drawing in place of W, whose rows repeat: . is free, and #, X, x or * is a hole
    #[arg(long = "board", value_name = "FILE", conflicts_with = "width")]
    pub drawing: Option<PathBuf>,
    /// With --board: these characters are cells, and all else is a hole
    #[arg(long, value_name = "CHARS", requires = "drawing", conflicts_with = "width", allow_hyphen_values = true)]
    pub free: Option<String>,
    /// With --board: what stands between cells: none, space for any run of blanks, or one character
    #[arg(long, value_name = "S", requires = "drawing", conflicts_with = "width", allow_hyphen_values = true)]
    pub separator: Option<Separator>,
    /// Take the heights 0, S, 2S, …
    #[arg(long, value_name = "S", default_value = "1", value_parser = notation::positive, allow_negative_numbers = true)]
    pub step: BigUint,
    /// Keep this cell empty on the boards that reach it: column, then row, from 1; may be repeated. Either may be a
    /// range, as in 2,2..:3
    #[arg(long = "hole", value_name = "X,Y", value_parser = notation::hole, allow_hyphen_values = true)]
    pub holes: Vec<Hole>,
    /// Take the counting polynomials, with an x for each piece; in the generating function, y counts the rows
    #[arg(long, conflicts_with = "check")]
    pub graded: bool,
    /// Reduce the coefficients and the first terms modulo M, prime or not
    #[arg(long = "mod", value_name = "M", value_parser = notation::positive, allow_negative_numbers = true)]
    #[arg(conflicts_with = "check")]
    pub modulus: Option<BigUint>,
    /// Prove or refute that a(h) = c1·a(h−1) + c2·a(h−2) + … from some height on
    #[arg(long, value_name = "C1,C2,…", value_parser = notation::coefficients, allow_hyphen_values = true)]
    pub check: Option<Coefficients>,
    /// The last three print the generating function alone
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Pari, Format::Sympy, Format::Mathematica]))]
    pub format: Format,
}

/// Find the closed polynomial for K pieces on an n×n board
#[derive(Debug, Args)]
#[command(mut_arg("pieces", |arg| arg.required(true).help("The number of pieces")), mut_arg("weights", |arg| arg.hide(true)), after_help = "\
Examples:
  transmat formula kings -k 2                        (n^4 - 9*n^2 + 12*n - 4)/2
  transmat formula dominoes -k 3 --rectangle --format sympy")]
pub(in crate::cli) struct FormulaArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    /// In w and h
    #[arg(long)]
    pub rectangle: bool,
    /// In h, for this width
    #[arg(long, value_name = "W", value_parser = notation::number, allow_negative_numbers = true)]
    pub width: Option<BigUint>,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Pari, Format::Sympy, Format::Mathematica]))]
    pub format: Format,
}

/// Find the growth per row, with every digit proven
#[derive(Debug, Args)]
#[command(
    mut_arg("pieces", |arg| arg.help("max, max-J or any [default: any for attacking pieces, full tilings for tiles]")),
    mut_arg("boundary", |arg| arg.help(STRIP_BOUNDARIES)),
    mut_arg("weights", |arg| arg.help(POSITIVE_WEIGHTS)),
    after_help = "\
Examples:
  transmat growth kings 6                            6.69299936587
  transmat growth dominoes 2..10 --format csv        with the entropy per site")]
pub(in crate::cli) struct GrowthArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    /// The width, or a range of them
    #[arg(value_name = "W", value_parser = notation::extent, allow_negative_numbers = true)]
    pub widths: Extent,
    /// Significant digits, cut off and not rounded
    #[arg(long, value_name = "D", default_value = "12", value_parser = notation::small, allow_negative_numbers = true)]
    pub digits: usize,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv]))]
    pub format: Format,
}

/// Print the row-to-row transfer matrix
#[derive(Debug, Args)]
#[command(
    mut_arg("pieces", |arg| arg.help(ONLY_ANY)),
    mut_arg("boundary", |arg| arg.help(STRIP_BOUNDARIES)),
    mut_arg("weights", |arg| arg.help(WEIGHTS_WITH_X)),
    after_help = "\
Examples:
  transmat matrix kings 3 --graded
  transmat matrix dominoes 8 --format mtx")]
pub(in crate::cli) struct MatrixArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    #[arg(value_name = "W", value_parser = notation::number, allow_negative_numbers = true, help = "The width")]
    pub width: BigUint,
    /// Show an x for each piece placed
    #[arg(long)]
    pub graded: bool,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv, Format::Mtx, Format::Pari, Format::Sympy, Format::Mathematica]))]
    pub format: Format,
}

impl PieceArgs {
    /// The problem for this width and no rows.
    pub fn problem(&self, width: &BigUint) -> Result<Problem> {
        let problem = Problem::of(self.model.clone(), width.clone(), 0u32).boundary(self.boundary);
        let problem = problem.weights(self.weights.clone().unwrap_or_default().0);
        match &self.pieces {
            None => Ok(problem),
            Some(Ks::One(pieces)) => Ok(problem.pieces(pieces.clone())),
            Some(Ks::InN(_)) => Err(Error::invalid("this command takes a number for -k, not one in n")),
            Some(Ks::Range(_)) => Err(Error::invalid("this command takes one value of -k, not a range")),
        }
    }
}
