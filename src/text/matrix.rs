//! The transfer matrix as text, a row at a time.

use std::io::{self, Write};

use crate::analysis::{Entry, Matrix, Syntax};
use crate::arith::huge;
use crate::plan::Planner;
use crate::problem::{Advice, Error, Result};
use crate::runtime::{Cost, Work, work};

/// About the length of a line of the Matrix Market format.
const SPARSE_LINE_BYTES: f64 = 13.0;
/// Most programs read a JSON number as a float, which holds every integer up to this.
const MOST_JSON_INTEGER: i64 = 1 << f64::MANTISSA_DIGITS;

/// The work of turning one entry into text or into a Python object, apart from its digits.
pub(crate) fn entry_work(is_polynomial: bool) -> Work {
    let allocations = if is_polynomial { 6.0 } else { 1.5 };
    allocations * work::ALLOCATION
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MatrixForm {
    /// With labels and a legend.
    Grid,
    Json,
    Csv,
    /// Matrix Market, which leaves out the zeros.
    Market,
    /// One expression for an algebra system.
    Pari,
    Sympy,
    Mathematica,
}

/// A matrix as one form shows it.
pub(crate) struct MatrixPage<'a> {
    matrix: &'a Matrix,
    form: MatrixForm,
    graded: bool,
    has_polynomials: bool,
    /// Whether all entries are JSON strings, since one of them must be.
    quotes_entries: bool,
    /// What each entry is padded to.
    entry_width: usize,
}

impl<'a> MatrixPage<'a> {
    /// It fails if the form cannot hold the matrix, or if writing it is past a limit.
    pub fn admitted(matrix: &'a Matrix, form: MatrixForm, graded: bool, planner: &Planner) -> Result<Self> {
        let mut page = Self::new(matrix, form, graded)?;
        if form == MatrixForm::Market && page.has_text() {
            return Err(Error::invalid(
                "the format mtx holds integers, so it takes whole weights; choose text, json or csv",
            ));
        }
        let is_dense = form != MatrixForm::Market && !page.has_text();
        let help: &[_] = if is_dense { &[Advice::SparseMatrix, Advice::SmallerWidth] } else { &[Advice::SmallerWidth] };
        planner.admit(format!("the matrix for width {}", matrix.width()), page.cost(), help)?;
        if form == MatrixForm::Market && matrix.has_entry_outside(i64::MIN..=i64::MAX) {
            return Err(Error::invalid(
                "programs read the format mtx as 64-bit integers, and this matrix has a larger entry; choose text, json or csv",
            ));
        }
        page.quotes_entries = form == MatrixForm::Json
            && (page.has_text() || matrix.has_entry_outside(-MOST_JSON_INTEGER..=MOST_JSON_INTEGER));
        Ok(page)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.form {
            MatrixForm::Grid => self.grid(out),
            MatrixForm::Json => self.json(out),
            MatrixForm::Csv => self.csv(out),
            MatrixForm::Market => self.matrix_market(out),
            // In PARI/GP, [2] would be a vector.
            MatrixForm::Pari if self.matrix.order() == 1 => self.on_one_line(["Mat(", "", ")"], out),
            MatrixForm::Pari => self.on_one_line(["[", ";", "]"], out),
            MatrixForm::Sympy => self.on_one_line(["Matrix([[", "],[", "]])"], out),
            MatrixForm::Mathematica => self.on_one_line(["{{", "},{", "}}"], out),
        }
    }

    /// About the length of any form that writes the zeros.
    pub fn dense_bytes(&self) -> f64 {
        (self.matrix.order().pow(2) * self.field("0").len()) as f64
    }

    fn new(matrix: &'a Matrix, form: MatrixForm, graded: bool) -> Result<Self> {
        let has_polynomials = matrix.shows_polynomials(graded)?;
        let mut page = Self { matrix, form, graded, has_polynomials, quotes_entries: false, entry_width: 0 };
        if form == MatrixForm::Grid {
            // The most states can follow the empty one, so its row has about the longest entries.
            let longest = matrix.row(0).iter().map(|entry| page.spelled(entry).len()).max();
            page.entry_width = longest.unwrap_or(1).max(matrix.picture(0).len());
        }
        Ok(page)
    }

    /// Whether an entry may be something other than an integer.
    fn has_text(&self) -> bool {
        self.has_polynomials || !self.matrix.is_whole()
    }

