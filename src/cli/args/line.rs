//! The arguments of one query on a line of text, as in a batch.

use std::borrow::Cow;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::effort::EffortArgs;
use super::request::RequestArgs;
use crate::cli::notation;
use crate::problem::{Error, Result};

/// As many as a drawing can have.
const MOST_HOLES: usize = crate::text::drawing::MOST_CELLS;
/// Only `--hole` may be repeated, so clap finds a flaw among this many others.
const MOST_ARGUMENTS: usize = 200;

/// The arguments of one line. They override the batch's own options.
#[derive(Clone, Parser)]
#[command(no_binary_name = true, disable_help_flag = true, color = clap::ColorChoice::Never)]
pub(in crate::cli) struct LineArgs {
    #[command(flatten)]
    pub request: RequestArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    #[arg(long)]
    pub verify: bool,
}

/// Reads the lines of a batch. clap takes longer for a line than a small count does, so it sees as few as it can.
pub(in crate::cli) struct LineParser {
    command: clap::Command,
    /// The words that clap last accepted, and what it made of them.
    last: Option<(Vec<String>, LineArgs)>,
}

impl LineParser {
    pub fn new() -> Self {
        Self { command: LineArgs::command(), last: None }
    }

    /// Holes go past clap, which holds a kilobyte for each.
    pub fn read(&mut self, line: &str) -> Result<LineArgs> {
        let mut arguments = words(line).peekable();
        let (mut holes, mut others) = (Vec::new(), Vec::new());
        while let Some(argument) = arguments.next() {
            let is_hole = argument == "--hole";
            let cell = if is_hole { arguments.peek().map(|cell| &**cell) } else { argument.strip_prefix("--hole=") };
            match cell.and_then(|cell| notation::hole(cell).ok()) {
                Some(hole) => {
                    holes.push(hole);
                    arguments.next_if(|_| is_hole);
                }
                None => others.push(argument),
            }
            if holes.len() > MOST_HOLES {
                return Err(Error::Invalid(format!("too many holes; the limit is {MOST_HOLES} a line")));
            }
            if others.len() == MOST_ARGUMENTS {
                break;
            }
        }
        let mut parsed = self.like_the_last(&others).map_or_else(|| self.by_clap(others), Ok)?;
        parsed.request.holes.append(&mut holes);
        Ok(parsed)
    }

    /// The arguments, if the words are a model, a board and options, and only the board differs from the last ones.
    fn like_the_last(&self, words: &[Cow<str>]) -> Option<LineArgs> {
        let (last_words, last) = self.last.as_ref()?;
        let ([model, board, options @ ..], [last_model, last_board, last_options @ ..]) = (words, &last_words[..])
        else {
            return None;
        };
        let are_positional = [&**model, board, last_board].iter().all(|word| !word.starts_with('-'));
        if !are_positional || model != last_model || options != last_options {
            return None;
        }
        let mut args = last.clone();
        args.request.sides = Some(notation::sides(board).ok()?);
        Some(args)
    }

    fn by_clap(&mut self, words: Vec<Cow<str>>) -> Result<LineArgs> {
        let words: Vec<_> = words.into_iter().map(Cow::into_owned).collect();
        let matches = self.command.try_get_matches_from_mut(&words).map_err(first_line)?;
        let args = LineArgs::from_arg_matches(&matches).map_err(first_line)?;
        self.last = Some((words, args.clone()));
        Ok(args)
    }
}

const QUOTES: [char; 2] = ['"', '\''];

/// The words before any comment, without the quotes around them. An option's value in quotes may hold spaces. Unlike
/// in a shell, a backslash or a lone quote is a plain character, as the name of a file may need.
fn words(line: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut rest = line;
    let mut follows_option = false;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with('#') {
            return None;
        }
        let (plain, after_plain) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let value_start = match plain.find('=') {
            Some(equals) if plain.starts_with("--") => Some(equals + 1),
            _ => follows_option.then_some(0),
        };
        let quoted = value_start.and_then(|start| Some((&rest[..start], split_quoted(&rest[start..])?)));
        follows_option = plain.starts_with('-');
        let word = match quoted {
            Some((name, (value, after))) => {
                rest = after;
                format!("{name}{value}").into()
            }
            None => {
                rest = after_plain;
                plain.trim_matches(QUOTES).into()
            }
        };
        Some(word)
    })
}

/// If the text starts with a quote that is closed at the end of a word: what is inside, and what follows.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let (inside, after) = text[1..].split_once(quote)?;
    after.chars().next().is_none_or(char::is_whitespace).then_some((inside, after))
}

fn first_line(flaw: clap::Error) -> Error {
    Error::invalid(flaw.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
}
