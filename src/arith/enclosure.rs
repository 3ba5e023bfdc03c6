//! Non-negative real numbers of any size between proven bounds, in decimal floating point.
//!
//! Every operation rounds the lower bound down and the upper bound up. Sums and products of non-negative numbers never
//! cancel, so each adds about one unit of the last place to the relative error. The base is ten, so the leading digits
//! are read off with no logarithm, and a power of ten stays exact. An operation takes the time of a few products of
//! numbers as long as the precision.

use std::borrow::Cow;
use std::f64::consts::LOG10_2;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::interval::Interval;
use super::{Integers, Semiring, binary_power, huge};
use crate::problem::Result;
use crate::runtime::{Context, Work, work};

/// A number from `low`·10^`exponent` to `high`·10^`exponent`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Enclosure {
    pub low: BigUint,
    pub high: BigUint,
    pub exponent: BigInt,
}

impl Enclosure {
    pub fn exactly(integer: BigUint) -> Self {
        Self { low: integer.clone(), high: integer, exponent: BigInt::ZERO }
    }

    pub fn is_zero(&self) -> bool {
        self.high.is_zero()
    }

    /// About how many leading bits the two bounds agree on.
    pub fn settled_bits(&self) -> u64 {
        if self.low == self.high { u64::MAX } else { self.high.bits() - (&self.high - &self.low).bits() }
    }
}

/// The arithmetic of enclosures whose bounds are rounded to at least this many significant bits.
pub(crate) struct Enclosures {
    pub bits: u64,
    /// The small powers of ten.
    powers: Vec<BigUint>,
}

impl Enclosures {
    pub fn new(bits: u64) -> Self {
        const MOST_STORED_POWERS: u64 = 2500;
        let powers = std::iter::successors(Some(BigUint::one()), |power| Some(power * 10u32));
        Self { bits, powers: powers.take(bits.min(MOST_STORED_POWERS) as usize).collect() }
    }

    /// The work of one operation at this precision.
    pub fn operation_work(bits: u64) -> Work {
        10.0 * (huge::product_work(bits as f64) + work::ALLOCATION)
    }

    /// The work of [`Self::power`] at this precision.
    pub fn power_work(bits: u64, exponent: &BigUint) -> Work {
        exponent.bits() as f64 * Self::operation_work(bits)
    }

