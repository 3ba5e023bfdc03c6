//! `recurrence`, `formula`, `growth` and `matrix`, beside what the OEIS has published.

use num_bigint::BigInt;
use serde_json::{Value, json};

use crate::{answer, run};

fn object(words: &str) -> Value {
    answer(&format!("{words} --format json")).parse().unwrap()
}

fn numbers(list: &Value) -> Vec<BigInt> {
    list.as_array().unwrap().iter().map(|number| number.as_str().unwrap().parse().unwrap()).collect()
}

/// The last number on each line.
fn counts(query: &str) -> Vec<BigInt> {
    let lines = answer(&format!("count {query}"));
    lines.split(" / ").map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
}

fn obeys(terms: &[BigInt], coefficients: &[BigInt], index: usize) -> bool {
    terms[index] == terms[..index].iter().rev().zip(coefficients).map(|(term, factor)| term * factor).sum()
}

#[test]
fn published_recurrences() {
    for (strip, signature, entry) in [
        ("dominoes 3 --step 2", &[4, -1][..], "A001835"),
        ("dominoes 4", &[1, 5, 1, -1], "A005178"),
        ("dominoes 5 --step 2", &[15, -32, 15, -1], "A003775"),
        ("dominoes 6", &[1, 20, 10, -38, -10, 20, -1, -1], "A028468"),
        ("dominoes 4 --boundary cylinder", &[3, 3, -1], "A006253"),
        ("kings 2", &[1, 2], "A001045"),
        ("kings 3", &[2, 3, -2], "A054854"),
        ("kings 4", &[2, 7, -2, -3], "A054855"),
        ("kings 4 -k max --step 2", &[9, -28, 33, -9], "A061593"),
        ("dominoes 3 --boundary torus --step 2", &[6, -6, 1], "A231087"),
    ] {
        let found = numbers(&object(&format!("recurrence {strip}"))["coefficients"]);
        assert_eq!(found, signature.iter().map(|&c: &i32| c.into()).collect::<Vec<_>>(), "{entry}");
    }
    for (strip, order, entry) in [
        ("dominoes 8", 16, "A028470"),
        ("dominoes 12", 64, "A028474"),
        ("dominoes 16", 256, "A340532"),
        ("kings 9", 32, "A063654"),
        ("dominoes 5 -k any", 20, "A210662"),
        ("dominoes 7 -k any", 72, "A210662"),
    ] {
        assert_eq!(object(&format!("recurrence {strip}"))["order"], order, "{entry}");
    }
}

#[test]
fn published_recurrences_along_a_wrapped_side() {
    for (query, signature, entry) in [
        ("2..40x2 --boundary cylinder", &[1, 2, -1, -1][..], "A068397"),
        ("2..40:2x3 --boundary cylinder", &[5, -5, 1], "A102091"),
        ("2..40x4 --boundary cylinder", &[1, 13, -7, -61, 12, 128, 0, -128, -12, 61, 7, -13, -1, 1], "A252054"),
        ("3x2..40:2 --boundary torus", &[6, -6, 1], "A231087"),
        ("4x2..40 --boundary torus", &[4, 6, -28, 0, 28, -6, -4, 1], "A220864"),
    ] {
        let (terms, signature) = (counts(&format!("dominoes {query}")), signature.iter().map(|&c: &i32| c.into()));
        let signature: Vec<_> = signature.collect();
        assert!((signature.len()..terms.len()).all(|index| obeys(&terms, &signature, index)), "{entry}");
    }
}

