//! Non-negative real numbers between proven bounds, in binary fixed point.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{binary_power, huge};
use crate::problem::Result;
use crate::runtime::Context;

/// A number from `low` / 2^bits to `high` / 2^bits. Every operation rounds outwards.
#[derive(Clone, Debug)]
pub(crate) struct Interval {
    pub low: BigUint,
    pub high: BigUint,
    pub bits: u64,
}

impl Interval {
    pub fn ratio(numerator: impl Into<BigUint>, denominator: impl Into<BigUint>, bits: u64) -> Self {
        let scaled = numerator.into() << bits;
        let denominator = denominator.into();
        Self { low: &scaled / &denominator, high: scaled.div_ceil(&denominator), bits }
    }

    fn with(&self, low: BigUint, high: BigUint) -> Self {
        Self { low, high, bits: self.bits }
    }

    pub fn add(&self, other: &Self) -> Self {
        self.with(&self.low + &other.low, &self.high + &other.high)
    }

    /// The difference must be known not to be negative.
    pub fn sub(&self, other: &Self) -> Self {
        let minus = |a: &BigUint, b: &BigUint| a - a.min(b);
        self.with(minus(&self.low, &other.high), minus(&self.high, &other.low))
    }

    pub fn mul(&self, other: &Self) -> Self {
        let high = huge::product(&self.high, &other.high);
        let is_inexact = high.trailing_zeros().is_some_and(|zeros| zeros < self.bits);
        self.with(huge::product(&self.low, &other.low) >> self.bits, (high >> self.bits) + u32::from(is_inexact))
    }

    /// The quotient, unless the divisor may be 0.
    pub fn div(&self, divisor: &Self) -> Option<Self> {
        let high = (!divisor.low.is_zero()).then(|| (&self.high << self.bits).div_ceil(&divisor.low))?;
        Some(self.with((&self.low << self.bits) / &divisor.high, high))
    }

    /// A power of a number that is known to be at most 1. It ends early once the power is below the last place.
    pub fn power_below_one(&self, exponent: &BigUint) -> Self {
        let is_negligible = |power: &Self| power.high <= BigUint::one();
        let square = |power: Self, _| if is_negligible(&power) { Err(power) } else { Ok(power.mul(&power)) };
        let power = binary_power(Self::ratio(1u32, 1u32, self.bits), exponent, square, |power| power.mul(self));
        power.unwrap_or_else(|negligible| self.with(BigUint::ZERO, negligible.high))
    }

    /// The product with a fraction.
    pub fn scale(&self, numerator: u64, denominator: u64) -> Self {
        self.with(&self.low * numerator / denominator, (&self.high * numerator + (denominator - 1)) / denominator)
    }

    pub fn root(&self, degree: u32) -> Self {
        let scaled = |end: &BigUint| end << (self.bits * u64::from(degree - 1));
        let high = scaled(&self.high).nth_root(degree);
        let is_inexact = high.pow(degree) < scaled(&self.high);
        self.with(scaled(&self.low).nth_root(degree), high + u32::from(is_inexact))
    }

    /// The sum of a series with this first term. Each term must be at most half the one before, so that
    /// the rest after any term is at most that term.
    fn series(self, context: Context, next: impl Fn(&Self, u64) -> Self) -> Result<Self> {
        let mut sum = self.clone();
        let mut term = self;
        let mut index = 0;
        while term.high.bits() > 3 {
            term = next(&term, index);
            sum = sum.add(&term);
            index += 1;
            context.check()?;
        }
        Ok(sum.add(&term.with(BigUint::ZERO, term.high.clone())))
    }

    /// π = 2 Σ n! / (2n + 1)!!
    pub fn pi(bits: u64, context: Context) -> Result<Self> {
        Self::ratio(2u32, 1u32, bits).series(context, |term, n| term.scale(n + 1, 2 * n + 3))
    }

    /// The sine of an angle up to π/2. The positive and the negative terms of Taylor's series are summed apart.
    pub fn sin(&self, context: Context) -> Result<Self> {
        let square = self.mul(self);
        let fourth = square.mul(&square);
        let terms_from = |first: Self, degree: u64| {
            first.series(context, |term, n| {
                term.mul(&fourth).scale(1, (1..=4).map(|offset| degree + 4 * n + offset).product())
            })
        };
        Ok(terms_from(self.clone(), 1)?.sub(&terms_from(self.mul(&square).scale(1, 6), 3)?))
    }

