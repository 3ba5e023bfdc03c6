//! Results on standard output; remarks and progress on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::context::{Monitor, Progress};
use crate::error::{Error, Result};
use crate::machine::address_space::Room;
use crate::machine::memory;
use crate::plan::units;
use crate::solver::Solver;

/// Shorter work is not worth a progress bar.
const BAR_AFTER_SECONDS: f64 = 1.0;

pub(super) struct Console {
    results: Mutex<BufWriter<Box<dyn Write + Send>>>,
    remarks: Mutex<Box<dyn Write + Send>>,
    bar: Mutex<Option<ProgressBar>>,
    pub start: Instant,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failed_write(source: io::Error) -> Error {
    Error::Io { path: "standard output".into(), source }
}

/// Text that a terminal will only show, whatever file it came from.
pub(super) fn printable(text: impl Display) -> String {
    let escape = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    text.to_string().chars().map(escape).collect()
}

impl Console {
    pub fn new(results: impl Write + Send + 'static, remarks: impl Write + Send + 'static) -> Self {
        Self {
            results: Mutex::new(BufWriter::with_capacity(1 << 16, Box::new(results))),
            remarks: Mutex::new(Box::new(remarks)),
            bar: Mutex::default(),
            start: Instant::now(),
        }
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut results = lock(&self.results);
        // What is too long for the buffer goes straight out, so the bar must not be in its way.
        match &*lock(&self.bar) {
            Some(bar) if io::stdout().is_terminal() => {
                bar.suspend(|| write(&mut *results).and_then(|()| results.flush()))
            }
            _ => write(&mut *results),
        }
        .map_err(failed_write)
    }

    pub fn line(&self, text: impl Display) -> Result<()> {
        self.write(|out| writeln!(out, "{text}"))
    }

    fn csv_header(&self, object: &Value) -> Result<()> {
        self.line(
            object.as_object().into_iter().flat_map(|object| object.keys().cloned()).collect::<Vec<_>>().join(","),
        )
    }

    /// A JSON object's values as a CSV row. They are numbers, our own words and models that have
    /// been parsed. So none holds a quote or is a spreadsheet formula, but a model may hold a comma.
    pub fn csv(&self, object: &Value, with_header: bool) -> Result<()> {
        if with_header {
            self.csv_header(object)?;
        }
        let cell = |(_, value): (_, &Value)| match value {
            Value::Null => String::new(),
            Value::String(text) if text.contains(',') => format!("\"{text}\""),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.line(object.as_object().into_iter().flatten().map(cell).collect::<Vec<_>>().join(","))
    }

    pub fn flush(&self) -> Result<()> {
        lock(&self.results).flush().map_err(failed_write)
    }

    /// One line on standard error, after the results so far. Nothing depends on its arriving.
    pub fn remark(&self, text: impl Display) {
        let _ = self.flush();
        let say = || _ = writeln!(lock(&self.remarks), "{}", printable(&text));
        lock(&self.bar).as_ref().map_or_else(say, |bar| bar.suspend(say));
    }

    pub fn pass_on_notes(&self, monitor: &Monitor) {
        monitor.take_notes().into_iter().for_each(|note| self.remark(note));
    }

    /// The report of `--time`.
    pub fn report_time(&self, methods: &str, solver: &Solver) {
        let (seconds, peak) = (
            self.start.elapsed().as_secs_f64(),
            memory::peak().map_or("unknown".into(), |bytes| units::memory(bytes as f64)),
        );
        let (threads, isa) = (solver.planner.threads, solver.planner.isa.name());
        self.remark(format!("method: {methods}; time: {seconds:.4} seconds; peak memory: {peak}; threads: {threads}; instruction set: {isa}"));
    }

    /// Runs a command while a second thread sends out its finished lines and shows its progress.
    pub fn attend<T>(&self, monitor: &Monitor, command: impl FnOnce() -> T) -> T {
        let (running, ended) = mpsc::channel::<()>();
        let (starting, started) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            let attend = move || {
                drop(starting);
                while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                    self.pass_on_notes(monitor);
                    self.show(monitor.progress().filter(|progress| progress.taken > BAR_AFTER_SECONDS));
                    if self.flush().is_err() {
                        // Nobody is reading. The last flush reports why.
                        monitor.cancel();
                    }
                }
            };
            // Without the thread the lines only come later.
            let _ = std::thread::Builder::new().spawn_scoped(scope, attend);
            if Room::now().bytes().is_finite() {
                // The thread takes address space as it starts, which no plan may count on.
                let _ = started.recv();
            }
            let _running = running;
            command()
        });
        self.show(None);
        self.pass_on_notes(monitor);
        result
    }

    /// The bar draws nothing unless standard error is a terminal.
    fn show(&self, progress: Option<Progress>) {
        let mut bar = lock(&self.bar);
        let Some(Progress { taken, left }) = progress else {
            return bar.take().iter().for_each(ProgressBar::finish_and_clear);
        };
        let style = || ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}").expect("the template is valid");
        let bar = bar.get_or_insert_with(|| ProgressBar::new(1000).with_style(style()));
        bar.set_position((1000.0 * taken / (taken + left)) as u64);
        bar.set_message(format!("about {} left", units::time(left.max(1.0))));
    }
}
