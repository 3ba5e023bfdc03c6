//! The notation that every command shares: numbers, ranges, boards, sizes and spans of time.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_traits::{Pow, ToPrimitive, Zero};

use crate::arith::Fraction;
use crate::problem::Pieces;
use crate::solver::resume::Shard;
use crate::table::{End, NearMax, PieceRange, Quadratic, Span};
use crate::weight::Weight;

type Parsed<T> = Result<T, String>;

const MOST_DIGITS: usize = 1000;

/// A user's text inside a message: quoted, escaped and short.
pub(super) fn quote(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}

enum Flaw {
    Syntax,
    Fraction,
    TooLarge,
}

impl Flaw {
    fn in_words(self, text: &str) -> String {
        match self {
            Self::Syntax => format!("{} is not a number; write one like 1000, 1e18, 10^18 or 2^64-1", quote(text)),
            Self::Fraction => format!("{} is not a whole number", quote(text)),
            Self::TooLarge => format!("{} is too large; numbers go up to 10^{MOST_DIGITS}", quote(text)),
        }
    }
}

/// A sum of terms such as `1_000`, `1e18` and `2^64`, read exactly.
pub(super) fn number(text: &str) -> Parsed<BigUint> {
    if let Ok(word) = text.parse::<u64>() {
        return Ok(word.into());
    }
    let sum = sum(text).map_err(|flaw| flaw.in_words(text))?;
    let natural = sum.to_biguint().ok_or_else(|| format!("{} is negative", quote(text)))?;
    bounded(natural).map_err(|flaw| flaw.in_words(text))
}

fn sum(text: &str) -> Result<BigInt, Flaw> {
    signed_terms(text).into_iter().map(|(sign, unsigned)| Ok(sign * BigInt::from(term(&unsigned)?))).sum()
}

fn signed_terms(text: &str) -> Vec<(i32, String)> {
    let plain =
        text.trim().to_ascii_lowercase().replace('_', "").replace("**", "^").replace("e+", "e").replace('-', "+-");
    let split_sign = |signed: &str| signed.strip_prefix('-').map_or((1, signed.into()), |rest| (-1, rest.into()));
    plain.strip_prefix('+').unwrap_or(&plain).split('+').map(split_sign).collect()
}

/// A sum of terms such as `1`, `2n` and `n^2`, if one of them has an n.
fn in_n(text: &str) -> Parsed<Option<Quadratic>> {
    if !text.contains(['n', 'N']) {
        return Ok(None);
    }
    let unknown = || format!("{} is not a number, nor one like n, 2n+1, n-1 or n^2", quote(text));
    let mut quadratic = Quadratic::default();
    for (sign, unsigned) in signed_terms(text) {
        let (factor, degree) = match unsigned.split_once('n') {
            None => (unsigned.as_str(), 0),
            Some((factor, "")) => (factor, 1),
            Some((factor, "^2")) => (factor, 2),
            Some(_) => return Err(unknown()),
        };
        let factor = if factor.is_empty() && degree > 0 { "1" } else { factor.strip_suffix('*').unwrap_or(factor) };
        quadratic.0[degree] += sign * BigInt::from(term(factor).map_err(|_| unknown())?);
    }
    Ok(Some(quadratic))
}

fn bounded(number: BigUint) -> Result<BigUint, Flaw> {
    let fits = number.bits() < 3 * MOST_DIGITS as u64 || number <= Pow::pow(BigUint::from(10u32), MOST_DIGITS);
    if fits { Ok(number) } else { Err(Flaw::TooLarge) }
}

fn digits(text: &str) -> Result<BigUint, Flaw> {
    match text.len() {
        _ if !text.bytes().all(|byte| byte.is_ascii_digit()) => Err(Flaw::Syntax),
        length if length > 2 * MOST_DIGITS => Err(Flaw::TooLarge),
        _ => text.parse().map_err(|_| Flaw::Syntax),
    }
}

/// The size is checked before the power is taken.
fn power(base: BigUint, exponent: &BigUint) -> Result<BigUint, Flaw> {
    let is_small = base.bits() <= 1 || exponent * (base.bits() - 1) <= (4 * MOST_DIGITS).into();
    if is_small { Ok(Pow::pow(base, exponent)) } else { Err(Flaw::TooLarge) }
}

