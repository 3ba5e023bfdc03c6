//! *Seams* are paths along the grid's lines that tie every hole to the board's rim. One breadth-first search finds
//! them, in time and memory proportional to the cells.
//!
//! A tiling is a height at each corner of the grid. Flips change one height at a time and never those beside a
//! hole, so they cannot raise a hole against the rim. Once it is settled which dominoes cross these paths, all
//! those heights are fixed together, and flips connect the tilings that are left.

use std::collections::VecDeque;

use super::{Domino, Region};

/// Marks a corner that the search has not reached. A board that is shown has far fewer corners than this.
const UNREACHED: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Seams {
    /// The places for a domino that cross a path.
    pub crossing: Vec<Domino>,
    /// For each corner, in reading order: whether it is on a path, a hole or the rim.
    is_tied: Vec<bool>,
    corners_in_a_row: usize,
}

impl Seams {
    /// The search spreads from the rim, and from each hole as soon as that is tied, which keeps the paths short.
    pub fn new(region: &Region) -> Self {
        let corners_in_a_row = region.width + 1;
        let corners = corners_in_a_row * (region.height + 1);
        let mut seams = Self { crossing: Vec::new(), is_tied: vec![false; corners], corners_in_a_row };
        let mut came_from = vec![UNREACHED; corners];
        let mut queue = VecDeque::new();
        seams.tie_along_walls(region, 0, &mut queue);
        while let Some(corner) = queue.pop_front() {
            for (next, _) in seams.lines_from(region, corner) {
                if seams.is_tied[next] || came_from[next] != UNREACHED {
                    continue;
                }
                came_from[next] = corner as u32;
                if seams.lines_from(region, next).all(|(_, across)| across.is_some()) {
                    queue.push_back(next);
                } else {
                    seams.tie_back(region, next, &came_from);
                    seams.tie_along_walls(region, next, &mut queue);
                }
            }
        }
        seams
    }

    /// Whether the square of four cells with this top left one may flip. It must lie on the board.
    pub fn lets_flip(&self, column: usize, row: usize) -> bool {
        !self.is_tied[(row + 1) * self.corners_in_a_row + column + 1]
    }

    /// Ties the path by which a corner was reached.
    fn tie_back(&mut self, region: &Region, mut corner: usize, came_from: &[u32]) {
        while !std::mem::replace(&mut self.is_tied[corner], true) {
            let before = came_from[corner] as usize;
            let line = self.lines_from(region, corner).find(|&(next, _)| next == before);
            self.crossing.extend(line.and_then(|(_, across)| across));
            corner = before;
        }
    }

    /// Ties this corner, and all that walls join to it. A *wall* is a line that no domino can cross.
    fn tie_along_walls(&mut self, region: &Region, first: usize, queue: &mut VecDeque<usize>) {
        self.is_tied[first] = true;
        let mut pending = vec![first];
        while let Some(corner) = pending.pop() {
            queue.push_front(corner);
            for (next, across) in self.lines_from(region, corner) {
                if across.is_none() && !std::mem::replace(&mut self.is_tied[next], true) {
                    pending.push(next);
                }
            }
        }
    }

    /// Each neighbouring corner, and the domino that can cross the line to it.
    fn lines_from<'a>(
        &self,
        region: &'a Region,
        corner: usize,
    ) -> impl Iterator<Item = (usize, Option<Domino>)> + use<'a> {
        let stride = self.corners_in_a_row;
        let (column, row) = (corner % stride, corner / stride);
        let place = move |column: Option<usize>, row: Option<usize>, is_upright| {
            Some(Domino { column: column?, row: row?, is_upright }).filter(|&domino| region.fits(domino))
        };
        let (left, above) = (column.checked_sub(1), row.checked_sub(1));
        let lines = [
            left.map(|_| (corner - 1, place(left, above, true))),
            above.map(|_| (corner - stride, place(left, above, false))),
            (column < region.width).then(|| (corner + 1, place(Some(column), above, true))),
            (row < region.height).then(|| (corner + stride, place(left, Some(row), false))),
        ];
        lines.into_iter().flatten()
    }
}
