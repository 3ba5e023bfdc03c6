//! `growth`: the factor by which each row multiplies the count.

use num_bigint::BigUint;
use serde_json::json;

use super::widths;
use crate::analysis::GrowthPlan;
use crate::cli::args::{Format, GrowthArgs};
use crate::cli::console::Console;
use crate::problem::Result;
use crate::solver::Solver;

pub(super) fn run(args: &GrowthArgs, solver: &Solver, console: &Console) -> Result<()> {
    let planner = solver.planner.settled();
    let cost = |width: &BigUint| Ok(GrowthPlan::new(&planner, &args.piece.problem(width)?, args.digits)?.cost);
    GrowthPlan::admit(&planner, widths::total_cost(&args.widths, cost)?)?;

    widths::each(&args.widths, console, |width| {
        let problem = args.piece.problem(width)?;
        let growth = solver.growth(&problem, args.digits)?;
        let object = json!({
            "model": problem.model.to_string(),
            "width": width.to_string(),
            "boundary": problem.boundary.to_string(),
            "growth": growth.per_row(),
            "entropy_per_site": growth.entropy_per_site(),
        });
        match args.format {
            Format::Json | Format::Csv => console.record(args.format, &object),
            _ if args.widths.is_range => console.line(format!("{width} {}", growth.per_row())),
            _ => console.line(growth.per_row()),
        }
    })
}
