//! From a model's words to its rule.

use std::str::FromStr;

use super::names::{NAMES, Name, RIDERS, SPELLINGS, SPLIT_INTO_TERMS};
use super::{Description, MAX_EXTENT, Offset, Polyomino, Rule, Tile};
use crate::problem::{Error, Result};

/// No sensible description is longer, and every message may quote one whole.
const MOST_BYTES: usize = 2000;

const IF_A_BOARD: &str = "If that is the board, a model is missing before it, such as dominoes or kings";

impl FromStr for Description {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::Invalid(format!("the model is too long; the limit is {MOST_BYTES} bytes")));
        }
        let text: String = text.split_whitespace().collect::<String>().to_lowercase().replace('×', "x");
        if is_attack(&text) {
            return Ok(Self { rule: attacks(&text)?, name: text.into() });
        }
        match named(&text) {
            Some(known) if is_attack(known.meaning) => {
                Ok(Self { name: known.name.into(), rule: attacks(known.meaning)? })
            }
            Some(known) if known.name == SPLIT_INTO_TERMS => {
                Ok(Self { name: known.name.into(), rule: tiles(known.meaning)? })
            }
            _ => {
                let terms: Vec<_> = text.split('+').map(|term| named(term).map_or(term, |known| known.name)).collect();
                let name = terms.join("+");
                Ok(Self { rule: tiles(&name)?, name: name.into() })
            }
        }
    }
}

fn named(word: &str) -> Option<&'static Name> {
    let word = SPELLINGS.iter().find(|(spelling, _)| *spelling == word).map_or(word, |(_, name)| name);
    NAMES.iter().find(|known| known.name.eq_ignore_ascii_case(word))
}

fn is_attack(text: &str) -> bool {
    text.starts_with("leapers:") || text.starts_with("attacks:")
}

fn attacks(text: &str) -> Result<Rule> {
    let (kind, list) = text.split_once(':').unwrap_or_default();
    let mut offsets = list.split('+').map(offset).collect::<Result<Vec<_>>>()?;
    if kind == "leapers" {
        let images = |leap: Offset| [leap, leap.mirrored(), leap.turned(), leap.turned().mirrored()];
        offsets = offsets.into_iter().flat_map(images).collect();
    }
    Ok(Rule::attacks(offsets.into_iter()))
}

fn offset(text: &str) -> Result<Offset> {
    let numbers = text.split_once(',').and_then(|(columns, rows)| Some([columns.parse().ok()?, rows.parse().ok()?]));
    let Some([columns, rows]): Option<[i64; 2]> = numbers else {
        return Err(Error::Invalid(format!("{text:?} is not an offset; write columns,rows, as in leapers:0,1+1,2")));
    };
    match columns.unsigned_abs().max(rows.unsigned_abs()) {
        0 => Err(Error::invalid("the offset 0,0 is the piece's own cell, which it cannot attack")),
        reach if reach >= MAX_EXTENT as u64 => {
            Err(Error::Invalid(format!("the offset {text} reaches too far; the limit is {}", MAX_EXTENT - 1)))
        }
        _ => Ok(Offset::new(columns as i8, rows as i8)),
    }
}

fn tiles(text: &str) -> Result<Rule> {
    let terms: Vec<_> = text.split('+').collect();
    let mut tiles: Vec<Tile> = Vec::new();
    for (term, words) in terms.iter().enumerate() {
        for shape in orientations(words)? {
            if let Some(earlier) = tiles.iter().find(|tile| tile.shape == shape) {
                let earlier = terms[earlier.term];
                return Err(Error::Invalid(format!(
                    "the terms {earlier} and {words} share a tile, which would count twice; leave one out"
                )));
            }
            tiles.push(Tile { shape, term });
        }
    }
    Ok(Rule::tiles(tiles.into_iter()))
}

/// Every way in which one term's tiles may lie.
fn orientations(term: &str) -> Result<Vec<Polyomino>> {
    let meaning = named(term).map(|known| known.meaning);
    if is_attack(meaning.unwrap_or(term)) {
        return Err(Error::Invalid(format!(
            "{term} attack, so they do not mix with other terms; a piece with several attacks is written as in leapers:0,1+1,2"
        )));
    }
    if let Some(meaning) = meaning {
        return Ok(meaning.split('+').map(orientations).collect::<Result<Vec<_>>>()?.concat());
    }
    if let Some(drawing) = term.strip_prefix("tile:") {
        return Ok(drawn(drawing)?.orientations());
    }
    if let Some(drawing) = term.strip_prefix("fixed:") {
        return Ok(vec![drawn(drawing)?]);
    }
    let sides = term.split_once('x').and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
    match sides {
        Some((width, height)) => Ok(rectangle(width, height)?.orientations()),
        None => Err(unknown(term)),
    }
}

