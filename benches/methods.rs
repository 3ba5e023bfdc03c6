//! Each method on a board that suits it, inside one process: `cargo bench --bench methods`.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use transmat::{Boundary, Method, Pieces, Problem, Solver};

const PRIME: u32 = 998_244_353;
const TALL: u64 = 10u64.pow(18);

fn described(words: &str, width: u64, height: u64) -> Problem {
    Problem::of(words.parse().expect("the words are a description"), width, height)
}

fn methods(criterion: &mut Criterion) {
    let cases = [
        (Method::Sweep, Problem::kings(26, 26)),
        (Method::Sweep, Problem::kings(26, 26).modulo(PRIME)),
        (Method::Sweep, Problem::kings(26, 26).hole(3u32, 4u32)),
        (Method::Sweep, Problem::kings(24, 24).pieces(Pieces::Max)),
        (Method::Sweep, Problem::kings(18, 18).pieces(Pieces::Each)),
        (Method::Sweep, Problem::kings(16, 16).boundary(Boundary::Torus)),
        (Method::Sweep, Problem::dominoes(20, 20)),
        (Method::Sweep, described("hard-hexagons", 26, 26)),
        (Method::Sweep, described("knights", 15, 15)),
        (Method::Sweep, described("tetrominoes", 10, 12)),
        (Method::Power, Problem::kings(8, TALL).modulo(PRIME)),
        (Method::Power, Problem::kings(8, 8).pieces(Pieces::Each)),
        (Method::Recurrence, Problem::kings(16, TALL).modulo(PRIME)),
        (Method::Recurrence, Problem::kings(8, 100_000)),
        (Method::Determinant, Problem::dominoes(500, 500)),
        (Method::Determinant, Problem::dominoes(2000, TALL).modulo(PRIME)),
        (Method::Determinant, Problem::dominoes(51, 51).hole(26u32, 26u32)),
        (Method::Series, Problem::kings(TALL, TALL).exactly(16)),
        (Method::ProfileDp, Problem::kings(12, 12)),
    ];
    for (method, problem) in cases {
        // A new solver each time, since one remembers what it has found.
        let count = || Solver::new().method(method).count(&problem).expect("the case is within the limits");
        criterion.bench_function(&format!("{method}/{problem}"), |bencher| bencher.iter(count));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    targets = methods
}
criterion_main!(benches);
