//! The spellings that scripts write, and the exact output that they read.

use crate::{answer, feed};

#[test]
fn other_spellings_are_taken() {
    for (words, printed) in [
        ("count Domino 8", "12988816"),
        ("count king 8×8 --pieces 8", "119138166"),
        ("count dominoes 16x10^18 --mod 998_244_353 --threads 1 --max-time 10m --max-memory 2G", "109736853"),
    ] {
        assert_eq!(answer(words), printed, "{words}");
    }
}

#[test]
fn each_format_has_its_fields_in_order() {
    for (words, printed) in [
        (
            "count kings 2..3x2..3 -k 1..2",
            "2 2 1 4 / 2 2 2 0 / 2 3 1 6 / 2 3 2 4 / 3 2 1 6 / 3 2 2 4 / 3 3 1 9 / 3 3 2 16",
        ),
        (
            "count kings 2..3x2 -k 2 --format csv --method sweep",
            "model,width,height,pieces,boundary,modulus,method,count / kings,2,2,2,open,,sweep,0 / kings,3,2,2,open,,sweep,4",
        ),
        (
            "count kings 4 -k max --mod 10 --format json --method power",
            r#"{"model":"kings","width":"4","height":"4","pieces":"4","boundary":"open","modulus":"10","method":"power","count":"9"}"#,
        ),
        (
            "count dominoes 4x6 --format json --method determinant",
            r#"{"model":"dominoes","width":"4","height":"6","pieces":"full","boundary":"open","modulus":null,"method":"determinant","count":"281"}"#,
        ),
        ("count kings 0..2 -k each --format bfile", "0 1 / 1 1 / 2 1 / 3 1 / 4 4"),
        ("count dominoes 1..3x1..3 --antidiagonals --format bfile --offset 1", "1 0 / 2 1 / 3 1 / 4 0 / 5 2 / 6 0"),
        (
            "recurrence dominoes 5 --step 2 --format json",
            r#"{"order":4,"coefficients":["15","-32","15","-1"],"valid_from":4,"initial":["1","8","95","1183"],"numerator":["1","-7","7","-1"],"denominator":["1","-15","32","-15","1"]}"#,
        ),
        (
            "formula dominoes -k 2 --rectangle --format sympy",
            "(4*w**2*h**2 - 4*w**2*h + w**2 - 4*w*h**2 - 12*w*h + 13*w + h**2 + 13*h - 8)/2  # for w, h >= 2",
        ),
        ("formula kings -k 2 --width 3 --format json", r#"{"expression":"(9*h**2 - 21*h + 14)/2","valid_from":1}"#),
        (
            "growth kings 1..2 --format csv",
            "model,width,boundary,growth,entropy_per_site / kings,1,open,1.61803398874,0.481211825059 / kings,2,open,2.00000000000,0.346573590279",
        ),
        (
            "growth kings 4 --boundary cylinder --format json",
            r#"{"model":"kings","width":"4","boundary":"cylinder","growth":"3.32340427608","entropy_per_site":"0.300247410486"}"#,
        ),
        (
            "matrix dominoes 3 --format json",
            r#"{"masks":[0,1,2,3,4,5,6,7],"rows":[[0,1,0,0,1,0,0,1],[1,0,0,0,0,0,1,0],[0,0,0,0,0,1,0,0],[0,0,0,0,1,0,0,0],[1,0,0,1,0,0,0,0],[0,0,1,0,0,0,0,0],[0,1,0,0,0,0,0,0],[1,0,0,0,0,0,0,0]]}"#,
        ),
        ("matrix dominoes 2 -k any --graded --format csv", "1+x,x,x,x^2 / 1,0,x,0 / 1,x,0,0 / 1,0,0,0"),
        (
            "matrix kings 3 --boundary cylinder --format mtx",
            "%%MatrixMarket matrix coordinate integer general / \
             % A mask has a bit for each column that holds a piece (K); column 1 is bit 0. / \
             % M[s,t] counts the ways in which mask t can follow mask s. / % The count for h rows is (M^(h+1))[0,0]. / \
             4 4 7 / 1 1 1 / 1 2 1 / 1 3 1 / 1 4 1 / 2 1 1 / 3 1 1 / 4 1 1",
        ),
    ] {
        assert_eq!(answer(words), printed, "{words}");
    }
    let function = "(8*x^3 + 2*x^4 + 17*x^5)/(1 - 4*x + 6*x^2 - 4*x^3 + x^4)";
    for (format, power) in [("pari", "^"), ("mathematica", "^"), ("sympy", "**")] {
        assert_eq!(answer(&format!("recurrence kings 3 -k 3 --format {format}")), function.replace('^', power));
    }
}

#[test]
fn a_verdict_in_json_has_every_key() {
    let report = feed("verify dominoes 2..4:2 --against - --format json", "2 2\n4 37\n").lines(1);
    let mismatch = r#"{"line":2,"index":"4","found":"37","expected":"36","mistake":null}"#;
    let summary = r#"{"agreed":1,"disagreed":1,"missing":0,"shift":null,"skipped":0}"#;
    assert_eq!(report, format!("{mismatch} / {summary}"));
}

#[test]
fn a_plan_has_its_labels_in_order() {
    let plan = answer("count kings 20 --explain");
    let labels = plan.split(" / ").filter(|line| !line.starts_with(' ')).filter_map(|line| line.split(':').next());
    assert_eq!(Vec::from_iter(labels).join(" "), "problem method how why states time memory digits others");
}