fn term(text: &str) -> Result<BigUint, Flaw> {
    if let Some((base, exponent)) = text.split_once('^') {
        if exponent.matches('^').count() > 8 {
            return Err(Flaw::TooLarge);
        }
        return bounded(power(digits(base)?, &term(exponent)?)?);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scaled = digits(&format!("{whole}{fraction}"))? * power(10u32.into(), &digits(exponent)?)?;
    let unit = power(10u32.into(), &fraction.len().into())?;
    // 1.000 might be a thousand, so a point needs an exponent.
    if mantissa.contains('.') && (mantissa == text || !(&scaled % &unit).is_zero()) {
        return Err(Flaw::Fraction);
    }
    bounded(scaled / unit)
}

pub(super) fn positive(text: &str) -> Parsed<BigUint> {
    Some(number(text)?).filter(|number| !number.is_zero()).ok_or_else(|| "it must be at least 1".into())
}

/// A positive number. One past a word saturates, and is refused later as too much.
pub(super) fn small(text: &str) -> Parsed<usize> {
    Ok(positive(text)?.to_usize().unwrap_or(usize::MAX))
}

/// How many are wanted, from 0 up. One past a word saturates.
pub(super) fn amount(text: &str) -> Parsed<u64> {
    Ok(number(text)?.to_u64().unwrap_or(u64::MAX))
}

pub(super) fn seed(text: &str) -> Parsed<u64> {
    number(text)?.to_u64().ok_or_else(|| "a seed is below 2^64".into())
}

pub(super) fn signed(text: &str) -> Parsed<BigInt> {
    match text.strip_prefix('-') {
        Some(magnitude) => Ok(-BigInt::from(number(magnitude)?)),
        None => Ok(number(text)?.into()),
    }
}

/// A number or a range, as it was written.
#[derive(Clone, Debug)]
pub(super) struct Extent {
    pub span: Span,
    pub is_range: bool,
}

/// The parts of `first..last:step`.
struct RangeText<'a> {
    first: &'a str,
    last: &'a str,
    step: &'a str,
}

impl<'a> RangeText<'a> {
    /// `None` if the text is no range.
    fn split(text: &'a str) -> Parsed<Option<Self>> {
        let Some((first, rest)) = text.split_once("..") else { return Ok(None) };
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        if first.is_empty() || last.is_empty() {
            return Err(format!("the range {} needs both its ends, as in 1..10", quote(text)));
        }
        Ok(Some(Self { first, last, step }))
    }
}

fn empty_range(text: &str, step: &BigUint) -> String {
    let cause = if step.is_zero() { "has a step of 0" } else { "runs backwards, so it is empty" };
    format!("the range {} {cause}", quote(text))
}

pub(super) fn extent(text: &str) -> Parsed<Extent> {
    let Some(RangeText { first, last, step }) = RangeText::split(text)? else {
        return Ok(Extent { span: Span::only(number(text)?), is_range: false });
    };
    let (first, last, step) = (number(first)?, number(last)?, number(step)?);
    let span = Span::new(first, &last, step.clone()).ok_or_else(|| empty_range(text, &step))?;
    Ok(Extent { span, is_range: true })
}

#[derive(Clone, Debug)]
pub(super) enum Length {
    Given(Extent),
    InN(Quadratic),
}

fn length(text: &str) -> Parsed<Length> {
    Ok(if let Some(quadratic) = in_n(text)? { Length::InN(quadratic) } else { Length::Given(extent(text)?) })
}

/// `WxH`, or `N` with no height.
#[derive(Clone, Debug)]
pub(super) struct Sides {
    pub width: Length,
    pub height: Option<Length>,
}

pub(super) fn sides(text: &str) -> Parsed<Sides> {
    match text.split(['x', 'X', '×']).collect::<Vec<_>>()[..] {
        [side] => Ok(Sides { width: length(side)?, height: None }),
        [width, height] if !width.is_empty() && !height.is_empty() => {
            Ok(Sides { width: length(width)?, height: Some(length(height)?) })
        }
        _ => Err(format!("the board {} needs a width and a height, as in 8x8, or one side alone", quote(text))),
    }
}

#[derive(Clone, Debug)]
pub(super) enum Ks {
    One(Pieces),
    Range(PieceRange),
    InN(Quadratic),
}

pub(super) fn ks(text: &str) -> Parsed<Ks> {
    if !text.to_ascii_lowercase().contains("max") {
        if let Ok(Some(quadratic)) = in_n(text) {
            return Ok(Ks::InN(quadratic));
        }
        if text.starts_with(char::is_alphabetic) {
            return text.parse().map(Ks::One).map_err(|error| error.to_string());
        }
        let Extent { span, is_range } = extent(text)?;
        return Ok(if is_range { Ks::Range(PieceRange::Fixed(span)) } else { Ks::One(Pieces::Exactly(span.first)) });
    }
    let Some(RangeText { first, last, step }) = RangeText::split(text)? else {
        return Ok(Ks::One(match end_of_ks(text)? {
            End::Number(k) => Pieces::Exactly(k),
            End::BelowMax(fewer) => Pieces::fewer_than_max(fewer),
        }));
    };
    let range = NearMax { first: end_of_ks(first)?, last: end_of_ks(last)?, step: number(step)? };
    let is_backwards =
        matches!((&range.first, &range.last), (End::BelowMax(first), End::BelowMax(last)) if first < last);
    if range.step.is_zero() || is_backwards {
        return Err(empty_range(text, &range.step));
    }
    Ok(Ks::Range(PieceRange::NearMax(range)))
}