    fn power_of_ten(&self, exponent: u64) -> Cow<'_, BigUint> {
        let computed = || Cow::Owned(Integers::EXACT.pow(&10.into(), exponent).into_parts().1);
        self.powers.get(exponent as usize).map_or_else(computed, Cow::Borrowed)
    }

    /// A number with this many digits has at least the precision's bits.
    fn digits(&self) -> u64 {
        (self.bits as f64 * LOG10_2) as u64 + 2
    }

    /// The same number with another exponent. The exponent must not be much lower, since the bounds grow by the
    /// difference.
    pub fn with_exponent(&self, number: &Enclosure, exponent: BigInt) -> Enclosure {
        let distance = (&number.exponent - &exponent).magnitude().to_u64().unwrap_or(u64::MAX);
        if exponent <= number.exponent {
            let unit = self.power_of_ten(distance);
            return Enclosure { low: &number.low * &*unit, high: &number.high * &*unit, exponent };
        }
        // 10^distance is above 2^(3·distance).
        if distance.saturating_mul(3) >= number.high.bits() {
            return Enclosure { low: BigUint::ZERO, high: u32::from(!number.is_zero()).into(), exponent };
        }
        divided(number, &self.power_of_ten(distance), exponent)
    }

    pub fn rounded(&self, number: Enclosure) -> Enclosure {
        match (number.high.bits().saturating_sub(self.bits) as f64 * LOG10_2) as u64 {
            0 => number,
            surplus_digits => self.with_exponent(&number, &number.exponent + surplus_digits),
        }
    }

    /// The quotient, rounded just once. So its lower bound has the quotient's own first digits.
    pub fn ratio(&self, numerator: &BigUint, denominator: &BigUint) -> Enclosure {
        let lacking_bits = (denominator.bits() + 1).saturating_sub(numerator.bits());
        let places = BigInt::from(self.digits() + (lacking_bits as f64 * LOG10_2) as u64);
        let extended = self.with_exponent(&Enclosure::exactly(numerator.clone()), -&places);
        self.rounded(divided(&extended, denominator, -places))
    }

    pub fn of_interval(&self, interval: &Interval) -> Enclosure {
        let unit = BigUint::one() << interval.bits;
        self.between(&self.ratio(&interval.low, &unit), &self.ratio(&interval.high, &unit))
    }

    /// Both numbers with one exponent, which leaves the larger its precision.
    fn aligned(&self, a: &Enclosure, b: &Enclosure) -> [Enclosure; 2] {
        let exponents = || [a, b].into_iter().filter(|number| !number.is_zero()).map(|number| &number.exponent);
        let (Some(least), Some(greatest)) = (exponents().min(), exponents().max()) else { return Default::default() };
        let exponent = (greatest - self.digits()).max(least.clone());
        [a, b].map(|number| match number.is_zero() {
            true => Enclosure { exponent: exponent.clone(), ..Enclosure::default() },
            false => self.with_exponent(number, exponent.clone()),
        })
    }

    /// An enclosure of both numbers, and of all between them.
    pub fn between(&self, a: &Enclosure, b: &Enclosure) -> Enclosure {
        let [a, b] = self.aligned(a, b);
        self.rounded(Enclosure { low: a.low.min(b.low), high: a.high.max(b.high), exponent: a.exponent })
    }

    /// [`Semiring::pow`] in a way that can be stopped. It multiplies the relative error by the exponent.
    pub fn power(&self, base: &Enclosure, exponent: &BigUint, context: Context) -> Result<Enclosure> {
        let square = |power: Enclosure, _| context.check().map(|()| self.mul(&power, &power));
        binary_power(self.number(1), exponent, square, |power| self.mul(&power, base))
    }
}

/// The number's two bounds over a divisor, rounded outwards, and with this exponent.
fn divided(number: &Enclosure, divisor: &BigUint, exponent: BigInt) -> Enclosure {
    let (high, rest) = huge::div_rem(&number.high, divisor);
    Enclosure { low: huge::div_rem(&number.low, divisor).0, high: high + u32::from(!rest.is_zero()), exponent }
}

impl Semiring for Enclosures {
    type Elem = Enclosure;

    fn number(&self, value: u64) -> Enclosure {
        Enclosure::exactly(value.into())
    }

    fn add(&self, a: &Enclosure, b: &Enclosure) -> Enclosure {
        let [a, b] = self.aligned(a, b);
        self.rounded(Enclosure { low: a.low + b.low, high: a.high + b.high, exponent: a.exponent })
    }

    fn mul(&self, a: &Enclosure, b: &Enclosure) -> Enclosure {
        if a.is_zero() || b.is_zero() {
            return Enclosure::default();
        }
        let (low, high) = (huge::product(&a.low, &b.low), huge::product(&a.high, &b.high));
        self.rounded(Enclosure { low, high, exponent: &a.exponent + &b.exponent })
    }

    fn grows(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_products_and_quotients_enclose_the_exact_values_closely() {
        let (ring, mut random) = (Enclosures::new(40), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let [a, b, c, d] = [(); 4].map(|()| BigUint::from(random.u32(..50)).pow(random.u32(1..60)));
            let (b, d) = (b + 1u32, d + 1u32);
            let (left, right) = (ring.ratio(&a, &b), ring.ratio(&c, &d));
            for (found, numerator) in [(ring.add(&left, &right), &a * &d + &c * &b), (ring.mul(&left, &right), &a * &c)]
            {
                const PLACES: u32 = 300;
                let Enclosure { low, high, .. } = ring.with_exponent(&found, -BigInt::from(PLACES));
                let exact = numerator * BigUint::from(10u32).pow(PLACES);
                assert!(low * &b * &d <= exact && exact <= high * &b * &d && found.settled_bits() >= 36, "{found:?}");
            }
        }
    }
}
