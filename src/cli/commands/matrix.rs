//! `matrix`: the transfer matrix of a strip.

use crate::analysis::Matrix;
use crate::cli::args::{Format, MatrixArgs};
use crate::cli::console::Console;
use crate::problem::Result;
use crate::solver::Solver;
use crate::text::matrix::{MatrixForm, MatrixPage};

pub(super) fn run(args: &MatrixArgs, solver: &Solver, console: &Console) -> Result<()> {
    if args.graded {
        args.format.require("matrix --graded", &[Format::Csv, Format::Pari, Format::Sympy, Format::Mathematica])?;
    }
    let matrix = Matrix::new(&solver.planner, &args.piece.problem(&args.width)?, Matrix::MOST_PRINTED_MASKS)?;
    let form = match args.format {
        Format::Json => MatrixForm::Json,
        Format::Csv => MatrixForm::Csv,
        Format::Mtx => MatrixForm::Market,
        Format::Pari => MatrixForm::Pari,
        Format::Sympy => MatrixForm::Sympy,
        Format::Mathematica => MatrixForm::Mathematica,
        _ => MatrixForm::Grid,
    };
    let page = MatrixPage::admitted(&matrix, form, args.graded, &solver.planner)?;
    console.write(|out| page.write(out))
}
