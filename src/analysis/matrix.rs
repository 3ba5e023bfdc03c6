//! The unfolded transfer matrix, a row at a time.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Syntax, strip_task};
use crate::error::{Error, Result};
use crate::model::{Puzzle, Strip};
use crate::problem::Problem;
use crate::transfer::Basis;

pub(crate) struct Matrix {
    strip: Strip,
    basis: Basis,
}

impl Matrix {
    /// The grid of this many masks is half a gigabyte of text.
    const MOST_MASKS: f64 = 16384.0;

    /// The problem's height is ignored.
    pub fn new(problem: &Problem) -> Result<Self> {
        let strip = strip_task(problem, "the matrix")?.strip().filter(|strip| strip.mask_count() <= Self::MOST_MASKS);
        let strip = strip.ok_or_else(|| {
            let (width, most) = (&problem.width, Self::MOST_MASKS);
            Error::Limit(format!(
                "the matrix for width {width} has over {most} rows, the limit. What would help: a smaller width"
            ))
        })?;
        if problem.width.is_zero() {
            return Err(Error::invalid("the matrix needs a width of at least 1"));
        }
        Ok(Self { strip, basis: Basis::unfolded(strip) })
    }

    /// In increasing order, with column 1 as bit 0.
    pub fn masks(&self) -> &[u64] {
        &self.basis.masks
    }

    /// A mask as its cells, from column 1.
    pub fn picture(&self, mask: u64) -> String {
        let set = if self.strip.puzzle == Puzzle::Kings { 'K' } else { '|' };
        (0..self.strip.width).map(|column| if mask >> column & 1 == 1 { set } else { '.' }).collect()
    }

    /// The ways from a mask to each mask.
    pub fn row(&self, mask: u64) -> Vec<u64> {
        self.basis.graded_row(mask, 0, &self.basis).iter().map(|entry| entry.iter().sum()).collect()
    }

    /// The same, with an x for each piece that a way places.
    pub fn graded_row(&self, mask: u64, syntax: Syntax) -> Vec<String> {
        let text = |entry: Vec<u64>| {
            syntax.polynomial(&entry.into_iter().map(BigInt::from).collect::<Vec<_>>()).replace(' ', "")
        };
        self.basis.graded_row(mask, 0, &self.basis).into_iter().map(text).collect()
    }

    /// What the masks mean, and how to read a count.
    pub fn legend(&self, graded: bool) -> Vec<String> {
        let (meaning, power) = match self.strip.puzzle {
            Puzzle::Kings => ("holds a king (K)", "(M^(h+1))[0,0]"),
            _ => ("has a domino that crosses into the next row (|)", "(M^h)[0,0]"),
        };
        let count = if graded {
            format!("k pieces on h rows is the coefficient of x^k in {power}")
        } else {
            format!("h rows is {power}")
        };
        vec![
            format!("A mask has a bit for each column that {meaning}; column 1 is bit 0."),
            "M[s,t] counts the ways in which mask t can follow mask s.".into(),
            format!("The count for {count}."),
        ]
    }
}
