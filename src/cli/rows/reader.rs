//! From a file's lines to its rows. The first row, and the lines above it, show how all are laid out.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::columns::{Columns, Role};
use super::fields::{self, is_number, is_padding};
use super::row::{Parsed, Place, Row, whole_number};
use crate::cli::console::Console;
use crate::cli::input::Lines;
use crate::cli::notation::quote;
use crate::cli::query::Query;
use crate::error::Result;

const ADD_A_HEADER: &str = "for more columns, give a header that names them, such as index,count,time";

enum Form {
    /// An index and a value.
    Pairs,
    /// Our text for several ranges.
    Coordinates(Columns),
    /// Under a header.
    Named {
        columns: Columns,
        separator: char,
    },
    Json,
    OneValueALine,
    /// Many values on a line, as the OEIS shows them. It runs on after a comma.
    List {
        runs_on: bool,
    },
}

/// A line above the first row.
struct Heading {
    line: usize,
    text: String,
}

impl Heading {
    fn separator(&self) -> char {
        fields::header_separator(&self.text)
    }

    fn names(&self) -> Vec<&str> {
        let mut names = fields::columns(&self.text, self.separator());
        while names.pop_if(|name| name.is_empty()).is_some() {}
        names
    }

    fn names_a_role(&self) -> bool {
        self.names().into_iter().any(|name| !name.is_empty() && Role::of(name) != Role::Unknown)
    }

    fn promises_an_index(&self) -> bool {
        match self.names()[..] {
            [name] => matches!(Role::of(name), Role::Index | Role::Size),
            [_, _] => self.separator() != ' ' && self.names_a_role(),
            _ => false,
        }
    }

    /// The row's fields, if there is one for each name.
    fn fields_of<'a>(&self, row: &'a str) -> Option<Vec<&'a str>> {
        let (fields, count) = (fields::columns(row, self.separator()), self.names().len());
        fields.get(count..)?.iter().all(|field| field.is_empty()).then_some(fields)
    }
}

/// What stands above the first row.
#[derive(Default)]
struct Preamble {
    /// The last line without a number.
    header: Option<Heading>,
    /// The first line since then that has a number, but is no row.
    suspect: Option<Heading>,
}

/// Hands over each row with its line.
pub(in crate::cli) fn read(
    lines: &mut Lines,
    query: &Query,
    console: &Console,
    take: &mut dyn FnMut(usize, Row) -> Result<()>,
) -> Result<()> {
    let (mut preamble, mut found) = (Preamble::default(), None);
    while let Some(line) = lines.next_untrimmed()? {
        let text = if json_object(&line).is_some() { &line } else { fields::content(&line) };
        if text.chars().all(|letter| is_padding(letter) || "[]".contains(letter)) {
            continue;
        }
        if found.is_none() {
            found = preamble.form_at(text, lines, query, console)?;
        }
        match &mut found {
            None => preamble.add(lines.number, text, lines, console),
            Some(Form::List { runs_on: false }) => {
                return Err(lines.flaw(format!("the line above seems to be a list of values; {ADD_A_HEADER}")));
            }
            Some(Form::List { runs_on }) => {
                *runs_on = is_unfinished_list(text);
                for value in listed(text) {
                    take(lines.number, Row::new(Place::Next, value).map_err(|cause| lines.flaw(cause))?)?;
                }
            }
            Some(form) => take(lines.number, form.row(text, query).map_err(|cause| lines.flaw(cause))?)?,
        }
    }
    Ok(())
}

impl Preamble {
    fn add(&mut self, line: usize, text: &str, lines: &Lines, console: &Console) {
        let heading = Heading { line, text: text.into() };
        if text.split(is_padding).any(is_number) {
            self.suspect.get_or_insert(heading);
        } else if text.contains(char::is_alphanumeric) {
            // A line of units, or a row of NaN, does not replace the names above it.
            let is_under_names = |header: &Heading| {
                header.separator() != ' ' && header.names_a_role() && header.fields_of(text).is_some()
            };
            if !heading.names_a_role() && self.header.as_ref().is_some_and(is_under_names) {
                return console.remark(lines.place(line, format!("{} is taken as a title", quote(text))));
            }
            *self = Self { header: Some(heading), suspect: None };
        }
    }

    /// The form of all rows, if this line is the first.
    fn form_at(&self, text: &str, lines: &Lines, query: &Query, console: &Console) -> Result<Option<Form>> {
        let filled = fields::filled(text);
        let starts_with_numbers =
            filled.iter().take(if filled.len() > 2 { 2 } else { 1 }).all(|field| is_number(field));
        let form = match self.named_form(text, query) {
            _ if json_object(text).is_some() => Form::Json,
            Some(Ok((form, has_value))) if has_value || starts_with_numbers => form,
            Some(Err(flaw)) if filled.iter().any(|field| is_number(field)) && self.suspect.is_none() => {
                return Err(lines.flaw_at(self.header.as_ref().map_or(0, |header| header.line), flaw));
            }
            _ if is_marked_as_list(text) => Form::List { runs_on: true },
            _ if starts_with_numbers => self.unnamed_form(text, &filled, query),
            _ => return Ok(None),
        };

        // A first row that is damaged must not pass for a title.
        if let Some(Heading { line, text: suspect }) = &self.suspect {
            let header = self.header.as_ref().filter(|header| header.fields_of(text).is_some());
            if header.is_some_and(|header| header.fields_of(suspect).is_some())
                && let Err(cause) = form.row(suspect, query)
            {
                return Err(lines.flaw_at(*line, cause));
            }
            if header.is_some() || fields::filled(suspect).len() == filled.len() {
                console.remark(lines.place(*line, format!("{} is taken as a title", quote(suspect))));
            }
        }
        Ok(Some(form))
    }

