//! `verify`, and a user's own numbers.

use crate::{answer, as_saved, feed, run};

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
        "| n | a(n) |\n|---|---|\n| 2 | 2 |\n| 4 | 36 |\n| 8 | 12 988 816 |\n",
        "Number of tilings\nTable 1\nn count\n2: 2\n4: 36.0\n8: 12'988'816\n",
        "2E+00,2\n4e0,36\n8.0,12988816\n",
        "Total time\n2 2\n4 36\n8 12988816\n",
        "count of tilings\n8\t12 988 816\n2\t2\n4\t36\n",
        "n count\nMy run of 2024\n2 2\n4 36\n8 12988816\n",
        "count,n\n2,2\n36,4\n\"12,988,816\",8\n",
        "Time (s);Number of tilings;N\n0,1;2;2\n0,2;36;4\n;12.988.816;8\n",
        ",n,a(n)\n0,2,2\n1,4,36\n2,8,12988816\n",
        "run,width,height,ways,notes\nmy dp,2,2,2,\nmy dp,4,4,36,\"slow, too\"\nmy dp,8,8,12988816,\n",
        "[{\"n\": 2, \"count\": 2},\n{\"count\": \"36\", \"n\": 4},\n{\"n\": 8, \"count\": 12988816}]\n",
    ] {
        for saved in as_saved(table) {
            assert_eq!(feed(SQUARES, saved).lines(0), "3 of 3 rows agree, 0 disagree, and 4 of our 7 are missing");
        }
    }
}

