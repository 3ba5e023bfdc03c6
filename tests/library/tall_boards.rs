//! Tall boards with holes: the recurrence beside the sweep, the profile DP and the stored matrix.

use transmat::{BigUint, Boundary, Method, Pieces, Problem, Solver};

use crate::{moduli, quick_count};

const NAMES: [&str; 8] = ["kings", "dominoes", "wazirs", "hard-hexagons", "L3", "trominoes", "1x1+2x2", "knights"];

/// Its holes lie in the first and last rows, side by side, and anywhere.
fn random_problem(random: &mut fastrand::Rng, name: &str, width: u64, height: u64) -> Problem {
    let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
    let mut problem = Problem::of(name.parse().unwrap(), width, height).boundary(boundary);
    if random.u8(..4) == 0 {
        problem = problem.pieces(Pieces::Any);
    }
    let rows = [1, 1, 2, height - 2, height, height, height / 2, height / 2, random.u64(1..=height)];
    for _ in 0..random.u64(1..=4) {
        problem = problem.hole(random.u64(1..=width), random.choice(rows).unwrap());
    }
    problem
}

/// How many boards were compared, and had a count other than 0.
fn compare(seed: u64, heights: std::ops::Range<u64>, others: &[Method]) -> usize {
    let (mut random, solver, mut compared) = (fastrand::Rng::with_seed(seed), Solver::new().max_memory(1 << 30), 0);
    for name in NAMES.repeat(25) {
        let (width, height) = (random.u64(1..=4), random.u64(heights.clone()));
        let mut problem = random_problem(&mut random, name, width, height);
        if height > 1000 || random.bool() {
            problem = problem.modulo(random.choice(moduli()).unwrap());
        }
        let Some(found) = quick_count(&solver, Method::Recurrence, &problem) else { continue };
        for expected in others.iter().filter_map(|&method| quick_count(&solver, method, &problem)) {
            assert_eq!(found, expected, "{problem}");
            compared += usize::from(found.0[0] != BigUint::ZERO);
        }
    }
    compared
}

#[test]
fn the_recurrence_agrees_with_the_sweep_and_the_profile_dp() {
    let compared = compare(1, 5..200, &[Method::Sweep, Method::ProfileDp]);
    assert!(compared > 100, "{compared}");
}

#[test]
fn the_recurrence_agrees_with_the_stored_matrix_at_any_height() {
    let compared = compare(2, 1 << 40..1 << 62, &[Method::Power]);
    assert!(compared > 40, "{compared}");
}

#[test]
fn a_few_holes_do_not_put_a_tall_board_out_of_reach() {
    let billion = 1_000_000_000u64;
    let board = Problem::kings(20, billion * billion).hole(3u32, 4u32).hole(9u32, billion).hole(15u32, billion << 20);
    for modulus in [998_244_353u32, 2, 1_000_000] {
        assert_eq!(Solver::new().plan(&board.clone().modulo(modulus)).unwrap().method(), Some(Method::Recurrence));
    }
}
