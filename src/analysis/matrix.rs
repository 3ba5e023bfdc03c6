//! The unfolded transfer matrix, a row at a time.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Syntax, strip_task};
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Cost;
use crate::method::forecast::plan_within;
use crate::model::{Direction, Ending, Holes, Symbol};
use crate::plan::Planner;
use crate::problem::Problem;
use crate::states::{Diagram, Row, Strip};
use crate::transfer::{Basis, Fold};

/// Its rows and columns are numbered by increasing mask.
pub(crate) struct Matrix {
    strip: Strip,
    /// The rows of cells that a cut spans.
    depth: usize,
    states: Diagram,
    basis: Basis,
    masks: Vec<BigUint>,
    /// For each row, its cut's index in the basis, and the other way round.
    cut_of_row: Vec<usize>,
    row_of_cut: Vec<usize>,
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
    const MOST_MASKS: f64 = 16384.0;
    /// What a row holds for each column, at most, while it is found and written.
    const COLUMN_BYTES: f64 = 400.0;
    /// And for each way to fill it, in a list that grows by doubling.
    const WAY_BYTES: f64 = 32.0;

    /// The problem's height is ignored. The states serve open boards and tori alike.
    pub fn new(planner: &Planner, problem: &Problem) -> Result<Self> {
        let task = strip_task(problem, "the matrix")?;
        if problem.width.is_zero() {
            return Err(Error::invalid("the matrix needs a width of at least 1"));
        }
        let resources = planner.resources();
        let least = |cuts: f64| {
            let listing = if cuts > Self::MOST_MASKS * Self::MOST_MASKS.sqrt() {
                f64::INFINITY
            } else {
                cuts * rates::LISTED_CUT
            };
            Cost { seconds: listing, bytes: 0.0 }
        };
        let planned = plan_within(&task, resources, least, |budget| {
            let strip = Strip::of(&task)?;
            Ok((strip.states(false, budget)?.union(&*strip.states(true, budget)?), strip))
        });
        let (width, most) = (&problem.width, Self::MOST_MASKS);
        let matrix = match planned {
            Ok((states, strip)) if states.size() <= most => Ok(Self::over(states, strip)),
            Ok(_) => Err(format!("has over {most} rows, the limit")),
            Err(_) => Err("is out of reach".into()),
        }
        .map_err(|cause: String| {
            Error::Limit(format!("the matrix for width {width} {cause}. What would help: a smaller width"))
        })?;
        // Callers look at the first row before they know the cost of the whole.
        let first_row = matrix.cost_of_listing(matrix.way_count(0));
        planner.admit(&format!("one row of the matrix for width {width}"), first_row, "a smaller width")?;
        Ok(matrix)
    }

    fn over(states: Diagram, strip: Strip) -> Self {
        let basis = Basis::new(&strip, &states, Fold::None);
        let depth = strip.automaton.definition.symbols.ilog2().max(1) as usize;
        let mask = |cut: &[Symbol]| {
            let mut mask = BigUint::ZERO;
            for (column, symbol) in cut.iter().enumerate() {
                (0..depth).for_each(|row| mask.set_bit((row * strip.width + column) as u64, symbol >> row & 1 == 1));
            }
            mask
        };
        let mut by_mask: Vec<_> = basis.cuts().iter().map(|cut| mask(cut)).zip(0..).collect();
        by_mask.sort_unstable();
        let (masks, cut_of_row): (Vec<_>, Vec<usize>) = by_mask.into_iter().unzip();
        let mut row_of_cut = vec![0; masks.len()];
        cut_of_row.iter().enumerate().for_each(|(row, &cut)| row_of_cut[cut] = row);
        Self { strip, depth, states, basis, masks, cut_of_row, row_of_cut }
    }

    /// The number of rows, and of columns.
    pub fn order(&self) -> usize {
        self.masks.len()
    }

    /// The ways to fill a row of cells after a mask: the sum of its row of the matrix.
    fn way_count(&self, row: usize) -> f64 {
        self.strip.way_count(&self.basis.cuts()[self.cut_of_row[row]], &Row::plain(Direction::Down), &self.states)
    }

