//! Numerals against num-bigint, on every instruction set.

use num_bigint::BigInt;

use super::*;

fn rings() -> impl Iterator<Item = Digits<'static>> {
    let of_isa =
        |isa| [Base::Binary, Base::Decimal].map(|base| Digits { isa, ..Digits::new(base, Context::for_tests()) });
    Isa::all().into_iter().flat_map(of_isa)
}

/// The value by halves, with no code of the ring's own.
fn value(ring: &Digits, digits: &[i64]) -> BigInt {
    match digits {
        [] => BigInt::ZERO,
        [digit] => (*digit).into(),
        _ => {
            let (low, high) = digits.split_at(digits.len() / 2);
            value(ring, low) + value(ring, high) * BigInt::from(ring.radix()).pow(low.len() as u32)
        }
    }
}

fn checked_value(ring: &Digits, numeral: &Numeral) -> BigInt {
    assert!(numeral.iter().all(|digit| digit.abs() <= largest(ring)) && numeral.last() != Some(&0));
    value(ring, numeral)
}

fn largest(ring: &Digits) -> i64 {
    ring.radix() / 100 * 57
}

/// Random digits, or the worst case, in which every digit is the largest.
fn operand(ring: &Digits, length: usize, random: &mut fastrand::Rng) -> Numeral {
    let largest = largest(ring);
    match random.u8(..4) {
        0 => Numeral::new(vec![largest; length]),
        1 => Numeral::new(vec![-largest; length]),
        _ => Numeral::new((0..length).map(|_| random.i64(-largest..=largest)).collect()),
    }
}

#[test]
fn products_agree_with_num_bigint_on_both_sides_of_each_length() {
    let mut random = fastrand::Rng::with_seed(21);
    let around = |length: usize| [length - 1, length, length + 1];
    let lengths = [1, Digits::SHORT, 96, 128, 160, 256, 288, 512, 1024, 1100].into_iter().flat_map(around);
    for (ring, length) in rings().flat_map(|ring| lengths.clone().map(move |length| (ring, length))) {
        let a = operand(&ring, length, &mut random);
        for other_length in [length, random.usize(..2 * length + 1)] {
            let b = operand(&ring, other_length, &mut random);
            let [x, y] = [&a, &b].map(|numeral| value(&ring, numeral));
            assert_eq!(checked_value(&ring, &ring.mul(&a, &b)), &x * &y, "{length} by {other_length}");
            assert_eq!(checked_value(&ring, &ring.sub(&a, &b)), &x - &y);
        }
        assert_eq!(checked_value(&ring, &ring.mul(&a, &a)), value(&ring, &a).pow(2));
    }
}

/// num-bigint would take too long, so these are compared modulo a prime.
#[test]
fn long_products_have_the_right_remainder_and_are_split_past_the_longest_transform() {
    const PRIME: i128 = (1 << 61) - 1;
    let mut random = fastrand::Rng::with_seed(22);
    for ring in rings() {
        let remainder = |numeral: &Numeral| {
            numeral
                .iter()
                .rev()
                .fold(0, |high, &digit| (high * i128::from(ring.radix()) + i128::from(digit)).rem_euclid(PRIME))
        };
        for length in [8191, 8192, 16_383, 16_384, 16_385, 40_000, 70_000] {
            let [a, b] = [length, length - 1].map(|length| operand(&ring, length, &mut random));
            for most_products in [Digits::MOST_PRODUCTS, length / 2] {
                let product = Digits { most_products, ..ring }.mul(&a, &b);
                assert_eq!(remainder(&product), remainder(&a) * remainder(&b) % PRIME, "{length}");
                assert!(product.iter().all(|digit| digit.abs() <= largest(&ring)));
            }
        }
    }
}

#[test]
fn the_most_products_of_the_largest_digits_stay_within_three_primes() {
    let bits = (Digits::MOST_PRODUCTS as f64).log2() + 2.0 * (0.57 * Base::Binary as i64 as f64).log2();
    assert!(bits <= Digits::TERM_BITS && Convolution::primes_for(Digits::TERM_BITS) == 3);
    // One term then sums that many products: those of many copies of one pair of factors.
    const LENGTH: usize = 9000;
    let copies = Digits::MOST_PRODUCTS / LENGTH;
    let ring = Digits::new(Base::Binary, Context::for_tests());
    let worst = Numeral::new(vec![largest(&ring); LENGTH]);
    let convolution = Convolution::exact(2 * LENGTH, Digits::TERM_BITS, ring.isa).unwrap();
    let transformed = convolution.transformed(Operand::Signed(&worst), ring.context);
    let factors = vec![Operand::Transformed(&transformed); copies];
    let sum = convolution.sums(&factors, &[SumOfProducts::inner(0, 0, copies)], ring.context, |_, terms, context| {
        Numeral::written(2 * LENGTH + 1, |digits| terms.write_digits(ring.radix(), digits, context))
    });
    assert_eq!(ring.lift(&sum[0]), ring.lift(&worst).pow(2) * copies);
}

#[test]
fn sums_of_many_short_multiples_agree_with_num_bigint() {
    let mut random = fastrand::Rng::with_seed(23);
    for (ring, terms) in rings().flat_map(|ring| [0, 1, 12, 13, 450].map(|terms| (ring, terms))) {
        let long = operand(&ring, 1030, &mut random);
        for factor in [1, -1, i64::from(i32::MAX) / 12, -i64::from(i32::MAX), ring.radix(), -ring.radix()] {
            let terms: Vec<_> = (0..terms).map(|index| (factor, &long, index % 3)).collect();
            let factors: BigInt = terms.iter().map(|term| BigInt::from(ring.radix()).pow(term.2 as u32) * factor).sum();
            assert_eq!(checked_value(&ring, &ring.shifted_sum(&terms)), factors * value(&ring, &long));
        }
    }
}

#[test]
fn conversions_keep_the_value() {
    let [binary, decimal] = [Base::Binary, Base::Decimal].map(|base| Digits::new(base, Context::for_tests()));
    let powers = [0, 1, 17, 18, 60, 540, 541, 1800, 20_000]
        .into_iter()
        .flat_map(|exponent| [2, 3, 10].map(|base| BigInt::from(base).pow(exponent)));
    for number in powers.flat_map(|power| [&power - 1, -&power, power]) {
        for ring in [binary, decimal] {
            assert_eq!(checked_value(&ring, &ring.embed(&number)), number);
            assert_eq!(ring.lift(&ring.embed(&number)), number);
        }
        assert_eq!(decimal.text(&decimal.embed(&number)), number.to_string());
        let parsed = decimal.parse(&number.magnitude().to_string()).unwrap();
        assert_eq!(decimal.lift(&parsed).magnitude(), number.magnitude());
    }
    assert_eq!(["", "-1", "1 2"].map(|text| decimal.parse(text)), [None, None, None]);
}
