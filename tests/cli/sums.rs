//! `count --sum`.

use serde_json::{Value, json};

use crate::{answer, run};

#[test]
fn known_sums_come_out() {
    for (query, sum) in [
        ("dominoes 2x1..5", "19"),
        ("kings 3 -k 0..2", "26"),
        ("dominoes 4x1..1e18 --mod 1e9+7", "318462361"),
        ("dominoes 1..1e18x4 --mod 1e9+7", "318462361"),
        ("dominoes 4xn+1 -n 0..1e18-1 --mod 1e9+7", "318462361"),
        ("wazirs 4x1..8 -k max", "17"),
        ("kings 1x1..3 --weight 1/2", "25/4"),
        ("kings 2x1..5 --boundary torus", "63"),
        ("kings 2x1..5 --boundary torus --verify", "63"),
        ("kings 0x1..1e30", "1000000000000000000000000000000"),
        ("kings 1x1..1e9 -k 0..1", "500000001500000000"),
        // An odd height has one arrangement, and the height 2n has n + 1.
        ("kings 1x1..2e9 -k max", "500000002500000000"),
        ("kings 5x1..1e18 --mod 1", "0"),
    ] {
        assert_eq!(answer(&format!("count {query} --sum")), sum, "{query}");
    }
}

#[test]
fn any_table_is_added_up() {
    for query in [
        "kings 0..4x0..300:7 --hole 2..,3..:4",
        "kings 1..6",
        "kings n -k n -n 1..6",
        "kings 1..4x1..4 --antidiagonals",
        "kings 3x0..200 -k max-3..max:2 --method recurrence",
        "kings 2x0..60 -k 0..max",
        "kings 2x0..60 -k 3..max",
        "wazirs 3x0..400 -k 1..5:2",
    ] {
        let lines = run(&format!("count {query} --mod 1e9")).out;
        let sum: u64 = lines.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
        assert_eq!(answer(&format!("count {query} --mod 1e9 --sum")), (sum % 10u64.pow(9)).to_string(), "{query}");
    }
}

#[test]
fn a_record_names_the_range() {
    assert_eq!(
        answer("count dominoes 2x1..5:2 --sum --format csv"),
        "model,width,height,pieces,boundary,modulus,method,count / dominoes,2,1..5:2,full,open,,sum,12"
    );
}

#[test]
fn a_timed_sum_has_its_seconds_and_its_peak_memory() {
    let outcome = run("count dominoes 2x1..5 --sum --time --format json");
    outcome.fails(0, "method: sum; time: ");
    let mut line: Value = outcome.lines(0).parse().unwrap();
    let line = line.as_object_mut().unwrap();
    assert!(line.remove("seconds").unwrap().is_number());
    assert_eq!(line.remove("peak_bytes").unwrap().is_u64(), cfg!(target_os = "linux"));
    let expected = json!({
        "model": "dominoes", "width": "2", "height": "1..5", "pieces": "full", "boundary": "open", "modulus": null,
        "method": "sum", "count": "19",
    });
    assert_eq!(line, expected.as_object().unwrap());
}

#[test]
fn the_weight_is_the_last_column_of_a_sum() {
    assert_eq!(
        answer("count kings 2x1..3 --sum --weight 2 --format csv"),
        "model,width,height,pieces,boundary,modulus,method,count,weight / kings,2,1..3,any,open,,sum,43,2"
    );
}

#[test]
fn what_has_no_sum_is_named() {
    for (query, status, cause) in [
        ("kings 3", 2, "needs one"),
        ("kings 3x1..5 --weight x", 2, "not x"),
        ("kings 3x1..5 --format bfile", 2, "no format bfile"),
        ("kings 3x1..1e18 --hole 2,2 --mod 7", 2, "outside the 3x1 board"),
        ("kings 3x1..1e18", 3, "the sum"),
        ("kings 4x1..1e18 -k max", 3, "the sum"),
        ("kings 100x1..1e18 --mod 7", 3, "the sum"),
    ] {
        run(&format!("count {query} --sum")).fails(status, cause);
    }
}
