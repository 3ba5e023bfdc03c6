//! Sums over ranges of heights that no table reaches.

use transmat::{BigInt, Boundary, Pieces, Problem, Ranges, Solver, Steps, Weight};

/// The sum of a long range is held against those of its parts and the lines between them.
#[test]
fn a_long_range_is_the_sum_of_its_parts() {
    const FAR: u64 = 10u64.pow(17);
    let solver = Solver::new();
    let of = |model: &str| Problem::of(model.parse().unwrap(), 0u32, 0u32);
    for (problem, width) in [
        (of("kings").hole(2u32, FAR), 5),
        (of("kings").hole(2u32, FAR).weights([Weight::ratio(2, 3).unwrap()]), 3),
        (of("kings").hole(2u32, FAR).boundary(Boundary::Torus), 4),
        (of("dominoes").holes(1..=2, Steps::new(FAR + 77, 2 * FAR + 9, 3u32)), 4),
        (of("wazirs").holes(1, Steps::to_the_edge(5u32, FAR)).holes(2, Steps::to_the_edge(1u32, 2u32)), 3),
        (of("kings").exactly(3), 1000),
        (of("kings").exactly(2).holes(1, Steps::to_the_edge(2u32, 3u32)), 3),
        (of("kings").pieces(Pieces::Max).holes(1, Steps::to_the_edge(2u32, 3u32)), 3),
        (of("dominoes").pieces(Pieces::Max).weights([Weight::ratio(1, 3).unwrap(), 5.into()]), 3),
    ] {
        for modulus in [1_000_000u64, 998_244_353] {
            let problem = problem.clone().modulo(modulus);
            let total = |first: u64, last: u64| solver.total(&problem, &Ranges::grid(width, first..=last)).unwrap();
            let between = solver.table(&problem, &Ranges::grid(width, 2 * FAR + 1..=2 * FAR + 5)).unwrap();
            let mut parts = vec![total(FAR, 2 * FAR), total(2 * FAR + 6, 3 * FAR)];
            parts.extend(between.into_iter().map(|row| row.value));
            let sum: BigInt = parts.iter().map(|part| part.numerator()).sum();
            assert!(sum != BigInt::ZERO && sum % modulus == *total(FAR, 3 * FAR).numerator(), "{problem}");
        }
    }
}
