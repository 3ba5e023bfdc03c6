//! Counts in each output format.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::args::Format;
use super::console::Console;
use super::query::Query;
use crate::error::Result;
use crate::problem::{Problem, method_name};
use crate::solver::Solver;
use crate::table::{Board, Line, Span};

/// The longest term that the OEIS usually takes.
const BFILE_DIGITS: usize = 1000;

pub(super) struct Printer<'a> {
    console: &'a Console,
    format: Format,
    timed: bool,
    lines: u64,
    has_warned: bool,
    methods: BTreeSet<String>,
}

fn has_gaps(span: &Span) -> bool {
    span.first < span.last && span.step > 1u32.into()
}

/// The keys that say what a line is about.
pub(super) fn describe(template: &Problem, line: &Line) -> Value {
    let mut object = json!({
        "model": template.model.to_string(),
        "width": line.board.width.to_string(),
        "height": line.board.height.to_string(),
        "pieces": line.pieces.as_ref().map_or_else(|| template.pieces.to_string(), ToString::to_string),
        "boundary": template.boundary.to_string(),
        "modulus": template.modulus.as_ref().map(ToString::to_string),
        "method": method_name(line.method),
    });
    if !template.weights.is_empty() {
        object["weight"] = template.weight_list().into();
    }
    for (key, coordinate) in [("n", &line.board.n), ("power", &line.power)] {
        if let Some(coordinate) = coordinate {
            object[key] = coordinate.to_string().into();
        }
    }
    object
}

impl<'a> Printer<'a> {
    pub fn new(console: &'a Console, format: Format, timed: bool) -> Self {
        Self { console, format, timed, lines: 0, has_warned: false, methods: BTreeSet::new() }
    }

    pub fn print(&mut self, query: &Query, line: &Line, solver: &Solver) -> Result<()> {
        let (position, count) = (self.lines, solver.spell(&line.value));
        self.lines += 1;
        if self.timed {
            self.methods.insert(method_name(line.method));
        }
        match self.format {
            Format::Json => self.console.line(self.object(&query.table.template, line, count)),
            Format::Csv => self.console.csv(&self.object(&query.table.template, line, count), position == 0),
            Format::Bfile => {
                let index = query.index_of(line, position);
                if position == 0 && query.indexing_span().is_some_and(has_gaps) {
                    self.console.remark(
                        "warning: the indices have gaps, which the OEIS rejects; --offset N numbers the lines N, N+1, …",
                    );
                }
                if count.len() > BFILE_DIGITS && !std::mem::replace(&mut self.has_warned, true) {
                    self.console.remark(format!(
                        "warning: term {index} has over 1,000 digits, the usual limit of an OEIS b-file"
                    ));
                }
                self.console.line(format_args!("{index} {count}"))
            }
            _ => self.console.write(|out| {
                query.axes.iter().try_for_each(|axis| write!(out, "{} ", axis.coordinate(line)))?;
                writeln!(out, "{count}")
            }),
        }
    }

    /// Stands in for a line that has no count.
    pub fn print_error(&mut self, cause: &str) -> Result<()> {
        let is_first = self.lines == 0;
        self.lines += 1;
        match self.format {
            Format::Json => self.console.line(json!({ "error": cause })),
            Format::Csv => self.console.csv(&self.error_row(), is_first),
            _ => self.console.line("error"),
        }
    }

    /// As many fields as any row: `error`, and then empty ones.
    fn error_row(&self) -> Value {
        let mut row = self.object(&Problem::kings(0, 0), &Line::blank(&Board::default()), String::new());
        for field in row.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
            *field = Value::Null;
        }
        row["model"] = "error".into();
        row
    }

    fn object(&self, template: &Problem, line: &Line, count: String) -> Value {
        let mut object = describe(template, line);
        if self.format == Format::Csv {
            // All rows of a batch have the same columns, with weights or without.
            object.as_object_mut().map(|fields| fields.shift_remove("weight"));
        }
        object["count"] = count.into();
        if self.timed {
            object["seconds"] = (self.console.start.elapsed().as_micros() as f64 / 1e6).into();
            object["peak_bytes"] = crate::machine::memory::peak().into();
        }
        object
    }

    pub fn finish(self, solver: &Solver) {
        if self.timed {
            self.console.report_time(&Vec::from_iter(self.methods).join(", "), solver);
        }
    }
}
