//! The direct count that the rest is checked against: one cell at a time, remembering which of the
//! later cells are already taken. It shares no code with the methods, so it shares no mistake.
//!
//! That set of cells is a *profile*. With S profiles, a board of W×H takes about S·W·H additions of long numbers, and
//! memory for S of them.

use std::collections::{HashMap, HashSet};

use num_bigint::BigInt;

use crate::problem::{Advice, Error, Result};
use crate::runtime::Context;

/// The later cells that are covered or attacked, a bit for each.
type Profile = u128;

/// (column, row), counted from 0.
type Position = (u64, u64);

/// (columns right, rows down)
pub(crate) type Shift = (i64, i64);

pub(crate) enum Piece {
    /// It attacks these shifts and their opposites.
    Attacker(Vec<Shift>),
    /// The cells of each way that a tile may lie.
    Tiles(Vec<Vec<Shift>>),
}

pub(crate) struct DirectBoard {
    pub piece: Piece,
    pub may_stay_empty: bool,
    pub width: DirectSide,
    pub height: DirectSide,
    pub holes: HashSet<Position>,
    /// Keep the counts apart by the number of pieces, up to this many.
    pub graded_up_to: Option<usize>,
    pub modulus: Option<BigInt>,
    pub weights: Option<CellWeights>,
    /// The count is refused if it would hold more profiles than this.
    pub most_profiles: usize,
}

/// What an arrangement is multiplied by at each cell.
pub(crate) struct CellWeights {
    /// The factor where a piece starts, for each way that it may lie.
    pub piece: Vec<BigInt>,
    pub no_piece: BigInt,
}

#[derive(Clone, Copy)]
pub(crate) struct DirectSide {
    pub cells: u64,
    pub wraps: bool,
}

impl DirectSide {
    fn shifted(self, at: u64, shift: i64) -> Option<u64> {
        let to = at as i64 + shift;
        if self.wraps && self.cells > 1 {
            return Some(to.rem_euclid(self.cells as i64) as u64);
        }
        u64::try_from(to).ok().filter(|&to| to < self.cells)
    }
}

/// Which bit of a profile stands for which cell.
pub(crate) struct Bits {
    /// Cells this far apart in reading order share a bit, since no piece joins them.
    window: u64,
    /// On a torus the first rows reach the last ones, which therefore have bits of their own from this cell on.
    first_kept: u64,
}

impl Bits {
    /// The layout for this piece and board, or `None` if a profile has too few bits for it.
    pub fn new(piece: &Piece, width: DirectSide, height: DirectSide) -> Option<Self> {
        let rows = match piece {
            Piece::Attacker(shifts) => shifts.iter().map(|shift| shift.1.unsigned_abs()).max(),
            Piece::Tiles(tiles) => tiles.iter().flatten().map(|cell| cell.1.unsigned_abs()).max(),
        };
        let reach = rows.unwrap_or(0);
        let cells = width.cells.checked_mul(height.cells)?;
        let kept = if height.wraps { width.cells.checked_mul(reach.min(height.cells))? } else { 0 };
        let window = width.cells.checked_mul(reach + 1)?.min(cells - kept);
        (window + kept <= u64::from(Profile::BITS) && cells < 1 << 62)
            .then_some(Self { window, first_kept: cells - kept })
    }

    /// The bit of the cell with this index in reading order.
    fn of(&self, index: u64) -> Profile {
        1 << if index < self.first_kept { index % self.window } else { self.window + index - self.first_kept }
    }
}

