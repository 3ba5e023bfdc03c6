//! Each kernel, entry and arrangement of lanes, on rows wide enough for stages and for threads.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::*;
use crate::context::Context;
use crate::cost::Resources;
use crate::kernel::{Isa, Leading};
use crate::model::{Coverage, Grade, Task};
use crate::problem::{Boundary, Pieces, Problem};
use crate::states::Budget;
use crate::testing::by_profile_dp as direct;

fn resources(isa: Isa, threads: usize) -> Resources {
    Resources::new(threads, 1e10, isa)
}

/// Wide and short, so that the profile DP can go the other way.
fn wide_tasks() -> Vec<Task> {
    let kinds = [
        ("kings", Pieces::Any, &[7, 13, 24][..]),
        ("dominoes", Pieces::Full, &[4, 10, 20]),
        ("dominoes", Pieces::Any, &[3, 9, 17]),
        ("wazirs", Pieces::Any, &[14]),
        ("hard-hexagons", Pieces::Any, &[19]),
        ("knights", Pieces::Any, &[9]),
        ("trominoes", Pieces::Full, &[9]),
        ("tetrominoes", Pieces::Full, &[8]),
        ("L3+2x2", Pieces::Any, &[10]),
    ];
    let mut tasks = Vec::new();
    for (model, pieces, widths) in kinds {
        for (width, boundary) in
            widths.iter().flat_map(|&width: &u64| [(width, Boundary::Open), (width, Boundary::Cylinder)])
        {
            let problem = |height: u64| {
                Problem::of(model.parse().unwrap(), width, height).boundary(boundary).pieces(pieces.clone())
            };
            tasks.extend(
                [
                    problem(4),
                    problem(5).hole(width / 2, 2u32).hole(width / 2 + 1, 2u32).hole(width, 4u32).hole(width, 5u32),
                ]
                .iter()
                .map(Task::new),
            );
        }
    }
    tasks
}

fn course(task: &Task, weighted: bool) -> Course {
    Course::new(task, weighted, Heights::only(task.height.length.to_u64().unwrap()), &Budget::unlimited()).unwrap()
}

#[test]
fn planes_agree_with_the_profile_dp() {
    for task in wide_tasks() {
        let expected = direct(&task).counts;
        for (isa, threads) in Isa::all().into_iter().flat_map(|isa| [(isa, 1), (isa, 2)]) {
            let course = course(&task, false);
            for walk in [course.shortest_walk(), Walk::Meeting] {
                let counts = planes::counts(&course, walk, isa, Context::for_tests().with_threads(threads));
                assert_eq!(signed(counts.unwrap()), expected, "{task:?}");
            }
        }
    }
}

#[test]
fn degrees_agree_with_the_profile_dp() {
    // The tall board takes several digits, and the last has more degrees than pieces.
    let more = [Problem::kings(9, 60), Problem::kings(1, 2), Problem::kings(2, 3)].map(|problem| Task::new(&problem));
    let tasks = wide_tasks().into_iter().filter(|task| degrees::serves(&course(task, true)));
    for (task, most) in tasks.zip([0, 1, 5, 12].into_iter().cycle()).chain(more.into_iter().zip([70, 1, 4])) {
        let expected = direct(&Task { grade: Grade::Coefficients { low: 0, high: most }, ..task.clone() }).counts;
        for (isa, threads) in Isa::all().into_iter().zip([2, 1].into_iter().cycle()) {
            let context = Context::for_tests().with_threads(threads);
            let counts = degrees::counts(&course(&task, true), most as usize, isa, context).unwrap();
            assert_eq!(signed(counts.concat()), expected, "{most} pieces in {task:?}");
        }
    }
}

#[test]
fn lanes_agree_with_the_profile_dp() {
    let mut random = fastrand::Rng::with_seed(9);
    for task in wide_tasks() {
        let weighted = task.puzzle.coverage == Coverage::Partial && random.bool();
        let grade = if weighted {
            Grade::Coefficients { low: 0, high: task.most_pieces().to_u64().unwrap() }
        } else {
            Grade::Total
        };
        let polynomial = direct(&Task { grade, ..task.clone() }).counts;
        let at_three =
            polynomial.iter().rev().fold(BigUint::ZERO, |sum, coefficient| sum * 3u32 + coefficient.magnitude());
        for entry in [Entry::Residue16, Entry::Residue32, Entry::Residue64] {
            let moduli = [(1 << entry.modulus_bits()) - 1, random.u64(4..1 << entry.modulus_bits())];
            let expected = moduli.map(|modulus| (&at_three % modulus).to_u64().unwrap());
            for isa in Isa::all() {
                let (course, threads) = (course(&task, weighted), random.usize(1..=2));
                let arrangements = Lanes::arrangements(&course, entry, 2.0, resources(isa, threads));
                for lanes in random.choose_multiple(arrangements, 2) {
                    let table = lanes.run(&course, &moduli, 3..4, Context::for_tests().with_threads(threads)).unwrap();
                    assert_eq!(table.concat().concat(), expected, "{task:?} in {lanes:?}");
                }
            }
        }
    }
}

#[test]
fn rows_of_three_and_four_stages_agree_with_the_profile_dp() {
    let problems = [
        Problem::kings(27, 5).boundary(Boundary::Cylinder).hole(13u32, 2u32),
        Problem::kings(35, 3),
        Problem::kings(37, 3),
        Problem::of("knights".parse().unwrap(), 17u32, 3u32).hole(4u32, 2u32),
        Problem::of("trominoes".parse().unwrap(), 15u32, 5u32),
        Problem::dominoes(24, 4).boundary(Boundary::Cylinder),
        Problem::dominoes(21, 4).pieces(Pieces::Any).hole(9u32, 3u32),
    ];
    for task in problems.iter().map(Task::new) {
        let (course, modulus) = (course(&task, false), (1u64 << 31) - 1);
        let expected = (&direct(&task).counts[0] % modulus).to_u64().unwrap();
        let arrangements = Lanes::arrangements(&course, Entry::Residue32, 1.0, resources(Isa::best(), 2));
        let (transposed, side_by_side) = (arrangements[0], arrangements[2]);
        for lanes in std::iter::once(transposed).chain((side_by_side.cost.bytes < 5e8).then_some(side_by_side)) {
            let table = lanes.run(&course, &[modulus], 1..2, Context::for_tests()).unwrap();
            assert_eq!(table.concat().concat(), [expected], "{task:?} in {lanes:?}");
        }
    }
}

#[test]
fn leading_terms_agree_with_the_profile_dp() {
    for task in wide_tasks().into_iter().filter(|task| task.puzzle.coverage == Coverage::Partial) {
        let task = Task { grade: Grade::MOST, ..task };
        let expected = direct(&task);
        for isa in Isa::all() {
            let (course, prime) = (course(&task, true), (1 << 31) - 1);
            let lanes = Lanes::choose(&course, Entry::LeadingTerm, 1.0, resources(isa, 2));
            let word = lanes.run(&course, &[prime], 1..2, Context::for_tests()).unwrap()[0][0][0];
            let term = (expected.first.to_u64().unwrap(), (&expected.counts[0] % prime).to_u64().unwrap());
            assert_eq!(Leading::unpack(word), Some(term), "{task:?}");
        }
    }
}

fn signed(counts: Vec<BigUint>) -> Vec<num_bigint::BigInt> {
    counts.into_iter().map(Into::into).collect()
}
