//! `verify`, and a user's own numbers.

use crate::{answer, as_saved, feed, run};

const SQUARES: &str = "verify dominoes 2..14:2 --against - --allow-missing";

#[test]
fn the_built_in_suite_agrees() {
    assert!(answer("verify").contains("published"));
    for (option, cause) in [("--boundary torus", "model"), ("--offset 3", "--against"), ("--antidiagonals", "model")] {
        run(&format!("verify {option}")).fails(2, cause);
    }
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
        "a(2)=2\na(4) = 36\na(8) = 12,988,816,\n",
        "2,2,\n4,36,\n8,12988816,\n",
        "2 2\n4\t36 # checked\n8 1.298881600000000000e+07\n",
        "Table 1\n2 2\n4 36\n8 12988816\n",
        "```csv\nn, count, remarks\n2, 2, \"run #1\n4, 36\n8, \"12,988,816\", ok\n```\n",
        "side length,mine,t\n2,2,0.5\n4,36,1\n8,12988816,2.5\n",
        "[[2, 2], [4, 36], [8, \"12988816\"]]\n",
        "[\n  {\n    \"n\": 2,\n    \"count\": 2\n  },\n  {\"n\": 4, \"count\": 36}, {\"n\": 8, \"count\": 12988816}\n]\n",
        "[{\"n\": 2, \"count\": 2},\n{\"count\": \"36\", \"n\": 4},\n{\"n\": 8, \"count\": 12988816}]\n",
    ] {
        for saved in as_saved(table) {
            assert_eq!(feed(SQUARES, saved).lines(0), "3 of 3 rows agree, 0 disagree, and 4 of our 7 are missing");
        }
    }
}

#[test]
fn a_missing_row_is_a_failure_unless_it_is_allowed() {
    let query = "verify dominoes 4x1..100 --against -";
    let outcome = feed(query, "1 1\n");
    outcome.fails(1, "the first missing row is for index 2; --allow-missing");
    assert_eq!(outcome.lines(1), "1 of 1 rows agree, 0 disagree, and 99 of our 100 are missing");
    assert_eq!(feed(&format!("{query} --allow-missing"), "1 1\n").lines(0), outcome.lines(1));
    feed(&format!("{query} --allow-missing"), "1 2\n").lines(1);
    feed("verify dominoes 4x1..2 --against -", "1 1\n1 1\n").fails(1, "index 2");
    run("verify dominoes 4 --allow-missing").fails(2, "--against");
}

#[test]
fn a_row_past_the_most_pieces_is_compared_with_zero() {
    for (query, extra, address) in [
        ("kings 3 -k each", "5", "index 5"),
        ("kings 3 -k each", "1e6", "index 1000000"),
        ("kings 3 --weight x", "5", "index 5"),
        ("kings 2..3 -k each", "2 2", "width 2, pieces 2"),
        ("kings 2..3x1..2 -k each", "3 2 9", "width 3, height 2, pieces 9"),
        ("kings n --weight x -n 1..2", "1 2", "n 1, power 2"),
    ] {
        let ours = run(&format!("count {query}")).out;
        let verify = |count: u32| feed(&format!("verify {query} --against -"), format!("{ours}{extra} {count}\n"));
        assert!(verify(77).lines(1).contains(&format!("{address} has 77, but the count is 0")), "{query}");
        assert!(verify(0).lines(0).ends_with("are missing"), "{query}");
    }
    let query = "verify kings 3 -k each --against -";
    assert!(feed(query, "1, 9, 16, 8, 1, 77\n").lines(1).contains("index 5 has 77"));
    assert!(feed(&format!("{query} --allow-missing"), "k,count,time\n5,77,0.1\n").lines(1).contains("pieces 5 has 77"));
    feed(query, "0 1\n1e30 77\n").fails(2, "line 2: the index must be below 2^64");
}

#[test]
fn a_second_column_of_counts_needs_a_choice() {
    let verify = |options: &str, table: &str| feed(&format!("verify kings 1..2 --against - {options}"), table);
    for table in [
        "n,count,mine\n1,2,2\n2,5,6\n",
        "n,count,mine\n1,2,\n2,5,6.0\n",
        "n mine count\n1 2 2\n2 6 5\n",
        "count;Mine\n2;2\n5;6\n",
        "L,mine,count\n1,2,2\n2,6,5\n",
        "{\"n\": 1, \"count\": 2, \"mine\": 2}\n{\"n\": 2, \"count\": 5, \"mine\": 6}\n",
    ] {
        verify("", table).fails(2, "choose one with --column");
        verify("--column count", table).lines(0);
        let outcome = verify("--column mine", table);
        if table.contains(",\n") {
            outcome.fails(2, "line 2: the value");
        } else {
            assert!(outcome.lines(1).contains("index 2 has 6, but the count is 5"), "{table}");
        }
        verify("--column other", table).fails(2, "\"other\" must match exactly one");
    }
    verify("", "n,count,answer\n1,2,2\n2,5,6\n").fails(2, "among them \"answer\"");
    verify("", "n,count,peak_bytes,who\n1,2,4096,me\n2,5,4096,me\n").lines(0);
    verify("--column count", "1 2\n2 5\n").fails(2, "no header names the column");
}

