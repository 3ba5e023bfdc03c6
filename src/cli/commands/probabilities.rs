//! `probabilities`: for each placement, the share of arrangements that have it.

use serde_json::json;

use crate::cli::args::{Format, ProbabilitiesArgs};
use crate::cli::console::Console;
use crate::cli::gallery::cell_count;
use crate::cli::request::one_problem;
use crate::problem::{Advice, Result};
use crate::solver::Solver;
use crate::text::pictures;

pub(super) fn run(args: &ProbabilitiesArgs, solver: &Solver, console: &Console) -> Result<()> {
    let problem = one_problem(&args.board.request)?;
    if args.format == Format::Svg {
        let maps = problem.model.rule.orientations() as f64;
        pictures::admit(maps * cell_count(&problem), &[Advice::SmallerBoard])?;
    }
    let probabilities = solver.probabilities(&problem)?;
    let total = probabilities.total().to_string();
    match args.format {
        Format::Svg => console.line(probabilities.to_svg()?.trim_end()),
        Format::Json | Format::Csv => probabilities.placements().iter().try_for_each(|placement| {
            let cells =
                if args.format == Format::Csv { json!(placement.cell_list()) } else { json!(placement.cells()) };
            let count = placement.count().to_string();
            console.record(
                args.format,
                &json!({ "cells": cells, "count": count, "total": total, "probability": placement.share() }),
            )
        }),
        _ if probabilities.placements().is_empty() => Ok(()),
        _ => console.line(probabilities),
    }
}