    fn cost(&self) -> Cost {
        let entries = self.matrix.entry_estimate();
        let finding = self.matrix.cost();
        let spelling = entries * (entry_work(self.has_polynomials) + huge::decimal_work(self.matrix.weight_bits(), 1));
        let work = if self.form == MatrixForm::Market {
            // One pass counts the entries, and another writes them.
            2.0 * finding.work + entries * SPARSE_LINE_BYTES * work::OUTPUT_BYTE
        } else {
            finding.work + self.dense_bytes() * work::OUTPUT_BYTE
        };
        // Whole weights may take one more pass, to look for an entry that is too large for a number of the format.
        let is_searched = matches!(self.form, MatrixForm::Json | MatrixForm::Market) && self.matrix.weight_bits() > 0.0;
        let searching = if is_searched && !self.has_text() { finding.work } else { Work::NONE };
        Cost { work: work + spelling + searching, ..finding }
    }

    fn spelled(&self, entry: &Entry) -> String {
        let syntax = if self.form == MatrixForm::Sympy { Syntax::Python } else { Syntax::Caret };
        if self.has_polynomials { entry.polynomial(syntax) } else { entry.value().to_string() }
    }

    /// An entry with the separator before it.
    fn field(&self, text: &str) -> String {
        match self.form {
            MatrixForm::Grid => format!("  {text:>0$}", self.entry_width),
            MatrixForm::Json if self.quotes_entries => format!(",\"{text}\""),
            _ => format!(",{text}"),
        }
    }

    /// A field for each column.
    fn row(&self, index: usize) -> String {
        let zero = self.field("0");
        let mut row = String::new();
        let mut filled = 0;
        for entry in self.matrix.row(index) {
            row += &zero.repeat(entry.column() - filled);
            row += &self.field(&self.spelled(&entry));
            filled = entry.column() + 1;
        }
        row + &zero.repeat(self.matrix.order() - filled)
    }

    fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        (0..self.matrix.order()).try_for_each(|index| writeln!(out, "{}", &self.row(index)[1..]))
    }

    /// The rows, with these texts before the first, between each two, and after the last.
    fn on_one_line(&self, [start, between, end]: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
        for index in 0..self.matrix.order() {
            write!(out, "{}{}", if index == 0 { start } else { between }, &self.row(index)[1..])?;
        }
        writeln!(out, "{end}")
    }

    /// One object, written a row at a time.
    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let has_large_mask =
            self.matrix.masks().last().is_some_and(|last| *last > MOST_JSON_INTEGER.unsigned_abs().into());
        let quote = if has_large_mask { "\"" } else { "" };
        let masks: Vec<_> = self.matrix.masks().iter().map(|mask| format!("{quote}{mask}{quote}")).collect();
        write!(out, "{{\"masks\":[{}],\"rows\":", masks.join(","))?;
        self.on_one_line(["[[", "],[", "]]}"], out)
    }

    fn matrix_market(&self, out: &mut dyn Write) -> io::Result<()> {
        let order = self.matrix.order();
        writeln!(out, "%%MatrixMarket matrix coordinate integer general")?;
        for line in self.matrix.legend(false) {
            writeln!(out, "% {line}")?;
        }
        let entries: usize = (0..order).map(|index| self.matrix.row(index).len()).sum();
        writeln!(out, "{order} {order} {entries}")?;
        for index in 0..order {
            for entry in self.matrix.row(index) {
                writeln!(out, "{} {} {}", index + 1, entry.column() + 1, entry.value())?;
            }
        }
        Ok(())
    }

    fn grid(&self, out: &mut dyn Write) -> io::Result<()> {
        let masks = self.matrix.masks();
        let digits = masks.last().map_or(1, |last| last.to_string().len());
        let label = |index: usize| format!("{:>digits$} {}", masks[index], self.matrix.picture(index));
        let heading: String = (0..masks.len()).map(|index| self.field(&self.matrix.picture(index))).collect();
        writeln!(out, "{}{heading}", " ".repeat(label(0).len()))?;
        for index in 0..masks.len() {
            writeln!(out, "{}{}", label(index), self.row(index))?;
        }
        writeln!(out, "\n{}", self.matrix.legend(self.graded).join("\n"))
    }
}