#[test]
fn a_value_agrees_only_if_it_is_exactly_the_count() {
    let kings = "verify kings 1..2 --against -";
    assert!(feed(kings, "1 0.002\n2 0.005\n").lines(1).contains("2 disagree"));
    assert!(feed(kings, "1;0,002\n2;5,001\n").lines(1).contains("2 disagree"));
    feed(kings, "1 2.000000000000000000e+00\n2 5.000\n").lines(0);
    // One cell has the sum 1 + weight.
    for (weight, value, status) in [
        ("-1614", "\"-1,613\"", 0),
        ("-1614", "\"1,613\"", 1),
        ("-1614", "-1.613", 0),
        ("1/8", "1.125", 0),
        ("1/8", "9/8", 0),
        ("1/3", "1.333", 1),
    ] {
        feed(&format!("verify kings 1..1 --weight {weight} --against -"), format!("1,{value}\n")).lines(status);
    }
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
        ("n\n2\n4\n", "line 1: no column seems to hold the values"),
        ("size,foo\n2x2,2\n4,36\n", "line 2: the index \"2x2\""),
        ("n,count,time\n2,?,0.1\n4,36,0.2\n", "line 2: the value \"?\""),
        ("n,count,time\n2,2,0.1\n8,12,988,816,0.2\n", "has 5 fields, but line 1 has 3"),
        ("n,count\n2\n4,36\n", "line 2: the value"),
        ("n,mine,theirs\n2,2,2\n", "more than one column may hold the values"),
        ("n,m,count\n2,2,2\n", "line 1: it is not clear which columns place a row"),
        ("2 2 0.1 5\n4 36 0.2 5\n", "give a header"),
        ("2,2,0.1,5,\n4,36,0.2,5,\n", "give a header"),
        ("2\n4 36\n", "line 2"),
        ("{\"n\": 2,\n\"count\": 2,}\n", "line 2: this is not valid JSON"),
        ("[{\"n\": 2, \"count\": 2},\n\n{\"n\": 4, \"count\": null}]\n", "line 3: the value"),
        (",2\n4,36\n", "line 2: \"4,36\" has 2 fields, but line 1 has 1"),
        ("[null, 36]\n", "line 1: the value \"null\""),
        ("NaN 2\n4 36\n", "line 1: the index \"NaN\""),
        ("n/a,2\n4,36\n", "line 1: \"n/a,2\" is no row"),
        ("n,tilings\nNaN,NaN\n4,36\n", "line 2: the index"),
        ("2 2\nSegmentation fault\n", "line 2"),
        ("[2, 36]\n[6728]\n", "line 2: the list of values has ended"),
        ("2, 36, , 12988816\n", "line 1: the value \"\""),
        ("2 2\n4\n", "line 2"),
        ("2 2\n4 many\n", "line 2"),
        ("2,2,2\n4,36,2\n", "this has 3 fields"),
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
        "[\n  1,\n  \"2\",\n  36,\n  6728\n]\n",
        "[   1    2   36\n 6728]\n",
        "{1,2,36,6728};\n",
        "long long a[] = {\n  1, 2,\n  36, 6728,\n};\n",
        "%1 = [1, 2, 36, 6728]\n",
        "1,2,36,\n6728\n",
        "1,2,\n36,6728\n",
        "1, 2, 36, 6728, ...\n",
        "1.000000000000000000e+00\n2.000000000000000000e+00\n3.600000000000000000e+01\n6.728000000000000000e+03\n",
        "Search: id:a004003\nShowing 1-1 of 1\n\n%I A004003 M2160 #1\n%S A004003 1,2,\n%T A004003 36,\n%U A004003 6728\n\
         %N A004003 Tilings of a 2n X 2n square [by dominoes]\n%O A004003 0,2\n",
        "count,seconds\n1,0.1\n2,0.1\n36,0.1\n6728,0.2\n",
    ] {
        for saved in as_saved(list) {
            let report = feed("verify dominoes 0..8:2 --against - --allow-missing", saved).lines(0);
            assert_eq!(report, "4 of 4 rows agree, 0 disagree, and 1 of our 5 are missing", "{list}");
        }
        assert!(feed(SQUARES, list).lines(1).contains("your row n holds our row n-2"), "{list}");
    }
}

#[test]
fn rows_outside_the_range_are_skipped_and_counted() {
    let report = feed(SQUARES, "0 1\n2 2\n3 0\n16 0\n").lines(0);
    assert_eq!(report, "1 of 1 rows agree, 0 disagree, and 6 of our 7 are missing; skipped 3 outside the range");
    assert!(feed("verify kings 2 -k 1..1 --against - --format json", "1 4\n2 0\n").lines(0).contains("\"skipped\":1"));
    feed("verify kings 2..3 -k each --against -", "7 0\n").fails(2, "from 0 to 6 in steps of 1");

    let grid = run("count kings 1..3x1..3 -k each --format csv").out;
    assert!(feed("verify kings 1..3 -k 1 --against -", grid).lines(0).starts_with("3 of 3 rows agree"));
    assert!(feed("verify kings 2 -k each --against -", "n,k,count\n2,1,4\n3,1,9\n").lines(1).starts_with("1 of 1"));
    let weighted = "n,weight,count\n2,,5\n2,3,13\n";
    for query in ["kings 2..2", "kings 2..2 --weight 3"] {
        assert!(feed(&format!("verify {query} --against -"), weighted).lines(0).starts_with("1 of 1"));
    }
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
    verify("1..200000", "14M").fails(3, "a shorter range");
    assert!(verify("1..10", "14M").lines(0).ends_with("skipped 199990 outside the range"));
}

#[test]
fn rows_past_the_last_line_are_reported_before_any_count() {
    // Each of these is out of reach, so counting first would end in a refusal.
    for (query, range) in [
        ("kings 100", "from 0 to 0 in"),
        ("kings 100..101x100..102", "from 0 to 5 in"),
        ("kings 100..102x100..104 --antidiagonals --offset 1", "from 1 to 6 in"),
        ("kings 60..61 -k each", "from 0 to 1923 in steps of 1, or less far"),
    ] {
        let outcome = feed(&format!("verify {query} --against -"), "2501 7\n2502 8\n");
        outcome.fails(2, &format!("no row is in the range, where the indices go {range}"));
    }
}
