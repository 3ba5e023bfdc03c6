//! The notation that every command shares: numbers, ranges and boards.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use crate::arith::Fraction;
use crate::problem::number::Quantity;
pub(super) use crate::problem::number::quote;
use crate::problem::{Pieces, Problem, Span, Steps, Weight};
use crate::solver::resume::Shard;
use crate::table::{FunctionOfN, NearMax, PieceRange, Quadratic, RangeEnd};

type Parsed<T> = Result<T, String>;

/// Whole numbers go up to 10 to this power.
const MOST_DIGITS: usize = 1000;
const NUMBER: Quantity =
    Quantity { name: "a number", examples: "1000, 1e18, 10^18 or 2^64-1", most_digits: MOST_DIGITS };

/// A height, or the row of a hole. The time of a count grows only with its digits.
const HEIGHT: Quantity = Quantity { most_digits: 100_000, ..NUMBER };

/// A coefficient that is computed, such as `3^500`, goes up to 10 to this power.
const MOST_COEFFICIENT_DIGITS: usize = 10_000;

/// A whole number of either sign.
pub(super) fn signed(text: &str) -> Parsed<BigInt> {
    NUMBER.integer(text).map_err(|error| error.to_string())
}

/// A whole number from 0 up.
pub(super) fn number(text: &str) -> Parsed<BigUint> {
    natural(text, NUMBER)
}

fn natural(text: &str, quantity: Quantity) -> Parsed<BigUint> {
    // A batch may have millions of plain numbers, which need no parser.
    if let Ok(word) = text.parse::<u64>() {
        return Ok(word.into());
    }
    let integer = quantity.integer(text).map_err(|error| error.to_string())?;
    integer.try_into().map_err(|_| format!("{} is negative", quote(text)))
}

/// A function such as `2n+1` or `10^n`, if the text has an n.
fn in_n(text: &str, quantity: Quantity) -> Parsed<Option<FunctionOfN>> {
    if !text.contains(['n', 'N']) {
        return Ok(None);
    }
    let quantity = Quantity { examples: "8, n, 2n+1, n^2 or 10^n", ..quantity };
    Ok(Some(match quantity.exponential(text) {
        Some(exponential) => FunctionOfN::Exponential(exponential),
        None => FunctionOfN::Quadratic(Quadratic(quantity.quadratic(text).map_err(|error| error.to_string())?)),
    }))
}

pub(super) fn positive(text: &str) -> Parsed<BigUint> {
    Some(number(text)?).filter(|number| !number.is_zero()).ok_or_else(|| "it must be at least 1".into())
}

/// A positive number. A number too large for `usize` saturates, and is refused later as too much.
pub(super) fn small(text: &str) -> Parsed<usize> {
    Ok(positive(text)?.to_usize().unwrap_or(usize::MAX))
}

/// How many are wanted, from 0 up. A number too large for `u64` saturates.
pub(super) fn amount(text: &str) -> Parsed<u64> {
    Ok(number(text)?.to_u64().unwrap_or(u64::MAX))
}

pub(super) fn seed(text: &str) -> Parsed<u64> {
    number(text)?.to_u64().ok_or_else(|| "a seed is below 2^64".into())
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
    /// `None` if the text is no range. Either end may be empty.
    fn split_at_any_ends(text: &'a str) -> Option<Self> {
        let (first, rest) = text.split_once("..")?;
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        Some(Self { first, last, step })
    }

    /// The same for a range that must have both its ends.
    fn split(text: &'a str) -> Parsed<Option<Self>> {
        match Self::split_at_any_ends(text) {
            Some(range) if range.first.is_empty() || range.last.is_empty() => {
                Err(format!("the range {} needs both its ends, as in 1..10", quote(text)))
            }
            range => Ok(range),
        }
    }
}

fn empty_range(text: &str, step: &BigUint) -> String {
    let cause = if step.is_zero() { "has a step of 0" } else { "runs backwards, so it is empty" };
    format!("the range {} {cause}", quote(text))
}

pub(super) fn extent(text: &str) -> Parsed<Extent> {
    extent_of(text, NUMBER)
}

fn extent_of(text: &str, quantity: Quantity) -> Parsed<Extent> {
    let number = |text| natural(text, quantity);
    let Some(RangeText { first, last, step }) = RangeText::split(text)? else {
        return Ok(Extent { span: Span::only(number(text)?), is_range: false });
    };
    let (first, last, step) = (number(first)?, number(last)?, number(step)?);
    let span = Span::new(first, &last, step.clone()).ok_or_else(|| empty_range(text, &step))?;
    Ok(Extent { span, is_range: true })
}

/// A width or a height, as it was written.
#[derive(Clone, Debug)]
pub(super) enum SideArgument {
    Given(Extent),
    InN(FunctionOfN),
}

