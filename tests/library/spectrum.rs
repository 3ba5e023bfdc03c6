//! The spectrum beside nalgebra's dense solver, and it and the weighted growth beside exact sums.

use nalgebra::{DMatrix, Schur};
use num_traits::ToPrimitive;
use transmat::{Boundary, Error, Fraction, Method, Pieces, Problem, Solver, Weight};

/// Models with their weights and a width. The first four have a symmetric form.
const STRIPS: [(&str, &str, u32); 12] = [
    ("kings", "1", 9),
    ("kings", "97", 8),
    ("wazirs", "3.796", 8),
    ("dominoes", "1", 7),
    ("dominoes", "2,1/3", 6),
    ("knights", "1", 4),
    ("knights", "20", 3),
    ("hard-hexagons", "11", 7),
    ("ferses", "1/4", 5),
    ("trominoes", "1", 4),
    ("dominoes+L3", "1/2,3", 4),
    ("1x1+2x2", "1,5", 8),
];

fn board(model: &str, weights: &str, width: u32, height: u32) -> Problem {
    let weights = weights.split(',').map(|weight| weight.parse::<Weight>().unwrap());
    Problem::of(model.parse().unwrap(), width, height).weights(weights)
}

fn strips() -> impl Iterator<Item = Problem> {
    let both = |(model, weights, width)| {
        [Boundary::Open, Boundary::Cylinder].map(|boundary| board(model, weights, width, 0).boundary(boundary))
    };
    STRIPS.into_iter().flat_map(both)
}

fn ln(fraction: &Fraction) -> f64 {
    let ln = |number: &transmat::BigUint| {
        let dropped = number.bits().saturating_sub(64);
        (number >> dropped).to_f64().unwrap().ln() + dropped as f64 * 2f64.ln()
    };
    ln(fraction.numerator().magnitude()) - ln(fraction.denominator())
}

#[track_caller]
fn assert_close(found: f64, expected: f64, share: f64, problem: &Problem) {
    assert!((found - expected).abs() <= share * expected.abs(), "{problem}: {found} is not {expected}");
}

/// The stored matrix, on the states that lie on a walk from the empty one back to it.
fn dense(problem: &Problem) -> DMatrix<f64> {
    let matrix = Solver::new().matrix(problem).unwrap();
    let mut dense = DMatrix::zeros(matrix.order(), matrix.order());
    for row in 0..matrix.order() {
        matrix.row(row).iter().for_each(|entry| dense[(row, entry.column())] = ln(&entry.value()).exp());
    }
    let reached = |matrix: &DMatrix<f64>| {
        let (mut states, mut searched) = (vec![0], 0);
        while let Some(&from) = states.get(searched) {
            let new: Vec<_> =
                (0..matrix.ncols()).filter(|to| matrix[(from, *to)] > 0.0 && !states.contains(to)).collect();
            states.extend(new);
            searched += 1;
        }
        states
    };
    let (mut states, returning) = (reached(&dense), reached(&dense.transpose()));
    states.retain(|state| returning.contains(state));
    dense.select_rows(&states).select_columns(&states)
}

/// nalgebra neither balances nor leaves a stall near 0, so the matrix is scaled and shifted for it.
fn distinct_moduli(mut matrix: DMatrix<f64>) -> Vec<f64> {
    let order = matrix.nrows();
    for state in (0..order).cycle().take(10 * order) {
        let scale = (matrix.row(state).norm() / matrix.column(state).norm()).sqrt();
        matrix.row_mut(state).unscale_mut(scale);
        matrix.column_mut(state).scale_mut(scale);
    }
    let shift = matrix.amax();
    let schur = Schur::try_new(matrix + DMatrix::from_diagonal_element(order, order, shift), 1e-15, 100_000);
    let values = schur.unwrap().complex_eigenvalues();
    let mut moduli: Vec<_> = values.iter().map(|value| (value.re - shift).hypot(value.im)).collect();
    moduli.sort_by(|a, b| b.total_cmp(a));
    moduli.dedup_by(|next, last| *last - *next < 1e-9 * *last);
    moduli
}

#[test]
fn the_eigenvalues_are_those_of_the_dense_solver_and_of_the_growth() {
    for problem in strips().chain([board("dominoes", "2", 5, 0).pieces(Pieces::Any)]) {
        let (spectrum, expected) = (Solver::new().spectrum(&problem, 3).unwrap(), distinct_moduli(dense(&problem)));
        assert_eq!(spectrum.eigenvalues().len(), expected.len().min(3), "{problem}");
        for (&found, &expected) in spectrum.eigenvalues().iter().zip(&expected) {
            assert_close(found, expected, 1e-11, &problem);
        }
        assert_close(spectrum.correlation_length().unwrap(), 1.0 / (expected[0] / expected[1]).ln(), 1e-8, &problem);
        assert!(spectrum.residual() <= 1e-12);
        let growth = Solver::new().growth(&problem, 16).unwrap();
        assert_close(spectrum.eigenvalues()[0], growth.per_row().parse().unwrap(), 1e-12, &problem);
        assert_close(spectrum.free_energy_per_site(), growth.entropy_per_site().parse().unwrap(), 1e-11, &problem);
    }
}

