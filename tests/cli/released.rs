//! Command lines written against release 0.1.0 keep their output and their exit status.

use crate::shell;

/// What that release printed. It is never to be edited.
const TRANSCRIPT: &str = include_str!("../fixtures/released-commands.txt");

#[test]
fn they_print_what_they_did() {
    let folder = tempfile::tempdir().unwrap();
    let examples: Vec<_> = TRANSCRIPT.split("\n$ ").skip(1).collect();
    assert!(examples.len() > 40);
    for example in examples {
        let (command, printed) = example.split_once('\n').unwrap();
        let outcome = shell(&format!("{command}; echo \"exit $?\""), folder.path());
        assert_eq!(outcome.out.trim_end(), printed.trim_end(), "$ {command}\n{}", outcome.err);
    }
}
