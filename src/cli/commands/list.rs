//! `list`: every arrangement once.

use crate::cli::args::{Format, ListArgs};
use crate::cli::console::Console;
use crate::cli::gallery::{Gallery, cell_count};
use crate::cli::request::one_problem;
use crate::problem::{Advice, Result};
use crate::solver::Solver;
use crate::text::pictures;

pub(super) fn run(args: &ListArgs, solver: &Solver, console: &Console) -> Result<()> {
    if args.states {
        args.format.require("--states", &[])?;
    }
    let problem = one_problem(&args.board.request)?;
    let mut arrangements =
        if args.states { solver.arrangements_by_rows(&problem) } else { solver.arrangements(&problem) }?;
    let cells = cell_count(&problem);
    let admit = |count: f64| {
        if args.format == Format::Svg {
            pictures::admit(count * cells, &[Advice::FirstArrangements, Advice::SmallerBoard])?;
        }
        solver.admit_list(&problem, count)
    };
    // If even `--limit` arrangements are within the limits, there is no need to find how many there are.
    let limit = args.limit.map_or(f64::INFINITY, |limit| limit as f64);
    admit(limit).or_else(|_| admit(limit.min(solver.most_arrangements(&problem)?)))?;

    let mut gallery = Gallery::new(console, args.format);
    for _ in 0..args.limit.unwrap_or(u64::MAX) {
        let Some(arrangement) = arrangements.next().transpose()? else { break };
        gallery.show(arrangement, &if args.states { arrangements.states() } else { Vec::new() })?;
    }
    gallery.finish()
}