impl DirectBoard {
    /// The count for each number of pieces that occurs, or the total alone. A profile must have enough bits.
    pub fn count(&self, context: Context) -> Result<Vec<BigInt>> {
        let bits = Bits::new(&self.piece, self.width, self.height).expect("the caller has checked");
        let cells = self.width.cells * self.height.cells;
        // Pieces may attack the same cell, but tiles may not cover the same cell.
        let may_overlap = matches!(self.piece, Piece::Attacker(_));
        let mut profiles = HashMap::from([(0, vec![BigInt::from(1)])]);
        for index in 0..cells {
            let cell = (index % self.width.cells, index / self.width.cells);
            let own = bits.of(index);
            let is_hole = self.holes.contains(&cell);
            let as_profile = |later: Vec<u64>| later.into_iter().fold(0, |all, index| all | bits.of(index));
            let placements: Vec<_> =
                self.placements(cell).into_iter().map(|(way, later)| (way, as_profile(later))).collect();
            let mut next = HashMap::with_capacity(profiles.len());
            for (taken, counts) in profiles {
                let is_available = taken & own == 0 && !is_hole;
                if !is_available || self.may_stay_empty {
                    self.add(&mut next, taken & !own, &counts, None);
                }
                for &(way, more) in
                    placements.iter().filter(|(_, more)| is_available && (may_overlap || taken & more == 0))
                {
                    self.add(&mut next, taken | more, &counts, Some(way));
                }
                if next.len() > self.most_profiles {
                    return Err(Error::refused("the profile DP", "outgrew the memory limit", &[Advice::SmallerBoard]));
                }
            }
            profiles = next;
            context.one_of(cells as usize).done()?;
        }
        Ok(profiles.remove(&0).unwrap_or_default())
    }

    /// For each way to place a piece whose first cell in reading order is this one: how it lies, and the later
    /// cells that it takes.
    fn placements(&self, cell: Position) -> Vec<(usize, Vec<u64>)> {
        let own = self.index(cell);
        match &self.piece {
            Piece::Attacker(shifts) => {
                let both_ways = shifts.iter().flat_map(|&(x, y)| [(x, y), (-x, -y)]);
                let attacked: Vec<_> = both_ways.filter_map(|shift| self.free_cell(cell, shift)).collect();
                if attacked.contains(&own) {
                    return Vec::new();
                }
                vec![(0, attacked.into_iter().filter(|&other| other > own).collect())]
            }
            Piece::Tiles(tiles) => {
                let mut placements = Vec::new();
                for (way, tile) in tiles.iter().enumerate() {
                    placements
                        .extend(tile.iter().filter_map(|&handle| Some((way, self.rest_of_tile(cell, tile, handle)?))));
                }
                placements
            }
        }
    }

    /// The other cells of a tile whose cell `handle` lies here, if they are free, distinct and later.
    fn rest_of_tile(&self, cell: Position, tile: &[Shift], handle: Shift) -> Option<Vec<u64>> {
        let mut rest = Vec::new();
        for &(x, y) in tile.iter().filter(|&&other| other != handle) {
            let other = self.free_cell(cell, (x - handle.0, y - handle.1))?;
            if other <= self.index(cell) || rest.contains(&other) {
                return None;
            }
            rest.push(other);
        }
        Some(rest)
    }

    /// The index of the cell that far away, unless it is a hole or off the board.
    fn free_cell(&self, (x, y): Position, (right, down): Shift) -> Option<u64> {
        let cell = (self.width.shifted(x, right)?, self.height.shifted(y, down)?);
        (!self.holes.contains(&cell)).then(|| self.index(cell))
    }

    fn index(&self, (x, y): Position) -> u64 {
        y * self.width.cells + x
    }

    /// Adds the counts to those of the profile `taken`. `way` says how a piece that starts at this cell lies, if one
    /// does.
    fn add(&self, profiles: &mut HashMap<Profile, Vec<BigInt>>, taken: Profile, counts: &[BigInt], way: Option<usize>) {
        let pieces = usize::from(way.is_some());
        let weight = self.weights.as_ref().map(|weights| way.map_or(&weights.no_piece, |way| &weights.piece[way]));
        let (shift, length) = self.graded_up_to.map_or((0, 1), |most| (pieces, most.saturating_add(1)));
        if shift == length {
            return;
        }
        let sums = profiles.entry(taken).or_default();
        sums.resize(sums.len().max(counts.len() + shift).min(length), BigInt::ZERO);
        for (sum, count) in sums.iter_mut().skip(shift).zip(counts) {
            match weight {
                Some(weight) => *sum += count * weight,
                None => *sum += count,
            }
            if let Some(modulus) = self.modulus.as_ref().filter(|modulus| sum.magnitude() >= modulus.magnitude()) {
                *sum %= modulus;
            }
        }
    }
}
