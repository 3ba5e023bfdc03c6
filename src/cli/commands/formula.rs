use serde_json::json;

use crate::analysis::{Shape, Syntax};
use crate::cli::args::{Format, FormulaArgs};
use crate::cli::console::Console;
use crate::error::Result;
use crate::solver::Solver;

pub(super) fn run(args: &FormulaArgs, solver: &Solver, console: &Console) -> Result<()> {
    let formula =
        solver.formula(&args.subject.problem(&0u32.into())?, Shape::new(args.rectangle, args.width.clone())?)?;
    let is_python = matches!(args.format, Format::Json | Format::Sympy);
    let expression = formula.spelled(if is_python { Syntax::Python } else { Syntax::Caret });
    match args.format {
        Format::Text => console.line(format!("{expression}\n{}", formula.condition())),
        Format::Json => console.line(json!({ "expression": expression, "valid_from": formula.valid_from() })),
        // The expression stands alone, so that it can be pasted into a longer one.
        _ => console.line(expression).map(|()| console.remark(formula.condition())),
    }
}
