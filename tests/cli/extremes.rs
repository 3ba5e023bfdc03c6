//! An untimed slice of the benchmark of extreme queries.

#[path = "../../benches/extremes/queries.rs"]
mod queries;

use std::fs;
use std::process::Stdio;

use crate::{Outcome, command};

#[test]
fn extreme_queries_are_answered_or_refused() {
    const QUERIES: u64 = 200;
    let (mut answered, mut refused) = (0, 0);
    for query in (0..QUERIES).map(queries::generate) {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("input");
        fs::write(&input, &query.input).unwrap();
        let mut command = command(&format!("{} --max-time 20ms --max-memory 200M", query.words));
        command.current_dir(&folder).stdin(fs::File::open(input).unwrap()).stdout(Stdio::null());
        let outcome = Outcome::from(command.output().unwrap());
        let checks_a_guess = query.words.contains("--against") || query.words.contains("--check");
        match outcome.status {
            Some(0) => answered += 1,
            Some(1) if checks_a_guess => {}
            Some(2) => {}
            Some(3) if !outcome.err.contains("stopped after") => refused += 1,
            _ => panic!("{:.300}: {outcome:?}", query.words),
        }
    }
    assert!(answered > QUERIES / 8 && refused > QUERIES / 8, "{answered} answered, {refused} refused");
}
