//! Counts in each output format.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};
use serde_json::{Value, json};

use super::args::Format;
use super::console::{Console, peak_bytes};
use super::request::Request;
use crate::problem::{Problem, Result, Span, method_name};
use crate::solver::Solver;
use crate::table::{Board, Line};

/// The longest term that the OEIS usually takes.
const BFILE_DIGITS: usize = 1000;
/// Writing a count of this many digits may raise the peak memory, and takes far longer than reading that peak.
const LONG_COUNT_DIGITS: usize = 10_000;

/// What stands for the method of a line of `--sum`.
const SUM_METHOD: &str = "sum";

pub(super) struct Printer<'a> {
    console: &'a Console,
    format: Format,
    /// Whether `--time` was given.
    timed: bool,
    /// When the work for the next line began.
    line_start: Instant,
    /// The process's peak memory, once it has been read for the answer that is being printed.
    peak_bytes: OnceCell<Option<u64>>,
    /// The board of that answer.
    measured_board: Board,
    has_weight_column: bool,
    /// The name of the value in JSON and CSV.
    value_key: &'static str,
    /// How the next lines were checked, if they were.
    check: Option<String>,
    /// How many lines have been printed.
    lines: u64,
    has_warned_of_long_term: bool,
    /// The methods of those lines, for the report of `--time`.
    methods: BTreeSet<String>,
}

fn has_gaps(span: &Span) -> bool {
    span.first < span.last && span.step > 1u32.into()
}

/// Writes a coordinate of a line. A table may have millions of lines, and a `u64` is written several times as fast as
/// a `BigUint`.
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

/// Makes `weight` the last key, which is null without weights. The other columns of CSV are then in the same places
/// with weights and without.
pub(super) fn put_weight_last(object: &mut Value) {
    let weight = object.as_object_mut().and_then(|fields| fields.shift_remove("weight"));
    object["weight"] = weight.into();
}

impl<'a> Printer<'a> {
    pub fn new(console: &'a Console, format: Format, timed: bool, has_weight_column: bool) -> Self {
        Self {
            console,
            format,
            timed,
            line_start: Instant::now(),
            peak_bytes: OnceCell::new(),
            measured_board: Board::default(),
            has_weight_column,
            value_key: "count",
            check: None,
            lines: 0,
            has_warned_of_long_term: false,
            methods: BTreeSet::new(),
        }
    }

    /// The same printer for values that are not the counts themselves.
    pub fn with_value_key(self, value_key: &'static str) -> Self {
        Self { value_key, ..self }
    }

    /// Starts to measure a new query. The time so far, such as a wait for input, is left out of the next line's.
    pub fn restart_clock(&mut self) {
        self.line_start = Instant::now();
        self.peak_bytes.take();
    }

    pub fn set_check(&mut self, check: Option<String>) {
        self.check = check;
    }

    pub fn print(&mut self, request: &Request, line: &Line, solver: &Solver) -> Result<()> {
        self.print_spelled(request, line, solver.spell(&line.value))
    }

    /// Prints this text in place of the line's value.
    pub fn print_spelled(&mut self, request: &Request, line: &Line, count: String) -> Result<()> {
        if !self.timed {
            return self.write(request, line, count);
        }
        self.methods.insert(method_name(line.method));
        self.forget_stale_peak(line.board, &count);
        self.write(request, line, count)?;
        self.line_start = Instant::now();
        Ok(())
    }

    /// Reading the peak memory takes longer than printing a short line. All lines of a board come from one answer,
    /// which is computed before the first of them, so they share one reading.
    fn forget_stale_peak(&mut self, board: &Board, count: &str) {
        let Board { width, height, n } = &self.measured_board;
        let is_same_answer = (width, height, n) == (&board.width, &board.height, &board.n);
        if !is_same_answer || count.len() >= LONG_COUNT_DIGITS {
            self.peak_bytes.take();
            self.measured_board = board.clone();
        }
    }

    /// Prints the one line of `--sum`. In JSON and CSV, `keys` says what was added up.
    pub fn print_sum(&mut self, mut keys: Value, sum: String) -> Result<()> {
        self.methods.insert(SUM_METHOD.into());
        if self.format == Format::Text {
            return self.console.line(sum);
        }
        keys["method"] = SUM_METHOD.into();
        self.console.record(self.format, &self.record(keys, sum))
    }

    fn write(&mut self, request: &Request, line: &Line, count: String) -> Result<()> {
        let position = self.lines;
        self.lines += 1;
        match self.format {
            Format::Json | Format::Csv => {
                self.console.record(self.format, &self.record(describe(&request.table.template, line), count))
            }
            Format::Bfile => {
                let index = request.index_of(line, position);
                if position == 0 && request.indexing_span().is_some_and(has_gaps) {
                    self.console.remark(
                        "warning: the indices have gaps, which the OEIS rejects; --offset N numbers the lines N, N+1, …",
                    );
                }
                if count.len() > BFILE_DIGITS && !std::mem::replace(&mut self.has_warned_of_long_term, true) {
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
        let keys = describe(&Problem::kings(0, 0), &Line::blank(&Board::default()));
        let mut row = self.record(keys, String::new());
        for field in row.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
            *field = Value::Null;
        }
        row["model"] = "error".into();
        row
    }

    /// A whole line of JSON or CSV, from the keys that say what it is about.
    fn record(&self, mut object: Value, count: String) -> Value {
        object[self.value_key] = count.into();
        if let Some(check) = self.check.as_ref().filter(|_| self.format == Format::Json) {
            object["verified"] = check.as_str().into();
        }
        if self.timed {
            object["seconds"] = (self.line_start.elapsed().as_micros() as f64 / 1e6).into();
            object["peak_bytes"] = (*self.peak_bytes.get_or_init(peak_bytes)).into();
        }
        if self.format == Format::Csv && self.has_weight_column {
            put_weight_last(&mut object);
        }
        object
    }

    pub fn finish(self, solver: &Solver) {
        if self.timed {
            self.console.report_time(&Vec::from_iter(self.methods).join(", "), solver);
        }
    }
}