    /// The form that the header gives this line, and whether the line has a number for its value.
    fn named_form(&self, text: &str, query: &Query) -> Option<Parsed<(Form, bool)>> {
        let header = self.header.as_ref()?;
        let (names, separator, fields) = (header.names(), header.separator(), header.fields_of(text)?);
        let roles: Vec<_> = names.iter().filter(|name| !name.is_empty()).map(|name| Role::of(name)).collect();
        let is_pair = fields.iter().filter(|field| !field.is_empty()).count() <= 2 && roles.len() <= 2;
        // Two columns are an index and a value, unless their names say otherwise.
        let is_reversed = matches!(roles[..], [Role::Value, second] if ![Role::Value, Role::Unknown].contains(&second));
        // Words that spaces part may be a title, such as "Total time".
        let is_title =
            separator == ' ' && (fields::row_separator(text) != ' ' || is_pair && roles.contains(&Role::Remark));
        if is_title || is_pair && !is_reversed {
            return None;
        }
        match Columns::named(&names, query) {
            Ok(columns) => {
                let has_value = is_number(columns.value_in(&fields));
                Some(Ok((Form::Named { columns, separator }, has_value)))
            }
            // A title may have as many words as a row has fields.
            Err(_) if separator == ' ' => None,
            Err(flaw) => Some(Err(flaw)),
        }
    }

    fn unnamed_form(&self, text: &str, filled: &[&str], query: &Query) -> Form {
        let starts_with_index = whole_number("index", filled[0]).is_ok_and(|index| query.position(&index).is_some());
        match filled.len() {
            1 if !self.header.as_ref().is_some_and(Heading::promises_an_index) => Form::OneValueALine,
            1 | 2 => Form::Pairs,
            count if count == query.axes.len() + 1 => Form::Coordinates(Columns::in_our_order(query)),
            // More likely a row with one field too many.
            3 if starts_with_index && !text.contains(", ") => Form::Pairs,
            _ => Form::List { runs_on: true },
        }
    }
}

impl Form {
    fn row(&self, text: &str, query: &Query) -> Parsed<Row> {
        match self {
            Self::Pairs => match fields::filled(text)[..] {
                [index, value] => Row::new(Place::Index(whole_number("index", index)?), value),
                [only] => Err(format!("a row needs an index and a value, and this has only {}", quote(only))),
                ref more => Err(format!(
                    "a row has two fields, an index and a value, and {} seems to have {}; {ADD_A_HEADER}",
                    quote(text),
                    more.len()
                )),
            },
            Self::Coordinates(columns) => match fields::filled(text) {
                fields if fields.len() == query.axes.len() + 1 => columns.row(&fields, query),
                fields => {
                    Err(format!("this row has {} fields, but the first has {}", fields.len(), query.axes.len() + 1))
                }
            },
            Self::Named { columns, separator } => {
                let fields = fields::columns(text, *separator);
                if fields.iter().skip(columns.count).any(|field| !field.is_empty()) {
                    return Err(format!("this row has more fields than the header's {}", columns.count));
                }
                columns.row(&fields, query)
            }
            Self::Json => json_row(text, query),
            Self::OneValueALine | Self::List { .. } => Row::new(Place::Next, text.trim_matches(is_padding))
                .map_err(|cause| format!("{cause}; the first row has a value alone, so every row must")),
        }
    }
}

/// The object on a line, which may be an item of an array.
fn json_object(line: &str) -> Option<&str> {
    let object = line.trim().trim_start_matches('[').trim_end_matches([',', ']']);
    let inside = object.strip_prefix('{')?.trim_start();
    (inside.is_empty() || inside.starts_with('"')).then_some(object)
}

fn json_row(line: &str, query: &Query) -> Parsed<Row> {
    // A number stays text, since a float would round it.
    let object: BTreeMap<&str, &RawValue> = serde_json::from_str(json_object(line).unwrap_or(line))
        .map_err(|_| format!("{} is not a JSON object; each must be whole, on a line of its own", quote(line)))?;
    let (names, values): (Vec<_>, Vec<_>) = object.into_iter().unzip();
    let fields: Vec<_> = values.iter().map(|value| value.get().trim_matches('"')).collect();
    Columns::named(&names, query)?.row(&fields, query)
}

/// A list without an A-number before it, brackets around it, or dots after it.
fn unwrapped_list(line: &str) -> &str {
    let line = line.trim();
    let is_a_number = |start: &str| start.starts_with('A') && start[1..].bytes().all(|byte| byte.is_ascii_digit());
    let line = if line.get(..7).is_some_and(is_a_number) { line[7..].trim_start_matches(is_padding) } else { line };
    let line = line.trim_start_matches(['[', '{']).trim_end_matches([']', '}', '…']);
    line.strip_suffix("...").unwrap_or(line)
}

fn is_marked_as_list(line: &str) -> bool {
    unwrapped_list(line) != line.trim() && listed(line).next().is_some_and(is_number)
}

/// A table's rows may end in a comma too, but they are short, and have no space after it.
fn is_unfinished_list(line: &str) -> bool {
    const MOST_USUAL_COLUMNS: usize = 6;
    let is_unlike_row = line.contains(", ") || listed(line).nth(MOST_USUAL_COLUMNS).is_some();
    line.ends_with(',') && !line.contains([']', '}']) && is_unlike_row
}

fn listed(line: &str) -> impl Iterator<Item = &str> {
    let list = unwrapped_list(line);
    fields::split(list, fields::row_separator(list)).filter(|value| !value.is_empty())
}
