//! Probabilities as SVG: a heat map for each orientation, and a scale. The unit is a pixel.

use super::svg::{self, PAPER};
use crate::arrangements::{CellGrid, Probabilities};
use crate::problem::description::Offset;
use crate::problem::{Advice, Result};

/// The colours from the least chance to the greatest, as red, green and blue. Lightness rises evenly, and both ends
/// show on light and dark pages.
const RAMP: [[f64; 3]; 5] =
    [[58.0, 40.0, 120.0], [52.0, 98.0, 160.0], [36.0, 156.0, 146.0], [124.0, 200.0, 92.0], [250.0, 222.0, 50.0]];
const SHADES: usize = 64;

/// About the longer side of a map. The maps are large if there are at most [`FEW_MAPS`].
const LARGE_MAP_PIXELS: f64 = 360.0;
const SMALL_MAP_PIXELS: f64 = 144.0;
const FEW_MAPS: usize = 2;
const LARGEST_CELL: f64 = 32.0;
const GAP: f64 = 20.0;
/// Above each map is a key, which is a small drawing of the map's tile. This is the side of a key's cell.
const KEY_CELL: f64 = 9.0;
const SHADE_WIDTH: f64 = 4.0;
const SCALE_WIDTH: f64 = SHADE_WIDTH * SHADES as f64;
const SCALE_HEIGHT: f64 = 12.0;
const TEXT_HEIGHT: f64 = 16.0;
/// The colour of text, which can be read on white and on black.
const INK: &str = "#7d7d7d";

impl Probabilities {
    /// A heat map for each orientation, with a scale. A tile's chance colours its first cell in reading order.
    /// It is refused past a million cells in all.
    pub fn to_svg(&self) -> Result<String> {
        let board = &*self.board;
        svg::admit(board.area() as f64 * board.shapes.len() as f64, &[Advice::SmallerBoard])?;
        let greatest = self.placements().iter().map(|placement| placement.share()).fold(0.0, f64::max);
        let greatest = if greatest > 0.0 { greatest } else { 1.0 };
        let blank: Vec<_> = board.is_hole.iter().map(|&is_hole| (!is_hole).then_some(SHADES)).collect();
        let mut maps = vec![blank; board.shapes.len()];
        for probability in self.placements() {
            let shade = ((probability.share() / greatest * SHADES as f64) as usize).min(SHADES - 1);
            for first in board.cells(probability.placement).take(1) {
                maps[probability.placement.orientation as usize][board.index(first)] = Some(shade);
            }
        }
        let ([width, height], mut body) = draw_maps(board, &maps);
        body += &draw_scale(height + GAP, greatest, board.rule.is_tiles());
        let size = [width.max(SCALE_WIDTH), height + GAP + SCALE_HEIGHT + 2.0 * TEXT_HEIGHT];
        Ok(svg::document(&board.title, size, GAP / 2.0, 1.0, &body))
    }
}

/// The colour of a shade. The one after the last is for a cell on which the piece cannot start.
fn colour(shade: usize) -> String {
    if shade == SHADES {
        return PAPER.into();
    }
    let along = (shade as f64 + 0.5) / SHADES as f64 * (RAMP.len() - 1) as f64;
    let (low, high) = (RAMP[along as usize], RAMP[along as usize + 1]);
    let [red, green, blue] = [0, 1, 2].map(|part| (low[part] + (high[part] - low[part]) * along.fract()) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The width and height of all the maps together, and their SVG elements. A map has a shade for each cell but a hole.
fn draw_maps(board: &CellGrid, maps: &[Vec<Option<usize>>]) -> ([f64; 2], String) {
    let longer = board.width.max(board.height).max(1) as f64;
    let map_pixels = if maps.len() <= FEW_MAPS { LARGE_MAP_PIXELS } else { SMALL_MAP_PIXELS };
    let cell = (map_pixels / longer).round().clamp(1.0, LARGEST_CELL);
    let reach = board.rule.reach();
    let key = [reach.columns + 1, reach.rows + 2]
        .map(|cells| if board.rule.is_tiles() { cells as f64 * KEY_CELL } else { 0.0 });
    let pitch = [(board.width as f64 * cell).max(key[0]) + GAP, board.height as f64 * cell + key[1] + GAP];
    let columns = svg::columns_for(maps.len(), pitch);

    let mut body = String::new();
    for (index, (shades, shape)) in maps.iter().zip(&board.shapes).enumerate() {
        let (left, top) = ((index % columns) as f64 * pitch[0], (index / columns) as f64 * pitch[1] + key[1]);
        if board.rule.is_tiles() {
            body += &draw_key(shape, left, top - KEY_CELL);
        }
        let mut steps = vec![String::new(); SHADES + 1];
        svg::fill(&mut steps, shades, board.width, [0, 0]);
        let paths: String = steps
            .iter()
            .enumerate()
            .map(|(shade, steps)| svg::path(&format!("fill=\"{}\"", colour(shade)), steps))
            .collect();
        body += &format!(
            "<g transform=\"translate({left} {top}) scale({cell})\" shape-rendering=\"crispEdges\">\n{paths}</g>\n"
        );
    }
    ([columns as f64 * pitch[0] - GAP, maps.len().div_ceil(columns) as f64 * pitch[1] - GAP], body)
}

/// A tile, with its first cell filled.
fn draw_key(shape: &[Offset], left: f64, bottom: f64) -> String {
    let rows = shape.iter().map(|cell| cell.rows + 1).fold(0, i8::max);
    let square = |(index, cell): (usize, &Offset)| {
        let (x, y) = (left + f64::from(cell.columns) * KEY_CELL, bottom - f64::from(rows - cell.rows) * KEY_CELL);
        let fill = if index == 0 { INK } else { "none" };
        format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{KEY_CELL}\" height=\"{KEY_CELL}\" fill=\"{fill}\" stroke=\"{INK}\"/>\n"
        )
    };
    shape.iter().enumerate().map(square).collect()
}

fn draw_scale(top: f64, greatest: f64, is_of_tiles: bool) -> String {
    /// The digits of the scale's top that are shown.
    const DIGITS: f64 = 3.0;
    let bar = |shade: usize| {
        let (x, fill) = (shade as f64 * SHADE_WIDTH, colour(shade));
        format!("<rect x=\"{x}\" y=\"{top}\" width=\"{SHADE_WIDTH}\" height=\"{SCALE_HEIGHT}\" fill=\"{fill}\"/>")
    };
    let text = |share: f64, anchor: &str, line: f64, words: &str| {
        let (x, y) = (share * SCALE_WIDTH, top + SCALE_HEIGHT + line * TEXT_HEIGHT);
        format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{words}</text>\n")
    };
    let decimals = (DIGITS - 1.0 - greatest.log10().floor()) as usize;
    let number = |share: f64| match greatest {
        ..1e-4 => format!("{:.2e}", share * greatest),
        _ => format!("{:.decimals$}", share * greatest),
    };
    let meaning = if is_of_tiles { "chance of the tile, at its filled cell" } else { "chance of a piece" };
    format!(
        "<g shape-rendering=\"crispEdges\">{}</g>\n<g font-family=\"sans-serif\" font-size=\"12\" fill=\"{INK}\">\n{}{}{}{}</g>\n",
        (0..SHADES).map(bar).collect::<String>(),
        text(0.0, "start", 1.0, "0"),
        text(0.5, "middle", 1.0, &number(0.5)),
        text(1.0, "end", 1.0, &number(1.0)),
        text(0.5, "middle", 2.0, meaning),
    )
}
