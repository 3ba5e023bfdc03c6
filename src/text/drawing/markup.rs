//! What programs and editors put around the rows of a drawing: an indent, brackets, or a Markdown table.

use super::{Flaw, Legend, TextLine};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];

pub(super) fn without_shared_indent(lines: &[TextLine], legend: Legend) -> Vec<TextLine> {
    let first = &lines[0].text;
    let mut indent = &first[..first.len() - first.trim_start_matches(|letter| legend.is_blank(letter)).len()];
    for line in lines {
        let shared = indent.chars().zip(line.text.chars()).take_while(|(ours, theirs)| ours == theirs);
        indent = &indent[..shared.map(|(letter, _)| letter.len_utf8()).sum()];
    }
    lines.iter().map(|line| TextLine { text: line.text[indent.len()..].into(), ..*line }).collect()
}

/// The rows of an array as a program has it, if the lines are one: `[[1 1 1] [1 0 1]]`, with any line breaks and
/// perhaps `grid =` or `array(` before it, or a row such as `[1, 0, 1],` on each line.
pub(super) fn array_rows(lines: &[TextLine], legend: Legend) -> Result<Option<Vec<TextLine>>, Flaw> {
    let Some(start) = lines[0].text.find(OPENING) else { return Ok(None) };
    let label = lines[0].text[..start].trim_end();
    if !(label.is_empty() || label.ends_with(['=', '('])) || OPENING.iter().any(|&mark| legend.is_free(mark)) {
        return Ok(None);
    }
    let mut rows: Vec<TextLine> = Vec::new();
    // The text since the last opening bracket, until a bracket closes it.
    let mut row: Option<TextLine> = None;
    let mut depth = 0usize;
    let mut is_nested = false;
    for (index, line) in lines.iter().enumerate() {
        for letter in line.text[if index == 0 { start } else { 0 }..].chars().chain([' ']) {
            if OPENING.contains(&letter) {
                if depth == 2 || depth == 0 && is_nested {
                    return Err(Flaw::at(line.number, "this seems to start a second board; give one board a file"));
                }
                let is_second_on_its_line = depth == 0 && rows.last().is_some_and(|row| row.number == line.number);
                if is_second_on_its_line || row.is_some_and(|outer| !outer.text.trim().is_empty()) {
                    return Ok(None);
                }
                is_nested |= depth == 1;
                depth += 1;
                row = Some(TextLine { text: String::new(), ..*line });
            } else if CLOSING.contains(&letter) && depth > 0 {
                depth -= 1;
                rows.extend(row.take());
            } else if let Some(row) = &mut row {
                row.text.push(letter);
            } else if !letter.is_whitespace() && !",;)".contains(letter) {
                return Ok(None);
            }
        }
    }
    // Brackets around cells that stand side by side are a frame, which is part of the picture.
    let is_array = depth == 0 && (is_nested || rows.iter().any(|row| legend.has_gap(&row.text)));
    Ok(is_array.then_some(rows))
}

/// Takes out the rule of a Markdown table, and the line above the rule if that names the columns and is no row.
pub(super) fn without_table_head(mut lines: Vec<TextLine>, legend: Legend) -> Vec<TextLine> {
    let [head, rule, ..] = &lines[..] else { return lines };
    let fields = |line: &'_ TextLine| {
        let text = line.text.strip_prefix('|').unwrap_or(&line.text);
        Vec::from_iter(legend.fields(text, Some('|')).map(String::from))
    };
    let is_rule = |line: &TextLine| {
        let is_dashes = |field: &String| field.contains('-') && field.chars().all(|letter| "-:".contains(letter));
        legend.is_delimiter('|') && !legend.is_free('-') && fields(line).len() > 1 && fields(line).iter().all(is_dashes)
    };
    // A head that is empty was left out with the empty lines.
    if is_rule(head) && head.number > 1 && head.text.contains("--") {
        lines.remove(0);
    } else if is_rule(rule) {
        let names = fields(head);
        let is_name =
            |name: &String| name.contains(char::is_alphabetic) && !name.chars().all(|letter| legend.is_free(letter));
        let names_the_columns = names.iter().all(is_name)
            && names.iter().any(|name| *name != names[0])
            && lines.get(2).is_some_and(|row| !fields(row).iter().any(|field| names.contains(field)));
        lines.drain(if names_the_columns { 0..2 } else { 1..2 });
    }
    lines
}
