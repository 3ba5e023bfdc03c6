//! Weighted sums, beside brute force and the profile DP.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use num_integer::Integer;
use num_traits::{One, Pow, Zero};
use proptest::prelude::*;
use transmat::{
    BigInt, BigUint, Boundary, Description, Error, Fraction, Method, Pieces, Problem, Solver, Verdict, Weight,
};

use crate::brute_force::{Board, Piece};
use crate::pieces::{attackers, boards, for_all, named, tile_sets};
use crate::{METHODS, moduli};

/// A numerator and a denominator, with no thought of lowest terms.
#[derive(Clone, Debug)]
struct Ratio(BigInt, BigInt);

impl Ratio {
    fn whole(number: impl Into<BigInt>) -> Self {
        Self(number.into(), BigInt::one())
    }

    fn of(fraction: &Fraction) -> Self {
        Self(fraction.numerator().clone(), fraction.denominator().clone().into())
    }

    fn plus(&self, other: &Self) -> Self {
        let common = self.1.lcm(&other.1);
        Self(&self.0 * (&common / &self.1) + &other.0 * (&common / &other.1), common)
    }

    fn times(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0, &self.1 * &other.1)
    }

    fn text(&self, modulus: Option<&BigUint>) -> String {
        let Some(modulus) = modulus.cloned().map(BigInt::from) else {
            return Weight::ratio(self.0.clone(), self.1.clone()).unwrap().to_string();
        };
        (&self.0 * self.1.extended_gcd(&modulus).x).mod_floor(&modulus).to_string()
    }
}

/// `None` is x.
fn random_weight(random: &mut fastrand::Rng, may_be_variable: bool) -> Option<Ratio> {
    Some(match random.u32(..9) {
        0 if may_be_variable => return None,
        1 => Ratio::whole(random.i32(-1..=1)),
        2 | 3 => Ratio::whole(random.i32(-9..9)),
        4 | 5 => Ratio(random.i32(-7..7).into(), random.i32(2..8).into()),
        6 => Ratio::whole(BigInt::from(random.i128(..)) << random.u32(..40)),
        _ => Ratio::whole(random.i32(2..6)),
    })
}

fn random_weights(random: &mut fastrand::Rng, terms: usize, may_be_variable: bool) -> Vec<Option<Ratio>> {
    let count = if random.u32(..3) == 0 { 1 } else { terms };
    (0..count).map(|_| random_weight(random, may_be_variable)).collect()
}

fn weighted(problem: &Problem, weights: &[Option<Ratio>]) -> Problem {
    let weight =
        |ratio: &Option<Ratio>| ratio.as_ref().map_or(Weight::variable(), |ratio| ratio.text(None).parse().unwrap());
    problem.clone().weights(weights.iter().map(weight))
}

/// One that inverts every denominator, or none.
fn random_modulus(random: &mut fastrand::Rng, weights: &[Option<Ratio>]) -> Option<BigUint> {
    let inverts = |modulus: &BigUint| weights.iter().flatten().all(|ratio| ratio.1.magnitude().gcd(modulus).is_one());
    random.choice(moduli()).filter(|modulus| random.bool() && inverts(modulus))
}

fn random_pieces(random: &mut fastrand::Rng, has_tiles: bool, weights: &[Option<Ratio>]) -> Pieces {
    match random.u32(..8) {
        0 | 1 if has_tiles => Pieces::Full,
        2 if weights.iter().all(Option::is_some) => Pieces::Each,
        3 => Pieces::Max,
        4 => Pieces::BelowMax(random.u32(1..3).into()),
        5 => Pieces::Exactly(random.u32(..6).into()),
        _ => Pieces::Any,
    }
}

/// The values, unless the method does not apply or would be slow.
fn quick_sum(method: Method, problem: &Problem, patience: u64) -> Option<String> {
    match Solver::new().method(method).max_time(Some(Duration::from_millis(patience))).sum(problem) {
        Ok(sum) => Some(sum.to_string()),
        Err(Error::Limit(_)) => None,
        Err(Error::Invalid(cause)) if cause.contains("these apply") => None,
        Err(other) => panic!("{problem} by {method}: {other}"),
    }
}

fn compare_methods(problem: &Problem, expected: &str, tested: &RefCell<HashMap<Method, usize>>) {
    for method in METHODS {
        if let Some(found) = quick_sum(method, problem, 30) {
            assert_eq!(found, expected, "{problem} by {method}");
            *tested.borrow_mut().entry(method).or_default() += 1;
        }
    }
}

/// How many arrangements have so many pieces of each term, and whether those fill the board.
type Census = BTreeMap<(Vec<u32>, bool), u64>;

