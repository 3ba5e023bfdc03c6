//! A tip for a command line that was nearly right.

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::Cli;
use crate::problem::description::Description;

/// Each try parses the whole line again, so a longer line gets none.
const MOST_WORDS: usize = 30;
/// The place of the command's name, and then that of the model.
const COMMAND: usize = 1;
const MODEL: usize = 2;

/// Adds a tip to an error, if the line lacks `count` or has its model after its board.
pub(in crate::cli) fn with_suggestion(mut flaw: clap::Error, arguments: &[OsString]) -> clap::Error {
    if let Some(line) = mended(arguments, flaw.kind() == ErrorKind::InvalidSubcommand) {
        flaw.remove(ContextKind::SuggestedSubcommand);
        let tip = format!("write transmat {line}");
        if flaw.kind() == ErrorKind::InvalidSubcommand {
            flaw.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        } else {
            return clap::Error::raw(flaw.kind(), format!("the model comes before the board\n\n  tip: {tip}\n"));
        }
    }
    flaw
}

/// The words after `transmat` of a corrected line that parses, quoted for a shell.
fn mended(arguments: &[OsString], lacks_command: bool) -> Option<String> {
    let mut words: Vec<_> = arguments.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    if words.len() > MOST_WORDS || words.iter().any(|word| word.contains(char::is_control)) {
        return None;
    }
    if lacks_command {
        words.insert(COMMAND, "count");
    }
    let with_model_from = |place: usize| {
        let mut reordered = words.clone();
        reordered[MODEL..=place].rotate_right(1);
        reordered
    };
    let models = (MODEL..words.len()).filter(|&place| words[place].parse::<Description>().is_ok());
    let line = models.map(with_model_from).find(|line| Cli::try_parse_from(line).is_ok())?;
    shlex::try_join(line[COMMAND..].iter().copied()).ok()
}
