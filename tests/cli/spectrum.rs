//! `spectrum`, and `growth` with weights. `docs/spectrum.md` shows the text.

use serde_json::Value;

use crate::{answer, run};

fn objects(words: &str) -> Vec<Value> {
    answer(&format!("{words} --format json")).split(" / ").map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn json_and_csv_have_the_same_numbers_for_each_width() {
    const KEYS: &str = "model,width,boundary,eigenvalues,free_energy_per_site,density,correlation_length,residual";
    let words = "spectrum kings 4..8:2 --boundary cylinder --weight 1/2 --eigenvalues 3";
    let (objects, csv) = (objects(words), answer(&format!("{words} --format csv")));
    let (header, rows) = csv.split_once(" / ").unwrap();
    assert_eq!((header, objects.len(), rows.split(" / ").count()), (KEYS, 3, 3));
    for (object, row) in objects.iter().zip(rows.split(" / ")) {
        let cells: Vec<_> = row.split(',').collect();
        assert!(object.as_object().unwrap().keys().eq(KEYS.split(',')));
        assert_eq!(object["width"], cells[1]);
        let numbers = format!("[[{}],{}]", cells[3].replace(' ', ","), cells[4..].join(","));
        let in_json: Value = KEYS.split(',').skip(3).map(|key| object[key].clone()).collect();
        assert_eq!(serde_json::from_str::<Value>(&numbers).unwrap(), in_json);
        assert_eq!(object["eigenvalues"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn hard_hexagons_have_baxters_entropy_and_density() {
    let found = &objects("spectrum hard-hexagons 18 --boundary cylinder")[0];
    assert!((found["free_energy_per_site"].as_f64().unwrap().exp() - 1.395485972).abs() < 1e-8);
    assert!((found["density"].as_f64().unwrap() - 0.162432921).abs() < 1e-7);
}

#[test]
fn a_range_goes_on_past_a_width_without_tilings() {
    let outcome = run("spectrum 2x2 2..4");
    assert_eq!(outcome.lines(0).split(" / ").map(|line| &line[..1]).collect::<String>(), "#24");
    assert!(outcome.err.contains("no board of width 3"));
    assert!(objects("spectrum 2x2 2")[0]["correlation_length"].is_null());
}

#[test]
fn text_has_fewer_digits_where_fewer_are_sound() {
    // The eigenvalues are 1/2 ± √(1/4 + z).
    assert!(answer("spectrum kings 1 --weight 2e-8").starts_with("eigenvalues: 1.000000020, 2.00000e-8 / "));
}

#[test]
fn a_long_correlation_length_is_told_in_every_format() {
    let resolved = "spectrum wazirs 12 --boundary cylinder --weight 100";
    assert!(answer(resolved).contains("correlation length: 1.15"));
    assert!((objects(resolved)[0]["correlation_length"].as_f64().unwrap() / 1.15e9 - 1.0).abs() < 1e-3);

    let unresolved = "spectrum wazirs 12 --boundary cylinder --weight 1000";
    assert!(answer(unresolved).contains("correlation length: over 1e9 / "));
    assert_eq!(run(unresolved).err, "");
    assert_eq!(objects(unresolved)[0]["correlation_length"], "over 1e9");
    assert!(answer(&format!("{unresolved} --format csv")).contains(",over 1e9,"));
    let in_a_range = run(&unresolved.replace("12", "12..12")).out;
    assert_eq!(in_a_range.lines().nth(1).unwrap().split(' ').nth(3), Some(">1e9"));
}

#[test]
fn bad_input_is_named() {
    for command in ["spectrum", "growth"] {
        for (words, cause) in [
            ("kings 4 --weight 0", "positive numbers, and 0 is not"),
            ("kings 4 --weight -1/2", "positive numbers, and -1/2 is not"),
            ("dominoes 2..4 --weight x,1", "positive numbers, and x is not"),
            ("kings 4 --weight 1,2", "takes one weight"),
            ("kings 4 --weight 1/0", "denominator 0"),
            ("kings 4 --weight nan", "not a weight"),
            ("kings 4 --boundary torus", "torus"),
            ("kings 4 -k 2", "not defined for -k 2"),
            ("kings 0..3", "at least 1"),
            ("T4 5 --weight 2", "no board of width 5"),
        ] {
            run(&format!("{command} {words}")).fails(2, cause);
        }
    }
    run("spectrum kings 4 --weight 1e300").fails(2, "weights from 2^-200 to 2^200");
    run("spectrum kings 4 --eigenvalues 0").fails(2, "--eigenvalues");
    run("spectrum kings 4 -k max").fails(2, "not defined for -k max");
    run("growth kings 4 -k max --weight 2").fails(2, "not for the most pieces");
}

#[test]
fn too_much_is_refused_before_any_output() {
    for (words, cause) in [
        ("spectrum kings 100", "smaller width"),
        ("spectrum kings 1e30", "smaller width"),
        ("spectrum kings 2..60", "smaller width"),
        ("spectrum kings 28 --max-memory 50M", "--max-memory"),
        ("spectrum kings 24 --eigenvalues 1e6", "fewer eigenvalues"),
        ("spectrum kings 3 --weight 1e-20", "has not converged"),
        ("growth kings 30 --weight 1e2000", "smaller width"),
        ("growth dominoes 1e6 --weight 1e2000", "smaller width"),
    ] {
        let outcome = run(words);
        outcome.fails(3, cause);
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn a_piece_that_skips_rows_grows_as_its_copies_do() {
    assert_eq!(answer("growth attacks:0,7 1 --max-time 5s"), answer("growth kings 1"));
}
