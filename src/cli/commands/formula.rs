//! `formula`: the closed polynomial for a fixed number of pieces.

use serde_json::json;

use crate::analysis::{Shape, Syntax};
use crate::cli::args::{Format, FormulaArgs};
use crate::cli::console::Console;
use crate::problem::Result;
use crate::solver::Solver;

pub(super) fn run(args: &FormulaArgs, solver: &Solver, console: &Console) -> Result<()> {
    let shape = Shape::new(args.rectangle, args.width.clone())?;
    let variables = match shape {
        Shape::Square => "n",
        Shape::Rectangle => "w, h",
        Shape::Strip(_) => "h",
    };
    let formula = solver.formula(&args.piece.problem(&0u32.into())?, shape)?;
    let is_python = matches!(args.format, Format::Json | Format::Sympy);
    let expression = formula.spelled(if is_python { Syntax::Python } else { Syntax::Caret });
    let condition = format!("for {variables} >= {}", formula.valid_from());
    // With a comment, the line is still one expression that can be pasted.
    let commented = match args.format {
        Format::Pari => format!("{expression} /* {condition} */"),
        Format::Mathematica => format!("{expression} (* {condition} *)"),
        Format::Sympy => format!("{expression}  # {condition}"),
        Format::Json => return console.line(json!({ "expression": expression, "valid_from": formula.valid_from() })),
        _ => return console.line(format!("{expression}\n{condition}")),
    };
    // Whoever pipes the line into another program never sees its comment.
    console.line(commented).map(|()| console.remark(condition))
}