/// A number, `max` or `max-J`.
fn end_of_ks(text: &str) -> Parsed<End> {
    let lower = text.trim().to_ascii_lowercase();
    match lower.strip_prefix("max").map(str::trim_start) {
        None => number(text).map(End::Number),
        Some("") => Ok(End::BelowMax(BigUint::ZERO)),
        Some(rest) if rest.starts_with('-') => {
            let excess = sum(&rest.replace(' ', "")).map_err(|flaw| flaw.in_words(&rest[1..]))?;
            let fewer = (-excess).to_biguint();
            fewer.map(End::BelowMax).ok_or_else(|| format!("{} is more than the most that fit", quote(text)))
        }
        Some(_) => Err(format!("unknown number of pieces {}; write max, or max-2 for two fewer", quote(text))),
    }
}

fn coordinates(text: &str) -> Parsed<(&str, &str)> {
    text.split_once(',').ok_or_else(|| "write a hole as column,row, such as 2,3".into())
}

pub(super) fn cell(text: &str) -> Parsed<(BigUint, BigUint)> {
    let (column, row) = coordinates(text)?;
    Ok((number(column)?, number(row)?))
}

#[derive(Clone, Debug)]
pub(super) enum Hole {
    At(BigUint, BigUint),
    InN(Box<[Quadratic; 2]>),
}

pub(super) fn hole(text: &str) -> Parsed<Hole> {
    let (column, row) = coordinates(text)?;
    if in_n(column)?.or(in_n(row)?).is_none() {
        return cell(text).map(|(column, row)| Hole::At(column, row));
    }
    let coordinate = |text| in_n(text)?.map_or_else(|| number(text).map(Quadratic::constant), Ok);
    Ok(Hole::InN(Box::new([coordinate(column)?, coordinate(row)?])))
}

/// One weight, or one for each term.
#[derive(Clone, Debug, Default)]
pub(super) struct Weights(pub Vec<Weight>);

pub(super) fn weights(text: &str) -> Parsed<Weights> {
    // Whole numbers may also be written as everywhere else, such as 2^64-1.
    let in_our_notation = |text: &str| {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        Weight::ratio(sum(above).ok()?, sum(below).ok()?).ok()
    };
    let weight = |text: &str| text.parse().or_else(|error| in_our_notation(text).ok_or_else(|| format!("{error}")));
    text.split(',').map(weight).collect::<Parsed<_>>().map(Weights)
}

pub(super) fn shard(text: &str) -> Parsed<Shard> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| Some((index.parse::<usize>().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index: index - 1, count }),
        _ => Err("write a shard as I/N, with I from 1 to N".into()),
    }
}

pub(crate) fn bytes(text: &str) -> Parsed<u64> {
    let size = text.parse::<bytesize::ByteSize>().map_err(|_| "write a size like 500M, 2G or 2GiB")?;
    Ok(size.as_u64())
}

/// `None` is no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimit(pub Option<Duration>);

pub(crate) fn time_limit(text: &str) -> Parsed<TimeLimit> {
    let lower = text.to_ascii_lowercase();
    let seconds = lower.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match seconds.or_else(|| humantime::parse_duration(&lower).ok()) {
        None if lower != "none" => Err("write a span like 90s, 10m or 3d, or none".into()),
        limit => Ok(TimeLimit(limit)),
    }
}

/// Integers or fractions of any length, as people list them: `1,5,1,-1`, `(1, 5, 1, -1)` or `1 5 1 -1`.
#[derive(Clone, Debug)]
pub(super) struct Coefficients(pub Vec<Fraction>);

pub(super) fn coefficients(text: &str) -> Parsed<Coefficients> {
    let list = text.trim().trim_matches(['(', ')', '[', ']', '{', '}']).replace('−', "-");
    let items: Vec<_> =
        if list.contains(',') { list.split(',').map(str::trim).collect() } else { list.split_whitespace().collect() };
    if items.is_empty() {
        return Err("list the coefficients, as in 1,5,1,-1".into());
    }
    items
        .into_iter()
        .map(|item| item.parse().or_else(|_| signed(item).map(Fraction::from)))
        .collect::<Parsed<_>>()
        .map(Coefficients)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_exactly() {
        for (text, value) in [
            ("1_000_000", "1000000"),
            ("1e18", "1000000000000000000"),
            ("1E+18", "1000000000000000000"),
            ("1e23", "100000000000000000000000"),
            ("1e9+7", "1000000007"),
            ("2^64-1", "18446744073709551615"),
            ("2**3^2", "512"),
            ("2.5e3", "2500"),
            ("0^0", "1"),
        ] {
            assert_eq!(number(text).unwrap().to_string(), value);
        }
        assert_eq!(number("10^1000").unwrap().to_string().len(), 1001);
    }

    #[test]
    fn each_flaw_is_named() {
        for (cause, texts) in [
            ("not a number", &["", "x", "1e", "1e-3", "1+", "2^", "1,000", "٣"][..]),
            ("negative", &["-3", "2-3"]),
            ("whole", &["3.5", "1.000", "1.25e1"]),
            ("too large", &["9^9^9", "1e999999999", "10^1000+1", "1e1001", &"9".repeat(5000), &"1^".repeat(50_000)]),
        ] {
            for text in texts {
                assert!(number(text).unwrap_err().contains(cause), "{text}");
            }
        }
    }
}
