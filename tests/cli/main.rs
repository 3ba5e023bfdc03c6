//! The real binary, as a user runs it.

mod analysis;
mod arrangements;
#[cfg(target_os = "linux")]
mod bench;
mod checking;
mod counting;
mod drawings;
mod examples;
mod extremes;
mod families;
mod formats;
mod generating_functions;
mod help;
mod leading;
mod most;
mod numbers;
mod pieces;
#[cfg(target_os = "linux")]
mod programs;
mod refusals;
mod repeating_holes;
mod spectrum;
mod streams;
mod structure;
mod sums;
mod verdicts;
mod weights;
mod work_folders;

use std::io::{Seek, Write};
use std::process::{Command, Output};

const BINARY: &str = env!("CARGO_BIN_EXE_transmat");

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

impl Outcome {
    /// Standard output, with " / " for each line break.
    #[track_caller]
    fn lines(&self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self:?}");
        self.out.lines().collect::<Vec<_>>().join(" / ")
    }

    #[track_caller]
    fn fails(&self, status: i32, cause: &str) {
        assert!(self.status == Some(status) && self.err.contains(cause), "expected {cause:?}: {self:?}");
    }
}

fn command(words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(words.split_whitespace());
    command
}

fn run(words: &str) -> Outcome {
    feed(words, "")
}

fn feed(words: &str, input: impl AsRef<[u8]>) -> Outcome {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
    command(words).stdin(file).output().unwrap().into()
}

#[track_caller]
fn answer(words: &str) -> String {
    run(words).lines(0)
}

/// Runs a script in which `transmat` is the binary under test.
fn shell(script: &str, folder: &std::path::Path) -> Outcome {
    let ours = std::path::Path::new(BINARY).parent().unwrap().display();
    let path = format!("{ours}:{}", std::env::var("PATH").unwrap());
    Command::new("bash").args(["-c", script]).env("PATH", path).current_dir(folder).output().unwrap().into()
}

/// The ways in which people save one text.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let plain = [text, &windows, &text.replace('\n', "\r"), text.trim_end(), &format!("\n\n{text} \n\n")];
    plain.map(Vec::from).into_iter().chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)]).collect()
}
