//! `--explain`: the plan of a count, without the count.

use serde_json::json;

use crate::cli::args::Format;
use crate::cli::console::Console;
use crate::cli::printer;
use crate::cli::request::Request;
use crate::problem::{Result, units};
use crate::solver::Solver;
use crate::table::Line;

/// For a range, this shows the largest board's plan, and the whole range's time and memory. A plan that is past a limit
/// is shown too, and then refused.
pub(super) fn run(format: Format, request: &Request, solver: &Solver, console: &Console) -> Result<()> {
    format.require("--explain", &[])?;
    let planner = solver.planner.settled();
    let [_, board] = request.table.boards.corners();
    let query = request.table.query(&board)?;
    let (mut plan, admission) = solver.planner.explain(&query)?;
    let range = (!request.is_one_problem()).then(|| request.table.cost(&planner)).transpose()?;
    plan.cost.bytes = range.map_or(0.0, |range| range.bytes).max(plan.cost.bytes);
    if format == Format::Json {
        let line = Line { method: plan.method(), ..Line::blank(&board) };
        let mut object = printer::describe(&query.problem, &line);
        object["how"] = plan.description.clone().into();
        object["why"] = plan.reason.into();
        object["states"] = plan.states.map(units::amount).into();
        object["digits"] = units::amount(plan.digits).into();
        object["seconds"] = range.map_or(plan.seconds(), |range| planner.seconds_here(range)).into();
        object["peak_bytes"] = plan.bytes().ceil().into();
        #[cfg(feature = "operation-counts")]
        {
            object["operations"] = plan.cost.work.counts().collect();
        }
        let others = plan
            .others
            .iter()
            .map(|(method, cost)| json!({ "method": method.to_string(), "seconds": cost.map(|cost| cost.seconds) }));
        object["others"] = others.collect();
        console.line(object)?;
    } else {
        console.line(&plan)?;
        if let Some(range) = range {
            console.line(format!("range:   about {} in all", units::time(planner.seconds_here(range))))?;
        }
    }
    if range.is_some() { request.table.admitted_cost(&planner).map(drop) } else { admission }
}
