//! Lists and probabilities beside brute force on small boards, and beside counts on large ones.

use std::collections::BTreeMap;

use proptest::prelude::*;
use transmat::{Arrangement, BigInt, BigUint, Boundary, Error, Fraction, Pieces, Problem, Solver, Weight};

use crate::brute_force::{Board, Piece};
use crate::pieces::{attackers, boards, for_all, tile_sets};

/// The cells of each piece as bits, in increasing order.
pub type Masks = Vec<u64>;

/// Every arrangement of these many pieces, with the terms of its pieces.
pub fn by_brute_force(board: &Board, piece: &Piece, pieces: &Pieces) -> Vec<(Masks, Vec<usize>)> {
    let most = board.counts(piece).by_pieces.len() - 1;
    let mut all = Vec::new();
    board.arrangements(piece, &mut |places, is_full| {
        let is_wanted = match pieces {
            Pieces::Full => is_full,
            Pieces::Exactly(k) => *k == places.len().into(),
            Pieces::Max => places.len() == most,
            Pieces::BelowMax(fewer) => fewer + places.len() == most.into(),
            _ => true,
        };
        if is_wanted {
            let mut masks: Masks = places.iter().map(|place| place.stands).collect();
            masks.sort_unstable();
            all.push((masks, places.iter().map(|place| place.term).collect()));
        }
    });
    all.sort_unstable();
    all
}

fn mask(cells: &[(u64, u64)], width: u64) -> u64 {
    cells.iter().map(|(column, row)| 1 << ((row - 1) * width + column - 1)).sum()
}

pub fn masks(arrangement: &Arrangement, width: u64) -> Masks {
    let mut masks: Masks = arrangement.pieces().iter().map(|cells| mask(cells, width)).collect();
    masks.sort_unstable();
    masks
}

/// A piece, a board, and how many pieces.
fn cases() -> impl Strategy<Value = (Piece, Board, Pieces)> {
    let piece = prop_oneof![attackers(3), tile_sets(3), Just(Piece::kings()), Just(Piece::dominoes())];
    let pieces = prop_oneof![
        3 => Just(Pieces::Full),
        1 => Just(Pieces::Any),
        1 => Just(Pieces::Max),
        1 => (1..3u32).prop_map(|fewer| Pieces::BelowMax(fewer.into())),
        2 => (0..7u32).prop_map(|k| Pieces::Exactly(k.into())),
    ];
    // Boards past 10 columns are turned.
    (piece, prop_oneof![3 => boards(5, 5, 12), 1 => boards(12, 2, 14)], pieces).prop_map(|(piece, board, pieces)| {
        let attackers_cannot_fill = pieces == Pieces::Full && matches!(piece, Piece::Attacker(_));
        (piece, board, if attackers_cannot_fill { Pieces::Any } else { pieces })
    })
}

/// The result, unless a wrapped board has too many cuts for a quick test.
fn if_quick<T>(work: impl Fn(&Solver) -> Result<T, Error>) -> Option<Result<T, Error>> {
    let solver = Solver::new().max_time(Some(std::time::Duration::from_millis(50)));
    Some(work(&solver)).filter(|result| !matches!(result, Err(Error::Limit(_))))
}

#[test]
fn a_list_is_the_set_of_brute_force() {
    let long_lists = std::cell::Cell::new(0);
    for_all(400, cases(), |(piece, board, pieces)| {
        let problem = board.problem(&piece).pieces(pieces.clone());
        let Some(list) = if_quick(|solver| solver.arrangements(&problem)) else { return };
        let mut listed: Vec<_> = list.unwrap().map(|arrangement| masks(&arrangement.unwrap(), board.width)).collect();
        listed.sort_unstable();
        let expected: Vec<_> = by_brute_force(&board, &piece, &pieces).into_iter().map(|(masks, _)| masks).collect();
        assert_eq!(listed, expected, "{problem}");
        long_lists.set(long_lists.get() + usize::from(listed.len() > 5));
    });
    assert!(long_lists.get() > 100, "{long_lists:?}");
}