#[test]
fn a_recurrence_holds_from_exactly_where_it_says() {
    for (model, width, options) in [
        ("kings", 3, "-k 3"),
        ("kings", 1, "-k 0"),
        ("kings", 0, ""),
        ("kings", 5, "--boundary cylinder"),
        ("dominoes", 1, ""),
        ("dominoes", 3, "-k 4"),
        ("dominoes", 3, "-k any --boundary cylinder"),
    ] {
        let found = object(&format!("recurrence {model} {width} {options}"));
        let terms = counts(&format!("{model} {width}x0..30 {options} --method profile-dp"));
        let (coefficients, from) = (numbers(&found["coefficients"]), found["valid_from"].as_u64().unwrap() as usize);
        assert_eq!(numbers(&found["initial"]), terms[..from]);
        assert!((from..terms.len()).all(|index| obeys(&terms, &coefficients, index)));
        assert!(from == coefficients.len() || !obeys(&terms, &coefficients, from - 1), "{model} {width} {options}");
    }
}

#[test]
#[ignore = "slow"]
fn recurrences_of_the_most_pieces_on_a_torus_and_with_holes_give_the_counts() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..90 {
        let model = ["kings", "dominoes", "wazirs", "L3", "knights", "hard-hexagons", "1x1+2x2"][round % 7];
        let k = ["-k max", "-k max-1", "-k max-2", "-k any", "", "-k 2"][round % 6];
        let boundary = random.choice(["open", "cylinder", "torus"]).unwrap();
        let width = random.u32(1..=if boundary == "torus" || model == "knights" { 3 } else { 4 });
        let step = random.usize(1..=3);
        let holes: Vec<_> = (0..random.u32(0..3)).map(|_| (random.u32(1..=width), random.usize(1..=4))).collect();
        let options = |height: usize| {
            let reached = holes.iter().filter(|hole| hole.1 <= height).map(|(x, y)| format!(" --hole {x},{y}"));
            format!("{k} --boundary {boundary}{}", reached.collect::<String>())
        };
        let strip = format!("{model} {width} --step {step} {}", options(usize::MAX));
        let found = object(&format!("recurrence {strip}"));
        let (coefficients, from) = (numbers(&found["coefficients"]), found["valid_from"].as_u64().unwrap() as usize);

        let last = step * (from + 12);
        let count = |heights: String, last| counts(&format!("{model} {width}x{heights} {}", options(last)));
        let mut terms: Vec<_> = (0..4).flat_map(|term| count((step * term).to_string(), step * term)).collect();
        terms.extend(count(format!("{}..{last}:{step}", 4 * step), last));
        assert_eq!(numbers(&found["initial"]), terms[..from], "{strip}");
        assert!((from..terms.len()).all(|index| obeys(&terms, &coefficients, index)), "{strip}");
        assert!(from == coefficients.len() || !obeys(&terms, &coefficients, from - 1), "{strip}");
    }
}

#[test]
fn nearly_the_most_pieces_may_need_a_higher_order_than_there_are_states() {
    assert_eq!(object("recurrence kings 1 -k max-2 --step 2")["order"], 6);
}

#[test]
fn a_recurrence_takes_only_holes_in_the_strips_first_rows() {
    run("recurrence kings 4 --hole 5,1").fails(2, "outside the strip of width 4");
    run("recurrence kings 4 --hole 1,1e9").fails(3, "first rows");
    run("recurrence kings 4 -k max-200").fails(3, "J below 128");
    run("recurrence kings 40 -k max").fails(3, "a smaller width");
}

#[test]
fn the_growth_of_the_most_pieces() {
    // An even width 2m has (m + 1)^n·poly(n) ways in 2n rows. The most dominoes of width 2 are its tilings.
    assert_eq!(
        answer("growth kings 1..6 -k max --digits 6"),
        "1 1.00000 / 2 1.41421 / 3 1.00000 / 4 1.73205 / 5 1.00000 / 6 2.00000"
    );
    assert_eq!(answer("growth dominoes 2 -k max"), answer("growth dominoes 2"));
    assert_eq!(
        answer("growth dominoes 6 -k max-1 --boundary cylinder"),
        answer("growth dominoes 6 --boundary cylinder")
    );
    run("growth 2x2 1 -k max-1").fails(2, "no growth");
}

