//! Ranges of holes, against the same holes listed one by one.

use transmat::{BigUint, Boundary, Drawing, Error, Fraction, Method, Pieces, Problem, Ranges, Solver, Steps, Weight};

use crate::{METHODS, quick_count};

const MODELS: [&str; 8] = ["kings", "dominoes", "dominoes", "wazirs", "knights", "L3+I1", "I3", "hard-hexagons"];

/// The first number, the last if there is one, and the step.
type Coordinate = (u64, Option<u64>, u64);

/// A piece, a width and some holes, for boards of any height.
struct Pattern {
    model: &'static str,
    width: u64,
    boundary: Boundary,
    ranges: Vec<[Coordinate; 2]>,
}

impl Pattern {
    /// No range starts below row `deepest`, or ends more than that many rows after its start.
    fn random(random: &mut fastrand::Rng, ranges: usize, deepest: u64) -> Self {
        let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
        let model = random.choice(MODELS).unwrap();
        let is_heavy = boundary == Boundary::Torus && ["knights", "I3"].contains(&model);
        let width = random.u64(1..=if is_heavy { 2 } else { 3 });
        let range = |_| {
            let column = random.u64(1..=width);
            let row = if random.bool() { random.u64(1..=deepest) } else { random.u64(1..=3) };
            let last_row = (random.u8(..3) == 0).then(|| row + random.u64(0..deepest));
            [(column, random.bool().then_some(column), random.u64(1..=2)), (row, last_row, random.u64(1..=4))]
        };
        Self { model, width, boundary, ranges: (0..ranges).map(range).collect() }
    }

    fn plain(&self, height: u64) -> Problem {
        Problem::of(self.model.parse().unwrap(), self.width, height).boundary(self.boundary)
    }

    fn with_ranges(&self, height: u64) -> Problem {
        let steps = |(first, last, step): Coordinate| {
            last.map_or(Steps::to_the_edge(first, step), |last| Steps::new(first, last, step))
        };
        self.ranges
            .iter()
            .fold(self.plain(height), |problem, &[columns, rows]| problem.holes(steps(columns), steps(rows)))
    }

    fn listed(&self, height: u64) -> Problem {
        let numbers = |(first, last, step): Coordinate, edge: u64| {
            (first..=last.unwrap_or(edge).min(edge)).step_by(step as usize)
        };
        let mut problem = self.plain(height);
        for &[columns, rows] in &self.ranges {
            for column in numbers(columns, self.width) {
                problem = numbers(rows, height).fold(problem, |problem, row| problem.hole(column, row));
            }
        }
        problem
    }
}

#[test]
fn every_method_agrees_with_the_holes_listed_one_by_one() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(22));
    let mut compared = [0; METHODS.len()];
    for _ in 0..300 {
        let ranges = random.usize(1..=3);
        let (pattern, height) = (Pattern::random(&mut random, ranges, 30), random.u64(30..130));
        let pieces = random.choice([Pieces::Any, Pieces::Max, Pieces::Exactly(3u32.into())]).filter(|_| random.bool());
        let modulus = random.choice([1u64, 2, 1_000_000, 998_244_353, u64::MAX]).filter(|_| random.bool());
        let weight = (random.u8(..4) == 0).then_some(3);
        let [ranged, listed] = [pattern.with_ranges(height), pattern.listed(height)].map(|problem| {
            let problem = pieces.clone().into_iter().fold(problem.weights(weight), Problem::pieces);
            modulus.into_iter().fold(problem, Problem::modulo)
        });
        let expected = solver.clone().method(Method::ProfileDp).count(&listed).unwrap();
        for (method, compared) in METHODS.into_iter().zip(&mut compared) {
            if let Some(found) = quick_count(&solver, method, &ranged) {
                assert_eq!(found, (expected.values().to_vec(), expected.pieces()), "{ranged} --method {method}");
                *compared += usize::from(*expected.value() != BigUint::ZERO);
            }
        }
    }
    assert!(compared[..4].iter().all(|&count| count > 50) && compared[4] > 5, "{compared:?}");
}