fn length(text: &str, quantity: Quantity) -> Parsed<SideArgument> {
    in_n(text, quantity)?
        .map_or_else(|| extent_of(text, quantity).map(SideArgument::Given), |function| Ok(SideArgument::InN(function)))
}

pub(super) fn height(text: &str) -> Parsed<SideArgument> {
    length(text, HEIGHT)
}

/// `WxH`, or `N` with no height.
#[derive(Clone, Debug)]
pub(super) struct Sides {
    pub width: SideArgument,
    pub height: Option<SideArgument>,
}

/// People write `8*8` for the board 8x8. A product with more arithmetic in it, such as `2*10^18`, is one number.
fn may_be_two_sides(text: &str) -> bool {
    let is_plain_side = |side: &str| !side.contains(['+', '-', '*', '/', '^', '(']) && extent(side).is_ok();
    text.split_once('*').is_some_and(|(width, height)| is_plain_side(width) && is_plain_side(height))
}

pub(super) fn sides(text: &str) -> Parsed<Sides> {
    match text.split(['x', 'X', '×']).collect::<Vec<_>>()[..] {
        [side] if may_be_two_sides(side) => Err(format!(
            "the board {} has two readings; write {} for a width and a height, or ({side}) for the side of a square",
            quote(text),
            side.replace('*', "x")
        )),
        [side] => Ok(Sides { width: length(side, NUMBER)?, height: None }),
        [width, height] if !width.is_empty() && !height.is_empty() => {
            Ok(Sides { width: length(width, NUMBER)?, height: Some(self::height(height)?) })
        }
        _ => Err(format!("the board {} needs a width and a height, as in 8x8, or one side alone", quote(text))),
    }
}

/// The value of `-k`.
#[derive(Clone, Debug)]
pub(super) enum Ks {
    One(Pieces),
    Range(PieceRange),
    InN(FunctionOfN),
}

pub(super) fn ks(text: &str) -> Parsed<Ks> {
    if !text.to_ascii_lowercase().contains("max") {
        // A name such as `any` has an n too.
        let is_name = text.len() > 1 && text.chars().all(char::is_alphabetic);
        if !is_name && let Some(function) = in_n(text, NUMBER)? {
            return Ok(Ks::InN(function));
        }
        if text.starts_with(char::is_alphabetic) {
            return text.parse().map(Ks::One).map_err(|error| error.to_string());
        }
        let Extent { span, is_range } = extent(text)?;
        return Ok(if is_range { Ks::Range(PieceRange::Fixed(span)) } else { Ks::One(Pieces::Exactly(span.first)) });
    }
    let Some(RangeText { first, last, step }) = RangeText::split(text)? else {
        return Ok(Ks::One(match end_of_ks(text)? {
            RangeEnd::Number(k) => Pieces::Exactly(k),
            RangeEnd::BelowMax(fewer) => Pieces::fewer_than_max(fewer),
        }));
    };
    let range = NearMax { first: end_of_ks(first)?, last: end_of_ks(last)?, step: number(step)? };
    let is_backwards =
        matches!((&range.first, &range.last), (RangeEnd::BelowMax(first), RangeEnd::BelowMax(last)) if first < last);
    if range.step.is_zero() || is_backwards {
        return Err(empty_range(text, &range.step));
    }
    Ok(Ks::Range(PieceRange::NearMax(range)))
}

/// A number, `max` or `max-J`.
fn end_of_ks(text: &str) -> Parsed<RangeEnd> {
    let lower = text.trim().to_ascii_lowercase();
    match lower.strip_prefix("max").map(str::trim_start) {
        None => number(text).map(RangeEnd::Number),
        Some("") => Ok(RangeEnd::BelowMax(BigUint::ZERO)),
        Some(rest) if rest.starts_with('-') => {
            let fewer = (-signed(rest)?).to_biguint();
            fewer.map(RangeEnd::BelowMax).ok_or_else(|| format!("{} is more than the most that fit", quote(text)))
        }
        Some("imal") => Err("maximal arrangements, to which no piece can be added, are not counted; \
            max counts only those with the most pieces that fit"
            .into()),
        Some(_) => Err(format!("unknown number of pieces {}; write max, or max-2 for two fewer", quote(text))),
    }
}

fn coordinates(text: &str) -> Parsed<(&str, &str)> {
    text.split_once(',').ok_or_else(|| "write a hole as column,row, such as 2,3".into())
}

#[derive(Clone, Debug)]
pub(super) enum Hole {
    At(BigUint, BigUint),
    /// The columns and the rows.
    Range(Box<[Steps; 2]>),
    InN(Box<[FunctionOfN; 2]>),
}