fn census(board: &Board, piece: &Piece, terms: usize) -> Census {
    let mut census = Census::new();
    board.arrangements(piece, &mut |places, is_full| {
        let by_term = (0..terms).map(|term| places.iter().filter(|place| place.term == term).count() as u32);
        *census.entry((by_term.collect(), is_full)).or_default() += 1;
    });
    census
}

fn by_brute_force(census: &Census, pieces: &Pieces, weights: &[Option<Ratio>]) -> Vec<Ratio> {
    let most = census.keys().map(|(by_term, _)| by_term.iter().sum::<u32>()).max().unwrap();
    let mut sums = vec![Ratio::whole(0)];
    for ((by_term, is_full), &count) in census {
        let k = by_term.iter().sum::<u32>();
        let is_counted = match pieces {
            Pieces::Full => *is_full,
            Pieces::Exactly(wanted) => *wanted == k.into(),
            Pieces::Max => k == most,
            Pieces::BelowMax(fewer) => *fewer == (most - k).into(),
            _ => true,
        };
        let (mut line, mut product) = (if *pieces == Pieces::Each { k } else { 0 }, Ratio::whole(count));
        for (&times, weight) in by_term.iter().zip(weights.iter().cycle()) {
            match weight {
                Some(Ratio(above, below)) => {
                    product = product.times(&Ratio(Pow::pow(above, times), Pow::pow(below, times)))
                }
                None => line += times,
            }
        }
        if is_counted {
            sums.resize(sums.len().max(line as usize + 1), Ratio::whole(0));
            sums[line as usize] = sums[line as usize].plus(&product);
        }
    }
    sums
}

#[test]
fn every_method_agrees_with_brute_force() {
    let tested = RefCell::default();
    let pieces = prop_oneof![attackers(2), tile_sets(3), Just(Piece::kings()), Just(Piece::dominoes())];
    for_all(300, (pieces, boards(6, 6, 16), any::<u64>()), |(piece, board, seed)| {
        let (random, mut plain) = (&mut fastrand::Rng::with_seed(seed), board.problem(&piece));
        let terms = if let Piece::Tiles(tiles) = &piece { tiles.len() } else { 1 };
        let census = census(&board, &piece, terms);
        for _ in 0..3 {
            let weights = random_weights(random, terms, true);
            let pieces = random_pieces(random, matches!(piece, Piece::Tiles(_)), &weights);
            let modulus = random_modulus(random, &weights);
            let expected = by_brute_force(&census, &pieces, &weights);
            let expected: Vec<_> = expected.iter().map(|sum| sum.text(modulus.as_ref())).collect();
            plain = plain.pieces(pieces);
            let problem = modulus.into_iter().fold(weighted(&plain, &weights), Problem::modulo);
            compare_methods(&problem, &expected.join(" "), &tested);
        }
    });
    assert!(METHODS.iter().all(|method| tested.borrow()[method] >= 10), "{tested:?}");
}

fn models() -> impl Strategy<Value = Description> {
    prop_oneof![named(), Just("kings".parse().unwrap()), Just("dominoes".parse().unwrap())]
}

/// Whether it is a set of tiles, and how many weights it takes.
fn kind(model: &Description) -> (bool, usize) {
    let name = model.to_string();
    let is_attacker = ["kings", "wazirs", "ferses", "knights", "hard-hexagons"].contains(&name.as_str());
    (!is_attacker, if name == "dominoes" { 2 } else { name.split('+').count() })
}

#[test]
fn every_method_agrees_with_the_profile_dp_on_larger_boards() {
    let tested = RefCell::default();
    for_all(200, (models(), boards(12, 30, 90), any::<u64>()), |(model, board, seed)| {
        let (random, (has_tiles, terms)) = (&mut fastrand::Rng::with_seed(seed), kind(&model));
        let weights = random_weights(random, terms, true);
        let plain = Problem::of(model, board.width, board.height).boundary(board.boundary);
        let plain = board.holes.iter().fold(plain, |problem, &(x, y)| problem.hole(x, y));
        let plain = plain.pieces(random_pieces(random, has_tiles, &weights));
        let problem = random_modulus(random, &weights).into_iter().fold(weighted(&plain, &weights), Problem::modulo);
        if let Some(expected) = quick_sum(Method::ProfileDp, &problem, 200) {
            compare_methods(&problem, &expected, &tested);
        }
    });
    assert!(tested.borrow()[&Method::Sweep] >= 50, "{tested:?}");
}

