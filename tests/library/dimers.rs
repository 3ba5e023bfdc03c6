//! Domino tilings with holes by `determinant`, against the methods that go through masks.

use std::collections::BTreeMap;

use transmat::{BigUint, Boundary, Method, Problem, Solver};

use crate::moduli;

const BOUNDARIES: [Boundary; 3] = [Boundary::Open, Boundary::Cylinder, Boundary::Torus];

#[derive(Clone, Copy)]
struct Board {
    width: u64,
    height: u64,
    boundary: Boundary,
}

impl Board {
    fn with_holes(self, holes: &[(u64, u64)]) -> Problem {
        let plain = Problem::dominoes(self.width, self.height).boundary(self.boundary);
        holes.iter().fold(plain, |problem, &(x, y)| problem.hole(x, y))
    }

    fn has_odd_ring(self) -> bool {
        self.boundary != Boundary::Open && self.width % 2 == 1
            || self.boundary == Boundary::Torus && self.height % 2 == 1
    }

    /// A determinant has no way across a torus whose sides are both odd rings.
    fn has_determinant(self) -> bool {
        self.boundary != Boundary::Torus || [self.width, self.height].iter().any(|&side| side % 2 == 0 || side == 1)
    }

    /// Single holes, pairs side by side and walls around islands, often in the first and the last row. More
    /// are added until the colours would allow a tiling.
    fn random_holes(self, random: &mut fastrand::Rng) -> Vec<(u64, u64)> {
        let cell = |random: &mut fastrand::Rng| {
            let rows = [1, self.height, random.u64(1..=self.height), random.u64(1..=self.height)];
            (random.u64(1..=self.width), rows[random.usize(..rows.len())])
        };
        const SHAPES: [&[(u64, u64)]; 5] = [
            &[(0, 0)],
            &[(0, 0)],
            &[(0, 0), (1, 0)],
            &[(0, 0), (0, 1), (1, 1)],
            &[(1, 0), (2, 0), (0, 1), (3, 1), (1, 2), (2, 2)],
        ];
        let mut holes = Vec::new();
        for _ in 0..random.usize(1..=3) {
            let ((x, y), shape) = (cell(random), SHAPES[random.usize(..SHAPES.len())]);
            holes.extend(shape.iter().map(|(dx, dy)| ((x + dx - 1) % self.width + 1, (y + dy - 1) % self.height + 1)));
        }
        loop {
            holes.sort_unstable();
            holes.dedup();
            let colour = |(x, y): (u64, u64)| if (x + y) % 2 == 0 { 1 } else { -1 };
            let excess = i64::from(self.width % 2 == 1 && self.height % 2 == 1)
                - holes.iter().map(|&hole| colour(hole)).sum::<i64>();
            if excess == 0 || self.has_odd_ring() && excess % 2 == 0 {
                return holes;
            }
            holes.extend(Some(cell(random)).filter(|&hole| self.has_odd_ring() || colour(hole) == excess.signum()));
        }
    }
}

fn solver(method: Method) -> Solver {
    // A stated limit spares each of these many plans a look at the free memory.
    Solver::new().method(method).max_memory(1 << 30)
}

fn count(method: Method, problem: &Problem) -> BigUint {
    solver(method).count(problem).unwrap_or_else(|error| panic!("{problem}: {error}")).value().clone()
}

fn way(problem: &Problem) -> String {
    let plan = solver(Method::Determinant).plan(problem).unwrap().to_string();
    plan.lines().find(|line| line.starts_with("how")).unwrap().into()
}

/// Checks the exact count and some residues, and notes each way that gave a count other than 0.
fn check(problem: &Problem, expected: &BigUint, random: &mut fastrand::Rng, ways: &mut BTreeMap<String, usize>) {
    let some_moduli = random.choose_multiple(moduli(), 4).into_iter().map(Some);
    for modulus in some_moduli.chain([None]) {
        let (problem, expected) = match modulus {
            Some(modulus) => (problem.clone().modulo(modulus.clone()), expected % modulus),
            None => (problem.clone(), expected.clone()),
        };
        assert_eq!(count(Method::Determinant, &problem), expected, "{problem}");
        if expected != BigUint::ZERO {
            *ways.entry(way(&problem)).or_default() += 1;
        }
    }
}

/// Both ways of the particles, modulo one number and by primes, have given many counts.
fn assert_particles_were_used(ways: &BTreeMap<String, usize>, least: usize) {
    let well_used = ways.iter().filter(|&(how, &times)| how.contains("particles") && times >= least);
    assert_eq!(well_used.count(), 2, "{ways:?}");
}

