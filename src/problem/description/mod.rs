//! A piece as data: the offsets that it attacks, or the tiles that may be laid.

mod names;
mod parse;
mod shape;

pub(crate) use names::NAMES;
pub(crate) use shape::{MAX_EXTENT, Offset, Polyomino};

use std::fmt;
use std::sync::{Arc, LazyLock};

/// What is placed on a board: a piece that attacks nearby cells, or a set of tiles.
///
/// It is parsed from the words that the command takes as its model, and prints as them.
///
/// ```
/// use transmat::{Description, Problem, Solver};
///
/// let tiles: Description = "dominoes+L3".parse()?;
/// assert_eq!(Solver::new().count(&Problem::of(tiles, 2u32, 3u32))?.to_string(), "5");
/// # Ok::<(), transmat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Description {
    name: Arc<str>,
    pub(crate) rule: Rule,
}

impl Description {
    pub(crate) fn dominoes() -> &'static Self {
        static DOMINOES: LazyLock<Description> = LazyLock::new(|| "dominoes".parse().expect("it has a name"));
        &DOMINOES
    }

    pub(crate) fn kings() -> &'static Self {
        static KINGS: LazyLock<Description> = LazyLock::new(|| "kings".parse().expect("it has a name"));
        &KINGS
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

/// When pieces may stand together. Equal rules have equal lists, since those are sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// No piece lies at one of these offsets from another. Of two opposite ones, the forward one is listed.
    Attacks(Arc<[Offset]>),
    /// No two tiles overlap. Each orientation is listed.
    Tiles(Arc<[Tile]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Tile {
    pub shape: Polyomino,
    /// The *term* that the tile comes from, which sets its weight. `dominoes+L3` has the terms 0 and 1.
    pub term: usize,
}

impl Rule {
    fn attacks(offsets: impl Iterator<Item = Offset>) -> Self {
        let mut forward: Vec<_> = offsets.map(Offset::forward).collect();
        forward.sort_unstable();
        forward.dedup();
        Self::Attacks(forward.into())
    }

    fn tiles(tiles: impl Iterator<Item = Tile>) -> Self {
        let mut tiles: Vec<_> = tiles.collect();
        tiles.sort_unstable();
        Self::Tiles(tiles.into())
    }

    fn moved(&self, offset: fn(Offset) -> Offset, shape: fn(Polyomino) -> Polyomino) -> Self {
        match self {
            Self::Attacks(offsets) => Self::attacks(offsets.iter().copied().map(offset)),
            Self::Tiles(tiles) => Self::tiles(tiles.iter().map(|tile| Tile { shape: shape(tile.shape), ..*tile })),
        }
    }

    /// The rule for a board whose rows and columns are exchanged.
    pub fn turned(&self) -> Self {
        self.moved(Offset::turned, Polyomino::turned)
    }

    /// Whether every arrangement's mirror image is an arrangement too, with each piece of the same term.
    pub fn has_mirror(&self) -> bool {
        self.moved(Offset::mirrored, Polyomino::mirrored) == *self
    }

    /// Whether every arrangement is still an arrangement upside down, with each piece of the same term.
    pub fn has_flip(&self) -> bool {
        self.turned().has_mirror()
    }

    /// Whether both allow the same arrangements, however their tiles are grouped into terms.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tiles(ours), Self::Tiles(theirs)) => {
                ours.iter().map(|tile| tile.shape).eq(theirs.iter().map(|tile| tile.shape))
            }
            _ => self == other,
        }
    }

    /// The farthest that a piece's attacks or cells lie apart, in each direction.
    pub fn reach(&self) -> Reach {
        let widest = |reach: Reach, next: Reach| Reach {
            columns: reach.columns.max(next.columns),
            rows: reach.rows.max(next.rows),
        };
        let of_offset =
            |offset: &Offset| Reach { columns: offset.columns.unsigned_abs().into(), rows: offset.rows as usize };
        let of_tile = |tile: &Tile| Reach { columns: tile.shape.width() - 1, rows: tile.shape.height() - 1 };
        match self {
            Self::Attacks(offsets) => offsets.iter().map(of_offset).fold(Reach::default(), widest),
            Self::Tiles(tiles) => tiles.iter().map(of_tile).fold(Reach::default(), widest),
        }
    }

    /// The rule without what cannot happen between two open edges this many columns apart.
    pub fn within(&self, width: usize) -> Self {
        match self {
            Self::Attacks(offsets) => Self::attacks(
                offsets.iter().copied().filter(|offset| usize::from(offset.columns.unsigned_abs()) < width),
            ),
            Self::Tiles(tiles) => Self::tiles(tiles.iter().copied().filter(|tile| tile.shape.width() <= width)),
        }
    }

    /// The number of cells under a piece, for each orientation.
    pub fn areas(&self) -> Vec<u32> {
        match self {
            Self::Attacks(_) => vec![1],
            Self::Tiles(tiles) => tiles.iter().map(|tile| tile.shape.area()).collect(),
        }
    }

    /// How many parts the description has, and so how many weights it takes.
    pub fn terms(&self) -> usize {
        let Self::Tiles(tiles) = self else { return 1 };
        tiles.iter().map(|tile| tile.term + 1).fold(1, usize::max)
    }

    /// The term of the orientation with this index.
    pub fn term_of(&self, orientation: usize) -> usize {
        if let Self::Tiles(tiles) = self { tiles[orientation].term } else { 0 }
    }

    pub fn orientations(&self) -> usize {
        if let Self::Tiles(tiles) = self { tiles.len() } else { 1 }
    }

    pub fn is_tiles(&self) -> bool {
        matches!(self, Self::Tiles(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    pub columns: usize,
    pub rows: usize,
}
