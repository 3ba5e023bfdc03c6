//! Each sampler against the full list, by Pearson's test.

use std::collections::BTreeMap;

use transmat::{Arrangement, Boundary, Pieces, Problem, Solver};

use crate::arrangements::{Masks, by_brute_force, masks};
use crate::brute_force::{Board, Piece};

/// For each arrangement.
const SAMPLES: usize = 60;

struct Case {
    piece: Piece,
    board: Board,
    pieces: Pieces,
    /// For each term.
    weights: Vec<i64>,
}

fn case(
    piece: Piece,
    [width, height]: [u64; 2],
    boundary: Boundary,
    holes: &[(u64, u64)],
    pieces: Pieces,
    weights: &[i64],
) -> Case {
    Case { piece, board: Board { width, height, boundary, holes: holes.to_vec() }, pieces, weights: weights.to_vec() }
}

impl Case {
    fn problem(&self) -> Problem {
        self.board.problem(&self.piece).pieces(self.pieces.clone()).weights(self.weights.clone())
    }

    /// The same in the corner of a board of holes, which is too wide for tables of cuts.
    fn among_holes(&self) -> Problem {
        const SIDE: u64 = 21;
        let is_hole =
            |&(x, y): &(u64, u64)| x > self.board.width || y > self.board.height || self.board.holes.contains(&(x, y));
        let holes = (1..=SIDE).flat_map(|x| (1..=SIDE).map(move |y| (x, y))).filter(is_hole).collect();
        Board { width: SIDE, height: SIDE, boundary: Boundary::Open, holes }
            .problem(&self.piece)
            .weights(self.weights.clone())
    }

    /// The samples pass the test, and fail it once every fourth is the lesser of two.
    fn assert_fair(&self, problem: &Problem) {
        let mut weights = BTreeMap::<Masks, f64>::new();
        for (masks, terms) in by_brute_force(&self.board, &self.piece, &self.pieces) {
            *weights.entry(masks).or_default() += terms.iter().map(|&term| self.weights[term] as f64).product::<f64>();
        }
        let count = (SAMPLES * weights.len()).max(4000);
        let samples = Solver::new().sample(problem, count, 2024).unwrap();
        let fair: Vec<_> = samples.iter().map(|sample| masks(sample, self.board.width)).collect();
        let biased: Vec<_> = fair
            .chunks_exact(5)
            .flat_map(|five| [&five[0], &five[1], &five[2], (&five[3]).min(&five[4])])
            .cloned()
            .collect();
        let (fair, biased) = (excess(&fair, &weights), excess(&biased, &weights));
        assert!(weights.len() > 5 && fair.abs() < 3.5 && biased > 3.5, "{problem}: {fair}, and {biased} with a bias");
    }
}

