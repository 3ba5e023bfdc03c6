//! What the command and Python need to show a whole matrix: its cost, and its masks and entries as text.

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;

use super::{Entry, Matrix};
use crate::analysis::Syntax;
use crate::model::Ending;
use crate::problem::{Error, Result};
use crate::runtime::Cost;

impl Entry {
    pub(crate) fn polynomial(&self, syntax: Syntax) -> String {
        syntax.polynomial(&self.coefficients()).replace(' ', "")
    }
}

impl Matrix {
    /// The grid of this many masks is gigabytes of text.
    pub(crate) const MOST_PRINTED_MASKS: f64 = 16384.0;

    pub(crate) fn width(&self) -> usize {
        self.strip.width
    }

    /// Whether entries are shown as polynomials. It fails if x would have two meanings.
    pub(crate) fn shows_polynomials(&self, graded: bool) -> Result<bool> {
        match (graded, self.powers_by_placing.is_some()) {
            (true, true) => Err(Error::invalid("a graded matrix has an x for each piece, so no weight can be x")),
            (graded, has_variable) => Ok(graded || has_variable),
        }
    }

    /// Whether every entry is sure to be an integer.
    pub(crate) fn is_whole(&self) -> bool {
        self.weights.as_ref().is_none_or(|weights| weights.denominator == 1u32.into())
    }

    /// Whether some entry of a whole matrix lies outside a range. Only the rows that could have one are found.
    pub(crate) fn has_entry_outside(&self, range: RangeInclusive<i64>) -> bool {
        // Half of the nearer end leaves room for the rounding of the bound.
        let safe_bits = (range.start().unsigned_abs().min(range.end().unsigned_abs()) as f64 / 2.0).log2();
        let may_be_large = |&row: &usize| self.way_count(row).log2() + self.weight_bits() > safe_bits;
        let is_outside = |entry: &Entry| entry.value().numerator().to_i64().is_none_or(|value| !range.contains(&value));
        (0..self.order()).filter(may_be_large).any(|row| self.row(row).iter().any(is_outside))
    }

    /// About the sum of a quantity over the rows, from a sample of them.
    fn sum_over_rows(&self, quantity: impl Fn(usize) -> f64) -> f64 {
        const SAMPLES: usize = 128;
        // An odd stride meets every pattern of the low bits.
        let stride = (self.order() / SAMPLES) | 1;
        stride as f64 * (stride / 2..self.order()).step_by(stride).map(quantity).sum::<f64>()
    }

    /// About how many entries are not zero, or more where one entry has many ways.
    pub(crate) fn entry_estimate(&self) -> f64 {
        self.sum_over_rows(|row| self.way_count(row).min(self.order() as f64))
    }

    /// The cost of finding all entries, a row at a time.
    pub(crate) fn cost(&self) -> Cost {
        self.cost_of_listing(self.sum_over_rows(|row| self.way_count(row) + self.strip.width as f64))
    }

    /// A row's mask as its cells.
    pub(crate) fn picture(&self, row: usize) -> String {
        self.strip.automaton.picture(&self.basis.states()[self.state_of_row[row]])
    }

    /// What the masks mean, and how to read a count.
    pub(crate) fn legend(&self, graded: bool) -> Vec<String> {
        let mark = self.strip.automaton.mark();
        let (meaning, power) = match self.strip.ending() {
            Ending::Any if self.strip.automaton.state_is_row => ("column that holds a piece", "(M^(h+1))[0,0]"),
            Ending::Any => ("cell below the row that is attacked", "the sum of row 0 of M^h"),
            Ending::Empty if self.strip.automaton.depth() == 1 => {
                ("column that has a piece that crosses into the next row", "(M^h)[0,0]")
            }
            Ending::Empty => ("cell below the row that is covered", "(M^h)[0,0]"),
        };
        let count = if graded {
            format!("k pieces on h rows is the coefficient of x^k in {power}")
        } else {
            format!("h rows is {power}")
        };
        let further_rows =
            if self.strip.automaton.depth() > 1 { ", and each further row (/) takes the next bits" } else { "" };
        let counts = if self.weights.is_some() { "sums the weights of" } else { "counts" };
        vec![
            format!("A mask has a bit for each {meaning} ({mark}); column 1 is bit 0{further_rows}."),
            format!("M[s,t] {counts} the ways in which mask t can follow mask s."),
            format!("The count for {count}."),
        ]
    }
}
