//! Queries that look large, and are easy. And the advice for those that are not.

use std::time::Duration;

use transmat::{BigUint, Boundary, Error, Method, Pieces, Problem, Solver};

/// The board whose free cells lie near its diagonal.
fn band(piece: &str, side: u64) -> Problem {
    let cells = (1..=side).flat_map(|x| (1..=side).map(move |y| (x, y)));
    let holes = cells.filter(|&(x, y)| x + 1 < y || x > y + 2);
    holes.fold(Problem::of(piece.parse().unwrap(), side, side), |problem, (x, y)| problem.hole(x, y))
}

#[test]
fn a_narrow_band_on_a_wide_board_is_counted_by_its_free_cells() {
    let problem = band("kings", 125);
    let by = |method| Solver::new().method(method).count(&problem).unwrap().values().to_vec();
    assert_eq!(by(Method::Auto), by(Method::Sweep));
    let small = band("kings", 14);
    let by = |method| Solver::new().method(method).count(&small).unwrap().values().to_vec();
    assert_eq!(by(Method::Sweep), by(Method::ProfileDp));
}

#[test]
fn the_first_tilings_of_a_very_wide_board_are_listed() {
    let tilings = Solver::new().arrangements(&Problem::dominoes(202, 201)).unwrap();
    let tilings: Vec<_> = tilings.take(3).map(Result::unwrap).collect();
    assert!(tilings[0] != tilings[1] && tilings[1] != tilings[2]);
    for tiling in tilings {
        let mut cells = tiling.pieces().concat();
        cells.sort_unstable();
        cells.dedup();
        assert_eq!((cells.len(), tiling.pieces().len()), (202 * 201, 101 * 201));
    }
}

/// The plan under the limit or with the question that one piece of advice names, if it names one.
fn followed(advice: &str, solver: &Solver, problem: &Problem) -> Option<Result<(), Error>> {
    let (solver, problem) = (solver.clone(), problem.clone());
    let (solver, problem) = match advice {
        "the method auto" => (solver.method(Method::Auto), problem),
        _ if advice.contains("10^9+7") => (solver, problem.modulo(1_000_000_007u32)),
        _ if advice.starts_with("a higher") => (solver.max_time(None).max_memory(u64::MAX), problem),
        _ => return None,
    };
    Some(solver.plan(&problem).map(drop))
}

#[test]
fn advice_that_is_followed_leads_to_a_plan() {
    const MODELS: [&str; 5] = ["kings", "dominoes", "wazirs", "attacks:1,0+2,0", "L3"];
    let (mut random, mut times_followed) = (fastrand::Rng::with_seed(25), 0);
    for _ in 0..150 {
        let mut side = || BigUint::from(random.choice([6u64, 12, 24, 34, 100, 1_000_000_000]).unwrap());
        let (width, height) = (side(), side());
        let mut problem = Problem::of(random.choice(MODELS).unwrap().parse().unwrap(), width, height)
            .boundary(random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder]).unwrap())
            .pieces(random.choice([Pieces::Any, Pieces::Max, Pieces::Exactly(40u32.into())]).unwrap());
        let modulus = random.choice([None, None, Some(100_003u128), Some(1_000_000_007), Some(1 << 100)]).unwrap();
        problem = modulus.into_iter().fold(problem, Problem::modulo);
        let method = random.choice([Method::Auto, Method::Auto, Method::Power]).unwrap();
        let solver = Solver::new().method(method).max_time(Some(Duration::from_millis(1))).max_memory(1 << 30);
        let Err(refusal @ Error::Limit(_)) = solver.count(&problem) else { continue };
        for advice in refusal.advice() {
            assert!(modulus != Some(1_000_000_007) || !advice.contains("10^9+7"), "{refusal}");
            // Planning that was cut short has no estimate, so a higher limit is all that is known to be worth a try.
            let outcome = followed(advice, &solver, &problem).filter(|_| refusal.estimated_seconds().is_some());
            assert!(!matches!(outcome, Some(Err(_))), "{refusal}\nand after {advice}: {outcome:?}");
            times_followed += usize::from(outcome.is_some());
        }
    }
    assert!(times_followed > 30, "{times_followed}");
}

#[test]
fn the_series_with_holes_agrees_with_the_sweep() {
    const MODELS: [&str; 6] = ["kings", "wazirs", "dominoes", "hard-hexagons", "attacks:2,0+0,1", "L3"];
    let mut random = fastrand::Rng::with_seed(26);
    for model in MODELS.repeat(25) {
        let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
        let (width, height) = (random.u64(1..=if boundary == Boundary::Torus { 5 } else { 9 }), random.u64(1..=16));
        let mut problem =
            Problem::of(model.parse().unwrap(), width, height).boundary(boundary).exactly(random.u64(1..=3));
        for _ in 0..random.u8(1..=5) {
            problem = problem.hole(random.u64(1..=width), random.u64(1..=height));
        }
        if random.bool() {
            problem = problem.modulo(random.choice([2u32, 12, 998_244_353]).unwrap());
        }
        let by = |method| Solver::new().method(method).count(&problem).unwrap().values().to_vec();
        assert_eq!(by(Method::Series), by(Method::Sweep), "{problem}");
    }
}

#[test]
fn a_hole_in_a_huge_board_takes_away_the_pairs_that_use_its_cell() {
    let side = 1_000_000_000u64;
    let pairs = |problem: Problem| Solver::new().count(&problem.exactly(2)).unwrap().values()[0].clone();
    let board = Problem::kings(side, side);
    // The other king stands anywhere but on the hole and its eight neighbours.
    assert_eq!(pairs(board.clone().hole(5u32, 5u32)) + (side * side - 9), pairs(board));
}
