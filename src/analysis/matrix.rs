//! The unfolded transfer matrix, a row at a time.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Syntax, strip_task};
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Cost;
use crate::model::{Puzzle, Strip};
use crate::problem::Problem;

pub(crate) struct Matrix {
    strip: Strip,
    masks: Vec<u64>,
}

/// An entry that is not zero.
pub(crate) struct Entry {
    pub column: usize,
    /// The ways that place 0, 1, 2, … pieces.
    by_pieces: Vec<u64>,
}

impl Entry {
    pub fn ways(&self) -> u64 {
        self.by_pieces.iter().sum()
    }

    /// With an x for each piece that a way places.
    pub fn polynomial(&self, syntax: Syntax) -> String {
        let coefficients: Vec<_> = self.by_pieces.iter().copied().map(BigInt::from).collect();
        syntax.polynomial(&coefficients).replace(' ', "")
    }
}

impl Matrix {
    /// The grid of this many masks is gigabytes of text.
    const MOST_MASKS: usize = 16384;
    /// What a row holds for each column, at most, while it is found and written.
    const COLUMN_BYTES: f64 = 400.0;

    /// The problem's height is ignored.
    pub fn new(problem: &Problem) -> Result<Self> {
        let strip = strip_task(problem, "the matrix")?.strip();
        if problem.width.is_zero() {
            return Err(Error::invalid("the matrix needs a width of at least 1"));
        }
        // The count is that of an open row, and over half of those masks can be wrapped.
        let strip = strip.filter(|strip| strip.mask_count() <= 2.0 * Self::MOST_MASKS as f64);
        let matrix = strip.map(|strip| Self { strip, masks: strip.masks() });
        matrix.filter(|matrix| matrix.masks.len() <= Self::MOST_MASKS).ok_or_else(|| {
            let (width, most) = (&problem.width, Self::MOST_MASKS);
            Error::Limit(format!(
                "the matrix for width {width} has over {most} rows, the limit. What would help: a smaller width"
            ))
        })
    }

    /// About how many entries are not zero, from a sample of the rows.
    pub fn entry_estimate(&self) -> f64 {
        const SAMPLES: usize = 128;
        // An odd stride meets every pattern of the low bits.
        let stride = (self.masks.len() / SAMPLES) | 1;
        let sampled = self.masks.iter().skip(stride / 2).step_by(stride);
        (stride * sampled.map(|&mask| self.entries(mask).len()).sum::<usize>()) as f64
    }

    /// Of finding this many entries, a row at a time.
    pub fn cost(&self, entries: f64) -> Cost {
        let rows = self.masks.len() as f64;
        let steps = entries + rows * self.strip.width as f64;
        Cost { seconds: steps * rates::MATRIX_ENTRY, bytes: rows * Self::COLUMN_BYTES }
    }

    /// In increasing order, with column 1 as bit 0.
    pub fn masks(&self) -> &[u64] {
        &self.masks
    }

    /// A mask as its cells, from column 1.
    pub fn picture(&self, mask: u64) -> String {
        let set = if self.strip.puzzle == Puzzle::Kings { 'K' } else { '|' };
        (0..self.strip.width).map(|column| if mask >> column & 1 == 1 { set } else { '.' }).collect()
    }

    /// The mask's row without its zeros, by rising column.
    pub fn entries(&self, mask: u64) -> Vec<Entry> {
        let mut ways = self.strip.transitions(mask, 0);
        ways.sort_unstable();
        let entry = |ways: &[(u64, u16)]| {
            let (next, most_pieces) = ways[ways.len() - 1];
            let mut by_pieces = vec![0; usize::from(most_pieces) + 1];
            for &(_, pieces) in ways {
                by_pieces[usize::from(pieces)] += 1;
            }
            Some(Entry { column: self.masks.binary_search(&next).ok()?, by_pieces })
        };
        ways.chunk_by(|one, other| one.0 == other.0).filter_map(entry).collect()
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
