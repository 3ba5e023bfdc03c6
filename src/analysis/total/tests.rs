//! Every shortcut against the lines of a sweep, on ranges so short that the planner would not take it.

use super::*;
use crate::problem::{Engine, Engines, Method, Steps, Weight};

fn random_table(random: &mut fastrand::Rng) -> Table {
    let model =
        random.choice(["kings", "dominoes", "dominoes", "wazirs", "knights", "L3+I1", "I3", "hard-hexagons"]).unwrap();
    let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
    let width = random.u64(1..=if boundary == Boundary::Torus || model == "knights" { 2 } else { 3 });
    let (first, step) = (random.choice([0u64, 0, 1, 2, 7]).unwrap(), random.choice([1u64, 1, 2, 3]).unwrap());
    let mut problem = Problem::of(model.parse().unwrap(), width, 0u32).boundary(boundary);
    for _ in 0..random.choice([0, 0, 1, 1, 2]).unwrap() {
        let (row, step) = (random.u64(1..=12), random.u64(1..=3));
        let rows = if random.u8(..3) == 0 {
            Steps::new(row, row + random.u64(0..30), step)
        } else {
            Steps::to_the_edge(row, step)
        };
        problem = problem.holes(random.u64(1..=width), rows);
    }
    if first > 0 && random.bool() {
        problem = problem.hole(random.u64(1..=width), random.u64(1..=first));
    }
    if random.bool() {
        let pieces = [Pieces::Any, Pieces::Exactly(2u32.into()), Pieces::Max, Pieces::BelowMax(1u32.into())];
        problem = problem.pieces(random.choice(pieces).unwrap());
    }
    if random.u8(..3) == 0 {
        let mut weight = || random.choice(["2", "-1", "0", "1/3", "-2/7"]).unwrap().parse::<Weight>().unwrap();
        let weights: Vec<_> = (0..problem.model.rule.terms()).map(|_| weight()).collect();
        problem = problem.weights(weights);
    }
    problem.modulus =
        random.choice([2u64, 1_000_000, 998_244_353, (1 << 61) - 1, 1 << 63]).filter(|_| random.bool()).map(Into::into);
    Table::of_heights(&problem, Steps::new(first, random.u64(60..90), step).span().unwrap())
}

#[test]
fn every_shortcut_gives_the_sum_of_the_lines() {
    let mut random = fastrand::Rng::with_seed(24);
    let jumps = Engines::of(&[Engine::JumpsInModulus]);
    let not_jumps = Engines::of(&[Engine::MatrixPower, Engine::RecurrenceOverIntegers, Engine::RecurrenceModuloPrime]);
    let ways = [
        (Method::Recurrence, Engines::ALL - jumps),
        (Method::Power, Engines::ALL),
        (Method::Auto, Engines::ALL - not_jumps),
    ];
    let sweep = Solver::new().method(Method::Sweep);
    let mut shortcuts = [0; 3];
    for _ in 0..70 {
        let table = random_table(&mut random);
        let mut expected = RunningTotal::of(&table).unwrap();
        Summand::Lines(table.clone().into()).add_to(&mut expected, &sweep).unwrap();
        let expected = expected.finish();
        for (&(method, engines), shortcuts) in ways.iter().zip(&mut shortcuts) {
            let mut solver = Solver::new().method(method);
            solver.planner.engines = engines;
            let mut total = RunningTotal::of(&table).unwrap();
            for subrange in subranges(&table).unwrap() {
                let shortcut = subrange.shortcut(&solver.planner).ok().flatten();
                *shortcuts += usize::from(shortcut.is_some());
                match shortcut {
                    Some((summands, _)) => {
                        summands.iter().for_each(|summand| summand.add_to(&mut total, &solver).unwrap())
                    }
                    None => Summand::Lines(subrange.table(subrange.heights.clone()).into())
                        .add_to(&mut total, &sweep)
                        .unwrap(),
                }
            }
            assert_eq!(total.finish(), expected, "{} over {:?} by {method}", table.template, table.boards);
        }
    }
    assert!(shortcuts.iter().all(|&count| count > 20), "{shortcuts:?}");
}
