use serde_json::json;

use crate::analysis::Growth;
use crate::cli::args::{Format, GrowthArgs};
use crate::cli::console::Console;
use crate::error::{Error, Result};
use crate::method::Cost;
use crate::solver::Solver;

pub(super) fn run(args: &GrowthArgs, solver: &Solver, console: &Console) -> Result<()> {
    let (planner, widths) = (solver.planner.settled(), &args.widths.span);
    let samples = [(widths.first.clone(), 0.0)].into_iter().chain(widths.samples(16));
    let costs = samples
        .map(|(width, weight)| Ok(Growth::cost(&planner, &args.subject.problem(&width)?, args.digits)?.times(weight)));
    Growth::admit(&planner, costs.collect::<Result<Vec<_>>>()?.into_iter().fold(Cost::default(), Cost::then))?;

    let mut has_header = false;
    for width in widths.iter() {
        let problem = args.subject.problem(&width)?;
        let Growth { per_row, entropy_per_site } = match Growth::find(solver, &problem, args.digits) {
            // The input has passed, so this width alone has no growth.
            Err(Error::Invalid(cause)) if args.widths.is_range => {
                console.remark(format!("note: {cause}"));
                continue;
            }
            found => found?,
        };
        let object = json!({
            "model": problem.model.to_string(),
            "width": width.to_string(),
            "boundary": problem.boundary.to_string(),
            "growth": per_row,
            "entropy_per_site": entropy_per_site,
        });
        match args.format {
            Format::Json => console.line(object),
            Format::Csv => console.csv(&object, !std::mem::replace(&mut has_header, true)),
            _ if args.widths.is_range => console.line(format!("{width} {per_row}")),
            _ => console.line(per_row),
        }?;
    }
    Ok(())
}