    /// About the sum of a quantity over the rows, from a sample of them.
    fn sum_over_rows(&self, quantity: impl Fn(usize) -> f64) -> f64 {
        const SAMPLES: usize = 128;
        // An odd stride meets every pattern of the low bits.
        let stride = (self.order() / SAMPLES) | 1;
        stride as f64 * (stride / 2..self.order()).step_by(stride).map(quantity).sum::<f64>()
    }

    /// About how many entries are not zero, or more where one entry has many ways.
    pub fn entry_estimate(&self) -> f64 {
        self.sum_over_rows(|row| self.way_count(row).min(self.order() as f64))
    }

    /// Of finding all entries, a row at a time.
    pub fn cost(&self) -> Cost {
        self.cost_of_listing(self.sum_over_rows(|row| self.way_count(row) + self.strip.width as f64))
    }

    /// The empty mask has the most ways on, so its row takes the most memory.
    fn cost_of_listing(&self, ways: f64) -> Cost {
        let bytes = self.order() as f64 * Self::COLUMN_BYTES + self.way_count(0) * Self::WAY_BYTES;
        Cost { seconds: ways * rates::MATRIX_ENTRY, bytes }
    }

    /// In increasing order, with column 1 as bit 0.
    pub fn masks(&self) -> &[BigUint] {
        &self.masks
    }

    /// A row's mask as its cells, from column 1, with a slash between rows of cells.
    pub fn picture(&self, row: usize) -> String {
        let cut = &self.basis.cuts()[self.cut_of_row[row]];
        let cells =
            |depth: usize| cut.iter().map(|symbol| if symbol >> depth & 1 == 1 { self.mark() } else { '.' }).collect();
        (0..self.depth).map(cells).collect::<Vec<String>>().join("/")
    }

    fn mark(&self) -> char {
        match self.strip.ending() {
            Ending::Any if self.strip.automaton.cut_is_row => 'K',
            Ending::Any => 'x',
            Ending::Empty => '|',
        }
    }

    /// A row without its zeros, by rising column.
    pub fn entries(&self, row: usize) -> Vec<Entry> {
        let mut ways = Vec::new();
        let mut note = |cut: usize, pieces| ways.push((self.row_of_cut[cut], pieces));
        self.basis.ways(self.cut_of_row[row], &Holes::default(), &self.basis, &mut note);
        ways.sort_unstable();
        let entry = |ways: &[(usize, usize)]| {
            let (column, most_pieces) = ways[ways.len() - 1];
            let mut by_pieces = vec![0; most_pieces + 1];
            ways.iter().for_each(|&(_, pieces)| by_pieces[pieces] += 1);
            Entry { column, by_pieces }
        };
        ways.chunk_by(|one, other| one.0 == other.0).map(entry).collect()
    }

    /// What the masks mean, and how to read a count.
    pub fn legend(&self, graded: bool) -> Vec<String> {
        let (noun, mark) = (self.strip.puzzle.facts.noun(), self.mark());
        let (meaning, power) = match self.strip.ending() {
            Ending::Any if self.strip.automaton.cut_is_row => (format!("column that holds a {noun}"), "(M^(h+1))[0,0]"),
            Ending::Any => ("cell below the row that is attacked".into(), "the sum of row 0 of M^h"),
            Ending::Empty if self.depth == 1 => {
                (format!("column that has a {noun} that crosses into the next row"), "(M^h)[0,0]")
            }
            Ending::Empty => ("cell below the row that is covered".into(), "(M^h)[0,0]"),
        };
        let count = if graded {
            format!("k pieces on h rows is the coefficient of x^k in {power}")
        } else {
            format!("h rows is {power}")
        };
        let further_rows = if self.depth > 1 { ", and each further row (/) takes the next bits" } else { "" };
        vec![
            format!("A mask has a bit for each {meaning} ({mark}); column 1 is bit 0{further_rows}."),
            "M[s,t] counts the ways in which mask t can follow mask s.".into(),
            format!("The count for {count}."),
        ]
    }
}
