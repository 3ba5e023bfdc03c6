//! Extreme queries under tight limits. None may panic, find a disagreement, pass the memory, take
//! over 10 s, or take over 1 s to refuse.
//!
//! `cargo bench --bench extremes` runs the first 3,000. `-- FIRST END` runs those seeds.

mod queries;

use std::fs;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const QUERIES: u64 = 3000;
const MAX_TIME: &str = "2s";
const MAX_BYTES: u64 = 200_000_000;
const SLOWEST_ANSWER: Duration = Duration::from_secs(10);
const SLOWEST_REFUSAL: Duration = Duration::from_secs(1);

struct Run {
    /// `None` if it was killed.
    status: Option<i32>,
    time: Duration,
    peak_bytes: u64,
    remarks: String,
}

impl Run {
    /// Ends the command once it has broken a promise.
    fn of(query: &queries::Query) -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let [input, remarks] = ["input", "remarks"].map(|name| folder.path().join(name));
        fs::write(&input, &query.input)?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_transmat"));
        command.args(query.words.split(' ')).current_dir(&folder);
        command.args(["--max-time", MAX_TIME, "--max-memory", &MAX_BYTES.to_string()]);
        command.stdin(fs::File::open(input)?).stdout(Stdio::null()).stderr(fs::File::create(&remarks)?);

        let (start, mut child, mut peak_bytes) = (Instant::now(), command.spawn()?, 0);
        let status = loop {
            peak_bytes = peak_bytes.max(peak_of(child.id()).unwrap_or(0));
            if let Some(status) = child.try_wait()? {
                break status.code();
            }
            if start.elapsed() > SLOWEST_ANSWER || peak_bytes > MAX_BYTES {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        Ok(Self { status, time: start.elapsed(), peak_bytes, remarks: fs::read_to_string(remarks)? })
    }

    fn fault(&self, query: &queries::Query) -> Option<&'static str> {
        match self.status {
            _ if self.peak_bytes > MAX_BYTES => Some("passed the memory"),
            _ if self.time > SLOWEST_ANSWER => Some("took too long"),
            Some(2 | 3) if self.time > SLOWEST_REFUSAL => Some("was slow to refuse"),
            Some(1) if !query.words.contains("--against") && !query.words.contains("--check") => Some("disagreed"),
            Some(0..=3) => None,
            _ => Some("crashed"),
        }
    }
}

/// The most memory that a process has held so far. Only Linux says.
fn peak_of(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(1024 * kibibytes.parse::<u64>().ok()?)
}

fn main() -> std::io::Result<ExitCode> {
    let numbers: Vec<u64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let seeds = if let [first, end] = numbers[..] { first..end } else { 0..QUERIES };
    let (mut faults, mut answered, mut refused) = (0, 0, 0);
    for seed in seeds.clone() {
        let query = queries::generate(seed);
        let run = Run::of(&query)?;
        answered += u64::from(run.status == Some(0));
        refused += u64::from(run.status == Some(3));
        if let Some(fault) = run.fault(&query) {
            faults += 1;
            println!("{seed}: {fault} ({:.1?}, {} MB): {:.200}", run.time, run.peak_bytes / 1_000_000, query.words);
            for line in query.input.lines().chain(run.remarks.lines().take(3)) {
                println!("    {line:.200}");
            }
        }
    }
    println!("{} queries: {answered} answered, {refused} refused, {faults} faults", seeds.count());
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