#[test]
fn a_conjecture_is_priced_before_the_recurrence_is_found() {
    // The recurrence alone is within this limit, and would take minutes.
    let conjecture = format!("1{}{}", "0".repeat(3000), ",0".repeat(60_000));
    run(&format!("recurrence kings 19 --threads 1 --check {conjecture}")).fails(3, "checking this conjecture");
}

#[test]
fn a_conjecture_is_proven_or_refuted() {
    assert!(answer("recurrence kings 3 -k 3 --check 4,-6,4,-1").contains("from height 6"));
    assert!(answer("recurrence dominoes 2 --check 2,0,-1").contains("not the shortest"));
    let refutation = run("recurrence dominoes 4 --check 1,5,1,-2").lines(1);
    assert!(refutation.contains("height 4, where it gives 35 and the count is 36"), "{refutation}");
}

#[test]
fn published_formulas() {
    for (options, expression, from, entry) in [
        ("-k 4", "(n^8 - 54*n^6 + 72*n^5 + 995*n^4 - 2472*n^3 - 5094*n^2 + 21480*n - 17112)/24", 3, "A061997"),
        (
            "-k 8",
            "(n^16 - 252*n^14 + 336*n^13 + 27762*n^12 - 70896*n^11 - 1699656*n^10 + 6330240*n^9 + 60677169*n^8 \
             - 304864560*n^7 - 1181816748*n^6 + 8314366704*n^5 + 8495481308*n^4 - 121101870624*n^3 \
             + 74007948336*n^2 + 730891869120*n - 1180990460160)/40320",
            7,
            "A201369",
        ),
        ("-k 2 --boundary cylinder", "(n^4 - 9*n^2 + 6*n)/2", 3, "A194650"),
        ("-k 2 --boundary torus", "(n^4 - 9*n^2)/2", 3, "A179403"),
    ] {
        let expected = json!({ "expression": expression.replace('^', "**"), "valid_from": from });
        assert_eq!(object(&format!("formula kings {options}")), expected, "{entry}");
    }
}

#[test]
fn growth_is_cut_off_and_not_rounded() {
    for (strip, digits) in [
        ("dominoes 4 --digits 20", "2.8405361940949525330"),
        ("dominoes 2 --digits 5", "1.6180"),
        ("kings 6", "6.69299936587"),
        ("kings 1..2", "1 1.61803398874 / 2 2.00000000000"),
    ] {
        assert_eq!(answer(&format!("growth {strip}")), digits);
    }
}

#[test]
fn a_power_of_the_printed_matrix_is_the_count() {
    for (model, options, steps) in
        [("kings", "", 7), ("dominoes", "", 6), ("dominoes", "-k any --boundary cylinder", 6)]
    {
        let rows = answer(&format!("matrix {model} 4 {options} --format csv"));
        let entries: Vec<u64> = rows.split([',', '/']).map(|entry| entry.trim().parse().unwrap()).collect();
        let size = entries.len().isqrt();
        let power = nalgebra::DMatrix::from_row_slice(size, size, &entries).pow(steps);
        assert_eq!(power[(0, 0)].to_string(), answer(&format!("count {model} 4x6 {options}")));
    }
}

#[test]
fn every_format_shows_the_same_matrix() {
    for strip in ["kings 5 --boundary cylinder", "dominoes 2 --boundary cylinder", "dominoes 4 -k any"] {
        let rows: Vec<Vec<u64>> = serde_json::from_value(object(&format!("matrix {strip}"))["rows"].clone()).unwrap();
        let cells = (1..).zip(&rows).flat_map(|(y, row)| (1..).zip(row).map(move |(x, ways)| (y, x, *ways)));
        let entries: Vec<_> = cells.filter(|cell| cell.2 > 0).map(|(y, x, ways)| format!("{y} {x} {ways}")).collect();
        let expected = format!("/ {0} {0} {1} / {2}", rows.len(), entries.len(), entries.join(" / "));
        assert!(answer(&format!("matrix {strip} --format mtx")).ends_with(&expected), "{strip}");
        let csv = answer(&format!("matrix {strip} --format csv"));
        assert_eq!(format!("[[{}]]", csv.replace(" / ", "],[")), json!(rows).to_string());
    }
}

