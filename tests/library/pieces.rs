//! Random pieces on random boards. A failure shrinks to a small case.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use transmat::{BigUint, Boundary, Description, Method, Pieces, Problem, Solver};

use crate::brute_force::{Board, Piece, Shift};
use crate::methods::{Known, check};
use crate::{METHODS, quick_count};

pub fn attackers(reach: i64) -> impl Strategy<Value = Piece> {
    let shift = (-reach..=reach, 0..=reach).prop_filter("its own cell", |&shift| shift != (0, 0));
    prop::collection::btree_set(shift, 1..=4).prop_map(Piece::Attacker)
}

/// They are lopsided and have gaps as often as not.
pub fn tile_sets(extent: i64) -> impl Strategy<Value = Piece> {
    let into_corner = |cells: BTreeSet<Shift>| {
        let (left, top) = cells.iter().fold((i64::MAX, i64::MAX), |(left, top), &(x, y)| (x.min(left), y.min(top)));
        cells.into_iter().map(|(x, y)| (x - left, y - top)).collect::<BTreeSet<_>>()
    };
    let tile = (2..=extent).prop_flat_map(|extent| prop::collection::btree_set((0..extent, 0..extent), 1..=4));
    prop::collection::btree_set(tile.prop_map(into_corner), 1..=4).prop_map(Piece::Tiles)
}

pub fn named() -> impl Strategy<Value = Description> {
    let names =
        ["wazirs", "ferses", "knights", "hard-hexagons", "L3", "I3", "trominoes", "T4", "dominoes+L3", "1x1+2x2"];
    prop::sample::select(names.to_vec()).prop_map(|name| name.parse().unwrap())
}

pub fn boards(widest: u64, tallest: u64, most_cells: u64) -> impl Strategy<Value = Board> {
    let boundary = prop::sample::select(vec![Boundary::Open, Boundary::Cylinder, Boundary::Torus]);
    let holes = prop_oneof![Just(Vec::new()), prop::collection::vec((0..widest, 0..tallest), 1..4)];
    (1..=widest, 1..=tallest, boundary, holes).prop_map(move |(width, height, boundary, holes)| {
        let height = height.min(most_cells / width);
        Board {
            width,
            height,
            boundary,
            holes: holes.into_iter().map(|(x, y)| (x % width + 1, y % height + 1)).collect(),
        }
    })
}

pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn assert_each_general_method_was_tested(tested: &HashMap<Method, usize>) {
    let general = METHODS.iter().filter(|&&method| method != Method::Determinant);
    assert!(general.into_iter().all(|method| tested[method] >= 5), "{tested:?}");
}

#[test]
fn every_method_agrees_with_brute_force() {
    let tested = RefCell::default();
    for_all(250, (prop_oneof![attackers(3), tile_sets(4)], boards(6, 6, 16), any::<u64>()), |(piece, board, seed)| {
        let known = Known::by_brute_force(&board, &piece);
        check(&board.problem(&piece), &known, &mut fastrand::Rng::with_seed(seed), &mut tested.borrow_mut());
    });
    assert_each_general_method_was_tested(&tested.into_inner());
}

#[test]
fn every_method_agrees_with_the_profile_dp_on_larger_boards() {
    let tested = RefCell::default();
    let descriptions = prop_oneof![
        attackers(2).prop_map(|piece| piece.description()),
        tile_sets(3).prop_map(|piece| piece.description()),
        named()
    ];
    for_all(120, (descriptions, boards(7, 12, 48), any::<u64>()), |(description, board, seed)| {
        let plain = Problem::of(description, board.width, board.height).boundary(board.boundary);
        let problem = board.holes.iter().fold(plain, |problem, &(x, y)| problem.hole(x, y));
        if let Some(known) = Known::by_profile_dp(&problem, Some(Duration::from_secs(1))) {
            check(&problem, &known, &mut fastrand::Rng::with_seed(seed), &mut tested.borrow_mut());
        }
    });
    assert_each_general_method_was_tested(&tested.into_inner());
}