#[test]
fn small_boards_agree_with_the_profile_dp() {
    let mut random = fastrand::Rng::with_seed(1);
    for boundary in BOUNDARIES {
        let mut ways = BTreeMap::new();
        for (width, height) in (1..=7).flat_map(|width| (1..=7).map(move |height| (width, height))) {
            let board = Board { width, height, boundary };
            for _ in 0..if board.has_determinant() { 6 } else { 0 } {
                let problem = board.with_holes(&board.random_holes(&mut random));
                check(&problem, &count(Method::ProfileDp, &problem), &mut random, &mut ways);
            }
        }
        assert_particles_were_used(&ways, if boundary == Boundary::Open { 1 } else { 50 });
    }
}

#[test]
fn long_boards_agree_with_the_sweep_in_either_direction() {
    let mut random = fastrand::Rng::with_seed(2);
    for boundary in BOUNDARIES {
        let mut ways = BTreeMap::new();
        for _ in 0..80 {
            let narrow = random.u64(1..=if boundary == Boundary::Open { 11 } else { 6 });
            let long = random.u64(8..=if narrow % 2 == 1 && boundary != Boundary::Open { 40 } else { 400 });
            let (width, height) = if random.bool() { (narrow, long) } else { (long, narrow) };
            let board = Board { width, height, boundary };
            if board.has_determinant() {
                let problem = board.with_holes(&board.random_holes(&mut random));
                check(&problem, &count(Method::Sweep, &problem), &mut random, &mut ways);
            }
        }
        assert_particles_were_used(&ways, 15);
    }
}

#[test]
fn huge_lengths_agree_with_the_stored_matrix() {
    let (mut random, mut tileable) = (fastrand::Rng::with_seed(3), 0);
    for round in 0..90 {
        let (boundary, long) = (BOUNDARIES[round % 3], random.u64(1 << 20..1 << 60));
        let is_turned = random.bool();
        let is_across_a_ring = boundary == Boundary::Torus || boundary == Boundary::Cylinder && !is_turned;
        let narrow = if is_across_a_ring { 2 * random.u64(1..=2) } else { random.u64(1..=5) };
        let (width, height) = if is_turned { (long, narrow) } else { (narrow, long) };
        let board = Board { width, height, boundary };
        let problem = board.with_holes(&board.random_holes(&mut random)).modulo(random.choice(moduli()).unwrap());
        let expected = count(Method::Power, &problem);
        assert_eq!(count(Method::Determinant, &problem), expected, "{problem}");
        tileable += usize::from(expected != BigUint::ZERO);
    }
    assert!(tileable > 30, "{tileable}");
}

#[test]
#[ignore = "slow"]
fn thousands_of_holes_agree_with_the_sweep() {
    let mut random = fastrand::Rng::with_seed(4);
    for boundary in BOUNDARIES {
        // They are some of the upright dominoes of one tiling.
        let board = Board { width: 6, height: 3000, boundary };
        let tops = (0..1500).map(|_| (random.u64(1..=6), 2 * random.u64(..1500) + 1));
        let problem = board.with_holes(&tops.flat_map(|(x, y)| [(x, y), (x, y + 1)]).collect::<Vec<_>>());
        let expected = count(Method::Sweep, &problem);
        assert!(expected.bits() > 1000);
        check(&problem, &expected, &mut random, &mut BTreeMap::new());
    }
}

/// Boards that no mask reaches, and that are wide enough for panels and threads.
#[test]
fn a_wide_board_is_the_sum_over_the_dominoes_at_one_cell() {
    let sides = [(130, 1 << 40), (120, 1 << 40), (60, 1 << 40), (61, 60), (60, 99_999)];
    let boundaries = [Boundary::Open, Boundary::Cylinder, Boundary::Torus, Boundary::Cylinder, Boundary::Torus];
    for ((width, height), boundary) in sides.into_iter().zip(boundaries) {
        for modulus in [998_244_353, 3 * 5 * 7 * 11 * 13 * 1_000_000_000_000u64] {
            let board = Board { width, height, boundary };
            let tilings = |holes: &[_]| count(Method::Determinant, &board.with_holes(holes).modulo(modulus));
            let (x, y) = (width / 3, height / 3);
            let neighbours = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            let sum: BigUint = neighbours.into_iter().map(|neighbour| tilings(&[(x, y), neighbour])).sum();
            // Without holes the count comes from the product formula.
            assert_eq!(sum % modulus, tilings(&[]), "{}", board.with_holes(&[]));
        }
    }
}

#[test]
fn a_board_without_two_corners_is_planned_by_determinant_at_any_height() {
    let height = BigUint::from(10u32).pow(18);
    let problem = Problem::of("dominoes".parse().unwrap(), 16u32, height.clone()).hole(1u32, 1u32).hole(1u32, height);
    let found = Solver::new().count(&problem.modulo(1_000_000_007u32)).unwrap();
    assert_eq!((found.value(), found.method()), (&120_681_675u32.into(), Some(Method::Determinant)));
}
