//! The arguments that say how to count, within what limits, and what to report.

use clap::Args;

use super::choices;
use crate::cli::notation;
use crate::problem::Method;
use crate::solver::Solver;
use crate::text::limits::{self, TimeLimit};

#[derive(Clone, Debug, Args)]
pub(in crate::cli) struct EffortArgs {
    /// Overrule the planner's choice [default: auto]
    #[arg(long, value_parser = choices::methods())]
    pub method: Option<Method>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Clone, Debug, Args)]
pub(in crate::cli) struct Limits {
    /// The most threads to use; the answer never depends on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = notation::small, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// Stay under this memory, or refuse: 500M, 2G, 2GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = limits::bytes)]
    max_memory: Option<u64>,
    /// Refuse work estimated to take longer: 90s, 10m, 3d, none [default: 1h]
    #[arg(long, value_name = "SPAN", value_parser = limits::time_limit)]
    pub max_time: Option<TimeLimit>,
}

#[derive(Clone, Copy, Debug, Args)]
pub(in crate::cli) struct Reports {
    /// Also check the answer another way, and say how on standard error
    #[arg(long)]
    pub verify: bool,
    /// Report the method, time, peak memory, threads and instruction set on standard error
    #[arg(long)]
    pub time: bool,
}

impl Limits {
    pub fn apply(&self, solver: &Solver) -> Solver {
        let mut solver = solver.clone();
        if let Some(threads) = self.threads {
            solver = solver.threads(threads);
        }
        if let Some(bytes) = self.max_memory {
            solver = solver.max_memory(bytes);
        }
        if let Some(TimeLimit(limit)) = self.max_time {
            solver = solver.max_time(limit);
        }
        solver
    }

    /// The words that set the same limits for another process.
    pub fn words(&self) -> String {
        let span = |limit: TimeLimit| limit.0.map_or("none".into(), |span| span.as_secs_f64().to_string());
        let words = [
            self.threads.map(|threads| format!("--threads {threads}")),
            self.max_memory.map(|bytes| format!("--max-memory {bytes}")),
            self.max_time.map(|limit| format!("--max-time {}", span(limit))),
        ];
        Vec::from_iter(words.into_iter().flatten()).join(" ")
    }
}

impl EffortArgs {
    pub fn apply(&self, solver: &Solver) -> Solver {
        let solver = self.limits.apply(solver);
        match self.method {
            Some(method) => solver.method(method),
            None => solver,
        }
    }
}
