//! `pieces`: the named pieces, or a drawing of one model.

use std::io::{self, Write};

use crate::cli::console::Console;
use crate::problem::Result;
use crate::problem::description::{Description, NAMES, Offset, Polyomino, Rule, Tile};

/// Drawings stand side by side up to this many characters.
const PAGE_WIDTH: usize = 78;
const GAP: &str = "    ";

const OTHER_WORDS: &str = "\
Also, in any letter case:
leapers:0,1+0,2   attacks these offsets, and their rotations and reflections
attacks:1,0+1,-1  attacks these offsets (columns right, rows down) and their opposites alone
2x3               a rectangle, either way up
tile:111/010      a tile drawn row by row, turned and flipped freely
fixed:111/010     the same, only as drawn
dominoes+L3       any mix of tiles

Each tile may be used any number of times. `transmat pieces MODEL` draws a model.";

pub(super) fn run(model: Option<&Description>, console: &Console) -> Result<()> {
    console.write(|out| match model.map(|model| (model, &model.rule)) {
        None => list(out),
        Some((model, Rule::Attacks(offsets))) => draw_attacks(out, model, offsets),
        Some((model, Rule::Tiles(tiles))) => draw_tiles(out, model, tiles),
    })
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    for known in NAMES {
        writeln!(out, "{:18}{}", known.name, known.meaning)?;
    }
    writeln!(out, "\n{OTHER_WORDS}")
}

fn draw_attacks(out: &mut dyn Write, model: &Description, offsets: &[Offset]) -> io::Result<()> {
    writeln!(out, "{model}: a piece (K) attacks {} cells (x)\n", 2 * offsets.len())?;
    let reach = model.rule.reach();
    let (columns, rows) = (reach.columns as i8, reach.rows as i8);
    let mark = |offset: Offset| match offsets.contains(&offset.forward()) {
        true => "x",
        false if offset == Offset::new(0, 0) => "K",
        false => ".",
    };
    for row in -rows..=rows {
        let marks: Vec<_> = (-columns..=columns).map(|column| mark(Offset::new(column, row))).collect();
        writeln!(out, "{}", marks.join(" "))?;
    }
    Ok(())
}

fn draw_tiles(out: &mut dyn Write, model: &Description, tiles: &[Tile]) -> io::Result<()> {
    writeln!(out, "{model}: {} orientation{}", tiles.len(), if tiles.len() == 1 { "" } else { "s" })?;
    let mut by_term = tiles.to_vec();
    by_term.sort_by_key(|tile| tile.term);
    // The shapes that stand side by side on each line of drawings.
    let mut lines: Vec<Vec<Polyomino>> = vec![Vec::new()];
    let mut filled = 0;
    for Tile { shape, .. } in by_term {
        let width = 2 * shape.width() - 1 + GAP.len();
        if filled + width > PAGE_WIDTH + GAP.len() {
            lines.push(Vec::new());
            filled = 0;
        }
        filled += width;
        lines.last_mut().expect("there is a first line").push(shape);
    }
    for line in lines {
        writeln!(out)?;
        for row in 0..line.iter().map(|shape| shape.height()).max().unwrap_or(0) {
            let parts: Vec<_> = line.iter().map(|&shape| row_of(shape, row)).collect();
            writeln!(out, "{}", parts.join(GAP).trim_end())?;
        }
    }
    Ok(())
}

fn row_of(shape: Polyomino, row: usize) -> String {
    let mark = |column: usize| match shape.cells().any(|cell| cell == Offset::new(column as i8, row as i8)) {
        true => "#",
        false if row < shape.height() => ".",
        false => " ",
    };
    (0..shape.width()).map(mark).collect::<Vec<_>>().join(" ")
}
