//! `--board`, `--free` and `--separator`: boards as problem statements and spreadsheets have them.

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
        "3 2\n..#\n \n...\n",
        "3x2\n. . #\n. . .\n",
        ".,.,#\n.,.,.\n",
        "2;3;\n.; .; #;\n.; .; .;\n;;;\n",
        "\".\",\".\",\"#\"\n\".\",\".\",\".\"\n",
        ",.,.,#\n,.,.,.\n",
        ".\t.\t#\n.\t.\t.\n",
        "| . | . | # |\n|---|:-:|---|\n| . | . | . |\n",
        "```text\n..#\n...\n```\n",
        "[['.', '.', '#'], ['.', '.', '.']]\n",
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
        ("[[1 1 1]\n [0 1 0]]\n", "unknown character '1'", "1"),
        ("grid = {{1,1,1},{0,1,0}};\n", "unknown character '1'", "1"),
        ("1.0,1.0,1.0\n0.0,1.0,0.0\n", "unknown character '1'", "1"),
        ("１１１\n０１０\n", "unknown character '１'", "1"),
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

fn kings(options: &str, drawing: &str) -> Outcome {
    feed(&format!("count kings --board - {options}"), drawing)
}

#[test]
fn a_row_of_digits_is_not_taken_for_a_size() {
    let zeros = "0000000000\n".repeat(10);
    assert_eq!(kings("--free 0", &format!("0000000010\n{zeros}")).lines(0), "1725725739635034");
    for size in ["10", "10 10"] {
        assert_eq!(kings("--free 0", &format!("{size}\n{zeros}")).lines(0), answer("count kings 10"));
    }
    reads_as("--free 1", "2 1 1\n1 1 1\n", "3x2 --hole 1,1");
    reads_as("--free 1", "121\n111\n", "3x2 --hole 2,1");
    kings("--free 1", "2 3 1\n1 1 1\n1 1 1\n").fails(2, "one number or two");
    kings("--free 1", "1\n1\n").fails(2, "line 1: the drawing has two readings");
    reads_as("--free 1", "1\n\n1\n", "1");
    reads_as("--free 1", "1 2\n1\n1\n", "1x2");
}

#[test]
fn a_cell_between_separators_may_be_longer_than_a_character() {
    assert_eq!(kings("--free 1", "[[1 1 1]\n [1 0 1]]").lines(0), "10");
    for ring in [
        "1,1,1\n1,-1,1\n1,1,1\n",
        "1,1,1\n1,n/a,1\n1,1,1\n",
        "1;1;1\n1;10;1\n1;1;1\n",
        "1,1,1\n1,wall,1\n1,1,1\n",
        "1 1 1\n1 -1 1\n1 1 1\n",
        " 1  1  1\n 1 -1  1\n 1  1  1\n",
        "array([[1., 1.,\n        1.],\n       [1., 0., 1.],\n       [1., 1., 1.]])\n",
        "[[ 1  1  1]\n [ 1 -1  1]\n [ 1  1  1]]\n",
        "| 1 | 1 | 1 |\n| 1 | 0 | 1 |\n| 1 | 1 | 1 |\n",
        "| 1 | 1 | 1 |\n|---|---|---|\n| 1 | -1 | 1 |\n| 1 | 1 | 1 |\n",
        "| a | b | c |\n|---|---|---|\n| 1 | 1 | 1 |\n| 1 | n/a | 1 |\n| 1 | 1 | 1 |\n",
        "|   |   |   |\n|---|---|---|\n| 1 | 1 | 1 |\n| 1 |   | 1 |\n| 1 | 1 | 1 |\n",
    ] {
        assert_eq!(kings("--free 1", ring).lines(0), "34", "{ring}");
        reads_as("--free 1", ring, "3 --hole 2,2");
    }
}

#[test]
fn a_drawing_with_two_readings_needs_a_separator() {
    for (free, drawing, separator, separated, unseparated) in [
        (".", ".   .\n.   .\n", "space", "2x2", ".###.\n.###.\n"),
        ("1", "1 1 1\n1  1 1\n1 1 1\n", "space", "3x3", ".#.#.#\n.##.#.\n.#.#.#\n"),
        ("1", "1 1 1\n  1 0 1\n", "space", "3x2 --hole 2,2", ".#.#.##\n##.###.\n"),
        (".", ". .\n .\n", "space", "2x2 --hole 2,2", ".#.\n#.#\n"),
    ] {
        let outcome = kings(&format!("--free {free}"), drawing);
        let size = separated.split(' ').next().unwrap();
        outcome.fails(2, &format!("two readings: a board of {size} with --separator {separator}, or one of"));
        reads_as(&format!("--free {free} --separator {separator}"), drawing, separated);
        let by_character = kings(&format!("--free {free} --separator none {QUESTION}"), drawing);
        assert_eq!(by_character.lines(0), kings(QUESTION, unseparated).lines(0), "{drawing}");
    }
    for drawing in ["1 1 1\n0 11\n", "1,1,1\n1,11\n1,1,1\n", "1,1,1;1,0,1\n", "0110 1110\n1111 0111\n"] {
        kings("--free 1", drawing).fails(2, "two readings");
    }
}

