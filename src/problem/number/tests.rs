use super::*;

const NUMBER: Quantity = Quantity { name: "a number", examples: "2", most_digits: 100 };

fn rational(text: &str) -> String {
    let (numerator, denominator) = NUMBER.rational(text).unwrap();
    format!("{numerator}/{denominator}")
}

fn error(text: &str, domain: Domain) -> Option<NumberError> {
    let evaluator = Evaluator { domain, most_digits: NUMBER.most_digits, n: None };
    syntax::parse(text).and_then(|expression| evaluator.result(&expression)).err()
}

#[test]
fn operators_have_the_usual_precedence() {
    for (text, value) in [
        ("1+1/2", "3/2"),
        ("1/2+1", "3/2"),
        ("-1+2", "1/1"),
        ("2^6-1/3", "191/3"),
        ("10-3-2", "5/1"),
        ("1/2/3", "1/6"),
        ("1/2*3", "3/2"),
        ("2*10^3", "2000/1"),
        ("-2^2", "-4/1"),
        ("(-2)^2", "4/1"),
        ("2^3^2", "512/1"),
        ("2**-2*3", "3/4"),
        ("(-2/3)^-3", "-27/8"),
        ("6/-4", "-3/2"),
        (" 2 * ( 1 + 2 ) − 1 ", "5/1"),
        ("2(1+2)", "6/1"),
        ("1E+2+1e-2-1", "9901/100"),
        ("1_000.5", "2001/2"),
        (".5+2.", "5/2"),
        ("0^0", "1/1"),
        ("0/5", "0/1"),
        ("(-1)^(10^99+1)", "-1/1"),
    ] {
        assert_eq!(rational(text), value, "{text}");
    }
}

/// The other method adds up products of fractions in machine integers, and has no parser.
#[test]
fn random_sums_of_products_have_their_values() {
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..2000 {
        let mut text = String::new();
        let (mut sum_above, mut sum_below) = (0i128, 1i128);
        for _ in 0..random.usize(1..=3) {
            let is_negative = random.bool();
            text += if is_negative { "-" } else { "+" };
            let (mut above, mut below) = (if is_negative { -1 } else { 1 }, 1);
            for place in 0..random.usize(1..=3) {
                let (base, exponent) = (random.i128(1..10), random.u32(0..4));
                let divides = place > 0 && random.bool();
                if place > 0 {
                    text += if divides { "/" } else { "*" };
                }
                text += &if exponent == 1 { base.to_string() } else { format!("{base}^{exponent}") };
                *(if divides { &mut below } else { &mut above }) *= base.pow(exponent);
            }
            (sum_above, sum_below) = (sum_above * below + above * sum_below, sum_below * below);
        }
        let common = num_integer::gcd(sum_above, sum_below);
        assert_eq!(rational(&text), format!("{}/{}", sum_above / common, sum_below / common), "{text}");
    }
}

#[test]
fn polynomials_are_multiplied_out() {
    for (text, coefficients) in [
        ("n", [0, 1, 0]),
        ("-2N^2+3*n-1", [-1, 3, -2]),
        ("1e3n", [0, 1000, 0]),
        ("2^3*n", [0, 8, 0]),
        ("n(n+1)", [0, 1, 1]),
        ("(2n-1)^2", [1, -4, 4]),
        ("(4n+2)/2", [1, 2, 0]),
        ("n^0", [1, 0, 0]),
    ] {
        assert_eq!(NUMBER.read(text, Domain::Quadratics).unwrap().numerators, coefficients.map(BigInt::from), "{text}");
    }
}

#[test]
fn each_error_has_its_cause() {
    use NumberError::*;
    for (cause, texts) in [
        (
            Syntax,
            &["", "x", "1e", "e3", "1+", "2^", "--1", "(1", "1)", "()", "1 2", "2 n", "n2", ".", "_", "1,0", "٣"][..],
        ),
        (TooManyOperands, &[&"1^".repeat(50_000), &"(".repeat(50_000), &"1+".repeat(50_000)]),
        (SignAfterBlank, &["2 -1", "2 +1"]),
        (AmbiguousProduct('^'), &["2^2n", "2^2(3)"]),
        (AmbiguousProduct('/'), &["1/2n", "6/2(1+2)"]),
        (AmbiguousPoint, &["1.000", "2*12.500"]),
        (TooLarge, &["10^100+1", "10^10^18", "9^9^9^9", "2^-10^18", "1e999999999999999999999", &"9".repeat(5000)]),
        (ZeroDenominator, &["1/0", "0^-1", "1/(2-2)"]),
        (FractionalExponent, &["4^(1/2)", "4^0.5"]),
        (NotWhole, &["3.5", "1e-3", "1.25e1", "7/2", "n/2"]),
        (NotQuadratic, &["n^3", "n*n*n", "n^1e99", "1/n", "n^-1", "10^n"]),
    ] {
        for text in texts {
            assert_eq!(error(text, Domain::Quadratics), Some(cause), "{text}");
        }
    }
    assert_eq!(error("n-n", Domain::Integers), Some(Syntax));
    for text in ["10^100", "2*10^100-10^100", "2.5*10^3", "0.125*8", "1.000e3", "8/2"] {
        assert_eq!(error(text, Domain::Integers), None, "{text}");
    }
}

#[test]
fn an_exponential_has_a_value_for_each_n() {
    let at = |text: &str, n: u32| NUMBER.exponential(text).unwrap().at(&n.into()).map(|value| value.to_string());
    for (text, value) in
        [("10^n", "1000"), ("2^n-1", "7"), ("n*2^(2n+1)", "384"), ("(3^n-1)/2", "13"), ("2^2^n", "256")]
    {
        assert_eq!(at(text, 3).unwrap(), value, "{text}");
    }
    assert!(at("10^n", 101).is_err() && at("2^(n-1)", 0).is_err());
    assert!(["n^2", "2^3*n", "2^2n", "8"].iter().all(|text| NUMBER.exponential(text).is_none()));
}