/// By how many of its standard deviations χ² passes its mean.
fn excess(samples: &[Masks], weights: &BTreeMap<Masks, f64>) -> f64 {
    let mut seen: BTreeMap<_, f64> = weights.keys().map(|masks| (masks, 0.0)).collect();
    samples.iter().for_each(|sample| *seen.get_mut(sample).expect("a sample is an arrangement") += 1.0);
    let scale = samples.len() as f64 / weights.values().sum::<f64>();
    let term = |(seen, weight): (&f64, &f64)| (seen - scale * weight).powi(2) / (scale * weight);
    let freedom = weights.len() as f64 - 1.0;
    (seen.values().zip(weights.values()).map(term).sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn samples_from_tables_are_fair() {
    use Boundary::{Cylinder, Open, Torus};
    let (kings, dominoes) = (Piece::kings, Piece::dominoes);
    for case in [
        case(kings(), [3, 3], Open, &[], Pieces::Any, &[1]),
        case(kings(), [4, 3], Cylinder, &[(2, 2)], Pieces::Any, &[2]),
        case(kings(), [4, 4], Torus, &[], Pieces::Exactly(2u32.into()), &[1]),
        case(kings(), [4, 4], Open, &[(1, 1)], Pieces::Max, &[1]),
        case(Piece::Attacker([(1, 2), (-2, 1)].into()), [3, 3], Open, &[], Pieces::BelowMax(1u32.into()), &[1]),
        case(dominoes(), [4, 4], Open, &[], Pieces::Full, &[1, 1]),
        case(dominoes(), [12, 2], Open, &[(1, 1), (6, 1)], Pieces::Full, &[3, 2]),
        case(dominoes(), [3, 4], Torus, &[], Pieces::Full, &[2, 3]),
        case(dominoes(), [3, 2], Cylinder, &[], Pieces::Any, &[1, 2]),
    ] {
        case.assert_fair(&case.problem());
    }
}

#[test]
fn samples_of_domino_regions_are_fair() {
    /// The first prime of the exact odds. As a weight it divides most of them, and must be replaced.
    const PRIME: i64 = (1 << 31) - 1;
    let region = |sides, holes: &[_], weights: &[_]| {
        case(Piece::dominoes(), sides, Boundary::Open, holes, Pieces::Full, weights)
    };
    for case in [
        region([4, 4], &[], &[1, 1]),
        region([5, 4], &[(1, 1), (5, 4)], &[2, 3]),
        region([5, 5], &[(3, 3)], &[1, 1]),
        region([5, 5], &[(2, 2), (4, 3), (5, 5)], &[4, 3]),
        region([6, 4], &[(2, 2), (5, 2)], &[1, 1]),
        region([5, 5], &[(3, 3)], &[PRIME, PRIME + 1]),
        region([5, 5], &[(3, 3)], &[PRIME + 1, PRIME]),
    ] {
        case.assert_fair(&case.among_holes());
    }
}

#[test]
fn samples_of_a_few_pieces_on_a_wide_board_are_fair() {
    let (knights, exactly) = (Piece::Attacker([(1, 2), (-2, 1)].into()), |k: u32| Pieces::Exactly(k.into()));
    for case in [
        case(Piece::kings(), [4, 3], Boundary::Open, &[(2, 2)], exactly(2), &[3]),
        case(knights, [4, 3], Boundary::Open, &[], exactly(3), &[1]),
        case(Piece::dominoes(), [4, 3], Boundary::Open, &[], exactly(2), &[1, 1]),
    ] {
        case.assert_fair(&case.among_holes().pieces(case.pieces.clone()));
    }
    let sample = Solver::new().sample(&Problem::kings(1000, 1000).exactly(200), 1, 1).unwrap().remove(0);
    assert_eq!(sample.pieces().len(), 200);
}

#[test]
fn a_seed_gives_the_same_samples_whatever_the_threads_the_memory_and_the_count() {
    let kings = Problem::kings(14, 400);
    for problem in [kings, Problem::kings(5, 5).boundary(Boundary::Torus), Problem::dominoes(23, 23).hole(12u32, 12u32)]
    {
        let samples = Solver::new().sample(&problem, 4, 9).unwrap();
        // The tall board's tables do not all fit, so most are computed twice.
        let frugal = Solver::new().threads(1).max_memory(40_000_000);
        assert_eq!(frugal.sample(&problem, 3, 9).unwrap(), samples[..3], "{problem}");
        assert_ne!(frugal.sample(&problem, 3, 10).unwrap(), samples[..3], "{problem}");
    }
}

/// What a seed draws is the same on every machine, so it can be written down.
#[test]
fn seeds_keep_their_samples() {
    let fingerprint = |sample: &Arrangement| {
        let cells = sample.pieces().into_iter().flatten();
        cells.fold(0u64, |hash, (column, row)| (hash * 1009 + column * 31 + row) % 1_000_000_007)
    };
    let problems = [
        Problem::kings(13, 13),
        Problem::dominoes(14, 14).weights([2, 3]),
        Problem::dominoes(21, 21).hole(11u32, 11u32),
    ];
    let found = problems.map(|problem| fingerprint(&Solver::new().sample(&problem, 2, 1).unwrap()[1]));
    assert_eq!(found, [689_084_481, 356_836_604, 191_629_555]);
}