#[test]
fn the_separator_is_taken_at_its_word() {
    reads_as("--separator :", ".:.:#\n.:.:.\n", "3x2 --hole 3,1");
    reads_as("--free . --separator none", ". .\n. .\n", "3x2 --hole 2,1 --hole 2,2");
    reads_as("--free . --separator none", ".,.\n.,.\n", "3x2 --hole 2,1 --hole 2,2");
    reads_as("--free . --separator space", "  .\n. . .\n", "3x2 --hole 1,1 --hole 3,1");
    kings("--separator space", ".. ..\n").fails(2, "line 1: \"..\" is not one cell");
    kings("--separator .", "...\n").fails(2, "both the separator and a free cell");
    kings("--separator comma", "...\n").fails(2, "one character");
    run("count kings 3 --separator none").fails(2, "--separator");
}

#[test]
fn blanks_as_holes_and_a_shared_indent_need_no_separator() {
    for ring in
        ["...\n. .\n...\n", ". . .\n.   .\n. . .\n", "    ...\n    . .\n    ...\n", "  . . .\n  . # .\n  . . .\n"]
    {
        let expected = answer("count kings 3 --hole 2,2 --boundary torus -k each");
        assert_eq!(kings("--free . --boundary torus -k each", ring).lines(0), expected, "{ring}");
    }
    reads_as("--free .", ". .\n. .\n", "2");
    reads_as("--free .", ". .\n  . .\n", "3x2 --hole 3,1 --hole 1,2");
}

#[test]
fn a_line_that_is_no_row_is_an_error() {
    for (free, drawing, cause) in [
        ("1", "1\n2 3\n1 1 1\n0 1 0\n", "line 2: this line seems to be a size"),
        ("1", "1\n2 3\n111\n010\n", "line 2: this line seems to be a size"),
        ("1", "1\n2 2\n1 1\n0 1\n", "line 2: this line seems to be a size"),
        ("1", "2 2\n1 1\n1 1\n2 2\n1 1\n1 0\n", "more than one board"),
        ("1", "2 3\n1 1 1\n0 1 0\n2 3\n1 1 1\n1 1 1\n", "more than one board"),
        (".", "2 3\n...\n#.#\n2 2\n..\n..\n", "line 4: this line seems to be a size"),
        (".", "...\n#.#\n0 0\n", "line 3"),
        (".", "..\n\n..\n", "line 2: an empty line"),
        ("1", "[[1 1]\n [1 0]]\n[[1 1]\n [1 1]]\n", "line 3: this seems to start a second board"),
        ("1", "[[1, 1, ..., 1]]\n", "\"...\" is not one cell"),
        ("1", "My board\n1,1\n1,1\n", "line 1: this line has a word"),
        ("1", "left,right\n1,1\n1,1\n", "line 1: this line has a word"),
        (".", "Case 1:\n...\n.#.\n", "line 1: this line has a word"),
        (".", ".,.,checked\n.,#,checked\n", "column 3 holds only words"),
        ("1", "a,b,c\n1,1,1\n1,0,1\n", "label the columns"),
        ("1", ",0,1,2\n0,1,1,1\n1,1,0,1\n", "label the columns"),
        ("1", "1,1,1\n2,1,0\n3,1,1\n", "the rows seem to have labels"),
    ] {
        kings(&format!("--free {free}"), drawing).fails(2, cause);
    }
    reads_as("--free 1", "2 3\n1 2 3\n1 1 1\n", "3x2 --hole 2,1 --hole 3,1");
    reads_as("--free 1", "1 1 1\n1 1\n1\n", "3 --hole 3,2 --hole 2,3 --hole 3,3");
}

#[test]
fn a_drawing_without_a_free_cell_must_be_meant() {
    kings("", "###\n###\n").fails(2, "no cell of the drawing is free");
    kings("--free 1", "...\n.#.\n").fails(2, "no cell of the drawing is free");
    assert_eq!(kings("--free .", "###\n###\n").lines(0), "1");
}
