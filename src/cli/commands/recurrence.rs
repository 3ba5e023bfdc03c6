//! `recurrence`: finds a strip's shortest recurrence, or checks the user's.

use serde_json::json;

use crate::analysis::{Polynomial, Recurrence, ScaledRecurrence, Syntax, Verdict};
use crate::arith::Fraction;
use crate::cli::args::{Format, RecurrenceArgs};
use crate::cli::console::Console;
use crate::cli::drawing;
use crate::cli::notation::Hole;
use crate::cli::status::Status;
use crate::problem::{Error, Problem, Result};
use crate::solver::Solver;

pub(super) fn run(args: &RecurrenceArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let problem = strip(args)?;
    if let Some(conjecture) = &args.check {
        args.format.require("recurrence --check", &[])?;
        let (recurrence, verdict) = Recurrence::judge(solver, &problem, &args.step, &conjecture.0)?;
        return report(&recurrence.0, &conjecture.0, verdict, args.format, console);
    }
    let problem = if args.graded { problem.graded()? } else { problem };
    let recurrence = solver.scaled_recurrence(&problem, args.step.clone(), args.modulus.clone())?;
    let strings = |values: &[Polynomial]| Vec::from_iter(values.iter().map(|value| Syntax::Caret.polynomial(value)));
    match args.format {
        Format::Text => console.line(&recurrence),
        Format::Json => console.line(json!({
            "order": recurrence.order(),
            "coefficients": strings(&recurrence.coefficients()),
            "valid_from": recurrence.valid_from(),
            "initial": strings(&recurrence.initial()),
            "numerator": strings(&recurrence.numerator()),
            "denominator": strings(&recurrence.denominator()),
        })),
        Format::Sympy => console.line(recurrence.generating_function(Syntax::Python)),
        _ => console.line(recurrence.generating_function(Syntax::Caret)),
    }
    .map(|()| Status::Done)
}

/// The problem with its width and its holes, and no rows.
fn strip(args: &RecurrenceArgs) -> Result<Problem> {
    if args.holes.iter().any(|hole| matches!(hole, Hole::InN(_))) {
        return Err(Error::invalid("this command takes numbers for a hole, and no n"));
    }
    let mut problem = args.piece.problem(&args.width.clone().unwrap_or_default())?;
    if let Some(path) = &args.drawing {
        let drawn = drawing::read(path, args.free.as_deref(), args.separator)?.repeated(problem.model.clone(), 0u32);
        problem = Problem { width: drawn.width, holes: drawn.holes, ..problem };
    }
    Ok(args.holes.iter().fold(problem, |problem, hole| hole.added_to(problem)))
}

fn report(
    recurrence: &ScaledRecurrence,
    conjecture: &[Fraction],
    verdict: Verdict,
    format: Format,
    console: &Console,
) -> Result<Status> {
    let order = recurrence.order();
    let is_shortest = conjecture.len() == order;
    let place = |index: usize| {
        let height = &recurrence.step * index;
        if recurrence.index() == "h" { format!("height {height}") } else { format!("height {height} (n = {index})") }
    };
    let holds = matches!(verdict, Verdict::Holds { .. });
    let (text, object) = match verdict {
        Verdict::Holds { from } => {
            let length = if is_shortest {
                "it is the shortest".into()
            } else {
                format!("it is not the shortest, which has order {order}")
            };
            let object = json!({ "holds": true, "valid_from": from, "shortest": is_shortest, "order": order });
            (format!("proven: it holds from {} on, and {length}", place(from)), object)
        }
        Verdict::Fails { at, actual, predicted } => {
            let height = (&recurrence.step * at).to_string();
            let object = json!({
                "holds": false,
                "height": height,
                "count": actual.to_string(),
                "predicted": predicted.to_string(),
            });
            let text = format!(
                "refuted: it first fails at {}, where it gives {predicted} and the count is {actual}; \
                 no later start mends it",
                place(at)
            );
            (text, object)
        }
    };
    let printing = console.line(if format == Format::Json { object.to_string() } else { text });
    Status::of_check(holds).despite_closed_pipe(printing)
}
