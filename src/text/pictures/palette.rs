//! Which colour a piece has.

use crate::arrangements::{CellGrid, Placement};
use crate::problem::description::{Polyomino, Rule};

#[derive(Clone, Copy, Debug)]
pub(super) struct Colour {
    pub svg: &'static str,
    /// The nearest of a terminal's 256.
    pub terminal: u8,
}

const fn colour(svg: &'static str, terminal: u8) -> Colour {
    Colour { svg, terminal }
}

/// The first four differ in lightness too, and so stay apart in grey and for the colour-blind.
pub(super) const COLOURS: [Colour; 12] = [
    colour("#3274b5", 32),
    colour("#f5d451", 221),
    colour("#d9553f", 167),
    colour("#6cc3a4", 79),
    colour("#9a72c0", 140),
    colour("#f0983c", 215),
    colour("#8fc7ec", 117),
    colour("#e58fb4", 211),
    colour("#4f9a4a", 71),
    colour("#a87752", 137),
    colour("#c3d86e", 149),
    colour("#9aa3ad", 247),
];

#[derive(Debug)]
pub(super) struct Palette {
    /// For each orientation, its colour with the corner on an even cell and on an odd one.
    colours: Vec<[usize; 2]>,
}

impl Palette {
    /// In a mix of tiles, each tile has a colour. A single tile has a colour for each orientation. If it has at most
    /// two, as a domino does, each takes two colours by the cell's parity, so that regions of brickwork show.
    pub fn new(board: &CellGrid) -> Self {
        let Rule::Tiles(tiles) = &board.rule else { return Self { colours: vec![[0; 2]] } };
        let unturned = |shape: Polyomino| shape.orientations().into_iter().min();
        let by_tile: Vec<_> = tiles.iter().map(|tile| unturned(tile.shape)).collect();
        let mut kinds = by_tile.clone();
        kinds.sort_unstable();
        kinds.dedup();
        let colours = |(orientation, kind)| match (kinds.len(), tiles.len()) {
            (1, ..=2) => [2 * orientation, 2 * orientation + 1],
            (1, _) => [orientation; 2],
            _ => [kinds.partition_point(|other| other < kind) % COLOURS.len(); 2],
        };
        Self { colours: by_tile.iter().enumerate().map(colours).collect() }
    }

    /// An index into [`COLOURS`].
    #[inline]
    pub fn of(&self, Placement { corner, orientation }: Placement) -> usize {
        self.colours[orientation as usize][((corner.column + corner.row) % 2) as usize]
    }
}
