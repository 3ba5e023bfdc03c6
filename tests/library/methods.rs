//! Every method against brute force, and against the profile DP on larger boards.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use transmat::{BigUint, Boundary, Method, Pieces, Problem, Solver};

use crate::brute_force::{Board, Piece};
use crate::{METHODS, moduli, quick_count};

const BOUNDARIES: [Boundary; 3] = [Boundary::Open, Boundary::Cylinder, Boundary::Torus];

fn random_board(random: &mut fastrand::Rng, width: u64, height: u64, boundary: Boundary) -> Board {
    let holes = if width * height == 0 || random.bool() { 0 } else { random.usize(1..5) };
    Board {
        width,
        height,
        boundary,
        holes: (0..holes).map(|_| (random.u64(1..=width), random.u64(1..=height))).collect(),
    }
}

/// A board's counts.
pub struct Known {
    by_pieces: Vec<BigUint>,
    /// Of tiles only.
    full: Option<BigUint>,
}

impl Known {
    pub fn by_brute_force(board: &Board, piece: &Piece) -> Self {
        let counts = board.counts(piece);
        let full = matches!(piece, Piece::Tiles(_)).then(|| counts.full.into());
        Self { by_pieces: counts.by_pieces.into_iter().map(BigUint::from).collect(), full }
    }

    /// Unless that would take longer than the limit.
    pub fn by_profile_dp(problem: &Problem, limit: Option<Duration>) -> Option<Self> {
        let direct = Solver::new().method(Method::ProfileDp).max_time(limit);
        let count = |pieces| direct.count(&problem.clone().pieces(pieces)).ok();
        Some(Self {
            by_pieces: count(Pieces::Each)?.values().to_vec(),
            full: count(Pieces::Full).map(|full| full.value().clone()),
        })
    }
}

/// Asks every kind of question about a board whose counts are known.
pub fn check(base: &Problem, known: &Known, random: &mut fastrand::Rng, tested: &mut HashMap<Method, usize>) {
    let counts = &known.by_pieces;
    let (most, at) = (counts.len() - 1, |k: usize| counts.get(k).cloned().unwrap_or_default());
    let mut questions = vec![
        (Pieces::Any, vec![counts.iter().sum()], None),
        (Pieces::Each, counts.to_vec(), Some(most)),
        (Pieces::Max, vec![at(most)], Some(most)),
    ];
    questions.extend(
        (0..=most + 1)
            .filter(|&k| most < 14 || k < 4 || k + 1 >= most)
            .map(|k| (Pieces::Exactly(k.into()), vec![at(k)], Some(k))),
    );
    // The sweep has room for 15 terms, and goes another way past that.
    for fewer in BTreeSet::from([1, random.usize(2..5), random.usize(5..18), most, most + 1]) {
        let k = most.checked_sub(fewer);
        questions.push((Pieces::BelowMax(fewer.into()), vec![k.map(at).unwrap_or_default()], k));
    }
    questions.extend(known.full.iter().map(|full| (Pieces::Full, vec![full.clone()], None)));
    // A stated limit spares each of these many plans a look at the free memory.
    let solver = Solver::new().threads(random.usize(1..=2)).max_memory(1 << 30);
    for (pieces, mut expected, mut k) in questions {
        let mut problem = base.clone().pieces(pieces);
        if let Some(modulus) = random.choice(moduli()).filter(|_| random.bool()) {
            expected.iter_mut().for_each(|count| *count %= &modulus);
            // Modulo 1 nothing tells a number of pieces below 0 from 0 itself.
            if modulus == 1u32.into() && problem.to_string().contains("max-") {
                k = k.or(Some(0));
            }
            problem = problem.modulo(modulus);
        }
        for method in METHODS {
            if let Some(found) = quick_count(&solver, method, &problem) {
                assert_eq!(found, (expected.clone(), k.map(BigUint::from)), "{problem} by {method}");
            }
            let is_used = solver
                .clone()
                .method(method)
                .plan(&problem)
                .is_ok_and(|plan| plan.method().is_some() && plan.seconds() < 0.02);
            *tested.entry(method).or_default() += usize::from(is_used);
        }
    }
}

#[test]
fn every_method_agrees_with_brute_force_up_to_5x5() {
    let (mut random, mut tested) = (fastrand::Rng::with_seed(1), HashMap::new());
    for (width, height) in (0..=5).flat_map(|width| (0..=5).map(move |height| (width, height))) {
        for (boundary, piece) in
            BOUNDARIES.into_iter().flat_map(|boundary| [(boundary, Piece::kings()), (boundary, Piece::dominoes())])
        {
            for _ in 0..if width * height > 16 { 1 } else { 3 } {
                let board = random_board(&mut random, width, height, boundary);
                check(&board.problem(&piece), &Known::by_brute_force(&board, &piece), &mut random, &mut tested);
            }
        }
    }
    assert!(METHODS.iter().all(|method| tested[method] >= 20), "{tested:?}");
}

