//! Help, and the tips that set a user right.

use crate::{answer, feed, run, shell};

#[test]
fn options_stand_under_headings_with_the_common_ones_first() {
    let help = answer("count --help");
    let marks = [
        "Options:",
        "--pieces",
        "--mod <",
        "--format <",
        "The board:",
        "--hole <",
        "Effort:",
        "--max-time <",
        "Long counts:",
        "--shard <",
    ];
    assert!(marks.map(|mark| help.find(mark).expect(mark)).is_sorted(), "{help}");
}

#[test]
fn a_command_offers_only_what_it_takes() {
    for (command, refused) in [
        ("growth", &["torus", " or x", "-1", "A number"][..]),
        ("spectrum", &["torus", " or x", "-1", "max-J"]),
        ("matrix", &["torus", "max-J"]),
        ("formula", &["max-J", "--weight"]),
    ] {
        let help = answer(&format!("{command} --help"));
        assert!(refused.iter().all(|words| !help.contains(words)), "{help}");
    }
    assert!(answer("pieces").contains("any number of times"));
}

#[test]
fn a_missing_command_or_a_late_model_gets_the_right_line() {
    for (words, tip) in [
        ("dominoes 8", "count dominoes 8"),
        ("8x8 kings -k 3", "count kings 8x8 -k 3"),
        ("count 8x8 dominoes", "count dominoes 8x8"),
        ("count 2x3 -k 3 kings", "count kings 2x3 -k 3"),
        ("recurrence 4 dominoes", "recurrence dominoes 4"),
    ] {
        run(words).fails(2, &format!("tip: write transmat {tip}\n"));
    }
    run("cuont kings 8").fails(2, "similar subcommand");
    for words in ["count kings 8 --mod 0", "count queens 8", "count kings dominoes"] {
        assert!(!run(words).err.contains("tip: write"), "{words}");
    }
}

#[test]
#[cfg(unix)]
fn a_batch_line_may_quote_a_file_name() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["my  # board", "it's", "a\\b"] {
        std::fs::write(folder.path().join(name), "..\n..\n").unwrap();
    }
    let lines = r#"kings --board "my  # board" -k 1 # a comment
        kings --board='my  # board'
        kings --board it's
        kings --board "it's"
        kings --board a\b
        "kings 2 -k 1""#;
    std::fs::write(folder.path().join("lines"), lines).unwrap();
    assert_eq!(shell("transmat batch lines", folder.path()).lines(0), "4 / 5 / 5 / 5 / 5 / 4");
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_is_told_how_many_pieces_max_is() {
    let on_terminal = |words: &str| {
        shell(&format!("script -qec 'transmat count {words}' /dev/null < /dev/null"), "/".as_ref()).lines(0)
    };
    assert_eq!(on_terminal("kings 4 -k max"), "79 / on 4x4, max is 4 pieces");
    assert_eq!(on_terminal("kings 2..3 -k max-1"), "2 1 / on 2x2, max-1 is 0 pieces / 3 8 / on 3x3, max-1 is 3 pieces");
    assert_eq!(on_terminal("kings 4 -k 4"), "79");
    assert_eq!(run("count kings 4 -k max").err, "");
}

#[test]
fn a_disagreement_on_a_wrapped_side_of_one_names_the_conventions() {
    for (query, rows, is_noted) in [
        ("1..2 --boundary torus", "1 1\n2 5\n", true),
        ("1..2 --boundary torus", "1 2\n2 6\n", false),
        ("1..2", "1 1\n2 5\n", false),
        ("2x1..2 --boundary cylinder", "1 9\n2 5\n", false),
    ] {
        let outcome = feed(&format!("verify kings {query} --against -"), rows);
        assert_eq!((outcome.status, outcome.err.contains("conventions differ")), (Some(1), is_noted), "{query}");
    }
}
