//! From the text of a number to its tree, by recursive descent.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/") signed | power}
//! signed  = ["+" | "-"] power
//! power   = operand [("^" | "**") signed]
//! operand = literal | "n" | "(" sum ")"
//! literal = digits ["." digits] ["e" ["+" | "-"] digits]
//! ```
//!
//! A factor needs no `*` if it starts with `n` or `(` and no blank comes before it, as in `2n`. Letter case does not
//! matter, blanks may surround an operator, and `_` may stand among digits.

use super::NumberError;

/// This bounds the work on one number, and the depth of its tree.
pub(super) const MOST_OPERANDS: usize = 200;

#[derive(Debug)]
pub(super) enum Expression {
    Literal(Literal),
    /// The n of a family.
    Variable,
    Negation(Box<Self>),
    Operation(Box<Self>, Operator, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

/// A number such as `2.5e-3`. The digits before the point may be missing, or those after it.
#[derive(Debug)]
pub(super) struct Literal {
    pub whole_digits: String,
    pub decimals: String,
    /// The power of ten: an optional sign, and digits.
    pub exponent: Option<String>,
}

impl Literal {
    /// Whether it is written as some countries write thousands, such as `1.000` or `12.500`.
    pub fn may_mark_thousands(&self) -> bool {
        let starts_a_group = (1..=3).contains(&self.whole_digits.len()) && !self.whole_digits.starts_with('0');
        starts_a_group && self.decimals.len() == 3 && self.exponent.is_none()
    }
}

impl Expression {
    fn has_n(&self) -> bool {
        match self {
            Self::Literal(_) => false,
            Self::Variable => true,
            Self::Negation(operand) => operand.has_n(),
            Self::Operation(left, _, right) => left.has_n() || right.has_n(),
        }
    }

    pub fn has_n_in_an_exponent(&self) -> bool {
        match self {
            Self::Literal(_) | Self::Variable => false,
            Self::Negation(operand) => operand.has_n_in_an_exponent(),
            Self::Operation(_, Operator::Power, exponent) if exponent.has_n() => true,
            Self::Operation(left, _, right) => left.has_n_in_an_exponent() || right.has_n_in_an_exponent(),
        }
    }

    fn with(self, operator: Operator, right: Self) -> Self {
        Self::Operation(Box::new(self), operator, Box::new(right))
    }
}

pub(super) fn parse(text: &str) -> Result<Expression, NumberError> {
    let plain = text.trim().to_ascii_lowercase().replace('−', "-").replace("**", "^");
    let mut parser = Parser { rest: &plain, operands: 0 };
    let expression = parser.sum()?;
    if parser.rest.is_empty() { Ok(expression) } else { Err(NumberError::Syntax) }
}

struct Parser<'a> {
    /// The text that is still to be read.
    rest: &'a str,
    /// How many operands have been read.
    operands: usize,
}

impl Parser<'_> {
    /// Takes the next character if it is one of these.
    fn take(&mut self, symbols: &[char]) -> Option<char> {
        let symbol = self.rest.chars().next().filter(|next| symbols.contains(next))?;
        self.rest = &self.rest[symbol.len_utf8()..];
        Some(symbol)
    }

    /// Like [`Self::take`], with any blanks before the character.
    fn take_after_blanks(&mut self, symbols: &[char]) -> Option<char> {
        self.rest = Some(self.rest.trim_start()).filter(|rest| rest.starts_with(symbols))?;
        self.take(symbols)
    }

    fn is_at_blank(&self) -> bool {
        self.rest.starts_with(char::is_whitespace)
    }

    /// Whether a factor follows without a `*`.
    fn is_at_implied_factor(&self) -> bool {
        self.rest.starts_with(['n', '('])
    }

    fn sum(&mut self) -> Result<Expression, NumberError> {
        let mut sum = self.product()?;
        loop {
            let has_blank_before = self.is_at_blank();
            let Some(sign) = self.take_after_blanks(&['+', '-']) else { return Ok(sum) };
            if has_blank_before && !self.is_at_blank() {
                return Err(NumberError::SignAfterBlank);
            }
            sum = sum.with(if sign == '+' { Operator::Add } else { Operator::Subtract }, self.product()?);
        }
    }

    fn product(&mut self) -> Result<Expression, NumberError> {
        let mut product = self.signed()?;
        loop {
            product = match self.take_after_blanks(&['*', '/']) {
                Some('*') => product.with(Operator::Multiply, self.signed()?),
                Some(divide) => product.with(Operator::Divide, self.single_factor_after(divide)?),
                None if self.is_at_implied_factor() => product.with(Operator::Multiply, self.power()?),
                None => return Ok(product),
            };
        }
    }

    /// A divisor or an exponent. People disagree on whether a factor that follows without a `*` is part of it.
    fn single_factor_after(&mut self, operator: char) -> Result<Expression, NumberError> {
        let factor = self.signed()?;
        if self.is_at_implied_factor() { Err(NumberError::AmbiguousProduct(operator)) } else { Ok(factor) }
    }

    fn signed(&mut self) -> Result<Expression, NumberError> {
        let sign = self.take_after_blanks(&['+', '-']);
        let power = self.power()?;
        Ok(if sign == Some('-') { Expression::Negation(Box::new(power)) } else { power })
    }

    fn power(&mut self) -> Result<Expression, NumberError> {
        let base = self.operand()?;
        Ok(match self.take_after_blanks(&['^']) {
            Some(caret) => base.with(Operator::Power, self.single_factor_after(caret)?),
            None => base,
        })
    }

    fn operand(&mut self) -> Result<Expression, NumberError> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            return Err(NumberError::TooManyOperands);
        }
        self.rest = self.rest.trim_start();
        if self.take(&['n']).is_some() {
            return Ok(Expression::Variable);
        }
        if self.take(&['(']).is_some() {
            let inner = self.sum()?;
            return self.take_after_blanks(&[')']).map(|_| inner).ok_or(NumberError::Syntax);
        }
        self.literal().map(Expression::Literal).ok_or(NumberError::Syntax)
    }

    fn literal(&mut self) -> Option<Literal> {
        let whole_digits = self.digits();
        let decimals = if self.take(&['.']).is_some() { self.digits() } else { String::new() };
        if whole_digits.is_empty() && decimals.is_empty() {
            return None;
        }
        let exponent = if self.take(&['e']).is_some() { Some(self.exponent()?) } else { None };
        Some(Literal { whole_digits, decimals, exponent })
    }

    fn exponent(&mut self) -> Option<String> {
        let sign = self.take(&['+', '-']).unwrap_or('+');
        let digits = self.digits();
        (!digits.is_empty()).then(|| format!("{sign}{digits}"))
    }

    /// The digits that come next, which may be none.
    fn digits(&mut self) -> String {
        let rest = self.rest.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || symbol == '_');
        let digits = self.rest[..self.rest.len() - rest.len()].replace('_', "");
        self.rest = rest;
        digits
    }
}