#[test]
fn a_long_vector_gives_the_growth_on_any_number_of_threads() {
    let problem = board("kings", "1/2", 21, 0);
    let [alone, shared] = [1, 2].map(|threads| Solver::new().threads(threads).spectrum(&problem, 2).unwrap());
    assert_eq!(alone, shared);
    let growth = Solver::new().growth(&problem, 12).unwrap();
    assert_close(alone.eigenvalues()[0], growth.per_row().parse().unwrap(), 1e-11, &problem);
}

/// The second eigenvalue is within 10^−4 of −λ, so the plain power method would take a million rows.
#[test]
#[ignore = "slow"]
fn a_crystal_has_its_growth_too() {
    let problem = board("kings", "1000", 16, 0);
    let (growth, spectrum) =
        (Solver::new().growth(&problem, 12).unwrap(), Solver::new().spectrum(&problem, 2).unwrap());
    assert!(spectrum.correlation_length().unwrap() > 1e4);
    assert_close(spectrum.eigenvalues()[0], growth.per_row().parse().unwrap(), 1e-11, &problem);
}

#[test]
fn the_growth_and_the_density_are_the_limits_of_the_profile_dps_sums() {
    const HEIGHTS: [u32; 2] = [150, 156];
    let solver = Solver::new().method(Method::ProfileDp);
    for (model, weights, width) in
        [("kings", "2/3", 4), ("knights", "1/2", 3), ("dominoes", "1/2,1/5", 3), ("1x1+L3", "1/3,1/4", 3)]
    {
        let rise = |of: &dyn Fn(Problem) -> f64| {
            let [short, tall] = HEIGHTS.map(|height| of(board(model, weights, width, height)));
            (tall - short) / f64::from((HEIGHTS[1] - HEIGHTS[0]) * width)
        };
        let strip = board(model, weights, width, 0);
        let entropy = Solver::new().growth(&strip, 15).unwrap().entropy_per_site().parse().unwrap();
        assert_close(entropy, rise(&|problem| ln(solver.sum(&problem).unwrap().value())), 1e-11, &strip);

        // Every weight is multiplied by 1 ± 10^−4.
        let ln_sum = |problem: Problem, factor: i64| {
            let scaled = |weight: &str| {
                let weight: Fraction = weight.parse().unwrap();
                Weight::ratio(weight.numerator() * factor, weight.denominator() * 10_000u32).unwrap()
            };
            ln(solver.sum(&problem.weights(weights.split(',').map(scaled))).unwrap().value())
        };
        let pieces = |problem: Problem| (ln_sum(problem.clone(), 10_001) - ln_sum(problem, 9_999)) / 2e-4;
        assert_close(Solver::new().spectrum(&strip, 1).unwrap().density(), rise(&pieces), 1e-7, &strip);
    }
}

#[test]
fn the_density_has_its_closed_forms() {
    let line = board("wazirs", "5", 1, 0);
    assert_close(Solver::new().spectrum(&line, 1).unwrap().density(), (1.0 - 21f64.sqrt().recip()) / 2.0, 1e-12, &line);
    let tiling = board("trominoes", "1000", 6, 0);
    assert_close(Solver::new().spectrum(&tiling, 1).unwrap().density(), 1.0 / 3.0, 1e-12, &tiling);
}

/// Upright dominoes fill every second row with one piece for each column, and the cut then has that many set bits.
#[test]
fn a_row_may_hold_more_pieces_than_a_byte_counts() {
    for width in [255, 256, 257, 512, 1000] {
        let strip = board("fixed:1/1", "1.05", width, 0);
        let spectrum = Solver::new().spectrum(&strip, 1).unwrap();
        assert_close(spectrum.density(), 0.5, 1e-11, &strip);
        assert_close(spectrum.free_energy_per_site(), 1.05f64.ln() / 2.0, 1e-11, &strip);
    }
}

#[test]
fn a_twin_of_the_largest_eigenvalue_sets_the_correlation_length() {
    // This piece may stand right below another, so the odd and the even columns give two crystals.
    const STRIPES: &str = "attacks:1,0+1,1+-1,1";
    let length = |problem: &Problem| Solver::new().spectrum(problem, 1).unwrap().correlation_length().unwrap();
    let ring = |model, weights, width| board(model, weights, width, 0).boundary(Boundary::Cylinder);
    // The lengths of the wider strips are from the roots of their exact characteristic polynomials, by PARI/GP.
    for (problem, expected) in [
        // The eigenvalues are 1/2 ± √(1/4 + z).
        (board("kings", "1e20", 1, 0), 1e10),
        (ring("wazirs", "1000", 8), 1.43560e10),
        (ring(STRIPES, "1e5", 4), 5.00010e9),
    ] {
        assert_close(length(&problem), expected, 1e-3, &problem);
    }
    for problem in [
        board("kings", "1e40", 1, 0),
        ring("wazirs", "1000", 12),
        ring("hard-hexagons", "1e6", 12),
        ring("1x1+2x2", "1,1e20", 6),
        ring(STRIPES, "1000", 16),
        // The search from one start vector ends at once here, with one eigenvalue.
        ring(STRIPES, "1e20", 4),
    ] {
        assert_eq!(length(&problem), f64::INFINITY, "{problem}");
    }
}

