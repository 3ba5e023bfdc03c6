//! An answer or a refusal never depends on what a solver, or the process, was asked before.

use std::time::Duration;

use transmat::{Boundary, Error, Method, Problem, Solver, Weight};

/// The makings of a problem, which are easy to change one at a time.
#[derive(Clone)]
struct Makings {
    /// A piece, and the same piece turned.
    models: [&'static str; 2],
    sides: [u64; 2],
    boundary: Boundary,
    holes: Vec<[u64; 2]>,
    weights: Vec<i64>,
    pieces: Option<u64>,
    modulus: Option<u64>,
}

impl Makings {
    fn random(random: &mut fastrand::Rng) -> Self {
        let (models, terms) = random
            .choice([
                (["kings", "wazirs"], 1),
                (["hard-hexagons", "attacks:1,0+0,1+1,1"], 1),
                (["dominoes", "fixed:1/1+fixed:11"], 2),
                (["I1+fixed:11/10", "I1+fixed:01/11"], 2),
            ])
            .unwrap();
        let [width, height] = [random.u64(2..=4), random.u64(20..=40)];
        let rows = [1, 2, 3, height - 1, height];
        let holes = (0..random.usize(0..=3)).map(|_| [random.u64(1..=width), random.choice(rows).unwrap()]).collect();
        Self {
            models,
            sides: [width, height],
            boundary: random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap(),
            holes,
            weights: if random.bool() { Vec::new() } else { [2, 3][..terms].into() },
            pieces: (random.u8(..4) == 0).then_some(3),
            modulus: random.choice([None, Some(101), Some(1_000_000)]).unwrap(),
        }
    }

    /// Itself, and every problem that differs from it in one small way.
    fn family(&self) -> Vec<Self> {
        let changed = |change: &dyn Fn(&mut Self)| {
            let mut other = self.clone();
            change(&mut other);
            other
        };
        let mut family = vec![
            self.clone(),
            changed(&|other| other.models.reverse()),
            changed(&|other| other.weights.reverse()),
            changed(&|other| other.modulus = Some(103)),
            changed(&|other| other.modulus = None),
            changed(&|other| other.sides[1] += 1),
            changed(&|other| other.boundary = Boundary::Cylinder),
            changed(&|other| other.pieces = other.pieces.map(|pieces| pieces + 1)),
        ];
        for index in 0..self.holes.len() {
            for row in [1, 2, self.sides[1] - 1, self.sides[1]] {
                family.push(changed(&|other| other.holes[index][1] = row));
            }
        }
        family
    }

    fn problem(&self) -> Problem {
        let plain = Problem::of(self.models[0].parse().unwrap(), self.sides[0], self.sides[1]);
        let problem = plain.boundary(self.boundary).weights(self.weights.iter().copied().map(Weight::from));
        let problem = self.holes.iter().fold(problem, |problem, &[column, row]| problem.hole(column, row));
        let problem = self.pieces.into_iter().fold(problem, Problem::exactly);
        self.modulus.into_iter().fold(problem, Problem::modulo)
    }
}

#[test]
fn nearly_identical_problems_get_the_same_answers_from_one_solver_as_from_fresh_ones() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut compared = 0;
    for _ in 0..60 {
        let used = Solver::new().max_memory(1 << 30);
        for problem in Makings::random(&mut random).family().iter().map(Makings::problem) {
            for method in [Method::Recurrence, Method::Series, Method::Determinant] {
                let answer = |solver: Solver| match solver.method(method).count(&problem) {
                    Ok(count) => Some(count.to_string()),
                    Err(Error::Invalid(cause)) if cause.contains("these apply") => None,
                    Err(other) => panic!("{problem} by {method}: {other}"),
                };
                let fresh = answer(Solver::new().max_memory(1 << 30));
                assert_eq!(answer(used.clone()), fresh, "{problem} by {method}");
                compared += usize::from(fresh.is_some());
            }
        }
    }
    assert!(compared > 700, "{compared}");
}

#[test]
fn a_hole_at_the_other_end_has_a_recurrence_of_its_own() {
    let (solver, height) = (Solver::new(), 10u64.pow(18));
    let strip = Problem::kings(8, height).hole(1u32, 1u32).modulo(1_000_000_007u32);
    let counts = [2, height].map(|row| solver.count(&strip.clone().hole(2u32, row)).unwrap().to_string());
    assert_eq!(counts, ["777444837", "994096526"]);
}

#[test]
fn a_refusal_stands_after_the_work_has_been_cached() {
    let problem = Problem::kings(14, 10u64.pow(18)).modulo(1_000_000u32);
    let solver = Solver::new().method(Method::Recurrence);
    let limit = Duration::from_secs_f64(solver.plan(&problem).unwrap().seconds() / 2.0);
    let is_refused = || matches!(solver.clone().max_time(Some(limit)).count(&problem), Err(Error::Limit(_)));
    assert!(is_refused());
    solver.count(&problem).unwrap();
    assert!(is_refused());
}
