use serde_json::json;

use crate::analysis::{Recurrence, Syntax, Verdict};
use crate::arith::Fraction;
use crate::cli::args::{Format, RecurrenceArgs};
use crate::cli::console::Console;
use crate::cli::status::Status;
use crate::error::Result;
use crate::solver::Solver;

pub(super) fn run(args: &RecurrenceArgs, solver: &Solver, console: &Console) -> Result<Status> {
    let plain = args.subject.problem(&args.width)?;
    let problem = args.holes.iter().fold(plain, |problem, (column, row)| problem.hole(column.clone(), row.clone()));
    if let Some(conjecture) = &args.check {
        args.format.require("recurrence --check", &[])?;
        let (recurrence, verdict) = Recurrence::judge(solver, &problem, &args.step, &conjecture.0)?;
        return report(&recurrence, &conjecture.0, verdict, args.format, console);
    }
    let recurrence = solver.recurrence(&problem, args.step.clone())?;
    let strings = |numbers: &[Fraction]| numbers.iter().map(Fraction::to_string).collect::<Vec<_>>();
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

fn report(
    recurrence: &Recurrence,
    conjecture: &[Fraction],
    verdict: Verdict,
    format: Format,
    console: &Console,
) -> Result<Status> {
    let (order, is_shortest) = (recurrence.order(), conjecture.len() == recurrence.order());
    let place = |index: usize| {
        let height = &recurrence.step * index;
        if recurrence.index() == "h" { format!("height {height}") } else { format!("height {height} (n = {index})") }
    };
    let (holds, text, object) = match verdict {
        Verdict::Holds { from } => {
            let length = if is_shortest {
                "it is the shortest".into()
            } else {
                format!("it is not the shortest, which has order {order}")
            };
            let object = json!({ "holds": true, "valid_from": from, "shortest": is_shortest, "order": order });
            (true, format!("proven: it holds from {} on, and {length}", place(from)), object)
        }
        Verdict::Fails { at, actual, predicted } => {
            let height = (&recurrence.step * at).to_string();
            let object = json!({ "holds": false, "height": height, "count": actual.to_string(), "predicted": predicted.to_string() });
            (
                false,
                format!(
                    "refuted: it first fails at {}, where it gives {predicted} and the count is {actual}; no later start mends it",
                    place(at)
                ),
                object,
            )
        }
    };
    console.line(if format == Format::Json { object.to_string() } else { text })?;
    Ok(Status::of_check(holds))
}
