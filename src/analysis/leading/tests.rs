use super::*;
use crate::problem::{Boundary, Steps, Weight};
use crate::runtime::Context;

const DIGITS: usize = 8;

/// Asks each of the solver's methods for its bounds, and compares the digits that they settle with those of the exact
/// count. It returns the methods that settled them.
fn compare_bounds_with_the_count(solver: &Solver, problem: &Problem) -> Vec<Method> {
    let query = Query::new(problem).unwrap();
    let exact = solver.by_exact_count(&query, DIGITS).unwrap();
    let mut methods = Vec::new();
    for candidate in solver.planner.enclosing_candidates(&query, DIGITS, &Meter::default()).flatten() {
        let bounds = candidate.enclose(DIGITS + GUARD_DIGITS[0], Context::alone()).unwrap();
        if let Some(found) = bounds.and_then(|bounds| settled(&query, &candidate, bounds, DIGITS)) {
            let method = candidate.method;
            let digits = |found: &LeadingOutcome| format!("{:0<DIGITS$}", found.digits.digits());
            assert_eq!(digits(&found), digits(&exact), "{problem} by {method}");
            assert_eq!(found.digits.exponent(), exact.digits.exponent(), "{problem} by {method}");
            assert_eq!(found.pieces, exact.pieces, "{problem} by {method}");
            methods.push(method);
        }
    }
    methods
}

/// The planner would count these boards exactly, so each way is asked for its bounds directly.
#[test]
fn every_way_to_enclose_gives_the_first_digits_of_the_exact_count() {
    let models = ["dominoes", "kings", "dominoes", "wazirs", "L3", "knights", "trominoes", "1x1+2x2", "I3", "ferses"];
    let solver = Solver::new().threads(1);
    let mut random = fastrand::Rng::with_seed(22);
    let mut settled_by = Vec::new();
    for round in 0..300 {
        let model = models[round % models.len()];
        let width = random.u64(1..=if model == "knights" { 2 } else { 4 });
        let height = if random.u8(..4) == 0 { random.u64(1..8) } else { random.u64(200..500) };
        let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
        let boundary =
            if boundary == Boundary::Torus && width > 2 && model != "dominoes" { Boundary::Open } else { boundary };
        let mut problem = Problem::of(model.parse().unwrap(), width, height).boundary(boundary);
        for _ in 0..random.choice([0, 0, 0, 1, 2, 3]).unwrap() {
            problem = problem.hole(random.u64(1..=width), random.u64(1..=height));
        }
        if random.u8(..5) == 0 {
            problem = problem.holes(random.u64(1..=width), Steps::to_the_edge(1u32, random.u8(2..6)));
        }
        if random.u8(..3) == 0 {
            let terms = problem.model.rule.terms();
            problem = problem.weights((0..terms).map(|_| Weight::ratio(random.u8(1..5), random.u8(1..3)).unwrap()));
        }
        if random.u8(..6) == 0 && width < 4 && matches!(model, "kings" | "wazirs" | "dominoes") {
            problem = problem.pieces(Pieces::BelowMax(random.u8(..3).into()));
        }
        settled_by.extend(compare_bounds_with_the_count(&solver, &problem));
    }
    // The determinant takes only full domino tilings without holes, and few of the random boards are such.
    let determinant = solver.method(Method::Determinant);
    for (width, height) in [(2, 250), (3, 202), (5, 300)] {
        for boundary in [Boundary::Open, Boundary::Cylinder, Boundary::Torus] {
            let problem = Problem::dominoes(width, height).boundary(boundary);
            settled_by.extend(compare_bounds_with_the_count(&determinant, &problem));
        }
    }
    for (method, floor) in [(Method::Determinant, 15), (Method::Sweep, 150), (Method::Power, 170)] {
        let boards = settled_by.iter().filter(|&&settled| settled == method).count();
        assert!(boards > floor, "{method} settled {boards} boards");
    }
}

#[test]
fn the_product_over_the_modes_serves_every_boundary_and_parity() {
    let solver = Solver::new().method(Method::Determinant);
    for (width, height) in (1..=7).flat_map(|width| [7, 8, 30, 31].map(|height| (width, height))) {
        for boundary in [Boundary::Open, Boundary::Cylinder, Boundary::Torus] {
            for (problem, weights) in
                [(Problem::dominoes(width, height), [1, 1]), (Problem::dominoes(height, width), [2, 3])]
            {
                let query = Query::new(&problem.boundary(boundary).weights(weights)).unwrap();
                let exact = solver.by_exact_count(&query, 200).unwrap().digits;
                let meter = Meter::default();
                let candidate = solver.planner.enclosing_candidates(&query, 200, &meter).next();
                let found =
                    candidate.map(|candidate| candidate.ok().unwrap().enclose(210, Context::alone()).unwrap().unwrap());
                let found = LeadingDigits::within(&found.map(|bounds| bounds.count).unwrap_or_default(), 200, true);
                assert_eq!(found, Some(exact), "{}", query.problem);
            }
        }
    }
}

#[test]
fn exact_numbers_are_cut_off_and_short_integers_stay_whole() {
    for (number, digits, text) in [
        ("0", 3, "0"),
        ("999", 3, "999"),
        ("1000", 3, "1.00e3"),
        ("9999", 1, "9e3"),
        ("25/4", 5, "6.2500e0"),
        ("2/3000", 2, "6.6e-4"),
        ("1/1000", 2, "1.0e-3"),
        (&"9".repeat(500), 4, "9.999e499"),
    ] {
        assert_eq!(LeadingDigits::of(&number.parse().unwrap(), digits).to_string(), text);
    }
}
