//! A number that somebody else computed, and the usual ways in which it goes wrong.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Signed, Zero};

use crate::arith::{Fraction, huge};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    negative: bool,
    /// The decimal digits, with no zero in front. The number 0 has none.
    digits: String,
    /// The value is the digits times this power of ten. It is set if the claim is written as a float: with an
    /// exponent, or with digits other than 0 after its point.
    scale: Option<i64>,
    /// The digits after a slash.
    denominator: Option<String>,
}

impl Claim {
    /// Reads an integer, `p/q`, or a float with a decimal point or comma. `36.0` is the integer 36.
    pub fn parse(text: &str) -> Option<Self> {
        let Some((above, below)) = text.split_once('/') else { return Self::parse_decimal(text) };
        let (above, below) = (Self::parse_decimal(above)?, Self::parse_decimal(below)?);
        let is_fraction = above.scale.or(below.scale).is_none() && !below.negative && !below.digits.is_empty();
        is_fraction.then(|| Self { denominator: Some(below.digits).filter(|digits| digits != "1"), ..above })
    }

    fn parse_decimal(text: &str) -> Option<Self> {
        let (negative, text) =
            text.strip_prefix(['-', '−']).map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest));
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i32>().ok()?)),
            None => (text, None),
        };
        let (whole, mut fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        if whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        if exponent.is_none() {
            fraction = fraction.trim_end_matches('0');
        }
        let scale = (exponent.is_some() || !fraction.is_empty())
            .then(|| i64::from(exponent.unwrap_or(0)) - fraction.len() as i64);
        let digits = format!("{whole}{fraction}").trim_start_matches('0').to_owned();
        Some(Self { negative: negative && !digits.is_empty(), digits, scale, denominator: None })
    }

    pub fn integer(&self) -> Option<BigInt> {
        self.numerator().filter(|_| self.denominator.is_none())
    }

    fn numerator(&self) -> Option<BigInt> {
        let magnitude = if self.digits.is_empty() { BigUint::ZERO } else { huge::parse_digits(&self.digits)? };
        self.scale.is_none().then(|| if self.negative { -BigInt::from(magnitude) } else { magnitude.into() })
    }

    /// The digits without the zeros at their end, and the power of ten that multiplies them.
    fn significand_and_exponent(&self) -> (&str, i64) {
        let significand = self.digits.trim_end_matches('0');
        let zeros = (self.digits.len() - significand.len()) as i64;
        (significand, if significand.is_empty() { 0 } else { zeros + self.scale.unwrap_or(0) })
    }

    /// Whether the value is an integer, however it is written.
    pub fn is_whole(&self) -> bool {
        self.denominator.is_none() && self.significand_and_exponent().1 >= 0
    }

    /// Whether this has exactly the value of the count that prints as this text. A `p/q` must be in lowest terms.
    fn is(&self, count: &str) -> bool {
        let Some(count) = Self::parse(count).filter(|count| count.negative == self.negative) else { return false };
        match (&self.denominator, &count.denominator) {
            (None, Some(denominator)) => self.is_decimal_for(&count.digits, denominator).unwrap_or(false),
            (ours, theirs) => ours == theirs && self.significand_and_exponent() == count.significand_and_exponent(),
        }
    }

    /// Whether this decimal equals a fraction in lowest terms that is not whole.
    fn is_decimal_for(&self, numerator: &str, denominator: &str) -> Option<bool> {
        /// A decimal with p places has a denominator of at least 2^p, which has more than p/4 digits.
        const MOST_PLACES_PER_DIGIT: usize = 4;
        let (significand, exponent) = self.significand_and_exponent();
        let places = usize::try_from(-exponent).ok()?;
        if significand.is_empty() || places > MOST_PLACES_PER_DIGIT * denominator.len() {
            return Some(false);
        }
        let decimal = huge::parse_digits(significand)? * huge::parse_digits(denominator)?;
        Some(decimal == huge::parse_digits(numerator)? * Pow::pow(BigUint::from(10u32), places))
    }

    /// Whether this text claims the count with these decimal digits.
    pub fn spells(text: &str, count: &str) -> bool {
        let is_plain = !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
        if is_plain { text == count } else { Self::parse(text).is_some_and(|claim| claim.is(count)) }
    }

    /// What probably turned a count, which prints as `digits`, into this text.
    pub fn diagnose(text: &str, value: &Fraction, digits: &str) -> Option<String> {
        if text.ends_with(".000") && text.replace('.', "") == digits {
            return Some("read as a decimal; if its point groups digits, leave the point out".into());
        }
        Self::parse(text)?.mistake(value, digits)
    }

    fn mistake(&self, value: &Fraction, digits: &str) -> Option<String> {
        if self.is(digits) {
            return Some("written another way".into());
        }
        if let Some(below) = &self.denominator {
            let is_equal = Fraction::new(self.numerator()?, huge::parse_digits(below)?) == *value;
            return is_equal.then(|| "not in lowest terms".into());
        }
        if !value.denominator().is_one() {
            return self.scale.map(|_| "a decimal, where an exact p/q is needed".into());
        }
        let count = value.numerator();
        let integer = self.integer();
        let is_wrapped = |&bits: &u64| {
            integer
                .as_ref()
                .is_some_and(|claim| claim.bits() <= bits && ((claim - count) % (BigInt::one() << bits)).is_zero())
        };
        if let Some(bits) = [128, 64, 32].into_iter().find(is_wrapped) {
            return Some(format!("wrapped at {bits} bits"));
        }
        let is_reduced = |&modulus: &u32| integer == Some(count.mod_floor(&modulus.into()));
        if let Some(modulus) = [1_000_000_007, 998_244_353].into_iter().find(is_reduced) {
            return Some(format!("reduced modulo {modulus}"));
        }
        self.looks_rounded(count, digits.trim_start_matches('-'))
            .then(|| "rounded, as by a float or a spreadsheet".into())
    }

    /// Whether the claim is the count as a float would round it. The claim has been rejected already, so the floating
    /// point here only chooses the words of the message.
    fn looks_rounded(&self, count: &BigInt, digits: &str) -> bool {
        let leading = |digits: &str| format!("0.{}", &digits[..digits.len().min(18)]).parse::<f64>().unwrap_or(0.0);
        let shift = self.digits.len() as i64 + self.scale.unwrap_or(0) - digits.len() as i64;
        let error = (leading(&self.digits) * 10f64.powi(shift.clamp(-2, 2) as i32) / leading(digits) - 1.0).abs();
        let significant = self.digits.trim_end_matches('0').len();
        let mantissa_bits = self.integer().map(|claim| claim.bits() - claim.trailing_zeros().unwrap_or(0));
        let tolerance = match mantissa_bits {
            // Rounding to a single digit is off by at most a half.
            None => 10f64.powi(1 - self.digits.len().min(13) as i32).min(0.5),
            Some(..=24) if count.bits() > 24 => 1e-5,
            Some(..=53) if count.bits() > 53 => 1e-12,
            // Spreadsheets keep 15 digits, and programs print 17.
            Some(_) if digits.len() > 15 && significant < self.digits.len() && significant <= 17 => 1e-12,
            Some(_) => return false,
        };
        self.negative == count.is_negative() && error <= tolerance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_usual_mistakes_and_no_others() {
        const TWELVE: &str = "53060477521960000";
        const FOURTEEN: &str = "112202208776036178000000";
        for (claim, count, mistake) in [
            ("1.29888E+07", "12988816", Some("rounded")),
            ("1,29888E+07", "12988816", Some("rounded")),
            ("1.2988817E+07", "12988816", Some("rounded")),
            ("2.000", "2000", Some("read as a decimal")),
            ("0.002", "2", None),
            ("1.5E+07", "12988816", None),
            ("1e999999999", "12988816", None),
            ("112202208776036178000001", FOURTEEN, None),
            ("112202208776036000000000", FOURTEEN, Some("rounded")),
            ("112202208776036179509248", FOURTEEN, Some("rounded")),
            (&(TWELVE.parse::<u64>().unwrap() as u32).to_string(), TWELVE, Some("wrapped at 32")),
            (&(FOURTEEN.parse::<u128>().unwrap() as i64).to_string(), FOURTEEN, Some("wrapped at 64")),
            ("-2147483648", "2147483648", Some("wrapped at 32")),
            ("5", "1000000012", Some("reduced")),
            ("12988817", "12988816", None),
            ("2/8", "1/4", Some("not in lowest")),
            ("-1/4", "1/4", None),
            ("1", "1/4", None),
            ("0.33", "1/3", Some("a decimal")),
            ("1e-999999999", "1/4", Some("a decimal")),
            ("-0.25", "1/4", Some("a decimal")),
            ("1000000006", "-1", Some("reduced")),
        ] {
            assert!(!Claim::spells(claim, count), "{claim}");
            let found = Claim::diagnose(claim, &count.parse().unwrap(), count);
            assert_eq!(found.is_some(), mistake.is_some(), "{claim}");
            assert!(found.unwrap_or_default().starts_with(mistake.unwrap_or_default()), "{claim}");
        }
        assert_eq!(Claim::diagnose("2.0", &2.into(), "2").unwrap(), "written another way");
        assert_eq!(["", "x", "1e", "1.2.3", "--1"].map(Claim::parse), [None, None, None, None, None]);
    }

    #[test]
    fn a_number_agrees_however_its_exact_value_is_written() {
        for (count, claims) in [
            ("36", &["36", "+36", "036", "36.0", "3.6e1", "3.600000000000000000e+01", "360e-1", "36/1"][..]),
            ("-1000", &["-1e3", "−1000.00"]),
            ("0", &["0", "-0.0", "0.000000000000000000e+00"]),
            ("-5/8", &["-5/8", "-0.625", "-6.250e-1"]),
            ("1/1024", &["0.0009765625"]),
        ] {
            assert!(claims.iter().all(|claim| Claim::spells(claim, count)), "{count}");
        }
    }
}