#[test]
fn a_board_and_its_pieces_turned_together_give_the_same_count() {
    let (solver, compared) = (Solver::new().max_memory(1 << 30), RefCell::new(0));
    for_all(120, (prop_oneof![attackers(2), tile_sets(3)], boards(7, 7, 49)), |(piece, mut board)| {
        // A square board is swept as it is given, so the two take different automata.
        board.height = board.width;
        board.holes.retain(|&(_, y)| y <= board.width);
        board.boundary = if board.boundary == Boundary::Cylinder { Boundary::Open } else { board.boundary };
        let turned = Board { holes: board.holes.iter().map(|&(x, y)| (y, x)).collect(), ..board.clone() };
        let problems = [board.problem(&piece), turned.problem(&piece.turned())];
        if let [Some(one), Some(other)] =
            problems.map(|problem| quick_count(&solver, Method::Sweep, &problem.pieces(Pieces::Any)))
        {
            assert_eq!(one, other);
            *compared.borrow_mut() += 1;
        }
    });
    assert!(compared.into_inner() > 50);
}

#[test]
#[ignore = "slow"]
fn the_series_is_right_on_both_sides_of_each_threshold() {
    let (solver, mut compared) = (Solver::new().max_memory(1 << 30), 0);
    for (name, k) in [
        ("knights", 2),
        ("wazirs", 3),
        ("hard-hexagons", 3),
        ("attacks:2,1+0,1", 2),
        ("attacks:1,0", 3),
        ("L3", 2),
        ("fixed:101/100", 2),
        ("1x1+2x2", 3),
    ] {
        for boundary in [Boundary::Open, Boundary::Cylinder, Boundary::Torus] {
            for (width, height) in (1..=8u64).flat_map(|width| (1..=8u64).map(move |height| (width, height))) {
                let problem = Problem::of(name.parse().unwrap(), width, height).boundary(boundary).exactly(k);
                let direct = solver
                    .clone()
                    .method(Method::ProfileDp)
                    .max_time(None)
                    .max_memory(1 << 40)
                    .count(&problem)
                    .unwrap();
                if let Some((counts, _)) = quick_count(&solver, Method::Series, &problem) {
                    assert_eq!(counts, direct.values(), "{problem}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 1200, "{compared}");
}

#[test]
fn tall_boards_take_one_set_of_cuts_for_many_rows() {
    for name in ["L3", "knights", "fixed:11/10+fixed:01/11+I3+I1"] {
        for (height, holes) in [(255, vec![]), (258, vec![]), (601, vec![(1, 1), (2, 300), (2, 301), (3, 601)])] {
            let plain = Problem::of(name.parse().unwrap(), 4u32, height as u32).modulo(1_000_003u32);
            let problem = holes.iter().fold(plain, |problem, &(x, y): &(u32, u32)| problem.hole(x, y));
            let [direct, swept, powered] = [Method::ProfileDp, Method::Sweep, Method::Power]
                .map(|method| Solver::new().method(method).count(&problem).unwrap());
            assert_eq!([swept.value(), powered.value()], [direct.value(); 2], "{problem}");
            assert_ne!(*direct.value(), BigUint::ZERO, "{problem}");
        }
    }
}

#[test]
fn a_description_that_equals_dominoes_or_kings_gets_their_methods() {
    let count = |words: &str, side: u32| Solver::new().count(&Problem::of(words.parse().unwrap(), side, side));
    assert_eq!(count("1x2", 100).unwrap().method(), Some(Method::Determinant));
    let most_kings = Problem::of("leapers:0,1+1,1".parse().unwrap(), 1001u32, 1001u32).pieces(Pieces::Max);
    assert_eq!(Solver::new().count(&most_kings).unwrap().to_string(), "1");
}

#[test]
fn tilings_whose_area_cannot_work_out_are_0_at_any_size() {
    let huge = BigUint::from(10u32).pow(500) + 1u32;
    for (words, width, height) in [("pentominoes", huge.clone(), huge), ("2x2+3x3", 2u32.into(), 7u32.into())] {
        let count = Solver::new().count(&Problem::of(words.parse().unwrap(), width, height)).unwrap();
        assert_eq!((count.to_string().as_str(), count.method()), ("0", None));
    }
}
