//! The direct count that the rest is checked against: one cell at a time, remembering which of the
//! later cells are already taken. It shares no code with the methods, so it shares no mistake.

use std::collections::{BTreeSet, HashMap, HashSet};

use num_bigint::BigUint;

use crate::context::Context;
use crate::error::Result;

/// A profile has 64 bits for the next two rows, and 64 for the last row.
pub(crate) const MAX_WIDTH: u64 = 32;

/// (column, row), counted from 0.
type Cell = (u64, u64);

pub(crate) struct Board {
    /// Otherwise dominoes.
    pub kings: bool,
    pub may_stay_empty: bool,
    pub size: Cell,
    pub wraps: (bool, bool),
    pub holes: HashSet<Cell>,
    /// Keep the counts apart by the number of pieces, up to this many.
    pub graded_up_to: Option<usize>,
    pub modulus: Option<BigUint>,
}

impl Board {
    /// The count for each number of pieces that occurs, or the total alone.
    pub fn count(&self, context: Context) -> Result<Vec<BigUint>> {
        let (width, height) = self.size;
        let mut profiles = HashMap::from([(0u128, vec![BigUint::from(1u32)])]);
        for cell in (0..width * height).map(|index| (index % width, index / width)) {
            let (own, placements) = (self.bit(cell), self.placements(cell));
            let mut next = HashMap::with_capacity(profiles.len());
            for (taken, counts) in profiles {
                let unavailable = taken & own != 0 || self.holes.contains(&cell);
                if unavailable || self.may_stay_empty {
                    self.add(&mut next, taken & !own, &counts, 0);
                }
                // Kings may attack the same cell, but dominoes may not cover the same cell.
                for &more in placements.iter().filter(|&more| !unavailable && (self.kings || taken & more == 0)) {
                    self.add(&mut next, taken | more, &counts, 1);
                }
            }
            profiles = next;
            context.share(1.0 / (width as f64 * height as f64)).done()?;
        }
        Ok(profiles.remove(&0).unwrap_or_default())
    }

    /// The later cells that each way of putting a piece here takes.
    fn placements(&self, cell: Cell) -> Vec<u128> {
        let later = |step: &(i64, i64)| {
            let other = self.neighbour(cell, *step)?;
            ((other.1, other.0) > (cell.1, cell.0) && !self.holes.contains(&other)).then(|| self.bit(other))
        };
        let straight = [(1, 0), (-1, 0), (0, 1), (0, -1)];
        let diagonal = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
        if self.kings {
            let attacked: BTreeSet<u128> = straight.iter().chain(&diagonal).filter_map(later).collect();
            vec![attacked.into_iter().sum()]
        } else {
            straight.iter().filter_map(later).collect()
        }
    }

    fn neighbour(&self, (x, y): Cell, (dx, dy): (i64, i64)) -> Option<Cell> {
        let along = |at: u64, step: i64, length: u64, wraps: bool| match wraps && length > 1 {
            true => Some((at + length).wrapping_add_signed(step) % length),
            false => at.checked_add_signed(step).filter(|&at| at < length),
        };
        Some((along(x, dx, self.size.0, self.wraps.0)?, along(y, dy, self.size.1, self.wraps.1)?))
    }

    fn bit(&self, (x, y): Cell) -> u128 {
        1 << if y + 1 == self.size.1 { 2 * MAX_WIDTH + x } else { y % 2 * MAX_WIDTH + x }
    }

    fn add(&self, profiles: &mut HashMap<u128, Vec<BigUint>>, taken: u128, counts: &[BigUint], pieces: usize) {
        let (shift, length) = self.graded_up_to.map_or((0, 1), |most| (pieces, most.saturating_add(1)));
        let sums = profiles.entry(taken).or_default();
        sums.resize(sums.len().max(counts.len() + shift).min(length), BigUint::ZERO);
        for (sum, count) in sums.iter_mut().skip(shift).zip(counts) {
            *sum += count;
            if let Some(modulus) = self.modulus.as_ref().filter(|&modulus| *sum >= *modulus) {
                *sum -= modulus;
            }
        }
    }
}
