//! `bench`: runs every case, and prints the results.

use std::ffi::OsString;
use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use crate::cli::args::{BenchArgs, BfileArgs, Format};
use crate::cli::bench::{
    self, BenchCase, BenchCases, Contender, Contest, Measurement, RunStatus, Standings, TimeTable, UserProgram, Workers,
};
use crate::cli::console::{Console, StepProgress, printable};
use crate::cli::printer;
use crate::cli::request::Request;
use crate::cli::runner::Runner;
use crate::cli::status::Status;
use crate::problem::Result;
use crate::solver::Solver;
use crate::table::Line;
use crate::text::pictures::plot::{Curve, Plot};

pub(super) fn run(args: &BenchArgs, launcher: &[OsString], solver: &Solver, console: &Console) -> Result<Status> {
    if args.worker {
        return bench::serve(solver, console).map(|()| Status::Done);
    }
    let request = Request::new(&args.request, &BfileArgs::default())?;
    let cases = BenchCases::new(&request)?;
    let program = UserProgram::new(&args.run, args.stdin.as_deref(), &cases.first())?;
    let methods = if args.methods.is_empty() {
        cases.methods_that_apply(&solver.planner)
    } else {
        let without_repeats: IndexSet<_, FxBuildHasher> = args.methods.iter().copied().collect();
        Vec::from_iter(without_repeats)
    };
    let workers = Workers::new(launcher, &args.limits)?;
    let runner = Runner::new(args.limits.max_time.and_then(|limit| limit.0))?;
    let mut contest = Contest { methods, program, runs: args.runs, workers, runner };

    let mut report = BenchReport::new(args.format, &cases, &contest, console);
    let ending = cases.iter().enumerate().try_for_each(|(done, case)| {
        let announce = |contender: Contender| {
            console.set_step(Some(StepProgress {
                done,
                total: cases.count,
                doing: format!("{}, {contender}", case.label),
            }));
            solver.planner.monitor.check()
        };
        report.add(&case, &contest.measure(&case, &announce)?)
    });
    console.set_step(None);
    let status = Status::of_check(report.faults.is_empty());
    status.despite_closed_pipe(ending.and_then(|()| report.finish(args.runs)))
}

/// The first case on which a contender was wrong, or the first on which it failed.
struct FirstFault {
    contender: Contender,
    status: RunStatus,
    lines: Vec<String>,
}

/// Prints the results in the chosen format, as they come if the format allows.
struct BenchReport<'a> {
    format: Format,
    console: &'a Console,
    contenders: Vec<Contender>,
    table: TimeTable,
    plot: Plot,
    faults: Vec<FirstFault>,
}

impl<'a> BenchReport<'a> {
    fn new(format: Format, cases: &BenchCases, contest: &Contest, console: &'a Console) -> Self {
        let contenders = contest.contenders();
        let name = |contender: &Contender| match contest.program.as_ref().filter(|_| *contender == Contender::Program) {
            Some(program) => {
                format!("{contender}: {}", Path::new(program.name).file_name().unwrap_or(program.name).display())
            }
            None => contender.to_string(),
        };
        let curves = contenders.iter().map(|contender| Curve { name: name(contender), points: Vec::new() }).collect();
        let plot = Plot { title: cases.title(), boards: Vec::new(), curves };
        let table = TimeTable::new(cases.iter().map(|case| case.label));
        Self { format, console, contenders, table, plot, faults: Vec::new() }
    }

    fn add(&mut self, case: &BenchCase, standings: &Standings) -> Result<()> {
        let is_first = self.plot.boards.is_empty();
        self.plot.boards.push(case.label.clone());
        for (index, measurement) in standings.measurements.iter().enumerate() {
            let figures = measurement.figures_if_ok();
            self.plot.curves[index].points.push(figures.map(|figures| [figures.seconds, figures.peak_bytes]));
            self.note_fault(self.contenders[index], case, measurement);
        }
        if standings.is_unchecked && self.format != Format::Text {
            self.console.remark(format!(
                "warning: no method could count {}, so the program's answer is not checked",
                case.label
            ));
        }
        match self.format {
            Format::Svg => Ok(()),
            Format::Csv | Format::Json => {
                self.contenders.iter().zip(&standings.measurements).try_for_each(|(contender, measurement)| {
                    self.console.record(self.format, &self.record(case, standings, *contender, measurement))
                })
            }
            _ => {
                // The header waits for the first results, since the program may turn out not to start.
                if is_first {
                    self.console.line(self.table.header(&self.contenders))?;
                }
                self.console.line(self.table.row(&case.label, standings))
            }
        }
    }

    fn note_fault(&mut self, contender: Contender, case: &BenchCase, measurement: &Measurement) {
        let status = measurement.status;
        if !status.is_fault() || self.faults.iter().any(|fault| (fault.contender, fault.status) == (contender, status))
        {
            return;
        }
        let subject =
            if contender == Contender::Program { "the program".into() } else { format!("the method {contender}") };
        let verb = if status == RunStatus::Wrong { "is first wrong" } else { "first fails" };
        let lines = [&[format!("{subject} {verb} on {}", case.label)], &measurement.report[..]].concat();
        // In text, these lines follow the table. No other format has a place for them.
        if self.format != Format::Text {
            lines.iter().for_each(|line| self.console.remark(line));
        }
        self.faults.push(FirstFault { contender, status, lines });
    }

    fn record(
        &self,
        case: &BenchCase,
        standings: &Standings,
        contender: Contender,
        measurement: &Measurement,
    ) -> Value {
        const MICROSECONDS: f64 = 1e6;
        let mut object = printer::describe(&case.problem, &Line::blank(&case.board));
        if let Some(pieces) = standings.pieces.clone().or(case.near_max.map(ToString::to_string)) {
            object["pieces"] = pieces.into();
        }
        object["method"] = contender.to_string().into();
        object["count"] = measurement.count.clone().into();
        object["status"] = measurement.status.to_string().into();
        object["seconds"] =
            measurement.figures.map(|figures| (figures.seconds * MICROSECONDS).round() / MICROSECONDS).into();
        object["peak_bytes"] = measurement.figures.map(|figures| figures.peak_bytes as u64).into();
        if !case.problem.weights.is_empty() {
            printer::put_weight_last(&mut object);
        }
        object
    }

    fn finish(&self, runs: usize) -> Result<()> {
        match self.format {
            Format::Svg => self.console.write(|out| out.write_all(self.plot.to_svg().as_bytes())),
            Format::Csv | Format::Json => Ok(()),
            _ => {
                self.console.line(TimeTable::legend(runs))?;
                self.faults
                    .iter()
                    .flat_map(|fault| &fault.lines)
                    .try_for_each(|line| self.console.line(printable(line)))
            }
        }
    }
}
