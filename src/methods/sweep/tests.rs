//! Each kernel, entry and arrangement of lanes, on rows wide enough for stages and for threads.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::*;
use crate::arith::kernel::Leading;
use crate::methods::testing::by_profile_dp as direct;
use crate::model::{Coverage, Instance, Selection};
use crate::problem::{Boundary, Pieces, Problem};
use crate::runtime::{Budget, Context, Isa, Resources};

fn resources(isa: Isa, threads: usize) -> Resources {
    Resources::new(threads, 1e10, isa)
}

/// Wide and short, so that the profile DP can go the other way.
fn wide_instances() -> Vec<Instance> {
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
    let mut instances = Vec::new();
    for (model, pieces, widths) in kinds {
        for (width, boundary) in
            widths.iter().flat_map(|&width: &u64| [(width, Boundary::Open), (width, Boundary::Cylinder)])
        {
            let problem = |height: u64| {
                Problem::of(model.parse().unwrap(), width, height).boundary(boundary).pieces(pieces.clone())
            };
            instances.extend(
                [
                    problem(4),
                    problem(5).hole(width / 2, 2u32).hole(width / 2 + 1, 2u32).hole(width, 4u32).hole(width, 5u32),
                ]
                .iter()
                .map(Instance::new),
            );
        }
    }
    instances
}

fn row_sequence(instance: &Instance, weighted: bool) -> RowSequence {
    RowSequence::new(instance, weighted, Heights::only(instance.height.length.to_u64().unwrap()), &Budget::unlimited())
        .unwrap()
}

#[test]
fn limb_vectors_agree_with_the_profile_dp() {
    for instance in wide_instances() {
        let expected = direct(&instance).counts;
        for (isa, threads) in Isa::all().into_iter().flat_map(|isa| [(isa, 1), (isa, 2)]) {
            let row_sequence = row_sequence(&instance, false);
            for walk in [row_sequence.shortest_walk(), Walk::Meeting] {
                let counts = limb_vectors::counts(&row_sequence, walk, isa, Context::for_tests().with_threads(threads));
                assert_eq!(signed(counts.unwrap()), expected, "{instance:?}");
            }
        }
    }
}

#[test]
fn degrees_agree_with_the_profile_dp() {
    // The tall board takes several digits, and the last has more degrees than pieces.
    let more =
        [Problem::kings(9, 60), Problem::kings(1, 2), Problem::kings(2, 3)].map(|problem| Instance::new(&problem));
    let instances = wide_instances().into_iter().filter(|instance| degrees::serves(&row_sequence(instance, true)));
    for (instance, most) in instances.zip([0, 1, 5, 12].into_iter().cycle()).chain(more.into_iter().zip([70, 1, 4])) {
        let expected =
            direct(&Instance { selection: Selection::Coefficients { low: 0, high: most }, ..instance.clone() }).counts;
        for (isa, threads) in Isa::all().into_iter().zip([2, 1].into_iter().cycle()) {
            let context = Context::for_tests().with_threads(threads);
            let counts = degrees::counts(&row_sequence(&instance, true), most as usize, isa, context).unwrap();
            assert_eq!(signed(counts.concat()), expected, "{most} pieces in {instance:?}");
        }
    }
}

