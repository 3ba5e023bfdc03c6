//! A user's own table: rows of an index and a value, as a b-file, CSV or TSV.

use num_bigint::BigInt;

use super::console::Console;
use super::input::Lines;
use super::notation::quote;
use crate::error::Result;
use crate::verify::mistakes::Claim;

pub(super) struct Row {
    pub line: usize,
    pub index: BigInt,
    pub claim: Claim,
    pub text: String,
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;|:".contains(letter)
}

fn is_padding(letter: char) -> bool {
    is_separator(letter) || QUOTES.contains(&letter)
}

/// The next row. Before the first, lines that do not look like one are a title or a header.
pub(super) fn next(lines: &mut Lines, is_first: bool, console: &Console) -> Result<Option<Row>> {
    while let Some(line) = lines.next()? {
        let content = line.split('#').next().unwrap_or_default();
        let fields: Vec<_> = content.split(is_padding).filter(|field| !field.is_empty()).collect();
        let is_number = |field: &&str| Claim::parse(field).is_some();
        let is_heading = !fields.first().is_some_and(is_number) || fields.len() > 2 && !is_number(&fields[1]);
        if fields.is_empty() || is_first && is_heading {
            // It may be a first row whose index is damaged, and that must not pass unseen.
            if fields.len() == 2 && is_number(&fields[1]) {
                console.remark(lines.place(lines.number, format!("{} is taken as a title", quote(content))));
            }
            continue;
        }
        let (index, value) = split(content);
        let index = (Claim::parse(index).and_then(|index| index.integer()))
            .ok_or_else(|| lines.flaw(format!("the index {} is not a whole number", quote(index))))?;
        let claim = Claim::parse(&value).ok_or_else(|| match fields.len() {
            1 => lines.flaw(format!("a row needs an index and a value, and this has only {}", quote(fields[0]))),
            2 => lines.flaw(format!("the value {} is not a number", quote(&value))),
            count => lines.flaw(format!(
                "a row has two fields, an index and a value, and this seems to have {count}: {}",
                quote(content)
            )),
        })?;
        return Ok(Some(Row { line: lines.number, index, claim, text: value }));
    }
    Ok(None)
}

/// The index, and the rest as one value. A value may hold what does not separate this row's
/// fields, or anything within quotes: a decimal comma, or marks between groups of three digits.
fn split(content: &str) -> (&str, String) {
    let content = content.trim_start_matches(is_padding);
    let (index, rest) = content.split_at(content.find(is_padding).unwrap_or(content.len()));
    let value = rest.trim_start_matches(is_padding);
    let gap = &rest[..rest.len() - value.len()];
    let value = value.trim_end_matches(is_padding);
    let separator = gap.chars().find(|letter| is_separator(*letter) && *letter != ' ').unwrap_or(' ');
    let is_quoted = gap.ends_with('"') && !value.contains('"');
    if value.contains(separator) && !is_quoted {
        return (index, String::new());
    }
    let ungrouped = [',', '.', ' ', '\'', '_', '\u{a0}', '\u{202f}'].into_iter().find_map(|mark| {
        let groups: Vec<_> = value.split(mark).collect();
        let is_grouped =
            groups.len() > 1 && (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
        // 36.000 is more often a decimal, and 6.728 cannot be: a count is whole.
        let is_decimal = mark == '.' && groups.len() == 2 && groups[1] == "000";
        Some(groups.concat())
            .filter(|digits| is_grouped && !is_decimal && digits.bytes().all(|byte| byte.is_ascii_digit()))
    });
    (index, ungrouped.unwrap_or_else(|| value.into()))
}
