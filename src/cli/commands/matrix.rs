use std::io::{self, Write};

use crate::analysis::{Entry, Matrix, Syntax};
use crate::arith::huge;
use crate::cli::args::{Format, MatrixArgs};
use crate::cli::console::Console;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::Cost;
use crate::solver::Solver;

/// About the length of a line of the Matrix Market format.
const SPARSE_LINE_BYTES: f64 = 13.0;

pub(super) fn run(args: &MatrixArgs, solver: &Solver, console: &Console) -> Result<()> {
    if args.graded {
        args.format.require("matrix --graded", &[Format::Csv])?;
    }
    let matrix = Matrix::new(&solver.planner, &args.subject.problem(&args.width)?, Matrix::MOST_PRINTED_MASKS)?;
    let page = Page::new(&matrix, args.format, args.graded)?;
    if args.format == Format::Mtx && page.has_text() {
        return Err(Error::invalid(
            "the format mtx holds integers, so it takes whole weights; choose text, json or csv",
        ));
    }
    let is_dense = args.format != Format::Mtx && !page.has_text();
    let help = if is_dense { "a smaller width; --format mtx, which leaves out the zeros" } else { "a smaller width" };
    solver.planner.admit(&format!("the matrix for width {}", args.width), page.cost(), help)?;
    console.write(|out| match args.format {
        Format::Json => page.json(out),
        Format::Csv => page.csv(out),
        Format::Mtx => page.matrix_market(out),
        _ => page.grid(out),
    })
}

/// A matrix as one format shows it.
struct Page<'a> {
    matrix: &'a Matrix,
    format: Format,
    graded: bool,
    has_polynomials: bool,
    /// What each entry is padded to.
    entry_width: usize,
}

impl<'a> Page<'a> {
    fn new(matrix: &'a Matrix, format: Format, graded: bool) -> Result<Self> {
        let mut page =
            Self { matrix, format, graded, has_polynomials: matrix.shows_polynomials(graded)?, entry_width: 0 };
        if format == Format::Text {
            // The empty mask has the most ways on, and so about the longest entries.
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
        let one = if self.has_polynomials { rates::MATRIX_POLYNOMIAL } else { rates::MATRIX_NUMBER };
        let spelling = entries * (one + huge::decimal_seconds(self.matrix.weight_bits(), 1));
        let seconds = if self.format == Format::Mtx {
            // One pass counts the entries, and another writes them.
            2.0 * finding.seconds + entries * SPARSE_LINE_BYTES * rates::OUTPUT_BYTE
        } else {
            let bytes = self.matrix.order().pow(2) * self.field("0").len();
            finding.seconds + bytes as f64 * rates::OUTPUT_BYTE
        };
        Cost { seconds: seconds + spelling, ..finding }
    }

    fn spelled(&self, entry: &Entry) -> String {
        if self.has_polynomials { entry.polynomial(Syntax::Caret) } else { entry.value().to_string() }
    }

    /// An entry with the separator before it.
    fn field(&self, text: &str) -> String {
        match self.format {
            Format::Text => format!("  {text:>0$}", self.entry_width),
            Format::Json if self.has_text() => format!(",\"{text}\""),
            _ => format!(",{text}"),
        }
    }

    /// A field for each column.
    fn row(&self, index: usize) -> String {
        let zero = self.field("0");
        let (mut row, mut filled) = (String::new(), 0);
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

    /// One object, written a row at a time.
    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let masks: Vec<_> = self.matrix.masks().iter().map(ToString::to_string).collect();
        write!(out, "{{\"masks\":[{}],\"rows\":[", masks.join(","))?;
        for index in 0..self.matrix.order() {
            let separator = if index == 0 { "" } else { "," };
            write!(out, "{separator}[{}]", &self.row(index)[1..])?;
        }
        writeln!(out, "]}}")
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
