//! The file of `--board`.

use std::path::Path;

use super::input::Lines;
use crate::drawing::{self, Drawing};
use crate::error::{Result, Wording};

pub(super) fn read(path: &Path, free: Option<&str>) -> Result<Drawing> {
    let mut lines = Lines::open(path)?;
    let mut text = String::new();
    while text.len() <= drawing::MOST_BYTES
        && let Some(line) = lines.next_untrimmed()?
    {
        text += &line;
        text.push('\n');
    }
    Drawing::read(&text, free, Wording::Command).map_err(|flaw| match flaw.line {
        Some(line) => lines.flaw_at(line, flaw.cause),
        None => lines.flaw_of_whole(&flaw.cause),
    })
}
