use serde_json::{Value, json};

use crate::cli::args::{Format, ProbabilitiesArgs};
use crate::cli::console::Console;
use crate::cli::query::one_problem;
use crate::error::Result;
use crate::model::size;
use crate::pictures;
use crate::solver::Solver;

pub(super) fn run(args: &ProbabilitiesArgs, solver: &Solver, console: &Console) -> Result<()> {
    let problem = one_problem(&args.board.query, console)?;
    if args.format == Format::Svg {
        let maps = problem.model.rule.orientations() as f64;
        pictures::admit(maps * size(&(&problem.width * &problem.height)), "a smaller board")?;
    }
    let probabilities = solver.probabilities(&problem)?;
    let total = probabilities.total().to_string();
    match args.format {
        Format::Svg => console.line(probabilities.to_svg()?.trim_end()),
        Format::Json | Format::Csv => probabilities.placements().iter().enumerate().try_for_each(|(index, placement)| {
            let object = |cells: Value| {
                json!({ "cells": cells, "count": placement.count().to_string(), "total": total, "probability": placement.share() })
            };
            match args.format {
                Format::Csv => console.csv(&object(placement.cell_list().into()), index == 0),
                _ => console.line(object(json!(placement.cells()))),
            }
        }),
        _ if probabilities.placements().is_empty() => Ok(()),
        _ => console.line(probabilities),
    }
}