impl Hole {
    /// Adds the hole to a problem, unless the hole depends on n.
    pub fn added_to(&self, problem: Problem) -> Problem {
        match self {
            Self::At(column, row) => problem.hole(column.clone(), row.clone()),
            Self::Range(range) => problem.holes(range[0].clone(), range[1].clone()),
            Self::InN(_) => problem,
        }
    }
}

pub(super) fn hole(text: &str) -> Parsed<Hole> {
    let (column, row) = coordinates(text)?;
    if text.contains("..") {
        return Ok(Hole::Range(Box::new([hole_steps(column, NUMBER)?, hole_steps(row, HEIGHT)?])));
    }
    if in_n(column, NUMBER)?.or(in_n(row, HEIGHT)?).is_none() {
        return Ok(Hole::At(number(column)?, natural(row, HEIGHT)?));
    }
    let coordinate =
        |text, quantity| in_n(text, quantity)?.map_or_else(|| natural(text, quantity).map(FunctionOfN::constant), Ok);
    Ok(Hole::InN(Box::new([coordinate(column, NUMBER)?, coordinate(row, HEIGHT)?])))
}

/// One coordinate of a range of holes: `A`, `A..B`, `A..B:STEP`, or either of those ranges without B.
fn hole_steps(text: &str, quantity: Quantity) -> Parsed<Steps> {
    if text.contains(['n', 'N']) {
        return Err(format!("{} has an n, but a range of holes takes only numbers", quote(text)));
    }
    let number = |text| natural(text, quantity);
    let steps = match RangeText::split_at_any_ends(text) {
        None => Steps::only(number(text)?),
        Some(RangeText { first: "", .. }) => {
            return Err(format!("the range {} needs its start, as in 2..:3", quote(text)));
        }
        Some(RangeText { first, last: "", step }) => Steps::to_the_edge(number(first)?, number(step)?),
        Some(RangeText { first, last, step }) => Steps::new(number(first)?, number(last)?, number(step)?),
    };
    steps.validate().map_err(|_| empty_range(text, &steps.step))?;
    Ok(steps)
}

/// One weight, or one for each term.
#[derive(Clone, Debug, Default)]
pub(super) struct WeightList(pub Vec<Weight>);

pub(super) fn weights(text: &str) -> Parsed<WeightList> {
    text.split(',').map(str::parse).collect::<Result<_, _>>().map(WeightList).map_err(|error| error.to_string())
}

pub(super) fn shard(text: &str) -> Parsed<Shard> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| Some((index.parse::<usize>().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index: index - 1, count }),
        _ => Err("write a shard as I/N, with I from 1 to N".into()),
    }
}

/// Integers or fractions of any length, as people list them: `1,5,1,-1`, `(1, 5, 1, -1)` or `1 5 1 -1`.
#[derive(Clone, Debug)]
pub(super) struct Coefficients(pub Vec<Fraction>);

pub(super) fn coefficients(text: &str) -> Parsed<Coefficients> {
    let list = without_outer_parentheses(text.trim().trim_matches(['[', ']', '{', '}']));
    let items: Vec<_> = if list.contains(',') { list.split(',').collect() } else { list.split_whitespace().collect() };
    if items.is_empty() {
        return Err("list the coefficients, as in 1,5,1,-1".into());
    }
    items.into_iter().map(coefficient).collect::<Parsed<_>>().map(Coefficients)
}

fn coefficient(text: &str) -> Parsed<Fraction> {
    // A coefficient that is written out may have any length, as those that `recurrence` prints do.
    let most_digits = MOST_COEFFICIENT_DIGITS.max(text.len());
    let quantity = Quantity { name: "a coefficient", examples: "2, -1 or 3/4", most_digits };
    let (numerator, denominator) = quantity.rational(text).map_err(|error| error.to_string())?;
    Ok(Fraction::new(numerator, denominator))
}

/// The list inside `(1, 2)`. The parentheses of `(1+1)/3, 1/(1+1)` belong to its numbers, and stay.
fn without_outer_parentheses(list: &str) -> &str {
    let Some(inner) = list.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else { return list };
    let depth_after = |depth: usize, symbol| match symbol {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    if inner.chars().try_fold(0, depth_after).is_some() { inner } else { list }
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
    fn each_error_is_named() {
        for (cause, texts) in [
            ("not a number", &["", "x", "1e", "1+", "2^", "1,000", "٣"][..]),
            ("negative", &["-3", "2-3"]),
            ("whole", &["3.5", "1.000", "1.25e1", "1e-3"]),
            ("too large", &["9^9^9", "1e999999999", "10^1000+1", "1e1001", &"9".repeat(5000)]),
        ] {
            for text in texts {
                assert!(number(text).unwrap_err().contains(cause), "{text}");
            }
        }
    }
}
