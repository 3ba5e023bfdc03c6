//! Every arrangement, listed one by one.

use transmat::{Boundary, Model};

pub struct Board {
    pub width: u64,
    pub height: u64,
    pub boundary: Boundary,
    /// Counted from 1.
    pub holes: Vec<(u64, u64)>,
}

impl Board {
    /// The bit of the cell that lies that far right and down, if there is one.
    fn cell(&self, x: u64, y: u64) -> Option<u64> {
        let (wraps_x, wraps_y) = (self.boundary != Boundary::Open, self.boundary == Boundary::Torus);
        let fold = |at: u64, length: u64, wraps: bool| (at < length || wraps && length > 1).then_some(at % length);
        Some(1 << (fold(y, self.height, wraps_y)? * self.width + fold(x, self.width, wraps_x)?))
    }

    /// The number of arrangements for each number of pieces, up to the most that fit.
    pub fn counts(&self, model: Model) -> Vec<u64> {
        let holes = self.holes.iter().fold(0, |all, &(x, y)| all | self.cell(x - 1, y - 1).unwrap());
        let cells: Vec<_> = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y))).collect();
        // Each place for a piece: the cells it stands on, and those that no other piece may.
        let mut places = Vec::new();
        for &(x, y) in &cells {
            let own = self.cell(x, y).unwrap();
            if model == Model::Dominoes {
                places.extend(
                    [self.cell(x + 1, y), self.cell(x, y + 1)]
                        .into_iter()
                        .flatten()
                        .map(|other| (own | other, own | other)),
                );
            } else {
                let block = |&(x, y): &(u64, u64)| {
                    [(0, 0), (1, 0), (0, 1), (1, 1)]
                        .iter()
                        .filter_map(|(dx, dy)| self.cell(x + dx, y + dy))
                        .fold(0, |a, b| a | b)
                };
                places.push((own, cells.iter().map(block).filter(|block| block & own != 0).fold(0, |a, b| a | b)));
            }
        }
        let mut counts = Vec::new();
        extend(&places, holes, 0, &mut counts);
        counts
    }
}

fn extend(places: &[(u64, u64)], barred: u64, pieces: usize, counts: &mut Vec<u64>) {
    counts.resize(counts.len().max(pieces + 1), 0);
    counts[pieces] += 1;
    for (index, (stands, bars)) in places.iter().enumerate() {
        if stands & barred == 0 {
            extend(&places[index + 1..], barred | bars, pieces + 1, counts);
        }
    }
}
