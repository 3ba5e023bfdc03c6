//! The line above a drawing that states its size.

use super::{Flaw, Legend, Line};

/// A size has one number or two. One more shows that there are too many.
const MOST_NUMBERS: usize = 3;

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter)).filter(|field| !field.is_empty())
}

/// The first numbers of a line that holds nothing else. `2x3` is two.
pub(super) fn stated(line: &str) -> Option<Vec<usize>> {
    let mut numbers = Vec::new();
    for field in fields(line).flat_map(|field| field.split(['x', '×'])).filter(|field| !field.is_empty()) {
        let number = field.parse().ok()?;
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
pub(super) fn may_be_row(first: Line, rest: &[Line], legend: Legend) -> bool {
    let is_drawn = |letter: char| legend.is_free(letter) || rest.iter().any(|line| line.text.contains(letter));
    let is_binary = is_drawn('0') || is_drawn('1');
    let is_familiar = |letter: char| is_binary && "01".contains(letter) || is_drawn(letter);
    let has_runs = |line: &Line| fields(line.text).any(|field| field.len() > 1);
    let has_gaps = |line: &Line| fields(line.text).nth(1).is_some();

    let mut letters = "0123456789x×".chars().filter(|&letter| first.text.contains(letter));
    let is_laid_out_alike = match (has_runs(&first), has_gaps(&first)) {
        (false, _) => true,
        (true, false) => rest.iter().any(has_runs) || !rest.iter().any(has_gaps),
        (true, true) => rest.iter().any(has_runs) && rest.iter().any(has_gaps),
    };
    is_laid_out_alike && letters.all(is_familiar)
}

pub(super) fn mismatch(line: Line, numbers: &[usize], width: usize, height: usize) -> Flaw {
    let stated = match numbers {
        [side] => format!("the size {side}x{side}"),
        [first, second] => format!("the size {first}x{second}"),
        _ => return Flaw::at(line.number, "a size line has one number or two, and this has more"),
    };
    Flaw::at(line.number, format!("{stated} does not match the drawing, which has {width} columns and {height} rows"))
}