#[test]
fn a_title_that_may_be_a_damaged_row_is_pointed_out() {
    feed(SQUARES, "NaN,2\n4,36\n").fails(0, "line 1: \"NaN,2\" is taken as a title");
    feed(SQUARES, "n,tilings\nNaN,NaN\n4,36\n").fails(0, "line 2: \"NaN,NaN\" is taken as a title");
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
        ("3 0\n16 0\n", "no row is in the range, where the indices go from 2 to 14 in steps of 2"),
        ("model,n,count\nkings,2,5\n", "its model is \"kings\""),
        ("n,tilings\nNaN,2\n4,36\n", "line 2: the index \"NaN\" is not a whole number"),
        ("n,count\n2,2\n#REF!,36\n", "line 3: the index \"#REF!\""),
        ("n\n2\n4\n", "line 2: a row needs an index and a value"),
        ("size,foo\n2x2,2\n4,36\n", "line 2: the index \"2x2\""),
        ("n,count,time\n2,?,0.1\n4,36,0.2\n", "line 2: the value \"?\""),
        ("n,count,time\n2,2,0.1\n8,12,988,816,0.2\n", "line 3: this row has more fields"),
        ("n,count\n2\n4,36\n", "line 2: a row needs an index and a value"),
        ("n,mine,theirs\n2,2,2\n", "line 1: the value may be in \"mine\" or \"theirs\""),
        ("n,m,count\n2,2,2\n", "line 1: it is not clear which columns place a row"),
        ("2 2 0.1 5\n4 36 0.2 5\n", "give a header"),
        ("2,2,0.1,5,\n4,36,0.2,5,\n", "give a header"),
        ("2\n4 36\n", "line 2"),
        ("{\"n\": 2,\n\"count\": 2}\n", "line 1"),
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

#[test]
fn our_own_output_agrees_in_every_format() {
    for query in [
        "dominoes 2..4x2..4",
        "dominoes 4x11",
        "dominoes 12..16:2 --boundary cylinder",
        "dominoes 2x5..8 --mod 7",
        "kings 4 -k max",
        "kings 3 -k each",
        "kings 2..4 -k 2",
        "kings 0..3 -k each",
        "kings 1..2x2..3 -k 1..3",
        "kings 1..3x1..3 --antidiagonals",
    ] {
        let lines = run(&format!("count {query}")).out.lines().count();
        for format in ["text", "csv", "json", "bfile", "csv --time", "json --time"] {
            let ours = run(&format!("count {query} --format {format}")).out;
            let outcome = feed(&format!("verify {query} --against -"), &ours);
            let expected = format!("{lines} of {lines} rows agree, 0 disagree, and 0 of our {lines} are missing");
            assert_eq!((outcome.lines(0), outcome.err.as_str()), (expected, ""), "{query} as {format}");
        }
    }
}

#[test]
fn a_wrong_row_is_named_by_its_coordinates() {
    for table in ["2 2 2\n3 4 12\n", "h,w,T(w,h)\n4,3,12\n", "m,n,count\n3,4,12\n"] {
        let report = feed("verify dominoes 2..4x2..4 --against -", table).lines(1);
        assert!(report.starts_with("line 2: width 3, height 4 has 12, but the count is 11"), "{report}");
    }
}

#[test]
fn values_alone_are_read_in_our_order() {
    for list in [
        "1\n2\n36\n6728\n",
        "tilings\n1\n2\n36\n6,728\n",
        "1, 2, 36, 6728\n",
        "1,2,36,6728,\n",
        "1 2 36 6728\n",
        "A004003: 1, 2, 36,\n6728, ...\n",
        "[1, 2, 36, 6728]\n",
        "count,seconds\n1,0.1\n2,0.1\n36,0.1\n6728,0.2\n",
    ] {
        for saved in as_saved(list) {
            let report = feed("verify dominoes 0..8:2 --against -", saved).lines(0);
            assert_eq!(report, "4 of 4 rows agree, 0 disagree, and 1 of our 5 are missing", "{list}");
        }
        assert!(feed(SQUARES, list).lines(1).contains("your row n holds our row n-2"), "{list}");
    }
}

#[test]
fn rows_outside_the_range_are_skipped_and_counted() {
    let report = feed(SQUARES, "0 1\n2 2\n3 0\n16 0\n").lines(0);
    assert_eq!(report, "1 of 1 rows agree, 0 disagree, and 6 of our 7 are missing; skipped 3 outside the range");
    assert!(feed("verify kings 2 -k each --against - --format json", "1 4\n2 0\n").lines(0).contains("\"skipped\":1"));
    feed("verify kings 2 -k each --against -", "2 0\n").fails(2, "from 0 to 1 in steps of 1");

    let grid = run("count kings 1..3x1..3 -k each --format csv").out;
    assert!(feed("verify kings 1..3 -k 1 --against -", grid).lines(0).starts_with("3 of 3 rows agree"));
    assert!(feed("verify kings 2 -k each --against -", "n,k,count\n2,1,4\n3,1,9\n").lines(0).starts_with("1 of 1"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_table_is_held_within_the_memory_limit() {
    let table: String = (1..=200_000).rev().map(|height| format!("{height} {}\n", 1 - height % 2)).collect();
    let verify = |range: &str, memory: &str| {
        feed(&format!("verify dominoes 1x{range} --against - --time --max-memory {memory}"), &table)
    };
    let outcome = verify("1..200000", "40M");
    assert!(outcome.lines(0).starts_with("200000 of 200000 rows agree"));
    let peak = outcome.err.split("peak memory: ").nth(1).and_then(|rest| rest.split(" MB").next());
    assert!(peak.unwrap().parse::<f64>().unwrap() < 40.0, "{outcome:?}");
    verify("1..200000", "12M").fails(3, "a shorter range");
    assert!(verify("1..10", "12M").lines(0).ends_with("skipped 199990 outside the range"));
}

#[test]
fn rows_past_the_last_line_are_reported_before_any_count() {
    // Each of these is out of reach, so counting first would end in a refusal.
    for (query, range) in [
        ("kings 100", "from 0 to 0 in"),
        ("kings 100..101x100..102", "from 0 to 5 in"),
        ("kings 100..102x100..104 --antidiagonals --offset 1", "from 1 to 6 in"),
        ("kings 100 -k each", "from 0 to 2500 in steps of 1, or less far"),
    ] {
        let outcome = feed(&format!("verify {query} --against -"), "2501 7\n2502 8\n");
        outcome.fails(2, &format!("no row is in the range, where the indices go {range}"));
    }
}
