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

const PRIME: u64 = 998_244_353;

fn described(name: &str, width: u64, height: u64) -> Problem {
    Problem::of(name.parse().unwrap(), width, height)
}

#[test]
fn a_huge_exact_count_has_the_remainder_that_the_stored_matrix_gives() {
    let problems = [
        Problem::dominoes(2, 1_000_001),
        Problem::dominoes(7, 60_000),
        Problem::dominoes(6, 40_001).boundary(Boundary::Cylinder),
        Problem::dominoes(4, 100_001).boundary(Boundary::Torus),
        Problem::dominoes(6, 50_000).hole(1u32, 20_000u32).hole(2u32, 20_000u32),
        Problem::kings(5, 100_001),
        Problem::kings(5, 60_000).hole(3u32, 30_000u32),
        Problem::kings(4, 60_000).hole(3u32, 10_000u32).hole(1u32, 25_000u32).hole(2u32, 59_000u32),
        described("L3", 4, 90_000),
    ];
    for problem in problems {
        let exact = Solver::new().count(&problem).unwrap().values()[0].clone();
        let residue = Solver::new().method(Method::Power).count(&problem.clone().modulo(PRIME)).unwrap();
        assert!(exact.bits() > 30_000, "{problem}");
        assert_eq!([exact % PRIME], residue.values(), "{problem}");
    }
}

#[test]
fn the_recurrence_of_the_counting_polynomials_agrees_with_the_stored_matrix() {
    let (mut random, solver, mut compared) = (fastrand::Rng::with_seed(3), Solver::new(), 0);
    for name in NAMES.repeat(12) {
        let is_tall = random.bool();
        let height = if is_tall { random.u64(1 << 40..1 << 62) } else { random.u64(20..300) };
        let pieces = if is_tall { Pieces::Exactly(random.u32(1..60).into()) } else { Pieces::Each };
        let boundary = random.choice([Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
        let mut problem = described(name, random.u64(1..=3), height).boundary(boundary).pieces(pieces);
        if random.bool() {
            problem = problem.hole(1u32, random.u64(1..=3));
        }
        if random.u8(..4) > 0 {
            problem = problem.modulo(random.choice(moduli()).unwrap());
        }
        let Some(found) = quick_count(&solver, Method::Recurrence, &problem) else { continue };
        let Some(expected) = quick_count(&solver, Method::Power, &problem) else { continue };
        assert_eq!(found, expected, "{problem}");
        compared += 1;
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn the_most_pieces_on_a_tall_board_are_priced_by_their_own_count() {
    let height = 10u64.pow(18);
    let wazirs = Solver::new().count(&described("wazirs", 4, height).pieces(Pieces::Max)).unwrap();
    assert_eq!((wazirs.values(), wazirs.pieces()), (&[2u32.into()][..], Some((2 * height).into())));

    let (mut random, solver, mut compared) = (fastrand::Rng::with_seed(4), Solver::new(), 0);
    for name in NAMES.repeat(12) {
        let boundary = random.choice([Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
        let pieces = Pieces::BelowMax(random.u32(..3).into());
        let problem = described(name, random.u64(1..=4), random.u64(1 << 40..1 << 62));
        let problem = problem.boundary(boundary).pieces(pieces).modulo(random.choice(moduli()).unwrap());
        let Some(found) = quick_count(&solver, Method::Recurrence, &problem) else { continue };
        let Some(expected) = quick_count(&solver, Method::Power, &problem) else { continue };
        assert_eq!(found, expected, "{problem}");
        compared += 1;
    }
    assert!(compared > 30, "{compared}");
}
