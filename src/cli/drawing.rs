//! The file of `--board`.

use std::path::Path;

use super::input::LineReader;
use crate::problem::Result;
use crate::text::drawing::{self, Drawing, OptionWords, Separator};

const FLAGS: OptionWords = OptionWords { free: "--free", dots_alone: "--free .", separator: separator_flag };

fn separator_flag(name: &str) -> String {
    if name.chars().all(char::is_alphabetic) { format!("--separator {name}") } else { format!("--separator '{name}'") }
}

pub(super) fn read(path: &Path, free: Option<&str>, separator: Option<Separator>) -> Result<Drawing> {
    let mut lines = LineReader::open(path)?;
    let mut text = String::new();
    while text.len() <= drawing::MOST_BYTES
        && let Some(line) = lines.next_untrimmed()?
    {
        text += &line;
        text.push('\n');
    }
    Drawing::read(&text, free, separator, &FLAGS).map_err(|flaw| match flaw.line {
        Some(line) => lines.flaw_at(line, flaw.cause),
        None => lines.flaw_of_whole(&flaw.cause),
    })
}
