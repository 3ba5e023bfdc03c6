//! `count`: answers, ranges, formats and drawn boards.

use serde_json::{Value, json};
use transmat::BigUint;

use crate::{answer, as_saved, feed, run};

#[test]
fn known_answers() {
    for (query, count) in [
        ("dominoes 4x11", "51205"),
        ("KING 3 -k 2", "16"),
        ("kings 8×8 --pieces 8", "119138166"),
        ("kings 3 -k each", "0 1 / 1 9 / 2 16 / 3 8 / 4 1"),
        ("kings 3 -k each --mod 1", "0 0 / 1 0 / 2 0 / 3 0 / 4 0"),
        ("dominoes 5x251346744251346744 --mod 998244353", "295381485"),
        ("dominoes 3x62247088 --mod 12357", "4037"),
        ("kings 18x1e18 --mod 998244353", "449680468"),
        ("kings 1e18x8 --mod 1e6", "220519"),
        ("dominoes 8 --hole 1,1 --hole 8,8", "0"),
        ("dominoes 3 --hole 2,2 --hole 2,2", "2"),
        ("dominoes 3 --boundary torus --hole 1,2", "8"),
        ("kings 5 --boundary torus -k max", "10"),
    ] {
        assert_eq!(answer(&format!("count {query}")), count, "{query}");
    }
    let large = answer("count kings 26");
    assert!(large.len() == 90 && large.starts_with("3682220489") && large.ends_with("3328316979"));
}

#[test]
fn answers_that_need_no_work_come_at_any_size() {
    for (query, count) in [
        ("dominoes 1e999+1", "0"),
        ("kings 1e18 -k 1e36", "0"),
        ("kings 1e18 --mod 1", "0"),
        ("kings 0x1e1000", "1"),
        ("kings 1e1000 -k 0", "1"),
        ("dominoes 1e18 --hole 1,1 --hole 2,2", "0"),
    ] {
        let line: Value = answer(&format!("count {query} --format json")).parse().unwrap();
        assert_eq!((&line["count"], &line["method"]), (&json!(count), &json!("trivial")), "{query}");
    }
}

#[test]
fn formats() {
    for (query, lines) in [
        ("dominoes 2x1..4", "1 1 / 2 2 / 3 3 / 4 5"),
        ("dominoes 2..6:2", "2 2 / 4 36 / 6 6728"),
        ("kings 1..2x2..3 -k 1..2", "1 2 1 2 / 1 2 2 0 / 1 3 1 3 / 1 3 2 1 / 2 2 1 4 / 2 2 2 0 / 2 3 1 6 / 2 3 2 4"),
        ("kings 0..3 -k each --format bfile", "0 1 / 1 1 / 2 1 / 3 1 / 4 4 / 5 1 / 6 9 / 7 16 / 8 8 / 9 1"),
        ("dominoes 2x3..5 --format bfile --offset -1", "-1 3 / 0 5 / 1 8"),
        ("kings 1..3x1..3 --antidiagonals --format bfile --offset 1", "1 2 / 2 3 / 3 3 / 4 5 / 5 5 / 6 5"),
        (
            "kings 4 -k max --method sweep --format csv",
            "model,width,height,pieces,boundary,modulus,method,count / kings,4,4,4,open,,sweep,79",
        ),
    ] {
        assert_eq!(answer(&format!("count {query}")), lines);
    }
    let mut line: Value = answer("count dominoes 11x4 --mod 1e3 --method power --format json --time").parse().unwrap();
    let line = line.as_object_mut().unwrap();
    assert!(line.remove("seconds").unwrap().is_number() && line.remove("peak_bytes").is_some());
    let expected = json!({
        "model": "dominoes", "width": "11", "height": "4", "pieces": "full", "boundary": "open", "modulus": "1000",
        "method": "power", "count": "205",
    });
    assert_eq!(line, expected.as_object().unwrap());
    run("count dominoes 2x4780..4790 --format bfile").fails(0, "term 4786 has over 1,000 digits");
}

#[test]
fn a_range_in_one_pass_equals_its_boards_one_by_one() {
    for puzzle in ["dominoes", "dominoes -k any", "dominoes -k 0..40:7", "kings", "kings -k each", "kings -k max"] {
        for options in ["", "--boundary cylinder --mod 1e6", "--boundary torus --mod 101", "--hole 1,1"] {
            for boards in ["4x1..12", "1..13:3x3", "1..3x1..6"] {
                let query = format!("count {puzzle} {boards} {options}");
                let expected = answer(&format!("{query} --method profile-dp"));
                let is_total = !puzzle.contains("-k") || puzzle.ends_with("any");
                let recurrence = (is_total && !options.contains("hole")).then_some("recurrence");
                for method in ["auto", "sweep"].into_iter().chain(recurrence) {
                    assert_eq!(answer(&format!("{query} --method {method}")), expected, "{query} by {method}");
                }
            }
        }
    }
}

#[test]
fn a_drawn_aztec_diamond_has_a_power_of_two_tilings() {
    for order in [1usize, 2, 5, 12] {
        let distance = |index: usize| (2 * index + 1).abs_diff(2 * order);
        let row = |y| (0..2 * order).map(move |x| if distance(x) + distance(y) <= 2 * order { '.' } else { '#' });
        let drawing: String = (0..2 * order).flat_map(|y| row(y).chain(['\n'])).collect();
        let expected = BigUint::from(1u32) << (order * (order + 1) / 2);
        assert_eq!(feed("count dominoes --board -", drawing).lines(0), expected.to_string());
    }
}

