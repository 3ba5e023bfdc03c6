//! Results on standard output; remarks and progress on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::format::Format;
use crate::problem::{Error, Result, units};
use crate::runtime::address_space::Room;
use crate::runtime::{Monitor, Progress, memory};
use crate::solver::Solver;

/// Shorter work is not worth a progress bar.
const BAR_AFTER_SECONDS: f64 = 1.0;
/// The bar's length, in the units of its position.
const BAR_LENGTH: u64 = 1000;
/// How often finished lines are sent out, and the bar is drawn again.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
const BUFFER_BYTES: usize = 1 << 16;

pub(super) struct Console {
    results: Mutex<BufWriter<Box<dyn Write + Send>>>,
    remarks: Mutex<Box<dyn Write + Send>>,
    bar: Mutex<Option<ProgressBar>>,
    step: Mutex<Option<StepProgress>>,
    /// Whether the header of CSV has been written.
    has_header: AtomicBool,
    start: Instant,
}

/// The progress of a command such as `bench`, which has a known number of steps but no estimate of their time.
pub(super) struct StepProgress {
    pub done: usize,
    pub total: usize,
    /// The present step, in a few words.
    pub doing: String,
}

/// Locks a mutex even after a thread has panicked with it, since the output must still go out.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn failed_write(source: io::Error) -> Error {
    Error::Io { path: "standard output".into(), source }
}

/// The most bytes that the process has held, where the system says.
pub(super) fn peak_bytes() -> Option<u64> {
    memory::process_status("VmHWM:")
}

/// The text with its control characters escaped, so that a terminal only shows it, whatever file it came from.
pub(super) fn printable(text: impl Display) -> String {
    let escape = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    text.to_string().chars().map(escape).collect()
}

impl Console {
    pub fn new(results: impl Write + Send + 'static, remarks: impl Write + Send + 'static) -> Self {
        Self {
            results: Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, Box::new(results))),
            remarks: Mutex::new(Box::new(remarks)),
            bar: Mutex::default(),
            step: Mutex::default(),
            has_header: false.into(),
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

    /// A JSON object as one line of JSON or, if that is the format, of CSV. The first row of CSV follows a header
    /// of its keys. The values are numbers, our own words and parsed models, so none is a spreadsheet formula.
    pub fn record(&self, format: Format, object: &Value) -> Result<()> {
        let Some(fields) = object.as_object().filter(|_| format == Format::Csv) else { return self.line(object) };
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.write(|out| {
            // The writer flushes what it writes to, so it gets memory, and not the buffered output.
            let mut rows = csv::Writer::from_writer(Vec::new());
            if !self.has_header.swap(true, Relaxed) {
                rows.write_record(fields.keys())?;
            }
            rows.write_record(fields.values().map(cell))?;
            rows.flush()?;
            out.write_all(rows.get_ref())
        })
    }

    pub fn flush(&self) -> Result<()> {
        lock(&self.results).flush().map_err(failed_write)
    }

    /// One line on standard error, after the results so far. A failure to write it is ignored.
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
        let seconds = self.start.elapsed().as_secs_f64();
        let peak = peak_bytes().map_or("unknown".into(), |bytes| units::memory(bytes as f64));
        let threads = solver.planner.threads;
        let isa = solver.planner.isa.name();
        self.remark(format!(
            "method: {methods}; time: {seconds:.4} seconds; peak memory: {peak}; threads: {threads}; \
             instruction set: {isa}"
        ));
    }

    /// Runs a command while a second thread sends out its finished lines and shows its progress.
    pub fn with_progress<T>(&self, monitor: &Monitor, command: impl FnOnce() -> T) -> T {
        // Nothing is sent on these channels. Dropping the sender is the signal.
        let (running, ended) = mpsc::channel::<()>();
        let (starting, started) = mpsc::channel::<()>();
        let result = std::thread::scope(|scope| {
            let report = move || {
                drop(starting);
                while ended.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    self.pass_on_notes(monitor);
                    self.show(self.progress(monitor));
                    if self.flush().is_err() {
                        // Nobody is reading. The last flush reports why.
                        monitor.cancel();
                    }
                }
            };
            // Without the thread the lines only come later.
            let _ = std::thread::Builder::new().spawn_scoped(scope, report);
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

    /// While a step is set, the bar shows that step in place of a job's progress.
    pub fn set_step(&self, step: Option<StepProgress>) {
        *lock(&self.step) = step;
    }

    /// The share that is done and the words beside it, once the work has lasted long enough for a bar.
    fn progress(&self, monitor: &Monitor) -> Option<(f64, String)> {
        if let Some(StepProgress { done, total, doing }) = &*lock(&self.step) {
            let is_long = self.start.elapsed().as_secs_f64() > BAR_AFTER_SECONDS;
            return is_long.then(|| (*done as f64 / *total as f64, format!("{} of {total}: {doing}", done + 1)));
        }
        let Progress { taken, left, is_planning } =
            monitor.progress().filter(|progress| progress.taken > BAR_AFTER_SECONDS)?;
        if is_planning {
            return Some((0.0, format!("planning for {}", units::time(taken))));
        }
        Some((taken / (taken + left), format!("about {} left", units::time(left.max(1.0)))))
    }

    /// The bar draws nothing unless standard error is a terminal.
    fn show(&self, progress: Option<(f64, String)>) {
        let mut bar = lock(&self.bar);
        let Some((share, words)) = progress else {
            return bar.take().iter().for_each(ProgressBar::finish_and_clear);
        };
        let style = || ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}").expect("the template is valid");
        let bar = bar.get_or_insert_with(|| ProgressBar::new(BAR_LENGTH).with_style(style()));
        bar.set_position((BAR_LENGTH as f64 * share) as u64);
        bar.set_message(words);
    }
}
