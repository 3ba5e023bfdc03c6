//! Polynomials as text that algebra systems read.

use num_bigint::Sign;
use num_traits::Zero;

use crate::arith::Fraction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `x^2`, for people, PARI/GP and Mathematica.
    Caret,
    /// `x**2`, for SymPy.
    Python,
}

impl Syntax {
    /// The product of the variables' powers. It is empty for 1.
    pub fn monomial(self, powers: &[(&str, usize)]) -> String {
        let power = |&(variable, exponent): &(&str, usize)| match (exponent, self) {
            (0, _) => None,
            (1, _) => Some(variable.to_owned()),
            (_, Self::Caret) => Some(format!("{variable}^{exponent}")),
            (_, Self::Python) => Some(format!("{variable}**{exponent}")),
        };
        powers.iter().filter_map(power).collect::<Vec<_>>().join("*")
    }

    /// A polynomial in x, constant term first.
    pub fn polynomial(self, coefficients: &[Fraction]) -> String {
        let term = |(exponent, coefficient)| (coefficient, self.monomial(&[("x", exponent)]));
        grouped_sum(coefficients.iter().cloned().enumerate().map(term))
    }
}

/// The same as [`sum`], but the terms of a long sum are grouped in parentheses. SymPy and PARI/GP go one level deeper
/// for each term of a sum, and run out of stack after a few thousand.
pub(super) fn grouped_sum(terms: impl Iterator<Item = (Fraction, String)>) -> String {
    const MOST_TERMS: usize = 256;
    /// SymPy copies a sum for each term that it adds, so small groups are read faster.
    const GROUP: usize = 8;
    let mut terms: Vec<_> = terms.filter(|(coefficient, _)| !coefficient.numerator().is_zero()).collect();
    let most_outer_terms = if terms.len() > MOST_TERMS { GROUP } else { MOST_TERMS };
    while terms.len() > most_outer_terms {
        terms = terms.chunks(GROUP).map(|group| (1.into(), format!("({})", sum(group.iter().cloned())))).collect();
    }
    sum(terms.into_iter())
}

/// The sum of each coefficient times its factor. An empty factor is 1.
pub(super) fn sum(terms: impl Iterator<Item = (Fraction, String)>) -> String {
    let mut text = String::new();
    for (coefficient, factor) in terms.filter(|(coefficient, _)| !coefficient.numerator().is_zero()) {
        text += match (text.is_empty(), coefficient.numerator().sign()) {
            (true, Sign::Minus) => "-",
            (true, _) => "",
            (false, Sign::Minus) => " - ",
            (false, _) => " + ",
        };
        text += &match coefficient.magnitude() {
            magnitude if factor.is_empty() => magnitude.to_string(),
            magnitude if magnitude == 1.into() => factor,
            magnitude => format!("{magnitude}*{factor}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}