fn rectangle(width: u64, height: u64) -> Result<Polyomino> {
    if width == 0 || height == 0 {
        return Err(Error::Invalid(format!("the tile {width}x{height} has no cell")));
    }
    require_fit(width, height).map_err(|error| error.reworded(|cause| format!("{cause}. {IF_A_BOARD}")))?;
    let column = |column: i8| (0..height as i8).map(move |row| Offset::new(column, row));
    Ok(Polyomino::new((0..width as i8).flat_map(column)))
}

fn require_fit(width: u64, height: u64) -> Result<()> {
    if width.max(height) > MAX_EXTENT as u64 {
        let limit = format!("{MAX_EXTENT}x{MAX_EXTENT}");
        return Err(Error::Invalid(format!("a tile of {width}x{height} is too large; it must fit in {limit}")));
    }
    Ok(())
}

fn drawn(drawing: &str) -> Result<Polyomino> {
    let flaw = |cause: String| Error::Invalid(format!("the tile {drawing:?} {cause}; draw one as in tile:111/010"));
    if let Some(letter) = drawing.chars().find(|letter| !"01/".contains(*letter)) {
        return Err(flaw(format!("has the character {letter:?}, but a cell is 1 and a gap is 0")));
    }
    let rows: Vec<_> = drawing.split('/').collect();
    if let Some(uneven) = rows.iter().find(|row| row.len() != rows[0].len()) {
        return Err(flaw(format!("has rows of unequal length, {} and {}", rows[0].len(), uneven.len())));
    }
    if !drawing.contains('1') {
        return Err(flaw("has no cell".into()));
    }
    require_fit(rows[0].len() as u64, rows.len() as u64)?;
    let mut cells = Vec::new();
    for (row, marks) in rows.iter().enumerate() {
        cells.extend(marks.match_indices('1').map(|(column, _)| Offset::new(column as i8, row as i8)));
    }
    Ok(Polyomino::new(cells.into_iter()))
}

fn unknown(word: &str) -> Error {
    if RIDERS.contains(&word.trim_end_matches('s')) {
        return Error::Invalid(format!(
            "{word} attack whole lines, so their reach has no limit; a piece may reach at most {} cells",
            MAX_EXTENT - 1
        ));
    }
    if word.starts_with(|letter: char| letter.is_ascii_digit()) {
        return Error::Invalid(format!("unknown model {word:?}. {IF_A_BOARD}"));
    }
    if word.is_empty() {
        return Error::invalid("the model has an empty term; write one like dominoes or dominoes+L3");
    }
    let distance = |known: &&Name| strsim::damerau_levenshtein(word, &known.name.to_lowercase());
    let nearest = NAMES.iter().min_by_key(distance).filter(|nearest| 2 * distance(nearest) <= word.len());
    let advice = match nearest {
        Some(nearest) => format!("the nearest is {}, and `transmat pieces` lists all", nearest.name),
        None => "choose dominoes, kings, or another that `transmat pieces` lists".into(),
    };
    Error::Invalid(format!("unknown model {word:?}; {advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule {
        text.parse::<Description>().unwrap().rule
    }

    #[test]
    fn every_name_has_a_rule_and_prints_as_itself() {
        for known in NAMES {
            assert_eq!(known.name.to_uppercase().parse::<Description>().unwrap().to_string(), known.name);
        }
        // The fixed polyominoes, A001168.
        let orientations =
            ["I1", "dominoes", "trominoes", "tetrominoes", "pentominoes"].map(|name| rule(name).areas().len());
        assert_eq!(orientations, [1, 2, 6, 19, 63]);
    }

    #[test]
    fn other_words_for_a_piece_give_its_rule() {
        for (one, other) in [
            ("1x2", "dominoes"),
            ("tile:000/010/010", "Domino"),
            ("leapers:1,0+-1,1", "kings"),
            ("attacks:-1,0+0,1", "hard-squares"),
            ("3×1+tile:01/11", "trominoes"),
        ] {
            assert!(rule(one).is_equivalent(&rule(other)), "{one}");
        }
        assert!(!rule("fixed:11").is_equivalent(&rule("dominoes")));
    }

    #[test]
    fn the_mirror_is_derived() {
        for (text, has_mirror) in [
            ("knights", true),
            ("pentominoes", true),
            ("fixed:010/111", true),
            ("hard-hexagons", false),
            ("fixed:10/11", false),
            // The mirror would exchange two terms, and so their weights.
            ("fixed:10/11+fixed:01/11", false),
        ] {
            assert_eq!(rule(text).has_mirror(), has_mirror, "{text}");
        }
    }
}
