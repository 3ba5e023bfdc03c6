//! The library through its public interface.

mod arrangements;
mod brute_force;
mod dimers;
mod easy_queries;
mod graded_recurrences;
mod history;
mod interface;
mod methods;
mod pieces;
mod repeating_holes;
mod samples;
mod spectrum;
mod structure;
mod sums;
mod tall_boards;
mod thresholds;
mod weights;

use transmat::{BigUint, Error, Method, Problem, Solver};

const METHODS: [Method; 7] = [
    Method::Auto,
    Method::Power,
    Method::Sweep,
    Method::Recurrence,
    Method::Determinant,
    Method::Series,
    Method::ProfileDp,
];

/// Moduli at every edge of a word or a lane, small primes, and composites.
fn moduli() -> Vec<BigUint> {
    let edges = [15, 31, 32, 63, 64].into_iter().flat_map(|bits| [(1u128 << bits) - 1, 1 << bits, (1 << bits) + 1]);
    let primes = [
        2,
        3,
        5,
        7,
        11,
        13,
        79,
        998_244_353,
        2_147_483_659,
        (1 << 61) - 1,
        (1 << 63) - 25,
        (1 << 64) - 59,
        (1 << 89) - 1,
    ];
    let words = edges.chain(primes).chain([1, 4, 12, 12357, 1_000_000]).map(BigUint::from);
    words.chain([BigUint::from(10u32).pow(40)]).collect()
}

/// The counts and their number of pieces, unless the method does not apply or would be slow. A caller must assert
/// that it got enough counts, since a refusal proves nothing.
fn quick_count(solver: &Solver, method: Method, problem: &Problem) -> Option<(Vec<BigUint>, Option<BigUint>)> {
    match solver.clone().method(method).max_time(Some(std::time::Duration::from_millis(20))).count(problem) {
        Ok(count) => Some((count.values().to_vec(), count.pieces())),
        Err(Error::Limit(_)) => None,
        Err(Error::Invalid(cause)) if cause.contains("these apply") => None,
        Err(other) => panic!("{problem} by {method}: {other}"),
    }
}
