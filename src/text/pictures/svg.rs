//! What all SVG pictures share.
//!
//! A picture has no background, so it suits light and dark pages. It has no ids or style sheet either, so several
//! can stand in one page.
//!
//! The *steps* of a path are the text of its `d` attribute.

use crate::problem::{Advice, Error, Result};

/// A picture of more cells would be tens of megabytes.
const MOST_CELLS: f64 = 1e6;

/// librsvg draws nothing that has more pixels on a side.
const MOST_PIXELS: f64 = 32_767.0;
/// librsvg reads at most 10 MB in an attribute, so a long path is cut into several of about this length.
const PATH_BYTES: usize = 100_000;
/// Its XML parser also holds at most 10 MB at once. It reads 4,000 bytes at a time, and lets go of them only where a
/// read ends between elements, so this many spaces follow each cut.
const SPACES_AT_A_CUT: usize = 4096;

/// The colour of a cell that is free and empty.
pub(super) const PAPER: &str = "#e9e5dc";

/// Refuses a picture of this many cells, if that is too many. `help` names what would make it smaller.
pub(crate) fn admit(cells: f64, help: &[Advice]) -> Result<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    Err(Error::refused("a picture", format!("has at most {MOST_CELLS} cells in all"), help))
}

/// The letter, or a space if XML does not allow it.
pub(super) fn allowed(letter: char) -> char {
    if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') { ' ' } else { letter }
}

/// The text with its markup escaped.
pub(super) fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(letter)),
        _ => allowed(letter).into(),
    };
    text.chars().map(escape).collect()
}

/// A whole picture. The body is in units of `scale` pixels, or less if it would be too large, and has a `margin` on
/// every side.
pub(super) fn document(title: &str, [width, height]: [f64; 2], margin: f64, scale: f64, body: &str) -> String {
    let [width, height] = [width, height].map(|length| length + 2.0 * margin);
    let scale = scale.min(MOST_PIXELS / width.max(height));
    let [pixels_across, pixels_down] = [width, height].map(|length| (length * scale).ceil().min(MOST_PIXELS));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{pixels_across}\" height=\"{pixels_down}\" \
         viewBox=\"-{margin} -{margin} {width} {height}\" role=\"img\">\n<title>{}</title>\n{body}</svg>\n",
        escaped(title)
    )
}

/// The path elements for some steps, which may be none. Each `M` must start a shape that can stand alone.
pub(super) fn path(attributes: &str, mut steps: &str) -> String {
    let mut elements = String::new();
    while !steps.is_empty() {
        let next_shape = steps.get(PATH_BYTES..).and_then(|beyond| beyond.find('M'));
        let (part, rest) = steps.split_at(next_shape.map_or(steps.len(), |offset| PATH_BYTES + offset));
        elements += &format!("<path {attributes} d=\"{part}\"/>\n");
        if !rest.is_empty() {
            elements += &" ".repeat(SPACES_AT_A_CUT);
        }
        steps = rest;
    }
    elements
}

/// The runs of equal items in each row of a grid: their column, row, length and item.
pub(super) fn runs<T: Copy + PartialEq>(grid: &[T], width: usize) -> impl Iterator<Item = (usize, usize, usize, T)> {
    grid.chunks(width.max(1)).enumerate().flat_map(|(row, items)| {
        let mut end = 0;
        items.chunk_by(T::eq).map(move |run| {
            end += run.len();
            (end - run.len(), row, run.len(), run[0])
        })
    })
}

/// Adds a grid's cells to the steps of one path for each colour, with its top left corner at `origin`.
pub(super) fn fill(steps_by_colour: &mut [String], colours: &[Option<usize>], width: usize, [left, top]: [usize; 2]) {
    for (column, row, length, colour) in runs(colours, width) {
        if let Some(colour) = colour {
            steps_by_colour[colour] += &format!("M{} {}h{length}v1h-{length}z", left + column, top + row);
        }
    }
}

/// How many columns make this many pictures of one size a sheet that is a little wider than high.
pub(super) fn columns_for(count: usize, [width, height]: [f64; 2]) -> usize {
    const ASPECT: f64 = 1.6;
    let columns = ((count as f64 * ASPECT * height / width).sqrt().round() as usize).clamp(1, count.max(1));
    // Take the fewest columns that need no more rows.
    count.div_ceil(count.div_ceil(columns).max(1)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_path_is_cut_between_its_shapes() {
        let steps = "M1 2h3v1h-3z".repeat(PATH_BYTES / 4);
        let elements = path("", &steps);
        let parts: Vec<_> = elements.split('"').skip(1).step_by(2).collect();
        assert!(parts.len() == 3 && parts.iter().all(|part| part.starts_with('M')));
        assert_eq!(parts.concat(), steps);
    }

    #[test]
    fn a_title_stays_text() {
        let picture = document("</title><script>&\"\u{1}", [1.0, 1.0], 0.0, 1.0, "");
        assert!(picture.contains("<title>&#60;/title&#62;&#60;script&#62;&#38;&#34; </title>"), "{picture}");
    }
}
