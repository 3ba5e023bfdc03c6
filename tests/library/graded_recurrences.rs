//! Generating functions in two variables, beside the polynomials of the profile DP.

use transmat::{BigInt, Boundary, Error, Fraction, Method, Pieces, Problem, Solver, Weight};

const PRIME: u64 = (1 << 61) - 1;

/// A polynomial's value at an arbitrary point, modulo the prime.
fn value(polynomial: &[Fraction]) -> BigInt {
    let residue =
        |number: &Fraction| number.numerator() * BigInt::from(number.denominator().modinv(&PRIME.into()).unwrap());
    polynomial.iter().rev().fold(BigInt::ZERO, |sum, coefficient| (sum * 1_234_567 + residue(coefficient)) % PRIME)
}

#[test]
fn the_series_of_the_generating_function_has_the_counting_polynomials() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(22));
    let direct = solver.clone().method(Method::ProfileDp);
    let models = [("kings", 1), ("dominoes", 2), ("wazirs", 1), ("1x1+2x2", 2), ("dominoes+L3", 2), ("L3", 1)];
    for round in 0..48 {
        let (model, terms) = models[round % models.len()];
        let (width, step) = (random.u64(1..=3), random.choice([1, 1, 2, 3]).unwrap());
        let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
        let width = if boundary == Boundary::Torus { width.min(2) } else { width };
        let other = Weight::ratio(random.i8(-2..4), random.u8(1..3)).unwrap();
        let weights = [Weight::variable(), other].into_iter().take(terms);
        let hole = (random.u8(..3) == 0).then(|| (random.u64(1..=width), random.u64(1..=3)));
        let pieces = random
            .choice([None, None, Some(Pieces::Any), Some(Pieces::Max), Some(Pieces::Exactly(2u32.into()))])
            .unwrap();
        let board = |height: u64, reached: u64| {
            let problem =
                Problem::of(model.parse().unwrap(), width, height).boundary(boundary).weights(weights.clone());
            let problem = pieces.clone().into_iter().fold(problem, Problem::pieces);
            hole.iter().filter(|hole| hole.1 <= reached).fold(problem, |problem, &(x, y)| problem.hole(x, y))
        };
        let recurrence = solver.graded_recurrence(&board(0, u64::MAX), step).unwrap();
        let [numerator, denominator] = [recurrence.numerator(), recurrence.denominator()];
        let mut series = Vec::new();
        for index in 0..2 * recurrence.valid_from() + 4 {
            let height = step * index as u64;
            series.push(value(direct.sum(&board(height, height)).unwrap().values()));
            let product: BigInt =
                denominator.iter().zip(series.iter().rev()).map(|(factor, term)| value(factor) * term).sum();
            let expected = numerator.get(index).map_or(BigInt::ZERO, |polynomial| value(polynomial));
            assert_eq!((product - expected) % PRIME, BigInt::ZERO, "{} by {step}", board(height, height));
        }
    }
}

#[test]
fn the_graded_recurrence_is_the_shortest() {
    let solver = Solver::new();
    // No recurrence of the polynomials is shorter than that of their values at one point.
    for problem in [Problem::kings(5, 0), Problem::dominoes(5, 0), Problem::dominoes(3, 0).pieces(Pieces::Any)] {
        let at_a_point = solver.recurrence(&problem.clone().weights([1009]), 1u32).unwrap();
        assert_eq!(solver.graded_recurrence(&problem, 1u32).unwrap().valid_from(), at_a_point.valid_from());
    }
}

#[test]
fn a_term_is_the_count_at_that_height() {
    let solver = Solver::new();
    let light = [Weight::ratio(2, 3).unwrap()];
    let boards: [&dyn Fn(u64) -> Problem; 4] = [
        &|height| Problem::kings(3, height).weights(light.clone()),
        &|height| Problem::dominoes(5, height),
        &|height| Problem::kings(2, height).boundary(Boundary::Torus),
        &|height| Problem::kings(3, height).exactly(3).weights(light.clone()),
    ];
    for board in boards {
        let recurrence = solver.recurrence(&board(0), 1u32).unwrap();
        for height in [0, 1, 2, 7, 100] {
            assert_eq!(&solver.term(&recurrence, height).unwrap(), solver.sum(&board(height)).unwrap().value());
        }
        for modulus in [1u64, 1000, PRIME] {
            let term = solver.term(&recurrence.clone().modulo(modulus).unwrap(), 1u64 << 60).unwrap();
            assert_eq!(&term, solver.sum(&board(1 << 60).modulo(modulus)).unwrap().value());
        }
    }
    let far_term = |board: &dyn Fn(u64) -> Problem| solver.term(&solver.recurrence(&board(0), 1u32)?, 1u64 << 60);
    assert!(matches!(far_term(boards[1]), Err(Error::Limit(_))));
    assert_eq!(&far_term(boards[3]).unwrap(), solver.sum(&boards[3](1 << 60)).unwrap().value());
}
