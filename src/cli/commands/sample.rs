use crate::arrangements::SampleRequest;
use crate::cli::args::{Format, SampleArgs};
use crate::cli::console::Console;
use crate::cli::gallery::Gallery;
use crate::cli::request::one_problem;
use crate::problem::{Advice, Result, size};
use crate::solver::Solver;
use crate::text::pictures;

pub(super) fn run(args: &SampleArgs, solver: &Solver, console: &Console) -> Result<()> {
    let problem = one_problem(&args.board.request)?;
    if args.format == Format::Svg {
        let help: &[_] =
            if args.count > 1 { &[Advice::FewerSamples, Advice::SmallerBoard] } else { &[Advice::SmallerBoard] };
        pictures::admit(args.count as f64 * size(&(&problem.width * &problem.height)).max(1.0), help)?;
    }
    let seed = args.seed.unwrap_or_else(rand::random);
    let (mut gallery, mut is_untold) = (Gallery::new(console, args.format), args.seed.is_none());
    solver.sample_each(&problem, SampleRequest { count: args.count, seed, kept_piece_bytes: 0.0 }, &mut |sample| {
        if std::mem::take(&mut is_untold) {
            console.remark(format!("seed: {seed}"));
        }
        gallery.show(sample, &[])
    })?;
    gallery.finish()
}
