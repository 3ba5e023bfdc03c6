//! Lines that are no rows of the board. Once the user names the free characters, all else is a hole, so a title or
//! the size of a second board would silently become part of the board.

use super::cells::{Mark, Marks};
use super::{Flaw, Legend, TextLine, size};

/// So many different letters side by side make a word.
const WORD_LETTERS: usize = 3;
/// So many numbers that count up are taken for labels.
const FEWEST_LABELS: usize = 3;

const IF_IT_IS_A_ROW: &str = "If it is a row of the board, put the board's size on top";

/// Fails on a line with a word in it, unless most lines have one, as in a grid of letters.
pub(super) fn require_no_text(lines: &[TextLine], legend: Legend) -> Result<(), Flaw> {
    let has_word = |line: &&TextLine| {
        line.text.split(|letter: char| !letter.is_alphabetic() || legend.is_free(letter)).any(|run| {
            let mut letters = Vec::from_iter(run.chars());
            letters.sort_unstable();
            letters.dedup();
            letters.len() >= WORD_LETTERS
        })
    };
    match lines.iter().find(has_word) {
        Some(line) if !legend.is_sized && 2 * lines.iter().filter(has_word).count() <= lines.len() => {
            Err(text_among_cells(line))
        }
        _ => Ok(()),
    }
}

fn text_among_cells(line: &TextLine) -> Flaw {
    Flaw::at(line.number, format!("this line has a word where the others have cells; remove it. {IF_IT_IS_A_ROW}"))
}

/// Fails on a line that is more likely a title, a header or a size than a row. `rows` has the cells of each line.
pub(super) fn require_only_rows(lines: &[TextLine], rows: &[Marks], legend: Legend) -> Result<(), Flaw> {
    let has_free_cell = |row: &Marks| row.iter().any(|&mark| legend.is_free_mark(mark));
    if !rows.iter().flatten().any(|mark| matches!(mark, Mark::Value | Mark::Word)) {
        require_no_text(lines, legend)?;
    } else if !rows.iter().any(|row| has_free_cell(row) && row.contains(&Mark::Word))
        && let Some(index) = rows.iter().position(|row| row.contains(&Mark::Word))
    {
        return Err(text_among_cells(&lines[index]));
    }

    let is_all_words = |&column: &usize| rows.iter().all(|row| row.get(column) == Some(&Mark::Word));
    if let Some(column) = (0..rows[0].len()).find(is_all_words) {
        let cause =
            format!("column {} holds only words; remove it. If it is all holes, put the size on top", column + 1);
        return Err(Flaw::of_whole(cause));
    }

    let has_digit = |line: &TextLine| line.text.contains(|letter: char| letter.is_ascii_digit());
    let is_in_digits = legend.has_free_digit() || lines.iter().all(has_digit);
    for (index, line) in lines.iter().enumerate() {
        let Some(numbers) = size::stated(&line.text) else { continue };
        if !is_in_digits || size::may_head_a_board(&numbers, rows, index) {
            let cause = format!(
                "this line seems to be a size, so the file has more than one board, or a number of cases on top; \
                 give one board alone. {IF_IT_IS_A_ROW}"
            );
            return Err(Flaw::at(line.number, cause));
        }
    }

    let is_inner = |mark: Mark| rows[1..].iter().any(|row| row.iter().skip(1).any(|&inner| inner == mark));
    let first_column = Vec::from_iter(rows.iter().filter_map(|row| row.first().copied()));
    for (edge, what) in
        [(&rows[0], "this line seems to label the columns"), (&first_column, "the rows seem to have labels")]
    {
        if rows.len() > 1 && rows[0].len() > 1 && last_label(edge, legend).is_some_and(|label| !is_inner(label)) {
            let cause = format!("{what}; remove the labels. If they are cells, put the board's size on top");
            return Err(Flaw::at(lines[0].number, cause));
        }
    }
    Ok(())
}

/// The last of the marks that count up as `0 1 2`, `1 2 3` or `A B C` do, perhaps after a corner that is not free.
fn last_label(marks: &[Mark], legend: Legend) -> Option<Mark> {
    let corner = usize::from(marks.first().is_some_and(|&mark| !legend.is_free_mark(mark)));
    let counts_up = |marks: &[Mark], labels: &str| {
        let pairs = marks.iter().zip(labels.chars().map(Mark::Letter));
        let is_match = marks.len() >= FEWEST_LABELS && pairs.clone().all(|(&mark, label)| mark == label);
        pairs.last().filter(|_| is_match).map(|(_, label)| label)
    };
    let in_either_place = |labels| counts_up(marks, labels).or_else(|| counts_up(&marks[corner..], labels));
    ["0123456789", "123456789", "ABCDEFGH", "abcdefgh"].into_iter().find_map(in_either_place)
}