#[test]
fn lanes_agree_with_the_profile_dp() {
    let mut random = fastrand::Rng::with_seed(9);
    for instance in wide_instances() {
        let weighted = instance.model.coverage == Coverage::Partial && random.bool();
        let selection = if weighted {
            Selection::Coefficients { low: 0, high: instance.most_pieces().to_u64().unwrap() }
        } else {
            Selection::Total
        };
        let polynomial = direct(&Instance { selection, ..instance.clone() }).counts;
        let at_three =
            polynomial.iter().rev().fold(BigUint::ZERO, |sum, coefficient| sum * 3u32 + coefficient.magnitude());
        for entry in [EntryType::Residue16, EntryType::Residue32, EntryType::Residue64] {
            let moduli = [(1 << entry.modulus_bits()) - 1, random.u64(4..1 << entry.modulus_bits())];
            let expected = moduli.map(|modulus| (&at_three % modulus).to_u64().unwrap());
            for isa in Isa::all() {
                let (row_sequence, threads) = (row_sequence(&instance, weighted), random.usize(1..=2));
                let arrangements = Lanes::arrangements(&row_sequence, entry, 2.0, resources(isa, threads));
                for lanes in random.choose_multiple(arrangements, 2) {
                    let table =
                        lanes.run(&row_sequence, &moduli, 3..4, Context::for_tests().with_threads(threads)).unwrap();
                    assert_eq!(table.concat().concat(), expected, "{instance:?} in {lanes:?}");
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
    for instance in problems.iter().map(Instance::new) {
        let (row_sequence, modulus) = (row_sequence(&instance, false), (1u64 << 31) - 1);
        let expected = (&direct(&instance).counts[0] % modulus).to_u64().unwrap();
        let arrangements = Lanes::arrangements(&row_sequence, EntryType::Residue32, 1.0, resources(Isa::best(), 2));
        let (transposed, side_by_side) = (arrangements[0], arrangements[2]);
        for lanes in std::iter::once(transposed).chain((side_by_side.cost.bytes < 5e8).then_some(side_by_side)) {
            let table = lanes.run(&row_sequence, &[modulus], 1..2, Context::for_tests()).unwrap();
            assert_eq!(table.concat().concat(), [expected], "{instance:?} in {lanes:?}");
        }
    }
}

#[test]
fn leading_terms_agree_with_the_profile_dp() {
    for instance in wide_instances().into_iter().filter(|instance| instance.model.coverage == Coverage::Partial) {
        let instance = Instance { selection: Selection::MOST, ..instance };
        let expected = direct(&instance);
        for isa in Isa::all() {
            let (row_sequence, prime) = (row_sequence(&instance, true), (1 << 31) - 1);
            let lanes = Lanes::choose(&row_sequence, EntryType::LeadingTerm, 1.0, resources(isa, 2));
            let word = lanes.run(&row_sequence, &[prime], 1..2, Context::for_tests()).unwrap()[0][0][0];
            let term = (expected.first.to_u64().unwrap(), (&expected.counts[0] % prime).to_u64().unwrap());
            assert_eq!(Leading::unpack(word), Some(term), "{instance:?}");
        }
    }
}

fn signed(counts: Vec<BigUint>) -> Vec<num_bigint::BigInt> {
    counts.into_iter().map(Into::into).collect()
}

/// A few tiles or attacks, each with its image upside down.
fn random_flipped_problem(random: &mut fastrand::Rng) -> Problem {
    const TILES: [&str; 9] = ["I1", "I2", "I3", "L3", "2x2", "T4", "S4", "L4", "I4"];
    let attack = |random: &mut fastrand::Rng| {
        let (columns, rows) = (random.i8(0..=2), random.i8(1..=3));
        format!("{columns},{rows}+{},{rows}+{},0", -columns, random.i8(1..=2))
    };
    let count = random.usize(1..=2);
    let model = match random.u8(..5) {
        0 => "kings".into(),
        1 | 2 => format!("attacks:{}", attack(random)),
        _ => random.choose_multiple(TILES, count).join("+"),
    };
    let boundary = if random.u8(..3) == 0 { Boundary::Cylinder } else { Boundary::Open };
    let problem = Problem::of(model.parse().unwrap(), random.u64(1..=5), random.u64(0..=9)).boundary(boundary);
    if random.bool() { problem.pieces(Pieces::Any) } else { problem }
}

#[test]
fn the_join_across_a_gap_agrees_with_the_full_walk_and_the_profile_dp() {
    const PRIME: u64 = (1 << 31) - 1;
    let (mut random, mut joined) = (fastrand::Rng::with_seed(23), 0);
    let of = |model: &str, width: u32, height: u32| Problem::of(model.parse().unwrap(), width, height);
    let mut chosen = vec![Problem::kings(14, 41), of("knights", 5, 60), of("knights", 9, 9), of("leapers:1,3", 7, 8)];
    for (model, width) in
        ["kings", "knights", "ferses", "leapers:0,2"].into_iter().flat_map(|m| (1..=5).map(move |w| (m, w)))
    {
        for height in 0..=5 {
            chosen.extend([of(model, width, height), of(model, width, height).boundary(Boundary::Cylinder)]);
        }
    }
    let problems: Vec<_> = (0..150).map(|_| random_flipped_problem(&mut random)).chain(chosen).collect();
    for mut problem in problems {
        if random.u8(..3) == 0 {
            let weights: Vec<_> = (0..problem.model.rule.terms()).map(|_| random.i64(1..4)).collect();
            problem = problem.weights(weights);
        }
        let instance = Instance::weighted(&problem);
        let instance = Instance { model: instance.model.derived(), ..instance };
        let join =
            |is_graded| row_sequence(&instance, is_graded).joined(&instance, is_graded, &Budget::unlimited()).unwrap();
        let expected = direct(&instance).counts;
        for row_sequence in [row_sequence(&instance, false), join(false)] {
            let counts =
                limb_vectors::counts(&row_sequence, row_sequence.shortest_walk(), Isa::best(), Context::for_tests());
            assert_eq!(signed(counts.unwrap()), expected, "{problem} by {:?}", row_sequence.shortest_walk());
        }

        let graded = Instance {
            selection: Selection::Coefficients { low: 0, high: instance.area().to_u64().unwrap() },
            ..instance.clone()
        };
        let at_three =
            direct(&graded).counts.iter().rev().fold(BigUint::ZERO, |sum, count| sum * 3u32 + count.magnitude());
        let row_sequence = join(true);
        let lanes = Lanes::arrangements(&row_sequence, EntryType::Residue32, 1.0, resources(Isa::best(), 2));
        let table = random.choice(lanes).unwrap().run(&row_sequence, &[PRIME], 3..4, Context::for_tests()).unwrap();
        assert_eq!(table.concat().concat(), [(at_three % PRIME).to_u64().unwrap()], "{problem}");
        joined += usize::from(row_sequence.shortest_walk() == Walk::Joined && expected[0] > 0.into());
    }
    assert!(joined > 200, "{joined}");
}

#[test]
fn a_board_that_is_not_the_same_upside_down_is_never_joined() {
    let of = |model: &str| Problem::of(model.parse().unwrap(), 6u32, 8u32);
    let problems = [
        of("hard-hexagons"),
        of("fixed:11/10+I1"),
        // Each tile is the other upside down, but may have another weight.
        of("fixed:11/10+fixed:10/11+I1"),
        of("knights").hole(2u32, 2u32),
        of("knights").boundary(Boundary::Torus),
    ];
    for problem in problems {
        let instance = Instance::new(&problem);
        let row_sequence = row_sequence(&instance, false).joined(&instance, false, &Budget::unlimited()).unwrap();
        assert_eq!(row_sequence.shortest_walk(), Walk::Downward, "{problem}");
    }
}

#[test]
fn coefficients_stay_within_their_bounds_and_come_out_of_fewer_values() {
    let cases = [
        ("kings", 17, Boundary::Open),
        ("kings", 20, Boundary::Cylinder),
        ("wazirs", 18, Boundary::Open),
        ("hard-hexagons", 19, Boundary::Cylinder),
        ("knights", 11, Boundary::Open),
    ];
    let resources = Resources { engines: Engine::SweepByPrimes.into(), ..resources(Isa::best(), 2) };
    for (model, width, boundary) in cases {
        let plain = Problem::of(model.parse().unwrap(), width as u64, 6u32).boundary(boundary).pieces(Pieces::Each);
        for problem in [plain.clone(), plain.hole(3u32, 2u32).hole(width as u64, 6u32)] {
            let instance = Instance::new(&problem);
            let expected = direct(&instance).counts;
            let bounds =
                coefficient_bounds::find(&instance, f64::INFINITY, resources, Context::for_tests()).unwrap().unwrap();
            let bound = |degree: usize| bounds.get(degree).cloned().unwrap_or_default();
            assert!(expected.iter().enumerate().all(|(degree, count)| *count <= bound(degree)), "{problem}");

            let most = instance.most_pieces().to_u64().unwrap();
            for (low, high) in [(0, most), (most / 2, most / 2), (most - 1, most)] {
                let instance = Instance { selection: Selection::Coefficients { low, high }, ..instance.clone() };
                let sweep = Sweep::along(&instance, row_sequence(&instance, true), resources).unwrap();
                assert!(matches!(sweep.arithmetic, Arithmetic::BoundedResidues(_)), "{problem}");
                let found = sweep.run(Context::for_tests()).unwrap();
                assert_eq!(found.counts, expected[low as usize..=high as usize], "{problem} from {low} to {high}");
            }
        }
    }
}

#[test]
fn no_bounds_are_sought_on_halves_that_are_far_larger_than_the_free_cells() {
    let corner = Problem::kings(17, 6).pieces(Pieces::Each);
    let mut problem = Problem::kings(60, 60).pieces(Pieces::Each);
    for column in 1..=60u32 {
        for row in (1..=60u32).filter(|&row| column > 17 || row > 6) {
            problem = problem.hole(column, row);
        }
    }
    let instance = Instance::new(&problem);
    let resources = Resources { engines: Engine::SweepByPrimes.into(), ..resources(Isa::best(), 2) };
    let sweep = Sweep::along(&instance, row_sequence(&instance, true), resources).unwrap();
    let bounds = coefficient_bounds::find(&instance, sweep.cost.seconds(), resources, Context::for_tests());
    assert!(bounds.unwrap().is_none());

    let found = sweep.run(Context::for_tests()).unwrap().counts;
    let mut expected = direct(&Instance::new(&corner)).counts;
    expected.resize(found.len(), 0.into());
    assert_eq!(found, expected);
}
