//! What the command and Python need to show a whole matrix: its price, and its masks and entries as text.

use super::{Entry, Matrix};
use crate::analysis::Syntax;
use crate::cost::Cost;
use crate::error::{Error, Result};
use crate::model::Ending;

impl Entry {
    pub(crate) fn polynomial(&self, syntax: Syntax) -> String {
        syntax.polynomial(&self.coefficients()).replace(' ', "")
    }
}

impl Matrix {
    /// The grid of this many masks is gigabytes of text.
    pub(crate) const MOST_PRINTED_MASKS: f64 = 16384.0;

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

    /// Of finding all entries, a row at a time.
    pub(crate) fn cost(&self) -> Cost {
        self.cost_of_listing(self.sum_over_rows(|row| self.way_count(row) + self.strip.width as f64))
    }

    /// A row's mask as its cells.
    pub(crate) fn picture(&self, row: usize) -> String {
        self.strip.automaton.picture(&self.basis.cuts()[self.cut_of_row[row]])
    }

    /// What the masks mean, and how to read a count.
    pub(crate) fn legend(&self, graded: bool) -> Vec<String> {
        let (noun, mark) = (self.strip.puzzle.facts.noun(), self.strip.automaton.mark());
        let (meaning, power) = match self.strip.ending() {
            Ending::Any if self.strip.automaton.cut_is_row => (format!("column that holds a {noun}"), "(M^(h+1))[0,0]"),
            Ending::Any => ("cell below the row that is attacked".into(), "the sum of row 0 of M^h"),
            Ending::Empty if self.strip.automaton.depth() == 1 => {
                (format!("column that has a {noun} that crosses into the next row"), "(M^h)[0,0]")
            }
            Ending::Empty => ("cell below the row that is covered".into(), "(M^h)[0,0]"),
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
