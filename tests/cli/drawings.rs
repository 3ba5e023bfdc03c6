//! `--board` and `--free`: boards as problem statements and spreadsheets have them.

use crate::{Outcome, answer, as_saved, feed, run};

fn tilings(options: &str, drawing: &str) -> Outcome {
    feed(&format!("count dominoes --board - {options}"), drawing)
}

/// The wrapped side tells a column of holes from none.
const QUESTION: &str = "-k each --boundary cylinder";

#[track_caller]
fn reads_as(options: &str, drawing: &str, board: &str) {
    let expected = answer(&format!("count dominoes {board} {QUESTION}"));
    for saved in as_saved(drawing) {
        let outcome = feed(&format!("count dominoes --board - {options} {QUESTION}"), saved);
        assert_eq!((outcome.lines(0), outcome.err.as_str()), (expected.clone(), ""), "{drawing:?}");
    }
}

#[test]
fn uneven_gaps_are_refused_or_read_as_holes() {
    for (drawing, count) in [(".. ..\n.. ..", "4"), ("... \n ...", "0"), ("  . .\n. . . .\n. . . .\n  . .\n", "8")] {
        tilings("", drawing).fails(2, "uneven gaps");
        tilings("", drawing).fails(2, "--free");
        assert_eq!(tilings("--free .", drawing).lines(0), count);
    }
    tilings("", ".,.,.\n.,,.\n").fails(2, "line 2: uneven gaps: column 2");
    tilings("--free .", "..\t..\n....\n").fails(2, "line 1: uneven gaps: tabs");
}

#[test]
fn indents_sizes_and_even_separators_leave_the_board_the_same() {
    for drawing in [
        "   ..#  \n   ...\n",
        "\t..#\n\t...\n",
        ".  .  #\n.  .  .\n",
        "2 3\n..#\n...\n",
        "3 2\n\n  ..#\n  ...\n",
        "3x2\n. . #\n. . .\n",
        ".,.,#\n.,.,.\n",
        "2;3;\n.; .; #;\n.; .; .;\n;;;\n",
        "\".\",\".\",\"#\"\n\".\",\".\",\".\"\n",
        ",.,.,#\n,.,.,.\n",
        ".\t.\t#\n.\t.\t.\n",
    ] {
        reads_as("", drawing, "3x2 --hole 3,1");
        reads_as("--free .", drawing, "3x2 --hole 3,1");
    }
    reads_as("", "2\n..\n..\n", "2");
}

#[test]
fn a_size_that_does_not_match_is_an_error() {
    tilings("", "2 4\n...\n...\n").fails(2, "line 1: the size 2x4 does not match");
    tilings("--free .", "1 1\n...\n...\n").fails(2, "the size 1x1 does not match");
    tilings("--free 1", "3 2\n1 1\n0 1\n").fails(2, "the size 3x2 does not match");
    tilings("--free 1", "10 10\n1 1\n0 1\n").fails(2, "the size 10x10 does not match");
    tilings("--free .", "2 3 1\n...\n...\n").fails(2, "one number or two");
}

#[test]
fn other_characters_are_named_and_free_reads_them() {
    for (drawing, cause, free) in [
        ("1 1 1\n0 1 0\n", "line 1: unknown character '1' in column 1", "1"),
        ("2 3\n1 1 1\n0 1 0\n", "line 2: unknown character '1'", "1"),
        ("111\n010\n", "line 1: unknown character '1'", "1"),
        ("[1, 1, 1],\n[0, 1, 0]\n", "unknown character '1'", "1"),
        ("1,1,1\n,1,\n", "unknown character '1'", "1"),
        ("PPP\nHPH\n", "unknown character 'P'", "P"),
        ("■■■\n□■□\n", "unknown character '■'", "■"),
        ("S.T\n#.#\n", "unknown character 'S'", ".ST"),
        ("...\n#.\n", "line 2: this row has 2 cells", "."),
    ] {
        tilings("", drawing).fails(2, cause);
        tilings("", drawing).fails(2, "--free");
        reads_as(&format!("--free {free}"), drawing, "3x2 --hole 1,2 --hole 3,2");
    }
    reads_as("--free 1", "1 1\n0 1\n", "2 --hole 1,2");
    reads_as("--free 1", "11\n11\n", "2");
    run("count dominoes 3 --free .").fails(2, "--free");
}

#[test]
fn a_doubtful_reading_is_pointed_out() {
    let walls = tilings("", "##\n##\n");
    walls.fails(0, "--free");
    assert_eq!(walls.lines(0), "1");
    tilings("--free 1", "1 1 1\n0 11\n").fails(0, "line 2 is not parted evenly");
    tilings("--free .", "..\n\n..\n").fails(0, "line 2 is empty");
    tilings("--free 1", "1 1\n1\n").fails(0, "line 1 is taken as the size");
    tilings("--free 1", "1.0,1.0\n1.0,0.0\n").fails(2, "line 1: a cell is one character");
    tilings("--free 1", "My board\n1,1\n1,1\n").fails(2, "line 1: this line has a word");
}
