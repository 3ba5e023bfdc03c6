//! Finds one tiling, as a perfect matching of the free cells, by augmenting paths.
//!
//! Each path takes a breadth-first search, so n cells take O(n²) time at worst, and O(n) memory.

use std::collections::{HashMap, VecDeque};

use super::{Domino, Region};

const NO_CELL: usize = usize::MAX;

impl Region {
    /// A tiling with the dominoes that `settled` maps to true and without those that it maps to false, if there is one.
    /// The former must not overlap.
    pub(super) fn some_tiling(&self, settled: &HashMap<Domino, bool>) -> Option<Vec<Domino>> {
        let area = self.is_free.len();
        let mut search = AugmentingSearch {
            region: self,
            settled,
            partner: vec![NO_CELL; area],
            reached: vec![(NO_CELL, NO_CELL); area],
        };
        let taken = settled.iter().filter(|(_, is_taken)| **is_taken).map(|(domino, _)| *domino);
        // Laying the others greedily leaves few paths to find.
        for domino in taken.chain(self.dominoes().filter(|domino| !settled.contains_key(domino))) {
            let [first, second] = self.cells(domino);
            if search.partner[first] == NO_CELL && search.partner[second] == NO_CELL {
                search.join(first, second);
            }
        }
        for cell in self.free_cells() {
            if search.partner[cell] == NO_CELL {
                search.augment(cell)?;
            }
        }
        let firsts = self.free_cells().filter(|&cell| cell < search.partner[cell]);
        Some(firsts.map(|cell| self.domino([cell, search.partner[cell]])).collect())
    }
}

struct AugmentingSearch<'a> {
    region: &'a Region,
    settled: &'a HashMap<Domino, bool>,
    partner: Vec<usize>,
    /// For each cell: the start of the last search that reached it, and the cell that it came from.
    reached: Vec<(usize, usize)>,
}

impl AugmentingSearch<'_> {
    fn join(&mut self, first: usize, second: usize) {
        (self.partner[first], self.partner[second]) = (second, first);
    }

    fn may_change(&self, domino: Domino) -> bool {
        self.region.fits(domino) && !self.settled.contains_key(&domino)
    }

    /// Covers one more cell of each colour, by shifting the dominoes along a shortest path between them.
    fn augment(&mut self, start: usize) -> Option<()> {
        let region = self.region;
        let mut queue = VecDeque::from([start]);
        while let Some(cell) = queue.pop_front() {
            let (column, row) = (cell % region.width, cell / region.width);
            // A place before the first column or row wraps to one far past the last.
            let around = [
                (column, row, false),
                (column, row, true),
                (column.wrapping_sub(1), row, false),
                (column, row.wrapping_sub(1), true),
            ];
            for (column, row, is_upright) in around {
                let domino = Domino { column, row, is_upright };
                if column >= region.width || row >= region.height || !self.may_change(domino) {
                    continue;
                }
                let neighbour = region.cells(domino).iter().sum::<usize>() - cell;
                if self.reached[neighbour].0 == start {
                    continue;
                }
                self.reached[neighbour] = (start, cell);
                match self.partner[neighbour] {
                    NO_CELL => return self.shift_back_from(neighbour),
                    partner if self.may_change(region.domino([neighbour, partner])) => queue.push_back(partner),
                    _ => {}
                }
            }
        }
        None
    }

    fn shift_back_from(&mut self, mut end: usize) -> Option<()> {
        while end != NO_CELL {
            let before = self.reached[end].1;
            let released = self.partner[before];
            self.join(before, end);
            end = released;
        }
        Some(())
    }
}
