//! Each kernel, cell and arrangement of lanes, on rows wide enough for stages and for threads.

use super::*;
use crate::method::{Cache, offer};
use crate::problem::{Boundary, Method, Model, Pieces, Problem};

fn resources(isa: Isa, threads: usize) -> Resources {
    Resources { threads, bytes: 1e10, isa }
}

/// Wide and short, so that the profile DP can go the other way.
fn wide_tasks() -> Vec<Task> {
    let kinds = [
        (Model::Kings, Pieces::Any, [7, 13, 24]),
        (Model::Dominoes, Pieces::Full, [4, 10, 18]),
        (Model::Dominoes, Pieces::Any, [3, 9, 17]),
    ];
    let mut tasks = Vec::new();
    for (model, pieces, widths) in kinds {
        for (width, boundary) in
            widths.into_iter().flat_map(|width: u64| [(width, Boundary::Open), (width, Boundary::Cylinder)])
        {
            let problem = |height: u64| Problem::new(model, width, height).boundary(boundary).pieces(pieces.clone());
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

fn direct(task: &Task) -> Tally {
    offer(Method::ProfileDp, task, resources(Isa::best(), 1), &Cache::default())
        .unwrap()
        .run(Context::for_tests())
        .unwrap()
}

fn course(task: &Task, weighted: bool) -> Course {
    Course::new(task, weighted, Heights::only(task.height.length.to_u64().unwrap())).unwrap()
}

#[test]
fn planes_agree_with_the_profile_dp() {
    for task in wide_tasks() {
        let expected = direct(&task).counts;
        for (isa, threads) in Isa::all().into_iter().flat_map(|isa| [(isa, 1), (isa, 2)]) {
            assert_eq!(
                planes::counts(&course(&task, false), isa, Context::for_tests().with_threads(threads)).unwrap(),
                expected,
                "{task:?}"
            );
        }
    }
}

#[test]
fn degrees_agree_with_the_profile_dp() {
    // The tall board takes several digits, and the last has more degrees than pieces.
    let more = [Problem::kings(9, 60), Problem::kings(1, 2), Problem::kings(2, 3)].map(|problem| Task::new(&problem));
    let tasks = wide_tasks().into_iter().filter(|task| task.puzzle == crate::model::Puzzle::Kings);
    for (task, most) in tasks.zip([0, 1, 5, 12].into_iter().cycle()).chain(more.into_iter().zip([70, 1, 4])) {
        let expected = direct(&Task { grade: Grade::Coefficients { low: 0, high: most }, ..task.clone() }).counts;
        for (isa, threads) in Isa::all().into_iter().zip([2, 1].into_iter().cycle()) {
            let context = Context::for_tests().with_threads(threads);
            let counts = degrees::counts(&course(&task, true), most as usize, isa, context).unwrap();
            assert_eq!(counts.concat(), expected, "{most} pieces in {task:?}");
        }
    }
}

#[test]
fn lanes_agree_with_the_profile_dp() {
    let mut random = fastrand::Rng::with_seed(9);
    for task in wide_tasks() {
        let weighted = task.puzzle != crate::model::Puzzle::Tilings && random.bool();
        let grade = if weighted {
            Grade::Coefficients { low: 0, high: task.most_pieces().to_u64().unwrap() }
        } else {
            Grade::Total
        };
        let polynomial = direct(&Task { grade, ..task.clone() }).counts;
        let at_three = polynomial.iter().rev().fold(BigUint::ZERO, |sum, coefficient| sum * 3u32 + coefficient);
        for cell in [Cell::Residue16, Cell::Residue32, Cell::Residue64] {
            let moduli = [(1 << cell.modulus_bits()) - 1, random.u64(4..1 << cell.modulus_bits())];
            let expected = moduli.map(|modulus| (&at_three % modulus).to_u64().unwrap());
            for isa in Isa::all() {
                let (course, threads) = (course(&task, weighted), random.usize(1..=2));
                let arrangements = Lanes::arrangements(&course, cell, 2.0, resources(isa, threads));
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
        Problem::dominoes(22, 4).boundary(Boundary::Cylinder),
        Problem::dominoes(21, 4).pieces(Pieces::Any).hole(9u32, 3u32),
    ];
    for task in problems.iter().map(Task::new) {
        let (course, modulus) = (course(&task, false), (1u64 << 31) - 1);
        let expected = (&direct(&task).counts[0] % modulus).to_u64().unwrap();
        let [transposed, _, side_by_side, _] =
            Lanes::arrangements(&course, Cell::Residue32, 1.0, resources(Isa::best(), 2));
        for lanes in std::iter::once(transposed).chain((side_by_side.cost.bytes < 5e8).then_some(side_by_side)) {
            let table = lanes.run(&course, &[modulus], 1..2, Context::for_tests()).unwrap();
            assert_eq!(table.concat().concat(), [expected], "{task:?} in {lanes:?}");
        }
    }
}

#[test]
fn leading_terms_agree_with_the_profile_dp() {
    for task in wide_tasks().into_iter().filter(|task| task.puzzle != crate::model::Puzzle::Tilings) {
        let task = Task { grade: Grade::Leading, ..task };
        let expected = direct(&task);
        for isa in Isa::all() {
            assert_eq!(
                super::offer(&task, resources(isa, 2)).unwrap().run(Context::for_tests()).unwrap(),
                expected,
                "{task:?}"
            );
        }
    }
}