#[test]
fn holes_may_repeat_along_the_width() {
    let solver = Solver::new();
    for (model, length) in [("kings", 23), ("dominoes", 22), ("knights", 10u64.pow(18) + 1)] {
        let every_third = || Steps::to_the_edge(2u32, 3u32);
        let tall = Problem::of(model.parse().unwrap(), 4u32, length)
            .holes(2..=3, every_third())
            .hole(1u32, 7u32)
            .hole(4u32, 7u32);
        let wide = Problem::of(model.parse().unwrap(), length, 4u32)
            .holes(every_third(), 2..=3)
            .hole(7u32, 1u32)
            .hole(7u32, 4u32);
        let [tall, wide] = [tall, wide].map(|problem| solver.count(&problem.modulo(998_244_353u32)).unwrap());
        assert!(tall.value() == wide.value() && *tall.value() != BigUint::ZERO, "{model}");
    }
}

#[test]
fn a_recurrence_gives_the_counts_far_beyond_its_first_terms() {
    let (solver, mut random) = (Solver::new(), fastrand::Rng::with_seed(23));
    for _ in 0..50 {
        let ranges = random.usize(1..=2);
        let (pattern, step) = (Pattern::random(&mut random, ranges, 6), random.u64(1..=3));
        if pattern.width == 3 && (pattern.model == "knights" || pattern.boundary == Boundary::Torus) {
            continue;
        }
        let pieces = random.choice([Pieces::Any, Pieces::Max, Pieces::Exactly(2u32.into())]).filter(|_| random.bool());
        let weight = (pieces != Some(Pieces::Max) && random.u8(..4) == 0).then_some(Weight::from(-2));
        let asked =
            |problem: Problem| pieces.clone().into_iter().fold(problem.weights(weight.clone()), Problem::pieces);
        let problem = asked(pattern.with_ranges(0));
        let recurrence = solver.recurrence(&problem, step).unwrap();
        let (coefficients, mut terms) = (recurrence.coefficients(), recurrence.initial());
        while terms.len() < 2 * recurrence.valid_from() + 60 {
            let products = coefficients.iter().zip(terms.iter().rev()).map(|(a, b)| a.numerator() * b.numerator());
            terms.push(Fraction::from(products.sum::<transmat::BigInt>()));
        }
        for index in (0..4).chain(terms.len() - 4..terms.len()) {
            let expected = solver.sum(&asked(pattern.listed(index as u64 * step))).unwrap();
            assert_eq!(terms[index], *expected.value(), "{problem} --step {step}, term {index}");
        }
    }
}

#[test]
fn a_drawing_repeats_on_every_height_of_a_table() {
    let (solver, rows) = (Solver::new(), ["..#", "...", "#..", "...", ".#."]);
    let repeated = Drawing::parse(&rows.join("\n"), None).unwrap().repeated("kings".parse().unwrap(), 0u32);
    for (height, row) in (1..).zip(solver.table(&repeated, &Ranges::grid(3, 1..=40)).unwrap()) {
        let drawn = Vec::from_iter(rows.into_iter().cycle().take(height)).join("\n");
        let problem = Drawing::parse(&drawn, None).unwrap().problem("kings".parse().unwrap());
        assert_eq!(row.value, *solver.sum(&problem).unwrap().value(), "{height}");
    }
}

#[test]
fn arrangements_keep_off_the_holes() {
    let (solver, problem) =
        (Solver::new(), Problem::of("I1+I2".parse().unwrap(), 3u32, 700u32).holes(2, Steps::to_the_edge(2u32, 3u32)));
    for arrangement in solver.sample(&problem, 3, 1).unwrap() {
        let cells = arrangement.pieces().concat();
        assert!(cells.len() == 2100 - 233 && cells.iter().all(|&(column, row)| column != 2 || row % 3 != 2));
    }
}

#[test]
fn a_range_must_be_well_formed_and_start_on_the_board() {
    let count = |rows: Steps| Solver::new().count(&Problem::kings(4, 9).holes(2, rows));
    for rows in [Steps::new(1u32, 5u32, 0u32), Steps::new(5u32, 1u32, 1u32), (0..).into(), (10..).into()] {
        assert!(matches!(count(rows), Err(Error::Invalid(_))));
    }
    assert_eq!(count((5..=99).into()).unwrap().value(), count((5..).into()).unwrap().value());
}