#[test]
fn weighted_dominoes_keep_their_determinants() {
    let tested = RefCell::default();
    for_all(250, (boards(9, 14, 80), any::<u64>()), |(board, seed)| {
        let random = &mut fastrand::Rng::with_seed(seed);
        let weights = random_weights(random, 2, true);
        let problem = weighted(&board.problem(&Piece::dominoes()), &weights);
        let problem = random_modulus(random, &weights).into_iter().fold(problem, Problem::modulo);
        if let Some(expected) = quick_sum(Method::ProfileDp, &problem, 200) {
            compare_methods(&problem, &expected, &tested);
        }
    });
    assert!(tested.borrow()[&Method::Determinant] >= 150, "{tested:?}");
}

#[test]
fn recurrences_predict_the_sums() {
    let solver = Solver::new().max_time(Some(Duration::from_millis(300)));
    let found = RefCell::new(0);
    for_all(120, (models(), boards(3, 3, 9), 1..3u64, any::<u64>()), |(model, board, step, seed)| {
        let (random, (has_tiles, terms)) = (&mut fastrand::Rng::with_seed(seed), kind(&model));
        let weights = random_weights(random, terms, false);
        let usual = if has_tiles { Pieces::Full } else { Pieces::Any };
        let pieces = random.choice([usual, Pieces::Any, Pieces::Exactly(2u32.into())]).unwrap();
        let problem = |height: u64| {
            let plain = Problem::of(model.clone(), board.width, height).boundary(board.boundary).pieces(pieces.clone());
            let holes = board.holes.iter().filter(|&&(_, y)| y <= height);
            weighted(&holes.fold(plain, |problem, &(x, y)| problem.hole(x, y)), &weights)
        };
        let recurrence = match solver.recurrence(&problem(board.height), step) {
            Err(Error::Limit(_)) => return,
            other => other.unwrap(),
        };
        let (coefficients, mut terms) = (recurrence.coefficients(), recurrence.initial());
        let length = terms.len().min(12) + 4;
        while terms.len() < length {
            let products = coefficients.iter().zip(terms.iter().rev()).map(|(c, a)| Ratio::of(c).times(&Ratio::of(a)));
            terms.push(products.fold(Ratio::whole(0), |sum, product| sum.plus(&product)).text(None).parse().unwrap());
        }
        for (index, term) in terms.iter().take(length).enumerate() {
            let problem = problem(index as u64 * step);
            assert_eq!(Solver::new().method(Method::ProfileDp).sum(&problem).unwrap().value(), term, "{problem}");
        }
        if let Ok(verdict) = solver.check_recurrence(&problem(board.height), step, coefficients) {
            assert!(matches!(verdict, Verdict::Holds { .. }));
            *found.borrow_mut() += 1;
        }
    });
    assert!(found.into_inner() > 50);
}

#[test]
fn powers_of_the_matrix_give_the_sums() {
    const HEIGHT: u64 = 4;
    for_all(80, (models(), 1..5u64, any::<bool>(), any::<u64>()), |(model, width, is_wrapped, seed)| {
        let (random, (has_tiles, terms)) = (&mut fastrand::Rng::with_seed(seed), kind(&model));
        let boundary = if is_wrapped { Boundary::Cylinder } else { Boundary::Open };
        let problem =
            weighted(&Problem::of(model, width, HEIGHT).boundary(boundary), &random_weights(random, terms, false));
        let matrix = Solver::new().matrix(&problem).unwrap();
        let mut vector = vec![Ratio::whole(1)];
        for _ in 0..HEIGHT {
            let mut next = vec![Ratio::whole(0); matrix.order()];
            for (row, ways) in vector.iter().enumerate().filter(|(_, ways)| !ways.0.is_zero()) {
                for entry in matrix.row(row) {
                    next[entry.column()] = next[entry.column()].plus(&ways.times(&Ratio::of(&entry.value())));
                }
            }
            vector = next;
        }
        let ends = vector.iter().take(if has_tiles { 1 } else { usize::MAX });
        let total = ends.fold(Ratio::whole(0), |sum, ways| sum.plus(ways));
        assert_eq!(Some(total.text(None)), quick_sum(Method::ProfileDp, &problem, 1000), "{problem}");
    });
}

#[test]
fn a_count_is_never_a_fraction_or_negative() {
    let problem = Problem::kings(2, 2).weights([-1]);
    assert!(matches!(Solver::new().count(&problem), Err(Error::Invalid(_))));
    assert!(matches!(Solver::new().verify(&problem), Err(Error::Invalid(_))));
    assert_eq!(Solver::new().verify(&problem.modulo(7u32)).unwrap().count().to_string(), "4");
}