    /// The natural logarithm of a number that is at least 1.
    pub fn ln(&self, context: Context) -> Result<Self> {
        // ln(a/b) = 2 atanh((a − b) / (a + b)), and for a/b up to 2 each term is at most 1/9 of the one before.
        let of_ratio = |a: &BigUint, b: &BigUint| {
            let z = Self::ratio(a - b, a + b, self.bits);
            let square = z.mul(&z);
            z.series(context, |term, n| term.mul(&square).scale(2 * n + 1, 2 * n + 3)).map(|sum| sum.scale(2, 1))
        };
        let ln_two = of_ratio(&2u32.into(), &1u32.into())?;
        let of_end = |end: &BigUint| {
            let end = end.clone().max(BigUint::one() << self.bits);
            let doublings = ln_two.scale(end.bits() - 1 - self.bits, 1);
            of_ratio(&end, &(BigUint::one() << (end.bits() - 1))).map(|rest| rest.add(&doublings))
        };
        Ok(self.with(of_end(&self.low)?.low, of_end(&self.high)?.high))
    }

    /// The first significant digits, cut off, if both ends have the same. Where they end before the
    /// decimal point, or start long after it, the number has an exponent.
    pub fn decimal(&self, digits: usize) -> Option<String> {
        self.decimal_over(&BigUint::one(), digits)
    }

    /// The same for the number divided by an integer, which adds no rounding.
    pub fn decimal_over(&self, divisor: &BigUint, digits: usize) -> Option<String> {
        const MOST_LEADING_ZEROS: usize = 20;
        if self.high.is_zero() {
            return Some("0".into());
        }
        // A bit is less than a third of a digit.
        let places = digits + 2 + (self.bits + divisor.bits()).saturating_sub(self.high.bits()) as usize / 3;
        let unit = BigUint::from(10u32).pow(places as u32);
        let [low, high] = [&self.low, &self.high].map(|end| (((end * &unit) >> self.bits) / divisor).to_string());
        let leading = low.get(..digits).filter(|&leading| low.len() == high.len() && high.starts_with(leading))?;
        let exponent = low.len() as i64 - places as i64 - 1;
        let scientific = || match leading.split_at(1) {
            (first, "") => format!("{first}e{exponent}"),
            (first, rest) => format!("{first}.{rest}e{exponent}"),
        };
        Some(match low.len().saturating_sub(places) {
            0 if places - low.len() > MOST_LEADING_ZEROS => scientific(),
            0 => format!("0.{}{leading}", "0".repeat(places - low.len())),
            whole if whole < digits => format!("{}.{}", &leading[..whole], &leading[whole..]),
            whole if whole == digits => leading.into(),
            _ => scientific(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_constants_come_out_and_unsettled_digits_do_not() {
        let context = Context::for_tests();
        let (pi, ten) = (Interval::pi(160, context).unwrap(), Interval::ratio(10u32, 1u32, 160));
        assert_eq!(pi.decimal(30).unwrap(), "3.14159265358979323846264338327");
        assert_eq!(pi.scale(1, 4).sin(context).unwrap().decimal(25).unwrap(), "0.7071067811865475244008443");
        assert_eq!(ten.ln(context).unwrap().decimal(25).unwrap(), "2.302585092994045684017991");
        assert_eq!(ten.root(2).scale(1000, 1).decimal(3).unwrap(), "3.16e3");
        assert_eq!(ten.decimal(4).unwrap(), "10.00");
        assert_eq!(pi.scale(1, 6).sin(context).unwrap().decimal(5), None);
        assert_eq!(pi.decimal(60), None);
        assert_eq!(ten.decimal_over(&4000u32.into(), 3).unwrap(), "0.00250");
        assert_eq!(pi.decimal_over(&BigUint::from(10u32).pow(400), 3).unwrap(), "3.14e-400");
    }

    #[test]
    fn every_series_notices_cancelling() {
        let monitor = crate::runtime::Monitor::default();
        monitor.cancel();
        let (context, number) = (Context::new(&monitor, 1), Interval::ratio(3u32, 2u32, 160));
        assert!([Interval::pi(160, context), number.sin(context), number.ln(context)].iter().all(Result::is_err));
    }
}