#[test]
fn a_drawing_counts_the_same_however_it_is_saved() {
    let expected = answer("count kings 4x3 --hole 1,1 --hole 4,1 --hole 2,2 --hole 3,3 --boundary cylinder -k each");
    for drawing in ["#..X\n.x..\n..*.\n", "# . . X \n. x . .\n.\t.\t*\t.\n"].into_iter().flat_map(as_saved) {
        assert_eq!(feed("count kings --board - --boundary cylinder -k each", drawing).lines(0), expected);
    }
}

#[test]
fn explain_draws_the_holes_and_counts_nothing() {
    let plan = answer("count dominoes 3x2 --hole 3,1 --hole 3,2 --explain");
    assert!(plan.contains("board:   . . # /          . . # / method:"), "{plan}");
    assert!(answer("count kings 38 --explain --max-memory 9G").contains("method:  sweep"));
}

#[test]
fn verify_says_what_it_checked() {
    run("count kings 6 --verify").fails(0, "agrees with profile-dp");
    run("count kings 24 --verify").fails(0, "modulo the spare prime");
    let unchecked = run("count dominoes 200x1e18 --hole 1,1 --hole 1,1e18 --mod 101 --verify");
    unchecked.fails(3, "nothing independent can check");
    assert_eq!(unchecked.out, "");
    assert_eq!(
        crate::feed("batch --verify", "dominoes 200x1e18 --hole 1,1 --hole 1,1e18 --mod 101\nkings 2\n").lines(3),
        "error / 5"
    );
    assert!(answer("count kings 8 --verify --format json").contains(r#""verified":"sweep agrees with profile-dp""#));
    run("verify dominoes 200x1e18 --hole 1,1 --hole 1,1e18 --mod 101").fails(3, "nothing independent");
}

#[test]
#[cfg(target_os = "linux")]
fn a_memory_limit_is_kept_by_slower_means() {
    let line = |options: &str| answer(&format!("count kings 27 --format json --time {options}")).parse::<Value>();
    let (free, limited) = (line("").unwrap(), line("--max-memory 28M").unwrap());
    assert_eq!(free["count"], limited["count"]);
    assert!(limited["peak_bytes"].as_u64() < Some(28_000_000) && free["peak_bytes"].as_u64() > Some(28_000_000));
}

#[test]
fn a_b_file_with_gaps_gets_a_warning() {
    let gapped = run("count dominoes 0..4:2 --format bfile");
    gapped.fails(0, "--offset");
    assert_eq!(gapped.lines(0), "0 1 / 2 2 / 4 36");
    for query in ["0..4:2 --offset 0", "0..4", "2..3:2", "2..4:2x2..4:2"] {
        assert_eq!(run(&format!("count dominoes {query} --format bfile")).err, "", "{query}");
    }
}

#[test]
fn csv_shows_the_weight_and_a_b_file_takes_no_fraction() {
    let row = "model,width,height,pieces,boundary,modulus,method,count,weight / kings,3,3,any,open,,power,163,2";
    assert_eq!(answer("count kings 3 --weight 2 --format csv --method power"), row);
    run("count kings 1..3 --weight 1/2 --format bfile").fails(2, "--format csv");
    assert_eq!(answer("count kings 1..1 --weight 1/2 --format bfile --mod 7"), "1 5");
}

#[test]
fn the_times_of_the_rows_add_up_to_no_more_than_the_whole() {
    let batch = crate::feed("batch --time --format json", "kings 16\n".to_owned() + &"kings 1\n".repeat(50));
    for outcome in [batch, run("count kings 1..16 --time --format json")] {
        let number_after = |text: &str, key: &str| -> f64 {
            text.split(key).nth(1).unwrap().split([',', ' ']).next().unwrap().parse().unwrap()
        };
        let rows: f64 = outcome.out.lines().map(|line| number_after(line, r#""seconds":"#)).sum();
        assert!(rows <= number_after(&outcome.err, "time: ") + 1e-4, "{}", outcome.out);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_peak_memory_is_read_once_for_each_answer() {
    let peaks = |outcome: crate::Outcome| {
        let peak = |line: &str| line.parse::<Value>().unwrap()["peak_bytes"].as_u64().unwrap();
        Vec::from_iter(outcome.out.lines().map(peak))
    };
    let of_one_answer = peaks(run("count kings 8 -k each --time --format json"));
    assert_eq!(of_one_answer, [of_one_answer[0]; 17]);
    // The second query of the batch has the board of the first, and needs far more memory.
    let of_a_batch = peaks(crate::feed("batch --time --format json", "kings 27 -k 0\nkings 27\n"));
    assert!(of_a_batch[0] < of_a_batch[1], "{of_a_batch:?}");
    let of_a_range = peaks(run("count kings 1..27:26 --time --format json"));
    assert!(of_a_range[0] < of_a_range[1], "{of_a_range:?}");
}

#[test]
fn a_count_that_is_computed_in_decimal_is_the_one_that_the_library_gives_in_binary() {
    use transmat::{Pieces, Problem, Solver};
    let cases = [
        ("dominoes 2x100001", Problem::dominoes(2, 100_001)),
        ("dominoes 6x9000", Problem::dominoes(6, 9000)),
        ("kings 4x20001", Problem::kings(4, 20_001)),
        ("kings 4x9000 --hole 2,4000", Problem::kings(4, 9000).hole(2u32, 4000u32)),
        ("kings 4x20000 -k max", Problem::kings(4, 20_000).pieces(Pieces::Max)),
        ("kings 5x20000 -k max", Problem::kings(5, 20_000).pieces(Pieces::Max)),
    ];
    for (words, problem) in cases {
        let binary = Solver::new().count(&problem).unwrap();
        assert_eq!(run(&format!("count {words}")).lines(0), binary.values()[0].to_string(), "{words}");
    }
}
