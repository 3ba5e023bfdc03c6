//! Counts in each output format.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use num_traits::{One, Zero};
use serde_json::{Value, json};

use super::args::Format;
use super::console::{Console, peak_bytes};
use super::request::Request;
use crate::problem::{Problem, Result, Span, method_name};
use crate::solver::Solver;
use crate::table::{Board, Line};

/// The longest term that the OEIS usually takes.
const BFILE_DIGITS: usize = 1000;

pub(super) struct Printer<'a> {
    console: &'a Console,
    format: Format,
    timed: bool,
    /// When the work for the next line began.
    line_start: Instant,
    has_weight_column: bool,
    /// The name of the value in JSON and CSV.
    value_key: &'static str,
    /// How the next lines were checked, if they were.
    check: Option<String>,
    lines: u64,
    has_warned: bool,
    methods: BTreeSet<String>,
}

fn has_gaps(span: &Span) -> bool {
    span.first < span.last && span.step > 1u32.into()
}

/// A table may have millions of lines, and a word is spelled several times as fast as a long integer.
fn write_label(out: &mut dyn Write, label: &BigUint) -> io::Result<()> {
    match label.to_u64() {
        Some(word) => write!(out, "{word} "),
        None => write!(out, "{label} "),
    }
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
    pub fn new(console: &'a Console, format: Format, timed: bool, has_weight_column: bool) -> Self {
        Self {
            console,
            format,
            timed,
            line_start: Instant::now(),
            has_weight_column,
            value_key: "count",
            check: None,
            lines: 0,
            has_warned: false,
            methods: BTreeSet::new(),
        }
    }

    /// The same printer for values that are not the counts themselves.
    pub fn with_value_key(self, value_key: &'static str) -> Self {
        Self { value_key, ..self }
    }

    /// Leaves the time so far out of the next line's, such as a wait for input.
    pub fn restart_clock(&mut self) {
        self.line_start = Instant::now();
    }

    pub fn set_check(&mut self, check: Option<String>) {
        self.check = check;
    }

    pub fn print(&mut self, request: &Request, line: &Line, solver: &Solver) -> Result<()> {
        self.print_spelled(request, line, solver.spell(&line.value))
    }

    /// Prints this text in place of the line's value.
    pub fn print_spelled(&mut self, request: &Request, line: &Line, count: String) -> Result<()> {
        self.write(request, line, count)?;
        if self.timed {
            self.restart_clock();
        }
        Ok(())
    }

    fn write(&mut self, request: &Request, line: &Line, count: String) -> Result<()> {
        let position = self.lines;
        self.lines += 1;
        if self.timed {
            self.methods.insert(method_name(line.method));
        }
        match self.format {
            Format::Json | Format::Csv => {
                self.console.record(self.format, &self.object(&request.table.template, line, count))
            }
            Format::Bfile => {
                let index = request.index_of(line, position);
                if position == 0 && request.indexing_span().is_some_and(has_gaps) {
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
            _ => {
                self.console.write(|out| {
                    request.axes.iter().try_for_each(|axis| write_label(out, axis.coordinate(line)))?;
                    out.write_all(count.as_bytes())?;
                    out.write_all(b"\n")
                })?;
                self.tell_pieces(request, line, position);
                Ok(())
            }
        }
    }

    /// Tells a person at a terminal how many pieces `max` or `max-J` is, which the text leaves out. Lines that go
    /// to a file may be millions, so there only a single count gets the remark.
    fn tell_pieces(&self, request: &Request, line: &Line, position: u64) {
        let asked = &request.table.template.pieces;
        let Some(pieces) = line.pieces.as_ref().filter(|_| asked.below_max().is_some()) else { return };
        let is_first_of_board = line.power.as_ref().is_none_or(Zero::is_zero);
        let is_single = position == 0 && request.is_one_problem();
        if is_first_of_board && io::stderr().is_terminal() && (is_single || io::stdout().is_terminal()) {
            let noun = if pieces.is_one() { "piece" } else { "pieces" };
            self.console.remark(format!("on {}x{}, {asked} is {pieces} {noun}", line.board.width, line.board.height));
        }
    }

    /// Stands in for a line that has no count.
    pub fn print_error(&mut self, cause: &str) -> Result<()> {
        self.lines += 1;
        match self.format {
            Format::Json => self.console.line(json!({ "error": cause })),
            Format::Csv => self.console.record(self.format, &self.error_row()),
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
        let weight =
            object.as_object_mut().filter(|_| self.format == Format::Csv).map(|fields| fields.shift_remove("weight"));
        object[self.value_key] = count.into();
        if let Some(check) = self.check.as_ref().filter(|_| self.format == Format::Json) {
            object["verified"] = check.as_str().into();
        }
        if self.timed {
            object["seconds"] = (self.line_start.elapsed().as_micros() as f64 / 1e6).into();
            object["peak_bytes"] = peak_bytes().into();
        }
        // In CSV the weight comes last, so that the other columns are in the same places with weights and without.
        if let Some(weight) = weight.filter(|_| self.has_weight_column) {
            object["weight"] = weight.into();
        }
        object
    }

    pub fn finish(self, solver: &Solver) {
        if self.timed {
            self.console.report_time(&Vec::from_iter(self.methods).join(", "), solver);
        }
    }
}