#[test]
fn zero_is_an_eigenvalue_just_where_the_matrix_has_it() {
    // L-trominoes fill a 2×3 box in 2 ways and a 3×2 box too. Rounding splits the first strip's repeated 0.
    for (problem, expected) in [
        (board("L3", "1", 2, 0), vec![2f64.cbrt(), 0.0]),
        (board("L3", "1", 3, 0), vec![2f64.sqrt()]),
        (board("kings", "3", 2, 0), vec![3.0, 2.0, 0.0]),
        (board("dominoes", "4", 1, 0), vec![2.0]),
    ] {
        let spectrum = Solver::new().spectrum(&problem, usize::MAX).unwrap();
        assert_eq!(spectrum.eigenvalues().len(), expected.len(), "{problem}");
        assert_eq!(spectrum.correlation_length().is_none(), expected.len() == 1);
        for (&found, expected) in spectrum.eigenvalues().iter().zip(expected) {
            assert_close(found, expected, 1e-13, &problem);
        }
    }
    // The second eigenvalue is about 10^−20, which rounding hides.
    let faint = board("kings", "1e-20", 3, 0);
    assert!(matches!(Solver::new().spectrum(&faint, 2), Err(Error::Limit(text)) if text.contains("not converged")));
    assert_eq!(Solver::new().spectrum(&faint, 1).unwrap().correlation_length(), None);
}

#[test]
fn eigenvalues_that_repeat_are_found_once() {
    // The denominator of the generating function for bars of 3 on 4 columns is 1 − 5y + 3y² − y³, with y = x³. The
    // matrix has the cube roots of 1 as well, in Jordan blocks, which leave a dense solver with half its digits.
    let bars = board("I3", "1", 4, 0);
    let spectrum = Solver::new().spectrum(&bars, 2).unwrap();
    let y = spectrum.eigenvalues()[0].powi(-3);
    assert!((1.0 - 5.0 * y + 3.0 * y * y - y * y * y).abs() < 1e-12);
    assert_close(spectrum.eigenvalues()[1], 1.0, 1e-12, &bars);

    // These are dominoes on four separate strips of width 3, each of which has every second row.
    let (apart, together) = (board("tile:101", "1", 6, 0), board("dominoes", "1", 3, 0));
    let (found, factors) = (Solver::new().spectrum(&apart, 6).unwrap(), Solver::new().spectrum(&together, 2).unwrap());
    assert_close(found.eigenvalues()[0], factors.eigenvalues()[0].powi(2), 1e-12, &apart);
    assert_close(found.correlation_length().unwrap(), 2.0 * factors.correlation_length().unwrap(), 1e-10, &apart);
}

#[test]
fn a_rational_growth_has_its_digits_and_a_small_one_its_sign() {
    for (model, weights, width, per_row, entropy) in [
        // λ² = λ + z.
        ("kings", "3/4", 1, "1.5000", "0.40546"),
        ("kings", "0.11", 1, "1.1000", "0.095310"),
        ("kings", "1e-40", 1, "1.0000", "9.9999e-41"),
        // λ² = λ + 2z.
        ("kings", "1e30", 2, "1.4142e15", "17.442"),
        // λ² = a·λ + b² at width 2, and λ² = b at width 1.
        ("dominoes", "3,2", 2, "4.0000", "0.69314"),
        ("dominoes", "0.3,0.2", 2, "0.40000", "-0.45814"),
        ("dominoes", "3/4,1/2", 2, "1.0000", "0"),
        ("dominoes", "7,1e-60", 1, "1.0000e-30", "-69.077"),
        ("1x1+dominoes", "1/2", 1, "1.0000", "0"),
    ] {
        let growth = Solver::new().growth(&board(model, weights, width, 0), 5).unwrap();
        assert_eq!((growth.per_row(), growth.entropy_per_site()), (per_row, entropy), "{model} {weights}");
    }
}

#[test]
fn a_strip_has_no_holes_and_no_modulus() {
    for problem in [Problem::kings(4, 4).hole(1u32, 1u32), Problem::kings(4, 4).modulo(7u32)] {
        assert!(matches!(Solver::new().spectrum(&problem, 2), Err(Error::Invalid(_))));
        assert!(matches!(Solver::new().growth(&problem, 2), Err(Error::Invalid(_))));
    }
}
