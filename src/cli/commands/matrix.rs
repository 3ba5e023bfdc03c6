use std::io::{self, Write};

use serde_json::{Value, json};

use crate::analysis::{Matrix, Syntax};
use crate::cli::args::{Format, MatrixArgs};
use crate::cli::console::Console;
use crate::error::Result;

pub(super) fn run(args: &MatrixArgs, console: &Console) -> Result<()> {
    match args.graded {
        true => args.format.require("matrix --graded", &[Format::Csv])?,
        false => args.format.require("matrix", &[Format::Csv, Format::Mtx])?,
    }
    let matrix = Matrix::new(&args.subject.problem(&args.width)?)?;
    let cells = |mask: u64| match args.graded {
        true => matrix.graded_row(mask, Syntax::Caret),
        false => matrix.row(mask).iter().map(u64::to_string).collect(),
    };
    console.write(|out| match args.format {
        Format::Json => {
            json(out, &matrix, |mask| if args.graded { json!(cells(mask)) } else { json!(matrix.row(mask)) })
        }
        Format::Csv => matrix.masks().iter().try_for_each(|&mask| writeln!(out, "{}", cells(mask).join(","))),
        Format::Mtx => matrix_market(out, &matrix),
        _ => grid(out, &matrix, args.graded, cells),
    })
}

/// One object, written a row at a time.
fn json(out: &mut dyn Write, matrix: &Matrix, row: impl Fn(u64) -> Value) -> io::Result<()> {
    write!(out, "{{\"masks\":{},\"rows\":", json!(matrix.masks()))?;
    matrix.masks().iter().try_for_each(|&mask| write!(out, "{}{}", if mask == 0 { '[' } else { ',' }, row(mask)))?;
    writeln!(out, "]}}")
}

fn matrix_market(out: &mut dyn Write, matrix: &Matrix) -> io::Result<()> {
    let entries = || {
        let rows = (1..).zip(matrix.masks()).map(|(row, &mask)| (row, matrix.row(mask)));
        rows.flat_map(|(row, ways)| {
            (1..).zip(ways).filter(|&(_, ways)| ways > 0).map(move |(column, ways)| (row, column, ways))
        })
    };
    writeln!(out, "%%MatrixMarket matrix coordinate integer general")?;
    matrix.legend(false).iter().try_for_each(|line| writeln!(out, "% {line}"))?;
    writeln!(out, "{0} {0} {1}", matrix.masks().len(), entries().count())?;
    entries().try_for_each(|(row, column, ways): (usize, usize, u64)| writeln!(out, "{row} {column} {ways}"))
}

fn grid(out: &mut dyn Write, matrix: &Matrix, graded: bool, cells: impl Fn(u64) -> Vec<String>) -> io::Result<()> {
    let pictures: Vec<_> = matrix.masks().iter().map(|&mask| matrix.picture(mask)).collect();
    // The empty mask has the most ways on, and so the longest entries.
    let width = cells(0).iter().chain(&pictures).map(String::len).max().unwrap_or(1);
    let digits = matrix.masks().last().map_or(1, |last| last.to_string().len());
    let mut line = |label: String, cells: &[String]| {
        write!(out, "{label:0$}", digits + 1 + pictures[0].len())?;
        cells.iter().try_for_each(|cell| write!(out, "  {cell:>width$}")).and_then(|()| writeln!(out))
    };
    line(String::new(), &pictures)?;
    matrix
        .masks()
        .iter()
        .zip(&pictures)
        .try_for_each(|(&mask, picture)| line(format!("{mask:>digits$} {picture}"), &cells(mask)))?;
    writeln!(out, "\n{}", matrix.legend(graded).join("\n"))
}
