//! Checks at heights that only a recurrence or a product formula reaches.

use super::*;
use crate::problem::{Boundary, Engine, Engines, Error, Steps, Weight};
use crate::runtime::fault::{FaultSite, PLANTED_SITE};

const PRIME: u32 = 1_000_000_007;
const HEIGHT: u64 = 1_000_000_000_000_000_000;

/// It has no stored matrix, which would check these narrow boards. Faults are planted on one thread.
fn solver() -> Solver {
    let mut solver = Solver::new().threads(1);
    solver.planner.engines = Engines::ALL - Engines::of(&[Engine::MatrixPower, Engine::JumpsOverIntegers]);
    solver
}

fn check(solver: &Solver, problem: &Problem) -> Result<Check> {
    Ok(solver.answer_and_check(&Query::new(problem)?)?.1)
}

fn is_caught(solver: &Solver, problem: &Problem) -> bool {
    matches!(check(solver, problem), Err(Error::Disagreement(_)) | Ok(Check { agrees: false, .. }))
}

fn with_far_holes(problem: Problem) -> Problem {
    problem.hole(1u32, 3u32).hole(2u32, 1_000_000_000_000u64).hole(3u32, HEIGHT / 2)
}

#[test]
fn a_fault_in_any_link_of_a_recurrence_is_caught() {
    use FaultSite::*;
    let kings = Problem::kings(5, HEIGHT);
    for (problem, sites) in [
        (kings.clone().modulo(PRIME), &[OneTerm, EveryTerm, Coefficient, Jump, Segments][..]),
        (kings.clone().modulo(1_000_003u64 * 1_000_033), &[EveryTerm, Coefficient, Jump]),
        (kings.clone().hole(2u32, 4u32).modulo(PRIME), &[OneTerm, EveryTerm, Coefficient, Jump, Segments]),
        (with_far_holes(kings).modulo(PRIME), &[Jump, Segments]),
    ] {
        let solver = || {
            let mut solver = solver();
            // Jumps take no terms, so the faults in those would not be reached.
            if sites.contains(&Coefficient) {
                solver.planner.engines = solver.planner.engines - Engine::JumpsInModulus.into();
            }
            solver
        };
        let sound = check(&solver(), &problem).unwrap();
        assert!(sound.agrees && sound.name().contains("Bostan"), "{problem}: {}", sound.name());
        for &site in sites {
            PLANTED_SITE.set(Some(site));
            let is_caught = is_caught(&solver(), &problem);
            PLANTED_SITE.set(None);
            assert!(is_caught, "{site:?} in {problem}");
        }
    }
}

#[test]
fn a_wrong_recurrence_in_the_cache_cannot_confirm_itself() {
    let (solver, problem) = (solver(), Problem::kings(5, HEIGHT).modulo(PRIME));
    PLANTED_SITE.set(Some(FaultSite::Coefficient));
    solver.count(&problem).unwrap();
    PLANTED_SITE.set(None);
    assert!(is_caught(&solver, &problem));
    solver.planner.cache.clear();
    assert!(!is_caught(&solver, &problem));
}

#[test]
fn sound_counts_by_recurrence_pass() {
    let models = ["kings", "L3", "wazirs", "1x1+2x2", "hard-hexagons", "dominoes+L3", "I3"];
    let moduli = [2u64, 1_000_000, PRIME.into(), (1 << 61) - 1];
    let mut random = fastrand::Rng::with_seed(22);
    for round in 0..56 {
        let model = models[round % models.len()];
        let plain = Problem::of(model.parse().unwrap(), 3u32, 6 * random.u64(HEIGHT / 6..HEIGHT));
        let plain = plain.boundary(random.choice([Boundary::Open, Boundary::Cylinder]).unwrap());
        let mut problem = match random.u8(..5) {
            4 => plain.holes(1..=3, Steps::to_the_edge(2u32, 6u32)),
            0 => with_far_holes(plain),
            1 => plain.hole(1u32, 2u32).hole(2u32, 2u32).hole(3u32, 5u32),
            2 if model == "kings" => plain.boundary(Boundary::Torus),
            _ => plain,
        };
        if random.u8(..3) == 0 {
            problem = problem.weights([Weight::ratio(-2, 7).unwrap()]);
        }
        let problem = problem.modulo(random.choice(moduli).unwrap());
        let check = check(&solver(), &problem).unwrap();
        assert!(check.agrees && check.name().contains("Bostan"), "{problem}: {}", check.name());
    }
    let mut without_series = solver();
    without_series.planner.engines = without_series.planner.engines - Engine::Series.into();
    let graded = check(&without_series, &Problem::kings(4, HEIGHT).exactly(30).modulo(PRIME)).unwrap();
    assert!(graded.agrees && graded.name().contains("Bostan"));
}

#[test]
fn the_paths_check_the_modes_of_a_wide_strip() {
    for boundary in [Boundary::Open, Boundary::Cylinder, Boundary::Torus] {
        for (width, height, modulus) in [(60, HEIGHT, PRIME), (60, HEIGHT + 1, 1_000_000), (61, HEIGHT, PRIME)] {
            if width % 2 == 0 || boundary == Boundary::Open {
                let problem = Problem::dominoes(width, height).boundary(boundary).modulo(modulus);
                let check = check(&solver(), &problem).unwrap();
                assert!(check.agrees && check.name().contains("paths"), "{problem}");
            }
        }
    }
}
