//! The built-in suite: every method against published values, and against the profile DP.

use num_bigint::BigInt;

use super::policy::{CheckList, Effort};
use crate::arith::Fraction;
use crate::plan::Query;
use crate::problem::description::Description;
use crate::problem::{Boundary, Method, Pieces, Problem, Result, Weight, method_name, units};
use crate::solver::{Solver, Sum};

/// One group of comparisons.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub name: &'static str,
    pub problems: usize,
    pub agreed: usize,
    pub disagreements: Vec<String>,
    pub seconds: f64,
}

/// The published counts, each with its OEIS entry.
pub(crate) fn published() -> impl Iterator<Item = (Problem, BigInt, &'static str)> {
    let parse = |line: &'static str| {
        let [model, boundary, width, height, pieces, count, entry] =
            line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        let problem = Problem::of(model.parse().ok()?, width.parse::<u64>().ok()?, height.parse::<u64>().ok()?);
        Some((problem.boundary(boundary.parse().ok()?).pieces(pieces.parse().ok()?), count.parse().ok()?, entry))
    };
    let rows = include_str!("published.tsv").lines().filter(|line| !line.starts_with('#'));
    rows.map(move |line| parse(line).expect("the table is well formed"))
}

/// Every small board, with each kind of query, and with a hole, a modulus and a weight in turn.
fn small_boards() -> impl Iterator<Item = Problem> {
    let sizes = (0..=5u64).flat_map(|width| (0..=6u64).map(move |height| (width, height)));
    let boards =
        sizes.flat_map(|size| [Boundary::Open, Boundary::Cylinder, Boundary::Torus].map(|boundary| (size, boundary)));
    let problems = boards.flat_map(|((width, height), boundary)| {
        let kinds = [Pieces::Any, Pieces::Each, Pieces::Max, Pieces::Exactly(2u32.into())];
        let [kings, dominoes] = [Description::kings(), Description::dominoes()];
        let asked = kinds.into_iter().flat_map(move |pieces| [(kings, pieces.clone()), (dominoes, pieces)]);
        asked
            .chain([(dominoes, Pieces::Full)])
            .map(move |(model, pieces)| Problem::of(model.clone(), width, height).boundary(boundary).pieces(pieces))
    });
    problems.chain(other_pieces()).enumerate().map(|(index, problem)| match index % 7 {
        0 => problem.modulo(1_000_000u32),
        1 => problem.modulo(7u32),
        2 | 3 if problem.width.bits() > 1 && problem.height.bits() > 0 => problem.hole(2u32, 1u32),
        4 => problem.weights([Weight::ratio(-3, 2).expect("the denominator is not 0")]),
        _ => problem,
    })
}

/// Pieces with and without a mirror, that reach over two rows, and that have gaps.
fn other_pieces() -> impl Iterator<Item = Problem> {
    let mut problems = Vec::new();
    for model in ["knights", "hard-hexagons", "dominoes+L3", "I1+fixed:101+fixed:10/11"] {
        let model: Description = model.parse().expect("it is well formed");
        for (width, height) in [(1u32, 4u32), (4, 2), (3, 4)] {
            for boundary in [Boundary::Open, Boundary::Cylinder, Boundary::Torus] {
                let usual = Problem::of(model.clone(), width, height).boundary(boundary);
                problems.extend([usual.clone().pieces(Pieces::Each), usual.clone().pieces(Pieces::Max)]);
                problems.extend([usual.clone().exactly(2), usual]);
            }
        }
    }
    problems.into_iter()
}

impl Summary {
    /// Compares the chosen way, and every other that is quick, with the counts from a source.
    fn compare(&mut self, solver: &Solver, query: &Query, expected: &[Fraction], source: &str) -> Result<()> {
        let problem = &query.problem;
        let chosen = solver.planner.choose(query)?;
        let check_list = CheckList::choose(&solver.planner, query, (&chosen).into(), Effort::INSTANT);
        // The source knows the whole count, so a remainder would add nothing.
        let others = check_list
            .cross_checks
            .iter()
            .filter(|cross_check| !cross_check.is_spare)
            .map(|cross_check| &cross_check.candidate);
        self.problems += 1;
        // The source would only agree with itself.
        for candidate in others.chain([&chosen]).filter(|candidate| method_name(candidate.method) != source) {
            let count = Sum::new(query, solver.run(query, candidate)?);
            if count.values() == expected {
                self.agreed += 1;
            } else {
                let method = method_name(candidate.method);
                let expected = expected.iter().map(Fraction::to_string).collect::<Vec<_>>().join(" ");
                self.disagreements.push(format!("{problem}: {method} gives {count}, but {source} gives {expected}"));
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.disagreements.iter().try_for_each(|line| writeln!(f, "DISAGREES: {line}"))?;
        let Self { name, problems, agreed, .. } = self;
        let all = agreed + self.disagreements.len();
        write!(f, "{name}: {agreed} of {all} counts agree, on {problems} problems, in {}", units::time(self.seconds))
    }
}

/// Compares the methods with the published counts, and then with the profile DP on small boards.
pub(crate) fn run(solver: &Solver) -> Result<[Summary; 2]> {
    let mut solver = solver.clone();
    solver.planner = solver.planner.settled();
    let solver = &solver;
    let group = |name, fill: &dyn Fn(&mut Summary) -> Result<()>| {
        let mut summary = Summary { name, ..Summary::default() };
        let start = std::time::Instant::now();
        fill(&mut summary).map(|()| Summary { seconds: start.elapsed().as_secs_f64(), ..summary })
    };
    Ok([
        group("published values", &|summary| {
            published().try_for_each(|(problem, count, entry)| {
                summary.compare(solver, &Query::new(&problem)?, &[count.into()], entry)
            })
        })?,
        group("profile DP", &|summary| {
            small_boards().try_for_each(|problem| {
                let query = Query::new(&problem)?;
                let direct = solver
                    .planner
                    .offer(Method::ProfileDp, &query, &solver.planner.meter())
                    .expect("the boards are small");
                let expected = Sum::new(&query, solver.run(&query, &direct)?);
                summary.compare(solver, &query, expected.values(), &method_name(direct.method))
            })
        })?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Isa;

    #[test]
    fn the_suite_agrees_on_every_kernel() {
        for isa in Isa::all() {
            let mut solver = Solver::new();
            solver.planner.isa = isa;
            for summary in run(&solver).unwrap() {
                assert!(
                    summary.disagreements.is_empty() && summary.agreed > 2 * summary.problems,
                    "{}: {summary}",
                    isa.name()
                );
            }
        }
    }
}
