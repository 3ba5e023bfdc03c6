//! `sample`: random arrangements.

use crate::arrangements::SampleRequest;
use crate::cli::args::{Format, SampleArgs};
use crate::cli::console::Console;
use crate::cli::gallery::{Gallery, cell_count};
use crate::cli::request::one_problem;
use crate::problem::{Advice, Result};
use crate::solver::Solver;
use crate::text::pictures;

pub(super) fn run(args: &SampleArgs, solver: &Solver, console: &Console) -> Result<()> {
    let problem = one_problem(&args.board.request)?;
    if args.format == Format::Svg {
        let help: &[_] =
            if args.count > 1 { &[Advice::FewerSamples, Advice::SmallerBoard] } else { &[Advice::SmallerBoard] };
        pictures::admit(args.count as f64 * cell_count(&problem).max(1.0), help)?;
    }
    let seed = args.seed.unwrap_or_else(rand::random);
    let mut gallery = Gallery::new(console, args.format);
    // A seed that we drew is told with the first sample, so that a refusal comes without one.
    let mut must_tell_seed = args.seed.is_none();
    solver.sample_each(&problem, SampleRequest { count: args.count, seed, kept_piece_bytes: 0.0 }, &mut |sample| {
        if std::mem::take(&mut must_tell_seed) {
            console.remark(format!("seed: {seed}"));
        }
        gallery.show(sample, &[])
    })?;
    gallery.finish()
}