#[test]
fn every_method_agrees_with_the_profile_dp_on_larger_boards() {
    let (mut random, mut tested) = (fastrand::Rng::with_seed(2), HashMap::new());
    for round in 0..60 {
        let (boundary, piece) = (BOUNDARIES[round % 3], [Piece::kings, Piece::dominoes][round % 2]());
        let narrow = random.u64(1..=if boundary == Boundary::Torus { 5 } else { 9 });
        let (long, turned) =
            (random.u64(6..=14), boundary != Boundary::Cylinder && random.bool() || narrow < 5 && random.bool());
        let board = if turned {
            random_board(&mut random, long, narrow, boundary)
        } else {
            random_board(&mut random, narrow, long, boundary)
        };
        let problem = board.problem(&piece);
        check(&problem, &Known::by_profile_dp(&problem, None).unwrap(), &mut random, &mut tested);
    }
    assert!(METHODS.iter().all(|method| tested[method] >= 3), "{tested:?}");
}

#[test]
fn the_most_kings_agree_with_the_profile_dp_on_every_parity() {
    let (mut random, mut tested) = (fastrand::Rng::with_seed(4), HashMap::new());
    for (width, height) in [(2, 12), (4, 10), (6, 6), (14, 6), (8, 8), (8, 7), (9, 10), (10, 10), (7, 9)] {
        let problem = Problem::kings(width, height);
        check(&problem, &Known::by_profile_dp(&problem, None).unwrap(), &mut random, &mut tested);
    }
}

#[test]
fn nearly_the_most_kings_on_large_boards() {
    let count = |method, problem: Problem| Solver::new().method(method).count(&problem).unwrap().to_string();
    assert_eq!(count(Method::Auto, Problem::kings(25, 25).exactly(168)), "2197");
    for method in [Method::Sweep, Method::Power, Method::Recurrence] {
        // A018807.
        assert_eq!(count(method, Problem::kings(12, 12).pieces(Pieces::Max)), "5109144543");
    }
    let tall = Problem::kings(6, 3000).modulo(998_244_353u32);
    for pieces in [Pieces::Max, Pieces::BelowMax(1u32.into()), Pieces::BelowMax(3u32.into())] {
        let problem = tall.clone().pieces(pieces);
        assert_eq!(count(Method::Sweep, problem.clone()), count(Method::Power, problem));
    }
    let giant = Problem::kings(10u64.pow(18), 10u64.pow(18) + 1).pieces(Pieces::Max).modulo(1_000_000_007u32);
    let half = BigUint::from(5 * 10u64.pow(17) + 1);
    assert_eq!(count(Method::Auto, giant), half.modpow(&half, &1_000_000_007u32.into()).to_string());
}

#[test]
fn a_k_near_the_most_is_in_reach_where_only_a_count_tells_the_most() {
    // Half the cells of a strip of 4 hold knights, but the bound from the rule alone is far higher.
    let (solver, half) = (Solver::new(), 2 * 10u64.pow(18));
    let strip = Problem::of("knights".parse().unwrap(), 4u32, 10u64.pow(18)).modulo(998_244_353u32);
    let near = solver.count(&strip.clone().pieces(Pieces::BelowMax(1u32.into()))).unwrap();
    assert_eq!(near.pieces(), Some((half - 1).into()));
    assert_eq!(solver.count(&strip.clone().exactly(half - 1)).unwrap().value(), near.value());
    assert_eq!(solver.count(&strip.exactly(half + 1)).unwrap().to_string(), "0");
}

#[test]
fn kasteleyn_agrees_with_the_sweep_around_holes_of_any_area() {
    let (mut random, mut tileable) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..600 {
        let (width, height) = (random.u64(3..=11), random.u64(3..=11));
        let holes = 2 * random.u64(0..4) + 2 - width * height % 2;
        let problem = (0..holes).fold(Problem::dominoes(width, height), |problem, _| {
            problem.hole(random.u64(1..=width), random.u64(1..=height))
        });
        let [signed, swept] =
            [Method::Determinant, Method::Sweep].map(|method| Solver::new().method(method).count(&problem).unwrap());
        assert_eq!(signed.value(), swept.value(), "{problem}");
        tileable += usize::from(*swept.value() != BigUint::ZERO);
    }
    assert!(tileable > 100);
}

#[test]
fn less_memory_gives_the_same_count() {
    let (problem, mut ways) = (Problem::kings(27, 27), BTreeSet::new());
    let expected = Solver::new().count(&problem).unwrap();
    for megabytes in [100, 20, 17, 15, 13] {
        let solver = Solver::new().max_memory(megabytes * 1_000_000);
        let Ok(plan) = solver.plan(&problem) else { continue };
        assert!(plan.bytes() <= megabytes as f64 * 1e6);
        if ways.insert(plan.to_string().lines().find(|line| line.starts_with("how")).unwrap().to_owned()) {
            assert_eq!(solver.count(&problem).unwrap().value(), expected.value());
        }
    }
    assert!(ways.len() >= 2, "{ways:?}");
}
