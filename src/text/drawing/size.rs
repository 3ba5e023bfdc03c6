//! The line above a drawing that states its size.

use super::cells::Marks;
use super::{Flaw, Legend, TextLine};

/// A size has one number or two. One more shows that there are too many.
const MOST_NUMBERS: usize = 3;

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter)).filter(|field| !field.is_empty())
}

/// The first numbers of a line that holds nothing else. `2x3` is two. A size has no zeros in front.
pub(super) fn stated(line: &str) -> Option<Vec<usize>> {
    let mut numbers = Vec::new();
    for field in fields(line).flat_map(|field| field.split(['x', '×'])).filter(|field| !field.is_empty()) {
        let is_padded = field.len() > 1 && field.starts_with(['0', '+']);
        let number = field.parse().ok().filter(|_| !is_padded)?;
        if numbers.len() < MOST_NUMBERS {
            numbers.push(number);
        }
    }
    (!numbers.is_empty()).then_some(numbers)
}

/// Problem statements give the two sides in either order, and one side for a square.
pub(super) fn matches(numbers: &[usize], width: usize, height: usize) -> bool {
    numbers == [width, height] || numbers == [height, width] || numbers == [width] && width == height
}

/// Whether a first line of numbers is drawn like the lines below it.
pub(super) fn may_be_row(first: &TextLine, rest: &[TextLine], legend: Legend) -> bool {
    let is_drawn = |letter: char| legend.is_free(letter) || rest.iter().any(|line| line.text.contains(letter));
    let is_binary = is_drawn('0') || is_drawn('1');
    let is_familiar = |letter: char| is_binary && "01".contains(letter) || is_drawn(letter);
    let has_runs = |line: &TextLine| fields(&line.text).any(|field| field.len() > 1);
    let has_gaps = |line: &TextLine| fields(&line.text).nth(1).is_some();

    let mut letters = "0123456789x×".chars().filter(|&letter| first.text.contains(letter));
    let is_laid_out_alike = match (has_runs(first), has_gaps(first)) {
        (false, _) => true,
        (true, false) => rest.iter().any(has_runs) || !rest.iter().any(has_gaps),
        (true, true) => rest.iter().any(has_runs) && rest.iter().any(has_gaps),
    };
    is_laid_out_alike && letters.all(is_familiar)
}

/// Whether a line of numbers has a digit or a number for each column of the board below it, which is too many for a
/// size. A third number may follow a size, though, such as a number of pieces.
pub(super) fn is_too_long(line: &TextLine, numbers: &[usize], width: usize, height: usize) -> bool {
    let cells = if numbers.len() == 1 { line.text.trim().len() } else { fields(&line.text).count() };
    width > 2 && cells == width && !matches(&numbers[..numbers.len().min(2)], width, height)
}

/// Whether row `index`, which reads as these numbers, may instead be the size of a board that starts below it.
pub(super) fn may_head_a_board(numbers: &[usize], rows: &[Marks], index: usize) -> bool {
    let Some(width) = rows.get(index + 1).map(Vec::len) else { return false };
    let is_a_size = numbers.len() <= 2 && numbers.contains(&width) && !numbers.contains(&0) && width > 1;
    // In a narrow board of digits many rows look like sizes. Only the top, perhaps under a number of cases, is in
    // doubt.
    let is_at_the_top = index == 0 || index == 1 && rows[0].len() < width;
    is_a_size && (rows[index].len() != width || is_at_the_top)
}

pub(super) fn mismatch(line: &TextLine, numbers: &[usize], width: usize, height: usize) -> Flaw {
    let stated = match numbers {
        [side] => format!("the size {side}x{side}"),
        [first, second] => format!("the size {first}x{second}"),
        _ => return Flaw::at(line.number, "a size line has one number or two, and this has more"),
    };
    Flaw::at(line.number, format!("{stated} does not match the drawing, which has {width} columns and {height} rows"))
}
