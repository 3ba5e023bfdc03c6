//! One arrangement, or a sheet of several, as SVG. The unit is a cell.

use super::lines::GridLines;
use super::palette::{COLOURS, Palette};
use super::svg::{self, PAPER};
use crate::arrangements::{Arrangement, Cell, CellGrid, Placement};
use crate::problem::description::Offset;
use crate::problem::{Advice, Result};

/// A sheet is about this many pixels wide, unless its cells would be larger or smaller than these.
const PIXELS: f64 = 720.0;
const LARGEST_CELL: f64 = 32.0;
const SMALLEST_CELL: f64 = 2.0;
/// The gap between two boards is a cell, and one more for each this many along a board.
const CELLS_TO_A_GAP: usize = 12;
const MARGIN: f64 = 0.25;
/// The index of an empty cell's colour, after those of the pieces.
const EMPTY: usize = COLOURS.len();

const GRID: &str = r##"fill="none" stroke="#a8a294" stroke-width=".04" stroke-linecap="square""##;
const OUTLINE: &str = r##"fill="none" stroke="#20242c" stroke-width=".08" stroke-linecap="square""##;
const TIE: &str = r##"fill="none" stroke="#20242c" stroke-width=".1" stroke-linecap="round" stroke-opacity=".7""##;
const DISC: &str = r##"fill="#27496d""##;

impl Arrangement {
    /// A picture of the arrangement, which suits light and dark pages. It is refused past a million cells.
    pub fn to_svg(&self) -> Result<String> {
        sheet(std::slice::from_ref(self))
    }
}

/// The arrangements must be of one board. If there are none, the picture is blank.
pub(crate) fn sheet(arrangements: &[Arrangement]) -> Result<String> {
    let Some(Arrangement { board, .. }) = arrangements.first() else {
        return Ok(svg::document("no arrangement", [1.0, 1.0], MARGIN, LARGEST_CELL, ""));
    };
    svg::admit(arrangements.len() as f64 * board.area().max(1) as f64, &[Advice::SmallerBoard])?;
    let gap = 1 + board.width.min(board.height) / CELLS_TO_A_GAP;
    let pitch = [board.width + gap, board.height + gap];
    let columns = svg::columns_for(arrangements.len(), pitch.map(|length| length as f64));
    let rows = arrangements.len().div_ceil(columns);

    let palette = Palette::new(board);
    let mut layers = Layers::default();
    for (index, arrangement) in arrangements.iter().enumerate() {
        layers.draw(arrangement, &palette, [index % columns * pitch[0], index / columns * pitch[1]]);
    }
    let size = [columns * pitch[0] - gap, rows * pitch[1] - gap].map(|length| length as f64);
    let scale = (PIXELS / size[0].max(size[1])).floor().clamp(SMALLEST_CELL, LARGEST_CELL);
    Ok(svg::document(&board.title, size, MARGIN, scale, &layers.body()))
}

/// The steps of each path, from the bottom up.
#[derive(Default)]
struct Layers {
    fills: [String; EMPTY + 1],
    grid: String,
    outlines: String,
    /// Curves that join the parts of a tile that is not connected.
    ties: String,
    discs: String,
}

impl Layers {
    fn draw(&mut self, Arrangement { board, placements }: &Arrangement, palette: &Palette, origin: [usize; 2]) {
        let mut colours: Vec<_> = board.is_hole.iter().map(|&is_hole| (!is_hole).then_some(EMPTY)).collect();
        let (mut grid, mut outlines) = (GridLines::new(board), GridLines::new(board));
        for &placement in placements {
            if !board.rule.is_tiles() {
                let [x, y] = centre(placement.corner, origin);
                self.discs += &format!("M{x} {y}m-.34 0a.34 .34 0 1 0 .68 0a.34 .34 0 1 0 -.68 0z");
                continue;
            }
            let shape = board.shape(placement);
            for (cell, own) in board.cells(placement).zip(shape) {
                colours[board.index(cell)] = Some(palette.of(placement));
                outlines.surround(cell, |step| {
                    shape.contains(&Offset::new(own.columns + step.columns, own.rows + step.rows))
                });
            }
            self.tie(board, placement, origin);
        }
        for index in (0..board.area()).filter(|&index| colours[index] == Some(EMPTY)) {
            grid.surround(board.cell(index), |_| false);
        }
        svg::fill(&mut self.fills, &colours, board.width, origin);
        grid.stroke(&mut self.grid, origin);
        outlines.stroke(&mut self.outlines, origin);
    }

    /// Draws the curves that join a tile's parts. They are the edges between cells that do not touch, in a minimum
    /// spanning tree of the tile's cells (Prim's algorithm).
    fn tie(&mut self, board: &CellGrid, placement: Placement, origin: [usize; 2]) {
        let mut left: Vec<_> = board.shape(placement).iter().copied().zip(board.cells(placement)).collect();
        let mut joined = vec![left.swap_remove(0)];
        let distance = |a: Offset, b: Offset| a.columns.abs_diff(b.columns) + a.rows.abs_diff(b.rows);
        while !left.is_empty() {
            let pairs = joined.iter().flat_map(|&from| {
                left.iter().enumerate().map(move |(index, to)| (distance(from.0, to.0), from.1, index))
            });
            let Some((apart, from, index)) = pairs.min() else { break };
            let to = left.swap_remove(index);
            let crosses_no_seam = from.column.abs_diff(to.1.column) + from.row.abs_diff(to.1.row) == u32::from(apart);
            if apart > 1 && crosses_no_seam {
                let ([x, y], [to_x, to_y]) = (centre(from, origin), centre(to.1, origin));
                // The curve bows, so that two curves along one line stay apart.
                let (bend_x, bend_y) = ((x + to_x) / 2.0 + (to_y - y) / 4.0, (y + to_y) / 2.0 + (x - to_x) / 4.0);
                self.ties += &format!("M{x} {y}Q{bend_x} {bend_y} {to_x} {to_y}");
            }
            joined.push(to);
        }
    }

    fn body(&self) -> String {
        let colours = COLOURS.iter().map(|colour| colour.svg).chain([PAPER]);
        let fills = colours.zip(&self.fills).map(|(colour, steps)| svg::path(&format!("fill=\"{colour}\""), steps));
        let others = [(GRID, &self.grid), (OUTLINE, &self.outlines), (TIE, &self.ties), (DISC, &self.discs)];
        fills.chain(others.map(|(attributes, steps)| svg::path(attributes, steps))).collect()
    }
}

fn centre(cell: Cell, [left, top]: [usize; 2]) -> [f64; 2] {
    [left as f64 + f64::from(cell.column) + 0.5, top as f64 + f64::from(cell.row) + 0.5]
}
