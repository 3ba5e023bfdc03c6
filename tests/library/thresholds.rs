//! The methods for large heights against the sweep, on both sides of each threshold.

use transmat::{BigUint, Boundary, Method, Pieces, Problem, Solver};

use crate::moduli;

const BOUNDARIES: [Boundary; 3] = [Boundary::Open, Boundary::Cylinder, Boundary::Torus];

/// Checks the method exactly, and modulo a few of the moduli.
fn assert_agrees(solver: &Solver, method: Method, problem: &Problem, random: &mut fastrand::Rng) {
    let expected = solver.clone().method(Method::Sweep).count(problem).unwrap().value().clone();
    let solver = solver.clone().method(method);
    assert_eq!(*solver.count(problem).unwrap().value(), expected, "{problem} by {method}");
    for modulus in random.choose_multiple(moduli(), 3) {
        let problem = problem.clone().modulo(modulus.clone());
        assert_eq!(*solver.count(&problem).unwrap().value(), &expected % modulus, "{problem} by {method}");
    }
}

#[test]
fn recurrence_near_zero_and_near_its_order() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(4));
    for (model, pieces) in [("kings", Pieces::Any), ("dominoes", Pieces::Full), ("dominoes", Pieces::Any)] {
        for boundary in BOUNDARIES {
            let widest = if boundary == Boundary::Torus { 4 } else { 6 };
            for (width, height) in
                (1..=widest).flat_map(|width| (0..=22).chain([35, 36, 37, 73, 200]).map(move |height| (width, height)))
            {
                let problem = Problem::of(model.parse().unwrap(), width as u64, height as u64)
                    .boundary(boundary)
                    .pieces(pieces.clone());
                assert_agrees(&solver, Method::Recurrence, &problem, &mut random);
            }
        }
    }
}

#[test]
fn long_recurrences_take_the_fast_products() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(5));
    assert_agrees(&solver, Method::Recurrence, &Problem::kings(13, 701), &mut random);
    assert_agrees(&solver, Method::Recurrence, &Problem::dominoes(14, 400), &mut random);
}

#[test]
fn determinant_on_every_parity_and_boundary() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(6));
    for boundary in BOUNDARIES {
        let widest = if boundary == Boundary::Torus { 7 } else { 12 };
        for (width, height) in
            (1..=widest).flat_map(|width| (0..=13).chain([64, 101]).map(move |height| (width, height)))
        {
            assert_agrees(
                &solver,
                Method::Determinant,
                &Problem::dominoes(width, height).boundary(boundary),
                &mut random,
            );
        }
    }
}

#[test]
fn large_exact_tilings_have_the_right_residues() {
    let solver = Solver::new().method(Method::Determinant);
    for (width, height) in [(2, 300_000), (5, 40_000), (12, 9000), (64, 65), (101, 150), (258, 300), (261, 300)] {
        for boundary in BOUNDARIES {
            let problem = Problem::dominoes(width, height).boundary(boundary);
            let exact = solver.count(&problem).unwrap();
            for modulus in [998_244_353u64, 1 << 40] {
                assert_eq!(
                    *solver.count(&problem.clone().modulo(modulus)).unwrap().value(),
                    exact.value() % modulus,
                    "{problem}"
                );
            }
        }
    }
}