#[test]
fn a_matrix_is_refused_by_its_true_size_and_cost() {
    let wrapped = run("matrix kings 20 --boundary cylinder --format mtx").out;
    // Two rows that do not touch are one row in which each king has two places: 2^20 + 1 ways.
    assert_eq!(wrapped.lines().find(|line| !line.starts_with('%')), Some("15127 15127 1048577"));
    run("matrix kings 20 --format mtx").fails(3, "over 16384 rows");
    run("matrix dominoes 14 --max-time 0.2").fails(3, "--format mtx");
    run("matrix dominoes 14 --max-memory 9M").fails(3, "memory limit");
}

#[test]
fn no_other_sequence_is_suggested_for_a_torus() {
    let outcome = run("growth dominoes 4 --boundary torus");
    assert!(outcome.status == Some(2) && !outcome.err.contains("cylinder"), "{outcome:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_conjecture_is_priced_and_its_terms_are_not_all_held() {
    // The terms up to 30,000 have 120 MB between them.
    let padded = format!("2,7,-2,-3{}", ",0".repeat(30_000));
    let script = format!("ulimit -d 80000; transmat recurrence kings 4 --threads 1 --check {padded}");
    assert!(crate::shell(&script, ".".as_ref()).lines(0).contains("holds from height 30004 on"));
    run(&format!("recurrence kings 12 --max-time 0.5 --check {padded}")).fails(3, "fewer coefficients");
}

#[test]
fn json_has_strings_where_a_float_would_round() {
    let entries = |weight: &str| object(&format!("matrix kings 1 --weight {weight}"))["rows"].clone();
    assert_eq!(entries("2^53"), json!([[1, 1u64 << 53], [1, 0]]));
    assert_eq!(entries("2^53+1"), json!([["1", "9007199254740993"], ["1", "0"]]));
    assert_eq!(entries("-2^53-1"), json!([["1", "-9007199254740993"], ["1", "0"]]));
    // Each weight is small, and only an entry's product or sum of them is not.
    assert_eq!(object("matrix kings 3 --weight 2^27")["rows"][0][4], "18014398509481984");
    assert_eq!(object("matrix 1x1+fixed:11 2 --weight 2^26,2^52+1")["rows"], json!([["9007199254740993"]]));

    // The last mask has all six rows of cells below covered.
    let (narrow, wide) = (object("matrix 7x7 7"), object("matrix 7x7 14"));
    assert_eq!(narrow["masks"].as_array().unwrap().last(), Some(&json!((1u64 << 42) - 1)));
    assert_eq!(numbers(&wide["masks"]).last(), Some(&((BigInt::from(1) << 84) - 1)));
    assert!(wide["rows"][0][0].is_number());
}

#[test]
fn matrix_market_has_only_entries_of_64_bits() {
    for weight in [i64::MAX, i64::MIN] {
        assert!(answer(&format!("matrix kings 1 --weight {weight} --format mtx")).contains(&format!("1 2 {weight} /")));
    }
    for strip in ["kings 1 --weight 2^63", "kings 1 --weight -2^63-1", "kings 3 --weight 2^32"] {
        let outcome = run(&format!("matrix {strip} --format mtx"));
        outcome.fails(2, "choose text, json or csv");
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn a_formula_carries_its_condition_as_a_comment() {
    for (format, comment) in
        [("pari", " /* for n >= 7 */"), ("mathematica", " (* for n >= 7 *)"), ("sympy", "  # for n >= 7")]
    {
        let line = answer(&format!("formula kings -k 8 --format {format}"));
        assert!(line.ends_with(&format!(")/40320{comment}")), "{line}");
    }
}