#[test]
fn probabilities_are_the_shares_of_brute_force_and_samples_are_among_its_set() {
    const DENOMINATOR: u64 = 6;
    /// No board has more cells.
    const MOST_PIECES: u32 = 14;
    let numerator = prop_oneof![3 => 1..13u64, 1 => any::<u64>().prop_map(|word| word | 1)];
    let numerators = prop_oneof![Just(vec![DENOMINATOR; 4]), prop::collection::vec(numerator, 4)];
    let with_arrangements = std::cell::Cell::new(0);
    for_all(400, (cases(), numerators), |((piece, board, pieces), numerators)| {
        let terms = if let Piece::Tiles(tiles) = &piece { tiles.len() } else { 1 };
        let weights = numerators[..terms].iter().map(|&numerator| Weight::ratio(numerator, DENOMINATOR).unwrap());
        let problem = board.problem(&piece).pieces(pieces.clone()).weights(weights);
        let Some(found) = if_quick(|solver| solver.probabilities(&problem)) else { return };
        let all = by_brute_force(&board, &piece, &pieces);
        if all.is_empty() {
            assert!(matches!(found, Err(Error::Invalid(text)) if text.ends_with("has no arrangement")), "{problem}");
            return assert!(matches!(Solver::new().sample(&problem, 1, 0), Err(Error::Invalid(_))), "{problem}");
        }
        // All sums are multiplied by the same power of the denominator.
        let power = |exponent: u32| BigUint::from(DENOMINATOR).pow(exponent);
        let cleared = |sum: &Fraction| sum.numerator() * BigInt::from(power(MOST_PIECES) / sum.denominator());
        let (mut total, mut expected) = (BigInt::ZERO, BTreeMap::<u64, (usize, BigInt)>::new());
        let holes = board.holes.iter().fold(0, |all, &hole| all | mask(&[hole], board.width));
        for place in board.places(&piece).iter().filter(|place| place.stands & holes == 0) {
            expected.entry(place.stands).or_default().0 += 1;
        }
        for (masks, terms) in &all {
            let spare = BigInt::from(power(MOST_PIECES - terms.len() as u32));
            let weight = terms.iter().fold(spare, |product, &term| product * numerators[term]);
            masks.iter().for_each(|mask| expected.get_mut(mask).unwrap().1 += &weight);
            total += weight;
        }

        let (found, mut by_cells) = (found.unwrap(), BTreeMap::<u64, (usize, BigInt)>::new());
        for placement in found.placements() {
            let (lines, sum) = by_cells.entry(mask(placement.cells(), board.width)).or_default();
            *lines += 1;
            *sum += cleared(placement.count());
            let thousandths = cleared(placement.count()) * 1000 / &total;
            assert!((placement.share() * 1000.0 - f64::from(u32::try_from(thousandths).unwrap()) - 0.5).abs() < 0.51);
        }
        assert_eq!((cleared(found.total()), by_cells), (total, expected), "{problem}");
        for sample in Solver::new().sample(&problem, 5, 1).unwrap() {
            assert!(all.iter().any(|(listed, _)| *listed == masks(&sample, board.width)), "{problem}\n{sample}");
        }
        with_arrangements.set(with_arrangements.get() + 1);
    });
    assert!(with_arrangements.get() > 150, "{with_arrangements:?}");
}

/// Boards with numbers of several words, and with enough cuts for the compiled sweep.
fn large_problems() -> Vec<Problem> {
    let of = |model: &str, width: u32, height: u32| Problem::of(model.parse().unwrap(), width, height);
    vec![
        of("kings", 13, 17).hole(4u32, 9u32),
        of("kings", 14, 12).weights([3]),
        of("kings", 9, 20).weights([Weight::ratio(2, 7).unwrap()]),
        of("kings", 10, 18).exactly(19),
        of("kings", 8, 30).pieces(Pieces::BelowMax(3u32.into())),
        of("wazirs", 12, 14).boundary(Boundary::Cylinder),
        of("wazirs", 12, 12).boundary(Boundary::Torus),
        of("knights", 6, 25).hole(1u32, 25u32),
        of("trominoes", 6, 30),
        of("dominoes", 10, 24).boundary(Boundary::Cylinder).hole(1u32, 1u32).hole(3u32, 8u32),
        of("dominoes", 9, 12).pieces(Pieces::Any),
        of("dominoes", 23, 26).hole(5u32, 5u32).hole(11u32, 20u32),
    ]
}

#[test]
fn on_large_boards_a_probability_is_what_holes_take_away_or_leave() {
    let solver = Solver::new();
    for problem in large_problems() {
        let found = solver.probabilities(&problem).unwrap();
        let sum = |problem: &Problem| solver.sum(problem).unwrap().value().clone();
        assert_eq!(*found.total(), sum(&problem), "{problem}");
        let step = found.placements().len() / 3 - 1;
        for placement in found.placements().iter().step_by(step) {
            let holed =
                placement.cells().iter().fold(problem.clone(), |problem, &(column, row)| problem.hole(column, row));
            if placement.cells().len() > 1 {
                assert_eq!(*placement.count(), sum(&holed), "{holed}");
                continue;
            }
            // One hole leaves room for the most kings, since the sides are even.
            let [with, without, all] = [placement.count(), &sum(&holed), found.total()]
                .map(|part| part.numerator() * BigInt::from(BigUint::from(7u32).pow(99) / part.denominator()));
            assert_eq!(with + without, all, "{holed}");
        }
    }
}

#[test]
fn on_large_boards_samples_have_each_piece_as_often_as_its_probability_says() {
    const SAMPLES: usize = 300;
    let solver = Solver::new();
    for problem in large_problems() {
        let mut seen = BTreeMap::<_, f64>::new();
        let samples = solver.sample(&problem, SAMPLES, 5).unwrap();
        samples.iter().flat_map(Arrangement::pieces).for_each(|cells| *seen.entry(cells).or_default() += 1.0);
        for placement in solver.probabilities(&problem).unwrap().placements() {
            let expected = SAMPLES as f64 * placement.share();
            let deviation = (expected * (1.0 - placement.share())).sqrt();
            let miss = (seen.remove(placement.cells()).unwrap_or(0.0) - expected).abs();
            assert!(miss <= 5.0 * deviation + 2.0 * deviation.min(1.0).ceil(), "{problem}: {placement:?}");
        }
        assert!(seen.is_empty(), "{problem}");
    }
}

#[test]
fn tables_that_do_not_fit_are_computed_again() {
    let (problem, frugal) = (Problem::kings(14, 401), Solver::new().max_memory(40_000_000));
    let [roomy, frugal] = [Solver::new(), frugal].map(|solver| solver.probabilities(&problem).unwrap());
    assert!(roomy.placements().iter().zip(frugal.placements()).all(|(roomy, frugal)| roomy.count() == frugal.count()));
}

#[test]
fn a_board_too_wide_to_count_is_listed_from_its_diagrams() {
    for problem in [Problem::kings(200, 200), Problem::dominoes(40, 40)] {
        let first: Vec<_> = Solver::new().arrangements(&problem).unwrap().take(3).map(Result::unwrap).collect();
        assert!(first.len() == 3 && first[0] != first[1] && first[1] != first[2], "{problem}");
    }
}