#[test]
fn series_on_both_sides_of_its_threshold() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(7));
    for (model, boundary) in BOUNDARIES.into_iter().flat_map(|boundary| [("kings", boundary), ("dominoes", boundary)]) {
        for k in 1..=if (model, boundary) == ("dominoes", Boundary::Torus) { 3u64 } else { 5 } {
            let sides = || k.saturating_sub(2).max(1)..=k + 3;
            for (width, height) in sides().flat_map(|width| sides().chain([k + 9]).map(move |height| (width, height))) {
                assert_agrees(
                    &solver,
                    Method::Series,
                    &Problem::of(model.parse().unwrap(), width, height).boundary(boundary).exactly(k),
                    &mut random,
                );
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn huge_heights_give_the_known_answers() {
    const PRIME: u32 = 998_244_353;
    const HUGE: u64 = 10u64.pow(18);
    for (problem, answer) in [
        (Problem::dominoes(5, 251_346_744_251_346_744).modulo(PRIME), 295_381_485u32),
        (Problem::dominoes(3, 62_247_088).modulo(12357u32), 4037),
        (Problem::dominoes(10_000, HUGE).modulo(PRIME), 654_163_685),
        (Problem::kings(18, HUGE).modulo(PRIME), 449_680_468),
        (Problem::kings(HUGE, 8).modulo(1_000_000u32), 220_519),
    ] {
        assert_eq!(*Solver::new().count(&problem).unwrap().value(), BigUint::from(answer), "{problem}");
    }
}

#[test]
fn power_takes_heights_past_the_largest_float() {
    let height = BigUint::from(10u32).pow(400);
    let count = |problem: &Problem, method| Solver::new().method(method).count(problem).unwrap().value().clone();
    let tall = |height: &BigUint| Problem::of("kings".parse().unwrap(), 2u32, height.clone()).modulo(101u32);
    // A first row of holes leaves a board that is one row shorter.
    let holed = tall(&(&height + 1u32)).hole(1u32, 1u32).hole(2u32, 1u32);
    assert_eq!(count(&holed, Method::Power), count(&tall(&height), Method::Recurrence));
    assert_eq!(count(&holed.exactly(3), Method::Power), count(&tall(&height).exactly(3), Method::Series));
}

#[test]
fn holes_far_apart_in_a_tall_board() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(8));
    let mut tileable = 0;
    for round in 0..120 {
        let (model, boundary) = (["kings", "dominoes"][round % 2], BOUNDARIES[round % 3]);
        let widest = if boundary == Boundary::Torus { 4 } else { 7 };
        let (width, height) = (random.u64(1..=widest), random.u64(500..600));
        let mut problem = Problem::of(model.parse().unwrap(), width, height).boundary(boundary);
        for _ in 0..2 * random.u64(1..3) - width * height % 2 {
            let rows = [1, 2, height / 2, height / 2 + 1, height, random.u64(1..=height)];
            problem = problem.hole(random.u64(1..=width), rows[random.usize(..rows.len())]);
        }
        assert_agrees(&solver, Method::Power, &problem, &mut random);
        tileable += usize::from(model == "dominoes" && *solver.count(&problem).unwrap().value() != BigUint::ZERO);
    }
    assert!(tileable >= 20);
    for model in ["kings", "dominoes"] {
        let problem = Problem::of(model.parse().unwrap(), 4u32, 3001u32)
            .hole(1u32, 1u32)
            .hole(2u32, 1500u32)
            .hole(2u32, 1501u32)
            .hole(4u32, 3001u32);
        assert_agrees(&solver, Method::Power, &problem, &mut random);
    }
}

#[test]
fn a_hole_late_in_a_huge_board_is_within_reach_for_a_fixed_k() {
    for digits in [18, 400] {
        let height = BigUint::from(10u32).pow(digits);
        let whole = Problem::of("kings".parse().unwrap(), 3u32, height.clone()).exactly(2);
        let holed = whole.clone().hole(2u32, &height - 5u32);
        let [whole, holed] = [whole, holed].map(|problem| Solver::new().count(&problem).unwrap().value().clone());
        // The pairs that are lost have one king on the hole, and the other outside the nine cells around it.
        assert_eq!(whole - holed, height * 3u32 - 9u32);
    }
}

#[test]
fn large_matrices_take_the_vector_products() {
    for modulus in [2u64, 998_244_353, 1 << 32, (1 << 32) + 1] {
        let problem = Problem::kings(9, 3000).hole(2u32, 1000u32).hole(5u32, 2000u32).modulo(modulus);
        let [power, sweep] = [Method::Power, Method::Sweep].map(|by| Solver::new().method(by).count(&problem).unwrap());
        assert_eq!(power.value(), sweep.value(), "{problem}");
    }
}
