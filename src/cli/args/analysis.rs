//! The arguments of the commands that look behind the counts.

use clap::Args;
use num_bigint::BigUint;

use super::choices::{self, Format};
use super::effort::Limits;
use crate::cli::notation::{self, Coefficients, Extent, Ks, Weights};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::problem::{Boundary, Problem};

/// A puzzle, whatever the size of its board.
#[derive(Debug, Args)]
pub(in crate::cli) struct Subject {
    /// dominoes, kings, or any other that `transmat pieces` lists
    #[arg(value_parser = choices::models(), hide_possible_values = true)]
    model: Description,
    /// The pieces: a number for a recurrence or formula, max or max-J for a recurrence or growth, or any
    #[arg(short = 'k', long, value_name = "K", value_parser = notation::ks, allow_negative_numbers = true)]
    pieces: Option<Ks>,
    /// open, cylinder or, for a recurrence or formula, torus
    #[arg(long, default_value = "open", value_parser = choices::boundaries(), hide_possible_values = true)]
    boundary: Boundary,
    /// The pieces' weights: one for all, or one for each term; 2, -1, 3/2, 0.25 or, for a matrix, x
    #[arg(long = "weight", value_name = "A[,B…]", value_parser = notation::weights, allow_hyphen_values = true)]
    weights: Option<Weights>,
    #[command(flatten)]
    pub limits: Limits,
}

/// Find the shortest linear recurrence in the height, or check yours
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  transmat recurrence dominoes 4                     1, 5, 1, -1
  transmat recurrence dominoes 5 --step 2            15, -32, 15, -1
  transmat recurrence kings 4 -k max --step 2        9, -28, 33, -9
  transmat recurrence kings 3 -k 3 --check 4,-6,4,-1")]
pub(in crate::cli) struct RecurrenceArgs {
    #[command(flatten)]
    pub subject: Subject,
    #[arg(value_name = "W", value_parser = notation::number, allow_negative_numbers = true, help = "The width")]
    pub width: BigUint,
    /// Take the heights 0, S, 2S, …
    #[arg(long, value_name = "S", default_value = "1", value_parser = notation::positive, allow_negative_numbers = true)]
    pub step: BigUint,
    /// Keep this cell empty on the boards that reach it: column, then row, from 1; may be repeated
    #[arg(long = "hole", value_name = "X,Y", value_parser = notation::cell, allow_hyphen_values = true)]
    pub holes: Vec<(BigUint, BigUint)>,
    /// Prove or refute that a(h) = c1·a(h−1) + c2·a(h−2) + … from some height on
    #[arg(long, value_name = "C1,C2,…", value_parser = notation::coefficients, allow_hyphen_values = true)]
    pub check: Option<Coefficients>,
    /// The last three print the generating function alone
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Pari, Format::Sympy, Format::Mathematica]))]
    pub format: Format,
}

/// Find the closed polynomial for K pieces on an n×n board
#[derive(Debug, Args)]
#[command(mut_arg("pieces", |arg| arg.required(true)), mut_arg("weights", |arg| arg.hide(true)), after_help = "\
Examples:
  transmat formula kings -k 2                        (n^4 - 9*n^2 + 12*n - 4)/2
  transmat formula dominoes -k 3 --rectangle --format sympy")]
pub(in crate::cli) struct FormulaArgs {
    #[command(flatten)]
    pub subject: Subject,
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
#[command(after_help = "\
Examples:
  transmat growth kings 6                            6.69299936587
  transmat growth dominoes 2..10 --format csv        with the entropy per site")]
pub(in crate::cli) struct GrowthArgs {
    #[command(flatten)]
    pub subject: Subject,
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
#[command(after_help = "\
Examples:
  transmat matrix kings 3 --graded
  transmat matrix dominoes 8 --format mtx")]
pub(in crate::cli) struct MatrixArgs {
    #[command(flatten)]
    pub subject: Subject,
    #[arg(value_name = "W", value_parser = notation::number, allow_negative_numbers = true, help = "The width")]
    pub width: BigUint,
    /// Show an x for each piece placed
    #[arg(long)]
    pub graded: bool,
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = choices::formats(&[Format::Csv, Format::Mtx]))]
    pub format: Format,
}

impl Subject {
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
