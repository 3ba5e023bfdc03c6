//! `verify`, and a user's own numbers.

use crate::{answer, as_saved, feed};

const SQUARES: &str = "verify dominoes 2..14:2 --against -";

#[test]
fn the_built_in_suite_agrees() {
    assert!(answer("verify").contains("published"));
}

#[test]
fn every_method_that_applies_gets_a_line() {
    let report = answer("verify dominoes 4x6");
    assert!(["profile-dp", "sweep", "power", "determinant", "recurrence"].iter().all(|name| report.contains(name)));
    assert_eq!(report.matches("agrees").count(), 4, "{report}");
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    for table in [
        "# A004003\n2 2\n4 36\n8 12988816\n",
        "Tilings of squares\nn,tilings\n2,2\n,\n4,36\n8,12988816\n",
        "\"n\";\"a(n)\"\n\"2\";\"2\"\n\"8\";\"12988816\"\n\"4\";\"36\"\n",
        "N\tCOUNT\n2\t2\t\n4\t36\t\n8\t12,988,816\t\n",
    ] {
        for saved in as_saved(table) {
            assert_eq!(feed(SQUARES, saved).lines(0), "3 of 3 rows agree, 0 disagree, and 4 of our 7 are missing");
        }
    }
}

#[test]
fn a_title_that_may_be_a_damaged_row_is_pointed_out() {
    feed(SQUARES, "n,tilings\nNaN,2\n4,36\n").fails(0, "line 2: \"NaN,2\" is taken as a title");
}

#[test]
fn the_usual_mistakes_are_named() {
    for (table, report) in [
        ("2 2\n4 37\n", "line 2: index 4 has 37, but the count is 36 / 1 of 2 rows agree"),
        ("8,1.29888E+07\n", "rounded"),
        ("10 886008608\n", "wrapped at 32 bits"),
        (&format!("14 {}\n", 112202208776036178000000u128 as u64), "wrapped at 64 bits"),
        ("2 36\n4 6728\n6 12988816\n", "your row n holds our row n+2"),
    ] {
        let found = feed(SQUARES, table).lines(1);
        assert!(found.contains(report), "{found}");
    }
}

#[test]
fn a_table_that_cannot_be_read_is_no_pass() {
    for (table, cause) in [
        ("", "no rows"),
        ("n,value\n# nothing\n", "no rows"),
        ("2 2\n3 0\n", "line 2: the index 3 is outside"),
        ("2 2\n16 0\n", "line 2: the index 16 is outside"),
        ("2 2\n4\n", "line 2"),
        ("2 2\n4 many\n", "line 2"),
        ("2,2,2\n", "two fields"),
    ] {
        feed(SQUARES, table).fails(2, cause);
    }
}

#[test]
fn a_contestants_first_wrong_answer_is_named() {
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, "2 11\n10 10\n4 11\n0 0\n").unwrap();
    let words = format!("judge poj2411 {} --against -", input.path().display());
    for saved in as_saved("144\n258584046368\n51205\n") {
        assert_eq!(feed(&words, saved).lines(0), "all 3 answers agree");
    }
    for (output, verdict) in [
        ("144\n886008608\n0\n", "case 2, the input \"10 10\" on line 2"),
        ("144\n886008608\n51205\n", "wrapped at 32 bits"),
        ("144\n", "the output has ended"),
        ("144\n258584046368\n51205\n1\n", "more than the 3 answers"),
    ] {
        assert!(feed(&words, output).lines(1).contains(verdict), "{verdict}");
    }
}
